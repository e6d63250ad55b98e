//! Lines rows up in columns. Only the separators between tokens change, never a token.

use crate::extend::Split;
use crate::keyword::Form;
use crate::syntax::{Line, LineKind, MAX_LINE, Span, Splice, decode, is_blank, number, trailing_comment};
use crate::{Entry, Vehicle};

/// A longer cell does not widen its column, or one of them could pad every other row to 2,000 bytes.
const MAX_COLUMN_WIDTH: usize = 64;

/// A row, cut into the arguments to align and the rest of its line.
struct Cells<'a> {
    line: &'a Line,
    cells: Vec<&'a [u8]>,
    rest: &'a [u8],
}

fn width(cell: &[u8]) -> usize {
    decode(cell).chars().count()
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)]
}

impl Vehicle {
    /// The vehicle with each section's rows in columns, and without stray indentation and trailing spaces.
    ///
    /// Comments, tokens and line ends stay as they are. So do lines where spacing can matter: the
    /// title, text, rows that split only at commas, and rows that the game drops. So does
    /// a file that the spaces would take past the [limit on size](crate::Grammar::parse).
    #[must_use]
    pub fn formatted(&self) -> Self {
        let mut splices = Vec::new();
        let mut run = Vec::new();
        for (index, line) in self.0.lines.iter().enumerate() {
            let (entry, text) = (Entry { vehicle: self, line: index }, self.bytes(line.text.clone()));
            let has_words =
                matches!(self.0.grammar.split(entry.slot()), Split::Words | Split::Quoted | Split::CommasAndSpaces);
            let is_section = self.0.grammar.keyword(entry.slot()).form == Form::Section;
            if matches!(line.kind, LineKind::Header { .. }) {
                self.align(&std::mem::take(&mut run), &mut splices);
            }
            match line.kind {
                _ if line.is_piece || text.contains(&b'\r') => {}
                LineKind::Row { .. } if has_words && is_section => run.extend(self.cells(entry)),
                LineKind::Row { .. } if has_words => self.respace(line, trim_end(text).to_vec(), &mut splices),
                LineKind::Blank | LineKind::Comment | LineKind::Header { .. } => {
                    self.respace(line, trim_end(text).to_vec(), &mut splices)
                }
                LineKind::Title | LineKind::Row { .. } | LineKind::Dropped { .. } => {}
            }
        }
        self.align(&run, &mut splices);
        let formatted = self.spliced(splices);
        if formatted.is_too_large() { self.clone() } else { formatted }
    }

    fn cells<'a>(&'a self, entry: Entry<'a>) -> Option<Cells<'a>> {
        let (line, trace) = (entry.span(), entry.trace());
        let is_quoted = self.0.grammar.is_addon_part();
        let comment =
            trailing_comment(self.bytes(line.clone())).filter(|_| !is_quoted).map_or(line.end, |at| line.start + at);
        let spans: Vec<Span> =
            trace.arguments.into_iter().map(|(_, span)| span).take_while(|span| span.end <= comment).collect();
        let cells: Vec<_> = spans.iter().map(|span| self.bytes(span.clone())).collect();
        let rest = self.bytes(spans.last()?.end..line.end);
        let is_only_separators = rest.iter().all(|byte| b", ".contains(byte));
        let is_irregular = cells.iter().any(|cell| cell.is_empty() || cell.contains(&b'\t'))
            || (self.0.grammar.split(entry.slot()) != Split::Words && self.bytes(line).contains(&b'\t') && !is_quoted)
            || (is_quoted && self.bytes(entry.span()).iter().filter(|&&byte| byte == b'"').count() % 2 == 1);
        (!is_irregular).then(|| Cells {
            line: entry.source_line(),
            cells,
            rest: if is_only_separators { &[] } else { rest },
        })
    }

    /// Columns of numbers are set flush right, and others flush left.
    fn align(&self, rows: &[Cells], splices: &mut Vec<Splice>) {
        let mut columns: Vec<(usize, bool)> = Vec::new();
        for row in rows {
            columns.resize(columns.len().max(row.cells.len()), (0, true));
            for ((widest, is_numeric), cell) in columns.iter_mut().zip(&row.cells) {
                *widest = Some(width(cell)).filter(|&width| width <= MAX_COLUMN_WIDTH).unwrap_or(0).max(*widest);
                *is_numeric &= number::float(cell).1 > 0;
            }
        }
        for row in rows {
            let (mut text, mut owed) = (Vec::new(), 0);
            for (index, (cell, &(widest, is_numeric))) in row.cells.iter().zip(&columns).enumerate() {
                let padding = widest.saturating_sub(width(cell));
                let (before, after) = if is_numeric { (padding, 0) } else { (0, padding) };
                text.extend(if index == 0 { "" } else { ", " }.bytes().chain(std::iter::repeat_n(b' ', owed + before)));
                text.extend_from_slice(cell);
                owed = after;
            }
            text.extend_from_slice(trim_end(row.rest));
            self.respace(row.line, text, splices);
        }
    }

    /// Replaces a line, unless the game would take the new one for something else, as `beams` for `beams,`.
    fn respace(&self, line: &Line, text: Vec<u8>, splices: &mut Vec<Splice>) {
        let grammar = &self.0.grammar;
        let role = |text: &[u8]| (grammar.is_comment(text), grammar.recognise(text));
        let indent = text.iter().take_while(|&&byte| is_blank(byte)).count();
        if text.len() <= MAX_LINE && role(&text[indent..]) == role(self.bytes(line.text.clone())) {
            splices.push(Splice::new(line.start..line.text.end, text));
        }
    }
}
