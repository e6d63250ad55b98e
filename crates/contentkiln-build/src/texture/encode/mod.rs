//! From red, green, blue and alpha to the bytes of a surface format.

mod alpha;
mod astc;
mod dxt;
mod dxt_colour;
mod etc;

use contentkiln::assets::SurfaceFormat;
use contentkiln::{Error, Result};
use rayon::prelude::*;

use super::Bitmap;
use super::channel::{Channel, each_channel};
use super::simd::{limited, nearest, truncated, vectorised};

/// The pixels of one block of a compressed format, row by row.
type Block = [[u8; 4]; 16];

/// The inverse of [`SurfaceFormat::to_rgba8`], as nearly as the format allows.
pub(super) fn encode<C: Channel>(bitmap: Bitmap<C>, format: SurfaceFormat) -> Result<Vec<u8>> {
    use SurfaceFormat::*;
    let signed = |value: f32| rounded(value, 8) as u8 ^ 0x80;
    Ok(match format {
        Color | ColorSRgb => bitmap.into_bytes().into_pixels().into_flattened(),
        Bgra32 | Bgra32SRgb | Bgr32 | Bgr32SRgb => {
            each(&bitmap, |[r, g, b, a]| each_channel([b, g, r, a], f32::to_byte))
        }
        Alpha8 => each(&bitmap, |[.., a]| a.to_byte()),
        ByteEXT => each(&bitmap, |[r, ..]| r.to_byte()),
        UShortEXT => each(&bitmap, |[r, ..]| rounded(r, 16) as u16),
        Bgr565 => each(&bitmap, |[r, g, b, _]| packed([b, g, r, 0.0], [5, 6, 5, 0]) as u16),
        Bgra5551 => each(&bitmap, |[r, g, b, a]| packed([b, g, r, a], [5, 5, 5, 1]) as u16),
        Bgra4444 => each(&bitmap, |[r, g, b, a]| packed([b, g, r, a], [4; 4]) as u16),
        Rgba1010102 => each(&bitmap, |pixel| packed(pixel, [10, 10, 10, 2])),
        Rg32 => each(&bitmap, |[r, g, ..]| rounded(r, 16) | rounded(g, 16) << 16),
        Rgba64 => each(&bitmap, |pixel| each_channel(pixel, |value| rounded(value, 16) as u16)),
        NormalizedByte2 => each(&bitmap, |[r, g, ..]| [signed(r), signed(g)]),
        NormalizedByte4 => each(&bitmap, |pixel| each_channel(pixel, signed)),
        Single => each(&bitmap, |[r, ..]| r),
        Vector2 => each(&bitmap, |[r, g, ..]| [r, g]),
        Vector4 => each(&bitmap, |pixel| pixel),
        HalfSingle => each(&bitmap, |[r, ..]| half(r)),
        HalfVector2 => each(&bitmap, |[r, g, ..]| [half(r), half(g)]),
        HalfVector4 | HdrBlendable => each(&bitmap, |pixel| each_channel(pixel, half)),
        Dxt1 | Dxt1a | Dxt1SRgb => dxt::encode(&bitmap.into_bytes(), dxt::Alpha::OneBit),
        Dxt3 | Dxt3SRgb => dxt::encode(&bitmap.into_bytes(), dxt::Alpha::FourBits),
        Dxt5 | Dxt5SRgb | Dxt5SrgbEXT => dxt::encode(&bitmap.into_bytes(), dxt::Alpha::Interpolated),
        #[cfg(feature = "texture")]
        Bc7EXT | Bc7SrgbEXT => bc7(&bitmap.into_bytes())?,
        RgbEtc1 | Rgb8Etc2 | Srgb8Etc2 => each_block(&bitmap.into_bytes(), etc::opaque),
        Rgba8Etc2 | SRgb8A8Etc2 => each_block(&bitmap.into_bytes(), etc::with_alpha),
        Astc4X4Rgba => each_block(&bitmap.into_bytes(), astc::encode),
        _ => return Err(Error::new(format!("{format:?} textures cannot be made"))),
    })
}

#[cfg(feature = "texture")]
fn bc7(bitmap: &Bitmap) -> Result<Vec<u8>> {
    let size = dds::Size::new(bitmap.width(), bitmap.height());
    let image = dds::ImageView::new(bitmap.pixels().as_flattened(), size, dds::ColorFormat::RGBA_U8);
    let (image, mut blocks) = (image.expect("a bitmap has the pixels of its size"), Vec::new());
    dds::encode(&mut blocks, image, dds::Format::BC7_UNORM, None, &Default::default())
        .map_err(|cause| Error::new(format!("BC7 cannot be made: {cause}")))?;
    Ok(blocks)
}

/// `Bgr565` as MGCB makes it. It rounds the other packed formats to the nearest, but this one down.
pub(super) fn bgr565_rounded_down<C: Channel>(bitmap: &Bitmap<C>) -> Vec<u8> {
    each(bitmap, |[r, g, b, _]| (cut(r, 5) << 11 | cut(g, 6) << 5 | cut(b, 5)) as u16)
}

fn each_block<const BYTES: usize>(bitmap: &Bitmap, encode: fn(&Block) -> [u8; BYTES]) -> Vec<u8> {
    let columns = bitmap.width().div_ceil(4) as usize;
    let mut encoded = vec![[0; BYTES]; columns * bitmap.height().div_ceil(4) as usize];
    encoded.par_chunks_mut(columns).enumerate().for_each(|(row, encoded)| {
        // Empty and flat areas repeat one block.
        let mut previous = None;
        for column in 0..columns {
            let block = block_at(bitmap, column, row);
            encoded[column] = if previous.replace(block) == Some(block) { encoded[column - 1] } else { encode(&block) };
        }
    });
    encoded.into_flattened()
}

/// Stores each pixel as `pack` makes it from channels that go from 0 to 1.
fn each<C: Channel, Stored: bytemuck::Pod>(bitmap: &Bitmap<C>, pack: impl Fn([f32; 4]) -> Stored) -> Vec<u8> {
    let mut bytes = vec![0; bitmap.pixels().len() * size_of::<Stored>()];
    vectorised(
        #[inline(always)]
        || {
            for (out, &pixel) in bytes.chunks_exact_mut(size_of::<Stored>()).zip(bitmap.pixels()) {
                out.copy_from_slice(bytemuck::bytes_of(&pack(each_channel(pixel, |value| value.into() / C::FULL))));
            }
        },
    );
    bytes
}

#[inline(always)]
fn cut(value: f32, bits: u32) -> u32 {
    truncated(limited(value, 1.0) * ((1 << bits) - 1) as f32)
}

#[inline(always)]
fn rounded(value: f32, bits: u32) -> u32 {
    nearest(limited(value, 1.0) * ((1 << bits) - 1) as f32)
}

/// Fields of these lengths, from the lowest bit up.
#[inline(always)]
fn packed(values: [f32; 4], bits: [u32; 4]) -> u32 {
    (0..4).rev().fold(0, |word, field| word << bits[field] | rounded(values[field], bits[field]))
}

/// The nearest 16-bit float to a value that is not negative.
fn half(value: f32) -> u16 {
    /// Makes up for the two types' exponent biases, 127 and 15.
    const TWO_TO_THE_MINUS_112: f32 = f32::from_bits((127 - 112) << 23);
    (((limited(value, 65_504.0) * TWO_TO_THE_MINUS_112).to_bits() + 0x1000) >> 13) as u16
}

/// The block in this column and row of blocks. Beyond an edge, the edge's pixels repeat.
#[inline(always)]
fn block_at(bitmap: &Bitmap, column: usize, row: usize) -> Block {
    let mut block = [[0; 4]; 16];
    for (y, out) in block.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let pixels = &bitmap.row((row * 4 + y).min(bitmap.height() as usize - 1))[column * 4..];
        *out = match pixels.first_chunk() {
            Some(&whole) => whole,
            None => std::array::from_fn(|x| pixels[x.min(pixels.len() - 1)]),
        };
    }
    block
}
