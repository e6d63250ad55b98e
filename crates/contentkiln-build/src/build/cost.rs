//! A guess at how long a job takes. The longest start first, so that no thread ends long after the rest.

use super::plan::Job;
use crate::files;

impl Job<'_> {
    /// In nanoseconds, roughly. The source's size alone misleads: a font's description or an MP3 song is smaller
    /// than many a picture, and takes far longer.
    pub(super) fn estimated_cost(&self) -> u64 {
        let processor = self.tools.as_ref().map(|tools| tools.processor.name());
        let is_raw_sound = || matches!(files::extension(&self.source).as_str(), "wav" | "aif" | "aiff");
        let (fixed, per_byte) = match processor {
            None => (0, 1),
            Some("FontDescriptionProcessor" | "LocalizedFontProcessor") => (5_000_000, 1),
            Some("EffectProcessor") => (1_000_000, 300),
            Some("SongProcessor") => (0, if is_raw_sound() { 100 } else { 1000 }),
            Some("SoundEffectProcessor") if is_raw_sound() => (0, 1),
            Some(_) => (0, 20),
        };
        let size = self.source.metadata().map_or(0, |metadata| metadata.len());
        size.saturating_mul(per_byte).saturating_add(fixed)
    }
}
