//! `Box<dyn Trait>`: a choice among the types that a [`Registry`](crate::Registry) has for the trait.

use std::any::{Any, TypeId, type_name};

use super::{Content, check_subclass};
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, read, write};
use crate::{Error, Result};

/// A `dyn Trait` that is marked `#[polymorphic]`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a trait that is marked `#[contentkiln::polymorphic]`")]
pub trait Polymorphic: 'static {
    /// The value behind the trait.
    fn as_any(&self) -> &dyn Any;
}

/// A `dyn Trait` that `T` implements.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a `#[contentkiln::polymorphic]` trait that `{T}` implements")]
pub trait BaseOf<T>: Polymorphic {
    /// Puts a value behind the trait.
    fn boxed(value: T) -> Box<Self>;
}

/// The code of one type behind the trait `B`.
pub(super) struct Subclass<B: ?Sized> {
    pub(super) id: TypeId,
    describe: fn(&Schema) -> TypeRef,
    decode: for<'a> fn(&mut dyn Decoder<'a>, Place) -> Result<Box<B>>,
    encode: for<'a> fn(&dyn Any, &mut dyn Encoder<'a>, Place) -> Result<()>,
}

impl<B: Polymorphic + ?Sized> Subclass<B> {
    pub(super) fn of<T: Content>() -> Self
    where
        B: BaseOf<T>,
    {
        fn cast<T: 'static>(value: &dyn Any) -> &T {
            value.downcast_ref().expect("the subclass was found by the value's type")
        }
        const { check_subclass(T::FORM, T::IS_CHOICE) };
        Self {
            id: TypeId::of::<T>(),
            describe: T::describe,
            decode: |input, place| read::erased::<T>(input, place).map(B::boxed),
            encode: |value, out, place| write::erased(cast::<T>(value), out, place),
        }
    }
}

/// Describes `Box<B>`.
pub fn describe<B: Polymorphic + ?Sized>(schema: &Schema, declared: impl Fn() -> TypeRef) -> TypeRef {
    let variants = || schema.registry().subclasses::<B>().map(|subclass| (subclass.describe)(schema)).collect();
    schema.choice::<Box<B>>(declared, variants)
}

/// Makes the type that the file names.
pub fn decode<B: Polymorphic + ?Sized>(input: &mut dyn Decoder, place: Place) -> Result<Box<B>> {
    let registry = input.state().schema.registry();
    let subclass = registry.subclasses::<B>().nth(read::variant(input, place)?);
    (subclass.expect("the choice was described from this registry").decode)(input, place)
}

/// Writes the value with its type.
pub fn encode<B: Polymorphic + ?Sized>(value: &B, out: &mut dyn Encoder, place: Place) -> Result<()> {
    let mut subclasses = out.state().schema.registry().subclasses::<B>().enumerate();
    let (position, subclass) = subclasses.find(|(_, known)| known.id == value.as_any().type_id()).ok_or_else(|| {
        Error::new(format!("the type behind this `{}` is not in the registry", type_name::<B>()))
            .with_hint("add it with `Registry::add_subclass`")
    })?;
    let place = write::variant(out, place, position);
    (subclass.encode)(value.as_any(), out, place)
}
