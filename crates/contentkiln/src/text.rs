//! Text as people save it, and help for what they mistype. Shared by this project's crates.

use std::any::Any;
use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Location, Result};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, or what an XML declaration names.
///
/// Other bytes are taken as Windows-1252, which is what Notepad calls ANSI in the West, unless a
/// mark or a declaration says that they are Unicode.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        return Err(Error::new("the file is UTF-32").with_hint("save it as UTF-8"));
    }
    let (stated, body) = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => (Some(encoding), &bytes[mark..]),
        None => (unmarked_utf16(bytes).or_else(|| declared_encoding(bytes)), bytes),
    };
    let encoding = stated.unwrap_or(UTF_8);
    if let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(body) {
        return Ok(text);
    }
    if stated.is_none() {
        return Ok(WINDOWS_1252.decode_without_bom_handling(body).0);
    }
    let lossy = encoding.decode_without_bom_handling(body).0;
    let offset = lossy.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    Err(Error::new(format!("the file says that it is {}, but this character is not", encoding.name()))
        .with_hint("save the file as UTF-8")
        .at(Location::in_text(&lossy, offset)))
}

/// Every format read here starts with ASCII, so in UTF-16 one of the first two bytes is zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let label = rest.split(['"', '\'']).nth(1)?;
    // A declaration that can be read as ASCII is not UTF-16, whatever it says.
    Some(Encoding::for_label(label.as_bytes())?.output_encoding())
}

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

/// "did you mean `x`?" for the name among `known` that is nearest to `typed`, if one is near.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let typed = clip(typed).to_lowercase();
    let allowed = typed.chars().count().div_ceil(3);
    known
        .into_iter()
        .map(|name| (strsim::osa_distance(&typed, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| format!("did you mean `{}`?", name.as_ref()))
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
    fn every_encoding_gives_the_same_text() {
        let text = "/build:é.png";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            b"/build:\xE9.png".to_vec(),
            little,
            big,
        ] {
            assert_eq!(decode(&bytes).unwrap(), text);
        }
    }

    #[test]
    fn a_false_declaration_is_an_error_at_the_character() {
        let error = decode(b"<?xml version='1.0' encoding='utf-8'?>\n<a>\xE9</a>").unwrap_err();
        assert_eq!(error.location(), Some(Location::Text { line: 2, column: 4 }));
    }

    #[test]
    fn all_line_ends_count_once() {
        let text = "a\r\nb\rc\néd";
        assert_eq!(line_and_column(text, text.len() - 1), (4, 2));
        assert_eq!(lines(text).collect::<Vec<_>>(), ["a", "b", "c", "éd"]);
    }
}
