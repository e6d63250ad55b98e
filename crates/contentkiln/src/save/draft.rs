//! Replacing a file in one step, and clearing what a killed process left.
//!
//! Each draft has a name of its own, and its writer holds a lock on it. The system drops the locks of a
//! process that dies, so a draft that can be locked is abandoned.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{process, thread};

/// The next contents of a file, whole and on disk beside it. Dropping it leaves the file as it was.
pub(super) struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// Makes the folders too. The draft has the permissions of `model`, if that exists.
    pub(super) fn write(target: &Path, bytes: &[u8], model: &Path) -> io::Result<Self> {
        let target = resolved(target)?;
        fs::create_dir_all(folder_of(&target))?;
        let mut draft = Self::create(target)?;
        // Memory cards have no permissions to set.
        _ = fs::metadata(model).and_then(|model| draft.file.set_permissions(model.permissions()));
        draft.file.write_all(bytes)?;
        draft.file.sync_all()?;
        Ok(draft)
    }

    fn create(target: PathBuf) -> io::Result<Self> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        loop {
            let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let path = target.with_added_extension(format!("{}-{serial}.tmp", process::id()));
            let file = match File::create_new(&path) {
                // Processes in two containers can have one id.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                other => other?,
            };
            // Where there are no locks, nobody else gets one either.
            _ = file.lock();
            // Until it was locked, it looked abandoned.
            if path.try_exists()? {
                return Ok(Self { file, path, target });
            }
        }
    }

    pub(super) fn commit(mut self) -> io::Result<()> {
        // On Windows, a virus scanner holds a file for a moment after it changes.
        let mut pauses = [5, 20, 100, 400].into_iter().filter(|_| cfg!(windows));
        while let Err(error) = fs::rename(&self.path, &self.target) {
            let pause = pauses.next().filter(|_| error.kind() == io::ErrorKind::PermissionDenied).ok_or(error)?;
            thread::sleep(Duration::from_millis(pause));
        }
        self.path.clear();
        // On Windows the lock keeps readers out.
        _ = self.file.unlock();
        // This makes the rename last. Windows and some file systems cannot sync a folder.
        _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.path != Path::new("") {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Replaces any file as a save is replaced, but keeps no backup.
#[doc(hidden)]
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    clear_abandoned(path);
    Draft::write(path, bytes, path)?.commit()
}

/// Removes the drafts of `target` that nobody is writing. One that cannot be removed does no harm.
pub(super) fn clear_abandoned(target: &Path) {
    let Ok(target) = resolved(target) else { return };
    let paths = fs::read_dir(folder_of(&target)).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths.filter(|path| is_draft_of(path, &target) && path.is_file()) {
        // A network drive locks only what is open for writing, but a draft may be read-only.
        let opened = File::options().write(true).open(&path).or_else(|_| File::open(&path));
        if let Ok(file) = opened
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(&path);
        }
    }
}

fn is_draft_of(path: &Path, target: &Path) -> bool {
    let numbers = || {
        let rest = path.as_os_str().as_encoded_bytes().strip_prefix(target.as_os_str().as_encoded_bytes())?;
        str::from_utf8(rest).ok()?.strip_prefix('.')?.strip_suffix(".tmp")?.split_once('-')
    };
    numbers().is_some_and(|(id, serial)| id.parse::<u32>().is_ok() && serial.parse::<u64>().is_ok())
}

/// Through any link, which players use to keep their saves in a synchronised folder.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
