//! The rows of one keyword, behind a trait that hides their type from the rest of the crate.

use std::any::Any;

use crate::Section;
use crate::extend::{Builder, Check, Context, Fields};
use crate::fields::{Leaf, leaves_of};

#[derive(Clone, Default)]
pub(crate) struct Rows<T> {
    pub(crate) values: Vec<T>,
    /// For each value, its index in the vehicle's lines.
    pub(crate) lines: Vec<usize>,
}

pub(crate) trait Table: Any + Send + Sync {
    fn open(&self, context: &mut Context);
    /// Adds a row and gives its index, unless the game would drop it.
    fn read(&mut self, line: usize, fields: &mut Fields, context: &mut Context) -> Option<usize>;
    /// Reads a row without keeping it or applying it.
    fn scan(&self, fields: &mut Fields);
    /// What a row would hold, if the game would take it.
    fn preview(&self, fields: &mut Fields) -> Option<Vec<Leaf>>;
    /// What a row holds as far as it goes, and the defaults after that.
    fn sketch(&self, fields: &mut Fields) -> Vec<Leaf>;
    fn leaves(&self, index: usize) -> Vec<Leaf>;
    fn lines(&self) -> &[usize];
    fn declare(&self, index: usize, rig: &mut Builder);
    fn build(&self, index: usize, rig: &mut Builder);
    fn check(&self, index: usize, check: &mut Check);
}

impl<T: Section> Table for Rows<T> {
    fn open(&self, context: &mut Context) {
        T::open(context);
    }

    fn read(&mut self, line: usize, fields: &mut Fields, context: &mut Context) -> Option<usize> {
        let mut row = T::default();
        row.visit(fields);
        context.refusal = fields.refusal;
        if context.refusal.is_none() {
            row.apply(context);
        }
        context.refusal.is_none().then(|| {
            self.values.push(row);
            self.lines.push(line);
            self.lines.len() - 1
        })
    }

    fn scan(&self, fields: &mut Fields) {
        T::default().visit(fields);
    }

    fn preview(&self, fields: &mut Fields) -> Option<Vec<Leaf>> {
        let mut row = T::default();
        row.visit(fields);
        fields.refusal.is_none().then(|| leaves_of(&row))
    }

    fn sketch(&self, fields: &mut Fields) -> Vec<Leaf> {
        let mut row = T::default();
        row.visit(fields);
        leaves_of(&row)
    }

    fn leaves(&self, index: usize) -> Vec<Leaf> {
        leaves_of(&self.values[index])
    }

    fn lines(&self) -> &[usize] {
        &self.lines
    }

    fn declare(&self, index: usize, rig: &mut Builder) {
        self.values[index].declare(rig);
    }

    fn build(&self, index: usize, rig: &mut Builder) {
        self.values[index].build(rig);
    }

    fn check(&self, index: usize, check: &mut Check) {
        self.values[index].check(check);
    }
}
