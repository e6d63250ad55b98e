//! Conversions to other crates' types. A converted matrix transforms column vectors as ours does
//! row vectors, so products change sides.

use super::{Matrix, Quaternion, Vector2, Vector3, Vector4};

macro_rules! convert {
    ($ours:ty, $theirs:ty, $to_theirs:expr, $to_ours:expr) => {
        impl From<$ours> for $theirs {
            #[inline]
            fn from(value: $ours) -> Self {
                $to_theirs(value)
            }
        }

        impl From<$theirs> for $ours {
            #[inline]
            fn from(value: $theirs) -> Self {
                $to_ours(value)
            }
        }
    };
}

#[cfg(feature = "mint")]
mod with_mint {
    use super::*;
    use crate::math::Point;

    macro_rules! through_arrays {
        ($($ours:ty: $theirs:ty as $array:ty),+) => {$(
            convert!($ours, $theirs, |ours| <$array>::from(ours).into(), |theirs| Into::<$array>::into(theirs).into());

            impl mint::IntoMint for $ours {
                type MintType = $theirs;
            }
        )+};
    }

    through_arrays!(
        Vector2: mint::Vector2<f32> as [f32; 2], Vector3: mint::Vector3<f32> as [f32; 3],
        Vector4: mint::Vector4<f32> as [f32; 4], Quaternion: mint::Quaternion<f32> as [f32; 4],
        Matrix: mint::ColumnMatrix4<f32> as [f32; 16], Point: mint::Point2<i32> as [i32; 2]
    );
}

#[cfg(feature = "glam")]
mod with_glam {
    use super::*;
    use crate::content::{Form, FromValue, ToValue};
    use crate::schema::{Schema, TypeRef, Value};
    use crate::xnb::{Reader, Writer};
    use crate::{Content, Result};

    macro_rules! as_members {
        ($($ours:ty: $theirs:ty),+) => {$(
            convert!($ours, $theirs, <$ours>::inner, <$ours>::from_inner);

            impl Content for $theirs {
                const FORM: Form = Form::Value;

                fn describe(schema: &Schema) -> TypeRef {
                    <$ours>::describe(schema)
                }

                #[inline]
                fn write_raw(&self, out: &mut Writer) -> Result<()> {
                    <$ours>::from(*self).write_raw(out)
                }

                #[inline]
                fn read_raw(input: &mut Reader) -> Result<Self> {
                    <$ours>::read_raw(input).map(Self::from)
                }

                fn read_items(count: usize, input: &mut Reader) -> Result<Vec<Self>> {
                    Ok(<$ours>::read_items(count, input)?.into_iter().map(Self::from).collect())
                }

                fn to_value(&self, context: &mut ToValue) -> Result<Value> {
                    <$ours>::from(*self).to_value(context)
                }

                fn from_value(value: Value, context: &mut FromValue) -> Result<Self> {
                    <$ours>::from_value(value, context).map(Self::from)
                }
            }
        )+};
    }

    as_members!(Vector2: glam::Vec2, Vector3: glam::Vec3, Vector4: glam::Vec4, Quaternion: glam::Quat, Matrix: glam::Mat4);
}
