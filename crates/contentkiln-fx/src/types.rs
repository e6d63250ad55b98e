//! HLSL's types. Every value is a flat list of components; a type says how to read that list.

use std::fmt;
use std::rc::Rc;

use crate::syntax::ast::{Modifiers, Name};

/// In the order in which arithmetic promotes them. `half` and `double` are `Float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    /// The low 32 bits of a number, read as this kind of integer.
    pub(crate) fn wrap(self, number: i64) -> f64 {
        if self == Self::Uint { f64::from(number as u32) } else { f64::from(number as i32) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar,
    Vector(usize),
    /// Rows and columns. The components are listed row by row.
    Matrix(usize, usize),
}

impl Shape {
    pub(crate) fn of_length(length: usize) -> Self {
        if length == 1 { Self::Scalar } else { Self::Vector(length) }
    }

    pub(crate) fn rows_and_columns(self) -> (usize, usize) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub(crate) fn size(self) -> usize {
        let (rows, columns) = self.rows_and_columns();
        rows * columns
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    D1,
    D2,
    D2Array,
    D3,
    Cube,
}

impl Dimension {
    pub(crate) fn coordinates(self) -> usize {
        match self {
            Self::D1 => 1,
            Self::D2 => 2,
            Self::D2Array | Self::D3 | Self::Cube => 3,
        }
    }

    /// The coordinates without the index into an array.
    pub(crate) fn axes(self) -> usize {
        self.coordinates() - usize::from(self == Self::D2Array)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Void,
    Numeric(Scalar, Shape),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
    /// The dimension only tells overloads apart.
    Sampler(Option<Dimension>),
    /// With the number of channels that a read gives.
    Texture(Dimension, usize),
    String,
}

/// What one component of a value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Component {
    Number(Scalar),
    Sampler,
    Texture,
}

#[derive(Debug)]
pub(crate) struct Struct {
    pub name: Name,
    /// The struct that it inherits from, whose members come first in `members`.
    pub base: Option<Rc<Struct>>,
    pub members: Vec<Member>,
    pub size: usize,
    /// How many arrays, structs and bases lie within each other, itself included.
    pub depth: usize,
}

impl Struct {
    /// Itself, then its base, and so on.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |derived| derived.base.as_deref())
    }
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: Name,
    pub ty: Type,
    pub semantic: Option<Name>,
    pub modifiers: Modifiers,
}

const SCALAR_NAMES: [(&str, Scalar); 12] = [
    ("float", Scalar::Float),
    ("half", Scalar::Float),
    ("double", Scalar::Float),
    ("min16float", Scalar::Float),
    ("min10float", Scalar::Float),
    ("int", Scalar::Int),
    ("uint", Scalar::Uint),
    ("dword", Scalar::Uint),
    ("min16int", Scalar::Int),
    ("min12int", Scalar::Int),
    ("min16uint", Scalar::Uint),
    ("bool", Scalar::Bool),
];

impl Type {
    pub(crate) const FLOAT: Self = Self::Numeric(Scalar::Float, Shape::Scalar);
    pub(crate) const INT: Self = Self::Numeric(Scalar::Int, Shape::Scalar);
    pub(crate) const UINT: Self = Self::Numeric(Scalar::Uint, Shape::Scalar);
    pub(crate) const BOOL: Self = Self::Numeric(Scalar::Bool, Shape::Scalar);

    pub(crate) fn floats(length: usize) -> Self {
        Self::Numeric(Scalar::Float, Shape::of_length(length))
    }

    pub(crate) fn built_in(name: &str) -> Option<Self> {
        if let Some((texture, texel)) = name.strip_suffix('>').and_then(|name| name.split_once('<')) {
            let Self::Texture(dimension, channels) = Self::built_in(texture)? else { return None };
            return Some(match Self::built_in(texel) {
                Some(Self::Numeric(_, shape)) => Self::Texture(dimension, channels.min(shape.size())),
                _ => Self::Texture(dimension, channels),
            });
        }
        if let Some((size, scalar)) =
            SCALAR_NAMES.iter().find_map(|(base, kind)| name.strip_prefix(base).zip(Some(kind)))
        {
            let count = |digit: u8| usize::from(digit - b'0');
            let shape = match *size.as_bytes() {
                [] => Shape::Scalar,
                [length @ b'1'..=b'4'] => Shape::Vector(count(length)),
                [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => Shape::Matrix(count(rows), count(columns)),
                _ => return None,
            };
            return Some(Self::Numeric(*scalar, shape));
        }
        Some(match name {
            "void" => Self::Void,
            "vector" | "Vector" | "VECTOR" => Self::floats(4),
            "matrix" | "Matrix" | "MATRIX" => Self::Numeric(Scalar::Float, Shape::Matrix(4, 4)),
            "FLOAT" => Self::FLOAT,
            "DWORD" => Self::UINT,
            _ => match &*name.to_ascii_lowercase() {
                "sampler" | "samplerstate" | "samplercomparisonstate" => Self::Sampler(None),
                "sampler1d" => Self::Sampler(Some(Dimension::D1)),
                "sampler2d" => Self::Sampler(Some(Dimension::D2)),
                "sampler3d" => Self::Sampler(Some(Dimension::D3)),
                "samplercube" => Self::Sampler(Some(Dimension::Cube)),
                "texture1d" => Self::Texture(Dimension::D1, 4),
                "texture" | "texture2d" => Self::Texture(Dimension::D2, 4),
                "texture2darray" => Self::Texture(Dimension::D2Array, 4),
                "texture3d" => Self::Texture(Dimension::D3, 4),
                "texturecube" => Self::Texture(Dimension::Cube, 4),
                "string" => Self::String,
                _ => return None,
            },
        })
    }

    /// The number of components. A sampler or a texture is one.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Void | Self::String => 0,
            Self::Numeric(_, shape) => shape.size(),
            Self::Array(element, length) => element.size().saturating_mul(*length),
            Self::Struct(definition) => definition.size,
            Self::Sampler(_) | Self::Texture(..) => 1,
        }
    }

    /// The kind of each component, or `None` if any is not a number.
    pub(crate) fn scalars(&self) -> Option<Vec<Scalar>> {
        match self {
            Self::Numeric(scalar, shape) => Some(vec![*scalar; shape.size()]),
            Self::Array(element, length) => Some(element.scalars()?.repeat(*length)),
            Self::Struct(definition) => {
                let members = definition.members.iter().map(|member| member.ty.scalars());
                Some(members.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    pub(crate) fn components(&self) -> Vec<Component> {
        match self {
            Self::Void | Self::String => Vec::new(),
            Self::Numeric(scalar, shape) => vec![Component::Number(*scalar); shape.size()],
            Self::Array(element, length) => element.components().repeat(*length),
            Self::Struct(definition) => definition.members.iter().flat_map(|member| member.ty.components()).collect(),
            Self::Sampler(_) => vec![Component::Sampler],
            Self::Texture(..) => vec![Component::Texture],
        }
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self, Self::Sampler(_) | Self::Texture(..))
    }

    /// Whether both are structs, and this is `base` or inherits from it.
    pub(crate) fn extends(&self, base: &Self) -> bool {
        matches!((self, base), (Self::Struct(own), Self::Struct(base)) if own.lineage().any(|one| one == &**base))
    }

    /// The kind of its numbers. A type that is not numeric counts as floats.
    pub(crate) fn scalar(&self) -> Scalar {
        if let Self::Numeric(scalar, _) = self { *scalar } else { Scalar::Float }
    }

    /// What is left without any array brackets.
    pub(crate) fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// How many arrays and structs lie within each other.
    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::Array(element, _) => 1 + element.depth(),
            Self::Struct(definition) => definition.depth,
            _ => 0,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Numeric(scalar, shape) => {
                f.write_str(["bool", "int", "uint", "float"][*scalar as usize])?;
                match shape {
                    Shape::Scalar => Ok(()),
                    Shape::Vector(length) => write!(f, "{length}"),
                    Shape::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
                }
            }
            Self::Array(element, length) => write!(f, "{element}[{length}]"),
            Self::Struct(definition) => write!(f, "{}", definition.name),
            Self::Void => f.write_str("void"),
            Self::Sampler(_) => f.write_str("sampler"),
            Self::Texture(..) => f.write_str("texture"),
            Self::String => f.write_str("string"),
        }
    }
}
