//! Decoded sound, from which every encoder starts.

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::{Error, ErrorKind, Result};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::adpcm::Adpcm;
use super::wav;

/// Over three hours of stereo at 44.1 kHz.
pub(super) const MAX_SAMPLES: usize = 1 << 30;
/// The code of the error for a sound that no decoder should try.
pub(super) const TOO_LONG: &str = "sound-too-long";
/// Raising a far lower rate to one that games play would make a huge sound of a small file.
const MIN_RATE: u32 = 1000;
const MAX_RATE: u32 = 768_000;
const MAX_CHANNELS: usize = 8;

/// The size of a decoded sound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) rate: u32,
    pub(super) channels: usize,
    pub(super) frames: usize,
}

/// 16-bit samples, frame by frame.
#[derive(Debug)]
pub(super) struct Pcm {
    pub(super) rate: u32,
    pub(super) channels: usize,
    pub(super) samples: Vec<i16>,
}

impl Pcm {
    pub(super) fn new(rate: u32, channels: usize, samples: Vec<i16>) -> Result<Self> {
        if !(MIN_RATE..=MAX_RATE).contains(&rate) || !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(Error::new(format!("the sound has {channels} channels at {rate} Hz"))
                .with_hint(format!("up to {MAX_CHANNELS} channels, at {MIN_RATE} to {MAX_RATE} Hz, are supported")));
        }
        Ok(Self { rate, channels, samples })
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
        let SoundEffect { format, samples: bytes, .. } = sound;
        let mut pcm = Self::new(format.sample_rate, format.channels.into(), Vec::new())?;
        pcm.samples = match (format.tag, usize::from(format.bits_per_sample.div_ceil(8))) {
            _ if let Some(codec) = Adpcm::of(format) => codec.decode(format, bytes)?,
            (WaveFormat::PCM, 1) => bytes.iter().map(|&byte| (i16::from(byte) - 128) << 8).collect(),
            // The low bytes are dropped without rounding, as in MGCB.
            (WaveFormat::PCM, size @ 2..=4) if Self::decodes(format) => bytes
                .chunks_exact(size)
                .map(|sample| i16::from_le_bytes([sample[size - 2], sample[size - 1]]))
                .collect(),
            (WaveFormat::FLOAT, 4) => bytes.as_chunks().0.iter().map(|&b| quantise(f32::from_le_bytes(b))).collect(),
            (WaveFormat::FLOAT, 8) => {
                bytes.as_chunks().0.iter().map(|&b| quantise(f64::from_le_bytes(b) as f32)).collect()
            }
            (WaveFormat::XMA2, _) => return Err(Error::new("XMA2, the Xbox 360's codec, cannot be decoded")),
            (tag, _) => {
                let bits = format.bits_per_sample;
                let error = Error::new(format!("{bits}-bit samples in WAV codec {tag:#06x} cannot be decoded"));
                return Err(error.with_kind(ErrorKind::Unsupported));
            }
        };
        pcm.samples.truncate(wav::frames_in(format, bytes.len()) * pcm.channels);
        Ok(pcm)
    }

    pub(super) fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    pub(super) fn shape(&self) -> Shape {
        Shape { rate: self.rate, channels: self.channels, frames: self.frames() }
    }

    pub(super) fn not_empty(self) -> Result<Self> {
        if self.samples.is_empty() { Err(no_samples()) } else { Ok(self) }
    }

    /// Adds a sound at this one's rate. If their channels differ, both become stereo.
    pub(super) fn append(&mut self, mut next: Self) -> Result<()> {
        if self.channels != next.channels {
            let own = Self { samples: std::mem::take(&mut self.samples), ..*self };
            (*self, next) = (own.stereo(), next.stereo());
        }
        let next = next.resampled(self.rate)?;
        check_length(self.samples.len() + next.samples.len())?;
        self.samples.extend(next.samples);
        Ok(())
    }

    fn stereo(self) -> Self {
        if self.channels > 1 {
            return self.at_most_stereo();
        }
        Self { channels: 2, samples: self.samples.iter().flat_map(|&sample| [sample; 2]).collect(), ..self }
    }

    pub(super) fn to_sound(&self) -> SoundEffect {
        let bytes = bytemuck::cast_slice(&self.samples).to_vec();
        SoundEffect::new(WaveFormat::pcm(self.channels as u16, self.rate, 16), bytes.into(), self.frames())
    }

    /// One channel's samples among `frames`, from -1 to 1.
    pub(super) fn channel_of(&self, frames: &[i16], channel: usize) -> Vec<f32> {
        frames.chunks_exact(self.channels).map(|frame| f32::from(frame[channel]) / FULL_SCALE).collect()
    }

    /// Mixes surround sound down, since games play only one or two channels.
    pub(super) fn at_most_stereo(self) -> Self {
        const SHARED: f32 = std::f32::consts::FRAC_1_SQRT_2;
        // How much of each speaker goes left and right. The bass channel is left out, as is usual.
        let (left, right, centre, bass) = ([1.0, 0.0], [0.0, 1.0], [SHARED; 2], [0.0; 2]);
        let (back_left, back_right) = ([SHARED, 0.0], [0.0, SHARED]);
        let speakers: &[[f32; 2]] = match self.channels {
            ..=2 => return self,
            3 => &[left, right, centre],
            4 => &[left, right, back_left, back_right],
            5 => &[left, right, centre, back_left, back_right],
            6 => &[left, right, centre, bass, back_left, back_right],
            7 => &[left, right, centre, bass, centre, back_left, back_right],
            _ => &[left, right, centre, bass, back_left, back_right, back_left, back_right],
        };
        let total: f32 = speakers.iter().map(|shares| shares[0]).sum();
        let mix = |frame: &[i16], side: usize| {
            let sum: f32 = frame.iter().zip(speakers).map(|(&sample, shares)| f32::from(sample) * shares[side]).sum();
            (sum / total).round() as i16
        };
        let samples = self.samples.chunks_exact(self.channels).flat_map(|frame| [mix(frame, 0), mix(frame, 1)]);
        Self { rate: self.rate, channels: 2, samples: samples.collect() }
    }

    pub(super) fn resampled(self, rate: u32) -> Result<Self> {
        const CHUNK: usize = 1024;
        if rate == self.rate {
            return Ok(self);
        }
        let frames = (self.frames() as u64 * u64::from(rate)).div_ceil(self.rate.into());
        let count = usize::try_from(frames * self.channels as u64).unwrap_or(usize::MAX);
        let mut samples = room_for(count)?;
        samples.resize(count, 0);
        let mut resampler = Fft::<f32>::new(self.rate as _, rate as _, CHUNK, 1, FixedSync::Input).map_err(failed)?;
        for channel in 0..self.channels {
            let input = self.channel_of(&self.samples, channel);
            let view = InterleavedSlice::new(&input, 1, input.len()).map_err(failed)?;
            let output = resampler.process_all(&view, input.len(), None).map_err(failed)?.take_data();
            for (frame, sample) in samples.chunks_exact_mut(self.channels).zip(output) {
                frame[channel] = quantise(sample);
            }
        }
        Ok(Self { rate, channels: self.channels, samples })
    }
}

const FULL_SCALE: f32 = 32768.0;

/// The cast saturates, which clips what is too loud.
pub(super) fn quantise(sample: f32) -> i16 {
    (sample * FULL_SCALE).round_ties_even() as i16
}

pub(super) fn check_length(samples: usize) -> Result<()> {
    if samples > MAX_SAMPLES {
        let error = Error::new(format!("the sound has more than {MAX_SAMPLES} samples"));
        return Err(error.with_code(TOO_LONG).with_hint("split it"));
    }
    Ok(())
}

/// An empty list that can take so many samples, if they are within the limit and fit in memory.
pub(super) fn room_for(count: usize) -> Result<Vec<i16>> {
    check_length(count)?;
    let mut samples = Vec::new();
    samples
        .try_reserve_exact(count)
        .map_err(|_| Error::new(format!("there is not enough memory for {count} samples")).with_code(TOO_LONG))?;
    Ok(samples)
}

pub(super) fn no_samples() -> Error {
    Error::new("the sound has no samples")
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the sound cannot be resampled: {error}"))
}
