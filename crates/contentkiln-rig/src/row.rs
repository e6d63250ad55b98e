//! Views of one row, with its type and without.

use std::fmt;
use std::ops::Deref;

use crate::fields::{Fields, Leaf, Trace};
use crate::grammar::UNCLAIMED;
use crate::syntax::{Line, LineKind, Span, Tokens};
use crate::table::Table;
use crate::vehicle::Scope;
use crate::{Defaults, Section, Value, Vehicle};

/// A typed row of a vehicle. It dereferences to the `T`.
#[derive(Debug)]
pub struct Row<'a, T> {
    pub(crate) value: &'a T,
    pub(crate) entry: Entry<'a>,
}

impl<'a, T> Row<'a, T> {
    /// The values, for as long as the vehicle lives.
    pub fn get(&self) -> &'a T {
        self.value
    }

    /// Where the row is, and what is in force there.
    pub fn entry(&self) -> Entry<'a> {
        self.entry
    }
}

impl<T> Deref for Row<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value
    }
}

/// A row of any keyword.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(crate) vehicle: &'a Vehicle,
    /// An index in the vehicle's lines. Inside the crate it may be that of a dropped row.
    pub(crate) line: usize,
}

impl<'a> Entry<'a> {
    /// The keyword that the row belongs to.
    pub fn keyword(&self) -> &'static str {
        self.vehicle.0.grammar.keyword(self.slot()).name
    }

    /// The row's place among those of its keyword, from 0.
    pub fn index(&self) -> usize {
        if let LineKind::Row { index, .. } = self.source_line().kind { index as usize } else { 0 }
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.source_line().number
    }

    /// The line of the nearest section header above, which tells one camera rail from the next.
    pub fn header_line(&self) -> Option<usize> {
        let above = &self.vehicle.0.lines[..self.line];
        above.iter().rfind(|line| matches!(line.kind, LineKind::Header { .. })).map(|line| line.number)
    }

    /// The optional module that the row is in, or `None` for the root.
    pub fn module(&self) -> Option<&'a str> {
        self.scope().module.map(|number| self.vehicle.0.modules[number].as_str())
    }

    /// The defaults in force at this row.
    pub fn defaults(&self) -> &'a Defaults {
        &self.scope().defaults
    }

    /// The last `T` above in the same module: the prop of an animation, the submesh of a triangle.
    pub fn owner<T: Section>(&self) -> Option<Row<'a, T>> {
        let (values, lines) = self.vehicle.typed::<T>();
        (0..lines.partition_point(|&line| line < self.line))
            .rev()
            .map(|index| Row { value: &values[index], entry: Entry { line: lines[index], ..*self } })
            .find(|row| row.entry.scope().module == self.scope().module)
    }

    /// Each value under the name that [`Vehicle::set`] takes, such as `position.x`.
    pub fn fields(&self) -> Vec<(String, Value)> {
        self.leaves().into_iter().map(|leaf| (leaf.path, leaf.value)).collect()
    }

    pub(crate) fn source_line(&self) -> &'a Line {
        &self.vehicle.0.lines[self.line]
    }

    pub(crate) fn span(&self) -> Span {
        self.source_line().text.clone()
    }

    pub(crate) fn slot(&self) -> u16 {
        match self.source_line().kind {
            LineKind::Row { slot, .. } | LineKind::Dropped { slot } | LineKind::Header { slot } => slot,
            LineKind::Blank | LineKind::Comment | LineKind::Title => UNCLAIMED,
        }
    }

    pub(crate) fn scope(&self) -> &'a Scope {
        let scopes = &self.vehicle.0.scopes;
        &scopes[scopes.partition_point(|scope| scope.first_line <= self.line) - 1]
    }

    pub(crate) fn table(&self) -> &'a dyn Table {
        self.vehicle.table(self.slot()).expect("reading a line makes its table")
    }

    pub(crate) fn leaves(&self) -> Vec<Leaf> {
        self.table().leaves(self.index())
    }

    /// The arguments that lie before the byte offset `end`.
    pub(crate) fn tokens_before(&self, end: usize) -> Tokens<'a> {
        self.vehicle.0.grammar.arguments(self.slot(), self.vehicle.as_bytes(), self.span().start..end)
    }

    /// Reads the line again and notes all that the first, fast reading did not.
    pub(crate) fn trace(&self) -> Trace {
        let mut trace = Trace::default();
        let mut fields = Fields::reading(self.tokens_before(self.span().end), Some(&mut trace));
        self.table().scan(&mut fields);
        fields.note_surplus();
        trace
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}] on line {}", self.keyword(), self.index(), self.line())
    }
}
