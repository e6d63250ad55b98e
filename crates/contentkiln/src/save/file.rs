//! Saves on disk: replaced in one step, with the previous good one kept beside them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, process};

use super::{Encoding, Format, Stored};
use crate::{Asset, Error};

/// A save that was read from disk.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<A> {
    /// What it holds.
    pub value: A,
    /// What is wrong with the latest save, if `value` had to come from the one before it.
    pub damage: Option<Error>,
}

/// Why a save could not be read from disk or written to it.
#[derive(Debug)]
#[non_exhaustive]
pub enum FileError {
    /// The system refused to read or write the file.
    Io(PathBuf, io::Error),
    /// The file is damaged, and there is no good one before it.
    Damaged(PathBuf, Error),
    /// The file and the game's types do not fit each other.
    Content(PathBuf, Error),
}

impl FileError {
    /// Whether there is no save yet, as on a game's first run.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Io(_, cause) if cause.kind() == io::ErrorKind::NotFound)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(path, cause) => write!(f, "{}: {cause}", path.display()),
            Self::Damaged(path, cause) | Self::Content(path, cause) => write!(f, "{}: {cause}", path.display()),
        }
    }
}

impl std::error::Error for FileError {}

impl<A: Asset> Format<A> {
    /// Writes a save, and the folders above it. After a crash or a power cut, `path` holds either the
    /// old save or the new one. The old one is kept as `path` plus `.bak`, unless it is damaged.
    ///
    /// Nothing is written if the new save would not load again, or if the old one has a higher version.
    pub fn save(&self, path: impl AsRef<Path>, value: &A, encoding: Encoding) -> Result<(), FileError> {
        let path = path.as_ref();
        let misfit = |cause| FileError::Content(path.into(), cause);
        let bytes = self.to_bytes(value, encoding).map_err(misfit)?;
        self.from_bytes(&bytes).map_err(|cause| misfit(Error::new(format!("it would not load again: {cause}"))))?;
        match fs::read(path) {
            Ok(ref previous) if let Ok(stored) = Stored::open(previous, &self.registry) => {
                self.refuse_newer(&stored).map_err(misfit)?;
                let backup = backup_of(path);
                replace(&backup, previous, path).map_err(|cause| FileError::Io(backup, cause))?;
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(FileError::Io(path.into(), cause)),
            _ => {}
        }
        replace(path, &bytes, path).map_err(|cause| FileError::Io(path.into(), cause))
    }

    /// Reads a save. If it is damaged, reads the one before it, and says so in [`Loaded::damage`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded<A>, FileError> {
        let path = path.as_ref();
        match self.load_one(path) {
            Err(FileError::Damaged(_, damage)) => match self.load_one(&backup_of(path)) {
                Ok(value) => Ok(Loaded { value, damage: Some(damage) }),
                Err(_) => Err(FileError::Damaged(path.into(), damage)),
            },
            other => other.map(|value| Loaded { value, damage: None }),
        }
    }

    fn load_one(&self, path: &Path) -> Result<A, FileError> {
        let file = fs::read(path).map_err(|cause| FileError::Io(path.into(), cause))?;
        let stored = Stored::open(&file, &self.registry).map_err(|cause| FileError::Damaged(path.into(), cause))?;
        self.interpret(&stored).map_err(|cause| FileError::Content(path.into(), cause))
    }
}

fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// Replaces `path` in one step, with a file that has the permissions of `model` if that exists.
fn replace(path: &Path, bytes: &[u8], model: &Path) -> io::Result<()> {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    // Through any link, which players use to keep their saves in a synchronised folder.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let temporary =
        path.with_added_extension(format!("{}-{}.tmp", process::id(), SERIAL.fetch_add(1, Ordering::Relaxed)));
    write_synced(&temporary, bytes, model)
        .and_then(|()| fs::rename(&temporary, &path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))?;
    // This makes the rename last. Windows and some file systems cannot sync a folder.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn write_synced(path: &Path, bytes: &[u8], model: &Path) -> io::Result<()> {
    let mut file = File::create(path)?;
    // Memory cards have no permissions to set.
    _ = fs::metadata(model).and_then(|model| file.set_permissions(model.permissions()));
    file.write_all(bytes)?;
    file.sync_all()
}
