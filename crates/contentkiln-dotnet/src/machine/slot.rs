//! The machine's values.

use std::collections::HashMap;
use std::rc::Rc;

use contentkiln::Error;
use contentkiln::math::Decimal;

use crate::metadata::Callee;
use crate::types::Type;

/// Why a value cannot be known, worded to follow "it depends on".
pub(crate) type Reason = Rc<str>;

/// What a variable, field or item holds.
#[derive(Clone)]
pub(crate) enum Slot {
    /// Also a nullable with no value. One with a value is just that value.
    Null,
    /// Any integer of up to 32 bits, and a `bool`, `char` or `Color`.
    Int(i32),
    /// Also the ticks of a `TimeSpan` or `DateTime`.
    Long(i64),
    Single(f32),
    Double(f64),
    Decimal(Decimal),
    Text(Rc<str>),
    Struct(Box<[Slot]>),
    /// An index into the heap.
    Object(usize),
    Pointer(Rc<Pointer>),
    Type(Rc<Type>),
    Function(Rc<Callee>),
    /// The bytes of an array initialiser.
    Data {
        assembly: usize,
        address: u32,
    },
    /// The result of code that is not run. It spreads, and is an error only if the output needs it.
    Unknown(Reason),
}

#[derive(Clone)]
pub(crate) struct Pointer {
    pub(super) root: Root,
    /// The way from there through the fields of structs.
    pub(super) path: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Root {
    Variable(usize),
    Field(usize, usize),
    Item(usize, usize),
}

impl Root {
    pub(super) fn pointer(self) -> Slot {
        Slot::Pointer(Rc::new(Pointer { root: self, path: Vec::new() }))
    }
}

/// Something on the heap.
pub(crate) struct Object {
    pub(crate) ty: Type,
    pub(crate) role: Role,
    pub(crate) fields: Vec<Slot>,
    pub(super) items: Vec<Slot>,
    /// Why its contents cannot be known, once an unmodelled call has had it.
    pub(super) unknown: Option<Reason>,
    /// Whether it is a set or dictionary to which letter case is no difference.
    pub(super) ignores_case: bool,
    pub(super) lookup: Option<Box<Lookup>>,
    /// Whether a static constructor made it, so that it would outlive the file being built.
    pub(crate) is_static: bool,
}

impl Object {
    /// Adds the objects that its fields and items refer to.
    pub(super) fn push_objects(&self, objects: &mut Vec<usize>) {
        self.fields.iter().chain(&self.items).for_each(|slot| slot.push_objects(objects));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// Its one field is a value type's value.
    Boxed,
    /// With several dimensions, its fields are their lengths, and the last index varies fastest.
    Array,
    List,
    Set,
    /// Its items are structs of a key and a value.
    Map,
    /// Its fields are the target and the function, or its items are other delegates.
    Delegate,
    /// A LINQ query. Its fields are the operator's name and arguments.
    Query,
    /// Its fields say how far it has come in a collection or query.
    Enumerator,
}

/// The positions of a set's or dictionary's first `count` keys, by fingerprint.
#[derive(Default)]
pub(super) struct Lookup {
    pub(super) positions: HashMap<String, Vec<usize>>,
    pub(super) count: usize,
}

/// Why code did not run to its end.
pub(crate) enum Stop {
    /// What happens next depends on something unknown.
    Unknown(Reason),
    /// An exception, with its message.
    Thrown(String),
    /// A limit, worded to follow the name of the code that was run.
    Exceeded(String),
    Failed(Error),
}

pub(crate) type Run<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    pub(crate) fn unknown(reason: impl Into<Reason>) -> Self {
        Self::Unknown(reason.into())
    }

    pub(super) fn thrown(exception: &str) -> Self {
        Self::Thrown(format!("System.{exception}Exception"))
    }

    pub(super) fn unsupported() -> Self {
        Self::unknown("code of a kind that is not run here")
    }

    /// Lets an unknown input give an unknown result, where that changes nothing else.
    pub(super) fn into_slot(self) -> Run<Slot> {
        match self {
            Self::Unknown(reason) => Ok(Slot::Unknown(reason)),
            other => Err(other),
        }
    }
}

impl Slot {
    /// The reason to stop on meeting this where something else is needed.
    pub(crate) fn unexpected(&self) -> Stop {
        match self {
            Self::Unknown(reason) => Stop::Unknown(reason.clone()),
            Self::Null => Stop::thrown("NullReference"),
            _ => Stop::unsupported(),
        }
    }

    pub(crate) fn int(&self) -> Run<i32> {
        match *self {
            Self::Int(number) => Ok(number),
            Self::Long(number) => number.try_into().map_err(|_| Stop::thrown("Overflow")),
            _ => Err(self.unexpected()),
        }
    }

    pub(crate) fn long(&self) -> Run<i64> {
        if let Self::Long(number) = *self { Ok(number) } else { self.int().map(i64::from) }
    }

    pub(crate) fn double(&self) -> Run<f64> {
        if let Self::Double(number) = *self { Ok(number) } else { self.single().map(f64::from) }
    }

    pub(crate) fn single(&self) -> Run<f32> {
        match *self {
            Self::Single(number) => Ok(number),
            Self::Double(number) => Ok(number as f32),
            _ => Err(self.unexpected()),
        }
    }

    pub(crate) fn text(&self) -> Run<&str> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.unexpected()) }
    }

    pub(crate) fn parts(&self) -> Run<&[Slot]> {
        if let Self::Struct(parts) = self { Ok(parts) } else { Err(self.unexpected()) }
    }

    pub(crate) fn part(&self, index: usize) -> Run<&Slot> {
        self.parts()?.get(index).ok_or_else(Stop::unsupported)
    }

    pub(crate) fn object(&self) -> Run<usize> {
        if let Self::Object(id) = *self { Ok(id) } else { Err(self.unexpected()) }
    }

    pub(crate) fn is_true(&self) -> Run<bool> {
        match self {
            Self::Unknown(_) => Err(self.unexpected()),
            _ => Ok(!matches!(self, Self::Null | Self::Int(0) | Self::Long(0))),
        }
    }

    pub(crate) fn is_null(&self) -> Run<bool> {
        if let Self::Unknown(_) = self { Err(self.unexpected()) } else { Ok(matches!(self, Self::Null)) }
    }

    pub(super) fn holds_object(&self) -> bool {
        match self {
            Self::Struct(parts) => parts.iter().any(Self::holds_object),
            _ => matches!(self, Self::Object(_)),
        }
    }

    /// Adds the objects that this value itself refers to.
    pub(super) fn push_objects(&self, objects: &mut Vec<usize>) {
        match self {
            Self::Object(id) => objects.push(*id),
            Self::Struct(parts) => parts.iter().for_each(|part| part.push_objects(objects)),
            _ => {}
        }
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Int(count.try_into().unwrap_or(i32::MAX))
    }
}

impl From<bool> for Slot {
    fn from(flag: bool) -> Self {
        Self::Int(flag.into())
    }
}

impl From<&str> for Slot {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
