//! Truevision TGA. As in MGCB, a pixel's depth says whether it has alpha, whatever the descriptor claims.

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};

use super::canvas::Canvas;
use super::input::{Endian, Input};
use super::unreadable;

/// Image types.
const INDEXED: usize = 1;
const GREY: usize = 3;
const RUN_LENGTH: usize = 8;

/// Bits of the descriptor.
const FROM_RIGHT: usize = 0x10;
const FROM_TOP: usize = 0x20;

/// TGA has no signature, so its image type and pixel depth have to make sense instead.
pub(super) fn has_header(file: &[u8]) -> bool {
    matches!(file, [_, 1, 1 | 9, ..] | [_, 0 | 1, 2 | 3 | 10 | 11, ..])
        && matches!(file.get(16), Some(8 | 15 | 16 | 24 | 32))
}

pub(super) fn decode(file: &[u8]) -> Result<Texture2D> {
    let mut input = Input::new(file, Endian::Little, "TGA");
    let [id_length, has_palette, kind, first_index, entries, entry_bits] = input.fields([1, 1, 1, 2, 2, 1])?;
    let [_origin, width, height, bits, descriptor] = input.fields([4, 2, 2, 1, 1])?;
    let mut canvas = Canvas::clear(SurfaceFormat::Color, width, height)?;
    input.take(id_length)?;
    let mut palette = Vec::new();
    for _ in 0..entries * has_palette {
        palette.push(colour(input.take(entry_bits.div_ceil(8))?));
    }
    if kind & !RUN_LENGTH == INDEXED && palette.is_empty() {
        return Err(unreadable("TGA", "its palette is empty"));
    }
    let decode = |stored: &[u8]| match (kind & !RUN_LENGTH, stored) {
        (INDEXED, _) => {
            let index = (Endian::Little.number(stored) as usize).wrapping_sub(first_index);
            *palette.get(index).unwrap_or(&palette[0])
        }
        (GREY, &[grey, alpha]) => [grey, grey, grey, alpha],
        _ => colour(stored),
    };

    let (size, mut unset) = (bits.div_ceil(8), canvas.pixels());
    while !unset.is_empty() {
        let (count, repeats) = match kind & RUN_LENGTH {
            0 => (unset.len(), false),
            _ => input.number(1).map(|packet| (unset.len().min(packet % 128 + 1), packet >= 128))?,
        };
        let (run, later) = unset.split_at_mut(count);
        if repeats {
            run.fill(decode(input.take(size)?));
        } else {
            for (pixel, stored) in run.iter_mut().zip(input.take(count * size)?.chunks_exact(size)) {
                *pixel = decode(stored);
            }
        }
        unset = later;
    }

    // Turning the image by half a circle flips it both ways.
    let is_turned = descriptor & FROM_TOP == 0;
    if is_turned {
        canvas.pixels().reverse();
    }
    if is_turned != (descriptor & FROM_RIGHT != 0) {
        canvas.pixels().chunks_exact_mut(width).for_each(<[_]>::reverse);
    }
    Ok(canvas.finish())
}

#[inline]
fn colour(stored: &[u8]) -> [u8; 4] {
    match *stored {
        [b, g, r, a] => [r, g, b, a],
        [b, g, r] => [r, g, b, 255],
        [low, high] => {
            let field = |shift: u32| ((u16::from_le_bytes([low, high]) >> shift & 31) * 255 / 31) as u8;
            [field(10), field(5), field(0), 255]
        }
        [grey] => [grey, grey, grey, 255],
        _ => [0, 0, 0, 255],
    }
}
