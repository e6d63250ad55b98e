//! Two trees of values, as they are in an asset's JSON.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, Value as Json};

use super::align::{Step, align, digest};
use super::{Change, Difference, file};
use crate::kind::Tree;

const ID: &str = "$id";
const REFERENCE: &str = "$ref";
/// A longer string is compared as the bytes or the lines that it holds, if it is either.
const LONG: usize = 256;

/// The changes between two values, by their paths. An insertion in a list is one change.
pub fn compare_trees(old: Tree, new: Tree) -> Vec<Change> {
    compare(&from_tree(old), &from_tree(new))
}

pub(crate) fn compare(old: &Json, new: &Json) -> Vec<Change> {
    let mut walk = Walk { shared: [old, new].map(Shared::of), ..Walk::default() };
    walk.value(old, new);
    // References may go round in circles.
    let mut followed = HashSet::new();
    while let Some((path, old, new)) = walk.pending.pop_front() {
        if followed.insert([old, new].map(std::ptr::from_ref)) {
            walk.path = path;
            walk.targets(old, new);
        }
    }
    walk.changes
}

fn from_tree(tree: Tree) -> Json {
    match tree {
        Tree::Text(text) => text.into(),
        Tree::Literal(literal) => literal.parse().unwrap_or(Json::String(literal)),
        Tree::Items(items) => items.into_iter().map(from_tree).collect(),
        Tree::Members(members) => members.into_iter().map(|(name, value)| (name, from_tree(value))).collect(),
    }
}

/// The objects of one tree that several members point at. Their ids are only a count, so they are not compared.
#[derive(Default)]
struct Shared<'a> {
    by_id: HashMap<&'a Json, &'a Json>,
    digests: HashMap<&'a Json, u64>,
    compared: HashSet<&'a Json>,
}

impl<'a> Shared<'a> {
    fn of(root: &'a Json) -> Self {
        let (mut by_id, mut wanted, mut pending) = (HashMap::new(), HashSet::new(), vec![root]);
        while let Some(value) = pending.pop() {
            by_id.extend(value.get(ID).map(|id| (id, value)));
            wanted.extend(value.get(REFERENCE));
            pending.extend(
                value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values)),
            );
        }
        // A dictionary may have such keys too.
        by_id.retain(|id, _| wanted.contains(id));
        let digests = by_id.iter().map(|(&id, object)| (id, digest_without_ids(object))).collect();
        Self { by_id, digests, compared: HashSet::new() }
    }

    /// That of a reference is its object's.
    fn digests(&self, items: &[Json]) -> Vec<u64> {
        let of_target = |item: &Json| self.digests.get(item.get(REFERENCE)?).copied();
        items.iter().map(|item| of_target(item).unwrap_or_else(|| digest_without_ids(item))).collect()
    }

    fn target(&self, value: &Json) -> Option<&'a Json> {
        self.by_id.get(value.get(REFERENCE)?).copied()
    }

    fn id(&self, value: &'a Json) -> Option<&'a Json> {
        value.get(ID).filter(|id| self.by_id.contains_key(id))
    }
}

#[derive(Default)]
struct Walk<'a> {
    path: String,
    changes: Vec<Change>,
    shared: [Shared<'a>; 2],
    /// The ids of shared objects that have been compared with each other.
    pairs: HashSet<[&'a Json; 2]>,
    /// References wait until the objects have been compared where they stand, which also keeps long chains off the stack.
    pending: VecDeque<(String, &'a Json, &'a Json)>,
}

impl<'a> Walk<'a> {
    fn value(&mut self, old: &'a Json, new: &'a Json) {
        if self.shared[0].target(old).is_some() || self.shared[1].target(new).is_some() {
            let path = if self.path.len() > LONG { "(a shared object)" } else { &self.path };
            return self.pending.push_back((path.to_owned(), old, new));
        }
        match (old, new) {
            (Json::Object(before), Json::Object(after)) if before.get("$type") == after.get("$type") => {
                if self.is_first_meeting(old, new) {
                    self.members(before, after, self.shared[0].id(old).or(self.shared[1].id(new)).is_some());
                }
            }
            (Json::Array(old), Json::Array(new)) => self.items(old, new),
            _ if old == new => {}
            (Json::String(before), Json::String(after)) if before.len().max(after.len()) > LONG => {
                match long_strings(&self.path, before, after) {
                    changes if changes.is_empty() => self.replace(old, new),
                    changes => self.changes.extend(changes),
                }
            }
            _ => self.replace(old, new),
        }
    }

    /// Compares what two members point at, of which at least one is a reference.
    fn targets(&mut self, old: &'a Json, new: &'a Json) {
        let (before, after) = (self.shared[0].target(old).unwrap_or(old), self.shared[1].target(new).unwrap_or(new));
        let ids = self.shared[0].id(before).zip(self.shared[1].id(after));
        let is_known =
            |(before, after)| self.shared[0].compared.contains(before) || self.shared[1].compared.contains(after);
        match ids {
            Some((old, new)) if self.pairs.contains(&[old, new]) => {}
            Some(ids) if is_known(ids) => self.replace(before, after),
            // Nothing but a JSON file of someone's own has a reference with an id.
            _ if before.get(REFERENCE).or(after.get(REFERENCE)).is_some() => self.replace(before, after),
            _ => self.value(before, after),
        }
    }

    fn is_first_meeting(&mut self, old: &'a Json, new: &'a Json) -> bool {
        let Some((old, new)) = self.shared[0].id(old).zip(self.shared[1].id(new)) else { return true };
        self.shared[0].compared.insert(old);
        self.shared[1].compared.insert(new);
        self.pairs.insert([old, new])
    }

    fn members(&mut self, old: &'a Map<String, Json>, new: &'a Map<String, Json>, is_shared: bool) {
        let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
        for name in names.filter(|name| !is_shared || *name != ID) {
            let length = self.path.len();
            let is_word = name.starts_with(|first: char| !first.is_numeric())
                && name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
            _ = match is_word {
                true if length == 0 => write!(self.path, "{name}"),
                true => write!(self.path, ".{name}"),
                false => write!(self.path, "[{}]", Json::from(name.as_str())),
            };
            self.either(old.get(name), new.get(name));
            self.path.truncate(length);
        }
    }

    fn items(&mut self, old: &'a [Json], new: &'a [Json]) {
        let digests = (self.shared[0].digests(old), self.shared[1].digests(new));
        for step in align(&digests.0, &digests.1, |before, after| likeness(&old[before], &new[after])) {
            let (index, old, new) = match step {
                Step::Both(before, after) => (after, old.get(before), new.get(after)),
                Step::Added(after) => (after, None, new.get(after)),
                Step::Removed(before) => (before, old.get(before), None),
            };
            let length = self.path.len();
            _ = write!(self.path, "[{index}]");
            self.either(old, new);
            self.path.truncate(length);
        }
    }

    fn either(&mut self, old: Option<&'a Json>, new: Option<&'a Json>) {
        match (old, new) {
            (Some(old), Some(new)) => self.value(old, new),
            (Some(old), None) => self.changes.push(Change::at(&self.path, Difference::Removed(tree(old)))),
            (None, Some(new)) => self.changes.push(Change::at(&self.path, Difference::Added(tree(new)))),
            (None, None) => {}
        }
    }

    fn replace(&mut self, old: &Json, new: &Json) {
        self.changes.extend(Change::of_value(&self.path, tree(old), tree(new)));
    }
}

fn tree(value: &Json) -> Tree {
    Tree::from_json(value.clone())
}

/// Empty if they are best shown whole.
fn long_strings(path: &str, old: &str, new: &str) -> Vec<Change> {
    match (BASE64_STANDARD.decode(old), BASE64_STANDARD.decode(new)) {
        (Ok(old), Ok(new)) => Vec::from_iter(Change::of_bytes(path, &old, &new)),
        _ if old.contains('\n') && new.contains('\n') => file::compare_lines(path, old, new),
        _ => Vec::new(),
    }
}

fn digest_without_ids(value: &Json) -> u64 {
    match value {
        Json::Array(items) => items.iter().fold(0, |sum, item| digest((sum, digest_without_ids(item)))),
        Json::Object(members) => {
            let members = members.iter().filter(|(name, _)| ![ID, REFERENCE].contains(&name.as_str()));
            members.map(|(name, value)| digest((name, digest_without_ids(value)))).fold(1, u64::wrapping_add)
        }
        plain => digest(plain),
    }
}

fn likeness(old: &Json, new: &Json) -> usize {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => old.iter().filter(|&(name, old)| new.get(name) == Some(old)).count(),
        (Json::Array(old), Json::Array(new)) => old.iter().zip(new).filter(|(old, new)| old == new).count(),
        (Json::String(old), Json::String(new)) => file::likeness(old, new),
        _ => 0,
    }
}
