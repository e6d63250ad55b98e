//! The loop that a WAV file marks.

use std::fmt;
use std::ops::Range;

use contentkiln::assets::SoundEffect;

use super::adpcm::Adpcm;
use super::wav;
use crate::{Diagnostic, Result};

/// Frames that repeat, counted at the file's own sample rate.
#[derive(Debug)]
pub(crate) struct MarkedLoop {
    pub(super) frames: Range<u32>,
    pub(super) rate: u32,
}

impl MarkedLoop {
    /// Its start and length in a sound that was made from the file, in whole blocks. `None` if that
    /// is the whole sound, and a warning if it is outside the sound.
    pub(super) fn within(&self, sound: &SoundEffect) -> Result<Option<(i32, i32)>> {
        let frames = wav::frames_in(&sound.format, sound.samples.len()) as u64;
        let block = Adpcm::of(&sound.format).map_or(1, |codec| codec.frames_per_block(&sound.format).max(1)) as u64;
        let resampled = |frame: u32| u64::from(frame) * u64::from(sound.format.sample_rate) / u64::from(self.rate);
        let start = resampled(self.frames.start) / block * block;
        let end = resampled(self.frames.end).next_multiple_of(block).min(frames);
        if start >= end {
            return Err(Diagnostic::warning(format!("{self} is outside the sound, and is ignored"))
                .with_code("sound-loop-ignored"));
        }
        Ok(((start, end) != (0, frames)).then_some((start as i32, (end - start) as i32)))
    }

    /// Makes it the sound's loop.
    pub(crate) fn apply(&self, sound: &mut SoundEffect) -> Result<()> {
        let whole = (0, wav::frames_in(&sound.format, sound.samples.len()) as i32);
        (sound.loop_start, sound.loop_length) = self.within(sound)?.unwrap_or(whole);
        Ok(())
    }
}

impl fmt::Display for MarkedLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the loop from frame {} to {}", self.frames.start, self.frames.end - 1)
    }
}
