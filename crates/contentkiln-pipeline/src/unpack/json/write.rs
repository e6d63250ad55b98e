//! From dynamic values to JSON.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use contentkiln::schema::{Dynamic, Kind, Primitive, Schema, TypeRef, Value};
use contentkiln::xml::{format_enum, format_primitive};
use contentkiln::{Error, Result};
use serde_json::{Map, Value as Json, json};

use super::{ASSET, SHARED, TYPE, VALUE, has_text_keys};

/// A whole file's values as JSON.
pub(crate) fn document(document: &Dynamic, schema: &Schema) -> Result<Json> {
    let asset = value(schema, document.root.ty, &document.root.value)?;
    if document.resources.is_empty() {
        return Ok(asset);
    }
    let shared = document.resources.iter().map(|resource| {
        let (ty, data) = resource.value.concrete(resource.ty);
        typed(schema, ty, data)
    });
    Ok(json!({ASSET: asset, SHARED: shared.collect::<Result<Vec<_>>>()?}))
}

fn typed(schema: &Schema, ty: TypeRef, data: &Value) -> Result<Json> {
    let mut object = Map::from_iter([(TYPE.to_owned(), schema.name(ty).to_string().into())]);
    match value(schema, ty, data)? {
        Json::Object(members) if matches!(data, Value::Object(_)) => object.extend(members),
        other => _ = object.insert(VALUE.to_owned(), other),
    }
    Ok(object.into())
}

fn value(schema: &Schema, ty: TypeRef, data: &Value) -> Result<Json> {
    let list = |item, items: &[Value]| items.iter().map(|data| value(schema, item, data)).collect::<Result<Json>>();
    Ok(match (schema.kind(ty), data) {
        (_, Value::Null | Value::Absent) => Json::Null,
        (_, Value::Typed(inner)) => typed(schema, inner.ty, &inner.value)?,
        (_, Value::Bytes(bytes)) => BASE64_STANDARD.encode(&**bytes).into(),
        (_, Value::Shared(index)) => (*index).into(),
        (_, Value::External(name)) => (**name).into(),
        (Kind::Nullable(inner), _) => value(schema, *inner, data)?,
        (Kind::Primitive(primitive), _) => self::primitive(*primitive, data)?,
        (Kind::Enum(named), Value::Int(number)) => format_enum(named, *number).into(),
        (Kind::Array(item) | Kind::List(item), Value::List(items)) => list(*item, items)?,
        (Kind::MultiArray(item), Value::List(parts)) if let [Value::List(lengths), Value::List(items)] = &parts[..] => {
            json!({"lengths": list(schema.of::<i32>(), lengths)?, "items": list(*item, items)?})
        }
        (Kind::Dictionary(key_type, value_type), Value::Map(entries)) => {
            let pairs = entries.iter().map(|(key, data)| Ok((key, value(schema, *value_type, data)?)));
            if has_text_keys(schema.kind(*key_type)) {
                let members = pairs
                    .map(|pair: Result<_>| pair.and_then(|(key, data)| Ok((key_text(schema, *key_type, key)?, data))));
                members.collect::<Result<Map<_, _>>>()?.into()
            } else {
                let entry = |(key, data)| Ok(json!({"Key": value(schema, *key_type, key)?, "Value": data}));
                pairs.map(|pair| pair.and_then(entry)).collect::<Result<Json>>()?
            }
        }
        (Kind::Class(_), Value::Object(values)) => {
            let members = schema.members(ty).iter().zip(values).filter(|(member, _)| member.in_xnb);
            let members = members.map(|(member, data)| Ok((member.name.clone(), value(schema, member.ty, data)?)));
            members.collect::<Result<Map<_, _>>>()?.into()
        }
        _ => return Err(Error::new(format!("`{}` has no JSON form", schema.name(ty)))),
    })
}

pub(super) fn key_text(schema: &Schema, ty: TypeRef, key: &Value) -> Result<String> {
    match (schema.kind(ty), key) {
        (Kind::Enum(named), Value::Int(number)) => Ok(format_enum(named, *number)),
        (Kind::Primitive(primitive), _) => format_primitive(*primitive, key),
        _ => Err(Error::new("this key has no text form")),
    }
}

fn primitive(primitive: Primitive, data: &Value) -> Result<Json> {
    Ok(match (primitive, data) {
        (_, Value::Bool(flag)) => (*flag).into(),
        (_, Value::Char(character)) => character.to_string().into(),
        (Primitive::UInt64, Value::Int(number)) => number.cast_unsigned().into(),
        (Primitive::Color | Primitive::TimeSpan | Primitive::DateTime, _) => format_primitive(primitive, data)?.into(),
        (_, Value::Int(number)) => (*number).into(),
        // Through its shortest text, so that 0.1 does not become 0.10000000149.
        (_, Value::Single(number)) if number.is_finite() => {
            number.to_string().parse().unwrap_or(f64::from(*number)).into()
        }
        (_, Value::Double(number)) if number.is_finite() => (*number).into(),
        (_, Value::List(parts)) => primitive
            .components()
            .iter()
            .zip(parts)
            .map(|(&kind, part)| self::primitive(kind, part))
            .collect::<Result<_>>()?,
        _ => format_primitive(primitive, data)?.into(),
    })
}
