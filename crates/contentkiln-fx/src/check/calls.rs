//! Calls: constructors, and the choice among overloads.

use super::Checker;
use super::conversions::conversion_cost;
use super::expressions::require_writable;
use super::intrinsics;
use super::tree::{Argument, Expr, ExprKind, Function};
use crate::diagnostic::{Problem, Result};
use crate::syntax::ast::{self, Name};
use crate::types::Type;

impl Checker<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[ast::Expr]) -> Result<Expr> {
        let overloads = self.overloads.get(&name.text).cloned().unwrap_or_default();
        if overloads.is_empty() && (self.types.contains_key(&name.text) || Type::built_in(&name.text).is_some()) {
            return self.constructor(name, arguments);
        }
        let arguments = self.expressions(arguments)?;
        let overloads: Vec<usize> =
            overloads.into_iter().collect::<Option<_>>().ok_or_else(Problem::already_reported)?;
        let costs =
            overloads.iter().filter_map(|&index| Some((cost(&self.program.functions[index], &arguments)?, index)));
        // An intrinsic fits every size, so it beats a namesake that would have to drop components.
        let is_built_in = intrinsics::names().any(|known| known == &*name.text);
        match costs.min() {
            Some((cost, index)) if cost < 100 || !is_built_in => self.call_function(index, arguments, name),
            _ if is_built_in => self.intrinsic(name, arguments),
            _ if overloads.is_empty() => {
                let known =
                    self.overloads.keys().map(|name| &**name).chain(intrinsics::names().map(|name| name as &str));
                Err(name.span.problem(format!("there is no function `{name}`")).suggesting_declared(&name.text, known))
            }
            _ => {
                let given = list(arguments.iter().map(|argument| &argument.ty));
                let wanted = overloads.iter().map(|&index| &self.program.functions[index].parameters);
                let wanted: Vec<_> = wanted.map(|all| list(all.iter().map(|parameter| &parameter.ty))).collect();
                let problem = name.span.problem(format!("`{name}` cannot be called with {given}"));
                Err(problem.hint(format!("it takes {}", wanted.join(" or "))))
            }
        }
    }

    fn constructor(&mut self, name: &Name, arguments: &[ast::Expr]) -> Result<Expr> {
        let ty = self.named_type(name)?;
        if let Type::Sampler | Type::Texture(_) = ty {
            let problem = name.span.problem(format!("`{name}` is a type, not a function"));
            return Err(problem.hint("`tex2D(sampler, coordinates)` reads a texture"));
        }
        let joined = self.join(arguments, name.span)?;
        if joined.ty.size() == 1 && ty.size() > 1 {
            let single = joined.pick(vec![0], Type::FLOAT);
            return self.convert(single, &ty);
        }
        self.fill(joined, &ty)
    }

    fn call_function(&mut self, index: usize, given: Vec<Expr>, name: &Name) -> Result<Expr> {
        let (mut given, mut arguments) = (given.into_iter(), Vec::new());
        for position in 0..self.program.functions[index].parameters.len() {
            let parameter = &self.program.functions[index].parameters[position];
            let (ty, is_in, is_out) = (parameter.ty.clone(), parameter.is_in(), parameter.modifiers.is_out);
            let value = match given.next() {
                Some(value) => value,
                None => self.default_argument(index, position, name.span)?.ok_or_else(Problem::already_reported)?,
            };
            arguments.push(if is_out {
                require_writable(&value)?;
                let current = |ty: &Type| Expr::new(ExprKind::Current, ty.clone(), value.span);
                let inward = is_in.then(|| self.convert(current(&value.ty), &ty)).transpose()?;
                let outward = self.convert(current(&ty), &value.ty)?;
                Argument::Reference { target: value, inward, outward }
            } else {
                Argument::Value(self.convert(value, &ty)?)
            });
        }
        Ok(Expr::new(ExprKind::Call(index, arguments), self.program.functions[index].result.clone(), name.span))
    }
}

fn cost(function: &Function, arguments: &[Expr]) -> Option<u32> {
    let omitted = function.parameters.get(arguments.len()..)?;
    if omitted.iter().any(|parameter| parameter.default.is_none()) {
        return None;
    }
    let each = function.parameters.iter().zip(arguments).map(|(parameter, argument)| match parameter.is_in() {
        true => conversion_cost(&argument.ty, &parameter.ty),
        false => conversion_cost(&parameter.ty, &argument.ty),
    });
    each.sum()
}

fn list<'a>(types: impl Iterator<Item = &'a Type>) -> String {
    format!("({})", types.map(Type::to_string).collect::<Vec<_>>().join(", "))
}
