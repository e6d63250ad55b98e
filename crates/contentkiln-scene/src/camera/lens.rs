use std::f32::consts::PI;

use contentkiln::math::{Matrix, Vector2};
use contentkiln::{Content, Error, Result};

use super::stored::StoredLens;
use super::{LARGEST, SMALLEST};

/// How a camera maps what it sees to the screen. Only possible lenses can be made.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
#[content(proxy = StoredLens)]
pub struct Lens {
    kind: LensKind,
    near: f32,
    far: f32,
}

/// The shape of the space that a [`Lens`] sees.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
#[content(name = "ContentKiln.Scene.LensKind")]
#[non_exhaustive]
pub enum LensKind {
    /// Distant things look smaller.
    Perspective {
        /// The angle from the bottom of the screen to the top, in radians.
        fov_y: f32,
        /// Width over height.
        aspect: f32,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// In world units.
        width: f32,
        /// In world units.
        height: f32,
    },
}

/// The depths that a projection gives to the near and the far plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "ContentKiln.Scene.DepthRange")]
#[non_exhaustive]
pub enum DepthRange {
    /// As in XNA, Direct3D, Metal and WebGPU.
    #[default]
    ZeroToOne,
    /// As in OpenGL.
    MinusOneToOne,
}

impl Lens {
    /// A lens that sees `fov_y` radians from bottom to top, between the distances `near` and `far`.
    pub fn perspective(fov_y: f32, aspect: f32, near: f32, far: f32) -> Result<Self> {
        if !(SMALLEST..PI).contains(&fov_y) {
            let error = Error::new(format!("the field of view is {fov_y}, but must be between 0 and π"));
            return Err(error.with_hint("angles are in radians"));
        }
        check("aspect ratio", aspect, SMALLEST)?;
        check("near distance", near, SMALLEST)?;
        Self::new(LensKind::Perspective { fov_y, aspect }, near, far)
    }

    /// A lens that sees a box. `near` may be 0 or negative.
    pub fn orthographic(width: f32, height: f32, near: f32, far: f32) -> Result<Self> {
        check("width", width, SMALLEST)?;
        check("height", height, SMALLEST)?;
        check("near distance", near, -LARGEST)?;
        Self::new(LensKind::Orthographic { width, height }, near, far)
    }

    fn new(kind: LensKind, near: f32, far: f32) -> Result<Self> {
        check("far distance", far, -LARGEST)?;
        if far - near < SMALLEST {
            return Err(Error::new(format!("the far distance {far} is not beyond the near distance {near}")));
        }
        Ok(Self { kind, near, far })
    }

    /// The same lens for a screen of another shape. It sees as much from bottom to top as before.
    pub fn with_aspect(self, aspect: f32) -> Result<Self> {
        match self.kind {
            LensKind::Perspective { fov_y, .. } => Self::perspective(fov_y, aspect, self.near, self.far),
            LensKind::Orthographic { height, .. } => Self::orthographic(height * aspect, height, self.near, self.far),
        }
    }

    /// The shape of what it sees.
    pub fn kind(&self) -> LensKind {
        self.kind
    }

    /// The distance at which it begins to see.
    pub fn near(&self) -> f32 {
        self.near
    }

    /// The distance at which it stops seeing.
    pub fn far(&self) -> f32 {
        self.far
    }

    /// The width and height of what it sees at `distance`.
    pub(super) fn size_at(&self, distance: f32) -> Vector2 {
        match self.kind {
            LensKind::Perspective { fov_y, aspect } => {
                Vector2::new(aspect, 1.0) * (2.0 * (fov_y / 2.0).tan() * distance)
            }
            LensKind::Orthographic { width, height } => Vector2::new(width, height),
        }
    }

    /// The distance that has `depth`, which is 0 at the near plane and 1 at the far one.
    pub(super) fn distance_at(&self, depth: f32) -> f32 {
        match self.kind {
            LensKind::Perspective { .. } => 1.0 / ((1.0 - depth) / self.near + depth / self.far),
            LensKind::Orthographic { .. } => (1.0 - depth) * self.near + depth * self.far,
        }
    }

    pub(super) fn projection(&self, range: DepthRange) -> Matrix {
        let (size, depth) = (self.size_at(1.0), self.near - self.far);
        let [z_row, w_row] = match self.kind {
            LensKind::Perspective { .. } => [(self.far / depth, -1.0), (self.near * self.far / depth, 0.0)],
            LensKind::Orthographic { .. } => [(1.0 / depth, 0.0), (self.near / depth, 1.0)],
        }
        .map(|(z, w)| match range {
            DepthRange::ZeroToOne => [0.0, 0.0, z, w],
            DepthRange::MinusOneToOne => [0.0, 0.0, 2.0 * z - w, w],
        });
        Matrix { rows: [[2.0 / size.x, 0.0, 0.0, 0.0], [0.0, 2.0 / size.y, 0.0, 0.0], z_row, w_row] }
    }
}

impl Default for Lens {
    /// 45° on a 16:9 screen, from 0.1 to 1000.
    fn default() -> Self {
        Self { kind: LensKind::Perspective { fov_y: PI / 4.0, aspect: 16.0 / 9.0 }, near: 0.1, far: 1000.0 }
    }
}

fn check(what: &str, value: f32, least: f32) -> Result<()> {
    if (least..=LARGEST).contains(&value) {
        return Ok(());
    }
    Err(Error::new(format!("the {what} is {value}, but must be from {least:e} to {LARGEST:e}")))
}
