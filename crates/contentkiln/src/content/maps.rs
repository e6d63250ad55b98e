//! Maps are C#'s `Dictionary<K, V>`.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use super::collections::{cannot_remove, fill, in_fixed_order};
use super::{Codec, Composite, Content, Form, Itself};
use crate::Result;
use crate::schema::{Part, Place, Schema, TypeRef};
use crate::walk::keys::{self, Equality, Key, Keys};
use crate::walk::{Decoder, Encoder, Items, Purpose, ValueEncoder, read, write};

/// A dictionary that keeps the order of its file, as C#'s does. Rust's own maps are stored sorted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Pairs<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// What differs between the kinds of map.
pub trait Map: Default + 'static {
    /// The type of its keys.
    type Key;
    /// The type of its values.
    type Value;
    /// Whether it can hold keys that are equal in Rust.
    const MAY_REPEAT: bool = false;
    /// Whether its order changes from run to run.
    const IS_HASHED: bool = false;

    /// The entries in its own order.
    fn entries(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;

    /// Whether the key is new.
    fn add(&mut self, key: Self::Key, value: Self::Value) -> bool;
}

impl<K: 'static, V: 'static> Map for Pairs<K, V> {
    type Key = K;
    type Value = V;
    const MAY_REPEAT: bool = true;

    fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    fn add(&mut self, key: K, value: V) -> bool {
        self.0.push((key, value));
        true
    }
}

/// An `M` whose keys `K` stores, and whose values `V` does.
pub struct MapOf<M, K, V>(PhantomData<(M, K, V)>);

type Plain<M> = MapOf<M, Itself<<M as Map>::Key>, Itself<<M as Map>::Value>>;

impl<M: Map<Key = K::Value, Value = V::Value>, K: Codec, V: Codec> Codec for MapOf<M, K, V> {
    type Value = M;
    const FORM: Form = Form::Reference;

    fn describe(schema: &Schema) -> TypeRef {
        schema.dictionary(K::describe(schema), V::describe(schema))
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<M> {
        let schema = input.state().schema;
        let [key_part, value_part] = schema.parts(place.ty) else { unreachable!("a dictionary has two parts") };
        let equality = match input.purpose() {
            _ if !M::MAY_REPEAT => None,
            Purpose::Source | Purpose::Unpacked => Some(Equality::Dotnet),
            _ => Some(Equality::Stored),
        };
        let (mut map, mut keys) = (M::default(), Keys::default());
        read::nested(input, |input| {
            let count = if let Items::Counted(count) = input.begin_list(place, None)? { Some(count) } else { None };
            read::each(input, count, |input| {
                let key = read::value::<K, D>(input, key_part.place).map_err(|error| key_part.blame(error))?;
                if let Some(equality) = equality {
                    keys.insert(stored::<K>(&key, schema, key_part, equality)?)?;
                }
                input.entry_value()?;
                let value = read::value::<V, D>(input, value_part.place).map_err(|error| value_part.blame(error))?;
                if map.add(key, value) { Ok(()) } else { Err(keys::repeated()) }
            })
        })?;
        Ok(map)
    }

    /// Keys that differ in Rust may be stored alike, as times less than a tick apart are. No reader would take that.
    fn encode<'a, E: Encoder<'a> + ?Sized>(map: &M, out: &mut E, place: Place) -> Result<()> {
        let schema = out.state().schema;
        let [key_part, value_part] = schema.parts(place.ty) else { unreachable!("a dictionary has two parts") };
        // Rust's own maps may be for a Rust game, which loads a null key.
        let equality = match out.purpose() {
            Purpose::Source | Purpose::Unpacked | Purpose::Built if M::MAY_REPEAT => Equality::Dotnet,
            _ => Equality::Stored,
        };
        let entries = match M::IS_HASHED {
            true => in_fixed_order::<K, _>(map.entries(), |&(key, _)| key, schema, key_part.place)?,
            false => map.entries().collect(),
        };
        let mut keys = Keys::default();
        write::each(entries, out, place, |(key, value), out| {
            keys.insert(stored::<K>(key, schema, key_part, equality)?)?;
            K::encode(key, out, key_part.place).map_err(|error| key_part.blame(error))?;
            out.entry_value()?;
            V::encode(value, out, value_part.place).map_err(|error| value_part.blame(error))
        })
    }

    fn blank() -> Result<M> {
        Ok(M::default())
    }
}

fn stored<K: Codec>(key: &K::Value, schema: &Schema, part: &Part, equality: Equality) -> Result<Key> {
    let tree = ValueEncoder::tree_of::<K>(key, schema, part.place).map_err(|error| part.blame(error))?;
    Ok(Key::new(schema, part.place.declared, &tree, equality))
}

macro_rules! map {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> Content for $ty where K: Content, V: Content {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                Plain::<Self>::describe(schema)
            }

            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
                Plain::<Self>::decode(input, place)
            }

            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                Plain::<Self>::encode(self, out, place)
            }

            fn blank() -> Result<Self> {
                Ok(Self::default())
            }
        }
    };
    ([$($generics:tt)*] $ty:ty, is_hashed: $is_hashed:literal) => {
        map!([$($generics)*] $ty);

        impl<$($generics)*> Map for $ty where Self: 'static {
            type Key = K;
            type Value = V;
            const IS_HASHED: bool = $is_hashed;

            fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
                self.iter()
            }

            fn add(&mut self, key: K, value: V) -> bool {
                self.insert(key, value).is_none()
            }
        }
    };
}

macro_rules! fillable {
    ([$($generics:tt)*] $ty:ty, is_hashed: $is_hashed:literal) => {
        map!([$($generics)*] $ty, is_hashed: $is_hashed);

        impl<$($generics)*> Composite for $ty where K: Content, V: Content {
            fn fill<'a, D: Decoder<'a> + ?Sized>(&mut self, input: &mut D, place: Place) -> Result<()> {
                fill(self, input, place)
            }

            fn encode_additions<'a, E: Encoder<'a> + ?Sized>(&self, existing: &Self, out: &mut E, place: Place) -> Result<()> {
                if existing.keys().all(|key| self.contains_key(key)) { self.encode(out, place) } else { Err(cannot_remove()) }
            }
        }
    };
}

map!([K, V] Pairs<K, V>);
fillable!([K: Ord, V] BTreeMap<K, V>, is_hashed: false);
fillable!([K: Eq + Hash, V, S: BuildHasher + Default + Send + Sync + 'static] HashMap<K, V, S>, is_hashed: true);
#[cfg(feature = "indexmap")]
map!([K: Eq + Hash, V, S: BuildHasher + Default + Send + Sync + 'static] indexmap::IndexMap<K, V, S>, is_hashed: false);
