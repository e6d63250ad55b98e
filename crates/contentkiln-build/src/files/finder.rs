//! Finding files the same way on every system, whatever their letter case and Unicode form.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use walkdir::{DirEntry, WalkDir};

use super::names::{folded, text_of};

/// What Windows leaves in folders, and hides. They go by name, so that a copy on another system builds the same.
const EXPLORER_FILES: &[&str] = &["Thumbs.db", "ehthumbs.db", "desktop.ini"];

/// How many folders are followed at once as spellings of one. Links that lead back could double them at each step.
const MOST_TWINS: usize = 16;

/// Looks names up in folder listings, each of which it reads once.
#[derive(Default)]
pub(crate) struct Finder {
    listings: Mutex<HashMap<OsString, Arc<Listing>>>,
}

struct Listing {
    names: HashSet<OsString>,
    /// The names that have each [`folded`] form, in order.
    by_folded: OnceLock<HashMap<String, BTreeSet<OsString>>>,
}

impl Listing {
    fn spellings(&self, name: &OsStr) -> impl Iterator<Item = &OsString> {
        let by_folded = self.by_folded.get_or_init(|| {
            let mut by_folded = HashMap::<_, BTreeSet<_>>::new();
            for name in &self.names {
                by_folded.entry(folded(&text_of(name))).or_default().insert(name.clone());
            }
            by_folded
        });
        by_folded.get(&folded(&text_of(name))).into_iter().flatten()
    }
}

impl Finder {
    /// The disk's spelling of `path`. What it shares with `known`, a folder that exists, is first taken as right.
    pub(crate) fn find(&self, known: &Path, path: &Path) -> Option<PathBuf> {
        // A path that is spelt rightly needs no taking apart.
        if let Some(rest) = super::inside(known, path)
            && self.is_spelt_so(path, rest)
        {
            return Some(path.to_owned());
        }
        let shared = known.components().zip(path.components()).take_while(|(ours, theirs)| ours == theirs).count();
        let shared: PathBuf = path.components().take(shared).collect();
        let mut start = shared.as_path();
        loop {
            if let Some(found) = self.find_from(start, path) {
                return Some(found);
            }
            // Only a repository splits a folder, so nothing above its root is listed.
            let mut outer = start.ancestors().take_while(|folder| !self.is_repository(folder));
            start = outer.find(|folder| self.has_twin(folder))?.parent()?;
        }
    }

    /// Follows every spelling of each name after `start`, the exact one first.
    fn find_from(&self, start: &Path, path: &Path) -> Option<PathBuf> {
        let mut twins = vec![start.to_owned()];
        for component in path.components().skip(start.components().count()) {
            let mut inner = Vec::new();
            for folder in &twins {
                match component {
                    Component::Normal(name) => {
                        inner.extend(self.spellings(folder, name).iter().map(|name| folder.join(name)));
                    }
                    root => inner.push(folder.join(root)),
                }
            }
            inner.truncate(MOST_TWINS);
            twins = inner;
        }
        twins.into_iter().next()
    }

    fn is_repository(&self, folder: &Path) -> bool {
        self.listing(folder).names.contains(OsStr::new(".git"))
    }

    /// A repository made on Windows may hold both `Src` and `src`. There they are one folder, and here each has
    /// some of its files.
    fn has_twin(&self, folder: &Path) -> bool {
        let (Some(parent), Some(name)) = (folder.parent(), folder.file_name()) else { return false };
        self.spellings(parent, name).len() > 1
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

    /// The names in `folder` that are `name` in some letter case, the exact one first.
    fn spellings(&self, folder: &Path, name: &OsStr) -> Vec<OsString> {
        let mut spellings = Vec::from_iter(self.listing(folder).spellings(name).cloned());
        spellings.sort_by_key(|own| own != name);
        // The system may know names that it does not list, such as Windows' short ones.
        if spellings.is_empty() && folder.join(name).exists() {
            spellings.push(name.to_owned());
        }
        spellings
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

/// The one spelling of a tidy, absolute path. Where the system takes others too, as `e:\OUT` for `E:\out`, this has the
/// disk's for all that exists of it. A path from a user passes through here, and can then be compared as text.
pub(crate) fn on_disk(path: PathBuf) -> PathBuf {
    if !cfg!(any(windows, target_os = "macos")) {
        return path;
    }
    let (finder, mut spelt) = (Finder::default(), PathBuf::new());
    for component in path.components() {
        match component {
            Component::Prefix(drive) if matches!(drive.kind(), Prefix::Disk(_)) => {
                spelt.push(drive.as_os_str().to_ascii_uppercase());
            }
            Component::Normal(name) if spelt.join(name).exists() => {
                spelt.push(finder.spellings(&spelt, name).first().map_or(name, OsString::as_os_str));
            }
            other => spelt.push(other),
        }
    }
    spelt
}

/// The file that the system's shell would run for `name`, such as `name.cmd` in a folder of the PATH.
pub(crate) fn program(name: &str) -> Option<PathBuf> {
    let suffixes: &[_] = if cfg!(windows) { &[".exe", ".com", ".cmd", ".bat", ""] } else { &[""] };
    let has_folder = Path::new(name).components().count() > 1;
    let mut folders = Vec::from_iter((has_folder || cfg!(windows)).then(PathBuf::new));
    if !has_folder {
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    }
    let mut paths = folders.iter().flat_map(|folder| suffixes.iter().map(|it| folder.join(format!("{name}{it}"))));
    std::path::absolute(paths.find(|path| path.is_file())?).ok()
}

/// Every file under `folder` in order of name, except hidden ones and those in the `skipped` folders.
pub fn files_under(folder: &Path, skipped: &[PathBuf]) -> Vec<PathBuf> {
    let skipped: Vec<_> = skipped.iter().cloned().map(on_disk).collect();
    let root = on_disk(folder.to_owned());
    files_outside(folder, |inner| inner.path().strip_prefix(folder).is_ok_and(|it| skipped.contains(&root.join(it))))
}

/// Like [`files_under`], with a test for the folders to skip.
pub(crate) fn files_outside(folder: &Path, is_skipped: impl Fn(&DirEntry) -> bool) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name();
        let is_hidden =
            name.as_encoded_bytes().starts_with(b".") || EXPLORER_FILES.iter().any(|it| name.eq_ignore_ascii_case(it));
        entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && is_skipped(entry))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_miss_lists_nothing_above_the_repository() {
        let root = tempfile::tempdir().unwrap();
        for name in ["game/.git/HEAD", "game/src/art/a", "game/Src/Art/b", "Game/src/art/c"] {
            test_support::write(root.path().join(name), "");
        }
        let (finder, known) = (Finder::default(), root.path().join("game/src/art"));
        assert_eq!(finder.find(&known, &known.join("B")), Some(root.path().join("game/Src/Art/b")));
        assert_eq!(finder.find(&known, &known.join("c")), None);
        let listed = finder.listings.into_inner().unwrap();
        assert!(listed.keys().all(|folder| Path::new(folder).starts_with(root.path().join("game"))));
    }
}
