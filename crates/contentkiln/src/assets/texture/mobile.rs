//! Decoding the formats that only phones and tablets use.

use astc_decode::{Footprint, astc_decode_block};
use texture2ddecoder::{
    decode_atc_rgb4_block, decode_atc_rgba8_block, decode_etc2_rgb_block, decode_etc2_rgba1_block,
    decode_etc2_rgba8_block, decode_pvrtc,
};

use super::SurfaceFormat;
use super::decode::{Rgba, blocks};
use crate::{Error, Result};

pub(super) fn decode(format: SurfaceFormat, size: (usize, usize), data: &[u8]) -> Result<Vec<Rgba>> {
    use SurfaceFormat::*;
    let decode_block = match format {
        RgbEtc1 | Rgb8Etc2 | Srgb8Etc2 => decode_etc2_rgb_block,
        Rgb8A1Etc2 | Srgb8A1Etc2 => decode_etc2_rgba1_block,
        Rgba8Etc2 | SRgb8A8Etc2 => decode_etc2_rgba8_block,
        RgbaAtcInterpolatedAlpha => decode_atc_rgba8_block,
        RgbaAtcExplicitAlpha => atc_with_explicit_alpha,
        Astc4X4Rgba => astc,
        _ => return pvrtc(format, size, data),
    };
    Ok(blocks(format, size, data, |block, out, _| {
        let mut words = [0; 16];
        decode_block(block, &mut words);
        out.copy_from_slice(words.map(from_argb).as_flattened());
    }))
}

fn from_argb(word: u32) -> Rgba {
    crate::math::Color::from_argb(word).into()
}

fn atc_with_explicit_alpha(block: &[u8], out: &mut [u32]) {
    decode_atc_rgb4_block(&block[8..], out);
    for (index, word) in out.iter_mut().enumerate() {
        let alpha = u32::from(block[index / 2] >> (index % 2 * 4) & 15) * 17;
        *word = *word & 0x00FF_FFFF | alpha << 24;
    }
}

/// A block that breaks the format's rules is magenta, as on a graphics card.
fn astc(block: &[u8], out: &mut [u32]) {
    astc_decode_block(&bytemuck::pod_read_unaligned(block), Footprint::ASTC_4X4, |x, y, [r, g, b, a]| {
        out[(y * 4 + x) as usize] = u32::from_be_bytes([a, r, g, b]);
    });
}

fn pvrtc(format: SurfaceFormat, (width, height): (usize, usize), data: &[u8]) -> Result<Vec<Rgba>> {
    let block_width = format.block_size().0 as usize;
    // Small levels are stored as two blocks each way.
    let (stored_width, stored_height) = (width.max(block_width * 2), height.max(8));
    let mut words = vec![0; stored_width * stored_height];
    decode_pvrtc(data, stored_width, stored_height, &mut words, block_width == 8)
        .map_err(|_| Error::new(format!("PVRTC needs sides that are powers of two, not {width} by {height}")))?;
    Ok(words.chunks(stored_width).take(height).flat_map(|row| &row[..width]).map(|&word| from_argb(word)).collect())
}
