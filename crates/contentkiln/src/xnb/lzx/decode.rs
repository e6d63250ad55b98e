//! LZX's blocks, which may run on from one frame into the next.

use super::bits::Bits;
use super::format::{ALIGNED_BLOCK, LENGTH_SYMBOLS, LITERALS, MAIN_SYMBOLS, STORED_BLOCK, VERBATIM_BLOCK};
use super::huffman::{Code, update_lengths};

const CUT_SHORT: &str = "a frame ends too soon";

type Result<T> = std::result::Result<T, &'static str>;

enum Block {
    /// Before the stream's header.
    None,
    Packed {
        main_and_lengths: Box<[Code; 2]>,
        low_bits: Option<Code>,
    },
    Stored {
        is_padded: bool,
    },
}

pub(super) struct Decoder {
    block: Block,
    left_in_block: usize,
    recent_distances: [usize; 3],
    main_lengths: [u8; MAIN_SYMBOLS],
    extra_lengths: [u8; LENGTH_SYMBOLS],
}

impl Decoder {
    pub(super) fn new() -> Self {
        Self {
            block: Block::None,
            left_in_block: 0,
            recent_distances: [1; 3],
            main_lengths: [0; _],
            extra_lengths: [0; _],
        }
    }

    /// Unpacks one frame, which fills `out` up to `end`.
    pub(super) fn frame(&mut self, frame: &[u8], out: &mut Vec<u8>, end: usize) -> Result<()> {
        let bits = &mut Bits::new(frame);
        while out.len() < end {
            if self.left_in_block == 0 {
                self.start_block(bits)?;
            }
            let (start, stop) = (out.len(), end.min(out.len() + self.left_in_block));
            match &self.block {
                Block::Packed { main_and_lengths, low_bits } => {
                    unpack_run(bits, main_and_lengths, low_bits.as_ref(), &mut self.recent_distances, out, stop)?;
                }
                _ => out.extend(bits.bytes(stop - start).ok_or(CUT_SHORT)?),
            }
            self.left_in_block -= stop - start;
            if bits.is_overrun() {
                return Err(CUT_SHORT);
            }
        }
        Ok(())
    }

    fn start_block(&mut self, bits: &mut Bits) -> Result<()> {
        match self.block {
            Block::None if bits.read(1) == 1 && (bits.read(16) | bits.read(16)) != 0 => {
                return Err("it uses the translation of x86 calls, which XNA never does and is not supported");
            }
            Block::Stored { is_padded: true } => _ = bits.bytes(1),
            _ => {}
        }
        let kind = bits.read(3);
        self.left_in_block = bits.read(16) << 8 | bits.read(8);
        self.block = match kind {
            _ if self.left_in_block == 0 => return Err("a block is empty"),
            VERBATIM_BLOCK | ALIGNED_BLOCK => {
                let low_bits =
                    (kind == ALIGNED_BLOCK).then(|| Code::new(&[(); 8].map(|()| bits.read(3) as u8))).transpose()?;
                update_lengths(bits, &mut self.main_lengths[..LITERALS])?;
                update_lengths(bits, &mut self.main_lengths[LITERALS..])?;
                update_lengths(bits, &mut self.extra_lengths)?;
                Block::Packed {
                    main_and_lengths: Box::new([Code::new(&self.main_lengths)?, Code::new(&self.extra_lengths)?]),
                    low_bits,
                }
            }
            STORED_BLOCK => {
                bits.pad();
                let distances: [u32; 3] = bytemuck::pod_read_unaligned(bits.bytes(12).ok_or(CUT_SHORT)?);
                self.recent_distances = distances.map(|distance| distance as usize);
                Block::Stored { is_padded: self.left_in_block % 2 == 1 }
            }
            _ => return Err("a block is of no known kind"),
        };
        Ok(())
    }
}

fn unpack_run(
    bits: &mut Bits,
    [main, lengths]: &[Code; 2],
    low_bits: Option<&Code>,
    recent: &mut [usize; 3],
    out: &mut Vec<u8>,
    stop: usize,
) -> Result<()> {
    while out.len() < stop {
        let symbol = main.read(bits)?;
        let Some(header) = symbol.checked_sub(LITERALS) else {
            out.push(symbol as u8);
            continue;
        };
        let length = 2 + header % 8 + if header % 8 == 7 { lengths.read(bits)? } else { 0 };
        match header / 8 {
            slot @ 0..3 => recent.swap(0, slot),
            slot => *recent = [distance(bits, slot, low_bits)?, recent[0], recent[1]],
        }
        if !(1..=out.len()).contains(&recent[0]) || out.len() + length > stop {
            return Err("a repeat reaches outside the data");
        }
        // A repeat may overlap its own output. What has been copied so far is a whole number of periods.
        let (from, end) = (out.len() - recent[0], out.len() + length);
        while out.len() < end {
            out.extend_from_within(from..out.len().min(from + end - out.len()));
        }
    }
    Ok(())
}

#[inline]
fn distance(bits: &mut Bits, slot: usize, low_bits: Option<&Code>) -> Result<usize> {
    let extra = slot as u32 / 2 - 1;
    let rest = match low_bits {
        Some(code) if extra >= 3 => bits.read(extra - 3) << 3 | code.read(bits)?,
        _ => bits.read(extra),
    };
    Ok(((2 + slot % 2) << extra) + rest - 2)
}
