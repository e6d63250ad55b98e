//! The value of an [opaque](crate::schema::Kind::Opaque) type: JSON or RON, which only the type's own code understands.
//!
//! RON is the richer form, and is kept on the way to a RON file. Everything else stores the JSON that serde would make
//! of the value. So all sources build the same bytes, and those can be unpacked in either notation.

use std::fmt;

use super::Notation;
use super::lexer::{Lexer, Token, is_end};
use super::outline::{Outline, word_or_text};
use super::primitives::{decimal, starts_as_name};
use crate::{Error, Result};

/// That of `serde_json`, which serde's recursive code is used to.
const MAX_DEPTH: usize = 128;
/// The key of JSON's wrapper for a `Some` that could be taken for `None`.
pub(crate) const SOME: &str = "$value";

/// A value, and its offset if it was read from a JSON or RON file.
#[derive(Clone)]
pub struct Term {
    pub(crate) form: Form,
    pub(crate) offset: Option<usize>,
}

/// JSON has only the first five.
#[derive(Clone)]
pub(crate) enum Form {
    Null,
    /// A number, `true` or `false`.
    Literal(String),
    Text(String),
    List(Vec<Term>),
    Map(Vec<(Term, Term)>),
    /// A variant with no data.
    Name(String),
    /// A variant or a struct, with its tuple or its members.
    Named(String, Box<Term>),
    Some(Box<Term>),
    /// One value in brackets is just that value.
    Tuple(Vec<Term>),
    Struct(Vec<(Term, Term)>),
}

impl From<Form> for Term {
    fn from(form: Form) -> Self {
        Self { form, offset: None }
    }
}

impl Term {
    /// Reads the text that a format other than JSON and RON holds.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut lexer = Lexer::new(Notation::Ron, text);
        let read = Outline::whole(lexer).and_then(|_| Self::read(&mut lexer, false, 0));
        // The place in this text is not a place in the file.
        read.map_err(|error| Error::new(error.message()).with_hint("this value is written as JSON or RON"))
    }

    /// Reads one value of a checked text.
    pub(super) fn read(lexer: &mut Lexer, keeps_offsets: bool, depth: usize) -> Result<Self> {
        let token = lexer.next();
        let (offset, text) = (keeps_offsets.then_some(lexer.start), word_or_text(token).unwrap_or_default());
        let inner = |lexer: &mut Lexer| Self::read(lexer, keeps_offsets, depth + 1);
        let form = match token {
            _ if depth > MAX_DEPTH => return Err(lexer.error(too_deep().message())),
            Token::Word("Some") if lexer.is_at_arguments() => Form::Some(inner(lexer)?.into()),
            Token::Word(_) if lexer.is_at_arguments() => Form::Named(text.into(), inner(lexer)?.into()),
            Token::Word("None" | "null") => Form::Null,
            Token::Word(word) if starts_as_name(word) && word != "true" && word != "false" => Form::Name(text.into()),
            Token::Word(word) => Form::Literal(word.to_owned()),
            Token::Open(opener) => {
                let has_keys = opener == b'{' || (opener == b'(' && lexer.is_at_key());
                let mut items = Vec::new();
                while !is_end(lexer.advance()) {
                    items.push(inner(lexer)?);
                }
                lexer.next();
                match opener {
                    b'[' => Form::List(items),
                    b'{' => Form::Map(paired(items)),
                    _ if has_keys => Form::Struct(paired(items)),
                    _ => Form::Tuple(items),
                }
            }
            _ => Form::Text(text.into()),
        };
        Ok(Self { form, offset })
    }

    /// The same value in JSON's forms.
    pub(crate) fn into_json(self) -> Self {
        let at = |form| Self { form, offset: self.offset };
        let keyed = |key: String, value| Form::Map(vec![(at(Form::Text(key)), value)]);
        at(match self.form {
            Form::Literal(word) => json_literal(word),
            Form::Name(name) => Form::Text(name),
            Form::Named(name, data) => keyed(name, data.into_json()),
            Form::Some(value) => match value.into_json() {
                value if matches!(value.form, Form::Null) || value.inside(SOME).is_some() => keyed(SOME.into(), value),
                value => return value,
            },
            Form::Tuple(items) if items.is_empty() => Form::Map(Vec::new()),
            Form::Tuple(mut items) if items.len() == 1 => return items.remove(0).into_json(),
            Form::List(items) | Form::Tuple(items) => Form::List(items.into_iter().map(Self::into_json).collect()),
            Form::Map(entries) | Form::Struct(entries) => {
                json_map(entries.into_iter().map(|(key, value)| (key.into_json(), value.into_json())).collect())
            }
            leaf @ (Form::Null | Form::Text(_)) => leaf,
        })
    }

    /// The line of JSON that [`Term::parse`] reads back.
    pub(crate) fn into_stored(self) -> Result<String> {
        let json = self.into_json();
        if json.depth() > MAX_DEPTH { Err(too_deep()) } else { Ok(json.to_string()) }
    }

    fn depth(&self) -> usize {
        match &self.form {
            Form::List(items) => items.iter().map(|item| item.depth() + 1).max().unwrap_or(0),
            Form::Map(entries) => entries.iter().map(|(_, value)| value.depth() + 1).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// What a literal, a string or a name says.
    pub(crate) fn scalar(&self) -> Option<&str> {
        match &self.form {
            Form::Literal(text) | Form::Text(text) | Form::Name(text) => Some(text),
            _ => None,
        }
    }

    /// The value in `{"key": value}`.
    pub(crate) fn inside(&self, key: &str) -> Option<&Self> {
        let Form::Map(entries) = &self.form else { return None };
        let [(own, value)] = &entries[..] else { return None };
        (own.scalar() == Some(key)).then_some(value)
    }
}

fn too_deep() -> Error {
    Error::new(format!("this value nests more than {MAX_DEPTH} deep"))
}

fn paired(items: Vec<Term>) -> Vec<(Term, Term)> {
    let mut items = items.into_iter();
    std::iter::from_fn(|| items.next().zip(items.next())).collect()
}

/// What JSON has no number for, such as `NaN`, is a string.
fn json_literal(word: String) -> Form {
    let digits = decimal(&word);
    match &*digits {
        "true" | "false" => Form::Literal(word),
        _ if let Ok(number) = digits.parse::<i128>() => Form::Literal(number.to_string()),
        _ if let Ok(number) = digits.parse::<u128>() => Form::Literal(number.to_string()),
        _ => match digits.parse::<f64>() {
            Ok(number) if number.is_finite() => Form::Literal(format!("{number:?}")),
            _ => Form::Text(word),
        },
    }
}

/// Keys are strings. If some cannot be, the map is a list of pairs.
fn json_map(mut entries: Vec<(Term, Term)>) -> Form {
    if entries.iter().any(|(key, _)| key.scalar().is_none()) {
        let pair = |(key, value): (Term, Term)| Term { offset: key.offset, form: Form::List(vec![key, value]) };
        return Form::List(entries.into_iter().map(pair).collect());
    }
    for (key, _) in &mut entries {
        if let Form::Literal(text) = &mut key.form {
            key.form = Form::Text(std::mem::take(text));
        }
    }
    Form::Map(entries)
}

/// One line of JSON.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match &self.form {
            Form::Null => f.write_str("null"),
            Form::Literal(word) => f.write_str(word),
            Form::Text(text) => {
                let mut quoted = String::new();
                Notation::Json.write_quoted(text, '"', &mut quoted);
                f.write_str(&quoted)
            }
            Form::List(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", comma(index)))?;
                f.write_str("]")
            }
            Form::Map(entries) => {
                f.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{key}: {value}", comma(index))?;
                }
                f.write_str("}")
            }
            _ => self.clone().into_json().fmt(f),
        }
    }
}
