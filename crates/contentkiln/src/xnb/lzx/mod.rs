//! LZX as XNB frames it: a 64 KiB window, in frames that each unpack to 32 KiB.
//!
//! The decoder is ours because `lzxd` panics on some damaged streams.

mod bits;
mod decode;
mod huffman;

use lzxc::{Encoder, WindowSize};

const FRAME_SIZE: usize = 32 * 1024;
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

pub(super) fn pack(payload: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    for (frame, unpacked) in
        Encoder::new(WindowSize::KB64).encode_stream(payload).iter().zip(payload.chunks(FRAME_SIZE))
    {
        if unpacked.len() < FRAME_SIZE {
            packed.push(SIZED_FRAME);
            packed.extend((unpacked.len() as u16).to_be_bytes());
        }
        packed.extend((frame.len() as u16).to_be_bytes());
        packed.extend(frame);
    }
    // XNA ends every stream so, and its decoder reads ahead into these.
    packed.extend([0; 5]);
    packed
}
