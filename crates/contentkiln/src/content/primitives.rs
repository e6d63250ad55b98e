//! Numbers, text and XNA's plain value types.

use bytemuck::{Zeroable, bytes_of, bytes_of_mut};

use super::{Content, Form, not_a_variant};
use crate::Result;
use crate::math::{
    Color, CurveContinuity, CurveKey, DateTime, Decimal, Matrix, Plane, Point, Quaternion, Rectangle, TimeSpan,
    Vector2, Vector3, Vector4,
};
use crate::schema::{Place, Primitive, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, Leaf, write};

/// A primitive whose bytes are those of a `$bits`.
macro_rules! plain {
    ($ty:ty, $primitive:ident, $bits:ty, $to_bits:expr, $from_bits:expr, {$($more:tt)*}) => {
        impl Content for $ty {
            const FORM: Form = Form::Value;
            const PLAIN: Option<Primitive> = Some(Primitive::$primitive);

            fn describe(schema: &Schema) -> TypeRef {
                schema.primitive(Primitive::$primitive)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, _: Place) -> Result<Self> {
                let mut bits = <$bits>::zeroed();
                input.plain(Primitive::$primitive, bytes_of_mut(&mut bits)).map(|()| bits).and_then($from_bits)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                out.leaf(place, Leaf::Plain(Primitive::$primitive, bytes_of::<$bits>(&$to_bits(*self))))
            }

            fn blank() -> Result<Self> {
                Ok(Self::default())
            }

            $($more)*
        }
    };
}

/// Types whose bytes in memory are their bytes in XNB, so that a list of them is one copy.
macro_rules! in_bulk {
    ($($ty:ty: $primitive:ident),+) => {$(
        plain!($ty, $primitive, $ty, std::convert::identity, Ok, {
            #[inline]
            fn unpack(_: usize, bytes: &[u8], _: &Schema, _: Place) -> Result<Vec<Self>> {
                Ok(bytes.as_chunks::<{ size_of::<$ty>() }>().0.iter().map(|&item| bytemuck::cast(item)).collect())
            }

            #[inline]
            fn encode_items<'a, E: Encoder<'a> + ?Sized>(items: &[Self], out: &mut E, place: Place) -> Result<()> {
                write::packed(out, place, Primitive::$primitive, items.len(), bytemuck::cast_slice(items))
            }
        });
    )+};
}

in_bulk!(
    u8: Byte, i8: SByte, u16: UInt16, i16: Int16, u32: UInt32, i32: Int32, u64: UInt64, i64: Int64,
    f32: Single, f64: Double, Decimal: Decimal, TimeSpan: TimeSpan, DateTime: DateTime, Color: Color,
    Vector2: Vector2, Vector3: Vector3, Vector4: Vector4, Quaternion: Quaternion, Plane: Plane, Matrix: Matrix,
    Point: Point, Rectangle: Rectangle
);
plain!(bool, Boolean, u8, u8::from, |byte| Ok(byte != 0), {});
plain!(char, Char, u32, u32::from, |code| Ok(Self::from_u32(code).unwrap_or_default()), {});
plain!(CurveKey, CurveKey, [u32; 5], CurveKey::to_bits, CurveKey::from_bits, {});

impl CurveKey {
    fn to_bits(self) -> [u32; 5] {
        let [a, b, c, d] = [self.position, self.value, self.tangent_in, self.tangent_out].map(f32::to_bits);
        [a, b, c, d, self.continuity as u32]
    }

    fn from_bits([numbers @ .., continuity]: [u32; 5]) -> Result<Self> {
        let [position, value, tangent_in, tangent_out] = numbers.map(f32::from_bits);
        let continuity = match continuity.cast_signed() {
            0 => CurveContinuity::Smooth,
            1 => CurveContinuity::Step,
            other => return Err(not_a_variant::<CurveContinuity>(other.into())),
        };
        Ok(Self { position, value, tangent_in, tangent_out, continuity })
    }
}

impl Content for String {
    const FORM: Form = Form::Reference;

    fn describe(schema: &Schema) -> TypeRef {
        schema.primitive(Primitive::String)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, _: Place) -> Result<Self> {
        input.string()
    }

    #[inline]
    fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
        out.leaf(place, Leaf::Text(self))
    }

    fn blank() -> Result<Self> {
        Ok(Self::new())
    }
}
