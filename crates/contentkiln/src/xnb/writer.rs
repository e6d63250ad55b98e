//! Writing a payload.

use std::any::TypeId;
use std::collections::{HashMap, VecDeque};

use super::table::Table;
use super::{Encoded, ReaderEntry, Target};
use crate::schema::{Schema, TypeName, TypeRef};
use crate::{Asset, Blob, Content, Error, Objects, Result, Shared, nesting};

/// Smaller blobs are cheaper to copy than to keep apart.
const SMALLEST_PIECE: usize = 4096;

pub(super) type WriteObject = fn(&Objects, usize, &mut Writer) -> Result<()>;

/// What a [`Layout`](super::Layout) writes to: C#'s `ContentWriter`.
pub struct Writer<'s> {
    schema: &'s Schema,
    target: Target,
    pub(super) table: Table<'s>,
    pieces: Vec<Blob>,
    bytes: Vec<u8>,
    depth: usize,
    /// Files have few types, so a scan beats hashing.
    described: Vec<(TypeId, TypeRef)>,
    numbers: HashMap<usize, usize>,
    pending: VecDeque<(usize, WriteObject)>,
}

impl<'s> Writer<'s> {
    pub(super) fn new(schema: &'s Schema, target: &Target, readers: Option<&[ReaderEntry]>) -> Self {
        Self {
            schema,
            target: *target,
            table: Table::new(schema, target.runtime_description(), readers),
            pieces: Vec::new(),
            bytes: Vec::new(),
            depth: 0,
            described: Vec::new(),
            numbers: HashMap::new(),
            pending: VecDeque::new(),
        }
    }

    /// Who the file is for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Writes a value as a member: numbers and structs bare, everything else after a type tag.
    #[inline]
    pub fn write<T: Content>(&mut self, value: &T) -> Result<()> {
        value.write_member(self)
    }

    /// Writes a value with no type tag: C#'s `WriteRawObject`.
    pub fn write_raw<T: Content>(&mut self, value: &T) -> Result<()> {
        value.write_raw(self)
    }

    /// Writes a value after a type tag, even a number: C#'s `WriteObject`.
    pub fn write_tagged<T: Content>(&mut self, value: &T) -> Result<()> {
        value.write_tagged(self)
    }

    /// Writes a string with no type tag.
    pub fn write_str(&mut self, text: &str) -> Result<()> {
        self.write_7bit(text.len());
        self.write_bytes(text.as_bytes());
        Ok(())
    }

    /// Writes a length as a 32-bit integer.
    pub fn write_count(&mut self, count: usize) -> Result<()> {
        self.write(&i32::try_from(count).map_err(|_| Error::new(format!("{count} items are too many for XNB")))?)
    }

    /// Writes bytes as they are.
    #[inline]
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes bytes as they are, without copying them.
    pub fn write_blob(&mut self, blob: &Blob) {
        if blob.len() < SMALLEST_PIECE {
            return self.write_bytes(blob);
        }
        self.end_piece();
        self.pieces.push(blob.clone());
    }

    /// Lists the reader of `T` in the file, for a C# reader that reads a `T` with no tag.
    pub fn mention<T: Content>(&mut self) -> Result<()> {
        let ty = self.describe::<T>();
        self.table.mention(ty)
    }

    /// Names `reader` in the file as the C# class that reads a `T`, in place of the usual one.
    pub fn rename_reader<T: Content>(&mut self, reader: &str) -> Result<()> {
        TypeName::parse(reader)?;
        let ty = self.describe::<T>();
        let position = self.table.tag(ty)? - 1;
        self.table.entries[position].name = reader.to_owned();
        Ok(())
    }

    #[doc(hidden)]
    pub fn schema(&self) -> &'s Schema {
        self.schema
    }

    #[doc(hidden)]
    pub fn write_tag<T: Content>(&mut self) -> Result<()> {
        let ty = self.describe::<T>();
        self.write_tag_of(ty)
    }

    /// Writes the tag of the variant at `position` of the choice `T`.
    #[doc(hidden)]
    pub fn write_variant_tag<T: Content>(&mut self, position: usize) -> Result<()> {
        let choice = self.describe::<T>();
        self.write_tag_of(self.schema.variants(choice)[position])
    }

    /// Writes the part of an object that is its base class, which is listed only now.
    #[doc(hidden)]
    pub fn write_base<T: Content>(&mut self, base: &T) -> Result<()> {
        self.mention::<T>()?;
        base.write_raw(self)
    }

    /// Writes one level further in.
    #[doc(hidden)]
    #[inline]
    pub fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        nesting::deeper(self, |this| &mut this.depth, write)
    }

    fn describe<T: Content>(&mut self) -> TypeRef {
        if let Some(&(_, ty)) = self.described.iter().find(|(id, _)| *id == TypeId::of::<T>()) {
            return ty;
        }
        let ty = self.schema.of::<T>();
        self.described.push((TypeId::of::<T>(), ty));
        ty
    }

    #[inline]
    pub(super) fn write_tag_of(&mut self, ty: TypeRef) -> Result<()> {
        self.table.tag(ty).map(|tag| self.write_7bit(tag))
    }

    pub(crate) fn write_null(&mut self) -> Result<()> {
        self.write(&0_u8)
    }

    pub(crate) fn write_bool(&mut self, &flag: &bool) -> Result<()> {
        self.write(&u8::from(flag))
    }

    pub(crate) fn write_char(&mut self, &character: &char) -> Result<()> {
        if character.len_utf16() > 1 {
            return Err(Error::new(format!("`{character}` does not fit .NET's 16-bit char")).with_hint("use a string"));
        }
        self.write_bytes(character.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(())
    }

    #[inline]
    fn write_7bit(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub(crate) fn write_shared<T: Content>(&mut self, handle: Shared<T>) -> Result<()> {
        self.write_shared_index(handle.index(), |objects, index, out| objects.require::<T>(index)?.write_tagged(out));
        Ok(())
    }

    /// Shared objects are numbered from 1 in the order in which they are met.
    pub(super) fn write_shared_index(&mut self, index: usize, write: WriteObject) {
        let next = self.numbers.len() + 1;
        let number = *self.numbers.entry(index).or_insert_with(|| {
            self.pending.push_back((index, write));
            next
        });
        self.write_7bit(number);
    }

    pub(super) fn write_asset<A: Asset>(mut self, asset: &A) -> Result<Encoded> {
        let (root, objects) = asset.parts();
        root.write_tagged(&mut self)?;
        self.finish(|out, index, write| write(objects, index, out))
    }

    /// Writes the shared objects, and puts the table, which is only known now, in front.
    pub(super) fn finish(
        mut self,
        write_object: impl Fn(&mut Self, usize, WriteObject) -> Result<()>,
    ) -> Result<Encoded> {
        while let Some((index, write)) = self.pending.pop_front() {
            write_object(&mut self, index, write).map_err(|error| error.in_resource(index))?;
        }
        self.end_piece();
        let entries = std::mem::take(&mut self.table.entries);
        self.write_7bit(entries.len());
        for entry in entries {
            self.write_str(&entry.name)?;
            self.write(&entry.version)?;
        }
        self.write_7bit(self.numbers.len());
        self.pieces.insert(0, self.bytes.into());
        Encoded::seal(&self.target, self.pieces)
    }

    fn end_piece(&mut self) {
        self.pieces.push(std::mem::take(&mut self.bytes).into());
    }
}
