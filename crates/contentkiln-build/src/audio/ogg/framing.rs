//! From the pages of a lone stream to its packets, and back.

use super::page::{self, CHECKSUM, FIRST_OF_STREAM, FULL, LAST_OF_STREAM, MARK, Page};

/// Usually random, to tell apart the streams of one file. There is only one.
const SERIAL: u32 = 1;
/// A page has enough once it has this many bytes, as in libogg, or this many segments.
const PAGE_SIZE: usize = 4096;
const PAGE_SEGMENTS: usize = 200;

/// The whole packets of a stream that is not damaged.
pub(in crate::audio) fn packets_in(mut stream: &[u8]) -> Vec<Vec<u8>> {
    let (mut packets, mut packet) = (Vec::new(), Vec::new());
    while let Some(page) = Page::at_start_of(stream) {
        stream = &stream[page.whole.len()..];
        let mut body = page.body();
        for &size in page.segment_sizes {
            let (segment, rest) = body.split_at(size.into());
            packet.extend_from_slice(segment);
            body = rest;
            if segment.len() < FULL {
                packets.push(std::mem::take(&mut packet));
            }
        }
    }
    packets
}

#[derive(Default)]
pub(in crate::audio) struct Writer {
    file: Vec<u8>,
    pages: u32,
    /// Of the page that is being filled.
    segment_sizes: Vec<u8>,
    body: Vec<u8>,
    position: u64,
}

impl Writer {
    /// Makes room for a file of `size` bytes if there is any, since growing it would hold it twice.
    pub(in crate::audio) fn reserve(&mut self, size: usize) {
        _ = self.file.try_reserve_exact(size);
    }

    /// Adds a packet that fits on a page, and after which a decoder has given `position` frames.
    pub(in crate::audio) fn push(&mut self, packet: &[u8], position: usize) {
        let full_segments = packet.len() / FULL;
        assert!(full_segments < FULL, "libvorbis's packets have a few kilobytes at most");
        if self.segment_sizes.len() + full_segments >= FULL {
            self.end_page();
        }
        self.segment_sizes.extend(std::iter::repeat_n(FULL as u8, full_segments));
        self.segment_sizes.push((packet.len() % FULL) as u8);
        self.body.extend_from_slice(packet);
        self.position = position as u64;
    }

    /// Whether the page should end soon. It still has room for a few packets.
    pub(in crate::audio) fn has_enough(&self) -> bool {
        self.body.len() >= PAGE_SIZE || self.segment_sizes.len() >= PAGE_SEGMENTS
    }

    pub(in crate::audio) fn end_page(&mut self) {
        self.write_page(if self.pages == 0 { FIRST_OF_STREAM } else { 0 });
    }

    pub(in crate::audio) fn finish(mut self) -> Vec<u8> {
        self.write_page(LAST_OF_STREAM);
        self.file
    }

    fn write_page(&mut self, flags: u8) {
        const VERSION: u8 = 0;
        let parts: [&[u8]; 9] = [
            MARK,
            &[VERSION, flags],
            &self.position.to_le_bytes(),
            &SERIAL.to_le_bytes(),
            &self.pages.to_le_bytes(),
            &[0; CHECKSUM.end - CHECKSUM.start],
            &[self.segment_sizes.len() as u8],
            &self.segment_sizes,
            &self.body,
        ];
        let mut page = parts.concat();
        let checksum = page::checksum(&page);
        page[CHECKSUM].copy_from_slice(&checksum);
        self.file.extend(page);
        self.pages += 1;
        self.segment_sizes.clear();
        self.body.clear();
    }
}
