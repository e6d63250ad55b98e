//! Finding earlier copies of the bytes at a position, through hash tables.

use crate::xnb::lzx::format::WINDOW_SIZE;

/// The farthest that XNA's own files were seen to reach, though the format allows five bytes more.
const MAX_DISTANCE: usize = WINDOW_SIZE - 8;
/// A colour without its alpha.
const SHORT_KEY: usize = 3;
/// Two pixels, which tell places apart even in a picture of few colours.
const LONG_KEY: usize = 8;
const HASHES: usize = 1 << 16;

/// Bytes that were seen before.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub(super) length: usize,
    pub(super) distance: usize,
}

/// Positions are kept modulo the window's size, so that the tables stay in the processor's cache. One that has left
/// the window then passes for a later one, which is harmless, since every candidate's bytes are compared.
pub(super) struct Matcher {
    /// The latest frame, behind at least a window of what came before. Positions count from its start.
    data: Vec<u8>,
    /// The latest position for each hash of a short key.
    short: Box<[u16; HASHES]>,
    /// The same for long keys.
    long: Box<[u16; HASHES]>,
    /// For each position, how far back the last one with the same long hash is.
    links: Box<[u16; WINDOW_SIZE]>,
    /// The first position that is not in the tables yet.
    next: usize,
}

impl Matcher {
    pub(super) fn new() -> Self {
        Self { data: Vec::new(), short: zeros(), long: zeros(), links: zeros(), next: 0 }
    }

    pub(super) fn data(&self) -> &[u8] {
        &self.data
    }

    /// Adds a frame, and gives its position.
    pub(super) fn push(&mut self, frame: &[u8]) -> usize {
        // Dropping a whole window leaves the tables right.
        if self.data.len() >= 2 * WINDOW_SIZE {
            self.data.drain(..WINDOW_SIZE);
            self.next -= WINDOW_SIZE;
        }
        self.data.extend_from_slice(frame);
        self.data.len() - frame.len()
    }

    /// Leaves the positions before `position` out of the tables, if they are not in yet.
    pub(super) fn skip_to(&mut self, position: usize) {
        self.next = self.next.max(position);
    }

    /// Puts the positions before `end` in the tables.
    #[inline]
    pub(super) fn advance(&mut self, end: usize) {
        // A frame's last positions wait for the next frame.
        for (position, &bytes) in (self.next..end).zip(self.data[self.next..].array_windows()) {
            self.short[hash(bytes, SHORT_KEY)] = position as u16;
            let previous = std::mem::replace(&mut self.long[hash(bytes, LONG_KEY)], position as u16);
            self.links[position % WINDOW_SIZE] = (position as u16).wrapping_sub(previous);
            self.next = position + 1;
        }
    }

    /// The nearest match for `wanted`, which is at `position`.
    #[inline]
    pub(super) fn nearest(&self, position: usize, wanted: &[u8]) -> Option<Repeat> {
        let latest = self.short[hash(*self.data[position..].first_chunk()?, SHORT_KEY)];
        let distance = usize::from((position as u16).wrapping_sub(latest));
        if !is_in_reach(distance, position) {
            return None;
        }
        let length = common_length(&self.data[position - distance..], wanted);
        (length >= SHORT_KEY).then_some(Repeat { length, distance })
    }

    /// The nearest long match of over `length` bytes. Each candidate uses up one of the `tries`.
    #[inline]
    pub(super) fn longer(&self, position: usize, wanted: &[u8], length: usize, tries: &mut usize) -> Option<Repeat> {
        // Such a match holds the byte behind `length`, so the key that ends with that byte will do as well as the
        // first. Its chain is far shorter, since in a picture the first key is often the background.
        let length = length.max(LONG_KEY - 1);
        let last = *wanted.get(length)?;
        let key = position + length + 1 - LONG_KEY;
        let latest = self.long[hash(*self.data[key..].first_chunk()?, LONG_KEY)];
        let mut distance = usize::from((key as u16).wrapping_sub(latest));
        while *tries > 0 && is_in_reach(distance, position) {
            *tries -= 1;
            let earlier = &self.data[position - distance..];
            if earlier[length] == last {
                let common = common_length(earlier, wanted);
                if common > length {
                    return Some(Repeat { length: common, distance });
                }
            }
            distance += usize::from(self.links[(key - distance) % WINDOW_SIZE]);
        }
        None
    }
}

/// A table of a known size, which needs no checks of its bounds. It is never on the stack.
fn zeros<const N: usize>() -> Box<[u16; N]> {
    vec![0; N].try_into().expect("the sizes are equal")
}

/// The hash of the first `key_size` bytes.
#[inline]
fn hash(bytes: [u8; 8], key_size: usize) -> usize {
    let key = u64::from_le_bytes(bytes) << (64 - 8 * key_size);
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HASHES.ilog2())) as usize
}

#[inline]
fn is_in_reach(distance: usize, position: usize) -> bool {
    distance > 0 && distance <= MAX_DISTANCE.min(position)
}

/// How many bytes of `wanted` are at the start of `earlier`, which is at least as long.
#[inline]
pub(super) fn common_length(earlier: &[u8], wanted: &[u8]) -> usize {
    let mut length = 0;
    for (left, right) in earlier.as_chunks::<8>().0.iter().zip(wanted.as_chunks::<8>().0) {
        let difference = u64::from_le_bytes(*left) ^ u64::from_le_bytes(*right);
        if difference != 0 {
            return length + difference.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + earlier[length..].iter().zip(&wanted[length..]).take_while(|(left, right)| left == right).count()
}
