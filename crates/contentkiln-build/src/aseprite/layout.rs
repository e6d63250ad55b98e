//! How a file is laid out: its header, its frames, and the values in their chunks.

use std::io::Read;

use contentkiln::MemoryBudget;
use contentkiln::math::{Point, Rectangle};
use flate2::read::ZlibDecoder;

use crate::cursor::Cursor;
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
pub(crate) fn split_frames(file: &[u8]) -> Result<(Cursor<'_>, Vec<Cursor<'_>>)> {
    let mut input = Cursor::new(file);
    if file.len() < HEADER_SIZE || size_in_header(file).is_none() {
        return Err(input.damaged("this is not an Aseprite file"));
    }
    let mut header = input.part(HEADER_SIZE)?;
    let mut frames = Vec::new();
    for number in 1..=header.skip(6)?.u16()? {
        let start = input;
        frames.push(frame(&mut input).ok_or_else(|| start.damaged(format!("frame {number} is damaged or cut short")))?);
    }
    Ok((header, frames))
}

fn frame<'a>(input: &mut Cursor<'a>) -> Option<Cursor<'a>> {
    let mut frame = input.sized_part().ok()?;
    (frame.rest().len() >= FRAME_HEADER_SIZE - 4 && frame.u16().ok()? == FRAME_MAGIC).then_some(frame)
}

/// Aseprite's values, beyond plain numbers.
pub(super) trait Values: Sized {
    fn damaged(&self, message: impl Into<String>) -> Diagnostic;
    /// What follows a size that counts itself.
    fn sized_part(&mut self) -> Result<Self>;
    /// A width and a height.
    fn sides(&mut self) -> Result<[usize; 2]>;
    fn point(&mut self) -> Result<Point>;
    fn rectangle(&mut self) -> Result<Rectangle>;
    fn string(&mut self) -> Result<String>;
    /// Takes the product of `factors` from the budget, and gives it.
    fn charge(&self, factors: &[usize], budget: &mut MemoryBudget) -> Result<usize>;
    /// The first `length` bytes of the zlib stream that starts here.
    fn inflate(&self, length: usize) -> Result<Vec<u8>>;
}

impl Values for Cursor<'_> {
    fn damaged(&self, message: impl Into<String>) -> Diagnostic {
        self.error(message).with_hint("save it again from Aseprite")
    }

    fn sized_part(&mut self) -> Result<Self> {
        let size = self.size()?;
        self.part(size.saturating_sub(4))
    }

    fn sides(&mut self) -> Result<[usize; 2]> {
        Ok([self.u16()?.into(), self.u16()?.into()])
    }

    fn point(&mut self) -> Result<Point> {
        Ok(Point::new(self.i32()?, self.i32()?))
    }

    fn rectangle(&mut self) -> Result<Rectangle> {
        Ok(Rectangle::new(self.i32()?, self.i32()?, self.i32()?, self.i32()?))
    }

    fn string(&mut self) -> Result<String> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(self.bytes(length.into())?).into_owned())
    }

    fn charge(&self, factors: &[usize], budget: &mut MemoryBudget) -> Result<usize> {
        let bytes = factors.iter().fold(1_usize, |product, &factor| product.saturating_mul(factor));
        budget.charge(bytes, "the pixels").map_err(|error| error.moved_to(self.location()))?;
        Ok(bytes)
    }

    fn inflate(&self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match ZlibDecoder::new(self.rest()).take(length as u64).read_to_end(&mut bytes) {
            Ok(read) if read == length => Ok(bytes),
            _ => Err(self.damaged("these pixels are damaged or cut short")),
        }
    }
}
