//! Where the values of a tree stood in their file, for errors that arise once it has been read.

use std::hash::{DefaultHasher, Hash, Hasher};

use contentkiln_support::Step;

use crate::Error;

/// Offsets, each under a hash of its value's member path.
#[derive(Debug, Default)]
pub(crate) struct Positions {
    /// That of the value being read.
    pub(super) path: u64,
    /// That of the outermost value.
    start: usize,
    offsets: Vec<(u64, usize)>,
}

impl Positions {
    pub(super) fn starting_at(start: usize) -> Self {
        Self { start, ..Self::default() }
    }

    /// Notes that the value one `step` further in starts at `offset`.
    pub(super) fn enter(&mut self, step: &Step, offset: usize) {
        self.path = extend(self.path, step);
        self.offsets.push((self.path, offset));
    }

    /// The offset of the innermost value on the error's path.
    pub(crate) fn find(&self, error: &Error) -> usize {
        let (mut path, mut found) = (0, self.start);
        for step in error.steps() {
            let further = extend(path, step);
            if let Some(&(_, offset)) = self.offsets.iter().find(|(known, _)| *known == further) {
                (path, found) = (further, offset);
            }
        }
        found
    }
}

fn extend(path: u64, step: &Step) -> u64 {
    let mut hasher = DefaultHasher::new();
    (path, step).hash(&mut hasher);
    hasher.finish()
}
