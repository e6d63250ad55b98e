//! Filling a processor's typed settings from `/processorParam` lines.

use std::any::Any;

use contentkiln::schema::{Dynamic, Kind, Member, Primitive, Schema, TypeRef, Value};
use contentkiln::{Content, Error, xml};
use contentkiln_support::text::clip;

use super::{ParameterInfo, info, mgcb_has};
use crate::project::Parameter;
use crate::{Diagnostic, Result};

/// A processor's settings, with what was wrong in the parameters that they came from.
pub(crate) struct Settings {
    value: Result<Box<dyn Any + Send + Sync>>,
    /// The parameters that differ from the defaults, in one spelling, so equal settings compare equal.
    pub(crate) summary: String,
    /// Each with the position of its parameter.
    pub(crate) problems: Vec<(usize, Diagnostic)>,
    describe: fn(&str, &dyn Any) -> Vec<ParameterInfo>,
}

impl Settings {
    pub(crate) fn fill<S: Content + Default>(processor: &str, parameters: &[Parameter]) -> Self {
        let (mut summary, mut problems) = (String::new(), Vec::new());
        let schema = Schema::default();
        let value = Dynamic::from_asset(&S::default(), &schema).and_then(|mut settings| {
            let (members, values) = match &mut settings.root.value {
                Value::Object(values) => (schema.members(settings.root.ty), &mut values[..]),
                _ => (&[][..], &mut [][..]),
            };
            let defaults = values.to_vec();
            for (position, parameter) in parameters.iter().enumerate() {
                let problem = set(&schema, processor, members, values, parameter).err();
                problems.extend(problem.map(|problem| (position, problem)));
            }
            let changed = members.iter().zip(values).zip(defaults).filter(|((_, value), default)| *value != default);
            summary = changed.map(|((member, value), _)| format!("{}={value:?} ", parameter_name(member))).collect();
            settings.into_asset::<S>(&schema)
        });
        let value = value.map(|value| Box::new(value) as _).map_err(Diagnostic::from);
        Self { value, summary, problems, describe: info::parameters::<S> }
    }

    /// Its parameters, with the values that they have here as their defaults.
    pub(crate) fn describe(&self, processor: &str) -> Vec<ParameterInfo> {
        self.value.as_ref().map_or(Vec::new(), |value| (self.describe)(processor, value.as_ref()))
    }

    /// What the summary says of a parameter, unless that has its default. For values that have no spaces.
    pub(crate) fn change_to(&self, parameter: &str) -> Option<&str> {
        self.summary.split(' ').find_map(|change| change.strip_prefix(parameter)?.strip_prefix('='))
    }

    pub(crate) fn get<S: 'static>(&self) -> Result<&S> {
        let value = self.value.as_ref().map_err(Clone::clone)?;
        Ok(value.downcast_ref().expect("a processor gets the settings that it filled"))
    }
}

/// `make_square` is `MakeSquare` in a project.
pub(super) fn parameter_name(member: &Member) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    member.name.split('_').map(capitalised).collect()
}

/// The names that mean a member in a project. MGCB's own processors take none that MGCB would ignore.
pub(super) fn spellings(processor: &str, member: &Member) -> Vec<String> {
    let mut names = vec![parameter_name(member)];
    names.extend(member.aliases.iter().cloned());
    if !mgcb_has(processor) {
        names.push(member.name.clone());
    }
    names
}

fn set(
    schema: &Schema,
    processor: &str,
    members: &[Member],
    values: &mut [Value],
    parameter: &Parameter,
) -> Result<()> {
    let Parameter { name, value: text, .. } = parameter;
    let is_named = |member: &Member| spellings(processor, member).contains(name);
    let Some(position) = members.iter().position(is_named) else {
        let names: Vec<_> = members.iter().map(parameter_name).collect();
        let known = if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", names.join(", ")) };
        let message = format!("{processor} has no parameter `{}`, so this is ignored", clip(name));
        return Err(Diagnostic::warning(message)
            .with_code("parameter-unknown")
            .with_hint(known)
            .suggesting(name, names));
    };
    let ty = members[position].ty;
    let value = parse(schema, ty, text).map_err(|cause| {
        let error = Diagnostic::error(format!("{name} cannot be `{}`: {}", clip(text), cause.message()))
            .with_code("parameter-invalid");
        if let Some(hint) = cause.hint() { error.with_hint(hint) } else { error }
    })?;
    if parameter.is_from_mgcb && text.contains([':', '=']) && mgcb_has(processor) {
        return Err(Diagnostic::warning(format!("{name} is ignored, as MGCB ignores a value with `:` or `=` in it"))
            .with_code("parameter-ignored"));
    }
    values[position] = value;
    if text.is_empty() && values[position] == Value::Char('\0') {
        return Err(Diagnostic::warning(format!("{name} is empty, which MGCB takes as character 0"))
            .with_code("parameter-empty")
            .with_hint("an editor may have removed a space from the end of the line"));
    }
    Ok(())
}

fn parse(schema: &Schema, ty: TypeRef, text: &str) -> contentkiln::Result<Value> {
    let parts = || text.split(',').map(str::trim);
    match schema.kind(ty) {
        Kind::Primitive(Primitive::String) => Ok(Value::String(text.into())),
        Kind::Primitive(Primitive::Char) if text.is_empty() => Ok(Value::Char('\0')),
        Kind::Primitive(Primitive::Char) if text.trim().is_empty() => Ok(Value::Char(' ')),
        Kind::Primitive(Primitive::Color) => color(text),
        Kind::Primitive(primitive) if !primitive.components().is_empty() => {
            xml::parse_primitive(*primitive, &parts().collect::<Vec<_>>().join(" "))
        }
        Kind::Primitive(primitive) => xml::parse_primitive(*primitive, text),
        Kind::Enum(named) => xml::parse_enum(named, text).and_then(|number| {
            let is_known = named.is_flags || named.variants.iter().any(|&(_, known)| known == number);
            is_known.then_some(Value::Int(number)).ok_or_else(|| Error::new("no name has this number"))
        }),
        Kind::Nullable(_) if text.trim().is_empty() => Ok(Value::Null),
        Kind::Nullable(inner) => parse(schema, *inner, text),
        Kind::List(item) | Kind::Array(item) => {
            let items = parts().filter(|part| !part.is_empty()).map(|part| parse(schema, *item, part));
            items.collect::<contentkiln::Result<_>>().map(Value::List)
        }
        _ => Err(Error::new(format!("`{}` cannot be set from a project", schema.name(ty)))),
    }
}

/// `255,0,255,255`, which XNA's projects have with spaces or semicolons, or .NET's `{R:255 G:0 B:255 A:255}`.
fn color(text: &str) -> contentkiln::Result<Value> {
    let channels = text.split(|mark| ",; {}RGBA:".contains(mark)).filter(|part| !part.is_empty());
    match channels.map(str::parse).collect::<Result<Vec<u8>, _>>().as_deref() {
        Ok(&[r, g, b]) => Ok(Value::Int(u32::from_le_bytes([r, g, b, 255]).into())),
        Ok(&[r, g, b, a]) => Ok(Value::Int(u32::from_le_bytes([r, g, b, a]).into())),
        _ => Err(Error::new("expected a colour").with_hint("write red, green, blue and alpha, such as 255,0,255,255")),
    }
}
