//! Functions and methods as they are declared. A method is a function whose first parameter is `inout this`.

use super::names::Overload;
use super::statements::always_returns;
use super::tree::{DefaultValue, Expr, Function, Parameter};
use super::{Checker, Frame};
use crate::diagnostic::{Result, Span};
use crate::syntax::ast::{self, Modifiers, Name};
use crate::types::Type;

/// How the names start of the types that are `float` here.
const OTHER_FLOATS: [&str; 4] = ["half", "double", "min16float", "min10float"];

impl Checker<'_> {
    /// One that stands outside any struct, though it may be the body of a method, as in `float Light::Range() { … }`.
    pub(super) fn free_function(&mut self, written: &ast::Function) {
        let name = &written.name;
        let prototypes = self.overloads.get(&name.text).into_iter().flatten().filter_map(|overload| overload.function);
        let owner = prototypes.map(|index| &self.program.functions[index]).find_map(Function::owner).cloned();
        self.in_new_item(name.namespace(), |checker| {
            if let Some(index) = checker.declare_function(written, name, owner.as_ref()) {
                checker.define_function(written, index);
            }
        });
    }

    pub(super) fn methods(&mut self, written: &ast::Struct, owner: &Type) {
        let Type::Struct(definition) = owner else { return };
        let namespace = &definition.name.text;
        // The methods of a struct within a function do not see that function's variables.
        let (blocks, frame) = (self.scopes.split_off(1), std::mem::take(&mut self.frame));
        // Each may call any other, so all are declared first.
        for has_body in [false, true] {
            for method in &written.methods {
                self.in_new_item(namespace, |checker| {
                    let owner = Some(owner).filter(|_| !method.is_static);
                    let index = checker.declare_function(method, &method.name.inside(namespace), owner);
                    if let Some(index) = index.filter(|_| has_body) {
                        checker.define_function(method, index);
                    }
                });
            }
        }
        self.scopes.extend(blocks);
        self.frame = frame;
    }

    /// A copy of a parameter's default. It is counted again, since defaults can double each other.
    pub(super) fn default_argument(&mut self, function: usize, position: usize, span: Span) -> Result<Option<Expr>> {
        let default = &self.program.functions[function].parameters[position].default;
        self.count_components(default.as_ref().map_or(0, |default| default.components), span)?;
        Ok(self.program.functions[function].parameters[position].default.as_ref().map(|default| default.value.clone()))
    }

    fn declare_function(&mut self, written: &ast::Function, name: &Name, owner: Option<&Type>) -> Option<usize> {
        let signature = self.signature(written, name, owner);
        let function = self.report.recover(signature).map(|signature| self.add_function(signature));
        let overloads = self.overloads.entry(name.text.clone()).or_default();
        match overloads.iter().find(|overload| overload.function == function) {
            Some(prototype) => self.usage.complete(prototype.item),
            None => overloads.push(Overload { function, item: self.usage.current }),
        }
        function
    }

    fn define_function(&mut self, written: &ast::Function, index: usize) {
        let (name, Some(body)) = (&written.name, &written.body) else { return };
        let declared = &self.program.functions[index];
        let (result, owner) = (declared.result.clone(), declared.owner().cloned());
        let types: Vec<_> = declared.explicit_parameters().iter().map(|parameter| parameter.ty.clone()).collect();
        let frame = Frame { size: result.size(), result: Some(result.clone()), ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        let checked = self.scoped(|checker| {
            if let Some(owner) = owner {
                checker.frame.this = Some(checker.new_local(owner, false, name.span));
                checker.declare(&this(name.span), checker.frame.this.clone(), None);
            }
            for (parameter, ty) in written.parameters.iter().zip(types) {
                let local = checker.new_local(ty, parameter.modifiers.is_const, parameter.name.span);
                checker.declare(&parameter.name, Some(local), None);
            }
            checker.block(body)
        });
        if result != Type::Void && !body.iter().any(always_returns) {
            self.report.error(name.span.problem(format!("`{name}` can end without returning a `{result}`")));
        }
        let declared = &mut self.program.functions[index];
        declared.frame_size = std::mem::replace(&mut self.frame, outer).size;
        // Two overloads may come to the same, as one for `half` and one for `float` do. Then the last serves.
        let mut spellings = written.parameters.iter().map(|parameter| &parameter.type_name.text);
        declared.takes_other_floats |= spellings.any(|ty| OTHER_FLOATS.iter().any(|start| ty.starts_with(start)));
        if declared.body.replace(checked).is_some() && !declared.takes_other_floats {
            self.report.error(name.span.problem(format!("`{name}` is defined twice")));
        }
    }

    fn signature(&mut self, written: &ast::Function, name: &Name, owner: Option<&Type>) -> Result<Function> {
        let namesakes = self.overloads.get(&name.text).map_or(0, Vec::len);
        self.count_search(name.text.len() + namesakes * (1 + written.parameters.len()), name.span)?;
        let mut parameters = Vec::new();
        if let Some(owner) = owner {
            let modifiers = Modifiers { is_in: true, is_out: true, ..Modifiers::default() };
            parameters.push(Parameter {
                name: this(name.span),
                ty: owner.clone(),
                modifiers,
                semantic: None,
                default: None,
            });
        }
        for parameter in &written.parameters {
            parameters.push(self.parameter(parameter)?);
        }
        Ok(Function {
            name: name.clone(),
            result: self.named_type(&written.return_type)?,
            semantic: written.semantic.clone(),
            parameters,
            is_method: owner.is_some(),
            takes_other_floats: false,
            frame_size: 0,
            body: None,
        })
    }

    fn parameter(&mut self, written: &ast::Variable) -> Result<Parameter> {
        let ty = self.variable_type(written)?;
        let (name, semantic) = (written.name.clone(), written.bindings.semantic.clone());
        self.count_components(ty.size(), name.span)?;
        let mut default = None;
        if let Some(value) = &written.initializer {
            let (temporaries, components) = (self.frame.size, self.components);
            let value = self.expression(value)?;
            let value = self.initial_value(written, value, &ty)?;
            // A default is evaluated in each caller's frame, which has no room for these.
            if self.frame.size != temporaries {
                return Err(name.span.unsupported("a default value cannot use `sincos`, `modf` or `frexp`"));
            }
            default = Some(DefaultValue { value, components: self.components - components });
        }
        Ok(Parameter { name, ty, modifiers: written.modifiers, semantic, default })
    }

    /// A definition takes the place of its prototype.
    fn add_function(&mut self, mut function: Function) -> usize {
        let functions = &mut self.program.functions;
        let describe = |parameter: &Parameter| (parameter.ty.clone(), parameter.modifiers.is_out);
        let namesakes = self.overloads.get(&function.name.text).into_iter().flatten();
        let earlier = namesakes.filter_map(|overload| overload.function).find(|&index| {
            let other = &functions[index];
            (&other.result, other.is_method) == (&function.result, function.is_method)
                && other.parameters.iter().map(describe).eq(function.parameters.iter().map(describe))
        });
        let Some(index) = earlier else {
            functions.push(function);
            return functions.len() - 1;
        };
        let earlier = &mut functions[index];
        if earlier.body.is_none() {
            for (new, old) in function.parameters.iter_mut().zip(&mut earlier.parameters) {
                new.default = new.default.take().or(old.default.take());
            }
            *earlier = function;
        }
        index
    }
}

fn this(span: Span) -> Name {
    Name { text: "this".into(), span }
}
