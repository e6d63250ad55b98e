//! `SoundEffectProcessor`: sounds that a game holds in memory.

use std::ops::Range;

use contentkiln::Content;
use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::xnb::{Platform, Runtime, Target};

use super::adpcm::Adpcm;
use super::pcm::Pcm;
use super::source::{self, Kind};
use super::{Audio, Quality, is_playable, warn_of_losses, wav};
use crate::{Context, Diagnostic, Processor, Result};

pub(super) struct SoundEffectProcessor;

#[derive(Default, Content)]
pub(super) struct Settings {
    quality: Quality,
    /// Keeps the loop that a WAV file marks, which MGCB drops.
    use_loop_points: bool,
}

impl Processor for SoundEffectProcessor {
    const NAME: &str = "SoundEffectProcessor";
    type Input = Audio;
    type Settings = Settings;
    type Output = SoundEffect;

    fn process(&self, audio: Audio, settings: &Settings, context: &mut Context) -> Result<SoundEffect> {
        let (source, marked_loop) = load(audio, context)?;
        let source_rate = source.format.sample_rate;
        let mut sound = with_mgcb_times(convert(source, settings.quality, context)?);
        if let Some(frames) = marked_loop {
            apply_loop(&mut sound, frames, source_rate, settings, context);
        }
        Ok(sound)
    }
}

fn load(audio: Audio, context: &mut Context) -> Result<(SoundEffect, Option<Range<u32>>)> {
    if audio.kind != Kind::Wav {
        return Ok((source::decode(audio.kind, &audio.file)?.to_sound(), None));
    }
    let wav::Wav { sound, marked_loop, is_cut_short } = wav::read(audio.file)?;
    if is_cut_short {
        context.report(source::cut_short());
    }
    Ok((sound, marked_loop))
}

fn convert(mut sound: SoundEffect, quality: Quality, context: &mut Context) -> Result<SoundEffect> {
    let WaveFormat { tag, channels, sample_rate, bits_per_sample, .. } = sound.format;
    let is_kept = matches!((tag, bits_per_sample), (WaveFormat::PCM, 8 | 16) | (WaveFormat::FLOAT, 32));
    let frames = wav::frames_in(&sound.format, sound.samples.len());
    if is_kept && frames > 0 && quality == Quality::Best && is_playable(channels.into(), sample_rate) {
        sound.samples.make_mut().truncate(frames * wav::frame_size(&sound.format));
        sound.format = WaveFormat { tag, ..WaveFormat::pcm(channels, sample_rate, bits_per_sample) };
        return Ok(sound);
    }
    let pcm = source::not_empty(Pcm::decode(&sound)?)?;
    warn_of_losses(&pcm, context);
    let pcm = pcm.at_most_stereo().resampled(quality.sample_rate(sample_rate))?;
    if quality == Quality::Best && Adpcm::of(&sound.format).is_none() {
        return Ok(pcm.to_sound());
    }
    // The true figure is another, but no loader reads it, and this is what MGCB writes.
    Ok(codec_for(context.target()).encode(&pcm, quality.bits_per_second() / 8))
}

fn codec_for(target: &Target) -> Adpcm {
    match (target.runtime, target.platform) {
        (Runtime::MonoGame, Platform::DesktopGL | Platform::MacOs | Platform::Ios) => Adpcm::Ima,
        _ => Adpcm::Microsoft,
    }
}

/// MGCB has the length only as seconds with six decimals, so its loop is often one frame short.
fn with_mgcb_times(mut sound: SoundEffect) -> SoundEffect {
    let rate = f64::from(sound.format.sample_rate);
    let exact = f64::from(sound.loop_length) * (1.0 / rate);
    let seconds = format!("{exact:.6}").parse().unwrap_or(exact);
    sound.duration_ms = (seconds * 1000.0) as i32;
    // A loop over ADPCM must cover whole blocks.
    if Adpcm::of(&sound.format).is_none() {
        sound.loop_length = (rate * seconds) as i32;
    }
    sound
}

fn apply_loop(sound: &mut SoundEffect, marked: Range<u32>, rate: u32, settings: &Settings, context: &mut Context) {
    let frames = wav::frames_in(&sound.format, sound.samples.len()) as u64;
    let block = Adpcm::of(&sound.format).map_or(1, |codec| codec.frames_per_block(&sound.format)) as u64;
    let resampled = |frame: u32| u64::from(frame) * u64::from(sound.format.sample_rate) / u64::from(rate);
    let (start, end) =
        (resampled(marked.start) / block * block, resampled(marked.end).next_multiple_of(block).min(frames));
    let which = format!("the loop from frame {} to {}", marked.start, marked.end - 1);
    if start >= end {
        context.report(Diagnostic::warning(format!("{which} is outside the sound, and is ignored")));
    } else if settings.use_loop_points {
        (sound.loop_start, sound.loop_length) = (start as i32, (end - start) as i32);
    } else if (start, end) != (0, frames) {
        let warning = Diagnostic::warning(format!("{which} is ignored, as in MGCB"));
        context.report(warning.with_hint("`/processorParam:UseLoopPoints=True` keeps it"));
    }
}
