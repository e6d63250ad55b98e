//! Types and variables as they are declared.

use std::rc::Rc;

use contentkiln_support::MAX_NESTING;

use super::Checker;
use super::annotations::initial_text;
use super::tree::{Expr, ExprKind, Global, Statement};
use crate::diagnostic::{Result, Span};
use crate::syntax::ast::{self, Declaration, Name, Variable};
use crate::types::{Member, Struct, Type};

/// What one component of a variable or a value takes in all stages together.
const COMPONENT_BYTES: usize = 64;

impl Checker<'_> {
    /// Adds what a local's declaration does to `statements`.
    pub(super) fn declaration(&mut self, declaration: &Declaration, statements: &mut Vec<Statement>) {
        match declaration {
            Declaration::Struct(written) => {
                let ty = self.struct_type(written);
                let ty = self.report.recover(ty);
                self.declare_type(&written.name, ty.clone());
                if let Some(ty) = ty {
                    self.methods(written, &ty);
                }
            }
            Declaration::Typedef(alias) => {
                let ty = self.variable_type(alias);
                let ty = self.report.recover(ty);
                self.declare_type(&alias.name, ty);
            }
            Declaration::Variable(variable) => {
                let declared = self.variable_declaration(variable, statements);
                let (access, value) = self.report.recover(declared).unzip();
                self.declare(&variable.name, access, value.flatten());
            }
        }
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
            if ty.size() == 0 {
                return Err(name.span.unsupported(format!("there can be no array of `{ty}`")));
            }
            ty = self.within_limits(Type::Array(Rc::new(ty), length), span)?;
        }
        Ok(ty)
    }

    /// Of a member, a parameter or an alias.
    pub(super) fn variable_type(&mut self, variable: &Variable) -> Result<Type> {
        let name = &variable.name;
        let ty = self.array_type(&variable.type_name, &variable.lengths, 0)?;
        if matches!(ty, Type::Void | Type::String) {
            return Err(name.span.problem(format!("`{name}` cannot be of type `{ty}`")));
        }
        Ok(ty)
    }

    fn struct_type(&mut self, written: &ast::Struct) -> Result<Type> {
        let base = self.base(&written.bases)?;
        let mut members = base.as_ref().map_or(Vec::new(), |base| base.members.clone());
        self.count_components(members.len(), written.name.span)?;
        for variable in &written.members {
            let (name, semantic) = (variable.name.clone(), variable.bindings.semantic.clone());
            self.count_search(members.len(), name.span)?;
            if members.iter().any(|member| member.name.text == name.text) {
                return Err(name.span.problem(format!("`{name}` is declared twice")));
            }
            let namespace = self.namespace_of(written);
            let ty = self.in_namespace(&namespace, |checker| checker.variable_type(variable))?;
            // It holds nothing, and a tree of such members would escape the limit on size.
            if ty.size() == 0 {
                return Err(name.span.unsupported("a member cannot be an empty struct"));
            }
            members.push(Member { name, ty, semantic, modifiers: variable.modifiers });
        }
        let size = members.iter().map(|member| member.ty.size()).sum();
        let inner_depths = members.iter().map(|member| member.ty.depth()).chain(base.as_ref().map(|base| base.depth));
        let depth = 1 + inner_depths.max().unwrap_or(0);
        let name = Name { text: self.namespace_of(written), span: written.name.span };
        self.within_limits(Type::Struct(Rc::new(Struct { name, base, members, size, depth })), written.name.span)
    }

    /// The parser gives only a global struct its full name.
    fn namespace_of(&self, written: &ast::Struct) -> std::sync::Arc<str> {
        written.name.inside(if self.scopes.len() == 1 { "" } else { &self.namespace }).text
    }

    /// The one that has members, if any has. The others are interfaces.
    fn base(&mut self, names: &[Name]) -> Result<Option<Rc<Struct>>> {
        let mut chosen: Option<Rc<Struct>> = None;
        for name in names {
            let Type::Struct(base) = self.named_type(name)? else {
                return Err(name.span.problem(format!("`{name}` is not a struct, so nothing can inherit from it")));
            };
            match &chosen {
                Some(_) if base.size == 0 => {}
                Some(first) if first.size > 0 => return Err(name.span.problem("only one base can have members")),
                _ => chosen = Some(base),
            }
        }
        Ok(chosen)
    }

    /// Charges the components of a variable or a value to the budget.
    pub(super) fn count_components(&mut self, count: usize, span: Span) -> Result<()> {
        span.charge(&mut self.budget, count.saturating_mul(COMPONENT_BYTES), "the effect's variables and values")?;
        self.components += count;
        Ok(())
    }

    /// Charges a search through a list, so that the budget also bounds the time.
    pub(super) fn count_search(&mut self, length: usize, span: Span) -> Result<()> {
        span.charge(&mut self.budget, length.saturating_mul(size_of::<usize>()), "the effect's declarations")
    }

    fn within_limits(&self, ty: Type, span: Span) -> Result<Type> {
        // A type alone takes nothing, but a single value of it must fit.
        span.charge(&mut { self.budget }, ty.size().saturating_mul(COMPONENT_BYTES), "a value of this type")?;
        if ty.depth() > MAX_NESTING {
            return Err(span.problem(format!("arrays and structs are nested more than {MAX_NESTING} deep")));
        }
        Ok(ty)
    }

    pub(super) fn new_local(&mut self, ty: Type, is_const: bool, span: Span) -> Expr {
        let offset = self.frame.size;
        self.frame.size += ty.size();
        Expr::new(ExprKind::Local { offset, is_const }, ty, span)
    }

    /// How the variable is reached, and its value if it is a constant.
    fn variable_declaration(
        &mut self,
        variable: &Variable,
        statements: &mut Vec<Statement>,
    ) -> Result<(Expr, Option<Vec<f64>>)> {
        let Variable { name, modifiers, .. } = variable;
        let (ty, initializer) = self.type_and_initializer(variable)?;
        let is_const = modifiers.is_const;
        let value = initializer.as_ref().filter(|_| is_const).and_then(|value| self.known_values(value));
        let span = name.span;
        let access = if self.frame.result.is_none() {
            let (texture, states) = self.sampler_states(variable, &ty);
            let is_alias = initializer.is_some() && ty.scalars().is_none();
            // Only the game can provide a sampler or a texture, even a `static` one.
            let is_uniform = !is_alias && (!modifiers.is_static || ty.is_object());
            let global = Global {
                name: name.clone(),
                ty,
                is_uniform,
                initializer,
                bindings: variable.bindings.clone(),
                annotations: self.annotations(&variable.annotations),
                is_any_texture: variable.type_name.text.eq_ignore_ascii_case("texture"),
                text: initial_text(variable).unwrap_or_default().to_owned(),
                texture,
                states,
            };
            self.new_declared_global(global, is_const)?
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
        Ok((access, value))
    }

    pub(super) fn type_and_initializer(&mut self, variable: &Variable) -> Result<(Type, Option<Expr>)> {
        let value = variable.initializer.as_ref().map(|value| self.expression(value)).transpose();
        let available = value.iter().flatten().map(|value| value.ty.size()).sum();
        let (ty, value) = match self.array_type(&variable.type_name, &variable.lengths, available) {
            Ok(ty) => (ty, self.report.recover(value).flatten()),
            Err(problem) => return Err(value.err().unwrap_or(problem)),
        };
        if ty == Type::Void {
            return Err(variable.name.span.problem(format!("`{}` cannot be of type `void`", variable.name)));
        }
        self.count_components(ty.size(), variable.name.span)?;
        let value = value.map(|value| self.initial_value(variable, value, &ty));
        Ok((ty, value.and_then(|value| self.report.recover(value))))
    }

    /// Makes a `ty` of the variable's checked initializer.
    pub(super) fn initial_value(&mut self, variable: &Variable, value: Expr, ty: &Type) -> Result<Expr> {
        match variable.initializer {
            Some(ast::Expr { kind: ast::ExprKind::List(_), .. }) => self.fill(value, ty),
            _ => self.convert(value, ty),
        }
    }
}
