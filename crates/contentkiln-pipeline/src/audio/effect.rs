//! `SoundEffectProcessor`: sounds that a game holds in memory.

use contentkiln::Content;
use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::xnb::{Platform, Runtime, Target};

use super::adpcm::Adpcm;
use super::looping::MarkedLoop;
use super::pcm::Pcm;
use super::source::{self, Kind};
use super::{Audio, Quality, changes_to_play, is_playable, wav};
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
        let mut sound = with_mgcb_times(convert(source, settings.quality, context)?);
        if let Some(Err(warning)) = marked_loop.map(|marked| apply_loop(&mut sound, &marked, settings)) {
            context.report(warning);
        }
        Ok(sound)
    }
}

fn load(audio: Audio, context: &mut Context) -> Result<(SoundEffect, Option<MarkedLoop>)> {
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
    changes_to_play(&pcm).for_each(|warning| context.report(warning));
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

/// Fails with a warning if the loop is lost.
fn apply_loop(sound: &mut SoundEffect, marked: &MarkedLoop, settings: &Settings) -> Result<()> {
    if settings.use_loop_points {
        return marked.apply(sound);
    }
    match marked.within(sound)? {
        Some(_) => Err(Diagnostic::warning(format!("{marked} is ignored, as in MGCB"))
            .with_hint("`/processorParam:UseLoopPoints=True` keeps it")),
        None => Ok(()),
    }
}
