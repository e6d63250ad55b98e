//! Products and determinants.

use super::Lowering;
use crate::ir::{Op, Operand};
use crate::syntax::ast::BinaryOp;
use crate::types::{Scalar, Shape, Type};

/// How far a scalar is traced back to the register that it came from.
const MAX_TRACED: usize = 32;

pub(super) fn column(matrix: &[Operand], columns: usize, index: usize) -> Vec<Operand> {
    matrix[index..].iter().step_by(columns).copied().collect()
}

impl Lowering<'_> {
    pub(super) fn dot(&mut self, a: &[Operand], b: &[Operand], scalar: Scalar) -> Operand {
        // Leaving out a term with a zero would take the other side out of its register.
        let has_gap = |side: &[Operand]| {
            side.iter().skip_while(|term| **term != Operand::ZERO).any(|term| *term != Operand::ZERO)
        };
        let is_parameter = |side: &[Operand]| side.iter().all(|term| matches!(term, Operand::Uniform { .. }));
        let is_dense = |side: &[Operand]| side.iter().filter(|term| **term != Operand::ZERO).count() > 2;
        let keeps_zero = |(one, other): (&[Operand], &[Operand])| has_gap(one) && is_dense(one) && is_parameter(other);
        if self.capabilities.has_registers && !scalar.is_integer() && (keeps_zero((a, b)) || keeps_zero((b, a))) {
            return self.builder.define(Op::Dot, 1, vec![a.to_vec(), b.to_vec()])[0];
        }
        if !scalar.is_integer() {
            return self.builder.dot(a, b);
        }
        let products = self.binary_operator(BinaryOp::Multiply, a, b, scalar);
        self.fold(Op::Integer(BinaryOp::Add, scalar), &products)
    }

    pub(super) fn product(
        &mut self,
        a: &[Operand],
        left: Shape,
        b: &[Operand],
        right: Shape,
        scalar: Scalar,
    ) -> Vec<Operand> {
        if left == Shape::Scalar || right == Shape::Scalar {
            return self.binary_operator(BinaryOp::Multiply, a, b, scalar);
        }
        let (_, inner) = left.rows_and_columns();
        let width = b.len() / inner;
        let rows_of = |matrix: &[Operand], width| matrix.chunks(width).map(<[_]>::to_vec).collect::<Vec<_>>();
        let columns_of = |matrix: &[Operand], width| (0..width).map(|at| column(matrix, width, at)).collect::<Vec<_>>();
        let (rows, columns) = (rows_of(a, inner), columns_of(b, width));
        // A dot product needs each side in one register. Where only the other lines are, they are scaled and summed.
        if self.capabilities.has_registers && scalar == Scalar::Float {
            if width > 1 && !self.are_vectors(&columns) && self.are_vectors(&rows_of(b, width)) {
                return rows.iter().flat_map(|row| self.weighted_sum(&rows_of(b, width), row)).collect();
            }
            if width == 1 && rows.len() > 1 && !self.are_vectors(&rows) && self.are_vectors(&columns_of(a, inner)) {
                return self.weighted_sum(&columns_of(a, inner), b);
            }
        }
        let pairs = rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
        pairs.map(|(row, column)| self.dot(row, column, scalar)).collect()
    }

    fn weighted_sum(&mut self, lines: &[Vec<Operand>], weights: &[Operand]) -> Vec<Operand> {
        let mut sum = vec![Operand::ZERO];
        for (line, weight) in lines.iter().zip(weights) {
            sum = self.multiply_add(line, &[*weight], &sum);
        }
        sum
    }

    /// Whether the scalars of each line are likely to share a register.
    fn are_vectors(&self, lines: &[Vec<Operand>]) -> bool {
        lines.iter().all(|line| line.iter().all(|scalar| self.origin(*scalar) == self.origin(line[0])))
    }

    /// The first scalar of the vector that this one was computed from.
    fn origin(&self, mut scalar: Operand) -> Operand {
        for _ in 0..MAX_TRACED {
            match (scalar, self.builder.source(scalar)) {
                (Operand::Value { component, .. }, Some(value)) if value.op.is_componentwise() => {
                    let mut operands = value.operands.iter().map(|operand| operand[usize::from(component)]);
                    let Some(first) = operands.find(|operand| operand.constant().is_none()) else { break };
                    scalar = first;
                }
                _ => break,
            }
        }
        match scalar {
            Operand::Value { id, .. } => Operand::Value { id, component: 0 },
            Operand::Uniform { global, component } => match self.program.globals[global as usize].ty.innermost() {
                &Type::Numeric(_, Shape::Matrix(_, columns)) => {
                    Operand::Uniform { global, component: component % columns as u32 }
                }
                other => Operand::Uniform { global, component: component - component % other.size() as u32 },
            },
            _ => Operand::ZERO,
        }
    }

    /// By cofactors along the first row.
    pub(super) fn determinant(&mut self, matrix: &[Operand]) -> Operand {
        let size = matrix.len().isqrt();
        if size == 1 {
            return matrix[0];
        }
        let cofactor = |skipped: usize| {
            let minor: Vec<_> = (size..matrix.len()).filter(|at| at % size != skipped).map(|at| matrix[at]).collect();
            let minor = self.determinant(&minor);
            if skipped.is_multiple_of(2) { minor } else { self.builder.scalar(Op::Negate, [minor]) }
        };
        let cofactors: Vec<_> = (0..size).map(cofactor).collect();
        self.builder.dot(&matrix[..size], &cofactors)
    }
}
