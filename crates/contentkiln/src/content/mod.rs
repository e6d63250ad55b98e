//! The trait that makes a Rust type storable, and its implementations for Rust's own types.

mod blob;
mod codec;
mod collections;
mod describe;
mod external;
#[cfg(any(feature = "glam", feature = "glam-033", feature = "glam-027"))]
mod glam;
mod maps;
pub mod open;
mod primitives;
mod probe;
mod proxy;
mod registry;
mod result;
#[cfg(feature = "serde")]
pub(crate) mod serde;
mod shared;
mod stand_ins;
mod tuples;
mod wide;
mod wrappers;

pub use blob::Blob;
pub use codec::{Codec, optional};
pub(crate) use codec::{Itself, Via};
pub use describe::{Naming, VariantOf, base, check_subclass, class, member, named_numbers, not_a_variant};
pub use external::{AssetName, External, Reference};
pub use maps::Pairs;
pub use probe::{Lacking, Probe, ProxyInside, ProxyNowhere, ProxyProbe, require};
pub use proxy::Proxy;
pub use registry::Registry;
pub(crate) use shared::Object;
pub use shared::{Asset, Document, Objects, Shared};

use crate::Result;
use crate::schema::{Framing, Place, Primitive, Schema, Tagging, TypeRef};
use crate::walk::read::{self, Members};
use crate::walk::{Decoder, Encoder, ReadState, write};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/derive.md")]
struct Manual;

/// How a type is stored as a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Bare, like a C# struct. `Option` puts a flag before it.
    Value,
    /// After a type tag, like a C# class. `Option` uses tag 0.
    Reference,
    /// Bare, as a number that is never 0. `Option` uses 0.
    Handle,
    /// An `Option` of one of the others.
    Optional(Framing),
}

impl Form {
    /// That of an `Option` of it.
    const fn optional(self) -> Self {
        Self::Optional(match self {
            Self::Value => Framing::Flag,
            Self::Reference => Framing::Tag,
            Self::Handle => Framing::Handle,
            Self::Optional(_) => panic!("`Option<Option<T>>` cannot be stored: a file has one kind of null"),
        })
    }
}

/// A type that can be stored. Get it with `#[derive(Content)]`; its methods are not public.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored",
    label = "this does not implement `Content`",
    note = "if the type is yours, add `#[derive(Content)]` to it",
    note = "otherwise give the member `#[content(serde)]`, `#[content(proxy = …)]` or `#[content(skip)]`",
    note = "the types of glam, uuid, indexmap and smallvec need a feature of contentkiln"
)]
pub trait Content: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const FORM: Form;

    /// Whether a value is one of several types, and so cannot be stored without saying which.
    #[doc(hidden)]
    const IS_CHOICE: bool = false;

    /// The primitive that it is, which needs nothing of its place.
    #[doc(hidden)]
    const PLAIN: Option<Primitive> = None;

    #[doc(hidden)]
    fn describe(schema: &Schema) -> TypeRef;

    /// Reads a value that is open and not null.
    #[doc(hidden)]
    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self>;

    #[doc(hidden)]
    fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()>;

    /// The value that null stands for.
    #[doc(hidden)]
    fn null(state: &ReadState, place: Place) -> Result<Self> {
        Err(read::unexpected_null(state, place))
    }

    /// The value of a member that an old save lacks.
    #[doc(hidden)]
    fn blank() -> Result<Self>;

    /// Reads [packed](crate::walk::Items::Packed) items. Plain numbers copy them in bulk.
    #[doc(hidden)]
    fn unpack(count: usize, bytes: &[u8], schema: &Schema, item: Place) -> Result<Vec<Self>> {
        read::unpack_each::<Itself<Self>>(count, bytes, schema, item)
    }

    /// Writes a list. Plain numbers copy it in bulk.
    #[doc(hidden)]
    #[inline]
    fn encode_items<'a, E: Encoder<'a> + ?Sized>(items: &[Self], out: &mut E, place: Place) -> Result<()> {
        write::list(items, out, place)
    }
}

/// A type made of parts, which can be a base class or be filled in place.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a `base` or `fill` member",
    note = "use a struct with `#[derive(Content)]`, a `Vec`, a `HashMap` or a `BTreeMap`"
)]
pub trait Composite: Content {
    /// Reads it as a base class. That of a collection is one member, which holds the items.
    fn decode_members<'a, D: Decoder<'a> + ?Sized>(input: &mut D, members: Members<'a>) -> Result<Self> {
        members.read(Itself::VIA, input, 0, Tagging::Raw)?.map_or_else(Self::blank, Ok)
    }

    /// Writes it as a base class.
    fn encode_members<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, members: Members<'a>) -> Result<()> {
        members.write(Itself::VIA, out, 0, Tagging::Raw, self)
    }

    /// Takes the parts that the file has, and keeps the others.
    fn fill<'a, D: Decoder<'a> + ?Sized>(&mut self, input: &mut D, place: Place) -> Result<()>;

    /// Writes what turns `existing` into `self` when it is filled.
    fn encode_additions<'a, E: Encoder<'a> + ?Sized>(&self, _existing: &Self, out: &mut E, place: Place) -> Result<()> {
        self.encode(out, place)
    }
}
