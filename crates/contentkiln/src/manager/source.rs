//! Where files come from.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use super::{lock, names};
use crate::Blob;

/// A place that holds files, such as an archive. Its methods are called from several threads.
///
/// Paths have forward slashes and never lead out of the root: `Sprites/Hero.xnb`.
pub trait Source: Send + Sync + 'static {
    /// The whole file. A missing one must give [`io::ErrorKind::NotFound`].
    ///
    /// [`io::ErrorKind::WouldBlock`] says that it is on its way, and each update then asks again.
    fn read(&self, path: &str) -> io::Result<Blob>;

    /// The names of the files and folders in `folder`, which is empty for the root.
    ///
    /// With them, the manager finds RON, JSON and XML files, finds any file in any letter case, and suggests names.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// A number that changes whenever the file does, for hot reload. `None` if there is no such file.
    fn version(&self, _path: &str) -> Option<u64> {
        None
    }

    /// What to call this source in a message.
    fn description(&self) -> String {
        "the content source".to_owned()
    }

    /// What to call one of its files in a message.
    fn full_path(&self, path: &str) -> PathBuf {
        path.into()
    }
}

/// Files on disk.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The files under `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }

    /// Part by part, because a Windows path that starts with `\\?\` takes no forward slash.
    fn join(&self, path: &str) -> PathBuf {
        let mut joined = Some(self.0.clone()).filter(|root| root != "").unwrap_or_else(|| ".".into());
        joined.extend(path.split('/'));
        joined
    }
}

impl Source for Folder {
    fn read(&self, path: &str) -> io::Result<Blob> {
        fs::read(self.join(path)).map(Blob::from)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.join(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn version(&self, path: &str) -> Option<u64> {
        let file = fs::metadata(self.join(path)).ok()?;
        let mut hasher = DefaultHasher::new();
        (file.len(), file.modified().ok(), file.created().ok()).hash(&mut hasher);
        // Times are coarse, and an editor that saves by renaming makes another file.
        #[cfg(unix)]
        std::os::unix::fs::MetadataExt::ino(&file).hash(&mut hasher);
        Some(hasher.finish())
    }

    fn description(&self) -> String {
        let absent = if self.join("").is_dir() { "" } else { ", which does not exist" };
        format!("the folder `{}`{absent}", self.0.display())
    }

    fn full_path(&self, path: &str) -> PathBuf {
        self.join(path)
    }
}

/// Files in memory. Clones share them, so one can be changed while a manager reads another.
#[derive(Clone, Debug, Default)]
pub struct Memory(Arc<Mutex<BTreeMap<String, (Blob, u64)>>>);

impl Memory {
    /// Adds or replaces the file at `path`, which includes the extension.
    pub fn insert(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        let mut files = lock(&self.0);
        let (file, version) = files.entry(names::resolve(None, path)).or_default();
        *file = Blob::from(bytes.into());
        *version += 1;
    }
}

impl Source for Memory {
    fn read(&self, path: &str) -> io::Result<Blob> {
        lock(&self.0).get(path).map(|(file, _)| file.clone()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names::children(lock(&self.0).keys(), folder)
    }

    fn version(&self, path: &str) -> Option<u64> {
        lock(&self.0).get(path).map(|&(_, version)| version)
    }

    fn description(&self) -> String {
        "memory".to_owned()
    }
}
