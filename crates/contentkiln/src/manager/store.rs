//! The assets and the references between them. What is ready and what is unused follow from those.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::decode::AssetType;
use super::handle::Id;
use super::layers::Stamp;
use super::{Event, LoadError, Outcome, Reference};

/// One version of an asset.
pub(super) struct Value {
    pub(super) asset: Arc<dyn Any + Send + Sync>,
    /// What the game's hook made from it.
    pub(super) resource: Option<Box<dyn Any>>,
    pub(super) links: Vec<(Id, Reference)>,
}

impl Value {
    pub(super) fn linked(&self) -> impl Iterator<Item = Id> {
        self.links.iter().map(|&(id, _)| id)
    }

    /// The reference to `target`, if this cannot do without that asset.
    fn need_of(&self, target: Id) -> Option<&Reference> {
        self.links.iter().find(|(id, reference)| *id == target && reference.is_required).map(|(_, reference)| reference)
    }
}

pub(super) struct Entry {
    pub(super) name: Arc<str>,
    pub(super) ty: AssetType,
    /// What the game sees.
    pub(super) value: Option<Value>,
    /// Why the latest reading failed.
    pub(super) error: Option<LoadError>,
    /// What the latest reading referred to. A failure keeps these, so that their repair is noticed.
    pub(super) latest_links: Vec<Id>,
    /// The round in which the latest reading began or, once it is over, ended.
    pub(super) round: u64,
    /// The game asked for it by name. Other assets stay only while one of those leads to them.
    pub(super) is_root: bool,
    /// The end of the latest reading is an event.
    pub(super) in_background: bool,
    /// The latest file that could be read was a source.
    pub(super) has_source: bool,
    /// How its files were when it was last read, if hot reload needs to know.
    pub(super) stamp: Option<Stamp>,
}

impl Entry {
    fn links(&self) -> impl Iterator<Item = Id> {
        self.value.iter().flat_map(Value::linked).chain(self.latest_links.iter().copied())
    }
}

#[derive(Default)]
pub(super) struct Store {
    pub(super) entries: BTreeMap<Id, Entry>,
    /// With the type, so that asking for the wrong one does not spoil the right one.
    ids: HashMap<(String, TypeId), Id>,
    pub(super) reading: BTreeSet<Id>,
    /// Those of `reading` whose file had not arrived. They have no job until they are tried again.
    pub(super) delayed: BTreeSet<Id>,
    /// Values that were read and wait for the assets that they refer to.
    pub(super) waiting: BTreeMap<Id, Value>,
    /// Assets that have lost a referrer, and may have no other.
    pub(super) released: Vec<Id>,
    pub(super) events: Vec<Event>,
}

impl Store {
    pub(super) fn find(&self, name: &str, ty: TypeId) -> Option<Id> {
        self.ids.get(&(name.to_lowercase(), ty)).copied()
    }

    pub(super) fn find_or_add(&mut self, name: &str, ty: AssetType) -> Id {
        let id = *self.ids.entry((name.to_lowercase(), ty.id)).or_insert_with(Id::fresh);
        self.entries.entry(id).or_insert_with(|| Entry {
            name: name.into(),
            ty,
            value: None,
            error: None,
            latest_links: Vec::new(),
            round: 0,
            is_root: false,
            in_background: false,
            has_source: false,
            stamp: None,
        });
        id
    }

    pub(super) fn entry(&mut self, id: Id) -> &mut Entry {
        self.entries.get_mut(&id).expect("an asset stays while it is in use")
    }

    pub(super) fn is_busy(&self, id: Id) -> bool {
        self.reading.contains(&id) || self.waiting.contains_key(&id)
    }

    /// Ends the reading of an asset.
    pub(super) fn conclude(&mut self, id: Id, result: Result<Value, LoadError>) {
        let entry = self.entries.get_mut(&id).expect("an asset stays while it is in use");
        entry.error = result.as_ref().err().cloned();
        let outcome = match result.map(|value| entry.value.replace(value)) {
            Ok(None) => Outcome::Loaded,
            Ok(Some(old)) => {
                self.released.extend(old.linked());
                Outcome::Reloaded
            }
            Err(error) => Outcome::Failed(error),
        };
        if entry.in_background {
            self.events.push(Event { id, name: entry.name.to_string(), outcome });
        }
    }

    /// Concludes each waiting value that leads to a failure, or to nothing that is still being read.
    ///
    /// Values are ready unless shown otherwise, which is what lets a cycle become ready as a whole.
    pub(super) fn settle(&mut self) {
        let mut referrers = BTreeMap::<Id, Vec<Id>>::new();
        for (&id, value) in &self.waiting {
            for link in value.linked().filter(|link| self.entries[link].value.is_none()) {
                referrers.entry(link).or_default().push(id);
            }
        }

        let mut failed: Vec<Id> = referrers.keys().copied().filter(|&id| !self.is_busy(id)).collect();
        while let Some(id) = failed.pop() {
            let Some(error) = self.entries[&id].error.clone() else { continue };
            for referrer in referrers.remove(&id).unwrap_or_default() {
                let Some(reference) = self.waiting.get(&referrer).and_then(|value| value.need_of(id)) else { continue };
                let (asset, cause) = (self.entries[&referrer].name.clone(), reference.blame(error.cause.clone()));
                self.waiting.remove(&referrer);
                self.conclude(referrer, Err(LoadError { asset, culprit: error.culprit.clone(), cause }));
                failed.push(referrer);
            }
        }

        let unread = referrers.keys().copied().filter(|id| self.reading.contains(id)).collect();
        let blocked = reach(unread, |id| referrers.get(&id).into_iter().flatten().copied());
        let ready: Vec<_> = self.waiting.extract_if(.., |id, _| !blocked.contains(id)).collect();
        for (id, value) in ready {
            self.conclude(id, Ok(value));
        }
    }

    /// Frees the released assets, and those behind them, that nothing else leads to. Gives their ids.
    pub(super) fn sweep(&mut self) -> BTreeSet<Id> {
        let is_loose = |id: &Id| self.entries.get(id).is_some_and(|entry| !entry.is_root);
        let released = std::mem::take(&mut self.released).into_iter().filter(is_loose).collect();
        let suspects = reach(released, |id| self.entries[&id].links().filter(is_loose));
        if suspects.is_empty() {
            return suspects;
        }
        let others = self.entries.iter().filter(|(id, _)| !suspects.contains(id));
        let is_suspect = |id: &Id| suspects.contains(id);
        let held = others.flat_map(|(_, entry)| entry.links()).filter(is_suspect).collect();
        let unused = &suspects - &reach(held, |id| self.entries[&id].links().filter(is_suspect));
        for id in &unused {
            self.reading.remove(id);
            self.delayed.remove(id);
            self.waiting.remove(id);
            if let Some(entry) = self.entries.remove(id) {
                self.ids.remove(&(entry.name.to_lowercase(), entry.ty.id));
            }
        }
        unused
    }
}

/// `start` and all that `next` leads to from there, without recursion.
fn reach<I: Iterator<Item = Id>>(mut start: Vec<Id>, next: impl Fn(Id) -> I) -> BTreeSet<Id> {
    let mut seen = BTreeSet::new();
    while let Some(id) = start.pop() {
        if seen.insert(id) {
            start.extend(next(id));
        }
    }
    seen
}
