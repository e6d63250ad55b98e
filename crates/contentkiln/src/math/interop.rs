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

    macro_rules! both_ways {
        ($($ours:ty: $theirs:ty),+) => {$(
            convert!($ours, $theirs, <$ours>::inner, <$ours>::from_inner);
        )+};
    }

    both_ways!(Vector2: glam::Vec2, Vector3: glam::Vec3, Vector4: glam::Vec4, Quaternion: glam::Quat, Matrix: glam::Mat4);
}
