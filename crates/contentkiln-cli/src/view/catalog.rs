//! The list of assets that the page shows, kept up to date without reading a file twice.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use contentkiln_pipeline::kind::Inspector;
use contentkiln_pipeline::{Diagnostic, Pipeline};
use serde_json::json;

use super::folder::{self, Folder};
use super::loose;
use super::problems::Problems;

/// While many files are being read, what is known so far is published this often.
const PROGRESS: Duration = Duration::from_millis(500);

/// The files to show.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) folder: Folder,
    /// Where the files that problems point into are.
    pub(super) sources: Folder,
    pub(super) files: Vec<Listed>,
    pub(super) references: Vec<PathBuf>,
    pub(super) problems: Vec<Diagnostic>,
}

pub(super) struct Listed {
    pub(super) name: String,
    pub(super) sources: Vec<String>,
    pub(super) problems: Vec<Diagnostic>,
}

/// What the server answers from.
#[derive(Default)]
pub(super) struct Catalog {
    pub(super) folder: Folder,
    pub(super) inspector: Arc<Inspector>,
    pub(super) json: Vec<u8>,
    /// Differs whenever `json` does, also between runs.
    pub(super) revision: String,
    summaries: HashMap<String, Option<Arc<Summary>>>,
    /// Content that was made on Windows spells names in any case.
    by_lower_case: HashMap<String, String>,
}

impl Catalog {
    pub(super) fn has(&self, name: &str) -> bool {
        self.summaries.contains_key(name)
    }

    /// The listed name that is `name` but for its case.
    pub(super) fn find(&self, name: &str) -> Option<&String> {
        let exact = self.summaries.get_key_value(name).map(|(name, _)| name);
        exact.or_else(|| self.by_lower_case.get(&name.to_lowercase()))
    }

    /// The files in the folder that an asset names, whether they are listed or not.
    pub(super) fn files_used_by(&self, name: &str) -> Vec<String> {
        let written = self.summaries.get(name).into_iter().flatten().flat_map(|summary| &summary.references);
        written.filter_map(|written| asset_file(name, written)).filter(|it| self.folder.locate(it).is_ok()).collect()
    }
}

fn asset_file(owner: &str, written: &str) -> Option<String> {
    Some(folder::beside(owner, written)? + ".xnb")
}

/// The newest catalog, for any thread.
#[derive(Clone, Default)]
pub(super) struct Latest {
    catalog: Arc<Mutex<Arc<Catalog>>>,
    is_building: Arc<AtomicBool>,
}

impl Latest {
    pub(super) fn get(&self) -> Arc<Catalog> {
        self.catalog.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether a build is under way, which the catalog does not show yet.
    pub(super) fn is_building(&self) -> bool {
        self.is_building.load(Ordering::Acquire)
    }

    pub(super) fn set_building(&self, is_building: bool) {
        self.is_building.store(is_building, Ordering::Release);
    }

    fn set(&self, catalog: Catalog) {
        *self.catalog.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(catalog);
    }
}

/// What tells when to read a file again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// Differs for a copy that was given the size and time of the file that it replaced.
    identity: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            hash(&(file.dev(), file.ino(), file.ctime(), file.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let identity = hash(&file.created().ok());
        Some(Self { size: file.len(), modified: file.modified().ok(), identity })
    }
}

/// What reading a file told.
#[derive(Default)]
struct Summary {
    stamp: Option<Stamp>,
    category: &'static str,
    shape: Option<&'static str>,
    caption: String,
    references: Vec<String>,
    /// The file in the folder that belongs to it, such as a song's music.
    media: Option<String>,
    problem: Option<Diagnostic>,
}

impl Summary {
    fn read(folder: &Folder, name: &str, stamp: Option<Stamp>, inspector: &Inspector) -> Self {
        let blank = Self { stamp, ..Self::default() };
        if let Some(look) = stamp.and(loose::look(folder, name)) {
            let (caption, problem) = match loose::is_picture(name).then(|| loose::picture(folder, name)) {
                Some(Ok(image)) => (format!("{} × {}", image.size(0).0, image.size(0).1), None),
                Some(Err(error)) => (String::new(), Some(error)),
                None => (String::new(), None),
            };
            return Self { category: look.category, shape: Some(look.shape), caption, problem, ..blank };
        }
        match folder.read(name).and_then(|file| inspector.summary(&loose::as_xnb(name, file)?)) {
            Ok(asset) => Self {
                category: asset.category,
                shape: Some(asset.shape),
                caption: asset.facts.caption().to_owned(),
                references: asset.references,
                media: asset.companion.and_then(|written| folder::beside(name, &written)),
                problem: asset.damage,
                ..blank
            },
            Err(error) => Self { category: "failed", problem: Some(error), ..blank },
        }
    }
}

/// Turns listings into catalogs.
pub(super) struct Indexer<'a> {
    pipeline: &'a Pipeline,
    title: String,
    latest: Latest,
    inspector: Arc<Inspector>,
    schema: Option<PathBuf>,
    /// The assemblies and the schema file that the inspector knows, once there is one.
    assemblies: Option<Vec<(PathBuf, Option<Stamp>)>>,
    assembly_problem: Option<Diagnostic>,
    summaries: HashMap<String, Arc<Summary>>,
    /// Counts listings if the page edits, since its forms show what a catalog does not.
    listings: Option<u64>,
}

impl<'a> Indexer<'a> {
    pub(super) fn new(pipeline: &'a Pipeline, title: String, schema: Option<PathBuf>, is_edited: bool) -> Self {
        let listings = is_edited.then_some(0);
        let (latest, inspector, summaries) = Default::default();
        let indexer = Self {
            pipeline,
            title,
            latest,
            inspector,
            schema,
            assemblies: None,
            assembly_problem: None,
            summaries,
            listings,
        };
        indexer.publish(&Listing::default(), true);
        indexer
    }

    pub(super) fn latest(&self) -> Latest {
        self.latest.clone()
    }

    pub(super) fn update(&mut self, listing: &Listing) {
        self.listings = self.listings.map(|count| count + 1);
        self.load_types(&listing.references);
        let mut due = Instant::now() + PROGRESS;
        for Listed { name, .. } in &listing.files {
            let stamp = listing.folder.locate(name).ok().and_then(|path| Stamp::of(&path));
            if self.summaries.get(name).is_some_and(|known| known.stamp == stamp) {
                continue;
            }
            self.summaries.insert(name.clone(), Arc::new(Summary::read(&listing.folder, name, stamp, &self.inspector)));
            let now = Instant::now();
            if now > due {
                self.publish(listing, true);
                // Publishing a long list must not take most of the time.
                due = Instant::now() + PROGRESS.max(now.elapsed() * 10);
            }
        }
        let listed: HashSet<_> = listing.files.iter().map(|file| &file.name).collect();
        self.summaries.retain(|name, _| listed.contains(name));
        self.publish(listing, false);
    }

    fn load_types(&mut self, references: &[PathBuf]) {
        let assemblies =
            Some(references.iter().chain(&self.schema).map(|path| (path.clone(), Stamp::of(path))).collect());
        if assemblies == self.assemblies {
            return;
        }
        let loaded = self.pipeline.inspector(references).and_then(|it| it.with_schema(self.schema.as_deref()));
        self.assembly_problem = loaded.as_ref().err().cloned().map(Diagnostic::into_warning);
        self.inspector = Arc::new(loaded.or_else(|_| self.pipeline.inspector(&[])).unwrap_or_default());
        self.assemblies = assemblies;
        self.summaries.clear();
    }

    fn publish(&self, listing: &Listing, is_busy: bool) {
        let names = || listing.files.iter().map(|file| file.name.clone());
        let mut catalog = Catalog {
            folder: listing.folder.clone(),
            inspector: self.inspector.clone(),
            summaries: names().map(|name| (name.clone(), self.summaries.get(&name).cloned())).collect(),
            by_lower_case: names().map(|name| (name.to_lowercase(), name)).collect(),
            ..Catalog::default()
        };
        let mut problems = Problems::new(&listing.sources);
        problems.add(None, listing.problems.iter().chain(&self.assembly_problem));
        let mut assets = Vec::new();
        for file in &listing.files {
            let summary = self.summaries.get(&file.name).map(Arc::as_ref);
            // That a failed item has no output is no news.
            let has_failed = file.problems.iter().any(Diagnostic::is_error);
            let unreadable = summary.and_then(|summary| summary.problem.as_ref()).filter(|_| !has_failed);
            problems.add(Some(&file.name), file.problems.iter().chain(unreadable));
            assets.push(self.entry(file, summary, &catalog));
        }
        let mut document = json!({"title": self.title, "isBusy": is_busy, "listings": self.listings});
        document["assets"] = assets.into();
        document["problems"] = problems.into_json();
        let text = document.to_string();
        catalog.revision = fingerprint(&text);
        catalog.json = format!(r#"{{"revision":"{}","contents":{text}}}"#, catalog.revision).into_bytes();
        self.latest.set(catalog);
    }

    fn entry(&self, file: &Listed, summary: Option<&Summary>, catalog: &Catalog) -> serde_json::Value {
        let stamp = summary.and_then(|summary| summary.stamp);
        // A build does not list the music that it puts beside a song, so that counts as part of the song.
        let media = summary.and_then(|summary| summary.media.as_ref()).filter(|name| catalog.find(name).is_none());
        let media = media.and_then(|name| Stamp::of(&catalog.folder.locate(name).ok()?));
        let uses = summary.iter().flat_map(|summary| &summary.references).map(|written| {
            json!({"written": written, "name": asset_file(&file.name, written).and_then(|name| catalog.find(&name))})
        });
        json!({
            "name": file.name,
            "kind": summary.map_or("pending", |summary| summary.category),
            "shape": summary.and_then(|summary| summary.shape),
            "caption": summary.map_or("", |summary| &summary.caption),
            "size": stamp.iter().chain(&media).map(|stamp| stamp.size).sum::<u64>(),
            "stamp": fingerprint(&(stamp, media, &self.assemblies)),
            "sources": file.sources,
            "uses": uses.collect::<Vec<_>>(),
        })
    }
}

pub(super) fn fingerprint(value: &impl Hash) -> String {
    format!("{:x}", hash(value))
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
