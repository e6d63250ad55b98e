//! Writing so that a reader sees the old file or the new one, and never a part.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use contentkiln_support::draft::{Draft, Drafter, folder_of};

use super::Details;
use crate::{Diagnostic, Result};

/// Writes the files of one run.
#[derive(Default)]
pub(crate) struct Replacer(Drafter);

impl Replacer {
    /// Makes or replaces a file, and the folders above it.
    pub(crate) fn replace(&self, path: &Path, write: impl Fn(&mut File) -> io::Result<()>) -> Result<()> {
        let replace = || {
            let mut draft = self.0.create(folder_of(path), path)?;
            write(draft.file())?;
            draft.commit()
        };
        replace().map_err(|cause| Diagnostic::io("write", path, &cause))
    }

    /// Like [`Replacer::replace`], for a file that a build can make again. The draft is in `scratch`, which
    /// is this build's alone, so that a killed process leaves nothing beside `path`, unless the two are on
    /// different volumes. Describes the file that it wrote, whatever has taken its name since.
    pub(crate) fn replace_built(
        &self,
        scratch: &Path,
        path: &Path,
        modified: SystemTime,
        write: impl Fn(&mut File) -> io::Result<()>,
    ) -> Result<Option<Details>> {
        // Setting the time after the rename also tells whoever watches the name that its file has changed.
        let dated = |file: &File| {
            _ = file.set_modified(modified);
            Details::of_open(file).ok()
        };
        let finish = |mut draft: Draft| {
            write(draft.file())?;
            let time_of = |about: &Details| about.metadata.modified().ok();
            let own_time = if cfg!(windows) { dated(draft.file()).as_ref().and_then(time_of) } else { None };
            Ok(match draft.commit_with(rename_without_flushing)? {
                Some(file) => dated(&file),
                None => Details::of(path).ok().filter(|about| time_of(about) == own_time),
            })
        };
        let written = match self.0.create_unlocked(scratch, path).and_then(finish) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                self.0.create(folder_of(path), path).and_then(finish)
            }
            written => written,
        };
        written.map_err(|cause| Diagnostic::io("write", path, &cause))
    }
}

/// Linux starts writing a file to the disk when it is renamed over another, and the next build may have
/// to wait for that. Swapping the two is just as atomic.
fn rename_without_flushing(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if to.is_file() && renameat_with(CWD, from, CWD, to, RenameFlags::EXCHANGE).is_ok() {
            // What cannot be removed now is an abandoned draft to the next build.
            _ = fs::remove_file(from);
            return Ok(());
        }
    }
    fs::rename(from, to)
}
