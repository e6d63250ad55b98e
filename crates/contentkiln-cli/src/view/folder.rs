//! The viewer's only way to a file's contents, which never leads out of one folder.

use std::path::{Path, PathBuf};

use contentkiln_pipeline::{Diagnostic, Result, files};

#[derive(Clone, Default)]
pub(super) struct Folder {
    path: PathBuf,
    /// With links followed. `None` if there is no such folder.
    real_path: Option<PathBuf>,
}

impl Folder {
    pub(super) fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), real_path: path.canonicalize().ok() }
    }

    /// Where a file really is, unless that is outside.
    pub(super) fn locate(&self, name: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        let real = path.canonicalize().map_err(|cause| Diagnostic::io("read", &path, &cause))?;
        match &self.real_path {
            Some(folder) if real.starts_with(folder) => Ok(real),
            _ => Err(Diagnostic::error(format!("{name} is not shown, since it leads outside the folder"))),
        }
    }

    /// Whether something that exists is in the folder, with links followed.
    pub(super) fn contains(&self, path: &Path) -> bool {
        path.canonicalize().ok().zip(self.real_path.as_ref()).is_some_and(|(real, folder)| real.starts_with(folder))
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>> {
        files::read(&self.locate(name)?)
    }

    /// The name here of a path that may be anywhere.
    pub(super) fn name_of(&self, path: &Path) -> String {
        files::relative(&self.path, &files::absolute(&self.path, path))
    }
}

/// The name that `written` stands for inside the file `owner`. `None` if it is not in the folder.
pub(super) fn beside(owner: &str, written: &str) -> Option<String> {
    // On Windows, merely looking at such a path can reach another drive or computer.
    if written.starts_with(['/', '\\']) || written.contains(':') {
        return None;
    }
    let mut parts: Vec<_> = owner.split('/').collect();
    parts.pop();
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
