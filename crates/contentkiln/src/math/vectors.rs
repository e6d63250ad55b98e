//! The types that are a fixed run of numbers.

use bytemuck::{Pod, Zeroable};

macro_rules! components {
    ($(#[$meta:meta])* $name:ident: [$number:ty; $count:literal] { $($field:ident: $doc:literal),+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            $(#[doc = $doc] pub $field: $number),+
        }

        impl $name {
            /// Makes one from its components.
            pub const fn new($($field: $number),+) -> Self {
                Self { $($field),+ }
            }
        }

        impl From<[$number; $count]> for $name {
            fn from([$($field),+]: [$number; $count]) -> Self {
                Self { $($field),+ }
            }
        }

        impl From<$name> for [$number; $count] {
            fn from(value: $name) -> Self {
                [$(value.$field),+]
            }
        }
    };
}

components! {
    /// A position or direction in two dimensions.
    #[derive(Default)]
    Vector2: [f32; 2] { x: "First component.", y: "Second component." }
}
components! {
    /// A position or direction in three dimensions. Y is up and -Z is forward.
    #[derive(Default)]
    Vector3: [f32; 3] { x: "First component.", y: "Second component.", z: "Third component." }
}
components! {
    /// Four numbers.
    #[derive(Default)]
    Vector4: [f32; 4] {
        x: "First component.", y: "Second component.", z: "Third component.", w: "Fourth component."
    }
}
components! {
    /// A rotation. The default is no rotation.
    Quaternion: [f32; 4] {
        x: "X of the vector part.", y: "Y of the vector part.", z: "Z of the vector part.", w: "The scalar part."
    }
}
components! {
    /// A position on a grid.
    #[derive(Default, Eq, Hash, PartialOrd, Ord)]
    Point: [i32; 2] { x: "The column.", y: "The row." }
}
components! {
    /// An area of a grid.
    #[derive(Default, Eq, Hash, PartialOrd, Ord)]
    Rectangle: [i32; 4] {
        x: "The left edge.", y: "The top edge.", width: "Columns covered.", height: "Rows covered."
    }
}

impl Quaternion {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);
}

impl Default for Quaternion {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The points `p` for which `normal · p + d` is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// Points to the plane's front.
    pub normal: Vector3,
    /// The signed distance of the origin from the plane.
    pub d: f32,
}

/// A transform of row vectors, so the translation is in the last row. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Matrix {
    /// XNA's `M23` is `rows[1][2]`.
    pub rows: [[f32; 4]; 4],
}

impl Matrix {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { rows: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]] };
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<[f32; 16]> for Matrix {
    fn from(m11_to_m44: [f32; 16]) -> Self {
        bytemuck::cast(m11_to_m44)
    }
}

impl From<Matrix> for [f32; 16] {
    fn from(matrix: Matrix) -> Self {
        bytemuck::cast(matrix)
    }
}
