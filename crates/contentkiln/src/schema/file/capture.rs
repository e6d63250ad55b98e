//! Asking types' code what a schema file must say of it.

use std::collections::{BTreeMap, HashSet};

use super::check::InlineValues;
use super::notes::{Notebook, Notes};
use super::print::{self, Captured, Types};
use super::shape::Shape;
use super::stock::{Stock, has_definition, mentioned_by, natural_label, spelt_in};
use super::{Fallback, Language, Rules, SchemaFile, defaults, load};
use crate::convert::GameCode;
use crate::schema::{Dynamic, Kind, Schema, TypeName, TypeRef, Typed, Value};
use crate::{Error, Registry, Result, xnb};

/// A default as an XNB file, by its class and member.
type Defaults = BTreeMap<(TypeRef, usize), Result<Vec<u8>>>;

pub(super) fn rust(registry: &Registry, base: &Registry) -> Result<SchemaFile> {
    let schema = Schema { notebook: Some(Notebook::default()), ..Schema::new(registry) };
    let mut defaults = Defaults::new();
    let mut added: Vec<_> = schema.registered().collect();
    added.retain(|&ty| base.describers().all(|describe| describe(&schema) != ty));
    let roots: Vec<_> = added.iter().flat_map(|&ty| spelt_in(&schema, ty)).collect();
    let is_stock =
        |name: &&TypeName| base.describers().any(|describe| schema.name(describe(&schema)).path == name.path);
    if let Some(name) = added.iter().map(|&ty| schema.name(ty)).find(is_stock) {
        return Err(Error::unsupported(format!("a type of a schema file cannot stand in for the stock `{name}`")));
    }
    let types = collect(&schema, &roots, |ty, _| from_notes(&schema, ty, &mut defaults))?;
    finish(&schema, &Language::Rust, types, defaults)
}

pub(super) fn csharp(
    schema: &Schema,
    roots: &[TypeRef],
    others: &[TypeRef],
    code: &mut dyn GameCode,
    has_equals: &dyn Fn(TypeRef) -> bool,
) -> Result<SchemaFile> {
    let mut defaults = Defaults::new();
    let types = collect(schema, roots, |ty, found| {
        let mut captured = Captured { is_root: true, ..Captured::default() };
        if let Kind::Class(class) = schema.kind(ty) {
            found.extend(others.iter().filter(|&&other| schema.is_assignable(other, ty)));
            captured.has_equals = has_equals(ty);
            captured.needs_code = if class.is_abstract { None } else { why_not_plain(schema, ty, code) };
            if !class.is_abstract && captured.needs_code.is_none() {
                captured.rules = from_constructor(schema, ty, code, &mut defaults, found);
            }
        }
        Ok(captured)
    })?;
    let (runtime, rules) = (schema.runtime().name.to_owned(), load::member_rules(schema.runtime()));
    let language = Language::CSharp { runtime, member_rules: rules.into_iter().map(str::to_owned).collect() };
    finish(schema, &language, types, defaults)
}

/// Has `capture` look at each type that `roots` lead to. It may find more.
fn collect(
    schema: &Schema,
    roots: &[TypeRef],
    mut capture: impl FnMut(TypeRef, &mut Vec<TypeRef>) -> Result<Captured>,
) -> Result<Types> {
    let (stock, mut inline) = (Stock::of(schema), InlineValues::default());
    let (mut types, mut found, mut seen) = (Types::default(), roots.to_vec(), HashSet::new());
    let mut root_names = HashSet::new();
    let mut next = 0;
    while let Some(&ty) = found.get(next) {
        next += 1;
        let label = natural_label(schema, ty, "");
        if !seen.insert(ty) || stock.find(schema, &label) == Some(ty) {
            continue;
        }
        found.extend(mentioned_by(schema, ty));
        if !has_definition(schema, ty) {
            continue;
        }
        let mut captured = match inline.check(schema, ty) {
            Ok(()) => capture(ty, &mut found)?,
            Err(reason) => Captured { impossible: Some(reason), ..Captured::default() },
        };
        // Of two with one name, a registry finds the one that comes first here.
        let name = schema.name(ty).to_string();
        captured.is_root = (captured.is_root || next <= roots.len()) && root_names.insert(name);
        types.add(schema, &stock, ty, captured);
    }
    Ok(types)
}

/// Defaults are turned into JSON by the types of the file itself, which have no code that could change them.
fn finish(schema: &Schema, language: &Language, mut types: Types, defaults: Defaults) -> Result<SchemaFile> {
    let parse = |types: &Types| {
        let file = SchemaFile::parse(&print::file(schema, language, types));
        file.map_err(|error| Error::unsupported(format!("a schema file cannot hold these types: {}", error.message())))
    };
    let bare = parse(&types)?;
    let own = Schema { target: schema.target, ..bare.schema() };
    for ((class, index), file) in defaults {
        let mention = TypeName::parse(&types.mention(schema, schema.members(class)[index].ty))?;
        let ty = load::mentioned(&bare.0, &own, &mention)?;
        types.rules(class, index).default = Some(match file.and_then(|file| defaults::json(&own, ty, &file)) {
            Ok(text) => Fallback::Json { text, offset: 0 },
            Err(error) => Fallback::Unknown(error.message().to_owned()),
        });
    }
    parse(&types)
}

fn notes_of(schema: &Schema, ty: TypeRef) -> Notes {
    let mut notes = Notes { registry: schema.registry().clone(), ..Notes::default() };
    let tell = schema.notebook.as_ref().and_then(|notebook| notebook.types.borrow().get(&ty).copied());
    if let Some(tell) = tell {
        tell(&mut notes);
    }
    notes
}

fn shape_of(schema: &Schema, rust_type: &str) -> Result<Shape> {
    let shape = schema.notebook.as_ref().and_then(|notebook| Shape::of_rust(rust_type, &notebook.wrappers.borrow()));
    shape.ok_or_else(|| Error::unsupported(format!("a schema file cannot hold a `{rust_type}`")))
}

fn from_notes(schema: &Schema, ty: TypeRef, defaults: &mut Defaults) -> Result<Captured> {
    let mut captured = Captured { is_built_in_rust: schema.get(ty).layout.is_some(), ..Captured::default() };
    let lineage: Vec<_> = schema.lineage(ty).collect();
    if let Some(&base) = lineage[1..].iter().find(|&&base| schema.get(base).reader.is_some()) {
        captured.needs_code = Some(format!("its base class `{}` has an XNB layout of its own", schema.name(base)));
    }
    for &owner in lineage.iter().rev() {
        let (notes, again) = (notes_of(schema, owner), notes_of(schema, owner));
        (captured.is_closed, captured.is_ordered, captured.outline) =
            (notes.is_closed, notes.is_ordered, notes.outline);
        let first = match schema.kind(owner) {
            Kind::Class(class) => schema.members(owner).len() - class.members.len(),
            _ => 0,
        };
        if let (Some(base), 1) = (notes.base, first) {
            captured.rules.entry(0).or_insert(Rules { shape: shape_of(schema, base)?, ..Rules::default() });
        }
        for ((index, part), other) in (first..).zip(notes.parts).zip(again.parts) {
            let shape = shape_of(schema, part.rust_type)?;
            captured
                .rules
                .insert(index, Rules { shape, fills: part.fills, asset_name: part.asset_name, ..Rules::default() });
            if part.default != other.default {
                defaults.insert((ty, index), Err(Error::new("it is not the same each time")));
            } else if let Some(default) = part.default {
                defaults.insert((ty, index), default);
            }
        }
    }
    Ok(captured)
}

fn why_not_plain(schema: &Schema, class: TypeRef, code: &mut dyn GameCode) -> Option<String> {
    let has_shared = schema.members(class).iter().any(|member| matches!(schema.kind(member.ty), Kind::Shared(_)));
    match code.is_plain(class) {
        Ok(true) if has_shared && schema.get(class).is_value_type => Some("a struct loses its shared members".into()),
        Ok(true) => None,
        Ok(false) => Some("its setters, getters or collection methods must run".into()),
        Err(error) => Some(error.message().into()),
    }
}

/// What the constructor of a plain class gives the members that a source need not.
fn from_constructor(
    schema: &Schema,
    class: TypeRef,
    code: &mut dyn GameCode,
    defaults: &mut Defaults,
    found: &mut Vec<TypeRef>,
) -> BTreeMap<usize, Rules> {
    let mut all = BTreeMap::new();
    for (index, member) in schema.members(class).iter().enumerate().filter(|(_, member)| member.in_xnb) {
        let ignores_null = member.in_xml && code.default(class, index, true) != Ok(None);
        if member.in_xml && !member.optional && !ignores_null {
            continue;
        }
        let mut rules = Rules { ignores_null, ..Rules::default() };
        match code.default(class, index, false) {
            Ok(None | Some(Value::Absent)) => {}
            Ok(Some(Value::Null)) => rules.default = Some(Fallback::Json { text: defaults::NULL.into(), offset: 0 }),
            Ok(Some(value)) => {
                add_types_in(&value, found);
                let document = Dynamic::new(Typed { ty: member.ty, value }, Vec::new());
                let file = xnb::encode_dynamic(&document, schema, &schema.target, None);
                defaults.insert((class, index), file.map(|file| file.to_vec()));
            }
            Err(error) => rules.default = Some(Fallback::Unknown(error.message().into())),
        }
        all.insert(index, rules);
    }
    all
}

fn add_types_in(value: &Value, found: &mut Vec<TypeRef>) {
    match value {
        Value::Typed(typed) => {
            found.push(typed.ty);
            add_types_in(&typed.value, found);
        }
        Value::List(parts) | Value::Object(parts) => parts.iter().for_each(|part| add_types_in(part, found)),
        Value::Map(entries) => {
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|it| add_types_in(it, found))
        }
        _ => {}
    }
}
