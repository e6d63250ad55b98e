//! Taking an Ogg file apart. One may hold streams side by side, such as sound and a cover, and several such
//! links one after another. Games play only a file with a single Vorbis stream.

const MARK: &[u8] = b"OggS";
/// A page's header ends with the number of its segments, whose sizes follow.
const HEADER_SIZE: usize = 27;
const FIRST_OF_STREAM: u8 = 2;
const LAST_OF_STREAM: u8 = 4;
/// How the first packet starts in each codec for sound.
const SOUND_CODECS: [&[u8]; 4] = [b"\x01vorbis", b"OpusHead", b"\x7FFLAC", b"Speex   "];

/// One stream of sound, as an Ogg file of its own.
pub(super) struct Stream {
    serial: [u8; 4],
    pub(super) file: Vec<u8>,
    /// Whether its last page is there.
    pub(super) is_ended: bool,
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
    body: &'a [u8],
}

impl<'a> Page<'a> {
    fn at_start_of(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_SIZE>().filter(|_| bytes.starts_with(MARK))?;
        let (sizes, rest) = rest.split_at_checked(header[HEADER_SIZE - 1].into())?;
        let body = rest.get(..sizes.iter().map(|&size| usize::from(size)).sum())?;
        let whole = &bytes[..HEADER_SIZE + sizes.len() + body.len()];
        Some(Self { whole, flags: header[5], serial: *header[14..].first_chunk()?, body })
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
            sound.streams.push(Stream { serial: page.serial, file: Vec::new(), is_ended: false });
        }
        if let Some(stream) = sound.streams.last_mut().filter(|stream| stream.serial == page.serial) {
            stream.file.extend_from_slice(page.whole);
            stream.is_ended = page.flags & LAST_OF_STREAM != 0;
        }
    }
    sound
}
