//! A sound file of any kind, told by its contents, and the way to its samples.

use std::io::{Cursor, ErrorKind};

use contentkiln::{Error, Result};
use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error as DecoderError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::pcm::{self, Pcm};
use super::{ffmpeg, wav};
use crate::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Holding PCM, floats or ADPCM.
    Wav,
    /// Holding A-law or µ-law.
    TelephoneWav,
    /// Holding any other codec.
    RareWav,
    Vorbis,
    Opus,
    Flac,
    Mp3,
    Wma,
    M4a,
}

impl Kind {
    pub(super) fn of(file: &[u8]) -> Result<Self> {
        /// After the header of an Ogg file's first page.
        const OGG_PACKET: usize = 28;
        Ok(match file {
            _ if wav::is_wav(file) => match wav::format_of(file)? {
                format if Pcm::decodes(&format) => Self::Wav,
                format if [wav::A_LAW, wav::MU_LAW].contains(&format.tag) => Self::TelephoneWav,
                _ => Self::RareWav,
            },
            [b'O', b'g', b'g', b'S', ..] => match file.get(OGG_PACKET..OGG_PACKET + 5) {
                Some(b"OpusH") => Self::Opus,
                Some(b"\x7FFLAC") => Self::Flac,
                _ => Self::Vorbis,
            },
            [b'f', b'L', b'a', b'C', ..] => Self::Flac,
            [0x30, 0x26, 0xB2, 0x75, ..] => Self::Wma,
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => Self::M4a,
            [b'I', b'D', b'3', ..] | [0xFF, 0xE0..=0xFF, ..] => Self::Mp3,
            [] => return Err(Error::new("the file is empty")),
            _ if file.starts_with(b"version https://git-lfs") => {
                return Err(Error::new("this is a Git LFS pointer, not the sound").with_hint("run `git lfs pull`"));
            }
            // Taggers and stream recorders leave other bytes before the first frame.
            _ if open(file).is_ok_and(|reader| reader.format_info().short_name == "mp3") => Self::Mp3,
            _ => return Err(Error::new("this is not a sound file").with_hint("use WAV, Ogg, MP3, FLAC or WMA")),
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Wav | Self::TelephoneWav => "WAV",
            Self::RareWav => "this WAV file's codec",
            Self::Vorbis => "Ogg Vorbis",
            Self::Opus => "Opus",
            Self::Flac => "FLAC",
            Self::Mp3 => "MP3",
            Self::Wma => "WMA",
            Self::M4a => "AAC",
        }
    }

    fn damaged(self, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("the {} data cannot be read: {cause}", self.name()))
    }
}

/// Decodes a whole file.
pub(super) fn decode(kind: Kind, file: &[u8]) -> Result<Pcm> {
    not_empty(match kind {
        Kind::Wav => Pcm::decode(&wav::read(file.to_vec())?.sound)?,
        Kind::Vorbis | Kind::Flac | Kind::Mp3 | Kind::TelephoneWav => {
            let mut samples = pcm::room_for(count_samples(file))?;
            let shape = decode_packets(kind, file, |packet| samples.extend(packet.iter().copied().map(pcm::quantise)))?;
            Pcm::new(shape.rate, shape.channels, samples)?
        }
        Kind::RareWav | Kind::Opus | Kind::Wma | Kind::M4a => ffmpeg::decode(file, kind.name())?,
    })
}

pub(super) fn not_empty(pcm: Pcm) -> Result<Pcm> {
    if pcm.samples.is_empty() { Err(no_samples()) } else { Ok(pcm) }
}

pub(super) fn cut_short() -> Diagnostic {
    Diagnostic::warning("the file ends before its samples do, so the sound is shorter than its header says")
}

fn no_samples() -> Error {
    Error::new("the sound has no samples")
}

/// The size of a decoded sound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) rate: u32,
    pub(super) channels: usize,
    pub(super) frames: usize,
}

impl Shape {
    pub(super) fn of(pcm: &Pcm) -> Self {
        Self { rate: pcm.rate, channels: pcm.channels, frames: pcm.frames() }
    }
}

/// The size of a kind that Symphonia decodes, which is all decoded to see that it is not damaged.
pub(super) fn measure(kind: Kind, file: &[u8]) -> Result<Shape> {
    pcm::check_length(count_samples(file))?;
    decode_packets(kind, file, |_| {})
}

/// The samples that the packets say they hold, as far as the limit. Silence takes next to no room in
/// a file, and decoding hours of it only to refuse it would take gigabytes. Damage is left to the decoder.
fn count_samples(file: &[u8]) -> usize {
    let count = || {
        let mut reader = open(file).ok()?;
        let track = reader.default_track(TrackType::Audio)?;
        let (track, channels) = (track.id, track.codec_params.as_ref()?.audio()?.channels.as_ref()?.count());
        let mut count = 0;
        while count <= pcm::MAX_SAMPLES
            && let Ok(Some(packet)) = reader.next_packet()
        {
            count += if packet.track_id == track { packet.block_dur().get() as usize * channels } else { 0 };
        }
        Some(count)
    };
    count().unwrap_or(0)
}

/// Passes the samples of a kind that Symphonia decodes to `take`, a few thousand at a time.
fn decode_packets(kind: Kind, file: &[u8], mut take: impl FnMut(&[f32])) -> Result<Shape> {
    let mut reader = open(file).map_err(|error| kind.damaged(error))?;
    let track = reader.default_track(TrackType::Audio);
    let (track, parameters) = track
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
        .ok_or_else(|| kind.damaged("it holds no sound"))?;
    let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
    let mut decoder = decoder.map_err(|error| kind.damaged(error))?;
    let (mut shape, mut samples) = (None, Vec::new());
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id != track => continue,
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(DecoderError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => match kind {
                // MP3 files are cut anywhere, and have no mark at their end.
                Kind::Mp3 => break,
                _ => return Err(kind.damaged("the file is cut short")),
            },
            Err(DecoderError::ResetRequired) => return Err(kind.damaged("several streams are chained in one file")),
            Err(error) => return Err(kind.damaged(error)),
        };
        let decoded = match decoder.decode(&packet) {
            Ok(decoded) => decoded,
            // The first frames of a cut MP3 lean on ones that are gone. Players skip them too.
            Err(DecoderError::DecodeError(_)) if kind == Kind::Mp3 => continue,
            Err(error) => return Err(kind.damaged(error)),
        };
        let (rate, channels) = (decoded.spec().rate(), decoded.spec().channels().count());
        let shape = shape.get_or_insert(Shape { rate, channels, frames: 0 });
        if (shape.rate, shape.channels) != (rate, channels) {
            return Err(kind.damaged("its rate or channels change part way"));
        }
        shape.frames += decoded.frames();
        pcm::check_length(shape.frames * channels)?;
        decoded.copy_to_vec_interleaved(&mut samples);
        take(&samples);
    }
    shape.filter(|shape| shape.frames > 0).ok_or_else(no_samples)
}

fn open(file: &[u8]) -> Result<Box<dyn FormatReader + '_>, DecoderError> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default())
}
