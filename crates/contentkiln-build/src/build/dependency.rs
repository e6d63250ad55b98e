//! A job's dependencies, and whether they have changed.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::host;
use super::session::Session;
use super::stamp::Stamp;
use crate::{Diagnostic, Result, files};

pub(super) type Digest = [u8; 32];

/// Some of a folder's files.
pub(super) struct Selection {
    pub(super) paths: Vec<PathBuf>,
    /// Of their names.
    pub(super) digest: Digest,
    by_name: OnceLock<HashMap<String, Vec<usize>>>,
}

impl Selection {
    /// Those whose file name has this [`files::folded`] form, in order.
    pub(super) fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = &PathBuf> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            for (position, path) in self.paths.iter().enumerate() {
                let name = files::text_of(path.file_name().unwrap_or_default());
                by_name.entry(files::folded(&name)).or_default().push(position);
            }
            by_name
        });
        by_name.get(name).into_iter().flatten().map(|&position| &self.paths[position])
    }
}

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

/// Reads the file a part at a time, since a long sound is never whole in memory.
pub(super) fn digest_of_reader(file: impl io::Read) -> io::Result<Digest> {
    Ok(blake3::Hasher::new().update_reader(file)?.finalize().into())
}

fn digest_of_file(path: &Path) -> Result<Digest> {
    files::open(path).and_then(|(file, _)| digest_of_reader(file)).map_err(|cause| Diagnostic::io("read", path, &cause))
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
    Option {
        option: OptionName,
        value: String,
    },
    /// A program on the PATH was run.
    Program {
        name: String,
        stamp: Option<Stamp>,
        digest: Digest,
    },
    /// Only the first bytes of a file were read.
    Start {
        path: String,
        length: u64,
        bytes: Vec<u8>,
    },
}

impl Dependency {
    /// Stamps mean nothing on another disk.
    pub(super) fn without_stamp(mut self) -> Self {
        if let Self::File { stamp, .. } | Self::Program { stamp, .. } = &mut self {
            *stamp = None;
        }
        self
    }
}

/// The options that only some jobs ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum OptionName {
    Config,
    FallbackFont,
    OutputDir,
    References,
    Machine,
    FontSettings,
    Mgcb,
    Schema,
}

impl Session<'_> {
    /// Why `dependency` no longer holds, if it does not. A file that was only touched gets a new stamp.
    pub(super) fn change_in(&self, dependency: &mut Dependency) -> Option<String> {
        match dependency {
            Dependency::File { path, stamp, digest } => {
                self.change_in_file(&self.real_path(path), stamp, digest).map(|change| format!("{path} {change}"))
            }
            // If the program is gone, building again could only fail, so the output stays current.
            Dependency::Program { name, stamp, digest } => {
                self.change_in_file(&self.program(name)?, stamp, digest).map(|change| format!("{name} {change}"))
            }
            Dependency::Start { path, length, bytes } => {
                let is_same = files::read_start(&self.real_path(path), *length).is_ok_and(|now| now == *bytes);
                (!is_same).then(|| format!("the header of {path} changed"))
            }
            Dependency::Search { wanted, found } => {
                let now = self.search(&self.real_path(wanted)).map(|path| self.stored_path(&path));
                (now != *found).then(|| format!("{wanted} {}", if now.is_some() { "has appeared" } else { "is gone" }))
            }
            Dependency::Listing { folder, extensions, digest } => {
                let now = self.listing(&self.real_path(folder), extensions).digest;
                (now != *digest).then(|| format!("a .{} file was added or removed", extensions.join(" or .")))
            }
            Dependency::Option { option, value } => (self.option_value(*option) != *value).then(|| {
                let what = match option {
                    OptionName::Config => "configuration",
                    OptionName::FallbackFont => "fallback font",
                    OptionName::OutputDir => "output folder",
                    OptionName::References => "list of references",
                    OptionName::Machine => "kind of machine",
                    OptionName::FontSettings => "choice of font folders",
                    OptionName::Mgcb => "choice of MGCB",
                    OptionName::Schema => "choice of schema file",
                };
                format!("the {what} changed")
            }),
        }
    }

    fn change_in_file(&self, file: &Path, stamp: &mut Option<Stamp>, digest: &Digest) -> Option<&'static str> {
        if stamp.is_some() && *stamp == Stamp::of(file) {
            return None;
        }
        match self.hash_file(file) {
            Ok((new_stamp, new_digest)) if new_digest == *digest => *stamp = new_stamp,
            Ok(_) => return Some("changed"),
            Err(_) => return Some("is gone"),
        }
        None
    }

    /// The stamp is taken first, so a change in between shows at the next build.
    pub(super) fn hash_file(&self, path: &Path) -> Result<(Option<Stamp>, Digest)> {
        self.digests.get(path.to_owned(), || Ok((Stamp::settled(path), digest_of_file(path)?)))
    }

    pub(super) fn search(&self, path: &Path) -> Option<PathBuf> {
        self.finder.find(&self.resolved.folder, path).filter(|found| found.is_file())
    }

    pub(super) fn folder_on_disk(&self, wanted: PathBuf) -> PathBuf {
        self.finder.find(&self.resolved.folder, &wanted).unwrap_or(wanted)
    }

    pub(super) fn listing(&self, folder: &Path, extensions: &[String]) -> Arc<Selection> {
        self.selections.get((folder.to_owned(), extensions.to_vec()), || {
            let is_wanted = |path: &&PathBuf| extensions.contains(&files::extension(path));
            let paths: Vec<_> = self.files_under(folder).iter().filter(is_wanted).cloned().collect();
            let names: Vec<_> = paths.iter().map(|path| files::relative(folder, path)).collect();
            Arc::new(Selection { paths, digest: digest(names.join("\0").as_bytes()), by_name: OnceLock::new() })
        })
    }

    pub(super) fn option_value(&self, option: OptionName) -> String {
        let stored = |paths: &[PathBuf]| paths.iter().map(|path| self.stored_path(path)).collect::<Vec<_>>().join("\n");
        match option {
            OptionName::Config => self.resolved.config.clone(),
            OptionName::FallbackFont => stored(self.resolved.fallback_font.as_slice()),
            OptionName::OutputDir => {
                stored(&[self.resolved.output_dir.clone(), self.resolved.project_output_dir.clone()])
            }
            OptionName::References => stored(&self.resolved.references),
            OptionName::Machine => host::machine(),
            OptionName::FontSettings => host::font_settings(),
            OptionName::Mgcb => self.mgcb_identity(),
            OptionName::Schema => stored(self.resolved.schema.as_slice()),
        }
    }
}
