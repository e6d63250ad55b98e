//! One job: whether it is current, and running it if it is not.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::children::Names;
use super::dependency::Dependency;
use super::outputs::Contents;
use super::plan::Job;
use super::session::Session;
use super::state::{Record, StoredWarning};
use super::{Context, ItemReport, Outcome};
use crate::{Diagnostic, Result};

/// How a job stands.
pub(super) struct Status {
    pub(super) record: Record,
    /// Why it has to run, or had to.
    pub(super) reason: Option<String>,
    /// What its latest run found wrong. Warnings of a run that went well are in the record.
    pub(super) failure: Vec<Diagnostic>,
}

impl Status {
    pub(super) fn has_failed(&self, job: &Job) -> bool {
        job.problems.iter().chain(&self.failure).any(Diagnostic::is_error)
    }
}

impl Session<'_> {
    /// Compares a job with the record of its last run.
    pub(super) fn check(&self, job: &Job, old: Option<&Record>) -> Status {
        let mut record = old.cloned().unwrap_or_default();
        let reason = match &record.recipe {
            _ if old.is_none() => Some("it has not been built before".to_owned()),
            _ if self.resolved.rebuild => Some("a rebuild was asked for".to_owned()),
            None => Some("its last build failed".to_owned()),
            Some(recipe) => (self.recipe(job).change_from(recipe))
                .or_else(|| record.dependencies.iter_mut().find_map(|dependency| self.change_in(dependency)))
                .or_else(|| record.outputs.iter_mut().find_map(|output| self.damage_to(output))),
        };
        Status { record, reason, failure: Vec::new() }
    }

    /// Runs a job and writes its outputs. After a failure the record keeps only its earlier outputs.
    pub(super) fn run(&self, job: &Job, names: &Names, scratch: &Path, status: &mut Status) {
        let mut context = Context::new(self, job, names);
        let made = catch_unwind(AssertUnwindSafe(|| self.make(job, &mut context))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
            Err(Diagnostic::error(format!("the importer or processor panicked: {}", text.unwrap_or("with no message"))))
        });
        let Context { dependencies, mut diagnostics, companions, children, .. } = context;
        let mut outputs = Vec::new();
        let written = made.and_then(|main| {
            // The `.xnb` goes last, so that a game which sees it finds its companions too.
            let files = companions.into_iter().map(|(name, bytes)| (name, Contents::Bytes(bytes)));
            let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
            for (name, contents) in files.chain([(job.name.clone(), main)]).filter(|_| is_sound) {
                // With the output folder set to the project's, a copy or a song can be its own source.
                if self.output_path(&name) != job.source {
                    outputs.push(self.write_output(scratch, name, &contents)?);
                }
            }
            Ok(())
        });
        diagnostics.extend(written.err());
        let diagnostics = diagnostics.into_iter().map(|diagnostic| diagnostic.in_file(&job.source));
        let diagnostics: Vec<_> = diagnostics.collect();
        if diagnostics.iter().any(Diagnostic::is_error) {
            let record = &mut status.record;
            record.outputs.retain(|old| outputs.iter().all(|new| new.name != old.name));
            record.outputs.extend(outputs);
            (record.recipe, record.dependencies, status.failure) = (None, dependencies, diagnostics);
        } else {
            let warnings = diagnostics.iter().map(|warning| StoredWarning::new(warning, self)).collect();
            status.record = Record { recipe: Some(self.recipe(job)), dependencies, outputs, children, warnings };
        }
    }

    fn make(&self, job: &Job, context: &mut Context) -> Result<Contents> {
        let Some(tools) = &job.tools else { return context.read_source().map(Contents::Bytes) };
        if self.pipeline.is_extended() {
            // People forget to raise a version while they work on a processor.
            context.depend_on(std::env::current_exe()?)?;
        }
        let data = tools.importer.run(context)?;
        Ok(Contents::Xnb(tools.processor.run(data, &tools.settings, context)?.0))
    }

    pub(super) fn item_report(&self, job: &Job, status: &Status) -> ItemReport {
        let outcome = match status.reason {
            _ if status.has_failed(job) => Outcome::Failed,
            Some(_) => Outcome::Built,
            None => Outcome::Current,
        };
        let warnings = status.record.warnings.iter().filter(|_| outcome != Outcome::Failed);
        let found = warnings.map(|warning| warning.restore(self)).chain(status.failure.iter().cloned());
        let mut diagnostics = job.problems.clone();
        diagnostics.extend(found.map(|diagnostic| job.origin.blame(diagnostic)));
        let inputs = status.record.dependencies.iter().filter_map(|dependency| match dependency {
            Dependency::File { path, .. } => Some(path.clone()),
            _ => None,
        });
        let (inputs, reason) = (inputs.collect(), status.reason.clone());
        ItemReport { name: job.name.clone(), source: job.source.clone(), outcome, reason, inputs, diagnostics }
    }
}
