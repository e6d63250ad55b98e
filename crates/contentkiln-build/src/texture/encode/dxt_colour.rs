//! The colour word of a DXT block: two 16-bit colours, and for each pixel a step on the line between them.
//!
//! Several blocks are searched at once, one in each vector lane. The line starts along the pixels' principal axis.
//! Then two things alternate: each pixel takes its nearest step, and the ends move to where those steps fit best.

use std::sync::LazyLock;

use super::Block;
use crate::texture::simd::{LANES, Lanes, nearest};

/// A colour in each lane.
type Rgb = [Lanes; 3];

/// The largest stored value of red, green and blue.
const MOST: [f32; 3] = [31.0, 63.0, 31.0];
/// How often the ends are moved.
const ITERATIONS: usize = 3;
/// Keeps divisions finite in lanes where the answer will not be used.
const TINY: f32 = 1e-6;

/// For each channel and byte, the two stored ends whose first step of three is nearest to the byte.
static ENDS_FOR_ONE_COLOUR: LazyLock<[[[u8; 2]; 256]; 3]> = LazyLock::new(|| {
    MOST.map(|most| {
        let widened = |stored: u8| (f32::from(stored) * 255.0 / most).round();
        std::array::from_fn(|byte| {
            // Graphics cards differ in how they interpolate, and the less so the closer the ends are.
            let middle = (byte as f32 * most / 255.0) as u8;
            let near = middle.saturating_sub(3)..=(middle + 4).min(most as u8);
            let pairs = near.clone().flat_map(|start| near.clone().map(move |end| [start, end]));
            let cost = |&[start, end]: &[u8; 2]| {
                let miss = (2.0 * widened(start) + widened(end) - 3.0 * byte as f32).abs();
                miss as u32 * 2 + u32::from(start.abs_diff(end))
            };
            pairs.min_by_key(cost).unwrap_or_default()
        })
    })
});

/// The word of a block whose pixels are all `colour`, but for the transparent ones in `holes`.
pub(super) fn flat(colour: [u8; 4], holes: u32) -> [u8; 8] {
    let ends = [0, 1, 2].map(|channel| match holes {
        0 => ENDS_FOR_ONE_COLOUR[channel][usize::from(colour[channel])].map(u32::from),
        _ => [nearest(f32::from(colour[channel]) * MOST[channel] / 255.0); 2],
    });
    word(ends, LOW_BITS, holes)
}

/// The low bit of each pixel's two.
const LOW_BITS: u32 = 0x5555_5555;

/// `ends` has both ends of each channel, and `steps` two bits a pixel that count from the first end.
#[inline(always)]
fn word([r, g, b]: [[u32; 2]; 3], steps: u32, holes: u32) -> [u8; 8] {
    let (first, second) = (r[0] << 11 | g[0] << 5 | b[0], r[1] << 11 | g[1] << 5 | b[1]);
    let (low, high) = (steps & LOW_BITS, (steps >> 1) & LOW_BITS);
    // Indices count first end, second end, then the steps between. The order of the ends tells the decoder whether
    // there are two such steps, or one and an index for holes.
    let (colours, indices) = match holes {
        0 if first == second => ([first, second], 0),
        0 if first > second => ([first, second], (low ^ high) << 1 | high),
        0 => ([second, first], (low ^ high) << 1 | (high ^ LOW_BITS)),
        _ if first <= second => ([first, second], low << 1 | high | holes),
        _ => ([second, first], low << 1 | ((low | high) ^ LOW_BITS) | holes),
    };
    (u64::from(indices) << 32 | u64::from(colours[1] << 16 | colours[0])).to_le_bytes()
}

/// Blocks that wait to be searched together. A block's result does not depend on the others.
#[derive(Default)]
pub(super) struct Batch {
    pixels: [[u32; LANES]; 16],
    holes: [u32; LANES],
    destinations: [usize; LANES],
    count: usize,
}

impl Batch {
    /// Adds a block whose word belongs at `destination`, and says whether the batch is now full.
    #[inline(always)]
    pub(super) fn push(&mut self, block: &Block, holes: u32, destination: usize) -> bool {
        for (lanes, &pixel) in self.pixels.iter_mut().zip(block) {
            lanes[self.count] = u32::from_le_bytes(pixel);
        }
        (self.holes[self.count], self.destinations[self.count]) = (holes, destination);
        self.count += 1;
        self.count == LANES
    }

    #[inline(always)]
    pub(super) fn flush(&mut self, words: &mut [[u8; 8]]) {
        let best = Search::new(self).run();
        for lane in 0..std::mem::take(&mut self.count) {
            let whole = |lanes: Lanes| nearest(lanes.0[lane]);
            let ends = rgb(|channel| [whole(best.ends[0][channel]), whole(best.ends[1][channel])]);
            let steps = whole(best.steps[1]) << 16 | whole(best.steps[0]);
            words[self.destinations[lane]] = word(ends, steps, self.holes[lane]);
        }
    }
}

struct Search {
    /// Relative to `mean`.
    pixels: [Rgb; 16],
    mean: Rgb,
    /// The number of the step at the second end: 3, or 2 in a block with holes.
    last_step: Lanes,
}

/// A line and how the pixels lie on it.
struct Fit {
    /// As stored: 5, 6 and 5 bits.
    ends: [Rgb; 2],
    /// Two bits a pixel, in two halves so that floats hold them exactly.
    steps: [Lanes; 2],
    /// The sum of squared errors, less a part that is the same for every line.
    error: Lanes,
}

/// All that the best ends depend on, once each pixel has a position `t` from 0 to 1 along the line.
struct Sums {
    t: Lanes,
    t_squared: Lanes,
    t_times_pixel: Rgb,
}

impl Search {
    #[inline(always)]
    fn new(batch: &Batch) -> Self {
        let (mut pixels, mut mean) = ([[Lanes::ZERO; 3]; 16], [Lanes::ZERO; 3]);
        for (pixel, words) in pixels.iter_mut().zip(&batch.pixels) {
            for channel in 0..3 {
                for (value, word) in pixel[channel].0.iter_mut().zip(words) {
                    *value = f32::from((word >> (channel * 8)) as u8);
                }
                mean[channel] = mean[channel] + pixel[channel] * (1.0 / 16.0);
            }
        }
        for pixel in &mut pixels {
            *pixel = minus(*pixel, mean);
        }
        Self { pixels, mean, last_step: Lanes::from_fn(|lane| if batch.holes[lane] == 0 { 3.0 } else { 2.0 }) }
    }

    #[inline(always)]
    fn run(&self) -> Fit {
        // Where the pixels differ by less than the stored colours do, their mean is hard to beat.
        let mut best = self.fit(self.ends_for_mean()).0;
        let mut sums = self.place(self.principal_line()).1;
        for _ in 0..ITERATIONS {
            let fit;
            (fit, sums) = self.fit(self.best_ends(&sums));
            best.keep_better(&fit);
        }
        best
    }

    #[inline(always)]
    fn ends_for_mean(&self) -> [Rgb; 2] {
        let mut ends = [[Lanes::ZERO; 3]; 2];
        for (channel, table) in ENDS_FOR_ONE_COLOUR.iter().enumerate() {
            for lane in 0..LANES {
                let [first, second] = table[nearest(self.mean[channel].0[lane]) as usize % 256];
                (ends[0][channel].0[lane], ends[1][channel].0[lane]) = (first.into(), second.into());
            }
        }
        ends
    }

    /// The line along which the pixels spread most, from one extreme to the other.
    #[inline(always)]
    fn principal_line(&self) -> [Rgb; 2] {
        let mut covariance = [[Lanes::ZERO; 3]; 3];
        for pixel in &self.pixels {
            for row in 0..3 {
                for column in 0..3 {
                    covariance[row][column] = covariance[row][column] + pixel[row] * pixel[column];
                }
            }
        }
        // The row of the widest channel cannot be square to the answer, as a fixed guess could.
        let (mut axis, mut widest) = (covariance[0], covariance[0][0]);
        for (index, row) in covariance.iter().enumerate().skip(1) {
            for channel in 0..3 {
                axis[channel] = widest.if_below(row[index], row[channel], axis[channel]);
            }
            widest = widest.max(row[index]);
        }
        let scale = Lanes::from(1.0) / (widest + TINY);
        axis = times(axis, scale);
        for _ in 0..3 {
            axis = times([dot(covariance[0], axis), dot(covariance[1], axis), dot(covariance[2], axis)], scale);
        }
        let (mut low, mut high) = (Lanes::ZERO, Lanes::ZERO);
        for &pixel in &self.pixels {
            let along = dot(pixel, axis);
            (low, high) = (low.min(along), high.max(along));
        }
        let length_squared = dot(axis, axis) + TINY;
        [times(axis, low / length_squared), times(axis, high / length_squared)]
    }

    /// Puts each pixel on the nearest step of a line whose ends are relative to the mean.
    #[inline(always)]
    fn place(&self, [start, end]: [Rgb; 2]) -> ([Lanes; 2], Sums) {
        let span = minus(end, start);
        let gradient = times(span, self.last_step / (dot(span, span) + TINY));
        let (origin, t_of_step) = (dot(start, gradient), Lanes::from(1.0) / self.last_step);
        let mut sums = Sums { t: Lanes::ZERO, t_squared: Lanes::ZERO, t_times_pixel: [Lanes::ZERO; 3] };
        let mut steps = [Lanes::ZERO; 2];
        for (steps, half) in steps.iter_mut().zip(self.pixels.as_chunks::<8>().0) {
            for &pixel in half.iter().rev() {
                let step = (dot(pixel, gradient) - origin).round_within(self.last_step);
                *steps = *steps * 4.0 + step;
                let t = step * t_of_step;
                (sums.t, sums.t_squared) = (sums.t + t, sums.t_squared + t * t);
                for (sum, value) in sums.t_times_pixel.iter_mut().zip(pixel) {
                    *sum = *sum + t * value;
                }
            }
        }
        (steps, sums)
    }

    #[inline(always)]
    fn fit(&self, ends: [Rgb; 2]) -> (Fit, Sums) {
        let mut line = ends;
        for channel in 0..3 {
            line[0][channel] = self.decoded(ends[0][channel], channel);
            line[1][channel] = self.decoded(ends[1][channel], channel);
        }
        let (steps, sums) = self.place(line);
        let mut error = Lanes::ZERO;
        for (channel, (&start, &end)) in line[0].iter().zip(&line[1]).enumerate() {
            error = error + sums.error(channel, start, end);
        }
        (Fit { ends, steps, error }, sums)
    }

    /// Solves for each channel's ends by least squares, then tries the stored values on both sides of each.
    #[inline(always)]
    fn best_ends(&self, sums: &Sums) -> [Rgb; 2] {
        let mean_t = sums.t * (1.0 / 16.0);
        let inverse_spread = Lanes::from(1.0) / (sums.t_squared - sums.t * mean_t).max(0.01);
        let mut ends = [[Lanes::ZERO; 3]; 2];
        for channel in 0..3 {
            let span = sums.t_times_pixel[channel] * inverse_spread;
            let start = self.mean[channel] - span * mean_t;
            let (to_stored, most) = (MOST[channel] / 255.0, MOST[channel]);
            let first_below = (start * to_stored - 0.5).round_within(most - 1.0);
            let second_below = ((start + span) * to_stored - 0.5).round_within(most - 1.0);
            let mut least = Lanes::from(f32::MAX);
            for first in [first_below, first_below + 1.0] {
                for second in [second_below, second_below + 1.0] {
                    let error = sums.error(channel, self.decoded(first, channel), self.decoded(second, channel));
                    ends[0][channel] = error.if_below(least, first, ends[0][channel]);
                    ends[1][channel] = error.if_below(least, second, ends[1][channel]);
                    least = least.min(error);
                }
            }
        }
        ends
    }

    /// The byte that a stored value stands for, relative to the mean.
    #[inline(always)]
    fn decoded(&self, stored: Lanes, channel: usize) -> Lanes {
        (stored * (255.0 / MOST[channel])).round_within(255.0) - self.mean[channel]
    }
}

impl Sums {
    /// The sum of `(start + t * span - pixel)²` without its `pixel²`. The pixels themselves sum to 0.
    #[inline(always)]
    fn error(&self, channel: usize, start: Lanes, end: Lanes) -> Lanes {
        let span = end - start;
        start * start * 16.0 + span * (span * self.t_squared + (start * self.t - self.t_times_pixel[channel]) * 2.0)
    }
}

impl Fit {
    #[inline(always)]
    fn keep_better(&mut self, other: &Self) {
        let own = self.ends.as_flattened_mut().iter_mut().chain(&mut self.steps);
        for (own, &others) in own.zip(other.ends.as_flattened().iter().chain(&other.steps)) {
            *own = other.error.if_below(self.error, others, *own);
        }
        self.error = self.error.min(other.error);
    }
}

#[inline(always)]
fn rgb<T>(channel: impl Fn(usize) -> T) -> [T; 3] {
    [channel(0), channel(1), channel(2)]
}

#[inline(always)]
fn dot(a: Rgb, b: Rgb) -> Lanes {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn minus(a: Rgb, b: Rgb) -> Rgb {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn times(colour: Rgb, factor: Lanes) -> Rgb {
    [colour[0] * factor, colour[1] * factor, colour[2] * factor]
}
