//! Places: what a member, an item or a root says of its values, worked out once for each type.

use super::{Kind, Member, Primitive, Schema, Tagging, TypeRef};
use crate::{Error, Result};

/// Where a value stands.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// `T` for `T?`.
    pub(crate) declared: TypeRef,
    /// The type of the value that is there now.
    pub(crate) ty: TypeRef,
    pub(crate) holds: Holds,
    pub(crate) framing: Framing,
    /// Whether it holds a C# struct or enum, which has no null.
    pub(crate) is_value: bool,
    /// As in [`Member`].
    pub(crate) allow_null: bool,
    /// Whether Rust code reads it, which can make no subclass that it was not told of.
    pub(crate) is_exact: bool,
}

/// The sorts of declared type that the walk and the formats treat apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)] // A tag of its own is quicker to test than one that hides in the primitive.
pub(crate) enum Holds {
    /// Any primitive but a string.
    Plain(Primitive),
    Text,
    /// A list, or an array of one dimension.
    List,
    /// A class that has no Rust code of its own.
    Class,
    Choice,
    Shared,
    /// C#'s `object`.
    Anything,
    Other,
}

/// What XNB puts before a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// Nothing.
    Bare,
    /// Whether there is a value.
    Flag,
    /// The number of its reader, or 0 for null.
    Tag,
    /// Nothing, but 0 stands for null.
    Handle,
    /// Not even a count: these are the items of an array of several dimensions.
    Uncounted,
}

/// A member of an object, the item of a list, or the key or value of a dictionary.
#[derive(Debug)]
pub struct Part {
    pub(crate) place: Place,
    /// Its position among the parts.
    pub(crate) index: usize,
    pub(crate) member: Member,
}

impl Place {
    /// Serves for a primitive in XNB, where nothing asks for its type.
    pub(crate) const BARE: Self = Self {
        declared: TypeRef(0),
        ty: TypeRef(0),
        holds: Holds::Other,
        framing: Framing::Bare,
        is_value: true,
        allow_null: true,
        is_exact: false,
    };

    #[inline]
    pub(crate) fn holding(self, ty: TypeRef) -> Self {
        Self { ty, ..self }
    }

    #[inline]
    pub(crate) fn with_tagging(self, tagging: Tagging) -> Self {
        let framing = match (tagging, self.framing) {
            (Tagging::Tagged, _) => Framing::Tag,
            // Without its tag, an `object` could not be read back.
            (Tagging::Raw, Framing::Tag) if self.holds != Holds::Anything => Framing::Bare,
            (_, framing) => framing,
        };
        Self { framing, ..self }
    }

    /// Whether only the file can say which type a value has.
    #[inline]
    pub(crate) fn is_open(self) -> bool {
        matches!(self.holds, Holds::Choice | Holds::Anything)
    }

    /// The primitive, if a list of such items can be [packed](crate::walk::Items::Packed).
    #[inline]
    pub(crate) fn packable(self) -> Option<Primitive> {
        match self.holds {
            Holds::Plain(primitive) if self.is_value => Some(primitive),
            _ => None,
        }
    }

    pub(crate) fn check_null(self) -> Result<()> {
        if self.allow_null { Ok(()) } else { Err(Error::new("this member cannot be null")) }
    }
}

impl Schema {
    /// A place of type `ty` with nothing unusual.
    pub(crate) fn place(&self, ty: TypeRef) -> Place {
        let (definition, declared) = (self.get(ty), self.without_nullable(ty));
        let holds = match self.kind(declared) {
            Kind::Primitive(Primitive::String) => Holds::Text,
            Kind::Primitive(primitive) => Holds::Plain(*primitive),
            Kind::Array(_) | Kind::List(_) => Holds::List,
            Kind::Choice(_) => Holds::Choice,
            Kind::Shared(_) => Holds::Shared,
            Kind::Class(_) if self.is_object(declared) => Holds::Anything,
            Kind::Class(_) if self.get(declared).layout.is_none() => Holds::Class,
            _ => Holds::Other,
        };
        let framing = match definition.kind {
            Kind::Nullable(_) => Framing::Flag,
            Kind::Shared(_) => Framing::Handle,
            _ if definition.is_value_type => Framing::Bare,
            _ => Framing::Tag,
        };
        Place { declared, ty: declared, holds, framing, is_value: framing == Framing::Bare, ..Place::BARE }
    }

    /// The place of a root or a shared object.
    pub(crate) fn standalone(&self, ty: TypeRef) -> Place {
        self.place(ty).with_tagging(Tagging::Tagged)
    }

    /// The parts of a value of `ty`.
    #[inline]
    pub(crate) fn parts(&self, ty: TypeRef) -> &[Part] {
        self.entries[ty.index()].parts.get_or_init(|| self.find_parts(ty))
    }

    fn find_parts(&self, ty: TypeRef) -> Vec<Part> {
        let raw = |name, ty| Member { tagging: Tagging::Raw, allow_null: false, ..Member::new(name, ty) };
        let members = match *self.kind(ty) {
            Kind::Array(item) | Kind::List(item) => vec![Member::new("Item", item)],
            Kind::Dictionary(key, value) => vec![Member::new("Key", key), Member::new("Value", value)],
            Kind::MultiArray(item) => vec![raw("lengths", self.of::<Box<[i32]>>()), raw("items", self.array(item, 1))],
            _ => self.members(ty).to_vec(),
        };
        let part = |(index, member): (usize, Member)| {
            let mut place = self.place(member.ty).with_tagging(member.tagging);
            place.allow_null = member.allow_null;
            if index == 1 && matches!(self.kind(ty), Kind::MultiArray(_)) {
                place.framing = Framing::Uncounted;
            }
            Part { place, index, member }
        };
        members.into_iter().enumerate().map(part).collect()
    }
}

impl Part {
    /// Adds this member to the path of an error. The items of a class that is a collection have no name.
    #[cold]
    pub(crate) fn blame(&self, error: Error) -> Error {
        if self.member.is_own_items { error } else { error.in_member(&self.member.name) }
    }
}
