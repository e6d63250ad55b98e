//! The way of an asset from a request, through a thread and the game's hook, into the store.

use std::collections::BTreeSet;
use std::mem;

use super::decode::{AssetType, Erased};
use super::handle::Id;
use super::store::Value;
use super::workers::{Done, Job, Ticket, contained};
use super::{ContentManager, Event, LoadError, Outcome};
use crate::Result;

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
        self.store.delayed.remove(&id);
        let entry = self.store.entry(id);
        (entry.round, entry.error, entry.in_background) = (self.round, None, in_background);
        self.queue(id);
    }

    pub(super) fn queue(&self, id: Id) {
        let entry = &self.store.entries[&id];
        self.workers.add(Job {
            ticket: Ticket { asset: id, round: entry.round },
            name: entry.name.clone(),
            ty: entry.ty,
            layers: self.layers.clone(),
            registry: self.registry.clone(),
            had_source: entry.has_source,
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
        self.layers.forget_listings();
        self.workers.start();
        for id in ids {
            self.begin(id, true);
        }
    }

    /// Reads an asset and all that it leads to, without waiting for the rest of the queue.
    ///
    /// Gives an asset that keeps it from being ready because its file has not arrived, if there is one.
    pub(super) fn finish(&mut self, id: Id) -> Option<Id> {
        let (mut unvisited, mut seen, mut delayed) = (vec![(id, true)], BTreeSet::new(), None);
        while let Some((id, is_required)) = unvisited.pop() {
            if self.store.entries[&id].value.is_some() || !seen.insert(id) {
                continue;
            }
            self.read_now(id);
            if self.store.delayed.contains(&id) {
                delayed = Some(id);
            }
            // One failure fails the asset, and the search for each missing file reads a whole folder.
            if is_required && self.store.entries[&id].error.is_some() {
                break;
            }
            let links = self.store.waiting.get(&id).into_iter().flat_map(|value| &value.links);
            unvisited.extend(links.map(|(id, reference)| (*id, is_required && reference.is_required)));
        }
        if !seen.is_empty() {
            self.store.settle();
        }
        delayed
    }

    fn read_now(&mut self, id: Id) {
        let ticket = Ticket { asset: id, round: self.store.entries[&id].round };
        if self.store.reading.contains(&id) && !self.store.delayed.contains(&id) {
            self.accept(self.workers.finish(ticket));
        }
        // The file may have arrived since a thread last tried it.
        if self.store.delayed.remove(&id) {
            self.queue(id);
            self.accept(self.workers.finish(ticket));
        }
    }

    /// Takes in a finished job, unless its asset has been unloaded or is being read anew.
    pub(super) fn accept(&mut self, done: Done) {
        let id = done.ticket.asset;
        let Some(entry) = self.store.entries.get_mut(&id).filter(|entry| entry.round == done.ticket.round) else {
            return;
        };
        let Some(result) = done.result else {
            self.store.delayed.insert(id);
            return;
        };
        (entry.round, entry.stamp) = (self.round, done.stamp);
        if let Ok(reading) = &result {
            entry.has_source = reading.is_from_source;
        }
        #[cfg(feature = "hot-reload")]
        if let Some(watcher) = &self.watcher {
            watcher.add(id, entry);
        }
        let name = entry.name.clone();
        match result.and_then(|reading| self.prepare(id, reading.decoded)) {
            Ok(value) => _ = self.store.waiting.insert(id, value),
            Err(cause) => self.store.conclude(id, Err(LoadError::new(name, cause))),
        }
        self.store.reading.remove(&id);
    }

    /// Runs the game's hook and asks for the assets referred to.
    fn prepare(&mut self, id: Id, Erased { asset, references, warnings }: Erased) -> Result<Value> {
        let entry = &self.store.entries[&id];
        let in_background = entry.in_background;
        let event = |warning| Event { id, name: entry.name.to_string(), outcome: Outcome::Warning(warning) };
        self.store.events.extend(warnings.into_iter().map(event));
        let resource =
            self.hooks.get_mut(&entry.ty.id).map(|hook| contained("its hook", || hook(&*asset))).transpose()?;
        let links = references.into_iter().map(|it| (self.request(&it.name, it.ty, in_background), it)).collect();
        let value = Value { asset, resource, links };
        let earlier = mem::replace(&mut self.store.entry(id).latest_links, value.linked().collect());
        self.store.released.extend(earlier);
        Ok(value)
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
