//! A checked effect: names are resolved, overloads chosen and conversions explicit.

use std::rc::Rc;

use super::intrinsics::Intrinsic;
use crate::diagnostic::{Problem, Span};
use crate::ir::{Offset, Stage};
use crate::syntax::ast::{BinaryOp, Bindings, Modifiers, Name, UnaryOp};
use crate::types::{Component, Dimension, Type};

#[derive(Default)]
pub(crate) struct Program {
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// In the order in which passes first use them, the pixel shader of each pass first.
    pub entries: Vec<Entry>,
    pub techniques: Vec<Technique>,
    /// Components for temporaries of the expressions outside functions.
    pub frame_size: usize,
}

pub(crate) struct Global {
    pub name: Name,
    pub ty: Type,
    /// Whether the game sets it. Its initializer is then only a default.
    pub is_uniform: bool,
    pub initializer: Option<Expr>,
    pub bindings: Bindings,
    pub annotations: Vec<Annotation>,
    /// Whether it was declared as `texture`, which may be of any dimension.
    pub is_any_texture: bool,
    /// For a string.
    pub text: String,
    /// For a sampler, the texture that it names and its other states.
    pub texture: Option<Name>,
    pub states: Vec<Setting>,
}

impl Global {
    /// A `static` variable that starts at zero.
    pub(super) fn plain(name: &Name, ty: Type) -> Self {
        let (is_uniform, initializer, bindings, annotations, is_any_texture, text, texture, states) =
            Default::default();
        Self {
            name: name.clone(),
            ty,
            is_uniform,
            initializer,
            bindings,
            annotations,
            is_any_texture,
            text,
            texture,
            states,
        }
    }
}

pub(crate) struct Annotation {
    pub name: Name,
    pub value: AnnotationValue,
}

pub(crate) enum AnnotationValue {
    Text(String),
    Numbers(Type, Vec<f64>),
    NotConstant,
}

/// One `Name = value;` of a pass or a sampler. Which there are is up to the target.
pub(crate) struct Setting {
    pub name: Name,
    /// Of the value.
    pub span: Span,
    pub word: Option<Name>,
    pub number: Option<f64>,
    /// Whether the number was written as `0xRRGGBB`.
    pub has_six_digits: bool,
    /// The sides of a `|`.
    pub terms: Vec<Setting>,
}

pub(crate) struct Function {
    pub name: Name,
    /// The result lies first in the frame, then the parameters, then the locals.
    pub result: Type,
    pub semantic: Option<Name>,
    pub parameters: Vec<Parameter>,
    /// If so, the first parameter is `this`.
    pub is_method: bool,
    /// Whether a parameter was written as `half`, `double` or the like.
    pub takes_other_floats: bool,
    pub frame_size: usize,
    pub body: Option<Vec<Statement>>,
}

impl Function {
    /// The struct of a method.
    pub(super) fn owner(&self) -> Option<&Type> {
        self.is_method.then(|| &self.parameters[0].ty)
    }

    /// All but `this`.
    pub(super) fn explicit_parameters(&self) -> &[Parameter] {
        &self.parameters[usize::from(self.is_method)..]
    }
}

pub(crate) struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub modifiers: Modifiers,
    pub semantic: Option<Name>,
    pub default: Option<DefaultValue>,
}

pub(crate) struct DefaultValue {
    pub value: Expr,
    /// What a copy of it counts for against the effect's limit.
    pub components: usize,
}

impl Parameter {
    pub(crate) fn is_in(&self) -> bool {
        self.modifiers.is_in || !self.modifiers.is_out
    }
}

/// A function as a pass compiles it.
pub(crate) struct Entry {
    pub stage: Stage,
    pub profile: Name,
    pub model: Model,
    pub function: usize,
    /// For each parameter, its value if it is uniform.
    pub arguments: Vec<Option<Expr>>,
}

/// The shader model that a profile names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Model {
    One,
    Two,
    /// `2_a`, `2_b` and `2_x`.
    TwoExtended,
    Three,
    /// `4_0_level_9_0` to `4_0_level_9_2`.
    Level91,
    Level93,
    Four,
    /// `4_1` and later.
    AboveFour,
}

pub(crate) struct Technique {
    pub name: Name,
    pub annotations: Vec<Annotation>,
    pub passes: Vec<Pass>,
}

pub(crate) struct Pass {
    pub name: Name,
    pub annotations: Vec<Annotation>,
    pub vertex_shader: Option<PassShader>,
    pub pixel_shader: Option<PassShader>,
    pub states: Vec<Setting>,
}

/// Shaders are indices of entries.
pub(crate) enum PassShader {
    Fixed(usize),
    /// `Array[index]`, with an index that the game sets.
    Chosen {
        array: Name,
        entries: Vec<usize>,
        index: Box<Expr>,
    },
}

impl PassShader {
    pub(crate) fn entries(&self) -> &[usize] {
        match self {
            Self::Fixed(entry) => std::slice::from_ref(entry),
            Self::Chosen { entries, .. } => entries,
        }
    }
}

impl Pass {
    /// The entries that it may draw with in one stage.
    pub(crate) fn entries(&self, stage: Stage) -> &[usize] {
        let shader = if stage == Stage::Vertex { &self.vertex_shader } else { &self.pixel_shader };
        shader.as_ref().map_or(&[], PassShader::entries)
    }
}

impl Program {
    pub(crate) fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.techniques.iter().flat_map(|technique| &technique.passes)
    }
}

pub(crate) enum Statement {
    Expr(Expr),
    Block(Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Loop(Box<Loop>),
    Switch(Expr, Vec<Case>),
    /// The result has been stored by then.
    Return,
    Break,
    Continue,
    Discard(Span),
}

pub(crate) struct Loop {
    pub condition: Expr,
    pub step: Option<Expr>,
    pub body: Vec<Statement>,
    pub tests_first: bool,
    pub asks_to_unroll: bool,
    /// What `[unroll(n)]` says.
    pub most_iterations: Option<usize>,
}

pub(crate) struct Case {
    pub label: Option<f64>,
    pub body: Vec<Statement>,
}

#[derive(Clone)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum ExprKind {
    /// This number in every component.
    Constant(f64),
    /// At an offset in the function's frame.
    Local {
        offset: usize,
        is_const: bool,
    },
    Global {
        index: usize,
        is_const: bool,
    },
    /// Some components of a value: a member, a swizzle, a truncation or a broadcast.
    Pick(Box<Expr>, Vec<usize>),
    Index(Box<[Expr; 2]>),
    /// The same components as other kinds of scalar.
    Convert(Box<Expr>),
    /// The components of several values in a row.
    Join(Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
        yields_old_value: bool,
    },
    /// What the enclosing assignment or [`Argument::Reference`] is working on.
    Current,
    /// The last gives the value.
    Sequence(Vec<Expr>),
    Call(usize, Vec<Argument>),
    Intrinsic(Intrinsic, Vec<Expr>),
    Sample(Box<Sample>),
    /// Of a texture, and integer coordinates that end with the mipmap level.
    Load(Box<[Expr; 2]>, Offset),
    /// Of a texture and a mipmap level: the width, the height, the depth or length, and the number of levels.
    Size(Box<[Expr; 2]>),
    /// A value that cannot be computed, and the error if a shader turns out to need it.
    Unsupported(Rc<Problem>),
}

#[derive(Clone)]
pub(crate) enum Argument {
    Value(Expr),
    /// For `out` and `inout`. Each direction is a conversion of [`ExprKind::Current`].
    Reference {
        target: Expr,
        inward: Option<Expr>,
        outward: Expr,
    },
}

#[derive(Clone)]
pub(crate) struct Sample {
    pub sampler: Expr,
    /// For `texture.Sample(…)`.
    pub texture: Option<Expr>,
    pub dimension: Dimension,
    pub mode: SampleMode,
    pub offset: Offset,
    /// Their components start with the coordinates and end with the divisor, bias, level, gradients or reference.
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SampleMode {
    Plain,
    Projected,
    Biased,
    Level,
    Gradients,
    Compare,
    CompareAtLevelZero,
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span }
    }

    /// The kind of each component. The type of a list, or of a cast between structs, does not tell them.
    pub(crate) fn components(&self) -> Vec<Component> {
        match (&self.kind, &self.ty) {
            (ExprKind::Join(parts), _) => parts.iter().flat_map(Self::components).collect(),
            (ExprKind::Pick(base, picked), Type::Array(..)) => {
                let all = base.components();
                picked.iter().map(|&at| all[at]).collect()
            }
            _ => self.ty.components(),
        }
    }

    /// The operands are still evaluated, for what they may change.
    pub(super) fn unsupported(problem: Problem, mut operands: Vec<Self>, ty: Type, span: Span) -> Self {
        operands.push(Self::new(ExprKind::Unsupported(Rc::new(problem)), ty.clone(), span));
        Self::new(ExprKind::Sequence(operands), ty, span)
    }

    pub(super) fn pick(self, components: Vec<usize>, ty: Type) -> Self {
        Self { span: self.span, kind: ExprKind::Pick(Box::new(self), components), ty }
    }

    pub(super) fn assigned(self, value: Self) -> Self {
        let (ty, span) = (self.ty.clone(), self.span);
        Self::new(
            ExprKind::Assign { target: Box::new(self), value: Box::new(value), yields_old_value: false },
            ty,
            span,
        )
    }
}
