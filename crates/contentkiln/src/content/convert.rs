//! Between Rust values and dynamic ones.

use std::any::TypeId;
use std::collections::{HashMap, VecDeque};

use super::{Asset, Composite, Content, Object, Objects, Shared, shared_as_two_types};
use crate::schema::{Dynamic, Schema, TypeRef, Typed, Value};
use crate::{Error, Result, nesting};

type ConvertObject = fn(&Objects, usize, &mut ToValue) -> Result<Typed>;
type MakeObject = fn(Value, &mut FromValue) -> Result<Object>;

/// The state of one conversion to dynamic values.
pub struct ToValue<'s> {
    /// Describes the values' types.
    pub schema: &'s Schema,
    depth: usize,
    /// Whether handles stand for themselves, as they do inside a file that is already dynamic.
    keeps_handles: bool,
    /// A save holds the whole of a `fill` member.
    is_save: bool,
    numbers: HashMap<usize, usize>,
    pending: VecDeque<(usize, ConvertObject)>,
}

impl<'s> ToValue<'s> {
    pub(crate) fn keeping_handles(schema: &'s Schema) -> Self {
        Self {
            schema,
            depth: 0,
            keeps_handles: true,
            is_save: false,
            numbers: HashMap::new(),
            pending: VecDeque::new(),
        }
    }

    /// Converts one level further in.
    pub fn nested<T>(&mut self, convert: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        nesting::deeper(self, |this| &mut this.depth, convert)
    }

    /// Converts a member.
    pub fn member<T: Content>(&mut self, name: &str, value: &T) -> Result<Value> {
        value.to_value(self).map_err(|error| error.in_member(name))
    }

    /// Converts a `fill` member, to which the owner's `Default` gives the value `existing`.
    pub fn additions<T: Composite>(&mut self, name: &str, value: &T, existing: &T) -> Result<Value> {
        let converted = if self.is_save { value.to_value(self) } else { value.additions(existing, self) };
        converted.map_err(|error| error.in_member(name))
    }

    /// Marks `data` as the variant at `position` of the choice `T`.
    pub fn variant<T: Content>(&self, position: usize, data: Value) -> Value {
        Value::typed(self.schema.variants(self.schema.of::<T>())[position], data)
    }

    pub(super) fn share<T: Content>(&mut self, handle: Shared<T>) -> usize {
        if self.keeps_handles {
            return handle.index();
        }
        let next = self.numbers.len();
        *self.numbers.entry(handle.index()).or_insert_with(|| {
            self.pending
                .push_back((handle.index(), |objects, index, context| context.typed(objects.require::<T>(index)?)));
            next
        })
    }

    fn typed<T: Content>(&mut self, value: &T) -> Result<Typed> {
        Ok(Typed { ty: self.schema.of::<T>(), value: value.to_value(self)? })
    }
}

/// The state of one conversion from dynamic values.
pub struct FromValue<'s> {
    /// Describes the values' types.
    pub schema: &'s Schema,
    depth: usize,
    pub(super) is_save: bool,
    claimed: HashMap<usize, TypeId>,
    pending: VecDeque<(usize, MakeObject)>,
}

impl<'s> FromValue<'s> {
    pub(crate) fn new(schema: &'s Schema) -> Self {
        Self { schema, depth: 0, is_save: false, claimed: HashMap::new(), pending: VecDeque::new() }
    }

    /// Converts one level further in.
    pub fn nested<T>(&mut self, convert: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        nesting::deeper(self, |this| &mut this.depth, convert)
    }

    /// Whether this is an object from a save that is older than some of its members.
    #[inline]
    pub fn lacks_members(&self, value: &Value) -> bool {
        match value {
            Value::Object(members) => self.is_save && members.iter().any(|member| matches!(member, Value::Absent)),
            _ => matches!(value, Value::Absent),
        }
    }

    /// Which variant of the choice `T` a value is, and its data.
    pub fn variant<T: Content>(&mut self, value: Value) -> Result<(usize, Value)> {
        let ty = self.schema.of::<T>();
        let variants = self.schema.variants(ty);
        match value {
            Value::Typed(typed) if let Some(position) = variants.iter().position(|&variant| variant == typed.ty) => {
                Ok((position, typed.value))
            }
            Value::Absent => Err(no_blank_value()),
            other => Err(self.unexpected(ty, &other)),
        }
    }

    fn unexpected(&self, ty: TypeRef, value: &Value) -> Error {
        value.unexpected(format_args!("`{}`", self.schema.name(ty)))
    }

    /// Makes the shared objects that `root` leads to, one after another, and joins them with it.
    pub(crate) fn assemble<A: Asset>(mut self, root: A::Root, mut resources: Vec<Typed>) -> Result<A> {
        let mut objects = Objects(resources.iter().map(|_| None).collect());
        while let Some((index, make)) = self.pending.pop_front() {
            let resource = resources.get_mut(index).ok_or_else(|| Error::new("a shared object is missing"))?;
            let object = make(std::mem::take(&mut resource.value), &mut self);
            objects.0[index] = Some(object.map_err(|error| error.in_resource(index))?);
        }
        A::assemble(root, objects)
    }

    pub(super) fn claim<T: Content>(&mut self, index: usize) -> Result<Shared<T>> {
        match self.claimed.insert(index, TypeId::of::<T>()) {
            None => self.pending.push_back((index, |value, context| Ok(Box::new(T::from_value(value, context)?)))),
            Some(earlier) if earlier == TypeId::of::<T>() => {}
            Some(_) => return Err(shared_as_two_types::<T>(index)),
        }
        Ok(Shared::at(index))
    }
}

/// The error for a missing member that cannot be made up, because it would have to choose an object or a type.
pub(super) fn no_blank_value() -> Error {
    Error::new("this member is missing, and its type has no blank value")
        .with_hint("make it an `Option`, or give it a value in a migration")
}

/// Hands out the members of an object in order.
pub struct Members(std::vec::IntoIter<Value>);

impl Members {
    /// Opens a value of the class `T`. An absent one has only absent members.
    #[inline]
    pub fn of<T: Content>(value: Value, context: &FromValue) -> Result<Self> {
        match value {
            Value::Object(members) => Ok(Self(members.into_iter())),
            Value::Absent => Ok(Self(Default::default())),
            other => Err(context.unexpected(context.schema.of::<T>(), &other)),
        }
    }

    /// The next member's value.
    #[inline]
    pub fn take(&mut self) -> Value {
        self.0.next().unwrap_or_default()
    }

    /// Whether the file has the next member. If not, it is passed over.
    #[inline]
    pub fn has_next(&mut self) -> bool {
        let is_absent = matches!(self.0.as_slice(), [] | [Value::Absent, ..]);
        if is_absent {
            self.0.next();
        }
        !is_absent
    }

    /// Converts all but the last `own_count` members, which are those of the base class.
    pub fn base<T: Composite>(&mut self, own_count: usize, context: &mut FromValue) -> Result<T> {
        let count = self.0.len().saturating_sub(own_count);
        let value = match count {
            0 => Value::Absent,
            _ if T::IS_CLASS => Value::Object(self.0.by_ref().take(count).collect()),
            _ => self.take(),
        };
        T::from_value(value, context)
    }

    /// Fills `existing` from the next member.
    pub fn fill<T: Composite>(&mut self, name: &str, existing: &mut T, context: &mut FromValue) -> Result<()> {
        if !self.has_next() {
            return Ok(());
        }
        existing.fill(self.take(), context).map_err(|error| error.in_member(name))
    }

    /// Converts the next member.
    #[inline]
    pub fn convert<T: Content>(&mut self, name: &str, context: &mut FromValue) -> Result<T> {
        T::from_value(self.take(), context).map_err(|error| error.in_member(name))
    }
}

impl Dynamic {
    /// Turns a Rust value into dynamic ones, describing its types into `schema`.
    pub fn from_asset<A: Asset>(asset: &A, schema: &Schema) -> Result<Self> {
        Self::convert(asset, schema, false)
    }

    pub(crate) fn convert<A: Asset>(asset: &A, schema: &Schema, is_save: bool) -> Result<Self> {
        let (root, objects) = asset.parts();
        let mut context = ToValue { keeps_handles: false, is_save, ..ToValue::keeping_handles(schema) };
        let root = context.typed(root)?;
        let mut resources = Vec::new();
        while let Some((index, convert)) = context.pending.pop_front() {
            resources.push(convert(objects, index, &mut context).map_err(|error| error.in_resource(resources.len()))?);
        }
        Ok(Self { root, resources })
    }

    /// Turns dynamic values that were read as `A`'s type in `schema` into a Rust value.
    pub fn into_asset<A: Asset>(self, schema: &Schema) -> Result<A> {
        self.make(schema, false)
    }

    pub(crate) fn make<A: Asset>(self, schema: &Schema, is_save: bool) -> Result<A> {
        let mut context = FromValue { is_save, ..FromValue::new(schema) };
        let root = A::Root::from_value(self.root.value, &mut context)?;
        context.assemble(root, self.resources)
    }
}
