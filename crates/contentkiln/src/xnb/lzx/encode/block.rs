//! Blocks: frames that share their codes, or that are stored as they are.

use super::bits::BitWriter;
use super::code::Code;
use super::parse::Frame;
use super::pretree;
use super::token::{Counts, Token};
use crate::xnb::lzx::format::{ALIGNED_BLOCK, ALIGNED_SYMBOLS, FRAME_SIZE, LENGTH_SYMBOLS, LITERALS, MAIN_SYMBOLS};
use crate::xnb::lzx::format::{STORED_BLOCK, VERBATIM_BLOCK};

/// Bounds the memory for tokens, which wait until their block's codes are known.
const MAX_BLOCK_FRAMES: usize = 32;
/// The format's limit, by which decoders size their input buffers.
const MAX_PACKED_FRAME: usize = FRAME_SIZE + 6144;
/// A block's kind and size, and then the recent distances.
const STORED_HEADER_SIZE: usize = 4 + 12;

/// The codes of one block.
#[derive(Default)]
pub(super) struct Codes {
    main: Code<MAIN_SYMBOLS>,
    lengths: Code<LENGTH_SYMBOLS>,
    /// Only if it saves more than it takes.
    aligned: Option<Code<ALIGNED_SYMBOLS>>,
}

impl Codes {
    /// The codes for these symbols, and the bits that they and the symbols take behind a block with `previous`.
    /// Footers count only as far as they depend on the codes.
    fn fit(counts: &Counts, previous: &Self) -> (Self, usize) {
        let (main, lengths) = (Code::new(&counts.main, 16), Code::new(&counts.lengths, 16));
        let aligned = Code::new(&counts.aligned.map(|count| count.max(1)), 7);
        let coded_bits = aligned.cost(&counts.aligned);
        let plain_bits = 3 * counts.aligned.iter().sum::<u32>() as usize;
        let is_aligned = coded_bits + 3 * ALIGNED_SYMBOLS < plain_bits;
        let bits = main.cost(&counts.main) + lengths.cost(&counts.lengths);
        let codes = Self { main, lengths, aligned: is_aligned.then_some(aligned) };
        let mut header = BitWriter::default();
        codes.write(previous, &mut header);
        (codes, 8 * header.finish().len() + bits + if is_aligned { coded_bits } else { plain_bits })
    }

    fn write(&self, previous: &Self, out: &mut BitWriter) {
        if let Some(aligned) = &self.aligned {
            aligned.write_lengths(3, out);
        }
        pretree::write_lengths(&previous.main.lengths[..LITERALS], &self.main.lengths[..LITERALS], out);
        pretree::write_lengths(&previous.main.lengths[LITERALS..], &self.main.lengths[LITERALS..], out);
        pretree::write_lengths(&previous.lengths.lengths, &self.lengths.lengths, out);
    }

    #[inline]
    fn write_token(&self, token: Token, out: &mut BitWriter) {
        self.main.write(token.main_symbol(), out);
        if let Some(symbol) = token.length_symbol() {
            self.lengths.write(symbol, out);
        }
        if let (Some(aligned), Some(symbol)) = (&self.aligned, token.aligned_symbol()) {
            out.write(token.footer() >> 3, u32::from(token.footer_bits) - 3);
            aligned.write(symbol, out);
        } else {
            out.write(token.footer(), token.footer_bits.into());
        }
    }
}

/// One frame or more, in their order.
pub(super) struct Block {
    frames: Vec<Frame>,
    counts: Counts,
    codes: Codes,
    bits: usize,
}

impl Block {
    pub(super) fn new(frame: Frame, previous: &Codes) -> Self {
        let counts = Counts::of(&frame.tokens);
        let (codes, bits) = Codes::fit(&counts, previous);
        Self { frames: vec![frame], counts, codes, bits }
    }

    pub(super) fn codes(&self) -> &Codes {
        &self.codes
    }

    /// Takes in the next block if the two are smaller as one, and otherwise gives it back.
    pub(super) fn absorb(&mut self, next: Self, previous: &Codes) -> Option<Self> {
        if self.frames.len() + next.frames.len() > MAX_BLOCK_FRAMES {
            return Some(next);
        }
        let counts = self.counts.plus(&next.counts);
        let (codes, bits) = Codes::fit(&counts, previous);
        if bits > self.bits + next.bits {
            return Some(next);
        }
        self.frames.extend(next.frames);
        (self.counts, self.codes, self.bits) = (counts, codes, bits);
        None
    }

    /// Gives the packed frames, and leaves in `sent` the codes that the decoder then has.
    pub(super) fn write(self, sent: &mut Codes) -> Vec<Vec<u8>> {
        let size: usize = self.frames.iter().map(|frame| frame.bytes.len()).sum();
        let packed = self.coded(size, sent);
        let is_smaller = packed.iter().map(Vec::len).sum::<usize>() < size + STORED_HEADER_SIZE * packed.len();
        if is_smaller && packed.iter().all(|frame| frame.len() <= MAX_PACKED_FRAME) {
            *sent = self.codes;
            return packed;
        }
        self.frames.iter().map(stored).collect()
    }

    fn coded(&self, size: usize, previous: &Codes) -> Vec<Vec<u8>> {
        let kind = if self.codes.aligned.is_some() { ALIGNED_BLOCK } else { VERBATIM_BLOCK };
        let mut out = start_block(kind, &self.frames[0], size);
        self.codes.write(previous, &mut out);
        let mut packed = Vec::new();
        for frame in &self.frames {
            for &token in &frame.tokens {
                self.codes.write_token(token, &mut out);
            }
            packed.push(std::mem::take(&mut out).finish());
        }
        packed
    }
}

fn start_block(kind: usize, first: &Frame, size: usize) -> BitWriter {
    let mut out = BitWriter::default();
    if first.starts_stream {
        // The stream's header: x86 calls are not translated.
        out.write(0, 1);
    }
    out.write(kind, 3);
    out.write(size, 24);
    out
}

fn stored(frame: &Frame) -> Vec<u8> {
    let mut out = start_block(STORED_BLOCK, frame, frame.bytes.len()).finish();
    // The next frame was parsed as if this one's matches had been sent.
    out.extend(frame.recent_after.iter().flat_map(|&distance| (distance as u32).to_le_bytes()));
    out.extend(&frame.bytes);
    out.resize(out.len().next_multiple_of(2), 0);
    out
}
