//! Which file an asset comes from: the topmost source that has it, and there a source before a built file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::decode::{self, AssetType};
use super::{Source, lock, names};
use crate::text::clip;
use crate::{Blob, Error, Result};

/// The paths at which something may be.
#[derive(Clone)]
pub(super) struct Wanted {
    sources: Vec<String>,
    /// The one to read where none of `sources` is there.
    file: String,
}

impl Wanted {
    pub(super) fn asset(name: &str, ty: AssetType) -> Result<Self> {
        let name = names::normalize(name)?;
        Ok(Self { sources: ty.source_files(&name), file: decode::built_file(&name) })
    }

    pub(super) fn file(path: &str) -> Result<Self> {
        Ok(Self { sources: Vec::new(), file: names::normalize(path)? })
    }

    pub(super) fn without_sources(&self) -> Self {
        Self { sources: Vec::new(), file: self.file.clone() }
    }
}

pub(super) enum Found {
    /// `path` is from the root, and `shown` is for messages.
    File { path: String, shown: PathBuf, bytes: Blob },
    /// The source will answer when it is asked again later.
    OnItsWay,
}

/// Changes whenever reading would give something else: each file's layer, path and version.
pub(super) type Stamp = Vec<(usize, String, Option<u64>)>;

/// A manager's sources, from the bottom up.
#[derive(Default)]
pub(super) struct Layers(Mutex<Vec<Arc<Layer>>>);

impl Layers {
    pub(super) fn push(&self, source: Arc<dyn Source>) {
        lock(&self.0).push(Arc::new(Layer { source, listings: Mutex::default() }));
    }

    fn all(&self) -> Vec<Arc<Layer>> {
        lock(&self.0).clone()
    }

    pub(super) fn read(&self, wanted: &Wanted) -> Result<Found> {
        let layers = self.all();
        for layer in layers.iter().rev() {
            if let Some(found) = layer.read(wanted)? {
                return Ok(found);
            }
        }
        // The file may be newer than the listings.
        self.forget_listings();
        for layer in layers.iter().rev().filter(|layer| !layer.files(wanted).is_empty()) {
            if let Some(found) = layer.read(wanted)? {
                return Ok(found);
            }
        }
        Err(self.not_found(wanted))
    }

    pub(super) fn stamp(&self, wanted: &Wanted) -> Stamp {
        let mut files = self.topmost(wanted);
        if has_source(&files) {
            files.extend(self.topmost(&wanted.without_sources()));
        }
        files
    }

    /// Whether there is a source, and a built file beside or below it.
    pub(super) fn has_both(&self, wanted: &Wanted) -> bool {
        has_source(&self.topmost(wanted)) && !self.topmost(&wanted.without_sources()).is_empty()
    }

    fn topmost(&self, wanted: &Wanted) -> Stamp {
        for (number, layer) in self.all().iter().enumerate().rev() {
            let files = layer.files(wanted);
            if !files.is_empty() {
                return files.into_iter().map(|path| (number, path.clone(), layer.source.version(&path))).collect();
            }
        }
        Stamp::new()
    }

    pub(super) fn forget_listings(&self) {
        self.all().iter().for_each(|layer| lock(&layer.listings).clear());
    }

    pub(super) fn description(&self) -> String {
        self.all().iter().map(|layer| layer.source.description()).collect::<Vec<_>>().join(" or ")
    }

    fn not_found(&self, wanted: &Wanted) -> Error {
        // The part of the path that no layer gets past, and the names that are there in its place.
        let ends: Vec<_> = self.all().iter().filter_map(|layer| layer.walk(&wanted.file).err()).collect();
        let depth = ends.iter().map(|end| end.depth).max().unwrap_or(0);
        let part = wanted.file.split('/').nth(depth).unwrap_or_default();
        let listings = ends.iter().filter(|end| end.depth == depth).map(|end| &end.listing);
        let paths = listings.flat_map(|listing| listing.values().flatten());
        let entries: Vec<_> = paths.filter_map(|path| path.rsplit('/').next()).collect();

        // The message names the sort of file that the folder has.
        let has_like = |path: &&String| entries.iter().any(|entry| names::has_extension_of(entry, path));
        let path = wanted.sources.iter().find(has_like).unwrap_or(&wanted.file);
        let error = Error::new(format!("there is no `{}` in {}", clip(path), self.description()));
        let Some(name) = part.strip_suffix(".xnb") else { return error.suggesting(part, entries) };
        let is_asset =
            |entry: &str| wanted.sources.iter().chain([&wanted.file]).any(|path| names::has_extension_of(entry, path));
        let (assets, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| is_asset(entry));
        names::with_hint(error, name, &assets, &others)
    }
}

fn has_source(files: &Stamp) -> bool {
    files.iter().any(|(_, path, _)| decode::is_source(path))
}

/// How many spellings of one path are followed. Links that lead back could double them at each step.
const MOST_SPELLINGS: usize = 16;

/// The paths of what is in a folder, by the lower case of their last part.
type Listing = BTreeMap<String, Vec<String>>;

/// Where a path stops being there.
struct DeadEnd {
    /// How many of its parts were found.
    depth: usize,
    listing: Arc<Listing>,
}

struct Layer {
    source: Arc<dyn Source>,
    /// By the folder's path in lower case. Most searches are for files that are not there, and these make them cheap.
    listings: Mutex<HashMap<String, Arc<Listing>>>,
}

impl Layer {
    /// `None` leaves it to the layers below.
    fn read(&self, wanted: &Wanted) -> Result<Option<Found>> {
        let sources: Vec<_> = wanted.sources.iter().filter_map(|path| self.spell_afresh(path)).collect();
        match sources.as_slice() {
            [] => {}
            [source] => return self.read_exactly(source),
            [one, other, ..] => {
                let (one, other, place) = (clip(one), clip(other), self.source.description());
                let error = Error::new(format!("{place} has both `{one}` and `{other}`"));
                return Err(error.with_hint("remove or rename one, since an edit to it would not show"));
            }
        }
        if let Some(found) = self.read_exactly(&wanted.file)? {
            return Ok(Some(found));
        }
        self.spell_afresh(&wanted.file).map_or(Ok(None), |path| self.read_exactly(&path))
    }

    fn read_exactly(&self, path: &str) -> Result<Option<Found>> {
        match self.source.read(path) {
            Ok(bytes) => Ok(Some(Found::File { path: path.to_owned(), shown: self.source.full_path(path), bytes })),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(Some(Found::OnItsWay)),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(error) => {
                Err(Error::new(format!("`{}` in {} cannot be read: {error}", clip(path), self.source.description())))
            }
        }
    }

    /// The files that [`read`](Self::read) would choose from, as far as the source tells without being read.
    fn files(&self, wanted: &Wanted) -> Vec<String> {
        let spell = |path: &String| self.source.version(path).map(|_| path.clone()).or_else(|| self.walk(path).ok());
        let sources: Vec<_> = wanted.sources.iter().filter_map(spell).collect();
        if sources.is_empty() { spell(&wanted.file).into_iter().collect() } else { sources }
    }

    /// The path as the source spells it. An earlier listing is only trusted to say that there is no such file.
    fn spell_afresh(&self, path: &str) -> Option<String> {
        if self.source.version(path).is_some() {
            return Some(path.to_owned());
        }
        let listed = self.walk(path).ok()?;
        if self.source.version(&listed).is_some() {
            return Some(listed);
        }
        lock(&self.listings).remove(&listed.rsplit_once('/').map_or("", |(folder, _)| folder).to_lowercase());
        self.walk(path).ok()
    }

    /// Follows `path` through the listings, in any letter case.
    fn walk(&self, path: &str) -> Result<String, DeadEnd> {
        let mut spellings = vec![String::new()];
        for (depth, part) in path.split('/').enumerate() {
            let listing = self.listing(&spellings);
            let Some(found) = listing.get(&part.to_lowercase()) else { return Err(DeadEnd { depth, listing }) };
            spellings = found.iter().take(MOST_SPELLINGS).cloned().collect();
        }
        let exact = spellings.iter().position(|spelling| spelling == path);
        Ok(spellings.swap_remove(exact.unwrap_or(0)))
    }

    /// Folders whose names differ only in case are one, as they would be on Windows.
    fn listing(&self, spellings: &[String]) -> Arc<Listing> {
        let key = spellings[0].to_lowercase();
        if let Some(listing) = lock(&self.listings).get(&key) {
            return listing.clone();
        }
        let mut listing = Listing::new();
        for folder in spellings {
            for entry in BTreeSet::from_iter(self.source.list(folder)) {
                let paths = listing.entry(entry.to_lowercase()).or_default();
                paths.push(if folder.is_empty() { entry } else { format!("{folder}/{entry}") });
            }
        }
        lock(&self.listings).entry(key).or_insert(Arc::new(listing)).clone()
    }
}
