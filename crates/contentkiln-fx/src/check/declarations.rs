//! Types, variables and functions as they are declared.

use std::rc::Rc;

use super::tree::{DefaultValue, Expr, ExprKind, Function, Global, Parameter, Statement};
use super::{Checker, Frame};
use crate::diagnostic::{Problem, Result, Span};
use crate::syntax::ast::{self, Declaration, Name, Variable};
use crate::types::{Member, Struct, Type};

const MAX_TYPE_SIZE: usize = 1 << 14;
const MAX_TYPE_DEPTH: usize = 32;
const MAX_MEMBERS: usize = 1024;
/// Functions of one name, and parameters of one function.
const MAX_OVERLOADS: usize = 256;
const MAX_PARAMETERS: usize = 256;
const MAX_COMPONENTS: usize = 1 << 23;
const COMMON_TYPES: [&str; 12] = [
    "float",
    "float2",
    "float3",
    "float4",
    "float3x3",
    "float4x4",
    "half4",
    "int",
    "bool",
    "void",
    "sampler2D",
    "Texture2D",
];
/// How the names of shader model 4's types start.
const NEWER_TYPES: [&str; 9] = [
    "Texture1DArray",
    "Texture2DArray",
    "TextureCubeArray",
    "Texture2DMS",
    "SamplerComparisonState",
    "RW",
    "Buffer",
    "StructuredBuffer",
    "ByteAddressBuffer",
];

impl Checker<'_> {
    /// Adds what a local's declaration does to `statements`.
    pub(super) fn declaration(&mut self, declaration: &Declaration, statements: &mut Vec<Statement>) {
        let (name, ty) = match declaration {
            Declaration::Struct(name, members) => (name, self.struct_type(name, members)),
            Declaration::Typedef(alias) => (&alias.name, self.variable_type(alias)),
            Declaration::Variable(variable) => return self.variable_declaration(variable, statements),
        };
        let ty = self.report.recover(ty);
        self.types.insert(name.text.clone(), ty);
    }

    pub(super) fn named_type(&self, name: &Name) -> Result<Type> {
        if let Some(declared) = self.types.get(&name.text) {
            return declared.clone().ok_or_else(Problem::already_reported);
        }
        Type::built_in(&name.text).ok_or_else(|| {
            if NEWER_TYPES.iter().any(|start| name.text.starts_with(start)) {
                return name.span.problem(format!("`{name}` needs shader model 4, which OpenGL effects do not have"));
            }
            let known = self.types.keys().map(|name| &**name).chain(COMMON_TYPES);
            name.span.problem(format!("there is no type `{name}`")).suggesting_declared(&name.text, known)
        })
    }

    /// `available` is the number of components in the initializer, from which `[]` takes its length.
    pub(super) fn array_type(&mut self, name: &Name, lengths: &[Option<ast::Expr>], available: usize) -> Result<Type> {
        let mut ty = self.named_type(name)?;
        for length in lengths.iter().rev() {
            let (length, span) = match length {
                Some(length) => (self.constant(length)? as usize, length.span),
                None => (available / ty.size().max(1), name.span),
            };
            if length == 0 {
                return Err(span.problem("an array needs a length of at least 1"));
            }
            ty = within_limits(Type::Array(Rc::new(ty), length), span)?;
        }
        Ok(ty)
    }

    fn variable_type(&mut self, variable: &Variable) -> Result<Type> {
        let ty = self.array_type(&variable.type_name, &variable.lengths, 0)?;
        if ty.size() == 0 {
            return Err(variable.name.span.problem(format!("`{}` cannot be of type `{ty}`", variable.name)));
        }
        Ok(ty)
    }

    fn struct_type(&mut self, name: &Name, variables: &[Variable]) -> Result<Type> {
        let mut members: Vec<Member> = Vec::new();
        if let Some(extra) = variables.get(MAX_MEMBERS) {
            return Err(extra.name.span.problem(format!("a struct can have at most {MAX_MEMBERS} members")));
        }
        for variable in variables {
            if members.iter().any(|member| member.name.text == variable.name.text) {
                return Err(variable.name.span.problem(format!("`{}` is declared twice", variable.name)));
            }
            let ty = self.variable_type(variable)?;
            let (name, semantic) = (variable.name.clone(), variable.semantic.clone());
            members.push(Member { name, ty, semantic, is_row_major: variable.modifiers.is_row_major });
        }
        let size = members.iter().map(|member| member.ty.size()).sum();
        within_limits(Type::Struct(Rc::new(Struct { name: name.clone(), members, size })), name.span)
    }

    /// Counts the components of a variable or a value against the limit for the whole effect.
    pub(super) fn count_components(&mut self, count: usize, span: Span) -> Result<()> {
        self.components += count;
        if self.components > MAX_COMPONENTS {
            let problem = span.problem(format!("the effect handles more than {MAX_COMPONENTS} numbers"));
            return Err(problem.hint("use smaller arrays, and fewer copies of them"));
        }
        Ok(())
    }

    /// A copy of a parameter's default. It is counted again, since defaults can double each other.
    pub(super) fn default_argument(&mut self, function: usize, position: usize, span: Span) -> Result<Option<Expr>> {
        let default = &self.program.functions[function].parameters[position].default;
        self.count_components(default.as_ref().map_or(0, |default| default.components), span)?;
        Ok(self.program.functions[function].parameters[position].default.as_ref().map(|default| default.value.clone()))
    }

    pub(super) fn new_local(&mut self, ty: Type, is_const: bool, span: Span) -> Expr {
        let offset = self.frame.size;
        self.frame.size += ty.size();
        Expr::new(ExprKind::Local { offset, is_const }, ty, span)
    }

    fn variable_declaration(&mut self, variable: &Variable, statements: &mut Vec<Statement>) {
        let Variable { name, modifiers, .. } = variable;
        let declared = self.type_and_initializer(variable);
        let Some((ty, initializer)) = self.report.recover(declared) else { return self.declare(name, None, None) };
        let is_const = modifiers.is_const;
        let value = initializer.as_ref().filter(|_| is_const).and_then(|value| self.known_value(value));
        let span = name.span;
        let access = if self.frame.result.is_none() {
            let (texture, state) = self.sampler_states(variable, &ty);
            let is_alias = initializer.is_some() && ty.scalars().is_none();
            let (is_uniform, registers) = (!modifiers.is_static && !is_alias, variable.registers.clone());
            self.new_global(
                Global { name: name.clone(), ty, is_uniform, initializer, registers, texture, state },
                is_const,
            )
        } else if modifiers.is_static && !is_const {
            // It keeps its value from call to call, so only the first call initializes it.
            let global = self.new_global(Global::plain(name, ty), false);
            let is_set = self.new_global(Global::plain(name, Type::BOOL), false);
            let mark = is_set.clone().assigned(Expr::new(ExprKind::Constant(1.0), Type::BOOL, span));
            let first_call = initializer.map(|value| global.clone().assigned(value)).into_iter().chain([mark]);
            statements.push(Statement::If(is_set, Vec::new(), first_call.map(Statement::Expr).collect()));
            global
        } else {
            let local = self.new_local(ty.clone(), is_const, span);
            let value = initializer.unwrap_or(Expr::new(ExprKind::Constant(0.0), ty, span));
            statements.push(Statement::Expr(local.clone().assigned(value)));
            local
        };
        self.declare(name, Some(access), value);
    }

    pub(super) fn new_global(&mut self, global: Global, is_const: bool) -> Expr {
        let index = self.program.globals.len();
        let access = Expr::new(ExprKind::Global { index, is_const }, global.ty.clone(), global.name.span);
        self.program.globals.push(global);
        access
    }

    fn type_and_initializer(&mut self, variable: &Variable) -> Result<(Type, Option<Expr>)> {
        let value = variable.initializer.as_ref().map(|value| self.expression(value)).transpose();
        let available = value.iter().flatten().map(|value| value.ty.size()).sum();
        let (ty, value) = match self.array_type(&variable.type_name, &variable.lengths, available) {
            Ok(ty) => (ty, self.report.recover(value).flatten()),
            Err(problem) => return Err(value.err().unwrap_or(problem)),
        };
        if ty == Type::Void {
            return Err(variable.name.span.problem(format!("`{}` cannot be of type `void`", variable.name)));
        }
        if self.frame.result.is_none() && matches!(ty.innermost(), Type::Struct(_)) && ty.scalars().is_none() {
            return Err(variable.name.span.problem("a global struct cannot hold samplers or textures"));
        }
        self.count_components(ty.size(), variable.name.span)?;
        let is_list = matches!(variable.initializer, Some(ast::Expr { kind: ast::ExprKind::List(_), .. }));
        let value = value.map(|value| if is_list { self.fill(value, &ty) } else { self.convert(value, &ty) });
        Ok((ty, value.and_then(|value| self.report.recover(value))))
    }

    pub(super) fn function(&mut self, function: &ast::Function) {
        let signature = self.signature(function);
        let index = self.report.recover(signature).map(|signature| self.add_overload(signature));
        let overloads = self.overloads.entry(function.name.text.clone()).or_default();
        if !overloads.contains(&index) {
            overloads.push(index);
        }
        let (Some(index), Some(body)) = (index, &function.body) else { return };

        let result = self.program.functions[index].result.clone();
        let frame = Frame { size: result.size(), result: Some(result.clone()), ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        let checked = self.scoped(|checker| {
            for (position, parameter) in function.parameters.iter().enumerate() {
                let ty = checker.program.functions[index].parameters[position].ty.clone();
                let local = checker.new_local(ty, parameter.modifiers.is_const, parameter.name.span);
                checker.declare(&parameter.name, Some(local), None);
            }
            checker.block(body)
        });
        if result != Type::Void && !body.iter().any(super::statements::always_returns) {
            let name = &function.name;
            self.report.error(name.span.problem(format!("`{name}` can end without returning a `{result}`")));
        }
        let declared = &mut self.program.functions[index];
        declared.frame_size = std::mem::replace(&mut self.frame, outer).size;
        // `half` is `float` here, so two overloads may come to the same. Then the last serves.
        let mentions_half = function.parameters.iter().any(|parameter| parameter.type_name.text.starts_with("half"));
        if declared.body.replace(checked).is_some() && !mentions_half {
            self.report.error(function.name.span.problem(format!("`{}` is defined twice", function.name)));
        }
    }

    fn signature(&mut self, function: &ast::Function) -> Result<Function> {
        let Name { text, span } = &function.name;
        if self.overloads.get(text).is_some_and(|overloads| overloads.len() >= MAX_OVERLOADS) {
            return Err(span.problem(format!("at most {MAX_OVERLOADS} functions can share the name `{text}`")));
        }
        if function.parameters.len() > MAX_PARAMETERS {
            return Err(span.problem(format!("a function can have at most {MAX_PARAMETERS} parameters")));
        }
        let mut parameters = Vec::new();
        for parameter in &function.parameters {
            let ty = self.variable_type(parameter)?;
            self.count_components(ty.size(), parameter.name.span)?;
            let (temporaries, components) = (self.frame.size, self.components);
            let default = parameter.initializer.as_ref().map(|value| self.expression_as(value, &ty)).transpose()?;
            // A default is evaluated in each caller's frame, which has no room for these.
            if self.frame.size != temporaries {
                return Err(parameter.name.span.problem("a default value cannot use `sincos`, `modf` or `frexp`"));
            }
            let default = default.map(|value| DefaultValue { value, components: self.components - components });
            let (name, semantic) = (parameter.name.clone(), parameter.semantic.clone());
            parameters.push(Parameter { name, ty, modifiers: parameter.modifiers, semantic, default });
        }
        let (name, semantic) = (function.name.clone(), function.semantic.clone());
        let result = self.named_type(&function.return_type)?;
        Ok(Function { name, result, semantic, parameters, frame_size: 0, body: None })
    }

    /// A definition takes the place of its prototype.
    fn add_overload(&mut self, mut function: Function) -> usize {
        let functions = &mut self.program.functions;
        let describe = |parameter: &Parameter| (parameter.ty.clone(), parameter.modifiers.is_out);
        let earlier = self.overloads.get(&function.name.text).into_iter().flatten().flatten().find(|&&index| {
            let other = &functions[index];
            other.result == function.result
                && other.parameters.iter().map(describe).eq(function.parameters.iter().map(describe))
        });
        let Some(&index) = earlier else {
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

fn within_limits(ty: Type, span: Span) -> Result<Type> {
    if !(1..=MAX_TYPE_SIZE).contains(&ty.size()) {
        return Err(span.problem(format!("an array or a struct must hold from 1 to {MAX_TYPE_SIZE} numbers")));
    }
    if ty.depth() > MAX_TYPE_DEPTH {
        return Err(span.problem(format!("arrays and structs are nested more than {MAX_TYPE_DEPTH} deep")));
    }
    Ok(ty)
}
