//! ETC1 colour, which ETC2 decoders read too, and ETC2's alpha.
//!
//! A block is split into two halves. Each has one colour, which each pixel makes lighter or darker.

use std::array;
use std::ops::Range;

use super::Block;
use crate::texture::simd::{Lanes, limited, vectorised};

/// The small and the large change of brightness in each table.
const BRIGHTNESS: [[f32; 2]; 8] =
    [[2., 8.], [5., 17.], [9., 29.], [13., 42.], [18., 60.], [24., 80.], [33., 106.], [47., 183.]];

/// The four offsets below the base in each table of alphas. Those above are their complements.
const ALPHA_OFFSETS: [[i16; 4]; 16] = [
    [-3, -6, -9, -15],
    [-3, -7, -10, -13],
    [-2, -5, -8, -13],
    [-2, -4, -6, -13],
    [-3, -6, -8, -12],
    [-3, -7, -9, -11],
    [-4, -7, -8, -11],
    [-3, -5, -8, -11],
    [-2, -6, -8, -10],
    [-2, -5, -8, -10],
    [-2, -4, -8, -10],
    [-2, -5, -7, -10],
    [-3, -4, -7, -10],
    [-1, -2, -3, -10],
    [-4, -6, -8, -9],
    [-3, -5, -7, -9],
];

pub(super) fn opaque(block: &Block) -> [u8; 8] {
    vectorised(
        #[inline(always)]
        || {
            let (beside, above) = (split(block, false), split(block, true));
            if beside.1 <= above.1 { beside.0 } else { above.0 }.to_be_bytes()
        },
    )
}

pub(super) fn with_alpha(block: &Block) -> [u8; 16] {
    bytemuck::cast([alpha(block).to_be_bytes(), opaque(block)])
}

/// The format numbers pixels column by column.
fn pixel(block: &Block, number: usize) -> [u8; 4] {
    block[number % 4 * 4 + number / 4]
}

/// The best word, and its error, for halves that lie one above the other or side by side.
#[inline(always)]
fn split(block: &Block, is_stacked: bool) -> (u64, f32) {
    let number =
        |half: usize, lane: usize| if is_stacked { lane / 2 * 4 + lane % 2 + half * 2 } else { half * 8 + lane };
    let halves = [0, 1]
        .map(|half| [0, 1, 2].map(|channel| Lanes::from_fn(|lane| pixel(block, number(half, lane))[channel].into())));
    // Either each half has four bits a channel, or the first has five and the second a small difference from it.
    let coarse = [Half::fit(&halves[0], 15, None), Half::fit(&halves[1], 15, None)];
    let first = Half::fit(&halves[0], 31, None);
    let fine = [first, Half::fit(&halves[1], 31, Some(first.colour))];
    let is_fine = fine[0].error + fine[1].error <= coarse[0].error + coarse[1].error;
    let chosen @ [first, second] = if is_fine { fine } else { coarse };

    let colours = first.colour.iter().zip(second.colour).fold(0, |word, (&first, second)| {
        word << 8 | if is_fine { first << 3 | (second - first) & 7 } else { first << 4 | second } as u64
    });
    let mut word = (colours << 8 | first.table << 5 | second.table << 2 | u64::from(is_fine) << 1) << 32;
    for (half, chosen) in chosen.iter().enumerate() {
        for (lane, &change) in chosen.changes.0.iter().enumerate() {
            word |= ((change as u64 >> 1) << 16 | change as u64 & 1) << number(half, lane);
        }
    }
    (word | u64::from(is_stacked) << 32, first.error + second.error)
}

#[derive(Clone, Copy, Default)]
struct Half {
    colour: [i32; 3],
    table: u64,
    /// For each pixel: 0 or 1 for lighter by the table's small or large amount, 2 or 3 for darker.
    changes: Lanes,
    error: f32,
}

impl Half {
    /// Starts from the mean colour and walks while a neighbour fits better. Channels go up to `most`.
    #[inline(always)]
    fn fit(pixels: &[Lanes; 3], most: i32, near: Option<[i32; 3]>) -> Self {
        const MOVES: [[i32; 3]; 8] =
            [[1, 1, 1], [-1, -1, -1], [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
        let allowed = |channel: usize, value: i32| match near {
            Some(near) => value.clamp(near[channel] - 4, near[channel] + 3).clamp(0, most),
            None => value.clamp(0, most),
        };
        let mean = |channel: usize| (pixels[channel].sum() * (most as f32 / (8.0 * 255.0)) + 0.5) as i32;
        let mut best = Self { error: f32::MAX, ..Self::default() };
        best.try_colour(pixels, most, array::from_fn(|channel| allowed(channel, mean(channel))), 0..8);
        loop {
            let before = best.error;
            for step in MOVES {
                let colour = array::from_fn(|channel| allowed(channel, best.colour[channel] + step[channel]));
                best.try_colour(pixels, most, colour, best.table.saturating_sub(1)..(best.table + 2).min(8));
            }
            if best.error == before {
                return best;
            }
        }
    }

    /// Takes `colour` if it fits better with one of `tables`.
    #[inline(always)]
    fn try_colour(&mut self, pixels: &[Lanes; 3], most: i32, colour: [i32; 3], tables: Range<u64>) {
        let widened = colour.map(|value| if most == 15 { value * 17 } else { value << 3 | value >> 2 } as f32);
        for table in tables {
            let [small, large] = BRIGHTNESS[table as usize];
            let (mut least, mut changes) = (Lanes::from(f32::MAX), Lanes::ZERO);
            for (index, change) in [(0.0, small), (1.0, large), (2.0, -small), (3.0, -large)] {
                let mut error = Lanes::ZERO;
                for (&channel, base) in pixels.iter().zip(widened) {
                    let miss = channel - limited(base + change, 255.0);
                    error = error + miss * miss;
                }
                changes = error.if_below(least, index.into(), changes);
                least = least.min(error);
            }
            let error = least.sum();
            if error < self.error {
                *self = Self { colour, table, changes, error };
            }
        }
    }
}

/// Stretches each table over the block's range of alphas, and keeps the one that fits best.
fn alpha(block: &Block) -> u64 {
    let alphas: [i16; 16] = array::from_fn(|number| pixel(block, number)[3].into());
    let (low, high) = super::alpha::range(alphas.iter().copied());
    let mut best = (0, i32::MAX);
    for (table, below) in (0..).zip(ALPHA_OFFSETS) {
        let offsets: [i16; 8] = array::from_fn(|index| if index < 4 { below[index] } else { !below[index - 4] });
        let snug = (high - low) / (offsets[7] - offsets[3]);
        for scale in snug.clamp(1, 15)..=(snug + 2).min(15) {
            for base in [(low + high + scale) / 2, low - offsets[3] * scale, high - offsets[7] * scale] {
                let base = base.clamp(0, 255);
                let palette = offsets.map(|offset| (base + offset * scale).clamp(0, 255));
                let (indices, error) = super::alpha::closest(palette, &alphas);
                if error < best.1 {
                    let header = (base as u64) << 8 | (scale as u64) << 4 | table;
                    best = (indices.iter().fold(header, |word, &index| word << 3 | index as u64), error);
                }
            }
        }
        if best.1 == 0 {
            break;
        }
    }
    best.0
}
