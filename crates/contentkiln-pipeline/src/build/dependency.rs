//! What a job learned about the world, and whether that still holds.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::session::Session;
use crate::{Result, files};

pub(super) type Digest = [u8; 32];
/// Some of a folder's files, and the digest of their names.
pub(super) type Selection = (Arc<[PathBuf]>, Digest);

pub(super) fn digest(bytes: &[u8]) -> Digest {
    blake3::hash(bytes).into()
}

/// The same, on all cores if that pays. Not for use inside a memo: a thread that waits for the others
/// takes on more work, which may ask for the very value that it is making.
pub(super) fn digest_in_parallel(bytes: &[u8]) -> Digest {
    const WORTH_SHARING: usize = 4 << 20;
    if bytes.len() < WORTH_SHARING {
        digest(bytes)
    } else {
        blake3::Hasher::new().update_rayon(bytes).finalize().into()
    }
}

/// A file's size and times. An equal stamp saves hashing the file again; another decides nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Stamp {
    size: u64,
    modified: Duration,
    /// Unix's change time, which a program cannot set back.
    changed: Duration,
}

impl Stamp {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Self { size: metadata.len(), modified, changed: change_time(&metadata).unwrap_or(modified) })
    }

    /// The stamp, unless the file is so new that a second change could leave its times as they are.
    pub(super) fn settled(path: &Path) -> Option<Self> {
        Self::of(path).filter(|stamp| {
            let clock_step = Duration::from_millis(if stamp.changed.subsec_nanos() == 0 { 2000 } else { 20 });
            UNIX_EPOCH.elapsed().is_ok_and(|now| now > stamp.changed + clock_step)
        })
    }

    pub(super) fn has_size(self, size: usize) -> bool {
        self.size == size as u64
    }
}

#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;
    Some(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
}

#[cfg(not(unix))]
fn change_time(_: &Metadata) -> Option<Duration> {
    None
}

/// Paths are as [`Session::stored_path`] gives them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Dependency {
    File {
        path: String,
        stamp: Option<Stamp>,
        digest: Digest,
    },
    /// A file was looked for in any letter case.
    Search {
        wanted: String,
        found: Option<String>,
    },
    /// The names of the files of some kinds under a folder.
    Listing {
        folder: String,
        extensions: Vec<String>,
        digest: Digest,
    },
    Fact {
        fact: Fact,
        value: String,
    },
}

impl Dependency {
    /// Stamps mean nothing on another disk.
    pub(super) fn without_stamp(mut self) -> Self {
        if let Self::File { stamp, .. } = &mut self {
            *stamp = None;
        }
        self
    }
}

/// The options that only some jobs ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Fact {
    Config,
    FallbackFont,
    OutputDir,
    References,
}

impl Session<'_> {
    /// Why `dependency` no longer holds, if it does not. A file that was only touched gets a new stamp.
    pub(super) fn change_in(&self, dependency: &mut Dependency) -> Option<String> {
        match dependency {
            Dependency::File { path, stamp, digest } => {
                let file = self.real_path(path);
                if stamp.is_some() && *stamp == Stamp::of(&file) {
                    return None;
                }
                match self.hash_file(&file) {
                    Ok((new_stamp, new_digest)) if new_digest == *digest => *stamp = new_stamp,
                    Ok(_) => return Some(format!("{path} changed")),
                    Err(_) => return Some(format!("{path} is gone")),
                }
                None
            }
            Dependency::Search { wanted, found } => {
                let now = self.search(&self.real_path(wanted)).map(|path| self.stored_path(&path));
                (now != *found).then(|| format!("{wanted} {}", if now.is_some() { "has appeared" } else { "is gone" }))
            }
            Dependency::Listing { folder, extensions, digest } => {
                let (_, now) = self.listing(&self.real_path(folder), extensions);
                (now != *digest).then(|| format!("a .{} file was added or removed", extensions.join(" or .")))
            }
            Dependency::Fact { fact, value } => (self.fact(*fact) != *value).then(|| {
                let what = match fact {
                    Fact::Config => "configuration",
                    Fact::FallbackFont => "fallback font",
                    Fact::OutputDir => "output folder",
                    Fact::References => "list of references",
                };
                format!("the {what} changed")
            }),
        }
    }

    /// The stamp is taken first, so a change in between shows at the next build.
    pub(super) fn hash_file(&self, path: &Path) -> Result<(Option<Stamp>, Digest)> {
        self.digests.get(path.to_owned(), || Ok((Stamp::settled(path), digest(&files::read(path)?))))
    }

    pub(super) fn search(&self, path: &Path) -> Option<PathBuf> {
        self.finder.find(&self.resolved.folder, path).filter(|found| found.is_file())
    }

    pub(super) fn listing(&self, folder: &Path, extensions: &[String]) -> Selection {
        self.selections.get((folder.to_owned(), extensions.to_vec()), || {
            let is_wanted = |path: &&PathBuf| extensions.contains(&files::extension(path));
            let paths: Arc<[_]> = self.files_under(folder).iter().filter(is_wanted).cloned().collect();
            let names: Vec<_> = paths.iter().map(|path| files::relative(folder, path)).collect();
            (paths, digest(names.join("\0").as_bytes()))
        })
    }

    pub(super) fn fact(&self, fact: Fact) -> String {
        let stored = |paths: &[PathBuf]| paths.iter().map(|path| self.stored_path(path)).collect::<Vec<_>>().join("\n");
        match fact {
            Fact::Config => self.resolved.config.clone(),
            Fact::FallbackFont => stored(self.resolved.fallback_font.as_slice()),
            Fact::OutputDir => stored(&[self.resolved.output_dir.clone(), self.resolved.project_output_dir.clone()]),
            Fact::References => stored(&self.resolved.references),
        }
    }
}
