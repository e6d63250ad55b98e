//! Replacing a file in one step, and clearing what a killed process left.
//!
//! Each draft has a hidden name of its own, and its writer holds a lock on it. The system drops the locks
//! of a process that dies, so a draft that nobody has locked is abandoned.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

const PREFIX: &str = ".kiln-";
const SUFFIX: &str = ".tmp";

/// Makes drafts. On first using a folder, it clears what killed processes left there.
#[derive(Default)]
pub struct Drafter {
    cleared: Mutex<HashSet<PathBuf>>,
}

impl Drafter {
    /// An empty draft of `target` in `folder`, which must be on the same volume. Folders are made as needed.
    /// A pipe or a device is refused, since the rename would put a plain file in its place.
    pub fn create(&self, folder: &Path, target: &Path) -> io::Result<Draft> {
        if is_special(target) {
            return Err(io::Error::other("it is a pipe or a device"));
        }
        loop {
            let mut draft = self.create_unlocked(folder, target)?;
            if !cfg!(windows) {
                // The lock outlasts the rename, and .NET's readers take a shared one. Where there
                // are no locks, nobody else gets one either.
                _ = draft.file().lock_shared();
            }
            // Until it was locked, it looked abandoned.
            if draft.path.try_exists()? {
                return Ok(draft);
            }
        }
    }

    /// Like [`Drafter::create`], for a caller who has `folder` to itself and has looked at `target`.
    pub fn create_unlocked(&self, folder: &Path, target: &Path) -> io::Result<Draft> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        // The folder of a bare file name is the empty path, which cannot be listed.
        let folder = if folder == Path::new("") { Path::new(".") } else { folder };
        let mut cleared = self.cleared.lock().unwrap_or_else(PoisonError::into_inner);
        if cleared.insert(folder.to_owned()) {
            clear_abandoned(folder);
        }
        drop(cleared);
        loop {
            let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let path = folder.join(format!("{PREFIX}{}-{serial}{SUFFIX}", process::id()));
            match with_folder(&path, || File::create_new(&path)) {
                // Processes in two containers can have one id.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && folder.is_dir() => {}
                file => return Ok(Draft { file: Some(file?), path, target: target.to_owned(), is_durable: false }),
            }
        }
    }

    /// A draft that outlasts a power cut, for a file that cannot be made again. It has the permissions
    /// of `model`, and goes through any link, which players use to keep saves in a synchronised folder.
    pub fn durable(&self, target: &Path, bytes: &[u8], model: &Path) -> io::Result<Draft> {
        let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target))?;
        let mut draft = self.create(folder_of(&target), &target)?;
        draft.is_durable = true;
        // Memory cards have no permissions to set.
        _ = fs::metadata(model).and_then(|model| draft.file().set_permissions(model.permissions()));
        draft.file().write_all(bytes)?;
        draft.file().sync_all()?;
        Ok(draft)
    }
}

/// The next contents of a file. Dropping it leaves the file as it was.
pub struct Draft {
    file: Option<File>,
    path: PathBuf,
    target: PathBuf,
    is_durable: bool,
}

impl Draft {
    /// Where its contents go.
    pub fn file(&mut self) -> &mut File {
        self.file.as_mut().expect("only a commit takes the file")
    }

    /// Puts it in its target's place.
    pub fn commit(self) -> io::Result<()> {
        self.commit_with(|from, to| fs::rename(from, to)).map(drop)
    }

    /// Like [`Draft::commit`], with another way to rename. Gives the file, still open, except on Windows,
    /// where a writer keeps most readers out.
    pub fn commit_with(mut self, rename: fn(&Path, &Path) -> io::Result<()>) -> io::Result<Option<File>> {
        let file = self.file.take().filter(|_| !cfg!(windows));
        with_retries(|| with_folder(&self.target, || rename(&self.path, &self.target)))?;
        self.path.clear();
        if self.is_durable {
            // This makes the rename last. Windows and some file systems cannot sync a folder.
            _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        }
        Ok(file)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.path != Path::new("") {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Removes the drafts in `folder` that nobody is writing. One that cannot be removed does no harm.
pub fn clear_abandoned(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let drafts = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_draft_name));
    drafts.map(|entry| entry.path()).filter(|path| path.is_file()).for_each(|path| _ = remove_unless_in_use(&path));
}

#[cfg(not(windows))]
fn remove_unless_in_use(path: &Path) -> io::Result<()> {
    // A network drive locks only what is open for writing, but a draft may be read-only.
    let file = File::options().write(true).open(path).or_else(|_| File::open(path))?;
    file.try_lock()?;
    fs::remove_file(path)
}

/// A lock would keep readers out of the file that a draft becomes, but Windows knows who has it open.
#[cfg(windows)]
fn remove_unless_in_use(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    drop(File::options().read(true).share_mode(0).open(path)?);
    fs::remove_file(path)
}

fn is_draft_name(name: &str) -> bool {
    let numbers = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX)?.split_once('-'));
    numbers.is_some_and(|(id, serial)| id.parse::<u32>().is_ok() && serial.parse::<u64>().is_ok())
}

/// Opens, renames or deletes a file with `act`, for up to a second while another program holds it. On Windows, a virus
/// scanner, an editor or a running game does so for a moment after the file changes. Elsewhere there is one attempt.
pub fn with_retries<T>(mut act: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    /// Access denied, sharing violation, lock violation, and a file that is mapped into memory.
    const IN_USE: [i32; 4] = [5, 32, 33, 1224];
    let is_in_use = |error: &io::Error| cfg!(windows) && error.raw_os_error().is_some_and(|it| IN_USE.contains(&it));
    for pause in [5, 20, 75, 200, 300, 400] {
        match act() {
            Err(error) if is_in_use(&error) => thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    act()
}

/// Makes the folder of `path` only when `act` fails for want of it, which saves a call for each file.
fn with_folder<T>(path: &Path, act: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match act() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder_of(path)).and_then(|()| act())
        }
        result => result,
    }
}

/// Whether `path` leads to a pipe, a socket or a device.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
