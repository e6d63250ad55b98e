//! Hot reload. A thread polls the versions of the files in use.
//!
//! Polling works for every [`Source`], on network drives, and across a rebuild that replaces the
//! whole folder. The system's change notifications do none of these.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::handle::Id;
use super::store::Entry;
use super::{ContentManager, Source, names};

const PAUSE: Duration = Duration::from_millis(100);

/// A path and its version, or `None` to stop watching.
type Order = (Id, Option<(String, Option<u64>)>);

pub(super) struct Watcher {
    orders: Sender<Order>,
    changes: Receiver<Id>,
}

impl ContentManager {
    /// From now on, reloads each asset whose file changes. [`update`](Self::update) reports them.
    ///
    /// Fails only if no thread can be started.
    pub fn watch(&mut self) -> io::Result<()> {
        let ((orders, inbox), (outbox, changes)) = (mpsc::channel(), mpsc::channel());
        let source = self.source.clone();
        thread::Builder::new().name("content watcher".into()).spawn(move || poll(&*source, &inbox, &outbox))?;
        let watcher = self.watcher.insert(Watcher { orders, changes });
        self.store.entries.iter().for_each(|(&id, entry)| watcher.add(id, entry));
        Ok(())
    }
}

impl Watcher {
    pub(super) fn add(&self, id: Id, entry: &Entry) {
        _ = self.orders.send((id, entry.file.clone()));
    }

    pub(super) fn remove(&self, id: Id) {
        _ = self.orders.send((id, None));
    }

    /// Each is reported once, and must be added again after it has been read.
    pub(super) fn changes(&self) -> BTreeSet<Id> {
        self.changes.try_iter().collect()
    }
}

fn poll(source: &dyn Source, orders: &Receiver<Order>, changes: &Sender<Id>) {
    let mut files = BTreeMap::new();
    let mut next_scan = Instant::now();
    loop {
        match orders.recv_timeout(next_scan.saturating_duration_since(Instant::now())) {
            Ok((id, Some(file))) => _ = files.insert(id, file),
            Ok((id, None)) => _ = files.remove(&id),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                let version =
                    |path: &str| source.version(path).or_else(|| source.version(&names::find(source, path).ok()?));
                for (id, _) in files.extract_if(.., |_, (path, seen)| version(path) != *seen) {
                    _ = changes.send(id);
                }
                // However many files there are, this takes at most a tenth of a core.
                next_scan = Instant::now() + PAUSE.max(start.elapsed() * 9);
            }
        }
    }
}
