//! The bytes of a binary save: its frame, numbers, text and primitives. `docs/saves.md` has the layout.

use crate::scan::take_short_string;
use crate::schema::Primitive;
use crate::xml::put_integer;
use crate::{Error, Location, Result};

pub(super) const MAGIC: &[u8] = b"KILNSAVE";

// What kind of type an entry of the type table describes.
pub(super) const PRIMITIVE: usize = 0;
pub(super) const ENUM: usize = 1;
pub(super) const FLAGS: usize = 2;
pub(super) const CLASS: usize = 3;
pub(super) const LIST: usize = 4;
pub(super) const MAP: usize = 5;
pub(super) const SHARED: usize = 6;
pub(super) const EXTERNAL: usize = 7;
pub(super) const OPAQUE: usize = 8;

pub(super) fn seal(layout: u32, version: u32, body: &[u8]) -> Vec<u8> {
    let mut file = [MAGIC, &layout.to_le_bytes(), &version.to_le_bytes(), body].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// The layout, the version and the body.
pub(super) fn unseal(file: &[u8]) -> Result<(u32, u32, Input<'_>)> {
    match file.split_last_chunk() {
        Some((data, &sum)) if data.len() >= MAGIC.len() && crc32fast::hash(data) == u32::from_le_bytes(sum) => {
            let mut input = Input { rest: &data[MAGIC.len()..], end: data.len() };
            let mut word = || input.array().map(u32::from_le_bytes).map_err(|error| input.place(error));
            Ok((word()?, word()?, input))
        }
        _ => Err(damage("the save's checksum does not match its data", file.len().saturating_sub(4))),
    }
}

pub(super) fn damage(cause: &str, offset: usize) -> Error {
    Error::new(cause).with_hint("it was damaged or cut short").at(Location::Byte { offset })
}

#[derive(Default)]
pub(super) struct Output(pub(super) Vec<u8>);

impl Output {
    pub(super) fn number(&mut self, number: usize) {
        self.unsigned(number as u64);
    }

    fn unsigned(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// The sign goes in the lowest bit, so that small negative numbers are short too.
    pub(super) fn signed(&mut self, number: i64) {
        self.unsigned(((number << 1) ^ (number >> 63)).cast_unsigned());
    }

    pub(super) fn counted(&mut self, bytes: &[u8]) {
        self.number(bytes.len());
        self.0.extend(bytes);
    }

    /// Writes any primitive but a string, from [`Primitive::size`] bytes.
    pub(super) fn plain(&mut self, primitive: Primitive, bytes: &[u8]) {
        match (primitive, primitive.components()) {
            _ if is_stored_as_it_is(primitive) => self.0.extend(bytes),
            (Primitive::Char, _) => self.unsigned(bytemuck::pod_read_unaligned::<u32>(bytes).into()),
            (_, []) => self.signed(primitive.integer_in(bytes)),
            (_, parts) => parts.iter().zip(bytes.chunks(4)).for_each(|(&part, bytes)| self.plain(part, bytes)),
        }
    }
}

#[inline]
fn is_stored_as_it_is(primitive: Primitive) -> bool {
    matches!(
        primitive,
        Primitive::Byte | Primitive::Boolean | Primitive::Single | Primitive::Double | Primitive::Decimal
    )
}

#[cold]
fn too_large(number: u64, limit: usize) -> Error {
    Error::new(format!("expected a number below {limit}, found {number}"))
}

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    rest: &'a [u8],
    /// The offset in the file at which `rest` ends.
    end: usize,
}

impl<'a> Input<'a> {
    #[inline]
    pub(super) fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[cold]
    pub(super) fn place(&self, error: Error) -> Error {
        error.at(Location::Byte { offset: self.offset() })
    }

    pub(super) fn remaining(&self) -> usize {
        self.rest.len()
    }

    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let left = self.rest.len();
        let cut_short = || Error::new(format!("{count} bytes are needed here, but only {left} are left"));
        self.rest.split_off(..count).ok_or_else(cut_short)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unsigned(&mut self) -> Result<u64> {
        let [small @ ..0x80, rest @ ..] = self.rest else { return self.long_unsigned() };
        self.rest = rest;
        Ok((*small).into())
    }

    #[inline]
    fn long_unsigned(&mut self) -> Result<u64> {
        let mut number = 0;
        for (index, &byte) in self.rest.iter().take(10).enumerate() {
            number |= u64::from(byte & 0x7F) << (7 * index);
            if byte < 0x80 {
                self.rest = &self.rest[index + 1..];
                return Ok(number);
            }
        }
        Err(Error::new("a number here has no end"))
    }

    #[inline]
    pub(super) fn signed(&mut self) -> Result<i64> {
        self.unsigned().map(|number| (number >> 1).cast_signed() ^ -(number & 1).cast_signed())
    }

    /// A number below `limit`.
    #[inline]
    pub(super) fn below(&mut self, limit: usize) -> Result<usize> {
        match self.unsigned()? {
            number if number < limit as u64 => Ok(number as usize),
            number => Err(too_large(number, limit)),
        }
    }

    /// How many things follow. Each takes at least a byte, so a false count cannot cause a huge allocation.
    #[inline]
    pub(super) fn count(&mut self) -> Result<usize> {
        self.below(self.rest.len().max(1))
    }

    /// Reads a count and that many things.
    pub(super) fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| read(self)).collect()
    }

    /// Steps over a counted run of bytes, and gives a reader of it.
    #[inline]
    pub(super) fn section(&mut self) -> Result<Self> {
        let rest = self.count().and_then(|count| self.bytes(count))?;
        Ok(Self { rest, end: self.end - self.rest.len() })
    }

    #[inline]
    pub(super) fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.section()?.rest).map_err(|_| Error::new("the string that ends here is not UTF-8"))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string(&mut self) -> Result<String> {
        match take_short_string(&mut self.rest) {
            Some(text) => Ok(text),
            None => self.text().map(str::to_owned),
        }
    }

    /// Reads any primitive but a string into [`Primitive::size`] bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        match (primitive, primitive.components()) {
            (Primitive::Boolean, _) => bytes[0] = self.below(2)? as u8,
            _ if is_stored_as_it_is(primitive) => bytes.copy_from_slice(self.bytes(bytes.len())?),
            (Primitive::Char, _) => {
                let code = self.below(char::MAX as usize + 1)? as u32;
                char::from_u32(code).ok_or_else(|| Error::new(format!("{code} is no character")))?;
                put_integer(bytes, code.into());
            }
            (_, []) => put_integer(bytes, self.signed()?),
            (_, parts) => {
                for (&part, bytes) in parts.iter().zip(bytes.chunks_mut(4)) {
                    match part {
                        Primitive::Single => bytes.copy_from_slice(self.bytes(4)?),
                        _ => put_integer(bytes, self.signed()?),
                    }
                }
            }
        }
        Ok(())
    }
}
