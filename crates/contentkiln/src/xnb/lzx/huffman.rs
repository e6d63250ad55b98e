//! Canonical Huffman codes, and LZX's way of sending their lengths.

use super::bits::Bits;
use super::format::PRETREE_SYMBOLS;

const LONGEST: u32 = 16;
/// Codes up to this long take one look-up.
const QUICK: u32 = 10;
const BAD_CODE: &str = "a code is not in its table";

#[derive(Default)]
pub(super) struct Code {
    /// The symbol and its length for each start of `QUICK` bits. The longer codes lie past its end.
    quick: Vec<(u16, u8)>,
    /// In the order of their codes.
    symbols: Vec<u16>,
    /// For each length from 1, how many codes have it.
    counts: [u32; LONGEST as usize],
}

impl Code {
    pub(super) fn new(lengths: &[u8]) -> Result<Self, &'static str> {
        let mut symbols: Vec<u16> =
            (0..).zip(lengths).filter(|(_, length)| **length > 0).map(|(symbol, _)| symbol).collect();
        symbols.sort_by_key(|&symbol| lengths[usize::from(symbol)]);
        let (mut quick, mut counts, mut used) = (Vec::with_capacity(1 << QUICK), [0; LONGEST as usize], 0);
        for &symbol in &symbols {
            let length = lengths[usize::from(symbol)];
            counts[usize::from(length) - 1] += 1;
            used += 1 << (LONGEST - u32::from(length));
            if used > 1 << LONGEST {
                return Err("a table has more codes than fit");
            }
            if u32::from(length) <= QUICK {
                quick.resize(used >> (LONGEST - QUICK), (symbol, length));
            }
        }
        Ok(Self { quick, symbols, counts })
    }

    #[inline]
    pub(super) fn read(&self, bits: &mut Bits) -> Result<usize, &'static str> {
        let next = bits.peek();
        let (symbol, length) = match self.quick.get(next as usize >> (LONGEST - QUICK)) {
            Some(&found) => found,
            None => self.search(next).ok_or(BAD_CODE)?,
        };
        bits.skip(length.into());
        Ok(symbol.into())
    }

    fn search(&self, next: u32) -> Option<(u16, u8)> {
        let (mut first_code, mut first_symbol) = (0, 0);
        for (length, count) in (1..=LONGEST).zip(self.counts) {
            let rank = (next >> (LONGEST - length)) - first_code;
            if rank < count {
                return Some((self.symbols[(first_symbol + rank) as usize], length as u8));
            }
            (first_code, first_symbol) = ((first_code + count) << 1, first_symbol + count);
        }
        None
    }
}

/// Reads new code lengths, which are sent as differences from the last block's.
pub(super) fn update_lengths(bits: &mut Bits, lengths: &mut [u8]) -> Result<(), &'static str> {
    let pretree = Code::new(&[(); PRETREE_SYMBOLS].map(|()| bits.read(4) as u8))?;
    let changed = |old: u8, step: usize| match step {
        0..=16 => Ok((old + 17 - step as u8) % 17),
        _ => Err(BAD_CODE),
    };
    let mut rest = lengths;
    while let Some(&old) = rest.first() {
        let (run, length) = match pretree.read(bits)? {
            17 => (bits.read(4) + 4, 0),
            18 => (bits.read(5) + 20, 0),
            19 => (bits.read(1) + 4, changed(old, pretree.read(bits)?)?),
            step => (1, changed(old, step)?),
        };
        let (filled, after) = rest.split_at_mut(run.min(rest.len()));
        filled.fill(length);
        rest = after;
    }
    Ok(())
}
