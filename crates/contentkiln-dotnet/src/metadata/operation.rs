//! What a decoded method is made of. Generic parameters are filled in, and jumps are by position.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use crate::types::{Generics, Signature, Type};

pub(crate) struct Body {
    pub(crate) ops: Vec<Op>,
    /// They follow the arguments in one row of variables.
    pub(crate) locals: Vec<Type>,
    /// Innermost first.
    pub(crate) finallies: Vec<Finally>,
    pub(crate) catches: Vec<Catch>,
    /// Where each operation starts in the IL, by which debug symbols know it.
    pub(crate) offsets: Vec<u32>,
}

impl Body {
    pub(crate) fn size(&self) -> usize {
        self.ops.len() + self.locals.len() + self.finallies.len()
    }
}

pub(crate) struct Finally {
    pub(crate) guarded: Range<usize>,
    pub(crate) start: usize,
}

/// Any handler but a `finally`.
pub(crate) struct Catch {
    pub(crate) guarded: Range<usize>,
    pub(crate) handler: Range<usize>,
}

pub(crate) enum Op {
    Null,
    Int(i32),
    Long(i64),
    Single(f32),
    Double(f64),
    Text(Rc<str>),
    Type(Type),
    Data {
        assembly: usize,
        address: u32,
    },
    Function(Rc<Callee>),
    VirtualFunction(Rc<Callee>),
    Load(usize),
    Store(usize),
    Address(usize),
    Duplicate,
    Pop,
    Return,
    Throw,
    Jump(usize),
    JumpIf(bool, usize),
    JumpOn(Comparison, usize),
    Switch(Vec<usize>),
    Leave(usize),
    Compare(Comparison),
    Binary {
        operator: Operator,
        is_unsigned: bool,
        is_checked: bool,
    },
    Negate,
    Not,
    Convert(Conversion),
    LoadIndirect,
    StoreIndirect,
    Clear(Type),
    LoadField(FieldRef),
    StoreField(FieldRef),
    FieldAddress(FieldRef),
    LoadStatic(FieldRef),
    StoreStatic(FieldRef),
    StaticAddress(FieldRef),
    NewArray(Type),
    Length,
    LoadElement,
    StoreElement,
    ElementAddress,
    Box(Type),
    Cast(Type),
    IsInstance(Type),
    New(Rc<Callee>),
    Call(Rc<Callee>),
    /// With the type that `this` points at, if it is passed by address.
    CallVirtual(Rc<Callee>, Option<Type>),
    Unsupported(&'static str),
}

pub(crate) struct FieldRef {
    pub(crate) owner: Type,
    pub(crate) name: String,
    /// Where the machine keeps it, found on first use.
    pub(crate) index: OnceCell<usize>,
}

impl FieldRef {
    /// The compiler keeps lambdas and arrays in such static fields only to save making them again.
    pub(crate) fn is_lambda_cache(&self) -> bool {
        self.owner.is_compiler_generated()
    }
}

pub(crate) struct Callee {
    pub(crate) owner: Type,
    pub(crate) name: String,
    pub(crate) signature: Signature,
    pub(crate) type_arguments: Vec<Type>,
}

impl Callee {
    pub(crate) fn generics(&self) -> Generics<'_> {
        Generics { class: self.owner.arguments(), method: &self.type_arguments }
    }

    pub(crate) fn parameters(&self) -> Vec<Type> {
        self.signature.parameters.iter().map(|parameter| parameter.substitute(self.generics())).collect()
    }
}

/// As C# spells it.
impl fmt::Display for Callee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            ".ctor" => write!(f, "new {}", self.owner),
            name => write!(f, "{}.{}", self.owner, name.trim_start_matches("get_").trim_start_matches("set_")),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub(crate) relation: Relation,
    /// For floats, this makes NaN pass.
    pub(crate) is_unsigned: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Relation(pub(crate) fn(Ordering) -> bool);

impl Relation {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(Self(match name {
            "eq" | "op_Equality" => Ordering::is_eq,
            "ne" | "op_Inequality" => Ordering::is_ne,
            "gt" | "op_GreaterThan" => Ordering::is_gt,
            "ge" | "op_GreaterThanOrEqual" => Ordering::is_ge,
            "lt" | "op_LessThan" => Ordering::is_lt,
            "le" | "op_LessThanOrEqual" => Ordering::is_le,
            _ => return None,
        }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Operator {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "add" | "op_Addition" => Self::Add,
            "sub" | "op_Subtraction" => Self::Subtract,
            "mul" | "op_Multiply" => Self::Multiply,
            "div" | "op_Division" => Self::Divide,
            "rem" => Self::Remainder,
            "and" => Self::And,
            "or" => Self::Or,
            "xor" => Self::Xor,
            "shl" => Self::ShiftLeft,
            "shr" => Self::ShiftRight,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Conversion {
    pub(crate) to: Number,
    pub(crate) is_from_unsigned: bool,
    pub(crate) is_checked: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Integer { bits: u32, is_signed: bool },
    Single,
    Double,
}

impl Conversion {
    /// `target` is `i4`, `u8`, `r4` and so on. With no size, an integer is as wide as a pointer.
    pub(crate) fn named(target: &str, is_from_unsigned: bool, is_checked: bool) -> Self {
        let to = match target {
            "r4" => Number::Single,
            "r8" | "r" => Number::Double,
            _ => Number::Integer { bits: target[1..].parse().unwrap_or(8) * 8, is_signed: target.starts_with('i') },
        };
        let widens_with_zeros = !is_checked && target.starts_with('u');
        Self { to, is_from_unsigned: is_from_unsigned || widens_with_zeros, is_checked }
    }
}
