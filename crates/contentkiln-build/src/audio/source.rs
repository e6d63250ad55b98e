//! A sound file of any kind, told by its contents, and the way to its samples.
//!
//! MGCB gives every sound to FFmpeg. So does this, with any that its own decoders cannot read.

use std::io::{Seek, SeekFrom, Write};

use contentkiln::{Error, ErrorKind, Result};

use super::ffmpeg::scratch_failed;
use super::input::{Input, STEP};
use super::packets::Decoder;
use super::pcm::{self, Pcm, Shape};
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
    fn of(file: &Input) -> Result<Self> {
        Ok(match &file.read(0, 12)?[..] {
            start if wav::is_wav(start) => match wav::format_of(file) {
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
        })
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
    file: Input,
    /// The size of the ID3 tags that the file starts with.
    tags_size: usize,
}

impl Audio {
    pub(super) fn new(mut file: Input) -> Result<Self> {
        if file.len() == 0 {
            return Err(Error::new("the file is empty"));
        }
        if wav::format_of(&file).is_ok_and(|format| [wav::MPEG, wav::MP3].contains(&format.tag)) {
            file = wav::Contents::of(file)?.samples;
        }
        let tags_size = tags_size(&file)?;
        Ok(Self { kind: Kind::of(&file.after(tags_size))?, file, tags_size })
    }

    /// The file without the tags in front, which taggers put on any kind.
    pub(super) fn body(&self) -> Input {
        self.file.after(self.tags_size)
    }

    pub(super) fn into_file(self) -> Result<Vec<u8>> {
        self.file.into_vec()
    }

    /// The samples of a file of kind [`Kind::Wav`], as they are stored.
    pub(super) fn into_wav(self, warnings: &mut Vec<Diagnostic>) -> Result<wav::Contents> {
        let wav = wav::Contents::of(self.body())?;
        if wav.is_cut_short {
            warnings.push(cut_short());
        } else if wav.has_stray_samples {
            let warning =
                damage("the file goes on after the samples that its header counts; the rest is left out, as in MGCB");
            warnings.push(warning);
        }
        Ok(wav)
    }

    /// What `convert` makes of the samples, and their true shape. If our own decoder fails part way,
    /// `convert` starts again with FFmpeg's samples.
    pub(super) fn decode<T>(
        self,
        warnings: &mut Vec<Diagnostic>,
        mut convert: impl FnMut(Pcm) -> Result<T>,
    ) -> Result<(T, Shape)> {
        let mut convert = |pcm: Pcm| measuring(pcm.not_empty()?, &mut convert);
        let kind = self.kind;
        let streams = match kind {
            Kind::Wav => return convert(self.into_wav(warnings)?.decode()?),
            Kind::Ogg => ogg_streams(self.body(), warnings)?,
            Kind::Flac => flac_streams(&self.body())?,
            _ => vec![self.body()],
        };
        match &streams[..] {
            [stream] => decode_stream(kind, stream, warnings, convert),
            _ => convert(decode_chain(kind, &streams, warnings)?),
        }
    }
}

/// What `convert` makes of the samples, and the shape of those that it took.
pub(super) fn measuring<T>(pcm: Pcm, convert: impl FnOnce(Pcm) -> Result<T>) -> Result<(T, Shape)> {
    let (rate, channels, mut frames) = (pcm.rate, pcm.channels, 0);
    let made = convert(pcm.map(channels, |block| {
        frames += block.len() / channels;
        block
    }))?;
    Ok((made, Shape { rate, channels, frames }))
}

fn tags_size(file: &Input) -> Result<usize> {
    const HEADER_SIZE: usize = 10;
    const HAS_FOOTER: u8 = 0x10;
    let mut end = 0;
    while let Some(&[b'I', b'D', b'3', _, _, flags, ref size @ ..]) =
        file.read(end, HEADER_SIZE)?.first_chunk::<HEADER_SIZE>()
    {
        let size = size.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7F));
        let next = end + HEADER_SIZE + size + if flags & HAS_FOOTER == 0 { 0 } else { HEADER_SIZE };
        if next > file.len() {
            break;
        }
        end = next;
    }
    Ok(end)
}

/// The sound of each link.
fn ogg_streams(file: Input, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Input>> {
    let sound = ogg::sound_in(&file)?;
    if sound.streams.is_empty() {
        return Ok(vec![file]);
    }
    if sound.has_others {
        let warning = Diagnostic::warning("the file has several sound tracks, and only the first is used");
        warnings.push(warning.with_code("sound-track-dropped"));
    }
    if sound.streams.iter().any(ogg::Stream::has_gap) {
        warnings.push(damage("a part of the file is missing or damaged, so the sound has a gap"));
    }
    Ok(sound.streams.iter().map(|stream| stream.alone(&file)).collect())
}

/// The files that this one was joined from.
fn flac_streams(file: &Input) -> Result<Vec<Input>> {
    const HEADER_SIZE: usize = 8;
    let mut bounds = vec![0];
    for start in (1..file.len()).step_by(STEP) {
        let bytes = file.read(start, STEP + HEADER_SIZE - 1)?;
        // The marker is always followed by a STREAMINFO block of 34 bytes, which may be marked as the last block.
        let is_header = |&at: &usize| matches!(bytes[at + 4..], [0 | 0x80, 0, 0, 34, ..]);
        bounds.extend(memchr::memmem::find_iter(&bytes, b"fLaC").filter(is_header).map(|at| start + at));
    }
    bounds.push(file.len());
    Ok(bounds.windows(2).map(|pair| file.slice(pair[0]..pair[1])).collect())
}

/// Streams one after another, at the rate of the first, and in stereo if their channels differ. That is known only
/// after the last, so their samples wait in a temporary file.
fn decode_chain(kind: Kind, streams: &[Input], warnings: &mut Vec<Diagnostic>) -> Result<Pcm<'static>> {
    let mut file = tempfile::tempfile().map_err(scratch_failed)?;
    let (mut links, mut end) = (Vec::new(), 0);
    for stream in streams {
        let start = end;
        let (format, shape) = decode_stream(kind, stream, warnings, |pcm| {
            let format = pcm.format();
            file.seek(SeekFrom::Start(start as u64)).map_err(scratch_failed)?;
            let write = |block: Result<Vec<i16>>| file.write_all(bytemuck::cast_slice(&block?)).map_err(scratch_failed);
            let ((), shape) = measuring(pcm, |pcm| pcm.into_blocks().try_for_each(write))?;
            Ok((format, shape))
        })?;
        end += shape.frames * wav::frame_size(&format);
        pcm::check_length(end / 2)?;
        links.push((format, start..end, shape));
    }

    let Shape { rate, channels, .. } = links[0].2;
    let is_mixed = links.iter().any(|(.., shape)| shape.channels != channels);
    let frames = links.iter().map(|(.., shape)| shape.frames_at(rate)).fold(0, usize::saturating_add);
    let shape = Shape { rate, channels: if is_mixed { 2 } else { channels }, frames };
    pcm::check_length(frames.saturating_mul(shape.channels))?;
    let samples = Input::temporary(file, None)?;
    let blocks = links.into_iter().flat_map(move |(format, range, _)| {
        let link = Pcm::decode_input(&format, samples.slice(range))
            .and_then(|link| if is_mixed { link.stereo() } else { link }.resampled(rate));
        let (blocks, error) = match link {
            Ok(link) => (Some(link.into_blocks()), None),
            Err(error) => (None, Some(Err(error))),
        };
        blocks.into_iter().flatten().chain(error)
    });
    Pcm::new(shape, blocks)
}

fn decode_stream<T>(
    kind: Kind,
    file: &Input,
    warnings: &mut Vec<Diagnostic>,
    mut convert: impl FnMut(Pcm) -> Result<T>,
) -> Result<T> {
    let with_ffmpeg = || ffmpeg::decode(file, kind.name());
    let own_error = match kind {
        Kind::Asf | Kind::Mp4 => return convert(with_ffmpeg()?),
        Kind::Unknown => Error::new("this is not a sound file of a known kind").with_kind(ErrorKind::Unsupported),
        Kind::Wav | Kind::RareWav => match wav::Contents::of(file.clone()).and_then(|wav| wav.decode()) {
            Ok(pcm) => return convert(pcm),
            Err(error) => error,
        },
        Kind::TelephoneWav | Kind::Aiff | Kind::Ogg | Kind::Flac | Kind::Mpeg => match Decoder::new(kind, file) {
            Ok(mut decoder) => match decoder.pcm().and_then(&mut convert) {
                Ok(made) => {
                    warnings.extend(decoder.is_cut_short.then(cut_short));
                    return Ok(made);
                }
                Err(error) if decoder.has_failed => error,
                Err(error) => return Err(error),
            },
            Err(error) => error,
        },
    };
    if own_error.code() == pcm::TOO_LONG {
        return Err(own_error);
    }
    match with_ffmpeg() {
        Ok(pcm) if own_error.kind() == ErrorKind::Unsupported => convert(pcm),
        Ok(pcm) => {
            warnings.push(damage(&format!("{}; FFmpeg has read what it could", own_error.message())));
            convert(pcm)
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
