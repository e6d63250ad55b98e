//! Making up a value of any type, so that an [outline](super::outline) gets past a tuple's earlier items.

use std::iter;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::Failure;

type Result<T> = std::result::Result<T, Failure>;
type Names = &'static [&'static str];

/// An enum's first variant may hold the enum.
const MAX_DEPTH: usize = 32;

/// Gives 1, `false`, `None`, an empty collection or the first variant.
#[derive(Clone, Copy, Default)]
pub(super) struct Filler {
    depth: usize,
}

impl Filler {
    fn inner(self) -> Result<Self> {
        if self.depth < MAX_DEPTH { Ok(Self { depth: self.depth + 1 }) } else { Err(Failure::new("")) }
    }
}

impl<'a> Deserializer<'a> for Filler {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u8(1)
    }

    serde::forward_to_deserialize_any!(<V: Visitor<'a>> i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 identifier ignored_any);

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(false)
    }

    fn deserialize_char<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_char('0')
    }

    /// This also parses as a number and as a UUID.
    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(&"0".repeat(32))
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bytes<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bytes(&[])
    }

    fn deserialize_byte_buf<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_none()
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.inner()?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(SeqDeserializer::new(iter::repeat_n(self.inner()?, length)))
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(self, _: &'static str, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(MapDeserializer::new(iter::empty::<(Self, Self)>()))
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &'static str, members: Names, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(members.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &'static str, _: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self.inner()?)
    }
}

impl IntoDeserializer<'_, Failure> for Filler {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> de::EnumAccess<'a> for Filler {
    type Error = Failure;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self)> {
        seed.deserialize(0_u32.into_deserializer()).map(|first| (first, self))
    }
}

impl<'a> de::VariantAccess<'a> for Filler {
    type Error = Failure;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, members: Names, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(members.len(), visitor)
    }
}
