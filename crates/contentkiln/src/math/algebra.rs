//! Arithmetic on vectors, rotations and matrices, in XNA's order: `a * b` applies `a` first.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec4};

use super::{Matrix, Plane, Point, Quaternion, Rectangle, Vector2, Vector3, Vector4};

/// Private, so that no release of `glam` is part of the interface unless a game asks for it.
macro_rules! computed_as {
    ($($name:ident: $inner:ident),+) => {$(
        impl $name {
            #[inline]
            pub(crate) fn inner(self) -> $inner {
                $inner::from_array(self.into())
            }

            #[inline]
            pub(crate) fn from_inner(inner: $inner) -> Self {
                inner.to_array().into()
            }
        }
    )+};
}

computed_as!(Vector2: Vec2, Vector3: Vec3, Vector4: Vec4, Quaternion: Quat);

macro_rules! operator {
    ($name:ident, $trait:ident $method:ident, $right:ty $(, $assign_trait:ident $assign:ident)?; $($inner:ident)?) => {
        impl $trait<$right> for $name {
            type Output = Self;

            #[inline]
            fn $method(self, right: $right) -> Self {
                Self::from_inner(self.inner().$method(right$(.$inner())?))
            }
        }

        $(impl $assign_trait<$right> for $name {
            #[inline]
            fn $assign(&mut self, right: $right) {
                *self = self.$method(right);
            }
        })?
    };
}

macro_rules! vector {
    ($($name:ident: $($field:ident)+),+) => {$(
        impl $name {
            /// All components 0.
            pub const ZERO: Self = Self { $($field: 0.0),+ };
            /// All components 1.
            pub const ONE: Self = Self { $($field: 1.0),+ };

            /// The dot product.
            #[inline]
            pub fn dot(self, other: Self) -> f32 {
                self.inner().dot(other.inner())
            }

            /// The length.
            #[inline]
            pub fn length(self) -> f32 {
                self.inner().length()
            }

            /// The distance to `other`.
            #[inline]
            pub fn distance(self, other: Self) -> f32 {
                (self - other).length()
            }

            /// The same direction with length 1, or `None` if there is no direction.
            #[inline]
            pub fn normalized(self) -> Option<Self> {
                // Scaled first, since the square of a very long or short vector does not fit.
                (self.inner() / self.inner().abs().max_element()).try_normalize().map(Self::from_inner)
            }

            /// `self` at 0 and `other` at 1.
            #[inline]
            pub fn lerp(self, other: Self, amount: f32) -> Self {
                Self::from_inner(self.inner().lerp(other.inner(), amount))
            }

            /// The smaller of each pair of components.
            #[inline]
            pub fn min(self, other: Self) -> Self {
                Self::from_inner(self.inner().min(other.inner()))
            }

            /// The larger of each pair of components.
            #[inline]
            pub fn max(self, other: Self) -> Self {
                Self::from_inner(self.inner().max(other.inner()))
            }

            /// Whether no component is infinite or NaN.
            #[inline]
            pub fn is_finite(self) -> bool {
                self.inner().is_finite()
            }
        }

        impl Neg for $name {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self::from_inner(-self.inner())
            }
        }

        operator!($name, Add add, $name, AddAssign add_assign; inner);
        operator!($name, Sub sub, $name, SubAssign sub_assign; inner);
        operator!($name, Mul mul, $name; inner);
        operator!($name, Mul mul, f32, MulAssign mul_assign;);
        operator!($name, Div div, f32;);
    )+};
}

vector!(Vector2: x y, Vector3: x y z, Vector4: x y z w);

impl Vector3 {
    /// +X.
    pub const RIGHT: Self = Self::new(1.0, 0.0, 0.0);
    /// +Y.
    pub const UP: Self = Self::new(0.0, 1.0, 0.0);
    /// -Z.
    pub const FORWARD: Self = Self::new(0.0, 0.0, -1.0);

    /// The cross product, by the right hand.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::from_inner(self.inner().cross(other.inner()))
    }
}

impl Quaternion {
    /// Rolls about Z, then pitches about X, then yaws about Y. Angles are in radians.
    pub fn from_yaw_pitch_roll(yaw: f32, pitch: f32, roll: f32) -> Self {
        Self::from_inner(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
    }

    /// Turns counter-clockwise, as seen from the tip of `axis`. An axis of no length gives no rotation.
    pub fn from_axis_angle(axis: Vector3, radians: f32) -> Self {
        axis.normalized().map_or(Self::IDENTITY, |axis| Self::from_inner(Quat::from_axis_angle(axis.inner(), radians)))
    }

    /// This rotation followed by `next`: XNA's `Concatenate`.
    pub fn then(self, next: Self) -> Self {
        Self::from_inner((next.inner() * self.inner()).normalize())
    }

    /// The rotation that undoes this one.
    pub fn inverse(self) -> Self {
        Self::from_inner(self.inner().conjugate())
    }

    /// `self` at 0 and `other` at 1, along the shorter arc at a steady speed.
    pub fn slerp(self, other: Self, amount: f32) -> Self {
        Self::from_inner(self.inner().slerp(other.inner(), amount))
    }

    /// The vector after this rotation.
    #[inline]
    pub fn rotate(self, vector: Vector3) -> Vector3 {
        Vector3::from_inner(self.inner() * vector.inner())
    }
}

impl Matrix {
    /// XNA's rows are `glam`'s columns: the numbers stay in place and products change sides.
    #[inline]
    pub(crate) fn inner(self) -> Mat4 {
        Mat4::from_cols_array_2d(&self.rows)
    }

    #[inline]
    pub(crate) fn from_inner(inner: Mat4) -> Self {
        Self { rows: inner.to_cols_array_2d() }
    }

    /// Moves by `offset`.
    pub fn from_translation(offset: Vector3) -> Self {
        Self::from_inner(Mat4::from_translation(offset.inner()))
    }

    /// Rotates about the origin.
    pub fn from_rotation(rotation: Quaternion) -> Self {
        Self::from_inner(Mat4::from_quat(rotation.inner()))
    }

    /// Stretches along each axis.
    pub fn from_scale(scale: Vector3) -> Self {
        Self::from_inner(Mat4::from_diagonal(scale.inner().extend(1.0)))
    }

    /// Where the origin ends up.
    pub fn translation(&self) -> Vector3 {
        Vector3::from_inner(self.inner().w_axis.truncate())
    }

    /// Rows for columns.
    pub fn transpose(&self) -> Self {
        Self::from_inner(self.inner().transpose())
    }

    /// The transform that undoes this one, if there is one.
    pub fn inverse(&self) -> Option<Self> {
        self.inner().try_inverse().filter(Mat4::is_finite).map(Self::from_inner)
    }

    /// Transforms four components.
    #[inline]
    pub fn transform(&self, vector: Vector4) -> Vector4 {
        Vector4::from_inner(self.inner() * vector.inner())
    }

    /// Transforms a position, without dividing by W: XNA's `Vector3.Transform`.
    #[inline]
    pub fn transform_point(&self, point: Vector3) -> Vector3 {
        Vector3::from_inner((self.inner() * point.inner().extend(1.0)).truncate())
    }

    /// Transforms without the translation: XNA's `Vector3.TransformNormal`.
    #[inline]
    pub fn transform_direction(&self, direction: Vector3) -> Vector3 {
        Vector3::from_inner((self.inner() * direction.inner().extend(0.0)).truncate())
    }
}

impl Mul for Matrix {
    type Output = Self;

    /// `self`, then `next`.
    #[inline]
    fn mul(self, next: Self) -> Self {
        Self::from_inner(next.inner().mul_mat4(&self.inner()))
    }
}

impl Plane {
    /// How far `point` is in front of the plane, in lengths of the normal.
    #[inline]
    pub fn distance(&self, point: Vector3) -> f32 {
        self.normal.dot(point) + self.d
    }
}

impl Rectangle {
    /// Whether `point` is inside. The right and bottom edges are not.
    pub fn contains(&self, point: Point) -> bool {
        self.intersection(&Self::new(point.x, point.y, 1, 1)).is_some()
    }

    /// The area that both cover, if there is any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let overlap = |a: i32, a_size: i32, b: i32, b_size: i32| {
            let end = (i64::from(a) + i64::from(a_size)).min(i64::from(b) + i64::from(b_size));
            i32::try_from(end - i64::from(a.max(b))).ok().filter(|&size| size > 0).map(|size| (a.max(b), size))
        };
        let (x, width) = overlap(self.x, self.width, other.x, other.width)?;
        let (y, height) = overlap(self.y, self.height, other.y, other.height)?;
        Some(Self { x, y, width, height })
    }
}
