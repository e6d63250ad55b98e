//! Techniques, passes and lists of states.

use super::ast::{Expr, ExprKind, Name, Pass, State, StateValue, Technique, Variable};
use super::parser::Parser;
use super::token::Kind;
use crate::diagnostic::{Result, Span};

impl Parser<'_> {
    pub(super) fn technique(&mut self, span: Span, namespace: &str, is_numbered: bool) -> Result<Technique> {
        let (name, annotations) = self.heading(span)?;
        let mut passes = Vec::new();
        self.braced(|parser| {
            let span = parser.peek().span;
            if !parser.eat_any_case("pass") {
                return Err(parser.expected("`pass`"));
            }
            let (name, annotations) = parser.heading(span)?;
            passes.push(Pass { name, annotations, states: parser.states()? });
            Ok(())
        })?;
        Ok(Technique { name, namespace: namespace.into(), is_numbered, annotations, passes })
    }

    fn heading(&mut self, span: Span) -> Result<(Name, Vec<Variable>)> {
        let name = if self.peek().kind == Kind::Word { self.advance() } else { Name { text: "".into(), span } };
        Ok((name, self.annotations()?))
    }

    pub(super) fn states(&mut self) -> Result<Vec<State>> {
        let mut states = Vec::new();
        self.braced(|parser| {
            states.push(parser.state()?);
            if parser.peek().is("}") { Ok(()) } else { parser.semicolon() }
        })?;
        Ok(states)
    }

    fn state(&mut self) -> Result<State> {
        let name = self.name("the name of a state")?;
        if self.peek().is("(") || self.peek().is("[") {
            let problem = name.span.unsupported(format!("an effect cannot set `{name}` in this form"));
            let problem = problem.hint("write `State = value;`, such as `PixelShader = compile ps_3_0 Main();`");
            self.skip_value();
            return Ok(State { name, value: StateValue::Unsupported(problem) });
        }
        self.expect("=")?;
        Ok(State { name, value: self.state_value()? })
    }

    pub(super) fn state_value(&mut self) -> Result<StateValue> {
        Ok(if self.eat_any_case("compile") {
            let profile = self.name("a profile such as `ps_3_0`")?;
            let function = self.name("the name of a function")?;
            self.expect("(")?;
            StateValue::Compile { profile, function, arguments: self.list(")", Self::assignment)? }
        } else if self.peek().is("asm") {
            let problem = self.peek().span.unsupported("shaders in assembly language are not supported");
            self.skip_value();
            StateValue::Unsupported(problem)
        } else if self.eat("<") {
            let variable = self.name("a name")?;
            self.expect(">")?;
            StateValue::Expr(Expr { span: variable.span, kind: ExprKind::Name(variable) })
        } else {
            StateValue::Expr(self.assignment()?)
        })
    }
}
