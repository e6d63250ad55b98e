//! The threads that read and decode files.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::decode::{self, AssetType, Erased, Input};
use super::handle::Id;
use super::layers::{Found, Layers, Stamp, Wanted};
use super::lock;
use crate::{Error, Registry, Result};

/// As much as a main thread has, so that what loads there also loads here.
const STACK_BYTES: usize = 8 << 20;

/// One reading of one asset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Ticket {
    pub(super) asset: Id,
    pub(super) round: u64,
}

pub(super) struct Job {
    pub(super) ticket: Ticket,
    pub(super) name: Arc<str>,
    pub(super) ty: AssetType,
    pub(super) layers: Arc<Layers>,
    pub(super) registry: Registry,
    /// The asset's present value came from a source, which is thus no foreign file.
    pub(super) had_source: bool,
}

pub(super) struct Reading {
    pub(super) decoded: Erased,
    pub(super) is_from_source: bool,
}

pub(super) struct Done {
    pub(super) ticket: Ticket,
    /// `None` if the file is still on its way.
    pub(super) result: Option<Result<Reading>>,
    /// From just before the reading, so that no change is missed.
    pub(super) stamp: Option<Stamp>,
}

impl Job {
    fn run(self) -> Done {
        let mut stamp = None;
        let read = || {
            let wanted = Wanted::asset(&self.name, self.ty)?;
            stamp = cfg!(feature = "hot-reload").then(|| self.layers.stamp(&wanted));
            self.read(&wanted)
        };
        Done { result: contained("the code that reads it", read).transpose(), ticket: self.ticket, stamp }
    }

    /// `None` if the file is still on its way.
    fn read(&self, wanted: &Wanted) -> Result<Option<Reading>> {
        let (mistake, may_be_foreign) = match self.layers.read(wanted) {
            Ok(Found::OnItsWay) => return Ok(None),
            Ok(Found::File { path, shown, bytes }) => {
                let input = Input { path: &path, shown: &shown, bytes: &bytes, registry: &self.registry };
                match (self.ty.decode)(&input) {
                    Ok(decoded) => return Ok(Some(Reading { decoded, is_from_source: decode::is_source(&path) })),
                    Err(mistake) => (mistake, self.ty.may_be_foreign(&input)),
                }
            }
            Err(mistake) => (mistake, true),
        };
        if self.had_source || !may_be_foreign || !self.layers.has_both(wanted) {
            return Err(mistake);
        }
        let mut built = self.read(&wanted.without_sources()).map_err(|second| {
            let later = [mistake.later_errors(), &[second]].concat();
            mistake.clone().followed_by(later)
        })?;
        if let Some(Reading { decoded, .. }) = &mut built {
            let name = decode::built_file(&self.name);
            let warning = Error::new(format!("`{name}` is read in place of a file that does not load: {mistake}"));
            decoded.warnings.push(warning.with_code("source-passed-over").into_warning());
        }
        Ok(built)
    }
}

/// A game's own source, layout or hook may panic. That must fail one asset, not stall the loading screen.
pub(super) fn contained<T>(what: &str, run: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(run))
        .unwrap_or_else(|payload| Err(Error::new(format!("{what} panicked: {}", crate::text::of_panic(&*payload)))))
}

#[derive(Default)]
struct Queues {
    waiting: VecDeque<Job>,
    done: VecDeque<Done>,
    /// At least as many as the threads that wait for a job and have not been woken.
    sleepers: usize,
    closed: bool,
}

#[derive(Default)]
struct Shared {
    queues: Mutex<Queues>,
    job_added: Condvar,
    job_done: Condvar,
}

pub(super) struct Workers {
    shared: Arc<Shared>,
    /// `None` leaves one core for the game.
    pub(super) wanted: Option<usize>,
    /// `None` until there is background work, so that a game that has none starts no thread.
    has_threads: Option<bool>,
}

impl Workers {
    pub(super) fn new() -> Self {
        Self { shared: Arc::default(), wanted: None, has_threads: None }
    }

    /// Starts one thread, which counts the cores and starts the others, since both take time.
    pub(super) fn start(&mut self) {
        let wanted = self.wanted;
        let start_others = move |shared: &Arc<Shared>| {
            let spare_cores = || thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 4));
            (1..wanted.unwrap_or_else(spare_cores)).for_each(|_| _ = spawn(shared, |_| {}));
        };
        self.has_threads.get_or_insert_with(|| wanted != Some(0) && spawn(&self.shared, start_others));
    }

    pub(super) fn add(&self, job: Job) {
        let mut queues = lock(&self.shared.queues);
        queues.waiting.push_back(job);
        // Waking is a system call, even when nobody sleeps.
        if let Some(others) = queues.sleepers.checked_sub(1) {
            queues.sleepers = others;
            drop(queues);
            self.shared.job_added.notify_one();
        }
    }

    /// Drops the jobs that have not begun and whose asset is gone.
    pub(super) fn retain(&self, is_wanted: impl Fn(Id) -> bool) {
        lock(&self.shared.queues).waiting.retain(|job| is_wanted(job.ticket.asset));
    }

    /// Any finished job. Without threads, does the next one here.
    pub(super) fn next_done(&self) -> Option<Done> {
        let mut queues = lock(&self.shared.queues);
        if self.has_threads != Some(false) {
            return queues.done.pop_front();
        }
        let job = queues.waiting.pop_front();
        drop(queues);
        job.map(Job::run)
    }

    /// Does this job here, ahead of the queue, or waits for the thread that has begun it.
    pub(super) fn finish(&self, ticket: Ticket) -> Done {
        let mut queues = lock(&self.shared.queues);
        let place = queues.waiting.iter().rposition(|job| job.ticket == ticket);
        if let Some(job) = place.and_then(|place| queues.waiting.remove(place)) {
            drop(queues);
            return job.run();
        }
        loop {
            let place = queues.done.iter().rposition(|done| done.ticket == ticket);
            match place.and_then(|place| queues.done.remove(place)) {
                Some(done) => return done,
                None => queues = wait(&self.shared.job_done, queues),
            }
        }
    }
}

impl Drop for Workers {
    /// Does not wait: each thread ends after the file that it is reading.
    fn drop(&mut self) {
        lock(&self.shared.queues).closed = true;
        self.shared.job_added.notify_all();
    }
}

/// Whether the thread could be started.
fn spawn(shared: &Arc<Shared>, first: impl FnOnce(&Arc<Shared>) + Send + 'static) -> bool {
    let shared = shared.clone();
    let run = move || {
        first(&shared);
        work(&shared);
    };
    thread::Builder::new().name("content loader".into()).stack_size(STACK_BYTES).spawn(run).is_ok()
}

fn work(shared: &Shared) {
    let mut queues = lock(&shared.queues);
    while !queues.closed {
        let Some(job) = queues.waiting.pop_front() else {
            queues.sleepers += 1;
            queues = wait(&shared.job_added, queues);
            continue;
        };
        drop(queues);
        let done = job.run();
        queues = lock(&shared.queues);
        queues.done.push_back(done);
        shared.job_done.notify_one();
    }
}

fn wait<'a>(signal: &Condvar, queues: MutexGuard<'a, Queues>) -> MutexGuard<'a, Queues> {
    signal.wait(queues).unwrap_or_else(PoisonError::into_inner)
}
