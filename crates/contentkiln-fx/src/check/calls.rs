//! Calls: constructors, methods, and the choice among overloads.

use super::Checker;
use super::conversions::{DROPS_COMPONENTS, conversion_cost};
use super::expressions::require_writable;
use super::intrinsics;
use super::names::Overload;
use super::tree::{Argument, Expr, ExprKind, Function};
use crate::diagnostic::{Problem, Result};
use crate::syntax::ast::{self, Name};
use crate::types::{Shape, Type};

impl Checker<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[ast::Expr]) -> Result<Expr> {
        let this = self.frame.this.clone();
        let methods = this.as_ref().and_then(|this| self.methods_named(&this.ty, name));
        let overloads = methods.or_else(|| self.find(&self.overloads, &name.text)).cloned().unwrap_or_default();
        if overloads.is_empty() && self.is_type(&name.text) {
            return self.constructor(name, arguments);
        }
        let arguments = self.expressions(arguments)?;
        let unqualified = Name { text: name.text.trim_start_matches("::").into(), span: name.span };
        let is_built_in = intrinsics::names().any(|known| known == &*unqualified.text);
        match self.choose(&overloads, this.as_ref(), &arguments)? {
            // An intrinsic fits every size, so it beats a namesake that would have to drop components.
            Some((cost, chosen)) if cost < DROPS_COMPONENTS || !is_built_in => {
                self.call_function(chosen, this, arguments, name)
            }
            _ if is_built_in => self.intrinsic(&unqualified, arguments),
            _ if overloads.is_empty() => {
                let known =
                    self.overloads.keys().map(|name| &**name).chain(intrinsics::names().map(|name| name as &str));
                Err(name.span.problem(format!("there is no function `{name}`")).suggesting_declared(&name.text, known))
            }
            _ => Err(self.none_fits(&overloads, &arguments, name)),
        }
    }

    pub(super) fn method(&mut self, receiver: &ast::Expr, name: &Name, arguments: &[ast::Expr]) -> Result<Expr> {
        let receiver = self.expression(receiver)?;
        if let Type::Texture(dimension, channels) = receiver.ty {
            return self.texture_method(receiver, dimension, channels, name, arguments);
        }
        let Some(overloads) = self.methods_named(&receiver.ty, name).cloned() else {
            return Err(name.span.problem(format!("`{}` has no method `{name}`", receiver.ty)));
        };
        let arguments = self.expressions(arguments)?;
        match self.choose(&overloads, Some(&receiver), &arguments)? {
            Some((_, chosen)) => self.call_function(chosen, Some(receiver), arguments, name),
            None => Err(self.none_fits(&overloads, &arguments, name)),
        }
    }

    /// A struct's own, or else those of its nearest base that has any.
    fn methods_named(&self, ty: &Type, name: &Name) -> Option<&Vec<Overload>> {
        let Type::Struct(definition) = ty else { return None };
        definition.lineage().find_map(|owner| self.overloads.get(&name.inside(&owner.name.text).text))
    }

    /// The function that fits best, after what its conversions cost.
    fn choose(&mut self, overloads: &[Overload], this: Option<&Expr>, given: &[Expr]) -> Result<Option<(u32, usize)>> {
        if let Some(first) = given.first() {
            let size: usize = given.iter().map(|argument| argument.ty.size()).sum();
            self.count_search(overloads.len() * size, first.span)?;
        }
        let fitting = overloads.iter().filter_map(|overload| {
            let index = overload.function?;
            Some((cost(&self.program.functions[index], this, given)?, index))
        });
        let best = fitting.min();
        // One whose declaration failed may be meant, unless another takes all of each argument.
        if let Some(failed) = overloads.iter().find(|overload| overload.function.is_none())
            && best.is_none_or(|(cost, _)| cost >= DROPS_COMPONENTS)
        {
            self.usage.add(failed.item);
            return Err(Problem::already_reported());
        }
        Ok(best)
    }

    fn none_fits(&self, overloads: &[Overload], arguments: &[Expr], name: &Name) -> Problem {
        let given = list(arguments.iter().map(|argument| &argument.ty));
        let functions = overloads.iter().filter_map(|overload| Some(&self.program.functions[overload.function?]));
        let describe = |function: &Function| {
            let parameters = list(function.explicit_parameters().iter().map(|parameter| &parameter.ty));
            function.owner().map_or(parameters.clone(), |owner| format!("{parameters} on a `{owner}`"))
        };
        let problem = name.span.problem(format!("`{name}` cannot be called with {given}"));
        problem.hint(format!("it takes {}", functions.map(describe).collect::<Vec<_>>().join(" or ")))
    }

    fn constructor(&mut self, name: &Name, arguments: &[ast::Expr]) -> Result<Expr> {
        let ty = self.named_type(name)?;
        if ty.is_object() {
            let problem = name.span.problem(format!("`{name}` is a type, not a function"));
            return Err(problem.hint("`tex2D(sampler, coordinates)` reads a texture"));
        }
        let joined = self.join(arguments, name.span)?;
        if joined.ty.size() == 1 && ty.size() > 1 {
            let single = self.fill(joined, &Type::Numeric(ty.scalar(), Shape::Scalar))?;
            return self.convert(single, &ty);
        }
        self.fill(joined, &ty)
    }

    /// Records that the current item needs this function.
    fn use_function(&mut self, index: usize) {
        let namesakes = &self.overloads[&self.program.functions[index].name.text];
        if let Some(overload) = namesakes.iter().find(|overload| overload.function == Some(index)) {
            self.usage.add(overload.item);
        }
    }

    fn call_function(&mut self, index: usize, this: Option<Expr>, mut given: Vec<Expr>, name: &Name) -> Result<Expr> {
        self.use_function(index);
        let owner = self.program.functions[index].owner().cloned();
        if let (Some(this), Some(owner)) = (this, &owner) {
            given.insert(0, self.change_type(this, owner, false)?);
        }
        let (mut given, mut arguments) = (given.into_iter(), Vec::new());
        for position in 0..self.program.functions[index].parameters.len() {
            let parameter = &self.program.functions[index].parameters[position];
            let (ty, is_in, is_out) = (parameter.ty.clone(), parameter.is_in(), parameter.modifiers.is_out);
            let value = match given.next() {
                Some(value) => value,
                None => self.default_argument(index, position, name.span)?.ok_or_else(Problem::already_reported)?,
            };
            let is_read_only_this = position == 0 && owner.is_some() && require_writable(&value).is_err();
            arguments.push(if is_out && !is_read_only_this {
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

fn cost(function: &Function, this: Option<&Expr>, arguments: &[Expr]) -> Option<u32> {
    if function.owner().is_some_and(|owner| !this.is_some_and(|this| this.ty.extends(owner))) {
        return None;
    }
    let parameters = function.explicit_parameters();
    if parameters.get(arguments.len()..)?.iter().any(|omitted| omitted.default.is_none()) {
        return None;
    }
    let each = parameters.iter().zip(arguments).map(|(parameter, argument)| match parameter.is_in() {
        true => conversion_cost(&argument.ty, &parameter.ty),
        false => conversion_cost(&parameter.ty, &argument.ty),
    });
    each.sum()
}

fn list<'a>(types: impl Iterator<Item = &'a Type>) -> String {
    format!("({})", types.map(Type::to_string).collect::<Vec<_>>().join(", "))
}
