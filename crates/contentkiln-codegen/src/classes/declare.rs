//! The classes, structs, interfaces and enums as C#.

use contentkiln::schema::{Class, Enum, Kind, Primitive, TypeRef};

use super::catalog::stored;
use super::spelling::{Scope, Spelling};
use crate::csharp::{Code, Names};

pub(super) fn all(code: &mut Code, spelling: &Spelling) {
    code.line("// A member may have the name of an inherited one, and has no documentation.");
    code.line("#pragma warning disable 108, 1591");
    code.gap();
    code.line("using System.Collections.Generic;");
    for scope in spelling.scopes.keys() {
        code.gap();
        match scope {
            Scope::Namespace(name) if name.is_empty() => types_in(code, spelling, scope),
            Scope::Namespace(name) => {
                code.block(format_args!("namespace {name}"), |code| types_in(code, spelling, scope))
            }
            Scope::Class(_) => {}
        }
    }
}

fn types_in(code: &mut Code, spelling: &Spelling, scope: &Scope) {
    for (ty, name) in spelling.scopes.get(scope).into_iter().flatten() {
        code.gap();
        match spelling.catalog.schema.kind(*ty) {
            Kind::Enum(named) => enumeration(code, name, named),
            Kind::Class(own) => class(code, spelling, *ty, name, own),
            _ => unreachable!("only classes and enums are declared"),
        }
    }
}

fn enumeration(code: &mut Code, name: &str, named: &Enum) {
    if named.is_flags {
        code.line("[global::System.Flags]");
    }
    let underlying = named.underlying.keyword().filter(|&keyword| keyword != "int");
    let underlying = underlying.map(|keyword| format!(" : {keyword}")).unwrap_or_default();
    code.block(format_args!("public enum {name}{underlying}"), |code| {
        let mut names = Names::without(["value__"]);
        for (variant, number) in &named.variants {
            let number =
                if named.underlying == Primitive::UInt64 { number.cast_unsigned().into() } else { i128::from(*number) };
            code.line(format_args!("{} = {number},", names.claim(variant)));
        }
    });
}

fn class(code: &mut Code, spelling: &Spelling, ty: TypeRef, name: &str, class: &Class) {
    let catalog = spelling.catalog;
    let is_interface = catalog.interfaces.contains(&ty);
    let keywords = match class.is_abstract {
        _ if is_interface => "partial interface",
        _ if catalog.schema.get(ty).is_value_type => "partial struct",
        true => "abstract partial class",
        false => "partial class",
    };
    // A library's interface would need its methods.
    let own_interfaces = class.interfaces.iter().filter(|&&it| catalog.declaration_of(it).is_some());
    let mut parents: Vec<_> =
        class.base.iter().chain(own_interfaces).chain(catalog.parents.get(&ty).into_iter().flatten()).collect();
    parents.sort_by_key(|parent| catalog.interfaces.contains(parent));
    let parents: Vec<_> = parents.into_iter().map(|&parent| spelling.of(parent).code).collect();
    let colon = if parents.is_empty() { "" } else { " : " };
    code.block(format_args!("public {keywords} {name}{colon}{}", parents.join(", ")), |code| {
        for (member, field) in stored(class).zip(&spelling.fields[&ty]).filter(|_| !is_interface) {
            code.line(format_args!("public {} {field};", spelling.of(member.ty)));
        }
        types_in(code, spelling, &Scope::Class(ty));
    });
}
