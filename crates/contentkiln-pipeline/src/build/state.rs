//! The record of what was built, kept in the intermediate folder. Losing it only costs a rebuild.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use contentkiln::Location;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::children::Child;
use super::dependency::{Dependency, digest};
use super::outputs::OutputFile;
use super::session::Session;
use crate::files::Replacer;
use crate::{Diagnostic, Project, Result, files};

/// Raised when [`Record`] changes shape.
const MAGIC: &[u8] = b"ContentKiln state 1\n";
const EXTENSION: &str = "kiln-state";

/// By the name of each job's main output.
pub(super) type Records = IndexMap<String, Record>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// `None` after a failure, when only `outputs` still holds.
    pub(super) recipe: Option<Recipe>,
    pub(super) dependencies: Vec<Dependency>,
    pub(super) outputs: Vec<OutputFile>,
    pub(super) children: Vec<Child>,
    pub(super) warnings: Vec<StoredWarning>,
}

impl Record {
    /// The files that were read.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &str> {
        self.dependencies.iter().filter_map(|dependency| match dependency {
            Dependency::File { path, .. } => Some(path.as_str()),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub(super) source: String,
    pub(super) tools: String,
    pub(super) settings: String,
    pub(super) target: String,
}

impl Recipe {
    pub(super) fn change_from(&self, old: &Self) -> Option<String> {
        let parts = [
            ("the source", &old.source, &self.source),
            ("the importer or processor", &old.tools, &self.tools),
            ("the target", &old.target, &self.target),
        ];
        match parts.into_iter().find(|(_, old, new)| old != new) {
            Some((what, old, new)) => Some(format!("{what} changed from `{old}` to `{new}`")),
            None => (self.settings != old.settings).then(|| "the parameters changed".to_owned()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredWarning {
    message: String,
    hint: Option<String>,
    file: Option<String>,
    line_and_column: Option<(usize, usize)>,
    byte: Option<usize>,
}

impl StoredWarning {
    pub(super) fn new(warning: &Diagnostic, session: &Session) -> Self {
        let (line_and_column, byte) = match warning.location() {
            Some(Location::Text { line, column }) => (Some((line, column)), None),
            Some(Location::Byte { offset }) => (None, Some(offset)),
            _ => (None, None),
        };
        let (message, hint) = (warning.message().to_owned(), warning.hint().map(str::to_owned));
        Self { message, hint, file: warning.file().map(|file| session.stored_path(file)), line_and_column, byte }
    }

    pub(super) fn restore(&self, session: &Session) -> Diagnostic {
        let warning = self.hint.iter().fold(Diagnostic::warning(&self.message), Diagnostic::with_hint);
        let warning = self.file.iter().map(|file| session.real_path(file)).fold(warning, Diagnostic::in_file);
        let text = self.line_and_column.map(|(line, column)| Location::Text { line, column });
        text.or(self.byte.map(|offset| Location::Byte { offset })).into_iter().fold(warning, Diagnostic::at)
    }
}

/// The intermediate folder, held by one build at a time.
pub(super) struct Store {
    _lock: File,
    folder: PathBuf,
    /// Projects may share both folders, so each pair of output folder and project has its own file.
    prefix: String,
    own_file: PathBuf,
}

impl Store {
    /// Waits for any other build that uses the folder.
    pub(super) fn open(session: &Session, project: &Project) -> Result<Self> {
        let folder = session.resolved.intermediate_dir.clone();
        let lock = || {
            fs::create_dir_all(&folder)?;
            let file = File::options().create(true).write(true).truncate(false).open(folder.join("kiln.lock"))?;
            file.lock().map(|()| file)
        };
        let lock =
            lock().map_err(|cause| Diagnostic::io("use", &folder, &cause).with_hint("name another with `--obj`"))?;
        let tag = |path: &Path| {
            blake3::Hash::from(digest(files::relative(&folder, path).as_bytes())).to_hex()[..8].to_owned()
        };
        let prefix = format!("{}-", tag(&session.resolved.output_dir));
        let own_file =
            folder.join(format!("{prefix}{}.{EXTENSION}", tag(project.files.first().unwrap_or(&project.folder))));
        Ok(Self { _lock: lock, folder, prefix, own_file })
    }

    /// Where files are written before they are renamed into place. Its folders stay, since making and
    /// removing them would be a tenth of a small build.
    pub(super) fn scratch(&self) -> PathBuf {
        self.folder.join("kiln.tmp")
    }

    /// Where the real MGCB works for this project.
    pub(super) fn mgcb_folder(&self) -> PathBuf {
        self.own_file.with_extension("mgcb-work")
    }

    pub(super) fn own_file(&self) -> &Path {
        &self.own_file
    }

    /// The files of every project that builds into the same output folder.
    pub(super) fn all_files(&self) -> Vec<PathBuf> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&self.prefix));
        ours.map(|entry| entry.path()).filter(|path| files::extension(path) == EXTENSION).collect()
    }

    /// A record from another version of the tool still says which outputs are ours.
    pub(super) fn load(file: &Path) -> Records {
        let bytes = fs::read(file).unwrap_or_default();
        let stored = bytes.strip_prefix(MAGIC).and_then(|body| postcard::from_bytes::<(&str, Records)>(body).ok());
        let (version, mut records) = stored.unwrap_or_default();
        if version != env!("CARGO_PKG_VERSION") {
            records.values_mut().flat_map(|record| &mut record.recipe).for_each(|recipe| recipe.tools += version);
        }
        records
    }

    pub(super) fn save(&self, records: &Records) -> Result<()> {
        let bytes = postcard::to_extend(&(env!("CARGO_PKG_VERSION"), records), MAGIC.to_vec())?;
        Replacer::default().replace_built(&self.scratch(), &self.own_file, |file| file.write_all(&bytes))
    }
}
