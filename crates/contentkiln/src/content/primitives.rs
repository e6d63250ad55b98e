//! Numbers, text and XNA's plain value types.

use super::{Content, Form, FromValue, ToValue};
use crate::math::{
    Color, CurveKey, DateTime, Decimal, Matrix, Plane, Point, Quaternion, Rectangle, TimeSpan, Vector2, Vector3,
    Vector4,
};
use crate::schema::{Primitive, Schema, TypeRef, Value};
use crate::xml::direct::{Direct, Listed};
use crate::xnb::{Reader, Writer};
use crate::{Error, Result};

/// A type whose bytes in memory are its bytes in XNB, so that a list of it is one copy.
macro_rules! plain {
    ($ty:ty, $primitive:ident, |$this:ident, $to:pat_param| $to_value:expr, |$value:ident, $from:pat_param| $from_value:expr) => {
        impl Content for $ty {
            const FORM: Form = Form::Value;
            const LISTED: Listed = Listed::primitive(Primitive::$primitive);

            fn describe(schema: &Schema) -> TypeRef {
                schema.primitive(Primitive::$primitive)
            }

            #[inline]
            fn write_raw(&self, out: &mut Writer) -> Result<()> {
                out.write_bytes(bytemuck::bytes_of(self));
                Ok(())
            }

            #[inline]
            fn read_raw(input: &mut Reader) -> Result<Self> {
                input.read_bytes(size_of::<Self>()).map(bytemuck::pod_read_unaligned)
            }

            fn write_items(items: &[Self], out: &mut Writer) -> Result<()> {
                out.write_bytes(bytemuck::cast_slice(items));
                Ok(())
            }

            #[inline]
            fn read_items(count: usize, input: &mut Reader) -> Result<Vec<Self>> {
                // Bytes stay together in one value. The rest are counted lightly, since a terrain has millions.
                let size = if size_of::<Self>() > 1 { count.saturating_mul(size_of::<Self>()) } else { 0 };
                input.expect_values(size / 16, 1)?;
                let bytes = input.read_bytes(count.saturating_mul(size_of::<Self>()))?;
                Ok(bytes.as_chunks::<{ size_of::<$ty>() }>().0.iter().map(|&item| bytemuck::cast(item)).collect())
            }

            #[inline(always)]
            fn read_xml(input: &mut Direct, _: &str) -> Option<Self> {
                input.packed_one()
            }

            fn to_value(&self, $to: &mut ToValue) -> Result<Value> {
                let $this = *self;
                $to_value
            }

            fn items_to_value(items: &[Self], context: &mut ToValue) -> Result<Value> {
                match Primitive::$primitive {
                    Primitive::Byte => Ok(Value::Bytes(bytemuck::cast_slice(items).to_vec().into())),
                    _ => super::collections::list_of(items, context),
                }
            }

            #[inline]
            fn from_value($value: Value, $from: &mut FromValue) -> Result<Self> {
                if matches!($value, Value::Absent) { Ok(Self::default()) } else { $from_value }
            }
        }
    };
}

macro_rules! integers {
    ($($ty:ty: $primitive:ident),+) => {$(
        plain!($ty, $primitive, |this, _| Ok(Value::Int(this.into())), |value, _| match value {
            Value::Int(number) => narrow(number),
            other => Err(other.unexpected("a whole number")),
        });
    )+};
}

/// A type that [`Value`] holds as another plain type with the same bits.
macro_rules! same_bits {
    ($($ty:ty: $primitive:ident as $bits:ty),+) => {$(
        plain!(
            $ty,
            $primitive,
            |this, context| bytemuck::cast::<_, $bits>(this).to_value(context),
            |value, context| <$bits>::from_value(value, context).map(bytemuck::cast)
        );
    )+};
}

integers!(u8: Byte, i8: SByte, u16: UInt16, i16: Int16, u32: UInt32, i32: Int32, i64: Int64);
same_bits!(
    u64: UInt64 as i64, TimeSpan: TimeSpan as i64, DateTime: DateTime as i64, Color: Color as u32,
    Vector2: Vector2 as [f32; 2], Vector3: Vector3 as [f32; 3], Vector4: Vector4 as [f32; 4],
    Quaternion: Quaternion as [f32; 4], Plane: Plane as [f32; 4], Matrix: Matrix as [f32; 16],
    Point: Point as [i32; 2], Rectangle: Rectangle as [i32; 4]
);
plain!(f32, Single, |this, _| Ok(Value::Single(this)), |value, _| match value {
    Value::Single(number) => Ok(number),
    other => Err(other.unexpected("a float")),
});
plain!(f64, Double, |this, _| Ok(Value::Double(this)), |value, _| match value {
    Value::Double(number) => Ok(number),
    other => Err(other.unexpected("a double")),
});
plain!(Decimal, Decimal, |this, _| Ok(Value::Decimal(this)), |value, _| match value {
    Value::Decimal(number) => Ok(number),
    other => Err(other.unexpected("a decimal")),
});

pub(super) fn narrow<From: Copy + ToString, To: TryFrom<From>>(number: From) -> Result<To> {
    To::try_from(number)
        .map_err(|_| Error::new(format!("{} is out of range for {}", number.to_string(), std::any::type_name::<To>())))
}

/// A primitive with its own form in XNB and its own variant of [`Value`].
macro_rules! scalar {
    ($ty:ty, $form:ident, $primitive:ident, $variant:ident, $expected:literal, $write:expr, $read:expr, $read_xml:expr) => {
        impl Content for $ty {
            const FORM: Form = Form::$form;
            const LISTED: Listed = Listed::primitive(Primitive::$primitive);

            fn describe(schema: &Schema) -> TypeRef {
                schema.primitive(Primitive::$primitive)
            }

            #[inline]
            fn write_raw(&self, out: &mut Writer) -> Result<()> {
                $write(out, self)
            }

            #[inline]
            fn read_raw(input: &mut Reader) -> Result<Self> {
                $read(input).map(Self::from)
            }

            #[inline]
            fn read_xml(input: &mut Direct, _: &str) -> Option<Self> {
                $read_xml(input)
            }

            fn to_value(&self, _: &mut ToValue) -> Result<Value> {
                Ok(Value::$variant(self.to_owned().into()))
            }

            #[inline]
            fn from_value(value: Value, _: &mut FromValue) -> Result<Self> {
                match value {
                    Value::$variant(inner) => Ok(inner.into()),
                    Value::Absent => Ok(Self::default()),
                    other => Err(other.unexpected($expected)),
                }
            }
        }
    };
}

scalar!(bool, Value, Boolean, Bool, "a boolean", Writer::write_bool, Reader::read_bool, Direct::packed_one);
scalar!(char, Value, Char, Char, "a character", Writer::write_char, Reader::read_char, Direct::packed_one);
scalar!(String, Reference, String, String, "a string", Writer::write_str, Reader::read_str, Direct::string);
scalar!(Box<str>, Reference, String, String, "a string", Writer::write_str, Reader::read_str, Direct::string);

impl CurveKey {
    fn numbers(&self) -> [f32; 4] {
        [self.position, self.value, self.tangent_in, self.tangent_out]
    }
}

impl Content for CurveKey {
    const FORM: Form = Form::Value;

    fn describe(schema: &Schema) -> TypeRef {
        schema.primitive(Primitive::CurveKey)
    }

    fn write_raw(&self, out: &mut Writer) -> Result<()> {
        f32::write_items(&self.numbers(), out)?;
        out.write(&self.continuity)
    }

    fn read_raw(input: &mut Reader) -> Result<Self> {
        let [position, value, tangent_in, tangent_out] = input.read::<Vector4>()?.into();
        Ok(Self { position, value, tangent_in, tangent_out, continuity: input.read()? })
    }

    fn to_value(&self, context: &mut ToValue) -> Result<Value> {
        let continuity = self.continuity.to_value(context)?;
        Ok(Value::List(self.numbers().map(Value::Single).into_iter().chain([continuity]).collect()))
    }

    fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
        let mut parts = match value {
            Value::List(parts) => parts.into_iter(),
            Value::Absent => return Ok(Self::default()),
            other => return Err(other.unexpected("a curve key")),
        };
        let mut next = || parts.next().unwrap_or(Value::Null);
        Ok(Self {
            position: Content::from_value(next(), context)?,
            value: Content::from_value(next(), context)?,
            tangent_in: Content::from_value(next(), context)?,
            tangent_out: Content::from_value(next(), context)?,
            continuity: Content::from_value(next(), context)?,
        })
    }
}
