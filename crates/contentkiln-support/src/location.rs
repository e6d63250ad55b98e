//! Places in files.

use crate::text;

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// A place in binary data. In a compressed file it counts as if the file were not compressed.
    Byte {
        /// Bytes from the start of the file.
        offset: usize,
    },
    /// A place in text.
    Text {
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
    },
}

impl Location {
    /// The line and column of a byte offset in `text`.
    pub fn in_text(text: &str, offset: usize) -> Self {
        let (line, column) = text::line_and_column(text, offset);
        Self::Text { line, column }
    }
}
