//! The words of a `.x` file, whether it is text or binary. Separators and GUIDs are dropped.

use contentkiln::{Location, MemoryBudget};

use super::object::Object;
use crate::model::import::undecodable_name;
use crate::model::scene::too_large;
use crate::{Diagnostic, Result};

pub(super) enum Token<'a> {
    Open,
    Close,
    /// A name or, in text, a number.
    Word(&'a str),
    Text(&'a str),
    Numbers(Vec<f64>),
}

/// A file's content after any unpacking, header included.
#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Text(&'a str),
    Binary { bytes: &'a [u8], has_doubles: bool },
}

impl Body<'_> {
    pub(super) fn error(self, offset: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location(offset))
    }

    pub(super) fn location(self, offset: usize) -> Location {
        match self {
            Self::Text(text) => Location::in_text(text, offset),
            Self::Binary { .. } => Location::Byte { offset },
        }
    }
}

pub(super) struct Tokens<'a> {
    pub(super) body: Body<'a>,
    /// Where the latest token starts.
    pub(super) start: usize,
    offset: usize,
    budget: MemoryBudget,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(body: Body<'a>, budget: MemoryBudget) -> Self {
        Self { body, start: super::HEADER_SIZE, offset: super::HEADER_SIZE, budget }
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.body.error(self.start, message)
    }

    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>> {
        let token = self.next_uncounted()?;
        let bytes = match &token {
            Some(Token::Open | Token::Text(_)) => size_of::<Object>(),
            Some(Token::Numbers(numbers)) => size_of_val(&numbers[..]),
            _ => size_of::<f64>(),
        };
        let charged = self.budget.charge(bytes, "the file's objects");
        charged.map_err(|error| too_large(error).at(self.body.location(self.start)))?;
        Ok(token)
    }

    /// For tokens that are passed over, and so take no memory.
    pub(super) fn next_uncounted(&mut self) -> Result<Option<Token<'a>>> {
        match self.body {
            Body::Text(text) => self.next_in_text(text),
            Body::Binary { bytes, has_doubles } => self.next_in_binary(bytes, has_doubles),
        }
    }

    fn next_in_text(&mut self, text: &'a str) -> Result<Option<Token<'a>>> {
        let is_separator = |byte: u8| byte <= b' ' || byte == b';' || byte == b',';
        loop {
            self.start = self.offset;
            let rest = &text[self.offset..];
            let closing = |end: char| rest[1..].find(end).ok_or_else(|| self.error(format!("the `{end}` is missing")));
            let (length, token) = match rest.as_bytes() {
                [] => return Ok(None),
                [byte, ..] if is_separator(*byte) => (1, None),
                [b'#', ..] | [b'/', b'/', ..] => (rest.find(['\n', '\r']).unwrap_or(rest.len()), None),
                [b'<', ..] => (closing('>')? + 2, None),
                [b'{', ..] => (1, Some(Token::Open)),
                [b'}', ..] => (1, Some(Token::Close)),
                [b'"', ..] => closing('"').map(|length| (length + 2, Some(Token::Text(&rest[1..=length]))))?,
                bytes => {
                    let end = bytes.iter().position(|&byte| is_separator(byte) || b"{}\"<".contains(&byte));
                    let word = &rest[..end.unwrap_or(rest.len())];
                    (word.len(), Some(Token::Word(word)))
                }
            };
            self.offset += length;
            if token.is_some() {
                return Ok(token);
            }
        }
    }

    fn next_in_binary(&mut self, bytes: &'a [u8], has_doubles: bool) -> Result<Option<Token<'a>>> {
        fn numbers<const N: usize>(bytes: &[u8], convert: fn([u8; N]) -> f64) -> Token<'static> {
            Token::Numbers(bytes.as_chunks().0.iter().map(|&number| convert(number)).collect())
        }
        let integer = |number| u32::from_le_bytes(number).into();
        while let Some(&kind) = bytes[self.offset..].first_chunk() {
            self.start = self.offset;
            self.offset += 2;
            return Ok(Some(match u16::from_le_bytes(kind) {
                1 => Token::Word(self.take_text(bytes)?),
                2 => Token::Text(self.take_text(bytes)?),
                3 => numbers(self.take(bytes, 4)?, integer),
                6 => numbers(self.take_list(bytes, 4)?, integer),
                7 if has_doubles => numbers(self.take_list(bytes, 8)?, f64::from_le_bytes),
                7 => numbers(self.take_list(bytes, 4)?, |number| f32::from_le_bytes(number).into()),
                10 => Token::Open,
                11 => Token::Close,
                31 => Token::Word("template"),
                5 => {
                    self.take(bytes, 16)?;
                    continue;
                }
                // Padding, punctuation, and the keywords inside templates.
                0 | 12..=20 | 40..=52 => continue,
                other => return Err(self.error(format!("{other} is not a token of a binary .x file"))),
            }));
        }
        Ok(None)
    }

    fn take(&mut self, bytes: &'a [u8], size: usize) -> Result<&'a [u8]> {
        let taken = bytes[self.offset..].get(..size).ok_or_else(|| self.error("the file is cut short here"))?;
        self.offset += size;
        Ok(taken)
    }

    fn take_text(&mut self, bytes: &'a [u8]) -> Result<&'a str> {
        let text = self.take_list(bytes, 1)?;
        str::from_utf8(text).map_err(|error| {
            let offset = self.offset - text.len() + error.valid_up_to();
            undecodable_name(&String::from_utf8_lossy(text)).at(Location::Byte { offset })
        })
    }

    fn take_list(&mut self, bytes: &'a [u8], item_size: usize) -> Result<&'a [u8]> {
        let count: u32 = bytemuck::pod_read_unaligned(self.take(bytes, 4)?);
        self.take(bytes, (count as usize).saturating_mul(item_size))
    }
}
