//! Lines, tokens and numbers as the game sees them. Everything is a range of the file's bytes.

mod lines;
pub(crate) mod number;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use lines::{Line, LineKind, MAX_LINE, lines};
pub use tokens::Split;
pub(crate) use tokens::{MAX_TOKENS, Tokens, is_separator};

pub(crate) type Span = Range<usize>;

pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The letters, digits and underscores that `text` starts with.
pub(crate) fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()]
}

/// Part of a file as text, to show or compare. The game takes any bytes and the file keeps its own, so none
/// is an error. Real files mix encodings, and what is not UTF-8 is shown as Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

/// Part of a file, fit to go in a message.
pub(crate) fn quote(bytes: &[u8]) -> String {
    format!("`{}`", contentkiln_support::text::clip(&decode(bytes)).replace(char::is_control, " "))
}

/// Where a comment that follows a row's arguments starts. The game has no such comments.
pub(crate) fn trailing_comment(text: &[u8]) -> Option<usize> {
    (1..text.len()).find(|&at| text[at] == b';' || text[at..].starts_with(b"//"))
}

/// New bytes for a range of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Splice {
    pub(crate) span: Span,
    pub(crate) bytes: Vec<u8>,
}

impl Splice {
    pub(crate) fn new(span: Span, bytes: impl Into<Vec<u8>>) -> Self {
        Self { span, bytes: bytes.into() }
    }

    pub(crate) fn insert(at: usize, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(at..at, bytes)
    }

    /// Applies splices in the order of their places. One that overlaps an earlier one is left out.
    pub(crate) fn apply(mut splices: Vec<Self>, source: &[u8]) -> Vec<u8> {
        splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
        let mut result = Vec::with_capacity(source.len());
        let mut copied = 0;
        for Self { span, bytes } in splices {
            if span.start >= copied {
                result.extend_from_slice(&source[copied..span.start]);
                result.extend(bytes);
                copied = span.end;
            }
        }
        result.extend_from_slice(&source[copied..]);
        result
    }
}
