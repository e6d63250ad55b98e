//! Sound effects and songs. Only the codecs in `ffmpeg` need an outside program.

mod adpcm;
mod effect;
pub(crate) mod ffmpeg;
mod input;
pub(crate) mod kind;
mod looping;
mod ogg;
mod packets;
mod pcm;
mod resample;
mod song;
mod source;
#[cfg_attr(not(feature = "vorbis"), path = "vorbis/missing.rs")]
mod vorbis;
pub mod wav;
#[cfg(feature = "unpack")]
pub(crate) mod xact;

use contentkiln::Content;
use contentkiln::assets::{SoundEffect, WaveFormat};

use self::input::Input;
pub(crate) use self::song::Codec as SongCodec;
use self::source::Audio;
use crate::importers::importers;
use crate::{Context, Diagnostic, Pipeline, Result};

/// The sample rates that XNA plays.
const MIN_RATE: u32 = 8000;
const MAX_RATE: u32 = 48_000;

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    add_importers(pipeline);
    pipeline.add_processor(effect::SoundEffectProcessor).add_processor(song::SongProcessor);
}

importers! {
    read -> Audio;
    WavImporter: ["wav"] => "SoundEffectProcessor",
    OggImporter: ["ogg"] => "SongProcessor",
    Mp3Importer: ["mp3"] => "SongProcessor",
    WmaImporter: ["wma"] => "SongProcessor",
    FlacImporter: ["flac"] => "SongProcessor",
    AiffImporter: ["aiff", "aif"] => "SoundEffectProcessor",
}

/// Each importer takes whatever the file really holds.
fn read(context: &mut Context) -> Result<Audio> {
    /// A larger file is read twice, for its hash and for its sound, so as not to be whole in memory.
    const MOST_IN_MEMORY: u64 = 4 << 20;
    if !context.source().metadata().is_ok_and(|metadata| metadata.len() > MOST_IN_MEMORY) {
        return Ok(Audio::new(context.read_source()?.into())?);
    }
    let (file, metadata) = context.open_source()?;
    Ok(Audio::new(Input::source(file, &metadata)?)?)
}

pub(crate) fn sample_rate_of(file: Vec<u8>) -> Option<u32> {
    let body = Audio::new(file.into()).ok()?.body();
    wav::format_of(&body).ok().map(|format| format.sample_rate).or_else(|| packets::sample_rate(&body))
}

/// MGCB's `ConversionQuality`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
enum Quality {
    Low,
    Medium,
    #[default]
    Best,
}

impl Quality {
    fn sample_rate(self, source: u32) -> u32 {
        let quarters = match self {
            Self::Low => 2,
            Self::Medium => 3,
            Self::Best => 4,
        };
        (source.saturating_mul(quarters) / 4).clamp(MIN_RATE, MAX_RATE)
    }

    fn bits_per_second(self) -> u32 {
        match self {
            Self::Low => 96_000,
            Self::Medium => 128_000,
            Self::Best => 192_000,
        }
    }
}

/// Whether games can play sound of this shape as it is.
fn is_playable(channels: usize, rate: u32) -> bool {
    channels <= 2 && (MIN_RATE..=MAX_RATE).contains(&rate)
}

/// The sound as it is if every runtime plays it so, and otherwise as 16-bit PCM that they do.
pub(crate) fn playable(sound: SoundEffect, warnings: &mut Vec<Diagnostic>) -> Result<SoundEffect> {
    let WaveFormat { tag, channels, sample_rate, bits_per_sample, .. } = sound.format;
    if tag == WaveFormat::PCM && matches!(bits_per_sample, 8 | 16) && is_playable(channels.into(), sample_rate) {
        return Ok(SoundEffect { format: WaveFormat::pcm(channels, sample_rate, bits_per_sample), ..sound });
    }
    let pcm = pcm::Pcm::decode(&sound)?.not_empty()?;
    warnings.extend(changes_to_play(pcm.expected_shape()));
    Ok(pcm.at_most_stereo().resampled(Quality::Best.sample_rate(sample_rate))?.into_sound()?)
}

/// Warnings of what must change on the way to a sound that games can play.
fn changes_to_play(pcm::Shape { channels, rate, .. }: pcm::Shape) -> impl Iterator<Item = Diagnostic> {
    let mixed = (channels > 2).then(|| format!("{channels} channels are mixed down to stereo"));
    let resampled = (!(MIN_RATE..=MAX_RATE).contains(&rate))
        .then(|| format!("the sound is resampled from {rate} Hz, since games play from {MIN_RATE} to {MAX_RATE}"));
    mixed.into_iter().chain(resampled).map(|message| Diagnostic::warning(message).with_code("sound-converted"))
}

/// Runs code that `pack` shares, which gathers its warnings in a list.
fn reporting<T>(context: &mut Context, work: impl FnOnce(&mut Vec<Diagnostic>) -> T) -> T {
    let mut warnings = Vec::new();
    let result = work(&mut warnings);
    warnings.dedup();
    for warning in warnings {
        context.report(warning);
    }
    result
}
