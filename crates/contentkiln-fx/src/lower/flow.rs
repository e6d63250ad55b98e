//! Branches. `return`, `break` and `continue` raise a flag, and what follows runs only where no flag is up.

use super::{BROKE, CONTINUED, DISCARDED, Lowering, RETURNED};
use crate::check::tree::{Case, Statement};
use crate::diagnostic::Result;
use crate::ir::{Op, Operand, Step, ValueId};

/// Slots that can share a vector: up to four neighbours.
pub(super) fn vectors(slots: &[usize]) -> impl Iterator<Item = &[usize]> {
    slots.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(4))
}

impl Lowering<'_> {
    pub(super) fn block(&mut self, mut statements: &[Statement]) -> Result<()> {
        while let [first, rest @ ..] = statements {
            if self.memory[RETURNED..=CONTINUED] != [Operand::ZERO; 3] {
                return self.unless_skipped(|lowering| lowering.block(statements));
            }
            self.nested(|lowering| lowering.statement(first))?;
            statements = rest;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Expr(expr) => _ = self.value(expr)?,
            Statement::Block(statements) => self.block(statements)?,
            Statement::If(condition, then, otherwise) => {
                let condition = self.test(condition)?;
                self.branch(condition, |lowering| lowering.block(then), |lowering| lowering.block(otherwise))?;
            }
            Statement::Loop(repeated) => self.repeat(repeated)?,
            Statement::Switch(selector, cases) => {
                let selector = self.test(selector)?;
                self.switch(selector, cases)?;
            }
            Statement::Return => self.memory[RETURNED] = Operand::ONE,
            Statement::Break => self.memory[BROKE] = Operand::ONE,
            Statement::Continue => self.memory[CONTINUED] = Operand::ONE,
            Statement::Discard(span) => {
                self.require_pixel_shader("`discard`", *span)?;
                self.memory[DISCARDED] = Operand::ONE;
            }
        }
        Ok(())
    }

    pub(super) fn is_skipped(&mut self) -> Operand {
        self.fold(Op::Or, &[RETURNED, BROKE, CONTINUED].map(|flag| self.memory[flag]))
    }

    pub(super) fn unless_skipped(&mut self, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let is_skipped = self.is_skipped();
        self.branch(
            is_skipped,
            |_| Ok(()),
            |lowering| {
                lowering.memory[RETURNED..=CONTINUED].fill(Operand::ZERO);
                lowering.nested(run)
            },
        )
    }

    fn switch(&mut self, selector: Operand, cases: &[Case]) -> Result<()> {
        let matches = |case: &Case| case.label.map(|label| self.is_equal(selector, label));
        let matches: Vec<_> = cases.iter().map(matches).collect();
        let any = self.fold(Op::Or, &matches.iter().flatten().copied().collect::<Vec<_>>());
        let (none, mut is_entered) = (self.builder.scalar(Op::Not, [any]), Operand::ZERO);
        for (case, matches) in cases.iter().zip(matches) {
            is_entered = self.builder.scalar(Op::Or, [is_entered, matches.unwrap_or(none)]);
            self.branch(is_entered, |lowering| lowering.block(&case.body), |_| Ok(()))?;
        }
        self.memory[BROKE] = Operand::ZERO;
        Ok(())
    }

    /// Collects the steps of `run` instead of adding them to the current block.
    pub(super) fn sub_block(&mut self, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Step>> {
        let outer = std::mem::take(&mut self.builder.steps);
        run(self)?;
        Ok(std::mem::replace(&mut self.builder.steps, outer))
    }

    pub(super) fn snapshot(&mut self) -> Result<Vec<Operand>> {
        self.spend(self.memory.len()).map(|()| self.memory.clone())
    }

    /// Runs both arms from the same memory, and joins what they leave.
    pub(super) fn branch(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self) -> Result<()>,
        otherwise: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some(value) = condition.constant() {
            return if value != 0.0 { then(self) } else { otherwise(self) };
        }
        let (before, first_value) = (self.snapshot()?, self.builder.values.len());
        let first_arm = self.sub_block(then)?;
        let left = std::mem::replace(&mut self.memory, before);
        let arms = [first_arm, self.sub_block(otherwise)?];

        let mut differing = Vec::new();
        for (slot, (left, right)) in left.iter().zip(&mut self.memory).enumerate().filter(|(_, (a, b))| **a != **b) {
            match self.builder.simplify(Op::Select, &[condition, *left, *right]) {
                Some(simple) => *right = simple,
                None => differing.push(slot),
            }
        }
        let runs_both = arms.iter().all(Vec::is_empty) || self.must_run_both(condition, first_value);
        let op = if runs_both { Op::Select } else { Op::Phi };
        let merge = |slots: &[usize]| {
            let from = |memory: &[Operand]| slots.iter().map(|&slot| memory[slot]).collect();
            let operands = vec![vec![condition; slots.len()], from(&left), from(&self.memory)];
            let id = self.builder.add_value(op, slots.len(), operands);
            self.bind(slots, id);
            id
        };
        let phis: Vec<_> = vectors(&differing).map(merge).collect();
        if runs_both {
            self.builder.steps.extend(arms.into_iter().flatten().chain(phis.into_iter().map(Step::Define)));
        } else {
            self.builder.steps.push(Step::Branch { condition, arms, phis });
        }
        Ok(())
    }

    /// Derivatives, and so mipmaps, are undefined where neighbouring pixels take different arms.
    fn must_run_both(&self, condition: Operand, first_value: usize) -> bool {
        let mut ops = self.builder.values[first_value..].iter().map(|value| value.op);
        !self.builder.is_uniform(condition) && ops.clone().any(Op::needs_derivatives) && ops.all(|op| op != Op::LoopPhi)
    }

    pub(super) fn bind(&mut self, slots: &[usize], id: ValueId) {
        for (component, &slot) in (0..).zip(slots) {
            self.memory[slot] = Operand::Value { id, component };
        }
    }
}
