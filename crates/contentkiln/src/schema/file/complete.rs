//! Doing to a source what its types' code would, from what a schema file says of that code.

use std::collections::{HashMap, HashSet};

use super::shape::{Form, Shape};
use super::{AssetName, Contents, Entry, Fallback, Language, Rules, defaults};
use crate::convert::GameCode;
use crate::schema::{Dynamic, Kind, Member, Primitive, Schema, TypeRef, Value};
use crate::walk::keys::{self, Equality, Key};
use crate::{Error, MemoryBudget, Result};

/// The kind of a `DateTime` is in its top two bits.
const TICKS: i64 = (1 << 62) - 1;
const UTC: i64 = 1 << 62;

pub(super) struct Completer<'a> {
    file: &'a Contents,
    schema: &'a Schema,
    /// By class and member.
    defaults: HashMap<(TypeRef, usize), Value>,
    /// A few bytes of a source can ask for a long default.
    budget: MemoryBudget,
    /// The outermost open class that the Rust builder would make a Rust value of.
    in_rust: Option<&'a Entry>,
}

impl GameCode for Completer<'_> {
    fn is_plain(&mut self, class: TypeRef) -> Result<bool> {
        let Some(entry) = self.file.entry_of(self.schema, class) else { return Ok(true) };
        self.file.check_runtime(self.schema.runtime())?;
        Ok(entry.needs_code.is_none() && !self.is_rust())
    }

    fn default(&mut self, class: TypeRef, index: usize, is_null: bool) -> Result<Option<Value>> {
        self.budget = self.schema.registry().memory_budget();
        match self.rules(class, index) {
            Some(rules) if !is_null || rules.ignores_null => self.default_of(class, index, rules),
            _ => Ok(None),
        }
    }

    fn run(&mut self, class: TypeRef, object: &mut Value) -> Result<Vec<Error>> {
        (self.budget, self.in_rust) = (self.schema.registry().memory_budget(), None);
        self.value(class, Shape::PLAIN, object, None).map(|()| Vec::new())
    }

    fn reaches_shared_objects(&self) -> bool {
        !self.is_rust()
    }

    fn run_document(&mut self, document: &mut Dynamic) -> Result<Vec<Error>> {
        self.file.check_runtime(self.schema.runtime())?;
        self.run(document.root.ty, &mut document.root.value)?;
        for (index, resource) in document.resources.iter_mut().enumerate() {
            let checked = self.check_identity(resource.value.concrete(resource.ty).0);
            let completed = checked.and_then(|()| self.value(resource.ty, Shape::PLAIN, &mut resource.value, None));
            completed.map_err(|error| error.in_resource(index))?;
        }
        Ok(Vec::new())
    }
}

impl<'a> Completer<'a> {
    pub(super) fn new(file: &'a Contents, schema: &'a Schema) -> Self {
        Self { file, schema, defaults: HashMap::new(), budget: schema.registry().memory_budget(), in_rust: None }
    }

    fn is_rust(&self) -> bool {
        matches!(self.file.language, Language::Rust)
    }

    fn needs_code(&self, message: String) -> Error {
        let hint = match self.is_rust() {
            true => "build this file with a builder that has the Rust type",
            false => "build this file with the game's assembly, and without --schema",
        };
        Error::unsupported(message).with_code("needs-code").with_hint(hint)
    }

    fn rules(&self, class: TypeRef, index: usize) -> Option<&'a Rules> {
        self.file.entry_of(self.schema, class)?.rules(index, self.schema.members(class).len())
    }

    fn default_of(&mut self, class: TypeRef, index: usize, rules: &Rules) -> Result<Option<Value>> {
        let member = &self.schema.members(class)[index];
        let text = match &rules.default {
            None => return Ok(None),
            Some(Fallback::Json { text, .. }) => text,
            Some(Fallback::Unknown(reason)) => {
                let name = format!("{}.{}", self.schema.name(class), member.name);
                return Err(self.needs_code(format!("the schema file has no default for `{name}`: {reason}")));
            }
        };
        self.budget.charge(text.len() * size_of::<Value>() / 2, "the defaults")?;
        if !self.defaults.contains_key(&(class, index)) {
            self.defaults.insert((class, index), defaults::value(self.schema, member.ty, text)?);
        }
        Ok(self.defaults.get(&(class, index)).cloned())
    }

    /// MonoGame stores equal shared objects once, and only identity is known here.
    fn check_identity(&self, ty: TypeRef) -> Result<()> {
        let is_text = matches!(self.schema.kind(ty), Kind::Primitive(_));
        let has_equals = self.file.entry_of(self.schema, ty).is_some_and(|entry| entry.has_equals);
        if self.is_rust() || !(is_text || has_equals || self.schema.get(ty).is_value_type) {
            return Ok(());
        }
        Err(self.needs_code(format!("the `Equals` of `{}` decides which shared objects are one", self.schema.name(ty))))
    }

    /// Completes a value in a place of type `declared`. A `fill` member has an `existing` value to add to.
    fn value(&mut self, declared: TypeRef, shape: &Shape, value: &mut Value, existing: Option<Value>) -> Result<()> {
        if let (Form::Proxy, Some(owner)) = (shape.form, self.in_rust) {
            return Err(
                self.needs_code(format!("`{}` is built in Rust, which runs the proxy of this value", owner.name))
            );
        }
        if matches!(shape.form, Form::Option | Form::Wrapper | Form::Proxy) {
            return self.value(declared, shape.part(0), value, existing);
        }
        let ty = self.schema.without_nullable(declared);
        match (self.schema.kind(ty), &mut *value) {
            (Kind::Choice(choice), Value::Typed(typed)) => {
                let position = choice.variants.iter().position(|&variant| variant == typed.ty);
                let rules = self.file.entry_of(self.schema, ty).zip(position).and_then(|(entry, at)| entry.own.get(at));
                self.value(typed.ty, rules.map_or(Shape::PLAIN, |rules| &rules.shape), &mut typed.value, None)
            }
            (_, Value::Typed(typed)) if self.is_rust() && !self.schema.is_object(ty) => {
                Err(self.schema.misfit(ty, typed.ty))
            }
            (_, Value::Typed(typed)) => self.value(typed.ty, shape, &mut typed.value, None),
            (Kind::Class(_), Value::Object(values)) => self.object(ty, shape, values, existing),
            (Kind::Array(_) | Kind::List(_), Value::Bytes(_)) if shape.is_implied() && existing.is_none() => Ok(()),
            (&(Kind::Array(item) | Kind::List(item)), Value::List(_) | Value::Bytes(_)) => {
                self.list(item, shape, items_of(std::mem::take(value)), existing).map(|list| *value = list)
            }
            (&Kind::MultiArray(item), Value::List(parts)) if parts.len() == 2 => {
                self.value(self.schema.array(item, 1), Shape::PLAIN, &mut parts[1], None)
            }
            (&Kind::Dictionary(key, item), Value::Map(entries)) => {
                self.map([key, item], shape, std::mem::take(entries).into(), existing).map(|map| *value = map)
            }
            (_, Value::String(text)) if shape.form == Form::Uuid && !is_usual_uuid(text) => {
                let message = format!("`{}` is not a UUID in lower case, with its hyphens", crate::text::clip(text));
                Err(self.needs_code(message))
            }
            (_, Value::Int(number)) => self.number(ty, shape.form, number),
            _ => Ok(()),
        }
    }

    fn number(&self, ty: TypeRef, form: Form, number: &mut i64) -> Result<()> {
        let is_closed = || self.file.entry_of(self.schema, ty).is_some_and(|entry| entry.is_closed);
        match (form, self.schema.kind(ty)) {
            (Form::NonZero, _) if *number == 0 => return Err(Error::new("this number cannot be 0")),
            (Form::Duration, _) if *number < 0 => return Err(Error::new("this duration cannot be negative")),
            (Form::SystemTime, _) if self.in_rust.is_some() => *number = *number & TICKS | UTC,
            (_, Kind::Enum(named)) if is_closed() && named.variants.iter().all(|(_, known)| known != number) => {
                return Err(Error::new(format!("{number} is not a value of `{}`", self.schema.name(ty))));
            }
            _ => {}
        }
        Ok(())
    }

    fn object(&mut self, class: TypeRef, shape: &Shape, values: &mut [Value], existing: Option<Value>) -> Result<()> {
        // A built-in type has its code here.
        let Some(entry) = self.file.entry_of(self.schema, class) else { return Ok(()) };
        if let Some(reason) = &entry.needs_code {
            return Err(self.needs_code(format!("`{}` cannot be built from a schema file: {reason}", entry.name)));
        }
        let (members, outer) = (self.schema.members(class), self.in_rust);
        self.in_rust = outer.or(Some(entry).filter(|entry| entry.is_built_in_rust));
        let mut existing = if let Some(Value::Object(existing)) = existing { existing.into_vec() } else { Vec::new() };
        let no_rules = Rules::default();
        for (index, (member, value)) in members.iter().zip(&mut *values).enumerate() {
            let rules = entry.rules(index, members.len()).unwrap_or(&no_rules);
            // Filling makes the base class anew.
            let is_own = index + entry.own.len() >= members.len();
            let kept = existing.get_mut(index).filter(|_| is_own).map(std::mem::take);
            let shape = if shape.form == Form::Tuple { shape.part(index) } else { &rules.shape };
            let is_left_out = *value == Value::Absent || *value == Value::Null && rules.ignores_null;
            let default = match kept {
                None if is_left_out || rules.fills => self.default_of(class, index, rules),
                kept => Ok(kept),
            };
            let completed = default.and_then(|default| match value {
                _ if is_left_out => {
                    *value = default.unwrap_or_default();
                    Ok(())
                }
                // XML gives null to each reference in a struct that it makes null.
                Value::Null if !member.allow_null => self.item(member.ty, shape, value),
                _ => self.value(member.ty, shape, value, default.filter(|_| rules.fills)),
            });
            completed.map_err(|error| if member.is_own_items { error } else { error.in_member(&member.name) })?;
        }
        self.in_rust = outer;
        name_assets(entry, members, values);
        Ok(())
    }

    fn item(&mut self, ty: TypeRef, shape: &Shape, value: &mut Value) -> Result<()> {
        if *value == Value::Null && self.is_rust() && !shape.is_nullable() {
            return Err(Error::new(format!("expected `{}`, found null", self.schema.name(ty))));
        }
        self.value(ty, shape, value, None)
    }

    fn list(&mut self, ty: TypeRef, shape: &Shape, mut items: Vec<Value>, existing: Option<Value>) -> Result<Value> {
        for (index, item) in items.iter_mut().enumerate() {
            self.item(ty, shape.part(0), item).map_err(|error| error.in_item(index))?;
        }
        match shape.form {
            Form::Array(length) if items.len() != length => {
                return Err(Error::new(format!("expected {length} items, found {}", items.len())));
            }
            Form::HashSet | Form::BTreeSet if self.in_rust.is_some() => {
                self.check_order(ty, shape, items.iter())?;
                items.sort_by_cached_key(|item| self.key(ty, item));
                items.dedup();
            }
            _ => {}
        }
        Ok(Value::List(existing.into_iter().flat_map(items_of).chain(items).collect()))
    }

    fn map(
        &mut self,
        [key_type, value_type]: [TypeRef; 2],
        shape: &Shape,
        mut entries: Vec<(Value, Value)>,
        existing: Option<Value>,
    ) -> Result<Value> {
        let mut seen = HashSet::new();
        for (index, (key, value)) in entries.iter_mut().enumerate() {
            self.item(key_type, shape.part(0), key).map_err(|error| error.in_member("Key").in_item(index))?;
            self.item(value_type, shape.part(1), value).map_err(|error| error.in_member("Value").in_item(index))?;
            if self.is_rust() && !seen.insert(self.key(key_type, key)) {
                return Err(keys::repeated().in_item(index));
            }
        }
        if let Some(Value::Map(existing)) = existing {
            entries.extend(existing.into_iter().filter(|(key, _)| !seen.contains(&self.key(key_type, key))));
        }
        if matches!(shape.form, Form::HashMap | Form::BTreeMap) && self.in_rust.is_some() {
            self.check_order(key_type, shape, entries.iter().map(|(key, _)| key))?;
            entries.sort_by_cached_key(|(key, _)| self.key(key_type, key));
        }
        Ok(Value::Map(entries.into()))
    }

    fn key(&self, ty: TypeRef, value: &Value) -> Vec<u8> {
        Key::new(self.schema, ty, value, Equality::Stored).bytes
    }

    /// Fails unless Rust would store the keys of this collection in the order of [`Self::key`].
    fn check_order<'v>(
        &self,
        ty: TypeRef,
        collection: &Shape,
        mut keys: impl ExactSizeIterator<Item = &'v Value>,
    ) -> Result<()> {
        let is_known = |key| match collection.form {
            Form::HashMap => is_self_contained(key),
            form => self.compares_as_stored(ty, collection.part(0), key, form != Form::HashSet),
        };
        if keys.len() < 2 || keys.all(is_known) {
            return Ok(());
        }
        let name = self.schema.name(ty);
        Err(self.needs_code(format!("only Rust code knows the order in which keys of `{name}` are stored")))
    }

    /// Whether the `Eq` of a key, and if `needs_order` its `Ord`, are the standard library's.
    fn compares_as_stored(&self, declared: TypeRef, shape: &Shape, key: &Value, needs_order: bool) -> bool {
        let ty = self.schema.without_nullable(declared);
        let is_in_order =
            |stored_as: Primitive, number: i64| !needs_order || stored_as != Primitive::UInt64 || number >= 0;
        match (shape.form, self.schema.kind(ty), key) {
            (Form::Wrapper | Form::Proxy, ..) => false,
            (_, _, Value::Null | Value::Bool(_) | Value::Char(_)) => true,
            (Form::Option, ..) => self.compares_as_stored(ty, shape.part(0), key, needs_order),
            (_, _, Value::String(_)) | (_, Kind::Primitive(Primitive::Point), _) => true,
            (_, &Kind::Primitive(primitive), &Value::Int(number)) => {
                primitive.keyword().is_some() && is_in_order(primitive, number)
            }
            (_, Kind::Enum(named), &Value::Int(number)) => {
                let is_known = |entry: &Entry| if needs_order { entry.is_ordered } else { entry.is_closed };
                self.file.entry_of(self.schema, ty).is_some_and(is_known) && is_in_order(named.underlying, number)
            }
            (Form::Tuple, _, Value::Object(parts)) => {
                (self.schema.members(ty).iter().zip(parts).enumerate()).all(|(index, (member, part))| {
                    self.compares_as_stored(member.ty, shape.part(index), part, needs_order)
                })
            }
            _ => false,
        }
    }
}

/// Sets the `external` members, now that those that name them are known.
fn name_assets(entry: &Entry, members: &[Member], values: &mut [Value]) {
    for index in 0..values.len() {
        let Some(rules) = entry.rules(index, members.len()) else { continue };
        let name = match &rules.asset_name {
            None => continue,
            Some(AssetName::Fixed(name)) => Some(name.as_str().into()),
            Some(AssetName::Member(source)) => {
                // A base class may have a member of that name too, so the nearest is meant.
                let named = members.iter().zip(&*values).enumerate().filter(|(_, (member, _))| member.name == *source);
                match named.min_by_key(|(position, _)| position.abs_diff(index)) {
                    Some((_, (_, Value::String(name)))) => Some(name.clone()),
                    _ => None,
                }
            }
        };
        values[index] = match name {
            None if members[index].allow_null => Value::Null,
            name => Value::External(name.unwrap_or_default()),
        };
    }
}

/// Whether Rust would store it as it is.
fn is_usual_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| matches!(byte, b'-' | b'0'..=b'9' | b'a'..=b'f'))
}

fn items_of(list: Value) -> Vec<Value> {
    match list {
        Value::List(items) => items.into(),
        Value::Bytes(bytes) => bytes.iter().map(|&byte| Value::Int(byte.into())).collect(),
        _ => Vec::new(),
    }
}

/// Whether a key sorts by its data alone, and not by the numbers that a schema or a file gave to types and objects.
fn is_self_contained(key: &Value) -> bool {
    match key {
        Value::Typed(_) | Value::Shared(_) => false,
        Value::List(parts) | Value::Object(parts) => parts.iter().all(is_self_contained),
        Value::Map(entries) => entries.iter().all(|(key, value)| is_self_contained(key) && is_self_contained(value)),
        _ => true,
    }
}
