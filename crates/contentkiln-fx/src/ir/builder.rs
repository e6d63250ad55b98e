//! Adds operations to a shader, and computes at once whatever is constant.

use super::{Op, Operand, Step, Value, ValueId};
use crate::diagnostic::Span;
use crate::syntax::ast::BinaryOp;
use crate::types::Scalar;

#[derive(Default)]
pub(crate) struct Builder {
    pub values: Vec<Value>,
    /// The block being written.
    pub steps: Vec<Step>,
    /// Given to each new value.
    pub span: Span,
}

impl Builder {
    /// A value that the caller places in a step.
    pub(crate) fn add_value(&mut self, op: Op, width: usize, operands: Vec<Vec<Operand>>) -> ValueId {
        let may_be_uniform = !matches!(op, Op::Input(_) | Op::LoopPhi);
        let is_uniform = may_be_uniform && operands.iter().flatten().all(|scalar| self.is_uniform(*scalar));
        self.values.push(Value { op, width, operands, is_uniform, span: self.span });
        self.values.len() as ValueId - 1
    }

    pub(crate) fn define(&mut self, op: Op, width: usize, operands: Vec<Vec<Operand>>) -> Vec<Operand> {
        let id = self.add_value(op, width, operands);
        self.steps.push(Step::Define(id));
        (0..width as u8).map(|component| Operand::Value { id, component }).collect()
    }

    pub(crate) fn is_uniform(&self, scalar: Operand) -> bool {
        self.source(scalar).is_none_or(|value| value.is_uniform)
    }

    pub(crate) fn source(&self, scalar: Operand) -> Option<&Value> {
        if let Operand::Value { id, .. } = scalar { Some(&self.values[id as usize]) } else { None }
    }

    /// A scalar as the product of another and a constant, which may be 1.
    pub(crate) fn constant_factor(&self, scalar: Operand) -> (Operand, f32) {
        if let (Operand::Value { component, .. }, Some(Value { op: Op::Multiply, operands, .. })) =
            (scalar, self.source(scalar))
            && let [Operand::Constant(factor), other] | [other, Operand::Constant(factor)] =
                [0, 1].map(|side| operands[side][usize::from(component)])
        {
            return (other, factor as f32);
        }
        (scalar, 1.0)
    }

    /// Applies a componentwise operation to lists of any length. An operand of one scalar serves all components.
    pub(crate) fn map<const N: usize>(&mut self, op: Op, operands: [&[Operand]; N]) -> Vec<Operand> {
        let length = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let at = |position: usize| operands.map(|operand| operand[position.min(operand.len() - 1)]);
        let mut result = vec![Operand::ZERO; length];
        let mut pending = Vec::new();
        for (position, scalar) in result.iter_mut().enumerate() {
            match self.simplify(op, &at(position)) {
                Some(simple) => *scalar = simple,
                None => pending.push(position),
            }
        }
        let may_share = |a: &usize, b: &usize| !op.is_test() && (op != Op::Select || at(*a)[0] == at(*b)[0]);
        for group in pending.chunk_by(may_share).flat_map(|run| run.chunks(4)) {
            let gathered = (0..N).map(|operand| group.iter().map(|&position| at(position)[operand]).collect());
            for (&position, scalar) in group.iter().zip(self.define(op, group.len(), gathered.collect())) {
                result[position] = scalar;
            }
        }
        result
    }

    pub(crate) fn scalar<const N: usize>(&mut self, op: Op, operands: [Operand; N]) -> Operand {
        self.simplify(op, &operands)
            .unwrap_or_else(|| self.define(op, 1, operands.map(|scalar| vec![scalar]).into())[0])
    }

    pub(crate) fn dot(&mut self, a: &[Operand], b: &[Operand]) -> Operand {
        let terms = a.iter().zip(b).filter(|(a, b)| **a != Operand::ZERO && **b != Operand::ZERO);
        let (a, b): (Vec<Operand>, Vec<Operand>) = terms.unzip();
        let constant: Option<f32> = a.iter().zip(&b).map(|(a, b)| Some(a.constant()? * b.constant()?)).sum();
        match constant {
            Some(sum) => Operand::float(sum + 0.0),
            None if a.len() == 1 => self.scalar(Op::Multiply, [a[0], b[0]]),
            None => self.define(Op::Dot, 1, vec![a, b])[0],
        }
    }

    /// The result, if it takes no operation. Like Microsoft's compiler, this holds that `x * 0` is 0.
    pub(crate) fn simplify(&self, op: Op, operands: &[Operand]) -> Option<Operand> {
        use Operand::Constant;
        let is_test = |scalar| self.source(scalar).is_some_and(|value| value.op.is_test());
        let is_rounded =
            |scalar| self.source(scalar).is_some_and(|value| matches!(value.op, Op::Floor | Op::Ceil | Op::Truncate));
        Some(match (op, operands) {
            (Op::Select, &[Constant(condition), a, b]) => [b, a][usize::from(condition != 0.0)],
            (Op::Select, &[_, a, b]) if a == b => a,
            (Op::Select, &[condition, a, Operand::ZERO]) if a == Operand::ONE || a == condition => condition,
            (Op::Select, &[condition, a, Operand::ONE]) if a == condition => Operand::ONE,
            (Op::Multiply | Op::And, &[Operand::ZERO, _] | &[_, Operand::ZERO]) => Operand::ZERO,
            (Op::Or, &[Operand::ONE, _] | &[_, Operand::ONE]) => Operand::ONE,
            (Op::Multiply | Op::And, &[Operand::ONE, other] | &[other, Operand::ONE])
            | (Op::Add | Op::Or, &[Operand::ZERO, other] | &[other, Operand::ZERO])
            | (Op::Subtract, &[other, Operand::ZERO])
            | (Op::Divide, &[other, Operand::ONE]) => other,
            (Op::NotEqual | Op::Integer(BinaryOp::NotEqual, _), &[test, Operand::ZERO]) if is_test(test) => test,
            (Op::Floor | Op::Ceil | Op::Truncate, &[whole]) if is_rounded(whole) => whole,
            (Op::Integer(op, scalar), &[a, b]) => match (a.integer(), b.integer()) {
                (Some(a), Some(b)) => Constant(scalar.wrap(op.on_integers(a, if op.is_shift() { b & 31 } else { b })?)),
                _ if matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide) => {
                    self.simplify(Op::on_floats(op)?, operands)?
                }
                _ => return None,
            },
            (Op::IntegerMin(_), &[Constant(a), Constant(b)]) => Constant(a.min(b)),
            (Op::IntegerMax(_), &[Constant(a), Constant(b)]) => Constant(a.max(b)),
            (Op::Convert { to: Scalar::Float, .. }, &[Constant(a)]) => Operand::float(a as f32),
            (Op::Convert { from: Scalar::Float, to: Scalar::Uint }, &[Constant(a)]) => Constant((a as u32).into()),
            (Op::Convert { from: Scalar::Float, .. }, &[Constant(a)]) => Constant((a as i32).into()),
            (Op::Convert { to, .. }, &[Constant(a)]) => Constant(to.wrap(a as i64)),
            (Op::Convert { .. }, &[test]) if is_test(test) => test,
            _ => {
                let mut numbers = [0.0; 3];
                for (number, scalar) in numbers.iter_mut().zip(operands) {
                    *number = scalar.constant()?.into();
                }
                Operand::float(evaluate(op, numbers)? as f32)
            }
        })
    }
}

/// In double precision, so that rounding to a float hides the differences between systems' maths libraries.
fn evaluate(op: Op, [a, b, c]: [f64; 3]) -> Option<f64> {
    Some(match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide => a / b,
        Op::Negate => -a,
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.max(b).min(c),
        Op::Abs => a.abs(),
        Op::Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::Truncate => a.trunc(),
        Op::Round => a.round_ties_even(),
        Op::WithSign => {
            if b < 0.0 {
                -a
            } else {
                a
            }
        }
        Op::Fract => a - a.floor(),
        Op::Sqrt => a.sqrt(),
        Op::InverseSqrt => a.sqrt().recip(),
        Op::Exp2 => a.exp2(),
        Op::Log2 => a.log2(),
        Op::Pow => a.powf(b),
        Op::Sin => a.sin(),
        Op::Cos => a.cos(),
        Op::Asin => a.asin(),
        Op::Acos => a.acos(),
        Op::Atan => a.atan(),
        Op::Atan2 => a.atan2(b),
        Op::Ddx | Op::Ddy => 0.0,
        Op::Less => f64::from(a < b),
        Op::LessEqual => f64::from(a <= b),
        Op::Equal => f64::from(a == b),
        Op::NotEqual => f64::from(a != b),
        Op::Not => f64::from(a == 0.0),
        _ => return None,
    })
}
