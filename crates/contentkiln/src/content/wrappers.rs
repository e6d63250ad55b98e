//! `Option`, `Box` and `Arc`, which change how a value is held but not what it is.

use std::cell::Cell;
use std::sync::Arc;

use super::codec::Optional;
use super::{Codec, Content, Form, Itself};
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, Leaf, ReadState};
use crate::{Error, MAX_NESTING, Result};

impl<T: Content> Content for Option<T> {
    const FORM: Form = T::FORM.optional();
    const IS_CHOICE: bool = T::IS_CHOICE;

    fn describe(schema: &Schema) -> TypeRef {
        Optional::<Itself<T>>::describe(schema)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
        T::decode(input, place).map(Some)
    }

    #[inline]
    fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
        match self {
            Some(value) => value.encode(out, place),
            None => out.leaf(place, Leaf::Null),
        }
    }

    #[inline]
    fn null(_: &ReadState, _: Place) -> Result<Self> {
        Ok(None)
    }

    fn blank() -> Result<Self> {
        Ok(None)
    }
}

macro_rules! pointer {
    ($($pointer:ident),+) => {$(
        impl<T: Content> Content for $pointer<T> {
            const FORM: Form = T::FORM;
            const IS_CHOICE: bool = T::IS_CHOICE;

            fn describe(schema: &Schema) -> TypeRef {
                T::describe(schema)
            }

            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
                T::decode(input, place).map(Self::new)
            }

            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                T::encode(self, out, place)
            }

            fn null(state: &ReadState, place: Place) -> Result<Self> {
                T::null(state, place).map(Self::new)
            }

            fn blank() -> Result<Self> {
                finite_blank().map(Self::new)
            }
        }
    )+};
}

pointer!(Box, Arc);

/// A type that always holds itself has no value that ends.
fn finite_blank<T: Content>() -> Result<T> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let blank = if depth < MAX_NESTING { T::blank() } else { Err(Error::too_deep()) };
    DEPTH.set(depth);
    blank
}
