//! Hot reload. A thread polls the versions of the files in use.
//!
//! Polling works for every [`Source`](super::Source), on network drives, and across a rebuild that replaces the
//! whole folder. The system's change notifications do none of these.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::ContentManager;
use super::handle::Id;
use super::layers::{Layers, Stamp, Wanted};
use super::store::Entry;

const PAUSE: Duration = Duration::from_millis(100);

/// An asset's files and how they were, or `None` to stop watching.
type Order = (Id, Option<(Wanted, Stamp)>);

pub(super) struct Watcher {
    orders: Sender<Order>,
    changes: Receiver<Id>,
}

impl ContentManager {
    /// From now on, reloads each asset whose file changes, or gets another in front of it.
    /// [`update`](Self::update) reports them.
    ///
    /// Fails only if no thread can be started, as on the web.
    pub fn watch(&mut self) -> io::Result<()> {
        let ((orders, inbox), (outbox, changes)) = (mpsc::channel(), mpsc::channel());
        let layers = self.layers.clone();
        thread::Builder::new().name("content watcher".into()).spawn(move || poll(&layers, &inbox, &outbox))?;
        let watcher = self.watcher.insert(Watcher { orders, changes });
        self.store.entries.iter().for_each(|(&id, entry)| watcher.add(id, entry));
        Ok(())
    }
}

impl Watcher {
    pub(super) fn add(&self, id: Id, entry: &Entry) {
        _ = self.orders.send((id, Wanted::asset(&entry.name, entry.ty).ok().zip(entry.stamp.clone())));
    }

    pub(super) fn remove(&self, id: Id) {
        _ = self.orders.send((id, None));
    }

    /// Each is reported once, and must be added again after it has been read.
    pub(super) fn changes(&self) -> BTreeSet<Id> {
        self.changes.try_iter().collect()
    }
}

fn poll(layers: &Layers, orders: &Receiver<Order>, changes: &Sender<Id>) {
    let mut files = BTreeMap::new();
    let mut next_scan = Instant::now();
    loop {
        match orders.recv_timeout(next_scan.saturating_duration_since(Instant::now())) {
            Ok((id, Some(file))) => _ = files.insert(id, file),
            Ok((id, None)) => _ = files.remove(&id),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                layers.forget_listings();
                for (id, _) in files.extract_if(.., |_, (wanted, seen)| layers.stamp(wanted) != *seen) {
                    _ = changes.send(id);
                }
                // However many files there are, this takes at most a tenth of a core.
                next_scan = Instant::now() + PAUSE.max(start.elapsed() * 9);
            }
        }
    }
}
