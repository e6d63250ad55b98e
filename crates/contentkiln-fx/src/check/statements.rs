//! Statements.

use super::Checker;
use super::tree::{Case, Expr, ExprKind, Loop, Statement};
use crate::diagnostic::{Result, Span};
use crate::syntax::ast;
use crate::types::{Scalar, Type};

impl Checker<'_> {
    pub(super) fn block(&mut self, written: &[ast::Statement]) -> Vec<Statement> {
        self.scoped(|checker| checker.statements(written))
    }

    fn statements(&mut self, written: &[ast::Statement]) -> Vec<Statement> {
        let mut checked = Vec::new();
        for statement in written {
            if self.report.is_full() {
                break;
            }
            let result = self.statement(statement, &mut checked);
            self.report.recover(result);
        }
        checked
    }

    fn body(&mut self, statement: &ast::Statement) -> Vec<Statement> {
        self.block(std::slice::from_ref(statement))
    }

    fn statement(&mut self, statement: &ast::Statement, into: &mut Vec<Statement>) -> Result<()> {
        use ast::Statement as Written;
        let checked = match statement {
            Written::Declarations(declarations) => {
                declarations.iter().for_each(|declaration| self.declaration(declaration, into));
                return Ok(());
            }
            Written::Expr(expr) => Statement::Expr(self.expression(expr)?),
            Written::Block(statements) => Statement::Block(self.block(statements)),
            Written::If(condition, then, otherwise) => {
                let (condition, then) = (self.condition(condition), self.body(then));
                let otherwise = otherwise.as_ref().map(|otherwise| self.body(otherwise)).unwrap_or_default();
                Statement::If(condition?, then, otherwise)
            }
            Written::Loop(written) => self.loop_statement(written, into)?,
            Written::Switch(selector, cases) => self.switch(selector, cases)?,
            Written::Return(span, value) => {
                into.extend(self.result(*span, value.as_ref())?.map(Statement::Expr));
                Statement::Return
            }
            Written::Break(_) if self.frame.can_break => Statement::Break,
            Written::Continue(_) if self.frame.can_continue => Statement::Continue,
            Written::Break(span) | Written::Continue(span) => return Err(span.problem("this is not inside a loop")),
            Written::Discard(span) => Statement::Discard(*span),
        };
        into.push(checked);
        Ok(())
    }

    fn condition(&mut self, written: &ast::Expr) -> Result<Expr> {
        let condition = self.expression(written)?;
        if matches!(condition.ty, Type::Numeric(..)) && condition.ty.size() > 1 {
            let problem = condition.span.problem(format!("a condition must be a single value, not `{}`", condition.ty));
            return Err(problem.hint("use `all(…)` or `any(…)`"));
        }
        self.convert(condition, &Type::BOOL)
    }

    /// Stores what `return` gives.
    fn result(&mut self, span: Span, value: Option<&ast::Expr>) -> Result<Option<Expr>> {
        let ty = self.frame.result.clone().unwrap_or(Type::Void);
        match value {
            Some(value) => {
                let value = self.expression_as(value, &ty)?;
                Ok(Some(Expr::new(ExprKind::Local { offset: 0, is_const: false }, ty, span).assigned(value)))
            }
            None if ty == Type::Void => Ok(None),
            None => Err(span.problem(format!("this must return a `{ty}`"))),
        }
    }

    fn loop_statement(&mut self, written: &ast::Loop, into: &mut Vec<Statement>) -> Result<Statement> {
        self.frame.in_loop_start = true;
        into.append(&mut self.statements(written.start.as_slice()));
        self.frame.in_loop_start = false;
        let forever = Expr::new(ExprKind::Constant(1.0), Type::BOOL, written.span);
        let condition = written.condition.as_ref().map_or(Ok(forever), |condition| self.condition(condition));
        let step = written.step.as_ref().map(|step| self.expression(step)).transpose();
        let outer = (self.frame.can_break, self.frame.can_continue);
        (self.frame.can_break, self.frame.can_continue) = (true, true);
        let body = self.body(&written.body);
        (self.frame.can_break, self.frame.can_continue) = outer;
        let (tests_first, asks_to_unroll) = (written.tests_first, written.unroll.is_some());
        let count = written.unroll.as_ref().and_then(|unroll| unroll.0.as_ref());
        let most_iterations =
            count.map(|count| self.constant(count)).transpose()?.map(|count| count as usize).filter(|count| *count > 0);
        Ok(Statement::Loop(Box::new(Loop {
            condition: condition?,
            step: step?,
            body,
            tests_first,
            asks_to_unroll,
            most_iterations,
        })))
    }

    fn switch(&mut self, selector: &ast::Expr, cases: &[ast::Case]) -> Result<Statement> {
        let selector = self.expression_as(selector, &Type::INT);
        let outer = std::mem::replace(&mut self.frame.can_break, true);
        let cases: Result<_> = self.scoped(|checker| {
            let check = |case: &ast::Case| {
                let label = case.label.as_ref().map(|label| checker.constant(label)).transpose()?;
                Ok(Case {
                    label: label.map(|label| Scalar::Int.wrap(label as i64)),
                    body: checker.statements(&case.body),
                })
            };
            cases.iter().map(check).collect()
        });
        self.frame.can_break = outer;
        Ok(Statement::Switch(selector?, cases?))
    }
}

/// Errs towards yes: a loop or a `switch` counts if there is any `return` in it.
pub(super) fn always_returns(statement: &ast::Statement) -> bool {
    returns(statement, true)
}

fn returns(statement: &ast::Statement, on_every_path: bool) -> bool {
    use ast::Statement as Written;
    let inner = |statement| returns(statement, on_every_path);
    match statement {
        Written::Return(..) | Written::Discard(_) => true,
        Written::Block(statements) => statements.iter().any(inner),
        Written::If(_, then, otherwise) if on_every_path => inner(then) && otherwise.as_deref().is_some_and(inner),
        Written::If(_, then, otherwise) => inner(then) || otherwise.as_deref().is_some_and(inner),
        Written::Loop(written) => returns(&written.body, false),
        Written::Switch(_, cases) => cases.iter().flat_map(|case| &case.body).any(|one| returns(one, false)),
        _ => false,
    }
}
