//! Scalars that must be known before any shader is compiled: array lengths, case labels, states.

use super::Checker;
use super::tree::{Expr, ExprKind};
use crate::diagnostic::Result;
use crate::syntax::ast::{self, BinaryOp, UnaryOp};
use crate::types::{Scalar, Type};

impl Checker<'_> {
    pub(super) fn constant(&mut self, expr: &ast::Expr) -> Result<f64> {
        let value = self.expression(expr).map(|checked| self.known_value(&checked))?;
        value.ok_or_else(|| expr.span.problem("this must be a constant number"))
    }

    pub(super) fn known_value(&self, expr: &Expr) -> Option<f64> {
        let Type::Numeric(scalar, _) = expr.ty else { return None };
        let value = match &expr.kind {
            ExprKind::Constant(value) => *value,
            ExprKind::Local { offset, .. } => *self.frame.constants.get(offset)?,
            ExprKind::Global { index, .. } => *self.constants.get(index)?,
            ExprKind::Convert(operand) => self.known_value(operand)?,
            ExprKind::Join(parts) => self.known_value(parts.first()?)?,
            ExprKind::Unary(UnaryOp::Negate, operand) => -self.known_value(operand)?,
            ExprKind::Unary(op, operand) => op.on_integer(self.known_value(operand)? as i64) as f64,
            ExprKind::Conditional(parts) => {
                self.known_value(&parts[if self.known_value(&parts[0])? != 0.0 { 1 } else { 2 }])?
            }
            ExprKind::Binary(op, operands) => {
                let (a, b) = (self.known_value(&operands[0])?, self.known_value(&operands[1])?);
                match op {
                    _ if operands[0].ty != Type::FLOAT => op.on_integers(a as i64, b as i64)? as f64,
                    BinaryOp::Add => a + b,
                    BinaryOp::Subtract => a - b,
                    BinaryOp::Multiply => a * b,
                    BinaryOp::Divide => a / b,
                    _ => return None,
                }
            }
            _ => return None,
        };
        (expr.ty.size() == 1).then_some(match scalar {
            Scalar::Bool => f64::from(value != 0.0),
            Scalar::Int => value.trunc(),
            Scalar::Float => value,
        })
    }
}
