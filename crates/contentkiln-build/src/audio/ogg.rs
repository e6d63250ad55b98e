//! Taking an Ogg file apart. One may hold streams side by side, such as sound and a cover, and several such
//! links one after another. Games play only a file with a single Vorbis stream.

use std::ops::Range;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

const MARK: &[u8] = b"OggS";
/// A page's header ends with the number of its segments, whose sizes follow.
const HEADER_SIZE: usize = 27;
const CHECKSUM: Range<usize> = 22..26;
const FIRST_OF_STREAM: u8 = 2;
const LAST_OF_STREAM: u8 = 4;
/// How the first packet starts in each codec for sound.
const SOUND_CODECS: [&[u8]; 4] = [b"\x01vorbis", b"OpusHead", b"\x7FFLAC", b"Speex   "];

/// One stream of sound, as an Ogg file of its own.
#[derive(Default)]
pub(super) struct Stream {
    serial: [u8; 4],
    pub(super) file: Vec<u8>,
    /// Whether its last page is there.
    is_ended: bool,
    has_samples: bool,
    next_page: u32,
    /// Whether a page before the last is missing or damaged, which decoders pass over in silence.
    has_gap: bool,
}

impl Stream {
    pub(super) fn is_whole(&self) -> bool {
        self.is_ended && !self.has_gap
    }

    pub(super) fn has_gap(&self) -> bool {
        self.has_gap
    }
}

#[derive(Default)]
pub(super) struct Sound {
    /// The first stream of sound in each link.
    pub(super) streams: Vec<Stream>,
    /// Whether a link has a second one.
    pub(super) has_others: bool,
}

struct Page<'a> {
    whole: &'a [u8],
    flags: u8,
    serial: [u8; 4],
    number: u32,
    /// How many frames there are up to its end.
    position: i64,
    body: &'a [u8],
}

impl<'a> Page<'a> {
    fn at_start_of(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_SIZE>().filter(|_| bytes.starts_with(MARK))?;
        let (sizes, rest) = rest.split_at_checked(header[HEADER_SIZE - 1].into())?;
        let body = rest.get(..sizes.iter().map(|&size| usize::from(size)).sum())?;
        let whole = &bytes[..HEADER_SIZE + sizes.len() + body.len()];
        let number = u32::from_le_bytes(*header[18..].first_chunk()?);
        let position = i64::from_le_bytes(*header[6..].first_chunk()?);
        Some(Self { whole, flags: header[5], serial: *header[14..].first_chunk()?, number, position, body })
    }

    fn is_intact(&self) -> bool {
        let mut checksum = Crc32::new(0);
        for part in [&self.whole[..CHECKSUM.start], &[0; 4], &self.whole[CHECKSUM.end..]] {
            checksum.process_buf_bytes(part);
        }
        checksum.crc().to_le_bytes() == self.whole[CHECKSUM]
    }
}

/// Bytes that are in no page, such as tags that a music player added, are left out.
pub(super) fn sound_in(mut file: &[u8]) -> Sound {
    let mut sound = Sound::default();
    // A link opens with the first pages of all its streams.
    let mut link_has_sound = false;
    while !file.is_empty() {
        let Some(page) = Page::at_start_of(file) else {
            file = &file[1..];
            continue;
        };
        file = &file[page.whole.len()..];
        if page.flags & FIRST_OF_STREAM == 0 {
            link_has_sound = false;
        } else if SOUND_CODECS.iter().any(|codec| page.body.starts_with(codec)) {
            if link_has_sound {
                sound.has_others = true;
                continue;
            }
            link_has_sound = true;
            sound.streams.push(Stream { serial: page.serial, next_page: page.number, ..Stream::default() });
        }
        if let Some(stream) = sound.streams.last_mut().filter(|stream| stream.serial == page.serial) {
            stream.file.extend_from_slice(page.whole);
            // A recording of a broadcast joins it after the headers, at any page.
            let is_in_order = page.number == stream.next_page || !stream.has_samples;
            stream.has_gap |= !is_in_order || !page.is_intact();
            stream.has_samples |= page.position > 0;
            stream.next_page = page.number.wrapping_add(1);
            stream.is_ended = page.flags & LAST_OF_STREAM != 0;
        }
    }
    sound
}
