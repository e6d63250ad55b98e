//! Which methods a program may run, so that a mistake in code that it never runs does not count as an error.

use std::collections::{HashMap, HashSet};

use super::program::{Code, Program, callee_of};
use crate::metadata::{Category, Op};
use crate::types::ClassId;

/// The positions in `program.methods` of those that `Main` leads to, or of all if there is no `Main`. A virtual method
/// counts once its class is made. Reflection may reach more.
pub(super) fn reachable(program: &Program) -> HashSet<usize> {
    let mut open: Vec<_> = program.methods_named("Main").chain(program.methods_named("<Main>$")).collect();
    open.retain(|&method| program.assemblies.loaded[program.methods[method].class.assembly].is_program());
    if open.is_empty() {
        return (0..program.methods.len()).collect();
    }
    open.extend(program.methods_named(".cctor"));
    let mut by_class = HashMap::<ClassId, Vec<usize>>::new();
    for (position, code) in program.methods.iter().enumerate().filter(|(_, code)| code.method.is_virtual) {
        match program.assemblies.class(&code.owner) {
            Ok(Some(class)) if class.category == Category::Class => {
                by_class.entry(code.class).or_default().push(position)
            }
            _ => open.push(position),
        }
    }

    let mut reached = HashSet::new();
    while let Some(method) = open.pop() {
        if !reached.insert(method) {
            continue;
        }
        // Each constructor calls that of its base class.
        let code = &program.methods[method];
        if code.method.name == ".ctor" {
            open.extend(by_class.remove(&code.class).unwrap_or_default());
        }
        for (site, op) in program.ops_of(method) {
            // A class that is named by `typeof` or as a generic argument may be made with no `new`.
            if let Op::Type(ty) = op {
                open.extend(program.methods_of(ty, ".ctor"));
            } else if let Some(callee) = callee_of(op) {
                let is_run = |code: &Code| !code.method.is_virtual && program.may_run(site, code);
                open.extend(program.methods_of(&callee.owner, &callee.name).filter(|&it| is_run(&program.methods[it])));
                open.extend(callee.type_arguments.iter().flat_map(|ty| program.methods_of(ty, ".ctor")));
            }
        }
    }
    reached
}
