//! One job: whether it is current, and running it if it is not.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use contentkiln::text;

use super::children::{Child, Names};
use super::dependency::Dependency;
use super::outputs::Contents;
use super::plan::Job;
use super::session::Session;
use super::state::{Record, StoredWarning};
use super::{Context, ItemReport, Outcome, fallback};
use crate::{Diagnostic, Result, files};

/// How a job stands.
pub(super) struct Status {
    pub(super) record: Record,
    /// Why it has to run, or had to.
    pub(super) reason: Option<String>,
    /// How it ends unless it has failed.
    pub(super) outcome: Outcome,
    /// What its latest run found wrong. Warnings of a run that went well are in the record.
    pub(super) failure: Vec<Diagnostic>,
}

impl Status {
    fn new(record: Record, reason: Option<String>) -> Self {
        Self { record, reason, outcome: Outcome::Current, failure: Vec::new() }
    }

    pub(super) fn has_failed(&self, job: &Job) -> bool {
        job.problems.iter().chain(&self.failure).any(Diagnostic::is_error)
    }
}

/// What a run that went well comes to.
pub(super) struct Made {
    /// The `.xnb` is last, so that a game which sees it finds its companions too.
    pub(super) files: Vec<(String, Contents)>,
    pub(super) dependencies: Vec<Dependency>,
    pub(super) children: Vec<Child>,
    pub(super) warnings: Vec<StoredWarning>,
}

impl Session<'_> {
    /// Compares a record with the files as they are now, which takes no job.
    pub(super) fn check_files(&self, old: &Record) -> Status {
        let mut record = old.clone();
        let reason = match record.recipe {
            _ if self.resolved.rebuild => Some("a rebuild was asked for".to_owned()),
            None => Some("its last build failed".to_owned()),
            Some(_) => (record.dependencies.iter_mut().find_map(|dependency| self.change_in(dependency)))
                .or_else(|| record.outputs.iter_mut().find_map(|output| self.damage_to(output))),
        };
        Status::new(record, reason)
    }

    /// Compares a job with what [`Session::check_files`] made of the record of its last run.
    pub(super) fn check_recipe(&self, job: &Job, checked: Option<Status>) -> Status {
        let Some(mut status) = checked else {
            return Status::new(Record::default(), Some("it has not been built before".to_owned()));
        };
        let old = status.record.recipe.as_ref().filter(|_| !self.resolved.rebuild);
        status.reason = old.and_then(|old| self.recipe(job).change_from(old)).or(status.reason);
        status
    }

    /// Gets a job's result from the cache or by running it, and writes its outputs. After a failure
    /// the record only says what the job read and which outputs are its own.
    pub(super) fn run(&self, job: &Job, names: &Names, scratch: &Path, status: &mut Status) {
        let shelf = self.resolved.cache.as_ref().and_then(|cache| cache.shelf(self, job));
        let fits = |made: &Made| made.children.iter().all(|child| child.name == names.of(&child.key));
        let cached =
            shelf.as_ref().filter(|_| !self.resolved.rebuild).and_then(|shelf| shelf.fetch(self, job)).filter(fits);
        status.outcome = if cached.is_some() { Outcome::Cached } else { Outcome::Built };
        status.record.recipe = None;
        let fresh = || self.make(job, names, status).inspect(|made| shelf.iter().for_each(|shelf| shelf.store(made)));
        let Some(Made { files, dependencies, children, warnings }) = cached.or_else(fresh) else { return };
        let mut outputs = Vec::new();
        // With the output folder set to the project's, a copy or a song can be its own source.
        let is_source = |name: &String| {
            let path = self.output_path(name);
            path == job.source || *name != job.name && files::are_same(&path, &job.source)
        };
        for (name, contents) in files.into_iter().filter(|(name, _)| !is_source(name)) {
            match self.write_output(scratch, name, &contents) {
                Ok(output) => outputs.push(output),
                Err(error) => {
                    status.record.outputs.retain(|old| outputs.iter().all(|new| new.name != old.name));
                    status.record.outputs.extend(outputs);
                    return status.failure.push(error);
                }
            }
        }
        status.record = Record { recipe: Some(self.recipe(job)), dependencies, outputs, children, warnings };
    }

    fn make(&self, job: &Job, names: &Names, status: &mut Status) -> Option<Made> {
        let mut context = Context::new(self, job, names);
        let main = catch_unwind(AssertUnwindSafe(|| self.call_tools(job, &mut context))).unwrap_or_else(|panic| {
            Err(Diagnostic::error(format!("the importer or processor panicked: {}", text::of_panic(&*panic))))
        });
        let mut diagnostics = context.take_diagnostics();
        let main = main.map_err(|error| diagnostics.push(error.in_file(&job.source))).ok();
        let Context { dependencies, companions, children, .. } = context;
        let (dependencies, children) = (Vec::from_iter(dependencies), Vec::from_iter(children));
        let Some(main) = main.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)) else {
            (status.record.dependencies, status.failure) = (dependencies, diagnostics);
            return None;
        };
        let companions = companions.into_iter().map(|(name, bytes)| (name, Contents::Bytes(bytes)));
        let warnings = diagnostics.iter().map(|warning| StoredWarning::new(warning, self)).collect();
        Some(Made { files: companions.chain([(job.name.clone(), main)]).collect(), dependencies, children, warnings })
    }

    fn call_tools(&self, job: &Job, context: &mut Context) -> Result<Contents> {
        let Some(tools) = &job.tools else { return context.read_source().map(Contents::Bytes) };
        if self.pipeline.is_extended() {
            // People forget to raise a version while they work on a processor.
            context.depend_on(std::env::current_exe()?)?;
        }
        let data = tools.importer.run(context)?;
        Ok(Contents::Xnb(tools.processor.run(data, &tools.settings, context)?.0))
    }

    pub(super) fn item_report(&self, job: &Job, status: &Status) -> ItemReport {
        let outcome = if status.has_failed(job) { Outcome::Failed } else { status.outcome };
        let warnings = status.record.warnings.iter().filter(|_| outcome != Outcome::Failed);
        let found = warnings.map(|warning| warning.restore(self)).chain(status.failure.iter().cloned());
        let diagnostics = job.problems.iter().cloned().chain(found.map(|diagnostic| job.origin.blame(diagnostic)));
        ItemReport {
            name: job.name.clone(),
            source: job.source.clone(),
            outcome,
            reason: status.reason.clone(),
            inputs: status.record.inputs().map(str::to_owned).collect(),
            diagnostics: diagnostics.map(fallback::with_way_out).collect(),
        }
    }
}
