//! Finding what a name stands for: in blocks, in a method's struct, then in namespaces from the innermost out.

use std::collections::HashMap;
use std::sync::Arc;

use super::Checker;
use super::expressions::member;
use super::tree::{Expr, ExprKind};
use super::usage::ItemId;
use crate::diagnostic::{Problem, Result};
use crate::syntax::ast::Name;
use crate::types::Type;

#[rustfmt::skip]
const COMMON_TYPES: [&str; 12] = [
    "float", "float2", "float3", "float4", "float3x3", "float4x4", "half4", "int", "bool", "void", "sampler2D",
    "Texture2D",
];
/// How the names start of the types that no game of XNA's family can give to an effect.
#[rustfmt::skip]
const NEWER_TYPES: [&str; 17] = [
    "Texture1DArray", "TextureCubeArray", "Texture2DMS", "RW", "Buffer",
    "StructuredBuffer", "ByteAddressBuffer", "AppendStructuredBuffer", "ConsumeStructuredBuffer", "ConstantBuffer",
    "TextureBuffer", "RasterizerOrdered", "PointStream", "LineStream", "TriangleStream", "InputPatch", "OutputPatch",
];

#[derive(Default)]
pub(super) struct Scope {
    variables: HashMap<Arc<str>, Symbol>,
    types: HashMap<Arc<str>, DeclaredType>,
}

// In these three, `None` stands for a declaration that failed, whose uses need no errors of their own.

struct Symbol {
    access: Option<Expr>,
    item: ItemId,
    /// The counter of a `for` outlives its loop, and the next loop may declare it again.
    is_counter: bool,
}

#[derive(Clone)]
struct DeclaredType {
    ty: Option<Type>,
    item: ItemId,
}

#[derive(Clone, Copy)]
pub(super) struct Overload {
    pub function: Option<usize>,
    pub item: ItemId,
}

impl Checker<'_> {
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let result = check(self);
        self.scopes.pop();
        result
    }

    pub(super) fn in_namespace<T>(&mut self, namespace: &str, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.namespace, namespace.into());
        let result = check(self);
        self.namespace = outer;
        result
    }

    fn innermost_scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the global scope stays")
    }

    pub(super) fn declare(&mut self, name: &Name, access: Option<Expr>, value: Option<Vec<f64>>) {
        match (access.as_ref().map(|access| &access.kind), value) {
            (Some(&ExprKind::Local { offset, .. }), Some(value)) => _ = self.frame.constants.insert(offset, value),
            (Some(&ExprKind::Global { index, .. }), Some(value)) => _ = self.constants.insert(index, value),
            _ => {}
        }
        let (item, is_counter) = (self.usage.current, self.frame.in_loop_start);
        let earlier = self.innermost_scope().variables.insert(name.text.clone(), Symbol { access, item, is_counter });
        if let Some(earlier) = earlier.filter(|earlier| !earlier.is_counter && !is_counter) {
            self.usage.complete(earlier.item);
            self.report.error(name.span.problem(format!("`{name}` is declared twice")));
        }
    }

    pub(super) fn declare_type(&mut self, name: &Name, ty: Option<Type>) {
        let item = self.usage.current;
        self.innermost_scope().types.insert(name.text.clone(), DeclaredType { ty, item });
    }

    /// Looks in a table of full names.
    pub(super) fn find<'t, T>(&self, table: &'t HashMap<Arc<str>, T>, name: &str) -> Option<&'t T> {
        if let Some(full_name) = name.strip_prefix("::") {
            return table.get(full_name);
        }
        let mut namespace = &*self.namespace;
        while !namespace.is_empty() {
            if let Some(found) = table.get(&*format!("{namespace}::{name}")) {
                return Some(found);
            }
            namespace = namespace.rsplit_once("::").map_or("", |(outer, _)| outer);
        }
        table.get(name)
    }

    fn local(&self, name: &str) -> Option<&Symbol> {
        self.scopes[1..].iter().rev().find_map(|scope| scope.variables.get(name))
    }

    fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.local(name).or_else(|| self.find(&self.scopes[0].variables, name))
    }

    /// The value of the constant of this name, if there is one.
    pub(super) fn named_constant(&self, name: &Name) -> Option<f64> {
        self.known_value(self.symbol(&name.text)?.access.as_ref()?)
    }

    pub(super) fn variable(&mut self, name: &Name) -> Result<Expr> {
        if let Some(this @ Expr { ty: Type::Struct(owner), .. }) = &self.frame.this
            && self.local(&name.text).is_none()
            && owner.members.iter().any(|member| member.name.text == name.text)
        {
            let value = member(Expr { span: name.span, ..this.clone() }, name)?;
            return self.count_components(value.ty.size(), name.span).map(|()| value);
        }
        let Some(symbol) = self.symbol(&name.text) else {
            let known = self.scopes.iter().flat_map(|scope| scope.variables.keys()).map(|name| &**name);
            return Err(name.span.problem(format!("`{name}` is not declared")).suggesting_declared(&name.text, known));
        };
        let (access, item) = (symbol.access.clone(), symbol.item);
        self.usage.add(item);
        Ok(Expr { span: name.span, ..access.ok_or_else(Problem::already_reported)? })
    }

    fn declared_type(&self, name: &str) -> Option<&DeclaredType> {
        let local = self.scopes[1..].iter().rev().find_map(|scope| scope.types.get(name));
        local.or_else(|| self.find(&self.scopes[0].types, name))
    }

    pub(super) fn is_type(&self, name: &str) -> bool {
        self.declared_type(name).is_some() || Type::built_in(name).is_some()
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Result<Type> {
        if let Some(DeclaredType { ty, item }) = self.declared_type(&name.text).cloned() {
            self.usage.add(item);
            return ty.ok_or_else(Problem::already_reported);
        }
        Type::built_in(&name.text).ok_or_else(|| {
            if NEWER_TYPES.iter().any(|start| name.text.starts_with(start)) {
                return name.span.unsupported(format!("an effect cannot be given a `{name}`"));
            }
            let declared = self.scopes.iter().flat_map(|scope| scope.types.keys()).map(|name| &**name);
            let problem = name.span.problem(format!("there is no type `{name}`"));
            problem.suggesting_declared(&name.text, declared.chain(COMMON_TYPES))
        })
    }
}
