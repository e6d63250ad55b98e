//! The alpha words of DXT3 and DXT5, and the search of a palette that ETC2 shares.

use super::Block;

type Alphas = [i16; 16];

#[inline(always)]
pub(super) fn four_bits(block: &Block) -> [u8; 8] {
    block.iter().rev().fold(0, |word, pixel| word << 4 | ((u64::from(pixel[3]) + 8) / 17)).to_le_bytes()
}

/// Tries both of DXT5's modes: eight even steps, or six and the two extremes.
#[inline(always)]
pub(super) fn interpolated(block: &Block) -> [u8; 8] {
    let mut alphas = [0; 16];
    for (alpha, pixel) in alphas.iter_mut().zip(block) {
        *alpha = i16::from(pixel[3]);
    }
    let (lowest, highest) = range(alphas.iter().copied());
    if lowest == highest {
        return [lowest as u8, lowest as u8, 0, 0, 0, 0, 0, 0];
    }
    let (low, high) = range(alphas.iter().copied().filter(|alpha| (1..255).contains(alpha)));
    let (eight, six) = (refined([highest, lowest], &alphas), refined([low.min(high), high], &alphas));
    let ends = if eight.1 <= six.1 { eight.0 } else { six.0 };
    let indices = closest(palette(ends), &alphas).0.iter().rev().fold(0, |word, &index| word << 3 | index as u64);
    (indices << 16 | (ends[1] as u64) << 8 | ends[0] as u64).to_le_bytes()
}

#[inline(always)]
pub(super) fn range(alphas: impl Iterator<Item = i16>) -> (i16, i16) {
    alphas.fold((255, 0), |(low, high), alpha| (alpha.min(low), alpha.max(high)))
}

/// Moves the ends, in ever smaller steps, while that lowers the error.
#[inline(always)]
fn refined(mut ends: [i16; 2], alphas: &Alphas) -> ([i16; 2], i32) {
    let mut error = closest(palette(ends), alphas).1;
    let mut step = (ends[0] - ends[1]).abs() / 24 + 1;
    while step > 0 && error > 0 {
        for [first, second] in [[step, 0], [-step, 0], [0, step], [0, -step]] {
            let moved = [(ends[0] + first).clamp(0, 255), (ends[1] + second).clamp(0, 255)];
            let moved_error = closest(palette(moved), alphas).1;
            if moved_error < error {
                (ends, error) = (moved, moved_error);
            }
        }
        step /= 2;
    }
    (ends, error)
}

#[inline(always)]
fn palette([first, second]: [i16; 2]) -> [i16; 8] {
    let mut palette = [first, second, 0, 0, 0, 0, 0, 255];
    if first > second {
        (1..7).for_each(|step| palette[step as usize + 1] = (first * (7 - step) + second * step + 3) / 7);
    } else {
        (1..5).for_each(|step| palette[step as usize + 1] = (first * (5 - step) + second * step + 2) / 5);
    }
    palette
}

/// The index of the nearest value to each alpha, and the squared error of them all.
#[inline(always)]
pub(super) fn closest(palette: [i16; 8], alphas: &Alphas) -> (Alphas, i32) {
    // The index rides in the low bits of the distance, so one minimum finds both.
    let mut best = [i16::MAX; 16];
    for (index, value) in (0..).zip(palette) {
        for (best, alpha) in best.iter_mut().zip(alphas) {
            *best = (*best).min((alpha - value).abs() << 3 | index);
        }
    }
    let mut error = 0;
    for (best, &alpha) in best.iter_mut().zip(alphas) {
        // A haze around a sprite, or a hole in it, shows far more than an error along its edge.
        let distance = i32::from(*best >> 3) * if alpha == 0 || alpha == 255 { 8 } else { 1 };
        error += distance * distance;
        *best &= 7;
    }
    (best, error)
}
