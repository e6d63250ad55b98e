//! `Option` and `Box`, which change how a value is held but not what it is.

use super::{Content, Form, FromValue, ToValue};
use crate::schema::{Schema, TypeRef, Value};
use crate::xml::direct::{Direct, Listed};
use crate::xnb::{Reader, Writer};
use crate::{Error, Result};

impl<T: Content> Content for Option<T> {
    const FORM: Form = {
        assert!(
            !matches!(T::FORM, Form::Optional),
            "`Option<Option<T>>` cannot be stored: a file has one kind of null"
        );
        Form::Optional
    };
    const IS_CHOICE: bool = T::IS_CHOICE;
    const LISTED: Listed = Listed::InElement;

    fn describe(schema: &Schema) -> TypeRef {
        debug_assert_eq!(Self::FORM, Form::Optional);
        let inner = T::describe(schema);
        if T::FORM == Form::Value { schema.nullable(inner) } else { inner }
    }

    fn write_raw(&self, out: &mut Writer) -> Result<()> {
        match self {
            _ if T::FORM != Form::Reference => self.write_member(out),
            Some(value) => value.write_raw(out),
            None => Err(Error::new("a value that is written raw cannot be null")),
        }
    }

    fn read_raw(input: &mut Reader) -> Result<Self> {
        if T::FORM == Form::Reference { T::read_raw(input).map(Some) } else { Self::read_member(input) }
    }

    fn write_tagged(&self, out: &mut Writer) -> Result<()> {
        match self {
            Some(value) => value.write_tagged(out),
            None => out.write_null(),
        }
    }

    #[inline]
    fn read_tagged(input: &mut Reader) -> Result<Self> {
        if input.skip_null() { Ok(None) } else { T::read_tagged(input).map(Some) }
    }

    fn write_member(&self, out: &mut Writer) -> Result<()> {
        let Some(value) = self else { return out.write_null() };
        if T::FORM == Form::Value {
            out.write(&true)?;
        }
        value.write_member(out)
    }

    #[inline]
    fn read_member(input: &mut Reader) -> Result<Self> {
        let is_present = if T::FORM == Form::Value { input.read_bool()? } else { !input.skip_null() };
        if is_present { T::read_member(input).map(Some) } else { Ok(None) }
    }

    #[inline(always)]
    fn read_xml(input: &mut Direct, items: &str) -> Option<Self> {
        T::read_xml(input, items).map(Some)
    }

    fn to_value(&self, context: &mut ToValue) -> Result<Value> {
        self.as_ref().map_or(Ok(Value::Null), |value| value.to_value(context))
    }

    #[inline]
    fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
        match value {
            Value::Null | Value::Absent => Ok(None),
            value => T::from_value(value, context).map(Some),
        }
    }
}

// A Rust type can only contain itself through a box or a collection, so those count the nesting.
impl<T: Content> Content for Box<T> {
    const FORM: Form = T::FORM;
    const IS_CHOICE: bool = T::IS_CHOICE;
    const LISTED: Listed = T::LISTED;

    fn describe(schema: &Schema) -> TypeRef {
        T::describe(schema)
    }

    fn write_raw(&self, out: &mut Writer) -> Result<()> {
        out.nested(|out| T::write_raw(self, out))
    }

    fn read_raw(input: &mut Reader) -> Result<Self> {
        input.nested(T::read_raw).map(Self::new)
    }

    fn write_tagged(&self, out: &mut Writer) -> Result<()> {
        out.nested(|out| T::write_tagged(self, out))
    }

    fn read_tagged(input: &mut Reader) -> Result<Self> {
        input.nested(T::read_tagged).map(Self::new)
    }

    fn write_member(&self, out: &mut Writer) -> Result<()> {
        out.nested(|out| T::write_member(self, out))
    }

    fn read_member(input: &mut Reader) -> Result<Self> {
        input.nested(T::read_member).map(Self::new)
    }

    fn read_xml(input: &mut Direct, items: &str) -> Option<Self> {
        T::read_xml(input, items).map(Self::new)
    }

    // Here objects count instead, as they do when XML is read, so that what is written can be read.
    fn to_value(&self, context: &mut ToValue) -> Result<Value> {
        T::to_value(self, context)
    }

    fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
        context.nested(|context| T::from_value(value, context)).map(Self::new)
    }
}
