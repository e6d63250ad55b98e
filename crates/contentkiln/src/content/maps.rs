//! Maps are C#'s `Dictionary<K, V>`.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use super::collections::{cannot_remove, each, fill};
use super::order::{compare, in_fixed_order};
use super::{Composite, Content, Form, FromValue, ToValue};
use crate::schema::{Schema, TypeRef, Value};
use crate::xnb::{Reader, Writer};
use crate::{Error, Result};

/// A dictionary that keeps the order of its file, as C#'s does. Rust's own maps are stored sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Pairs<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// What differs between the kinds of map.
trait Map<K, V>: Default {
    /// In the order in which they are stored.
    fn entries(&self, schema: &Schema) -> Result<Vec<(&K, &V)>>;

    fn from_entries(entries: Vec<(K, V)>, schema: &Schema) -> Result<Self>;

    /// Fails if C# would call two keys equal that Rust tells apart, such as 0 and -0.
    fn check_for_xnb(&self, _: &Schema) -> Result<()> {
        Ok(())
    }
}

fn repeated_key() -> Error {
    Error::new("this key is already in the dictionary")
}

impl<K: Content, V> Map<K, V> for Pairs<K, V> {
    fn entries(&self, schema: &Schema) -> Result<Vec<(&K, &V)>> {
        super::order::first_repeat(self.0.iter().map(|(key, _)| key), schema)?
            .map_or(Ok(()), |index| Err(repeated_key().in_item(index)))?;
        Ok(self.0.iter().map(|(key, value)| (key, value)).collect())
    }

    fn from_entries(entries: Vec<(K, V)>, schema: &Schema) -> Result<Self> {
        let pairs = Self(entries);
        pairs.entries(schema)?;
        Ok(pairs)
    }

    fn check_for_xnb(&self, schema: &Schema) -> Result<()> {
        let mut context = ToValue::keeping_handles(schema);
        let keys = each(&self.0, |(key, _)| key.to_value(&mut context))?;
        schema.check_keys(schema.of::<K>(), keys.iter())
    }
}

impl<K: Ord, V> Map<K, V> for BTreeMap<K, V> {
    fn entries(&self, _: &Schema) -> Result<Vec<(&K, &V)>> {
        Ok(self.iter().collect())
    }

    fn from_entries(entries: Vec<(K, V)>, _: &Schema) -> Result<Self> {
        let mut map = Self::new();
        each(entries, |(key, value)| map.insert(key, value).map_or(Ok(()), |_| Err(repeated_key())))?;
        Ok(map)
    }
}

impl<K: Content + Eq + Hash, V, S: BuildHasher + Default> Map<K, V> for HashMap<K, V, S> {
    fn entries(&self, schema: &Schema) -> Result<Vec<(&K, &V)>> {
        in_fixed_order(self, |&(key, _)| key, schema)
    }

    fn from_entries(entries: Vec<(K, V)>, _: &Schema) -> Result<Self> {
        let mut map = Self::with_capacity_and_hasher(entries.len(), S::default());
        each(entries, |(key, value)| map.insert(key, value).map_or(Ok(()), |_| Err(repeated_key())))?;
        Ok(map)
    }
}

macro_rules! map {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> Content for $ty {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                schema.dictionary(K::describe(schema), V::describe(schema))
            }

            fn write_raw(&self, out: &mut Writer) -> Result<()> {
                let entries = self.entries(out.schema())?;
                self.check_for_xnb(out.schema())?;
                out.write_count(entries.len())?;
                out.nested(|out| each(entries, |(key, value)| out.write(key).and_then(|()| out.write(value))).map(drop))
            }

            fn read_raw(input: &mut Reader) -> Result<Self> {
                let count = input.read_count()?;
                Self::from_entries(input.read_each(count, |input| Ok((input.read()?, input.read()?)))?, input.schema())
            }

            fn to_value(&self, context: &mut ToValue) -> Result<Value> {
                let entries = self.entries(context.schema)?;
                let entries = context.nested(|context| {
                    each(entries, |(key, value)| Ok((context.member("Key", key)?, context.member("Value", value)?)))
                })?;
                map_of(entries)
            }

            fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
                Self::from_entries(entries_from(value, context)?, context.schema)
            }
        }
    };
    ([$($generics:tt)*] $ty:ty, fillable) => {
        map!([$($generics)*] $ty);

        impl<$($generics)*> Composite for $ty {
            fn fill(&mut self, value: Value, context: &mut FromValue) -> Result<()> {
                fill(self, value, context)
            }

            fn additions(&self, existing: &Self, context: &mut ToValue) -> Result<Value> {
                if existing.keys().all(|key| self.contains_key(key)) { self.to_value(context) } else { Err(cannot_remove()) }
            }
        }
    };
}

map!([K: Content, V: Content] Pairs<K, V>);
map!([K: Content + Ord, V: Content] BTreeMap<K, V>, fillable);
map!([K: Content + Eq + Hash, V: Content, S: BuildHasher + Default + Send + Sync + 'static] HashMap<K, V, S>, fillable);

/// Keys that differ in Rust may be stored alike, as times less than a tick apart are. No reader would take that.
fn map_of(entries: Vec<(Value, Value)>) -> Result<Value> {
    match entries.windows(2).position(|pair| compare(&pair[0].0, &pair[1].0).is_eq()) {
        Some(index) => Err(Error::new("this key is stored the same as the one before it").in_item(index + 1)),
        None => Ok(Value::Map(entries.into())),
    }
}

fn entries_from<K: Content, V: Content>(value: Value, context: &mut FromValue) -> Result<Vec<(K, V)>> {
    let entries = match value {
        Value::Map(entries) => entries,
        Value::Absent => Box::default(),
        other => return Err(other.unexpected("a dictionary")),
    };
    context.nested(|context| {
        each(entries, |(key, value)| {
            let key = K::from_value(key, context).map_err(|error| error.in_member("Key"))?;
            Ok((key, V::from_value(value, context).map_err(|error| error.in_member("Value"))?))
        })
    })
}
