//! Sines and cosines of any angle, and their inverses for targets that lack them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use super::Lowering;
use crate::capabilities::Angles;
use crate::ir::{Op, Operand};

// Abramowitz and Stegun's 4.4.45 and 4.4.47, highest power first.
const ARC_COSINE: [f32; 4] = [-0.018_729_3, 0.074_261, -0.212_114_4, 1.570_728_8];
const ARC_TANGENT: [f32; 5] = [0.020_835_1, -0.085_133, 0.180_141, -0.330_299_5, 0.999_866];

/// A small number stays as it is, since it would lose more than its last digit.
fn six_decimals(value: f32) -> f32 {
    if value.abs() < 0.1 { value } else { ((f64::from(value) * 1e6).round() / 1e6) as f32 }
}

fn are_constant(scalars: &[Operand]) -> bool {
    scalars.iter().all(|scalar| scalar.constant().is_some())
}

impl Lowering<'_> {
    /// Brings the angle into one period in the steps of Microsoft's compiler. The common noise
    /// `frac(sin(x) * 43758.5453)` is made of exactly their rounding errors.
    pub(super) fn periodic(&mut self, op: Op, angle: &[Operand]) -> Vec<Operand> {
        let printed: fn(f32) -> f32 = match self.capabilities.angles {
            _ if are_constant(angle) => return self.unary(op, angle),
            Angles::Any => return self.unary(op, angle),
            Angles::Reduced => |value| value,
            Angles::ReducedWithSixDecimals => six_decimals,
        };
        let per_turn = |scalar: &Operand| {
            let (variable, factor) = self.builder.constant_factor(*scalar);
            (variable, Operand::float(printed((f64::from(factor) / std::f64::consts::TAU) as f32)))
        };
        let (variables, factors): (Vec<_>, Vec<_>) = angle.iter().map(per_turn).unzip();
        let turns = self.multiply_add(&variables, &factors, &[Operand::Constant(0.5)]);
        let fraction = self.unary(Op::Fract, &turns);
        let reduced = self.scale_and_shift(&fraction, printed(TAU), printed(-PI));
        self.unary(op, &reduced)
    }

    /// `op` is `Asin`, `Acos` or `Atan`.
    pub(super) fn inverse(&mut self, op: Op, a: &[Operand]) -> Vec<Operand> {
        if self.capabilities.has_inverse_trigonometry || are_constant(a) {
            return self.unary(op, a);
        }
        let magnitude = self.unary(Op::Abs, a);
        if op == Op::Atan {
            let angle = self.first_quadrant(&magnitude, &[Operand::ONE]);
            return self.binary(Op::WithSign, &angle, a);
        }
        let (rest, factor) =
            (self.binary(Op::Subtract, &[Operand::ONE], &magnitude), self.polynomial(&magnitude, &ARC_COSINE));
        let root = self.unary(Op::Sqrt, &rest);
        let positive = self.binary(Op::Multiply, &root, &factor);
        let is_negative = self.with_constant(Op::Less, a, 0.0);
        let arc_cosine = self.mirrored(&is_negative, PI, &positive);
        if op == Op::Acos { arc_cosine } else { self.binary(Op::Subtract, &[Operand::float(FRAC_PI_2)], &arc_cosine) }
    }

    /// `atan2`.
    pub(super) fn angle_of(&mut self, y: &[Operand], x: &[Operand]) -> Vec<Operand> {
        if self.capabilities.has_inverse_trigonometry || are_constant(y) && are_constant(x) {
            return self.binary(Op::Atan2, y, x);
        }
        let (up, across) = (self.unary(Op::Abs, y), self.unary(Op::Abs, x));
        let (acute, is_left) = (self.first_quadrant(&up, &across), self.with_constant(Op::Less, x, 0.0));
        let upper = self.mirrored(&is_left, PI, &acute);
        let is_below = self.with_constant(Op::Less, y, 0.0);
        self.mirrored(&is_below, 0.0, &upper)
    }

    fn first_quadrant(&mut self, y: &[Operand], x: &[Operand]) -> Vec<Operand> {
        let (lesser, greater) = (self.binary(Op::Min, y, x), self.binary(Op::Max, y, x));
        let ratio = self.binary(Op::Divide, &lesser, &greater);
        let square = self.binary(Op::Multiply, &ratio, &ratio);
        let factor = self.polynomial(&square, &ARC_TANGENT);
        let (angle, is_steep) = (self.binary(Op::Multiply, &ratio, &factor), self.binary(Op::Less, x, y));
        self.mirrored(&is_steep, FRAC_PI_2, &angle)
    }

    /// `whole - angle` where the condition holds, and elsewhere the angle.
    fn mirrored(&mut self, condition: &[Operand], whole: f32, angle: &[Operand]) -> Vec<Operand> {
        let rest = self.binary(Op::Subtract, &[Operand::float(whole)], angle);
        self.builder.map(Op::Select, [condition, &rest, angle])
    }

    fn polynomial(&mut self, x: &[Operand], coefficients: &[f32]) -> Vec<Operand> {
        let mut sum = vec![Operand::ZERO];
        for coefficient in coefficients {
            sum = self.multiply_add(&sum, x, &[Operand::float(*coefficient)]);
        }
        sum
    }
}
