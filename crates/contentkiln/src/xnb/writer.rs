//! The bytes of a payload, as a type with a layout of its own writes them.

use super::compare::Original;
use super::layout::Places;
use super::table::Table;
use super::{Encoded, ReaderEntry, Target};
use crate::schema::{Place, Schema, Tagging, TypeName};
use crate::walk::WriteState;
use crate::{Blob, Content, Error, Result};

/// Smaller blobs are cheaper to copy than to keep apart.
const SMALLEST_PIECE: usize = 4096;

/// What a [`Layout`](super::Layout) writes to: C#'s `ContentWriter`.
pub struct Writer<'s> {
    pub(super) state: WriteState<'s>,
    target: Target,
    pub(super) table: Table<'s>,
    pub(super) bytes: Vec<u8>,
    /// Each with the offset in `bytes` before which it goes.
    blobs: Vec<(usize, Blob)>,
    pub(super) shared_count: usize,
    places: Places,
    pub(super) original: Option<Original<'s>>,
}

impl<'s> Writer<'s> {
    pub(crate) fn new(schema: &'s Schema, target: &Target, readers: Option<&[ReaderEntry]>) -> Self {
        Self {
            state: WriteState::new(schema),
            target: *target,
            table: Table::new(schema, target.runtime_description(), readers),
            bytes: Vec::new(),
            blobs: Vec::new(),
            shared_count: 0,
            places: Places::default(),
            original: None,
        }
    }

    pub(crate) fn reserve(&mut self, size: usize) {
        self.bytes.reserve(size);
    }

    /// Who the file is for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Writes a value as a member: numbers and structs bare, everything else after a type tag.
    #[inline]
    pub fn write<T: Content>(&mut self, value: &T) -> Result<()> {
        let place = self.place::<T>(Tagging::ByType);
        value.encode(self, place)
    }

    /// Writes a value with no type tag: C#'s `WriteRawObject`.
    pub fn write_raw<T: Content>(&mut self, value: &T) -> Result<()> {
        let place = self.place::<T>(Tagging::Raw);
        value.encode(self, place)
    }

    /// Writes a value after a type tag, even a number: C#'s `WriteObject`.
    pub fn write_tagged<T: Content>(&mut self, value: &T) -> Result<()> {
        let place = self.place::<T>(Tagging::Tagged);
        value.encode(self, place)
    }

    /// Writes a string with no type tag.
    #[inline]
    pub fn write_str(&mut self, text: &str) -> Result<()> {
        push_str(&mut self.bytes, text);
        Ok(())
    }

    /// Writes a length as a 32-bit integer.
    pub fn write_count(&mut self, count: usize) -> Result<()> {
        self.write(&stored_count(count)?)
    }

    /// Writes bytes as they are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes bytes as they are, without copying them.
    pub fn write_blob(&mut self, blob: &Blob) {
        if blob.len() < SMALLEST_PIECE || self.original.is_some() {
            return self.write_bytes(blob);
        }
        self.blobs.push((self.bytes.len(), blob.clone()));
    }

    /// Lists the reader of `T` in the file, for a C# reader that reads a `T` with no tag.
    pub fn mention<T: Content>(&mut self) -> Result<()> {
        self.table.mention(self.state.schema.of::<T>())
    }

    /// Names `reader` in the file as the C# class that reads a `T`, in place of the usual one.
    pub fn rename_reader<T: Content>(&mut self, reader: &str) -> Result<()> {
        TypeName::parse(reader)?;
        let position = self.table.tag(self.state.schema.of::<T>())? - 1;
        self.table.entries[position].name = reader.to_owned();
        Ok(())
    }

    /// Writes the tag of a `T`, whose data the caller writes by itself.
    pub(crate) fn write_tag<T: Content>(&mut self) -> Result<()> {
        let place = self.place::<T>(Tagging::Tagged);
        self.open(place)
    }

    #[inline]
    fn place<T: Content>(&mut self, tagging: Tagging) -> Place {
        self.places.of::<T>(self.state.schema, tagging)
    }

    pub(super) fn write_char(&mut self, character: char) -> Result<()> {
        if character.len_utf16() > 1 {
            return Err(Error::new(format!("`{character}` does not fit .NET's 16-bit char")).with_hint("use a string"));
        }
        self.write_bytes(character.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write_7bit(&mut self, number: usize) {
        push_7bit(&mut self.bytes, number);
    }

    /// Puts the table, which is only known now, in front.
    pub(crate) fn finish(mut self) -> Result<Encoded> {
        let (mut body, mut pieces) = (std::mem::take(&mut self.bytes), Vec::new());
        for (offset, blob) in self.blobs.drain(..).rev() {
            pieces.extend([body.split_off(offset).into(), blob]);
        }
        pieces.extend([body.into(), self.head()?.into()]);
        pieces.reverse();
        Encoded::seal(&self.target, pieces)
    }

    /// The table and the number of shared objects. The body must have been taken away.
    pub(super) fn head(&mut self) -> Result<Vec<u8>> {
        let entries = std::mem::take(&mut self.table.entries);
        self.write_7bit(entries.len());
        for entry in entries {
            self.write_str(&entry.name)?;
            self.write(&entry.version)?;
        }
        self.write_7bit(self.shared_count);
        Ok(std::mem::take(&mut self.bytes))
    }
}

/// Appends a string as C#'s `BinaryWriter` writes it, for data that is laid out without a [`Writer`].
#[inline]
pub fn push_str(bytes: &mut Vec<u8>, text: &str) {
    push_7bit(bytes, text.len());
    bytes.extend_from_slice(text.as_bytes());
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn push_7bit(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
pub(super) fn stored_count(count: usize) -> Result<i32> {
    count.try_into().map_err(|_| Error::new(format!("{count} items are too many for XNB")))
}
