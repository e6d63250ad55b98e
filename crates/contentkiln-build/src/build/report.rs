//! What a build tells its caller.

use std::path::PathBuf;

use contentkiln::xnb::Target;

use crate::Diagnostic;

/// All that a build or a clean did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Where the outputs are.
    pub output_dir: PathBuf,
    /// Where the record of what was built is.
    pub intermediate_dir: PathBuf,
    /// The assemblies that the project and the options name.
    pub references: Vec<PathBuf>,
    /// What the outputs are built for.
    pub target: Target,
    /// Which runtime the outputs are for, and where that was found, in words. Empty unless this is a build.
    pub runtime: String,
    /// The project's items in its order, then the assets that processors asked for.
    pub items: Vec<ItemReport>,
    /// The outputs that were deleted.
    pub removed: Vec<PathBuf>,
    /// The errors and warnings that belong to no item.
    pub problems: Vec<Diagnostic>,
    /// The folders whose files, at any depth, were listed. A new one there may change the build.
    pub folders_listed: Vec<PathBuf>,
    /// The files that were looked for, besides the items' inputs. They may not exist.
    pub files_sought: Vec<PathBuf>,
    /// The files in the folders that unpacking or packing was given, which belong to no asset and have no warning.
    pub other_files: Vec<PathBuf>,
}

impl Report {
    /// Every error and warning, in the project's order.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.problems.iter().chain(self.items.iter().flat_map(|item| &item.diagnostics))
    }

    /// Whether there was no error.
    pub fn is_success(&self) -> bool {
        !self.diagnostics().any(Diagnostic::is_error)
    }

    /// How many items ended this way.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.items.iter().filter(|item| item.outcome == outcome).count()
    }
}

/// The report of a build that could not start.
impl From<Diagnostic> for Report {
    fn from(problem: Diagnostic) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }
}

/// What became of one item.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ItemReport {
    /// Its main output, relative to the output folder and with forward slashes.
    pub name: String,
    /// Its source file.
    pub source: PathBuf,
    /// How it ended.
    pub outcome: Outcome,
    /// Why it was not current, or why packing left it.
    pub reason: Option<String>,
    /// The files that it was made from, relative to the project's folder.
    pub inputs: Vec<String>,
    /// Its errors and warnings. Warnings are repeated while the item stays current.
    pub diagnostics: Vec<Diagnostic>,
}

/// How an item ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It was built or copied.
    Built,
    /// Its outputs came from the cache.
    Cached,
    /// Its outputs were already right, or packing had no reason to write them.
    Current,
    /// It has an error. An output from an earlier build is left as it was.
    Failed,
}

/// How far a running build is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// How many of the items that need work are done.
    pub done: usize,
    /// How many need work, as far as is known yet.
    pub total: usize,
    /// The item that has just ended.
    pub name: &'a str,
}
