//! Primitives and names in JSON and RON. What has no form of its own there is a string with XML's text.

use std::borrow::Cow;
use std::fmt::Write;

use bytemuck::pod_read_unaligned;

use super::lexer::{Lexer, Token, is_end};
use super::outline::word_or_text;
use super::{Notation, ROOT_TYPE, TYPE};
use crate::schema::Primitive;
use crate::xml::{doubts, format_plain, parse_plain, parse_usual};
use crate::{Error, Result};

impl Lexer<'_> {
    /// Reads a value that is spelt as it is written, unless there is any doubt about it. Then the position is lost.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn usual_plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> bool {
        let word = match (self.byte(), primitive == Primitive::Color) {
            (b'"', true) if let Some(digits) = self.take_plain_text() => digits,
            (b'-' | b'0'..=b'9', false) => self.take_word(),
            _ => return false,
        };
        parse_usual(primitive, word, bytes)
    }

    /// Reads any primitive but a string from a checked text into [`Primitive::size`] bytes, and gives any doubt about it.
    pub(super) fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<Option<Error>> {
        let mut token = self.next();
        // RON may name a vector's type.
        if matches!(token, Token::Word(_)) && !primitive.components().is_empty() && self.is_at_arguments() {
            token = self.next();
        }
        let starts_with_digit = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
        let text = match (token, primitive) {
            (Token::Open(opener), _) if !primitive.components().is_empty() => {
                return self.components(primitive, opener, bytes).map(|()| None);
            }
            (Token::Word("null" | "None"), _) | (Token::Word(_), Primitive::Char) => None,
            (Token::Word(word), Primitive::Boolean | Primitive::Color) if starts_with_digit(word) => None,
            (Token::Word(word), _) => Some(decimal(word)),
            _ => word_or_text(token),
        };
        let text = text.ok_or_else(|| self.unexpected(format_args!("`{}`", primitive.type_name())))?;
        match primitive {
            Primitive::Char if let Ok(character) = text.parse::<char>() => {
                bytes.copy_from_slice(bytemuck::bytes_of(&character));
            }
            _ => parse_plain(primitive, &text, bytes).map_err(|error| error.at(self.location(self.start)))?,
        }
        Ok(if primitive == Primitive::Color { doubts::of_color(&text) } else { None })
    }

    /// Reads `[1, 2]`, or xnbcli's `{"x": 1, "y": 2}`.
    #[inline(never)]
    fn components(&mut self, primitive: Primitive, opener: u8, bytes: &mut [u8]) -> Result<()> {
        let components = primitive.components();
        let names =
            if primitive == Primitive::Rectangle { ["x", "y", "width", "height"] } else { ["x", "y", "z", "w"] };
        let (start, mut seen) = (*self, 0_u32);
        let wrong_count = || start.error(format!("{} needs {} values", primitive.name(), components.len()));
        while !is_end(self.advance()) {
            let mut index = seen.count_ones() as usize;
            if opener == b'{' || (self.is_ron() && self.is_at_key()) {
                let key = word_or_text(self.next()).unwrap_or_default();
                if key == TYPE || key == ROOT_TYPE {
                    self.skip_value();
                    continue;
                }
                let found = names.iter().position(|name| name.eq_ignore_ascii_case(&key));
                index = found.ok_or_else(|| self.unexpected(format_args!("a component of {}", primitive.name())))?;
            }
            let &component = components.get(index).filter(|_| seen & 1 << index == 0).ok_or_else(wrong_count)?;
            let (bytes, before) = (&mut bytes[4 * index..][..4], *self);
            if !self.usual_plain(component, bytes) {
                *self = before;
                self.plain(component, bytes)?;
            }
            seen |= 1 << index;
        }
        self.next();
        if seen.count_ones() as usize == components.len() { Ok(()) } else { Err(wrong_count()) }
    }
}

/// A number without RON's underscores and radix.
#[inline]
pub(super) fn decimal(word: &str) -> Cow<'_, str> {
    if word.bytes().any(|byte| matches!(byte, b'_' | b'x' | b'o' | b'b')) { respelt(word) } else { word.into() }
}

fn respelt(word: &str) -> Cow<'_, str> {
    let digits = word.replace('_', "");
    let (sign, unsigned) = digits.split_at(usize::from(digits.starts_with(['-', '+'])));
    let in_radix = |(prefix, radix)| u64::from_str_radix(unsigned.strip_prefix(prefix)?, radix).ok();
    match [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(in_radix) {
        Some(number) => format!("{sign}{number}").into(),
        None => digits.into(),
    }
}

/// Whether it is written as a bare number.
#[inline]
pub(super) fn is_number(primitive: Primitive) -> bool {
    let is_text = matches!(primitive, Primitive::Color | Primitive::TimeSpan | Primitive::DateTime);
    matches!(primitive, Primitive::Single | Primitive::Double) || (primitive.integer_layout().is_some() && !is_text)
}

pub(super) fn starts_as_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// `name` as RON spells an identifier, if it can be one.
pub(super) fn identifier(name: &str) -> Option<Cow<'_, str>> {
    let is_plain = |mark: char| mark.is_alphanumeric() || mark == '_';
    if !starts_as_name(name) {
        return None;
    }
    if name.chars().all(is_plain) && !["Some", "None", "true", "false", "inf", "NaN"].contains(&name) {
        return Some(name.into());
    }
    name.chars().all(|mark| is_plain(mark) || ".+-".contains(mark)).then(|| format!("r#{name}").into())
}

impl Notation {
    pub(super) fn write_plain(self, primitive: Primitive, bytes: &[u8], out: &mut String) -> Result<()> {
        let is_ron = self == Self::Ron;
        match (primitive, primitive.components()) {
            (Primitive::Single, _)
                if let number = pod_read_unaligned::<f32>(bytes)
                    && (is_ron || number.is_finite()) =>
            {
                _ = write!(out, "{number:?}");
            }
            (Primitive::Double, _)
                if let number = pod_read_unaligned::<f64>(bytes)
                    && (is_ron || number.is_finite()) =>
            {
                _ = write!(out, "{number:?}");
            }
            (Primitive::Char, _) => {
                let character = char::from_u32(pod_read_unaligned(bytes)).unwrap_or_default();
                self.write_quoted(character.encode_utf8(&mut [0; 4]), if is_ron { '\'' } else { '"' }, out);
            }
            (Primitive::Boolean, _) => *out += &format_plain(primitive, bytes)?,
            (_, []) if is_number(primitive) && primitive.integer_layout().is_some() => {
                *out += &format_plain(primitive, bytes)?
            }
            (_, []) => self.write_quoted(&format_plain(primitive, bytes)?, '"', out),
            (_, components) => {
                out.push(if is_ron { '(' } else { '[' });
                for (index, (&component, bytes)) in components.iter().zip(bytes.chunks(4)).enumerate() {
                    *out += if index == 0 { "" } else { ", " };
                    self.write_plain(component, bytes, out)?;
                }
                out.push(if is_ron { ')' } else { ']' });
            }
        }
        Ok(())
    }

    pub(super) fn write_quoted(self, text: &str, quote: char, out: &mut String) {
        out.push(quote);
        for character in text.chars() {
            match character {
                '\n' => *out += "\\n",
                '\r' => *out += "\\r",
                '\t' => *out += "\\t",
                '\0'..' ' if self == Self::Ron => _ = write!(out, "\\u{{{:x}}}", u32::from(character)),
                '\0'..' ' => _ = write!(out, "\\u{:04x}", u32::from(character)),
                _ if character == quote || character == '\\' => out.extend(['\\', character]),
                _ => out.push(character),
            }
        }
        out.push(quote);
    }
}
