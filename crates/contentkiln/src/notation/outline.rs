//! A first pass over JSON or RON, which checks the syntax and finds what may be needed before it is reached.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::lexer::{Lexer, Token};
use super::{ID, Notation, RESERVED};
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
    /// The offset of the last object that has a reserved key. In most files that is the root.
    last_header: usize,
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
        while let mut ahead = lexer
            && lexer.is_ron()
            && ahead.token()? == Token::Word("#!")
        {
            outline.attribute(&mut ahead)?;
            lexer = ahead;
        }
        let first = lexer.skip_space()?;
        outline.root = lexer.position;
        outline.value(&mut lexer, first, 0)?;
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

    /// Checks the value that starts with the byte `first`. Most need no token to be made.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, lexer: &mut Lexer<'a>, first: u8, depth: usize) -> Result<()> {
        match first {
            b'"' if lexer.take_plain_text().is_some() => return Ok(()),
            b'{' | b'[' => {}
            b'(' if lexer.is_ron() => {}
            _ => {
                check_leaf(lexer)?;
                if !lexer.is_at_arguments() {
                    return Ok(());
                }
                lexer.skip_space()?;
            }
        }
        lexer.position = self.group(lexer.notation, lexer.text, lexer.position, depth)?;
        Ok(())
    }

    /// Gives the offset behind the group. It has a lexer of its own, which stays in registers.
    fn group(&mut self, notation: Notation, text: &'a str, start: usize, depth: usize) -> Result<usize> {
        let (mut lexer, opener) = (Lexer::new(notation, text).moved_to(start + 1), text.as_bytes()[start]);
        let closer = if opener == b'(' { b')' } else { opener + 2 };
        if depth > MAX_BRACKETS {
            return Err(Error::too_deep().at(lexer.location(start)));
        }
        // Whether its items have keys, and where the first item is.
        let (mut has_keys, mut first) = (opener == b'{', lexer.skip_space()?);
        let first_item = lexer.position;
        while first != closer {
            let item = lexer.position;
            if has_keys && first != b'"' && !lexer.is_ron() {
                return Err(expected(lexer, "a name in double quotes"));
            }
            self.value(&mut lexer, first, depth + 1)?;
            if (has_keys || (opener == b'(' && item == first_item)) && lexer.take(b':') {
                has_keys = true;
                let first = lexer.skip_space()?;
                self.value(&mut lexer, first, depth + 1)?;
                if opener == b'{' && lexer.moved_to(item).rest().starts_with(b"\"$") {
                    self.note_key(lexer.moved_to(item), start, first_item);
                }
            } else if has_keys {
                return Err(expected(lexer, "`:`"));
            }
            if lexer.take(b',') {
                first = lexer.skip_space()?;
            } else if lexer.rest().first() == Some(&closer) {
                break;
            } else {
                return Err(expected(lexer, &format!("`,` or `{}`", char::from(closer))));
            }
        }
        let end = lexer.position + 1;
        if end - start > LARGE {
            self.ends.insert(start, end);
        }
        Ok(end)
    }

    /// Notes the key that `lexer` is at if it is reserved. Its object is at `start`.
    #[inline(never)]
    fn note_key(&mut self, mut lexer: Lexer<'a>, start: usize, first_key: usize) {
        let Some(position) = reserved(lexer.next()) else { return };
        self.last_header = self.last_header.max(start);
        if lexer.start != first_key && reserved(lexer.moved_to(first_key).next()).is_none() {
            self.late.insert(start);
        }
        if RESERVED[position] == ID {
            self.ids.entry(word_or_text(lexer.next()).unwrap_or_default()).or_default().push(start);
        }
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn may_have_header(&self, lexer: Lexer) -> bool {
        if lexer.position > self.last_header {
            return false;
        }
        let mut inside = lexer.moved_to(lexer.position + 1);
        inside.advance();
        inside.rest().starts_with(b"\"$") || (!self.late.is_empty() && self.late.contains(&lexer.position))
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

/// Checks a token that opens no group.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check_leaf(lexer: &mut Lexer) -> Result<()> {
    match lexer.token()? {
        Token::Text(text) if text.unescaped().is_none() => Err(lexer
            .error("this text has a `\\` that starts no escape")
            .with_hint("write `\\\\` for a backslash, or use `/` in a path")),
        Token::Text(_) => lexer.expect_no_arguments(),
        Token::Word("true" | "false" | "null") => Ok(()),
        Token::Word(word) => match word.as_bytes()[0] {
            b'0'..=b'9' | b'-' => Ok(()),
            b'!'.. if lexer.is_ron() => Ok(()),
            _ => Err(lexer.unexpected("a value").with_hint("text goes in double quotes")),
        },
        _ => Err(lexer.unexpected("a value")),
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
