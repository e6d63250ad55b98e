//! Processors and their parameters, described for lists and forms.

use std::any::Any;
use std::collections::BTreeMap;

use contentkiln::schema::{Dynamic, Kind, Primitive, Schema, TypeRef, Value};
use contentkiln::{Content, xml};

use super::settings::{parameter_name, spellings};
use super::{AnyImporter, AnyProcessor};

/// A processor that a project may name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProcessorInfo {
    /// Its name after `/processor:`.
    pub name: String,
    /// The extensions that it is the default for, with no dot.
    pub extensions: Vec<String>,
    /// What `/processorParam` may set.
    pub parameters: Vec<ParameterInfo>,
}

/// A parameter of a processor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParameterInfo {
    /// Its name after `/processorParam:`.
    pub name: String,
    /// Such as `Boolean`, `Single`, `Color` or `Enum`. `?` follows if it may be empty, and `[]` for a list.
    pub type_name: String,
    /// As a project would write it.
    pub default: String,
    /// The names that a boolean or an enum takes.
    pub choices: Vec<String>,
    pub(crate) spellings: Vec<String>,
}

/// By name. Of two with one name or extension, the later counts.
pub(super) fn processors(importers: &[Box<dyn AnyImporter>], all: &[Box<dyn AnyProcessor>]) -> Vec<ProcessorInfo> {
    let mut defaults = BTreeMap::new();
    for importer in importers {
        defaults.extend(importer.extensions().iter().map(|extension| (*extension, importer.default_processor())));
    }
    let mut by_name: BTreeMap<_, _> = all.iter().map(|processor| (processor.name(), processor)).collect();
    by_name.retain(|_, processor| processor.is_listed());
    let mut processors = Vec::new();
    for (name, processor) in by_name {
        let extensions = defaults.iter().filter(|(_, default)| **default == name).map(|(it, _)| it.to_string());
        let parameters = processor.settings(&[]).describe(name);
        processors.push(ProcessorInfo { name: name.to_owned(), extensions: extensions.collect(), parameters });
    }
    processors
}

/// The members of `settings` that a project can set, with the values that they have there as their defaults.
pub(super) fn parameters<S: Content>(processor: &str, settings: &dyn Any) -> Vec<ParameterInfo> {
    let schema = Schema::default();
    let Some(Ok(settings)) = settings.downcast_ref::<S>().map(|it| Dynamic::from_asset(it, &schema)) else {
        return Vec::new();
    };
    let Value::Object(values) = &settings.root.value else { return Vec::new() };
    let mut parameters = Vec::new();
    for (member, value) in schema.members(settings.root.ty).iter().zip(values) {
        if let Some(((type_name, choices), default)) = sort(&schema, member.ty).zip(format(&schema, member.ty, value)) {
            let (name, spellings) = (parameter_name(member), spellings(processor, member));
            parameters.push(ParameterInfo { name, type_name, default, choices, spellings });
        }
    }
    parameters
}

/// A type's name and its choices.
fn sort(schema: &Schema, ty: TypeRef) -> Option<(String, Vec<String>)> {
    let around = |inner: TypeRef, mark: &str| sort(schema, inner).map(|(name, choices)| (name + mark, choices));
    match schema.kind(ty) {
        Kind::Primitive(Primitive::Boolean) => Some(("Boolean".into(), vec!["True".into(), "False".into()])),
        Kind::Primitive(primitive) => Some((format!("{primitive:?}"), Vec::new())),
        Kind::Enum(named) => Some(("Enum".into(), named.variants.iter().map(|(name, _)| name.clone()).collect())),
        Kind::Nullable(inner) => around(*inner, "?"),
        Kind::List(item) | Kind::Array(item) => around(*item, "[]"),
        _ => None,
    }
}

/// In the form that .NET's converters read too.
fn format(schema: &Schema, ty: TypeRef, value: &Value) -> Option<String> {
    Some(match (schema.kind(ty), value) {
        (_, Value::Null) => String::new(),
        (Kind::Nullable(inner), _) => format(schema, *inner, value)?,
        (_, Value::Bool(is_set)) => if *is_set { "True" } else { "False" }.to_owned(),
        (_, Value::Char(character)) => character.to_string(),
        (Kind::Enum(named), Value::Int(number)) => xml::format_enum(named, *number),
        (Kind::Primitive(Primitive::Color), Value::Int(packed)) => {
            (*packed as u32).to_le_bytes().map(|channel| channel.to_string()).join(",")
        }
        (Kind::Primitive(primitive), _) => {
            let text = xml::format_primitive(*primitive, value).ok()?;
            if primitive.components().is_empty() { text } else { text.replace(' ', ",") }
        }
        (Kind::List(item) | Kind::Array(item), Value::List(items)) => {
            items.iter().map(|value| format(schema, *item, value)).collect::<Option<Vec<_>>>()?.join(",")
        }
        (_, Value::Bytes(bytes)) => bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(","),
        _ => return None,
    })
}
