//! Writing bits in LZX's order: little-endian 16-bit words, each filled from its top bit down.

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    /// The low `count` bits are not written yet.
    buffer: u64,
    count: u32,
}

impl BitWriter {
    /// Writes a value of up to 32 bits.
    #[inline]
    pub(super) fn write(&mut self, value: usize, count: u32) {
        self.buffer = self.buffer << count | value as u64;
        self.count += count;
        if self.count >= 32 {
            self.count -= 32;
            let words = (self.buffer >> self.count) as u32;
            self.bytes.extend_from_slice(&words.rotate_left(16).to_le_bytes());
        }
    }

    /// Fills the last word with zeros, and gives what was written.
    pub(super) fn finish(mut self) -> Vec<u8> {
        let size = self.bytes.len() + 2 * self.count.div_ceil(16) as usize;
        self.write(0, 32 - self.count);
        self.bytes.truncate(size);
        self.bytes
    }
}
