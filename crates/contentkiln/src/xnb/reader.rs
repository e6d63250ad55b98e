//! The bytes of a payload, as a type with a layout of its own reads them.

use std::collections::HashMap;

use super::container::HEADER_SIZE;
use super::layout::Places;
use super::{Container, MAX_RUST_NESTING, ReaderEntry, Target};
use crate::content::Itself;
use crate::schema::{Place, Schema, Tagging, TypeRef};
use crate::walk::{Decoder, ReadState, read};
use crate::{Content, Error, Result};

/// Items that take no bytes cost a file nothing, so their number needs a limit of its own.
const MAX_EMPTY_ITEMS: usize = 1 << 20;
/// An entry takes ten times more memory than it takes of the file.
const MAX_READERS: usize = 65_536;

/// What a [`Layout`](super::Layout) reads from: C#'s `ContentReader`.
pub struct Reader<'a> {
    pub(super) state: ReadState<'a>,
    pub(super) rest: &'a [u8],
    /// The reader table as the file has it.
    pub(super) table: &'a [u8],
    pub(super) slots: Vec<Slot<'a>>,
    /// For each tag and declared type, the type that the tag stands for.
    pub(super) resolved: HashMap<(usize, TypeRef), TypeRef>,
    /// For each tag of one byte, its latest entry of `resolved`. That makes the usual case one comparison.
    pub(super) latest: Vec<(TypeRef, TypeRef)>,
    /// The offset at which the file ends.
    pub(super) end: usize,
    target: Target,
    /// How many more items the file's size can bear out.
    pub(super) items_left: usize,
    places: Places,
}

/// One entry of the reader table.
pub(super) struct Slot<'a> {
    pub(super) name: &'a str,
    pub(super) version: i32,
}

impl<'a> Reader<'a> {
    /// A reader of bytes that have no table before them.
    pub(crate) fn over(bytes: &'a [u8], schema: &'a Schema) -> Self {
        Self {
            state: ReadState::new(schema, bytes.len()),
            rest: bytes,
            table: &[],
            slots: Vec::new(),
            resolved: HashMap::new(),
            latest: Vec::new(),
            end: HEADER_SIZE + bytes.len(),
            target: Target::default(),
            // A layout's lists may nest with no count of their own, and so share their bytes.
            items_left: bytes.len().saturating_mul(4).saturating_add(MAX_EMPTY_ITEMS),
            places: Places::default(),
        }
    }

    /// Reads the table.
    pub(crate) fn new(container: &'a Container, schema: &'a Schema) -> Result<Self> {
        let mut input = Self { target: container.target, ..Self::over(&container.payload, schema) };
        input.state.levels_left = MAX_RUST_NESTING;
        input.read_table().map_err(|error| input.locate(error))?;
        Ok(input)
    }

    /// Reads the table, calls `read`, and gives any error the offset at which reading stopped.
    pub(crate) fn run<T>(
        container: &'a Container,
        schema: &'a Schema,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut input = Self::new(container, schema)?;
        read(&mut input).map_err(|error| input.locate(error))
    }

    fn read_table(&mut self) -> Result<()> {
        let payload = self.rest;
        let count = self.read_7bit()?;
        if count > MAX_READERS {
            return Err(Error::new(format!("the file lists {count} readers, but the limit is {MAX_READERS}")));
        }
        self.slots = self
            .read_each(count, |input| Ok(Slot { name: input.read_str()?, version: input.read()? }))
            .map_err(|error| error.in_member("(reader table)"))?;
        self.latest = vec![(TypeRef::NONE, TypeRef::NONE); 0x80.min(count + 1)];
        self.table = &payload[..payload.len() - self.rest.len()];
        (self.state.listed_objects, self.state.has_numbered_objects) = (Some(self.read_7bit()?), true);
        Ok(())
    }

    pub(super) fn entries(&self) -> Vec<ReaderEntry> {
        self.slots.iter().map(|slot| ReaderEntry::new(slot.name, slot.version)).collect()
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
        self.read_with(Tagging::ByType)
    }

    /// Reads a value that has no type tag: C#'s `ReadRawObject`.
    #[inline]
    pub fn read_raw<T: Content>(&mut self) -> Result<T> {
        self.read_with(Tagging::Raw)
    }

    /// Reads a value that has a type tag, even a number: C#'s `ReadObject`.
    #[inline]
    pub fn read_tagged<T: Content>(&mut self) -> Result<T> {
        self.read_with(Tagging::Tagged)
    }

    #[inline]
    fn read_with<T: Content>(&mut self, tagging: Tagging) -> Result<T> {
        let place = self.places.of::<T>(self.state.schema, tagging);
        read::value::<Itself<T>, _>(self, place)
    }

    /// Reads the tag of a `T`, whose data the caller reads by itself.
    pub(crate) fn read_tag<T: Content>(&mut self) -> Result<()> {
        let place = self.places.of::<T>(self.state.schema, Tagging::Tagged);
        match self.open(Place { is_exact: true, ..place })? {
            Some(_) => Ok(()),
            None => Err(read::unexpected_null(&self.state, place)),
        }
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
        damaged(format!("{wanted} bytes are needed here, but only {} are left", self.rest.len()))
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
    pub fn read_each<T>(&mut self, count: usize, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect_items(count)?;
        read::nested(self, |input| read::each(input, Some(count), read))
    }

    #[inline]
    pub(super) fn expect_items(&mut self, count: usize) -> Result<()> {
        self.items_left = self.items_left.checked_sub(count).ok_or_else(|| self.cut_short(count))?;
        Ok(())
    }

    /// Skips the 0 that stands for null, if it is next.
    #[inline]
    pub(super) fn skip_null(&mut self) -> bool {
        self.rest.strip_prefix(&[0]).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn read_char(&mut self) -> Result<char> {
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

    #[cold]
    fn read_long_7bit(&mut self) -> Result<usize> {
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let byte = self.read::<u8>()?;
            number |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged("a number here is longer than five bytes"))
    }
}

#[cold]
fn impossible_count(count: i32) -> Error {
    damaged(format!("a count of {count} is impossible"))
}

/// An error that would stop a game's loader too, unless its type is not the one that is read here.
pub(super) fn damaged(message: impl Into<String>) -> Error {
    Error::new(message).with_code("xnb-damaged")
}
