//! Writing so that a reader sees the old file or the new one, and never a part.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Diagnostic, Result};

/// Replaces a file that cannot be made again, such as a user's own. It is synced before it takes the
/// old one's place, keeps its permissions, and stays the target of a symbolic link.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    replace(&target, |file| {
        file.write_all(contents)?;
        if let Ok(old) = target.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()
    })
}

/// Makes or replaces a file, and the folders above it.
pub fn replace(path: &Path, write: impl Fn(&mut File) -> io::Result<()>) -> Result<()> {
    replace_via(folder_of(path), path, write)
}

/// Like [`replace`], with the temporary file in `scratch`, so that a killed process leaves nothing
/// beside `path`. That needs both on one volume; otherwise the temporary file is beside `path`.
pub(crate) fn replace_via(scratch: &Path, path: &Path, write: impl Fn(&mut File) -> io::Result<()>) -> Result<()> {
    let attempt = |scratch: &Path| {
        let temporary = temporary_name(scratch);
        let written = with_folder(&temporary, || File::create_new(&temporary)).and_then(|mut file| write(&mut file));
        let renamed = written.and_then(|()| with_folder(path, || rename(&temporary, path)));
        renamed.inspect_err(|_| _ = fs::remove_file(&temporary))
    };
    let result = match attempt(scratch) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => attempt(folder_of(path)),
        result => result,
    };
    result.map_err(|cause| Diagnostic::io("write", path, &cause))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn temporary_name(folder: &Path) -> PathBuf {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    // The time keeps apart processes that got one id, as they do in containers.
    let time = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    folder.join(format!(".kiln-{}-{time}-{}.tmp", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed)))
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

/// On Windows, a virus scanner or a running game holds a file for a moment after it changes.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut pauses = [5, 20, 100, 400].into_iter().filter(|_| cfg!(windows));
    loop {
        match (fs::rename(from, to), pauses.next()) {
            (Err(error), Some(pause)) if error.kind() == io::ErrorKind::PermissionDenied => {
                std::thread::sleep(std::time::Duration::from_millis(pause));
            }
            (result, _) => return result,
        }
    }
}
