//! Shapes for culling and picking.

use super::{Matrix, Vector3};
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Result};

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.BoundingBox", assembly = "MonoGame.Framework", value_type, layout)]
#[repr(C)]
pub struct BoundingBox {
    /// The corner with the smallest coordinates.
    #[content(rename = "Min")]
    pub min: Vector3,
    /// The corner with the largest coordinates.
    #[content(rename = "Max")]
    pub max: Vector3,
}

/// A ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.BoundingSphere", assembly = "MonoGame.Framework", value_type, layout)]
#[repr(C)]
pub struct BoundingSphere {
    /// The middle.
    #[content(rename = "Center")]
    pub center: Vector3,
    /// The distance from the middle to the surface.
    #[content(rename = "Radius")]
    pub radius: f32,
}

/// Half of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Ray", assembly = "MonoGame.Framework", value_type, layout)]
#[repr(C)]
pub struct Ray {
    /// Where it points.
    #[content(rename = "Direction")]
    pub direction: Vector3,
    /// Where it starts.
    #[content(rename = "Position")]
    pub position: Vector3,
}

/// The space that a camera sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.BoundingFrustum", assembly = "MonoGame.Framework", layout)]
pub struct BoundingFrustum {
    /// The view times the projection.
    #[content(rename = "Matrix")]
    pub matrix: Matrix,
}

macro_rules! layout {
    ($name:ident: $($field:ident),+) => {
        impl Layout for $name {
            const READER: &str = concat!("Microsoft.Xna.Framework.Content.", stringify!($name), "Reader");

            fn write(&self, out: &mut Writer) -> Result<()> {
                $(out.write(&self.$field)?;)+
                Ok(())
            }

            fn read(input: &mut Reader) -> Result<Self> {
                Ok(Self { $($field: input.read()?),+ })
            }
        }
    };
}

layout!(BoundingBox: min, max);
layout!(BoundingSphere: center, radius);
// The reverse of the order in XML.
layout!(Ray: position, direction);
layout!(BoundingFrustum: matrix);
