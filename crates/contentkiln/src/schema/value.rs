//! Data whose type is only known at run time.

use bytemuck::{bytes_of, pod_read_unaligned};

use super::{Primitive, Schema, TypeRef};
use crate::math::Decimal;
use crate::walk::{self, Decoder, Encoder, ValueDecoder, ValueEncoder};
use crate::xml::put_integer;
use crate::{Asset, Blob, Error, Result};

/// Data of some type in a [`Schema`](super::Schema). It does not say which: its place does.
/// Its layout in memory is not promised.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[repr(u64)]
pub enum Value {
    /// A member that the file left out, whose default is for the type's owner to supply.
    #[default]
    Absent,
    /// A null reference or an empty nullable. A nullable that has a value is just that value.
    Null,
    /// A boolean.
    Bool(bool),
    /// Any integer or enum, and the primitives that are stored as one.
    Int(i64),
    /// A 32-bit float.
    Single(f32),
    /// A 64-bit float.
    Double(f64),
    /// A decimal.
    Decimal(Decimal),
    /// A character.
    Char(char),
    /// A string.
    String(Box<str>),
    /// A list or array of bytes, which may also be a [`Value::List`].
    Bytes(Blob),
    /// The items of a list or array, or the components of a vector.
    ///
    /// An array of several dimensions is two lists: its lengths, then its items with the first
    /// index varying fastest.
    List(Box<[Value]>),
    /// The keys and values of a dictionary, in file order.
    Map(Box<[(Value, Value)]>),
    /// One value for each of [`Schema::members`](super::Schema::members).
    Object(Box<[Value]>),
    /// A value whose type differs from the one that its place declares.
    Typed(Box<Typed>),
    /// An index into [`Dynamic::resources`].
    Shared(usize),
    /// The name of another asset, relative to this one and with no extension. May be empty.
    External(Box<str>),
}

impl Value {
    /// Marks a value with its type.
    pub fn typed(ty: TypeRef, value: Self) -> Self {
        Self::Typed(Box::new(Typed { ty, value }))
    }

    /// The type that the value really has in a place of type `declared`, and its data.
    pub fn concrete(&self, declared: TypeRef) -> (TypeRef, &Self) {
        match self {
            Self::Typed(typed) => typed.value.concrete(typed.ty),
            _ => (declared, self),
        }
    }

    /// Any primitive but a string, from [`Primitive::size`] bytes.
    pub(crate) fn from_plain(primitive: Primitive, bytes: &[u8]) -> Self {
        match (primitive, primitive.components()) {
            (Primitive::Boolean, _) => Self::Bool(bytes[0] != 0),
            (Primitive::Single, _) => Self::Single(pod_read_unaligned(bytes)),
            (Primitive::Double, _) => Self::Double(pod_read_unaligned(bytes)),
            (Primitive::Decimal, _) => Self::Decimal(pod_read_unaligned(bytes)),
            (Primitive::Char, _) => Self::Char(char::from_u32(pod_read_unaligned(bytes)).unwrap_or_default()),
            (_, []) => Self::Int(primitive.integer_in(bytes)),
            (_, parts) => Self::List(
                parts.iter().zip(bytes.chunks(4)).map(|(&part, bytes)| Self::from_plain(part, bytes)).collect(),
            ),
        }
    }

    /// The reverse of [`Value::from_plain`].
    pub(crate) fn to_plain(&self, primitive: Primitive, bytes: &mut [u8]) -> Result<()> {
        match (primitive, self) {
            (Primitive::Boolean, Self::Bool(flag)) => bytes[0] = (*flag).into(),
            (Primitive::Single, Self::Single(number)) => bytes.copy_from_slice(bytes_of(number)),
            (Primitive::Double, Self::Double(number)) => bytes.copy_from_slice(bytes_of(number)),
            (Primitive::Decimal, Self::Decimal(number)) => bytes.copy_from_slice(bytes_of(number)),
            (Primitive::Char, Self::Char(character)) => bytes.copy_from_slice(bytes_of(character)),
            (_, Self::Int(number)) if primitive.integer_layout().is_some() => {
                put_integer(bytes, *number);
                if primitive.integer_in(bytes) != *number {
                    return Err(Error::new(format!("{number} is out of range for `{}`", primitive.name())));
                }
            }
            (_, Self::List(parts)) if !parts.is_empty() && parts.len() == primitive.components().len() => {
                for ((part, &kind), bytes) in parts.iter().zip(primitive.components()).zip(bytes.chunks_mut(4)) {
                    part.to_plain(kind, bytes)?;
                }
            }
            _ => return Err(self.unexpected(format_args!("`{}`", primitive.name()))),
        }
        Ok(())
    }

    /// The error for meeting this value where `expected` should be.
    #[cold]
    pub(crate) fn unexpected(&self, expected: impl std::fmt::Display) -> Error {
        let found = match self {
            Self::Absent => "nothing",
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::Single(_) | Self::Double(_) | Self::Decimal(_) => "a number with a fraction",
            Self::Char(_) => "a character",
            Self::String(_) => "a string",
            Self::Bytes(_) | Self::List(_) => "a list",
            Self::Map(_) => "a dictionary",
            Self::Object(_) => "an object",
            Self::Typed(_) => "a value of another type",
            Self::Shared(_) => "a shared object",
            Self::External(_) => "an external reference",
        };
        Error::new(format!("expected {expected}, found {found}"))
    }
}

/// A value with its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    /// The type.
    pub ty: TypeRef,
    /// The data.
    pub value: Value,
}

/// A whole file as dynamic values: the run-time twin of [`Document`](crate::Document).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dynamic {
    /// The asset itself.
    pub root: Typed,
    /// The objects that [`Value::Shared`] points at.
    pub resources: Vec<Typed>,
}

impl Dynamic {
    /// A file of this asset and these shared objects.
    pub fn new(root: Typed, resources: Vec<Typed>) -> Self {
        Self { root, resources }
    }

    /// Turns a Rust value into dynamic ones, describing its types into `schema`.
    pub fn from_asset<A: Asset>(asset: &A, schema: &Schema) -> Result<Self> {
        let mut out = ValueEncoder::new(schema);
        walk::write::asset(asset, &mut out as &mut dyn Encoder).map(|()| out.into_document())
    }

    /// Turns dynamic values that were read as `A`'s type in `schema` into a Rust value.
    pub fn into_asset<A: Asset>(self, schema: &Schema) -> Result<A> {
        walk::read::asset(&mut ValueDecoder::new(schema, &self) as &mut dyn Decoder)
    }
}
