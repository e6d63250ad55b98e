//! Numbers, packed samples and runs in a file's bytes.

use contentkiln::Result;

use super::cut_short;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Endian {
    Little,
    Big,
}

impl Endian {
    pub(super) fn number(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        match self {
            Self::Little => bytes.iter().rev().fold(0, append),
            Self::Big => bytes.iter().fold(0, append),
        }
    }

    /// One of a row's samples. Those that are not whole bytes are packed from the highest bit down.
    pub(super) fn sample(self, row: &[u8], index: usize, bits: usize) -> u64 {
        let (start, end) = (index * bits, (index + 1) * bits);
        let bytes = &row[start / 8..end.div_ceil(8)];
        if bits.is_multiple_of(8) {
            return self.number(bytes);
        }
        Self::Big.number(bytes) >> (end.next_multiple_of(8) - end) & ((1 << bits) - 1)
    }
}

/// What is still to be read of a file.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) rest: &'a [u8],
    pub(super) endian: Endian,
    /// As errors name it.
    format: &'static str,
}

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8], endian: Endian, format: &'static str) -> Self {
        Self { rest: bytes, endian, format }
    }

    /// The input that starts so many bytes further on.
    pub(super) fn after(mut self, count: usize) -> Result<Self> {
        self.take(count).map(|_| self)
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| cut_short(self.format))
    }

    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub(super) fn number(&mut self, bytes: usize) -> Result<usize> {
        Ok(self.endian.number(self.take(bytes)?) as usize)
    }

    /// Numbers that take so many bytes each.
    pub(super) fn fields<const COUNT: usize>(&mut self, mut sizes: [usize; COUNT]) -> Result<[usize; COUNT]> {
        for field in &mut sizes {
            *field = self.number(*field)?;
        }
        Ok(sizes)
    }

    /// Apple's run-length code, until it has given `length` bytes.
    pub(super) fn packbits(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            match self.number(1)? {
                128 => {}
                code @ ..128 => bytes.extend(self.take(code + 1)?),
                code => bytes.resize(bytes.len() + 257 - code, self.byte()?),
            }
        }
        bytes.truncate(length);
        Ok(bytes)
    }
}
