//! Sound effects, which unpack as WAV files with their samples as they are stored, and songs.

use contentkiln::assets::{Song, SoundEffect, WaveFormat};
use contentkiln::xnb::{Platform, Target};
use serde::{Deserialize, Serialize};

use super::wav::{self, Wav};
use super::{SongCodec, playable};
use crate::kind::{AssetFile, Facts, Packer, Sound, Unpacker, seconds};
use crate::unpack::EmbeddedBytes;
use crate::{AssetKind, Diagnostic, Pipeline, Result, files};

/// The fixed fields, and an extension whose length takes 16 bits.
const MAX_FORMAT_SIZE: usize = 18 + u16::MAX as usize;

#[derive(Serialize, Deserialize)]
struct SoundForm {
    /// A WAV file needs fields that some builders leave out or fill in wrongly.
    format: EmbeddedBytes,
    sample_bytes: usize,
    loop_start: i32,
    loop_length: i32,
    duration_ms: i32,
}

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(SoundKind).add_stock_kind(SongKind);
}

struct SoundKind;

impl AssetKind for SoundKind {
    const NAME: &str = "sound";
    type Asset = SoundEffect;
    type Preview = Sound;

    fn facts(&self, sound: &SoundEffect) -> Facts {
        Facts::new(seconds(sound.duration_ms))
            .with("codec", codec_name(&sound.format))
            .with("channels", sound.format.channels)
            .with("sample_rate", sound.format.sample_rate)
            .with("duration_ms", sound.duration_ms)
            .with("loop_start", sound.loop_start)
            .with("loop_length", sound.loop_length)
    }

    fn preview(&self, mut sound: SoundEffect, file: &AssetFile) -> Result<Sound> {
        swap_on_xbox(&mut sound, file.target());
        Sound::from_samples(&sound)
    }

    fn unpack(&self, mut sound: SoundEffect, unpacker: &mut Unpacker) -> Result<()> {
        if sound.format.tag == WaveFormat::XMA2 {
            return Err(Diagnostic::error("the Xbox 360's XMA sound cannot be decoded"));
        }
        swap_on_xbox(&mut sound, unpacker.target());
        unpacker.add_file(".wav", wav::write(&sound)?);
        let SoundEffect { format, samples, loop_start, loop_length, duration_ms } = sound;
        let format = EmbeddedBytes::new(&format.to_bytes());
        unpacker.keep_fields(&SoundForm { format, sample_bytes: samples.len(), loop_start, loop_length, duration_ms })
    }

    fn pack(&self, packer: &mut Packer) -> Result<SoundEffect> {
        packer.fields::<SoundForm>()?.pack(packer)
    }
}

struct SongKind;

impl AssetKind for SongKind {
    const NAME: &str = "song";
    type Asset = Song;
    type Preview = Sound;

    fn facts(&self, song: &Song) -> Facts {
        Facts::new(seconds(song.duration_ms)).with("file", &song.file).with("duration_ms", song.duration_ms)
    }

    fn preview(&self, song: Song, _: &AssetFile) -> Result<Sound> {
        Ok(Sound::File(song.file))
    }

    fn companion(&self, song: &Song) -> Option<String> {
        Some(song.file.clone())
    }

    /// Converts the music to the format that its extension stands for, if that is a known one.
    fn replace_companion(&self, song: &mut Song, file: Vec<u8>, packer: &mut Packer) -> Result<Vec<u8>> {
        let Some(codec) = SongCodec::with_extension(&files::extension(song.file.as_ref())) else { return Ok(file) };
        let needs_vorbis = SongCodec::of(packer.target()) == SongCodec::Vorbis;
        if needs_vorbis && codec != SongCodec::Vorbis && packer.knows_original_companion() {
            return Err(Diagnostic::error("this game plays songs only as Ogg Vorbis")
                .with_hint("give the file, and `File` in the JSON, the extension .ogg; it is then converted"));
        }
        let music = codec.playable(file, &mut packer.warnings)?;
        song.duration_ms = new_duration(song.duration_ms, music.duration_ms, packer);
        Ok(music.file)
    }
}

/// The duration for an asset whose companion was measured. An older side file cannot tell whether that file was
/// replaced, so there a stored duration that is near enough stays.
pub(crate) fn new_duration(stored_ms: i32, measured_ms: i32, packer: &Packer) -> i32 {
    // MGCB counts an encoder's padding, so its durations are off by up to this much.
    const PADDING_MS: u32 = 250;
    let may_be_original = !packer.knows_original_companion() && stored_ms.abs_diff(measured_ms) <= PADDING_MS;
    if may_be_original { stored_ms } else { measured_ms }
}

fn codec_name(format: &WaveFormat) -> String {
    match format.tag {
        WaveFormat::PCM => format!("{}-bit PCM", format.bits_per_sample),
        WaveFormat::FLOAT => format!("{}-bit float", format.bits_per_sample),
        WaveFormat::MS_ADPCM => "MS ADPCM".to_owned(),
        WaveFormat::IMA_ADPCM => "IMA ADPCM".to_owned(),
        WaveFormat::XMA2 => "XMA2".to_owned(),
        other => format!("format {other:#X}"),
    }
}

impl SoundForm {
    fn pack(&self, packer: &mut Packer) -> Result<SoundEffect> {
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
            if let Err(warning) = marked.apply(&mut sound) {
                packer.warn(warning);
            }
        } else if had_own_loop && (sound.loop_start, sound.loop_length) != (self.loop_start, self.loop_length) {
            let warning = Diagnostic::warning("the sound's length or format has changed, so it now loops whole")
                .with_code("pack-loop-lost");
            packer.warnings.push(warning.with_hint("mark the loop in the WAV file, with a sound editor"));
        }
        swap_on_xbox(&mut sound, packer.target());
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
pub(crate) fn pack_alone(packer: &mut Packer) -> Result<SoundEffect> {
    let Wav { sound, marked_loop, .. } = read(packer, false)?;
    let mut sound = playable(sound, &mut packer.warnings)?;
    if let Some(marked) = marked_loop
        && let Err(warning) = marked.apply(&mut sound)
    {
        packer.warn(warning);
    }
    Ok(sound)
}

/// The asset's WAV file, unless it is damaged.
fn read(packer: &Packer, may_be_empty: bool) -> Result<Wav> {
    packer.read(".wav", |file| Ok(wav::read_whole(file, may_be_empty)?))
}

fn swap_on_xbox(sound: &mut SoundEffect, target: &Target) {
    if target.platform == Platform::Xbox360 && (sound.format.tag, sound.format.bits_per_sample) == (WaveFormat::PCM, 16)
    {
        sound.samples.make_mut().chunks_exact_mut(2).for_each(<[u8]>::reverse);
    }
}
