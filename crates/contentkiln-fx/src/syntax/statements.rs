//! Statements.

use super::ast::{Case, Expr, Loop, Statement, Unroll};
use super::parser::Parser;
use crate::diagnostic::{Result, Span};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        self.braced(|parser| parser.statement().map(|statement| statements.push(statement)))?;
        Ok(statements)
    }

    /// Reads hints such as `[branch]`, of which only `[unroll]` counts.
    pub(super) fn attributes(&mut self) -> Result<Option<Unroll>> {
        let mut unroll = None;
        while self.eat("[") {
            let name = self.name("an attribute")?;
            let mut arguments = if self.eat("(") { self.list(")", Self::assignment)? } else { Vec::new() };
            if name.text.eq_ignore_ascii_case("unroll") {
                unroll = Some(Unroll(arguments.pop()));
            }
            self.expect("]")?;
        }
        Ok(unroll)
    }

    fn statement(&mut self) -> Result<Statement> {
        self.nested(|parser| {
            let unroll = parser.attributes()?;
            let span = parser.peek().span;
            match &*parser.peek().text {
                "{" => parser.block().map(Statement::Block),
                "if" => parser.if_statement(),
                "for" | "while" | "do" => parser.loop_statement(span, unroll),
                "switch" => parser.switch_statement(),
                "return" => {
                    parser.advance();
                    let value = parser.optional_expression(";")?;
                    parser.semicolon().map(|()| Statement::Return(span, value))
                }
                "break" => parser.keyword_statement(Statement::Break(span)),
                "continue" => parser.keyword_statement(Statement::Continue(span)),
                "discard" => parser.keyword_statement(Statement::Discard(span)),
                "else" => Err(span.problem("this `else` has no `if`")),
                _ => parser.simple_statement(),
            }
        })
    }

    fn keyword_statement(&mut self, statement: Statement) -> Result<Statement> {
        self.advance();
        self.semicolon().map(|()| statement)
    }

    fn simple_statement(&mut self) -> Result<Statement> {
        let mut declarations = Vec::new();
        if self.is_at_declaration() {
            self.declaration(&mut declarations)?;
        } else if !self.eat(";") {
            let expression = self.expression()?;
            return self.semicolon().map(|()| Statement::Expr(expression));
        }
        Ok(Statement::Declarations(declarations))
    }

    fn optional_expression(&mut self, end: &str) -> Result<Option<Expr>> {
        if self.peek().is(end) { Ok(None) } else { self.expression().map(Some) }
    }

    fn parenthesized(&mut self) -> Result<Expr> {
        self.expect("(")?;
        let expression = self.expression()?;
        self.expect(")").map(|()| expression)
    }

    fn if_statement(&mut self) -> Result<Statement> {
        self.advance();
        let condition = self.parenthesized()?;
        let then = Box::new(self.statement()?);
        let otherwise = if self.eat("else") { Some(Box::new(self.statement()?)) } else { None };
        Ok(Statement::If(condition, then, otherwise))
    }

    fn loop_statement(&mut self, span: Span, unroll: Option<Unroll>) -> Result<Statement> {
        let keyword = self.advance();
        let (mut start, mut step) = (None, None);
        let (condition, body);
        match &*keyword.text {
            "for" => {
                self.expect("(")?;
                start = Some(self.simple_statement()?);
                condition = self.optional_expression(";")?;
                self.expect(";")?;
                step = self.optional_expression(")")?;
                self.expect(")")?;
                body = self.statement()?;
            }
            "while" => (condition, body) = (Some(self.parenthesized()?), self.statement()?),
            _ => {
                body = self.statement()?;
                self.expect("while")?;
                condition = Some(self.parenthesized()?);
                self.semicolon()?;
            }
        }
        let tests_first = &*keyword.text != "do";
        Ok(Statement::Loop(Box::new(Loop { span, start, condition, step, body, tests_first, unroll })))
    }

    fn switch_statement(&mut self) -> Result<Statement> {
        self.advance();
        let selector = self.parenthesized()?;
        let mut cases: Vec<Case> = Vec::new();
        self.braced(|parser| {
            if parser.peek().is("case") || parser.peek().is("default") {
                let label = if &*parser.advance().text == "case" { Some(parser.expression()?) } else { None };
                cases.push(Case { label, body: Vec::new() });
                return parser.expect(":");
            }
            let case = cases.last_mut().ok_or_else(|| parser.expected("`case`"))?;
            parser.statement().map(|statement| case.body.push(statement))
        })?;
        Ok(Statement::Switch(selector, cases))
    }
}
