//! The bytes of a binary save: its frame, numbers, text and primitives. `docs/saves.md` has the layout.

use crate::schema::{Primitive, Value};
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

    pub(super) fn primitive(&mut self, primitive: Primitive, value: &Value) -> Result<()> {
        match (primitive, value) {
            (Primitive::Byte, Value::Int(number)) => self.0.push(*number as u8),
            (_, Value::Int(number)) => self.signed(*number),
            (_, Value::Bool(flag)) => self.0.push(u8::from(*flag)),
            (_, Value::Single(number)) => self.0.extend(number.to_le_bytes()),
            (_, Value::Double(number)) => self.0.extend(number.to_le_bytes()),
            (_, Value::Decimal(number)) => self.0.extend(bytemuck::bytes_of(number)),
            (_, Value::Char(character)) => self.unsigned(u64::from(*character)),
            (_, Value::String(text)) => self.counted(text.as_bytes()),
            (_, Value::List(parts)) => {
                return primitive
                    .components()
                    .iter()
                    .zip(parts)
                    .try_for_each(|(&kind, part)| self.primitive(kind, part));
            }
            _ => return Err(value.unexpected(primitive.name())),
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    rest: &'a [u8],
    /// The offset in the file at which `rest` ends.
    end: usize,
}

impl<'a> Input<'a> {
    #[cold]
    pub(super) fn place(&self, error: Error) -> Error {
        error.at(Location::Byte { offset: self.end - self.rest.len() })
    }

    pub(super) fn remaining(&self) -> usize {
        self.rest.len()
    }

    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let left = self.rest.len();
        let cut_short = || Error::new(format!("{count} bytes are needed here, but only {left} are left"));
        self.rest.split_off(..count).ok_or_else(cut_short)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn unsigned(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Error::new("a number here is longer than ten bytes"))
    }

    pub(super) fn signed(&mut self) -> Result<i64> {
        self.unsigned().map(|number| (number >> 1).cast_signed() ^ -(number & 1).cast_signed())
    }

    /// A number below `limit`.
    pub(super) fn below(&mut self, limit: usize) -> Result<usize> {
        match self.unsigned()? {
            number if number < limit as u64 => Ok(number as usize),
            number => Err(Error::new(format!("expected a number below {limit}, found {number}"))),
        }
    }

    /// How many things follow. Each takes at least a byte, so a false count cannot cause a huge allocation.
    pub(super) fn count(&mut self) -> Result<usize> {
        self.below(self.rest.len().max(1))
    }

    /// Reads a count and that many things.
    pub(super) fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| read(self)).collect()
    }

    /// Steps over a counted run of bytes, and gives a reader of it.
    pub(super) fn section(&mut self) -> Result<Self> {
        let rest = self.count().and_then(|count| self.bytes(count))?;
        Ok(Self { rest, end: self.end - self.rest.len() })
    }

    pub(super) fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.section()?.rest).map_err(|_| Error::new("the string that ends here is not UTF-8"))
    }

    pub(super) fn primitive(&mut self, primitive: Primitive) -> Result<Value> {
        Ok(match primitive {
            Primitive::Byte => Value::Int(u8::from_le_bytes(self.array()?).into()),
            Primitive::Boolean => Value::Bool(self.below(2)? == 1),
            Primitive::Single => Value::Single(f32::from_le_bytes(self.array()?)),
            Primitive::Double => Value::Double(f64::from_le_bytes(self.array()?)),
            Primitive::Decimal => Value::Decimal(bytemuck::cast(self.array::<16>()?)),
            Primitive::Char => {
                let code = self.below(char::MAX as usize + 1)? as u32;
                Value::Char(char::from_u32(code).ok_or_else(|| Error::new(format!("{code} is no character")))?)
            }
            Primitive::String => Value::String(self.text()?.into()),
            _ if primitive.components().is_empty() => Value::Int(self.signed()?),
            _ => Value::List(primitive.components().iter().map(|&part| self.primitive(part)).collect::<Result<_>>()?),
        })
    }
}
