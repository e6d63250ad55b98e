//! Taking an Ogg file apart. One may hold streams side by side, such as sound and a cover, and several such
//! links one after another. Games play only a file with a single Vorbis stream.

#[cfg(feature = "vorbis")]
pub(super) mod framing;
mod page;

use std::ops::Range;

use contentkiln::Result;

use self::page::{FIRST_OF_STREAM, LAST_OF_STREAM, Page};
use super::input::{Input, STEP};

/// How the first packet starts in each codec for sound.
const SOUND_CODECS: [&[u8]; 4] = [b"\x01vorbis", b"OpusHead", b"\x7FFLAC", b"Speex   "];

/// One stream of sound.
#[derive(Default)]
pub(super) struct Stream {
    serial: [u8; 4],
    /// Where its pages are.
    ranges: Vec<Range<usize>>,
    /// Whether its last page is there.
    is_ended: bool,
    has_samples: bool,
    next_page: u32,
    /// Whether a page before the last is missing or damaged, which decoders pass over in silence.
    has_gap: bool,
}

impl Stream {
    /// The stream as an Ogg file of its own, given the file that it was found in.
    pub(super) fn alone(&self, file: &Input) -> Input {
        file.join(&self.ranges)
    }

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

/// Bytes that are in no page, such as tags that a music player added, are left out.
pub(super) fn sound_in(file: &Input) -> Result<Sound> {
    let mut sound = Sound::default();
    // A link opens with the first pages of all its streams.
    let mut link_has_sound = false;
    for_each_page(file, |page, range| {
        if page.flags & FIRST_OF_STREAM == 0 {
            link_has_sound = false;
        } else if SOUND_CODECS.iter().any(|codec| page.body().starts_with(codec)) {
            if link_has_sound {
                sound.has_others = true;
                return;
            }
            link_has_sound = true;
            sound.streams.push(Stream { serial: page.serial, next_page: page.number, ..Stream::default() });
        }
        if let Some(stream) = sound.streams.last_mut().filter(|stream| stream.serial == page.serial) {
            match stream.ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => stream.ranges.push(range),
            }
            // A recording of a broadcast joins it after the headers, at any page.
            let is_in_order = page.number == stream.next_page || !stream.has_samples;
            stream.has_gap |= !is_in_order || !page.is_intact();
            stream.has_samples |= page.position > 0;
            stream.next_page = page.number.wrapping_add(1);
            stream.is_ended = page.flags & LAST_OF_STREAM != 0;
        }
    })?;
    Ok(sound)
}

fn for_each_page(file: &Input, mut visit: impl FnMut(&Page, Range<usize>)) -> Result<()> {
    let mut start = 0;
    while start < file.len() {
        let bytes = file.read(start, STEP + page::MAX_SIZE)?;
        let mut at = 0;
        while at < STEP.min(bytes.len()) {
            let Some(page) = Page::at_start_of(&bytes[at..]) else {
                at += 1;
                continue;
            };
            visit(&page, start + at..start + at + page.whole.len());
            at += page.whole.len();
        }
        start += at;
    }
    Ok(())
}
