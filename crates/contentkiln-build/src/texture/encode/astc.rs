//! ASTC blocks of 4 by 4 pixels: either one colour, or eight steps on a line between two.

use std::array;
use std::sync::LazyLock;

use glam::Vec4;

use super::Block;

/// A block of one colour, which follows in four 16-bit channels.
const ONE_COLOUR: u128 = 0xFFFF_FFFF_FFFF_FDFC;
/// One line for the whole block, and three bits for each pixel.
const EIGHT_STEPS: u128 = 0x53;
const RGB_ENDS: u128 = 8 << 13;
const RGBA_ENDS: u128 = 12 << 13;
/// The bit at which the line's ends start.
const ENDS_START: u32 = 17;
/// How far along the line each step is, in 64ths.
const STEPS: [f32; 8] = [0., 9., 18., 27., 37., 46., 55., 64.];

/// Eight channels do not fit as bytes, so each is one of 192 values: a digit in base 3 above six bits.
/// This has the nearest such code for each byte, and the byte that it decodes to.
static CODES: LazyLock<[(u8, u8); 256]> = LazyLock::new(|| {
    let decoded = |code: u8| {
        let (digit, bits) = (u16::from(code >> 6), u16::from(code & 63));
        let mirror = (bits & 1) * 0x1FF;
        ((mirror & 0x80) | ((digit * 5 + (bits >> 1 << 4 | bits >> 5)) ^ mirror) >> 2) as u8
    };
    let codes = (0..192).map(|code| (code, decoded(code)));
    array::from_fn(|byte| codes.clone().min_by_key(|&(_, value)| value.abs_diff(byte as u8)).unwrap_or_default())
});

pub(super) fn encode(block: &Block) -> [u8; 16] {
    if block.iter().all(|pixel| *pixel == block[0]) {
        let colour = block[0].iter().rev().fold(0, |word, &byte| word << 16 | (u128::from(byte) * 257));
        return (colour << 64 | ONE_COLOUR).to_le_bytes();
    }
    let is_opaque = block.iter().all(|pixel| pixel[3] == 255);
    let pixels = block.map(vector);
    let mut best = Line::through(principal_ends(&pixels), &pixels, is_opaque);
    while let Some(better) = best.refitted(&pixels, is_opaque).filter(|line| line.error < best.error) {
        best = better;
    }
    let channels: [u8; 8] = array::from_fn(|index| best.ends[index % 2][index / 2]);
    let (kind, ends) = if is_opaque {
        (RGB_ENDS, channels[..6].iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte)))
    } else {
        let codes = channels.map(|byte| CODES[usize::from(byte)].0);
        (RGBA_ENDS, five_codes(&codes[..5]) | five_codes(&codes[5..]) << 38)
    };
    let steps = best.steps.iter().rev().fold(0_u128, |word, &step| word << 3 | step as u128);
    (EIGHT_STEPS | kind | ends << ENDS_START | steps.reverse_bits()).to_le_bytes()
}

fn vector(pixel: [u8; 4]) -> Vec4 {
    Vec4::from_array(pixel.map(f32::from))
}

/// Adds in a fixed order, which `glam` does not promise across processors.
fn dot(a: Vec4, b: Vec4) -> f32 {
    (a * b).to_array().iter().sum()
}

/// The extremes of the line along which the pixels spread most.
fn principal_ends(pixels: &[Vec4; 16]) -> [Vec4; 2] {
    let mean = pixels.iter().sum::<Vec4>() / 16.0;
    let offsets = pixels.map(|pixel| pixel - mean);
    let mut axis = offsets.into_iter().max_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b))).unwrap_or_default();
    for _ in 0..3 {
        axis = offsets.iter().map(|&offset| offset * dot(offset, axis)).sum();
        axis /= dot(axis, axis).sqrt();
    }
    let along = offsets.map(|offset| dot(offset, axis));
    [f32::min, f32::max].map(|extreme| mean + axis * along.into_iter().fold(0.0, extreme))
}

struct Line {
    ends: [[u8; 4]; 2],
    steps: [usize; 16],
    error: f32,
}

impl Line {
    /// Rounds the ends to what can be stored, and gives each pixel its nearest step.
    fn through(ends: [Vec4; 2], pixels: &[Vec4; 16], is_opaque: bool) -> Self {
        let storable = |byte: u8| if is_opaque { byte } else { CODES[usize::from(byte)].1 };
        let mut ends = ends.map(|end| end.to_array().map(|value| storable((value + 0.5) as u8)));
        // The other order would mean something else to the decoder.
        ends.sort_by_key(|&[r, g, b, _]| u16::from(r) + u16::from(g) + u16::from(b));
        let (start, span) = (vector(ends[0]), vector(ends[1]) - vector(ends[0]));
        let gradient = span * (7.0 / dot(span, span).max(1.0));
        let steps = pixels.map(|pixel| ((dot(pixel - start, gradient) + 0.5) as usize).min(7));
        let misses = pixels.iter().zip(steps).map(|(pixel, step)| (pixel, start + span * (STEPS[step] / 64.0) - pixel));
        // A haze around a sprite, or a hole in it, shows far more than an error along its edge.
        let cost = |(pixel, miss): (&Vec4, Vec4)| {
            dot(miss, miss) + if pixel.w == 0.0 || pixel.w == 255.0 { 16.0 * miss.w * miss.w } else { 0.0 }
        };
        Self { ends, steps, error: misses.map(cost).sum() }
    }

    /// The line that fits the present steps best, by least squares.
    fn refitted(&self, pixels: &[Vec4; 16], is_opaque: bool) -> Option<Self> {
        let positions = self.steps.map(|step| STEPS[step] / 64.0);
        let (middle, mean) = (positions.iter().sum::<f32>() / 16.0, pixels.iter().sum::<Vec4>() / 16.0);
        let spread: f32 = positions.iter().map(|position| (position - middle) * (position - middle)).sum();
        let slope: Vec4 = positions.iter().zip(pixels).map(|(position, pixel)| (position - middle) * pixel).sum();
        let at = |position: f32| mean + slope * ((position - middle) / spread);
        (spread > 0.0).then(|| Self::through([at(0.0), at(1.0)], pixels, is_opaque))
    }
}

/// Up to five codes in 38 bits: their digits share one byte, whose pieces lie between their other bits.
fn five_codes(codes: &[u8]) -> u128 {
    let [a, b, c, d, e] = array::from_fn(|index| codes.get(index).map_or(0, |code| code >> 6));
    let low = match (c, b) {
        (2, 2) => 0b1100 | a,
        (2, _) => b << 4 | a << 2 | 0b11,
        _ => c << 4 | b << 2 | a,
    };
    let digits = match (e, d) {
        (2, 2) => low >> 2 << 5 | 0b11100 | low & 0b11,
        (2, _) => d << 7 | 0b11 << 5 | low,
        _ => e << 7 | d << 5 | low,
    };
    let pieces = [(0, 2), (2, 2), (4, 1), (5, 2), (7, 1)];
    codes.iter().zip(pieces).rev().fold(0, |word, (code, (start, length))| {
        (word << length | u128::from(digits >> start) & ((1 << length) - 1)) << 6 | u128::from(code & 63)
    })
}
