//! The chunks that a 3DS file is made of: an id, a length, values, and then further chunks.

use std::fmt::Display;

use contentkiln::Location;
use glam::Vec3;

use crate::model::import::undecodable_name;
use crate::{Diagnostic, Result};

const HEADER_SIZE: usize = 6;

/// What is still to be read of a chunk.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub(super) id: u16,
    rest: &'a [u8],
    /// Where in the file `rest` starts.
    offset: usize,
}

impl<'a> Chunk<'a> {
    /// The chunk that holds all others. Whatever follows it is padding.
    pub(super) fn first_of(file: &'a [u8]) -> Result<Self> {
        Self { id: 0, rest: file, offset: 0 }.child()
    }

    /// The chunks that make up the rest.
    pub(super) fn children(mut self) -> Result<Vec<Self>> {
        let mut children = Vec::new();
        while self.rest.len() >= HEADER_SIZE {
            // MGCB lets a chunk run past the one around it.
            children.push(self.child().map_err(Diagnostic::needing_mgcb)?);
        }
        Ok(children)
    }

    fn child(&mut self) -> Result<Self> {
        let start = *self;
        let (id, length) = (self.u16()?, self.u32()? as usize);
        if !(HEADER_SIZE..=start.rest.len()).contains(&length) {
            let problem = format!("its length is {length} bytes, and {} are left", start.rest.len());
            return Err(Self { id, ..start }.error(problem).with_hint("the file is damaged or cut short"));
        }
        Ok(Self { id, offset: self.offset, rest: self.bytes(length - HEADER_SIZE)? })
    }

    pub(super) fn len(self) -> usize {
        self.rest.len()
    }

    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let (bytes, rest) = self.rest.split_at_checked(count).ok_or_else(|| self.error("values are missing"))?;
        (self.rest, self.offset) = (rest, self.offset + count);
        Ok(bytes)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.bytes(N)?);
        Ok(array)
    }

    pub(super) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn f32(&mut self) -> Result<f32> {
        self.array().map(f32::from_le_bytes)
    }

    pub(super) fn vector(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }

    /// A count, and that many items.
    pub(super) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }

    /// A name that only the file itself uses, and so may be in any encoding.
    pub(super) fn raw_name(&mut self) -> Result<&'a [u8]> {
        let length = memchr::memchr(0, self.rest).ok_or_else(|| self.error("a name has no end"))?;
        Ok(&self.bytes(length + 1)?[..length])
    }

    pub(super) fn name(&mut self) -> Result<&'a str> {
        let (location, bytes) = (Location::Byte { offset: self.offset }, self.raw_name()?);
        str::from_utf8(bytes).map_err(|_| undecodable_name(&String::from_utf8_lossy(bytes)).at(location).needing_mgcb())
    }

    pub(super) fn error(self, message: impl Display) -> Diagnostic {
        Diagnostic::error(format!("in chunk {:04X}: {message}", self.id)).at(Location::Byte { offset: self.offset })
    }
}
