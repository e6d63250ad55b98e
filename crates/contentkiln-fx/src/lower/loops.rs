//! Loops. Short ones of known length are unrolled, which makes their indices constant; the rest stay loops.

use super::flow::vectors;
use super::{BROKE, CONTINUED, Lowering};
use crate::check::tree::Loop;
use crate::diagnostic::Result;
use crate::ir::{Lane, Op, Step};

/// The most rounds and values to unroll: by default, and where `[unroll]` asks for it.
const UNROLL_LIMITS: [(usize, usize); 2] = [(256, 4000), (1024, 50_000)];

/// A state to go back to after a trial.
struct Checkpoint {
    memory: Vec<Lane>,
    values: usize,
}

impl Lowering<'_> {
    pub(super) fn repeat(&mut self, repeated: &Loop) -> Result<()> {
        let start = Checkpoint { memory: self.snapshot()?, values: self.builder.values.len() };
        let mut is_unrolled = false;
        let steps = self.apart(|lowering| lowering.unroll(repeated).map(|done| is_unrolled = done))?;
        if is_unrolled {
            self.builder.steps.extend(steps);
        } else {
            self.keep_rolled(repeated, &start)?;
        }
        self.memory[BROKE] = Lane::ZERO;
        Ok(())
    }

    fn unroll(&mut self, repeated: &Loop) -> Result<bool> {
        let (max_rounds, max_values) = UNROLL_LIMITS[usize::from(repeated.asks_to_unroll)];
        let first_value = self.builder.values.len();
        // After a `break` that only some pixels take, the counter is no constant in the memory. But any pixel
        // that starts another round has finished the last one, so what was constant there still holds.
        let mut after_last_round: Vec<Lane> = Vec::new();
        for round in 0..=max_rounds {
            let mut goes_on = Lane::ZERO;
            self.unless_skipped(|lowering| {
                let slots = lowering.memory.iter_mut().zip(&after_last_round);
                slots.filter(|(_, known)| known.constant().is_some()).for_each(|(slot, known)| *slot = *known);
                if let Some(step) = repeated.step.as_ref().filter(|_| round > 0) {
                    lowering.value(step)?;
                }
                goes_on =
                    if round > 0 || repeated.tests_first { lowering.test(&repeated.condition)? } else { Lane::ONE };
                if goes_on == Lane::ONE {
                    lowering.body(repeated)?;
                    after_last_round = lowering.snapshot()?;
                    if lowering.is_skipped() == Lane::ONE {
                        goes_on = Lane::ZERO;
                    }
                }
                Ok(())
            })?;
            if goes_on != Lane::ONE || self.builder.values.len() - first_value > max_values {
                return Ok(goes_on == Lane::ZERO);
            }
        }
        Ok(false)
    }

    fn body(&mut self, repeated: &Loop) -> Result<()> {
        self.block(&repeated.body)?;
        self.memory[CONTINUED] = Lane::ZERO;
        Ok(())
    }

    /// Which slots change is found by trial: each one that turns into a variable may uncover more.
    fn keep_rolled(&mut self, repeated: &Loop, start: &Checkpoint) -> Result<()> {
        let mut changing: Vec<usize> = Vec::new();
        loop {
            self.memory.copy_from_slice(&start.memory);
            self.builder.values.truncate(start.values);
            let mut carried = Vec::new();
            for slots in vectors(&changing) {
                carried.push(self.builder.add_value(Op::Carried, slots.len(), Vec::new()));
                self.hold(slots, carried[carried.len() - 1]);
            }
            // A round starts only while no flag is up, though the flags are carried out of the loop.
            let between_rounds = self.snapshot()?;
            self.memory[..=CONTINUED].fill(Lane::ZERO);
            let mut exit = Lane::ZERO;
            let body = self.apart(|lowering| lowering.round(repeated).map(|()| exit = lowering.is_skipped()))?;

            let is_new =
                |slot: &usize| self.memory[*slot] != between_rounds[*slot] && changing.binary_search(slot).is_err();
            let found: Vec<usize> = (0..self.memory.len()).filter(is_new).collect();
            if found.is_empty() {
                for (slots, &id) in vectors(&changing).zip(&carried) {
                    let from = |memory: &[Lane]| slots.iter().map(|&slot| memory[slot]).collect();
                    self.builder.values[id as usize].operands =
                        vec![vec![exit; slots.len()], from(&start.memory), from(&self.memory)];
                }
                self.memory = between_rounds;
                self.builder.steps.push(Step::Loop { carried, body, exit });
                return Ok(());
            }
            changing.extend(found);
            changing.sort_unstable();
        }
    }

    fn round(&mut self, repeated: &Loop) -> Result<()> {
        let stop = |lowering: &mut Self| {
            lowering.memory[BROKE] = Lane::ONE;
            Ok(())
        };
        if !repeated.tests_first {
            self.body(repeated)?;
            return self.unless_skipped(|lowering| {
                let goes_on = lowering.test(&repeated.condition)?;
                lowering.branch(goes_on, |_| Ok(()), stop)
            });
        }
        let goes_on = self.test(&repeated.condition)?;
        let advance = |lowering: &mut Self| {
            lowering.body(repeated)?;
            lowering.unless_skipped(|lowering| repeated.step.iter().try_for_each(|step| lowering.value(step).map(drop)))
        };
        self.branch(goes_on, advance, stop)
    }
}
