//! Jobs: a source with its tools and settings, checked before anything runs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::items::Source;
use super::record::{BUILDER, Recipe};
use super::session::Session;
use crate::extend::{AnyImporter, AnyProcessor, Settings};
use crate::libraries::LibraryTool;
use crate::project::{Item, Origin, Parameter, ToolName};
use crate::{Diagnostic, Result};

pub(super) struct Job<'a> {
    /// The main output, relative to the output folder.
    pub(super) name: String,
    pub(super) source: PathBuf,
    pub(super) item: Cow<'a, Item>,
    /// `None` for a copy, and for a job whose tools are unknown.
    pub(super) tools: Option<Arc<Tools<'a>>>,
    /// What is wrong with its source or its name. With an error among these or the next, it does not run.
    pub(super) problems: Vec<Diagnostic>,
    /// What is wrong with its tools or parameters.
    pub(super) tool_problems: Vec<Diagnostic>,
}

pub(super) struct Tools<'a> {
    pub(super) importer: &'a dyn AnyImporter,
    pub(super) processor: &'a dyn AnyProcessor,
    pub(super) settings: Settings,
    /// Set if they stand in for a C# library's.
    pub(super) library: Option<LibraryTool>,
    /// Their names and versions.
    summary: String,
}

impl Job<'_> {
    pub(super) fn asset_name(&self) -> &str {
        self.name.strip_suffix(".xnb").unwrap_or(&self.name)
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.item.source.origin
    }

    /// Whether both have one processor, and the same values for these of its parameters.
    pub(super) fn agrees_with(&self, other: &Job, parameters: &[String]) -> bool {
        let (Some(own), Some(other)) = (&self.tools, &other.tools) else { return false };
        own.processor.name() == other.processor.name()
            && parameters.iter().all(|name| own.settings.change_to(name) == other.settings.change_to(name))
    }

    pub(super) fn add_problem(&mut self, problem: Diagnostic) {
        self.problems.push(self.origin().blame(problem));
    }
}

/// Most items of a project have the same tools and parameters, so each distinct set is read once.
#[derive(Default)]
pub(super) struct ToolCache<'a> {
    known: HashMap<String, Arc<Tools<'a>>>,
    key: String,
}

impl<'a> ToolCache<'a> {
    fn get(
        &mut self,
        importer: &'a dyn AnyImporter,
        processor: &'a dyn AnyProcessor,
        library: Option<LibraryTool>,
        item: &Item,
    ) -> Arc<Tools<'a>> {
        self.key.clear();
        self.key.extend([importer.name(), " ", processor.name()]);
        for Parameter { name, value, is_from_mgcb, .. } in item.parameters.iter() {
            self.key.extend(["\0", name, if *is_from_mgcb { ":" } else { "=" }, value]);
        }
        if let Some(tools) = self.known.get(&self.key) {
            return tools.clone();
        }
        let mut summary =
            format!("{} {}, {} {}", importer.name(), importer.version(), processor.name(), processor.version());
        summary.extend(library.map(|library| format!(", library {}", library.version)));
        let settings = processor.settings(&item.parameters);
        let tools = Arc::new(Tools { importer, processor, settings, library, summary });
        self.known.insert(self.key.clone(), tools.clone());
        tools
    }
}

impl<'a> Session<'a> {
    pub(super) fn plan(&self, sources: Vec<Source<'a>>) -> Vec<Job<'a>> {
        let mut tool_cache = ToolCache::default();
        let job = |Source { item, path, output, problems, .. }| {
            let mut job = self.job(item, path, output, &mut tool_cache);
            for problem in problems {
                job.add_problem(problem);
            }
            if let Some(error) = self.rival_of(&job) {
                (job.tools, job.tool_problems) = (None, vec![job.origin().blame(error)]);
            }
            job
        };
        let mut jobs: Vec<_> = sources.into_iter().map(job).collect();
        self.check_destinations(&mut jobs);
        jobs
    }

    pub(super) fn job(
        &self,
        item: Cow<'a, Item>,
        source: PathBuf,
        name: String,
        tool_cache: &mut ToolCache<'a>,
    ) -> Job<'a> {
        let mut job = Job { name, source, item, tools: None, problems: Vec::new(), tool_problems: Vec::new() };
        if job.item.is_copy {
            return job;
        }
        let origin = &job.item.source.origin;
        match self.tools(&job.item, &job.source, tool_cache) {
            Ok(tools) => {
                for (position, problem) in &tools.settings.problems {
                    job.tool_problems.push(origin.blame(job.item.parameters[*position].origin.blame(problem.clone())));
                }
                job.tools = Some(tools);
            }
            Err(error) => job.tool_problems.push(origin.blame(error.in_file(&job.source))),
        }
        job
    }

    fn tools(&self, item: &Item, source: &Path, tool_cache: &mut ToolCache<'a>) -> Result<Arc<Tools<'a>>> {
        fn named<T>(tool: &ToolName, find: impl Fn(&str) -> Result<T>) -> Option<Result<T>> {
            tool.as_deref().map(|(name, origin)| find(name).map_err(|error| origin.blame(error)))
        }
        if let Some(library) = self.library_tool(item, source)? {
            return Ok(tool_cache.get(library.tool, library.tool, Some(library), item));
        }
        let pipeline = self.pipeline;
        let importer = named(&item.importer, |name| pipeline.importer(name));
        let importer = importer.unwrap_or_else(|| pipeline.importer_for(source))?;
        let processor = named(&item.processor, |name| pipeline.processor(name));
        let processor = processor.unwrap_or_else(|| pipeline.processor(importer.default_processor()))?;
        Ok(tool_cache.get(importer, processor, None, item))
    }

    /// All that a job's output depends on, besides the files that it reads.
    pub(super) fn recipe(&self, job: &Job) -> Recipe {
        let (builder, source) = (BUILDER.to_le_bytes(), self.stored_path(&job.source));
        let Some(tools) = &job.tools else {
            return Recipe { builder, source, ..Recipe::default() };
        };
        Recipe {
            builder,
            source,
            tools: tools.summary.clone(),
            settings: tools.settings.summary.clone(),
            target: self.target_summary.clone(),
        }
    }
}
