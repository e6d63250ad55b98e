//! What is remembered of each job.

use contentkiln::Location;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::children::Child;
use super::dependency::Dependency;
use super::outputs::OutputFile;
use super::session::Session;
use crate::Diagnostic;

/// The code that builds, as the build script names it.
pub(super) static BUILDER: u128 = match u128::from_str_radix(env!("CONTENTKILN_IDENTITY"), 16) {
    Ok(identity) => identity,
    Err(_) => panic!("the build script gives a hexadecimal number"),
};

/// Starts the keys of outputs that are ours though no job makes them. No output's name starts so.
const LEFT_OVER: &str = "/left/";

/// By the name of each job's main output.
pub(super) type Records = IndexMap<String, Record>;

/// Remembers the outputs of `record` until a build has deleted them.
pub(super) fn add_leftover(records: &mut Records, record: Record) {
    let mut keys = (records.len()..).map(|number| format!("{LEFT_OVER}{number}"));
    let key = keys.find(|key| !records.contains_key(key)).unwrap_or_default();
    records.insert(key, Record { recipe: None, ..record });
}

pub(super) fn is_leftover(key: &str) -> bool {
    key.starts_with(LEFT_OVER)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// `None` after a failure, when only `outputs` still holds.
    pub(super) recipe: Option<Recipe>,
    pub(super) dependencies: Vec<Dependency>,
    pub(super) outputs: Vec<OutputFile>,
    /// The companions that were not written, because another item has their names.
    pub(super) displaced: Vec<String>,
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

    /// The files that were looked for in vain.
    pub(super) fn missing_inputs(&self) -> impl Iterator<Item = &str> {
        self.dependencies.iter().filter_map(|dependency| match dependency {
            Dependency::Search { wanted, found: None } => Some(wanted.as_str()),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Recipe {
    /// The [`BUILDER`] that followed it.
    pub(super) builder: [u8; 16],
    pub(super) source: String,
    pub(super) tools: String,
    pub(super) settings: String,
    pub(super) target: String,
}

impl Recipe {
    pub(super) fn change_from(&self, old: &Self) -> Option<String> {
        if self.builder != old.builder {
            return Some("another version of kiln built it".to_owned());
        }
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
    code: String,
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
        Self {
            code: warning.code().to_owned(),
            message: warning.message().to_owned(),
            hint: warning.hint().map(str::to_owned),
            file: warning.file().map(|file| session.stored_path(file)),
            line_and_column,
            byte,
        }
    }

    pub(super) fn restore(&self, session: &Session) -> Diagnostic {
        let mut warning = Diagnostic::warning(&self.message).with_code(self.code.clone());
        if let Some(hint) = &self.hint {
            warning = warning.with_hint(hint);
        }
        if let Some(file) = &self.file {
            warning = warning.in_file(session.real_path(file));
        }
        match (self.line_and_column, self.byte) {
            (Some((line, column)), _) => warning.at_line(line, column),
            (_, Some(offset)) => warning.at(Location::Byte { offset }),
            _ => warning,
        }
    }
}
