//! Literals and matches, split into the symbols that LZX codes.

use crate::xnb::lzx::format::{ALIGNED_SYMBOLS, LENGTH_SYMBOLS, LITERALS, MAIN_SYMBOLS, MIN_MATCH};

/// A match of this length or more has a length symbol.
const LONG_MATCH: usize = MIN_MATCH + 7;

#[derive(Clone, Copy)]
pub(super) struct Token {
    main: u16,
    /// The bits of the offset that its slot leaves open.
    footer: u16,
    pub(super) footer_bits: u8,
    length: u8,
}

impl Token {
    #[inline]
    pub(super) fn literal(byte: u8) -> Self {
        Self { main: byte.into(), footer: 0, footer_bits: 0, length: 0 }
    }

    /// A match. Offsets 0 to 2 stand for the recent distances, and any other is the distance plus 2.
    #[inline]
    pub(super) fn repeat(length: usize, offset: usize) -> Self {
        let footer_bits = (offset | 2).ilog2() as usize - 1;
        let slot = 2 * footer_bits + (offset >> footer_bits);
        Self {
            main: (LITERALS + 8 * slot + length.min(LONG_MATCH) - MIN_MATCH) as u16,
            footer: (offset & ((1 << footer_bits) - 1)) as u16,
            footer_bits: footer_bits as u8,
            length: (length - MIN_MATCH) as u8,
        }
    }

    #[inline]
    pub(super) fn main_symbol(self) -> usize {
        self.main.into()
    }

    #[inline]
    pub(super) fn length_symbol(self) -> Option<usize> {
        usize::from(self.length).checked_sub(LONG_MATCH - MIN_MATCH)
    }

    #[inline]
    pub(super) fn footer(self) -> usize {
        self.footer.into()
    }

    /// The footer's low three bits, which an aligned block codes. In pixels and samples they are nearly always the same.
    #[inline]
    pub(super) fn aligned_symbol(self) -> Option<usize> {
        (self.footer_bits >= 3).then_some(self.footer() % ALIGNED_SYMBOLS)
    }
}

/// How often each symbol occurs.
pub(super) struct Counts {
    pub(super) main: [u32; MAIN_SYMBOLS],
    pub(super) lengths: [u32; LENGTH_SYMBOLS],
    pub(super) aligned: [u32; ALIGNED_SYMBOLS],
}

impl Counts {
    pub(super) fn of(tokens: &[Token]) -> Self {
        let mut counts = Self { main: [0; _], lengths: [0; _], aligned: [0; _] };
        for token in tokens {
            counts.main[token.main_symbol()] += 1;
            if let Some(symbol) = token.length_symbol() {
                counts.lengths[symbol] += 1;
            }
            if let Some(symbol) = token.aligned_symbol() {
                counts.aligned[symbol] += 1;
            }
        }
        counts
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self {
            main: std::array::from_fn(|symbol| self.main[symbol] + other.main[symbol]),
            lengths: std::array::from_fn(|symbol| self.lengths[symbol] + other.lengths[symbol]),
            aligned: std::array::from_fn(|symbol| self.aligned[symbol] + other.aligned[symbol]),
        }
    }
}
