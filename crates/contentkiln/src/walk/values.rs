//! A tree of [`Value`]s as one more format.

use std::borrow::Cow;

use super::{Decoder, Encoder, Items, Leaf, Purpose, ReadState, WriteState};
use crate::content::Codec;
use crate::schema::{Dynamic, Framing, Holds, Kind, Member, Part, Place, Primitive, Schema, TypeRef, Typed, Value};
use crate::{Error, Location, Result};

pub(crate) struct ValueDecoder<'s, 'v> {
    state: ReadState<'s>,
    document: Option<&'v Dynamic>,
    /// The value that was moved to last, and the type that it has as a root or a shared object.
    value: &'v Value,
    own_type: Option<TypeRef>,
    ty: TypeRef,
    /// The objects and lists that are open, each with the level at which it ends and the parts that were taken.
    owners: Vec<(&'v Value, usize, usize)>,
    level: usize,
}

impl<'s, 'v> ValueDecoder<'s, 'v> {
    pub(crate) fn new(schema: &'s Schema, document: &'v Dynamic) -> Self {
        Self { document: Some(document), ..Self::for_part(schema, &document.root.value) }
    }

    /// Starts at `value`, which is a part of some other file.
    pub(crate) fn for_part(schema: &'s Schema, value: &'v Value) -> Self {
        let mut state = ReadState::new(schema, 0);
        state.has_numbered_objects = true;
        Self { state, document: None, value, own_type: None, ty: Place::BARE.ty, owners: Vec::new(), level: 0 }
    }

    fn unexpected(&self) -> Error {
        self.value.unexpected(format_args!("`{}`", self.state.schema.name(self.ty)))
    }

    fn next_part(&mut self) {
        let Some((owner, _, taken)) = self.owners.last_mut() else { return };
        let part = match owner {
            Value::Object(parts) | Value::List(parts) => parts.get(*taken),
            Value::Map(entries) => entries.get(*taken / 2).map(|(key, value)| [key, value][*taken % 2]),
            _ => None,
        };
        *taken += 1;
        self.value = part.unwrap_or(&Value::Absent);
    }
}

impl<'s> Decoder<'s> for ValueDecoder<'s, '_> {
    fn state(&mut self) -> &mut ReadState<'s> {
        &mut self.state
    }

    fn purpose(&self) -> Purpose {
        Purpose::Values
    }

    fn standalone(&mut self, key: Option<usize>) -> Result<()> {
        let found = self.document.and_then(|document| match key {
            Some(index) => document.resources.get(index),
            None => Some(&document.root),
        });
        let Typed { ty, value } = found.ok_or_else(|| Error::new("a shared object is missing"))?;
        (self.value, self.own_type) = (value, Some(*ty));
        Ok(())
    }

    fn open(&mut self, place: Place) -> Result<Option<TypeRef>> {
        // A Rust type takes any values of its shape, such as those of the C# class that it mirrors.
        let own_type = self.own_type.take().filter(|_| place.is_open() || !place.is_exact);
        let (ty, value) = self.value.concrete(own_type.unwrap_or(place.ty));
        (self.ty, self.value) = (self.state.schema.without_nullable(ty), value);
        self.level += 1;
        Ok(Some(self.ty).filter(|_| !matches!(value, Value::Null)))
    }

    fn close(&mut self) -> Result<()> {
        self.owners.pop_if(|&mut (_, level, _)| level == self.level);
        self.level -= 1;
        Ok(())
    }

    fn plain(&mut self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        self.value.to_plain(primitive, bytes)
    }

    fn number(&mut self, ty: TypeRef, bytes: &mut [u8]) -> Result<()> {
        self.value.to_plain(self.state.schema.named_numbers(ty).underlying, bytes)
    }

    fn text(&mut self) -> Result<Cow<'s, str>> {
        match self.value {
            Value::String(text) | Value::External(text) => Ok(text.to_string().into()),
            _ => Err(self.unexpected()),
        }
    }

    fn shared(&mut self, _: TypeRef) -> Result<usize> {
        if let Value::Shared(index) = self.value { Ok(*index) } else { Err(self.unexpected()) }
    }

    fn begin_object(&mut self, class: TypeRef) -> Result<()> {
        match (self.value, self.state.schema.kind(class)) {
            (Value::Object(_), Kind::Class(_)) | (Value::List(_), Kind::MultiArray(_)) => {}
            _ => return Err(self.unexpected()),
        }
        self.owners.push((self.value, self.level, 0));
        Ok(())
    }

    fn member(&mut self, _: &'s Member) -> Result<bool> {
        self.next_part();
        Ok(!matches!(self.value, Value::Absent))
    }

    fn begin_list(&mut self, _: Place, item: Option<Place>) -> Result<Items<'_>> {
        let count = match (self.value, item) {
            (Value::Bytes(bytes), Some(item)) if item.packable() == Some(Primitive::Byte) => {
                return Ok(Items::Packed(bytes.len(), bytes));
            }
            (Value::List(items), Some(_)) => items.len(),
            (Value::Map(entries), None) => entries.len(),
            _ => return Err(self.unexpected()),
        };
        self.owners.push((self.value, self.level, 0));
        Ok(Items::Counted(count))
    }

    fn next_item(&mut self) -> Result<bool> {
        self.next_part();
        Ok(true)
    }

    fn entry_value(&mut self) -> Result<()> {
        self.next_item().map(drop)
    }

    fn offset(&self) -> usize {
        0
    }

    fn location(&self, _: usize) -> Option<Location> {
        None
    }
}

pub(crate) struct ValueEncoder<'s> {
    state: WriteState<'s>,
    /// The root and the shared objects, then the parts of each value that is open.
    values: Vec<Value>,
    /// Where the parts of each open value start.
    starts: Vec<usize>,
    /// What the root and each shared object are declared as.
    declared: Vec<TypeRef>,
    size: usize,
}

impl<'s> ValueEncoder<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        Self { state: WriteState::new(schema), values: Vec::new(), starts: Vec::new(), declared: Vec::new(), size: 0 }
    }

    /// Takes one value, which is a part of some other file.
    pub(crate) fn for_part(schema: &'s Schema) -> Self {
        let mut out = Self::new(schema);
        out.state.keeps_handles = true;
        out
    }

    /// The tree of a Rust value that is a part of some file.
    pub(crate) fn tree_of<C: Codec>(value: &C::Value, schema: &'s Schema, place: Place) -> Result<Value> {
        let mut out = Self::for_part(schema);
        C::encode(value, &mut out as &mut dyn Encoder, place).map(|()| out.into_value())
    }

    pub(crate) fn into_value(mut self) -> Value {
        self.values.pop().unwrap_or_default()
    }

    pub(crate) fn into_document(self) -> Dynamic {
        // A choice stays one, as Rust expects it.
        let typed = |(ty, value)| match value {
            Value::Typed(typed) if self.state.schema.place(ty).holds != Holds::Choice => *typed,
            value => Typed { ty, value },
        };
        let mut resources: Vec<_> = self.declared.into_iter().zip(self.values).map(typed).collect();
        Dynamic::new(resources.remove(0), resources)
    }

    fn put(&mut self, place: Place, value: Value) {
        self.size += size_of::<Value>();
        let is_declared = place.ty == place.declared || matches!(value, Value::Null);
        self.values.push(if is_declared { value } else { Value::typed(place.ty, value) });
    }

    fn begin(&mut self) -> Result<usize> {
        self.starts.push(self.values.len());
        Ok(self.values.len())
    }

    fn end(&mut self, start: usize) -> Vec<Value> {
        self.starts.pop();
        self.values.split_off(start)
    }
}

impl<'s> Encoder<'s> for ValueEncoder<'s> {
    fn state(&mut self) -> &mut WriteState<'s> {
        &mut self.state
    }

    fn purpose(&self) -> Purpose {
        Purpose::Values
    }

    fn size(&self) -> usize {
        self.size
    }

    fn standalone(&mut self, _: Option<usize>, declared: TypeRef) -> Result<()> {
        self.declared.push(declared);
        Ok(())
    }

    fn leaf(&mut self, place: Place, leaf: Leaf) -> Result<()> {
        self.size += match leaf {
            Leaf::Text(text) | Leaf::External(text) => text.len(),
            Leaf::Plain(primitive, _) => size_of::<Value>() * primitive.components().len(),
            _ => 0,
        };
        let value = match leaf {
            Leaf::Null => Value::Null,
            Leaf::Plain(primitive, bytes) => Value::from_plain(primitive, bytes),
            Leaf::Number(bytes) => Value::from_plain(self.state.schema.named_numbers(place.ty).underlying, bytes),
            Leaf::Text(text) => Value::String(text.into()),
            Leaf::External(name) => Value::External(name.into()),
            Leaf::Shared(number) => Value::Shared(number),
        };
        self.put(place, value);
        Ok(())
    }

    fn packed(&mut self, place: Place, item: Primitive, count: usize, bytes: &[u8]) -> Result<bool> {
        let is_bytes = item == Primitive::Byte && place.framing != Framing::Uncounted;
        if is_bytes {
            self.size += count;
            self.put(place, Value::Bytes(bytes.to_vec().into()));
        }
        Ok(is_bytes)
    }

    fn begin_object(&mut self, _: Place) -> Result<usize> {
        self.begin()
    }

    fn member(&mut self, part: &'s Part) -> Result<()> {
        self.values.resize(self.starts.last().unwrap_or(&0) + part.index, Value::Absent);
        Ok(())
    }

    fn end_object(&mut self, place: Place, start: usize) -> Result<()> {
        let schema = self.state.schema;
        self.values.resize(start + schema.parts(place.ty).len(), Value::Absent);
        let parts = self.end(start).into();
        self.put(
            place,
            if let Kind::Class(_) = schema.kind(place.ty) { Value::Object(parts) } else { Value::List(parts) },
        );
        Ok(())
    }

    fn begin_list(&mut self, _: Place) -> Result<usize> {
        self.begin()
    }

    fn end_list(&mut self, place: Place, start: usize, _: usize) -> Result<()> {
        let mut items = self.end(start).into_iter();
        let value = match self.state.schema.kind(place.ty) {
            Kind::Dictionary(..) => Value::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect()),
            _ => Value::List(items.collect()),
        };
        self.put(place, value);
        Ok(())
    }
}
