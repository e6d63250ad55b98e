//! `Vec` is C#'s `List<T>`, and boxed slices and arrays are `T[]`. Sets and queues are lists too.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use super::{Composite, Content, Form};
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::keys::{Equality, Key};
use crate::walk::{Decoder, Encoder, ValueEncoder, read, write};
use crate::{Error, Result};

macro_rules! sequence {
    ([$($generics:tt)*] $ty:ty, $describe:expr, $blank_length:expr, $encode:expr, $from_vec:expr) => {
        impl<$($generics)*> Content for $ty {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                $describe(schema, T::describe(schema))
            }

            #[inline]
            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
                read::list::<T, D>(input, place).and_then($from_vec)
            }

            #[inline]
            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                $encode(self, out, place)
            }

            fn blank() -> Result<Self> {
                std::iter::repeat_with(T::blank).take($blank_length).collect::<Result<Vec<T>>>().and_then($from_vec)
            }
        }
    };
}

sequence!([T: Content] Vec<T>, Schema::list, 0, T::encode_items, Ok);
sequence!([T: Content] Box<[T]>, array, 0, T::encode_items, |items| Ok(items.into()));
sequence!([T: Content, const N: usize] [T; N], array, N, T::encode_items, exactly);
sequence!([T: Content] VecDeque<T>, Schema::list, 0, write::list, |items| Ok(items.into()));
sequence!([T: Content + Ord] BTreeSet<T>, Schema::list, 0, write::list, |items| Ok(Self::from_iter(items)));
sequence!(
    [T: Content + Eq + Hash, S: BuildHasher + Default + Send + Sync + 'static] HashSet<T, S>,
    Schema::list, 0, encode_sorted, |items| Ok(Self::from_iter(items))
);

fn array(schema: &Schema, item: TypeRef) -> TypeRef {
    schema.array(item, 1)
}

fn exactly<T, const N: usize>(items: Vec<T>) -> Result<[T; N]> {
    items.try_into().map_err(|items: Vec<T>| Error::new(format!("expected {N} items, found {}", items.len())))
}

fn encode_sorted<'a, T: Content, S, E: Encoder<'a> + ?Sized>(
    set: &HashSet<T, S>,
    out: &mut E,
    place: Place,
) -> Result<()> {
    let schema = out.state().schema;
    write::list(in_fixed_order(set, |&item| item, schema, schema.parts(place.ty)[0].place)?, out, place)
}

/// Sorts by what is stored for each item's key. A hash map's own order changes from run to run, and a file's must not.
pub(super) fn in_fixed_order<'k, I, K: Content>(
    items: impl IntoIterator<Item = I>,
    key: impl Fn(&I) -> &'k K,
    schema: &Schema,
    place: Place,
) -> Result<Vec<I>> {
    let mut keyed = Vec::new();
    for item in items {
        let tree = ValueEncoder::tree_of(key(&item), schema, place)?;
        keyed.push((Key::new(schema, place.declared, &tree, Equality::Stored).bytes, item));
    }
    keyed.sort_by(|(left, _), (right, _)| left.cmp(right));
    Ok(keyed.into_iter().map(|(_, item)| item).collect())
}

impl<T: Content> Composite for Vec<T> {
    fn fill<'a, D: Decoder<'a> + ?Sized>(&mut self, input: &mut D, place: Place) -> Result<()> {
        fill(self, input, place)
    }

    fn encode_additions<'a, E: Encoder<'a> + ?Sized>(&self, existing: &Self, out: &mut E, place: Place) -> Result<()> {
        let schema = out.state().schema;
        let tree = |item| ValueEncoder::tree_of(item, schema, schema.parts(place.ty)[0].place);
        match self.split_at_checked(existing.len()) {
            Some((start, added)) if start.iter().map(tree).eq(existing.iter().map(tree)) => {
                T::encode_items(added, out, place)
            }
            _ => Err(cannot_remove()),
        }
    }
}

/// A source adds to what a collection holds, but XNB and saves have all of it.
pub(super) fn fill<'a, C, D: Decoder<'a> + ?Sized>(collection: &mut C, input: &mut D, place: Place) -> Result<()>
where
    C: Content + IntoIterator + Extend<C::Item>,
{
    match C::decode(input, place)? {
        whole if input.purpose().is_whole() => *collection = whole,
        added => collection.extend(added),
    }
    Ok(())
}

pub(super) fn cannot_remove() -> Error {
    Error::new("XML can only add to a `fill` member, but this one lacks items that the owner's `Default` puts in it")
}
