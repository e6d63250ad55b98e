//! Little-endian numbers from a file in memory, with errors at their bytes.

use contentkiln::Location;

use crate::{Diagnostic, Result};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    file: &'a [u8],
    offset: usize,
    /// Where reading stops: the end of the file, or of a [part](Self::part).
    end: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(file: &'a [u8]) -> Self {
        Self { file, offset: 0, end: file.len() }
    }

    /// Another place in the same file. If that is past the end, the first read says so.
    pub(crate) fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    pub(crate) fn location(&self) -> Location {
        Location::Byte { offset: self.offset.min(self.end) }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location())
    }

    /// All that is left.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.file.get(self.offset..self.end).unwrap_or_default()
    }

    /// Takes the next `length` bytes, as a cursor that cannot read past them.
    pub(crate) fn part(&mut self, length: usize) -> Result<Self> {
        let offset = self.offset;
        self.skip(length)?;
        Ok(Self { file: self.file, offset, end: self.offset })
    }

    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some(bytes) = self.file.get(self.offset..self.end).and_then(|rest| rest.get(..count)) else {
            let what = if self.end == self.file.len() { "the file" } else { "this part of the file" };
            return Err(self
                .error(format!("{what} ends too early"))
                .with_hint("it is damaged, or was not copied whole"));
        };
        self.offset += count;
        Ok(bytes)
    }

    pub(crate) fn skip(&mut self, count: usize) -> Result<&mut Self> {
        self.bytes(count)?;
        Ok(self)
    }

    pub(crate) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(crate) fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    /// An offset, a length or a count of 32 bits.
    pub(crate) fn size(&mut self) -> Result<usize> {
        Ok(self.u32()? as usize)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N)?.as_chunks().0[0])
    }
}
