//! What derived code tells a schema file about a Rust type. It runs only while one is made.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::HashMap;
use std::marker::PhantomData;

use super::AssetName;
use super::outline::Outline;
use super::shape::{Form, Wrappers};
use crate::content::{Codec, Via};
use crate::schema::{Schema, TypeRef};
use crate::{Registry, Result, xnb};

type Tell = fn(&mut Notes);

/// The derived types that a schema has met.
#[derive(Default)]
pub(in crate::schema) struct Notebook {
    pub(super) types: RefCell<HashMap<TypeRef, Tell>>,
    pub(super) wrappers: RefCell<Wrappers>,
}

/// Gives `ty`, and keeps the code that tells more about it.
pub fn noted(schema: &Schema, ty: TypeRef, tell: Tell) -> TypeRef {
    if let Some(notebook) = &schema.notebook {
        notebook.types.borrow_mut().insert(ty, tell);
    }
    ty
}

/// Notes that `T` is stored as `Stored`.
pub fn note_stored_as<T, Stored>(schema: &Schema, is_proxy: bool) {
    if let Some(notebook) = &schema.notebook {
        let form = if is_proxy { Form::Proxy } else { Form::Wrapper };
        notebook.wrappers.borrow_mut().insert(type_name::<T>(), (type_name::<Stored>(), form));
    }
}

/// What is told about one type.
#[derive(Default)]
pub struct Notes {
    pub(super) registry: Registry,
    /// The Rust type of its base class.
    pub(super) base: Option<&'static str>,
    /// One for each of its own members, or each variant.
    pub(super) parts: Vec<Part>,
    pub(super) is_closed: bool,
    pub(super) is_ordered: bool,
    pub(crate) outline: Outline,
}

#[derive(Default)]
pub(super) struct Part {
    pub(super) rust_type: &'static str,
    pub(super) fills: bool,
    /// As an XNB file.
    pub(super) default: Option<Result<Vec<u8>>>,
    pub(super) asset_name: Option<AssetName>,
}

impl Notes {
    /// The base class is a `T`.
    pub fn base<T>(&mut self) {
        self.base = Some(type_name::<T>());
    }

    /// The next member or variant is stored as the type or by the codec `T`.
    pub fn part<T>(&mut self, _: PhantomData<T>, fills: bool) {
        self.parts.push(Part { rust_type: type_name::<T>(), fills, ..Part::default() });
    }

    /// The latest member has this value where a source leaves it out.
    pub fn default_value<C: Codec>(&mut self, _: Via<C>, value: &C::Value) {
        let file = xnb::to_bytes_by::<C>(value, &self.registry);
        self.latest().default = Some(file);
    }

    /// The latest member refers to the asset `name`, or to the one that the member `name` names.
    pub fn asset_name(&mut self, name: &str, is_member: bool) {
        let source = if is_member { AssetName::Member } else { AssetName::Fixed };
        self.latest().asset_name = Some(source(name.to_owned()));
    }

    /// The type is a plain enum.
    pub fn closed(&mut self, is_ordered: bool) {
        (self.is_closed, self.is_ordered) = (true, is_ordered);
    }

    fn latest(&mut self) -> &mut Part {
        self.parts.last_mut().expect("a member is announced before its options")
    }
}

/// Finds out whether an enum has an `Ord` that follows its numbers, as [`Probe`](crate::content::Probe) finds a `Default`.
pub struct OrderProbe<T>(PhantomData<T>);

impl<T> OrderProbe<T> {
    /// The probe of `T`.
    pub const NEW: Self = Self(PhantomData);
}

impl<T: Ord> OrderProbe<T> {
    /// Whether the variants sort as their numbers do.
    pub fn follows(&self, variants: &mut [(T, i128)]) -> bool {
        variants.sort_by_key(|&(_, number)| number);
        variants.is_sorted_by(|(left, _), (right, _)| left < right)
    }
}

/// The other half of [`OrderProbe`].
pub trait NoOrder<T> {
    /// No.
    fn follows(&self, _: &mut [(T, i128)]) -> bool {
        false
    }
}

impl<T> NoOrder<T> for OrderProbe<T> {}
