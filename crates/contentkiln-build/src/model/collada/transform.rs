//! The steps that a node's transform is the product of. Animations change their numbers.

use glam::{Mat4, Vec3};

use super::element::Element;
use crate::Result;

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Row by row.
    Matrix([f32; 16]),
    Translate([f32; 3]),
    Scale([f32; 3]),
    /// An axis, and degrees around it.
    Rotate([f32; 4]),
    LookAt([f32; 9]),
}

impl Step {
    /// `None` for any other child of a node.
    pub(super) fn of(element: Element) -> Result<Option<Self>> {
        Ok(Some(match element.kind() {
            "matrix" => Self::Matrix(element.array()?),
            "translate" => Self::Translate(element.array()?),
            "scale" => Self::Scale(element.array()?),
            "rotate" => Self::Rotate(element.array()?),
            "lookat" => Self::LookAt(element.array()?),
            _ => return Ok(None),
        }))
    }

    pub(super) fn numbers(&mut self) -> &mut [f32] {
        match self {
            Self::Matrix(numbers) => numbers,
            Self::Translate(numbers) | Self::Scale(numbers) => numbers,
            Self::Rotate(numbers) => numbers,
            Self::LookAt(numbers) => numbers,
        }
    }

    pub(super) fn matrix(self) -> Mat4 {
        match self {
            Self::Matrix(numbers) => Mat4::from_cols_array(&numbers).transpose(),
            Self::Translate(offset) => Mat4::from_translation(offset.into()),
            Self::Scale(scale) => Mat4::from_scale(scale.into()),
            Self::Rotate([x, y, z, degrees]) => Mat4::from_axis_angle(Vec3::new(x, y, z), degrees.to_radians()),
            Self::LookAt(numbers) => look_at(numbers),
        }
    }
}

/// As in MGCB, `up` is not made square to the view.
fn look_at(numbers: [f32; 9]) -> Mat4 {
    let [eye, target, up] = [0, 3, 6].map(|first| Vec3::from_slice(&numbers[first..]));
    let (back, up) = ((eye - target).normalize_or_zero(), up.normalize_or_zero());
    Mat4::from_cols(up.cross(back).normalize_or_zero().extend(0.0), up.extend(0.0), back.extend(0.0), eye.extend(1.0))
}
