//! One description of a row's arguments that serves for reading, writing and listing them.

mod compound;
mod declare;
mod node;
mod options;
mod scalar;

use std::fmt::Write;

pub(crate) use declare::words;
pub use node::{NodeRange, NodeRef, OptionalNode, RuntimeNode};
pub use options::{Options, letters};
pub use scalar::Value;
pub(crate) use scalar::{as_integer, exactly, first_letter, read_word};

use crate::syntax::{Span, Split, Tokens};
use crate::{Finding, ResourceKind};

/// A value that takes any number of a row's arguments.
pub trait Field: Clone + Default + PartialEq {
    /// Passes each part to `fields`, in the order of the file. When reading, `self` starts as the default.
    fn visit(&mut self, fields: &mut Fields);
}

/// A value that takes one argument.
pub trait Token: Clone + Default + PartialEq {
    /// Whether the argument runs to the end of the line.
    const TAKES_REST: bool = false;

    /// What the game makes of `text`. Mistakes go to [`Fields::warn`] or [`Fields::refuse`].
    fn read(text: &[u8], fields: &mut Fields) -> Self;

    /// What to write.
    fn write(&self) -> Value;
}

/// Why the game drops a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    Missing(&'static str),
    Because(&'static str),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing(field) => write!(f, "it ends before `{field}`"),
            Self::Because(reason) => f.write_str(reason),
        }
    }
}

/// What a careful reading of one line found.
#[derive(Default)]
pub(crate) struct Trace {
    /// Each argument that was read, under its field's name. They pair with the row's first leaves.
    pub(crate) arguments: Vec<(&'static str, Span)>,
    pub(crate) mentions: Vec<(Span, Mention)>,
    pub(crate) findings: Vec<Finding>,
    /// What follows the last argument.
    pub(crate) surplus: Option<Span>,
    pub(crate) has_too_many_words: bool,
    /// The words that the argument at each place may be. They are noted only if this is `Some` before the reading.
    pub(crate) words: Option<Vec<(Span, Vec<String>)>>,
    ignores_surplus: bool,
}

/// Something that an argument refers to.
pub(crate) enum Mention {
    Node(NodeRef),
    Range(NodeRange),
    RuntimeNode(u32),
    Resource(ResourceKind, String),
}

/// One argument of a row that is being written.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    pub(crate) path: String,
    pub(crate) value: Value,
    /// Leaving it out would mean the same.
    pub(crate) is_default: bool,
}

impl Leaf {
    pub(crate) fn text(&self, quotes: bool) -> String {
        match &self.value {
            Value::Text(text) if quotes => format!("\"{text}\""),
            value => value.to_string(),
        }
    }
}

#[derive(Default)]
struct Output {
    leaves: Vec<Leaf>,
    path: String,
}

pub(crate) fn leaves_of<T: Field>(row: &T) -> Vec<Leaf> {
    let mut output = Output::default();
    let mut fields = Fields::reading(Tokens::new(&[], 0..0, Split::Words, false), None);
    fields.output = Some(&mut output);
    row.clone().visit(&mut fields);
    output.leaves
}

/// The arguments of a row that is being read or written.
pub struct Fields<'a> {
    tokens: Tokens<'a>,
    pub(crate) refusal: Option<Refusal>,
    name: &'static str,
    span: Span,
    resource: Option<ResourceKind>,
    trace: Option<&'a mut Trace>,
    /// Present when writing.
    output: Option<&'a mut Output>,
}

impl<'a> Fields<'a> {
    #[inline]
    pub(crate) fn reading(tokens: Tokens<'a>, trace: Option<&'a mut Trace>) -> Self {
        Self { tokens, refusal: None, name: "", span: 0..0, resource: None, trace, output: None }
    }

    /// A field that the row is dropped without.
    #[inline]
    pub fn required<T: Field>(&mut self, name: &'static str, value: &mut T) {
        self.name = name;
        match self.output {
            None => value.visit(self),
            Some(_) => self.write_part(format_args!(".{name}"), &mut |fields| value.visit(fields)),
        }
        self.resource = None;
    }

    /// A field that stays `default` if the line ends before it.
    #[inline]
    pub fn optional<T: Field>(&mut self, name: &'static str, value: &mut T, default: impl FnOnce() -> T) {
        if self.output.is_some() {
            let first = self.leaf_count();
            self.required(name, value);
            if *value == default() {
                self.leaves_from(first).iter_mut().for_each(|leaf| leaf.is_default = true);
            }
        } else if self.tokens.has_more() {
            self.required(name, value);
        }
        self.resource = None;
    }

    /// Says that the next field names a resource.
    pub fn resource(&mut self, kind: ResourceKind) {
        self.resource = Some(kind);
    }

    /// As many items as the line has, up to the first whose text `belongs` rejects.
    pub fn list<T: Field>(&mut self, items: &mut Vec<T>, belongs: impl Fn(&[u8]) -> bool) {
        if self.output.is_some() {
            return self.items(items);
        }
        while self.refusal.is_none() && self.tokens.clone().next().is_some_and(|next| belongs(self.text(next))) {
            let (mut item, before) = (T::default(), self.tokens.clone().next());
            item.visit(self);
            if self.tokens.clone().next() == before {
                break;
            }
            items.push(item);
        }
    }

    /// Whether the line has another argument. Never true when writing.
    pub fn has_more(&mut self) -> bool {
        self.tokens.has_more()
    }

    /// Says that whatever is left of the line is no mistake.
    pub fn ignore_rest(&mut self) {
        self.tokens.finish();
        if let Some(trace) = &mut self.trace {
            trace.ignores_surplus = true;
        }
    }

    /// Drops the row, for a reason such as "its type is unknown".
    pub fn refuse(&mut self, reason: &'static str) {
        self.refusal.get_or_insert(Refusal::Because(reason));
    }

    /// Reports a mistake in the argument that is being read. `message` runs only during a check.
    pub fn warn(&mut self, code: &'static str, message: impl FnOnce() -> String) {
        self.report(|span| Finding::warning(code, span, message()));
    }

    #[cold]
    pub(crate) fn report(&mut self, finding: impl FnOnce(Span) -> Finding) {
        if let Some(trace) = &mut self.trace {
            trace.findings.push(finding(self.span.clone()));
        }
    }

    /// Notes what `text`, which is a part of the file, refers to.
    #[inline]
    fn mention(&mut self, text: &[u8], mention: impl FnOnce() -> Mention) {
        if let Some(trace) = &mut self.trace {
            let start = text.first().and_then(|first| self.tokens.source.element_offset(first));
            trace.mentions.push((start.map_or(self.span.clone(), |start| start..start + text.len()), mention()));
        }
    }

    pub(crate) fn note_surplus(mut self) {
        if let Some(trace) = self.trace.filter(|trace| !trace.ignores_surplus) {
            trace.has_too_many_words = self.tokens.hit_limit();
            trace.surplus = self.tokens.rest().filter(|span| !span.is_empty());
        }
    }

    #[inline]
    fn text(&self, span: Span) -> &'a [u8] {
        match &self.tokens.source[span] {
            [b'"', inside @ ..] if self.tokens.split == Split::Quoted => inside.strip_suffix(b"\"").unwrap_or(inside),
            text => text,
        }
    }

    #[inline]
    fn token<T: Token>(&mut self, value: &mut T) {
        if self.output.is_some() {
            return self.write_token(value.write());
        }
        let Some(span) = (if T::TAKES_REST { self.tokens.rest() } else { self.tokens.next() }) else {
            self.refusal.get_or_insert(Refusal::Missing(self.name));
            return;
        };
        if let Some(trace) = &mut self.trace {
            trace.arguments.push((self.name, span.clone()));
        }
        self.span = span.clone();
        *value = T::read(self.text(span), self);
    }

    #[inline]
    fn items<T: Field>(&mut self, items: &mut [T]) {
        for (index, item) in items.iter_mut().enumerate() {
            match self.output {
                None => item.visit(self),
                Some(_) => self.write_part(format_args!("[{index}]"), &mut |fields| item.visit(fields)),
            }
        }
    }

    #[cold]
    fn write_token(&mut self, value: Value) {
        if let Some(output) = &mut self.output {
            output.leaves.push(Leaf { path: output.path.trim_start_matches('.').to_owned(), value, is_default: false });
        }
    }

    #[cold]
    fn write_part(&mut self, step: std::fmt::Arguments, visit: &mut dyn FnMut(&mut Self)) {
        let Some(output) = &mut self.output else { return };
        let length = output.path.len();
        _ = output.path.write_fmt(step);
        visit(self);
        if let Some(output) = &mut self.output {
            output.path.truncate(length);
        }
    }

    fn leaf_count(&self) -> usize {
        self.output.as_ref().map_or(0, |output| output.leaves.len())
    }

    fn leaves_from(&mut self, first: usize) -> &mut [Leaf] {
        self.output.as_mut().map_or(&mut [], |output| &mut output.leaves[first..])
    }
}
