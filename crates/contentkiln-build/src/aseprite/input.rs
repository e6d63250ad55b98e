//! A file's numbers, strings and frames, with errors at their bytes.

use std::io::Read;

use contentkiln::math::{Point, Rectangle};
use contentkiln::{Location, MemoryBudget};
use flate2::read::ZlibDecoder;

use crate::{Diagnostic, Result};

const HEADER_SIZE: usize = 128;
const FRAME_HEADER_SIZE: usize = 16;
const FILE_MAGIC: u16 = 0xA5E0;
const FRAME_MAGIC: u16 = 0xF1FA;

/// The bytes that [`size_in_header`] needs.
pub(crate) const SIZE_END: u64 = 12;

/// The width and height, if this is the start of an Aseprite file.
pub(crate) fn size_in_header(start: &[u8]) -> Option<[u32; 2]> {
    let word = |offset| Some(u16::from_le_bytes(*start.get(offset..)?.first_chunk()?));
    (word(4)? == FILE_MAGIC).then_some([word(8)?.into(), word(10)?.into()])
}

/// The header, and each frame after its size and its mark.
pub(crate) fn split_frames(file: &[u8]) -> Result<(Input<'_>, Vec<Input<'_>>)> {
    let mut input = Input { rest: file, offset: 0 };
    if file.len() < HEADER_SIZE || size_in_header(file).is_none() {
        return Err(input.damaged("this is not an Aseprite file"));
    }
    let mut header = input.part(HEADER_SIZE)?;
    let mut frames = Vec::new();
    for number in 1..=header.skip(6)?.word()? {
        let start = input;
        frames.push(input.frame().ok_or_else(|| start.damaged(format!("frame {number} is damaged or cut short")))?);
    }
    Ok((header, frames))
}

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    rest: &'a [u8],
    /// Of `rest` in the file.
    offset: usize,
}

impl<'a> Input<'a> {
    fn frame(&mut self) -> Option<Self> {
        let mut frame = self.sized_part().ok()?;
        (frame.rest.len() >= FRAME_HEADER_SIZE - 4 && frame.word().ok()? == FRAME_MAGIC).then_some(frame)
    }

    pub(super) fn location(&self) -> Location {
        Location::Byte { offset: self.offset }
    }

    pub(super) fn damaged(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).with_hint("save it again from Aseprite").at(self.location())
    }

    pub(super) fn part(&mut self, length: usize) -> Result<Self> {
        let Some((taken, rest)) = self.rest.split_at_checked(length) else {
            return Err(self.damaged(format!("{length} bytes are needed here, but only {} are left", self.rest.len())));
        };
        let part = Self { rest: taken, offset: self.offset };
        *self = Self { rest, offset: self.offset + length };
        Ok(part)
    }

    /// What follows a size that counts itself.
    pub(super) fn sized_part(&mut self) -> Result<Self> {
        let size = self.dword()?.saturating_sub(4);
        self.part(size as usize)
    }

    pub(super) fn skip(&mut self, length: usize) -> Result<&mut Self> {
        self.part(length)?;
        Ok(self)
    }

    pub(super) fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        Ok(self.part(length)?.rest)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N)?.as_chunks().0[0])
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn short(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A width and a height.
    pub(super) fn size(&mut self) -> Result<[usize; 2]> {
        Ok([self.word()?.into(), self.word()?.into()])
    }

    pub(super) fn point(&mut self) -> Result<Point> {
        Ok(Point::new(self.dword()?.cast_signed(), self.dword()?.cast_signed()))
    }

    pub(super) fn rectangle(&mut self) -> Result<Rectangle> {
        let (corner, size) = (self.point()?, self.point()?);
        Ok(Rectangle::new(corner.x, corner.y, size.x, size.y))
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.bytes(length.into())?).into_owned())
    }

    /// Takes the product of `factors` from the budget, and gives it.
    pub(super) fn charge(&self, factors: &[usize], budget: &mut MemoryBudget) -> Result<usize> {
        let bytes = factors.iter().fold(1_usize, |product, &factor| product.saturating_mul(factor));
        budget.charge(bytes, "the pixels").map_err(|error| error.moved_to(self.location()))?;
        Ok(bytes)
    }

    /// The first `length` bytes of the zlib stream that starts here.
    pub(super) fn inflate(&self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match ZlibDecoder::new(self.rest).take(length as u64).read_to_end(&mut bytes) {
            Ok(read) if read == length => Ok(bytes),
            _ => Err(self.damaged("these pixels are damaged or cut short")),
        }
    }
}
