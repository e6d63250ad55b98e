//! The intermediate form: one shader, with every call inlined, as operations on up to four scalars.
//!
//! It has no structs or matrices. Each value is defined once and nothing has a side effect, so whatever no output
//! depends on can be left out. That decides which parameters an effect has.
//!
//! An operation says which kind of scalar it takes and gives. Constants and truth values are numbers that serve as
//! any kind, and [`Types`] works out the kind of what a `Select` or a phi passes on.

mod builder;
mod flatten;
mod integers;
#[cfg(test)]
mod listing;
mod liveness;
mod types;

pub(crate) use builder::Builder;
pub(crate) use flatten::flatten;
pub(crate) use integers::integers_as_floats;
#[cfg(test)]
pub(crate) use listing::listing;
pub(crate) use liveness::Liveness;
pub(crate) use types::Types;

use std::rc::Rc;

use crate::diagnostic::{Problem, Span};
use crate::syntax::ast::{BinaryOp, Interpolation};
use crate::types::{Dimension, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Vertex,
    Pixel,
}

impl Stage {
    pub(crate) fn prefix(self) -> &'static str {
        if self == Self::Vertex { "vs" } else { "ps" }
    }
}

#[derive(Clone)]
pub(crate) struct Shader {
    pub stage: Stage,
    pub values: Vec<Value>,
    pub body: Vec<Step>,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<(Varying, [Operand; 4])>,
    pub textures: Vec<TextureUse>,
    /// Why each [`Op::Unsupported`] cannot be computed.
    pub unsupported: Vec<Rc<Problem>>,
    /// Whether the pixel is dropped.
    pub discards: Operand,
}

impl Shader {
    /// Offers every operand, condition and output for a change.
    pub(crate) fn change_operands(&mut self, mut change: impl FnMut(User, &mut [Operand])) {
        fn conditions(steps: &mut [Step], change: &mut impl FnMut(User, &mut [Operand])) {
            for step in steps {
                let (condition, blocks) = match step {
                    Step::Define(_) => continue,
                    Step::Branch { condition, arms, .. } => (condition, &mut arms[..]),
                    Step::Loop { exit, body, .. } => (exit, std::slice::from_mut(body)),
                };
                change(User::Other, std::slice::from_mut(condition));
                blocks.iter_mut().for_each(|block| conditions(block, change));
            }
        }
        for (id, Value { op, operands, .. }) in (0..).zip(&mut self.values) {
            operands.iter_mut().for_each(|operand| change(User::Value(id, *op), operand));
        }
        conditions(&mut self.body, &mut change);
        self.outputs.iter_mut().for_each(|(_, scalars)| change(User::Other, scalars));
        change(User::Other, std::slice::from_mut(&mut self.discards));
    }
}

/// What an operand belongs to.
#[derive(Clone, Copy)]
pub(crate) enum User {
    Value(ValueId, Op),
    Other,
}

/// One scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    /// A float, or an integer with all of its digits, which a colour such as `0xFF336699` needs.
    Constant(f64),
    /// A component of a global that the game sets.
    Uniform {
        global: u32,
        component: u32,
    },
    Value {
        id: ValueId,
        component: u8,
    },
    /// A global sampler or texture. It is passed around while lowering, and is never an operand.
    Object(u32),
}

impl Operand {
    pub(crate) const ZERO: Self = Self::Constant(0.0);
    pub(crate) const ONE: Self = Self::Constant(1.0);

    pub(crate) fn float(value: f32) -> Self {
        Self::Constant(value.into())
    }

    pub(crate) fn constant(self) -> Option<f32> {
        if let Self::Constant(value) = self { Some(value as f32) } else { None }
    }

    /// The value of a constant that is an integer of up to 32 bits.
    pub(crate) fn integer(self) -> Option<i64> {
        let Self::Constant(value) = self else { return None };
        (value.fract() == 0.0 && value.abs() <= f64::from(u32::MAX)).then_some(value as i64)
    }
}

pub(crate) type ValueId = u32;

#[derive(Clone)]
pub(crate) struct Value {
    pub op: Op,
    pub width: usize,
    pub operands: Vec<Vec<Operand>>,
    /// Whether it is known to be the same for all vertices or pixels.
    pub is_uniform: bool,
    /// The operator or call that it came from.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Min,
    Max,
    Clamp,
    Abs,
    Sign,
    Floor,
    Ceil,
    Truncate,
    /// To the nearest even integer.
    Round,
    /// The first operand, negated where the second is negative. Where that is 0, so may the result be.
    WithSign,
    Fract,
    Sqrt,
    InverseSqrt,
    Exp2,
    Log2,
    Pow,
    Sin,
    Cos,
    Asin,
    Acos,
    Atan,
    Atan2,
    Ddx,
    Ddy,
    Less,
    LessEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Not,
    /// Arithmetic, `<`, `<=`, `==`, `!=` or an operation on bits, on this kind of integer.
    Integer(BinaryOp, Scalar),
    IntegerMin(Scalar),
    IntegerMax(Scalar),
    /// The same number as another kind.
    Convert {
        from: Scalar,
        to: Scalar,
    },
    /// The same bits as another kind.
    Reinterpret {
        from: Scalar,
        to: Scalar,
    },
    /// Of a condition that is the same in all components, and two values.
    Select,
    /// The value that the first or the second arm of a [`Step::Branch`] left. Operands as for `Select`.
    Phi,
    /// A variable of a [`Step::Loop`]: its exit condition, its first value and its next.
    LoopPhi,
    Dot,
    /// An index into [`Shader::inputs`].
    Input(usize),
    /// A vector, or a column of a matrix, in a uniform array, at the index that the operand gives.
    Element {
        global: u32,
        column: usize,
    },
    /// With an index into [`Shader::textures`].
    Sample(usize, Lod, Offset),
    /// A texel of this global, at integer coordinates and a mipmap level.
    Load(usize, Offset),
    /// The width, height, depth and number of levels of this global at a mipmap level.
    Size(usize),
    /// With an index into [`Shader::unsupported`]. It is an error only if an output depends on it.
    Unsupported(usize),
}

/// How a mipmap is chosen, and so which operands follow the coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lod {
    Automatic,
    Biased,
    Explicit,
    Gradients,
    /// These two compare each texel with a reference.
    Compare,
    CompareAtLevelZero,
}

/// In texels.
pub(crate) type Offset = [i8; 3];

impl Op {
    /// What an operator comes to on floats, if that is one operation.
    pub(crate) fn on_floats(op: BinaryOp) -> Option<Self> {
        Some(match op {
            BinaryOp::Add => Self::Add,
            BinaryOp::Subtract => Self::Subtract,
            BinaryOp::Multiply => Self::Multiply,
            BinaryOp::Divide => Self::Divide,
            BinaryOp::Less => Self::Less,
            BinaryOp::LessEqual => Self::LessEqual,
            BinaryOp::Equal => Self::Equal,
            BinaryOp::NotEqual => Self::NotEqual,
            _ => return None,
        })
    }

    /// Whether the result is one truth value. As a number it is 0 or 1.
    pub(crate) fn is_test(self) -> bool {
        match self {
            Self::Integer(op, _) => op.is_comparison(),
            Self::Less | Self::LessEqual | Self::Equal | Self::NotEqual | Self::And | Self::Or | Self::Not => true,
            _ => false,
        }
    }

    /// Whether each component depends only on the same component of each operand.
    pub(crate) fn is_componentwise(self) -> bool {
        !matches!(
            self,
            Self::Dot | Self::Input(_) | Self::Element { .. } | Self::Sample(..) | Self::Load(..) | Self::Size(_)
        )
    }

    /// Whether it looks at neighbouring pixels, which must then have taken the same branch.
    pub(crate) fn needs_derivatives(self) -> bool {
        matches!(self, Self::Ddx | Self::Ddy | Self::Sample(_, Lod::Automatic | Lod::Biased | Lod::Compare, _))
    }
}

#[derive(Clone)]
pub(crate) enum Step {
    Define(ValueId),
    Branch {
        condition: Operand,
        arms: [Vec<Step>; 2],
        phis: Vec<ValueId>,
    },
    /// Runs the body, gives the phis their next values, and repeats unless `exit` holds.
    Loop {
        phis: Vec<ValueId>,
        body: Vec<Step>,
        exit: Operand,
    },
}

/// An input or an output, known by its semantic: `TEXCOORD` and 1.
#[derive(Clone, Debug)]
pub(crate) struct Varying {
    /// In capitals, and empty if the source gives none.
    pub usage: String,
    pub index: u32,
    pub scalar: Scalar,
    /// The number of components that it was declared with.
    pub width: usize,
    pub interpolation: Interpolation,
    pub is_centroid: bool,
    pub span: Span,
}

impl Varying {
    /// Whether the rasterizer, and no vertex shader, provides it to a pixel shader.
    pub(crate) fn is_generated(&self) -> bool {
        matches!(&*self.usage, "VPOS" | "VFACE") || self.usage.starts_with("SV_")
    }

    pub(crate) fn is(&self, usage: &str, index: u32) -> bool {
        self.usage == usage && self.index == index
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.usage == other.usage && self.index == other.index
    }
}

impl std::fmt::Display for Varying {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", self.usage, self.index)
    }
}

/// A pair of globals through which a texture is read.
#[derive(Clone, Copy)]
pub(crate) struct TextureUse {
    pub sampler: usize,
    pub texture: Option<usize>,
    pub dimension: Dimension,
    pub span: Span,
}
