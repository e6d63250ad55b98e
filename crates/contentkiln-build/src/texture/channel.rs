//! The two precisions that pixels are worked on in, and MGCB's rounding in each.

use glam::Vec4;

use super::simd::{limited, truncated};

/// A pixel on its way through a filter, with channels from 0 to [`Channel::FULL`].
pub(super) type Filtered = [f32; 4];

/// Every other byte of a word, which leaves two channels room to be worked on at once.
const PAIR: u32 = 0x00FF_00FF;

/// `u8` for 8-bit sources, which never pay for more, and `f32` for all others.
pub(super) trait Channel: bytemuck::Pod + Into<f32> + PartialOrd + Default + Send + Sync {
    /// The value of white, and of opaque alpha.
    const FULL: f32;

    fn from_byte(byte: u8) -> Self;

    fn to_byte(self) -> u8;

    fn into_bytes(pixels: Vec<[Self; 4]>) -> Vec<[u8; 4]>;

    fn mean(pixels: [[Self; 4]; 4]) -> Filtered;

    fn from_filtered(value: f32) -> Self;

    fn premultiplied(pixel: [Self; 4]) -> [Self; 4];

    /// Like [`Self::premultiplied`], but rounds once instead of twice.
    fn premultiplied_from_filtered(pixel: Filtered) -> [Self; 4];
}

impl Channel for u8 {
    const FULL: f32 = 255.0;

    #[inline(always)]
    fn from_byte(byte: u8) -> Self {
        byte
    }

    #[inline(always)]
    fn to_byte(self) -> u8 {
        self
    }

    fn into_bytes(pixels: Vec<[u8; 4]>) -> Vec<[u8; 4]> {
        pixels
    }

    #[inline(always)]
    fn mean(pixels: [[u8; 4]; 4]) -> Filtered {
        let [a, b, c, d] = each_channel(pixels, u32::from_le_bytes);
        let sum = |shift: u32| (a >> shift & PAIR) + (b >> shift & PAIR) + (c >> shift & PAIR) + (d >> shift & PAIR);
        let (red_and_blue, green_and_alpha) = (sum(0), sum(8));
        let sums = [red_and_blue & 0xFFFF, green_and_alpha & 0xFFFF, red_and_blue >> 16, green_and_alpha >> 16];
        each_channel(sums, |sum| sum as f32 * 0.25)
    }

    #[inline(always)]
    fn from_filtered(value: f32) -> Self {
        /// Keeps a filter's rounding error from turning a flat 255 into 254.
        const SLACK: f32 = 1.0 / 256.0;
        truncated(limited(value + SLACK, 255.0)) as u8
    }

    /// `c * a / 255` rounded down.
    #[inline(always)]
    fn premultiplied(pixel: [u8; 4]) -> [u8; 4] {
        let word = u32::from_le_bytes(pixel);
        let scaled = |pair: u32| {
            let product = pair * (word >> 24);
            ((product + 0x0001_0001 + ((product >> 8) & PAIR)) >> 8) & PAIR
        };
        (scaled(word & PAIR) | scaled((word >> 8) & 0xFF) << 8 | word & 0xFF00_0000).to_le_bytes()
    }

    #[inline(always)]
    fn premultiplied_from_filtered([r, g, b, a]: Filtered) -> [u8; 4] {
        let opacity = a * (1.0 / 255.0);
        each_channel([r * opacity, g * opacity, b * opacity, a], Self::from_filtered)
    }
}

impl Channel for f32 {
    const FULL: f32 = 1.0;

    #[inline(always)]
    fn from_byte(byte: u8) -> Self {
        f32::from(byte) / 255.0
    }

    #[inline(always)]
    fn to_byte(self) -> u8 {
        truncated(limited(self * 255.0, 255.0)) as u8
    }

    fn into_bytes(pixels: Vec<[f32; 4]>) -> Vec<[u8; 4]> {
        pixels.iter().map(|&pixel| each_channel(pixel, Self::to_byte)).collect()
    }

    #[inline(always)]
    fn mean(pixels: [[f32; 4]; 4]) -> Filtered {
        let [a, b, c, d] = each_channel(pixels, Vec4::from_array);
        (((a + c) + (b + d)) * 0.25).to_array()
    }

    #[inline(always)]
    fn from_filtered(value: f32) -> Self {
        // A filter's rounding error must not make an opaque image translucent.
        if (value - 1.0).abs() < 4e-6 { 1.0 } else { value }
    }

    /// MGCB keeps eight bits of the result, whatever the format.
    #[inline(always)]
    fn premultiplied([r, g, b, a]: [f32; 4]) -> [f32; 4] {
        each_channel([r * a, g * a, b * a, a], |value| Self::from_byte(value.to_byte()))
    }

    #[inline(always)]
    fn premultiplied_from_filtered(pixel: Filtered) -> [f32; 4] {
        Self::premultiplied(each_channel(pixel, Self::from_filtered))
    }
}

/// [`array::map`], but certain to be inlined into vector code.
#[inline(always)]
pub(super) fn each_channel<A, B>([r, g, b, a]: [A; 4], convert: impl Fn(A) -> B) -> [B; 4] {
    [convert(r), convert(g), convert(b), convert(a)]
}
