//! `Vec` is C#'s `List<T>`, and boxed slices and arrays are `T[]`. Sets and queues are lists too.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::Arc;

use super::{Codec, Composite, Content, Form, Itself};
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::keys::{Equality, Key};
use crate::walk::{Decoder, Encoder, ValueEncoder, read, write};
use crate::{Error, Result};

/// What differs between the kinds of list.
pub trait Sequence: Sized + 'static {
    /// What it holds.
    type Item;
    /// Whether it is `T[]`, and not `List<T>`.
    const IS_ARRAY: bool = false;
    /// Whether its order changes from run to run.
    const IS_HASHED: bool = false;
    /// The number of items in a blank one.
    const BLANK_LENGTH: usize = 0;

    /// The items in its own order.
    fn items(&self) -> impl Iterator<Item = &Self::Item>;

    /// Makes one.
    fn from_items(items: Vec<Self::Item>) -> Result<Self>;
}

/// An `L` whose items `C` stores.
pub struct ListOf<L, C>(PhantomData<(L, C)>);

impl<L: Sequence<Item = C::Value>, C: Codec> Codec for ListOf<L, C> {
    type Value = L;
    const FORM: Form = Form::Reference;

    fn describe(schema: &Schema) -> TypeRef {
        let item = C::describe(schema);
        if L::IS_ARRAY { schema.array(item, 1) } else { schema.list(item) }
    }

    #[inline(always)]
    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<L> {
        read::list::<C, D>(input, place).and_then(L::from_items)
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(list: &L, out: &mut E, place: Place) -> Result<()> {
        let schema = out.state().schema;
        let item = schema.parts(place.ty)[0].place;
        let write = |value, out: &mut E| C::encode(value, out, item);
        if L::IS_HASHED {
            return write::each(in_fixed_order::<C, _>(list.items(), |&item| item, schema, item)?, out, place, write);
        }
        write::each(list.items(), out, place, write)
    }

    fn blank() -> Result<L> {
        std::iter::repeat_with(C::blank).take(L::BLANK_LENGTH).collect::<Result<_>>().and_then(L::from_items)
    }
}

/// `$encode` lets a list whose items lie in a row write them in bulk.
macro_rules! sequence {
    ([$($generics:tt)*] $ty:ty, $encode:expr, $from_items:expr $(, $constant:item)*) => {
        impl<$($generics)*> Sequence for $ty where Self: 'static {
            type Item = T;
            $($constant)*

            fn items(&self) -> impl Iterator<Item = &T> {
                self.iter()
            }

            #[inline]
            fn from_items(items: Vec<T>) -> Result<Self> {
                $from_items(items)
            }
        }

        impl<$($generics)*> Content for $ty where T: Content {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                Plain::<Self>::describe(schema)
            }

            #[inline]
            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
                Plain::<Self>::decode(input, place)
            }

            #[inline]
            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                $encode(self, out, place)
            }

            fn blank() -> Result<Self> {
                Plain::<Self>::blank()
            }
        }
    };
}

type Plain<L> = ListOf<L, Itself<<L as Sequence>::Item>>;

sequence!([T] Vec<T>, T::encode_items, Ok);
sequence!([T] Box<[T]>, T::encode_items, converted, const IS_ARRAY: bool = true;);
sequence!([T] Arc<[T]>, T::encode_items, converted, const IS_ARRAY: bool = true;);
sequence!(
    [T, const N: usize] [T; N], T::encode_items, exactly, const IS_ARRAY: bool = true;, const BLANK_LENGTH: usize = N;
);
sequence!([T] VecDeque<T>, Plain::<Self>::encode, converted);
sequence!([T: Ord] BTreeSet<T>, Plain::<Self>::encode, collected);
sequence!(
    [T: Eq + Hash, S: BuildHasher + Default + Send + Sync + 'static] HashSet<T, S>,
    Plain::<Self>::encode, collected, const IS_HASHED: bool = true;
);
#[cfg(feature = "indexmap")]
sequence!(
    [T: Eq + Hash, S: BuildHasher + Default + Send + Sync + 'static] indexmap::IndexSet<T, S>,
    Plain::<Self>::encode, collected
);
#[cfg(feature = "smallvec")]
sequence!([T: 'static, A: smallvec::Array<Item = T> + Send + Sync + 'static] smallvec::SmallVec<A>, T::encode_items, collected);

fn converted<T, L: From<Vec<T>>>(items: Vec<T>) -> Result<L> {
    Ok(items.into())
}

fn collected<T, L: FromIterator<T>>(items: Vec<T>) -> Result<L> {
    Ok(items.into_iter().collect())
}

fn exactly<T, const N: usize>(items: Vec<T>) -> Result<[T; N]> {
    items.try_into().map_err(|items: Vec<T>| Error::new(format!("expected {N} items, found {}", items.len())))
}

/// Sorts by what `K` stores for each item's key. A hash map's own order changes from run to run, and a file's must not.
pub(super) fn in_fixed_order<'k, K: Codec, I>(
    items: impl IntoIterator<Item = I>,
    key: impl Fn(&I) -> &'k K::Value,
    schema: &Schema,
    place: Place,
) -> Result<Vec<I>> {
    let mut keyed = Vec::new();
    for item in items {
        let tree = ValueEncoder::tree_of::<K>(key(&item), schema, place)?;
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
        let tree = |item| ValueEncoder::tree_of::<Itself<T>>(item, schema, schema.parts(place.ty)[0].place);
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
