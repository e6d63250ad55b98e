//! A line of a schema file: words, which are JSON strings unless they are plain, and perhaps `=` and a JSON value.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::str::FromStr;

use crate::text::clip;
use crate::{Error, Location, Result, json};

/// What is left to read of one line.
pub(super) struct Words<'a> {
    text: &'a str,
    rest: &'a str,
    /// The offset in the file of the latest word.
    pub(super) start: usize,
}

impl<'a> Words<'a> {
    /// The lines of `text`, but for blank ones and comments.
    pub(super) fn of_lines(text: &'a str) -> impl Iterator<Item = Self> {
        let lines = text.split(['\n', '\r']).map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(move |rest| Self { text, rest, start: 0 })
    }

    fn move_to_word(&mut self) {
        self.rest = self.rest.trim_start();
        self.start = self.rest.as_ptr().addr() - self.text.as_ptr().addr();
    }

    /// The next word, unless the line or its words end here.
    pub(super) fn next(&mut self) -> Result<Option<Cow<'a, str>>> {
        self.move_to_word();
        if self.rest.is_empty() || self.rest.starts_with('=') {
            return Ok(None);
        }
        if !self.rest.starts_with('"') {
            let (word, rest) = self.rest.split_at(self.rest.find(char::is_whitespace).unwrap_or(self.rest.len()));
            self.rest = rest;
            return Ok(Some(word.into()));
        }
        let mut is_escaped = false;
        let length = self.rest[1..].find(|mark| {
            let is_end = mark == '"' && !is_escaped;
            is_escaped = mark == '\\' && !is_escaped;
            is_end
        });
        let (quoted, rest) =
            self.rest.split_at(length.ok_or_else(|| self.error("this text has no closing quote"))? + 2);
        self.rest = rest;
        json::from_str::<String>(quoted).map(|word| Some(word.into())).map_err(|error| self.error(error.message()))
    }

    /// The next word, which must be there.
    pub(super) fn expect(&mut self, what: &str) -> Result<String> {
        self.next()?.map(Cow::into_owned).ok_or_else(|| self.error(format!("expected {what}")))
    }

    pub(super) fn number<N: FromStr>(&mut self) -> Result<N> {
        let word = self.expect("a number")?;
        word.parse().map_err(|_| self.error(format!("`{}` is not a number that fits here", clip(&word))))
    }

    /// All that follows `=`, if that comes next.
    pub(super) fn value(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start().strip_prefix('=')?;
        self.move_to_word();
        Some(self.rest).inspect(|_| self.rest = &self.rest[self.rest.len()..])
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.move_to_word();
        if self.rest.is_empty() { Ok(()) } else { Err(self.error("expected the end of the line")) }
    }

    /// An error at the latest word.
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        self.locate(Error::new(message))
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        error.moved_to(Location::in_text(self.text, self.start))
    }

    /// The error for a `word` that is none of `known`.
    pub(super) fn unknown(&self, word: &str, known: &[&str]) -> Error {
        self.error(format!("`{}` has no meaning here", clip(word))).suggesting(word, known)
    }
}

/// Writes lines.
#[derive(Default)]
pub(super) struct Printer(pub(super) String);

impl Printer {
    /// Starts a line. `start` is its indentation and keyword.
    pub(super) fn line(&mut self, start: &str) -> &mut Self {
        self.0.extend(["\n", start]);
        self
    }

    pub(super) fn word(&mut self, word: impl Display) -> &mut Self {
        let word = word.to_string();
        let is_odd = |mark: char| mark.is_whitespace() || mark.is_control() || "\"=".contains(mark);
        if !word.is_empty() && !word.contains(is_odd) {
            self.0.extend([" ", &word]);
            return self;
        }
        self.0 += " \"";
        for mark in word.chars() {
            match mark {
                '"' | '\\' => self.0.extend(['\\', mark]),
                '\0'..' ' => _ = write!(self.0, "\\u{:04x}", u32::from(mark)),
                _ => self.0.push(mark),
            }
        }
        self.0.push('"');
        self
    }

    pub(super) fn flag(&mut self, word: &str, is_set: bool) -> &mut Self {
        if is_set { self.word(word) } else { self }
    }

    /// `keyword` before each of `values`.
    pub(super) fn options(&mut self, keyword: &str, values: impl IntoIterator<Item = impl Display>) -> &mut Self {
        for value in values {
            self.word(keyword).word(value);
        }
        self
    }

    /// A line for each of `values`.
    pub(super) fn lines(&mut self, start: &str, values: impl IntoIterator<Item = impl Display>) -> &mut Self {
        for value in values {
            self.line(start).word(value);
        }
        self
    }
}
