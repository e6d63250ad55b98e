//! A sound file of any kind, told by its contents, and the way to its samples.
//!
//! MGCB gives every sound to FFmpeg. So does this, with any that its own decoders cannot read.

use contentkiln::{Error, ErrorKind, Result};

use super::pcm::{self, Pcm};
use super::{ffmpeg, ogg, packets, wav};
use crate::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Holding PCM, floats or ADPCM.
    Wav,
    /// Holding A-law or µ-law.
    TelephoneWav,
    /// Holding any other codec, or damaged.
    RareWav,
    Aiff,
    Ogg,
    Flac,
    /// MP3, or one of the two layers before it.
    Mpeg,
    Asf,
    Mp4,
    Unknown,
}

impl Kind {
    fn of(file: &[u8]) -> Self {
        match file {
            _ if wav::is_wav(file) => match wav::format_of(file) {
                Ok(format) if Pcm::decodes(&format) => Self::Wav,
                Ok(format) if [wav::A_LAW, wav::MU_LAW].contains(&format.tag) => Self::TelephoneWav,
                _ => Self::RareWav,
            },
            [b'F', b'O', b'R', b'M', _, _, _, _, b'A', b'I', b'F', ..] => Self::Aiff,
            [b'O', b'g', b'g', b'S', ..] => Self::Ogg,
            [b'f', b'L', b'a', b'C', ..] => Self::Flac,
            [0x30, 0x26, 0xB2, 0x75, ..] => Self::Asf,
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => Self::Mp4,
            _ if packets::has_mpeg_frames(file) => Self::Mpeg,
            _ => Self::Unknown,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Wav | Self::TelephoneWav | Self::RareWav => "WAV",
            Self::Aiff => "AIFF",
            Self::Ogg => "Ogg",
            Self::Flac => "FLAC",
            Self::Mpeg => "MP3",
            Self::Asf => "WMA",
            Self::Mp4 => "AAC",
            Self::Unknown => "this kind of file",
        }
    }

    pub(super) fn unreadable(self, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("the {} data cannot be read: {cause}", self.name()))
    }
}

/// A sound file, still encoded, since a processor can often keep its data as it is.
pub(super) struct Audio {
    pub(super) kind: Kind,
    file: Vec<u8>,
    /// The size of the ID3 tags that the file starts with.
    tags_size: usize,
}

impl Audio {
    pub(super) fn new(mut file: Vec<u8>) -> Result<Self> {
        if file.is_empty() {
            return Err(Error::new("the file is empty"));
        }
        if wav::format_of(&file).is_ok_and(|format| [wav::MPEG, wav::MP3].contains(&format.tag)) {
            file = wav::read(file)?.sound.samples.into_vec();
        }
        let tags_size = tags_size(&file);
        Ok(Self { kind: Kind::of(&file[tags_size..]), file, tags_size })
    }

    /// The file without the tags in front, which taggers put on any kind.
    pub(super) fn body(&self) -> &[u8] {
        &self.file[self.tags_size..]
    }

    pub(super) fn into_file(self) -> Vec<u8> {
        self.file
    }

    /// The samples of a file of kind [`Kind::Wav`], as they are stored.
    pub(super) fn into_wav(mut self, warnings: &mut Vec<Diagnostic>) -> Result<wav::Wav> {
        self.file.drain(..self.tags_size);
        let wav = wav::read(self.file)?;
        if wav.is_cut_short {
            warnings.push(cut_short());
        } else if wav.has_stray_samples {
            let warning =
                damage("the file goes on after the samples that its header counts; the rest is left out, as in MGCB");
            warnings.push(warning);
        }
        Ok(wav)
    }

    pub(super) fn decode(self, warnings: &mut Vec<Diagnostic>) -> Result<Pcm> {
        match self.kind {
            Kind::Wav => Pcm::decode(&self.into_wav(warnings)?.sound)?,
            Kind::Ogg => decode_ogg(self.body(), warnings)?,
            Kind::Flac => decode_flac(self.body(), warnings)?,
            kind => decode_stream(kind, self.body(), warnings)?,
        }
        .not_empty()
    }
}

fn tags_size(file: &[u8]) -> usize {
    const HEADER_SIZE: usize = 10;
    const HAS_FOOTER: u8 = 0x10;
    let mut end = 0;
    while let Some(&[b'I', b'D', b'3', _, _, flags, ref size @ ..]) = file[end..].first_chunk::<HEADER_SIZE>() {
        let size = size.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7F));
        let next = end + HEADER_SIZE + size + if flags & HAS_FOOTER == 0 { 0 } else { HEADER_SIZE };
        if next > file.len() {
            break;
        }
        end = next;
    }
    end
}

/// Its links one after another, each in the rate and channels of the first.
fn decode_ogg(file: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Pcm> {
    let sound = ogg::sound_in(file);
    let Some((first, rest)) = sound.streams.split_first() else { return decode_stream(Kind::Ogg, file, warnings) };
    if sound.has_others {
        let warning = Diagnostic::warning("the file has several sound tracks, and only the first is used");
        warnings.push(warning.with_code("sound-track-dropped"));
    }
    if sound.streams.iter().any(ogg::Stream::has_gap) {
        warnings.push(damage("a part of the file is missing or damaged, so the sound has a gap"));
    }
    let mut whole = decode_stream(Kind::Ogg, &first.file, warnings)?;
    for stream in rest {
        whole.append(decode_stream(Kind::Ogg, &stream.file, warnings)?)?;
    }
    Ok(whole)
}

/// Files that were joined play one after another, each in the rate and channels of the first.
fn decode_flac(file: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Pcm> {
    // The marker is always followed by a STREAMINFO block of 34 bytes, which may be marked as the last block.
    let is_header = |&at: &usize| at > 0 && matches!(file[at + 4..], [0 | 0x80, 0, 0, 34, ..]);
    let mut starts = memchr::memmem::find_iter(file, b"fLaC").filter(is_header).peekable();
    let mut whole = decode_stream(Kind::Flac, &file[..starts.peek().copied().unwrap_or(file.len())], warnings)?;
    while let Some(start) = starts.next() {
        let end = starts.peek().copied().unwrap_or(file.len());
        whole.append(decode_stream(Kind::Flac, &file[start..end], warnings)?)?;
    }
    Ok(whole)
}

fn decode_stream(kind: Kind, file: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Pcm> {
    let with_ffmpeg = || ffmpeg::decode(file, kind.name());
    let own_error = match kind {
        Kind::Asf | Kind::Mp4 => return with_ffmpeg(),
        Kind::Unknown => Error::new("this is not a sound file of a known kind").with_kind(ErrorKind::Unsupported),
        Kind::Wav | Kind::RareWav => match wav::read(file.to_vec()).and_then(|wav| Pcm::decode(&wav.sound)) {
            Ok(pcm) => return Ok(pcm),
            Err(error) => error,
        },
        Kind::TelephoneWav | Kind::Aiff | Kind::Ogg | Kind::Flac | Kind::Mpeg => match packets::decode(kind, file) {
            Ok((pcm, findings)) => {
                if findings.is_cut_short {
                    warnings.push(cut_short());
                }
                return Ok(pcm);
            }
            Err(error) if error.code() == pcm::TOO_LONG => return Err(error),
            Err(error) => error,
        },
    };
    match with_ffmpeg().and_then(Pcm::not_empty) {
        Ok(pcm) if own_error.kind() == ErrorKind::Unsupported => Ok(pcm),
        Ok(pcm) => {
            warnings.push(damage(&format!("{}; FFmpeg has read what it could", own_error.message())));
            Ok(pcm)
        }
        Err(error) if error.code() == pcm::TOO_LONG => Err(error),
        Err(error) if error.code() == ffmpeg::MISSING => {
            Err(own_error
                .with_hint(format!("`ffmpeg` may read it, but is not on the PATH; {}", ffmpeg::HOW_TO_INSTALL)))
        }
        Err(_) => Err(own_error),
    }
}

fn cut_short() -> Diagnostic {
    damage("the file ends before its samples do, so the sound is shorter than its header says")
}

fn damage(message: &str) -> Diagnostic {
    Diagnostic::warning(message)
        .with_code("sound-damaged")
        .with_hint("if it sounds right, save it again from a sound editor")
}
