//! A short sound, held whole in memory.

use crate::xnb::{Layout, Platform, Reader, Writer};
use crate::{Blob, Content, Error, Result};

/// A short sound with its samples.
///
/// ```
/// use contentkiln::assets::{SoundEffect, WaveFormat};
///
/// let silence = SoundEffect::new(WaveFormat::pcm(1, 8000, 16), vec![0; 8000].into(), 4000);
/// assert_eq!(silence.duration_ms, 500);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Audio.SoundEffect", assembly = "MonoGame.Framework", layout)]
pub struct SoundEffect {
    /// How the samples are encoded.
    #[content(rename = "Format")]
    pub format: WaveFormat,
    /// What a WAV file holds in its `data` chunk. In an Xbox 360 file they are big-endian.
    #[content(rename = "Samples")]
    pub samples: Blob,
    /// The frame at which a loop starts. A frame is one sample for each channel.
    #[content(rename = "LoopStart")]
    pub loop_start: i32,
    /// How many frames a loop covers.
    #[content(rename = "LoopLength")]
    pub loop_length: i32,
    /// How long the sound lasts, in milliseconds.
    #[content(rename = "DurationMs")]
    pub duration_ms: i32,
}

/// How samples are encoded: Windows's `WAVEFORMATEX`.
#[derive(Clone, Debug, PartialEq, Eq, Content)]
pub struct WaveFormat {
    /// The codec, such as [`WaveFormat::PCM`].
    #[content(rename = "Tag")]
    pub tag: u16,
    /// 1 for mono, 2 for stereo.
    #[content(rename = "Channels")]
    pub channels: u16,
    /// Frames a second.
    #[content(rename = "SampleRate")]
    pub sample_rate: u32,
    /// On average.
    #[content(rename = "BytesPerSecond")]
    pub bytes_per_second: u32,
    /// The size of a PCM frame or of a compressed block, in bytes.
    #[content(rename = "BlockAlign")]
    pub block_align: u16,
    /// The size of one channel's sample.
    #[content(rename = "BitsPerSample")]
    pub bits_per_sample: u16,
    /// The rest of the block as it is stored: a 16-bit length, then the codec's own fields.
    #[content(rename = "Extension")]
    pub extension: Vec<u8>,
}

impl WaveFormat {
    /// Whole numbers: unsigned in 8 bits, signed in more.
    pub const PCM: u16 = 1;
    /// Microsoft's ADPCM.
    pub const MS_ADPCM: u16 = 2;
    /// Floating-point numbers from -1 to 1.
    pub const FLOAT: u16 = 3;
    /// IMA ADPCM.
    pub const IMA_ADPCM: u16 = 0x11;
    /// The Xbox 360's own codec.
    pub const XMA2: u16 = 0x166;

    /// The size of the fields that come before the extension.
    const FIXED_SIZE: usize = 16;

    /// Uncompressed integers.
    pub fn pcm(channels: u16, sample_rate: u32, bits_per_sample: u16) -> Self {
        let block_align = channels.saturating_mul(bits_per_sample.div_ceil(8));
        let bytes_per_second = sample_rate.saturating_mul(block_align.into());
        let extension = vec![0, 0];
        Self { tag: Self::PCM, channels, sample_rate, bytes_per_second, block_align, bits_per_sample, extension }
    }

    /// Reads the contents of a WAV file's `fmt ` chunk.
    pub fn from_bytes(block: &[u8]) -> Result<Self> {
        let Some((fixed, extension)) = block.split_first_chunk::<{ Self::FIXED_SIZE }>() else {
            return Err(Error::new(format!("the sound's format takes {} bytes, but needs at least 16", block.len())));
        };
        let short = |at: usize| u16::from_le_bytes([fixed[at], fixed[at + 1]]);
        let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
        Ok(Self {
            tag: short(0),
            channels: short(2),
            sample_rate: long(4),
            bytes_per_second: long(8),
            block_align: short(12),
            bits_per_sample: short(14),
            extension: extension.to_vec(),
        })
    }

    /// The contents of a WAV file's `fmt ` chunk.
    pub fn to_bytes(&self) -> Vec<u8> {
        let fields: [&[u8]; 7] = [
            &self.tag.to_le_bytes(),
            &self.channels.to_le_bytes(),
            &self.sample_rate.to_le_bytes(),
            &self.bytes_per_second.to_le_bytes(),
            &self.block_align.to_le_bytes(),
            &self.bits_per_sample.to_le_bytes(),
            &self.extension,
        ];
        fields.concat()
    }

    /// The Xbox 360 stores this block big-endian, though not the numbers around it.
    fn in_byte_order_of(mut self, platform: Platform) -> Self {
        if platform == Platform::Xbox360 {
            for field in [&mut self.tag, &mut self.channels, &mut self.block_align, &mut self.bits_per_sample] {
                *field = field.swap_bytes();
            }
            for field in [&mut self.sample_rate, &mut self.bytes_per_second] {
                *field = field.swap_bytes();
            }
        }
        self
    }
}

impl SoundEffect {
    /// A sound of `frames` frames that loops whole.
    pub fn new(format: WaveFormat, samples: Blob, frames: usize) -> Self {
        let loop_length = i32::try_from(frames).unwrap_or(i32::MAX);
        let duration_ms = (i64::from(loop_length) * 1000).checked_div(format.sample_rate.into()).unwrap_or(0);
        Self { format, samples, loop_start: 0, loop_length, duration_ms: duration_ms.try_into().unwrap_or(i32::MAX) }
    }
}

impl Layout for SoundEffect {
    const READER: &str = "Microsoft.Xna.Framework.Content.SoundEffectReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write_raw(&self.format.clone().in_byte_order_of(out.target().platform).to_bytes())?;
        out.write_raw(&self.samples)?;
        [self.loop_start, self.loop_length, self.duration_ms].iter().try_for_each(|number| out.write(number))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let format_size = input.read_count()?;
        Ok(Self {
            format: WaveFormat::from_bytes(input.read_bytes(format_size)?)?.in_byte_order_of(input.target().platform),
            samples: input.read_raw()?,
            loop_start: input.read()?,
            loop_length: input.read()?,
            duration_ms: input.read()?,
        })
    }
}
