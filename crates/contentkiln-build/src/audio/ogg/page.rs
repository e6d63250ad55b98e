//! The pages that an Ogg file is made of.

use std::ops::Range;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

pub(super) const MARK: &[u8] = b"OggS";
/// A page's header ends with the number of its segments, whose sizes follow.
const HEADER_SIZE: usize = 27;
/// The most segments in a page, and the most bytes in a segment.
pub(super) const FULL: usize = 255;
pub(super) const MAX_SIZE: usize = HEADER_SIZE + FULL + FULL * FULL;
pub(super) const CHECKSUM: Range<usize> = 22..26;
pub(super) const FIRST_OF_STREAM: u8 = 2;
pub(super) const LAST_OF_STREAM: u8 = 4;

pub(super) struct Page<'a> {
    pub(super) whole: &'a [u8],
    pub(super) flags: u8,
    pub(super) serial: [u8; 4],
    pub(super) number: u32,
    /// How many frames there are up to its end.
    pub(super) position: i64,
    pub(super) segment_sizes: &'a [u8],
}

impl<'a> Page<'a> {
    pub(super) fn at_start_of(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_SIZE>().filter(|_| bytes.starts_with(MARK))?;
        let segment_sizes = rest.get(..header[HEADER_SIZE - 1].into())?;
        let body_size: usize = segment_sizes.iter().map(|&size| usize::from(size)).sum();
        let whole = bytes.get(..HEADER_SIZE + segment_sizes.len() + body_size)?;
        let number = u32::from_le_bytes(*header[18..].first_chunk()?);
        let position = i64::from_le_bytes(*header[6..].first_chunk()?);
        Some(Self { whole, flags: header[5], serial: *header[14..].first_chunk()?, number, position, segment_sizes })
    }

    pub(super) fn body(&self) -> &'a [u8] {
        &self.whole[HEADER_SIZE + self.segment_sizes.len()..]
    }

    pub(super) fn is_intact(&self) -> bool {
        checksum(self.whole) == self.whole[CHECKSUM]
    }
}

pub(super) fn checksum(page: &[u8]) -> [u8; 4] {
    let mut checksum = Crc32::new(0);
    for part in [&page[..CHECKSUM.start], &[0; 4], &page[CHECKSUM.end..]] {
        checksum.process_buf_bytes(part);
    }
    checksum.crc().to_le_bytes()
}
