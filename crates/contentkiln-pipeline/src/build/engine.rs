//! A whole build, from the project to the report.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::children::Names;
use super::execute::Status;
use super::fallback::{Handed, OTHER_OUTPUTS};
use super::items::Source;
use super::options::Resolved;
use super::plan::{Job, Toolbox};
use super::session::Session;
use super::state::{Record, Records, Store};
use super::{Options, Progress, Report};
use crate::{Diagnostic, Pipeline, Project, Result, files};

/// Parsers recurse to their stated limits, which must fit in an unoptimised build too.
const STACK_SIZE: usize = 32 << 20;
/// How long a chain of assets that each ask for a new one may be.
const MAX_GENERATIONS: usize = 32;
/// More threads than this only take long to start.
const MAX_THREADS: usize = 256;

type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// A pool with this many threads, or one for each core.
pub(crate) fn thread_pool(threads: Option<usize>) -> Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).min(MAX_THREADS)).stack_size(STACK_SIZE).build()?)
}

impl Pipeline {
    /// Builds what is not current, and deletes the outputs of items that are gone. It waits for any
    /// other build that uses the same intermediate folder.
    pub fn build(&self, project: &Project, options: &Options) -> Report {
        self.build_with_progress(project, options, |_| {})
    }

    /// Like [`Pipeline::build`], calling `listener` from the worker threads as items end.
    pub fn build_with_progress(
        &self,
        project: &Project,
        options: &Options,
        listener: impl Fn(Progress) + Sync,
    ) -> Report {
        self.in_session(project, options, |session, report| {
            let store = Store::open(session, project)?;
            if project.switches.clean {
                store.all_files().iter().try_for_each(|file| session.forget(file, report))?;
            }
            let pool = thread_pool(options.jobs)?;
            let run = Run { session, store, pool, listener: &listener, done: 0.into(), total: 0.into() };
            run.build(project, options, report)
        })
    }

    /// Deletes what builds of the project wrote, and nothing else.
    pub fn clean(&self, project: &Project, options: &Options) -> Report {
        self.in_session(project, options, |session, report| {
            if session.resolved.intermediate_dir.is_dir() {
                let store = Store::open(session, project)?;
                _ = [store.mgcb_folder(), store.scratch()].map(std::fs::remove_dir_all);
                session.forget(store.own_file(), report)?;
            }
            Ok(())
        })
    }

    fn in_session(
        &self,
        project: &Project,
        options: &Options,
        act: impl FnOnce(&Session, &mut Report) -> Result<()>,
    ) -> Report {
        let mut report = Report { problems: project.problems.clone(), ..Report::default() };
        let result = Resolved::new(project, options).and_then(|mut resolved| {
            report.problems.append(&mut resolved.warnings);
            report.output_dir.clone_from(&resolved.output_dir);
            report.intermediate_dir.clone_from(&resolved.intermediate_dir);
            report.references.clone_from(&resolved.references);
            // A project that was misread might look as if its items had been removed.
            if report.is_success() { act(&Session::new(self, resolved), &mut report) } else { Ok(()) }
        });
        report.problems.extend(result.err());
        report
    }
}

impl Session<'_> {
    /// Deletes a state file and the outputs that it records.
    fn forget(&self, state_file: &std::path::Path, report: &mut Report) -> Result<()> {
        self.remove_stale(&Store::load(state_file), &Records::new(), &[], report);
        match std::fs::remove_file(state_file) {
            Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
                Err(Diagnostic::io("delete", state_file, &cause))
            }
            _ => Ok(()),
        }
    }

    /// Deletes the outputs that `old` has and `new` lacks, unless one is a source.
    fn remove_stale(&self, old: &Records, new: &Records, jobs: &[Job], report: &mut Report) {
        let kept: HashSet<_> = new.values().flat_map(|record| &record.outputs).map(|output| &output.name).collect();
        let outputs = old.values().flat_map(|record| record.outputs.iter().map(move |output| (record, output)));
        for (record, output) in outputs.filter(|(_, output)| !kept.contains(&output.name)) {
            let path = self.output_path(&output.name);
            // On most players' disks, a name that only changed its letter case is still the same file.
            let is_kept = |name: &&String| {
                name.eq_ignore_ascii_case(&output.name) && files::are_same(&self.output_path(name), &path)
            };
            // Through a symbolic link or another letter case, a copy can be the very file that it was made from.
            let is_input = record.inputs().any(|input| files::are_same(&self.real_path(input), &path));
            if is_input || kept.iter().any(is_kept) || jobs.iter().any(|job| job.source.as_os_str() == path.as_os_str())
            {
                continue;
            }
            match self.remove_output(output) {
                Ok(removed) => report.removed.extend(removed),
                Err(problem) => report.problems.push(problem),
            }
        }
    }
}

struct Run<'a> {
    session: &'a Session<'a>,
    store: Store,
    pool: ThreadPool,
    listener: Listener<'a>,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl<'a> Run<'a> {
    fn build(&self, project: &Project, options: &Options, report: &mut Report) -> Result<()> {
        let session = self.session;
        let plan = || session.sources(project, &mut report.problems).map(|sources| (session.plan(&sources), sources));
        let recall = || {
            let old = Store::load(self.store.own_file());
            let checked = (0..old.len()).into_par_iter().map(|position| Some(session.check_files(&old[position])));
            let checked = checked.collect();
            (old, checked)
        };
        let (planned, (old, checked)) = self.pool.join(plan, recall);
        let (mut jobs, sources) = planned?;
        let mut statuses = self.run_all(&mut jobs, &old, checked, report);
        report.problems.extend(session.resolved.cache.as_ref().and_then(|cache| cache.finish()));
        let mut new = if project.switches.keep_removed { old.clone() } else { Records::with_capacity(jobs.len()) };
        let by_mgcb = self.hand_over(options.fallback_mgcb.as_deref(), &sources, &mut jobs, &mut statuses, &old);
        match by_mgcb {
            Ok(record) => new.extend(record.map(|record| (OTHER_OUTPUTS.to_owned(), record))),
            Err(error) => {
                new.extend(old.get(OTHER_OUTPUTS).map(|record| (OTHER_OUTPUTS.to_owned(), record.clone())));
                report.problems.push(error);
            }
        }
        let reports = jobs.iter().zip(statuses).map(|(job, status)| {
            let item = session.item_report(job, &status);
            // A job that lost a clash of names must not displace the record of the one that won.
            if status.record.recipe.is_some() && !status.has_failed(job) || !new.contains_key(&job.name) {
                new.insert(job.name.clone(), status.record);
            }
            item
        });
        report.items = reports.collect();
        let mut saved = Ok(());
        if new != old {
            session.remove_stale(&old, &new, &jobs, report);
            saved = self.store.save(&new);
        }
        // Freeing is a twentieth of a build with nothing to do, and nothing has to wait for it.
        self.pool.spawn(move || drop((old, new)));
        saved
    }

    /// Gives MGCB the items that need it, and returns the record of what else it wrote for them.
    fn hand_over(
        &self,
        command: Option<&str>,
        sources: &[Source],
        jobs: &mut [Job<'a>],
        statuses: &mut [Status],
        old: &Records,
    ) -> Result<Option<Record>> {
        let taken: Vec<_> = jobs.iter().filter(|_| command.is_some()).map(|job| job.name.clone()).collect();
        let items =
            sources.iter().zip(jobs).zip(statuses).map(|((source, job), status)| Handed { source, job, status });
        let mut items: Vec<_> = items.filter(Handed::needs_mgcb).collect();
        let earlier = old.get(OTHER_OUTPUTS);
        match command {
            _ if items.is_empty() => Ok(None),
            Some(command) => self.session.hand_over(command, &mut items, &taken, earlier, &self.store).map(Some),
            None => Ok(earlier.cloned()),
        }
    }

    /// Runs the project's jobs, then those that they asked for, and so on. `checked` goes with `old`.
    fn run_all(
        &self,
        jobs: &mut Vec<Job<'a>>,
        old: &Records,
        mut checked: Vec<Option<Status>>,
        report: &mut Report,
    ) -> Vec<Status> {
        let (mut statuses, mut names, mut toolbox) = (Vec::<Status>::new(), Names::default(), Toolbox::default());
        for generation in 0.. {
            let first = statuses.len();
            if first == jobs.len() {
                break;
            }
            if generation == MAX_GENERATIONS {
                let message = format!("assets ask for other assets more than {MAX_GENERATIONS} deep");
                report.problems.push(jobs[first].origin.blame(Diagnostic::error(message)));
                break;
            }
            for job in &jobs[first..] {
                // Two jobs that clash both ask for one record.
                let status = |position: usize| {
                    checked[position].take().unwrap_or_else(|| self.session.check_files(&old[position]))
                };
                statuses.push(self.session.check_recipe(job, old.get_index_of(&job.name).map(status)));
            }
            self.run_each(&jobs[first..], &mut statuses[first..], &names, |status| status.reason.is_some());

            for (asking, status) in statuses.iter().enumerate().skip(first) {
                for child in &status.record.children {
                    names.settle(&child.key, asking, jobs, self.session, &mut toolbox);
                }
            }
            let assumed_wrongly = |status: &mut Status| {
                let is_wrong = status.record.children.iter().any(|child| child.name != names.of(&child.key));
                if is_wrong {
                    status.reason.get_or_insert_with(|| "an asset that it refers to has a new name".to_owned());
                }
                is_wrong
            };
            self.run_each(&jobs[first..], &mut statuses[first..], &names, assumed_wrongly);
        }
        statuses
    }

    /// Runs the sound jobs that `is_due` picks, the largest first so that no thread ends long after the rest.
    fn run_each(&self, jobs: &[Job], statuses: &mut [Status], names: &Names, is_due: impl Fn(&mut Status) -> bool) {
        let sound = jobs.iter().zip(statuses).filter(|(job, status)| !status.has_failed(job));
        let mut due: Vec<_> = sound.filter_map(|(job, status)| is_due(status).then_some((job, status))).collect();
        if due.is_empty() {
            return;
        }
        due.sort_by_cached_key(|(job, _)| Reverse(job.source.metadata().map_or(0, |metadata| metadata.len())));
        let total = self.total.fetch_add(due.len(), Ordering::Relaxed) + due.len();
        let queue = Mutex::new(due.into_iter());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        // One loop a thread, rather than a task a job: a thread that waits inside a job then helps
        // only with parts of jobs, so no more jobs are in memory than there are threads.
        self.pool.broadcast(|thread| {
            let scratch = self.store.scratch().join(thread.index().to_string());
            while let Some((job, status)) = next() {
                self.session.run(job, names, &scratch, status);
                let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
                (self.listener)(Progress { done, total, name: &job.name });
            }
        });
    }
}
