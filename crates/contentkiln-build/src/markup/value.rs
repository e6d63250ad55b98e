//! Reading attributes as .NET's `XmlSerializer` does, with errors at their places.

use std::borrow::Cow;
use std::str::FromStr;

use contentkiln::Location;
use contentkiln_support::text::clip;
use roxmltree::{Document, Node};

use crate::{Diagnostic, Result, markup};

/// A type of attribute.
pub(super) trait Value: Sized {
    const EXPECTED: &str;

    fn parse(text: &str) -> Option<Self>;
}

macro_rules! number_values {
    ($($number:ty: $expected:literal,)+) => {$(
        impl Value for $number {
            const EXPECTED: &str = $expected;

            fn parse(text: &str) -> Option<Self> {
                Self::from_str(text.trim()).ok()
            }
        }
    )+};
}

number_values! {
    i32: "an integer",
    u16: "an integer from 0 to 65535",
    u32: "an integer that is not negative",
    f32: "a number",
}

impl Value for bool {
    const EXPECTED: &str = "0 or 1";

    fn parse(text: &str) -> Option<Self> {
        match text.trim() {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            _ => None,
        }
    }
}

/// Blanks a DOCTYPE that declares nothing, as old versions of Tiled wrote it. Lines and columns stay.
pub(super) fn without_doctype(text: &str) -> Cow<'_, str> {
    let Some(start) = text.find("<!DOCTYPE") else { return text.into() };
    let is_in_prolog = text[..start].split('<').skip(1).all(|tag| tag.starts_with(['?', '!']));
    match text[start..].split_inclusive(['>', '[']).next() {
        Some(doctype) if is_in_prolog && doctype.ends_with('>') => {
            let blank = doctype.replace(|mark: char| !mark.is_whitespace(), " ");
            [&text[..start], &blank, &text[start + doctype.len()..]].concat().into()
        }
        _ => text.into(),
    }
}

pub(super) fn root<'a, 'input>(document: &'a Document<'input>, name: &str) -> Result<Node<'a, 'input>> {
    let root = document.root_element();
    if root.has_tag_name(name) {
        return Ok(root);
    }
    Err(error(root, format!("expected `<{name}>`, but found `<{}>`", clip(root.tag_name().name()))))
}

pub(super) fn children<'a, 'input>(
    parent: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    parent.children().filter(move |child| child.has_tag_name(name))
}

pub(super) fn child<'a, 'input>(parent: Node<'a, 'input>, name: &'static str) -> Option<Node<'a, 'input>> {
    children(parent, name).next()
}

/// The elements called `item` inside those called `list`.
pub(super) fn items<'a, 'input>(
    parent: Node<'a, 'input>,
    list: &'static str,
    item: &'static str,
) -> Vec<Node<'a, 'input>> {
    children(parent, list).flat_map(|list| children(list, item)).collect()
}

pub(super) fn optional<T: Value>(node: Node, name: &str) -> Result<Option<T>> {
    let parse = |text| {
        T::parse(text).ok_or_else(|| {
            attribute_error(node, name, format!("`{name}` must be {}, not `{}`", T::EXPECTED, clip(text)))
        })
    };
    node.attribute(name).map(parse).transpose()
}

pub(super) fn or_default<T: Value + Default>(node: Node, name: &str) -> Result<T> {
    Ok(optional(node, name)?.unwrap_or_default())
}

/// An element's own text, which comments may split.
pub(super) fn text(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|part| part.text()).collect()
}

/// An attribute that has more than white space.
pub(super) fn filled<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute(name).filter(|text| !text.trim().is_empty())
}

/// The position of an attribute's value among `choices`, of which the first is the default.
pub(super) fn choice(node: Node, name: &str, choices: &[&str]) -> Result<u8> {
    let Some(text) = node.attribute(name) else { return Ok(0) };
    let position = choices.iter().position(|choice| *choice == text).map(|position| position as u8);
    position.ok_or_else(|| {
        attribute_error(node, name, format!("MonoGame.Extended has no {name} `{}`", clip(text)))
            .with_hint(format!("it has {}", choices.join(", ")))
    })
}

pub(super) fn attribute_location(node: Node, name: &str) -> Location {
    let start = node.attribute_node(name).map_or(node.range().start, |attribute| attribute.range().start);
    Location::in_text(node.document().input_text(), start)
}

pub(super) fn error(node: Node, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(markup::location(node))
}

pub(super) fn attribute_error(node: Node, name: &str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(attribute_location(node, name))
}
