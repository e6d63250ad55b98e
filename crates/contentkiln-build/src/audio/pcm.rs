//! Decoded sound, from which every encoder starts. It is decoded as it is asked for, and so is never whole in memory.

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::{Error, ErrorKind, Result};

use super::adpcm::Adpcm;
use super::input::Input;
use super::wav;

/// Over three hours of stereo at 44.1 kHz.
pub(super) const MAX_SAMPLES: usize = 1 << 30;
/// The code of the error for a sound that no decoder should try.
pub(super) const TOO_LONG: &str = "sound-too-long";
/// Raising a far lower rate to one that games play would make a huge sound of a small file.
const MIN_RATE: u32 = 1000;
const MAX_RATE: u32 = 768_000;
const MAX_CHANNELS: usize = 8;
/// How many frames are handed on at once.
const BLOCK: usize = 8192;

/// The size of a decoded sound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) rate: u32,
    pub(super) channels: usize,
    pub(super) frames: usize,
}

impl Shape {
    /// How many frames last as long at another rate.
    pub(super) fn frames_at(self, rate: u32) -> usize {
        (self.frames as u64 * u64::from(rate)).div_ceil(self.rate.into()).try_into().unwrap_or(usize::MAX)
    }

    pub(super) fn supported(self) -> Result<Self> {
        let Self { rate, channels, .. } = self;
        if !(MIN_RATE..=MAX_RATE).contains(&rate) || !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(Error::new(format!("the sound has {channels} channels at {rate} Hz"))
                .with_hint(format!("up to {MAX_CHANNELS} channels, at {MIN_RATE} to {MAX_RATE} Hz, are supported")));
        }
        Ok(self)
    }
}

/// 16-bit samples, frame by frame.
pub(super) struct Pcm<'a> {
    pub(super) rate: u32,
    pub(super) channels: usize,
    /// Good for reserving memory, but a damaged file may have any other number.
    pub(super) expected_frames: usize,
    /// Decoded, but not yet taken.
    ready: Vec<i16>,
    blocks: Box<dyn Iterator<Item = Result<Vec<i16>>> + Send + 'a>,
}

impl<'a> Pcm<'a> {
    /// Each of `blocks` has whole frames.
    pub(super) fn new(shape: Shape, blocks: impl Iterator<Item = Result<Vec<i16>>> + Send + 'a) -> Result<Self> {
        let Shape { rate, channels, frames } = shape.supported()?;
        Ok(Self { rate, channels, expected_frames: frames, ready: Vec::new(), blocks: Box::new(blocks.fuse()) })
    }

    /// Whether [`Pcm::decode`] knows the codec.
    pub(super) fn decodes(format: &WaveFormat) -> bool {
        match (format.tag, format.bits_per_sample) {
            // Adobe Audition marks its floats so.
            (WaveFormat::PCM, 24) if u32::from(format.block_align) == 4 * u32::from(format.channels) => false,
            (WaveFormat::PCM, 1..=32) | (WaveFormat::FLOAT, 32 | 64) => true,
            _ => Adpcm::of(format).is_some(),
        }
    }

    pub(super) fn decode(sound: &SoundEffect) -> Result<Self> {
        Self::decode_input(&sound.format, sound.samples.clone().into())
    }

    /// Decodes what a WAV file has in its `data` chunk.
    pub(super) fn decode_input(format: &WaveFormat, samples: Input) -> Result<Self> {
        let frames = wav::frames_in(format, samples.len());
        let shape = Shape { rate: format.sample_rate, channels: format.channels.into(), frames }.supported()?;
        if let Some(codec) = Adpcm::of(format) {
            return Self::new(shape, codec.decode(format, samples)?);
        }
        let convert: fn(&[u8]) -> Vec<i16> = match (format.tag, format.bits_per_sample.div_ceil(8)) {
            (WaveFormat::PCM, 1) => |bytes| bytes.iter().map(|&byte| (i16::from(byte) - 128) << 8).collect(),
            (WaveFormat::PCM, 2) => high_bytes::<2>,
            (WaveFormat::PCM, 3) if Self::decodes(format) => high_bytes::<3>,
            (WaveFormat::PCM, 4) => high_bytes::<4>,
            (WaveFormat::FLOAT, 4) => {
                |bytes| bytes.as_chunks().0.iter().map(|&it| quantise(f32::from_le_bytes(it))).collect()
            }
            (WaveFormat::FLOAT, 8) => {
                |bytes| bytes.as_chunks().0.iter().map(|&it| quantise(f64::from_le_bytes(it) as f32)).collect()
            }
            (WaveFormat::XMA2, _) => return Err(Error::new("XMA2, the Xbox 360's codec, cannot be decoded")),
            (tag, _) => {
                let bits = format.bits_per_sample;
                let error = Error::new(format!("{bits}-bit samples in WAV codec {tag:#06x} cannot be decoded"));
                return Err(error.with_kind(ErrorKind::Unsupported));
            }
        };
        let frame_size = wav::frame_size(format);
        let chunks = samples.slice(0..frames * frame_size).chunks(BLOCK * frame_size);
        Self::new(shape, chunks.map(move |bytes| Ok(convert(&bytes?))))
    }

    /// The next frames, which are left in place. There are fewer only at the end.
    pub(super) fn peek(&mut self, frames: usize) -> Result<&[i16]> {
        let count = frames * self.channels;
        while self.ready.len() < count
            && let Some(block) = self.blocks.next()
        {
            self.ready.extend(block?);
        }
        Ok(&self.ready[..count.min(self.ready.len())])
    }

    /// Drops frames that were peeked at.
    pub(super) fn skip(&mut self, frames: usize) {
        self.ready.drain(..self.ready.len().min(frames * self.channels));
    }

    pub(super) fn take(&mut self, frames: usize) -> Result<Vec<i16>> {
        let samples = self.peek(frames)?.to_vec();
        self.skip(frames);
        Ok(samples)
    }

    /// All the frames, in blocks of any size.
    pub(super) fn into_blocks(self) -> impl Iterator<Item = Result<Vec<i16>>> + Send + 'a {
        std::iter::once(Ok(self.ready)).chain(self.blocks)
    }

    /// Changes each block into one with this many channels.
    pub(super) fn map(self, channels: usize, mut change: impl FnMut(Vec<i16>) -> Vec<i16> + Send + 'a) -> Self {
        let Self { rate, expected_frames, .. } = self;
        let blocks = Box::new(self.into_blocks().map(move |block| block.map(&mut change)));
        Self { rate, channels, expected_frames, ready: Vec::new(), blocks }
    }

    pub(super) fn not_empty(mut self) -> Result<Self> {
        if self.peek(1)?.is_empty() { Err(no_samples()) } else { Ok(self) }
    }

    pub(super) fn expected_shape(&self) -> Shape {
        Shape { rate: self.rate, channels: self.channels, frames: self.expected_frames }
    }

    pub(super) fn format(&self) -> WaveFormat {
        WaveFormat::pcm(self.channels as u16, self.rate, 16)
    }

    pub(super) fn into_sound(self) -> Result<SoundEffect> {
        let format = self.format();
        let mut bytes = room_for(self.expected_frames.saturating_mul(wav::frame_size(&format)))?;
        for block in self.into_blocks() {
            bytes.extend_from_slice(bytemuck::cast_slice(&block?));
        }
        let frames = wav::frames_in(&format, bytes.len());
        Ok(SoundEffect::new(format, bytes.into(), frames))
    }

    pub(super) fn stereo(self) -> Self {
        if self.channels > 1 {
            return self.at_most_stereo();
        }
        self.map(2, |block| block.into_iter().flat_map(|sample| [sample; 2]).collect())
    }

    /// Mixes surround sound down, since games play only one or two channels.
    pub(super) fn at_most_stereo(self) -> Self {
        const SHARED: f32 = std::f32::consts::FRAC_1_SQRT_2;
        // How much of each speaker goes left and right. The bass channel is left out, as is usual.
        const LEFT: [f32; 2] = [1.0, 0.0];
        const RIGHT: [f32; 2] = [0.0, 1.0];
        const CENTRE: [f32; 2] = [SHARED; 2];
        const BASS: [f32; 2] = [0.0; 2];
        const BACK_LEFT: [f32; 2] = [SHARED, 0.0];
        const BACK_RIGHT: [f32; 2] = [0.0, SHARED];
        let speakers: &[[f32; 2]] = match self.channels {
            ..=2 => return self,
            3 => &[LEFT, RIGHT, CENTRE],
            4 => &[LEFT, RIGHT, BACK_LEFT, BACK_RIGHT],
            5 => &[LEFT, RIGHT, CENTRE, BACK_LEFT, BACK_RIGHT],
            6 => &[LEFT, RIGHT, CENTRE, BASS, BACK_LEFT, BACK_RIGHT],
            7 => &[LEFT, RIGHT, CENTRE, BASS, CENTRE, BACK_LEFT, BACK_RIGHT],
            _ => &[LEFT, RIGHT, CENTRE, BASS, BACK_LEFT, BACK_RIGHT, BACK_LEFT, BACK_RIGHT],
        };
        let total: f32 = speakers.iter().map(|shares| shares[0]).sum();
        let mix = move |frame: &[i16], side: usize| {
            let sum: f32 = frame.iter().zip(speakers).map(|(&sample, shares)| f32::from(sample) * shares[side]).sum();
            (sum / total).round() as i16
        };
        self.map(2, move |block| {
            block.chunks_exact(speakers.len()).flat_map(|frame| [mix(frame, 0), mix(frame, 1)]).collect()
        })
    }
}

/// The low bytes of each sample are dropped without rounding, as in MGCB.
fn high_bytes<const SIZE: usize>(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks::<SIZE>().0.iter().map(|sample| i16::from_le_bytes([sample[SIZE - 2], sample[SIZE - 1]])).collect()
}

const FULL_SCALE: f32 = 32768.0;

/// From -1 to 1.
pub(super) fn to_float(sample: i16) -> f32 {
    f32::from(sample) / FULL_SCALE
}

/// Rounds to the nearest, and clips what is too loud.
pub(super) fn quantise(sample: f32) -> i16 {
    // A float this large has no fraction, so the sum's low bits are the rounded sample. That takes a
    // few vector instructions, where `round_ties_even` is a call into the C library on x86-64.
    const ROUNDER: f32 = (3 << 22) as f32;
    let clipped = if sample.is_nan() { 0.0 } else { (sample * FULL_SCALE).clamp(-FULL_SCALE, FULL_SCALE - 1.0) };
    (clipped + ROUNDER).to_bits() as i16
}

pub(super) fn check_length(samples: usize) -> Result<()> {
    if samples > MAX_SAMPLES {
        let error = Error::new(format!("the sound has more than {MAX_SAMPLES} samples"));
        return Err(error.with_code(TOO_LONG).with_hint("split it"));
    }
    Ok(())
}

/// An empty list that can take an output of `size` bytes, if that fits in memory.
pub(super) fn room_for(size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(size)
        .map_err(|_| Error::new(format!("there is not enough memory for {size} bytes of sound")).with_code(TOO_LONG))?;
    Ok(bytes)
}

pub(super) fn no_samples() -> Error {
    Error::new("the sound has no samples")
}
