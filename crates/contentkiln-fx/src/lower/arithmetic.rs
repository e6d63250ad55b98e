//! Operators and conversions, with whole numbers and truth values kept in floats.

use super::Lowering;
use crate::diagnostic::Span;
use crate::ir::{Lane, Op};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::Component::Number;
use crate::types::{Scalar, Type};

impl Lowering<'_> {
    pub(super) fn convert(&mut self, lanes: Vec<Lane>, from: &Type, to: &Type) -> Vec<Lane> {
        let kinds: Vec<_> = from.components().into_iter().zip(to.components()).collect();
        let mut converted = Vec::with_capacity(lanes.len());
        for run in kinds.chunk_by(PartialEq::eq) {
            let part = &lanes[converted.len()..][..run.len()];
            match run[0] {
                (Number(Scalar::Int | Scalar::Float), Number(Scalar::Bool)) => {
                    converted.extend(self.with(Op::NotEqual, part, 0.0))
                }
                (Number(Scalar::Float), Number(Scalar::Int)) => converted.extend(self.truncate(part)),
                _ => converted.extend(part),
            }
        }
        converted
    }

    pub(super) fn unary(&mut self, op: UnaryOp, a: &[Lane], span: Span) -> Vec<Lane> {
        match op {
            UnaryOp::Negate => self.one(Op::Negate, a),
            UnaryOp::Not => self.one(Op::Not, a),
            UnaryOp::Complement => self.on_bits(BinaryOp::BitXor, a, &vec![Lane::Constant(-1.0); a.len()], span),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, a: &[Lane], b: &[Lane], ty: &Type, span: Span) -> Vec<Lane> {
        let is = |kind| matches!(ty, Type::Numeric(scalar, _) if *scalar == kind);
        if is(Scalar::Int)
            && let Some(exact) = on_whole_numbers(op, a, b)
        {
            return exact;
        }
        match op {
            BinaryOp::Add => self.two(Op::Add, a, b),
            BinaryOp::Subtract => self.two(Op::Subtract, a, b),
            BinaryOp::Multiply => self.two(Op::Multiply, a, b),
            BinaryOp::Divide if is(Scalar::Int) => self.whole_quotient(a, b),
            BinaryOp::Divide => self.two(Op::Divide, a, b),
            BinaryOp::Remainder if is(Scalar::Int) => {
                let quotient = self.whole_quotient(a, b);
                let whole = self.two(Op::Multiply, &quotient, b);
                self.two(Op::Subtract, a, &whole)
            }
            BinaryOp::Remainder => self.remainder(a, b),
            BinaryOp::Less => self.two(Op::Less, a, b),
            BinaryOp::LessEqual => self.two(Op::LessEqual, a, b),
            BinaryOp::Greater => self.two(Op::Less, b, a),
            BinaryOp::GreaterEqual => self.two(Op::LessEqual, b, a),
            BinaryOp::Equal => self.two(Op::Equal, a, b),
            BinaryOp::NotEqual => self.two(Op::NotEqual, a, b),
            BinaryOp::And | BinaryOp::BitAnd if is(Scalar::Bool) => self.two(Op::And, a, b),
            BinaryOp::Or | BinaryOp::BitOr if is(Scalar::Bool) => self.two(Op::Or, a, b),
            BinaryOp::BitXor if is(Scalar::Bool) => self.two(Op::NotEqual, a, b),
            _ => self.on_bits(op, a, b, span),
        }
    }

    fn on_bits(&mut self, op: BinaryOp, a: &[Lane], b: &[Lane], span: Span) -> Vec<Lane> {
        on_whole_numbers(op, a, b).unwrap_or_else(|| {
            let problem = span.unsupported("operations on bits need shader model 4, unless they are on constants");
            self.unsupported(problem.hint("use `*`, `/` and `%` with powers of two"), a.len())
        })
    }

    pub(super) fn one(&mut self, op: Op, a: &[Lane]) -> Vec<Lane> {
        self.builder.map(op, [a])
    }

    pub(super) fn two(&mut self, op: Op, a: &[Lane], b: &[Lane]) -> Vec<Lane> {
        self.builder.map(op, [a, b])
    }

    pub(super) fn with(&mut self, op: Op, a: &[Lane], constant: f32) -> Vec<Lane> {
        self.builder.map(op, [a, &[Lane::float(constant)]])
    }

    /// Applies `op` to the magnitude and keeps the sign.
    fn on_magnitude(&mut self, op: Op, a: &[Lane], sign_of: &[Lane]) -> Vec<Lane> {
        let (magnitude, sign) = (self.one(Op::Abs, a), self.one(Op::Sign, sign_of));
        let changed = self.one(op, &magnitude);
        self.two(Op::Multiply, &sign, &changed)
    }

    pub(super) fn truncate(&mut self, a: &[Lane]) -> Vec<Lane> {
        self.on_magnitude(Op::Floor, a, a)
    }

    /// Graphics cards divide by multiplying with a reciprocal, so 6 / 3 may fall short of 2. Half a unit
    /// more cannot change a whole quotient, and prevents that.
    fn whole_quotient(&mut self, a: &[Lane], b: &[Lane]) -> Vec<Lane> {
        let sign = self.one(Op::Sign, a);
        let half = self.with(Op::Multiply, &sign, 0.5);
        let raised = self.two(Op::Add, a, &half);
        let quotient = self.two(Op::Divide, &raised, b);
        self.truncate(&quotient)
    }

    /// `fmod`, in the steps of Microsoft's compiler, so that it rounds alike. Whole constants, such as an unrolled
    /// loop's counter, give a whole result.
    pub(super) fn remainder(&mut self, a: &[Lane], b: &[Lane]) -> Vec<Lane> {
        if let Some(exact) = on_whole_numbers(BinaryOp::Remainder, a, b).filter(|_| a.len() == b.len()) {
            return exact;
        }
        let quotient = self.two(Op::Divide, a, b);
        let fraction = self.on_magnitude(Op::Fract, &quotient, &quotient);
        self.two(Op::Multiply, &fraction, b)
    }
}

/// The exact result, if all operands are whole constants.
fn on_whole_numbers(op: BinaryOp, a: &[Lane], b: &[Lane]) -> Option<Vec<Lane>> {
    // The low 32 bits are all that an integer has.
    let wrapped = |number: i64| if i32::try_from(number).is_ok() { number as f64 } else { f64::from(number as u32) };
    a.iter().zip(b).map(|(a, b)| Some(Lane::Constant(wrapped(op.on_integers(a.whole()?, b.whole()?)?)))).collect()
}
