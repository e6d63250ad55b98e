//! The types that every format knows without a description.

use super::name::{CORE_LIBRARY, FRAMEWORK};
use super::{TypeName, Value};

macro_rules! primitives {
    ($($name:ident: $namespace:ident, $keyword:expr, $holds:literal;)+) => {
        /// A type with a fixed form in every format. Each variant says which [`Value`] holds it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Primitive {
            $(#[doc = $holds] $name),+
        }

        impl Primitive {
            /// Every primitive.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// The .NET name without its namespace.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),+ }
            }

            /// C#'s keyword, for the types that XML spells that way.
            pub fn keyword(self) -> Option<&'static str> {
                match self { $(Self::$name => $keyword),+ }
            }

            /// The full .NET name.
            pub fn type_name(self) -> TypeName {
                let (namespace, assembly) = match self { $(Self::$name => $namespace),+ };
                TypeName::new(format!("{namespace}.{}", self.name()), Some(assembly))
            }
        }
    };
}

const SYSTEM: (&str, &str) = ("System", CORE_LIBRARY);
const XNA: (&str, &str) = ("Microsoft.Xna.Framework", FRAMEWORK);

primitives! {
    Boolean: SYSTEM, Some("bool"), "A [`Value::Bool`].";
    Byte: SYSTEM, Some("byte"), "A [`Value::Int`].";
    SByte: SYSTEM, Some("sbyte"), "A [`Value::Int`].";
    Int16: SYSTEM, Some("short"), "A [`Value::Int`].";
    UInt16: SYSTEM, Some("ushort"), "A [`Value::Int`].";
    Int32: SYSTEM, Some("int"), "A [`Value::Int`].";
    UInt32: SYSTEM, Some("uint"), "A [`Value::Int`].";
    Int64: SYSTEM, Some("long"), "A [`Value::Int`].";
    UInt64: SYSTEM, Some("ulong"), "A [`Value::Int`] with the same bits.";
    Single: SYSTEM, Some("float"), "A [`Value::Single`].";
    Double: SYSTEM, Some("double"), "A [`Value::Double`].";
    Char: SYSTEM, Some("char"), "A [`Value::Char`].";
    String: SYSTEM, Some("string"), "A [`Value::String`].";
    Decimal: SYSTEM, Some("decimal"), "A [`Value::Decimal`].";
    TimeSpan: SYSTEM, None, "A [`Value::Int`] of ticks.";
    DateTime: SYSTEM, None, "A [`Value::Int`] of ticks, with the kind in its top two bits.";
    Color: XNA, None, "A [`Value::Int`] of `0xAABBGGRR`.";
    Vector2: XNA, None, "A [`Value::List`] of two singles.";
    Vector3: XNA, None, "A [`Value::List`] of three singles.";
    Vector4: XNA, None, "A [`Value::List`] of four singles.";
    Quaternion: XNA, None, "A [`Value::List`] of four singles.";
    Plane: XNA, None, "A [`Value::List`] of four singles.";
    Matrix: XNA, None, "A [`Value::List`] of sixteen singles.";
    Point: XNA, None, "A [`Value::List`] of two integers.";
    Rectangle: XNA, None, "A [`Value::List`] of four integers.";
    CurveKey: XNA, None, "A [`Value::List`] of four singles and the continuity as an integer.";
}

impl Primitive {
    /// That of a matrix.
    pub(crate) const MAX_SIZE: usize = 64;

    /// The bytes that it takes between formats. They are XNB's, but that a character is its 32-bit code.
    #[inline]
    pub(crate) fn size(self) -> usize {
        match self {
            Self::String => 0,
            Self::Boolean => 1,
            Self::Single | Self::Char => 4,
            Self::Double => 8,
            Self::Decimal => 16,
            _ => self.integer_layout().map_or(4 * self.components().len(), |(size, _)| size),
        }
    }

    /// The number in the bytes of a primitive that is held in a [`Value::Int`].
    #[inline]
    pub(crate) fn integer_in(self, bytes: &[u8]) -> i64 {
        let is_negative = matches!((self.integer_layout(), bytes.last()), (Some((_, true)), Some(0x80..)));
        bytes.iter().rfold(-i64::from(is_negative), |number, &byte| number << 8 | i64::from(byte))
    }

    /// The parts of a primitive that is a run of numbers; empty for the others.
    #[inline]
    pub fn components(self) -> &'static [Self] {
        match self {
            Self::Vector2 => &[Self::Single; 2],
            Self::Vector3 => &[Self::Single; 3],
            Self::Vector4 | Self::Quaternion | Self::Plane => &[Self::Single; 4],
            Self::Matrix => &[Self::Single; 16],
            Self::Point => &[Self::Int32; 2],
            Self::Rectangle => &[Self::Int32; 4],
            Self::CurveKey => &[Self::Single, Self::Single, Self::Single, Self::Single, Self::Int32],
            _ => &[],
        }
    }

    /// The size in bytes, and whether there is a sign, of a primitive held in a [`Value::Int`].
    #[inline]
    pub fn integer_layout(self) -> Option<(usize, bool)> {
        Some(match self {
            Self::Byte => (1, false),
            Self::SByte => (1, true),
            Self::UInt16 => (2, false),
            Self::Int16 => (2, true),
            Self::UInt32 | Self::Color => (4, false),
            Self::Int32 => (4, true),
            Self::UInt64 | Self::DateTime => (8, false),
            Self::Int64 | Self::TimeSpan => (8, true),
            _ => return None,
        })
    }

    /// The numbers that a primitive held in a [`Value::Int`] can be.
    #[inline]
    pub fn integer_range(self) -> Option<std::ops::RangeInclusive<i128>> {
        let (size, signed) = self.integer_layout()?;
        let count = 1_i128 << (size * 8);
        Some(if signed { -count / 2..=count / 2 - 1 } else { 0..=count - 1 })
    }

    /// What C# gives a field that nothing has set.
    pub fn zero(self) -> Value {
        if self == Self::String { Value::Null } else { Value::from_plain(self, &[0; Self::MAX_SIZE][..self.size()]) }
    }
}
