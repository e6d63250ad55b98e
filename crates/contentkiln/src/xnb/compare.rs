//! Checking that values give a known payload, without holding a second one.

use super::{Container, Reader, Target, Writer};
use crate::schema::Schema;
use crate::{Error, Result};

/// How much is written before it is compared and dropped.
const CHUNK_SIZE: usize = 64 << 10;

/// The payload that a [`Writer`] should be writing.
#[derive(Clone, Copy)]
pub(crate) struct Original<'s> {
    head: &'s [u8],
    body: &'s [u8],
    /// How much of the body has been written and dropped.
    compared: usize,
}

impl<'s> Writer<'s> {
    /// A writer that fails unless it is given what `file` holds.
    pub(crate) fn comparing(schema: &'s Schema, target: &Target, file: &'s Container) -> Result<Self> {
        let input = Reader::new(file, schema)?;
        let (head, body) = file.payload.split_at(file.payload.len() - input.remaining());
        let mut out = Self::new(schema, target, Some(&input.entries()));
        out.original = Some(Original { head, body, compared: 0 });
        Ok(out)
    }

    #[inline]
    pub(super) fn compare_full_chunk(&mut self) -> Result<()> {
        if self.original.is_some() && self.bytes.len() >= CHUNK_SIZE { self.compare() } else { Ok(()) }
    }

    fn compare(&mut self) -> Result<()> {
        let Some(original) = &mut self.original else { return Ok(()) };
        if !original.body[original.compared..].starts_with(&self.bytes) {
            return Err(differs());
        }
        original.compared += self.bytes.len();
        self.bytes.clear();
        Ok(())
    }

    pub(crate) fn finish_comparing(mut self) -> Result<()> {
        self.compare()?;
        let head = self.head()?;
        let is_whole = |original: Original| original.head == head && original.compared == original.body.len();
        if self.original.is_some_and(is_whole) { Ok(()) } else { Err(differs()) }
    }
}

impl Original<'_> {
    /// A list's count is known only at its end, when its place may have been dropped. So the original's is taken on
    /// trust, and then checked.
    pub(super) fn copy_count(&self, bytes: &mut Vec<u8>) -> Result<usize> {
        let offset = self.compared + bytes.len();
        bytes.extend(self.body.get(offset..offset + 4).ok_or_else(differs)?);
        Ok(offset)
    }

    pub(super) fn check_count(&self, offset: usize, count: [u8; 4]) -> Result<()> {
        if self.body[offset..].starts_with(&count) { Ok(()) } else { Err(differs()) }
    }
}

#[cold]
fn differs() -> Error {
    Error::new("these values would not be stored as the same bytes")
}
