//! The type checker. It knows HLSL's rules and nothing of any target.

mod calls;
mod constants;
mod conversions;
mod declarations;
mod expressions;
pub(crate) mod intrinsics;
mod statements;
mod techniques;
mod textures;
pub(crate) mod tree;

use std::collections::HashMap;
use std::sync::Arc;

use self::tree::{Expr, ExprKind, Program};
use crate::diagnostic::{Problem, Report, Result, Span};
use crate::syntax::ast::{Item, Name};
use crate::types::Type;

pub(crate) fn check(items: &[Item], report: &mut Report) -> Program {
    let mut checker = Checker {
        report,
        program: Program::default(),
        scopes: vec![Scope::new()],
        types: HashMap::new(),
        overloads: HashMap::new(),
        constants: HashMap::new(),
        frame: Frame::default(),
        components: 0,
    };
    for item in items {
        match item {
            _ if checker.report.is_full() => break,
            Item::Declaration(declaration) => checker.declaration(declaration, &mut Vec::new()),
            Item::Function(function) => checker.function(function),
            Item::Technique(_) => {}
        }
    }
    // A technique may come before the functions that it compiles.
    for item in items {
        if let Item::Technique(technique) = item
            && !checker.report.is_full()
        {
            checker.technique(technique);
        }
    }
    if checker.program.techniques.is_empty() && !checker.report.has_errors() {
        let problem = Span::default().problem("the effect has no technique with a pass that compiles a shader");
        checker.report.error(problem.hint("a file that is only included should not be built by itself"));
    }
    Program { frame_size: checker.frame.size, ..checker.program }
}

struct Checker<'a> {
    report: &'a mut Report,
    program: Program,
    scopes: Vec<Scope>,
    /// `None` stands for a declaration that failed, whose uses need no errors of their own.
    types: HashMap<Arc<str>, Option<Type>>,
    overloads: HashMap<Arc<str>, Vec<Option<usize>>>,
    /// The values of the constant scalars among the globals, which may give the length of an array.
    constants: HashMap<usize, f64>,
    frame: Frame,
    /// Of all variables and values so far.
    components: usize,
}

type Scope = HashMap<Arc<str>, Symbol>;

struct Symbol {
    /// `None` if the declaration failed.
    access: Option<Expr>,
    /// The counter of a `for` outlives its loop, and the next loop may declare it again.
    is_counter: bool,
}

/// The function being checked.
#[derive(Default)]
struct Frame {
    size: usize,
    /// The values of its constant scalars, by offset.
    constants: HashMap<usize, f64>,
    result: Option<Type>,
    can_break: bool,
    can_continue: bool,
    in_loop_start: bool,
}

impl Checker<'_> {
    fn declare(&mut self, name: &Name, access: Option<Expr>, value: Option<f64>) {
        match (access.as_ref().map(|access| &access.kind), value) {
            (Some(&ExprKind::Local { offset, .. }), Some(value)) => _ = self.frame.constants.insert(offset, value),
            (Some(&ExprKind::Global { index, .. }), Some(value)) => _ = self.constants.insert(index, value),
            _ => {}
        }
        let is_counter = self.frame.in_loop_start;
        let scope = self.scopes.last_mut().expect("the global scope stays");
        let earlier = scope.insert(name.text.clone(), Symbol { access, is_counter });
        if earlier.is_some_and(|earlier| !earlier.is_counter && !is_counter) {
            self.report.error(name.span.problem(format!("`{name}` is declared twice")));
        }
    }

    fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    fn variable(&self, name: &Name) -> Result<Expr> {
        let Some(symbol) = self.symbol(&name.text) else {
            let known = self.scopes.iter().flat_map(Scope::keys).map(|name| &**name);
            return Err(name.span.problem(format!("`{name}` is not declared")).suggesting_declared(&name.text, known));
        };
        Ok(Expr { span: name.span, ..symbol.access.clone().ok_or_else(Problem::already_reported)? })
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::new());
        let result = check(self);
        self.scopes.pop();
        result
    }
}
