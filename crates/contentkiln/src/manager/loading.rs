//! The way of an asset from a request, through a thread and the game's hook, into the store.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;

use super::handle::Id;
use super::store::Value;
use super::workers::{Done, Job, Ticket, contained};
use super::{ContentManager, LoadError, names};
use crate::Result;
use crate::xnb::links::{AssetType, Linked};

impl ContentManager {
    /// The asset's id. Its reading begins unless it has a value, is under way, or failed in this round.
    pub(super) fn request(&mut self, name: &str, ty: AssetType, in_background: bool) -> Id {
        let id = self.store.find_or_add(name, ty);
        let entry = &self.store.entries[&id];
        if entry.value.is_none() && entry.round < self.round && !self.store.is_busy(id) {
            self.begin(id, in_background);
        }
        id
    }

    /// Queues a reading, which supersedes any that is under way.
    fn begin(&mut self, id: Id, in_background: bool) {
        if self.store.reading.is_empty() && self.store.waiting.is_empty() {
            self.batch_size = 0;
        }
        self.batch_size += usize::from(self.store.reading.insert(id));
        self.store.waiting.remove(&id);
        let entry = self.store.entry(id);
        (entry.round, entry.error, entry.in_background) = (self.round, None, in_background);
        self.workers.add(Job {
            ticket: Ticket { asset: id, round: self.round },
            name: entry.name.clone(),
            ty: entry.ty,
            source: self.source.clone(),
            registry: self.registry.clone(),
        });
    }

    /// Reads these assets again, and the assets that failed because of them.
    pub(super) fn restart(&mut self, mut ids: BTreeSet<Id>) {
        ids.retain(|id| self.store.entries.contains_key(id));
        if ids.is_empty() {
            return;
        }
        let names: BTreeSet<_> = ids.iter().map(|id| &self.store.entries[id].name).collect();
        let is_victim = |error: &LoadError| names.contains(&error.culprit);
        let victims = self.store.entries.iter().filter(|(_, entry)| entry.error.as_ref().is_some_and(is_victim));
        ids.extend(victims.map(|(&id, _)| id));
        self.round += 1;
        self.workers.start();
        for id in ids {
            self.begin(id, true);
        }
    }

    /// Reads an asset and all that it leads to, without waiting for the rest of the queue.
    pub(super) fn finish(&mut self, id: Id) {
        let (mut unvisited, mut seen) = (vec![id], BTreeSet::new());
        while let Some(id) = unvisited.pop() {
            let entry = &self.store.entries[&id];
            if entry.value.is_some() || !seen.insert(id) {
                continue;
            }
            if self.store.reading.contains(&id) {
                self.accept(self.workers.finish(Ticket { asset: id, round: entry.round }));
            }
            // One failure fails the asset, and the search for each missing file reads a whole folder.
            if self.store.entries[&id].error.is_some() {
                break;
            }
            unvisited.extend(self.store.waiting.get(&id).iter().flat_map(|value| &value.links));
        }
        if !seen.is_empty() {
            self.store.settle();
        }
    }

    /// Takes in a finished job, unless its asset has been unloaded or is being read anew.
    pub(super) fn accept(&mut self, done: Done) {
        let id = done.ticket.asset;
        let Some(entry) = self.store.entries.get_mut(&id).filter(|entry| entry.round == done.ticket.round) else {
            return;
        };
        (entry.round, entry.file) = (self.round, done.file);
        #[cfg(feature = "hot-reload")]
        if let Some(watcher) = &self.watcher {
            watcher.add(id, entry);
        }
        let name = entry.name.clone();
        match done.result.and_then(|linked| self.prepare(id, &name, linked)) {
            Ok(value) => _ = self.store.waiting.insert(id, value),
            Err(cause) => self.store.conclude(id, Err(LoadError::new(name, cause))),
        }
        self.store.reading.remove(&id);
    }

    /// Runs the game's hook and asks for the assets referred to.
    fn prepare(&mut self, id: Id, name: &Arc<str>, Linked { asset, links }: Linked) -> Result<Value> {
        let entry = &self.store.entries[&id];
        let in_background = entry.in_background;
        let resource =
            self.hooks.get_mut(&entry.ty.id).map(|hook| contained("its hook", || hook(&*asset))).transpose()?;
        let request = |(link, ty): (String, _)| self.request(&names::resolve(Some(name), &link), ty, in_background);
        let links: Vec<_> = links.into_iter().map(request).collect();
        let earlier = mem::replace(&mut self.store.entry(id).latest_links, links.clone());
        self.store.released.extend(earlier);
        Ok(Value { asset, resource, links })
    }

    /// Frees what is no longer used, and stops work on it.
    pub(super) fn sweep(&mut self) {
        let freed = self.store.sweep();
        if freed.is_empty() {
            return;
        }
        self.workers.retain(|id| !freed.contains(&id));
        #[cfg(feature = "hot-reload")]
        if let Some(watcher) = &self.watcher {
            for id in freed {
                watcher.remove(id);
            }
        }
    }
}
