//! HLSL's conversions, which are many: any scalar to any other, one to several, and several to fewer.

use super::Checker;
use super::tree::{Expr, ExprKind};
use crate::diagnostic::{Result, Span};
use crate::syntax::ast;
use crate::types::{Component, Scalar, Shape, Type};

/// The least that a conversion costs if it drops components.
pub(super) const DROPS_COMPONENTS: u32 = 200;

/// The components of `from` that make a `to`.
fn reshape(from: &Type, to: &Type, is_cast: bool) -> Option<Vec<usize>> {
    let (from_scalars, to_scalars) = (from.scalars()?, to.scalars()?);
    let (available, wanted) = (from.size(), to.size());
    let fits = match (from, to) {
        (Type::Numeric(..), _) if available == 1 && (is_cast || matches!(to, Type::Numeric(..))) => {
            return Some(vec![0; wanted]);
        }
        (Type::Numeric(_, Shape::Matrix(rows, columns)), Type::Numeric(_, Shape::Matrix(to_rows, to_columns))) => {
            let corner = (0..wanted).map(|at| at / to_columns * columns + at % to_columns);
            return (to_rows <= rows && to_columns <= columns).then(|| corner.collect());
        }
        (Type::Numeric(_, from), Type::Numeric(_, to)) => {
            let is_line = |shape: &Shape| !matches!(shape, Shape::Matrix(2.., 2..));
            wanted == 1 || wanted == available || wanted < available && is_line(from) && is_line(to)
        }
        _ if is_cast => wanted <= available,
        (Type::Struct(_), _) | (_, Type::Struct(_)) => from_scalars == to_scalars,
        _ => wanted == available,
    };
    fits.then(|| (0..wanted).collect())
}

/// How far an implicit conversion strays, for the choice among overloads.
pub(super) fn conversion_cost(from: &Type, to: &Type) -> Option<u32> {
    match (from, to) {
        _ if from == to => return Some(0),
        (Type::Texture(from, _), Type::Texture(to, _)) => return Some(1 + u32::from(from != to)),
        (Type::Sampler(from), Type::Sampler(to)) => return Some(1 + u32::from(from.is_some() && to.is_some())),
        _ if from.extends(to) => return Some(1),
        _ => {}
    }
    reshape(from, to, false)?;
    let kind = match (from, to) {
        (Type::Numeric(a, _), Type::Numeric(b, _)) => scalar_cost(*a, *b),
        _ => 8,
    };
    let shape = match from.size().checked_sub(to.size()) {
        Some(0) => 1,
        None => 20,
        Some(dropped) => DROPS_COMPONENTS + 8 * dropped as u32,
    };
    Some(kind + shape)
}

/// Changing the sign costs least, and narrowing more than widening.
fn scalar_cost(from: Scalar, to: Scalar) -> u32 {
    let rank = |scalar: Scalar| [0u32, 2, 2, 4][scalar as usize];
    rank(from).abs_diff(rank(to))
        + 2 * u32::from(rank(from) > rank(to))
        + u32::from(from != to && to == Scalar::Uint)
        + u32::from((from, to) == (Scalar::Uint, Scalar::Int))
}

pub(super) fn numeric(expr: &Expr) -> Result<(Scalar, Shape)> {
    match &expr.ty {
        Type::Numeric(scalar, shape) => Ok((*scalar, *shape)),
        other => Err(expr.span.problem(format!("expected a number, a vector or a matrix, found `{other}`"))),
    }
}

/// The type at which values meet: the widest scalar and the smallest shape that is not a single number.
pub(super) fn common_type<'a>(values: impl IntoIterator<Item = &'a Expr>, span: Span) -> Result<(Scalar, Shape)> {
    values.into_iter().try_fold((Scalar::Bool, Shape::Scalar), |(scalar, shape), value| {
        let (other_scalar, other) = numeric(value)?;
        let met = match (shape, other) {
            _ if shape.size() == 1 => other,
            _ if other.size() == 1 => shape,
            (Shape::Vector(a), Shape::Vector(b)) => Shape::Vector(a.min(b)),
            (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Shape::Matrix(a.min(c), b.min(d)),
            _ if shape.size() == other.size() => shape,
            _ => {
                let problem =
                    span.problem(format!("`{}` and `{}` do not match", Type::Numeric(scalar, shape), value.ty));
                return Err(problem.hint("the product of a vector and a matrix is `mul(a, b)`"));
            }
        };
        Ok((scalar.max(other_scalar), met))
    })
}

impl Checker<'_> {
    pub(super) fn expression_as(&mut self, expr: &ast::Expr, ty: &Type) -> Result<Expr> {
        let value = self.expression(expr)?;
        self.convert(value, ty)
    }

    pub(super) fn convert(&mut self, value: Expr, to: &Type) -> Result<Expr> {
        let loss = (to.size() < value.ty.size() && !value.ty.extends(to))
            .then(|| format!("`{}` is cut down to `{to}`", value.ty));
        let converted = self.change_type(value, to, false)?;
        if let Some(loss) = loss {
            let problem = converted.span.problem(loss).hint("a swizzle or a cast says that this is meant");
            self.report.warn("effect-truncation", problem);
        }
        Ok(converted)
    }

    pub(super) fn change_type(&mut self, value: Expr, to: &Type, is_cast: bool) -> Result<Expr> {
        if value.ty == *to || to.is_object() && conversion_cost(&value.ty, to).is_some() {
            return Ok(value);
        }
        self.count_components(to.size() + value.ty.size(), value.span)?;
        if value.ty.extends(to) {
            return Ok(value.pick((0..to.size()).collect(), to.clone()));
        }
        let components = reshape(&value.ty, to, is_cast);
        let components =
            components.ok_or_else(|| value.span.problem(format!("cannot convert `{}` to `{to}`", value.ty)))?;
        let scalars = value.ty.scalars().unwrap_or_default();
        let picked = match (&value.ty, to) {
            (Type::Numeric(_, from), Type::Numeric(_, to)) if from == to => value,
            (Type::Numeric(scalar, _), Type::Numeric(_, shape)) => {
                let ty = Type::Numeric(*scalar, *shape);
                value.pick(components, ty)
            }
            _ => {
                let same_kinds = to.scalars() == Some(components.iter().map(|&at| scalars[at]).collect());
                let ty = if same_kinds { to.clone() } else { flat(components.len()) };
                value.pick(components, ty)
            }
        };
        Ok(with_scalars_of(picked, to))
    }

    /// Makes a `ty` of the components of a list or of a constructor's arguments.
    pub(super) fn fill(&mut self, joined: Expr, ty: &Type) -> Result<Expr> {
        let (given, wanted) = (joined.ty.size(), ty.size());
        if given != wanted {
            return Err(joined.span.problem(format!("`{ty}` takes {wanted} numbers, but {given} are given")));
        }
        require_kinds(&joined, &mut ty.components().into_iter())?;
        Ok(with_scalars_of(joined, ty))
    }

    pub(super) fn join(&mut self, parts: &[ast::Expr], span: Span) -> Result<Expr> {
        let parts = self.expressions(parts)?;
        if let Some(part) = parts.iter().find(|part| matches!(part.ty, Type::Void | Type::String)) {
            let message = format!("expected numbers, found `{}`", part.ty);
            return Err(if part.ty == Type::String {
                part.span.unsupported(message)
            } else {
                part.span.problem(message)
            });
        }
        let size = parts.iter().map(|part| part.ty.size()).sum();
        let ty = flat(size);
        self.count_components(ty.size(), span)?;
        Ok(Expr::new(ExprKind::Join(parts), ty, span))
    }
}

/// Checks that a list has its numbers, samplers and textures where `wanted` has them.
fn require_kinds(value: &Expr, wanted: &mut impl Iterator<Item = Component>) -> Result<()> {
    if let ExprKind::Join(parts) = &value.kind {
        return parts.iter().try_for_each(|part| require_kinds(part, wanted));
    }
    for (given, wanted) in value.ty.components().into_iter().zip(wanted) {
        let expected = match (given, wanted) {
            (Component::Number(_), Component::Number(_)) => continue,
            _ if given == wanted => continue,
            (_, Component::Number(_)) => "numbers",
            (_, Component::Sampler) => "a sampler",
            (_, Component::Texture) => "a texture",
        };
        return Err(value.span.problem(format!("expected {expected}, found `{}`", value.ty)));
    }
    Ok(())
}

/// Stands for components of mixed kinds, which are converted next. [`Expr::components`] tells their real kinds.
fn flat(size: usize) -> Type {
    Type::Array(Type::FLOAT.into(), size)
}

fn with_scalars_of(value: Expr, to: &Type) -> Expr {
    if value.ty == *to && value.components() == to.components() {
        return value;
    }
    Expr { span: value.span, kind: ExprKind::Convert(Box::new(value)), ty: to.clone() }
}
