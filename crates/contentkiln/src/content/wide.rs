//! 128-bit integers, which XNB has no form for. They are stored as their digits.

use super::{Content, Form, Itself, Naming};
use crate::notation::{Term, TermForm};
use crate::schema::{Kind, Place, Schema, TypeDef, TypeRef};
use crate::text::clip;
use crate::walk::{Decoder, Encoder};
use crate::xnb::DynamicLayout;
use crate::{Error, Result};

macro_rules! wide {
    ($($ty:ident: $name:literal),+) => {$(
        impl Content for $ty {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                let layout = Some(DynamicLayout::by::<Itself<Self>>());
                let naming = Naming { assembly: Some("ContentKiln"), ..Naming::new($name) };
                naming.define::<Self>(schema, || TypeDef { layout, ..TypeDef::new(Kind::Opaque) })
            }

            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, _: Place) -> Result<Self> {
                let term = input.opaque()?.into_json();
                term.scalar().and_then(|digits| digits.parse().ok()).ok_or_else(|| {
                    Error::new(format!("expected an integer that fits {}, found `{}`", stringify!($ty), clip(&term.to_string())))
                })
            }

            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                out.opaque(place, Term::from(TermForm::Literal(self.to_string())))
            }

            fn blank() -> Result<Self> {
                Ok(0)
            }
        }
    )+};
}

wide!(i128: "ContentKiln.Int128", u128: "ContentKiln.UInt128");
