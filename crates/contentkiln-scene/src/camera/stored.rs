//! How a camera stands in files. What is read is checked, since an edited save must not make one that cannot be.

use contentkiln::math::Vector3;
use contentkiln::{Content, Error, Proxy, Result};

use super::{Angles, Camera, DepthRange, LARGEST, Lens, LensKind};

#[derive(Content)]
#[content(name = "ContentKiln.Scene.Lens", default)]
pub(super) struct StoredLens {
    kind: LensKind,
    near: f32,
    far: f32,
}

impl From<&Lens> for StoredLens {
    fn from(lens: &Lens) -> Self {
        Self { kind: lens.kind(), near: lens.near(), far: lens.far() }
    }
}

impl Default for StoredLens {
    fn default() -> Self {
        Self::from(&Lens::default())
    }
}

impl Proxy<Lens> for StoredLens {
    fn store(lens: &Lens) -> Result<Self> {
        Ok(lens.into())
    }

    fn load(self) -> Result<Lens> {
        match self.kind {
            LensKind::Perspective { fov_y, aspect } => Lens::perspective(fov_y, aspect, self.near, self.far),
            LensKind::Orthographic { width, height } => Lens::orthographic(width, height, self.near, self.far),
        }
    }
}

#[derive(Content, Default)]
#[content(name = "ContentKiln.Scene.Camera", default)]
pub(super) struct StoredCamera {
    lens: Lens,
    depth_range: DepthRange,
    position: Vector3,
    angles: Angles,
}

impl Proxy<Camera> for StoredCamera {
    fn store(&Camera { lens, depth_range, position, angles }: &Camera) -> Result<Self> {
        Ok(Self { lens, depth_range, position, angles })
    }

    fn load(self) -> Result<Camera> {
        let mut camera = Camera { lens: self.lens, depth_range: self.depth_range, ..Camera::default() };
        camera.set_position(self.position);
        camera.set_angles(self.angles);
        if camera.position != self.position || camera.angles != self.angles {
            return Err(Error::new(format!("a camera needs finite angles, and a position within {LARGEST:e}")));
        }
        Ok(camera)
    }
}
