//! Maps are C#'s `Dictionary<K, V>`.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use super::collections::{cannot_remove, fill, in_fixed_order};
use super::{Composite, Content, Form};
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
trait Map<K, V>: Default {
    /// Whether it can hold keys that are equal in Rust.
    const MAY_REPEAT: bool = false;

    /// In the order in which they are stored.
    fn entries(&self, schema: &Schema, key: Place) -> Result<Vec<(&K, &V)>>;

    /// Whether the key is new.
    fn add(&mut self, key: K, value: V) -> bool;
}

impl<K, V> Map<K, V> for Pairs<K, V> {
    const MAY_REPEAT: bool = true;

    fn entries(&self, _: &Schema, _: Place) -> Result<Vec<(&K, &V)>> {
        Ok(self.0.iter().map(|(key, value)| (key, value)).collect())
    }

    fn add(&mut self, key: K, value: V) -> bool {
        self.0.push((key, value));
        true
    }
}

impl<K: Ord, V> Map<K, V> for BTreeMap<K, V> {
    fn entries(&self, _: &Schema, _: Place) -> Result<Vec<(&K, &V)>> {
        Ok(self.iter().collect())
    }

    fn add(&mut self, key: K, value: V) -> bool {
        self.insert(key, value).is_none()
    }
}

impl<K: Content + Eq + Hash, V, S: BuildHasher + Default> Map<K, V> for HashMap<K, V, S> {
    fn entries(&self, schema: &Schema, key: Place) -> Result<Vec<(&K, &V)>> {
        in_fixed_order(self, |&(key, _)| key, schema, key)
    }

    fn add(&mut self, key: K, value: V) -> bool {
        self.insert(key, value).is_none()
    }
}

fn stored<K: Content>(key: &K, schema: &Schema, part: &Part, equality: Equality) -> Result<Key> {
    let tree = ValueEncoder::tree_of(key, schema, part.place).map_err(|error| part.blame(error))?;
    Ok(Key::new(schema, part.place.declared, &tree, equality))
}

fn decode<'a, K: Content, V: Content, M: Map<K, V>, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<M> {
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
            let key: K = read::value(input, key_part.place).map_err(|error| key_part.blame(error))?;
            if let Some(equality) = equality {
                keys.insert(stored(&key, schema, key_part, equality)?)?;
            }
            input.entry_value()?;
            let value = read::value(input, value_part.place).map_err(|error| value_part.blame(error))?;
            if map.add(key, value) { Ok(()) } else { Err(keys::repeated()) }
        })
    })?;
    Ok(map)
}

/// Keys that differ in Rust may be stored alike, as times less than a tick apart are. No reader would take that.
fn encode<'a, K: Content, V: Content, M: Map<K, V>, E: Encoder<'a> + ?Sized>(
    map: &M,
    out: &mut E,
    place: Place,
) -> Result<()> {
    let schema = out.state().schema;
    let [key_part, value_part] = schema.parts(place.ty) else { unreachable!("a dictionary has two parts") };
    // Rust's own maps may be for a Rust game, which loads a null key.
    let equality = match out.purpose() {
        Purpose::Source | Purpose::Unpacked | Purpose::Built if M::MAY_REPEAT => Equality::Dotnet,
        _ => Equality::Stored,
    };
    let mut keys = Keys::default();
    write::each(map.entries(schema, key_part.place)?, out, place, |(key, value), out| {
        keys.insert(stored(key, schema, key_part, equality)?)?;
        key.encode(out, key_part.place).map_err(|error| key_part.blame(error))?;
        out.entry_value()?;
        value.encode(out, value_part.place).map_err(|error| value_part.blame(error))
    })
}

macro_rules! map {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> Content for $ty {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                schema.dictionary(K::describe(schema), V::describe(schema))
            }

            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
                decode(input, place)
            }

            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                encode(self, out, place)
            }

            fn blank() -> Result<Self> {
                Ok(Self::default())
            }
        }
    };
    ([$($generics:tt)*] $ty:ty, fillable) => {
        map!([$($generics)*] $ty);

        impl<$($generics)*> Composite for $ty {
            fn fill<'a, D: Decoder<'a> + ?Sized>(&mut self, input: &mut D, place: Place) -> Result<()> {
                fill(self, input, place)
            }

            fn encode_additions<'a, E: Encoder<'a> + ?Sized>(&self, existing: &Self, out: &mut E, place: Place) -> Result<()> {
                if existing.keys().all(|key| self.contains_key(key)) { encode(self, out, place) } else { Err(cannot_remove()) }
            }
        }
    };
}

map!([K: Content, V: Content] Pairs<K, V>);
map!([K: Content + Ord, V: Content] BTreeMap<K, V>, fillable);
map!([K: Content + Eq + Hash, V: Content, S: BuildHasher + Default + Send + Sync + 'static] HashMap<K, V, S>, fillable);
