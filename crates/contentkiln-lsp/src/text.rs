//! Places in a text: bytes for us, lines and UTF-16 units for editors, and lines and characters for readers.

use std::sync::Arc;

use lsp_types::{Position, Range, TextEdit};

/// A range of bytes.
pub(crate) type Span = std::ops::Range<usize>;

pub(crate) struct Text {
    text: Arc<str>,
    /// Where each line starts.
    starts: Vec<usize>,
}

impl Text {
    pub(crate) fn new(text: Arc<str>) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
        let starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        Self { text, starts }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether a carriage return ends a line by itself.
    pub(crate) fn has_lone_return(&self) -> bool {
        self.starts.iter().any(|&start| self.text[..start].ends_with('\r'))
    }

    /// A line, from 0, without its end. One behind the last is empty.
    pub(crate) fn line(&self, number: usize) -> Span {
        let start_of = |number: usize| self.starts.get(number).copied().unwrap_or(self.text.len());
        let start = start_of(number);
        start..start + self.text[start..start_of(number.saturating_add(1))].trim_end_matches(['\r', '\n']).len()
    }

    pub(crate) fn line_at(&self, offset: usize) -> Span {
        self.line(self.line_number(offset))
    }

    fn line_number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// A position behind its line's end is that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let (line, mut units) = (self.line(position.line as usize), 0);
        for (at, character) in self.text[line.clone()].char_indices() {
            units += character.len_utf16();
            if units > position.character as usize {
                return line.start + at;
            }
        }
        line.end
    }

    /// Readers count from 1, and not the byte order mark.
    pub(crate) fn offset_of_reader(&self, line: usize, column: usize) -> usize {
        let line = self.line(line.saturating_sub(1));
        let text = &self.text[line.clone()];
        let text = if line.start == 0 { text.trim_start_matches('\u{FEFF}') } else { text };
        text.char_indices().nth(column.saturating_sub(1)).map_or(line.end, |(at, _)| line.end - text.len() + at)
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_number(offset);
        Position { line: line as u32, character: self.text[self.starts[line]..offset].encode_utf16().count() as u32 }
    }

    pub(crate) fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// The edits that make this text into `new`, by whole lines, so that the editor keeps its marks on the others.
    pub(crate) fn edits_to(&self, new: &str) -> Vec<TextEdit> {
        let [old, new] = [self.as_str(), new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let edit = |start: usize, old: &[&str], new: &[&str]| {
            let length: usize = old.iter().map(|line| line.len()).sum();
            TextEdit { range: self.range(start..start + length), new_text: new.concat() }
        };
        if old.len() != new.len() {
            let first = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
            let ends = old[first..].iter().rev().zip(new[first..].iter().rev());
            let kept = ends.take_while(|(old, new)| old == new).count();
            let start = old[..first].iter().map(|line| line.len()).sum();
            return vec![edit(start, &old[first..old.len() - kept], &new[first..new.len() - kept])];
        }
        let (mut edits, mut start) = (Vec::new(), 0);
        for (old, new) in old.into_iter().zip(new) {
            if old != new {
                edits.push(edit(start, &[old], &[new]));
            }
            start += old.len();
        }
        edits
    }
}

/// Whether a cursor is in `span`, or at one of its ends.
pub(crate) fn touches(span: &Span, offset: usize) -> bool {
    (span.start..=span.end).contains(&offset)
}

/// The run of characters around `offset` that `belongs` takes, which may be empty.
pub(crate) fn run_at(text: &str, offset: usize, belongs: impl Fn(char) -> bool + Copy) -> Span {
    text[..offset].trim_end_matches(belongs).len()..run_from(text, offset, belongs).end
}

/// The same from `start` on.
pub(crate) fn run_from(text: &str, start: usize, belongs: impl Fn(char) -> bool) -> Span {
    start..text.len() - text[start..].trim_start_matches(belongs).len()
}

/// The identifier around `offset`, which may be empty.
pub(crate) fn word_at(text: &str, offset: usize) -> Span {
    run_at(text, offset, |character| character.is_alphanumeric() || character == '_')
}

/// `span` without the white space at its ends.
pub(crate) fn trimmed(text: &str, span: Span) -> Span {
    let start = span.end - text[span.clone()].trim_start().len();
    start..start + text[start..span.end].trim_end().len()
}

/// Behind the first `mark` from `start` on, or else the text's end.
pub(crate) fn behind(text: &str, start: usize, mark: &str) -> usize {
    text[start..].find(mark).map_or(text.len(), |at| start + at + mark.len())
}
