//! Numbers, text and words from a fixed list.

use std::fmt;

use contentkiln_support::text::did_you_mean;

use super::{Fields, Mention, Token};
use crate::Finding;
use crate::syntax::{decode, number, quote};

/// One argument without its Rust type. It displays as it is written in a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Left out, with no default.
    Absent,
    /// A number that may have a fraction.
    Number(f32),
    /// An integer.
    Integer(i64),
    /// Yes or no.
    Bool(bool),
    /// A name or other text, which an add-on part puts in quotes.
    Text(String),
    /// Syntax that is written as it is, such as option letters.
    Word(String),
}

impl Value {
    pub(crate) fn word(word: impl fmt::Display) -> Self {
        Self::Word(word.to_string())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Bool(value) => value.fmt(f),
            Self::Text(text) | Self::Word(text) => text.fmt(f),
        }
    }
}

/// Reports a number of which the game reads only the first `length` bytes.
#[cold]
fn bad_number(text: &[u8], length: usize, value: Value, kind: &str, fields: &mut Fields) {
    let name = fields.name;
    fields.report(|span| {
        let message = format!("{} is not {kind}; the game reads `{name}` as {value}", quote(text));
        let finding = Finding::warning("bad-number", span.clone(), message);
        // Other digits may be what the author meant, so only a suffix like `f` or `.0` is dropped.
        let unread = &text[length..];
        let is_zeros = unread.strip_prefix(b".").is_some_and(|zeros| zeros.iter().all(|&byte| byte == b'0'));
        let loses_nothing = length > 0 && (is_zeros || unread == b"f");
        if loses_nothing && span.len() >= text.len() {
            finding.safe_fix(span.end - (text.len() - length)..span.end, "")
        } else {
            finding
        }
    });
}

impl Token for f32 {
    #[inline]
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let (value, length) = number::float(text);
        if length < text.len() || length == 0 || !value.is_finite() {
            bad_number(text, length, Value::Number(value), "a number", fields);
        }
        value
    }

    fn write(&self) -> Value {
        Value::Number(*self)
    }
}

impl Token for i32 {
    #[inline]
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let (wide, length) = number::integer(text);
        let value = wide as Self;
        if length < text.len() || length == 0 || i64::from(value) != wide {
            bad_number(text, length, value.write(), "a 32-bit whole number", fields);
        }
        value
    }

    fn write(&self) -> Value {
        Value::Integer((*self).into())
    }
}

impl Token for bool {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let lower = text.to_ascii_lowercase();
        let starts_with = |words: [&str; 4]| words.iter().any(|word| lower.starts_with(word.as_bytes()));
        let value = starts_with(["true", "yes", "on", "1"]);
        if !value && !starts_with(["false", "no", "off", "0"]) {
            fields.warn("bad-word", || format!("{} is neither true nor false; the game reads false", quote(text)));
        }
        value
    }

    fn write(&self) -> Value {
        Value::Bool(*self)
    }
}

impl Token for String {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let value = decode(text).into_owned();
        if let Some(kind) = fields.resource {
            fields.mention(text, || Mention::Resource(kind, value.clone()));
        }
        value
    }

    fn write(&self) -> Value {
        if self.is_empty() { Value::Absent } else { Value::Text(self.clone()) }
    }
}

pub(crate) fn exactly(text: &[u8], _: &mut Fields) -> Vec<u8> {
    text.to_vec()
}

pub(crate) fn first_letter(text: &[u8], _: &mut Fields) -> Vec<u8> {
    text.iter().take(1).copied().collect()
}

pub(crate) fn as_integer(text: &[u8], fields: &mut Fields) -> Vec<u8> {
    i32::read(text, fields).to_string().into()
}

/// The value that `text` spells among `words`, or a warning that ends in `outcome`.
pub(crate) fn read_word<T: Copy>(text: &[u8], words: &[(&str, T)], outcome: &str, fields: &mut Fields) -> Option<T> {
    if let Some(noted) = fields.trace.as_mut().and_then(|trace| trace.words.as_mut()) {
        let known = words.iter().map(|(word, _)| (*word).to_owned()).filter(|word| word != "?");
        noted.push((fields.span.clone(), known.collect()));
    }
    let value = words.iter().find(|(word, _)| word.as_bytes() == text).map(|&(_, value)| value);
    if value.is_none() {
        let name = fields.name;
        fields.report(|span| {
            let known = || words.iter().map(|(word, _)| *word).filter(|word| *word != "?");
            let near = did_you_mean(&decode(text), known()).filter(|_| text.len() > 2);
            Finding::warning("bad-word", span, format!("{} is not known for `{name}`; {outcome}", quote(text)))
                .hint(near.unwrap_or_else(|| format!("use one of: {}", known().collect::<Vec<_>>().join(", "))))
        });
    }
    value
}
