//! Conversions to and from `mint`'s types. A converted matrix transforms column vectors as ours does
//! row vectors, so products change sides.

use super::{Matrix, Point, Quaternion, Vector2, Vector3, Vector4};

macro_rules! through_arrays {
    ($($ours:ty: $theirs:ty as $array:ty),+) => {$(
        impl From<$ours> for $theirs {
            #[inline]
            fn from(value: $ours) -> Self {
                <$array>::from(value).into()
            }
        }

        impl From<$theirs> for $ours {
            #[inline]
            fn from(value: $theirs) -> Self {
                Into::<$array>::into(value).into()
            }
        }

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
