//! `SongProcessor`: music in a file beside the `.xnb`, in the codec that the runtime plays.

use contentkiln::Content;
use contentkiln::assets::Song;
use contentkiln::xnb::{Platform, SongFormat, Target};

use super::ffmpeg::{self, Encoder, WorkDir};
use super::input::Input;
use super::packets::Decoder;
use super::pcm::{Pcm, Shape};
use super::source::{Audio, Kind, measuring};
use super::{MAX_RATE, Quality, changes_to_play, is_playable, ogg, reporting, vorbis};
use crate::build::host::{self, Use};
use crate::{Context, Diagnostic, Processor, Result};

/// The rates that WMA, AAC and MP3 all have.
const COMMON_RATES: [u32; 8] = [8000, 11_025, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];

pub(super) struct SongProcessor;

#[derive(Default, Content)]
pub(super) struct Settings {
    quality: Quality,
}

impl Processor for SongProcessor {
    const NAME: &str = "SongProcessor";
    const VERSION: u32 = 1;
    type Input = Audio;
    type Settings = Settings;
    type Output = Song;

    fn process(&self, audio: Audio, &Settings { quality }: &Settings, context: &mut Context) -> Result<Song> {
        let codec = Codec::of(context.target());
        let Music { file, duration_ms } = reporting(context, |warnings| codec.convert(audio, quality, warnings))?;
        Ok(Song { file: context.write_companion(codec.extension(), file), duration_ms })
    }
}

/// A file that a game can play.
pub(crate) struct Music {
    pub(crate) file: Vec<u8>,
    pub(crate) duration_ms: i32,
}

impl Music {
    fn new(file: Vec<u8>, shape: Shape) -> Result<Self> {
        Ok(Self { file, duration_ms: (shape.frames as u64 * 1000).div_ceil(shape.rate.into()).try_into()? })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Codec {
    Vorbis,
    Wma,
    Mp3,
    Aac,
}

impl Codec {
    pub(crate) fn of(target: &Target) -> Self {
        use Platform::*;
        match (target.runtime_description().songs, target.platform) {
            (SongFormat::Vorbis, _) => Self::Vorbis,
            (SongFormat::Wma, _) => Self::Wma,
            (_, DesktopGL | DesktopVK | WindowsGdk) => Self::Vorbis,
            (_, Windows | WindowsStoreApp | WindowsPhone | WindowsPhone8 | Xbox360 | Zune) => Self::Wma,
            (_, Web) => Self::Mp3,
            _ => Self::Aac,
        }
    }

    pub(crate) fn with_extension(extension: &str) -> Option<Self> {
        [Self::Vorbis, Self::Wma, Self::Mp3, Self::Aac].into_iter().find(|codec| codec.extension() == extension)
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Vorbis => "ogg",
            Self::Wma => "wma",
            Self::Mp3 => "mp3",
            Self::Aac => "m4a",
        }
    }

    /// Any sound file as a song in this codec, changed no more than it must be.
    pub(crate) fn playable(self, file: Vec<u8>, warnings: &mut Vec<Diagnostic>) -> Result<Music> {
        self.convert(Audio::new(file.into())?, Quality::Best, warnings)
    }

    /// What is right as it is gets copied, since encoding it again would only lose quality.
    fn convert(self, audio: Audio, quality: Quality, warnings: &mut Vec<Diagnostic>) -> Result<Music> {
        if quality == Quality::Best {
            if let Some((stream, shape)) = self.lone_vorbis_stream(&audio) {
                return Music::new(stream.into_vec()?, shape);
            }
            if let Some(shape) = self.shape_if_playable(&audio) {
                return Music::new(audio.into_file()?, shape);
            }
        }
        let (file, shape) = audio.decode(warnings, |pcm| self.encode(pcm.at_most_stereo(), quality))?;
        warnings.extend(changes_to_play(shape));
        Music::new(file, shape)
    }

    /// The stream without a cover or tags around it, on which games' players fail.
    fn lone_vorbis_stream(self, audio: &Audio) -> Option<(Input, Shape)> {
        if (self, audio.kind) != (Self::Vorbis, Kind::Ogg) {
            return None;
        }
        let ogg::Sound { streams, has_others: false } = ogg::sound_in(&audio.body()).ok()? else { return None };
        let [stream] = <[_; 1]>::try_from(streams).ok().filter(|[stream]| stream.is_whole())?;
        let stream = stream.alone(&audio.body());
        let shape = whole_and_playable(Kind::Ogg, &stream, "vorbis")?;
        Some((stream, shape))
    }

    /// What is wrong with a file that cannot be measured is left for decoding to say.
    fn shape_if_playable(self, audio: &Audio) -> Option<Shape> {
        let codec = match (self, audio.kind) {
            (Self::Mp3, Kind::Mpeg) => return whole_and_playable(Kind::Mpeg, &audio.body(), "mp3"),
            (Self::Wma, Kind::Asf) => "wma",
            (Self::Aac, Kind::Mp4) => "aac",
            _ => return None,
        };
        let work_dir = WorkDir::with_input(audio.body().reader()).ok()?;
        let codec_of = |stream| work_dir.probe(stream, "codec_name", "").ok()?.get::<String>("codec_name");
        if !codec_of(ffmpeg::SOUND)?.starts_with(codec) || codec_of(ffmpeg::MOVING_PICTURE).is_some() {
            return None;
        }
        let shape = ffmpeg::decode(&audio.body(), codec).ok()?.expected_shape();
        is_playable(shape.channels, shape.rate).then_some(shape)
    }

    fn encode(self, pcm: Pcm, quality: Quality) -> contentkiln::Result<Vec<u8>> {
        let rate = quality.sample_rate(pcm.rate);
        let encoder = match self {
            Self::Vorbis => {
                host::note(Use::FloatingPoint);
                return vorbis::encode(pcm.resampled(rate)?, quality.bits_per_second());
            }
            Self::Wma => Encoder { name: "WMA", codec: "wmav2", container: "asf" },
            Self::Mp3 => Encoder { name: "MP3", codec: "libmp3lame", container: "mp3" },
            Self::Aac => Encoder { name: "AAC", codec: "aac", container: "ipod" },
        };
        let rate = COMMON_RATES.into_iter().min_by_key(|common| common.abs_diff(rate)).unwrap_or(MAX_RATE);
        ffmpeg::encode(pcm, &encoder, rate, quality.bits_per_second())
    }
}

/// Decodes it all, to see that it is not damaged.
fn whole_and_playable(kind: Kind, file: &Input, codec: &str) -> Option<Shape> {
    let mut decoder = Decoder::new(kind, file).ok().filter(|decoder| decoder.codec_name() == codec)?;
    let pcm = decoder.pcm().ok().filter(|pcm| is_playable(pcm.channels, pcm.rate))?;
    let ((), shape) = measuring(pcm, |pcm| pcm.into_blocks().try_for_each(|block| block.map(drop))).ok()?;
    (!decoder.is_cut_short).then_some(shape)
}
