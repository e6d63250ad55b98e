//! Custom properties, which XML and JSON lay out differently.

use std::path::Path;

use contentkiln::assets::{MapProperties, MapProperty, PropertyValue};
use contentkiln_support::text::clip;
use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::Reader;
use super::node::{Form, Node};
use crate::markup::Value;
use crate::tile_map::MAX_DEPTH;
use crate::tile_map::builder::parse_color;
use crate::{Diagnostic, Result, files};

impl Reader<'_, '_> {
    pub(super) fn properties(&self, owner: &Node) -> Result<MapProperties> {
        let folder = self.folder_of(owner);
        let reader = PropertyReader { folder: &folder, depth: 0 };
        match &owner.form {
            // As Tiled before 1.2 has them.
            Form::Json(object) if let Some(text) = object.member("properties").filter(|text| text.starts_with('{')) => {
                reader.untyped_members(object.json.parse(text)?, owner)
            }
            _ => reader.all(owner.wrapped_list("property", "properties")?).map(MapProperties),
        }
    }

    /// Of a class in a project, with their defaults.
    pub(super) fn class_members(&self, class: &Node) -> Result<MapProperties> {
        let reader = PropertyReader { folder: &self.folder_of(class), depth: 0 };
        reader.all(class.list("member", "members")?).map(MapProperties)
    }

    fn folder_of(&self, node: &Node) -> String {
        let map_folder = self.out.context.source_dir();
        files::relative(map_folder, node.file.parent().unwrap_or(map_folder))
    }
}

#[derive(Clone, Copy)]
struct PropertyReader<'a> {
    /// The way from the map's folder to that of the file which is read.
    folder: &'a str,
    depth: usize,
}

impl PropertyReader<'_> {
    fn deeper(self, node: &Node) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            return Err(node.error(format!("properties may be nested {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn all(self, nodes: Vec<Node>) -> Result<Vec<MapProperty>> {
        nodes.iter().map(|node| self.property(node)).collect()
    }

    fn property(self, node: &Node) -> Result<MapProperty> {
        let (name, kind) = (node.string("name")?, node.string("type")?);
        let value = match kind.as_str() {
            "class" if let Form::Json(object) = &node.form => {
                self.untyped(Json::Object(object.json.parse_or_default(object.member("value"))?), node)?
            }
            "class" => {
                let members = self.deeper(node)?.all(node.wrapped_list("property", "properties")?)?;
                PropertyValue::Class(MapProperties(members))
            }
            "list" => PropertyValue::List(self.deeper(node)?.all(node.list("item", "value")?)?),
            _ => {
                let text = match (node.text("value")?, &node.form) {
                    (None, Form::Xml(element)) => element.texts().collect(),
                    (text, _) => text.unwrap_or_default().into_owned(),
                };
                let text = if kind == "file" { self.rebased(&text) } else { text };
                scalar(&kind, &name, &text).map_err(|error| node.placed("value", error))?
            }
        };
        let type_name = match kind.as_str() {
            "file" | "object" => kind,
            // A project spells it with a capital.
            _ => node.filled("propertytype")?.or(node.filled("propertyType")?).unwrap_or_default().into_owned(),
        };
        Ok(MapProperty { name, type_name, value })
    }

    /// JSON has no types for the members of a class, so their spelling decides.
    fn untyped_members(self, members: Map<String, Json>, owner: &Node) -> Result<MapProperties> {
        let member = |(name, json)| Ok(MapProperty::new(name, self.untyped(json, owner)?));
        members.into_iter().map(member).collect::<Result<_>>().map(MapProperties)
    }

    fn untyped(self, json: Json, owner: &Node) -> Result<PropertyValue> {
        Ok(match json {
            Json::Null => PropertyValue::Null,
            Json::Bool(flag) => PropertyValue::Bool(flag),
            Json::Number(number) if let Some(integer) = number.as_i64() => PropertyValue::Int(integer),
            Json::Number(number) => PropertyValue::Float(number.as_f64().unwrap_or_default()),
            Json::String(text) => PropertyValue::Text(text),
            Json::Array(items) => {
                let inner = self.deeper(owner)?;
                let item = |json| Ok(MapProperty::new("", inner.untyped(json, owner)?));
                PropertyValue::List(items.into_iter().map(item).collect::<Result<_>>()?)
            }
            Json::Object(members) => PropertyValue::Class(self.deeper(owner)?.untyped_members(members, owner)?),
        })
    }

    /// A path as the map would have it.
    fn rebased(self, path: &str) -> String {
        if self.folder.is_empty() || path.is_empty() || path.contains(':') {
            return path.replace('\\', "/");
        }
        files::absolute(Path::new(self.folder), path).to_string_lossy().replace('\\', "/")
    }
}

/// The value of a property whose type is neither a class nor a list. The error still needs its place.
pub(super) fn scalar(kind: &str, name: &str, text: &str) -> Result<PropertyValue> {
    // A value that is left out has its type's default.
    let or_zero = if text.is_empty() { "0" } else { text };
    Ok(match kind {
        "" | "string" | "file" => PropertyValue::Text(text.to_owned()),
        "int" => PropertyValue::Int(Value::read(name, or_zero)?),
        "float" => PropertyValue::Float(Value::read(name, or_zero)?),
        "bool" => PropertyValue::Bool(Value::read(name, or_zero)?),
        "object" => match u32::read(name, or_zero)? {
            0 => PropertyValue::Null,
            id => PropertyValue::Text(id.to_string()),
        },
        "color" if text.is_empty() => PropertyValue::Null,
        "color" => PropertyValue::Color(parse_color(text).ok_or_else(|| {
            Diagnostic::error(format!("`{}` must be like `#ff8000`, not `{}`", clip(name), clip(text)))
        })?),
        _ => return Err(Diagnostic::error(format!("`{}` is not a known type of property", clip(kind)))),
    })
}

/// `base`, with `own` in place of those that have their names. Of a class, only the members that `own` sets change.
pub(super) fn overridden(base: &MapProperties, own: MapProperties) -> MapProperties {
    let mut merged: IndexMap<_, _> = base.0.iter().map(|property| (property.name.clone(), property.clone())).collect();
    for mut property in own.0 {
        if let Some(MapProperty { value: PropertyValue::Class(inherited), .. }) = merged.get(&property.name)
            && let PropertyValue::Class(members) = property.value
        {
            property.value = PropertyValue::Class(overridden(inherited, members));
        }
        merged.insert(property.name.clone(), property);
    }
    MapProperties(merged.into_values().collect())
}

/// About the bytes that they take.
pub(super) fn weight(properties: &[MapProperty]) -> usize {
    let one = |MapProperty { name, type_name, value }: &MapProperty| {
        let held = match value {
            PropertyValue::Text(text) => text.len(),
            PropertyValue::List(inner) | PropertyValue::Class(MapProperties(inner)) => weight(inner),
            _ => 0,
        };
        size_of::<MapProperty>() + name.len() + type_name.len() + held
    };
    properties.iter().map(one).sum()
}
