//! The ways in which a row refers to nodes.

use std::fmt;

use super::{Fields, Mention, Token, Value};
use crate::Finding;
use crate::syntax::{Split, decode, is_blank, number, quote};

/// A node as a row names it. [`Rig::resolve`](crate::Rig::resolve) finds the node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeRef {
    /// Its number in file order.
    Number(u32),
    /// Any other token. If no node has this name, the game uses the number that it starts with.
    Name(Box<str>),
}

impl Default for NodeRef {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl From<u32> for NodeRef {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for NodeRef {
    fn from(text: &str) -> Self {
        plain_number(text.as_bytes()).map_or_else(|| Self::Name(text.into()), Self::Number)
    }
}

impl fmt::Display for NodeRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// A number in its one plain spelling, perhaps with a comment stuck to it.
#[inline]
fn plain_number(text: &[u8]) -> Option<u32> {
    let (value, length) = number::integer(text);
    let is_plain = matches!(text.first(), Some(b'1'..=b'9')) || length == 1;
    u32::try_from(value).ok().filter(|_| is_plain && matches!(text.get(length), None | Some(b';')))
}

impl NodeRef {
    #[cold]
    fn read_name(token: &[u8], fields: &mut Fields) -> Self {
        let mut text = token;
        // Where only commas separate, the game keeps the spaces around a name, and then cannot find it.
        if fields.tokens.split == Split::Commas && text.len() == fields.span.len() && number::integer(text).1 == 0 {
            let (source, span) = (fields.tokens.source, fields.span.clone());
            let before = source[..span.start].iter().rev().take_while(|&&byte| is_blank(byte)).count();
            let after = source[span.end..].iter().take_while(|&&byte| is_blank(byte)).count();
            let before = if source[..span.start - before].ends_with(b",") { before } else { 0 };
            text = &source[span.start - before..span.end + after];
        }
        let node = Self::Name(decode(text).into());
        fields.mention(text, || Mention::Node(node.clone()));
        node
    }
}

impl Token for NodeRef {
    #[inline]
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let Some(number) = plain_number(text) else { return Self::read_name(text, fields) };
        fields.mention(text, || Mention::Node(Self::Number(number)));
        Self::Number(number)
    }

    fn write(&self) -> Value {
        match self {
            Self::Number(number) => Value::Integer((*number).into()),
            Self::Name(name) => Value::word(name),
        }
    }
}

/// A node, or the number `NONE` for no node: -1, or 9999 for a wheel's rigidity node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OptionalNode<const NONE: i32 = -1>(pub Option<NodeRef>);

impl<const NONE: i32> Token for OptionalNode<NONE> {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let is_none =
            if NONE < 0 { number::float(text).0 == NONE as f32 } else { plain_number(text) == Some(NONE as u32) };
        Self((!is_none).then(|| NodeRef::read(text, fields)))
    }

    fn write(&self) -> Value {
        self.0.as_ref().map_or(Value::Integer(NONE.into()), NodeRef::write)
    }
}

/// A node by its [`runtime_index`](crate::RigNode::runtime_index), where the game does not
/// translate from file order and takes no names. `None` is written as -1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuntimeNode(pub Option<u32>);

impl Token for RuntimeNode {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let number = Some(i32::read(text, fields)).filter(|&number| number != -1).map(i32::unsigned_abs);
        if let Some(number) = number {
            fields.mention(text, || Mention::RuntimeNode(number));
        }
        Self(number)
    }

    fn write(&self) -> Value {
        Value::Integer(self.0.map_or(-1, i64::from))
    }
}

/// The numbers from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeRange {
    /// The lowest.
    pub first: u32,
    /// The highest. The range is empty if it is less than `first`.
    pub last: u32,
}

impl Token for NodeRange {
    fn read(text: &[u8], fields: &mut Fields) -> Self {
        let mut is_clean = true;
        let mut ends = text.splitn(2, |&byte| byte == b'-').map(|end| {
            let (value, length) = number::integer(end.trim_ascii());
            is_clean &= length > 0 && length == end.trim_ascii().len();
            value as u32
        });
        let first = ends.next().unwrap_or(0);
        let range = Self { first, last: ends.next().unwrap_or(first) };
        if !is_clean {
            fields.report(|span| bad_range(text, range, span));
        } else if range.last < range.first {
            fields.warn("bad-range", || format!("the range {range} runs backwards, so it is empty"));
        }
        fields.mention(text, || Mention::Range(range));
        range
    }

    fn write(&self) -> Value {
        Value::word(self)
    }
}

fn bad_range(text: &[u8], range: NodeRange, span: crate::syntax::Span) -> Finding {
    if text.is_empty() {
        return Finding::warning("bad-range", span, "the game reads this empty item as node 0")
            .hint("remove the comma");
    }
    let finding = Finding::warning("bad-range", span.clone(), format!("the game reads {} as {range}", quote(text)));
    match text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count() {
        junk if text.get(junk) == Some(&b' ') && junk > 0 => finding
            .hint("correcting the keyword's spelling changes the set")
            .unsafe_fix(span.start..span.start + junk, ""),
        _ => finding.hint("items are numbers or ranges such as `3-7`, with commas between them"),
    }
}

impl fmt::Display for NodeRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { self.first.fmt(f) } else { write!(f, "{}-{}", self.first, self.last) }
    }
}
