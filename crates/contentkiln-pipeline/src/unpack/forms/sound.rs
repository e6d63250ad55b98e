//! Sound effects as WAV files, with their samples as they are stored.

use contentkiln::Location;
use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::xnb::{Platform, Target};
use serde::{Deserialize, Serialize};

use super::super::parts::{Part, Parts};
use super::super::side::Kept;
use super::Packer;
use crate::audio::playable;
use crate::audio::wav::{self, Wav};
use crate::{Diagnostic, Result};

/// The fixed fields, and an extension whose length takes 16 bits.
const MAX_FORMAT_SIZE: usize = 18 + u16::MAX as usize;

#[derive(Serialize, Deserialize)]
pub(in super::super) struct SoundForm {
    /// A WAV file needs fields that some builders leave out or fill in wrongly.
    format: Kept,
    sample_bytes: usize,
    loop_start: i32,
    loop_length: i32,
    duration_ms: i32,
}

pub(super) fn unpack(mut sound: SoundEffect, target: &Target, parts: &mut Parts) -> Result<SoundForm> {
    if sound.format.tag == WaveFormat::XMA2 {
        return Err(Diagnostic::error("the Xbox 360's XMA sound cannot be decoded"));
    }
    swap_on_xbox(&mut sound, target);
    parts.add(".wav", Part::Bytes(wav::write(&sound)?));
    let SoundEffect { format, samples, loop_start, loop_length, duration_ms } = sound;
    Ok(SoundForm {
        format: Kept::new(&format.to_bytes()),
        sample_bytes: samples.len(),
        loop_start,
        loop_length,
        duration_ms,
    })
}

impl SoundForm {
    pub(super) fn pack(&self, packer: &mut Packer) -> Result<SoundEffect> {
        let format = WaveFormat::from_bytes(&self.format.bytes(MAX_FORMAT_SIZE)?)?;
        let essence = |format: &WaveFormat| (format.tag, format.channels, format.sample_rate, format.bits_per_sample);
        // MGCB's loop of a whole sound is often one frame short.
        let old_frames = wav::frames_in(&format, self.sample_bytes) as i64;
        let had_own_loop = self.loop_start > 0 || (1..old_frames - 1).contains(&self.loop_length.into());
        let Wav { sound: edited, marked_loop, .. } = read(packer, self.sample_bytes == 0)?;
        let has_same_blocks = edited.format.block_align == format.block_align || format.tag == WaveFormat::PCM;
        let mut sound = if essence(&edited.format) == essence(&format) && has_same_blocks {
            self.with_old_times(SoundEffect { format, ..edited })
        } else {
            playable(edited, &mut packer.warnings)?
        };
        if let Some(marked) = marked_loop {
            packer.warnings.extend(marked.apply(&mut sound).err());
        } else if had_own_loop && (sound.loop_start, sound.loop_length) != (self.loop_start, self.loop_length) {
            let warning = Diagnostic::warning("the sound's length or format has changed, so it now loops whole")
                .with_code("pack-loop-lost");
            packer.warnings.push(warning.with_hint("mark the loop in the WAV file, with a sound editor"));
        }
        swap_on_xbox(&mut sound, &packer.target);
        Ok(sound)
    }

    /// A sound of another length loops whole, unless it had a loop of its own that still fits.
    fn with_old_times(&self, mut sound: SoundEffect) -> SoundEffect {
        let is_same_length = sound.samples.len() == self.sample_bytes;
        if is_same_length
            || self.loop_start > 0 && self.loop_start.saturating_add(self.loop_length) <= sound.loop_length
        {
            (sound.loop_start, sound.loop_length) = (self.loop_start, self.loop_length);
        }
        if is_same_length {
            sound.duration_ms = self.duration_ms;
        }
        sound
    }
}

/// A WAV file that no side file describes.
pub(in super::super) fn pack_alone(packer: &mut Packer) -> Result<SoundEffect> {
    let Wav { sound, marked_loop, .. } = read(packer, false)?;
    let mut sound = playable(sound, &mut packer.warnings)?;
    packer.warnings.extend(marked_loop.and_then(|marked| marked.apply(&mut sound).err()));
    Ok(sound)
}

/// The asset's WAV file, unless it is damaged.
fn read(packer: &Packer, may_be_empty: bool) -> Result<Wav> {
    packer.parts.read(".wav", |file| match wav::read(file.to_vec())? {
        wav if wav.is_cut_short => Err(Diagnostic::error("the file ends before the samples that it promises do")
            .at(Location::Byte { offset: file.len() })
            .with_hint("it was not copied whole; if it sounds right, save it again from a sound editor")),
        wav if wav.sound.samples.is_empty() && !may_be_empty => Err(Diagnostic::error("the sound has no samples")),
        wav => Ok(wav),
    })
}

fn swap_on_xbox(sound: &mut SoundEffect, target: &Target) {
    if target.platform == Platform::Xbox360 && (sound.format.tag, sound.format.bits_per_sample) == (WaveFormat::PCM, 16)
    {
        sound.samples.make_mut().chunks_exact_mut(2).for_each(<[u8]>::reverse);
    }
}
