//! Values to browse.

use serde_json::Value as Json;

/// A value, or a branch with more of them. Strings, numbers and `bool` convert into one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tree {
    /// A string.
    Text(String),
    /// A number, `true`, `false` or `null`, as it is written.
    Literal(String),
    /// Values that are known by their positions.
    Items(Vec<Tree>),
    /// Values that are known by their names.
    Members(Vec<(String, Tree)>),
}

impl Tree {
    pub(crate) fn from_json(value: Json) -> Self {
        match value {
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::Items(items.into_iter().map(Self::from_json).collect()),
            Json::Object(members) => {
                Self::Members(members.into_iter().map(|(name, value)| (name, Self::from_json(value))).collect())
            }
            literal => Self::Literal(literal.to_string()),
        }
    }
}

macro_rules! convert {
    ($variant:ident: $($source:ty),+) => {$(
        impl From<$source> for Tree {
            fn from(value: $source) -> Self {
                Self::$variant(value.to_string())
            }
        }
    )+};
}

convert!(Text: &str, &String, String, char);
convert!(Literal: bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, f32, f64);
