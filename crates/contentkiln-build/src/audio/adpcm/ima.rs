//! IMA ADPCM: each code is a step up or down from the sample before.

use super::{Lane, clip, short_at, squared};

/// For each channel: the first sample, the index of the first step, and a spare byte.
pub(super) const HEADER_SIZE: usize = 4;

const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767,
];
const INDEX_CHANGES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
const DOWN: u8 = 8;
/// The first step is forgotten after this many samples, so no more are tried to choose it.
const TRIAL_LENGTH: usize = 16;

struct State {
    sample: i32,
    step_index: usize,
}

impl State {
    fn apply(&mut self, code: u8) -> i32 {
        let size = code & !DOWN;
        let change = (2 * i32::from(size) + 1) * STEPS[self.step_index] / 8;
        self.sample = clip(if code & DOWN == 0 { self.sample + change } else { self.sample - change });
        self.step_index = self.step_index.saturating_add_signed(INDEX_CHANGES[usize::from(size)]).min(STEPS.len() - 1);
        self.sample
    }

    fn code_for(&self, sample: i16) -> u8 {
        let change = i32::from(sample) - self.sample;
        (change.abs() * 4 / STEPS[self.step_index]).min(7) as u8 | if change < 0 { DOWN } else { 0 }
    }
}

/// The byte and shift of a code. Channels take turns of four bytes, low half first.
fn place(lane: Lane, index: usize) -> (usize, usize) {
    let turn = (1 + index / 8) * lane.channels + lane.channel;
    (turn * 4 + index % 8 / 2, index % 2 * 4)
}

pub(super) fn encode(samples: &[i16], lane: Lane, block: &mut [u8]) {
    let (first, rest) = (samples[0], &samples[1..]);
    let trial_error = |&step_index: &usize| -> i64 {
        let mut state = State { sample: first.into(), step_index };
        let error = |&sample: &i16| squared(state.apply(state.code_for(sample)) - i32::from(sample));
        rest.iter().take(TRIAL_LENGTH).map(error).sum()
    };
    let step_index = (0..STEPS.len()).step_by(2).min_by_key(trial_error).unwrap_or_default();
    let [low, high] = first.to_le_bytes();
    block[lane.channel * HEADER_SIZE..][..HEADER_SIZE].copy_from_slice(&[low, high, step_index as u8, 0]);
    let mut state = State { sample: first.into(), step_index };
    for (index, &sample) in rest.iter().enumerate() {
        let (code, (at, shift)) = (state.code_for(sample), place(lane, index));
        state.apply(code);
        block[at] |= code << shift;
    }
}

/// `None` if the header is impossible.
pub(super) fn decode<'a>(block: &[u8], lane: Lane, mut out: impl Iterator<Item = &'a mut i16>) -> Option<()> {
    let header = &block[lane.channel * HEADER_SIZE..];
    let step_index = Some(usize::from(header[2])).filter(|&index| index < STEPS.len())?;
    let mut state = State { sample: short_at(header, 0).into(), step_index };
    *out.next()? = state.sample as i16;
    for (index, sample) in out.enumerate() {
        let (at, shift) = place(lane, index);
        *sample = state.apply(block[at] >> shift & 0xF) as i16;
    }
    Some(())
}
