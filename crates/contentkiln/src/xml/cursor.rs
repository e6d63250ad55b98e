//! XML syntax: a cursor that steps over tags and text.
//!
//! It is ours rather than a crate's because it is a plain position that can be copied. That lets the
//! reader look ahead to `<Resources>` and jump to one, with no tree and no event for white space.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

use crate::scan::{is_same_name, plain_length, set_of, skip_all};
use crate::{Error, Location, MAX_NESTING, Result, text};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    position: usize,
    /// Inside `<a />`, which has no content and no end tag.
    in_empty_element: bool,
}

/// A start tag.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    /// As bytes, which are cheaper to cut from the text.
    name: &'a [u8],
    pub(super) offset: usize,
    /// The checked text of its attributes.
    attributes: &'a str,
}

#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

fn ends_name(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'/' | b'>' | b'<' | b'=')
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, position: if text.starts_with('\u{FEFF}') { 3 } else { 0 }, in_empty_element: false }
    }

    /// A cursor at an offset that another cursor over the same text gave.
    pub(super) fn moved_to(self, position: usize) -> Self {
        Self { position, in_empty_element: false, ..self }
    }

    pub(super) fn offset(&self) -> usize {
        self.position
    }

    pub(super) fn location(&self, offset: usize) -> Location {
        Location::in_text(self.text, offset)
    }

    #[cold]
    pub(super) fn place(&self, error: Error, offset: usize) -> Error {
        if error.location().is_some() { error } else { error.at(self.location(offset)) }
    }

    #[cold]
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        self.place(Error::new(message), self.position)
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    /// Gives what is left behind them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn skip_spaces(&mut self) -> &'a [u8] {
        // Tags follow each other more often than not, once space has been skipped.
        if let Some(rest @ [b'<', ..]) = self.text.as_bytes().get(self.position..) {
            return rest;
        }
        (self.position, _) = skip_all(self.text.as_bytes(), self.position, const { set_of(b" \t\n\r") });
        self.rest()
    }

    /// Whether the current element has no more content, as far as that is plain to see.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_at_end_tag(&mut self) -> bool {
        self.in_empty_element || matches!(self.skip_spaces(), [b'<', b'/', ..])
    }

    /// Enters the element `name` if only space comes before it, and it has no attributes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn open_bare(&mut self, name: &str) -> Option<Element<'a>> {
        if self.in_empty_element {
            return None;
        }
        let [b'<', tag @ ..] = self.skip_spaces() else { return None };
        let (spelt, behind) = tag.split_at_checked(name.len())?;
        if !is_same_name(spelt, name.as_bytes()) {
            return None;
        }
        let end = match behind {
            [b'>', ..] => ">",
            [b'/', b'>', ..] => "/>",
            [b' ', b'/', b'>', ..] => " />",
            _ => return None,
        };
        let offset = self.position;
        (self.position, self.in_empty_element) = (offset + 1 + name.len() + end.len(), end.len() > 1);
        Some(Element { name: spelt, offset, attributes: "" })
    }

    #[inline]
    fn name_at(&self, start: usize) -> &'a str {
        let length = self.text.as_bytes()[start..].iter().take_while(|&&byte| !ends_name(byte)).count();
        &self.text[start..start + length]
    }

    /// Steps over `open`, what follows it, and `close`, and gives what was between them.
    fn delimited(&mut self, open: &str, close: &str) -> Result<Option<&'a str>> {
        let Some(after) = self.text[self.position..].strip_prefix(open) else { return Ok(None) };
        let length = after.find(close).ok_or_else(|| self.error(format!("this `{open}` has no `{close}`")))?;
        self.position += open.len() + length + close.len();
        Ok(Some(&after[..length]))
    }

    fn skip_comment(&mut self) -> Result<bool> {
        if self.rest().starts_with(b"<!DOCTYPE") {
            return Err(self.error("a DOCTYPE is not supported").with_hint("remove it, and write its entities out"));
        }
        Ok(self.delimited("<!--", "-->")?.is_some() || self.delimited("<?", "?>")?.is_some())
    }

    /// Steps to the next start tag and gives its name, if nothing but space and comments come first.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Result<Option<&'a str>> {
        if self.is_at_end_tag() { Ok(None) } else { self.peek_further() }
    }

    fn peek_further(&mut self) -> Result<Option<&'a str>> {
        while !self.in_empty_element {
            self.skip_spaces();
            match self.rest() {
                [b'<', b'!' | b'?', ..] if self.skip_comment()? => {}
                [b'<', next, ..] if !matches!(next, b'/' | b'!') => return Ok(Some(self.name_at(self.position + 1))),
                _ => break,
            }
        }
        Ok(None)
    }

    /// Enters the next element if it is called `name`.
    pub(super) fn open_if(&mut self, name: &str) -> Result<Option<Element<'a>>> {
        match self.peek()? {
            Some(next) if next == name => self.open(next).map(Some),
            _ => Ok(None),
        }
    }

    /// Enters the element whose `name` [`Cursor::peek`] just gave.
    #[inline]
    pub(super) fn open(&mut self, name: &'a str) -> Result<Element<'a>> {
        let offset = self.position;
        if name.is_empty() {
            return Err(self.error("this `<` starts no tag").with_hint("write `&lt;` for a less-than sign"));
        }
        self.position += 1 + name.len();
        let attributes = if self.rest().first() == Some(&b'>') { "" } else { self.attributes()? };
        self.in_empty_element = self.rest()[0] == b'/';
        self.position += 1 + usize::from(self.in_empty_element);
        Ok(Element { name: name.as_bytes(), offset, attributes })
    }

    /// Checks attributes up to the `>` or `/>` that ends the tag.
    fn attributes(&mut self) -> Result<&'a str> {
        self.skip_spaces();
        let start = self.position;
        while !matches!(self.rest(), [b'>', ..] | [b'/', b'>', ..]) {
            let Some((_, value, rest)) = split_attribute(&self.text[self.position..]) else {
                return Err(self.error("expected `>`, `/>` or an attribute such as Type=\"int\""));
            };
            unescape(value).map_err(|(_, error)| self.place(error, self.position))?;
            self.position = self.text.len() - rest.len();
        }
        Ok(&self.text[start..self.position])
    }

    /// Reads text up to the next tag. Comments inside it join their neighbours.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn text(&mut self) -> Result<Cow<'a, str>> {
        if self.in_empty_element {
            return Ok("".into());
        }
        let (start, rest) = (self.position, self.rest());
        let length = plain_length(rest, *b"<&");
        if let Some([b'<', b'/', ..]) = rest.get(length..) {
            self.position += length;
            return Ok(self.text[start..self.position].into());
        }
        self.unusual_text()
    }

    #[cold]
    fn unusual_text(&mut self) -> Result<Cow<'a, str>> {
        let mut text = self.text_run()?;
        while let [b'<', b'!' | b'?', ..] = self.rest() {
            if let Some(literal) = self.delimited("<![CDATA[", "]]>")? {
                text.to_mut().push_str(&literal.replace("\r\n", "\n").replace('\r', "\n"));
            } else if !self.skip_comment()? {
                return Err(self.error("expected a comment or CDATA after `<!`"));
            }
            text += self.text_run()?;
        }
        Ok(text)
    }

    #[inline]
    fn text_run(&mut self) -> Result<Cow<'a, str>> {
        let start = self.position;
        self.position += memchr(b'<', self.rest()).unwrap_or(self.rest().len());
        unescape(&self.text[start..self.position]).map_err(|(offset, error)| self.place(error, start + offset))
    }

    /// Leaves `element`, which must have nothing more in it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close(&mut self, element: &Element) -> Result<()> {
        if self.in_empty_element {
            self.in_empty_element = false;
        } else if let [b'<', b'/', tag @ ..] = self.skip_spaces()
            && let Some((spelt, [b'>', ..])) = tag.split_at_checked(element.name.len())
            && is_same_name(spelt, element.name)
        {
            self.position += spelt.len() + "</>".len();
        } else {
            return self.close_unusual(element);
        }
        Ok(())
    }

    #[cold]
    fn close_unusual(&mut self, element: &Element) -> Result<()> {
        if self.peek()?.is_none()
            && let Some(after) = self.rest().strip_prefix(b"</")
            && let Some(after) = after.strip_prefix(element.name)
            && let [b'>', rest @ ..] = after.trim_ascii_start()
        {
            self.position = self.text.len() - rest.len();
            return Ok(());
        }
        Err(self.not_closed(element))
    }

    #[cold]
    fn not_closed(&self, element: &Element) -> Error {
        let found = match self.rest() {
            [] => "the end of the file".to_owned(),
            [b'<', b'/', ..] => format!("`</{}>`", text::clip(self.name_at(self.position + 2))),
            [b'<', ..] => format!("`<{}>`", text::clip(self.name_at(self.position + 1))),
            _ => {
                let rest = &self.text[self.position..];
                format!("the text `{}`", text::clip(rest.split(['<', '\n']).next().unwrap_or(rest).trim_end()))
            }
        };
        self.error(format!("expected `</{}>`, found {found}", text::clip(element.name())))
    }

    /// Leaves `element`, passing over whatever is left in it.
    pub(super) fn skip(&mut self, element: &Element<'a>) -> Result<()> {
        self.skip_noting(element, |_, _| ())
    }

    /// Like [`Cursor::skip`], and tells `note` where each element starts and ends.
    pub(super) fn skip_noting(&mut self, element: &Element<'a>, mut note: impl FnMut(usize, usize)) -> Result<()> {
        let mut open = vec![*element];
        while let Some(innermost) = open.last() {
            self.text()?;
            match self.peek()? {
                // A dictionary entry is an element but not a level of values, hence the margin.
                Some(_) if open.len() > 2 * MAX_NESTING => return Err(self.place(Error::too_deep(), self.position)),
                Some(name) => open.push(self.open(name)?),
                None => {
                    self.close(innermost)?;
                    note(innermost.offset, self.position);
                    open.pop();
                }
            }
        }
        Ok(())
    }

    /// Enters the next element, which must be called `name`.
    pub(super) fn expect(&mut self, name: &str) -> Result<Element<'a>> {
        match self.peek()? {
            Some(found) if found == name => self.open(found),
            Some(found) => Err(self.error(format!("expected `<{name}>`, found `<{}>`", text::clip(found)))),
            None => Err(self.error(format!("expected `<{name}>`"))),
        }
    }

    /// Whether text comes next, where [`Cursor::peek`] found no element.
    pub(super) fn is_at_text(&mut self) -> bool {
        !self.is_at_end_tag() && !matches!(self.rest(), [] | [b'<'])
    }

    /// Checks that only space and comments are left.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.peek()?;
        if self.rest().is_empty() { Ok(()) } else { Err(self.error("expected the end of the file")) }
    }
}

impl<'a> Element<'a> {
    /// Stands for content that has no element of its own.
    pub(super) fn none_at(offset: usize) -> Self {
        Self { name: &[], offset, attributes: "" }
    }

    pub(super) fn name(&self) -> &'a str {
        str::from_utf8(self.name).unwrap_or_default()
    }

    #[inline]
    pub(super) fn has_attributes(&self) -> bool {
        !self.attributes.is_empty()
    }

    pub(super) fn attributes(&self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> + use<'a> {
        let mut rest = self.attributes;
        std::iter::from_fn(move || {
            let (name, value, after) = split_attribute(rest)?;
            rest = after;
            Some((name, unescape(value).ok()?))
        })
    }

    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().find(|(key, _)| *key == name).map(|(_, value)| value)
    }
}

/// Splits `name="value" rest`.
fn split_attribute(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = text.split_at(text.bytes().position(ends_name)?);
    let rest = rest.trim_ascii_start().strip_prefix('=')?.trim_ascii_start();
    let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let (value, rest) = rest[1..].split_once(quote)?;
    (!name.is_empty() && !value.contains('<')).then(|| (name, value, rest.trim_ascii_start()))
}

/// Replaces entities, and turns every line end into LF. An error comes with its offset.
#[inline]
fn unescape(raw: &str) -> Result<Cow<'_, str>, (usize, Error)> {
    if memchr2(b'&', b'\r', raw.as_bytes()).is_none() { Ok(raw.into()) } else { unescape_slowly(raw).map(Cow::Owned) }
}

fn unescape_slowly(raw: &str) -> Result<String, (usize, Error)> {
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(special) = memchr2(b'&', b'\r', rest.as_bytes()) {
        text += &rest[..special];
        rest = &rest[special..];
        let (character, after) = match rest.strip_prefix('\r') {
            Some(after) => ('\n', after.strip_prefix('\n').unwrap_or(after)),
            None => entity(&rest[1..]).ok_or_else(|| {
                let error = Error::new("this `&` starts no entity that XML knows");
                (raw.len() - rest.len(), error.with_hint("write `&amp;` for an ampersand, or a code such as `&#160;`"))
            })?,
        };
        text.push(character);
        rest = after;
    }
    Ok(text + rest)
}

fn entity(text: &str) -> Option<(char, &str)> {
    let (name, rest) = text.split_once(';')?;
    let character = match name {
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        "quot" => '"',
        "apos" => '\'',
        _ => {
            let (digits, radix) =
                name.strip_prefix("#x").map(|hex| (hex, 16)).or(name.strip_prefix('#').zip(Some(10)))?;
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)?
        }
    };
    Some((character, rest))
}
