//! From any surface format to red, green, blue and alpha bytes.

use std::borrow::Cow;

use super::SurfaceFormat;
use crate::assets::half;
use crate::{Error, Result};

pub(super) type Rgba = [u8; 4];

impl SurfaceFormat {
    /// Decodes one image to red, green, blue and alpha bytes, row by row from the top.
    ///
    /// Values are scaled to 0 to 255 and nothing else: premultiplied colour stays premultiplied and sRGB stays
    /// sRGB. Floats are clamped to 0 to 1. Missing colours are 0 and missing alpha is 255.
    /// ETC, ASTC, PVRTC and ATC need the `mobile-textures` feature.
    pub fn to_rgba8(self, width: u32, height: u32, data: &[u8]) -> Result<Cow<'_, [u8]>> {
        let needed = self.level_bytes(width, height);
        let data = data.get(..needed).ok_or_else(|| {
            Error::new(format!("{width} by {height} pixels of {self:?} take {needed} bytes, not {}", data.len()))
        })?;
        let size = (width as usize, height as usize);
        let pixels = match self {
            _ if width == 0 || height == 0 => Vec::new(),
            Self::Color | Self::ColorSRgb => return Ok(Cow::Borrowed(data)),
            Self::Bgra32 | Self::Bgra32SRgb => each(data, |[b, g, r, a]: Rgba| [r, g, b, a]),
            Self::Bgr32 | Self::Bgr32SRgb => each(data, |[b, g, r, _]: Rgba| [r, g, b, 255]),
            Self::Alpha8 => each(data, |alpha: u8| [0, 0, 0, alpha]),
            Self::ByteEXT => each(data, |red: u8| padded([red])),
            Self::UShortEXT => each(data, |red: u16| padded([from_16_bits(red)])),
            Self::Bgr565 => each(data, |word: u16| padded(fields(word.into(), [(11, 5), (5, 6), (0, 5)]))),
            Self::Bgra5551 => each(data, |word: u16| fields(word.into(), [(10, 5), (5, 5), (0, 5), (15, 1)])),
            Self::Bgra4444 => each(data, |word: u16| fields(word.into(), [(8, 4), (4, 4), (0, 4), (12, 4)])),
            Self::Rgba1010102 => each(data, |word: u32| fields(word, [(0, 10), (10, 10), (20, 10), (30, 2)])),
            Self::Rg32 => each(data, |channels: [u16; 2]| padded(channels.map(from_16_bits))),
            Self::Rgba64 => each(data, |channels: [u16; 4]| channels.map(from_16_bits)),
            Self::NormalizedByte2 => each(data, |channels: [i8; 2]| padded(channels.map(from_signed))),
            Self::NormalizedByte4 => each(data, |channels: [i8; 4]| channels.map(from_signed)),
            Self::Single => each(data, |red: f32| padded([from_float(red)])),
            Self::Vector2 => each(data, |channels: [f32; 2]| padded(channels.map(from_float))),
            Self::Vector4 => each(data, |channels: [f32; 4]| channels.map(from_float)),
            Self::HalfSingle => each(data, |red: u16| padded([from_half(red)])),
            Self::HalfVector2 => each(data, |channels: [u16; 2]| padded(channels.map(from_half))),
            Self::HalfVector4 | Self::HdrBlendable => each(data, |channels: [u16; 4]| channels.map(from_half)),
            Self::Dxt1 | Self::Dxt1a | Self::Dxt1SRgb => blocks(self, size, data, bcdec_rs::bc1),
            Self::Dxt3 | Self::Dxt3SRgb => blocks(self, size, data, bcdec_rs::bc2),
            Self::Dxt5 | Self::Dxt5SRgb | Self::Dxt5SrgbEXT => blocks(self, size, data, bcdec_rs::bc3),
            Self::Bc7EXT | Self::Bc7SrgbEXT => blocks(self, size, data, bcdec_rs::bc7),
            #[cfg(feature = "mobile-textures")]
            _ => super::mobile::decode(self, size, data)?,
            #[cfg(not(feature = "mobile-textures"))]
            _ => return Err(Error::new(format!("decoding {self:?} needs contentkiln's `mobile-textures` feature"))),
        };
        Ok(Cow::Owned(pixels.into_flattened()))
    }
}

fn each<Stored: bytemuck::Pod>(data: &[u8], decode: impl Fn(Stored) -> Rgba) -> Vec<Rgba> {
    data.chunks_exact(size_of::<Stored>()).map(bytemuck::pod_read_unaligned).map(decode).collect()
}

/// Decodes blocks of 4 by 4 pixels with a function of the block, the output and the bytes in an output row.
pub(super) fn blocks(
    format: SurfaceFormat,
    (width, height): (usize, usize),
    data: &[u8],
    decode: impl Fn(&[u8], &mut [u8], usize),
) -> Vec<Rgba> {
    let mut pixels = vec![[0; 4]; width * height];
    let rows_of_blocks = data.chunks_exact(width.div_ceil(4) * format.block_bytes());
    for (rows, blocks) in pixels.chunks_mut(width * 4).zip(rows_of_blocks) {
        for (left, block) in (0..width).step_by(4).zip(blocks.chunks_exact(format.block_bytes())) {
            let mut decoded = [[[0; 4]; 4]; 4];
            decode(block, bytemuck::bytes_of_mut(&mut decoded), size_of::<[Rgba; 4]>());
            let inside = (width - left).min(4);
            for (row, decoded) in rows.chunks_exact_mut(width).zip(&decoded) {
                row[left..left + inside].copy_from_slice(&decoded[..inside]);
            }
        }
    }
    pixels
}

fn padded<const CHANNELS: usize>(channels: [u8; CHANNELS]) -> Rgba {
    let mut pixel = [0, 0, 0, 255];
    pixel[..CHANNELS].copy_from_slice(&channels);
    pixel
}

/// Each field is given by its lowest bit and its length.
fn fields<const CHANNELS: usize>(word: u32, fields: [(u32, u32); CHANNELS]) -> [u8; CHANNELS] {
    fields.map(|(lowest, bits)| {
        let full = (1 << bits) - 1;
        ((((word >> lowest) & full) * 255 + full / 2) / full) as u8
    })
}

fn from_16_bits(value: u16) -> u8 {
    fields(value.into(), [(0, 16)])[0]
}

/// Maps -1 to 1 onto the whole range, as pictures of normal maps do.
fn from_signed(value: i8) -> u8 {
    value.cast_unsigned() ^ 0x80
}

fn from_float(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

fn from_half(bits: u16) -> u8 {
    from_float(half::to_f32(bits))
}
