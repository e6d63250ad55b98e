//! The truth of `#if` and `#elif`.

use super::macros::Macros;
use crate::diagnostic::{Report, Result, Span};
use crate::syntax::ast::{BinaryOp, Expr, ExprKind};
use crate::syntax::parse_condition;
use crate::syntax::token::{Kind, Token};

pub(super) fn evaluate(span: Span, mut tokens: &[Token], macros: &mut Macros, report: &mut Report) -> Result<bool> {
    let mut resolved = Vec::new();
    while let [first, rest @ ..] = tokens {
        tokens = rest;
        if !first.is("defined") {
            resolved.push(first.clone());
            continue;
        }
        let name;
        (name, tokens) = match rest {
            [open, name, close, rest @ ..] if open.is("(") && close.is(")") => (name, rest),
            [name, rest @ ..] if name.kind == Kind::Word => (name, rest),
            _ => return Err(first.span.problem("expected the name of a macro after `defined`")),
        };
        resolved.push(Token::new(Kind::Number, if macros.is_defined(&name.text) { "1" } else { "0" }, first.span));
    }
    let mut expanded = Vec::new();
    macros.expand(&resolved, &mut expanded)?;
    // MGCB's preprocessor reads `1.5` as 1, and stops there.
    if let Some(at) = expanded
        .iter()
        .position(|token| token.kind == Kind::Number && token.text[1..].contains('.') && !token.text.starts_with('\''))
    {
        let Token { text, span, .. } = expanded[at].clone();
        let (whole, fraction) = text.split_at(text.find('.').unwrap_or(0));
        expanded.splice(at.., [Token::new(Kind::Number, whole, span), Token::new(Kind::Symbol, fraction, span)]);
    }
    Ok(value(&parse_condition(expanded, span, report)?, report)? != 0)
}

fn value(expr: &Expr, report: &mut Report) -> Result<i64> {
    Ok(match &expr.kind {
        ExprKind::Int(value, _) | ExprKind::Uint(value) => *value,
        ExprKind::Bool(true) => {
            report.warn("effect-directive", expr.span.problem("as in MGCB, `true` counts as 0 here").hint("write 1"));
            0
        }
        ExprKind::Bool(false) | ExprKind::Name(_) => 0,
        ExprKind::Call(name, _) => {
            report.warn("effect-directive", name.span.problem(format!("`{name}` is not a macro, so this counts as 0")));
            0
        }
        ExprKind::Unary(op, operand) => op.on_integer(value(operand, report)?),
        ExprKind::Binary(op, operands) => match (op, value(&operands[0], report)?) {
            (BinaryOp::And, 0) => 0,
            (BinaryOp::Or, left) if left != 0 => 1,
            (_, left) => {
                let result = op.on_integers(left, value(&operands[1], report)?);
                result.ok_or_else(|| expr.span.problem("this divides by zero"))?
            }
        },
        ExprKind::Conditional(parts) => value(&parts[if value(&parts[0], report)? != 0 { 1 } else { 2 }], report)?,
        _ => return Err(expr.span.problem("`#if` computes with integers only")),
    })
}
