//! LZX as XNB frames it: a 64 KiB window, in frames that each unpack to 32 KiB.
//!
//! The decoder is ours because `lzxd` panics on some damaged streams.

mod bits;
mod decode;
mod encode;
mod format;
mod huffman;

use lzxc::{Encoder, WindowSize};

use format::FRAME_SIZE;

/// Starts the header of a frame that states its unpacked size.
const SIZED_FRAME: u8 = 0xFF;

/// Unpacks `size` bytes. An error comes with the offset of its frame.
pub(super) fn unpack(packed: &[u8], size: usize) -> Result<Vec<u8>, (usize, &'static str)> {
    let mut decoder = decode::Decoder::new();
    let mut rest = packed;
    // No frame that holds 32 KiB is shorter than 32 bytes.
    let mut out = Vec::with_capacity(size.min(packed.len().saturating_mul(1024)));
    while out.len() < size {
        let offset = packed.len() - rest.len();
        let number = |high: u8, low: u8| usize::from(u16::from_be_bytes([high, low]));
        let (unpacked, length, after) = match *rest {
            [SIZED_FRAME, a, b, c, d, ref after @ ..] => (number(a, b), number(c, d), after),
            [a, b, ref after @ ..] => (FRAME_SIZE, number(a, b), after),
            _ => (0, 0, rest),
        };
        let Some((frame, after)) = after.split_at_checked(length).filter(|_| unpacked > 0 && length > 0) else {
            return Err((offset, "it ends before the declared size is reached"));
        };
        let end = size.min(out.len() + unpacked);
        decoder.frame(frame, &mut out, end).map_err(|cause| (offset, cause))?;
        rest = after;
    }
    Ok(out)
}

/// Packs quickly, with our own encoder. Payload and result are in pieces, so that neither is held twice.
pub(super) fn pack(payload: &[&[u8]]) -> Vec<Vec<u8>> {
    let mut stream = Stream::new(payload.iter().map(|piece| piece.len()).sum());
    encode::frames(payload, |frame| stream.push(&frame));
    stream.finish()
}

/// Packs with `lzxc`, which searches for the cheapest matches at a cost in time and memory.
pub(super) fn pack_smallest(payload: &[u8]) -> Vec<Vec<u8>> {
    let mut stream = Stream::new(payload.len());
    for frame in Encoder::new(WindowSize::KB64).encode_stream(payload) {
        stream.push(&frame);
    }
    stream.finish()
}

/// Packed frames, each behind its header.
struct Stream {
    pieces: Vec<Vec<u8>>,
    /// How much of the payload has no frame yet.
    left: usize,
}

impl Stream {
    fn new(size: usize) -> Self {
        Self { pieces: Vec::new(), left: size }
    }

    fn push(&mut self, frame: &[u8]) {
        let [high, low] = (self.left as u16).to_be_bytes();
        let unpacked: &[u8] = if self.left < FRAME_SIZE { &[SIZED_FRAME, high, low] } else { &[] };
        self.pieces.push([unpacked, &(frame.len() as u16).to_be_bytes(), frame].concat());
        self.left = self.left.saturating_sub(FRAME_SIZE);
    }

    fn finish(mut self) -> Vec<Vec<u8>> {
        // XNA ends every stream so, and its decoder reads ahead into these.
        self.pieces.push(vec![0; 5]);
        self.pieces
    }
}
