//! `SongProcessor`: music in a file beside the `.xnb`, in the codec that the platform plays.

use contentkiln::Content;
use contentkiln::assets::Song;
use contentkiln::xnb::{Platform, Runtime, Target};

use super::ffmpeg::{self, Encoder};
use super::pcm::Pcm;
use super::source::{self, Kind, Shape};
use super::{Audio, MAX_RATE, Quality, changes_to_play, is_playable, vorbis, wav};
use crate::build::host::{self, Use};
use crate::{Context, Processor, Result};

/// The rates that WMA, AAC and MP3 all have.
const COMMON_RATES: [u32; 8] = [8000, 11_025, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];

pub(super) struct SongProcessor;

#[derive(Default, Content)]
pub(super) struct Settings {
    quality: Quality,
}

impl Processor for SongProcessor {
    const NAME: &str = "SongProcessor";
    type Input = Audio;
    type Settings = Settings;
    type Output = Song;

    fn process(&self, audio: Audio, &Settings { quality }: &Settings, context: &mut Context) -> Result<Song> {
        let codec = Codec::of(context.target());
        let (shape, file) = match copyable_shape(&audio, codec, quality)? {
            Some(shape) => (shape, audio.file),
            None => {
                let pcm = decode(audio, context)?;
                changes_to_play(&pcm).for_each(|warning| context.report(warning));
                (Shape::of(&pcm), codec.encode(pcm.at_most_stereo(), quality)?)
            }
        };
        let duration_ms = (shape.frames as u64 * 1000).div_ceil(shape.rate.into());
        Ok(Song { file: context.write_companion(codec.extension(), file), duration_ms: duration_ms.try_into()? })
    }
}

/// The size of a source that can be used as it is. Encoding it again would only lose quality.
fn copyable_shape(audio: &Audio, codec: Codec, quality: Quality) -> Result<Option<Shape>> {
    let shape = match (audio.kind, codec, quality) {
        (Kind::Vorbis, Codec::Vorbis, Quality::Best) | (Kind::Mp3, Codec::Mp3, Quality::Best) => {
            source::measure(audio.kind, &audio.file)?
        }
        (Kind::Wma, Codec::Wma, Quality::Best) => Shape::of(&source::decode(audio.kind, &audio.file)?),
        _ => return Ok(None),
    };
    Ok(is_playable(shape.channels, shape.rate).then_some(shape))
}

fn decode(audio: Audio, context: &mut Context) -> Result<Pcm> {
    if audio.kind != Kind::Wav {
        return Ok(source::decode(audio.kind, &audio.file)?);
    }
    let wav = wav::read(audio.file)?;
    if wav.is_cut_short {
        context.report(source::cut_short());
    }
    Ok(source::not_empty(Pcm::decode(&wav.sound)?)?)
}

#[derive(Clone, Copy)]
enum Codec {
    Vorbis,
    Wma,
    Mp3,
    Aac,
}

impl Codec {
    fn of(target: &Target) -> Self {
        use Platform::*;
        match (target.runtime, target.platform) {
            (Runtime::Fna, _) => Self::Vorbis,
            (Runtime::Xna, _) => Self::Wma,
            (_, DesktopGL | DesktopVK | WindowsGdk) => Self::Vorbis,
            (_, Windows | WindowsStoreApp | WindowsPhone | WindowsPhone8 | Xbox360 | Zune) => Self::Wma,
            (_, Web) => Self::Mp3,
            _ => Self::Aac,
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Vorbis => "ogg",
            Self::Wma => "wma",
            Self::Mp3 => "mp3",
            Self::Aac => "m4a",
        }
    }

    fn encode(self, pcm: Pcm, quality: Quality) -> contentkiln::Result<Vec<u8>> {
        let rate = quality.sample_rate(pcm.rate);
        let encoder = match self {
            Self::Vorbis => {
                host::note(Use::FloatingPoint);
                return vorbis::encode(&pcm.resampled(rate)?, quality.bits_per_second());
            }
            Self::Wma => Encoder { name: "WMA", codec: "wmav2", container: "asf" },
            Self::Mp3 => Encoder { name: "MP3", codec: "libmp3lame", container: "mp3" },
            Self::Aac => Encoder { name: "AAC", codec: "aac", container: "ipod" },
        };
        let rate = COMMON_RATES.into_iter().min_by_key(|common| common.abs_diff(rate)).unwrap_or(MAX_RATE);
        ffmpeg::encode(&pcm, &encoder, rate, quality.bits_per_second())
    }
}
