//! `#[content(serde)]`: a type that has only serde is [opaque](Kind::Opaque), and stored as what it serializes.
//!
//! Tracing a description out of `Deserialize` would give XML and XNB their usual forms, but fails for untagged enums,
//! flattened members and whatever else decides by the data.

mod de;
mod filler;
mod outline;
mod quoting;
mod ser;

use std::fmt;
use std::marker::PhantomData;

use ::serde::Serialize;
use ::serde::de::DeserializeOwned;

use super::{Codec, Form, Naming, Probe, Via};
use crate::notation::{Term, TermForm};
use crate::schema::file::notes::noted;
use crate::schema::{Kind, Place, Schema, TypeDef, TypeRef};
use crate::walk::{Decoder, Encoder, Purpose, ReadState, read};
use crate::xnb::DynamicLayout;
use crate::{Error, Result};

/// A type that `#[content(serde)]` takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored through serde",
    label = "this needs `Serialize` and `Deserialize`",
    note = "derive both for it, or turn on the `serde` feature of its crate"
)]
pub trait Serializable: Serialize + DeserializeOwned + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> Serializable for T {}

/// Gives the one error for a member that lacks serde.
pub fn require_serde<T: Serializable>() {}

impl<T: Serializable> Probe<T> {
    /// The codec of a member with `serde`.
    pub fn serde_codec(&self) -> Via<Serde<T>> {
        PhantomData
    }
}

/// A `T` through serde.
pub struct Serde<T>(PhantomData<T>);

impl<T: Serializable> Serde<T> {
    /// Describes `T` under a name, which the Rust type `Key` keeps apart from others.
    pub fn describe_as<Key: 'static>(schema: &Schema, naming: &Naming) -> TypeRef {
        let layout = Some(DynamicLayout::by::<Self>());
        let ty = naming.define::<Key>(schema, || TypeDef { layout, ..TypeDef::new(Kind::Opaque) });
        noted(schema, ty, |notes| notes.outline = outline::of::<T>())
    }
}

impl<T: Serializable> Codec for Serde<T> {
    type Value = T;
    const FORM: Form = Form::Reference;

    fn describe(schema: &Schema) -> TypeRef {
        Self::describe_as::<Self>(schema, &Naming { assembly: Some("ContentKiln"), ..Naming::new("ContentKiln.Serde") })
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<T> {
        let (value, mut unknown) = de::from_json::<T>(&input.opaque()?.into_json()).map_err(|failure| {
            let offset = failure.offset.unwrap_or(input.offset());
            input.locate_at(failure.error, offset)
        })?;
        if !unknown.is_empty() {
            // A member that the type writes but never reads is no loss.
            let written = ser::members_of(&value);
            unknown.retain(|member| !written.contains(&(member.owner, member.key.scalar().unwrap_or_default())));
            report(input.as_dyn(), place.ty, unknown);
        }
        Ok(value)
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(value: &T, out: &mut E, place: Place) -> Result<()> {
        let term = ser::to_term(value).map_err(|failure| failure.error)?;
        quoting::check::<T>(&term)?;
        out.opaque(place, term)
    }

    fn null(_: &ReadState, _: Place) -> Result<T> {
        de::from_json(&Term::from(TermForm::Null)).map(|(value, _)| value).map_err(|failure| failure.error)
    }

    fn blank() -> Result<T> {
        read::no_blank_value()
    }
}

/// serde passes over the members that it does not know, unless the type says otherwise.
fn report(input: &mut dyn Decoder, ty: TypeRef, unknown: Vec<de::Unknown>) {
    for de::Unknown { key, owner, known } in unknown {
        let (name, offset) = (key.scalar().unwrap_or_default(), key.offset.unwrap_or(input.offset()));
        let dropped =
            Error::new(format!("`{owner}` has no member `{}`", crate::text::clip(name))).suggesting(name, known);
        if input.purpose() != Purpose::Save {
            input.remark(dropped.with_code("data-dropped"), offset);
        } else if input.state().is_new_change(ty, format!("{owner}.{name}").into()) {
            let dropped = input.locate_at(dropped.with_code("save-member-dropped"), offset);
            input.state().warnings.push(dropped);
        }
    }
}

/// An error, and the offset of the innermost value that it came from.
#[derive(Debug)]
struct Failure {
    error: Error,
    offset: Option<usize>,
}

impl Failure {
    fn new(message: impl fmt::Display) -> Self {
        Self { error: Error::new(message.to_string()), offset: None }
    }

    fn map(self, change: impl FnOnce(Error) -> Error) -> Self {
        Self { error: change(self.error), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Failure {}

impl ::serde::ser::Error for Failure {
    fn custom<M: fmt::Display>(message: M) -> Self {
        Self::new(message)
    }
}

impl ::serde::de::Error for Failure {
    fn custom<M: fmt::Display>(message: M) -> Self {
        Self::new(message)
    }
}
