//! Text as people save it, and help for what they mistype.

use std::any::Any;
use std::borrow::Cow;

mod encoding;
mod suggest;

pub use encoding::{Comments, decode, decode_with_comments};
pub use suggest::did_you_mean;

/// The line and column, both from 1, of a byte offset. Lines end in LF, CRLF or CR.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', before.as_bytes())
        .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
    let (line, start) = ends.fold((1, 0), |(line, _), end| (line + 1, end + 1));
    (line, before[start..].chars().count() + 1)
}

/// The lines of `text` without their ends, numbered as [`line_and_column`] numbers them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (line, end) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
        let is_over = rest.is_empty();
        rest = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
        (!is_over).then_some(line)
    })
}

/// What a caught panic said.
pub fn of_panic(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| payload.downcast_ref().copied()).unwrap_or("no message")
}

/// Shortens text from a file to a length that suits a message.
pub fn clip(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_line_ends_count_once() {
        let text = "a\r\nb\rc\néd";
        assert_eq!(line_and_column(text, text.len() - 1), (4, 2));
        assert_eq!(lines(text).collect::<Vec<_>>(), ["a", "b", "c", "éd"]);
    }
}
