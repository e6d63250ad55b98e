//! The tokens of JSON and RON. Like XML's cursor, a lexer is a plain position that can be copied.

use std::borrow::Cow;

use memchr::memchr2;

use super::Notation;
use crate::text::clip;
use crate::walk::fields::is_same_name;
use crate::{Error, Location, Result};

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    pub(super) text: &'a str,
    pub(super) notation: Notation,
    pub(super) position: usize,
    /// Where the latest token starts.
    pub(super) start: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Open(u8),
    Close(u8),
    Comma,
    Colon,
    Text(Quoted<'a>),
    /// A number, a keyword or a name.
    Word(&'a str),
    End,
}

/// What stands between quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Quoted<'a> {
    pub(super) raw: &'a str,
    has_escapes: bool,
    has_returns: bool,
}

impl<'a> Lexer<'a> {
    #[inline]
    pub(super) fn new(notation: Notation, text: &'a str) -> Self {
        Self { text, notation, position: if text.starts_with('\u{FEFF}') { 3 } else { 0 }, start: 0 }
    }

    #[inline]
    pub(super) fn moved_to(self, position: usize) -> Self {
        Self { position, ..self }
    }

    pub(super) fn location(&self, offset: usize) -> Location {
        Location::in_text(self.text, offset)
    }

    /// An error at the latest token.
    #[cold]
    pub(super) fn error(self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.location(self.start))
    }

    /// The error for meeting the latest token where `expected` should be.
    #[cold]
    pub(super) fn unexpected(self, expected: impl std::fmt::Display) -> Error {
        match &self.text[self.start..self.position] {
            "" => self.error(format!("expected {expected}, found the end of the file")),
            found => self.error(format!("expected {expected}, found `{}`", clip(found))),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn token(&mut self) -> Result<Token<'a>> {
        self.skip_space()?;
        self.token_here()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn token_here(&mut self) -> Result<Token<'a>> {
        self.start = self.position;
        let Some(&first) = self.rest().first() else { return Ok(Token::End) };
        self.position += 1;
        Ok(match first {
            b'"' => self.quoted(first)?,
            b',' => Token::Comma,
            b':' => Token::Colon,
            b'{' | b'[' | b'(' => Token::Open(first),
            b'}' | b']' | b')' => Token::Close(first),
            b'\'' if self.is_ron() => self.quoted(first)?,
            b'r' if self.is_ron() && self.text[self.position..].trim_start_matches('#').starts_with('"') => {
                let (text, length) = self.raw_string(&self.text[self.position..])?;
                self.position += length;
                Token::Text(text)
            }
            _ => {
                self.position = self.start;
                Token::Word(self.take_word())
            }
        })
    }

    #[inline(always)]
    pub(super) fn is_ron(&self) -> bool {
        self.notation == Notation::Ron
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    /// Moves to the next token of a text whose syntax has been checked, in which commas and colons say nothing more.
    /// Gives its first byte, or 0 at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance(&mut self) -> u8 {
        loop {
            let first = self.skip_all(BLANKS | const { set_of(b",:") });
            if first != b'/' || !self.is_at_comment() || self.skip_comment().is_err() {
                return first;
            }
        }
    }

    /// The byte at the position, or 0 at the end.
    #[inline(always)]
    pub(super) fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    /// Steps over the bytes that are in `set`, and gives the next, or 0 at the end.
    #[inline(always)]
    fn skip_all(&mut self, set: u64) -> u8 {
        let (bytes, mut position) = (self.text.as_bytes(), self.position);
        let next = loop {
            let Some(&byte) = bytes.get(position) else { break 0 };
            if byte >= 64 || set >> byte & 1 == 0 {
                break byte;
            }
            position += 1;
            if byte == b'\n' {
                position = behind_indentation(bytes, position);
            }
        };
        self.position = position;
        next
    }

    /// The next token of a checked text.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(&mut self) -> Token<'a> {
        self.advance();
        self.token_here().unwrap_or(Token::End)
    }

    pub(super) fn peek(mut self) -> Token<'a> {
        self.next()
    }

    /// Takes the key `name` of a checked text, if it comes next as it is usually spelt.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_key(&mut self, name: &str) -> bool {
        let quotes = usize::from(!self.is_ron());
        let Some(spelt) = self.rest().get(..name.len() + 2 * quotes + 1) else { return false };
        let is_next = match (spelt, self.notation) {
            ([b'"', key @ .., b'"', b':'], Notation::Json) | ([key @ .., b':'], Notation::Ron) => {
                is_same_name(key, name.as_bytes())
            }
            _ => false,
        };
        if is_next {
            self.position += spelt.len();
        }
        is_next
    }

    /// Takes the text whose opening quote is at the position, if it has no escape and no control character.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_plain_text(&mut self) -> Option<&'a str> {
        let start = self.position + 1;
        let inside = &self.text.as_bytes()[start..];
        let length = plain_length(inside, b'"');
        if inside.get(length) != Some(&b'"') {
            return None;
        }
        self.position = start + length + 1;
        self.text.get(start..start + length)
    }

    /// Takes the word that starts at the position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_word(&mut self) -> &'a str {
        let start = self.position;
        self.position += 1 + self.rest()[1..].iter().take_while(|&&byte| !ENDS_WORD[usize::from(byte)]).count();
        &self.text[start..self.position]
    }

    /// Takes the bracket `opener` if it is the next token of a checked text.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_opener(&mut self, opener: u8) -> bool {
        let is_next = self.advance() == opener;
        if is_next {
            self.position += 1;
        }
        is_next
    }

    /// Whether a bracket opens right after the latest word, as in RON's `Name(…)`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_at_arguments(mut self) -> bool {
        self.is_ron() && self.take(b'(')
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn expect_no_arguments(&self) -> Result<()> {
        if self.is_at_arguments() { Err(self.error("this takes no brackets after it")) } else { Ok(()) }
    }

    /// Whether a name and a colon come next.
    pub(super) fn is_at_key(mut self) -> bool {
        matches!(self.next(), Token::Word(_) | Token::Text(_)) && self.take(b':')
    }

    /// Takes `mark` if it is the next token.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take(&mut self, mark: u8) -> bool {
        let is_next = self.byte() == mark || self.skip_space().is_ok_and(|first| first == mark);
        if is_next {
            self.position += 1;
        }
        is_next
    }

    /// Steps over one value of a checked text.
    pub(super) fn skip_value(&mut self) {
        let mut depth = 0_usize;
        loop {
            // Inside JSON's brackets, only these can change where the value ends.
            if depth > 0 && self.notation == Notation::Json {
                let matters = |byte: &u8| matches!(byte, b'{' | b'}' | b'[' | b']' | b'"' | b'/');
                self.position += self.text.as_bytes()[self.position..].iter().position(matters).unwrap_or(0);
            }
            match self.next() {
                Token::Open(_) => depth += 1,
                Token::Close(_) => depth = depth.saturating_sub(1),
                Token::Word(_) if depth == 0 && self.is_at_arguments() => continue,
                Token::End => return,
                _ => {}
            }
            if depth == 0 {
                return;
            }
        }
    }

    /// Moves to the next token, and gives its first byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn skip_space(&mut self) -> Result<u8> {
        loop {
            let first = self.skip_all(BLANKS);
            if first != b'/' || !self.is_at_comment() {
                return Ok(first);
            }
            self.skip_comment()?;
        }
    }

    #[inline(always)]
    fn is_at_comment(&self) -> bool {
        matches!(self.rest(), [b'/', b'/' | b'*', ..])
    }

    #[inline(always)]
    fn skip_comment(&mut self) -> Result<()> {
        self.position += Self { start: self.position, ..*self }.comment_length()?;
        Ok(())
    }

    /// RON's comments nest.
    fn comment_length(self) -> Result<usize> {
        let comment = self.rest();
        if comment.starts_with(b"//") {
            return Ok(memchr2(b'\n', b'\r', comment).unwrap_or(comment.len()));
        }
        let (mut length, mut depth) = (2, 1);
        while depth > 0 {
            match comment.get(length..length + 2).ok_or_else(|| self.error("this `/*` has no `*/`"))? {
                b"*/" => (length, depth) = (length + 2, depth - 1),
                b"/*" if self.is_ron() => (length, depth) = (length + 2, depth + 1),
                _ => length += 1,
            }
        }
        Ok(length)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quoted(&mut self, quote: u8) -> Result<Token<'a>> {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let (mut end, mut has_escapes, mut has_returns) = (start, false, false);
        loop {
            end += plain_length(bytes.get(end..).unwrap_or_default(), quote);
            match bytes.get(end) {
                Some(&byte) if byte == quote => break,
                Some(b'\\') => (end, has_escapes) = (end + 1, true),
                Some(b'\r') => has_returns = true,
                Some(b'\n') if !self.is_ron() => {
                    let error = self.error("this text has no closing quote on its line");
                    return Err(error.with_hint("write `\\n` for a line break"));
                }
                Some(_) => {}
                None => return Err(self.error("this text has no closing quote")),
            }
            end += 1;
        }
        self.position = end + 1;
        Ok(Token::Text(Quoted { raw: &self.text[start..end], has_escapes, has_returns }))
    }

    /// RON's `r#"…"#`, from after the `r`, and its length there.
    fn raw_string(self, rest: &'a str) -> Result<(Quoted<'a>, usize)> {
        let (hashes, content) = rest.split_once('"').unwrap_or_default();
        let length =
            content.find(&format!("\"{hashes}")).ok_or_else(|| self.error("this text has no closing quote"))?;
        Ok((Quoted { raw: &content[..length], has_escapes: false, has_returns: true }, length + 2 * (hashes.len() + 1)))
    }
}

impl<'a> Quoted<'a> {
    /// The text that it stands for, or `None` if an escape is unknown. A line break in it is LF, however it was saved.
    #[inline]
    pub(super) fn unescaped(self) -> Option<Cow<'a, str>> {
        if self.has_escapes || self.has_returns { self.rewritten() } else { Some(self.raw.into()) }
    }

    fn rewritten(self) -> Option<Cow<'a, str>> {
        let raw = if self.has_returns { self.raw.replace("\r\n", "\n").into() } else { Cow::from(self.raw) };
        if !self.has_escapes {
            return Some(raw);
        }
        let (mut text, mut rest) = (String::new(), &*raw);
        while let Some((before, after)) = rest.split_once('\\') {
            let (character, after) = escape(after)?;
            text += before;
            text.push(character);
            rest = after;
        }
        Some((text + rest).into())
    }
}

/// Steps over pairs of spaces, which are half of a file. Counting them with no branch takes fewer instructions but
/// more time, since the next token must then wait for the count.
#[inline(always)]
fn behind_indentation(bytes: &[u8], mut position: usize) -> usize {
    while let Some(line) = bytes[position..].first_chunk::<16>() {
        for pair in line.as_chunks().0 {
            if pair != b"  " {
                return position;
            }
            position += 2;
        }
    }
    position
}

/// Whether a token that starts with `first` ends a group.
#[inline]
pub(super) fn is_end(first: u8) -> bool {
    matches!(first, b'}' | b']' | b')' | 0)
}

const BLANKS: u64 = set_of(b" \t\n\r\x0C");

/// A bit for each of these bytes, which are below 64.
const fn set_of(bytes: &[u8]) -> u64 {
    match bytes {
        [first, rest @ ..] => 1 << *first | set_of(rest),
        [] => 0,
    }
}

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

static ENDS_WORD: [bool; 256] = {
    let (mut table, mut marks) = ([false; 256], b" \t\n\r\x0C{}[](),:\"/".as_slice());
    while let [mark, rest @ ..] = marks {
        (table[*mark as usize], marks) = (true, rest);
    }
    table
};

/// How many bytes certainly come before a quote, a backslash or a control character. Most texts are too short for a
/// call of `memchr` to pay.
#[cfg_attr(not(debug_assertions), inline(always))]
fn plain_length(bytes: &[u8], quote: u8) -> usize {
    let below = |eight: u64, limit: u64| eight.wrapping_sub(limit * EACH_BYTE) & !eight & (0x80 * EACH_BYTE);
    let equal = |eight: u64, byte: u8| below(eight ^ (u64::from(byte) * EACH_BYTE), 1);
    let mut length = 0;
    for &eight in bytes.as_chunks().0 {
        let eight = u64::from_le_bytes(eight);
        let found = equal(eight, quote) | equal(eight, b'\\') | below(eight, 0x20);
        if found != 0 {
            return length + found.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length
}

/// The character of the escape that `text` starts with, and what follows it.
fn escape(text: &str) -> Option<(char, &str)> {
    fn hex((digits, rest): (&str, &str)) -> Option<(u32, usize)> {
        let is_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        Some((u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?, rest.len()))
    }
    let (letter, rest) = text.split_at_checked(1)?;
    let (code, left) = match letter {
        "u" if let Some(braced) = rest.strip_prefix('{') => hex(braced.split_once('}')?)?,
        "u" => match hex(rest.split_at_checked(4)?)? {
            (high @ 0xD800..0xDC00, _) => {
                let (low, left) = hex(rest[4..].strip_prefix("\\u")?.split_at_checked(4)?)?;
                (char::decode_utf16([high as u16, low as u16]).next()?.ok()?.into(), left)
            }
            other => other,
        },
        "x" => hex(rest.split_at_checked(2)?)?,
        _ => (b"\"'\\/\x08\x0C\n\r\t\0"["\"'\\/bfnrt0".find(letter)?].into(), rest.len()),
    };
    Some((char::from_u32(code)?, &text[text.len() - left..]))
}
