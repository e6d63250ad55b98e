//! What a program may do that its code does not show.

use std::collections::HashSet;

use super::program::{Callers, Code, Program, callee_of};
use crate::library::XNA;
use crate::metadata::{Callee, Field, Op};
use crate::types::{ClassId, Type};

pub(super) struct Reflection {
    /// Whether it makes or fills objects from data, as serializers do.
    fills_objects: bool,
    /// Whether methods that none of its code calls may be called all the same.
    calls_methods: bool,
    /// The classes that it is seen to give to a serializer, which may then reach their private members too.
    serialized: HashSet<ClassId>,
}

impl Reflection {
    /// A library's methods are called by a program that is not at hand, unless it `is_whole`.
    pub(super) fn of(program: &Program, is_own: impl Fn(usize) -> bool, is_whole: bool) -> Self {
        let (mut fills_objects, mut calls_methods, mut roots) = (false, !is_whole, Vec::new());
        for (site, op) in program.ops() {
            if let Op::Type(ty) = op {
                roots.push(ty);
            }
            let Some(callee) = callee_of(op) else { continue };
            let is_reflection = callee.owner.library_path().starts_with("System.Reflection.");
            if is_reflection && callee.name == "SetValue" || makes_objects(callee) {
                fills_objects = true;
                roots.extend(&callee.type_arguments);
            }
            calls_methods |= is_reflection
                && matches!(&*callee.name, "Invoke" | "CreateDelegate")
                && is_own(program.code(site).class.assembly);
        }
        let serialized = if fills_objects { with_members(program, roots) } else { HashSet::new() };
        Self { fills_objects, calls_methods, serialized }
    }

    /// Whether a method may get other arguments than those of its `callers`.
    pub(super) fn may_call(&self, Code { method, class, .. }: &Code, callers: &Callers) -> bool {
        let is_setter = method.signature.has_this && method.name.starts_with("set_");
        let is_for_serializers = is_setter || method.name == ".ctor";
        if is_for_serializers && self.serialized.contains(class) {
            true
        } else if callers.sites.is_empty() {
            method.is_virtual || self.calls_methods || self.fills_objects && is_for_serializers
        } else {
            self.fills_objects && is_setter && method.is_public
        }
    }

    /// Whether a field of `owner` may get other values than those that the code stores.
    pub(super) fn may_set(&self, owner: &Type, field: &Field) -> bool {
        let is_exposed = field.is_public && !owner.is_compiler_generated()
            || field.attributes.serializer.is_some()
            || owner.class_id().is_some_and(|class| self.serialized.contains(&class));
        self.fills_objects && is_exposed && !field.is_read_only
    }
}

/// The game's classes among `types`, their base classes and the types of their fields, at any depth.
fn with_members<'a>(program: &Program<'a>, mut types: Vec<&'a Type>) -> HashSet<ClassId> {
    let mut found = HashSet::new();
    while let Some(ty) = types.pop() {
        types.extend(ty.arguments());
        if let Type::Array(item, _) = ty {
            types.push(item);
        } else if ty.class_id().is_some_and(|class| found.insert(class))
            && let Ok(Some(class)) = program.assemblies.class(ty)
        {
            types.extend(class.fields.iter().map(|field| &field.ty).chain(&class.base));
        }
    }
    found
}

fn makes_objects(callee: &Callee) -> bool {
    match &*callee.name {
        _ if callee.owner.class_id().is_some() => false,
        "CreateInstance" | "ReadObject" | "ToObject" | "PopulateObject" => true,
        name => {
            name.starts_with("Deserialize") || name.starts_with("Load") && callee.type_arguments.iter().any(is_data)
        }
    }
}

/// Whether an asset of this type may be read by reflection.
fn is_data(ty: &Type) -> bool {
    !ty.library_path().starts_with(XNA) && !matches!(ty, Type::MethodParameter(_) | Type::ClassParameter(_))
}
