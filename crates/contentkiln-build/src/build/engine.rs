//! A whole build, from the project to the report.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use contentkiln::MAX_NESTING;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::children::Names;
use super::execute::Status;
use super::fallback::OTHER_OUTPUTS;
use super::options::Resolved;
use super::plan::{Job, ToolCache};
use super::record::{Records, add_leftover};
use super::session::Session;
use super::stale::Needed;
use super::store::{State, Store};
use super::writer::Writer;
use super::{Options, Progress, Report};
use crate::{Diagnostic, Pipeline, Project, Result, files};

/// Parsers recurse to their stated limits, which must fit in an unoptimised build too.
const STACK_SIZE: usize = 32 << 20;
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
            let store = Store::open(session)?;
            if project.switches.clean {
                store.all_files().iter().try_for_each(|file| session.forget(&store, file, &[], report))?;
            }
            let pool = thread_pool(options.jobs)?;
            let run = Run { session, store, pool, listener: &listener, done: 0.into(), total: 0.into() };
            run.build(report)
        })
    }

    /// Deletes what builds of the project wrote, and nothing else.
    pub fn clean(&self, project: &Project, options: &Options) -> Report {
        self.in_session(project, options, |session, report| {
            if session.resolved.intermediate_dir.is_dir() {
                let store = Store::open(session)?;
                _ = [store.mgcb_folder(), store.scratch()].map(std::fs::remove_dir_all);
                session.forget(&store, store.own_file(), &store.others(), report)?;
            }
            Ok(())
        })
    }

    pub(super) fn in_session(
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
            report.target = resolved.target;
            report.runtime.clone_from(&resolved.runtime.explanation);
            report.files_sought.clone_from(&resolved.runtime.files);
            // A project that was misread might look as if its items had been removed.
            if report.is_success() { act(&Session::new(self, project, resolved), &mut report) } else { Ok(()) }
        });
        report.problems.extend(result.err());
        report
    }
}

impl Session<'_> {
    /// Deletes the outputs that a state file records, except those of `others`, and then the file.
    fn forget(&self, store: &Store, file: &Path, others: &[Records], report: &mut Report) -> Result<()> {
        let needed = Needed::new(self, &[], others);
        let undeleted = self.remove_stale(State::load(file).records.values(), |_| true, &needed, report);
        if !undeleted.is_empty() {
            let mut records = Records::new();
            for record in undeleted {
                add_leftover(&mut records, record);
            }
            return store.save(file, &records);
        }
        match files::remove(file) {
            Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => Err(Diagnostic::io("delete", file, &cause)),
            _ => Ok(()),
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
    fn build(&self, report: &mut Report) -> Result<()> {
        let (session, store) = (self.session, &self.store);
        let plan = || session.sources(&mut report.problems).map(|sources| session.plan(sources));
        let recall = || {
            let old = State::load(store.own_file());
            let checked = (0..old.records.len()).into_par_iter();
            let checked = checked.map(|position| Some(session.check_files(&old.records[position]))).collect();
            (old, checked)
        };
        let (jobs, (old, checked)) = self.pool.join(plan, recall);
        let mut jobs = jobs?;
        let writer = Writer::new(session, store, &old);
        let mut statuses = self.run_all(&mut jobs, &writer, checked, report);
        let keeps_removed = session.project.switches.keep_removed;
        let mut new = if keeps_removed { old.records.clone() } else { Records::with_capacity(jobs.len()) };
        let by_mgcb = session.hand_over(&mut jobs, &mut statuses, &writer, report);
        report.problems.extend(session.resolved.cache.as_ref().and_then(|cache| cache.finish()));
        new.extend(by_mgcb.map(|record| (OTHER_OUTPUTS.to_owned(), record)));
        report.items.reserve(jobs.len());
        for (job, status) in jobs.iter().zip(statuses) {
            report.items.push(session.item_report(job, &status));
            report.files_sought.extend(status.record.missing_inputs().map(|path| session.real_path(path)));
            // A job that lost a clash of names must not displace the record of the one that won.
            if status.record.recipe.is_some() && !status.has_failed(job) || !new.contains_key(&job.name) {
                new.insert(job.name.clone(), status.record);
            }
        }
        report.folders_listed = session.listings.keys();
        if store.close_journal() || new != old.records || !old.is_saved {
            session.remove_outputs_of_removed(&old.records, &mut new, &jobs, store, report);
            store.save(store.own_file(), &new)?;
        }
        // Freeing these shows in a build with nothing to do, and nobody needs to wait for it.
        self.pool.spawn(move || drop((old, new)));
        Ok(())
    }

    /// Runs the project's jobs, then those that they asked for, and so on. `checked` goes with the old records.
    fn run_all(
        &self,
        jobs: &mut Vec<Job<'a>>,
        writer: &Writer,
        mut checked: Vec<Option<Status>>,
        report: &mut Report,
    ) -> Vec<Status> {
        let old = &writer.old.records;
        let (mut statuses, mut names, mut tool_cache) = (Vec::<Status>::new(), Names::default(), ToolCache::default());
        for generation in 0.. {
            let first = statuses.len();
            if first == jobs.len() {
                break;
            }
            if generation == MAX_NESTING {
                let message = format!("assets ask for other assets more than {MAX_NESTING} deep");
                report
                    .problems
                    .push(jobs[first].origin().blame(Diagnostic::error(message).with_code("assets-too-deep")));
                break;
            }
            let mut new_names = Vec::new();
            for job in &jobs[first..] {
                // Two jobs that clash both ask for one record.
                let status = |position: usize| {
                    checked[position].take().unwrap_or_else(|| self.session.check_files(&old[position]))
                };
                let mut status = self.session.check_recipe(job, old.get_index_of(&job.name).map(status));
                if !status.is_current_from_mgcb
                    && let Some(name) =
                        status.record.displaced.iter().find(|name| jobs.iter().all(|job| job.name != **name))
                {
                    status.reason.get_or_insert_with(|| format!("no other item makes {name} any more"));
                }
                if status.record.outputs.is_empty() && !status.has_failed(job) {
                    new_names.push(job.name.as_str());
                }
                statuses.push(status);
            }
            self.session.clear_way(&new_names, old, jobs, &self.store, report);
            for (job, status) in jobs.iter_mut().zip(&statuses).skip(first) {
                if status.is_current_from_mgcb {
                    job.tool_problems.clear();
                }
            }
            self.run_each(jobs, &mut statuses, first, (&names, writer), |status| status.reason.is_some());

            for (asking, status) in statuses.iter().enumerate().skip(first) {
                for child in &status.record.children {
                    names.settle(&child.key, asking, jobs, self.session, &mut tool_cache);
                }
            }
            let assumed_wrongly = |status: &mut Status| {
                let is_wrong = status.record.children.iter().any(|child| child.name != names.of(&child.key));
                if is_wrong {
                    status.reason.get_or_insert_with(|| "an asset that it refers to has a new name".to_owned());
                }
                is_wrong
            };
            self.run_each(jobs, &mut statuses, first, (&names, writer), assumed_wrongly);
        }
        statuses
    }

    /// Runs the jobs from `first` on that have not failed and that `is_due` picks, the longest first.
    fn run_each(
        &self,
        jobs: &[Job],
        statuses: &mut [Status],
        first: usize,
        (names, writer): (&Names, &Writer),
        is_due: impl Fn(&mut Status) -> bool,
    ) {
        let mut due = Vec::new();
        for (job, status) in jobs.iter().zip(statuses).skip(first) {
            if !status.has_failed(job) && is_due(status) {
                due.push((job, status));
            }
        }
        if due.is_empty() {
            return;
        }
        due.sort_by_cached_key(|(job, _)| Reverse(job.estimated_cost()));
        let total = self.total.fetch_add(due.len(), Ordering::Relaxed) + due.len();
        let queue = Mutex::new(due.into_iter());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        // One loop a thread, rather than a task a job: a thread that waits inside a job then helps
        // only with parts of jobs, so no more jobs are in memory than there are threads.
        self.pool.broadcast(|thread| {
            let scratch = self.store.scratch().join(thread.index().to_string());
            while let Some((job, status)) = next() {
                if let Some(made) = self.session.run(job, names, status) {
                    writer.write_job(job, made, jobs, &scratch, status);
                }
                let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
                (self.listener)(Progress { done, total, name: &job.name });
            }
        });
    }
}
