//! Jobs: a source with its tools and settings, checked before anything runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::items::Source;
use super::session::Session;
use super::state::Recipe;
use crate::extend::{AnyImporter, AnyProcessor, Settings};
use crate::project::{Item, Origin, Parameter, ToolName};
use crate::{Diagnostic, Result, files};

pub(super) struct Job<'a> {
    /// The main output, relative to the output folder.
    pub(super) name: String,
    pub(super) source: PathBuf,
    /// `None` for a copy, and for a job whose tools are unknown.
    pub(super) tools: Option<Arc<Tools<'a>>>,
    pub(super) origin: Origin,
    /// What planning found. With an error among them the job does not run.
    pub(super) problems: Vec<Diagnostic>,
}

pub(super) struct Tools<'a> {
    pub(super) importer: &'a dyn AnyImporter,
    pub(super) processor: &'a dyn AnyProcessor,
    pub(super) settings: Settings,
    /// Their names and versions.
    summary: String,
}

impl Job<'_> {
    pub(super) fn asset_name(&self) -> &str {
        self.name.strip_suffix(".xnb").unwrap_or(&self.name)
    }

    pub(super) fn fail(&mut self, error: Diagnostic) {
        self.problems.push(self.origin.blame(error));
    }
}

/// Most items of a project have the same tools and parameters, so each distinct set is read once.
#[derive(Default)]
pub(super) struct Toolbox<'a> {
    known: HashMap<String, Arc<Tools<'a>>>,
    key: String,
}

impl<'a> Toolbox<'a> {
    fn get(&mut self, importer: &'a dyn AnyImporter, processor: &'a dyn AnyProcessor, item: &Item) -> Arc<Tools<'a>> {
        self.key.clear();
        self.key.extend([importer.name(), " ", processor.name()]);
        for Parameter { name, value, is_from_mgcb, .. } in item.parameters.iter() {
            self.key.extend(["\0", name, if *is_from_mgcb { ":" } else { "=" }, value]);
        }
        if let Some(tools) = self.known.get(&self.key) {
            return tools.clone();
        }
        let summary =
            format!("{} {}, {} {}", importer.name(), importer.version(), processor.name(), processor.version());
        let tools = Arc::new(Tools { importer, processor, settings: processor.settings(&item.parameters), summary });
        self.known.insert(self.key.clone(), tools.clone());
        tools
    }
}

impl<'a> Session<'a> {
    pub(super) fn plan(&self, sources: &[Source]) -> Vec<Job<'a>> {
        let mut toolbox = Toolbox::default();
        let job = |source: &Source| {
            let mut job = self.job(&source.item, source.path.clone(), source.output.clone(), &mut toolbox);
            if let Some(problem) = &source.problem {
                job.problems.insert(0, job.origin.blame(problem.clone()));
            }
            job
        };
        let mut jobs: Vec<_> = sources.iter().map(job).collect();
        self.refuse_clashes(&mut jobs);
        jobs
    }

    pub(super) fn job(&self, item: &Item, source: PathBuf, name: String, toolbox: &mut Toolbox<'a>) -> Job<'a> {
        let mut job = Job { name, source, tools: None, origin: item.source.origin.clone(), problems: Vec::new() };
        if item.is_copy {
            return job;
        }
        match self.tools(item, &job.source, toolbox) {
            Ok(tools) => {
                for (position, problem) in &tools.settings.problems {
                    job.problems.push(job.origin.blame(item.parameters[*position].origin.blame(problem.clone())));
                }
                job.tools = Some(tools);
            }
            Err(error) => job.fail(error.in_file(&job.source)),
        }
        job
    }

    fn tools(&self, item: &Item, source: &Path, toolbox: &mut Toolbox<'a>) -> Result<Arc<Tools<'a>>> {
        fn named<T>(tool: &ToolName, find: impl Fn(&str) -> Result<T>) -> Option<Result<T>> {
            tool.as_deref().map(|(name, origin)| find(name).map_err(|error| origin.blame(error)))
        }
        let pipeline = self.pipeline;
        let importer = named(&item.importer, |name| pipeline.importer(name));
        let importer = importer.unwrap_or_else(|| pipeline.importer_for(source))?;
        let processor = named(&item.processor, |name| pipeline.processor(name));
        let processor = processor.unwrap_or_else(|| pipeline.processor(importer.default_processor()))?;
        Ok(toolbox.get(importer, processor, item))
    }

    /// All that a job's output depends on, besides the files that it reads.
    pub(super) fn recipe(&self, job: &Job) -> Recipe {
        let source = self.stored_path(&job.source);
        let Some(tools) = &job.tools else {
            return Recipe { source, ..Recipe::default() };
        };
        Recipe {
            source,
            tools: tools.summary.clone(),
            settings: tools.settings.summary.clone(),
            target: self.target_summary.clone(),
        }
    }

    /// Names are compared in any letter case, since most players' disks compare them so.
    fn refuse_clashes(&self, jobs: &mut [Job]) {
        let mut by_name = HashMap::with_capacity(jobs.len());
        for position in 0..jobs.len() {
            let first = *by_name.entry(jobs[position].name.to_lowercase()).or_insert(position);
            if first != position {
                let error = self.clash(&jobs[first], &jobs[position]);
                jobs[position].fail(error.clone());
                if !jobs[first].problems.iter().any(Diagnostic::is_error) {
                    jobs[first].fail(error);
                }
            }
        }
        let output_dir = &self.resolved.output_dir;
        let some_output_escapes = jobs.iter().any(|job| job.name.starts_with(".."));
        for position in 0..jobs.len() {
            let source = &jobs[position].source;
            if (some_output_escapes || files::inside(output_dir, source).is_some())
                && let Some(&writer) = by_name.get(&files::relative(output_dir, source).to_lowercase())
                && writer != position
            {
                let message = format!("the output would overwrite {}, which is a source", files::shown(source));
                jobs[writer].fail(Diagnostic::error(message));
            }
        }
    }

    pub(super) fn clash(&self, first: &Job, second: &Job) -> Diagnostic {
        let [one, other] = [first, second].map(|job| self.stored_path(&job.source));
        Diagnostic::error(format!("{one} and {other} would both be written to {}", second.name))
            .with_hint(format!("give one another name, as in `/build:{other};new-name`"))
    }
}
