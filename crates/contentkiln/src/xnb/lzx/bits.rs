//! LZX's bit order: little-endian 16-bit words, each read from its top bit down.

/// Reads zeros past the end, so that the hot loop checks nothing; [`Bits::is_overrun`] tells afterwards.
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The next bits, from the top down.
    buffer: u64,
    count: u32,
}

impl<'a> Bits<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0, buffer: 0, count: 0 }
    }

    /// The next 16 bits.
    #[inline]
    pub(super) fn peek(&mut self) -> u32 {
        while self.count <= 32 {
            let word = self.bytes.get(self.position..).and_then(<[u8]>::first_chunk).copied().unwrap_or_default();
            self.buffer |= u64::from(u16::from_le_bytes(word)) << (48 - self.count);
            self.count += 16;
            self.position += 2;
        }
        (self.buffer >> 48) as u32
    }

    #[inline]
    pub(super) fn skip(&mut self, count: u32) {
        self.buffer <<= count;
        self.count -= count;
    }

    /// Reads up to 16 bits.
    #[inline]
    pub(super) fn read(&mut self, count: u32) -> usize {
        let bits = self.peek() >> (16 - count);
        self.skip(count);
        bits as usize
    }

    /// Skips to the next word, or over a whole one if this is the start of one.
    pub(super) fn pad(&mut self) {
        self.read(if self.count.is_multiple_of(16) { 16 } else { self.count % 16 });
        self.position -= self.count as usize / 8;
        (self.buffer, self.count) = (0, 0);
    }

    /// Reads whole bytes, after [`Bits::pad`] or at the start of a frame.
    pub(super) fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        let bytes = self.bytes.get(self.position..self.position + count)?;
        self.position += count;
        Some(bytes)
    }

    pub(super) fn is_overrun(&self) -> bool {
        self.position - self.count as usize / 8 > self.bytes.len()
    }
}
