//! A wave from its file, which may have been replaced.

use contentkiln::Blob;
use contentkiln::assets::{SoundEffect, WaveFormat};

use super::bank::{Codec, Format, Wave};
use super::{StoredWave, raw_suffix, wav_suffix};
use crate::audio::adpcm::Adpcm;
use crate::audio::pcm::Pcm;
use crate::audio::wav::{self, Wav};
use crate::audio::{Quality, changes_to_play};
use crate::unpack::{Parts, fingerprint};
use crate::{Diagnostic, Result};

/// An entry has 28 bits for them.
const MAX_FRAMES: usize = (1 << 28) - 1;

/// Gives a wave's samples, and says whether it was replaced. If so, `wave` now describes the new one but for its region.
pub(super) fn read(
    wave: &mut Wave,
    stored: &StoredWave,
    parts: &Parts,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Blob, bool)> {
    let (suffix, old_format) = (wav_suffix(&stored.name), wave.format.for_wav());
    if old_format.is_none() && !parts.has(&suffix) {
        return parts.read(&raw_suffix(&stored.name, wave), |samples| {
            if fingerprint(&[samples]) != stored.fingerprint {
                return Err(Diagnostic::error(format!(
                    "a wave in {} can only be kept as it is",
                    wave.format.codec().name()
                ))
                .with_code("unsupported")
                .with_hint(format!("to replace it, put {}.wav beside it", stored.name)));
            }
            Ok((samples.to_vec().into(), false))
        });
    }
    let mut found = Vec::new();
    let result = parts.read(&suffix, |file| {
        let Wav { sound, marked_loop, .. } = wav::read_whole(file, wave.region.is_empty())?;
        let essence = |format: &WaveFormat| (format.tag, format.channels, format.sample_rate, format.block_align);
        let has_old_format = old_format.is_some_and(|old| essence(&old) == essence(&sound.format));
        let has_old_samples = has_old_format && fingerprint(&[&sound.samples]) == stored.fingerprint;
        if has_old_samples && marked_loop.is_none() {
            return Ok((sound.samples, false));
        }
        let is_ready =
            has_old_samples || has_old_format && wave.format.codec() == Codec::Adpcm && is_whole_blocks(&sound);
        let mut sound = if is_ready { sound } else { convert(&sound, wave.format, &mut found)? };
        let frames = wav::frames_in(&sound.format, sound.samples.len());
        if frames > MAX_FRAMES {
            return Err(Diagnostic::error(format!("a wave in a bank may have {MAX_FRAMES} frames")));
        }
        let old = (wave.frames, wave.format.rate());
        wave.frames = frames as u32;
        if !has_old_samples {
            wave.format = Format::of(&sound.format);
        }
        match marked_loop.map(|marked| marked.apply(&mut sound)) {
            Some(Ok(())) => wave.looped = [sound.loop_start, sound.loop_length].map(i32::cast_unsigned),
            unusable => {
                found.extend(unusable.and_then(Result::err));
                keep_loop(wave, old, &mut found);
            }
        }
        Ok((sound.samples, true))
    });
    warnings.extend(found.into_iter().map(|warning| warning.in_file(parts.path(&suffix))));
    result
}

fn is_whole_blocks(sound: &SoundEffect) -> bool {
    sound.samples.len().is_multiple_of(sound.format.block_align.into())
}

/// ADPCM stays ADPCM, in blocks of the old size. All else becomes 16-bit PCM, since MonoGame takes any PCM for that.
fn convert(sound: &SoundEffect, old: Format, warnings: &mut Vec<Diagnostic>) -> Result<SoundEffect> {
    let pcm = Pcm::decode(sound)?.not_empty()?;
    warnings.extend(changes_to_play(pcm.expected_shape()));
    let pcm = pcm.at_most_stereo().resampled(Quality::Best.sample_rate(sound.format.sample_rate))?;
    let block_size = usize::from(old.adpcm_block()) * pcm.channels;
    Ok(match old.codec() {
        Codec::Adpcm => Adpcm::Microsoft.encode_in_blocks(pcm, 0, block_size)?,
        _ => pcm.into_sound()?,
    })
}

/// A loop of the whole wave stays one. A loop of a part stays only if the wave is as long and as fast as it was.
fn keep_loop(wave: &mut Wave, (old_frames, old_rate): (u32, u32), warnings: &mut Vec<Diagnostic>) {
    if wave.looped == [0, 0] || (wave.frames, wave.format.rate()) == (old_frames, old_rate) {
        return;
    }
    if wave.looped != [0, old_frames] {
        let warning = Diagnostic::warning("the wave's length or rate has changed, so it now loops whole");
        warnings
            .push(warning.with_code("pack-loop-lost").with_hint("mark the loop in the WAV file, with a sound editor"));
    }
    wave.looped = [0, wave.frames];
}
