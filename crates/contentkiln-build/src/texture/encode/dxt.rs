//! DXT1, DXT3 and DXT5: sorts an image's blocks into the plain ones and those that need a search.

use rayon::prelude::*;

use super::dxt_colour::{self, Batch};
use super::{Block, alpha, block_at};
use crate::texture::Bitmap;
use crate::texture::simd::vectorised;

/// Enough work to be worth handing to another thread.
const BLOCKS_IN_A_BAND: usize = 4096;

/// How alpha is stored, which is all that tells the three formats apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alpha {
    OneBit,
    FourBits,
    Interpolated,
}

impl Alpha {
    /// Each block has a word of colour, after a word of alpha if it has one.
    fn words_in_block(self) -> usize {
        if self == Self::OneBit { 1 } else { 2 }
    }
}

pub(super) fn encode(bitmap: &Bitmap, alpha: Alpha) -> Vec<u8> {
    let (columns, rows) = (bitmap.width().div_ceil(4) as usize, bitmap.height().div_ceil(4) as usize);
    let rows_in_band = BLOCKS_IN_A_BAND.div_ceil(columns);
    let mut words = vec![[0; 8]; columns * rows * alpha.words_in_block()];
    words.par_chunks_mut(rows_in_band * columns * alpha.words_in_block()).enumerate().for_each(|(band, words)| {
        vectorised(
            #[inline(always)]
            || encode_band(bitmap, band * rows_in_band, alpha, words),
        );
    });
    words.into_flattened()
}

#[inline(always)]
fn encode_band(bitmap: &Bitmap, first_row: usize, alpha: Alpha, words: &mut [[u8; 8]]) {
    let columns = bitmap.width().div_ceil(4) as usize;
    let mut batch = Batch::default();
    for index in 0..words.len() / alpha.words_in_block() {
        let mut block = block_at(bitmap, index % columns, first_row + index / columns);
        let colour_word = (index + 1) * alpha.words_in_block() - 1;
        let mut holes = 0;
        match alpha {
            Alpha::OneBit => holes = fill_holes(&mut block),
            Alpha::FourBits => words[colour_word - 1] = alpha::four_bits(&block),
            Alpha::Interpolated => words[colour_word - 1] = alpha::interpolated(&block),
        }
        if is_one_colour(&block) {
            words[colour_word] = dxt_colour::flat(block[0], holes);
        } else if batch.push(&block, holes, colour_word) {
            batch.flush(words);
        }
    }
    batch.flush(words);
}

#[inline(always)]
fn is_one_colour(block: &Block) -> bool {
    let differences =
        block.iter().fold(0, |bits, &pixel| bits | u32::from_le_bytes(pixel) ^ u32::from_le_bytes(block[0]));
    differences << 8 == 0
}

/// Gives transparent pixels a colour that the block needs anyway, and returns the bits of their indices.
#[inline(always)]
fn fill_holes(block: &mut Block) -> u32 {
    let is_hole = |pixel: [u8; 4]| pixel[3] < 128;
    if !is_hole(block.iter().fold(u32::MAX, |bits, &pixel| bits & u32::from_le_bytes(pixel)).to_le_bytes()) {
        return 0;
    }
    let filler = block.iter().copied().find(|&pixel| !is_hole(pixel)).unwrap_or_default();
    let mut holes = 0;
    for (index, pixel) in block.iter_mut().enumerate().filter(|(_, pixel)| is_hole(**pixel)) {
        *pixel = filler;
        holes |= 0b11 << (index * 2);
    }
    holes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_and_portable_code_give_the_same_bytes() {
        let noise = (0..64 * 64_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> (index / 512)).to_le_bytes());
        let bitmap = Bitmap::new(64, 64, noise.collect()).unwrap();
        for alpha in [Alpha::OneBit, Alpha::FourBits, Alpha::Interpolated] {
            let mut portable = vec![[0; 8]; 16 * 16 * alpha.words_in_block()];
            encode_band(&bitmap, 0, alpha, &mut portable);
            assert_eq!(encode(&bitmap, alpha), portable.into_flattened());
        }
    }
}
