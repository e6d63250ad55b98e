//! The pass for targets without integers, which keep them in floats. That is exact up to 2²⁴.
//!
//! Operations on bits stay as they are, for the check of the target's capabilities to find.

use super::{Builder, Op, Operand, Shader, Step, Value, ValueId};
use crate::syntax::ast::BinaryOp;
use crate::types::Scalar;

pub(crate) fn integers_as_floats(shader: &mut Shader) {
    let mut pass =
        Pass { old: &shader.values, new: vec![Vec::new(); shader.values.len()], builder: Builder::default() };
    shader.body = pass.block(&shader.body);
    for (_, scalars) in &mut shader.outputs {
        *scalars = scalars.map(|scalar| pass.scalar(scalar));
    }
    shader.discards = pass.scalar(shader.discards);
    shader.values = pass.builder.values;
}

struct Pass<'a> {
    old: &'a [Value],
    /// What each old value has become.
    new: Vec<Vec<Operand>>,
    builder: Builder,
}

impl Pass<'_> {
    fn scalar(&self, scalar: Operand) -> Operand {
        if let Operand::Value { id, component } = scalar {
            self.new[id as usize][usize::from(component)]
        } else {
            scalar
        }
    }

    fn operands(&self, id: ValueId) -> Vec<Vec<Operand>> {
        let operands = self.old[id as usize].operands.iter();
        operands.map(|operand| operand.iter().map(|scalar| self.scalar(*scalar)).collect()).collect()
    }

    fn block(&mut self, steps: &[Step]) -> Vec<Step> {
        let outer = std::mem::take(&mut self.builder.steps);
        steps.iter().for_each(|step| self.step(step));
        std::mem::replace(&mut self.builder.steps, outer)
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Define(id) => self.new[*id as usize] = self.define(*id),
            Step::Branch { condition, arms, phis } => {
                let arms = [self.block(&arms[0]), self.block(&arms[1])];
                let phis = phis.iter().map(|&id| self.phi(id, self.operands(id))).collect();
                self.builder.steps.push(Step::Branch { condition: self.scalar(*condition), arms, phis });
            }
            Step::Loop { phis: old_phis, body, exit } => {
                let phis: Vec<_> = old_phis.iter().map(|&id| self.phi(id, Vec::new())).collect();
                let body = self.block(body);
                for (&old, &new) in old_phis.iter().zip(&phis) {
                    self.builder.values[new as usize].operands = self.operands(old);
                }
                self.builder.steps.push(Step::Loop { phis, body, exit: self.scalar(*exit) });
            }
        }
    }

    fn phi(&mut self, old: ValueId, operands: Vec<Vec<Operand>>) -> ValueId {
        let Value { op, width, span, .. } = self.old[old as usize];
        self.builder.span = span;
        let id = self.builder.add_value(op, width, operands);
        self.new[old as usize] = (0..width as u8).map(|component| Operand::Value { id, component }).collect();
        id
    }

    fn define(&mut self, id: ValueId) -> Vec<Operand> {
        let (Value { op, width, span, .. }, operands) = (&self.old[id as usize], self.operands(id));
        let builder = &mut self.builder;
        builder.span = *span;
        match (*op, &operands[..]) {
            (Op::Convert { from: Scalar::Float, .. }, [a]) => builder.map(Op::Truncate, [a]),
            (Op::Convert { .. }, [a]) => a.clone(),
            (Op::IntegerMin(_), [a, b]) => builder.map(Op::Min, [a, b]),
            (Op::IntegerMax(_), [a, b]) => builder.map(Op::Max, [a, b]),
            (Op::Integer(BinaryOp::Divide, _), [a, b]) => quotient(builder, a, b),
            (Op::Integer(BinaryOp::Remainder, _), [a, b]) => {
                let quotient = quotient(builder, a, b);
                let product = builder.map(Op::Multiply, [&quotient, b]);
                builder.map(Op::Subtract, [a, &product])
            }
            (Op::Integer(on_integers, _), [a, b]) => builder.map(Op::on_floats(on_integers).unwrap_or(*op), [a, b]),
            _ => builder.define(*op, *width, operands),
        }
    }
}

/// Graphics cards divide by multiplying with a reciprocal, so 6 / 3 may fall short of 2. Half a unit more cannot
/// change the quotient of integers, and prevents that.
fn quotient(builder: &mut Builder, a: &[Operand], b: &[Operand]) -> Vec<Operand> {
    let half = builder.map(Op::WithSign, [&[Operand::Constant(0.5)], a]);
    let raised = builder.map(Op::Add, [a, &half]);
    let quotient = builder.map(Op::Divide, [&raised, b]);
    builder.map(Op::Truncate, [&quotient])
}
