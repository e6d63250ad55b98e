//! HLSL's intrinsic functions in terms of the few operations of the intermediate form.

use std::f32::consts::{LN_2, LOG2_E, LOG10_2, PI};

use super::matrices::column;
use super::{DISCARDED, Lowering};
use crate::check::intrinsics::Intrinsic;
use crate::check::tree::Expr;
use crate::diagnostic::{Result, Span};
use crate::ir::{Op, Operand};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::{Scalar, Shape, Type};

fn shape(expr: &Expr) -> Shape {
    if let Type::Numeric(_, shape) = expr.ty { shape } else { Shape::Scalar }
}

impl Lowering<'_> {
    pub(super) fn intrinsic(
        &mut self,
        which: Intrinsic,
        written: &[Expr],
        scalars: &[Vec<Operand>],
        span: Span,
    ) -> Result<Vec<Operand>> {
        use Intrinsic::*;
        let [a, b, c] = [0, 1, 2].map(|position| scalars.get(position).map_or(&[][..], Vec::as_slice));
        if matches!(which, Ddx | DdxCoarse | Ddy | DdyCoarse | Fwidth)
            && let Err(problem) = self.require_pixel_shader("take derivatives", span)
        {
            return Ok(self.unsupported(problem, a.len()));
        }
        let scalar = written[0].ty.scalar();
        let (min, max) =
            if scalar.is_integer() { (Op::IntegerMin(scalar), Op::IntegerMax(scalar)) } else { (Op::Min, Op::Max) };
        Ok(match which {
            Abs if scalar == Scalar::Uint => a.to_vec(),
            Abs if scalar == Scalar::Int => {
                let negated = self.unary_operator(UnaryOp::Negate, a, scalar);
                self.binary(max, a, &negated)
            }
            Abs => self.unary(Op::Abs, a),
            AsFloat => self.reinterpret(a, scalar, Scalar::Float),
            AsInt => self.reinterpret(a, scalar, Scalar::Int),
            AsUint => self.reinterpret(a, scalar, Scalar::Uint),
            Acos => self.inverse(Op::Acos, a),
            Asin => self.inverse(Op::Asin, a),
            Atan => self.inverse(Op::Atan, a),
            Atan2 => self.angle_of(a, b),
            Ceil => self.unary(Op::Ceil, a),
            Clamp => {
                // GLSL's `clamp` is undefined where the bounds cross.
                let raised = self.binary(max, a, b);
                self.binary(min, &raised, c)
            }
            Ddx | DdxCoarse => self.unary(Op::Ddx, a),
            Ddy | DdyCoarse => self.unary(Op::Ddy, a),
            Exp2 => self.unary(Op::Exp2, a),
            Floor => self.unary(Op::Floor, a),
            Frac => self.unary(Op::Fract, a),
            Log2 => self.unary(Op::Log2, a),
            Max => self.binary(max, a, b),
            Min => self.binary(min, a, b),
            Rsqrt => self.unary(Op::InverseSqrt, a),
            Sign => self.unary(Op::Sign, a),
            Sqrt => self.unary(Op::Sqrt, a),
            Rcp => self.binary(Op::Divide, &[Operand::ONE], a),
            Step => self.binary(Op::LessEqual, a, b),
            Degrees => self.with_constant(Op::Multiply, a, 180.0 / PI),
            Radians => self.with_constant(Op::Multiply, a, PI / 180.0),
            Saturate => self.saturate(a),
            Trunc => self.unary(Op::Truncate, a),
            Fmod => self.remainder(a, b),
            Pow => self.power(a, b),
            Mad => {
                let product = self.binary_operator(BinaryOp::Multiply, a, b, scalar);
                self.binary_operator(BinaryOp::Add, &product, c, scalar)
            }
            Exp => self.exp(a, 1.0),
            Sin | SinCos => self.periodic(Op::Sin, a),
            Cos => self.periodic(Op::Cos, a),
            All => vec![self.fold(Op::And, a)],
            Any => vec![self.fold(Op::Or, a)],
            Dot => vec![self.dot(a, b, scalar)],
            Length => self.length(a),
            Mul => self.product(a, shape(&written[0]), b, shape(&written[1]), scalar),
            Determinant => vec![self.determinant(a)],
            Transpose => {
                let (_, columns) = shape(&written[0]).rows_and_columns();
                (0..columns).flat_map(|index| column(a, columns, index)).collect()
            }
            Clip => {
                self.require_pixel_shader("`clip`", span)?;
                let mut reasons = self.with_constant(Op::Less, a, 0.0);
                reasons.push(self.memory[DISCARDED]);
                self.memory[DISCARDED] = self.fold(Op::Or, &reasons);
                Vec::new()
            }
            Cross | Distance | Dst | FaceForward | Lit | Normalize | Reflect | Refract => self.geometry(which, a, b, c),
            ColorToBytes | Cosh | Frexp | Fwidth | IsFinite | IsInf | IsNan | Ldexp | Lerp | Log | Log10 | Modf
            | Round | Sinh | SmoothStep | Tan | Tanh => self.composite(which, a, b, c),
        })
    }

    /// The intrinsics that take several operations on each component.
    fn composite(&mut self, which: Intrinsic, a: &[Operand], b: &[Operand], c: &[Operand]) -> Vec<Operand> {
        use Intrinsic::*;
        match which {
            Lerp => {
                let difference = self.binary(Op::Subtract, b, a);
                let mixed = self.multiply_add(c, &difference, a);
                // As in Microsoft's compiler, a weight of 1 leaves no trace of the first value.
                (0..mixed.len()).map(|at| if c[at] == Operand::ONE { b[at] } else { mixed[at] }).collect()
            }
            SmoothStep => {
                let (above, range) = (self.binary(Op::Subtract, c, a), self.binary(Op::Subtract, b, a));
                let share = self.binary(Op::Divide, &above, &range);
                let t = self.saturate(&share);
                let (square, slope) = (self.binary(Op::Multiply, &t, &t), self.scale_and_shift(&t, -2.0, 3.0));
                self.binary(Op::Multiply, &square, &slope)
            }
            Round if self.capabilities.computes_as_model_4 => self.unary(Op::Round, a),
            Round => {
                let raised = self.with_constant(Op::Add, a, 0.5);
                self.unary(Op::Floor, &raised)
            }
            Log | Log10 => {
                let binary = self.unary(Op::Log2, a);
                self.with_constant(Op::Multiply, &binary, if which == Log { LN_2 } else { LOG10_2 })
            }
            Tan => {
                let (sine, cosine) = (self.periodic(Op::Sin, a), self.periodic(Op::Cos, a));
                self.binary(Op::Divide, &sine, &cosine)
            }
            Sinh | Cosh => {
                let (rising, falling) = (self.exp(a, 1.0), self.exp(a, -1.0));
                let both = self.binary(if which == Sinh { Op::Subtract } else { Op::Add }, &rising, &falling);
                self.with_constant(Op::Multiply, &both, 0.5)
            }
            Tanh => {
                let rising = self.exp(a, 2.0);
                let sum = self.with_constant(Op::Add, &rising, 1.0);
                let inverse = self.binary(Op::Divide, &[Operand::ONE], &sum);
                self.scale_and_shift(&inverse, -2.0, 1.0)
            }
            Fwidth => {
                let [across, down] =
                    [Op::Ddx, Op::Ddy].map(|op| self.unary(op, a)).map(|slope| self.unary(Op::Abs, &slope));
                self.binary(Op::Add, &across, &down)
            }
            Ldexp => {
                let factor = self.unary(Op::Exp2, b);
                self.binary(Op::Multiply, a, &factor)
            }
            Modf => {
                let integer = self.unary(Op::Truncate, a);
                self.binary(Op::Subtract, a, &integer)
            }
            Frexp if b.is_empty() => {
                let (magnitude, is_zero) = (self.unary(Op::Abs, a), self.with_constant(Op::Equal, a, 0.0));
                let logarithm = self.unary(Op::Log2, &magnitude);
                let below = self.unary(Op::Floor, &logarithm);
                let exponent = self.with_constant(Op::Add, &below, 1.0);
                self.builder.map(Op::Select, [&is_zero, &[Operand::ZERO], &exponent])
            }
            Frexp => {
                let factor = self.unary(Op::Exp2, b);
                self.binary(Op::Divide, a, &factor)
            }
            ColorToBytes => {
                let scaled = self.with_constant(Op::Multiply, &[a[2], a[1], a[0], a[3]], 255.002);
                self.unary(Op::Floor, &scaled)
            }
            IsNan => self.binary(Op::NotEqual, a, a),
            IsInf | IsFinite => {
                let (magnitude, largest) = (self.unary(Op::Abs, a), [Operand::float(f32::MAX)]);
                match which {
                    IsInf => self.binary(Op::Less, &largest, &magnitude),
                    _ => self.binary(Op::LessEqual, &magnitude, &largest),
                }
            }
            other => unreachable!("{other:?} is not composite"),
        }
    }

    fn geometry(&mut self, which: Intrinsic, a: &[Operand], b: &[Operand], c: &[Operand]) -> Vec<Operand> {
        use Intrinsic::*;
        match which {
            Cross => {
                let forward = self.binary(Op::Multiply, &[a[1], a[2], a[0]], &[b[2], b[0], b[1]]);
                let backward = self.binary(Op::Multiply, &[a[2], a[0], a[1]], &[b[1], b[2], b[0]]);
                self.binary(Op::Subtract, &forward, &backward)
            }
            Distance => {
                let difference = self.binary(Op::Subtract, a, b);
                self.length(&difference)
            }
            Dst => vec![Operand::ONE, self.builder.scalar(Op::Multiply, [a[1], b[1]]), a[2], b[3]],
            FaceForward => {
                let (along, reversed) = (self.builder.dot(b, c), self.unary(Op::Negate, a));
                let faces = self.with_constant(Op::Less, &[along], 0.0);
                self.builder.map(Op::Select, [&faces, a, &reversed])
            }
            Lit => {
                let (diffuse, highlight) = (self.with_constant(Op::Max, a, 0.0), self.power(b, c));
                let are_lit = self.binary(Op::Less, &[Operand::ZERO], &[a[0], b[0]]);
                let is_lit = self.fold(Op::And, &are_lit);
                vec![
                    Operand::ONE,
                    diffuse[0],
                    self.builder.scalar(Op::Select, [is_lit, highlight[0], Operand::ZERO]),
                    Operand::ONE,
                ]
            }
            Normalize => {
                let square = self.builder.dot(a, a);
                let factor = self.unary(Op::InverseSqrt, &[square]);
                self.binary(Op::Multiply, a, &factor)
            }
            Reflect => {
                let along = self.builder.dot(a, b);
                let twice = self.with_constant(Op::Multiply, &[along], -2.0);
                self.multiply_add(b, &twice, a)
            }
            Refract => self.refract(a, b, c),
            other => unreachable!("{other:?} is not geometry"),
        }
    }

    fn refract(&mut self, ray: &[Operand], normal: &[Operand], ratio: &[Operand]) -> Vec<Operand> {
        let cosine = [self.builder.dot(ray, normal)];
        let minus_sine_squared = self.multiply_add(&cosine, &cosine, &[Operand::Constant(-1.0)]);
        let ratio_squared = self.binary(Op::Multiply, ratio, ratio);
        let new_cosine_squared = self.multiply_add(&ratio_squared, &minus_sine_squared, &[Operand::ONE]);
        let new_cosine = self.unary(Op::Sqrt, &new_cosine_squared);
        let bend = self.multiply_add(ratio, &cosine, &new_cosine);
        let (along, across) = (self.binary(Op::Multiply, ray, ratio), self.binary(Op::Multiply, normal, &bend));
        let refracted = self.binary(Op::Subtract, &along, &across);
        let is_reflected = self.with_constant(Op::Less, &new_cosine_squared, 0.0);
        self.builder.map(Op::Select, [&is_reflected, &[Operand::ZERO], &refracted])
    }

    pub(super) fn fold(&mut self, op: Op, scalars: &[Operand]) -> Operand {
        scalars.iter().copied().reduce(|a, b| self.builder.scalar(op, [a, b])).unwrap_or(Operand::ZERO)
    }

    fn reinterpret(&mut self, a: &[Operand], from: Scalar, to: Scalar) -> Vec<Operand> {
        match from.is_integer() && to.is_integer() {
            _ if from == to => a.to_vec(),
            true => self.unary(Op::Convert { from, to }, a),
            false => self.unary(Op::Reinterpret { from, to }, a),
        }
    }

    pub(super) fn multiply_add(&mut self, a: &[Operand], b: &[Operand], c: &[Operand]) -> Vec<Operand> {
        let product = self.binary(Op::Multiply, a, b);
        self.binary(Op::Add, &product, c)
    }

    pub(super) fn scale_and_shift(&mut self, a: &[Operand], scale: f32, shift: f32) -> Vec<Operand> {
        self.multiply_add(a, &[Operand::float(scale)], &[Operand::float(shift)])
    }

    fn saturate(&mut self, a: &[Operand]) -> Vec<Operand> {
        self.builder.map(Op::Clamp, [a, &[Operand::ZERO], &[Operand::ONE]])
    }

    fn length(&mut self, a: &[Operand]) -> Vec<Operand> {
        let square = self.builder.dot(a, a);
        self.unary(Op::Sqrt, &[square])
    }

    fn exp(&mut self, a: &[Operand], rate: f32) -> Vec<Operand> {
        let scaled = self.with_constant(Op::Multiply, a, rate * LOG2_E);
        self.unary(Op::Exp2, &scaled)
    }

    /// Direct3D 9 takes the magnitude of the base, but its compiler multiplies small integer powers out.
    fn power(&mut self, base: &[Operand], exponent: &[Operand]) -> Vec<Operand> {
        let shared = exponent[0].constant().filter(|_| exponent.iter().all(|scalar| *scalar == exponent[0]));
        if let Some(count) = shared.filter(|count| count.fract() == 0.0 && (0.0..=8.0).contains(count)) {
            let mut power = vec![Operand::ONE; base.len()];
            for bit in [8, 4, 2, 1] {
                power = self.binary(Op::Multiply, &power, &power);
                if count as u8 & bit != 0 {
                    power = self.binary(Op::Multiply, &power, base);
                }
            }
            return power;
        }
        if self.capabilities.computes_as_model_4 {
            return self.binary(Op::Pow, base, exponent);
        }
        let magnitude = self.unary(Op::Abs, base);
        self.binary(Op::Pow, &magnitude, exponent)
    }
}
