//! Changing a sound's sample rate.

use contentkiln::{Error, Result};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

use super::pcm::{self, Pcm, Shape};

/// How many frames the resampler is given at once.
const CHUNK: usize = 1024;

impl Pcm<'_> {
    pub(super) fn resampled(self, rate: u32) -> Result<Self> {
        if rate == self.rate {
            return Ok(self);
        }
        let shape = Shape { rate, channels: self.channels, frames: self.expected_shape().frames_at(rate) };
        pcm::check_length(shape.frames.saturating_mul(shape.channels))?;
        let fft = Fft::new(self.rate as _, rate as _, CHUNK, self.channels, FixedSync::Input).map_err(failed)?;
        let mut resampling = Resampling { delay: fft.output_delay(), fft, source: self, rate, taken: 0, given: 0 };
        Pcm::new(shape, std::iter::from_fn(move || resampling.next_block().transpose()))
    }
}

struct Resampling<'a> {
    source: Pcm<'a>,
    rate: u32,
    fft: Fft<f32>,
    /// The frames that the filter has yet to give before the sound's first.
    delay: usize,
    /// How many frames have gone in, and have come out.
    taken: usize,
    given: usize,
}

impl Resampling<'_> {
    fn next_block(&mut self) -> Result<Option<Vec<i16>>> {
        let channels = self.source.channels;
        let mut input: Vec<_> = self.source.take(CHUNK)?.into_iter().map(pcm::to_float).collect();
        self.taken += input.len() / channels;
        let due = Shape { frames: self.taken, ..self.source.expected_shape() }.frames_at(self.rate) - self.given;
        if input.is_empty() && due == 0 {
            return Ok(None);
        }
        // Silence after the end pushes the rest through the filter.
        input.resize(CHUNK * channels, 0.0);
        let frames = self.fft.output_frames_next();
        let mut output = vec![0.0; frames * channels];
        let from = InterleavedSlice::new(&input, channels, CHUNK).map_err(failed)?;
        let mut to = InterleavedSlice::new_mut(&mut output, channels, frames).map_err(failed)?;
        self.fft.process_into_buffer(&from, &mut to, None).map_err(failed)?;

        let skipped = self.delay.min(frames);
        let kept = due.min(frames - skipped);
        self.delay -= skipped;
        self.given += kept;
        pcm::check_length(self.given * channels)?;
        Ok(Some(output[skipped * channels..][..kept * channels].iter().copied().map(pcm::quantise).collect()))
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the sound cannot be resampled: {error}"))
}
