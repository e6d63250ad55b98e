//! The types that every reader of a schema file has, which the file only names.

use std::collections::{HashMap, HashSet};

use crate::Registry;
use crate::schema::{Kind, Primitive, Schema, TypeName, TypeRef};

/// How the file spells a primitive.
pub(super) fn primitive_label(primitive: Primitive) -> &'static str {
    primitive.keyword().unwrap_or(primitive.name())
}

/// The label of a type, unless another has taken it. A choice has the name of the class that C# declares for it.
pub(super) fn natural_label(schema: &Schema, ty: TypeRef, suffix: &str) -> String {
    fn plain(name: &TypeName) -> TypeName {
        let path = name.plain_path().replace(|mark: char| mark.is_whitespace() || "[],`".contains(mark), "_");
        TypeName { path, arguments: name.arguments.iter().map(plain).collect(), ..name.clone() }
    }
    let mut label = plain(schema.name(ty));
    label.path += if matches!(schema.kind(ty), Kind::Choice(_)) { "#choice" } else { "" };
    // Brackets after a label make an array of it.
    label.path += if label.array_ranks.is_empty() { "" } else { "#array" };
    label.path += suffix;
    label.array_ranks.clear();
    label.to_string()
}

/// The types that the description of `ty` mentions.
pub(super) fn mentioned_by(schema: &Schema, ty: TypeRef) -> Vec<TypeRef> {
    match schema.kind(ty) {
        Kind::Class(class) => {
            let parents = class.base.iter().chain(&class.interfaces).copied();
            parents.chain(class.members.iter().map(|member| member.ty)).collect()
        }
        Kind::Choice(choice) => [choice.declared].into_iter().chain(choice.variants.iter().copied()).collect(),
        other => other.inner_types(),
    }
}

/// Whether a type is more than a primitive, or a collection or reference that its parts describe.
pub(super) fn has_definition(schema: &Schema, ty: TypeRef) -> bool {
    matches!(schema.kind(ty), Kind::Class(_) | Kind::Enum(_) | Kind::Choice(_) | Kind::Unsupported(_) | Kind::Opaque)
}

/// `ty`, and the types in the brackets of its mention.
pub(super) fn spelt_in(schema: &Schema, ty: TypeRef) -> Vec<TypeRef> {
    let parts = if has_definition(schema, ty) { Vec::new() } else { mentioned_by(schema, ty) };
    [ty].into_iter().chain(parts.into_iter().flat_map(|part| spelt_in(schema, part))).collect()
}

/// XNA's types and the stock assets, with the types in those, by label.
pub(super) struct Stock(HashMap<String, TypeRef>);

impl Stock {
    pub(super) fn of(schema: &Schema) -> Self {
        let mut found: Vec<_> = schema.builtin_types().collect();
        found.extend(Registry::default().describers().map(|describe| describe(schema)));
        let (mut seen, mut by_label) = (HashSet::new(), HashMap::new());
        let mut next = 0;
        while let Some(&ty) = found.get(next) {
            next += 1;
            if !seen.insert(ty) {
                continue;
            }
            found.extend(mentioned_by(schema, ty));
            if has_definition(schema, ty) && schema.name(ty).arguments.is_empty() {
                by_label.entry(natural_label(schema, ty, "")).or_insert(ty);
            }
        }
        Self(by_label)
    }

    pub(super) fn find(&self, schema: &Schema, label: &str) -> Option<TypeRef> {
        self.0.get(label).copied().or_else(|| schema.library_enum(|path| path == label))
    }
}
