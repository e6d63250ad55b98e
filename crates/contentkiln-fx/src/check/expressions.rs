//! Operators, members and indices.

use super::Checker;
use super::conversions::{common_type, numeric};
use super::tree::{Expr, ExprKind};
use crate::diagnostic::{Problem, Result, Span};
use crate::syntax::ast::{self, BinaryOp, Name, UnaryOp};
use crate::types::{Scalar, Shape, Type};

/// An expression takes the memory of about this many components.
const EXPRESSION_WEIGHT: usize = 8;

impl Checker<'_> {
    pub(super) fn expression(&mut self, expr: &ast::Expr) -> Result<Expr> {
        use ast::ExprKind as Written;
        let span = expr.span;
        self.count_components(EXPRESSION_WEIGHT, span)?;
        let constant = |value: f64, ty: Type| Ok(Expr::new(ExprKind::Constant(value), ty, span));
        match &expr.kind {
            Written::Float(value) => constant(*value, Type::FLOAT),
            Written::Int(value, _) if i32::try_from(*value).is_ok() => constant(*value as f64, Type::INT),
            Written::Int(value, _) | Written::Uint(value) => constant(Scalar::Uint.wrap(*value), Type::UINT),
            Written::Bool(value) => constant(f64::from(*value), Type::BOOL),
            Written::String(_) => constant(0.0, Type::String),
            Written::Name(name) => self.variable(name),
            // The least `int` is the negation of a literal that is too large for one.
            Written::Unary(UnaryOp::Negate, operand) if matches!(operand.kind, Written::Int(0x8000_0000, _)) => {
                constant(i32::MIN.into(), Type::INT)
            }
            Written::Unary(op, operand) => self.unary(*op, operand, span),
            Written::Binary(op, operands) => {
                let operands = self.fixed(operands)?;
                self.binary(*op, operands, span)
            }
            Written::Conditional(parts) => self.conditional(parts, span),
            Written::Assign(op, sides) => {
                let [target, value] = self.fixed(sides)?;
                self.assignment(target, *op, value, false)
            }
            Written::Increment { op, target, is_postfix } => {
                let target = self.expression(target)?;
                self.assignment(target, Some(*op), constant(1.0, Type::INT)?, *is_postfix)
            }
            Written::Comma(parts) => {
                let parts = self.fixed(parts)?;
                let ty = parts[1].ty.clone();
                Ok(Expr::new(ExprKind::Sequence(parts.into()), ty, span))
            }
            Written::Call(name, arguments) => self.call(name, arguments),
            Written::Method(receiver, name, arguments) => self.method(receiver, name, arguments),
            Written::Cast(name, lengths, operand) => {
                let (ty, value) = (self.array_type(name, lengths, 0)?, self.expression(operand)?);
                self.change_type(value, &ty, true)
            }
            Written::Member(base, name) => {
                let base = self.expression(base)?;
                self.count_search(base.ty.size(), span)?;
                let value = member(base, name)?;
                self.count_components(value.ty.size(), span).map(|()| value)
            }
            Written::Index(parts) => self.index(parts, span),
            Written::List(items) => self.join(items, span),
        }
    }

    /// Reports the errors of all, not only of the first.
    pub(super) fn expressions(&mut self, written: &[ast::Expr]) -> Result<Vec<Expr>> {
        let mut checked = Vec::with_capacity(written.len());
        for expr in written {
            let result = self.expression(expr);
            checked.extend(self.report.recover(result));
        }
        if checked.len() == written.len() { Ok(checked) } else { Err(Problem::already_reported()) }
    }

    fn fixed<const N: usize>(&mut self, written: &[ast::Expr; N]) -> Result<[Expr; N]> {
        self.expressions(written)?.try_into().map_err(|_| Problem::already_reported())
    }

    fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Result<Expr> {
        let operand = self.expression(operand)?;
        let (scalar, shape) = numeric(&operand)?;
        let scalar = match op {
            UnaryOp::Not => Scalar::Bool,
            UnaryOp::Complement if scalar == Scalar::Float => return Err(span.problem("`~` needs an integer")),
            _ => scalar.max(Scalar::Int),
        };
        let ty = Type::Numeric(scalar, shape);
        Ok(Expr::new(ExprKind::Unary(op, Box::new(self.convert(operand, &ty)?)), ty, span))
    }

    fn binary(&mut self, op: BinaryOp, [a, b]: [Expr; 2], span: Span) -> Result<Expr> {
        let (scalar, shape) = common_type([&a, &b], span)?;
        if op.is_bitwise() && scalar == Scalar::Float {
            return Err(span.problem("this operator needs integers"));
        }
        let scalar = match op {
            BinaryOp::And | BinaryOp::Or => Scalar::Bool,
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => scalar,
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => numeric(&a)?.0.max(Scalar::Int),
            _ => scalar.max(Scalar::Int),
        };
        let ty = Type::Numeric(scalar, shape);
        let operands = Box::new([self.convert(a, &ty)?, self.convert(b, &ty)?]);
        let result = if op.is_comparison() { Type::Numeric(Scalar::Bool, shape) } else { ty };
        Ok(Expr::new(ExprKind::Binary(op, operands), result, span))
    }

    fn conditional(&mut self, parts: &[ast::Expr; 3], span: Span) -> Result<Expr> {
        let [condition, a, b] = self.fixed(parts)?;
        let (ty, condition_type) = if matches!(a.ty, Type::Numeric(..)) {
            let ((scalar, _), (_, shape)) = (common_type([&a, &b], span)?, common_type([&condition, &a, &b], span)?);
            let each = if condition.ty.size() == 1 { Shape::Scalar } else { shape };
            (Type::Numeric(scalar, shape), Type::Numeric(Scalar::Bool, each))
        } else {
            (a.ty.clone(), Type::BOOL)
        };
        let parts = [self.convert(condition, &condition_type)?, self.convert(a, &ty)?, self.convert(b, &ty)?];
        Ok(Expr::new(ExprKind::Conditional(Box::new(parts)), ty, span))
    }

    pub(super) fn assignment(
        &mut self,
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
        is_postfix: bool,
    ) -> Result<Expr> {
        require_writable(&target)?;
        let (ty, span) = (target.ty.clone(), target.span);
        let value = match op {
            Some(op) => self.binary(op, [Expr::new(ExprKind::Current, ty.clone(), span), value], span)?,
            None => value,
        };
        let (target, value) = (Box::new(target), Box::new(self.convert(value, &ty)?));
        Ok(Expr::new(ExprKind::Assign { target, value, yields_old_value: is_postfix }, ty, span))
    }

    fn index(&mut self, parts: &[ast::Expr; 2], span: Span) -> Result<Expr> {
        let [base, index] = self.fixed(parts)?;
        let element = match &base.ty {
            Type::Array(element, _) => Type::clone(element),
            Type::Numeric(scalar, Shape::Vector(_)) => Type::Numeric(*scalar, Shape::Scalar),
            Type::Numeric(scalar, Shape::Matrix(_, columns)) => Type::Numeric(*scalar, Shape::Vector(*columns)),
            &Type::Texture(dimension, channels) => return self.texel(base, dimension, channels, index, span),
            other => return Err(span.problem(format!("`{other}` cannot be indexed"))),
        };
        let (index, length) = (self.convert(index, &Type::INT)?, base.ty.size() / element.size());
        if let ExprKind::Constant(at) = index.kind
            && at >= length as f64
        {
            return Err(index.span.problem(format!("`{}` has no element {at}", base.ty)));
        }
        Ok(Expr::new(ExprKind::Index(Box::new([base, index])), element, span))
    }
}

pub(super) fn require_writable(target: &Expr) -> Result<()> {
    match &target.kind {
        ExprKind::Local { is_const, .. } | ExprKind::Global { is_const, .. } if *is_const => {
            Err(target.span.problem("this is `const`, so it cannot be changed"))
        }
        ExprKind::Local { .. } | ExprKind::Global { .. } => Ok(()),
        ExprKind::Pick(_, picked) if picked.iter().take(16).enumerate().any(|(at, one)| picked[..at].contains(one)) => {
            Err(target.span.problem("this names a component twice, so it cannot be assigned to"))
        }
        ExprKind::Pick(base, _) => require_writable(base),
        ExprKind::Index(parts) => require_writable(&parts[0]),
        _ => Err(target.span.problem("only a variable or a part of one can be assigned to")),
    }
}

pub(super) fn member(base: Expr, name: &Name) -> Result<Expr> {
    let missing = || name.span.problem(format!("`{}` has no member `{name}`", base.ty));
    let (components, ty) = match &base.ty {
        Type::Struct(definition) => {
            let members = &definition.members;
            let position = members.iter().position(|member| member.name.text == name.text);
            let names = members.iter().map(|member| &member.name.text);
            let position =
                position.ok_or_else(|| missing().suggesting_declared(&name.text, names.map(|name| &**name)))?;
            let start: usize = members[..position].iter().map(|member| member.ty.size()).sum();
            let ty = members[position].ty.clone();
            ((start..start + ty.size()).collect(), ty)
        }
        Type::Numeric(scalar, shape) => {
            let components = swizzle(&name.text, *shape).filter(|picked| matches!(picked.len(), 1..=4));
            let components = components.ok_or_else(missing)?;
            let ty = Type::Numeric(*scalar, Shape::of_length(components.len()));
            (components, ty)
        }
        Type::Array(_, length) if &*name.text == "Length" => {
            return Ok(Expr::new(ExprKind::Constant(*length as f64), Type::INT, name.span));
        }
        _ => return Err(missing()),
    };
    Ok(base.pick(components, ty))
}

/// `xyz` and `rgb` of a vector; `_m00_m11` and `_11_22` of a matrix.
fn swizzle(text: &str, shape: Shape) -> Option<Vec<usize>> {
    let Shape::Matrix(rows, columns) = shape else {
        let within =
            |letters: &str| text.chars().map(|letter| letters[..shape.size()].find(letter)).collect::<Option<_>>();
        return within("xyzw").or_else(|| within("rgba"));
    };
    let component = |part: &str| {
        let (row, column) = match *part.as_bytes() {
            [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => (row - b'0', column - b'0'),
            [row @ b'1'..=b'4', column @ b'1'..=b'4'] => (row - b'1', column - b'1'),
            _ => return None,
        };
        let (row, column) = (usize::from(row), usize::from(column));
        (row < rows && column < columns).then_some(row * columns + column)
    };
    text.strip_prefix('_')?.split('_').map(component).collect()
}
