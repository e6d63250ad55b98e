//! Which items the passes use. Only those can fail an effect.
//!
//! An item is a global, a type or a function. Its problems are held back, and each item that it names is recorded.
//! The techniques are one more item, from which the used ones are reached.

use std::collections::HashMap;
use std::sync::Arc;

use super::Checker;
use super::names::Overload;
use crate::diagnostic::{Held, Report};

pub(super) type ItemId = usize;

const TECHNIQUES: ItemId = 0;

#[derive(Default)]
struct Item {
    uses: Vec<ItemId>,
    problems: Held,
}

pub(super) struct Usage {
    items: Vec<Item>,
    pub current: ItemId,
    /// For each global of the program, the item that declared it.
    pub item_of_global: Vec<ItemId>,
}

impl Usage {
    pub(super) fn start(report: &mut Report) -> Self {
        report.hold_in(Some(Held::default()));
        Self { items: vec![Item::default()], current: TECHNIQUES, item_of_global: Vec::new() }
    }

    /// Records that the current item needs `item`.
    pub(super) fn add(&mut self, item: ItemId) {
        if item != self.current {
            self.items[self.current].uses.push(item);
        }
    }

    /// Records that whatever uses `prototype` needs the current item.
    pub(super) fn complete(&mut self, prototype: ItemId) {
        self.items[prototype].uses.push(self.current);
    }

    /// Which items have no errors and call no function. An unused parameter among them keeps its default value.
    fn plain_data(&self, functions: &HashMap<Arc<str>, Vec<Overload>>) -> Vec<bool> {
        let mut is_plain: Vec<_> = self.items.iter().map(|item| item.problems.errors.is_empty()).collect();
        functions.values().flatten().for_each(|function| is_plain[function.item] = false);
        for (index, item) in self.items.iter().enumerate() {
            is_plain[index] &= item.uses.iter().all(|&used| used < index && is_plain[used]);
        }
        is_plain
    }

    fn reached(&self) -> Vec<bool> {
        let (mut is_reached, mut pending) = (vec![false; self.items.len()], vec![TECHNIQUES]);
        while let Some(item) = pending.pop() {
            if !std::mem::replace(&mut is_reached[item], true) {
                pending.extend(&self.items[item].uses);
            }
        }
        is_reached
    }
}

impl Checker<'_> {
    pub(super) fn in_new_item(&mut self, namespace: &str, check: impl FnOnce(&mut Self)) {
        let item = self.usage.items.len();
        self.usage.items.push(Item::default());
        let outer_item = std::mem::replace(&mut self.usage.current, item);
        let outer_problems = self.report.hold_in(Some(Held::default()));
        self.in_namespace(namespace, check);
        self.usage.items[item].problems = self.report.hold_in(outer_problems).unwrap_or_default();
        self.usage.current = outer_item;
    }

    /// In an unused item a mistake is a warning, and what is merely unsupported is passed over.
    pub(super) fn report_what_is_used(&mut self) {
        let gave_up = self.report.is_full();
        self.usage.items[TECHNIQUES].problems = self.report.hold_in(None).unwrap_or_default();
        let is_used = self.usage.reached();
        // With errors in the techniques there is no telling what was meant to be used.
        let knows_what_is_used =
            !gave_up && !self.program.entries.is_empty() && self.usage.items[TECHNIQUES].problems.errors.is_empty();
        let is_plain_data = self.usage.plain_data(&self.overloads);
        for (global, &item) in self.program.globals.iter_mut().zip(&self.usage.item_of_global) {
            if !is_used[item] && !is_plain_data[item] {
                global.initializer = None;
            }
        }

        let mut items: Vec<_> = std::mem::take(&mut self.usage.items).into_iter().zip(is_used).collect();
        // The techniques were checked last.
        items.rotate_left(1);
        for (Item { problems: Held { errors, warnings }, .. }, is_used) in items {
            if is_used {
                errors.into_iter().for_each(|error| self.report.error(error));
                warnings.into_iter().for_each(|(code, warning)| self.report.warn(code, warning));
                continue;
            }
            let mut mistakes = errors.into_iter().filter(|error| error.is_mistake());
            if !knows_what_is_used {
                mistakes.for_each(|mistake| self.report.error(mistake));
            } else if let Some(first) = mistakes.next() {
                self.report.warn("effect-unused-code", first.followed_by(", in code that no pass uses"));
            }
        }
    }
}
