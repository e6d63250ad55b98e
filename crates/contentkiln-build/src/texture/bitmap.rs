//! Pixels that code can work on.

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::{Blob, Error, Result};

use super::channel::{Channel, each_channel};
use super::encode::encode;
use super::finish::Finish;
use super::scale;

/// The most pixels on one side of an image.
const MAX_SIDE: u32 = 65_536;
/// The most pixels in an image: the largest texture that graphics cards take.
const MAX_PIXELS: u64 = 16_384 * 16_384;

/// Red, green, blue and alpha, row by row from the top: bytes, or floats from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Bitmap<C = u8> {
    width: u32,
    height: u32,
    pixels: Vec<[C; 4]>,
}

impl<C> Bitmap<C> {
    /// Fails if the size is 0, over the limits, or not that of `pixels`.
    pub fn new(width: u32, height: u32, pixels: Vec<[C; 4]>) -> Result<Self> {
        match pixel_count(width, height)? {
            count if count == pixels.len() => Ok(Self { width, height, pixels }),
            count => Err(Error::new(format!("{width} by {height} is {count} pixels, not {}", pixels.len()))),
        }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// All rows, one after another.
    pub fn pixels(&self) -> &[[C; 4]] {
        &self.pixels
    }

    /// All rows, for changing.
    pub fn pixels_mut(&mut self) -> &mut [[C; 4]] {
        &mut self.pixels
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    pub(super) fn row(&self, y: usize) -> &[[C; 4]] {
        &self.pixels[y * self.width as usize..][..self.width as usize]
    }

    /// A bitmap whose rows are still to be appended.
    pub(super) fn unfilled((width, height): (u32, u32)) -> Self {
        Self { width, height, pixels: Vec::with_capacity(width as usize * height as usize) }
    }

    pub(super) fn rows_so_far(&mut self) -> &mut Vec<[C; 4]> {
        &mut self.pixels
    }

    pub(crate) fn into_pixels(self) -> Vec<[C; 4]> {
        self.pixels
    }
}

impl Bitmap {
    /// Level 0 of a texture in any format that can be decoded. Deeper channels are rounded down, as MGCB does.
    pub fn from_texture(mut texture: Texture2D) -> Result<Self> {
        let (width, height) = (texture.width, texture.height);
        let count = pixel_count(width, height)?;
        let bytes = match (texture.format, texture.levels.first()) {
            (SurfaceFormat::Rgba64 | SurfaceFormat::Vector4, _) => {
                return Ok(Bitmap::floats_from_texture(&texture)?.into_bytes());
            }
            (SurfaceFormat::Color, Some(level)) if level.len() == count * 4 => texture.levels.swap_remove(0).into_vec(),
            _ => texture.to_rgba8(0)?.into_owned(),
        };
        let copied = |(_, bytes): (_, Vec<u8>)| bytes.as_chunks().0.to_vec();
        Self::new(width, height, bytemuck::try_cast_vec(bytes).unwrap_or_else(copied))
    }

    /// Multiplies colour by alpha.
    pub fn premultiply(&mut self) {
        Finish { key: None, premultiply: true }.in_place(&mut self.pixels);
    }

    /// Every smaller level down to 1 by 1, with MGCB's filters.
    pub fn mipmaps(&self) -> Vec<Self> {
        scale::mipmaps(self, Finish::NOTHING)
    }

    /// A texture with this as its only level.
    pub fn into_texture(self, format: SurfaceFormat) -> Result<Texture2D> {
        Ok(Texture2D { format, width: self.width, height: self.height, levels: vec![self.encode(format)?] })
    }

    /// The bytes of one level of a texture.
    pub fn encode(self, format: SurfaceFormat) -> Result<Blob> {
        encode(self, format).map(Blob::from)
    }
}

impl Bitmap<f32> {
    /// Level 0 of a texture, with the full precision of a 16-bit or float image.
    pub fn floats_from_texture(texture: &Texture2D) -> Result<Self> {
        let level = texture.levels.first().map_or(&[][..], |level| level);
        let pixels = match texture.format {
            SurfaceFormat::Vector4 => level.chunks_exact(16).map(bytemuck::pod_read_unaligned).collect(),
            SurfaceFormat::Rgba64 => (level.chunks_exact(8).map(bytemuck::pod_read_unaligned))
                .map(|pixel| each_channel(pixel, |value: u16| f32::from(value) / 65_535.0))
                .collect(),
            _ => texture.to_rgba8(0)?.as_chunks().0.iter().map(|&pixel| each_channel(pixel, f32::from_byte)).collect(),
        };
        Self::new(texture.width, texture.height, pixels)
    }
}

#[expect(private_bounds, reason = "the method is private too")]
impl<C: Channel> Bitmap<C> {
    pub(super) fn into_bytes(self) -> Bitmap {
        Bitmap { width: self.width, height: self.height, pixels: C::into_bytes(self.pixels) }
    }
}

/// The pixels in an image, if its size is within the limits. Call it before allocating them.
pub(crate) fn pixel_count(width: u32, height: u32) -> Result<usize> {
    let count = u64::from(width) * u64::from(height);
    match count {
        0 => Err(Error::new(format!("an image of {width} by {height} has no pixels"))),
        1..=MAX_PIXELS if width.max(height) <= MAX_SIDE => Ok(count as usize),
        _ => Err(Error::new(format!("an image of {width} by {height} pixels is too large"))
            .with_hint(format!("the limits are {MAX_SIDE} pixels a side and as many as 16384 by 16384 in all"))),
    }
}
