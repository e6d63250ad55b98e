//! Expressions, by precedence climbing.

use super::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use super::literals::{number, string};
use super::parser::Parser;
use super::token::Kind;
use crate::diagnostic::Result;

/// The operator that a symbol stands for, and how tightly it binds.
fn binary_op(symbol: &str) -> Option<(BinaryOp, u8)> {
    Some(match symbol {
        "||" => (BinaryOp::Or, 1),
        "&&" => (BinaryOp::And, 2),
        "|" => (BinaryOp::BitOr, 3),
        "^" => (BinaryOp::BitXor, 4),
        "&" => (BinaryOp::BitAnd, 5),
        "==" => (BinaryOp::Equal, 6),
        "!=" => (BinaryOp::NotEqual, 6),
        "<" => (BinaryOp::Less, 7),
        "<=" => (BinaryOp::LessEqual, 7),
        ">" => (BinaryOp::Greater, 7),
        ">=" => (BinaryOp::GreaterEqual, 7),
        "<<" => (BinaryOp::ShiftLeft, 8),
        ">>" => (BinaryOp::ShiftRight, 8),
        "+" => (BinaryOp::Add, 9),
        "-" => (BinaryOp::Subtract, 9),
        "*" => (BinaryOp::Multiply, 10),
        "/" => (BinaryOp::Divide, 10),
        "%" => (BinaryOp::Remainder, 10),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let mut left = parser.assignment()?;
            while parser.eat(",") {
                parser.deepen()?;
                left = Expr { span: left.span, kind: ExprKind::Comma(Box::new([left, parser.assignment()?])) };
            }
            Ok(left)
        })
    }

    pub(super) fn assignment(&mut self) -> Result<Expr> {
        let left = self.binary(1)?;
        let span = self.peek().span;
        let kind = if self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            ExprKind::Conditional(Box::new([left, then, self.nested(Self::assignment)?]))
        } else if let Some(symbol) = self.peek().text.strip_suffix('=') {
            let op = binary_op(symbol).map(|(op, _)| op);
            self.advance();
            ExprKind::Assign(op, Box::new([left, self.nested(Self::assignment)?]))
        } else {
            return Ok(left);
        };
        Ok(Expr { kind, span })
    }

    fn binary(&mut self, loosest: u8) -> Result<Expr> {
        self.nested(|parser| {
            let mut left = parser.unary()?;
            while let Some((op, binding)) = binary_op(&parser.peek().text).filter(|(_, binding)| *binding >= loosest) {
                parser.deepen()?;
                let span = parser.advance().span;
                left = Expr { kind: ExprKind::Binary(op, Box::new([left, parser.binary(binding + 1)?])), span };
            }
            Ok(left)
        })
    }

    fn unary(&mut self) -> Result<Expr> {
        let span = self.peek().span;
        let operand = |parser: &mut Self| {
            parser.advance();
            parser.nested(Self::unary).map(Box::new)
        };
        let kind = match &*self.peek().text {
            "+" => return operand(self).map(|operand| *operand),
            "-" => ExprKind::Unary(UnaryOp::Negate, operand(self)?),
            "!" => ExprKind::Unary(UnaryOp::Not, operand(self)?),
            "~" => ExprKind::Unary(UnaryOp::Complement, operand(self)?),
            "++" => ExprKind::Increment { op: BinaryOp::Add, target: operand(self)?, is_postfix: false },
            "--" => ExprKind::Increment { op: BinaryOp::Subtract, target: operand(self)?, is_postfix: false },
            "(" if self.is_at_cast() => {
                self.advance();
                self.modifiers();
                let (type_name, lengths) = (self.type_name()?, self.array_lengths()?);
                self.expect(")")?;
                ExprKind::Cast(type_name, lengths, Box::new(self.nested(Self::unary)?))
            }
            _ => return self.nested(Self::postfix),
        };
        Ok(Expr { kind, span })
    }

    fn is_at_cast(&self) -> bool {
        let first = self.ahead(1);
        if self.namesakes_of_types.contains(&first.text) {
            let operand = self.ahead(3);
            return self.ahead(2).is(")") && (matches!(operand.kind, Kind::Word | Kind::Number) || operand.is("("));
        }
        matches!(&*first.text, "const" | "unsigned" | "struct")
            || self.is_value_type(&first.text) && matches!(&*self.ahead(2).text, ")" | "[" | "<")
    }

    fn postfix(&mut self) -> Result<Expr> {
        let mut base = self.primary()?;
        while matches!(&*self.peek().text, "." | "[" | "++" | "--") {
            self.deepen()?;
            let span = base.span;
            let kind = match &*self.advance().text {
                "++" => ExprKind::Increment { op: BinaryOp::Add, target: Box::new(base), is_postfix: true },
                "--" => ExprKind::Increment { op: BinaryOp::Subtract, target: Box::new(base), is_postfix: true },
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    ExprKind::Index(Box::new([base, index]))
                }
                _ => match self.name("a member")? {
                    method if self.eat("(") => {
                        ExprKind::Method(Box::new(base), method, self.list(")", Self::assignment)?)
                    }
                    member => ExprKind::Member(Box::new(base), member),
                },
            };
            base = Expr { kind, span };
        }
        Ok(base)
    }

    fn primary(&mut self) -> Result<Expr> {
        let span = self.peek().span;
        let start = self.peek().kind;
        let kind = match start {
            Kind::Number => number(&self.advance())?,
            Kind::String => {
                let mut text = String::new();
                while self.peek().kind == Kind::String {
                    text += &string(&self.advance().text);
                }
                ExprKind::String(text)
            }
            Kind::Word if self.eat_any_case("true") => ExprKind::Bool(true),
            Kind::Word if self.eat_any_case("false") => ExprKind::Bool(false),
            Kind::Word => {
                let is_template = self.ahead(1).is("<") && self.is_at_declaration();
                match if is_template { self.type_name()? } else { self.advance() } {
                    function if self.eat("(") => ExprKind::Call(function, self.list(")", Self::assignment)?),
                    variable => ExprKind::Name(variable),
                }
            }
            Kind::Symbol if self.eat("(") => {
                let inner = self.expression()?;
                return self.expect(")").map(|()| inner);
            }
            _ => return Err(self.expected("a value")),
        };
        Ok(Expr { kind, span })
    }
}
