//! Writing so that a reader sees the old file or the new one, and never a part.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use contentkiln::draft::{Draft, Drafter, folder_of};

use crate::{Diagnostic, Result};

/// Writes the files of one run.
#[derive(Default)]
pub(crate) struct Replacer(Drafter);

impl Replacer {
    /// Makes or replaces a file, and the folders above it.
    pub(crate) fn replace(&self, path: &Path, write: impl Fn(&mut File) -> io::Result<()>) -> Result<()> {
        let written = self.draft(folder_of(path), path, write).and_then(Draft::commit);
        written.map_err(|cause| Diagnostic::io("write", path, &cause))
    }

    /// Like [`Replacer::replace`], for a file that a build can make again. The draft is in `scratch`, so
    /// that a killed process leaves nothing beside `path`, unless the two are on different volumes.
    pub(crate) fn replace_built(
        &self,
        scratch: &Path,
        path: &Path,
        write: impl Fn(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        match self.draft(scratch, path, &write).and_then(|draft| draft.commit_with(rename_without_flushing)) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => self.replace(path, write),
            written => written.map_err(|cause| Diagnostic::io("write", path, &cause)),
        }
    }

    fn draft(&self, folder: &Path, path: &Path, write: impl Fn(&mut File) -> io::Result<()>) -> io::Result<Draft> {
        let mut draft = self.0.create(folder, path)?;
        write(draft.file()).map(|()| draft)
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
