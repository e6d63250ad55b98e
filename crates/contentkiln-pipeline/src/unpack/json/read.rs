//! From JSON to dynamic values.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use contentkiln::schema::{Dynamic, Kind, Primitive, Schema, TypeName, TypeRef, Typed, Value};
use contentkiln::xml::{parse_enum, parse_primitive};
use contentkiln::{Error, Result};
use contentkiln_support::text::clip;
use serde_json::{Map, Value as Json};

use super::write::key_text;
use super::{ASSET, SHARED, TYPE, VALUE, has_text_keys};

struct Reader<'a> {
    schema: &'a Schema,
    /// For each shared object, the type that the first member to point at it declares.
    claims: Vec<Option<TypeRef>>,
}

pub(in super::super) fn document(json: &Json, ty: TypeRef, schema: &Schema) -> Result<Dynamic> {
    let (Some(asset), Some(Json::Array(shared))) = (json.get(ASSET), json.get(SHARED)) else {
        return Ok(Dynamic::new(value(json, ty, schema)?, Vec::new()));
    };
    let mut reader = Reader { schema, claims: vec![None; shared.len()] };
    let root = Typed { ty, value: reader.value(asset, ty).map_err(|error| error.in_member(ASSET))? };
    let mut resources = Vec::new();
    for (index, resource) in shared.iter().enumerate() {
        let ty = reader.claims[index].unwrap_or_else(|| schema.object());
        let value = reader.value(resource, ty).map_err(|error| error.in_item(index).in_member(SHARED))?;
        resources.push(Typed { ty, value });
    }
    Ok(Dynamic::new(root, resources))
}

/// A value that has no shared objects.
pub(in super::super) fn value(json: &Json, ty: TypeRef, schema: &Schema) -> Result<Typed> {
    Ok(Typed { ty, value: Reader { schema, claims: Vec::new() }.value(json, ty)? })
}

impl Reader<'_> {
    fn unexpected(&self, json: &Json, ty: TypeRef) -> Error {
        Error::new(format!("expected `{}`, found {}", self.schema.name(ty), clip(&json.to_string())))
    }

    fn value(&mut self, json: &Json, declared: TypeRef) -> Result<Value> {
        let schema = self.schema;
        let is_key = matches!(schema.kind(declared), Kind::Dictionary(..));
        let Some(name) = json.get(TYPE).and_then(Json::as_str).filter(|_| !is_key) else {
            return self.data(json, declared);
        };
        let name = TypeName::parse(name)?;
        let known = match schema.kind(declared) {
            Kind::Choice(choice) => &choice.variants[..],
            _ => std::slice::from_ref(&declared),
        };
        let ty = known
            .iter()
            .copied()
            .find(|&ty| schema.name(ty).matches(&name))
            .map_or_else(|| schema.resolve(&name), Ok)?;
        // Where a game declares an asset, its file has a reference to one.
        if !schema.is_assignable(ty, declared) && !matches!(schema.kind(ty), Kind::External(_)) {
            return Err(Error::new(format!("`{name}` is not a `{}`", schema.name(declared))));
        }
        let value = match json.get(VALUE) {
            Some(inner) => self.data(inner, ty).map_err(|error| error.in_member(VALUE))?,
            None => self.data(json, ty)?,
        };
        Ok(if ty == declared { value } else { Value::typed(ty, value) })
    }

    fn data(&mut self, json: &Json, ty: TypeRef) -> Result<Value> {
        let definition = self.schema.get(ty);
        Ok(match (&definition.kind, json) {
            (Kind::Nullable(_), Json::Null) => Value::Null,
            (_, Json::Null) if !definition.is_value_type => Value::Null,
            (Kind::Nullable(inner), _) => self.data(json, *inner)?,
            (Kind::Primitive(primitive), _) => {
                self::primitive(json, *primitive)?.ok_or_else(|| self.unexpected(json, ty))?
            }
            (Kind::Enum(named), Json::String(text)) => Value::Int(parse_enum(named, text)?),
            (Kind::Enum(named), Json::Number(number)) => Value::Int(parse_enum(named, &number.to_string())?),
            (Kind::Array(item) | Kind::List(item), Json::Array(items)) => self.list(items, *item)?,
            (Kind::Array(item) | Kind::List(item), Json::String(text)) if *item == self.schema.of::<u8>() => {
                Value::Bytes(
                    BASE64_STANDARD
                        .decode(text)
                        .map_err(|cause| Error::new(format!("this is not Base64: {cause}")))?
                        .into(),
                )
            }
            (Kind::MultiArray(item), _)
                if let (Json::Array(lengths), Json::Array(items)) = (&json["lengths"], &json["items"]) =>
            {
                let count = lengths.iter().try_fold(1_u64, |count, length| count.checked_mul(length.as_u64()?));
                if count != Some(items.len() as u64) {
                    return Err(Error::new(format!(
                        "the lengths do not multiply to {}, the number of items",
                        items.len()
                    )));
                }
                Value::List([self.list(lengths, self.schema.of::<i32>())?, self.list(items, *item)?].into())
            }
            (Kind::Dictionary(key, value), Json::Object(entries)) if has_text_keys(self.schema.kind(*key)) => {
                let entry = |(text, data): (&String, &Json)| {
                    let pair =
                        self.data(&text.as_str().into(), *key).and_then(|key| Ok((key, self.value(data, *value)?)));
                    pair.map_err(|error| error.in_member(text))
                };
                let entries = entries.iter().map(entry).collect::<Result<_>>()?;
                self.dictionary(*key, entries)?
            }
            (Kind::Dictionary(key, value), Json::Array(entries)) => {
                let entry = |(index, entry): (usize, &Json)| {
                    let mut part =
                        |name, ty| self.value(&entry[name], ty).map_err(|error| error.in_member(name).in_item(index));
                    Ok((part("Key", *key)?, part("Value", *value)?))
                };
                let entries = entries.iter().enumerate().map(entry).collect::<Result<_>>()?;
                self.dictionary(*key, entries)?
            }
            (Kind::Class(class), Json::Object(members)) if !class.is_abstract => self.object(members, ty)?,
            (Kind::Class(_) | Kind::Choice(_), Json::Object(_)) => {
                return Err(Error::new(format!("`{}` is abstract, so this needs a \"{TYPE}\"", self.schema.name(ty))));
            }
            (Kind::Shared(target), Json::Number(number)) => {
                let index = number
                    .as_u64()
                    .and_then(|index| usize::try_from(index).ok())
                    .filter(|&index| index < self.claims.len());
                let index =
                    index.ok_or_else(|| Error::new(format!("\"{SHARED}\" has no item {number}, counting from 0")))?;
                self.claims[index].get_or_insert(*target);
                Value::Shared(index)
            }
            (Kind::External(_), Json::String(name)) => Value::External(name.as_str().into()),
            _ => return Err(self.unexpected(json, ty)),
        })
    }

    /// A game throws on a key that comes twice, which it can in two spellings, such as `7` and `07`.
    fn dictionary(&self, key_type: TypeRef, entries: Box<[(Value, Value)]>) -> Result<Value> {
        let mut seen = HashSet::new();
        let mut keys = entries.iter().filter_map(|(key, _)| key_text(self.schema, key_type, key).ok());
        let repeated = keys.find_map(|key| seen.replace(key));
        repeated
            .map_or(Ok(Value::Map(entries)), |key| Err(Error::new(format!("the key `{}` is given twice", clip(&key)))))
    }

    fn list(&mut self, items: &[Json], ty: TypeRef) -> Result<Value> {
        let item = |(index, item)| self.value(item, ty).map_err(|error| error.in_item(index));
        items.iter().enumerate().map(item).collect::<Result<_>>().map(Value::List)
    }

    fn object(&mut self, given: &Map<String, Json>, class: TypeRef) -> Result<Value> {
        let (members, name) = (self.schema.members(class), self.schema.name(class));
        let names = || members.iter().filter(|member| member.in_xnb).map(|member| &member.name);
        if let Some(unknown) = given.keys().find(|key| *key != TYPE && !names().any(|name| name == *key)) {
            let error = Error::new(format!("`{name}` has no member `{}`", clip(unknown)));
            return Err(error.suggesting(unknown, names()).in_member(unknown));
        }
        let values = members.iter().map(|member| match given.get(&member.name) {
            _ if !member.in_xnb => Ok(Value::Absent),
            Some(json) => self.value(json, member.ty).map_err(|error| error.in_member(&member.name)),
            None => Err(Error::new(format!("\"{}\" is missing, and `{name}` requires it", member.name))),
        });
        values.collect::<Result<_>>().map(Value::Object)
    }
}

/// `None` if the JSON is of the wrong sort.
fn primitive(json: &Json, primitive: Primitive) -> Result<Option<Value>> {
    let components = primitive.components();
    let parts = |parts: Vec<&Json>| {
        let values = parts.iter().zip(components).map(|(part, &kind)| self::primitive(part, kind));
        let values = values.collect::<Result<Option<_>>>()?;
        Ok(values.filter(|_| parts.len() == components.len()).map(Value::List))
    };
    match (json, primitive) {
        (Json::String(text), Primitive::Char) if let Ok(character) = text.parse() => Ok(Some(Value::Char(character))),
        (Json::String(text), _) => parse_primitive(primitive, text).map(Some),
        (Json::Bool(flag), Primitive::Boolean) => Ok(Some(Value::Bool(*flag))),
        (Json::Number(_), Primitive::String | Primitive::Char | Primitive::Color | Primitive::Boolean) => Ok(None),
        (Json::Number(number), _) => parse_primitive(primitive, &number.to_string()).map(Some),
        (Json::Array(items), _) if !components.is_empty() => parts(items.iter().collect()),
        // xnbcli's spelling.
        (Json::Object(members), _) if !components.is_empty() => {
            parts(["x", "y", "z", "w", "width", "height"].iter().filter_map(|&name| members.get(name)).collect())
        }
        _ => Ok(None),
    }
}
