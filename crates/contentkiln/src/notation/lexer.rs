//! The tokens of JSON and RON. Like XML's cursor, a lexer is a plain position that can be copied.

use std::borrow::Cow;

use memchr::memchr2;

use super::Notation;
use crate::scan::{is_same_name, plain_length, set_of, skip_all};
use crate::text::clip;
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
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.location(self.start))
    }

    /// The error for meeting the latest token where `expected` should be.
    #[cold]
    pub(super) fn unexpected(&self, expected: impl std::fmt::Display) -> Error {
        match &self.text[self.start..self.position] {
            "" => self.error(format!("expected {expected}, found the end of the file")),
            found => self.error(format!("expected {expected}, found `{}`", clip(found))),
        }
    }

    /// The error for the token that comes next.
    #[cold]
    pub(super) fn expected(&self, what: impl std::fmt::Display) -> Error {
        let mut ahead = *self;
        ahead.token().err().unwrap_or_else(|| ahead.unexpected(what))
    }

    pub(super) fn expect_end(&mut self) -> Result<()> {
        if self.token()? == Token::End { Ok(()) } else { Err(self.unexpected("the end of the file")) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn token(&mut self) -> Result<Token<'a>> {
        self.skip_space();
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
            b'/' if self.byte() == b'*' => return Err(self.error("this `/*` has no `*/`")),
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
        self.skip(BLANKS | const { set_of(b",:") })
    }

    /// Moves to the next token, and gives its first byte, or 0 at the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn skip_space(&mut self) -> u8 {
        self.skip(BLANKS)
    }

    /// The byte at the position, or 0 at the end.
    #[inline(always)]
    pub(super) fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    /// Steps over comments and the bytes that are in `set`. It stops at a comment that has no end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip(&mut self, set: u64) -> u8 {
        loop {
            let first;
            (self.position, first) = skip_all(self.text.as_bytes(), self.position, set);
            match first {
                b'/' if let Some(length) = comment_length(self.rest(), self.notation) => self.position += length,
                _ => return first,
            }
        }
    }

    /// The next token of a checked text.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(&mut self) -> Token<'a> {
        self.advance();
        self.token_here().unwrap_or(Token::End)
    }

    /// Takes the key `name` and its colon, if they are at the position and spelt as usual.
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
        let length = plain_length(inside, *b"\"\\");
        if inside.get(length) != Some(&b'"') {
            return None;
        }
        self.position = start + length + 1;
        self.text.get(start..start + length)
    }

    /// Takes the word that starts at the position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_word(&mut self) -> &'a str {
        self.start = self.position;
        self.position += 1 + self.rest()[1..].iter().take_while(|&&byte| !ENDS_WORD[usize::from(byte)]).count();
        &self.text[self.start..self.position]
    }

    /// Whether `first` opens a group.
    #[inline(always)]
    pub(super) fn is_opener(&self, first: u8) -> bool {
        matches!(first, b'{' | b'[') || (first == b'(' && self.is_ron())
    }

    /// Takes the opening bracket at the position, moves to the next token, and gives the bracket that must close it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_opener(&mut self) -> u8 {
        let opener = self.byte();
        self.position += 1;
        self.skip_space();
        if opener == b'(' { b')' } else { opener + 2 }
    }

    /// Whether a bracket opens right after the latest word, as in RON's `Name(…)`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_at_arguments(&self) -> bool {
        self.is_ron() && self.moved_to(self.position).take(b'(')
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
        let is_next = self.byte() == mark || self.skip_space() == mark;
        if is_next {
            self.position += 1;
        }
        is_next
    }

    /// Takes the colon or the comma that must come next, and moves to the token behind it. The last item of a group
    /// needs no comma.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_separator(&mut self, mark: u8) -> Result<()> {
        if self.take(mark) {
            self.skip_space();
        } else if mark != b',' || !is_end(self.byte()) {
            return Err(self.expected(format_args!("`{}`", char::from(mark))));
        }
        Ok(())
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quoted(&mut self, quote: u8) -> Result<Token<'a>> {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let (mut end, mut has_escapes, mut has_returns) = (start, false, false);
        loop {
            end += plain_length(bytes.get(end..).unwrap_or_default(), [quote, b'\\']);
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

/// The length of the whole comment that `text` starts with. RON's comments nest.
#[cold]
fn comment_length(text: &[u8], notation: Notation) -> Option<usize> {
    if text.starts_with(b"//") {
        return Some(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    }
    let (mut rest, mut depth) = (text.strip_prefix(b"/*")?, 1);
    while depth > 0 {
        match rest.split_first_chunk()? {
            (b"*/", behind) => (rest, depth) = (behind, depth - 1),
            (b"/*", behind) if notation == Notation::Ron => (rest, depth) = (behind, depth + 1),
            _ => rest = &rest[1..],
        }
    }
    Some(text.len() - rest.len())
}

/// Whether a token that starts with `first` ends a group.
#[inline]
pub(super) fn is_end(first: u8) -> bool {
    matches!(first, b'}' | b']' | b')' | 0)
}

const BLANKS: u64 = set_of(b" \t\n\r\x0C");

static ENDS_WORD: [bool; 256] = {
    let (mut table, mut marks) = ([false; 256], b" \t\n\r\x0C{}[](),:\"/".as_slice());
    while let [mark, rest @ ..] = marks {
        (table[*mark as usize], marks) = (true, rest);
    }
    table
};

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
