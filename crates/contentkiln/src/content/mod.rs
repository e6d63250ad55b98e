//! The trait that makes a Rust type storable, and its implementations for Rust's own types.

mod blob;
mod collections;
mod convert;
mod describe;
mod external;
mod maps;
pub mod open;
mod order;
mod primitives;
mod proxy;
mod registry;
mod shared;
mod stand_ins;
mod tuples;
mod wrappers;

pub use blob::Blob;
pub use convert::{FromValue, Members, ToValue};
pub use describe::{
    Naming, NoDefault, Probe, VariantOf, base, class, member, named_numbers, needs_tag, not_a_variant, subclass,
};
pub use external::{AssetName, External, Reference};
pub use maps::Pairs;
pub use proxy::Proxy;
pub use registry::Registry;
pub use shared::{Asset, Document, Objects, Shared};
pub(crate) use shared::{Object, shared_as_two_types};

use crate::Result;
use crate::schema::{Schema, TypeRef, Value};
use crate::xml::direct::{Direct, Listed};
use crate::xnb::{Reader, Writer};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/rust-games.md")]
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
    Optional,
}

/// A type that can be stored. Get it with `#[derive(Content)]`; its methods are not public.
///
/// XNB is read and written directly, because games wait for it. The formats that carry names go
/// through [`Value`], so that their rules exist once for Rust's types and for those of an assembly,
/// though XML that is spelt in the usual way takes a short cut.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored",
    note = "add `#[derive(Content)]` to it, or `#[content(skip)]` to the member that holds it"
)]
pub trait Content: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const FORM: Form;

    /// Whether a value is one of several types, and so cannot be stored without saying which.
    #[doc(hidden)]
    const IS_CHOICE: bool = false;

    #[doc(hidden)]
    const LISTED: Listed = Listed::Unknown;

    #[doc(hidden)]
    fn describe(schema: &Schema) -> TypeRef;

    /// Writes the data alone.
    #[doc(hidden)]
    fn write_raw(&self, out: &mut Writer) -> Result<()>;

    #[doc(hidden)]
    fn read_raw(input: &mut Reader) -> Result<Self>;

    /// Writes the tag of the value's real type, then the data.
    #[doc(hidden)]
    fn write_tagged(&self, out: &mut Writer) -> Result<()> {
        out.write_tag::<Self>()?;
        self.write_raw(out)
    }

    #[doc(hidden)]
    #[inline]
    fn read_tagged(input: &mut Reader) -> Result<Self> {
        input.read_tag::<Self>()?;
        Self::read_raw(input)
    }

    /// Writes the value as a member or an item.
    #[doc(hidden)]
    #[inline]
    fn write_member(&self, out: &mut Writer) -> Result<()> {
        if Self::FORM == Form::Reference { self.write_tagged(out) } else { self.write_raw(out) }
    }

    #[doc(hidden)]
    #[inline]
    fn read_member(input: &mut Reader) -> Result<Self> {
        if Self::FORM == Form::Reference { Self::read_tagged(input) } else { Self::read_raw(input) }
    }

    /// Plain numbers override this to copy in bulk.
    #[doc(hidden)]
    fn write_items(items: &[Self], out: &mut Writer) -> Result<()> {
        collections::write_each(items, out)
    }

    #[doc(hidden)]
    #[inline]
    fn read_items(count: usize, input: &mut Reader) -> Result<Vec<Self>> {
        input.read_each(count, Self::read_member)
    }

    /// Reads an element's content if it is spelt in the usual way. `items` is the element name of its items.
    #[doc(hidden)]
    #[inline]
    fn read_xml(_input: &mut Direct, _items: &str) -> Option<Self> {
        None
    }

    #[doc(hidden)]
    fn to_value(&self, context: &mut ToValue) -> Result<Value>;

    /// Bytes override this to stay bytes.
    #[doc(hidden)]
    fn items_to_value(items: &[Self], context: &mut ToValue) -> Result<Value> {
        collections::list_of(items, context)
    }

    /// [`Value::Absent`] gives the type's blank value, for a member that an old save lacks.
    #[doc(hidden)]
    fn from_value(value: Value, context: &mut FromValue) -> Result<Self>;
}

/// A type made of parts, which can be a base class or be filled in place.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a `base` or `fill` member",
    note = "use a struct with `#[derive(Content)]`, a `Vec`, a `HashMap` or a `BTreeMap`"
)]
pub trait Composite: Content {
    /// Whether its parts are members, rather than items.
    const IS_CLASS: bool = false;

    /// Takes the parts that `value` has, and keeps the others.
    fn fill(&mut self, value: Value, context: &mut FromValue) -> Result<()>;

    /// The value that turns `existing` into `self` when it is filled with it.
    fn additions(&self, _existing: &Self, context: &mut ToValue) -> Result<Value> {
        self.to_value(context)
    }

    /// Takes the members that are not stored from `existing`.
    fn adopt_skipped(&mut self, _existing: &mut Self) {}
}
