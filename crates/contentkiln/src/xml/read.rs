//! Reading a document into dynamic values: the root, attributes, primitives and collections.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::SourceMap;
use super::cursor::{Cursor, Element};
use super::direct::Listed;
use super::references::References;
use super::scalar::{self, Words};
use crate::schema::{Dynamic, Kind, Primitive, Schema, TypeName, TypeRef, Typed, Value};
use crate::text::clip;
use crate::{Error, Result, nesting};

pub(super) const ITEM: &str = "Item";
const MAX_WARNINGS: usize = 20;
const MAX_MISTAKES: usize = 20;

/// How to read a document.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct ReadOptions<'a> {
    /// The type that the asset must have. With none, it may have any.
    pub root: Option<TypeRef>,
    /// Turns an external reference's file name into an asset name. By default it drops `.xnb`.
    pub asset_name: Option<AssetNamer<'a>>,
    /// Whether members may be missing or unknown, as they are in a save from another version.
    pub(super) is_save: bool,
    /// Judges the asset's `Type` in a save, where names otherwise only choose among variants.
    pub(super) check_name: Option<CheckName<'a>>,
}

type AssetNamer<'a> = &'a dyn Fn(&str) -> Result<String>;
type CheckName<'a> = &'a dyn Fn(&TypeName) -> Result<()>;

/// A document that was read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parsed<'a> {
    /// The values.
    pub document: Dynamic,
    /// Places where data is dropped, as MonoGame drops it. At most 20.
    pub warnings: Vec<Error>,
    /// Finds the place of an error that arises later.
    pub source: SourceMap<'a>,
}

pub(super) struct Parser<'a, 's> {
    pub(super) cursor: Cursor<'a>,
    pub(super) schema: &'s Schema,
    pub(super) options: &'s ReadOptions<'s>,
    pub(super) references: References<'a>,
    pub(super) aliases: HashMap<&'a str, Cow<'a, str>>,
    pub(super) types: HashMap<(Cow<'a, str>, TypeRef), TypeRef>,
    warnings: Vec<Error>,
    /// The errors that reading went on past, in the order in which they were found.
    pub(super) mistakes: Vec<Error>,
    pub(super) depth: usize,
    /// Items of the lists being read, so that each list is allocated once, at its final size.
    items: Vec<Value>,
}

pub(super) fn document<'a>(xml: &'a str, schema: &Schema, options: &ReadOptions) -> Result<Parsed<'a>> {
    document_with(xml, schema, options, Parser::standalone)
}

/// Reads everything around the asset, and has `read_asset` read that.
pub(super) fn document_with<'a, 's>(
    xml: &'a str,
    schema: &'s Schema,
    options: &'s ReadOptions<'s>,
    read_asset: impl FnOnce(&mut Parser<'a, 's>, TypeRef, &Element<'a>) -> Result<Typed>,
) -> Result<Parsed<'a>> {
    let mut cursor = Cursor::new(xml);
    let root = expect(&mut cursor, "XnaContent")?;
    let aliases = root.attributes().filter_map(|(name, value)| Some((name.strip_prefix("xmlns:")?, value))).collect();
    let mut parser = Parser {
        cursor,
        schema,
        options,
        references: References::new(cursor),
        aliases,
        types: HashMap::new(),
        warnings: Vec::new(),
        mistakes: Vec::new(),
        depth: 0,
        items: Vec::new(),
    };
    let parsed = parser.document(xml, &root, read_asset);
    if parser.mistakes.is_empty() {
        return parsed;
    }
    let first = parser.mistakes.remove(0);
    parser.mistakes.extend(parsed.err());
    Err(first.followed_by(parser.mistakes))
}

pub(super) fn expect<'a>(cursor: &mut Cursor<'a>, name: &str) -> Result<Element<'a>> {
    match cursor.peek()? {
        Some(found) if found == name => cursor.open(found),
        Some(found) => Err(cursor.error(format!("expected `<{name}>`, found `<{}>`", clip(found)))),
        None => Err(cursor.error(format!("expected `<{name}>`"))),
    }
}

impl<'a> Parser<'a, '_> {
    fn document(
        &mut self,
        xml: &'a str,
        root: &Element<'a>,
        read_asset: impl FnOnce(&mut Self, TypeRef, &Element<'a>) -> Result<Typed>,
    ) -> Result<Parsed<'a>> {
        let asset = expect(&mut self.cursor, "Asset")?;
        if let (Some(check), Some(name)) = (self.options.check_name, asset.attribute("Type")) {
            self.type_name(&name)
                .and_then(|name| check(&name))
                .map_err(|error| self.cursor.place(error, asset.offset))?;
        }
        let value = read_asset(self, self.options.root.unwrap_or_else(|| self.schema.object()), &asset)?;
        if value.value == Value::Null && self.options.root.is_none() {
            return Err(self.cursor.place(Error::new("the asset itself cannot be null"), asset.offset));
        }
        self.references.read_sections_at(&mut self.cursor)?;
        self.cursor.close(root)?;
        self.cursor.finish()?;
        let (resources, offsets) = self.read_resources()?;
        let (source, warnings) = (SourceMap::new(xml, asset.offset, offsets), std::mem::take(&mut self.warnings));
        Ok(Parsed { document: Dynamic { root: value, resources }, warnings, source })
    }

    /// Notes a mistake so that reading can go on, unless there are too many already.
    #[cold]
    pub(super) fn note(&mut self, mistake: Error) -> Result<()> {
        if self.mistakes.len() + 1 >= MAX_MISTAKES {
            return Err(mistake);
        }
        self.mistakes.push(mistake);
        Ok(())
    }

    /// Has `read` read `element`, which is one `step` further along the member path. After an error
    /// it goes on behind the element, with a value that stands for nothing.
    #[inline]
    pub(super) fn child(
        &mut self,
        element: &Element<'a>,
        step: impl Fn(Error) -> Error,
        read: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let (earlier, items) = (self.mistakes.len(), self.items.len());
        let result = read(self).or_else(|error| self.recover(error, element, items));
        self.add_step(earlier, &step);
        result.map_err(step)
    }

    /// Adds a step to the member paths of the mistakes after the `earlier` ones.
    #[inline]
    pub(super) fn add_step(&mut self, earlier: usize, step: impl Fn(Error) -> Error) {
        for mistake in &mut self.mistakes[earlier..] {
            *mistake = step(mistake.clone());
        }
    }

    #[cold]
    fn recover(&mut self, error: Error, element: &Element<'a>, items: usize) -> Result<Value> {
        let mut behind = self.cursor.moved_to(element.offset);
        // Where the syntax is broken, nothing after it can be trusted.
        if behind.open(element.name).and_then(|element| behind.skip(&element)).is_err() {
            return Err(error);
        }
        self.note(self.cursor.place(error, element.offset))?;
        self.cursor = behind;
        self.items.truncate(items);
        Ok(Value::Bool(false))
    }

    pub(super) fn warn(&mut self, warning: Error, offset: usize) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(self.cursor.place(warning, offset));
        }
    }

    /// Reads the asset or a resource, which holds its own type. A choice stays one, as Rust expects it.
    pub(super) fn standalone(&mut self, declared: TypeRef, element: &Element<'a>) -> Result<Typed> {
        if declared == self.schema.object() && !["Type", "Null"].iter().any(|name| element.attribute(name).is_some()) {
            let error = Error::new(format!("`<{}>` needs a Type attribute", element.name));
            return Err(self.cursor.place(error, element.offset));
        }
        Ok(match self.element(declared, element, ITEM)? {
            Value::Typed(typed) if !matches!(self.schema.kind(declared), Kind::Choice(_)) => *typed,
            value => Typed { ty: declared, value },
        })
    }

    /// Reads the rest of an element that was just opened, up to and including its end tag.
    #[inline]
    pub(super) fn element(&mut self, declared: TypeRef, element: &Element<'a>, item_name: &str) -> Result<Value> {
        let value = if element.has_attributes() || matches!(self.schema.kind(declared), Kind::Choice(_)) {
            self.typed_content(declared, element, item_name)
        } else {
            self.content(declared, item_name, true)
        };
        let value = value.map_err(|error| self.cursor.place(error, element.offset))?;
        self.cursor.close(element)?;
        Ok(value)
    }

    #[inline(never)]
    fn typed_content(&mut self, declared: TypeRef, element: &Element<'a>, item_name: &str) -> Result<Value> {
        let (mut is_null, mut type_name) = (false, None);
        for (name, value) in element.attributes() {
            match name {
                "Null" => is_null = scalar::boolean(value.trim())?,
                "Type" => type_name = Some(value),
                _ if name.eq_ignore_ascii_case("Type") || name.eq_ignore_ascii_case("Null") => {
                    let ignored = Error::new(format!("the attribute `{name}` is ignored")).with_code("xml-ignored");
                    self.warn(ignored.suggesting(name, ["Type", "Null"]), element.offset);
                }
                _ => self.aliases.extend(name.strip_prefix("xmlns:").zip(Some(value))),
            }
        }
        if is_null {
            self.skip_content()?;
            return Ok(if self.options.is_save { Value::Null } else { self.schema.zero(declared) });
        }
        let ty = match (type_name, self.schema.kind(declared)) {
            (Some(name), _) => self.named_type(name, declared)?,
            (None, Kind::Choice(choice)) if choice.variants.contains(&choice.declared) => choice.declared,
            (None, Kind::Choice(_)) if self.options.is_save => return self.former_plain_enum(declared),
            (None, Kind::Choice(_)) => return Err(self.needs_type(declared)),
            (None, _) => declared,
        };
        let value = self.content(ty, item_name, true)?;
        Ok(if ty == declared { value } else { Value::typed(ty, value) })
    }

    /// Reads the name of a plain enum's variant, where some variant has since gained data.
    fn former_plain_enum(&mut self, choice: TypeRef) -> Result<Value> {
        match self.cursor.text()?.trim() {
            "" => Err(self.needs_type(choice)),
            name => Ok(Value::typed(self.schema.variant_named(choice, &TypeName::new(name, None))?, Value::Absent)),
        }
    }

    fn skip_content(&mut self) -> Result<()> {
        self.cursor.text()?;
        while let Some(name) = self.cursor.peek()? {
            let child = self.cursor.open(name)?;
            self.cursor.skip(&child)?;
            self.cursor.text()?;
        }
        Ok(())
    }

    fn needs_type(&self, ty: TypeRef) -> Error {
        let error =
            Error::new(format!("`{}` is abstract, so this element needs a Type attribute", self.schema.name(ty)));
        self.schema.listing_variants(error, ty)
    }

    /// Reads what stands between tags. A flattened value does not own its element, and so leaves
    /// children that it does not know to the owner.
    pub(super) fn content(&mut self, ty: TypeRef, item_name: &str, owns_element: bool) -> Result<Value> {
        match self.schema.kind(ty) {
            Kind::Primitive(primitive) => self.primitive(*primitive),
            Kind::Enum(named) => {
                let start = self.cursor.offset();
                let number = scalar::parse_enum(named, &self.cursor.text()?);
                number.map(Value::Int).map_err(|error| self.cursor.place(error, start))
            }
            Kind::Class(class) if !class.is_abstract => {
                self.nested(|parser| parser.object(ty, item_name, owns_element))
            }
            Kind::Class(_) | Kind::Choice(_) => Err(self.needs_type(ty)),
            Kind::Array(item) | Kind::List(item) => {
                let list = match packed(self.schema, *item) {
                    Some(primitive) => self.packed_list(primitive),
                    None => self.nested(|parser| parser.list(*item, item_name)),
                };
                list.and_then(|list| self.expect_no_other(item_name, owns_element).map(|()| list))
            }
            Kind::Dictionary(key, value) => {
                let map = self.nested(|parser| parser.dictionary(*key, *value, item_name))?;
                self.expect_no_other(item_name, owns_element).map(|()| map)
            }
            Kind::Nullable(inner) => self.content(*inner, item_name, owns_element),
            Kind::Shared(target) => self.shared(*target),
            Kind::External(_) => self.external(),
            Kind::MultiArray(_) => Err(Error::new("XML has no form for an array of several dimensions")
                .with_hint("use an array of arrays, such as int[][]")),
            Kind::Unsupported(error) => Err(error.clone()),
        }
    }

    #[inline]
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        nesting::deeper(self, |this| &mut this.depth, read)
    }

    #[inline]
    fn expect_no_other(&mut self, item_name: &str, owns_element: bool) -> Result<()> {
        match self.cursor.peek()? {
            Some(other) if owns_element && other == item_name => Err(self
                .cursor
                .error(format!("items of this type have no `<{item_name}>` tags"))
                .with_hint("write the values with spaces between them")),
            Some(other) if owns_element => {
                Err(self.cursor.error(format!("expected `<{item_name}>`, found `<{}>`", clip(other))))
            }
            _ => Ok(()),
        }
    }

    /// The offset of the latest word. Entities and comments shift text, so then it is the text's start.
    fn offset_of(&self, words: &Words, start: usize, text: &str) -> usize {
        if self.cursor.offset() - start == text.len() { start + words.start } else { start }
    }

    fn primitive(&mut self, primitive: Primitive) -> Result<Value> {
        let start = self.cursor.offset();
        let text = self.cursor.text()?;
        if let Some(whole) = scalar::parse_whole(primitive, &text) {
            return whole.map_err(|error| self.cursor.place(error, start));
        }
        let mut words = Words::new(&text, primitive);
        let value =
            words.value(primitive).map_err(|error| self.cursor.place(error, self.offset_of(&words, start, &text)))?;
        if let Some(extra) = words.next() {
            let ignored = Error::new(format!("`{}` is ignored: the value is complete without it", clip(extra)));
            self.warn(ignored.with_code("xml-ignored"), self.offset_of(&words, start, &text));
        }
        Ok(value)
    }

    fn packed_list(&mut self, primitive: Primitive) -> Result<Value> {
        let start = self.cursor.offset();
        let text = self.cursor.text()?;
        let mut words = Words::new(&text, primitive);
        let first = self.items.len();
        while !words.is_done() {
            let index = self.items.len() - first;
            let item = words.value(primitive);
            let item =
                item.map_err(|error| self.cursor.place(error.in_item(index), self.offset_of(&words, start, &text)))?;
            self.items.push(item);
        }
        if primitive == Primitive::CurveKey {
            self.items[first..].sort_by(|a, b| key_position(a).total_cmp(&key_position(b)));
        }
        Ok(self.take_list(first))
    }

    fn list(&mut self, ty: TypeRef, item_name: &str) -> Result<Value> {
        let first = self.items.len();
        while let Some(element) = self.cursor.open_if(item_name)? {
            let index = self.items.len() - first;
            let item =
                self.child(&element, |error| error.in_item(index), |parser| parser.element(ty, &element, ITEM))?;
            self.items.push(item);
        }
        Ok(self.take_list(first))
    }

    /// Moves the items from `first` on into a list of exactly their size.
    #[inline]
    fn take_list(&mut self, first: usize) -> Value {
        Value::List(self.items.split_off(first).into())
    }

    #[inline(never)]
    fn dictionary(&mut self, key_type: TypeRef, value_type: TypeRef, item_name: &str) -> Result<Value> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        while let Some(element) = self.cursor.open_if(item_name)? {
            let (index, earlier) = (entries.len(), self.mistakes.len());
            let entry = self.entry(key_type, value_type);
            self.add_step(earlier, |error| error.in_item(index));
            let (key, value) = entry.map_err(|error| error.in_item(index))?;
            let problem = match &key {
                _ if self.mistakes.len() > earlier => None,
                Value::Null => Some(Error::new("a key cannot be null")),
                _ if self.identity(key_type, &key).is_some_and(|text| !seen.insert(text)) => {
                    Some(Error::new("this key is already in the dictionary").with_code("repeated-key"))
                }
                _ => None,
            };
            if let Some(problem) = problem {
                self.note(self.cursor.place(problem.in_item(index), element.offset))?;
            }
            self.cursor.close(&element)?;
            entries.push((key, value));
        }
        Ok(Value::Map(entries.into()))
    }

    fn entry(&mut self, key_type: TypeRef, value_type: TypeRef) -> Result<(Value, Value)> {
        let value_is_first = self.cursor.peek()? == Some("Value");
        let mut part = |name, ty| {
            let element = expect(&mut self.cursor, name)?;
            self.child(&element, |error| error.in_member(name), |parser| parser.element(ty, &element, ITEM))
        };
        if value_is_first {
            let value = part("Value", value_type)?;
            return Ok((part("Key", key_type)?, value));
        }
        Ok((part("Key", key_type)?, part("Value", value_type)?))
    }

    /// Text that is equal for values that C# calls equal. Instances of classes have none.
    pub(super) fn identity(&self, declared: TypeRef, value: &Value) -> Option<String> {
        match value.concrete(declared) {
            (_, Value::String(text)) => Some(format!("\"{text}")),
            (ty, value) => self.schema.get(ty).is_value_type.then(|| format!("{ty:?}{value:?}")),
        }
    }
}

fn key_position(key: &Value) -> f32 {
    match key {
        // Adding zero makes -0 and 0 a tie.
        Value::List(parts) if let Some(Value::Single(position)) = parts.first() => position + 0.0,
        _ => 0.0,
    }
}

/// The primitive, if a list of `item` is text with spaces between the values.
#[inline]
pub(super) fn packed(schema: &Schema, item: TypeRef) -> Option<Primitive> {
    match schema.kind(item) {
        Kind::Primitive(primitive) if let Listed::Packed(packed) = Listed::primitive(*primitive) => Some(packed),
        _ => None,
    }
}
