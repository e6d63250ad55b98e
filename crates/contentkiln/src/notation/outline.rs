//! Looking ahead in JSON or RON, which checks the syntax and finds what may be needed before it is reached.
//!
//! Only reserved keys are needed early, so the first look stops behind the last of them, which in most files is at the
//! very start. From there on the decoder checks the usual syntax as it goes, and has any other value checked here.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use memchr::memrchr_iter;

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
    /// No reserved key starts at this offset or behind it.
    keys_end: usize,
    /// The values that start before this offset have been checked, but for the root.
    checked_end: usize,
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
    /// The offset behind the object, unless it is a root that has not been looked at so far.
    pub(super) end: Option<usize>,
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
fn reserved(key: Token) -> Option<usize> {
    match key {
        Token::Text(key) if key.raw.starts_with('$') => RESERVED.iter().position(|&reserved| reserved == key.raw),
        _ => None,
    }
}

impl<'a> Outline<'a> {
    /// Looks as far as there may be reserved keys.
    pub(super) fn start(lexer: Lexer<'a>) -> Result<Self> {
        let bytes = lexer.text.as_bytes();
        let is_key = |&dollar: &usize| {
            bytes[..dollar].ends_with(b"\"") && RESERVED.iter().any(|key| bytes[dollar..].starts_with(key.as_bytes()))
        };
        let last_key = memrchr_iter(b'$', bytes).find(is_key);
        Self::read(lexer, last_key.unwrap_or(0))
    }

    pub(super) fn whole(lexer: Lexer<'a>) -> Result<Self> {
        Self::read(lexer, usize::MAX)
    }

    fn read(mut lexer: Lexer<'a>, keys_end: usize) -> Result<Self> {
        let mut outline = Self { keys_end, checked_end: usize::MAX, ..Self::default() };
        while let mut ahead = lexer
            && lexer.is_ron()
            && ahead.token()? == Token::Word("#!")
        {
            outline.attribute(&mut ahead)?;
            lexer = ahead;
        }
        let first = lexer.skip_space();
        outline.root = lexer.position;
        outline.value(&mut lexer, first, 0)?;
        if outline.is_whole() {
            lexer.expect_end()?;
        }
        Ok(outline)
    }

    fn is_whole(&self) -> bool {
        self.checked_end == usize::MAX
    }

    /// Checks the value that `lexer` is at, unless that has been done.
    pub(super) fn check(&mut self, mut lexer: Lexer<'a>) -> Result<()> {
        if lexer.position == self.root && !self.is_whole() {
            *self = Self::whole(Lexer::new(lexer.notation, lexer.text))?;
        } else if lexer.position >= self.checked_end {
            let first = lexer.byte();
            self.value(&mut lexer, first, 1)?;
            self.checked_end = lexer.position;
        }
        Ok(())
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
            _ if lexer.is_opener(first) => {}
            _ => {
                check_leaf(lexer)?;
                if !lexer.is_at_arguments() {
                    return Ok(());
                }
                lexer.skip_space();
            }
        }
        lexer.position = self.group(lexer.notation, lexer.text, lexer.position, depth)?;
        Ok(())
    }

    /// Gives the offset behind the group. It has a lexer of its own, which stays in registers.
    fn group(&mut self, notation: Notation, text: &'a str, start: usize, depth: usize) -> Result<usize> {
        let (mut lexer, opener) = (Lexer::new(notation, text).moved_to(start), text.as_bytes()[start]);
        let closer = lexer.take_opener();
        if depth > MAX_BRACKETS {
            return Err(Error::too_deep().at(lexer.location(start)));
        }
        // Whether its items have keys, and where the first item is.
        let (mut has_keys, mut first) = (opener == b'{', lexer.byte());
        let first_item = lexer.position;
        while first != closer {
            let item = lexer.position;
            if depth == 0 && item >= self.keys_end {
                self.checked_end = item;
                return Ok(item);
            }
            if has_keys && first != b'"' && !lexer.is_ron() {
                return Err(lexer.expected("a name in double quotes"));
            }
            self.value(&mut lexer, first, depth + 1)?;
            if (has_keys || (opener == b'(' && item == first_item)) && lexer.take(b':') {
                has_keys = true;
                let first = lexer.skip_space();
                let key = lexer.moved_to(item).rest();
                if opener == b'{' && key.starts_with(b"\"$") {
                    self.note_key(lexer.moved_to(item), start, first_item);
                    // The root's wrapper has the whole file in this one item.
                    if depth == 0
                        && key[1..].starts_with(b"$value\"")
                        && lexer.is_opener(first)
                        && lexer.position >= self.keys_end
                    {
                        self.checked_end = lexer.position;
                        return Ok(lexer.position);
                    }
                }
                self.value(&mut lexer, first, depth + 1)?;
            } else if has_keys {
                return Err(lexer.expected("`:`"));
            }
            if lexer.take(b',') {
                first = lexer.skip_space();
            } else if lexer.byte() == closer {
                break;
            } else {
                return Err(lexer.expected(format_args!("`,` or `{}`", char::from(closer))));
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
    pub(super) fn may_have_header(&self, lexer: &Lexer) -> bool {
        if lexer.position > self.last_header {
            return false;
        }
        let mut inside = lexer.moved_to(lexer.position + 1);
        inside.advance();
        inside.rest().starts_with(b"\"$") || (!self.late.is_empty() && self.late.contains(&lexer.position))
    }

    /// The reserved keys of the value that `lexer` is before, if it has any.
    pub(super) fn header(&self, mut lexer: Lexer) -> Result<Option<Header>> {
        if lexer.next() != Token::Open(b'{') || !(self.is_at_reserved(lexer) || self.late.contains(&lexer.start)) {
            return Ok(None);
        }
        let mut header = Header::default();
        while self.is_checked(lexer) {
            let mut ahead = lexer;
            match ahead.next() {
                Token::Close(_) | Token::End => return Ok(Some(Header { end: Some(ahead.position), ..header })),
                key if let Some(position) = reserved(key) => {
                    if header.values[position].replace(ahead.position).is_some() {
                        return Err(ahead.error(format!("\"{}\" is given twice", RESERVED[position])));
                    }
                }
                _ => _ = header.other.get_or_insert(ahead.start),
            }
            lexer.skip_value();
            if self.is_checked(lexer) {
                self.skip_value(&mut lexer);
            }
        }
        Ok(Some(header))
    }

    /// Whether the next token has been checked.
    fn is_checked(&self, mut lexer: Lexer) -> bool {
        lexer.advance();
        lexer.position < self.checked_end
    }

    pub(super) fn is_at_reserved(&self, mut lexer: Lexer) -> bool {
        reserved(lexer.next()).is_some() && lexer.start < self.keys_end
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

/// What a word or a text says.
#[inline]
pub(super) fn word_or_text(token: Token<'_>) -> Option<Cow<'_, str>> {
    match token {
        Token::Text(text) => text.unescaped(),
        Token::Word(word) => Some(word.strip_prefix("r#").unwrap_or(word).into()),
        _ => None,
    }
}
