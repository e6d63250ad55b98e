//! What must hold of a schema file's types, so that no format loops or panics on them.

use std::collections::HashMap;

use super::stock::{has_definition, mentioned_by, spelt_in};
use super::{AssetName, Contents, Entry, Fallback, SchemaFile, defaults};
use crate::schema::{Kind, Member, Primitive, Schema, Tagging, TypeRef};
use crate::text::clip;
use crate::{Error, MAX_NESTING, Result};

/// How many values an object may have in structs, which take no byte of a file and so are bounded by nothing else.
const MAX_INLINE_VALUES: usize = 1 << 16;

pub(super) fn file(file: &SchemaFile) -> Result<()> {
    let (contents, schema) = (&*file.0, file.schema());
    let types = file.types(&schema)?;
    let mut inline = InlineValues::default();
    for (entry, &ty) in contents.entries.iter().zip(&types) {
        let checked = structure(&schema, ty).and_then(|()| inline.check(&schema, ty));
        checked.map_err(|reason| contents.blame(entry, &reason))?;
    }
    contents.entries.iter().zip(types).try_for_each(|(entry, ty)| rules(contents, entry, &schema, ty))
}

impl Contents {
    fn blame(&self, entry: &Entry, reason: &str) -> Error {
        self.locate(Error::new(format!("`{}` is not a possible type: {reason}", clip(&entry.label))), entry.offset)
    }
}

fn structure(schema: &Schema, ty: TypeRef) -> Result<(), String> {
    let is_collection = |ty| matches!(schema.kind(ty), Kind::List(_) | Kind::Dictionary(..));
    let is_exact = |ty| !matches!(schema.kind(ty), Kind::Choice(_) | Kind::Nullable(_) | Kind::Shared(_));
    let is_possible = |&ty: &TypeRef| match *schema.kind(ty) {
        Kind::Nullable(inner) => is_exact(inner),
        _ => true,
    };
    let reason = match schema.kind(ty) {
        _ if !mentioned_by(schema, ty).into_iter().flat_map(|ty| spelt_in(schema, ty)).all(|ty| is_possible(&ty)) => {
            "only a value type can be `Nullable`"
        }
        Kind::Class(_) if schema.lineage(ty).count() == MAX_NESTING => "its base classes never end",
        Kind::Class(class)
            if class
                .base
                .is_some_and(|base| !is_exact(base) || !has_definition(schema, base) && !is_collection(base)) =>
        {
            "its base is not a class, a list or a dictionary"
        }
        Kind::Class(class) if class.members.iter().any(|member| member.is_own_items && !is_collection(member.ty)) => {
            "its own items are not a list or a dictionary"
        }
        Kind::Choice(choice) if spelt_in(schema, choice.declared).into_iter().any(|ty| !is_exact(ty)) => {
            "a choice cannot be declared as a choice, a `Nullable` or a `Shared`"
        }
        Kind::Choice(choice) if !choice.variants.iter().copied().all(is_exact) => {
            "a variant cannot be a choice, a `Nullable` or a `Shared`"
        }
        _ => return Ok(()),
    };
    Err(reason.to_owned())
}

/// For each class, the values that it holds with nothing around them.
#[derive(Default)]
pub(super) struct InlineValues(HashMap<TypeRef, usize>);

impl InlineValues {
    pub(super) fn check(&mut self, schema: &Schema, ty: TypeRef) -> Result<(), String> {
        match self.count(schema, ty, 0) {
            ..=MAX_INLINE_VALUES => Ok(()),
            _ => Err(format!("it holds itself, or more than {MAX_INLINE_VALUES} values in structs")),
        }
    }

    fn count(&mut self, schema: &Schema, ty: TypeRef, depth: usize) -> usize {
        if !matches!(schema.kind(ty), Kind::Class(_)) {
            return 1;
        }
        if let Some(&count) = self.0.get(&ty) {
            return count;
        }
        if depth == MAX_NESTING {
            return usize::MAX;
        }
        // What is met again before it is counted holds itself.
        self.0.insert(ty, usize::MAX);
        let mut count = 1_usize;
        for member in schema.members(ty) {
            let is_inline = member.flatten || member.tagging == Tagging::Raw || schema.get(member.ty).is_value_type;
            count = count.saturating_add(if is_inline { self.count(schema, member.ty, depth + 1) } else { 1 });
        }
        self.0.insert(ty, count);
        count
    }
}

fn rules(file: &Contents, entry: &Entry, schema: &Schema, ty: TypeRef) -> Result<()> {
    let Kind::Class(class) = schema.kind(ty) else { return Ok(()) };
    let members = schema.members(ty);
    let inherited = &members[..members.len() - class.members.len()];
    for (&index, (name, _)) in &entry.inherited {
        if inherited.get(index).is_none_or(|member| member.name != *name) {
            return Err(file.blame(entry, &format!("it inherits no `{}` as member {index}", clip(name))));
        }
    }
    let is_name = |member: &Member| matches!(schema.kind(member.ty), Kind::Primitive(Primitive::String));
    for (index, member) in members.iter().enumerate() {
        let Some(rules) = entry.rules(index, members.len()) else { continue };
        if let Some(AssetName::Member(source)) = &rules.asset_name
            && !members.iter().any(|other| other.name == *source && is_name(other))
        {
            return Err(file.blame(entry, &format!("it has no string `{}` to name an asset", clip(source))));
        }
        if let Some(Fallback::Json { text, offset }) = &rules.default {
            defaults::value(schema, member.ty, text).map_err(|error| {
                let message = format!("the default of `{}` does not fit it: {}", clip(&member.name), error.message());
                file.locate(Error::new(message), *offset)
            })?;
        }
    }
    Ok(())
}
