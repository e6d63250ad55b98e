//! Microsoft ADPCM: each code corrects a prediction from the two samples before.

use super::{Lane, clip, short_at, squared};

/// For each channel: the predictor's number, the first step, the second sample and the first.
pub(super) const HEADER_SIZE: usize = 7;

/// The weights of the last two samples, in 256ths.
pub(super) const PREDICTORS: [[i16; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];
/// How each code scales the step, in 256ths.
const GROWTH: [i32; 16] = [230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230];
const MIN_STEP: i32 = 16;
/// Keeps the products within 32 bits, whatever a file holds.
const MAX_STEP: i32 = i32::MAX / 768;

struct State {
    weights: [i32; 2],
    /// The latest first.
    history: [i32; 2],
    step: i32,
}

impl State {
    fn new(predictor: usize, step: i16, [first, second]: [i16; 2]) -> Self {
        Self {
            weights: PREDICTORS[predictor].map(i32::from),
            history: [second.into(), first.into()],
            step: step.into(),
        }
    }

    fn prediction(&self) -> i32 {
        (self.history[0] * self.weights[0] + self.history[1] * self.weights[1]) / 256
    }

    fn apply(&mut self, code: u8) -> i32 {
        let signed = i32::from((code << 4).cast_signed() >> 4);
        self.history = [clip(self.prediction() + signed * self.step), self.history[0]];
        self.step = (self.step * GROWTH[usize::from(code)] / 256).clamp(MIN_STEP, MAX_STEP);
        self.history[0]
    }

    fn code_for(&self, sample: i16) -> u8 {
        let error = i32::from(sample) - self.prediction();
        ((error + error.signum() * self.step / 2) / self.step).clamp(-8, 7) as u8 & 0xF
    }
}

/// Where a channel's three 16-bit header fields are.
fn fields(lane: Lane) -> [usize; 3] {
    [1, 3, 5].map(|offset| offset * lane.channels + 2 * lane.channel)
}

/// The byte and shift of a code. Channels take turns of one code, high half first.
fn place(lane: Lane, index: usize) -> (usize, usize) {
    let turn = index * lane.channels + lane.channel;
    (HEADER_SIZE * lane.channels + turn / 2, 4 - turn % 2 * 4)
}

/// How far a predictor is from each sample, given the true samples before it.
fn misses(predictor: usize, samples: &[i16]) -> impl Iterator<Item = i32> {
    samples.windows(3).map(move |run| i32::from(run[2]) - State::new(predictor, 0, [run[0], run[1]]).prediction())
}

pub(super) fn encode(samples: &[i16], lane: Lane, block: &mut [u8]) {
    let total_miss = |&predictor: &usize| misses(predictor, samples).map(squared).sum::<i64>();
    let predictor = (0..PREDICTORS.len()).min_by_key(total_miss).unwrap_or_default();
    // Codes of about 3 keep the step steady.
    let early_miss = misses(predictor, samples).take(4).map(i32::abs).max().unwrap_or_default();
    let step = clip(early_miss / 3).max(MIN_STEP) as i16;
    block[lane.channel] = predictor as u8;
    for (at, field) in fields(lane).into_iter().zip([step, samples[1], samples[0]]) {
        block[at..at + 2].copy_from_slice(&field.to_le_bytes());
    }
    let mut state = State::new(predictor, step, [samples[0], samples[1]]);
    for (index, &sample) in samples[2..].iter().enumerate() {
        let (code, (at, shift)) = (state.code_for(sample), place(lane, index));
        state.apply(code);
        block[at] |= code << shift;
    }
}

/// `None` if the header is impossible.
pub(super) fn decode<'a>(block: &[u8], lane: Lane, mut out: impl Iterator<Item = &'a mut i16>) -> Option<()> {
    let predictor = Some(usize::from(block[lane.channel])).filter(|&number| number < PREDICTORS.len())?;
    let [step, second, first] = fields(lane).map(|at| short_at(block, at));
    *out.next()? = first;
    *out.next()? = second;
    let mut state = State::new(predictor, step, [first, second]);
    for (index, sample) in out.enumerate() {
        let (at, shift) = place(lane, index);
        *sample = state.apply(block[at] >> shift & 0xF) as i16;
    }
    Some(())
}
