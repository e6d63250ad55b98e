//! Which item of one list is which of another.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// In a run of changed items, no more pairs than this are tried to find which were edited and which are new.
const MAX_TRIED_PAIRS: usize = 10_000;

/// Items by their positions in the old list and the new one.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// It may have been edited.
    Both(usize, usize),
    Added(usize),
    Removed(usize),
}

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Pairs items by their digests, and those that changed by their `likeness`. Every item is in one step.
pub(crate) fn align(old: &[u64], new: &[u64], likeness: impl Fn(usize, usize) -> usize) -> Vec<Step> {
    let in_place = || (0..old.len()).map(|index| Step::Both(index, index)).collect();
    let replaced = (old.len() == new.len()).then(|| old.iter().zip(new).filter(|(old, new)| old != new).count());
    if replaced.is_some_and(|count| count <= 2) {
        return in_place();
    }
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let wide = |range: Range<u32>| range.start as usize..range.end as usize;
    let diff = Diff::compute(Algorithm::Myers, &input);
    let runs: Vec<_> = diff.hunks().map(|hunk| (wide(hunk.before), wide(hunk.after))).collect();
    // In a grid of tiles, a replaced one could as well be told as one added here and one removed there.
    if replaced.is_some_and(|count| count <= runs.iter().map(|(before, after)| before.len().max(after.len())).sum()) {
        return in_place();
    }
    let (mut steps, mut done) = (Vec::with_capacity(new.len()), (0, 0));
    for (before, after) in runs.into_iter().chain([(old.len()..old.len(), new.len()..new.len())]) {
        steps.extend((done.0..before.start).zip(done.1..).map(|(old, new)| Step::Both(old, new)));
        done = (before.end, after.end);
        if before.len() <= after.len() {
            pair(before, after, &likeness, (Step::Both, Step::Added), &mut steps);
        } else {
            pair(
                after,
                before,
                |new, old| likeness(old, new),
                (|new, old| Step::Both(old, new), Step::Removed),
                &mut steps,
            );
        }
    }
    steps
}

/// Gives each of the `fewer` items the likest of the `more`, keeping their order.
fn pair(
    fewer: Range<usize>,
    mut more: Range<usize>,
    likeness: impl Fn(usize, usize) -> usize,
    (both, alone): (impl Fn(usize, usize) -> Step, impl Fn(usize) -> Step),
    steps: &mut Vec<Step>,
) {
    let is_searched = fewer.len().saturating_mul(more.len()) <= MAX_TRIED_PAIRS;
    for item in fewer.clone() {
        let last = if is_searched { more.end - (fewer.end - item) } else { more.start };
        let partner = (more.start..=last).rev().max_by_key(|&other| likeness(item, other)).unwrap_or(more.start);
        steps.extend((more.start..partner).map(&alone));
        steps.push(both(item, partner));
        more.start = partner + 1;
    }
    steps.extend(more.map(alone));
}

/// How many bytes two runs have in common at their start, and then at their end.
pub(super) fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    let is_same = |(old, new): &(&u8, &u8)| old == new;
    let start = old.iter().zip(new).take_while(is_same).count();
    (start, old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count())
}
