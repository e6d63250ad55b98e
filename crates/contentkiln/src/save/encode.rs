//! A binary save as an [`Encoder`].

use std::collections::HashMap;
use std::hash::Hash;

use super::LAYOUT;
use super::wire::{self, Output};
use crate::schema::{Holds, Kind, Part, Place, Primitive, Schema, TypeRef};
use crate::walk::{Encoder, Leaf, Purpose, WriteState};
use crate::{Error, Result};

/// Things numbered in the order in which they are first met.
struct Numbered<T> {
    numbers: HashMap<T, usize>,
    in_order: Vec<T>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn new() -> Self {
        Self { numbers: HashMap::new(), in_order: Vec::new() }
    }

    fn number(&mut self, thing: T) -> usize {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.in_order.push(thing.clone());
            self.in_order.len() - 1
        })
    }
}

pub(crate) struct SaveEncoder<'s> {
    state: WriteState<'s>,
    out: Output,
    /// The root and the shared objects that are complete.
    sections: Vec<Vec<u8>>,
    names: Numbered<String>,
    types: Numbered<TypeRef>,
    next: Next,
    /// The offset and the tag of each item of the open lists. Their tags are written when they end.
    items: Vec<(usize, usize)>,
}

/// What comes before the value that was announced last.
#[derive(Clone, Copy)]
enum Next {
    Tagged,
    Bare,
    Item,
}

/// The type of a member whose values need no tag.
fn fixed_type(part: &Part) -> Option<TypeRef> {
    let varies = part.member.allow_null || part.place.holds == Holds::Choice || part.place.declared != part.member.ty;
    (!varies).then_some(part.member.ty)
}

impl<'s> SaveEncoder<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        let (out, sections, items) = Default::default();
        let (names, types) = (Numbered::new(), Numbered::new());
        Self { state: WriteState::new(schema), out, sections, names, types, next: Next::Tagged, items }
    }

    /// The tables are only known once the values are written, but stand before them.
    pub(crate) fn finish(mut self, version: u32) -> Result<Vec<u8>> {
        self.sections.push(std::mem::take(&mut self.out.0));
        let mut described = 0;
        while let Some(&ty) = self.types.in_order.get(described) {
            self.describe(ty)?;
            described += 1;
        }
        let mut body = Output::default();
        body.number(self.names.in_order.len());
        self.names.in_order.iter().for_each(|name| body.counted(name.as_bytes()));
        body.number(described);
        body.0.extend(self.out.0);
        body.counted(&self.sections[0]);
        body.number(self.sections.len() - 1);
        self.sections[1..].iter().for_each(|section| body.counted(section));
        Ok(wire::seal(LAYOUT, version, &body.0))
    }

    fn name(&mut self, name: &str) {
        self.out.number(self.names.number(name.to_owned()));
    }

    /// A type's number from 1, or 0 for none.
    fn tag(&mut self, ty: Option<TypeRef>) -> usize {
        ty.map_or(0, |ty| self.types.number(ty) + 1)
    }

    fn describe(&mut self, ty: TypeRef) -> Result<()> {
        let schema = self.state.schema;
        self.name(&schema.name(ty).to_string());
        match schema.kind(ty) {
            Kind::Primitive(_) => self.out.number(wire::PRIMITIVE),
            Kind::Enum(named) => {
                self.out.number(if named.is_flags { wire::FLAGS } else { wire::ENUM });
                self.name(&named.underlying.type_name().path);
                self.out.number(named.variants.len());
                for (name, number) in &named.variants {
                    self.name(name);
                    self.out.signed(*number);
                }
            }
            Kind::Class(_) => {
                let parts: Vec<_> = schema.parts(ty).iter().filter(|part| part.member.in_xml).collect();
                self.out.number(wire::CLASS);
                self.out.number(parts.len());
                for part in parts {
                    self.name(&part.member.name);
                    let tag = self.tag(fixed_type(part));
                    self.out.number(tag);
                }
            }
            Kind::Array(_) | Kind::List(_) => self.out.number(wire::LIST),
            Kind::Dictionary(..) => self.out.number(wire::MAP),
            Kind::Shared(_) => self.out.number(wire::SHARED),
            Kind::External(_) => self.out.number(wire::EXTERNAL),
            Kind::Opaque => self.out.number(wire::OPAQUE),
            _ => return Err(Error::new(format!("`{}` cannot be saved", schema.name(ty)))),
        }
        Ok(())
    }

    /// Starts a value of type `ty`, or null.
    fn open(&mut self, place: Place, ty: Option<TypeRef>) -> Result<()> {
        match self.next {
            Next::Bare if place.ty != place.declared => return Err(self.state.schema.misfit(place.declared, place.ty)),
            Next::Bare => {}
            Next::Tagged => {
                let tag = self.tag(ty);
                self.out.number(tag);
            }
            Next::Item => {
                let tag = self.tag(ty);
                self.items.push((self.out.0.len(), tag));
            }
        }
        Ok(())
    }

    /// Writes a count and the items, each a tag and its bytes. Items that all have one type name it once.
    fn run<'b>(&mut self, items: impl ExactSizeIterator<Item = (usize, &'b [u8])> + Clone) {
        self.out.number(items.len());
        let Some((first, _)) = items.clone().next() else { return };
        let common = if items.clone().all(|(tag, _)| tag == first) { first } else { 0 };
        self.out.number(common);
        for (tag, bytes) in items {
            if common == 0 {
                self.out.number(tag);
            }
            self.out.0.extend(bytes);
        }
    }
}

impl<'s> Encoder<'s> for SaveEncoder<'s> {
    fn state(&mut self) -> &mut WriteState<'s> {
        &mut self.state
    }

    fn purpose(&self) -> Purpose {
        Purpose::Save
    }

    fn size(&self) -> usize {
        self.out.0.len()
    }

    fn standalone(&mut self, number: Option<usize>, _: TypeRef) -> Result<()> {
        if number.is_some() {
            self.sections.push(std::mem::take(&mut self.out.0));
        }
        self.next = Next::Tagged;
        Ok(())
    }

    fn leaf(&mut self, place: Place, leaf: Leaf) -> Result<()> {
        self.open(place, Some(place.ty).filter(|_| !matches!(leaf, Leaf::Null)))?;
        match leaf {
            Leaf::Null => place.check_null()?,
            Leaf::Plain(primitive, bytes) => self.out.plain(primitive, bytes),
            Leaf::Number(bytes) => {
                self.out.signed(self.state.schema.named_numbers(place.ty).underlying.integer_in(bytes))
            }
            Leaf::Text(text) | Leaf::External(text) => self.out.counted(text.as_bytes()),
            Leaf::Shared(number) => self.out.number(number),
        }
        Ok(())
    }

    fn packed(&mut self, place: Place, item: Primitive, count: usize, bytes: &[u8]) -> Result<bool> {
        if item == Primitive::Char {
            return Ok(false);
        }
        self.open(place, Some(place.ty))?;
        self.out.number(count);
        if count > 0 {
            let tag = self.tag(Some(self.state.schema.primitive(item)));
            self.out.number(tag);
            bytes.chunks(item.size()).for_each(|bytes| self.out.plain(item, bytes));
        }
        Ok(true)
    }

    fn begin_object(&mut self, place: Place) -> Result<usize> {
        self.open(place, Some(place.ty)).map(|()| self.out.0.len())
    }

    fn member(&mut self, part: &'s Part) -> Result<()> {
        self.next = if fixed_type(part).is_some() { Next::Bare } else { Next::Tagged };
        Ok(())
    }

    fn end_object(&mut self, _: Place, start: usize) -> Result<()> {
        // Every item takes a byte, so that a count cannot exceed the bytes that are left.
        if self.out.0.len() == start {
            self.out.number(0);
        }
        Ok(())
    }

    fn begin_list(&mut self, place: Place) -> Result<usize> {
        self.open(place, Some(place.ty)).map(|()| self.items.len())
    }

    fn item(&mut self) -> Result<()> {
        self.next = Next::Item;
        Ok(())
    }

    fn entry_value(&mut self) -> Result<()> {
        self.item()
    }

    /// A dictionary is a run of keys, then a run of values.
    fn end_list(&mut self, place: Place, first: usize, _: usize) -> Result<()> {
        let (items, end) = (self.items.split_off(first), self.out.0.len());
        let start = items.first().map_or(end, |&(offset, _)| offset);
        let bytes = self.out.0.split_off(start);
        let item = |index: usize| {
            let ((from, tag), to) = (items[index], items.get(index + 1).map_or(end, |&(offset, _)| offset));
            (tag, &bytes[from - start..to - start])
        };
        let columns = self.state.schema.parts(place.ty).len();
        for column in 0..columns {
            self.run((column..items.len()).step_by(columns).map(item));
        }
        Ok(())
    }
}
