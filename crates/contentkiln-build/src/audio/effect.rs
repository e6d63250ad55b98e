//! `SoundEffectProcessor`: sounds that a game holds in memory.

use contentkiln::Content;
use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::xnb::{Platform, Target};

use super::adpcm::Adpcm;
use super::looping::MarkedLoop;
use super::pcm::Pcm;
use super::source::{Audio, Kind};
use super::{Quality, changes_to_play, is_playable, reporting, wav};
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
        let target = context.target();
        let (sound, marked_loop) = reporting(context, |warnings| convert(audio, settings.quality, target, warnings))?;
        let mut sound = with_mgcb_times(sound);
        if let Some(Err(warning)) = marked_loop.map(|marked| apply_loop(&mut sound, &marked, settings)) {
            context.report(warning);
        }
        Ok(sound)
    }
}

fn convert(
    audio: Audio,
    quality: Quality,
    target: &Target,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(SoundEffect, Option<MarkedLoop>)> {
    if audio.kind != Kind::Wav {
        let (sound, shape) = audio.decode(warnings, |pcm| encode(pcm, quality, quality != Quality::Best, target))?;
        warnings.extend(changes_to_play(shape));
        return Ok((sound, None));
    }
    let wav = audio.into_wav(warnings)?;
    let frames = wav::frames_in(&wav.format, wav.samples.len());
    if frames > 0 && quality == Quality::Best && plays_as_it_is(&wav.format, target) {
        let WaveFormat { tag, channels, sample_rate, bits_per_sample, .. } = wav.format;
        let format = WaveFormat { tag, ..WaveFormat::pcm(channels, sample_rate, bits_per_sample) };
        let mut samples = wav.samples.into_vec()?;
        samples.truncate(frames * wav::frame_size(&format));
        return Ok((SoundEffect::new(format, samples.into(), frames), wav.marked_loop));
    }
    let pcm = wav.decode()?.not_empty()?;
    warnings.extend(changes_to_play(pcm.expected_shape()));
    let is_adpcm = quality != Quality::Best || Adpcm::of(&wav.format).is_some();
    Ok((encode(pcm, quality, is_adpcm, target)?, wav.marked_loop))
}

fn plays_as_it_is(format: &WaveFormat, target: &Target) -> bool {
    let runtime = target.runtime_description();
    let plays_samples = match (format.tag, format.bits_per_sample) {
        (WaveFormat::PCM, 16) => true,
        (WaveFormat::PCM, 8) => target.platform != Platform::Web || runtime.plays_8_bit_sound_on_web,
        (WaveFormat::FLOAT, 32) => runtime.plays_float_sound,
        _ => false,
    };
    plays_samples && is_playable(format.channels.into(), format.sample_rate)
}

fn encode(pcm: Pcm, quality: Quality, is_adpcm: bool, target: &Target) -> contentkiln::Result<SoundEffect> {
    let rate = quality.sample_rate(pcm.rate);
    let pcm = pcm.at_most_stereo().resampled(rate)?;
    if !is_adpcm {
        return pcm.into_sound();
    }
    let codec = codec_for(target);
    // The true figure is another, but MonoGame and FNA do not read it, and this is what MGCB writes.
    let mut sound = codec.encode(pcm, quality.bits_per_second() / 8)?;
    if target.runtime_description().needs_whole_adpcm_format {
        sound.format = codec.complete(&sound.format);
    }
    Ok(sound)
}

fn codec_for(target: &Target) -> Adpcm {
    let has_openal = matches!(target.platform, Platform::DesktopGL | Platform::MacOs | Platform::Ios);
    if has_openal && target.runtime_description().plays_ima_adpcm { Adpcm::Ima } else { Adpcm::Microsoft }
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
            .with_code("sound-loop-ignored")
            .with_hint("`/processorParam:UseLoopPoints=True` keeps it")),
        None => Ok(()),
    }
}
