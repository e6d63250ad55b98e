//! An element's children, attributes and text, with errors at their places.

use std::fmt::Display;
use std::marker::PhantomData;

use contentkiln::Location;
use contentkiln_support::text::clip;
use roxmltree::{Attribute, Document, Node};

use super::Value;
use crate::{Diagnostic, Result};

/// How a format's XML differs from the usual. A format also adds its own methods, in `impl Element<'_, ItsDialect>`.
pub(crate) trait Dialect: Copy {
    /// In the names of elements and attributes.
    const IGNORES_CASE: bool = false;
    /// For formats whose lines are too long for a column to help.
    const NAMES_ELEMENT_IN_ERRORS: bool = false;
}

impl Dialect for () {}

#[derive(Clone, Copy)]
pub(crate) struct Element<'a, D = ()>(Node<'a, 'a>, PhantomData<D>);

impl<'a, D: Dialect> Element<'a, D> {
    pub(crate) fn root(document: &'a Document<'a>) -> Self {
        Self(document.root_element(), PhantomData)
    }

    /// The root, which must be of this kind.
    pub(crate) fn root_of_kind(document: &'a Document<'a>, kind: &str) -> Result<Self> {
        let root = Self::root(document);
        if root.is(kind) {
            return Ok(root);
        }
        Err(root.error(format!("expected `<{kind}>`, but found `<{}>`", clip(root.kind()))))
    }

    fn of(node: Node<'a, 'a>) -> Option<Self> {
        node.is_element().then_some(Self(node, PhantomData))
    }

    fn are_same(one: &str, other: &str) -> bool {
        if D::IGNORES_CASE { one.eq_ignore_ascii_case(other) } else { one == other }
    }

    pub(crate) fn node(self) -> Node<'a, 'a> {
        self.0
    }

    /// Its name, with no prefix.
    pub(crate) fn kind(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub(crate) fn is(self, kind: &str) -> bool {
        Self::are_same(self.kind(), kind)
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.0.parent().and_then(Self::of)
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.0.children().filter_map(Self::of)
    }

    /// It, and all elements inside it.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        self.0.descendants().filter_map(Self::of)
    }

    /// The children of this kind.
    pub(crate) fn all(self, kind: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(kind))
    }

    /// The elements of the kind `item` inside the children of the kind `list`.
    pub(crate) fn items(self, list: &'static str, item: &'static str) -> Vec<Self> {
        self.all(list).flat_map(|list| list.all(item)).collect()
    }

    /// The first child of the first kind, its first child of the second, and so on.
    pub(crate) fn find(self, path: &[&'static str]) -> Option<Self> {
        path.iter().try_fold(self, |parent, kind| parent.all(kind).next())
    }

    pub(crate) fn require(self, path: &[&'static str]) -> Result<Self> {
        self.find(path).ok_or_else(|| self.error(format!("there is no `{}`", path.join("/"))))
    }

    /// An attribute in a namespace is an editor's own, whatever its name.
    pub(crate) fn attributes(self) -> impl Iterator<Item = Attribute<'a, 'a>> {
        self.0.attributes().filter(|attribute| attribute.namespace().is_none())
    }

    /// There may be several if letter case is ignored.
    pub(crate) fn attributes_named(self, name: &str) -> impl Iterator<Item = Attribute<'a, 'a>> {
        self.attributes().filter(move |attribute| Self::are_same(attribute.name(), name))
    }

    /// An attribute, if it is there.
    pub(crate) fn given(self, name: &str) -> Option<&'a str> {
        self.attributes_named(name).next().map(|attribute| attribute.value())
    }

    /// Empty if it is not there.
    pub(crate) fn attribute(self, name: &str) -> &'a str {
        self.given(name).unwrap_or("")
    }

    /// An attribute that has more than white space.
    pub(crate) fn filled(self, name: &str) -> Option<&'a str> {
        self.given(name).filter(|text| !text.trim().is_empty())
    }

    pub(crate) fn optional<T: Value>(self, name: &str) -> Result<Option<T>> {
        let read = |text| T::read(name, text).map_err(|error| error.at(self.attribute_location(name)));
        self.given(name).map(read).transpose()
    }

    pub(crate) fn or_default<T: Value + Default>(self, name: &str) -> Result<T> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    /// The pieces of its own text, which comments and children part.
    pub(crate) fn texts(self) -> impl Iterator<Item = &'a str> {
        self.0.children().filter(Node::is_text).filter_map(|text| text.text())
    }

    pub(crate) fn location(self) -> Location {
        super::location(self.0)
    }

    /// The element's own, if it lacks the attribute.
    pub(crate) fn attribute_location(self, name: &str) -> Location {
        self.attributes_named(name).next().map_or_else(|| self.location(), |attribute| self.location_of(attribute))
    }

    pub(crate) fn location_of(self, attribute: Attribute) -> Location {
        Location::in_text(self.0.document().input_text(), attribute.range().start)
    }

    pub(crate) fn error(self, message: impl Display) -> Diagnostic {
        let subject = if D::NAMES_ELEMENT_IN_ERRORS { format!("in `{}`: ", clip(self.kind())) } else { String::new() };
        Diagnostic::error(format!("{subject}{message}")).at(self.location())
    }

    pub(crate) fn attribute_error(self, name: &str, message: impl Display) -> Diagnostic {
        self.error(message).at(self.attribute_location(name))
    }
}
