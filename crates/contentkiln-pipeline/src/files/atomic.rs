//! Writing so that a reader sees the old file or the new one, and never a part.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use contentkiln::draft::{self, Draft, folder_of};

use crate::{Diagnostic, Result};

/// Writes the files of one run. On first using a folder, it clears what killed runs left there.
#[derive(Default)]
pub(crate) struct Replacer {
    cleared: Mutex<HashSet<PathBuf>>,
}

impl Replacer {
    /// Makes or replaces a file, and the folders above it.
    pub(crate) fn replace(&self, path: &Path, write: impl Fn(&mut File) -> io::Result<()>) -> Result<()> {
        self.replace_via(folder_of(path), path, write)
    }

    /// Like [`Replacer::replace`], with the draft in `scratch`, so that a killed process leaves nothing
    /// beside `path`. That needs both on one volume; otherwise the draft is beside `path`.
    pub(crate) fn replace_via(
        &self,
        scratch: &Path,
        path: &Path,
        write: impl Fn(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        let attempt = |folder: &Path| {
            if self.cleared.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
                draft::clear_abandoned(folder);
            }
            let mut draft = Draft::create(folder, path)?;
            write(draft.file()).and_then(|()| draft.commit())
        };
        let result = match attempt(scratch) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => attempt(folder_of(path)),
            result => result,
        };
        result.map_err(|cause| Diagnostic::io("write", path, &cause))
    }
}
