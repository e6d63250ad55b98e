//! The memory that pixels are decoded into.

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::{Error, Result};

use crate::texture::bitmap::pixel_count;
use crate::texture::simd::vectorised;

/// A texture being decoded, whose size is within the limits and fits in memory.
pub(super) struct Canvas {
    pub(super) format: SurfaceFormat,
    pub(super) width: usize,
    pub(super) height: usize,
    /// Untouched until it is written to, so that a header that lies costs nothing.
    pub(super) bytes: Vec<u8>,
}

impl Canvas {
    /// A canvas that rows are appended to.
    pub(super) fn empty(format: SurfaceFormat, width: usize, height: usize) -> Result<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(checked_count(width, height)? * format.block_bytes()).map_err(|_| no_memory())?;
        Ok(Self { format, width, height, bytes })
    }

    /// A canvas of transparent black, whose pixels are set in any order.
    pub(super) fn clear(format: SurfaceFormat, width: usize, height: usize) -> Result<Self> {
        Ok(Self { format, width, height, bytes: zeroed(checked_count(width, height)? * format.block_bytes())? })
    }

    /// Appends pixels of grey, grey and alpha, RGB or RGBA, whose samples are as deep as the format's.
    pub(super) fn append(&mut self, samples: &[u8], channels: usize) {
        match self.format {
            SurfaceFormat::Vector4 => append_as_rgba(&mut self.bytes, samples, channels, 1_f32.to_le_bytes()),
            SurfaceFormat::Rgba64 => append_as_rgba(&mut self.bytes, samples, channels, [0xFF; 2]),
            _ => append_as_rgba(&mut self.bytes, samples, channels, [0xFF]),
        }
    }

    /// The pixels of a `Color` canvas.
    pub(super) fn pixels(&mut self) -> &mut [[u8; 4]] {
        self.bytes.as_chunks_mut().0
    }

    /// One row of a `Color` canvas.
    pub(super) fn row(&mut self, y: usize) -> &mut [[u8; 4]] {
        let width = self.width;
        &mut self.pixels()[y * width..][..width]
    }

    /// Sets a pixel from channels that go from 0 to 1.
    pub(super) fn set(&mut self, x: usize, y: usize, pixel: [f32; 4]) {
        let size = self.format.block_bytes();
        let out = &mut self.bytes[(y * self.width + x) * size..][..size];
        match self.format {
            SurfaceFormat::Vector4 => out.copy_from_slice(bytemuck::bytes_of(&pixel)),
            SurfaceFormat::Rgba64 => {
                out.copy_from_slice(bytemuck::bytes_of(&pixel.map(|value| (value * 65_535.0 + 0.5) as u16)));
            }
            _ => out.copy_from_slice(&pixel.map(|value| (value * 255.0 + 0.5) as u8)),
        }
    }

    pub(super) fn finish(self) -> Texture2D {
        let (width, height) = (self.width as u32, self.height as u32);
        Texture2D { format: self.format, width, height, levels: vec![self.bytes.into()] }
    }
}

/// The format that keeps integer samples of so many bits.
pub(super) fn format_for(bits: usize) -> SurfaceFormat {
    if bits <= 8 { SurfaceFormat::Color } else { SurfaceFormat::Rgba64 }
}

/// Divides colour by alpha. Integers round up, so that premultiplying, which rounds down, gives them back.
pub(super) fn unpremultiply(format: SurfaceFormat, bytes: &mut [u8]) {
    fn each<C: bytemuck::Pod>(bytes: &mut [u8], divide: impl Fn(C, C) -> C) {
        for pixel in bytes.chunks_exact_mut(size_of::<[C; 4]>()) {
            let [r, g, b, a]: [C; 4] = bytemuck::pod_read_unaligned(pixel);
            pixel.copy_from_slice(bytemuck::bytes_of(&[divide(r, a), divide(g, a), divide(b, a), a]));
        }
    }
    let divide = |value: u32, alpha: u32, full: u32| (value * full).div_ceil(alpha.max(1)).min(full);
    match format {
        SurfaceFormat::Vector4 => each(bytes, |value: f32, alpha| if alpha > 0.0 { value / alpha } else { value }),
        SurfaceFormat::Rgba64 => each(bytes, |value: u16, alpha| divide(value.into(), alpha.into(), 0xFFFF) as u16),
        _ => each(bytes, |value: u8, alpha| divide(value.into(), alpha.into(), 0xFF) as u8),
    }
}

/// Memory that the system hands over only as it is written to, or an error if there cannot be that much.
pub(super) fn zeroed(length: usize) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(length).map_err(|()| no_memory())
}

fn checked_count(width: usize, height: usize) -> Result<usize> {
    pixel_count(width.try_into().unwrap_or(u32::MAX), height.try_into().unwrap_or(u32::MAX))
}

fn no_memory() -> Error {
    Error::new("there is not enough memory for the image")
}

fn append_as_rgba<const DEPTH: usize>(out: &mut Vec<u8>, samples: &[u8], channels: usize, opaque: [u8; DEPTH]) {
    if channels == 4 {
        return out.extend_from_slice(samples);
    }
    let (start, samples) = (out.len(), samples.as_chunks::<DEPTH>().0);
    out.resize(start + samples.len() / channels * 4 * DEPTH, 0);
    let pixels = out[start..].as_chunks_mut::<DEPTH>().0.as_chunks_mut::<4>().0.iter_mut();
    vectorised(
        #[inline(always)]
        || match channels {
            1 => pixels.zip(samples).for_each(|(out, &grey)| *out = [grey, grey, grey, opaque]),
            2 => pixels.zip(samples.as_chunks().0).for_each(|(out, &[grey, a])| *out = [grey, grey, grey, a]),
            _ => pixels.zip(samples.as_chunks().0).for_each(|(out, &[r, g, b])| *out = [r, g, b, opaque]),
        },
    );
}
