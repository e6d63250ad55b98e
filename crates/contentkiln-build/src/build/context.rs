//! The context of an importer or processor, which records its dependencies.

use std::any::TypeId;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::Registry;
use contentkiln::xnb::Target;
use indexmap::IndexSet;

use super::children::{AssetRequest, Child, Names};
use super::dependency::{Dependency, OptionName, Selection, digest_in_parallel};
use super::plan::Job;
use super::session::Session;
use super::stamp::Stamp;
use crate::libraries::Version;
use crate::{Diagnostic, Pipeline, Result, files};

/// An importer's or processor's way to files and options. Whatever is reached through it is
/// tracked, so that the item is built again exactly when one of those things changes.
pub struct Context<'a> {
    session: &'a Session<'a>,
    job: &'a Job<'a>,
    names: &'a Names,
    pub(super) dependencies: IndexSet<Dependency>,
    diagnostics: Vec<Diagnostic>,
    unlisted: usize,
    /// The messages of [`Context::warn_of_dropped`] so far.
    dropped: HashSet<String>,
    /// The code of errors that have none of their own.
    stage: &'static str,
    pub(super) companions: Vec<(String, Vec<u8>)>,
    pub(super) children: IndexSet<Child>,
    /// What the effect compiler found, for those who list assets.
    pub(crate) effect_parameters: Vec<String>,
}

impl<'a> Context<'a> {
    pub(super) fn new(session: &'a Session<'a>, job: &'a Job<'a>, names: &'a Names) -> Self {
        let (dependencies, diagnostics, companions, children) = Default::default();
        Self {
            session,
            job,
            names,
            dependencies,
            diagnostics,
            unlisted: 0,
            dropped: HashSet::new(),
            stage: "import-failed",
            companions,
            children,
            effect_parameters: Vec::new(),
        }
    }

    /// The item's source file.
    pub fn source(&self) -> &'a Path {
        &self.job.source
    }

    /// The folder that the source file is in.
    pub fn source_dir(&self) -> &'a Path {
        self.job.source.parent().unwrap_or(&self.job.source)
    }

    /// The folder that asset names are relative to.
    pub fn project_dir(&self) -> &'a Path {
        &self.session.resolved.folder
    }

    /// The name that a game loads the item by, such as `art/hero`.
    pub fn asset_name(&self) -> &'a str {
        self.job.asset_name()
    }

    /// Who the output is for.
    pub fn target(&self) -> &'a Target {
        &self.session.resolved.target
    }

    /// The types that files may name.
    pub fn registry(&self) -> &'a Registry {
        self.session.pipeline.registry()
    }

    /// The project's `/config`.
    pub fn config(&mut self) -> &'a str {
        &self.depend_on_option(OptionName::Config).config
    }

    /// Reads the source file.
    pub fn read_source(&mut self) -> Result<Vec<u8>> {
        self.read(self.source())
    }

    /// Opens a source that is too large to read at once. What was recorded holds only while the file keeps this metadata.
    #[cfg(feature = "audio")]
    pub(crate) fn open_source(&mut self) -> Result<(std::fs::File, std::fs::Metadata)> {
        let path = self.source();
        let stamp = Stamp::settled(path);
        // The session's digest may be from long before, when the file had other contents.
        let open = || {
            let (file, _) = files::open(path)?;
            Ok((file.metadata()?, super::dependency::digest_of_reader(&file)?, file))
        };
        let (metadata, digest, file) = open().map_err(|cause| Diagnostic::io("read", path, &cause))?;
        self.record(Dependency::File { path: self.session.stored_path(path), stamp, digest });
        Ok((file, metadata))
    }

    /// Reads the source file as text, in whatever encoding it was saved.
    pub fn read_source_text(&mut self) -> Result<String> {
        self.read_text(self.source())
    }

    /// Reads a file. A relative path starts at the source's folder; slashes and letter case do not matter.
    pub fn read(&mut self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let path = self.existing(path.as_ref())?;
        let stamp = Stamp::settled(&path);
        let bytes = match self.session.unsaved.get(&path) {
            Some(text) => text.into(),
            None => files::read(&path)?,
        };
        let digest = digest_in_parallel(&bytes);
        self.record(Dependency::File { path: self.session.stored_path(&path), stamp, digest });
        Ok(bytes)
    }

    /// Like [`Context::read`], for text in whatever encoding it was saved.
    pub fn read_text(&mut self, path: impl AsRef<Path>) -> Result<String> {
        let path = self.existing(path.as_ref())?;
        let bytes = self.read(&path)?;
        // An editor has decoded its text already, whatever encoding that declares.
        if self.session.unsaved.get(&path).is_some() {
            return Ok(String::from_utf8(bytes)?);
        }
        files::into_text(bytes, &path)
    }

    /// Reads the first `length` bytes of a file that [`Context::find`] gave, or all of a shorter one. Only a change to
    /// those builds the item again.
    pub(crate) fn read_start(&mut self, file: &Path, length: u64) -> Result<Vec<u8>> {
        let bytes = files::read_start(file, length).map_err(|cause| Diagnostic::io("read", file, &cause))?;
        self.record(Dependency::Start { path: self.session.stored_path(file), length, bytes: bytes.clone() });
        Ok(bytes)
    }

    /// Tracks a file that other code reads. Call it before that code does.
    pub fn depend_on(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = self.existing(path.as_ref())?;
        let (stamp, digest) = self.session.hash_file(&path)?;
        self.record(Dependency::File { path: self.session.stored_path(&path), stamp, digest });
        Ok(())
    }

    /// Hashes a file that other code may read before [`Context::depend_on`] is called, which then records this digest.
    /// So a change in between shows at the next build, whatever the file's times say.
    pub(crate) fn hash_ahead(&self, path: &Path) {
        if let Some(found) = self.session.search(path) {
            _ = self.session.hash_file(&found);
        }
    }

    /// Looks for a file as [`Context::read`] does. If it appears or goes later, the item is built again.
    pub fn find(&mut self, path: impl AsRef<Path>) -> Option<PathBuf> {
        let wanted = files::absolute(self.source_dir(), path);
        let found = self.session.search(&wanted);
        let stored = |path: &PathBuf| self.session.stored_path(path);
        self.record(Dependency::Search { wanted: stored(&wanted), found: found.as_ref().map(stored) });
        found
    }

    /// Like [`Context::find`], for a path that may be from someone else's disk. If it leads nowhere, its
    /// last part is looked for beside the source, and then in the whole project.
    pub fn find_moved(&mut self, written: &str) -> Option<PathBuf> {
        let parts = |path: &str| path.rsplit(['/', '\\']).map(files::folded).collect::<Vec<_>>();
        let name = written.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())?;
        self.find(written).or_else(|| self.find(name)).or_else(|| {
            // Of several with that name, the first of those whose folders agree furthest.
            let wanted = parts(written);
            let agreement = |path: &PathBuf| {
                parts(&path.to_string_lossy()).iter().zip(&wanted).take_while(|(ours, theirs)| ours == theirs).count()
            };
            let candidates = self.listing(self.project_dir(), &[&files::extension(name.as_ref())]);
            candidates.named(&wanted[0]).rev().max_by_key(|path| agreement(path)).cloned()
        })
    }

    /// The files at any depth under `folder` that have one of these lower-case extensions, in order.
    pub fn files_under(&mut self, folder: impl AsRef<Path>, extensions: &[&str]) -> Vec<PathBuf> {
        self.listing(folder.as_ref(), extensions).paths.clone()
    }

    /// The files that a wildcard matches, starting at the folder `start`. Its folders may be in another letter case.
    pub(crate) fn files_matching(&mut self, start: &Path, wildcard: &files::Wildcard, extension: &str) -> Vec<PathBuf> {
        let folder = self.folder_on_disk(files::absolute(start, &wildcard.folder));
        let mut paths = self.files_under(&folder, &[extension]);
        paths.retain(|path| wildcard.matches(&files::relative(&folder, path)));
        paths
    }

    /// A folder as the disk spells it, if it is there in any letter case.
    pub(crate) fn folder_on_disk(&self, wanted: PathBuf) -> PathBuf {
        self.session.folder_on_disk(wanted)
    }

    fn listing(&mut self, folder: &Path, extensions: &[&str]) -> Arc<Selection> {
        let folder = files::absolute(self.source_dir(), folder);
        let extensions: Vec<_> = extensions.iter().map(|&extension| extension.to_owned()).collect();
        let selection = self.session.listing(&folder, &extensions);
        let folder = self.session.stored_path(&folder);
        self.record(Dependency::Listing { folder, extensions, digest: selection.digest });
        selection
    }

    /// Adds a warning, or an error that fails the item while letting the code go on to find more.
    /// Past the first 100, they are only counted.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.has_room_among(&self.diagnostics) {
            self.diagnostics.push(self.coded(diagnostic));
        } else {
            self.unlisted += 1;
        }
    }

    /// Warns that something never reaches the game, but only at the first place, since a file may repeat it thousands
    /// of times.
    pub(crate) fn warn_of_dropped(&mut self, message: String, place: impl FnOnce(Diagnostic) -> Diagnostic) {
        if self.dropped.insert(message.clone()) {
            self.report(place(Diagnostic::dropped(message)));
        }
    }

    /// Names an error after the stage that it arose in, unless it has a better code.
    pub(super) fn coded(&self, diagnostic: Diagnostic) -> Diagnostic {
        match diagnostic.code() {
            "invalid" if diagnostic.is_error() => diagnostic.with_code(self.stage),
            _ => diagnostic,
        }
    }

    pub(crate) fn begin_processing(&mut self) {
        self.stage = "process-failed";
    }

    /// What was reported, each with a file.
    pub(super) fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let more = || Diagnostic::warning(format!("{} more errors and warnings are not listed", self.unlisted));
        let rest = (self.unlisted > 0).then(|| more().with_code("more-messages"));
        self.diagnostics.drain(..).chain(rest).map(|diagnostic| diagnostic.in_file(&self.job.source)).collect()
    }

    /// Adds a file beside the `.xnb`, with its name and this extension. Gives the file's name.
    pub fn write_companion(&mut self, extension: &str, contents: Vec<u8>) -> String {
        let name = format!("{}.{extension}", self.asset_name());
        let file_name = name.rsplit('/').next().unwrap_or(&name).to_owned();
        self.companions.push((name, contents));
        file_name
    }

    /// Has another asset built, once however many ask, and gives its name relative to this one, for
    /// an `External`. A change to its source rebuilds that asset alone.
    pub fn build_asset(&mut self, request: AssetRequest) -> Result<String> {
        let source = match self.find(request.source()) {
            Some(found) => found,
            None if request.is_last_resort() => files::absolute(self.source_dir(), request.source()),
            None => return Err(not_found(request.source().display())),
        };
        let key = request.into_key(self.session.stored_path(&source), self.asset_name())?;
        let name = self.names.of(&key);
        let output = self.session.output_path(&self.job.name);
        let relative = files::relative(output.parent().unwrap_or(&output), &self.session.output_path(&name));
        self.children.insert(Child { key, name });
        Ok(relative)
    }

    /// A value that is costly to make and that all items of this build share, such as the system's
    /// fonts. `make` runs once for each type. Track what it reads with [`Context::depend_on`].
    pub fn once<T: Send + Sync + 'static>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let value = self.session.shared_values.get(TypeId::of::<T>(), || Arc::new(make()));
        value.downcast().expect("values are kept under their type")
    }

    /// The assemblies that the project and the options name. They may not exist.
    pub(crate) fn references(&mut self) -> &'a [PathBuf] {
        &self.depend_on_option(OptionName::References).references
    }

    /// The schema file that the options name. It may not exist.
    pub(crate) fn schema_file(&mut self) -> Option<&'a Path> {
        self.depend_on_option(OptionName::Schema).schema.as_deref()
    }

    pub(crate) fn fallback_font(&mut self) -> Option<&'a Path> {
        self.depend_on_option(OptionName::FallbackFont).fallback_font.as_deref()
    }

    /// The output folder in use, and the one that the project names.
    pub(crate) fn output_dirs(&mut self) -> [&'a Path; 2] {
        let resolved = self.depend_on_option(OptionName::OutputDir);
        [&resolved.output_dir, &resolved.project_output_dir]
    }

    /// The version of the C# library whose tool is running. It is part of the job's recipe.
    pub(crate) fn library_version(&self) -> Option<Version> {
        Some(self.job.tools.as_ref()?.library?.version)
    }

    pub(crate) fn pipeline(&self) -> &'a Pipeline {
        self.session.pipeline
    }

    fn depend_on_option(&mut self, option: OptionName) -> &'a super::options::Resolved {
        self.record(Dependency::Option { option, value: self.session.option_value(option) });
        &self.session.resolved
    }

    fn existing(&mut self, written: &Path) -> Result<PathBuf> {
        if written == self.source() {
            return Ok(written.to_owned());
        }
        self.find(written).ok_or_else(|| not_found(files::shown(written)))
    }

    fn record(&mut self, dependency: Dependency) {
        self.dependencies.insert(dependency);
    }
}

pub(super) fn not_found(file: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("{file} not found")).with_code("not-found")
}
