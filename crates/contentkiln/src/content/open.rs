//! `Box<dyn Trait>`: a choice among the types that a [`Registry`] has for the trait.

use std::any::{Any, TypeId, type_name};

use super::{Content, FromValue, Registry, ToValue, subclass};
use crate::schema::{Schema, TypeRef, Value};
use crate::xnb::{Reader, Writer};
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
    write: fn(&dyn Any, &mut Writer) -> Result<()>,
    read: fn(&mut Reader) -> Result<Box<B>>,
    to_value: fn(&dyn Any, &mut ToValue) -> Result<Value>,
    from_value: fn(Value, &mut FromValue) -> Result<Box<B>>,
}

impl<B: Polymorphic + ?Sized> Subclass<B> {
    pub(super) fn of<T: Content>() -> Self
    where
        B: BaseOf<T>,
    {
        fn cast<T: 'static>(value: &dyn Any) -> &T {
            value.downcast_ref().expect("the subclass was found by the value's type")
        }
        Self {
            id: TypeId::of::<T>(),
            describe: subclass::<T>,
            write: |value, out| cast::<T>(value).write_tagged(out),
            read: |input| T::read_raw(input).map(B::boxed),
            to_value: |value, context| cast::<T>(value).to_value(context),
            from_value: |value, context| T::from_value(value, context).map(B::boxed),
        }
    }

    fn holding<'r>(value: &B, registry: &'r Registry) -> Result<&'r Self> {
        let id = value.as_any().type_id();
        registry.subclasses::<B>().find(|subclass| subclass.id == id).ok_or_else(|| {
            Error::new(format!("the type behind this `{}` is not in the registry", type_name::<B>()))
                .with_hint("add it with `Registry::add_subclass`")
        })
    }

    fn at(position: usize, registry: &Registry) -> &Self {
        registry.subclasses().nth(position).expect("the choice was described from this registry")
    }
}

/// Describes `Box<B>`.
pub fn describe<B: Polymorphic + ?Sized>(schema: &Schema, declared: impl Fn() -> TypeRef) -> TypeRef {
    let variants = || schema.registry().subclasses::<B>().map(|subclass| (subclass.describe)(schema)).collect();
    schema.choice::<Box<B>>(declared, variants)
}

/// Writes the tag and the data.
pub fn write<B: Polymorphic + ?Sized>(value: &B, out: &mut Writer) -> Result<()> {
    let subclass = Subclass::holding(value, out.schema().registry())?;
    out.nested(|out| (subclass.write)(value.as_any(), out))
}

/// Reads the tag and the data.
pub fn read<B: Polymorphic + ?Sized>(input: &mut Reader) -> Result<Box<B>>
where
    Box<B>: Content,
{
    let subclass = Subclass::at(input.read_tag::<Box<B>>()?, input.schema().registry());
    input.nested(subclass.read)
}

/// Converts to a value that carries its type.
pub fn to_value<B: Polymorphic + ?Sized>(value: &B, context: &mut ToValue) -> Result<Value> {
    let subclass = Subclass::holding(value, context.schema.registry())?;
    Ok(Value::typed((subclass.describe)(context.schema), (subclass.to_value)(value.as_any(), context)?))
}

/// Makes the type that the value names.
pub fn from_value<B: Polymorphic + ?Sized>(value: Value, context: &mut FromValue) -> Result<Box<B>>
where
    Box<B>: Content,
{
    let (position, data) = context.variant::<Box<B>>(value)?;
    let subclass = Subclass::at(position, context.schema.registry());
    context.nested(|context| (subclass.from_value)(data, context))
}
