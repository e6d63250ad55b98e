//! What stands at a place in a file, for editors. Places are byte offsets, and one just behind a word still means it.

mod meanings;
mod nodes;

use std::ops::Range;

pub use nodes::NodeUses;

use crate::fields::{Fields, Mention, Trace};
use crate::grammar::UNCLAIMED;
use crate::keyword::Form;
use crate::syntax::{LineKind, Span, first_word};
use crate::{Entry, Grammar, ResourceKind, Vehicle};

/// One argument of a row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column {
    /// The keyword of the row.
    pub keyword: &'static str,
    /// The names of all the row's columns, as [`Vehicle::set`] takes them. Those that it leaves out are here too.
    pub names: Vec<String>,
    /// This one's place in `names`.
    pub index: usize,
    /// What it is for. The columns of a keyword that is not the game's have none.
    pub meaning: Option<&'static str>,
    /// What it may be.
    pub takes: Takes,
    /// Its bytes. There are none if it has yet to be typed.
    pub span: Range<usize>,
}

/// What a [`Column`] may be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// The name or number of a node.
    Node,
    /// The name of something outside the file.
    Resource(ResourceKind),
    /// One of these words.
    Words(Vec<String>),
    /// A number, letters or text.
    Other,
}

fn touches(span: &Span, offset: usize) -> bool {
    (span.start..=span.end).contains(&offset)
}

impl Vehicle {
    /// The argument at `offset`, or else the one that typing there would start. The row may be unfinished.
    ///
    /// ```
    /// let text = "Cart\nglobals\n900, ";
    /// let column = contentkiln_rig::Vehicle::parse(text).column_at(text.len()).unwrap();
    /// assert_eq!(column.names[column.index], "load_mass");
    /// ```
    pub fn column_at(&self, offset: usize) -> Option<Column> {
        let before = self.as_bytes().get(..offset)?;
        self.written_column_at(offset).or_else(|| {
            let typed = self.0.grammar.parse([before, b"0"].concat()).written_column_at(offset + 1)?;
            (typed.span.start == offset).then_some(Column { span: offset..offset, ..typed })
        })
    }

    fn written_column_at(&self, offset: usize) -> Option<Column> {
        let entry = self.row_at(offset)?;
        let mut trace = Trace::default();
        trace.words = Some(Vec::new());
        let mut fields = Fields::reading(entry.tokens_before(entry.span().end), Some(&mut trace));
        let names: Vec<_> = entry.table().sketch(&mut fields).into_iter().map(|leaf| leaf.path).collect();
        let index =
            trace.arguments.iter().position(|(_, span)| touches(span, offset)).filter(|&at| at < names.len())?;
        let (field, span) = trace.arguments[index].clone();

        let mention = trace.mentions.iter().find(|(place, _)| touches(&span, place.start));
        let words = trace.words.into_iter().flatten().find(|(place, _)| *place == span);
        let takes = match (mention, words) {
            (Some((_, Mention::Node(_))), _) => Takes::Node,
            (Some((_, Mention::Resource(kind, _))), _) => Takes::Resource(*kind),
            (_, Some((_, words))) => Takes::Words(words),
            _ => Takes::Other,
        };
        let keyword = entry.keyword();
        Some(Column { keyword, names, index, meaning: meanings::of_field(keyword, field), takes, span })
    }

    /// The keyword at `offset` in its usual spelling, and its bytes.
    pub fn keyword_at(&self, offset: usize) -> Option<(&'static str, Range<usize>)> {
        let entry = self.entry_at(offset).filter(|entry| entry.slot() != UNCLAIMED)?;
        let is_header = matches!(entry.source_line().kind, LineKind::Header { .. });
        let is_named = is_header || self.0.grammar.keyword(entry.slot()).form != Form::Section;
        let start = entry.span().start;
        let span = start..start + first_word(self.bytes(entry.span())).len().min(entry.keyword().len());
        (is_named && touches(&span, offset)).then(|| (entry.keyword(), span))
    }

    /// The row that holds a byte, even if the game drops it.
    fn row_at(&self, offset: usize) -> Option<Entry<'_>> {
        let entry = self.entry_at(offset).filter(|entry| entry.slot() != UNCLAIMED)?;
        matches!(entry.source_line().kind, LineKind::Row { .. } | LineKind::Dropped { .. }).then_some(entry)
    }
}

impl Grammar {
    /// What one of the game's keywords is for.
    pub fn meaning(&self, keyword: &str) -> Option<&'static str> {
        meanings::of_keyword(self.keyword(self.slot_named(keyword.as_bytes())?).name)
    }
}
