//! The two codecs that store a sample in four bits. Each block starts afresh from a header.

mod ima;
mod microsoft;

use contentkiln::assets::{SoundEffect, WaveFormat};
use contentkiln::{Error, Result};
use rayon::prelude::*;

use super::input::Input;
use super::pcm::{self, Pcm};

/// The size of the blocks that MGCB writes.
const BLOCK_SIZE: usize = 1024;
/// How many bytes of blocks the threads share at a time.
const BATCH_SIZE: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Adpcm {
    Ima,
    Microsoft,
}

impl Adpcm {
    pub(super) fn of(format: &WaveFormat) -> Option<Self> {
        [Self::Ima, Self::Microsoft].into_iter().find(|codec| codec.tag() == format.tag && format.bits_per_sample == 4)
    }

    fn tag(self) -> u16 {
        match self {
            Self::Ima => WaveFormat::IMA_ADPCM,
            Self::Microsoft => WaveFormat::MS_ADPCM,
        }
    }

    /// Zero if the block is too small for its header.
    fn frames_in_block(self, size: usize, channels: usize) -> usize {
        let each = size.checked_div(channels).unwrap_or(0);
        match self {
            Self::Ima => each.checked_sub(ima::HEADER_SIZE).map_or(0, |codes| 1 + codes / 4 * 8),
            Self::Microsoft => each.checked_sub(microsoft::HEADER_SIZE).map_or(0, |codes| 2 + codes * 2),
        }
    }

    pub(super) fn frames_per_block(self, format: &WaveFormat) -> usize {
        self.frames_in_block(format.block_align.into(), format.channels.into())
    }

    /// How many frames `size` bytes hold. The last block may be short.
    pub(super) fn frames_in(self, format: &WaveFormat, size: usize) -> usize {
        let block = usize::from(format.block_align).max(1);
        size / block * self.frames_per_block(format) + self.frames_in_block(size % block, format.channels.into())
    }

    /// The format with the fields that MGCB leaves out and players need.
    pub(super) fn complete(self, format: &WaveFormat) -> WaveFormat {
        if format.extension.len() > 2 {
            return format.clone();
        }
        let frames = self.frames_per_block(format);
        let mut fields = vec![frames as i16];
        if self == Self::Microsoft {
            fields.push(microsoft::PREDICTORS.len() as i16);
            fields.extend(microsoft::PREDICTORS.as_flattened());
        }
        fields.insert(0, 2 * fields.len() as i16);
        let bytes_per_second = u64::from(format.sample_rate) * u64::from(format.block_align) / frames.max(1) as u64;
        let extension = bytemuck::cast_slice(&fields).to_vec();
        WaveFormat { bytes_per_second: bytes_per_second as u32, extension, ..format.clone() }
    }

    /// Encodes one or two channels. Silence fills the last block.
    pub(super) fn encode(self, pcm: Pcm, bytes_per_second: u32) -> Result<SoundEffect> {
        self.encode_in_blocks(pcm, bytes_per_second, BLOCK_SIZE)
    }

    /// Like [`Adpcm::encode`], for blocks of another size than MGCB's.
    pub(super) fn encode_in_blocks(
        self,
        mut pcm: Pcm,
        bytes_per_second: u32,
        block_size: usize,
    ) -> Result<SoundEffect> {
        let format = WaveFormat {
            tag: self.tag(),
            bytes_per_second,
            block_align: block_size as u16,
            bits_per_sample: 4,
            ..pcm.format()
        };
        let (frames_per_block, channels) = (self.frames_per_block(&format), pcm.channels);
        let mut bytes = pcm::room_for(pcm.expected_frames.div_ceil(frames_per_block) * block_size)?;
        loop {
            let mut samples = pcm.take(BATCH_SIZE.div_ceil(block_size) * frames_per_block)?;
            if samples.is_empty() {
                break;
            }
            let (start, count) = (bytes.len(), samples.len().div_ceil(frames_per_block * channels));
            samples.resize(count * frames_per_block * channels, 0);
            bytes.resize(start + count * block_size, 0);
            let blocks = bytes[start..].par_chunks_mut(block_size).zip(samples.par_chunks(frames_per_block * channels));
            blocks.for_each(|(block, samples)| self.encode_block(samples, channels, block));
        }
        let frames = self.frames_in(&format, bytes.len());
        Ok(SoundEffect::new(format, bytes.into(), frames))
    }

    fn encode_block(self, samples: &[i16], channels: usize, block: &mut [u8]) {
        for channel in 0..channels {
            let samples: Vec<_> = samples.iter().skip(channel).step_by(channels).copied().collect();
            let lane = Lane { channel, channels };
            match self {
                Self::Ima => ima::encode(&samples, lane, block),
                Self::Microsoft => microsoft::encode(&samples, lane, block),
            }
        }
    }

    /// The samples, a few blocks at a time.
    pub(super) fn decode(
        self,
        format: &WaveFormat,
        bytes: Input,
    ) -> Result<impl Iterator<Item = Result<Vec<i16>>> + use<>> {
        const BLOCKS_AT_ONCE: usize = 16;
        let (size, channels) = (usize::from(format.block_align), usize::from(format.channels));
        if self.frames_per_block(format) == 0 {
            return Err(Error::new(format!("an ADPCM block of {size} bytes is too small for {channels} channels")));
        }
        Ok(bytes.chunks(BLOCKS_AT_ONCE * size).enumerate().map(move |(number, bytes)| {
            let mut samples = Vec::new();
            for (index, block) in (number * BLOCKS_AT_ONCE..).zip(bytes?.chunks(size)) {
                let decoded = self.decode_block(block, channels);
                samples.extend(decoded.ok_or_else(|| Error::new(format!("ADPCM block {index} has a damaged header")))?);
            }
            Ok(samples)
        }))
    }

    /// `None` if its header is impossible.
    fn decode_block(self, block: &[u8], channels: usize) -> Option<Vec<i16>> {
        let mut samples = vec![0; self.frames_in_block(block.len(), channels) * channels];
        if samples.is_empty() {
            return Some(samples);
        }
        for channel in 0..channels {
            let (lane, out) = (Lane { channel, channels }, samples.iter_mut().skip(channel).step_by(channels));
            match self {
                Self::Ima => ima::decode(block, lane, out)?,
                Self::Microsoft => microsoft::decode(block, lane, out)?,
            }
        }
        Some(samples)
    }
}

/// One of the channels that share a block.
#[derive(Clone, Copy)]
struct Lane {
    channel: usize,
    channels: usize,
}

fn short_at(block: &[u8], at: usize) -> i16 {
    i16::from_le_bytes([block[at], block[at + 1]])
}

fn clip(sample: i32) -> i32 {
    sample.clamp(i16::MIN.into(), i16::MAX.into())
}

fn squared(error: i32) -> i64 {
    i64::from(error).pow(2)
}
