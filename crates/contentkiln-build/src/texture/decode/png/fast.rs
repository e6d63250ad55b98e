//! The PNG files that games mostly have: RGB or RGBA, 8 bits a channel, not interlaced.
//!
//! Rows are inflated into a buffer that stays in cache, and unfiltered from there into the texture.

use super::unfilter::{Band, LAST_FILTER, ROWS, SPARE_BYTES};
use super::{Chunk, chunks};
use crate::texture::decode::canvas::Canvas;

/// How far back deflate may refer.
const WINDOW: usize = 32 << 10;
/// How much is inflated between moves of the window, at least.
const STRETCH: usize = 128 << 10;

/// Fills `canvas`, or gives `None` for any other file, damaged ones included, and on older processors.
#[allow(unsafe_code, reason = "picks the instruction set at run time")]
pub(super) fn decode(file: &[u8], canvas: &mut Canvas) -> Option<()> {
    const DEPTH_TO_INTERLACING: std::ops::Range<usize> = 24..29;
    let (channels, advance): (_, unsafe fn(&mut Band, &[u8])) = match file.get(DEPTH_TO_INTERLACING)? {
        _ if !is_x86_feature_detected!("avx2") => return None,
        [8, 2, 0, 0, 0] => (3, Band::advance::<3>),
        [8, 6, 0, 0, 0] => (4, Band::advance::<4>),
        _ => return None,
    };
    let named = |name: &'static [u8]| chunks(file).filter(move |chunk| chunk.name() == name).map(Chunk::data);
    if named(b"tRNS").next().is_some() {
        return None;
    }
    let (width, height) = (canvas.width, canvas.height);
    let stride = 1 + width * channels;
    let mut stream = Stream::new(named(b"IDAT").collect(), ROWS * stride);
    let mut band = Band::new(width);
    for top in (0..height).step_by(ROWS) {
        let rows = ROWS.min(height - top);
        let stored = stream.take(rows * stride)?;
        if (0..rows).any(|row| stored[row * stride] > LAST_FILTER) {
            return None;
        }
        // SAFETY: the processor was seen to have AVX2, which is all that makes the call unsafe.
        unsafe { advance(&mut band, stored) };
        band.rows().take(rows).for_each(|row| canvas.bytes.extend_from_slice(row.as_flattened()));
    }
    Some(())
}

struct Stream<'a> {
    inflater: Box<fdeflate::Decompressor>,
    /// What is left of the compressed stream, last piece first.
    pieces: Vec<&'a [u8]>,
    buffer: Vec<u8>,
    /// `buffer[taken..filled]` is inflated and waits to be taken.
    taken: usize,
    filled: usize,
    /// Where inflating stops, which leaves room for a whole band to be looked at after any position.
    limit: usize,
}

impl<'a> Stream<'a> {
    fn new(mut pieces: Vec<&'a [u8]>, band_bytes: usize) -> Self {
        let mut inflater = Box::new(fdeflate::Decompressor::new());
        inflater.ignore_adler32();
        pieces.reverse();
        let limit = WINDOW + STRETCH + band_bytes;
        Self { inflater, pieces, buffer: vec![0; limit + band_bytes + SPARE_BYTES], taken: 0, filled: 0, limit }
    }

    /// The next `count` bytes, no more than a band, followed by enough of any value to make up a band and spare.
    fn take(&mut self, count: usize) -> Option<&[u8]> {
        if self.taken + count > self.limit {
            let dropped = self.taken.min(self.filled - WINDOW);
            self.buffer.copy_within(dropped..self.filled, 0);
            (self.taken, self.filled) = (self.taken - dropped, self.filled - dropped);
        }
        while self.filled < self.taken + count {
            let piece = self.pieces.pop().unwrap_or_default();
            let (read, written) = self.inflater.read(piece, &mut self.buffer[..self.limit], self.filled, false).ok()?;
            self.filled += written;
            self.pieces.extend(piece.get(read..).filter(|rest| !rest.is_empty()));
            if read == 0 && written == 0 && (self.pieces.is_empty() || !piece.is_empty()) {
                return None;
            }
        }
        self.taken += count;
        Some(&self.buffer[self.taken - count..])
    }
}
