//! The type checker. It knows HLSL's rules and nothing of any target.

mod annotations;
mod calls;
mod constants;
mod conversions;
mod declarations;
mod expressions;
mod functions;
mod globals;
pub(crate) mod intrinsics;
mod names;
mod statements;
mod techniques;
mod textures;
pub(crate) mod tree;
mod usage;

use std::collections::HashMap;
use std::sync::Arc;

use contentkiln_support::MemoryBudget;

use self::names::{Overload, Scope};
use self::tree::{Expr, Program};
use self::usage::Usage;
use crate::diagnostic::{Report, Span};
use crate::syntax::ast::{Item, StateValue};
use crate::types::Type;

pub(crate) fn check<'a>(items: &'a [Item], budget: MemoryBudget, report: &'a mut Report) -> Program {
    let usage = Usage::start(report);
    let mut checker = Checker {
        report,
        program: Program::default(),
        scopes: vec![Scope::default()],
        namespace: "".into(),
        overloads: HashMap::new(),
        constants: HashMap::new(),
        frame: Frame::default(),
        usage,
        budget,
        components: 0,
        shaders: HashMap::new(),
    };
    let mut techniques = Vec::new();
    for item in items {
        match item {
            _ if checker.report.is_full() => break,
            Item::Declaration(declaration) => checker.in_new_item(declaration.name().namespace(), |checker| {
                checker.declaration(declaration, &mut Vec::new());
            }),
            Item::Function(function) => checker.free_function(function),
            Item::Shaders(shaders) => _ = checker.shaders.insert(&shaders.name.text, &shaders.values),
            Item::Technique(technique) => techniques.push(technique),
        }
    }
    // A technique may come before the functions that it compiles.
    checker.techniques(&techniques);
    checker.report_what_is_used();
    if checker.program.entries.is_empty() && !checker.report.has_errors() {
        let problem = Span::default().problem("the effect has no technique with a pass that compiles a shader");
        checker.report.error(problem.hint("a file that is only included should not be built by itself"));
    }
    Program { frame_size: checker.frame.size, ..checker.program }
}

struct Checker<'a> {
    report: &'a mut Report,
    program: Program,
    /// The first holds the globals, by their full names.
    scopes: Vec<Scope>,
    /// The namespace or struct that the code stands in, as `A::B`.
    namespace: Arc<str>,
    overloads: HashMap<Arc<str>, Vec<Overload>>,
    /// The values of the constants among the globals, which may give the length of an array.
    constants: HashMap<usize, Vec<f64>>,
    frame: Frame,
    usage: Usage,
    shaders: HashMap<&'a str, &'a [StateValue]>,
    budget: MemoryBudget,
    /// Of all variables and values so far.
    components: usize,
}

/// The function being checked.
#[derive(Default)]
struct Frame {
    size: usize,
    /// The values of its constants, by offset.
    constants: HashMap<usize, Vec<f64>>,
    result: Option<Type>,
    /// In a method, the struct that it was called on.
    this: Option<Expr>,
    can_break: bool,
    can_continue: bool,
    in_loop_start: bool,
}
