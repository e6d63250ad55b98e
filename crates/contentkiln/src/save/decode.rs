//! A binary save as a [`Decoder`]. Each value is read by its old type and made to fit the one that is wanted.

use std::borrow::Cow;
use std::collections::HashMap;

use super::table::{self, OldMember, OldType, Outline, Shape};
use super::wire::Input;
use crate::scan::is_same_name;
use crate::schema::{Enum, Holds, Member, Place, Primitive, Schema, TypeName, TypeRef, Value};
use crate::text::clip;
use crate::walk::fields::{self, Fields, Search, Slot};
use crate::walk::{Decoder, Items, Purpose, ReadState, read};
use crate::{Error, Location, MemoryBudget, Result, xml};

pub(super) struct SaveDecoder<'a> {
    state: ReadState<'a>,
    pub(super) outline: &'a Outline<'a>,
    pub(super) input: Input<'a>,
    /// The type of the value that was moved to, unless it has a tag.
    fixed: Option<usize>,
    /// The open value, while it has no frame.
    leaf: Option<Leaf<'a>>,
    frames: Vec<Frame<'a>>,
    /// One byte can stand for a long name, or for a value inside 255 objects.
    pub(super) budget: MemoryBudget,
    /// For an old type, a wanted one and an enum's number: the wanted number.
    numbers: HashMap<(usize, TypeRef, i64), i64>,
    /// The same for a choice: the variant. A class's is under no number.
    variants: HashMap<(usize, TypeRef, Option<i64>), Option<TypeRef>>,
}

#[derive(Clone, Copy)]
struct Leaf<'a> {
    start: usize,
    old: usize,
    shape: &'a Shape<'a>,
    wanted: TypeRef,
}

/// An open object, list or dictionary.
struct Frame<'a> {
    start: usize,
    /// An object's type, and those of its stored members that are still to come.
    class: TypeRef,
    left: &'a [OldMember<'a>],
    search: Search<'a, Mark<'a>>,
    /// The type of all items, or of all keys, if they have one.
    items: Option<usize>,
    columns: Option<Columns<'a>>,
}

/// A dictionary's keys come before its values.
struct Columns<'a> {
    /// The type of all values, if they have one.
    values: Option<usize>,
    /// The place in the column that is not being read.
    other: Input<'a>,
}

type Mark<'a> = (Input<'a>, &'a [OldMember<'a>]);

/// What null is read as, and a variant that a save has only the name of.
const NO_MEMBERS: &Shape = &Shape::Class(Vec::new());
pub(super) const SUBJECT: &str = "the save's values";

impl<'a> SaveDecoder<'a> {
    pub(super) fn new(outline: &'a Outline<'a>, schema: &'a Schema) -> Self {
        Self {
            state: ReadState::new(schema, outline.size),
            outline,
            input: outline.root,
            fixed: None,
            leaf: None,
            frames: Vec::new(),
            // A save is several times denser than XNB.
            budget: schema.registry().memory_budget().for_input(outline.size.saturating_mul(4)),
            numbers: HashMap::new(),
            variants: HashMap::new(),
        }
    }

    #[inline]
    pub(super) fn tag(&mut self, fixed: Option<usize>) -> Result<Option<usize>> {
        if fixed.is_some() { Ok(fixed) } else { table::read_tag(&mut self.input, self.outline.types.len()) }
    }

    /// The number of items, and their type if they all have one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run_header(&mut self) -> Result<(usize, Option<usize>)> {
        let count = self.input.count()?;
        Ok((count, if count == 0 { None } else { self.tag(None)? }))
    }

    #[inline]
    fn leaf(&self) -> Leaf<'a> {
        self.leaf.expect("a value is open")
    }

    /// Gives the open value a frame.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, class: TypeRef, left: &'a [OldMember<'a>], items: Option<usize>) {
        // With room made first, the frame is written in its place, and not copied there.
        self.frames.reserve(1);
        let start = self.leaf().start;
        self.frames.push(Frame { start, class, left, search: Search::NEW, items, columns: None });
        self.leaf = None;
    }

    #[inline]
    fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("an object or a list is open")
    }

    #[inline]
    fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("an object or a list is open")
    }

    #[cold]
    fn misfit(&self) -> Error {
        let Leaf { old, wanted, .. } = self.leaf();
        let (wanted, stored) = (self.state.schema.name(wanted), clip(self.outline.types[old].name));
        Error::new(format!("expected `{wanted}`, but the save has `{stored}`"))
            .with_hint("raise the version, and convert it in a migration")
    }

    /// Reads a primitive or an enum as XML would spell it, so that both encodings allow the same changes.
    fn spelt(&mut self) -> Result<Cow<'a, str>> {
        match *self.leaf().shape {
            Shape::Primitive(Primitive::String) | Shape::Opaque => self.input.text().map(Cow::Borrowed),
            Shape::Primitive(stored) => {
                let bytes = &mut [0; Primitive::MAX_SIZE][..stored.size()];
                self.input.plain(stored, bytes)?;
                xml::format_plain(stored, bytes).map(Cow::Owned)
            }
            Shape::Enum { underlying, is_flags, ref variants } => {
                let number = self.input.signed()?;
                // Only the names that can be a part of the text are copied.
                let fits = |value: i64| value == number || (is_flags && value & number == value);
                let names = variants.iter().filter(|&&(_, value)| fits(value));
                self.budget
                    .charge(variants.len() + names.clone().map(|(name, _)| name.len()).sum::<usize>(), SUBJECT)?;
                let names = names.map(|&(name, value)| (name.to_owned(), value)).collect();
                Ok(xml::format_enum(&Enum { is_flags, ..Enum::new(underlying, names) }, number).into())
            }
            _ => Err(self.misfit()),
        }
    }

    fn variant(&mut self, choice: TypeRef) -> Result<TypeRef> {
        let (schema, leaf) = (self.state.schema, self.leaf());
        let name = self.outline.types[leaf.old].name;
        let find = || schema.saved_variant_named(choice, &TypeName::parse(name)?);
        if !self.variants.contains_key(&(leaf.old, choice, None)) {
            self.budget.charge(name.len(), SUBJECT)?;
        }
        match (*self.variants.entry((leaf.old, choice, None)).or_insert_with(|| find().ok()), leaf.shape) {
            (Some(ty), _) => return Ok(ty),
            (None, Shape::Enum { .. }) => {}
            (None, _) => return find(),
        }
        // A plain enum of which some variant has since gained data.
        let mut ahead = self.input;
        let key = (leaf.old, choice, Some(ahead.signed()?));
        let ty = match self.variants.get(&key) {
            Some(&Some(ty)) => ty,
            _ => schema.variant_named(choice, &TypeName::new(self.spelt()?, None))?,
        };
        self.variants.insert(key, Some(ty));
        (self.input, self.leaf) = (ahead, Some(Leaf { shape: NO_MEMBERS, ..leaf }));
        Ok(ty)
    }

    /// Steps over a value of the type `fixed`, or else of the type in its tag.
    pub(super) fn skip(&mut self, fixed: Option<usize>) -> Result<()> {
        let Some(old) = self.tag(fixed)? else { return Ok(()) };
        self.budget.charge(1, SUBJECT)?;
        match &self.outline.types[old].shape {
            Shape::Primitive(Primitive::String) | Shape::External | Shape::Opaque => self.input.section().map(drop),
            &Shape::Primitive(stored) => self.input.plain(stored, &mut [0; Primitive::MAX_SIZE][..stored.size()]),
            Shape::Enum { .. } | Shape::Shared => self.input.signed().map(drop),
            Shape::Class(members) if members.is_empty() => self.input.below(1).map(drop),
            Shape::Class(members) => {
                read::nested(self, |input| members.iter().try_for_each(|&(_, fixed)| input.skip(fixed)))
            }
            Shape::List => read::nested(self, Self::skip_run),
            Shape::Map => read::nested(self, |input| input.skip_run().and_then(|()| input.skip_run())),
        }
    }

    fn skip_run(&mut self) -> Result<()> {
        let (count, fixed) = self.run_header()?;
        (0..count).try_for_each(|_| self.skip(fixed))
    }

    fn begin_map(&mut self) -> Result<usize> {
        let (count, keys) = self.run_header()?;
        let other = self.input;
        (0..count).try_for_each(|_| self.skip(keys))?;
        let (value_count, values) = self.run_header()?;
        if count != value_count {
            return Err(Error::new(format!("the dictionary has {count} keys but {value_count} values")));
        }
        self.push(TypeRef::NONE, &[], keys);
        self.frame_mut().columns = Some(Columns { values, other });
        Ok(count)
    }

    /// Moves to the next item of a list, or to the other column of a dictionary.
    #[inline]
    fn advance(&mut self, is_key: bool) {
        let Some(Frame { items, columns, .. }) = self.frames.last_mut() else { return };
        self.fixed = *items;
        if let Some(Columns { values, other }) = columns {
            std::mem::swap(&mut self.input, other);
            if !is_key {
                self.fixed = *values;
            }
        }
    }
}

impl<'a> Decoder<'a> for SaveDecoder<'a> {
    #[inline]
    fn state(&mut self) -> &mut ReadState<'a> {
        &mut self.state
    }

    #[inline]
    fn purpose(&self) -> Purpose {
        Purpose::Save
    }

    fn standalone(&mut self, key: Option<usize>) -> Result<()> {
        (self.input, self.fixed) = (key.map_or(self.outline.root, |index| self.outline.objects[index]), None);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, place: Place) -> Result<Option<TypeRef>> {
        let start = self.input.offset();
        let old = self.tag(self.fixed).map_err(|error| error.at(Location::Byte { offset: start }))?;
        let shape = old.map_or(NO_MEMBERS, |old| &self.outline.types[old].shape);
        self.leaf = Some(Leaf { start, old: old.unwrap_or(0), shape, wanted: place.ty });
        match old {
            None => Ok(None),
            Some(_) if place.holds == Holds::Choice => self.variant(place.ty).map(Some),
            Some(_) => Ok(Some(place.ty)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self) -> Result<()> {
        if self.leaf.take().is_none() {
            fields::finish(self)?;
            self.frames.truncate(self.frames.len() - 1);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        match *self.leaf().shape {
            Shape::Primitive(stored) if stored == primitive => self.input.plain(primitive, bytes),
            _ => xml::parse_plain(primitive, &self.spelt()?, bytes),
        }
    }

    fn number(&mut self, ty: TypeRef, bytes: &mut [u8]) -> Result<()> {
        let (named, leaf, mut ahead) = (self.state.schema.named_numbers(ty), self.leaf(), self.input);
        let key = if let Shape::Enum { .. } = leaf.shape { Some((leaf.old, ty, ahead.signed()?)) } else { None };
        if let Some(&number) = key.and_then(|key| self.numbers.get(&key)) {
            self.input = ahead;
            xml::put_integer(bytes, number);
            return Ok(());
        }
        let number = xml::parse_enum(named, &self.spelt()?)?;
        self.numbers.extend(key.zip(Some(number)));
        xml::put_integer(bytes, number);
        Ok(())
    }

    fn text(&mut self) -> Result<Cow<'a, str>> {
        self.spelt()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self) -> Result<String> {
        if let Shape::Primitive(Primitive::String) = self.leaf().shape {
            self.input.string()
        } else {
            self.spelt().map(Cow::into_owned)
        }
    }

    fn external(&mut self) -> Result<Cow<'a, str>> {
        if let Shape::External = self.leaf().shape { self.input.text().map(Cow::Borrowed) } else { Err(self.misfit()) }
    }

    fn shared(&mut self, _: TypeRef) -> Result<usize> {
        if let Shape::Shared = self.leaf().shape {
            self.input.below(self.outline.objects.len())
        } else {
            Err(self.misfit())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_object(&mut self, class: TypeRef) -> Result<()> {
        let leaf = self.leaf();
        let Shape::Class(left) = leaf.shape else { return Err(self.misfit()) };
        self.budget.charge(size_of::<Value>(), SUBJECT)?;
        // An object with no members is a 0, unless it was an enum's name.
        if left.is_empty() && matches!(self.outline.types[leaf.old], OldType { shape: Shape::Class(_), .. }) {
            self.input.below(1)?;
        }
        self.push(class, left, None);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member(&mut self, member: &'a Member) -> Result<bool> {
        fields::find(self, &member.name)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_list(&mut self, _: Place, item: Option<Place>) -> Result<Items<'_>> {
        let item = match (self.leaf().shape, item) {
            (Shape::List, Some(item)) => item,
            (Shape::Map, None) => return self.begin_map().map(Items::Counted),
            _ => return Err(self.misfit()),
        };
        let (count, fixed) = self.run_header()?;
        let is_byte = |old: usize| matches!(self.outline.types[old].shape, Shape::Primitive(Primitive::Byte));
        if item.packable() == Some(Primitive::Byte) && (count == 0 || fixed.is_some_and(is_byte)) {
            return Ok(Items::Packed(count, self.input.bytes(count)?));
        }
        self.push(TypeRef::NONE, &[], fixed);
        Ok(Items::Counted(count))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_item(&mut self) -> Result<bool> {
        self.advance(true);
        Ok(true)
    }

    fn entry_value(&mut self) -> Result<()> {
        self.advance(false);
        Ok(())
    }

    fn offset(&self) -> usize {
        let start = self.leaf.map(|leaf| leaf.start).or(self.frames.last().map(|frame| frame.start));
        start.unwrap_or(self.input.offset())
    }
}

impl<'a> Fields<'a> for SaveDecoder<'a> {
    type Mark = Mark<'a>;

    #[inline]
    fn search(&mut self) -> &mut Search<'a, Mark<'a>> {
        &mut self.frame_mut().search
    }

    fn slots(&self) -> Result<(TypeRef, Vec<Slot<'a>>)> {
        let class = self.frame().class;
        Ok((class, Slot::all(self.state.schema, class, Purpose::Save)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self, name: &str) -> Result<bool> {
        let left = &mut self.frame_mut().left;
        let [(stored, fixed), rest @ ..] = *left else { return Ok(false) };
        let is_next = is_same_name(stored.as_bytes(), name.as_bytes());
        if is_next {
            *left = rest;
            self.fixed = *fixed;
        }
        Ok(is_next)
    }

    #[inline]
    fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.frame().left.is_empty())
    }

    fn skip_field(&mut self) -> Result<Cow<'a, str>> {
        let &(name, fixed) = self.frame_mut().left.split_off_first().expect("a member is left");
        self.skip(fixed).map_err(|error| self.input.place(error).in_member(&clip(name)))?;
        Ok(name.into())
    }

    fn mark(&self) -> (Mark<'a>, usize) {
        ((self.input, self.frame().left), self.input.offset())
    }

    fn seek(&mut self, (input, left): Mark<'a>) {
        (self.input, self.frame_mut().left) = (input, left);
    }
}
