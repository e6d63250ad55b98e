//! The tokens of JSON and RON. Like XML's cursor, a lexer is a plain position that can be copied.

use std::borrow::Cow;

use memchr::{memchr2, memchr3};

use super::Notation;
use crate::text::clip;
use crate::{Error, Location, Result};

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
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
}

impl<'a> Lexer<'a> {
    pub(super) fn new(notation: Notation, text: &'a str) -> Self {
        Self { text, notation, position: if text.starts_with('\u{FEFF}') { 3 } else { 0 }, start: 0 }
    }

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

    pub(super) fn token(&mut self) -> Result<Token<'a>> {
        self.skip_space()?;
        let (rest, is_ron) = (&self.text[self.start..], self.notation == Notation::Ron);
        let Some(&first) = rest.as_bytes().first() else { return Ok(Token::End) };
        self.position += 1;
        Ok(match first {
            b'{' | b'[' | b'(' => Token::Open(first),
            b'}' | b']' | b')' => Token::Close(first),
            b',' => Token::Comma,
            b':' => Token::Colon,
            b'"' => self.quoted(first)?,
            b'\'' if is_ron => self.quoted(first)?,
            b'r' if is_ron && rest[1..].trim_start_matches('#').starts_with('"') => self.raw_string(&rest[1..])?,
            _ => {
                let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b"{}[](),:\"/".contains(byte);
                self.position += rest.as_bytes()[1..].iter().take_while(|byte| !ends_word(byte)).count();
                Token::Word(&self.text[self.start..self.position])
            }
        })
    }

    /// The next token of a text whose syntax has been checked, in which commas and colons say nothing more.
    pub(super) fn next(&mut self) -> Token<'a> {
        loop {
            match self.token().unwrap_or(Token::End) {
                Token::Comma | Token::Colon => {}
                token => return token,
            }
        }
    }

    pub(super) fn peek(mut self) -> Token<'a> {
        self.next()
    }

    /// Whether a bracket opens right after the latest word, as in RON's `Name(…)`.
    pub(super) fn is_at_arguments(mut self) -> bool {
        self.notation == Notation::Ron && self.token() == Ok(Token::Open(b'('))
    }

    pub(super) fn expect_no_arguments(&self) -> Result<()> {
        if self.is_at_arguments() { Err(self.error("this takes no brackets after it")) } else { Ok(()) }
    }

    /// Whether a name and a colon come next.
    pub(super) fn is_at_key(mut self) -> bool {
        matches!(self.next(), Token::Word(_) | Token::Text(_)) && self.token() == Ok(Token::Colon)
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

    fn skip_space(&mut self) -> Result<()> {
        loop {
            let rest = self.text.as_bytes()[self.position..].trim_ascii_start();
            self.position = self.text.len() - rest.len();
            self.start = self.position;
            self.position += match rest {
                [b'/', b'/', ..] => memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', ..] => self.comment_length(rest).ok_or_else(|| self.error("this `/*` has no `*/`"))?,
                _ => return Ok(()),
            };
        }
    }

    /// RON's comments nest.
    fn comment_length(&self, comment: &[u8]) -> Option<usize> {
        let (mut length, mut depth) = (2, 1);
        while depth > 0 {
            match comment.get(length..length + 2)? {
                b"*/" => (length, depth) = (length + 2, depth - 1),
                b"/*" if self.notation == Notation::Ron => (length, depth) = (length + 2, depth + 1),
                _ => length += 1,
            }
        }
        Some(length)
    }

    fn quoted(&mut self, quote: u8) -> Result<Token<'a>> {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let mut has_escapes = false;
        loop {
            let found = bytes.get(self.position..).and_then(|rest| memchr3(quote, b'\\', b'\n', rest));
            self.position += found.ok_or_else(|| self.error("this text has no closing quote"))? + 1;
            match bytes[self.position - 1] {
                b'\\' => (self.position, has_escapes) = (self.position + 1, true),
                b'\n' if self.notation == Notation::Ron => {}
                b'\n' => {
                    let error = self.error("this text has no closing quote on its line");
                    return Err(error.with_hint("write `\\n` for a line break"));
                }
                _ => return Ok(Token::Text(Quoted { raw: &self.text[start..self.position - 1], has_escapes })),
            }
        }
    }

    /// RON's `r#"…"#`, from after the `r`.
    fn raw_string(&mut self, rest: &'a str) -> Result<Token<'a>> {
        let (hashes, content) = rest.split_once('"').unwrap_or_default();
        let length =
            content.find(&format!("\"{hashes}")).ok_or_else(|| self.error("this text has no closing quote"))?;
        self.position += length + 2 * (hashes.len() + 1);
        Ok(Token::Text(Quoted { raw: &content[..length], has_escapes: false }))
    }
}

impl<'a> Quoted<'a> {
    /// The text that it stands for, or `None` if an escape is unknown. A line break in it is LF, however it was saved.
    pub(super) fn unescaped(self) -> Option<Cow<'a, str>> {
        let raw = if self.raw.contains('\r') { self.raw.replace("\r\n", "\n").into() } else { Cow::from(self.raw) };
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
