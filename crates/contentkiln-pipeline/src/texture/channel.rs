//! The two precisions that pixels are worked on in, and MGCB's rounding in each.

use super::simd::{limited, truncated};

/// A pixel on its way through a filter, with channels from 0 to [`Channel::FULL`].
pub(super) type Filtered = [f32; 4];

/// `u8` for 8-bit sources, which never pay for more, and `f32` for all others.
pub(super) trait Channel: bytemuck::Pod + Into<f32> + PartialOrd + Default + Send + Sync {
    /// The value of white, and of opaque alpha.
    const FULL: f32;

    fn from_byte(byte: u8) -> Self;

    fn to_byte(self) -> u8;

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

    #[inline(always)]
    fn from_filtered(value: f32) -> Self {
        /// Keeps a filter's rounding error from turning a flat 255 into 254.
        const SLACK: f32 = 1.0 / 256.0;
        truncated(limited(value + SLACK, 255.0)) as u8
    }

    /// `c * a / 255` rounded down, on two channels at a time in the halves of a word.
    #[inline(always)]
    fn premultiplied(pixel: [u8; 4]) -> [u8; 4] {
        const PAIR: u32 = 0x00FF_00FF;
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
