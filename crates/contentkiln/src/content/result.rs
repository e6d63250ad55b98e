//! `Result` is an enum with data, whose variants are called just `Ok` and `Err`.

use std::marker::PhantomData;

use super::{Content, Form, Itself, Naming, VariantOf, class, member};
use crate::Result;
use crate::schema::file::notes::noted;
use crate::schema::{Place, Schema, Tagging, TypeRef};
use crate::walk::{Decoder, Encoder, read, write};

const MEMBER: &str = "Item1";

impl<T: Content, E: Content> Content for Result<T, E> {
    const FORM: Form = Form::Reference;
    const IS_CHOICE: bool = true;

    fn describe(schema: &Schema) -> TypeRef {
        let naming = Naming { arguments: &[T::describe, E::describe], ..Naming::new("Result") };
        let variants = || vec![describe::<Self, 0, T>(schema, "Ok"), describe::<Self, 1, E>(schema, "Err")];
        schema.choice::<Self>(|| naming.define_abstract::<Self>(schema), variants)
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
        match read::variant(input, place)? {
            0 => decode(input, place).map(Ok),
            _ => decode(input, place).map(Err),
        }
    }

    fn encode<'a, Out: Encoder<'a> + ?Sized>(&self, out: &mut Out, place: Place) -> Result<()> {
        let place = write::variant(out, place, self.is_err().into());
        write::object(out, place, |out, members| match self {
            Ok(value) => members.write(Itself::VIA, out, 0, Tagging::ByType, value),
            Err(error) => members.write(Itself::VIA, out, 0, Tagging::ByType, error),
        })
    }

    fn blank() -> Result<Self> {
        T::blank().map(Ok)
    }
}

fn describe<Owner: 'static, const POSITION: usize, T: Content>(schema: &Schema, name: &str) -> TypeRef {
    let class = || class(None, [member(Itself::<T>::VIA, schema, MEMBER, &[])]);
    let ty = Naming::new(name).define::<VariantOf<Owner, POSITION>>(schema, class);
    noted(schema, ty, |notes| notes.part(PhantomData::<T>, false))
}

fn decode<'a, T: Content, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<T> {
    read::object(input, place, |input, members| {
        read::or_blank(Itself::VIA, members.read(Itself::VIA, input, 0, Tagging::ByType)?, MEMBER)
    })
}
