//! Operators and conversions.

use super::Lowering;
use crate::ir::{Op, Operand};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::Component::{self, Number};
use crate::types::{Scalar, Type};

impl Lowering<'_> {
    pub(super) fn convert(&mut self, scalars: &[Operand], from: &[Component], to: &Type) -> Vec<Operand> {
        let kinds: Vec<_> = from.iter().copied().zip(to.components()).collect();
        let mut converted = Vec::with_capacity(scalars.len());
        for run in kinds.chunk_by(PartialEq::eq) {
            let part = &scalars[converted.len()..][..run.len()];
            match run[0] {
                (Number(from), Number(to)) if from != to && from != Scalar::Bool => converted.extend(match to {
                    Scalar::Bool => self.binary_operator(BinaryOp::NotEqual, part, &[Operand::ZERO], from),
                    _ => self.unary(Op::Convert { from, to }, part),
                }),
                _ => converted.extend(part),
            }
        }
        converted
    }

    pub(super) fn unary_operator(&mut self, op: UnaryOp, a: &[Operand], scalar: Scalar) -> Vec<Operand> {
        match op {
            UnaryOp::Negate if scalar == Scalar::Float => self.unary(Op::Negate, a),
            UnaryOp::Negate => self.binary_operator(BinaryOp::Subtract, &[Operand::ZERO], a, scalar),
            UnaryOp::Not => self.unary(Op::Not, a),
            UnaryOp::Complement => {
                self.binary_operator(BinaryOp::BitXor, a, &[Operand::Constant(scalar.wrap(-1))], scalar)
            }
        }
    }

    /// `scalar` is the kind of both operands.
    pub(super) fn binary_operator(
        &mut self,
        op: BinaryOp,
        a: &[Operand],
        b: &[Operand],
        scalar: Scalar,
    ) -> Vec<Operand> {
        match (op, scalar) {
            (BinaryOp::Greater, _) => self.binary_operator(BinaryOp::Less, b, a, scalar),
            (BinaryOp::GreaterEqual, _) => self.binary_operator(BinaryOp::LessEqual, b, a, scalar),
            (_, Scalar::Int | Scalar::Uint) => self.binary(Op::Integer(op, scalar), a, b),
            (BinaryOp::And | BinaryOp::BitAnd, _) => self.binary(Op::And, a, b),
            (BinaryOp::Or | BinaryOp::BitOr, _) => self.binary(Op::Or, a, b),
            (BinaryOp::BitXor, _) => self.binary(Op::NotEqual, a, b),
            (BinaryOp::Remainder, _) => self.remainder(a, b),
            _ => self.binary(Op::on_floats(op).expect("only integers are shifted"), a, b),
        }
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

    /// `fmod`, in the steps of Microsoft's compiler, so that it rounds alike. Constants without a fraction, such as
    /// an unrolled loop's counter, give an exact result.
    pub(super) fn remainder(&mut self, a: &[Operand], b: &[Operand]) -> Vec<Operand> {
        let exact =
            |(a, b): (&Operand, &Operand)| Some(Operand::Constant(a.integer()?.checked_rem(b.integer()?)? as f64));
        if let Some(exact) = a.iter().zip(b).map(exact).collect() {
            return exact;
        }
        let quotient = self.binary(Op::Divide, a, b);
        let magnitude = self.unary(Op::Abs, &quotient);
        let fraction = self.unary(Op::Fract, &magnitude);
        let signed = self.binary(Op::WithSign, &fraction, &quotient);
        self.binary(Op::Multiply, &signed, b)
    }
}
