//! What is known of the inside of an [opaque](crate::schema::Kind::Opaque) type. Only the check of saves uses it.

use std::collections::BTreeMap;
use std::fmt;

use super::stock::primitive_label;
use crate::schema::Primitive;

/// The parts by their paths, such as `.drops.0.count`. The whole has the empty path.
pub(crate) type Outline = BTreeMap<String, Part>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Part {
    pub(crate) sort: Sort,
    pub(crate) is_optional: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Sort {
    /// The data decides, or the part could not be reached.
    #[default]
    Any,
    Primitive(Primitive),
    Int128,
    UInt128,
    List,
    Map,
    Enum,
    Tuple(usize),
    /// With its number of members. It has a part for each of their aliases too.
    Struct(usize),
}

impl Sort {
    /// Reads what [`fmt::Display`] writes.
    pub(super) fn parse(word: &str) -> Option<Self> {
        let count = word.rsplit('-').next().and_then(|count| count.parse().ok()).unwrap_or(0);
        let (tuple, members) = (Self::Tuple(count), Self::Struct(count));
        let others = [Self::Any, Self::Int128, Self::UInt128, Self::List, Self::Map, Self::Enum, tuple, members];
        Primitive::ALL.iter().copied().map(Self::Primitive).chain(others).find(|sort| sort.to_string() == word)
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Any => "any",
            Self::Primitive(primitive) => primitive_label(primitive),
            Self::Int128 => "i128",
            Self::UInt128 => "u128",
            Self::List => "list",
            Self::Map => "map",
            Self::Enum => "enum",
            Self::Tuple(count) => return write!(f, "tuple-of-{count}"),
            Self::Struct(count) => return write!(f, "struct-of-{count}"),
        })
    }
}
