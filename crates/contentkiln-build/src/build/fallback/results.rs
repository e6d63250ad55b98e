//! One run of MGCB, and what becomes of each item after it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use contentkiln_dotnet::Assemblies;

use super::staging::{Staging, Uses};
use super::transcript::Transcript;
use super::{HandOver, MgcbItem, OTHER_OUTPUTS};
use crate::build::dependency::{Dependency, OptionName};
use crate::build::execute::{Made, Status};
use crate::build::outputs::Contents;
use crate::build::record::{Record, StoredWarning};
use crate::build::stamp::Stamp;
use crate::{Diagnostic, Outcome, Report, Result, files};

/// What MGCB left behind.
struct Run {
    staging: Staging,
    transcript: Transcript,
    /// Since 1970.
    started: Duration,
    /// The references and the assemblies that they use.
    assemblies: Vec<PathBuf>,
}

/// An item's outputs as MGCB wrote them.
struct Staged {
    files: Vec<(String, Contents)>,
    /// `None` if this MGCB keeps no record that we read.
    uses: Option<Uses>,
    is_rebuilt: bool,
}

impl HandOver<'_, '_> {
    /// Runs MGCB once. It gets the current items too, or it would give their assets' names to others.
    pub(super) fn build(&mut self, command: &str, others: &Record, report: &mut Report) -> Result<Record> {
        let (session, staging) = (self.session, Staging::new(self.writer.store.mgcb_folder()));
        let started = UNIX_EPOCH.elapsed()?;
        let (loaded, _) = Assemblies::load_readable(&session.resolved.references);
        let assemblies = loaded.files().map(Path::to_owned).chain(session.resolved.references.clone()).collect();
        // MGCB goes by times, and does not look at the assembly that has a writer.
        self.items.iter().filter(|item| item.is_due()).for_each(|item| staging.forget(&item.job.name));
        let stamps: Vec<_> = self.items.iter().map(|item| Stamp::of(&staging.output(&item.job.name))).collect();
        let jobs: Vec<_> = self.items.iter().map(|item| &*item.job).collect();
        let run = Run { transcript: session.run_mgcb(command, &jobs, &staging)?, staging, started, assemblies };

        let mut results: Vec<_> =
            self.items.iter().zip(stamps).map(|(it, stamp)| self.staged(it, stamp, &run)).collect();
        if run.transcript.is_success {
            report.problems.extend(run.transcript.general_warnings());
        } else if results.iter().all(Result::is_ok) {
            results.fill_with(|| Err(run.transcript.failure()));
        }
        let declared = results.iter().flatten().flat_map(|staged| &staged.files).map(|(name, _)| name.clone());
        let undeclared = run.staging.undeclared(&declared.chain(self.taken.iter().cloned()).collect());
        let has_failure = results.iter().any(Result::is_err);
        for (position, result) in results.into_iter().enumerate() {
            match result {
                Ok(staged) => self.accept(position, staged, &run, undeclared.is_empty()),
                Err(error) => self.refuse(position, error, &run),
            }
        }
        Ok(self.adopt(undeclared, others, has_failure, &run.staging, report))
    }

    /// `stamp` is that of the item's staged output before the run.
    fn staged(&self, MgcbItem { job, .. }: &MgcbItem, stamp: Option<Stamp>, run: &Run) -> Result<Staged> {
        let (path, transcript) = (run.staging.output(&job.name), &run.transcript);
        let is_rebuilt = Stamp::of(&path) != stamp;
        // MGCB keeps a failed item's old output, and leaves a broken one if it fails while writing.
        let main = match (self.staged_file(&path), transcript.error_about(&job.source)) {
            (Ok(_), Some(error)) if !is_rebuilt => return Err(error),
            (Ok(main), _) => main,
            (Err(_), Some(error)) => return Err(error),
            (Err(_), None) if !transcript.is_success && !path.exists() => return Err(transcript.failure()),
            (Err(error), None) => return Err(error),
        };
        let (uses, mut files) = (run.staging.uses(&job.name), Vec::new());
        for name in uses.iter().flat_map(|uses| &uses.outputs).filter(|name| **name != job.name) {
            files.push((name.clone(), self.staged_file(&run.staging.output(name))?));
        }
        files.push((job.name.clone(), main));
        Ok(Staged { files, uses, is_rebuilt })
    }

    fn staged_file(&self, path: &Path) -> Result<Contents> {
        let bytes = files::read(path)?;
        if files::extension(path) == "xnb" {
            self.session.check_loadable(&bytes)?;
        }
        Ok(Contents::Bytes(bytes))
    }

    fn accept(&mut self, position: usize, Staged { files, uses, is_rebuilt }: Staged, run: &Run, may_cache: bool) {
        let (session, item) = (self.session, &mut self.items[position]);
        // MGCB passes over some mistakes that we refuse, so the user still hears of them.
        let refusal = item.errors().find(|error| !error.needs_mgcb()).map(|error| {
            error.clone().into_warning().with_code("built-by-mgcb").with_hint("kiln refuses this, so MGCB built it")
        });
        let item = &self.items[position];
        let earlier = item.status.record.warnings.iter().map(|warning| warning.restore(session));
        let printed = run.transcript.warnings_about(&item.job.source);
        let warnings: Vec<_> = match (item.is_due(), is_rebuilt) {
            (true, true) => refusal.into_iter().chain(printed).collect(),
            (true, false) => refusal.into_iter().chain(earlier.filter(Transcript::is_warning)).collect(),
            (false, true) => earlier.filter(|it| !Transcript::is_warning(it)).chain(printed).collect(),
            (false, false) => earlier.collect(),
        };
        let warnings = warnings.iter().map(|warning| StoredWarning::new(warning, session)).collect();
        let (dependencies, are_certain) = self.dependencies(item, uses.as_ref(), run);
        let made = Made { files, dependencies, children: Vec::new(), warnings };
        let recipe = are_certain.then(|| session.mgcb_recipe(item.job));
        if let (Some(cache), Some(recipe)) = (&session.resolved.cache, &recipe)
            && may_cache
            && let Some(slot) = cache.slot(session, item.job, recipe)
        {
            slot.store(&made);
        }
        let was_due = item.is_due();
        let is_built = self.write(position, made, recipe) || was_due && is_rebuilt;
        let status = &mut *self.items[position].status;
        status.outcome = if is_built { Outcome::Built } else { Outcome::Current };
        let reason = status.reason.take().filter(|_| uses.is_some());
        status.reason = is_built.then(|| reason.unwrap_or_else(|| "MGCB built it".to_owned()));
    }

    fn refuse(&mut self, position: usize, cause: Diagnostic, run: &Run) {
        let (error, item) = (self.refusal(&cause), &self.items[position]);
        let (mut dependencies, _) = self.dependencies(item, None, run);
        // Watching must follow whatever may mend it.
        let earlier = self.writer.old.records.get(&item.job.name).into_iter().flat_map(|it| &it.dependencies);
        dependencies
            .extend(earlier.filter(|it| !item.status.is_refused && matches!(it, Dependency::File { .. })).cloned());
        let mut paths = BTreeSet::new();
        dependencies.retain(|it| !matches!(it, Dependency::File { path, .. } if !paths.insert(path.clone())));
        let item = &mut self.items[position];
        item.fail("it was handed to MGCB, which failed too");
        // That kiln lacks the game's C# is no news beside what that C# says.
        item.job.tool_problems.retain(|problem| !problem.needs_mgcb() || cause.file().is_none());
        item.status.diagnostics.extend(run.transcript.warnings_before_error(&item.job.source));
        item.status.diagnostics.push(error.in_file(&item.job.source));
        (item.status.record.dependencies, item.status.record.recipe) = (dependencies, None);
    }

    /// MGCB passes over a missing assembly in silence, and then misses what is in it.
    fn refusal(&self, cause: &Diagnostic) -> Diagnostic {
        let mut error =
            Diagnostic::error(format!("MGCB did not build it: {}", cause.message())).with_code("mgcb-failed");
        if let Some(path) = self.session.resolved.references.iter().find(|path| !path.exists()) {
            error = error.with_hint(format!("the reference {} does not exist", files::shown(path)));
        }
        match (cause.file(), cause.location()) {
            (Some(file), Some(location)) => error.in_file(file).at(location),
            (Some(file), None) => error.in_file(file),
            _ => error,
        }
    }

    /// What the item read, here and in MGCB, and whether that is known to be all and as it was read.
    fn dependencies(&self, item: &MgcbItem, uses: Option<&Uses>, run: &Run) -> (Vec<Dependency>, bool) {
        let (session, mut are_certain) = (self.session, uses.is_some());
        let keeps_own = item.status.is_refused || !item.is_due();
        let mut dependencies = if keeps_own { item.status.record.dependencies.clone() } else { Vec::new() };
        let options = [OptionName::Mgcb, OptionName::References, OptionName::Config, OptionName::Machine];
        let options = options.map(|option| Dependency::Option { option, value: session.option_value(option) });
        let mut found = Vec::from(options);
        let named = uses.iter().flat_map(|uses| &uses.inputs).map(|path| session.real_path(path));
        for path in named.chain(run.assemblies.iter().chain([&item.job.source]).cloned()).collect::<BTreeSet<_>>() {
            let stored = session.stored_path(&path);
            match session.hash_file(&path) {
                Ok((stamp, digest)) => {
                    let run_time = run.started..=UNIX_EPOCH.elapsed().unwrap_or_default();
                    are_certain &= Stamp::of(&path).is_some_and(|now| !run_time.contains(&now.changed));
                    dependencies.retain(|own| !matches!(own, Dependency::File { path, .. } if *path == stored));
                    found.push(Dependency::File { path: stored, stamp, digest });
                }
                Err(_) if !path.exists() => found.push(Dependency::Search { wanted: stored, found: None }),
                Err(_) => are_certain = false,
            }
        }
        dependencies.retain(|own| !found.contains(own));
        dependencies.append(&mut found);
        (dependencies, are_certain)
    }

    /// Copies over the files that a processor wrote without saying so.
    fn adopt(
        &self,
        names: Vec<String>,
        earlier: &Record,
        has_failure: bool,
        staging: &Staging,
        report: &mut Report,
    ) -> Record {
        let (mut outputs, problems) = (Vec::new(), report.problems.len());
        for name in names {
            let (mut status, path) = (Status::new(Record::default(), None), staging.output(&name));
            match self.staged_file(&path) {
                Ok(contents) => {
                    let (files, scratch) = ([(name, contents)], self.writer.store.scratch());
                    self.writer.write(OTHER_OUTPUTS, Record::default(), &files, &scratch, &mut status);
                }
                Err(error) => status.diagnostics.push(self.refusal(&error.in_file(path))),
            }
            outputs.append(&mut status.record.outputs);
            report.problems.append(&mut status.diagnostics);
        }
        // A failed item keeps its old output, which may refer to the earlier files.
        if has_failure || report.problems.len() > problems {
            let made: BTreeSet<_> = outputs.iter().map(|output| output.name.clone()).collect();
            outputs.extend(earlier.outputs.iter().filter(|old| !made.contains(&old.name)).cloned());
        }
        Record { outputs, ..Record::default() }
    }
}
