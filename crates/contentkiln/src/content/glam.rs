//! The math types of each release of `glam` that has a feature.
//!
//! Those that XNA has too are stored as XNA's, and convert to and from them. The others are arrays of their numbers.

use super::stand_ins::stored_as;
use super::{Content, Form};
use crate::Result;
use crate::math::{Matrix, Point, Quaternion, Vector2, Vector3, Vector4};
use crate::schema::file::notes::note_stored_as;
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, write};

/// A converted matrix transforms column vectors as ours does row vectors, so products change sides.
macro_rules! as_xna {
    ($glam:ident, $to_array:ident, $from_array:expr, $($theirs:ident: $ours:ident),+) => {$(
        impl From<$ours> for ::$glam::$theirs {
            #[inline]
            fn from(value: $ours) -> Self {
                $from_array(value.into())
            }
        }

        impl From<::$glam::$theirs> for $ours {
            #[inline]
            fn from(value: ::$glam::$theirs) -> Self {
                value.$to_array().into()
            }
        }

        stored_as!(::$glam::$theirs, $ours, Self::default(), |value| (*value).into(), |ours| Ok(ours.into()));
    )+};
}

macro_rules! as_array {
    ($glam:ident, $to_array:expr, $from_array:expr, $($name:ident: [$number:ty; $count:literal]),+) => {$(
        impl Content for ::$glam::$name {
            const FORM: Form = Form::Reference;

            fn describe(schema: &Schema) -> TypeRef {
                note_stored_as::<Self, [$number; $count]>(schema, false);
                <[$number; $count]>::describe(schema)
            }

            fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
                <[$number; $count]>::decode(input, place).map($from_array)
            }

            fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
                let numbers: [$number; $count] = $to_array(self);
                // One by one, since bytes in bulk are Base64 in JSON and RON.
                write::list(&numbers, out, place)
            }

            fn blank() -> Result<Self> {
                Ok(Self::default())
            }
        }
    )+};
}

macro_rules! vectors {
    ($glam:ident, $($number:ty: $two:ident $three:ident $four:ident),+) => {$(
        as_array!($glam, Self::to_array, Self::from_array, $two: [$number; 2], $three: [$number; 3], $four: [$number; 4]);
    )+};
}

/// The types of glam 0.27, which later releases have too.
macro_rules! release {
    ($glam:ident) => {
        as_xna!($glam, to_array, Self::from_array, Vec2: Vector2, Vec3: Vector3, Vec3A: Vector3, Vec4: Vector4);
        as_xna!($glam, to_array, Self::from_array, Quat: Quaternion, IVec2: Point);
        as_xna!($glam, to_cols_array, |numbers| Self::from_cols_array(&numbers), Mat4: Matrix);
        as_array!($glam, |it: &Self| it.to_array(), Self::from_array, IVec3: [i32; 3], IVec4: [i32; 4], DQuat: [f64; 4]);
        as_array!(
            $glam, Self::to_cols_array, |numbers| Self::from_cols_array(&numbers),
            Mat2: [f32; 4], Mat3: [f32; 9], Mat3A: [f32; 9], Affine2: [f32; 6], Affine3A: [f32; 12],
            DMat2: [f64; 4], DMat3: [f64; 9], DMat4: [f64; 16], DAffine2: [f64; 6], DAffine3: [f64; 12]
        );
        as_array!(
            $glam, |&it: &Self| it.into(), Self::from_array,
            BVec2: [bool; 2], BVec3: [bool; 3], BVec4: [bool; 4], BVec3A: [bool; 3]
        );
        vectors!(
            $glam, f64: DVec2 DVec3 DVec4, u32: UVec2 UVec3 UVec4, i16: I16Vec2 I16Vec3 I16Vec4,
            u16: U16Vec2 U16Vec3 U16Vec4, i64: I64Vec2 I64Vec3 I64Vec4, u64: U64Vec2 U64Vec3 U64Vec4
        );
    };
}

#[cfg(any(feature = "glam", feature = "glam-033"))]
macro_rules! later_release {
    ($glam:ident) => {
        release!($glam);
        as_array!($glam, Self::to_cols_array, |numbers| Self::from_cols_array(&numbers), Affine3: [f32; 12]);
        as_array!($glam, |&it: &Self| it.into(), Self::from_array, BVec4A: [bool; 4]);
        vectors!(
            $glam, i8: I8Vec2 I8Vec3 I8Vec4, u8: U8Vec2 U8Vec3 U8Vec4,
            isize: ISizeVec2 ISizeVec3 ISizeVec4, usize: USizeVec2 USizeVec3 USizeVec4
        );
    };
}

#[cfg(feature = "glam")]
later_release!(glam);
#[cfg(feature = "glam-033")]
later_release!(glam_033);
#[cfg(feature = "glam-027")]
release!(glam_027);
