//! The elements of XML that may be half typed, and the part of one that the cursor is in.

use lsp_types::CompletionItemKind;

use crate::insight::{Insight, Suggestion};
use crate::text::{Span, behind, run_from, touches, trimmed};

/// An end tag that matches none of this many open elements is taken for a slip.
const MAX_UNCLOSED: usize = 16;

pub(crate) struct Element<'a> {
    pub(crate) name: &'a str,
    pub(crate) parent: Option<usize>,
    pub(crate) attributes: Vec<(&'a str, Span)>,
}

/// Elements are known by their place in [`Markup::elements`].
#[derive(Clone, Copy)]
pub(crate) enum Spot<'a> {
    Name(usize),
    /// The name in an end tag, and the element that is open there.
    EndName(usize),
    AttributeName(usize),
    AttributeValue(usize, &'a str),
    /// Between the tags of an element, or outside all.
    Content(Option<usize>),
}

pub(crate) struct Markup<'a> {
    pub(crate) text: &'a str,
    pub(crate) elements: Vec<Element<'a>>,
    /// `None` in a comment, or between the parts of a tag.
    pub(crate) spot: Option<(Spot<'a>, Span)>,
    offset: usize,
    open: Vec<usize>,
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || "_:.-".contains(character)
}

/// A file's name as XML's text.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&apos;")
}

impl<'a> Markup<'a> {
    pub(crate) fn read(text: &'a str, offset: usize) -> Self {
        let mut markup = Self { text, elements: Vec::new(), spot: None, offset, open: Vec::new() };
        let mut at = 0;
        loop {
            let content = run_from(text, at, |character| character != '<');
            if touches(&content, offset) {
                let words = Some(trimmed(text, content.clone())).filter(|words| touches(words, offset));
                markup.note(Spot::Content(markup.open.last().copied()), words.unwrap_or(offset..offset));
            }
            at = content.end;
            at = match &text[at..] {
                "" => return markup,
                rest if rest.starts_with("<!--") => behind(text, at, "-->"),
                rest if rest.starts_with("<![CDATA[") => behind(text, at, "]]>"),
                rest if rest.starts_with("<?") || rest.starts_with("<!") => behind(text, at, ">"),
                rest if rest.starts_with("</") => markup.end_tag(at + 2),
                _ => markup.start_tag(at + 1),
            };
        }
    }

    fn note(&mut self, spot: Spot<'a>, span: Span) {
        if self.spot.is_none() && touches(&span, self.offset) {
            self.spot = Some((spot, span));
        }
    }

    fn end_tag(&mut self, start: usize) -> usize {
        let name = run_from(self.text, start, is_name);
        if let Some(&innermost) = self.open.last() {
            self.note(Spot::EndName(innermost), name.clone());
        }
        let mut nearest = self.open.iter().rev().take(MAX_UNCLOSED);
        if let Some(depth) = nearest.position(|&open| self.elements[open].name == &self.text[name.clone()]) {
            self.open.truncate(self.open.len() - depth - 1);
        }
        name.end + usize::from(self.text[name.end..].starts_with('>'))
    }

    /// A tag that is not finished opens nothing.
    fn start_tag(&mut self, start: usize) -> usize {
        let (text, element) = (self.text, self.elements.len());
        let name = run_from(text, start, is_name);
        let parent = self.open.last().copied();
        self.elements.push(Element { name: &text[name.clone()], parent, attributes: Vec::new() });
        self.note(Spot::Name(element), name.clone());
        let mut at = name.end;
        loop {
            let gap = run_from(text, at, char::is_whitespace);
            let name = run_from(text, gap.end, is_name);
            if !gap.is_empty() || !name.is_empty() {
                self.note(Spot::AttributeName(element), name.clone());
            }
            if gap.start < self.offset && self.offset < gap.end {
                self.note(Spot::AttributeName(element), self.offset..self.offset);
            }
            at = match text[gap.end..].chars().next() {
                None | Some('<') => return gap.end,
                Some('>') => {
                    if !text[..gap.end].ends_with('/') {
                        self.open.push(element);
                    }
                    return gap.end + 1;
                }
                Some(other) if name.is_empty() => gap.end + other.len_utf8(),
                Some(_) => self.attribute(element, name),
            };
        }
    }

    fn attribute(&mut self, element: usize, name: Span) -> usize {
        let text = self.text;
        let Some(rest) = text[name.end..].trim_start().strip_prefix('=').map(str::trim_start) else { return name.end };
        let Some(quote) = rest.chars().next().filter(|first| matches!(first, '"' | '\'')) else { return name.end };
        let start = text.len() - rest.len() + 1;
        let mut value = run_from(text, start, |character| ![quote, '<', '\r', '\n'].contains(&character));
        let is_closed = text[value.end..].starts_with(quote);
        if !is_closed {
            value = run_from(&text[..value.end], start, |character| character != '>');
        }
        self.note(Spot::AttributeValue(element, &text[name.clone()]), value.clone());
        self.elements[element].attributes.push((&text[name], value.clone()));
        value.end + usize::from(is_closed)
    }

    /// An element and those around it, the root first.
    pub(crate) fn path(&self, element: Option<usize>) -> Vec<usize> {
        let mut path: Vec<_> = std::iter::successors(element, |&inner| self.elements[inner].parent).collect();
        path.reverse();
        path
    }

    pub(crate) fn value(&self, element: usize, name: &str) -> Option<Span> {
        let mut attributes = self.elements[element].attributes.iter();
        attributes.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.clone())
    }

    /// The values of an attribute in all elements of one name.
    pub(crate) fn values(&self, element: &str, attribute: &str) -> Vec<Span> {
        let named = (0..self.elements.len()).filter(|&at| self.elements[at].name.eq_ignore_ascii_case(element));
        named.filter_map(|at| self.value(at, attribute)).collect()
    }

    /// For [`Spot::EndName`].
    pub(crate) fn closing(&self, element: usize, span: Span) -> Insight {
        let end = if self.text[span.end..].starts_with('>') { "" } else { ">" };
        let name = Suggestion::new(self.elements[element].name, CompletionItemKind::Field);
        Insight::new(span, [name.between("", end)])
    }

    /// For [`Spot::AttributeName`]. Those of `known` that the element has already are not suggested.
    pub(crate) fn attributes(&self, element: usize, span: Span, known: &[(&str, &str)]) -> Insight {
        let has_value = self.text[span.end..].trim_start().starts_with('=');
        let suggestions = known.iter().map(|(name, meaning)| {
            let suggestion = Suggestion::new(*name, CompletionItemKind::Property).with_meaning(*meaning);
            suggestion.between("", if has_value { "" } else { "=" })
        });
        let mut insight = Insight::among(self.text, span, suggestions);
        insight.suggestions.retain(|known| self.value(element, &known.label).is_none());
        insight
    }
}
