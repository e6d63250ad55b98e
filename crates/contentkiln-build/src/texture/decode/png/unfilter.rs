//! Undoes PNG's filters on eight rows at once, with AVX2.
//!
//! A pixel depends on those to its left, above and above left, so one row is a chain that vectors cannot shorten.
//! But if each row runs one pixel behind the row above, one pixel from every row can be worked out together.

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

/// How many rows advance together.
pub(super) const ROWS: usize = 8;
/// How many pixels of a row are loaded and stored together.
const RUN: usize = 4;
/// How many pixels beyond a row's end may be touched.
const MARGIN: usize = ROWS + RUN;
/// How many bytes of any value must follow the last stored row.
pub(super) const SPARE_BYTES: usize = MARGIN * 4;
/// The highest number that a filter can have.
pub(super) const LAST_FILTER: u8 = 4;

type Rgba = [u8; 4];

/// The latest rows as RGBA. Each has margins, where the rows that have not started or are done may scribble.
pub(super) struct Band {
    width: usize,
    pixels: Vec<Rgba>,
}

impl Band {
    pub(super) fn new(width: usize) -> Self {
        Self { width, pixels: vec![[0; 4]; (width + 2 * MARGIN) * ROWS] }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Rgba]> {
        self.pixels.chunks_exact(self.width + 2 * MARGIN).map(|row| &row[MARGIN..][..self.width])
    }

    /// Replaces the rows with the next ones, each stored as a filter's number and then `CHANNELS` bytes a pixel.
    #[target_feature(enable = "avx2")]
    pub(super) fn advance<const CHANNELS: usize>(&mut self, stored: &[u8]) {
        let (stride, pitch) = (1 + self.width * CHANNELS, self.width + 2 * MARGIN);
        let mut wave = Wave::new(std::array::from_fn(|row| stored[row * stride]));
        let opaque = _mm256_set1_epi32(if CHANNELS == 3 { 0xFF << 24 } else { 0 });
        for step in (0..self.width + ROWS - 1).step_by(RUN) {
            let run = |row: usize| pod_read_unaligned(&stored[row * (stride - CHANNELS) + 1 + step * CHANNELS..][..16]);
            let mut pairs = [_mm256_setzero_si256(); ROWS / 2];
            for (row, pair) in pairs.iter_mut().enumerate() {
                *pair = spread::<CHANNELS>(_mm256_set_m128i(run(row + ROWS / 2), run(row)));
            }
            let mut fronts = transposed(pairs);
            // The last row lags, so here it still holds the row above the first.
            let above = &self.pixels[(ROWS - 1) * pitch + MARGIN + step..][..RUN];
            for (front, &above) in fronts.iter_mut().zip(above) {
                *front = _mm256_or_si256(wave.advance(*front, above), opaque);
            }
            let finished: [[[Rgba; RUN]; 2]; 4] = cast(transposed(fronts));
            for row in 0..ROWS {
                self.pixels[row * (pitch - 1) + MARGIN + step..][..RUN].copy_from_slice(&finished[row % 4][row / 4]);
            }
        }
    }
}

/// Gives each of the four pixels at the start of each half four bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn spread<const CHANNELS: usize>(pixels: __m256i) -> __m256i {
    const FROM_RGB: [i8; 16] = [0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1];
    if CHANNELS == 3 { _mm256_shuffle_epi8(pixels, cast([FROM_RGB; 2])) } else { pixels }
}

/// Swaps the rows and columns of the 4 by 4 pixels in each half.
#[inline]
#[target_feature(enable = "avx2")]
fn transposed([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
    [
        _mm256_unpacklo_epi64(ab_low, cd_low),
        _mm256_unpackhi_epi64(ab_low, cd_low),
        _mm256_unpacklo_epi64(ab_high, cd_high),
        _mm256_unpackhi_epi64(ab_high, cd_high),
    ]
}

/// Each member has one pixel of each row.
struct Wave {
    /// For the filters Sub, Up, Average and Paeth, all ones in the rows that use them.
    uses: [__m256i; 4],
    /// All ones in the rows that have reached their first pixel.
    started: __m256i,
    left: __m256i,
    corner: __m256i,
}

impl Wave {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(filters: [u8; ROWS]) -> Self {
        let uses = [1, 2, 3, LAST_FILTER].map(|filter| cast(filters.map(|used| -i32::from(used == filter))));
        let zero = _mm256_setzero_si256();
        Self { uses, started: _mm256_setr_epi32(-1, 0, 0, 0, 0, 0, 0, 0), left: zero, corner: zero }
    }

    /// Finishes the next pixel of each row. Those that have not started stay 0, as PNG has it left of the image.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn advance(&mut self, stored: __m256i, above_first_row: Rgba) -> __m256i {
        let Self { uses: [sub, up, average, paeth], started, left, corner } = *self;
        let moved_down = |rows| _mm256_permutevar8x32_epi32(rows, _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6));
        let stored = _mm256_and_si256(stored, started);
        let above = _mm256_blend_epi32::<1>(moved_down(left), _mm256_set1_epi32(cast(above_first_row)));

        let odd = _mm256_and_si256(_mm256_xor_si256(left, above), _mm256_set1_epi8(1));
        let mean = _mm256_sub_epi8(_mm256_avg_epu8(left, above), odd);
        let plain = _mm256_or_si256(_mm256_and_si256(sub, left), _mm256_and_si256(up, above));
        let others = _mm256_add_epi8(stored, _mm256_or_si256(plain, _mm256_and_si256(average, mean)));
        self.left = _mm256_add_epi8(others, _mm256_and_si256(paeth, paeth_guess(left, above, corner)));
        (self.started, self.corner) = (moved_down(started), above);
        self.left
    }
}

/// Paeth's choice, put so that nothing needs more than a byte: the corner if it lies in the middle third of the range
/// between the other two, and otherwise whichever of those is farther from it.
#[inline]
#[target_feature(enable = "avx2")]
fn paeth_guess(left: __m256i, above: __m256i, corner: __m256i) -> __m256i {
    let (low, high) = (_mm256_min_epu8(left, above), _mm256_max_epu8(left, above));
    let (from_low, from_high) = (_mm256_subs_epu8(corner, low), _mm256_subs_epu8(high, corner));
    let is_half_or_less = |near, far| _mm256_cmpeq_epi8(_mm256_max_epu8(_mm256_adds_epu8(near, near), far), far);
    let guess = _mm256_blendv_epi8(corner, low, is_half_or_less(from_high, from_low));
    _mm256_blendv_epi8(guess, high, is_half_or_less(from_low, from_high))
}
