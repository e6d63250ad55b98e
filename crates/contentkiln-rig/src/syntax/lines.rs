use super::{Span, is_blank};

/// The game reads this many bytes at a time, and takes the rest of a longer line as a new one.
pub(crate) const MAX_LINE: usize = 1999;

/// One line as the game receives it.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Where the indentation starts.
    pub(crate) start: usize,
    /// Without indentation and line end.
    pub(crate) text: Span,
    /// As an editor counts, from 1. The pieces of an overlong line share one.
    pub(crate) number: usize,
    pub(crate) is_piece: bool,
    pub(crate) kind: LineKind,
}

/// A `slot` is a keyword's place in the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    Blank,
    Comment,
    Title,
    Header { slot: u16 },
    Row { slot: u16, index: u32 },
    Dropped { slot: u16 },
}

/// Every line of `source`, still marked as blank.
pub(crate) fn lines(source: &[u8]) -> impl Iterator<Item = Line> {
    let (mut next, mut number, mut continues) = (0, 0, false);
    std::iter::from_fn(move || {
        let start = next;
        let rest = source.get(start..).filter(|rest| !rest.is_empty())?;
        let window = &rest[..rest.len().min(MAX_LINE + 2)];
        let (mut length, mut taken) = match memchr::memchr(b'\n', window) {
            Some(at) => (at - usize::from(window[..at].ends_with(b"\r")), at + 1),
            None => (window.len(), window.len()),
        };
        let is_cut = length > MAX_LINE;
        if is_cut {
            (length, taken) = (MAX_LINE, MAX_LINE);
        }
        let indent = rest[..length].iter().take_while(|&&byte| is_blank(byte)).count();
        let is_piece = is_cut || continues;
        number += usize::from(!continues);
        (next, continues) = (start + taken, is_cut);
        Some(Line { start, text: start + indent..start + length, number, is_piece, kind: LineKind::Blank })
    })
}
