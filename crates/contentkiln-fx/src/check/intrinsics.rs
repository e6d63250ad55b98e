//! The functions that HLSL provides, and the types that they take and give.

use super::Checker;
use super::conversions::{common_type, numeric};
use super::textures;
use super::tree::{Expr, ExprKind};
use crate::diagnostic::{Result, Span};
use crate::syntax::ast::Name;
use crate::types::{Scalar, Shape, Type};

/// Declares the enum and the table of names from one list: name, variant, number of arguments.
macro_rules! intrinsics {
    ($($name:literal $variant:ident $arity:literal),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Intrinsic { $($variant),* }
        const TABLE: &[(&str, Intrinsic, usize)] = &[$(($name, Intrinsic::$variant, $arity)),*];
    };
}

intrinsics! {
    "abs" Abs 1, "acos" Acos 1, "all" All 1, "any" Any 1, "asin" Asin 1,
    "asfloat" AsFloat 1, "asint" AsInt 1, "asuint" AsUint 1, "ddx_coarse" DdxCoarse 1, "ddy_coarse" DdyCoarse 1,
    "atan" Atan 1, "atan2" Atan2 2,
    "ceil" Ceil 1, "clamp" Clamp 3, "clip" Clip 1, "cos" Cos 1, "cosh" Cosh 1, "cross" Cross 2,
    "D3DCOLORtoUBYTE4" ColorToBytes 1, "ddx" Ddx 1, "ddy" Ddy 1, "degrees" Degrees 1,
    "determinant" Determinant 1, "distance" Distance 2, "dot" Dot 2, "dst" Dst 2, "exp" Exp 1, "exp2" Exp2 1,
    "faceforward" FaceForward 3, "floor" Floor 1, "fmod" Fmod 2, "frac" Frac 1, "frexp" Frexp 2,
    "fwidth" Fwidth 1, "isfinite" IsFinite 1, "isinf" IsInf 1, "isnan" IsNan 1, "ldexp" Ldexp 2,
    "length" Length 1, "lerp" Lerp 3, "lit" Lit 3, "log" Log 1, "log10" Log10 1, "log2" Log2 1, "mad" Mad 3,
    "max" Max 2, "min" Min 2, "modf" Modf 2, "mul" Mul 2, "normalize" Normalize 1, "pow" Pow 2,
    "radians" Radians 1, "rcp" Rcp 1, "reflect" Reflect 2, "refract" Refract 3, "round" Round 1,
    "rsqrt" Rsqrt 1, "saturate" Saturate 1, "sign" Sign 1, "sin" Sin 1, "sincos" SinCos 3, "sinh" Sinh 1,
    "smoothstep" SmoothStep 3, "sqrt" Sqrt 1, "step" Step 2, "tan" Tan 1, "tanh" Tanh 1,
    "transpose" Transpose 1, "trunc" Trunc 1,
}

/// Shader model 5's.
#[rustfmt::skip]
const NEWER: [&str; 9] =
    ["countbits", "ddx_fine", "ddy_fine", "f16tof32", "f32tof16", "firstbithigh", "firstbitlow", "fma", "reversebits"];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().map(|(name, ..)| *name).chain(textures::FUNCTIONS).chain(NEWER).chain(["noise"])
}

pub(super) fn require_arity(name: &Name, arguments: &[Expr], arity: usize) -> Result<()> {
    if arguments.len() == arity {
        return Ok(());
    }
    let plural = if arity == 1 { "" } else { "s" };
    Err(name.span.problem(format!("`{name}` takes {arity} argument{plural}, not {}", arguments.len())))
}

impl Checker<'_> {
    pub(super) fn intrinsic(&mut self, name: &Name, arguments: Vec<Expr>) -> Result<Expr> {
        if &*name.text == "noise" {
            require_arity(name, &arguments, 1)?;
            let problem = name.span.unsupported("`noise` exists only in Direct3D's texture shaders");
            return Ok(Expr::unsupported(problem.hint("read a noise texture"), arguments, Type::FLOAT, name.span));
        }
        if NEWER.contains(&&*name.text) {
            let gives_floats = ["dd", "f16tof32", "fma"].iter().any(|start| name.text.starts_with(start));
            let scalar = if gives_floats { Scalar::Float } else { Scalar::Int };
            let ty = Type::Numeric(scalar, common_type(&arguments, name.span)?.1);
            let problem = name.span.unsupported(format!("`{name}`, of shader model 5, is not supported"));
            return Ok(Expr::unsupported(problem, arguments, ty, name.span));
        }
        let Some(&(_, intrinsic, arity)) = TABLE.iter().find(|(known, ..)| *known == &*name.text) else {
            return self.texture_function(name, arguments);
        };
        require_arity(name, &arguments, arity)?;
        match intrinsic {
            Intrinsic::SinCos | Intrinsic::Modf | Intrinsic::Frexp => {
                self.with_outputs(intrinsic, arguments, name.span)
            }
            _ => {
                let (parameters, result) = signature(intrinsic, &arguments, name)?;
                let converted = arguments.into_iter().zip(&parameters).map(|(value, ty)| self.convert(value, ty));
                Ok(Expr::new(ExprKind::Intrinsic(intrinsic, converted.collect::<Result<_>>()?), result, name.span))
            }
        }
    }

    /// Rewrites an intrinsic with `out` parameters as assignments. `Modf` and `Frexp` then give only their result,
    /// `Frexp` from the value and its exponent.
    fn with_outputs(&mut self, intrinsic: Intrinsic, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let input = arguments.remove(0);
        let ty = Type::Numeric(Scalar::Float, numeric(&input)?.1);
        let saved = self.new_local(ty.clone(), false, span);
        let of_input = |intrinsic| Expr::new(ExprKind::Intrinsic(intrinsic, vec![saved.clone()]), ty.clone(), span);
        let (outputs, result) = match intrinsic {
            Intrinsic::SinCos => {
                let nothing = Expr::new(ExprKind::Constant(0.0), Type::Void, span);
                (vec![of_input(Intrinsic::Sin), of_input(Intrinsic::Cos)], nothing)
            }
            Intrinsic::Modf => (vec![of_input(Intrinsic::Trunc)], of_input(Intrinsic::Modf)),
            _ => {
                let both = ExprKind::Intrinsic(intrinsic, vec![saved.clone(), of_input(intrinsic)]);
                (vec![of_input(intrinsic)], Expr::new(both, ty.clone(), span))
            }
        };
        let mut steps = vec![saved.clone().assigned(self.convert(input, &ty)?)];
        for (target, value) in arguments.into_iter().zip(outputs) {
            steps.push(self.assignment(target, None, value, false)?);
        }
        let ty = result.ty.clone();
        steps.push(result);
        Ok(Expr::new(ExprKind::Sequence(steps), ty, span))
    }
}

/// The types of the parameters and of the result, for these arguments.
fn signature(intrinsic: Intrinsic, arguments: &[Expr], name: &Name) -> Result<(Vec<Type>, Type)> {
    use Intrinsic::*;
    if intrinsic == Mul {
        return product(&arguments[0], &arguments[1], name.span);
    }
    let (scalar, shape) = common_type(arguments.iter().take(if intrinsic == Refract { 2 } else { 3 }), name.span)?;
    let needs_vectors = matches!(intrinsic, Distance | Dot | FaceForward | Length | Normalize | Reflect | Refract);
    if needs_vectors && shape.size() > 4 {
        return Err(name.span.problem(format!("`{name}` takes vectors, not matrices")));
    }
    let of = |scalar| Type::Numeric(scalar, shape);
    let (floats, numbers) = (of(Scalar::Float), of(scalar.max(Scalar::Int)));
    let (parameter, result) = match (intrinsic, shape) {
        (Abs | Clamp | Mad | Max | Min, _) => (numbers.clone(), numbers),
        (Sign | AsInt, _) => (numbers, of(Scalar::Int)),
        (AsUint, _) => (numbers, of(Scalar::Uint)),
        (AsFloat, _) => (numbers, floats),
        (All | Any, _) => (of(Scalar::Bool), Type::BOOL),
        (IsFinite | IsInf | IsNan, _) => (floats, of(Scalar::Bool)),
        (Clip, _) => (floats, Type::Void),
        (Dot, _) => (numbers, Type::Numeric(scalar.max(Scalar::Int), Shape::Scalar)),
        (Distance | Length, _) => (floats, Type::FLOAT),
        (Cross, _) => (Type::floats(3), Type::floats(3)),
        (Dst, _) => (Type::floats(4), Type::floats(4)),
        (Lit, _) => (Type::FLOAT, Type::floats(4)),
        (ColorToBytes, _) => (Type::floats(4), Type::Numeric(Scalar::Int, Shape::Vector(4))),
        (Refract, _) => return Ok((vec![floats.clone(), floats.clone(), Type::FLOAT], floats)),
        (Transpose, Shape::Matrix(rows, columns)) => (of(scalar), Type::Numeric(scalar, Shape::Matrix(columns, rows))),
        (Determinant, Shape::Matrix(rows, columns)) if rows == columns => (floats, Type::FLOAT),
        (Transpose | Determinant, _) => {
            return Err(name.span.problem(format!("`{name}` cannot be applied to `{}`", arguments[0].ty)));
        }
        _ => (floats.clone(), floats),
    };
    Ok((vec![parameter; arguments.len()], result))
}

/// A vector is a row on the left and a column on the right. The longer side is cut to fit the shorter.
fn product(a: &Expr, b: &Expr, span: Span) -> Result<(Vec<Type>, Type)> {
    use Shape::{Matrix, Vector};
    let ((left_scalar, left), (right_scalar, right)) = (numeric(a)?, numeric(b)?);
    let (left, right, result) = match (left, right) {
        (Vector(n), Vector(m)) if n.min(m) > 1 => (Vector(n.min(m)), Vector(n.min(m)), Shape::Scalar),
        (Vector(n), Matrix(m, columns)) if n > 1 => (Vector(n.min(m)), Matrix(n.min(m), columns), Vector(columns)),
        (Matrix(rows, n), Vector(m)) if m > 1 => (Matrix(rows, n.min(m)), Vector(n.min(m)), Vector(rows)),
        (Matrix(rows, n), Matrix(m, columns)) => {
            (Matrix(rows, n.min(m)), Matrix(n.min(m), columns), Matrix(rows, columns))
        }
        (_, _) if left.size() == 1 => (Shape::Scalar, right, right),
        (_, _) if right.size() == 1 => (left, Shape::Scalar, left),
        _ => return Err(span.problem(format!("cannot multiply `{}` by `{}`", a.ty, b.ty))),
    };
    let of = |shape| Type::Numeric(left_scalar.max(right_scalar).max(Scalar::Int), shape);
    Ok((vec![of(left), of(right)], of(result)))
}
