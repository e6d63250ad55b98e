//! The pixels of one layer in one frame.

use std::rc::Rc;

use contentkiln::MemoryBudget;

use super::Pixel;
use super::layout::Values;
use crate::Result;
use crate::cursor::Cursor;

/// How pixels are stored.
#[derive(Clone, Copy)]
pub(super) enum Depth {
    Color,
    Gray,
    Indexed { transparent: u8 },
}

impl Depth {
    fn bytes(self) -> usize {
        match self {
            Self::Color => 4,
            Self::Gray => 2,
            Self::Indexed { .. } => 1,
        }
    }

    /// A background layer has no transparent index.
    pub(super) fn pixel(self, image: &Image, index: usize, palette: &[Pixel; 256], is_background: bool) -> Pixel {
        let stored = &image.data[index * self.bytes()..];
        match self {
            Self::Color => [stored[0], stored[1], stored[2], stored[3]],
            Self::Gray => [stored[0], stored[0], stored[0], stored[1]],
            Self::Indexed { transparent } if stored[0] == transparent && !is_background => [0; 4],
            Self::Indexed { .. } => palette[usize::from(stored[0])],
        }
    }
}

#[derive(Clone)]
pub(super) struct Cel {
    pub(super) position: [i16; 2],
    pub(super) opacity: u8,
    /// By how many layers it is moved to the front.
    pub(super) z_index: i16,
    pub(super) image: Rc<Image>,
    pub(super) user_data: Rc<str>,
}

/// Pixels as they are stored, since each frame may have another palette.
pub(super) struct Image {
    pub(super) size: [usize; 2],
    data: Vec<u8>,
}

impl Image {
    pub(super) fn read(mut input: Cursor, is_packed: bool, depth: Depth, budget: &mut MemoryBudget) -> Result<Self> {
        let size @ [width, height] = input.sides()?;
        let length = input.charge(&[width, height, depth.bytes()], budget)?;
        Ok(Self { size, data: if is_packed { input.inflate(length)? } else { input.bytes(length)?.to_vec() } })
    }
}

/// Tiles of one size, each below the one before.
pub(super) struct Tileset {
    size: [usize; 2],
    data: Vec<u8>,
}

impl Tileset {
    /// Gives its id too.
    pub(super) fn read(mut input: Cursor, depth: Depth, budget: &mut MemoryBudget) -> Result<(u32, Self)> {
        const HAS_LINK: u32 = 1;
        const HAS_TILES: u32 = 2;
        let (id, flags, count, size) = (input.u32()?, input.u32()?, input.u32()?, input.sides()?);
        let name = input.skip(16)?.string()?;
        if flags & HAS_TILES == 0 {
            let error = input.damaged(format!("the tiles of `{name}` are in another file, which is not supported"));
            return Err(error.with_code("unsupported").with_hint("embed the tileset"));
        }
        input.skip(if flags & HAS_LINK == 0 { 4 } else { 12 })?;
        let length = input.charge(&[size[0], size[1], count as usize, depth.bytes()], budget)?;
        Ok((id, Self { size, data: input.inflate(length)? }))
    }

    /// Reads a cel that is made of its tiles.
    pub(super) fn lay_out(&self, mut input: Cursor, depth: Depth, budget: &mut MemoryBudget) -> Result<Image> {
        let ([columns, rows], [tile_width, tile_height], bytes) = (input.sides()?, self.size, depth.bytes());
        if input.u16()? != 32 {
            return Err(input.damaged("only tile numbers of 32 bits are known"));
        }
        let [id_bits, flips_x, flips_y, swaps] = [input.u32()?, input.u32()?, input.u32()?, input.u32()?];
        let length = input.skip(10)?.charge(&[columns, rows, 4], budget)?;
        let tiles = input.inflate(length)?;

        let size @ [width, height] = [columns * tile_width, rows * tile_height];
        let blank = if let Depth::Indexed { transparent } = depth { transparent } else { 0 };
        let mut data = vec![blank; input.charge(&[width, height, bytes], budget)?];
        for (index, pixel) in data.chunks_exact_mut(bytes).enumerate() {
            let (x, y) = (index % width, index / width);
            let tile = u32::from_le_bytes(tiles.as_chunks().0[y / tile_height * columns + x / tile_width]);
            let along = |at: usize, side, flips| if tile & flips == 0 { at % side } else { side - 1 - at % side };
            let (x, y) = (along(x, tile_width, flips_x), along(y, tile_height, flips_y));
            let (x, y) = if tile & swaps == 0 { (x, y) } else { (y, x) };
            if let Some(stored) = self.pixel((tile & id_bits) as usize, x, y, bytes) {
                pixel.copy_from_slice(stored);
            }
        }
        Ok(Image { size, data })
    }

    fn pixel(&self, tile: usize, x: usize, y: usize, bytes: usize) -> Option<&[u8]> {
        let [width, height] = self.size;
        let tile = self.data.chunks_exact(width * height * bytes).nth(tile)?;
        (x < width && y < height).then(|| &tile[(y * width + x) * bytes..][..bytes])
    }
}
