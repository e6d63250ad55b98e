//! A zip archive as a source.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use zip::ZipArchive;
use zip::result::ZipError;

use super::{Source, lock, names};
use crate::{Blob, Error, MemoryBudget, Result};

trait Bytes: Read + Seek + Send {}

impl<T: Read + Seek + Send> Bytes for T {}

/// The files of a zip archive, each of which is unpacked when it is read.
///
/// ```no_run
/// use contentkiln::manager::{ContentManager, Zip};
///
/// let content = ContentManager::from_source(Zip::open("Content.zip")?.inside("Content"));
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub struct Zip {
    /// The archive's own path, and then the folder that is the root.
    root: PathBuf,
    archive: Mutex<ZipArchive<Box<dyn Bytes>>>,
    /// Each file's position in the archive.
    files: BTreeMap<String, usize>,
}

impl Zip {
    /// Opens an archive on disk, and keeps it open.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| refusal(error.into()).in_file(path))?;
        Self::new(path, Box::new(BufReader::new(file))).map_err(|error| error.in_file(path))
    }

    /// Opens an archive in memory, such as a download or an `include_bytes!`. `name` is for messages.
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self> {
        Self::new(Path::new(name), Box::new(Cursor::new(bytes))).map_err(|error| error.in_file(name))
    }

    /// Makes `folder` the root, if the archive has it. One that was made from a whole folder has its name on top.
    #[must_use]
    pub fn inside(mut self, folder: &str) -> Self {
        let folder = names::resolve(None, folder);
        let (depth, folded) = (folder.split('/').count(), folder.to_lowercase());
        let inner = |(path, &index): (&String, &usize)| {
            let (end, _) = path.match_indices('/').nth(depth - 1)?;
            (path[..end].to_lowercase() == folded).then(|| (path[end + 1..].to_owned(), index))
        };
        let files: BTreeMap<_, _> = self.files.iter().filter_map(inner).collect();
        if !files.is_empty() {
            self.files = files;
            self.root.push(folder);
        }
        self
    }

    fn new(path: &Path, mut bytes: Box<dyn Bytes>) -> Result<Self> {
        let length = bytes.seek(SeekFrom::End(0)).map_err(|error| refusal(error.into()))?;
        let mut archive = ZipArchive::new(bytes).map_err(refusal)?;
        // For the whole archive, so that many entries cannot add up to a bomb, nor share their bytes to make one.
        let mut budget = MemoryBudget::default().for_input(saturated(length));
        let mut files = BTreeMap::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(refusal)?;
            budget.charge(saturated(entry.size()), "the archive's files").map_err(|error| {
                error.with_hint("if the archive is not damaged, store its largest files without compression")
            })?;
            // Some tools write UTF-8 and do not say so.
            let name = str::from_utf8(entry.name_raw()).unwrap_or(entry.name());
            // This also turns the backslashes that some Windows tools write. No name can reach the entries it refuses.
            if let Ok(path) = names::normalize(name)
                && !entry.is_dir()
            {
                files.insert(path, index);
            }
        }
        Ok(Self { root: path.to_owned(), archive: Mutex::new(archive), files })
    }
}

impl Source for Zip {
    fn read(&self, path: &str) -> io::Result<Blob> {
        let &index = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut archive = lock(&self.archive);
        let entry = archive.by_index(index).map_err(io::Error::other)?;
        let size = entry.size();
        let mut bytes = Vec::new();
        // One byte more shows a false size, and reaches the end, where the checksum is tested.
        entry.take(size.saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() != saturated(size) {
            return Err(io::Error::other(format!("it does not unpack to the {size} bytes that the archive says")));
        }
        Ok(bytes.into())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names::children(self.files.keys(), folder)
    }

    fn version(&self, path: &str) -> Option<u64> {
        self.files.contains_key(path).then_some(0)
    }

    fn description(&self) -> String {
        format!("the archive `{}`", self.root.display())
    }

    fn full_path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }
}

impl fmt::Debug for Zip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Zip({} files in {})", self.files.len(), self.root.display())
    }
}

fn saturated(size: u64) -> usize {
    size.try_into().unwrap_or(usize::MAX)
}

fn refusal(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => Error::new(format!("the archive cannot be read: {error}")),
        other => Error::new(other.to_string()).with_hint("it is damaged, cut short, or no zip archive"),
    }
}
