//! What a build would make of a file, for an editor that must agree with it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::xnb::Target;

use super::Options;
use super::items::Source;
use super::options::Resolved;
use super::rivals::GameCode;
use super::session::Session;
use crate::extend::{AnyProcessor, mgcb_has};
use crate::project::{Item, Origin, Written};
use crate::{Diagnostic, Pipeline, Project, Result, files};

pub(crate) struct Lookup<'a>(Session<'a>);

/// An item's tools, by the names that a project should have. One that is empty is left to MGCB.
pub(crate) struct Chosen<'a> {
    pub(crate) importer: String,
    pub(crate) processor: String,
    /// `None` for a processor in C#.
    pub(crate) built_in: Option<&'a dyn AnyProcessor>,
}

impl<'a> Lookup<'a> {
    pub(crate) fn new(pipeline: &'a Pipeline, project: &'a Project) -> Result<Self> {
        // No answer here depends on the runtime, and naming one saves the search for the game's project.
        let runtime_version = Some(Target::default().runtime_description().since);
        let resolved = Resolved::new(project, &Options { runtime_version, ..Options::default() })?;
        Ok(Self(Session::new(pipeline, project, resolved)))
    }

    pub(crate) fn sources(&self) -> Result<Vec<Source<'a>>> {
        self.0.sources(&mut Vec::new())
    }

    /// The files in the project's folder that no build made.
    pub(crate) fn own_files(&self) -> Arc<[PathBuf]> {
        self.0.files_under(&self.0.resolved.folder)
    }

    pub(crate) fn output_of(&self, item: &Item, file: &Path) -> String {
        self.0.output_name(item, file, item.link.as_deref())
    }

    /// Whether an item's path means `file`. Letter case counts only where the disk has both spellings.
    pub(crate) fn names(&self, item: &Item, file: &Path) -> bool {
        let Session { resolved, finder, .. } = &self.0;
        let own = files::absolute(&item.source.base, resolved.expand(&item.source.text));
        let folded = |path: &Path| files::folded(&files::text_of(path.as_os_str()));
        folded(&own) == folded(file) && finder.find(&resolved.folder, &own) == finder.find(&resolved.folder, file)
    }

    /// The tools of `file` under these names, which may be empty.
    pub(crate) fn tools(&self, file: &Path, importer: &str, processor: &str) -> Result<Chosen<'a>> {
        let tool = |name: &str| (!name.is_empty()).then(|| Arc::new((name.to_owned(), Origin::default())));
        let source = Written { base: file.into(), text: String::new(), origin: Origin::default() };
        let item = Cow::Owned(Item { importer: tool(importer), processor: tool(processor), ..Item::new(source) });
        let (path, output) = (file.to_owned(), String::new());
        let source = Source { item, path, output, problems: Vec::new(), is_from_wildcard: false };
        let mut job = self.0.plan(vec![source]).remove(0);
        let Some(tools) = job.tools else {
            return self.foreign_tools(file, importer, processor, &job.tool_problems.remove(0));
        };
        let (importer, processor) = (tools.importer.name(), tools.processor.name());
        if !self.0.pipeline.can_follow(tools.importer, tools.processor) {
            let fitting = self.0.pipeline.processors_after(tools.importer).join(", ");
            let error = Diagnostic::error(format!("{processor} cannot take what {importer} makes"));
            return Err(error.with_code("wrong-processor").with_hint(format!("these can: {fitting}")));
        }
        Ok(Chosen { importer: importer.to_owned(), processor: processor.to_owned(), built_in: Some(tools.processor) })
    }

    /// For an item that a build would refuse with `cause`. Its tools pass if they may be the game's own.
    fn foreign_tools(&self, file: &Path, importer: &str, processor: &str, cause: &Diagnostic) -> Result<Chosen<'a>> {
        let Session { pipeline, project, resolved, game_code, .. } = &self.0;
        let code = game_code.get_or_init(|| GameCode::load(&resolved.references, |_| true));
        // References may also come from the command line, so a name that other items have is taken on trust.
        let may_exist = |name: &str| {
            name.is_empty()
                || project.items.iter().any(|item| item.tool_names().contains(&name))
                || code.may_have(name).is_some()
        };
        let mut importer = match pipeline.importer(importer) {
            Ok(known) if mgcb_has(known.name()) => known.name(),
            _ if may_exist(importer) => importer,
            known => known?.name(),
        };
        let processor = if may_exist(processor) { processor } else { pipeline.processor(processor)?.name() };
        if cause.code() == "no-importer" && code.may_import(&files::extension(file)).is_none() {
            let error = Diagnostic::error(cause.message()).with_code("no-importer");
            return Err(error.with_hint("name one with `--importer`, or have the file copied with `--copy`"));
        }
        if importer.is_empty() {
            importer = pipeline.importer_for(file).ok().map(|it| it.name()).filter(|it| mgcb_has(it)).unwrap_or("");
        }
        let built_in = pipeline.processor(processor).ok().filter(|it| mgcb_has(it.name()));
        let processor = built_in.map_or(processor, |it| it.name());
        Ok(Chosen { importer: importer.to_owned(), processor: processor.to_owned(), built_in })
    }
}
