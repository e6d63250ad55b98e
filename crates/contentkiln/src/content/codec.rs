//! How a member is stored: as itself, through a proxy or through serde, also inside an `Option`, a list or a map.
//!
//! A codec is a type with no values. Derived code cannot name it, since only the compiler knows how deep in a member
//! its proxy applies, so it asks a [`Probe`](super::Probe) and passes on the [`Via`] that it gets.

use std::marker::PhantomData;

use super::{Content, Form, Proxy};
use crate::Result;
use crate::schema::{Place, Primitive, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, Leaf, ReadState, read};

/// Names a codec in a call.
pub(crate) type Via<C> = PhantomData<C>;

/// What [`Content`] says of a type, said from outside it.
#[expect(missing_docs, reason = "the items are those of `Content`")]
pub trait Codec: Sized + 'static {
    type Value;
    const FORM: Form;
    const PLAIN: Option<Primitive> = None;

    fn describe(schema: &Schema) -> TypeRef;

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self::Value>;

    fn encode<'a, E: Encoder<'a> + ?Sized>(value: &Self::Value, out: &mut E, place: Place) -> Result<()>;

    fn null(state: &ReadState, place: Place) -> Result<Self::Value> {
        Err(read::unexpected_null(state, place))
    }

    fn blank() -> Result<Self::Value>;

    fn unpack(count: usize, bytes: &[u8], schema: &Schema, item: Place) -> Result<Vec<Self::Value>> {
        read::unpack_each::<Self>(count, bytes, schema, item)
    }
}

/// A `T` as itself.
pub struct Itself<T>(PhantomData<T>);

impl<T: Content> Itself<T> {
    pub(crate) const VIA: Via<Self> = PhantomData;
}

impl<T: Content> Codec for Itself<T> {
    type Value = T;
    const FORM: Form = T::FORM;
    const PLAIN: Option<Primitive> = T::PLAIN;

    fn describe(schema: &Schema) -> TypeRef {
        T::describe(schema)
    }

    #[inline(always)]
    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<T> {
        T::decode(input, place)
    }

    #[inline(always)]
    fn encode<'a, E: Encoder<'a> + ?Sized>(value: &T, out: &mut E, place: Place) -> Result<()> {
        value.encode(out, place)
    }

    #[inline]
    fn null(state: &ReadState, place: Place) -> Result<T> {
        T::null(state, place)
    }

    fn blank() -> Result<T> {
        T::blank()
    }

    #[inline]
    fn unpack(count: usize, bytes: &[u8], schema: &Schema, item: Place) -> Result<Vec<T>> {
        T::unpack(count, bytes, schema, item)
    }
}

/// A `T` as its proxy `P`.
pub struct Proxied<P, T>(PhantomData<(P, T)>);

impl<P: Proxy<T>, T: 'static> Codec for Proxied<P, T> {
    type Value = T;
    const FORM: Form = P::FORM;
    const PLAIN: Option<Primitive> = P::PLAIN;

    fn describe(schema: &Schema) -> TypeRef {
        P::describe(schema)
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<T> {
        P::decode(input, place)?.load()
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(value: &T, out: &mut E, place: Place) -> Result<()> {
        P::store(value)?.encode(out, place)
    }

    fn null(state: &ReadState, place: Place) -> Result<T> {
        P::null(state, place)?.load()
    }

    fn blank() -> Result<T> {
        P::blank()?.load()
    }
}

/// An `Option` of what `C` stores.
pub struct Optional<C>(PhantomData<C>);

/// The codec of an `Option` of what `C` stores.
pub fn optional<C>(_: Via<C>) -> Via<Optional<C>> {
    PhantomData
}

impl<C: Codec> Codec for Optional<C> {
    type Value = Option<C::Value>;
    const FORM: Form = C::FORM.optional();

    fn describe(schema: &Schema) -> TypeRef {
        let inner = C::describe(schema);
        if C::FORM == Form::Value { schema.nullable(inner) } else { inner }
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self::Value> {
        C::decode(input, place).map(Some)
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(value: &Self::Value, out: &mut E, place: Place) -> Result<()> {
        match value {
            Some(value) => C::encode(value, out, place),
            None => out.leaf(place, Leaf::Null),
        }
    }

    fn null(_: &ReadState, _: Place) -> Result<Self::Value> {
        Ok(None)
    }

    fn blank() -> Result<Self::Value> {
        Ok(None)
    }
}

/// Stands in for the codec of a `T` that has none. Derived code states the missing bound once, and with this the rest
/// of it compiles, so that one member gives one error.
pub struct Refused<T>(PhantomData<T>);

impl<T: 'static> Codec for Refused<T> {
    type Value = T;
    const FORM: Form = Form::Reference;

    fn describe(_: &Schema) -> TypeRef {
        unreachable!("such a program does not compile")
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(_: &mut D, _: Place) -> Result<T> {
        Self::blank()
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(_: &T, _: &mut E, _: Place) -> Result<()> {
        Self::blank().map(drop)
    }

    fn blank() -> Result<T> {
        unreachable!("such a program does not compile")
    }
}
