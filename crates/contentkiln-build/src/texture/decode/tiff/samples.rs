//! From the bytes of a row to numbers from 0 to 1.

use contentkiln::Result;
use contentkiln::assets::SurfaceFormat;

use super::directory::{Directory, Tag};
use crate::texture::decode::canvas::format_for;
use crate::texture::decode::input::Endian;
use crate::texture::decode::unsupported;

/// Sample formats.
const SIGNED: usize = 2;
const FLOAT: usize = 3;

/// Predictors.
const DIFFERENCES: usize = 2;
const BYTE_DIFFERENCES: usize = 3;

pub(super) struct Samples {
    pub(super) bits: usize,
    format: usize,
    predictor: usize,
    endian: Endian,
}

impl Samples {
    pub(super) fn of(directory: &Directory, channels: usize, is_predicted: bool) -> Result<Self> {
        let depths = directory.numbers(Tag::BitsPerSample);
        let bits = depths.first().copied().unwrap_or(1);
        let format = directory.number(Tag::SampleFormat).unwrap_or(1);
        if depths.iter().take(channels).any(|&depth| depth != bits) {
            return Err(unsupported("TIFF images whose channels differ in depth are not supported"));
        }
        if !matches!((format, bits), (FLOAT, 16 | 32 | 64) | (SIGNED, 2..=32) | (1 | 4, 1..=32)) {
            return Err(unsupported(format!("TIFF samples of {bits} bits in format {format} are not supported")));
        }
        let predictor = directory.number(Tag::Predictor).filter(|_| is_predicted).unwrap_or(1);
        Ok(Self { bits, format, predictor, endian: directory.file.endian })
    }

    pub(super) fn is_unsigned(&self) -> bool {
        !matches!(self.format, SIGNED | FLOAT)
    }

    pub(super) fn surface_format(&self) -> SurfaceFormat {
        if self.format == FLOAT { SurfaceFormat::Vector4 } else { format_for(self.bits) }
    }

    /// The bits of each of a row's `count` samples, where a pixel has `step` of them.
    pub(super) fn unpack(&self, row: &mut [u8], count: usize, step: usize) -> Vec<u64> {
        if self.predictor == BYTE_DIFFERENCES {
            // The row holds every sample's highest byte, then every sample's next.
            (step..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - step]));
            let gather = |index| row[index..].iter().step_by(count).fold(0, |word, &byte| word << 8 | u64::from(byte));
            return (0..count).map(gather).collect();
        }
        let mut values: Vec<_> = (0..count).map(|index| self.endian.sample(row, index, self.bits)).collect();
        if self.predictor == DIFFERENCES {
            (step..count).for_each(|at| values[at] = values[at].wrapping_add(values[at - step]) & self.all_bits());
        }
        values
    }

    /// Negative integers are black.
    pub(super) fn normalised(&self, value: u64) -> f32 {
        match (self.format, self.bits) {
            (FLOAT, 16) => half::f16::from_bits(value as u16).to_f32(),
            (FLOAT, 32) => f32::from_bits(value as u32),
            (FLOAT, _) => f64::from_bits(value) as f32,
            (SIGNED, _) if value > self.all_bits() / 2 => 0.0,
            (SIGNED, _) => value as f32 / (self.all_bits() / 2) as f32,
            _ => value.min(self.all_bits()) as f32 / self.all_bits() as f32,
        }
    }

    fn all_bits(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }
}
