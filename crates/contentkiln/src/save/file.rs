//! Saves on disk: replaced in one step, with the previous good one kept beside them.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::{Encoding, Format, Stored};
use crate::draft::{Draft, Drafter};
use crate::{Asset, Error};

/// A save that was read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded<A> {
    /// What it holds.
    pub value: A,
    /// Each member that the save has and the type lacks, with the code `save-member-dropped`, and each that got a
    /// default, with `save-member-defaulted`. Anything else that may not have been read as it was meant is here too.
    /// After a migration it is empty.
    pub changes: Vec<Error>,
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
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match self {
            Self::Io(path, cause) if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
                write!(f, "{}: {cause}; nothing was saved or replaced, so make room and save again", path.display())
            }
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
    /// Neither file changes if the new save would not load again, if the old one has a higher version, or if
    /// the disk is full.
    pub fn save(&self, path: impl AsRef<Path>, value: &A, encoding: Encoding) -> Result<(), FileError> {
        let path = path.as_ref();
        let misfit = |cause| FileError::Content(path.into(), cause);
        let bytes = self.to_bytes(value, encoding).map_err(misfit)?;
        self.from_bytes(&bytes).map_err(|cause| misfit(Error::new(format!("it would not load again: {cause}"))))?;
        let mut previous = match fs::read(path) {
            Ok(previous) => Some(previous),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => return Err(FileError::Io(path.into(), cause)),
        };
        match previous.as_ref().map(|previous| Stored::open(previous, &self.registry)) {
            Some(Ok(stored)) if stored.check().is_ok() => self.refuse_newer(&stored).map_err(misfit)?,
            _ => previous = None,
        }
        replace(&self.drafter, path, &bytes, previous.as_deref())
    }

    /// Reads a save. If it is damaged, reads the one before it, and says so in [`Loaded::damage`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded<A>, FileError> {
        let path = path.as_ref();
        match self.load_one(path) {
            Err(FileError::Damaged(_, damage)) => match self.load_one(&backup_of(path)) {
                Ok(loaded) => Ok(Loaded { damage: Some(damage), ..loaded }),
                Err(_) => Err(FileError::Damaged(path.into(), damage)),
            },
            other => other,
        }
    }

    fn load_one(&self, path: &Path) -> Result<Loaded<A>, FileError> {
        let file = fs::read(path).map_err(|cause| FileError::Io(path.into(), cause))?;
        let stored = Stored::open(&file, &self.registry).map_err(|cause| FileError::Damaged(path.into(), cause))?;
        self.interpret(&stored).map_err(|misfit| match stored.check() {
            Ok(()) => FileError::Content(path.into(), misfit),
            Err(damage) => FileError::Damaged(path.into(), damage),
        })
    }
}

fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

fn replace(drafter: &Drafter, path: &Path, bytes: &[u8], previous: Option<&[u8]>) -> Result<(), FileError> {
    let backup = backup_of(path);
    let failed = |cause| FileError::Io(path.into(), cause);
    // The new save is written first, so that a full disk does not cost the backup.
    let draft = drafter.durable(path, bytes, path).map_err(failed)?;
    if let Some(previous) = previous {
        drafter
            .durable(&backup, previous, path)
            .and_then(Draft::commit)
            .map_err(|cause| FileError::Io(backup, cause))?;
    }
    draft.commit().map_err(failed)
}
