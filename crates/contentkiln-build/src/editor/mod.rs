//! What a build would say of files that are open in a text editor. Nothing is written, and no program is started.
//!
//! ```no_run
//! use std::path::Path;
//! use contentkiln_build::editor::{Document, Unsaved};
//! use contentkiln_build::{Options, Pipeline};
//!
//! let (pipeline, mut unsaved) = (Pipeline::default(), Unsaved::default());
//! let file = unsaved.insert(Path::new("/game/Content/dog.xml"), "<XnaContent><Asset Type='int'>x".into());
//! if let Some(document) = Document::find(&pipeline, &Options::default(), &unsaved, &file) {
//!     println!("{:?}", document.review().diagnostics);
//! }
//! ```

mod home;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::schema::{Schema, TypeRef};

use crate::build::Opened;
use crate::{Diagnostic, Options, Pipeline, Project, files};

/// The texts that an editor has, which are read in place of their files. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Unsaved(BTreeMap<PathBuf, Arc<str>>);

impl Unsaved {
    /// Sets the text of the file at an absolute path, and gives that path as a build spells it.
    pub fn insert(&mut self, file: &Path, text: Arc<str>) -> PathBuf {
        let file = files::on_disk(files::absolute(file, ""));
        self.0.insert(file.clone(), text);
        file
    }

    /// Goes back to the disk for a path that [`insert`](Self::insert) gave.
    pub fn remove(&mut self, file: &Path) {
        self.0.remove(file);
    }

    pub(crate) fn get(&self, file: &Path) -> Option<&str> {
        self.0.get(file).map(|text| text.trim_start_matches('\u{FEFF}'))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.0.iter().map(|(file, text)| (file.as_path(), &**text))
    }
}

/// A source file or a `.mgcb` file, with the project that it belongs to.
pub struct Document<'a> {
    pipeline: &'a Pipeline,
    unsaved: &'a Unsaved,
    file: PathBuf,
    project: Project,
    options: Options,
}

/// What [`Document::review`] finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Review {
    /// The errors and warnings, some of which may be in files that the document includes.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read for it.
    pub inputs: Vec<PathBuf>,
}

/// The types that a document may name.
#[non_exhaustive]
pub struct Types {
    /// It finds the pipeline's types and the game's by name, as the project's runtime has them.
    pub schema: Schema,
    /// The names of the game's own.
    pub names: Vec<String>,
    /// The type that the document is read as whatever it says, as for a `.spritefont` file.
    pub root: Option<TypeRef>,
    /// The assemblies that the game's types may come from.
    pub references: Vec<PathBuf>,
}

/// An item of a document's project.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Asset {
    /// Its source file.
    pub source: PathBuf,
    /// The `.xnb` file that it is built to.
    pub output: PathBuf,
}

impl<'a> Document<'a> {
    /// Finds the nearest project that lists `file`, or else the nearest one at all. `file` is from [`Unsaved::insert`].
    ///
    /// It gives `None` for a file that is not the pipeline's to judge: one that its project copies or gives to a C#
    /// importer, or one that no project lists and that does not look like a source.
    pub fn find(pipeline: &'a Pipeline, options: &Options, unsaved: &'a Unsaved, file: &Path) -> Option<Self> {
        let project = home::project_of(pipeline, options, unsaved, file)?;
        let options = home::with_types(&project, options);
        Some(Self { pipeline, unsaved, file: file.to_owned(), project, options })
    }

    /// Runs a source's importer and processor. Of a project, it checks the options, the files and the parameters.
    ///
    /// What may well build by other means is only a warning: an item that needs MGCB in a project that references C#
    /// code, and a type that only a Rust game's own builder would know.
    pub fn review(&self) -> Review {
        let mut review = match self.open() {
            Ok(opened) if home::is_project(&self.file) => opened.review_project(),
            Ok(opened) => opened.review_source(&self.file),
            Err(error) => Review { diagnostics: vec![error], inputs: Vec::new() },
        };
        review.inputs.extend_from_slice(&self.project.files);
        let has_references = !(self.project.references.is_empty() && self.options.references.is_empty());
        let has_types = has_references || self.options.schema.is_some() || self.pipeline.is_extended();
        let is_rust_game = self.project.folder.ancestors().any(|folder| folder.join("Cargo.toml").is_file());
        for diagnostic in &mut review.diagnostics {
            if diagnostic.needs_mgcb() && has_references {
                diagnostic.add_hint("a build fails here unless it has --fallback-mgcb");
                *diagnostic = diagnostic.clone().into_warning();
            } else if diagnostic.code() == "unknown-type" && is_rust_game && !has_types {
                *diagnostic = diagnostic.clone().into_warning();
            }
        }
        review
    }

    /// The types that the document may name.
    pub fn types(&self) -> Option<Types> {
        self.open().ok()?.types(&self.file)
    }

    /// The assets of the document's project.
    pub fn assets(&self) -> Vec<Asset> {
        self.open().map(|opened| opened.assets()).unwrap_or_default()
    }

    fn open(&self) -> crate::Result<Opened<'_>> {
        Opened::new(self.pipeline, &self.project, &self.options, self.unsaved)
    }
}
