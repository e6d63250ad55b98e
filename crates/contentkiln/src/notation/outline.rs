//! A first pass over JSON or RON, which checks the syntax and finds what may be needed before it is reached.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::lexer::{Lexer, Token};
use super::{ID, RESERVED};
use crate::text::clip;
use crate::{Error, MAX_NESTING, Result};

/// A level of values can take several brackets, as a shared object in a dictionary's entry does.
const MAX_BRACKETS: usize = 4 * MAX_NESTING;
const LARGE: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The offset of the root value.
    pub(super) root: usize,
    /// The offset of the name in RON's `#![type = "…"]`.
    pub(super) root_type: Option<usize>,
    /// The offsets of the objects that have each `$id`.
    ids: HashMap<Cow<'a, str>, Vec<usize>>,
    /// The objects that have a reserved key, though not as their first.
    late: HashSet<usize>,
    /// Where large values end, by their offsets, so that looking past one does not scan it again.
    ends: HashMap<usize, usize>,
}

/// The reserved keys of one object, each with the offset of its value.
#[derive(Default)]
pub(super) struct Header {
    values: [Option<usize>; RESERVED.len()],
    /// The offset of the first of the other keys.
    pub(super) other: Option<usize>,
    /// The offset behind the object.
    pub(super) end: usize,
}

impl Header {
    /// The first reserved key that is not one of `allowed`, and the offset of its value.
    pub(super) fn first_but(&self, allowed: &[&str]) -> Option<(&'static str, usize)> {
        let mut others = RESERVED.into_iter().filter(|key| !allowed.contains(key));
        others.find_map(|key| Some((key, self.get(key)?)))
    }

    pub(super) fn get(&self, key: &str) -> Option<usize> {
        self.values[RESERVED.iter().position(|&reserved| reserved == key)?]
    }
}

/// The key's position in [`RESERVED`].
#[inline]
pub(super) fn reserved(key: Token) -> Option<usize> {
    match key {
        Token::Text(key) if key.raw.starts_with('$') => RESERVED.iter().position(|&reserved| reserved == key.raw),
        _ => None,
    }
}

impl<'a> Outline<'a> {
    pub(super) fn read(mut lexer: Lexer<'a>) -> Result<Self> {
        let mut outline = Self::default();
        let mut token = lexer.token()?;
        while lexer.is_ron() && token == Token::Word("#!") {
            outline.attribute(&mut lexer)?;
            token = lexer.token()?;
        }
        outline.root = lexer.start;
        outline.value(&mut lexer, token, 0)?;
        if lexer.token()? == Token::End { Ok(outline) } else { Err(lexer.unexpected("the end of the file")) }
    }

    /// RON's extensions only allow what is read here anyway.
    fn attribute(&mut self, lexer: &mut Lexer) -> Result<()> {
        let mut is_type = false;
        loop {
            match lexer.token()? {
                Token::Word("type" | "type=") => is_type = true,
                Token::Text(_) if is_type => self.root_type = Some(lexer.start),
                Token::Close(b']') => return Ok(()),
                Token::End => return Err(lexer.unexpected("`]`")),
                _ => {}
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, lexer: &mut Lexer<'a>, first: Token<'a>, depth: usize) -> Result<()> {
        let is_ron = lexer.is_ron();
        match first {
            Token::Text(text) if text.unescaped().is_none() => Err(lexer
                .error("this text has a `\\` that starts no escape")
                .with_hint("write `\\\\` for a backslash, or use `/` in a path")),
            Token::Text(_) => Ok(()),
            Token::Word(_) if is_ron && lexer.is_at_arguments() => {
                lexer.token()?;
                self.group(lexer, b'(', depth)
            }
            Token::Word("true" | "false" | "null") => Ok(()),
            Token::Word(word) if is_ron || word.starts_with(|first: char| first.is_ascii_digit() || first == '-') => {
                Ok(())
            }
            Token::Word(_) => Err(lexer.unexpected("a value").with_hint("text goes in double quotes")),
            Token::Open(opener) if is_ron || opener != b'(' => self.group(lexer, opener, depth),
            _ => Err(lexer.unexpected("a value")),
        }
    }

    fn group(&mut self, outer: &mut Lexer<'a>, opener: u8, depth: usize) -> Result<()> {
        // A copy stays in registers.
        let mut lexer = *outer;
        let (start, closer) = (lexer.start, if opener == b'(' { b')' } else { opener + 2 });
        if depth > MAX_BRACKETS {
            return Err(Error::too_deep().at(lexer.location(start)));
        }
        // Whether its items have keys, and whether the first key is reserved.
        let (mut has_keys, mut starts_reserved) = (opener == b'{', None);
        loop {
            let first = lexer.token()?;
            match first {
                Token::Close(found) if found == closer => break,
                Token::Text(_) => {}
                _ if has_keys && !lexer.is_ron() => return Err(lexer.unexpected("a name in double quotes")),
                _ => {}
            }
            self.value(&mut lexer, first, depth + 1)?;
            let may_have_keys = opener == b'(' && starts_reserved.is_none();
            let is_reserved = reserved(first).is_some();
            let is_late = !*starts_reserved.get_or_insert(is_reserved) && is_reserved;
            if (has_keys || may_have_keys) && lexer.take(b':') {
                has_keys = true;
                let value = lexer.token()?;
                self.value(&mut lexer, value, depth + 1)?;
                if is_late {
                    self.late.insert(start);
                }
                if is_reserved && opener == b'{' && matches!(first, Token::Text(key) if key.raw == ID) {
                    self.ids.entry(word_or_text(value).unwrap_or_default()).or_default().push(start);
                }
            } else if has_keys {
                return Err(expected(lexer, "`:`"));
            }
            if lexer.take(b',') {
                continue;
            }
            if lexer.take(closer) {
                break;
            }
            return Err(expected(lexer, &format!("`,` or `{}`", char::from(closer))));
        }
        if lexer.position - start > LARGE {
            self.ends.insert(start, lexer.position);
        }
        *outer = lexer;
        Ok(())
    }

    /// Steps over one value.
    pub(super) fn skip_value(&self, lexer: &mut Lexer) {
        if matches!(lexer.advance(), b'{' | b'[' | b'(')
            && let Some(&end) = self.ends.get(&lexer.position)
        {
            lexer.position = end;
        } else {
            lexer.skip_value();
        }
    }

    /// Whether the object that starts at the position of `lexer` may have reserved keys.
    #[inline]
    pub(super) fn may_have_header(&self, lexer: Lexer) -> bool {
        let mut inside = lexer.moved_to(lexer.position + 1);
        inside.advance();
        inside.rest().starts_with(b"\"$") || self.late.contains(&lexer.position)
    }

    /// The reserved keys of the value that `lexer` is before, if it has any.
    pub(super) fn header(&self, mut lexer: Lexer) -> Result<Option<Header>> {
        if lexer.next() != Token::Open(b'{') || (reserved(lexer.peek()).is_none() && !self.late.contains(&lexer.start))
        {
            return Ok(None);
        }
        let mut header = Header::default();
        loop {
            let mut ahead = lexer;
            match ahead.next() {
                Token::Close(_) | Token::End => return Ok(Some(Header { end: ahead.position, ..header })),
                key if let Some(position) = reserved(key) => {
                    if header.values[position].replace(ahead.position).is_some() {
                        return Err(ahead.error(format!("\"{}\" is given twice", RESERVED[position])));
                    }
                }
                _ => _ = header.other.get_or_insert(ahead.start),
            }
            lexer.skip_value();
            self.skip_value(&mut lexer);
        }
    }

    /// The offset of the object that has the `$id` that `lexer` is before.
    pub(super) fn find(&self, mut lexer: Lexer) -> Result<usize> {
        let id = word_or_text(lexer.next()).ok_or_else(|| lexer.unexpected("the name of a shared object"))?;
        match self.ids.get(&id).map(Vec::as_slice) {
            Some(&[offset]) => Ok(offset),
            Some(_) => Err(lexer.error(format!("several objects have the \"{ID}\" `{}`", clip(&id)))),
            None => {
                let mut known: Vec<_> = self.ids.keys().collect();
                known.sort();
                Err(lexer.error(format!("no object has the \"{ID}\" `{}`", clip(&id))).suggesting(&id, known))
            }
        }
    }
}

/// The error for the token that comes next.
#[cold]
pub(super) fn expected(mut lexer: Lexer, what: &str) -> Error {
    lexer.token().err().unwrap_or_else(|| lexer.unexpected(what))
}

/// What a word or a text says.
#[inline]
pub(super) fn word_or_text(token: Token<'_>) -> Option<Cow<'_, str>> {
    match token {
        Token::Text(text) => text.unescaped(),
        Token::Word(word) => Some(word.strip_prefix("r#").unwrap_or(word).into()),
        _ => None,
    }
}
