//! Turning bytes into text, in the encoding that the file itself names.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, Location, Result};

const HOW_TO_SAVE: &str = "save the file as UTF-8; most editors offer that under Save As, as Encoding";

/// Decodes what a byte order mark or an XML declaration names, and otherwise UTF-8.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    decode_with_comments(bytes, Comments::Read)
}

/// The comments of a format, as far as its own tool passes over their bytes without decoding them.
#[derive(Clone, Copy)]
pub enum Comments {
    /// There are none, or they are decoded like the rest.
    Read,
    /// Lines that start with this mark.
    WholeLines(&'static str),
    /// From one of these marks to the end of the line, outside double quotes.
    ToLineEnd(&'static [&'static str]),
    /// `//` and `/* */`, outside double quotes.
    C,
}

/// Like [`decode`], but a byte in a comment that does not decode becomes U+FFFD.
pub fn decode_with_comments(bytes: &[u8], comments: Comments) -> Result<Cow<'_, str>> {
    let (text, encoding, has_errors) = declared_encoding(bytes).unwrap_or(UTF_8).decode(bytes);
    // Zero bytes are valid UTF-8, so they would otherwise get a parser's message, which cannot name the cause.
    if let Some(offset) = text.bytes().take(2).position(|byte| byte == 0) {
        let error = Error::new("the text starts with zero bytes, as UTF-32 does, and UTF-16 with no byte order mark");
        return Err(refusal(error, &text, offset));
    }
    if has_errors && let Some(offset) = comments.first_replacement_outside(&text) {
        return Err(refusal(Error::new(format!("this byte is not valid {}", encoding.name())), &text, offset));
    }
    Ok(text)
}

fn refusal(error: Error, text: &str, offset: usize) -> Error {
    error.with_code("encoding").with_hint(HOW_TO_SAVE).at(Location::in_text(text, offset))
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    let label = rest.split(['"', '\'']).nth(1)?;
    // The library would take this for Windows-1252, and so guess at bytes that ASCII does not have.
    if label.eq_ignore_ascii_case("us-ascii") {
        return None;
    }
    // A declaration that can be read as ASCII is not UTF-16, whatever it says.
    Some(Encoding::for_label(label.as_bytes())?.output_encoding())
}

impl Comments {
    fn first_replacement_outside(self, text: &str) -> Option<usize> {
        let (mut offset, mut is_quoted, mut starts_line) = (0, false, true);
        while let Some(character) = text[offset..].chars().next() {
            if !is_quoted && let Some(length) = self.length_at_start(&text[offset..], starts_line) {
                offset += length;
                continue;
            }
            match character {
                char::REPLACEMENT_CHARACTER => return Some(offset),
                '\n' | '\r' => (is_quoted, starts_line) = (false, true),
                ' ' | '\t' => {}
                _ => (is_quoted, starts_line) = (is_quoted != (character == '"'), false),
            }
            offset += character.len_utf8();
        }
        None
    }

    /// The length of the comment that `rest` starts with.
    fn length_at_start(self, rest: &str, starts_line: bool) -> Option<usize> {
        let is_line_comment = match self {
            Self::Read => false,
            Self::WholeLines(mark) => starts_line && rest.starts_with(mark),
            Self::ToLineEnd(marks) => marks.iter().any(|mark| rest.starts_with(mark)),
            Self::C if rest.starts_with("/*") => return Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            Self::C => rest.starts_with("//"),
        };
        is_line_comment.then(|| rest.find(['\n', '\r']).unwrap_or(rest.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    fn place_of_error(bytes: &[u8], comments: Comments) -> Option<(usize, usize)> {
        match decode_with_comments(bytes, comments).err()?.location() {
            Some(Location::Text { line, column }) => Some((line, column)),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_mark_or_a_declaration_names_the_encoding() {
        let marked = "\u{FEFF}é.png";
        for bytes in [marked.into(), utf16(marked, u16::to_le_bytes), utf16(marked, u16::to_be_bytes)] {
            assert_eq!(decode(&bytes).unwrap(), "é.png");
        }
        assert!(decode(b"<?xml version='1.0' encoding='windows-1251'?><a>\xCF</a>").unwrap().ends_with("<a>П</a>"));
    }

    #[test]
    fn no_encoding_is_guessed() {
        assert_eq!(place_of_error(b"<?xml version='1.0' encoding='US-ASCII'?>\n\xE9", Comments::Read), Some((2, 1)));
        assert_eq!(place_of_error(b"Caf\xC3\xA9\n<!-- \xA9 -->", Comments::Read), Some((2, 6)));
        assert_eq!(place_of_error(b"<?xml version='1.0' encoding='utf-8'?>\n<a>\xE9", Comments::Read), Some((2, 4)));
        for bytes in [utf16("ab", u16::to_le_bytes), utf16("ab", u16::to_be_bytes), b"\xFF\xFE\0\0a\0\0\0".into()] {
            assert!(decode(&bytes).unwrap_err().message().contains("UTF-16 with no byte order mark"));
        }
    }

    #[test]
    fn only_comments_may_hold_bytes_that_do_not_decode() {
        assert_eq!(place_of_error(b" # \xA9\r/build:a#\xE9", Comments::WholeLines("#")), Some((2, 10)));
        assert_eq!(place_of_error(b"v 1 # \xA9\no \"#\xE9\"", Comments::ToLineEnd(&["#"])), Some((2, 5)));
        assert_eq!(place_of_error(b"/*/ \xA9\n\xA9 */ a; // \xA9", Comments::C), None);
        assert_eq!(place_of_error(b"/* \xA9 */\xA9", Comments::C), Some((1, 8)));
    }
}
