//! A JSON Schema of data sources, from which editors complete and check them.
//!
//! It has two definitions for a class: `Game.Dog` is its members, and `any-Game.Dog` a place where `$type` may
//! choose a subclass.

mod primitives;
mod spellings;

use std::collections::{HashMap, HashSet};

use contentkiln::Result;
use contentkiln::schema::{Enum, Kind, Member, Primitive, Schema, SchemaFile, TypeName, TypeRef};
use serde_json::{Map, Value, json};

use crate::MARK;
use spellings::spellings;

/// The keys that may stand beside an object's data.
const RESERVED: &str = r"^\$(kiln|schema|type|id)$";
/// Generic types and arrays have spellings without end, and .NET and XNA have types that no file lists.
const UNLISTED: &str = r"[\[,]|^(System|Microsoft\.Xna)\.";
const BUILT_IN: [&str; 5] = ["Curve", "BoundingBox", "BoundingSphere", "BoundingFrustum", "Ray"];

/// A JSON Schema (draft 7) for sources of the types in `file`, and of `roots`, such as lists of those.
///
/// ```
/// use contentkiln::schema::SchemaFile;
/// use contentkiln::{Content, Registry};
///
/// #[derive(Content)]
/// struct Flea {
///     size: u8,
/// }
///
/// let text = contentkiln_codegen::json_schema(&SchemaFile::of(Registry::default().add::<Flea>())?, &[])?;
/// assert!(text.contains(r#""maximum": 255"#));
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub fn json_schema(file: &SchemaFile, roots: &[TypeName]) -> Result<String> {
    let schema = &file.schema();
    let mut types = file.types(schema)?;
    types.extend(Primitive::ALL.iter().map(|&primitive| schema.primitive(primitive)));
    let built_in = BUILT_IN.map(|name| TypeName::new(format!("Microsoft.Xna.Framework.{name}"), None));
    types.extend(built_in.iter().filter_map(|name| schema.resolve(name).ok()));
    // Those with readers of their own are textures and the like.
    types.extend(
        roots.iter().filter_map(|name| schema.resolve(name).ok()).filter(|&ty| schema.get(ty).reader.is_none()),
    );
    types.retain(|&ty| has_values(schema, ty));
    // A choice has the name of its base class, and stands for it.
    types.sort_by_key(|&ty| !matches!(schema.kind(ty), Kind::Choice(_)));

    let mut writer = Writer { file, schema, types, labels: HashMap::new(), taken: HashSet::new(), pending: Vec::new() };
    let mut document =
        json!({ "$comment": format!("{MARK} json-schema."), "$schema": "http://json-schema.org/draft-07/schema#" });
    let (root, mut definitions) = (writer.dispatch("$kiln", &writer.types.clone(), None), Map::new());
    while let Some((label, definition)) = writer.pending.pop() {
        let body = match definition {
            Definition::Data(ty) => writer.data(ty),
            Definition::Any(ty) => writer.any(ty),
        };
        definitions.insert(label, body);
    }
    definitions.sort_keys();
    document["allOf"] = json!([root]);
    document["definitions"] = definitions.into();
    Ok(format!("{document:#}\n"))
}

fn has_values(schema: &Schema, ty: TypeRef) -> bool {
    match schema.kind(ty) {
        Kind::Class(class) => !class.is_abstract,
        kind => !matches!(kind, Kind::Unsupported(_)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Definition {
    /// A value of just this type.
    Data(TypeRef),
    /// A value in a place that is declared so.
    Any(TypeRef),
}

struct Writer<'a> {
    file: &'a SchemaFile,
    schema: &'a Schema,
    /// Those that a source can name.
    types: Vec<TypeRef>,
    labels: HashMap<Definition, String>,
    taken: HashSet<String>,
    /// Definitions are written one after another, so that a chain of types does not nest.
    pending: Vec<(String, Definition)>,
}

impl Writer<'_> {
    fn refer(&mut self, definition: Definition) -> Value {
        if !self.labels.contains_key(&definition) {
            let name = match definition {
                Definition::Data(ty) => self.schema.name(ty).to_string(),
                Definition::Any(ty) => format!("any-{}", self.schema.name(ty)),
            };
            // A reference is a URI.
            let mut label = name.replace(|mark: char| !mark.is_ascii_alphanumeric() && !".-+".contains(mark), "_");
            if !self.taken.insert(label.clone()) {
                label += &format!("@{}", self.labels.len());
            }
            self.labels.insert(definition, label.clone());
            self.pending.push((label, definition));
        }
        json!({ "$ref": format!("#/definitions/{}", self.labels[&definition]) })
    }

    /// A member or an item.
    fn place(&mut self, ty: TypeRef, allows_null: bool) -> Value {
        let definition = self.schema.get(ty);
        let (value, is_nullable) = match definition.kind {
            Kind::Nullable(inner) => (self.place(inner, false), true),
            Kind::Class(_) | Kind::Choice(_) => (self.refer(Definition::Any(ty)), !definition.is_value_type),
            _ => (self.refer(Definition::Data(ty)), !definition.is_value_type),
        };
        if allows_null && is_nullable { json!({ "anyOf": [value, { "type": "null" }] }) } else { value }
    }

    fn any(&mut self, declared: TypeRef) -> Value {
        let schema = self.schema;
        let (own, others) = match schema.kind(declared) {
            Kind::Choice(choice) => {
                (choice.variants.contains(&choice.declared).then_some(choice.declared), &choice.variants)
            }
            _ => (has_values(schema, declared).then_some(declared), &self.types),
        };
        let fitting = others.iter().copied().filter(|&ty| schema.is_assignable(ty, declared));
        let candidates: Vec<_> = own.into_iter().chain(fitting).collect();
        self.dispatch("$type", &candidates, own)
    }

    /// An object whose `key` names one of `candidates`. Without that key it is an `untagged`.
    fn dispatch(&mut self, key: &str, candidates: &[TypeRef], untagged: Option<TypeRef>) -> Value {
        let mut names: Vec<_> = candidates.iter().map(|&ty| spellings(self.schema, ty)).collect();
        // A whole name beats a short one, and then the first type wins.
        let whole: HashSet<_> = names.iter().map(|own| own[0].clone()).collect();
        let mut seen = HashSet::new();
        for own in &mut names {
            let full = own[0].clone();
            own.retain(|name| (*name == full || !whole.contains(name)) && seen.insert(name.clone()));
        }
        let otherwise = untagged.map_or_else(|| json!({ "required": [key] }), |ty| self.refer(Definition::Data(ty)));
        let mut cases = vec![json!({ "if": { "required": [key] }, "else": otherwise })];
        for (&ty, names) in candidates.iter().zip(&names).filter(|(_, names)| !names.is_empty()) {
            let condition = json!({ "required": [key], "properties": { key: { "enum": names } } });
            cases.push(json!({ "if": condition, "then": self.tagged(ty, key == "$kiln") }));
        }
        let name = json!({ "type": "string", "anyOf": [{ "enum": names.concat() }, { "pattern": UNLISTED }] });
        json!({ "type": "object", "properties": { key: name }, "allOf": cases })
    }

    /// An object that names the type `ty`. Its data stands beside that name, or under a key.
    fn tagged(&mut self, ty: TypeRef, is_root: bool) -> Value {
        let data = self.refer(Definition::Data(ty));
        let is_class = matches!(self.schema.kind(ty), Kind::Class(_));
        if is_class && !is_root {
            return data;
        }
        let wrapper = json!({
            "properties": { "$value": data, "$asset": data, "$shared": { "type": "array" } },
            "patternProperties": { RESERVED: true },
            "additionalProperties": false,
        });
        json!({ "if": { "anyOf": [{ "required": ["$value"] }, { "required": ["$asset"] }] }, "then": wrapper, "else": data })
    }

    fn data(&mut self, ty: TypeRef) -> Value {
        let schema = self.schema;
        match schema.kind(ty) {
            &Kind::Primitive(primitive) => primitives::primitive(primitive),
            Kind::Enum(named) => self.named_numbers(ty, named),
            Kind::Class(_) => self.object(ty),
            &(Kind::Array(item) | Kind::List(item)) => {
                let is_bytes = matches!(schema.kind(item), Kind::Primitive(Primitive::Byte));
                let types = if is_bytes { json!(["array", "string"]) } else { json!("array") };
                json!({ "type": types, "items": self.place(item, true) })
            }
            &Kind::MultiArray(item) => {
                let lengths = self.place(schema.array(schema.primitive(Primitive::Int32), 1), false);
                record(json!({ "lengths": lengths, "items": self.place(schema.array(item, 1), false) }))
            }
            &Kind::Dictionary(key, value) => self.dictionary(key, value),
            &Kind::Shared(target) => self.shared(target),
            Kind::External(_) => {
                json!({ "type": "string", "description": "Another asset's name, from this one's folder." })
            }
            Kind::Unsupported(error) => json!({ "not": {}, "description": error.message() }),
            Kind::Choice(_) | Kind::Nullable(_) => self.place(ty, false),
            _ => json!({}),
        }
    }

    fn named_numbers(&self, ty: TypeRef, named: &Enum) -> Value {
        let (names, numbers): (Vec<_>, Vec<_>) = named.variants.iter().cloned().unzip();
        let is_closed = self.file.is_closed_enum(self.schema, ty);
        let number = if is_closed { json!({ "enum": numbers }) } else { primitives::primitive(named.underlying) };
        let mut forms = vec![json!({ "enum": names }), number];
        if !is_closed {
            forms.push(json!({ "type": "string", "pattern": r"^-?\d+$" }));
        }
        if named.is_flags {
            let name = format!(r"({}|\d+)", names.iter().map(|name| literal(name)).collect::<Vec<_>>().join("|"));
            forms.push(json!({ "type": "string", "pattern": format!("^{name}([ ,|]+{name})*$") }));
        }
        json!({ "anyOf": forms })
    }

    fn object(&mut self, class: TypeRef) -> Value {
        let (schema, mut properties, mut required) = (self.schema, Map::new(), Vec::new());
        for member in schema.members(class).iter().filter(|member| member.in_xml) {
            let Member { name, aliases, .. } = member;
            let value = self.place(member.ty, member.allow_null);
            for alias in aliases {
                let hidden = json!({ "allOf": [value], "doNotSuggest": true, "description": format!("Now `{name}`.") });
                properties.entry(alias.clone()).or_insert(hidden);
            }
            properties.insert(name.clone(), value);
            if !member.optional {
                let spellings: Vec<_> =
                    [name].into_iter().chain(aliases).map(|it| json!({ "required": [it] })).collect();
                required.push(if aliases.is_empty() { spellings[0].clone() } else { json!({ "anyOf": spellings }) });
            }
        }
        let mut object = closed_object(properties.into());
        object["title"] = schema.name(class).to_string().into();
        if !required.is_empty() {
            object["allOf"] = required.into();
        }
        object
    }

    fn dictionary(&mut self, key: TypeRef, value: TypeRef) -> Value {
        let (keys, values) = (self.place(key, false), self.place(value, true));
        let mut map =
            json!({ "type": "object", "patternProperties": { RESERVED: true }, "additionalProperties": values });
        let text = |pattern: &str| json!({ "pattern": format!("^{pattern}$|{RESERVED}") });
        map["propertyNames"] = match *self.schema.kind(key) {
            Kind::Enum(_) => json!({ "anyOf": [keys, text(r"-?\d+")] }),
            Kind::Primitive(primitive) if primitives::is_integer(primitive) => text(r"-?\d+"),
            Kind::Primitive(primitive) if !primitive.components().is_empty() => text(r"[-+\d.eE, ]+"),
            _ => json!(true),
        };
        json!({ "anyOf": [map, { "type": "array", "items": record(json!({ "Key": keys, "Value": values })) }] })
    }

    /// The object itself, `$ref` with its `$id`, or its position in `$shared`.
    fn shared(&mut self, target: TypeRef) -> Value {
        let value = self.place(target, false);
        let pointer = json!({ "type": "object", "required": ["$ref"], "maxProperties": 1 });
        let wrapper = json!({ "type": "object", "required": ["$value"], "properties": { "$value": value } });
        json!({ "anyOf": [value, pointer, wrapper, { "type": "integer", "minimum": 0 }] })
    }
}

/// An object with no keys but those of `properties`, and the reserved ones.
fn closed_object(properties: Value) -> Value {
    let reserved = json!({ RESERVED: true });
    json!({ "type": "object", "properties": properties, "patternProperties": reserved, "additionalProperties": false })
}

/// A [`closed_object`] that has all of its keys.
fn record(properties: Value) -> Value {
    let keys: Vec<_> = properties.as_object().into_iter().flat_map(Map::keys).cloned().collect();
    let mut object = closed_object(properties);
    object["required"] = keys.into();
    object
}

/// `text` in a regular expression.
fn literal(text: &str) -> String {
    text.chars().flat_map(|mark| r"\^$.|?*+()[]{}".contains(mark).then_some('\\').into_iter().chain([mark])).collect()
}
