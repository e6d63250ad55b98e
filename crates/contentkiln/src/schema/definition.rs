//! What a schema says about one type.

use super::{Primitive, TypeRef};
use crate::Error;
use crate::xnb::DynamicLayout;

/// The description of one type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TypeDef {
    /// What its values are made of.
    pub kind: Kind,
    /// Whether C# calls it a struct or enum. XNB writes those with no type tag, and they are never null.
    pub is_value_type: bool,
    /// The name that the game knows it by, used as written, if that is not its own.
    pub runtime_name: Option<String>,
    /// Earlier names, still accepted when reading.
    pub aliases: Vec<String>,
    /// The version that XNB records beside its reader.
    pub version: i32,
    /// The reader's name, if XNA's reflective reader is not the one.
    pub reader: Option<String>,
    /// The code of a Rust type whose defaults or XNB form are not in this description.
    pub layout: Option<DynamicLayout>,
}

impl TypeDef {
    /// A description with nothing unusual. A class is a reference type until set otherwise.
    pub fn new(kind: Kind) -> Self {
        let is_value_type = match kind {
            Kind::Primitive(primitive) => primitive != Primitive::String,
            Kind::Enum(_) | Kind::Nullable(_) => true,
            _ => false,
        };
        Self { kind, is_value_type, runtime_name: None, aliases: Vec::new(), version: 0, reader: None, layout: None }
    }
}

/// What a type's values are made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// A built-in type.
    Primitive(Primitive),
    /// `T[]`.
    Array(TypeRef),
    /// `T[,]` and up.
    MultiArray(TypeRef),
    /// `List<T>`.
    List(TypeRef),
    /// `Dictionary<K, V>`.
    Dictionary(TypeRef, TypeRef),
    /// `T?` of a value type.
    Nullable(TypeRef),
    /// A reference to an object of this type that the file stores once.
    Shared(TypeRef),
    /// A reference to an asset of this type in another file.
    External(TypeRef),
    /// Named numbers.
    Enum(Enum),
    /// A class, struct or interface.
    Class(Class),
    /// A place that holds one of a known set of types. Its values are always [`Value::Typed`](super::Value::Typed).
    Choice(Choice),
    /// A type that can be named but whose values cannot be stored, with the error that one of them gives.
    Unsupported(Error),
    /// A type that only its own code understands, such as one with `#[content(serde)]`. JSON and RON have its value in
    /// their own syntax. Everywhere else, and in a [`Value::String`](super::Value::String), that is one line of JSON.
    Opaque,
}

impl Kind {
    /// What a collection, a nullable or a reference holds. It is empty for the other kinds.
    pub fn inner_types(&self) -> Vec<TypeRef> {
        match *self {
            Self::Array(inner)
            | Self::MultiArray(inner)
            | Self::List(inner)
            | Self::Nullable(inner)
            | Self::Shared(inner)
            | Self::External(inner) => vec![inner],
            Self::Dictionary(key, value) => vec![key, value],
            Self::Primitive(_)
            | Self::Enum(_)
            | Self::Class(_)
            | Self::Choice(_)
            | Self::Unsupported(_)
            | Self::Opaque => Vec::new(),
        }
    }
}

/// Named numbers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Enum {
    /// The integer type that is stored.
    pub underlying: Primitive,
    /// Whether a value may be several names together.
    pub is_flags: bool,
    /// The names and their numbers. Of two names for one number, the first is written.
    pub variants: Vec<(String, i64)>,
}

impl Enum {
    /// An enum that is not a set of flags.
    pub fn new(underlying: Primitive, variants: Vec<(String, i64)>) -> Self {
        Self { underlying, is_flags: false, variants }
    }
}

/// A class, struct or interface.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Class {
    /// A class, list or dictionary whose data comes first. `None` for `object`.
    pub base: Option<TypeRef>,
    /// The interfaces that it declares.
    pub interfaces: Vec<TypeRef>,
    /// Whether only its subclasses have values.
    pub is_abstract: bool,
    /// If it is a collection, an element name that its items may have besides the usual one.
    pub item_name: Option<String>,
    /// Its own members, in the order in which they are stored.
    pub members: Vec<Member>,
}

/// A known set of types behind one declared type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The type that C# declares for the place.
    pub declared: TypeRef,
    /// The only types that may be made there.
    pub variants: Vec<TypeRef>,
}

/// A field or property.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name in files.
    pub name: String,
    /// Earlier names, still accepted when reading.
    pub aliases: Vec<String>,
    /// Its declared type.
    pub ty: TypeRef,
    /// Whether XML may leave it out.
    pub optional: bool,
    /// Whether XML leaves it out when it is null or empty, as MonoGame does with optional members.
    /// That loses data if the member's default is something else.
    pub omit_if_empty: bool,
    /// Whether XML may say that it is null.
    pub allow_null: bool,
    /// Whether its content stands in XML with no element around it.
    pub flatten: bool,
    /// The element name of its items, if not `Item`.
    pub item_name: Option<String>,
    /// Whether these are the items of a class that is itself a collection.
    pub is_own_items: bool,
    /// Whether XML has it. MonoGame picks the members for XML and XNB by different rules.
    pub in_xml: bool,
    /// Whether XNB has it.
    pub in_xnb: bool,
    /// Whether XNB puts a type tag before it.
    pub tagging: Tagging,
}

impl Member {
    /// A member with nothing unusual.
    pub fn new(name: impl Into<String>, ty: TypeRef) -> Self {
        Self {
            name: name.into(),
            aliases: Vec::new(),
            ty,
            optional: false,
            omit_if_empty: false,
            allow_null: true,
            flatten: false,
            item_name: None,
            is_own_items: false,
            in_xml: true,
            in_xnb: true,
            tagging: Tagging::ByType,
        }
    }

    /// The items of a class that is itself a `collection`.
    pub fn own_items(collection: TypeRef) -> Self {
        Self { flatten: true, is_own_items: true, tagging: Tagging::Raw, ..Self::new("Items", collection) }
    }

    /// Whether `name` is its name or an earlier one.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }
}

/// Whether XNB puts a type tag before a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tagging {
    /// Before reference types only.
    ByType,
    /// Never, so the value cannot be null or of a subclass.
    Raw,
    /// Always.
    Tagged,
}
