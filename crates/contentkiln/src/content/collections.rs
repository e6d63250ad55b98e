//! `Vec` is C#'s `List<T>`, boxed slices and arrays are `T[]`, and maps are `Dictionary<K, V>`.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use super::{Content, Form, FromValue, ToValue};
use crate::schema::{Schema, TypeRef, Value};
use crate::xnb::{Reader, Writer};
use crate::{Error, Result};

macro_rules! sequence {
    ([$($generics:tt)*] $ty:ty, |$schema:ident, $item:ident| $describe:expr, $blank_length:expr, $from_vec:expr) => {
        impl<T: Content, $($generics)*> Content for $ty {
            const FORM: Form = Form::Reference;

            fn describe($schema: &Schema) -> TypeRef {
                let $item = T::describe($schema);
                $describe
            }

            fn write_raw(&self, out: &mut Writer) -> Result<()> {
                out.write_count(self.len())?;
                T::write_items(self, out)
            }

            #[inline]
            fn read_raw(input: &mut Reader) -> Result<Self> {
                let count = input.read_count()?;
                T::read_items(count, input).and_then($from_vec)
            }

            fn to_value(&self, context: &mut ToValue) -> Result<Value> {
                context.nested(|context| each(self.iter(), |item| item.to_value(context))).map(|items| Value::List(items.into()))
            }

            fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
                let items = match value {
                    Value::List(items) => items,
                    Value::Bytes(bytes) => bytes.iter().map(|&byte| Value::Int(byte.into())).collect(),
                    Value::Absent => vec![Value::Absent; $blank_length].into(),
                    other => return Err(other.unexpected("a list")),
                };
                context.nested(|context| each(items.into_iter(), |item| T::from_value(item, context))).and_then($from_vec)
            }
        }
    };
}

sequence!([] Vec<T>, |schema, item| schema.list(item), 0, Ok);
sequence!([] Box<[T]>, |schema, item| schema.array(item, 1), 0, |items| Ok(items.into()));
sequence!([const N: usize] [T; N], |schema, item| schema.array(item, 1), N, |items| {
    items.try_into().map_err(|items: Vec<T>| Error::new(format!("expected {N} items, found {}", items.len())))
});

/// Converts every item, naming the index of the one that fails.
fn each<I, O>(items: impl ExactSizeIterator<Item = I>, mut convert: impl FnMut(I) -> Result<O>) -> Result<Vec<O>> {
    let mut converted = Vec::with_capacity(items.len());
    for (index, item) in items.enumerate() {
        converted.push(convert(item).map_err(|error| error.in_item(index))?);
    }
    Ok(converted)
}

macro_rules! map {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> Content for $ty {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                schema.dictionary(K::describe(schema), V::describe(schema))
            }

            fn write_raw(&self, out: &mut Writer) -> Result<()> {
                out.write_count(self.len())?;
                out.nested(|out| each(sorted(self.iter()), |(key, value)| out.write(key).and_then(|()| out.write(value))))?;
                Ok(())
            }

            fn read_raw(input: &mut Reader) -> Result<Self> {
                let count = input.read_count()?;
                let mut map = Self::default();
                input.read_each(count, |input| is_new(map.insert(input.read()?, input.read()?)))?;
                Ok(map)
            }

            fn to_value(&self, context: &mut ToValue) -> Result<Value> {
                let entries = context.nested(|context| {
                    each(sorted(self.iter()), |(key, value)| Ok((key.to_value(context)?, value.to_value(context)?)))
                })?;
                Ok(Value::Map(entries.into()))
            }

            fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
                let entries = match value {
                    Value::Map(entries) => entries,
                    Value::Absent => Box::default(),
                    other => return Err(other.unexpected("a dictionary")),
                };
                let mut map = Self::default();
                context.nested(|context| {
                    each(entries.into_iter(), |(key, value)| {
                        let key = K::from_value(key, context).map_err(|error| error.in_member("Key"))?;
                        let value = V::from_value(value, context).map_err(|error| error.in_member("Value"))?;
                        is_new(map.insert(key, value))
                    })
                })?;
                Ok(map)
            }
        }
    };
}

map!([K: Content + Ord, V: Content] BTreeMap<K, V>);
map!([K: Content + Ord + Hash, V: Content, S: BuildHasher + Default + Send + Sync + 'static] HashMap<K, V, S>);

/// A hash map's own order changes from run to run, and a file must not.
fn sorted<'a, K: Ord + 'a, V: 'a>(entries: impl Iterator<Item = (&'a K, &'a V)>) -> std::vec::IntoIter<(&'a K, &'a V)> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|&(key, _)| key);
    entries.into_iter()
}

fn is_new<V>(replaced: Option<V>) -> Result<()> {
    replaced.map_or(Ok(()), |_| Err(Error::new("this key is already in the dictionary")))
}
