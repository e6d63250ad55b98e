//! Operators and conversions, with integers and truth values kept in floats.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Op, Operand};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::Component::Number;
use crate::types::{Scalar, Type};

impl Lowering<'_> {
    pub(super) fn convert(&mut self, scalars: Vec<Operand>, from: &Type, to: &Type) -> Vec<Operand> {
        let kinds: Vec<_> = from.components().into_iter().zip(to.components()).collect();
        let mut converted = Vec::with_capacity(scalars.len());
        for run in kinds.chunk_by(PartialEq::eq) {
            let part = &scalars[converted.len()..][..run.len()];
            match run[0] {
                (Number(Scalar::Int | Scalar::Float), Number(Scalar::Bool)) => {
                    converted.extend(self.with_constant(Op::NotEqual, part, 0.0))
                }
                (Number(Scalar::Float), Number(Scalar::Int)) => converted.extend(self.truncate(part)),
                _ => converted.extend(part),
            }
        }
        converted
    }

    pub(super) fn unary_operator(&mut self, op: UnaryOp, a: &[Operand], span: Span) -> Vec<Operand> {
        match op {
            UnaryOp::Negate => self.unary(Op::Negate, a),
            UnaryOp::Not => self.unary(Op::Not, a),
            UnaryOp::Complement => self.on_bits(BinaryOp::BitXor, a, &vec![Operand::Constant(-1.0); a.len()], span),
        }
    }

    pub(super) fn binary_operator(
        &mut self,
        op: BinaryOp,
        a: &[Operand],
        b: &[Operand],
        ty: &Type,
        span: Span,
    ) -> Vec<Operand> {
        let is = |kind| matches!(ty, Type::Numeric(scalar, _) if *scalar == kind);
        if is(Scalar::Int)
            && let Some(exact) = on_integers(op, a, b)
        {
            return exact;
        }
        match op {
            BinaryOp::Add => self.binary(Op::Add, a, b),
            BinaryOp::Subtract => self.binary(Op::Subtract, a, b),
            BinaryOp::Multiply => self.binary(Op::Multiply, a, b),
            BinaryOp::Divide if is(Scalar::Int) => self.integer_quotient(a, b),
            BinaryOp::Divide => self.binary(Op::Divide, a, b),
            BinaryOp::Remainder if is(Scalar::Int) => {
                let quotient = self.integer_quotient(a, b);
                let whole = self.binary(Op::Multiply, &quotient, b);
                self.binary(Op::Subtract, a, &whole)
            }
            BinaryOp::Remainder => self.remainder(a, b),
            BinaryOp::Less => self.binary(Op::Less, a, b),
            BinaryOp::LessEqual => self.binary(Op::LessEqual, a, b),
            BinaryOp::Greater => self.binary(Op::Less, b, a),
            BinaryOp::GreaterEqual => self.binary(Op::LessEqual, b, a),
            BinaryOp::Equal => self.binary(Op::Equal, a, b),
            BinaryOp::NotEqual => self.binary(Op::NotEqual, a, b),
            BinaryOp::And | BinaryOp::BitAnd if is(Scalar::Bool) => self.binary(Op::And, a, b),
            BinaryOp::Or | BinaryOp::BitOr if is(Scalar::Bool) => self.binary(Op::Or, a, b),
            BinaryOp::BitXor if is(Scalar::Bool) => self.binary(Op::NotEqual, a, b),
            _ => self.on_bits(op, a, b, span),
        }
    }

    fn on_bits(&mut self, op: BinaryOp, a: &[Operand], b: &[Operand], span: Span) -> Vec<Operand> {
        on_integers(op, a, b).unwrap_or_else(|| {
            let problem = span.unsupported("operations on bits need shader model 4, unless they are on constants");
            self.unsupported(problem.hint("use `*`, `/` and `%` with powers of two"), a.len())
        })
    }

    pub(super) fn unary(&mut self, op: Op, a: &[Operand]) -> Vec<Operand> {
        self.builder.map(op, [a])
    }

    pub(super) fn binary(&mut self, op: Op, a: &[Operand], b: &[Operand]) -> Vec<Operand> {
        self.builder.map(op, [a, b])
    }

    pub(super) fn with_constant(&mut self, op: Op, a: &[Operand], constant: f32) -> Vec<Operand> {
        self.builder.map(op, [a, &[Operand::float(constant)]])
    }

    /// Applies `op` to the magnitude and keeps the sign.
    fn on_magnitude(&mut self, op: Op, a: &[Operand], sign_of: &[Operand]) -> Vec<Operand> {
        let (magnitude, sign) = (self.unary(Op::Abs, a), self.unary(Op::Sign, sign_of));
        let changed = self.unary(op, &magnitude);
        self.binary(Op::Multiply, &sign, &changed)
    }

    pub(super) fn truncate(&mut self, a: &[Operand]) -> Vec<Operand> {
        self.on_magnitude(Op::Floor, a, a)
    }

    /// Graphics cards divide by multiplying with a reciprocal, so 6 / 3 may fall short of 2. Half a unit
    /// more cannot change a whole quotient, and prevents that.
    fn integer_quotient(&mut self, a: &[Operand], b: &[Operand]) -> Vec<Operand> {
        let sign = self.unary(Op::Sign, a);
        let half = self.with_constant(Op::Multiply, &sign, 0.5);
        let raised = self.binary(Op::Add, a, &half);
        let quotient = self.binary(Op::Divide, &raised, b);
        self.truncate(&quotient)
    }

    /// `fmod`, in the steps of Microsoft's compiler, so that it iterations alike. Whole constants, such as an unrolled
    /// loop's counter, give a whole result.
    pub(super) fn remainder(&mut self, a: &[Operand], b: &[Operand]) -> Vec<Operand> {
        if let Some(exact) = on_integers(BinaryOp::Remainder, a, b).filter(|_| a.len() == b.len()) {
            return exact;
        }
        let quotient = self.binary(Op::Divide, a, b);
        let fraction = self.on_magnitude(Op::Fract, &quotient, &quotient);
        self.binary(Op::Multiply, &fraction, b)
    }
}

/// The exact result, if all operands are whole constants.
fn on_integers(op: BinaryOp, a: &[Operand], b: &[Operand]) -> Option<Vec<Operand>> {
    // The low 32 bits are all that an integer has.
    let wrapped = |number: i64| if i32::try_from(number).is_ok() { number as f64 } else { f64::from(number as u32) };
    a.iter()
        .zip(b)
        .map(|(a, b)| Some(Operand::Constant(wrapped(op.on_integers(a.integer()?, b.integer()?)?))))
        .collect()
}
