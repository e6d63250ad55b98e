//! Data whose type is only known at run time.

use super::TypeRef;
use crate::math::Decimal;
use crate::{Blob, Error};

/// Data of some type in a [`Schema`](super::Schema). It does not say which: its place does.
/// Its layout in memory is not promised.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
// With a tag of one byte, values are moved in unaligned pieces, each of which stalls the processor.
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

    /// An object of a class whose base class has the value `base`.
    #[doc(hidden)]
    pub fn derived(base: Self, own: impl IntoIterator<Item = Self>) -> Self {
        let inherited = match base {
            Self::Object(members) => members,
            items => [items].into(),
        };
        Self::Object(inherited.into_iter().chain(own).collect())
    }

    /// The type that the value really has in a place of type `declared`, and its data.
    pub fn concrete(&self, declared: TypeRef) -> (TypeRef, &Self) {
        match self {
            Self::Typed(typed) => typed.value.concrete(typed.ty),
            _ => (declared, self),
        }
    }

    /// The error for meeting this value where `expected` should be.
    #[cold]
    pub(crate) fn unexpected(&self, expected: impl std::fmt::Display) -> Error {
        let found = match self {
            Self::Absent => "nothing",
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "a whole number",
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
}
