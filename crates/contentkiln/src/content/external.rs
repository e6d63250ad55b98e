use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{Asset, Content, Form};
use crate::Result;
use crate::manager::names;
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, Leaf, Purpose};

/// A reference to an asset of type `T` in another file.
pub struct External<T> {
    name: String,
    /// The asset that holds the reference, if a content manager read it. Empty for a save, which is in no folder.
    owner: Option<Arc<str>>,
    target: PhantomData<fn() -> T>,
}

impl<T> External<T> {
    /// Refers to the asset `name`, which is relative to the referring asset and has no extension.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), owner: None, target: PhantomData }
    }

    /// The other asset's name. It is empty if the reference points at nothing.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that a content manager loads it by.
    pub fn name_from_root(&self) -> String {
        if self.name.is_empty() { String::new() } else { names::resolve(self.owner.as_deref(), &self.name) }
    }
}

// By hand, since a derive would ask the same of `T`.
impl<T> Clone for External<T> {
    fn clone(&self) -> Self {
        Self { owner: self.owner.clone(), ..Self::new(&self.name) }
    }
}

impl<T> Default for External<T> {
    fn default() -> Self {
        Self::new("")
    }
}

impl<T> PartialEq for External<T> {
    fn eq(&self, other: &Self) -> bool {
        if self.owner.is_some() && other.owner.is_some() {
            return self.name_from_root() == other.name_from_root();
        }
        self.name == other.name
    }
}

impl<T> Eq for External<T> {}

impl<T> fmt::Debug for External<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "External({:?})", self.name)
    }
}

impl<T: Asset> Content for External<T> {
    const FORM: Form = Form::Reference;

    fn describe(schema: &Schema) -> TypeRef {
        schema.external(schema.of::<T::Root>())
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, _: Place) -> Result<Self> {
        let (offset, name) = (input.offset(), input.external()?);
        let owner = match input.purpose() {
            Purpose::Save => Some("".into()),
            _ => input.state().links.note::<T>(&name, offset),
        };
        Ok(Self { owner, ..Self::new(name) })
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
        // A save does not lie beside the asset that the reference came from.
        if out.purpose() == Purpose::Save && self.owner.as_ref().is_some_and(|owner| !owner.is_empty()) {
            return out.leaf(place, Leaf::External(&self.name_from_root()));
        }
        out.leaf(place, Leaf::External(&self.name))
    }

    fn blank() -> Result<Self> {
        Ok(Self::default())
    }
}

/// A member whose asset is named by an attribute or by another member.
#[diagnostic::on_unimplemented(
    message = "an `external` member is an `External<…>` or an `Option` of one, not `{Self}`"
)]
pub trait Reference {
    /// Points at the asset `name`, or at nothing.
    fn to_asset(name: Option<&str>) -> Self;
}

impl<T> Reference for External<T> {
    fn to_asset(name: Option<&str>) -> Self {
        Self::new(name.unwrap_or_default())
    }
}

impl<T> Reference for Option<External<T>> {
    fn to_asset(name: Option<&str>) -> Self {
        name.map(External::new)
    }
}

/// A member that names the asset of another.
#[diagnostic::on_unimplemented(message = "an asset's name is a `String` or an `Option` of one, not `{Self}`")]
pub trait AssetName {
    /// The name, if there is one.
    fn asset_name(&self) -> Option<&str>;
}

impl AssetName for String {
    fn asset_name(&self) -> Option<&str> {
        Some(self)
    }
}

impl AssetName for Option<String> {
    fn asset_name(&self) -> Option<&str> {
        self.as_deref()
    }
}
