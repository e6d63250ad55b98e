//! An effect as it was written.

use std::sync::Arc;

use crate::diagnostic::{Problem, Span};

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

impl Name {
    /// `A::B` of `A::B::name`.
    pub(crate) fn namespace(&self) -> &str {
        self.text.rsplit_once("::").map_or("", |(namespace, _)| namespace)
    }

    pub(crate) fn inside(&self, namespace: &str) -> Self {
        let text = if namespace.is_empty() { self.text.clone() } else { format!("{namespace}::{}", self.text).into() };
        Self { text, span: self.span }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&contentkiln_support::text::clip(&self.text))
    }
}

/// There are no namespaces among these: each name that is declared in one starts with it.
#[derive(Debug)]
pub(crate) enum Item {
    Declaration(Declaration),
    Function(Function),
    Shaders(Shaders),
    Technique(Technique),
}

#[derive(Debug)]
pub(crate) enum Declaration {
    Struct(Struct),
    Typedef(Variable),
    Variable(Variable),
}

impl Declaration {
    pub(crate) fn name(&self) -> &Name {
        match self {
            Self::Struct(Struct { name, .. }) => name,
            Self::Typedef(variable) | Self::Variable(variable) => &variable.name,
        }
    }

    pub(super) fn move_into(&mut self, namespace: &str) {
        let (Self::Struct(Struct { name, .. })
        | Self::Typedef(Variable { name, .. })
        | Self::Variable(Variable { name, .. })) = self;
        *name = name.inside(namespace);
    }
}

/// A `struct`, `class` or `interface`. Its `static` variables are declared before it, with its name as their namespace.
#[derive(Debug)]
pub(crate) struct Struct {
    pub name: Name,
    pub bases: Vec<Name>,
    pub members: Vec<Variable>,
    pub methods: Vec<Function>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Modifiers {
    pub is_static: bool,
    pub is_const: bool,
    pub is_uniform: bool,
    pub is_in: bool,
    pub is_out: bool,
    pub is_row_major: bool,
    pub interpolation: Interpolation,
    pub is_centroid: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Interpolation {
    #[default]
    Perspective,
    NoPerspective,
    Constant,
}

/// A global, a local, a parameter or a member.
#[derive(Debug)]
pub(crate) struct Variable {
    pub modifiers: Modifiers,
    pub type_name: Name,
    pub name: Name,
    /// Array lengths, outermost first. `[]` is `None`.
    pub lengths: Vec<Option<Expr>>,
    pub bindings: Bindings,
    pub annotations: Vec<Variable>,
    pub initializer: Option<Expr>,
    pub sampler_states: Vec<State>,
}

impl Variable {
    pub(super) fn plain(name: Name, type_name: Name) -> Self {
        let (modifiers, lengths, bindings, annotations, initializer, sampler_states) = Default::default();
        Self { modifiers, type_name, name, lengths, bindings, annotations, initializer, sampler_states }
    }
}

/// What ties a variable to the world outside the shader.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings {
    pub semantic: Option<Name>,
    pub registers: Vec<Register>,
    /// The `cbuffer` that it stands in.
    pub buffer: Option<Name>,
    /// What `packoffset` says, in components.
    pub offset: Option<usize>,
}

/// A variable of type `VertexShader` or `PixelShader`, or an array of them.
#[derive(Debug)]
pub(crate) struct Shaders {
    pub name: Name,
    pub values: Vec<StateValue>,
}

/// `register(s1)` or `register(ps, s1)`.
#[derive(Clone, Debug)]
pub(crate) struct Register {
    pub profile: Option<Name>,
    /// In lower case.
    pub kind: char,
    pub index: usize,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub is_static: bool,
    pub return_type: Name,
    pub name: Name,
    pub parameters: Vec<Variable>,
    pub semantic: Option<Name>,
    pub body: Option<Vec<Statement>>,
}

#[derive(Debug)]
pub(crate) struct Technique {
    pub name: Name,
    pub namespace: Arc<str>,
    /// Whether it is a `technique10` or a `technique11`.
    pub is_numbered: bool,
    pub annotations: Vec<Variable>,
    pub passes: Vec<Pass>,
}

#[derive(Debug)]
pub(crate) struct Pass {
    pub name: Name,
    pub annotations: Vec<Variable>,
    pub states: Vec<State>,
}

/// `Name = value;` in a pass or a sampler.
#[derive(Debug)]
pub(crate) struct State {
    pub name: Name,
    pub value: StateValue,
}

#[derive(Debug)]
pub(crate) enum StateValue {
    Expr(Expr),
    Compile {
        profile: Name,
        function: Name,
        arguments: Vec<Expr>,
    },
    /// A form that no target has, and why.
    Unsupported(Problem),
}

#[derive(Debug)]
pub(crate) enum Statement {
    Declarations(Vec<Declaration>),
    Expr(Expr),
    Block(Vec<Statement>),
    If(Expr, Box<Statement>, Option<Box<Statement>>),
    Loop(Box<Loop>),
    Switch(Expr, Vec<Case>),
    Return(Span, Option<Expr>),
    Break(Span),
    Continue(Span),
    Discard(Span),
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub span: Span,
    pub start: Option<Statement>,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Statement,
    /// False for `do … while`.
    pub tests_first: bool,
    pub unroll: Option<Unroll>,
}

/// `[unroll]`, or `[unroll(8)]` with the most iterations.
#[derive(Debug)]
pub(crate) struct Unroll(pub Option<Expr>);

#[derive(Debug)]
pub(crate) struct Case {
    /// `None` for `default`.
    pub label: Option<Expr>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Float(f64),
    /// With the number of hexadecimal digits, which tells `0xRRGGBB` from `0xRRGGBBAA`.
    Int(i64, usize),
    /// With the suffix `u`.
    Uint(i64),
    Bool(bool),
    String(String),
    Name(Name),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Assign(Option<BinaryOp>, Box<[Expr; 2]>),
    Increment {
        op: BinaryOp,
        target: Box<Expr>,
        is_postfix: bool,
    },
    Comma(Box<[Expr; 2]>),
    /// Of a function or a constructor.
    Call(Name, Vec<Expr>),
    Method(Box<Expr>, Name, Vec<Expr>),
    Cast(Name, Vec<Option<Expr>>, Box<Expr>),
    Member(Box<Expr>, Name),
    Index(Box<[Expr; 2]>),
    /// `{ a, b }` in an initializer.
    List(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

impl BinaryOp {
    pub(crate) fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual)
    }

    pub(crate) fn is_bitwise(self) -> bool {
        use BinaryOp::*;
        matches!(self, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight)
    }

    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// `None` for a division by zero.
    pub(crate) fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
            Self::Less => (a < b).into(),
            Self::LessEqual => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::GreaterEqual => (a >= b).into(),
            Self::Equal => (a == b).into(),
            Self::NotEqual => (a != b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
        })
    }
}

impl UnaryOp {
    pub(crate) fn on_integer(self, a: i64) -> i64 {
        match self {
            Self::Negate => a.wrapping_neg(),
            Self::Not => (a == 0).into(),
            Self::Complement => !a,
        }
    }
}
