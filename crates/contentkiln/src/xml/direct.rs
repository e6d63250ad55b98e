//! A short cut from XML to a Rust value, with no [`Value`] in between.
//!
//! It only knows the usual spelling: members in order, and tags with no attributes. Any other element
//! is handed to the general reader, and after any error that reader starts again and explains it. So
//! the rules of the format exist once, and `None` here only ever means "not this way".

use std::any::TypeId;

use super::cursor::Element;
use super::read::{self, ITEM, Parser, ReadOptions};
use super::scalar::Words;
use crate::content::FromValue;
use crate::schema::{Primitive, Schema, TypeRef, Typed, Value};
use crate::{Asset, Content, Error, MAX_NESTING};

/// How a type stands in a list.
#[derive(Clone, Copy)]
pub enum Listed {
    /// Only its description can tell.
    Unknown,
    /// As the text of this primitive, with spaces between the items.
    Packed(Primitive),
    /// In an element of its own.
    InElement,
}

impl Listed {
    pub(crate) const fn primitive(primitive: Primitive) -> Self {
        match primitive {
            Primitive::String | Primitive::Decimal | Primitive::DateTime => Self::InElement,
            _ => Self::Packed(primitive),
        }
    }
}

/// The state of one direct reading.
pub struct Direct<'p, 'a, 's> {
    parser: &'p mut Parser<'a, 's>,
    context: &'p mut FromValue<'s>,
    /// Files have few types, so a scan beats hashing.
    described: Vec<(TypeId, TypeRef)>,
    /// Keeps each enclosing element from trying the same error again.
    has_failed: bool,
}

/// The asset, unless only the general reader can read it or say what is wrong.
pub(super) fn document<A: Asset>(xml: &str, schema: &Schema, options: &ReadOptions) -> Option<A> {
    let (mut context, mut root) = (FromValue::new(schema), None);
    let parsed = read::document_with(xml, schema, options, |parser, ty, element| {
        let mut input = Direct { parser, context: &mut context, described: Vec::new(), has_failed: false };
        root = Some(input.root(ty, element).ok_or_else(|| Error::new("the asset cannot be read directly"))?);
        Ok(Typed { ty, value: Value::Absent })
    });
    let parsed = parsed.ok().filter(|parsed| parsed.warnings.is_empty())?;
    context.assemble(root?, parsed.document.resources).ok()
}

impl<'a> Direct<'_, 'a, '_> {
    fn root<T: Content>(&mut self, ty: TypeRef, element: &Element<'a>) -> Option<T> {
        for (name, value) in element.attributes() {
            (name == "Type" && self.parser.named_type(value, ty).ok()? == ty).then_some(())?;
        }
        let root = T::read_xml(self, ITEM)?;
        self.parser.cursor.close(element).ok().map(|()| root)
    }

    /// Reads the next element if it is called `name`. Its own items are called `items`.
    #[inline(always)]
    pub fn element<T: Content>(&mut self, name: &str, items: &str) -> Option<Option<T>> {
        if self.parser.cursor.is_at_end_tag() {
            return Some(None);
        }
        let start = self.parser.cursor;
        if self.parser.cursor.open_bare(name) {
            if let Some(value) = T::read_xml(self, items)
                && self.parser.cursor.close_bare(name)
            {
                return Some(Some(value));
            }
            self.parser.cursor = start;
        }
        self.general(name, items)
    }

    #[inline(never)]
    fn general<T: Content>(&mut self, name: &str, items: &str) -> Option<Option<T>> {
        if self.has_failed {
            return None;
        }
        let value = self.general_value(TypeId::of::<T>(), T::describe, name, items);
        let value = value.and_then(|value| value.map(|value| T::from_value(value, self.context)).transpose());
        self.has_failed = value.is_err();
        value.ok()
    }

    fn general_value(
        &mut self,
        id: TypeId,
        describe: fn(&Schema) -> TypeRef,
        name: &str,
        items: &str,
    ) -> crate::Result<Option<Value>> {
        let Some(element) = self.parser.cursor.open_if(name)? else { return Ok(None) };
        let ty = self.described.iter().find(|(known, _)| *known == id).map(|&(_, ty)| ty).unwrap_or_else(|| {
            let ty = describe(self.parser.schema);
            self.described.push((id, ty));
            ty
        });
        self.parser.element(ty, &element, items).map(Some)
    }

    /// Reads one level further in.
    #[inline(always)]
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.parser.depth += 1;
        let value = if self.parser.depth > MAX_NESTING { None } else { read(self) };
        self.parser.depth -= 1;
        value
    }

    #[inline]
    pub(crate) fn string<T: for<'t> From<&'t str>>(&mut self) -> Option<T> {
        self.parser.cursor.plain_text().map(T::from)
    }

    #[inline(always)]
    pub(crate) fn packed_one<T: Content>(&mut self) -> Option<T> {
        let Listed::Packed(primitive) = T::LISTED else { return None };
        let mut words = Words::new(self.parser.cursor.plain_text()?, primitive);
        let value = words.value(primitive).ok().filter(|_| words.is_done())?;
        T::from_value(value, self.context).ok()
    }

    #[inline]
    pub(crate) fn list<T: Content>(&mut self, items: &str) -> Option<Vec<T>> {
        match T::LISTED {
            Listed::Unknown => None,
            Listed::Packed(primitive) => {
                let mut words = Words::new(self.parser.cursor.plain_text()?, primitive);
                collect(|| match words.is_done() {
                    true => Some(None),
                    false => T::from_value(words.value(primitive).ok()?, self.context).ok().map(Some),
                })
            }
            Listed::InElement => self.nested(|input| collect(|| input.element(items, ITEM))),
        }
    }
}

/// Most lists are short. Those wait on the stack, so that they are allocated once, at their final size.
#[inline(always)]
fn collect<T>(mut next: impl FnMut() -> Option<Option<T>>) -> Option<Vec<T>> {
    let mut first = [const { None }; 4];
    let mut count = 0;
    let mut items = Vec::new();
    while let Some(item) = next()? {
        match first.get_mut(count) {
            Some(slot) => *slot = Some(item),
            None if items.is_empty() => items.extend(first.iter_mut().filter_map(Option::take).chain([item])),
            None => items.push(item),
        }
        count += 1;
    }
    if count <= first.len() {
        items = Vec::with_capacity(count);
        first.into_iter().flatten().for_each(|item| items.push(item));
    }
    Some(items)
}
