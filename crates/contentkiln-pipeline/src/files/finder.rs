//! Finding files the same way on every system, whatever their letter case and Unicode form.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::UNIX_EPOCH;

use walkdir::{DirEntry, WalkDir};

use super::names::{folded, text_of};

/// Looks names up in folder listings, each of which it reads once.
#[derive(Default)]
pub(crate) struct Finder {
    listings: Mutex<HashMap<OsString, Arc<Listing>>>,
}

struct Listing {
    names: HashSet<OsString>,
    /// The first in order of the names that have each [`folded`] form.
    by_folded: OnceLock<HashMap<String, OsString>>,
}

impl Listing {
    fn in_any_case(&self, name: &OsStr) -> Option<&OsString> {
        let fold = |name: &OsStr| folded(&text_of(name));
        let index = || {
            let sorted: BTreeSet<_> = self.names.iter().collect();
            sorted.into_iter().rev().map(|name| (fold(name), name.clone())).collect()
        };
        self.names.get(name).or_else(|| self.by_folded.get_or_init(index).get(&fold(name)))
    }
}

impl Finder {
    /// The disk's spelling of `path`. What it shares with `known`, a folder that exists, is taken as right.
    pub(crate) fn find(&self, known: &Path, path: &Path) -> Option<PathBuf> {
        // A path that is spelt rightly needs no taking apart.
        if let Some(rest) = super::inside(known, path)
            && self.is_spelt_so(path, rest)
        {
            return Some(path.to_owned());
        }
        let shared = known.components().zip(path.components()).take_while(|(ours, theirs)| ours == theirs).count();
        let mut found: PathBuf = path.components().take(shared).collect();
        for component in path.components().skip(shared) {
            match component {
                std::path::Component::Normal(name) => found.push(self.spelling(&found, name)?),
                root => found.push(root),
            }
        }
        Some(found)
    }

    /// The names beside `path`, for suggestions.
    pub(crate) fn neighbours(&self, path: &Path) -> Vec<String> {
        let listing = self.listing(path.parent().unwrap_or(path));
        let mut names: Vec<_> = listing.names.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }

    /// Whether each name in `rest`, with which `path` ends, is listed just so.
    fn is_spelt_so(&self, path: &Path, rest: &str) -> bool {
        let mut folder = path.to_str().unwrap_or_default();
        rest.rsplit(std::path::MAIN_SEPARATOR).all(|name| {
            folder = &folder[..folder.len() - name.len() - 1];
            self.listing(Path::new(folder)).names.contains(OsStr::new(name))
        })
    }

    fn spelling(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        // The system may know names that it does not list, such as Windows' short ones.
        self.listing(folder).in_any_case(name).cloned().or_else(|| folder.join(name).exists().then(|| name.to_owned()))
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = listings.get(folder.as_os_str()) {
            return listing.clone();
        }
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name()).collect();
        let listing = Arc::new(Listing { names, by_folded: OnceLock::new() });
        listings.insert(folder.into(), listing.clone());
        listing
    }
}

/// Whether both paths exist and lead to one file.
pub(crate) fn are_same(one: &Path, other: &Path) -> bool {
    // Opening a pipe would wait for its writer.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// A number that tells a file or a folder from another that had its name before. It is never 0.
pub fn identity(about: &Metadata) -> u64 {
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(about);
    #[cfg(not(unix))]
    let inode = 0_u64;
    // A file system gives out the number of a deleted file again.
    let created = about.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    (inode.rotate_left(32) ^ created.as_nanos() as u64).max(1)
}

/// Every file under `folder` in order of name, except hidden ones and those in the `skipped` folders.
pub fn files_under(folder: &Path, skipped: &[PathBuf]) -> Vec<PathBuf> {
    files_outside(folder, |inner| skipped.iter().any(|folder| folder == inner.path()))
}

/// Like [`files_under`], with a test for the folders to skip.
pub(crate) fn files_outside(folder: &Path, is_skipped: impl Fn(&DirEntry) -> bool) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && is_skipped(entry))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}
