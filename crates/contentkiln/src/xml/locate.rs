//! Values keep no positions, which would double their size. An error that arises after reading is
//! placed by following its member path through the text instead.

use super::cursor::Cursor;
use crate::Error;
use contentkiln_support::Step;

/// Finds the line and column of a value in the document that it was read from.
#[derive(Debug)]
pub struct SourceMap<'a> {
    xml: &'a str,
    asset: usize,
    resources: Vec<usize>,
}

impl<'a> SourceMap<'a> {
    pub(super) fn new(xml: &'a str, asset: usize, resources: Vec<usize>) -> Self {
        Self { xml, asset, resources }
    }

    /// Gives `error` the place of the innermost element on its member path.
    pub fn locate(&self, error: Error) -> Error {
        let mut offset = self.asset;
        let mut is_flattened = false;
        for step in error.steps() {
            let found = match step {
                Step::Resource(index) => self.resources.get(*index).copied(),
                Step::Member(name) => self.child(offset, |child, _| child == name),
                // The items of a flattened list are mixed with its owner's other children.
                Step::Item(_) if is_flattened => break,
                Step::Item(index) => self.child(offset, |_, position| position == *index),
            };
            is_flattened = found.is_none();
            offset = found.unwrap_or(offset);
        }
        Cursor::new(self.xml).place(error, offset)
    }

    fn child(&self, parent: usize, is_wanted: impl Fn(&str, usize) -> bool) -> Option<usize> {
        let mut cursor = Cursor::new(self.xml).moved_to(parent);
        let name = cursor.peek().ok()??;
        cursor.open(name).ok()?;
        cursor.find_sibling(is_wanted)
    }
}
