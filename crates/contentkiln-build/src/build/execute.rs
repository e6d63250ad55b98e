//! One job: whether it is current, and running it if it is not.

use std::panic::{AssertUnwindSafe, catch_unwind};

use contentkiln_support::text;

use super::children::{Child, Names};
use super::dependency::Dependency;
use super::outputs::Contents;
use super::plan::Job;
use super::record::{Recipe, Record, StoredWarning};
use super::session::Session;
use super::{Context, ItemReport, Outcome, host};
use crate::{Diagnostic, Result, files};

/// How a job stands.
pub(super) struct Status {
    pub(super) record: Record,
    /// Why it has to run, or had to.
    pub(super) reason: Option<String>,
    /// How it ends unless it has failed.
    pub(super) outcome: Outcome,
    /// What its latest run found, besides the warnings that the record repeats.
    pub(super) diagnostics: Vec<Diagnostic>,
    /// Whether its importer or processor failed it.
    pub(super) is_refused: bool,
    /// Whether MGCB built it, and nothing has changed since.
    pub(super) is_current_from_mgcb: bool,
}

impl Status {
    pub(super) fn new(record: Record, reason: Option<String>) -> Self {
        Self {
            record,
            reason,
            outcome: Outcome::Current,
            diagnostics: Vec::new(),
            is_refused: false,
            is_current_from_mgcb: false,
        }
    }

    pub(super) fn has_failed(&self, job: &Job) -> bool {
        job.problems.iter().chain(&job.tool_problems).chain(&self.diagnostics).any(Diagnostic::is_error)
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
        let is_from_mgcb = old.is_some_and(Recipe::is_for_mgcb);
        let recipe = || if is_from_mgcb { self.mgcb_recipe(job) } else { self.recipe(job) };
        status.reason = old.and_then(|old| recipe().change_from(old)).or(status.reason);
        status.is_current_from_mgcb =
            is_from_mgcb && status.reason.is_none() && !job.problems.iter().any(Diagnostic::is_error);
        status
    }

    /// Gets a job's result from the cache or by running it. Until that is written, and after a failure,
    /// the record only says what the job read and which outputs are its own.
    pub(super) fn run(&self, job: &Job, names: &Names, status: &mut Status) -> Option<Made> {
        // The cache could not make a copy faster.
        let cache = self.resolved.cache.as_ref().filter(|_| job.tools.is_some());
        let slot = cache.and_then(|cache| cache.slot(self, job, &self.recipe(job)));
        let fits = |made: &Made| made.children.iter().all(|child| child.name == names.of(&child.key));
        let cached =
            slot.as_ref().filter(|_| !self.resolved.rebuild).and_then(|slot| slot.fetch(self, job)).filter(fits);
        status.outcome = if cached.is_some() { Outcome::Cached } else { Outcome::Built };
        status.record.recipe = None;
        if cached.is_some() {
            return cached;
        }
        let made = self.make(job, names, status)?;
        if let Some(slot) = slot {
            slot.store(&made);
        }
        Some(made)
    }

    pub(super) fn make(&self, job: &Job, names: &Names, status: &mut Status) -> Option<Made> {
        let mut context = Context::new(self, job, names);
        let (main, uses) = host::observe(|| catch_unwind(AssertUnwindSafe(|| self.call_tools(job, &mut context))));
        let main = main.unwrap_or_else(|panic| {
            let message = format!("the importer or processor panicked: {}", text::of_panic(&*panic));
            Err(Diagnostic::error(message).with_code("panic"))
        });
        let mut diagnostics = context.take_diagnostics();
        let main = main.map_err(|error| diagnostics.push(context.coded(error).in_file(&job.source))).ok();
        let Context { dependencies, companions, children, .. } = context;
        let uses = uses.into_iter().filter_map(|used| self.dependency_on(used));
        let (dependencies, children) = (dependencies.into_iter().chain(uses).collect(), Vec::from_iter(children));
        let first_error = diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error());
        let Some(main) = main.filter(|_| first_error.is_none()) else {
            if let Some(error) = first_error
                && let Some(hint) = self.inherited_tool_hint(job, error)
            {
                if error.code() == "wrong-processor" {
                    // Its own hint says less than this one.
                    *error = error.clone().with_hint(hint);
                } else {
                    error.add_hint(&hint);
                }
            }
            (status.record.dependencies, status.diagnostics, status.is_refused) = (dependencies, diagnostics, true);
            return None;
        };
        let companions = companions.into_iter().map(|(name, bytes)| (name, Contents::Bytes(bytes)));
        let warnings = diagnostics.iter().map(|warning| StoredWarning::new(warning, self)).collect();
        Some(Made { files: companions.chain([(job.name.clone(), main)]).collect(), dependencies, children, warnings })
    }

    /// Points out an importer or processor that was probably meant for the items above this one.
    pub(super) fn inherited_tool_hint(&self, job: &Job, error: &Diagnostic) -> Option<String> {
        let importer = job.tools.as_ref()?.importer;
        let extension = files::extension(&job.source);
        let usual = self.pipeline.importer_for(&job.source).ok();
        // Each importer of models reads every format, and MGCB's users choose `FbxImporter` for Collada on purpose.
        let reads_it = importer.extensions().contains(&extension.as_str())
            || usual.is_some_and(|usual| [usual, importer].map(|it| it.default_processor()) == ["ModelProcessor"; 2]);
        let (option, tool, usual) = match usual {
            _ if matches!(error.code(), "io" | "not-found" | files::LFS_POINTER) => return None,
            Some(usual) if !reads_it && job.item.importer.is_some() => ("importer", &job.item.importer, usual.name()),
            _ if error.code() == "wrong-processor" => ("processor", &job.item.processor, importer.default_processor()),
            _ => return None,
        };
        let (name, origin) = tool.as_deref().filter(|(name, _)| name != usual)?;
        let place = origin.place()?;
        Some(format!(
            "the {option} is {name}, which line {} of {} sets for all items after it; \
             .{extension} files usually need `/{option}:{usual}`",
            place.line,
            files::shown(&place.file),
        ))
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
        let found = warnings.map(|warning| warning.restore(self)).chain(status.diagnostics.iter().cloned());
        let planned = job.problems.iter().chain(&job.tool_problems).cloned();
        let diagnostics = planned.chain(found.map(|diagnostic| job.origin().blame(diagnostic)));
        ItemReport {
            name: job.name.clone(),
            source: job.source.clone(),
            outcome,
            reason: status.reason.clone(),
            inputs: status.record.inputs().map(str::to_owned).collect(),
            diagnostics: diagnostics.collect(),
        }
    }
}
