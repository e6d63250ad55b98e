//! What a file of readers is written from, whether the types came from assemblies or from a schema.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use contentkiln_dotnet::declaration::{Access, Creation};

use crate::csharp::Type;

#[derive(Default)]
pub(crate) struct Readers {
    /// By the type that each makes. Arrays of all higher ranks are one type.
    pub(crate) generated: BTreeMap<Type, Reader>,
    /// The game's own `ContentTypeReader` classes, by the name that files give them.
    pub(crate) hand_written: BTreeMap<String, Type>,
    /// Why each type that has no reader here has none.
    pub(crate) omissions: BTreeSet<String>,
}

pub(crate) struct Reader {
    /// What files call the reader that it stands in for. Builders differ in the assemblies that they name.
    pub(crate) names: BTreeSet<String>,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    /// An expression in `input`.
    Value(String),
    /// The name of another asset.
    External,
    Curve,
    Nullable(Place),
    Array(Place),
    MultiArray(Place),
    List(Place),
    Dictionary(Place, Place),
    Object(Object),
}

/// A member or an item.
#[derive(Clone, PartialEq)]
pub(crate) struct Place {
    pub(crate) ty: Type,
    pub(crate) framing: Framing,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    Bare,
    /// The number of its reader comes first.
    Tagged,
    /// It is the number of a shared resource.
    Shared,
    /// It is the name of another asset, with no tag.
    External,
}

pub(crate) struct Object {
    pub(crate) is_value_type: bool,
    pub(crate) creation: Creation,
    pub(crate) base: Option<Type>,
    /// Whether the base class has data only in files that list a reader for it, as the reflective reader has it.
    pub(crate) is_base_optional: bool,
    pub(crate) members: Vec<Member>,
    /// Whether a member may be another asset, so that its tag matters whatever its type.
    pub(crate) has_externals: bool,
    /// Statements around those that read the members, for a layout that has more than members.
    pub(crate) before: &'static [&'static str],
    pub(crate) after: &'static [&'static str],
}

#[derive(PartialEq)]
pub(crate) struct Member {
    /// As the metadata has it, so with no `@`.
    pub(crate) name: String,
    pub(crate) place: Place,
    pub(crate) access: Access,
    pub(crate) is_exposed: bool,
}

impl Readers {
    /// Keeps the first body of a type, and all of its names.
    pub(crate) fn add(&mut self, ty: Type, body: Body, names: impl IntoIterator<Item = String>) {
        self.generated.entry(ty).or_insert(Reader { names: BTreeSet::new(), body }).names.extend(names);
    }
}

impl Place {
    pub(crate) fn new(ty: Type, is_value_type: bool) -> Self {
        Self { ty, framing: if is_value_type { Framing::Bare } else { Framing::Tagged } }
    }
}

impl Object {
    pub(crate) fn new(is_value_type: bool, creation: Creation, base: Option<Type>, members: Vec<Member>) -> Self {
        Self {
            is_value_type,
            creation,
            base,
            is_base_optional: false,
            has_externals: false,
            members,
            before: &[],
            after: &[],
        }
    }
}
