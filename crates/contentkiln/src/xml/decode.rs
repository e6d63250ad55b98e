//! XnaContent XML as a [`Decoder`].

use std::borrow::Cow;
use std::collections::HashMap;

use super::cursor::{Cursor, Element};
use super::flatten::{self, COMPONENTS, Flat, ITEM, item_name, packed};
use super::references::References;
use super::scalar::{self, Words};
use super::{ReadOptions, doubts};
use crate::schema::{Class, Holds, Kind, Member, Place, Primitive, Schema, TypeName, TypeRef};
use crate::text::clip;
use crate::walk::fields::{self, Fields, Search, Slot, TEXT};
use crate::walk::{Decoder, Items, Purpose, ReadState};
use crate::{Error, Location, Result};

pub(crate) struct XmlDecoder<'a> {
    state: ReadState<'a>,
    purpose: Purpose,
    pub(super) options: ReadOptions<'a>,
    pub(super) cursor: Cursor<'a>,
    pub(super) references: References<'a>,
    /// `<XnaContent>`, and then the open values.
    frames: Vec<Frame<'a>>,
    /// The open objects and dictionary entries that have an element, the innermost last.
    objects: Vec<Object<'a>>,
    aliases: HashMap<&'a str, Cow<'a, str>>,
    types: HashMap<(Cow<'a, str>, TypeRef), TypeRef>,
    packed: Vec<u8>,
    /// Where large elements end, by their offsets, so that looking ahead at each level does not scan them again.
    ends: HashMap<usize, usize>,
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    element: Element<'a>,
    /// The element name of its items.
    items: &'a str,
    shape: Shape,
    /// Whether its content stands in its owner's element.
    is_flat: bool,
    /// Whether it is a struct that is marked as null, or a part of one. MonoGame makes that zero.
    is_zero: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Other,
    /// It has an entry in `objects`.
    Object,
    Entry,
    Dictionary(TypeRef),
}

struct Object<'a> {
    ty: TypeRef,
    items: &'a str,
    /// The number of frames around it.
    level: usize,
    search: Search<'a, Cursor<'a>>,
}

impl<'a> Frame<'a> {
    #[inline]
    fn new(element: Element<'a>) -> Self {
        Self { element, items: ITEM, shape: Shape::Other, is_flat: false, is_zero: false }
    }
}

impl<'a> XmlDecoder<'a> {
    pub(crate) fn new(xml: &'a str, schema: &'a Schema, options: &ReadOptions<'a>, purpose: Purpose) -> Result<Self> {
        let mut cursor = Cursor::new(xml);
        let root = cursor.expect("XnaContent")?;
        let aliases = root.attributes().filter_map(|(name, value)| Some((name.strip_prefix("xmlns:")?, value)));
        Ok(Self {
            state: ReadState::new(schema, xml.len()),
            purpose,
            options: *options,
            cursor,
            references: References::new(cursor, schema.registry().memory_budget().for_input(xml.len())),
            frames: vec![Frame::new(root)],
            objects: Vec::new(),
            aliases: aliases.collect(),
            types: HashMap::new(),
            packed: Vec::new(),
            ends: HashMap::new(),
        })
    }

    /// The numbers in these attributes of the root. One that is not stated is 0.
    pub(crate) fn root_numbers(xml: &str, names: [&str; 2]) -> Result<[u32; 2]> {
        let mut cursor = Cursor::new(xml);
        let root = cursor.expect("XnaContent")?;
        let number = |name| {
            let Some(text) = root.attribute(name) else { return Ok(0) };
            let error = || Error::new(format!("expected an integer as the {name}, found `{}`", clip(&text)));
            text.trim().parse().map_err(|_| cursor.place(error(), root.offset))
        };
        Ok([number(names[0])?, number(names[1])?])
    }

    pub(crate) fn check_syntax(xml: &str) -> Result<()> {
        let mut cursor = Cursor::new(xml);
        let root = cursor.expect("XnaContent")?;
        cursor.skip(&root).and_then(|()| cursor.finish())
    }

    /// The asset's `Type`, if it has one.
    pub(crate) fn root_name(&mut self) -> Result<Option<TypeName>> {
        self.standalone(None)?;
        self.frame().element.attribute("Type").map(|name| self.type_name(&name)).transpose()
    }

    /// Has `check` judge the asset's `Type`.
    pub(crate) fn check_root_name(mut self, check: &dyn Fn(&TypeName) -> Result<()>) -> Result<()> {
        self.root_name().and_then(|name| name.as_ref().map_or(Ok(()), check)).map_err(|error| self.locate(error))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("the root stays")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the root stays")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, element: Element<'a>) {
        // With room made first, the frame is written in its place, and not copied there.
        self.frames.reserve(1);
        self.frames.push(Frame::new(element));
    }

    #[cold]
    fn enter_unusual(&mut self, name: &str) -> Result<bool> {
        Ok(self.cursor.open_if(name)?.map(|element| self.push(element)).is_some())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_fields(&mut self, ty: TypeRef, shape: Shape) {
        self.frame_mut().shape = shape;
        let (items, level) = (self.frame().items, self.level());
        self.objects.reserve(1);
        self.objects.push(Object { ty, items, level, search: Search::NEW });
    }

    #[cold]
    fn open_unusual(&mut self, place: &Place) -> Result<Option<TypeRef>> {
        let (element, schema) = (self.frame().element, self.state.schema);
        let (mut is_null, mut type_name) = (self.frame().is_zero, None);
        for (name, value) in element.attributes() {
            match name {
                "Null" => is_null = scalar::boolean(value.trim())?,
                "Type" => type_name = Some(value),
                _ if name.eq_ignore_ascii_case("Type") || name.eq_ignore_ascii_case("Null") => {
                    let ignored = Error::new(format!("the attribute `{name}` is ignored")).with_code("xml-ignored");
                    self.warn(ignored.suggesting(name, ["Type", "Null"]), element.offset)?;
                }
                "ID" | "xmlns" | COMPONENTS => {}
                // Such as `xml:space`, which is for other programs.
                _ if name.contains(':') => self.aliases.extend(name.strip_prefix("xmlns:").zip(Some(value))),
                _ => {
                    let name = clip(name);
                    let ignored = Error::new(format!("the attribute `{name}` is ignored")).with_code("xml-ignored");
                    self.remark(
                        ignored.with_hint(format!("a member is an element: <{name}>…</{name}>")),
                        element.offset,
                    );
                }
            }
        }
        let is_standalone = self.level() == 1;
        if is_null {
            if element.name() == "Asset" && is_standalone && self.options.root.is_none() {
                return Err(Error::new("the asset itself cannot be null"));
            }
            self.skip_content()?;
            let is_zero = place.is_value && self.purpose != Purpose::Save;
            self.frame_mut().is_zero |= is_zero;
            return Ok(is_zero.then_some(place.ty));
        }
        let ty = match (type_name, schema.kind(place.ty)) {
            (Some(name), _) => self.named_type(name, place.ty)?,
            (None, Kind::Choice(choice)) if choice.variants.contains(&choice.declared) => choice.declared,
            // In a save, this may be a plain enum of which some variant has since gained data.
            (None, Kind::Choice(_)) => match self.cursor.text()?.trim() {
                name if self.purpose == Purpose::Save && !name.is_empty() => {
                    schema.variant_named(place.ty, &TypeName::new(name, None))?
                }
                _ => return Err(schema.needs_type(place.ty, "a Type attribute")),
            },
            (None, _) if is_standalone && place.holds == Holds::Anything => {
                return Err(Error::new(format!("`<{}>` needs a Type attribute", element.name())));
            }
            (None, _) => place.ty,
        };
        Ok((place.holds != Holds::Shared || self.has_shared_object()?).then_some(ty))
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

    /// The type that a `Type` attribute gives a place of type `declared`.
    pub(super) fn named_type(&mut self, text: Cow<'a, str>, declared: TypeRef) -> Result<TypeRef> {
        let (key, schema) = ((text, declared), self.state.schema);
        if let Some(&ty) = self.types.get(&key) {
            return Ok(ty);
        }
        let name = self.type_name(&key.0)?;
        let ty = match (self.purpose, schema.kind(declared)) {
            (Purpose::Save, Kind::Choice(_)) => schema.saved_variant_named(declared, &name)?,
            // In a save, names only choose among variants.
            (Purpose::Save, _) => declared,
            _ => schema.type_named(&name, declared, self.options.root.is_some())?,
        };
        self.types.insert(key, ty);
        Ok(ty)
    }

    fn type_name(&self, text: &str) -> Result<TypeName> {
        let mut name = TypeName::parse(text)?;
        self.state.schema.expand_keywords(&mut name);
        self.expand_aliases(&mut name).map(|()| name)
    }

    fn expand_aliases(&self, name: &mut TypeName) -> Result<()> {
        if let Some((alias, rest)) = name.path.split_once(':') {
            let namespace = self.aliases.get(alias).ok_or_else(|| {
                let mut known: Vec<_> = self.aliases.keys().collect();
                known.sort();
                Error::new(format!("unknown namespace alias `{}`", clip(alias)))
                    .with_hint(format!("add xmlns:{}=\"The.Namespace\" to `<XnaContent>`", clip(alias)))
                    .suggesting(alias, known)
            })?;
            name.path = format!("{namespace}.{rest}");
        }
        name.arguments.iter_mut().try_for_each(|argument| self.expand_aliases(argument))
    }

    /// Moves to a member that has no element.
    fn flattened(&mut self, member: &'a Member) {
        let (owner, form) = (*self.frame(), Flat::of(self.state.schema, member.ty));
        if matches!(form, Flat::Text | Flat::Reference) && !owner.is_zero {
            let slot = self.search().slot;
            self.search().slot += 1;
            fields::follow_plan(self, slot);
        }
        let element = Element::none_at(owner.element.offset);
        self.frames.push(Frame {
            items: item_name(member, owner.items),
            is_flat: true,
            is_zero: owner.is_zero,
            ..Frame::new(element)
        });
    }

    /// The offset of the latest word. Entities and comments shift text, so then it is the text's start.
    fn offset_of(&self, words: &Words, start: usize, text: &str) -> usize {
        if self.cursor.offset() - start == text.len() { start + words.start } else { start }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_color(&mut self, primitive: Primitive, words: &Words, start: usize, text: &str) {
        if primitive == Primitive::Color
            && words.may_be_short()
            && let Some(doubt) = doubts::of_color(words.latest())
        {
            self.remark(doubt, self.offset_of(words, start, text));
        }
    }

    /// Reads the `text` that is at `start`.
    fn other_plain(&mut self, primitive: Primitive, text: &str, start: usize, bytes: &mut [u8]) -> Result<()> {
        let mut words = Words::new(text, primitive);
        if let Err(error) = words.lone_value(primitive, bytes) {
            return Err(self.cursor.place(error, self.offset_of(&words, start, text)));
        }
        self.check_color(primitive, &words, start, text);
        let Some(extra) = words.next() else { return Ok(()) };
        let ignored = Error::new(format!("`{}` is ignored: the value is complete without it", clip(extra)));
        self.warn(ignored.with_code("xml-ignored"), self.offset_of(&words, start, text))
    }

    /// A list of words does not show where an item ends, so a save says it.
    #[cold]
    fn check_components(&self, primitive: Primitive) -> Result<()> {
        let wanted = primitive.components().len().max(1);
        match self.frame().element.attribute(COMPONENTS) {
            Some(stored) if stored.trim().parse() != Ok(wanted) => {
                let (name, stored) = (primitive.name(), clip(&stored));
                Err(Error::new(format!("expected a list of `{name}`, but each item in the save has {stored} numbers"))
                    .with_hint("raise the version, and convert it in a migration"))
            }
            _ => Ok(()),
        }
    }

    /// Reads a list of words into the bytes that XNB has for it, and gives its length.
    #[inline]
    fn pack(&mut self, primitive: Primitive) -> Result<usize> {
        if self.frame().element.has_attributes() {
            self.check_components(primitive)?;
        }
        let (start, text) = (self.cursor.offset(), self.cursor.text()?);
        let (mut words, mut count) = (Words::new(&text, primitive), 0);
        let size = primitive.size();
        self.packed.clear();
        while !words.is_done() {
            // Room of a fixed size is made with no call.
            let offset = self.packed.len();
            self.packed.extend([0; Primitive::MAX_SIZE]);
            self.packed.truncate(offset + size);
            if let Err(error) = words.value(primitive, &mut self.packed[offset..]) {
                self.note(self.cursor.place(error.in_item(count), self.offset_of(&words, start, &text)))?;
            }
            self.check_color(primitive, &words, start, &text);
            if primitive == Primitive::Char {
                let character =
                    char::from_u32(bytemuck::pod_read_unaligned(&self.packed[offset..])).unwrap_or_default();
                self.packed.truncate(offset);
                self.packed.extend(character.encode_utf8(&mut [0; 4]).bytes());
            }
            count += 1;
        }
        if primitive == Primitive::CurveKey {
            // Adding zero makes -0 and 0 a tie.
            let position = |key: &[u8; 20]| bytemuck::pod_read_unaligned::<f32>(&key[..4]) + 0.0;
            self.packed.as_chunks_mut().0.sort_by(|a, b| position(a).total_cmp(&position(b)));
        }
        self.expect_no_item().map(|()| count)
    }

    /// Explains an element that is left in a list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expect_no_item(&mut self) -> Result<()> {
        if self.frame().is_flat || self.cursor.is_at_end_tag() { Ok(()) } else { self.explain_item() }
    }

    #[cold]
    fn explain_item(&mut self) -> Result<()> {
        let items = self.frame().items;
        match self.cursor.peek()? {
            Some(other) if other == items => Err(self
                .cursor
                .error(format!("items of this type have no `<{items}>` tags"))
                .with_hint("write the values with spaces between them")),
            Some(other) => Err(self.cursor.error(format!("expected `<{items}>`, found `<{}>`", clip(other)))),
            None => Ok(()),
        }
    }

    /// Text that no flattened member takes ends the fields too, and closing reports it.
    #[cold]
    fn has_no_field(&mut self) -> Result<bool> {
        if self.cursor.peek()?.is_some() {
            return Ok(false);
        }
        Ok(!self.cursor.is_at_text() || self.slots()?.1.iter().all(|slot| slot.name != TEXT))
    }

    fn entry_part(&mut self, name: &str) -> Result<()> {
        if fields::find(self, name)? { Ok(()) } else { Err(self.cursor.error(format!("expected `<{name}>`"))) }
    }
}

impl<'a> Decoder<'a> for XmlDecoder<'a> {
    #[inline]
    fn state(&mut self) -> &mut ReadState<'a> {
        &mut self.state
    }

    #[inline]
    fn purpose(&self) -> Purpose {
        self.purpose
    }

    fn standalone(&mut self, key: Option<usize>) -> Result<()> {
        if let Some(offset) = key {
            self.cursor = self.cursor.moved_to(offset);
        }
        let element = self.cursor.expect(if key.is_some() { "Resource" } else { "Asset" })?;
        self.push(element);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, place: Place) -> Result<Option<TypeRef>> {
        let Frame { element, is_zero, .. } = self.frame();
        if place.is_open() || place.holds == Holds::Shared || element.has_attributes() || *is_zero {
            // The copy is only made on this path.
            return self.open_unusual(&Place { ..place });
        }
        Ok(Some(place.ty))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self) -> Result<()> {
        if matches!(self.frame().shape, Shape::Object | Shape::Entry) {
            fields::finish(self)?;
            self.objects.truncate(self.objects.len() - 1);
        }
        if let Some(Frame { element, is_flat: false, .. }) = self.frames.last() {
            self.cursor.close(element)?;
        }
        self.frames.pop();
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        if self.frame().is_zero {
            bytes.fill(0);
            return Ok(());
        }
        let (start, text) = (self.cursor.offset(), self.cursor.text()?);
        if scalar::parse_usual(primitive, &text, bytes) {
            Ok(())
        } else {
            self.other_plain(primitive, &text, start, bytes)
        }
    }

    fn number(&mut self, ty: TypeRef, bytes: &mut [u8]) -> Result<()> {
        let (start, text) = (self.cursor.offset(), self.cursor.text()?);
        let named = self.state.schema.named_numbers(ty);
        let number = if self.frame().is_zero { Ok(0) } else { scalar::parse_enum(named, &text) };
        let number = number.map_err(|error| self.cursor.place(error, start))?;
        if let Some(doubt) = doubts::of_enum(named, &text, number) {
            self.remark(doubt, start);
        }
        scalar::put_integer(bytes, number);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text(&mut self) -> Result<Cow<'a, str>> {
        self.cursor.text()
    }

    fn external(&mut self) -> Result<Cow<'a, str>> {
        self.external_name().map(Cow::Owned)
    }

    fn shared(&mut self, target: TypeRef) -> Result<usize> {
        self.resource_key(target)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_object(&mut self, class: TypeRef) -> Result<()> {
        match self.state.schema.kind(class) {
            Kind::Class(Class { is_abstract: true, .. }) => {
                return Err(self.state.schema.needs_type(class, "a Type attribute"));
            }
            Kind::Class(Class { item_name: Some(own), .. }) if self.cursor.peek()? == Some(own) => {
                self.frame_mut().items = own
            }
            Kind::Class(_) => {}
            _ => return Err(flatten::no_grids().with_hint("use an array of arrays, such as int[][]")),
        }
        if !self.frame().is_flat {
            self.begin_fields(class, Shape::Object);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member(&mut self, member: &'a Member) -> Result<bool> {
        if member.flatten || self.frame().is_zero {
            self.flattened(member);
            return Ok(true);
        }
        let is_found = fields::find(self, &member.name)?;
        if is_found && let Some(items) = &member.item_name {
            self.frame_mut().items = items;
        }
        Ok(is_found)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_list(&mut self, place: Place, item: Option<Place>) -> Result<Items<'_>> {
        match item.map(packed) {
            Some(Some(primitive)) => return self.pack(primitive).map(|count| Items::Packed(count, &self.packed)),
            Some(None) => {}
            None => self.frame_mut().shape = Shape::Dictionary(place.ty),
        }
        Ok(Items::Uncounted)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_item(&mut self) -> Result<bool> {
        if self.frame().shape == Shape::Entry {
            self.close()?;
        }
        let Frame { items, shape, is_flat, .. } = *self.frame();
        if is_flat {
            let slot = self.search().slot;
            if !fields::find_for(self, slot, items)? {
                self.search().slot += 1;
                return Ok(false);
            }
        } else if !self.enter(items)? {
            return self.expect_no_item().map(|()| false);
        }
        if let Shape::Dictionary(ty) = shape {
            self.begin_fields(ty, Shape::Entry);
            self.entry_part("Key")?;
        }
        Ok(true)
    }

    fn entry_value(&mut self) -> Result<()> {
        self.entry_part("Value")
    }

    fn is_implied(&self) -> bool {
        self.frame().is_zero
    }

    fn finish(&mut self) -> Result<()> {
        self.references.read_sections_at(&mut self.cursor)?;
        self.cursor.close(&self.frames[0].element).and_then(|()| self.cursor.finish())
    }

    #[inline]
    fn offset(&self) -> usize {
        self.frame().element.offset
    }

    fn location(&self, offset: usize) -> Option<Location> {
        Some(self.cursor.location(offset))
    }

    #[inline]
    fn level(&self) -> usize {
        self.frames.len() - 1
    }

    fn recover(&mut self, level: usize) -> bool {
        let frame = &self.frames[level];
        let mut behind = self.cursor.moved_to(frame.element.offset);
        if frame.is_flat || behind.open(frame.element.name()).and_then(|element| behind.skip(&element)).is_err() {
            return false;
        }
        self.cursor = behind;
        self.frames.truncate(level);
        self.objects.retain(|object| object.level < level);
        true
    }

    fn quote(&self, name: &str) -> String {
        format!("`<{name}>`")
    }
}

impl<'a> Fields<'a> for XmlDecoder<'a> {
    type Mark = Cursor<'a>;

    #[inline]
    fn search(&mut self) -> &mut Search<'a, Cursor<'a>> {
        &mut self.objects.last_mut().expect("an object is open").search
    }

    fn slots(&self) -> Result<(TypeRef, Vec<Slot<'a>>)> {
        let Object { ty, items, .. } = *self.objects.last().expect("an object is open");
        flatten::slots(self.state.schema, ty, items).map(|slots| (ty, slots))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self, name: &str) -> Result<bool> {
        if let Some(element) = self.cursor.open_bare(name) {
            self.push(element);
            return Ok(true);
        }
        if self.cursor.is_at_end_tag() { Ok(false) } else { self.enter_unusual(name) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_at_end(&mut self) -> Result<bool> {
        if self.cursor.is_at_end_tag() { Ok(true) } else { self.has_no_field() }
    }

    fn skip_field(&mut self) -> Result<Cow<'a, str>> {
        let Some(name) = self.cursor.peek()? else { return self.cursor.text().map(|_| TEXT.into()) };
        const LARGE: usize = 1024;
        if let Some(&end) = self.ends.get(&self.cursor.offset()) {
            self.cursor = self.cursor.moved_to(end);
            return Ok(name.into());
        }
        let element = self.cursor.open(name)?;
        let note_end = |start: usize, end: usize| {
            if end - start > LARGE {
                self.ends.insert(start, end);
            }
        };
        self.cursor.skip_noting(&element, note_end).map(|()| name.into())
    }

    fn mark(&self) -> (Cursor<'a>, usize) {
        (self.cursor, self.cursor.offset())
    }

    fn seek(&mut self, mark: Cursor<'a>) {
        self.cursor = mark;
    }
}
