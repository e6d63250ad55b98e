//! `Option` and `Box`, which change how a value is held but not what it is.

use std::cell::Cell;

use super::{Content, Form};
use crate::schema::{Framing, Place, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, Leaf, ReadState};
use crate::{Error, MAX_NESTING, Result};

impl<T: Content> Content for Option<T> {
    const FORM: Form = Form::Optional(match T::FORM {
        Form::Value => Framing::Flag,
        Form::Reference => Framing::Tag,
        Form::Handle => Framing::Handle,
        Form::Optional(_) => panic!("`Option<Option<T>>` cannot be stored: a file has one kind of null"),
    });
    const IS_CHOICE: bool = T::IS_CHOICE;

    fn describe(schema: &Schema) -> TypeRef {
        let inner = T::describe(schema);
        if Self::FORM == Form::Optional(Framing::Flag) { schema.nullable(inner) } else { inner }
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

impl<T: Content> Content for Box<T> {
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
        thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
        // A type that always holds itself has no value that ends.
        let depth = DEPTH.replace(DEPTH.get() + 1);
        let blank = if depth < MAX_NESTING { T::blank().map(Self::new) } else { Err(Error::too_deep()) };
        DEPTH.set(depth);
        blank
    }
}
