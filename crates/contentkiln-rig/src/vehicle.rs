use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::fields::Refusal;
use crate::keyword::Count;
use crate::syntax::{self, Line, LineKind, Span};
use crate::table::{Rows, Table};
use crate::{Defaults, Entry, Grammar, Row, Section};

/// A vehicle or an add-on part: a file's bytes, and the typed rows that the game reads from them.
///
/// Reading opens no other file. Clones are cheap, and two vehicles are equal if their bytes are.
///
/// ```
/// use contentkiln_rig::{Vehicle, sections::Beam};
///
/// let vehicle = Vehicle::parse("Cart\nbeams\nset_beam_defaults 5000\n0, 1, i\n");
/// let beam = vehicle.rows::<Beam>().next().unwrap();
/// assert!(beam.options.has('i'));
/// assert_eq!(beam.entry().defaults().beam.spring(), 5000.0);
/// ```
#[derive(Clone, contentkiln::Content)]
#[content(proxy = crate::stored::Stored)]
pub struct Vehicle(pub(crate) Arc<Parsed>);

pub(crate) struct Parsed {
    pub(crate) source: Vec<u8>,
    pub(crate) grammar: Grammar,
    pub(crate) lines: Vec<Line>,
    /// By slot, like `counts`.
    pub(crate) tables: Vec<Option<Box<dyn Table>>>,
    pub(crate) counts: Vec<usize>,
    /// Why each dropped line was dropped, in order.
    pub(crate) refusals: Vec<(usize, Refusal)>,
    pub(crate) scopes: Vec<Scope>,
    pub(crate) modules: Vec<String>,
    pub(crate) tail: Tail,
}

/// What holds from one line until the next scope.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub(crate) first_line: usize,
    pub(crate) module: Option<usize>,
    pub(crate) defaults: Arc<Defaults>,
}

/// Where new rows go.
#[derive(Clone, Copy)]
pub(crate) struct Tail {
    pub(crate) offset: usize,
    pub(crate) open_section: Option<u16>,
}

impl Vehicle {
    /// Reads a vehicle with the game's keywords. Use [`Grammar::parse`] for others, or for an add-on part.
    pub fn parse(source: impl Into<Vec<u8>>) -> Self {
        Grammar::vehicle().parse(source)
    }

    /// The file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.source
    }

    /// The first line that is neither blank nor a comment. An add-on part has none.
    pub fn title(&self) -> Option<String> {
        self.title_span().map(|span| syntax::decode(self.bytes(span)).trim_start_matches('\u{FEFF}').to_owned())
    }

    /// The rows of one keyword in file order, from all modules. Rows that the game drops are not among them.
    pub fn rows<T: Section>(&self) -> impl DoubleEndedIterator<Item = Row<'_, T>> + ExactSizeIterator {
        let (values, lines) = self.typed::<T>();
        values.iter().zip(lines).map(|(value, &line)| Row { value, entry: Entry { vehicle: self, line } })
    }

    /// The rows of every keyword in file order, without their types.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let rows = self.0.lines.iter().enumerate().filter(|(_, line)| matches!(line.kind, LineKind::Row { .. }));
        rows.map(|(line, _)| Entry { vehicle: self, line })
    }

    /// The names of the optional modules, of which a player chooses one.
    pub fn modules(&self) -> &[String] {
        &self.0.modules
    }

    /// How many parts of each kind the game holds after reading, in all modules. `nodes2` counts as
    /// `nodes`, `commands` as `commands2` and so on; settings, flags and generated parts do not count.
    pub fn counts(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for (slot, &count) in self.0.counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let keyword = self.0.grammar.keyword(slot as u16);
            *counts.entry(if let Count::As(name) = keyword.count { name } else { keyword.name }).or_default() += count;
        }
        counts
    }

    /// Whether the game reads the same title and the same rows in the same order from both.
    pub fn means_the_same_as(&self, other: &Self) -> bool {
        fn meaning(vehicle: &Vehicle) -> impl Iterator<Item = impl PartialEq> {
            vehicle
                .entries()
                .filter(|entry| entry.slot() != crate::grammar::UNCLAIMED)
                .map(|entry| (entry.keyword(), entry.leaves().iter().map(|leaf| leaf.text(false)).collect::<Vec<_>>()))
        }
        self.title() == other.title() && self.counts() == other.counts() && meaning(self).eq(meaning(other))
    }

    /// Such a file keeps its bytes, but none of its lines is read.
    pub(crate) fn is_too_large(&self) -> bool {
        self.0.lines.is_empty() && !self.0.source.is_empty()
    }

    pub(crate) fn typed<T: Section>(&self) -> (&[T], &[usize]) {
        let table = self.0.grammar.slot_of::<T>().and_then(|slot| self.table(slot));
        match table.and_then(|table| (table as &dyn Any).downcast_ref::<Rows<T>>()) {
            Some(rows) => (&rows.values, &rows.lines),
            None => (&[], &[]),
        }
    }

    pub(crate) fn table(&self, slot: u16) -> Option<&dyn Table> {
        self.0.tables[usize::from(slot)].as_deref()
    }

    pub(crate) fn title_span(&self) -> Option<Span> {
        self.0.lines.iter().find(|line| line.kind == LineKind::Title).map(|line| line.text.clone())
    }

    pub(crate) fn bytes(&self, span: Span) -> &[u8] {
        &self.0.source[span]
    }

    /// The line end that the file uses first.
    pub(crate) fn newline(&self) -> &'static str {
        let source = self.as_bytes();
        if memchr::memchr(b'\n', source).is_some_and(|at| source[..at].ends_with(b"\r")) { "\r\n" } else { "\n" }
    }
}

impl PartialEq for Vehicle {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes() && self.0.grammar.is_addon_part() == other.0.grammar.is_addon_part()
    }
}

impl Eq for Vehicle {}

impl fmt::Debug for Vehicle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vehicle").field("title", &self.title()).field("counts", &self.counts()).finish()
    }
}
