//! Loops. Short ones of known length are unrolled, which makes their indices constant; the rest stay loops.

use super::flow::vectors;
use super::{BROKE, CONTINUED, Lowering};
use crate::capabilities::Unrolling;
use crate::check::tree::Loop;
use crate::diagnostic::Result;
use crate::ir::{Op, Operand, Step};

/// A state to go back to after a trial.
struct Checkpoint {
    memory: Vec<Operand>,
    values: usize,
}

impl Lowering<'_> {
    pub(super) fn repeat(&mut self, repeated: &Loop) -> Result<()> {
        let start = Checkpoint { memory: self.snapshot()?, values: self.builder.values.len() };
        let mut is_unrolled = false;
        let steps = self.sub_block(|lowering| lowering.unroll(repeated).map(|done| is_unrolled = done))?;
        if is_unrolled {
            self.builder.steps.extend(steps);
        } else {
            self.keep_rolled(repeated, &start)?;
        }
        self.memory[BROKE] = Operand::ZERO;
        Ok(())
    }

    fn unroll(&mut self, repeated: &Loop) -> Result<bool> {
        let (max_iterations, max_values) = match (self.capabilities.unrolling, repeated.asks_to_unroll) {
            _ if repeated.most_iterations.is_some() => (usize::MAX, usize::MAX),
            (Unrolling::Sparing, _) => (8, 200),
            (Unrolling::Usual, false) => (256, 4000),
            (Unrolling::Usual, true) => (1024, 50_000),
        };
        let first_value = self.builder.values.len();
        // After a `break` that only some pixels take, the counter is no constant in the memory. But any pixel
        // that starts another iteration has finished the last one, so what was constant there still holds.
        let mut after_last_iteration: Vec<Operand> = Vec::new();
        for iteration in 0..=max_iterations {
            let mut goes_on = Operand::ZERO;
            self.unless_skipped(|lowering| {
                let slots = lowering.memory.iter_mut().zip(&after_last_iteration);
                slots.filter(|(_, known)| known.constant().is_some()).for_each(|(slot, known)| *slot = *known);
                if let Some(step) = repeated.step.as_ref().filter(|_| iteration > 0) {
                    lowering.value(step)?;
                }
                goes_on = if iteration > 0 || repeated.tests_first {
                    lowering.test(&repeated.condition)?
                } else {
                    Operand::ONE
                };
                // As in Microsoft's compiler, `[unroll(n)]` ends any loop after n iterations.
                if repeated.most_iterations == Some(iteration) {
                    goes_on = Operand::ZERO;
                } else if repeated.most_iterations.is_some() && goes_on.constant().is_none() {
                    let run = |lowering: &mut Self| {
                        lowering
                            .body(repeated)
                            .and_then(|()| lowering.snapshot())
                            .map(|memory| after_last_iteration = memory)
                    };
                    lowering.branch(std::mem::replace(&mut goes_on, Operand::ONE), run, Self::stop)?;
                } else if goes_on == Operand::ONE {
                    lowering.body(repeated)?;
                    after_last_iteration = lowering.snapshot()?;
                    if lowering.is_skipped() == Operand::ONE {
                        goes_on = Operand::ZERO;
                    }
                }
                Ok(())
            })?;
            if goes_on != Operand::ONE || self.builder.values.len() - first_value > max_values {
                return Ok(goes_on == Operand::ZERO);
            }
        }
        Ok(false)
    }

    fn stop(&mut self) -> Result<()> {
        self.memory[BROKE] = Operand::ONE;
        Ok(())
    }

    fn body(&mut self, repeated: &Loop) -> Result<()> {
        self.block(&repeated.body)?;
        self.memory[CONTINUED] = Operand::ZERO;
        Ok(())
    }

    /// The body is lowered again and again, each time with a phi for every slot that it was seen to change, until it
    /// changes no other. A slot that is no longer constant can make further code reachable.
    fn keep_rolled(&mut self, repeated: &Loop, start: &Checkpoint) -> Result<()> {
        let mut changing: Vec<usize> = Vec::new();
        loop {
            self.memory.copy_from_slice(&start.memory);
            self.builder.values.truncate(start.values);
            let mut phis = Vec::new();
            self.builder.span = repeated.condition.span;
            for slots in vectors(&changing) {
                phis.push(self.builder.add_value(Op::LoopPhi, slots.len(), Vec::new()));
                self.bind(slots, phis[phis.len() - 1]);
            }
            // An iteration starts only while no flag is up, though the flags' last values leave the loop.
            let between_iterations = self.snapshot()?;
            self.memory[..=CONTINUED].fill(Operand::ZERO);
            let mut exit = Operand::ZERO;
            let body =
                self.sub_block(|lowering| lowering.iteration(repeated).map(|()| exit = lowering.is_skipped()))?;

            let is_new =
                |slot: &usize| self.memory[*slot] != between_iterations[*slot] && changing.binary_search(slot).is_err();
            let found: Vec<usize> = (0..self.memory.len()).filter(is_new).collect();
            if found.is_empty() {
                for (slots, &id) in vectors(&changing).zip(&phis) {
                    let from = |memory: &[Operand]| slots.iter().map(|&slot| memory[slot]).collect();
                    self.builder.values[id as usize].operands =
                        vec![vec![exit; slots.len()], from(&start.memory), from(&self.memory)];
                }
                self.memory = between_iterations;
                self.builder.steps.push(Step::Loop { phis, body, exit });
                return Ok(());
            }
            changing.extend(found);
            changing.sort_unstable();
        }
    }

    fn iteration(&mut self, repeated: &Loop) -> Result<()> {
        if !repeated.tests_first {
            self.body(repeated)?;
            return self.unless_skipped(|lowering| {
                let goes_on = lowering.test(&repeated.condition)?;
                lowering.branch(goes_on, |_| Ok(()), Self::stop)
            });
        }
        let goes_on = self.test(&repeated.condition)?;
        let advance = |lowering: &mut Self| {
            lowering.body(repeated)?;
            lowering.unless_skipped(|lowering| repeated.step.iter().try_for_each(|step| lowering.value(step).map(drop)))
        };
        self.branch(goes_on, advance, Self::stop)
    }
}
