//! Reading a payload.

use std::any::TypeId;
use std::collections::HashMap;

use super::container::HEADER_SIZE;
use super::links::Links;
use super::read_dynamic::MAX_PACKED_VALUES;
use super::{Container, ReaderEntry, Target, names};
use crate::content::{Object, shared_as_two_types};
use crate::schema::{Kind, Schema, TypeName, TypeRef, Value};
use crate::{Asset, Content, Error, Location, Objects, Result, Shared, nesting};

/// The most memory that a count in a file may reserve before its items have been seen.
const MAX_RESERVED_BYTES: usize = 1 << 20;
/// What larger lists may reserve between them, for each byte of the file. It saves growing and copying them.
const RESERVE_PER_BYTE: usize = 8;
/// Items that take no bytes cost a file nothing, so their number needs a limit of its own.
const MAX_EMPTY_ITEMS: usize = 1 << 20;
/// An entry takes ten times more memory than it takes of the file.
const MAX_READERS: usize = 65_536;

/// What a [`Layout`](super::Layout) reads from: C#'s `ContentReader`.
pub struct Reader<'a> {
    pub(super) rest: &'a [u8],
    /// The reader table as the file has it.
    pub(super) table: &'a [u8],
    depth: usize,
    pub(super) slots: Vec<Slot<'a>>,
    payload_size: usize,
    schema: &'a Schema,
    target: Target,
    empty_items: usize,
    reserve: usize,
    pub(super) values_left: usize,
    pub(super) is_dynamic: bool,
    /// For each tag and Rust type that were found to fit, the variant that the tag stands for.
    checked: HashMap<(usize, TypeId), usize>,
    pub(super) resource_count: usize,
    pub(super) claims: HashMap<usize, Claim>,
    pub(super) links: Links,
}

/// One entry of the reader table.
pub(super) struct Slot<'a> {
    name: &'a str,
    version: i32,
    /// The latest entry of `checked` for this tag, which makes the usual check one comparison.
    last_fit: (TypeId, usize),
    /// The latest declared type that this tag was read for dynamically, and the type that it stood for.
    pub(super) last_resolved: Option<(TypeRef, TypeRef)>,
}

/// What the first member to point at a shared object wants it to be.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    Rust { id: TypeId, describe: fn(&Schema) -> TypeRef, read: fn(&mut Reader) -> Result<Object> },
    Dynamic(TypeRef),
}

impl<'a> Reader<'a> {
    /// Reads the table, calls `read`, and gives any error the offset at which reading stopped.
    pub(super) fn run<T>(
        container: &'a Container,
        schema: &'a Schema,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut input = Self {
            rest: &container.payload,
            table: &[],
            depth: 0,
            slots: Vec::new(),
            payload_size: container.payload.len(),
            schema,
            target: container.target,
            empty_items: 0,
            reserve: container.payload.len().saturating_mul(RESERVE_PER_BYTE),
            values_left: usize::MAX,
            is_dynamic: false,
            checked: HashMap::new(),
            resource_count: 0,
            claims: HashMap::new(),
            links: Links::default(),
        };
        let result = input.read_table().and_then(|()| read(&mut input));
        result.map_err(|error| error.at(Location::Byte { offset: HEADER_SIZE + input.payload_size - input.rest.len() }))
    }

    fn read_table(&mut self) -> Result<()> {
        let payload = self.rest;
        let count = self.read_7bit()?;
        if count > MAX_READERS {
            return Err(Error::new(format!("the file lists {count} readers, but the limit is {MAX_READERS}")));
        }
        self.slots = self
            .read_each(count, |input| {
                let (name, version) = (input.read_str()?, input.read()?);
                Ok(Slot { name, version, last_fit: (TypeId::of::<Slot>(), 0), last_resolved: None })
            })
            .map_err(|error| error.in_member("(reader table)"))?;
        self.table = &payload[..payload.len() - self.rest.len()];
        self.resource_count = self.read_7bit()?;
        Ok(())
    }

    pub(super) fn entries(&self) -> Vec<ReaderEntry> {
        self.slots.iter().map(|slot| ReaderEntry::new(slot.name, slot.version)).collect()
    }

    pub(super) fn read_asset<A: Asset>(&mut self) -> Result<A> {
        let root = A::Root::read_tagged(self)?;
        let mut objects = Objects::default();
        for index in 0..self.resource_count {
            // Writers number objects as they meet them, so each is claimed before it is reached.
            let Some(&Claim::Rust { read, .. }) = self.claims.get(&index) else {
                return Err(Error::new("no member points at this shared object").in_resource(index));
            };
            objects.0.push(Some(read(self).map_err(|error| error.in_resource(index))?));
        }
        self.expect_end()?;
        A::assemble(root, objects)
    }

    /// Left-over bytes mean that the type has fewer members than the one that was written.
    pub(super) fn expect_end(&self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(Error::new(format!("{left} bytes are left after the asset"))
                .with_hint("the type may have changed since the file was built")),
        }
    }

    /// What the file's header says.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// How many bytes are left in the file.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Reads a member: numbers and structs bare, everything else after a type tag.
    #[inline]
    pub fn read<T: Content>(&mut self) -> Result<T> {
        T::read_member(self)
    }

    /// Reads a value that has no type tag: C#'s `ReadRawObject`.
    #[inline]
    pub fn read_raw<T: Content>(&mut self) -> Result<T> {
        T::read_raw(self)
    }

    /// Reads a value that has a type tag, even a number: C#'s `ReadObject`.
    #[inline]
    pub fn read_tagged<T: Content>(&mut self) -> Result<T> {
        T::read_tagged(self)
    }

    /// Reads `count` bytes, or fails before anything is allocated if the file has fewer.
    #[inline]
    pub fn read_bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some((bytes, rest)) = self.rest.split_at_checked(count) else { return Err(self.cut_short(count)) };
        self.rest = rest;
        Ok(bytes)
    }

    #[cold]
    fn cut_short(&self, wanted: usize) -> Error {
        Error::new(format!("{wanted} bytes are needed here, but only {} are left", self.rest.len()))
            .with_hint("the file is damaged, or the type has changed since it was built")
    }

    /// Reads a string that has no type tag.
    #[inline]
    pub fn read_str(&mut self) -> Result<&'a str> {
        let length = self.read_7bit()?;
        str::from_utf8(self.read_bytes(length)?).map_err(|_| Error::new("the string that ends here is not UTF-8"))
    }

    /// Reads a 32-bit length.
    #[inline]
    pub fn read_count(&mut self) -> Result<usize> {
        let count = self.read::<i32>()?;
        count.try_into().map_err(|_| impossible_count(count))
    }

    /// Calls `read` `count` times. A false count cannot cause a huge allocation.
    #[inline]
    pub fn read_each<T>(&mut self, count: usize, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect_values(count, size_of::<T>().div_ceil(size_of::<Value>()))?;
        self.nested(|input| {
            let size = size_of::<T>().max(1);
            let capacity = if count <= MAX_RESERVED_BYTES / size { count } else { input.large_capacity(count, size) };
            let mut items = Vec::with_capacity(capacity);
            for index in 0..count {
                let before = input.rest.len();
                items.push(read(input).map_err(|error| error.in_item(index))?);
                if input.rest.len() == before {
                    input.count_empty_item()?;
                }
            }
            Ok(items)
        })
    }

    /// Counts values before they are made.
    #[inline]
    pub(crate) fn expect_values(&mut self, count: usize, values_in_each: usize) -> Result<()> {
        let left = self.values_left.checked_sub(count.saturating_mul(values_in_each));
        self.values_left = left.ok_or_else(|| self.too_many_values(count))?;
        Ok(())
    }

    #[cold]
    fn too_many_values(&self, count: usize) -> Error {
        // One item may take no bytes, but many that take none have a limit of their own.
        if count > self.rest.len().max(1) {
            return self.cut_short(count);
        }
        Error::unsupported(format!("compressed data of more than {MAX_PACKED_VALUES} values is not read"))
            .with_hint("to read it, unpack it, pack it with `--compress none`, and unpack that")
    }

    #[cold]
    fn large_capacity(&mut self, count: usize, size: usize) -> usize {
        let capacity = count.min(self.reserve / size);
        self.reserve -= capacity * size;
        capacity
    }

    #[cold]
    fn count_empty_item(&mut self) -> Result<()> {
        self.empty_items += 1;
        if self.empty_items > MAX_EMPTY_ITEMS {
            return Err(Error::new(format!("the file has more than {MAX_EMPTY_ITEMS} items that hold no data")));
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn schema(&self) -> &'a Schema {
        self.schema
    }

    /// Reads one level further in.
    #[doc(hidden)]
    #[inline]
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        nesting::deeper(self, |this| &mut this.depth, read)
    }

    /// Reads a tag, which must be that of `T`. If `T` is a choice, gives the variant's position.
    #[doc(hidden)]
    #[inline]
    pub fn read_tag<T: Content>(&mut self) -> Result<usize> {
        let start = self.rest;
        let tag = self.read_7bit()?;
        match self.slots.get(tag.wrapping_sub(1)) {
            Some(Slot { last_fit: (id, variant), .. }) if *id == TypeId::of::<T>() => Ok(*variant),
            _ => self.check_tag(tag, TypeId::of::<T>(), T::describe).inspect_err(|_| self.rest = start),
        }
    }

    #[cold]
    fn check_tag(&mut self, tag: usize, id: TypeId, describe: fn(&Schema) -> TypeRef) -> Result<usize> {
        let variant = match self.checked.get(&(tag, id)) {
            Some(&variant) => variant,
            None => self.variant_of(describe(self.schema), tag)?,
        };
        self.checked.insert((tag, id), variant);
        self.slots[tag - 1].last_fit = (id, variant);
        Ok(variant)
    }

    fn variant_of(&self, ty: TypeRef, tag: usize) -> Result<usize> {
        let expected = self.schema.name(ty);
        if tag == 0 {
            return Err(self.unexpected_null(format_args!("`{expected}`")));
        }
        let reader = self.reader_name(tag)?;
        self.fitting(ty, &reader).map(|(position, _)| position).ok_or_else(|| {
            let error = Error::new(format!("expected `{expected}`, found {}", names::describe(&reader)));
            self.schema.listing_variants(error, ty)
        })
    }

    #[cold]
    fn unexpected_null(&self, expected: impl std::fmt::Display) -> Error {
        let error = Error::new(format!("expected {expected}, found null"));
        // Whoever reads dynamic values has no Rust type to change.
        if self.is_dynamic { error } else { error.with_hint("use an `Option` here") }
    }

    /// The type known to fit a place of type `ty` whose data `reader` reads, and its position in a choice.
    /// Names fit loosely, so one that is spelt the same is preferred.
    pub(super) fn fitting(&self, ty: TypeRef, reader: &TypeName) -> Option<(usize, TypeRef)> {
        let allowed = match self.schema.kind(ty) {
            Kind::Choice(choice) => &choice.variants,
            _ => std::slice::from_ref(&ty),
        };
        let is_spelt_alike = |ty| {
            let own = names::reader_name(self.schema, ty, self.target.runtime_description())
                .and_then(|own| TypeName::parse(&own));
            own.is_ok_and(|own| own.to_string() == reader.to_string())
        };
        let fits = allowed.iter().copied().enumerate().filter(|&(_, ty)| names::reads(self.schema, reader, ty));
        fits.min_by_key(|&(_, ty)| allowed.len() > 1 && !is_spelt_alike(ty))
    }

    pub(super) fn reader_name(&self, tag: usize) -> Result<TypeName> {
        let missing = || Error::new(format!("reader {tag} is asked for, but the file lists {}", self.slots.len()));
        TypeName::parse(self.slots.get(tag - 1).ok_or_else(missing)?.name)
    }

    /// Skips the 0 that stands for null, if it is next.
    #[inline]
    pub(crate) fn skip_null(&mut self) -> bool {
        self.rest.strip_prefix(&[0]).map(|rest| self.rest = rest).is_some()
    }

    #[inline]
    pub(crate) fn read_bool(&mut self) -> Result<bool> {
        Ok(self.read::<u8>()? != 0)
    }

    pub(crate) fn read_char(&mut self) -> Result<char> {
        let length = self.rest.first().map_or(1, |first| first.leading_ones().max(1) as usize);
        let character = str::from_utf8(self.read_bytes(length)?).ok().and_then(|text| text.chars().next());
        character.ok_or_else(|| Error::new("the character that ends here is not UTF-8"))
    }

    #[inline]
    pub(super) fn read_7bit(&mut self) -> Result<usize> {
        match self.rest {
            [small @ ..0x80, rest @ ..] => {
                self.rest = rest;
                Ok(usize::from(*small))
            }
            _ => self.read_long_7bit(),
        }
    }

    fn read_long_7bit(&mut self) -> Result<usize> {
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.read::<u8>()?;
            number |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Error::new("a number here is longer than five bytes"))
    }

    pub(crate) fn read_shared<T: Content>(&mut self) -> Result<Shared<T>> {
        let index = self.read_shared_index()?;
        let claim = Claim::Rust {
            id: TypeId::of::<T>(),
            describe: T::describe,
            read: |input| Ok(Box::new(T::read_tagged(input)?)),
        };
        match *self.claims.entry(index).or_insert(claim) {
            Claim::Rust { id, .. } if id != TypeId::of::<T>() => Err(shared_as_two_types::<T>(index)),
            _ => Ok(Shared::at(index)),
        }
    }

    pub(super) fn read_shared_index(&mut self) -> Result<usize> {
        match (self.read_7bit()?, self.resource_count) {
            (0, _) => Err(self.unexpected_null("a shared object")),
            (number, count) if number <= count => Ok(number - 1),
            (number, count) => {
                Err(Error::new(format!("shared object {number} is asked for, but the file has {count}")))
            }
        }
    }
}

#[cold]
fn impossible_count(count: i32) -> Error {
    Error::new(format!("a count of {count} is impossible"))
}
