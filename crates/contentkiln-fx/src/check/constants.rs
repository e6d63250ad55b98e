//! Numbers that must be known before any shader is compiled: array lengths, case labels, states.

use super::Checker;
use super::intrinsics::Intrinsic;
use super::tree::{Expr, ExprKind};
use crate::diagnostic::Result;
use crate::syntax::ast::{self, BinaryOp, UnaryOp};
use crate::types::{Scalar, Type};

/// Larger tables are data, and no length is taken from them.
const MAX_CONSTANT_SIZE: usize = 64;

impl Checker<'_> {
    pub(super) fn constant(&mut self, expr: &ast::Expr) -> Result<f64> {
        let value = self.expression(expr).map(|checked| self.known_value(&checked))?;
        value.ok_or_else(|| expr.span.problem("this must be a constant number"))
    }

    pub(super) fn known_value(&self, expr: &Expr) -> Option<f64> {
        if expr.ty.size() == 1 { self.known(expr, 0) } else { None }
    }

    pub(super) fn known_values(&self, expr: &Expr) -> Option<Vec<f64>> {
        if expr.ty.size() > MAX_CONSTANT_SIZE {
            return None;
        }
        (0..expr.ty.size()).map(|at| self.known(expr, at)).collect()
    }

    /// One component.
    fn known(&self, expr: &Expr, at: usize) -> Option<f64> {
        let Type::Numeric(scalar, _) = expr.ty.innermost() else { return None };
        let value = match &expr.kind {
            ExprKind::Constant(value) => *value,
            ExprKind::Local { offset, .. } => *self.frame.constants.get(offset)?.get(at)?,
            ExprKind::Global { index, .. } => *self.constants.get(index)?.get(at)?,
            ExprKind::Convert(operand) => self.known(operand, at)?,
            ExprKind::Pick(base, components) => self.known(base, components[at])?,
            ExprKind::Index(parts) => {
                let (index, size) = (self.known(&parts[1], 0)?, expr.ty.size());
                if !(0.0..(parts[0].ty.size() / size) as f64).contains(&index) {
                    return None;
                }
                self.known(&parts[0], index as usize * size + at)?
            }
            ExprKind::Join(parts) => self.known_among(parts, at)?,
            ExprKind::Unary(UnaryOp::Negate, operand) => -self.known(operand, at)?,
            ExprKind::Unary(op, operand) => op.on_integer(self.known(operand, at)? as i64) as f64,
            ExprKind::Conditional(parts) => {
                let condition = self.known(&parts[0], at.min(parts[0].ty.size() - 1))?;
                self.known(&parts[if condition != 0.0 { 1 } else { 2 }], at)?
            }
            ExprKind::Binary(op, operands) => {
                let (a, b) = (self.known(&operands[0], at)?, self.known(&operands[1], at)?);
                match operands[0].ty {
                    Type::Numeric(Scalar::Float, _) => on_floats(*op, a, b)?,
                    _ => op.on_integers(a as i64, b as i64)? as f64,
                }
            }
            ExprKind::Intrinsic(intrinsic, arguments) => self.known_intrinsic(*intrinsic, arguments, at)?,
            _ => return None,
        };
        Some(match scalar {
            Scalar::Bool => f64::from(value != 0.0),
            Scalar::Int | Scalar::Uint => scalar.wrap(value as i64),
            Scalar::Float => value,
        })
    }

    fn known_among(&self, parts: &[Expr], mut at: usize) -> Option<f64> {
        for part in parts {
            if at < part.ty.size() {
                return self.known(part, at);
            }
            at -= part.ty.size();
        }
        None
    }

    fn known_intrinsic(&self, intrinsic: Intrinsic, arguments: &[Expr], at: usize) -> Option<f64> {
        let argument = |position: usize| self.known(&arguments[position], at);
        Some(match intrinsic {
            Intrinsic::Abs => argument(0)?.abs(),
            Intrinsic::Ceil => argument(0)?.ceil(),
            Intrinsic::Floor => argument(0)?.floor(),
            Intrinsic::Round => (argument(0)? + 0.5).floor(),
            Intrinsic::Trunc => argument(0)?.trunc(),
            Intrinsic::Sqrt => argument(0)?.sqrt(),
            Intrinsic::Min => argument(0)?.min(argument(1)?),
            Intrinsic::Max => argument(0)?.max(argument(1)?),
            Intrinsic::Clamp => argument(0)?.max(argument(1)?).min(argument(2)?),
            // Rounding to a float hides the differences between systems' maths libraries.
            Intrinsic::Pow => (argument(0)?.powf(argument(1)?) as f32).into(),
            Intrinsic::Exp2 => (argument(0)?.exp2() as f32).into(),
            Intrinsic::Log2 => (argument(0)?.log2() as f32).into(),
            _ => return None,
        })
    }
}

fn on_floats(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        // A comparison, which depends on the order alone.
        _ => op.on_integers(a.partial_cmp(&b)? as i64, 0)? as f64,
    })
}
