//! One image of a texture, between its stored bytes and the pixels that a paint program shows.

use contentkiln::Blob;
use contentkiln::assets::SurfaceFormat;

use crate::Result;
use crate::texture::Bitmap;

pub(super) type Pixel = [u8; 4];
pub(super) type Size = (u32, u32);

/// How pixels are stored.
#[derive(Clone, Copy)]
pub(super) struct Coding {
    pub(super) format: SurfaceFormat,
    pub(super) is_premultiplied: bool,
}

impl Coding {
    /// Whether the picture alone gives the stored bytes back, in every release.
    pub(super) fn is_exact(self) -> bool {
        matches!(self.format, SurfaceFormat::Color | SurfaceFormat::ColorSRgb)
    }

    /// The two numbers that stand for this coding in side files.
    pub(super) fn key(self) -> [u32; 2] {
        [self.format as u32, self.is_premultiplied.into()]
    }

    /// Whether these pixels have clear or half-clear parts that the format has no way to store.
    pub(super) fn loses_alpha(self, shown: &[Pixel]) -> bool {
        const MARGIN: u8 = 64;
        let is_lost = |alpha: u8| {
            let mut back = Vec::new();
            let stored = self.store((4, 4), &[[0, 0, 0, alpha]; 16]);
            stored.and_then(|stored| self.show((4, 4), &stored, &mut back)).is_ok()
                && back[0][3].abs_diff(alpha) > MARGIN
        };
        [0, 128].into_iter().any(|alpha| is_lost(alpha) && shown.iter().any(|pixel| pixel[3].abs_diff(alpha) <= MARGIN))
    }

    /// Appends an image as a paint program expects it, with colour that is not premultiplied.
    pub(super) fn show(self, (width, height): Size, stored: &[u8], pixels: &mut Vec<Pixel>) -> Result<()> {
        let decoded = self.format.to_rgba8(width, height, stored)?;
        let start = pixels.len();
        pixels.extend_from_slice(decoded.as_chunks().0);
        for pixel in pixels[start..].iter_mut().filter(|pixel| self.is_premultiplied && (1..255).contains(&pixel[3])) {
            // Rounding up is what makes premultiplying, which rounds down, give the same value again.
            let alpha = u16::from(pixel[3]);
            pixel[..3].iter_mut().for_each(|value| *value = (u16::from(*value) * 255).div_ceil(alpha).min(255) as u8);
        }
        Ok(())
    }

    /// Pixels as the game's graphics card will get them.
    pub(super) fn prepare(self, (width, height): Size, shown: &[Pixel]) -> Result<Bitmap> {
        let mut bitmap = Bitmap::new(width, height, shown.to_vec())?;
        if self.is_premultiplied {
            bitmap.premultiply();
        }
        Ok(bitmap)
    }

    pub(super) fn store(self, size: Size, shown: &[Pixel]) -> Result<Blob> {
        Ok(self.prepare(size, shown)?.encode(self.format)?)
    }

    /// Encodes only the blocks in which `edited` differs from `original`, which `stored` holds.
    pub(super) fn patch(self, size: Size, mut stored: Vec<u8>, original: &[Pixel], edited: &[Pixel]) -> Result<Blob> {
        let fresh = self.store(size, edited)?;
        let (block_width, block_height) = self.format.block_size();
        let blocks_across = size.0.div_ceil(block_width);
        for (index, _) in (0..).zip(original.iter().zip(edited)).filter(|(_, (old, new))| old != new) {
            let block = index / size.0 / block_height * blocks_across + index % size.0 / block_width;
            let bytes = block as usize * self.format.block_bytes()..(block as usize + 1) * self.format.block_bytes();
            stored[bytes.clone()].copy_from_slice(&fresh[bytes]);
        }
        Ok(stored.into())
    }
}

/// Whether colour seems to be premultiplied, which a file does not say. With an exact format it
/// must hold for every pixel; a lossy one gets a margin, and its bytes are kept anyway.
pub(super) fn looks_premultiplied(format: SurfaceFormat, images: impl Iterator<Item = (Size, Blob)>) -> Result<bool> {
    let is_exact = Coding { format, is_premultiplied: true }.is_exact();
    let margin = if is_exact { 0 } else { 40 };
    let (mut translucent, mut too_bright) = (0_usize, 0_usize);
    for ((width, height), stored) in images {
        for &[red, green, blue, alpha] in format.to_rgba8(width, height, &stored)?.as_chunks().0 {
            translucent += usize::from(alpha < 255);
            too_bright += usize::from(red.max(green).max(blue) > alpha.saturating_add(margin));
        }
    }
    Ok(too_bright == 0 || !is_exact && too_bright < translucent / 10)
}

/// The mean of images of one size, for a volume's smaller levels.
pub(super) fn average(images: &[&Bitmap]) -> Result<Bitmap> {
    let mean = |index: usize| {
        let sum =
            |channel: usize| images.iter().map(|image| usize::from(image.pixels()[index][channel])).sum::<usize>();
        [0, 1, 2, 3].map(|channel| (sum(channel) / images.len()) as u8)
    };
    Ok(Bitmap::new(images[0].width(), images[0].height(), (0..images[0].pixels().len()).map(mean).collect())?)
}
