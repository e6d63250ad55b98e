//! `Vec` is C#'s `List<T>`, and boxed slices and arrays are `T[]`. Sets and queues are lists too.

use std::any::Any;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::order::in_fixed_order;
use super::{Composite, Content, Form, FromValue, ToValue};
use crate::schema::{Schema, TypeRef, Value};
use crate::xml::direct::{Direct, Listed};
use crate::xnb::{Reader, Writer};
use crate::{Error, Result};

/// `$write` and `$convert` get the collection, and a writer or a context.
macro_rules! sequence {
    (
        [$($generics:tt)*] $ty:ty, |$schema:ident, $item:ident| $describe:expr, $blank_length:expr,
        $write:expr, $convert:expr, $from_vec:expr
    ) => {
        impl<$($generics)*> Content for $ty {
            const FORM: Form = Form::Reference;
            const LISTED: Listed = Listed::InElement;

            fn describe($schema: &Schema) -> TypeRef {
                let $item = T::describe($schema);
                $describe
            }

            fn write_raw(&self, out: &mut Writer) -> Result<()> {
                out.write_count(self.len())?;
                $write(self, out)
            }

            #[inline]
            fn read_raw(input: &mut Reader) -> Result<Self> {
                let count = input.read_count()?;
                T::read_items(count, input).and_then($from_vec)
            }

            #[inline]
            fn read_xml(input: &mut Direct, items: &str) -> Option<Self> {
                input.list::<T>(items).map(Result::<_>::Ok)?.and_then($from_vec).ok()
            }

            fn to_value(&self, context: &mut ToValue) -> Result<Value> {
                $convert(self, context)
            }

            #[inline]
            fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
                items_from::<T>(value, $blank_length, context).and_then($from_vec)
            }
        }
    };
}

sequence!([T: Content] Vec<T>, |schema, item| schema.list(item), 0, T::write_items, T::items_to_value, Ok);
sequence!(
    [T: Content] Box<[T]>, |schema, item| schema.array(item, 1), 0,
    T::write_items, T::items_to_value, |items| Ok(items.into())
);
sequence!(
    [T: Content, const N: usize] [T; N], |schema, item| schema.array(item, 1), N,
    T::write_items, T::items_to_value, exactly
);
sequence!(
    [T: Content] VecDeque<T>, |schema, item| schema.list(item), 0,
    write_each, list_of, |items| Ok(items.into())
);
sequence!(
    [T: Content + Ord] BTreeSet<T>, |schema, item| schema.list(item), 0,
    write_each, list_of, |items| Ok(Self::from_iter(items))
);
sequence!(
    [T: Content + Eq + Hash, S: BuildHasher + Default + Send + Sync + 'static] HashSet<T, S>,
    |schema, item| schema.list(item), 0,
    |set, out: &mut Writer| write_each(in_fixed_order(set, |&item: &&T| item, out.schema())?, out),
    |set, context: &mut ToValue| list_of(in_fixed_order(set, |&item: &&T| item, context.schema)?, context),
    |items| Ok(Self::from_iter(items))
);

fn exactly<T, const N: usize>(items: Vec<T>) -> Result<[T; N]> {
    items.try_into().map_err(|items: Vec<T>| Error::new(format!("expected {N} items, found {}", items.len())))
}

pub(super) fn write_each<'a, T: Content>(items: impl IntoIterator<Item = &'a T>, out: &mut Writer) -> Result<()> {
    out.nested(|out| each(items, |item| item.write_member(out)).map(drop))
}

pub(super) fn list_of<'a, T: Content>(items: impl IntoIterator<Item = &'a T>, context: &mut ToValue) -> Result<Value> {
    context.nested(|context| each(items, |item| item.to_value(context))).map(|items| Value::List(items.into()))
}

#[inline]
fn items_from<T: Content>(value: Value, blank_length: usize, context: &mut FromValue) -> Result<Vec<T>> {
    let items = match value {
        Value::List(items) => items,
        Value::Bytes(bytes) => match (Box::new(bytes.into_vec()) as Box<dyn Any>).downcast::<Vec<T>>() {
            Ok(bytes) => return Ok(*bytes),
            Err(bytes) => {
                bytes.downcast_ref::<Vec<u8>>().into_iter().flatten().map(|&byte| Value::Int(byte.into())).collect()
            }
        },
        Value::Absent => vec![Value::Absent; blank_length].into(),
        other => return Err(other.unexpected("a list")),
    };
    context.nested(|context| each(items, |item| T::from_value(item, context)))
}

/// Converts every item, naming the index of the one that fails.
#[inline]
pub(super) fn each<I, O>(
    items: impl IntoIterator<Item = I>,
    mut convert: impl FnMut(I) -> Result<O>,
) -> Result<Vec<O>> {
    let items = items.into_iter();
    let mut converted = Vec::with_capacity(items.size_hint().0);
    for (index, item) in items.enumerate() {
        converted.push(convert(item).map_err(|error| error.in_item(index))?);
    }
    Ok(converted)
}

impl<T: Content> Composite for Vec<T> {
    fn fill(&mut self, value: Value, context: &mut FromValue) -> Result<()> {
        fill(self, value, context)
    }

    fn additions(&self, existing: &Self, context: &mut ToValue) -> Result<Value> {
        let plain = &mut ToValue::keeping_handles(context.schema);
        match self.split_at_checked(existing.len()) {
            Some((start, added)) if list_of(start, plain)? == list_of(existing, plain)? => list_of(added, context),
            _ => Err(cannot_remove()),
        }
    }
}

/// XML adds to what a collection holds, but a save has all of it.
pub(super) fn fill<C>(collection: &mut C, value: Value, context: &mut FromValue) -> Result<()>
where
    C: Content + IntoIterator + Extend<C::Item>,
{
    match C::from_value(value, context)? {
        whole if context.is_save => *collection = whole,
        added => collection.extend(added),
    }
    Ok(())
}

pub(super) fn cannot_remove() -> Error {
    Error::new("XML can only add to a `fill` member, but this one lacks items that the owner's `Default` puts in it")
}
