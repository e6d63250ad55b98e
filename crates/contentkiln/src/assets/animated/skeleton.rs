//! Bones, and where they are at one moment.

use glam::Mat4;

use crate::math::{Matrix, Quaternion, Vector3};
use crate::{Content, Error, Result};

/// A tree of bones.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.Skeleton", assembly = "ContentKiln", value_type)]
pub struct Skeleton {
    /// Each parent comes before its children.
    #[content(raw)]
    pub bones: Vec<Bone>,
}

/// A place in a [`Skeleton`].
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.Bone", assembly = "ContentKiln", value_type)]
pub struct Bone {
    /// The name that the artist gave it.
    #[content(raw)]
    pub name: String,
    /// Its parent's index.
    pub parent: Option<u32>,
    /// Where it is while no clip moves it.
    pub rest: BoneTransform,
}

/// Where a bone is, relative to its parent. It is scaled, then rotated, then moved. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.BoneTransform", assembly = "ContentKiln", value_type)]
pub struct BoneTransform {
    /// Where its origin is.
    pub translation: Vector3,
    /// Has length 1.
    pub rotation: Quaternion,
    /// Along its own axes.
    pub scale: Vector3,
}

/// Where each bone of a [`Skeleton`] is. It starts as [`Skeleton::rest_pose`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// In the skeleton's order.
    pub bones: Vec<BoneTransform>,
}

impl Skeleton {
    /// The index of the first bone called `name`.
    pub fn find_bone(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    /// The pose that no clip has changed.
    pub fn rest_pose(&self) -> Pose {
        Pose { bones: self.bones.iter().map(|bone| bone.rest).collect() }
    }

    /// Where each bone is in `pose`, relative to the whole model.
    pub fn absolute_transforms(&self, pose: &Pose) -> Vec<Matrix> {
        let mut absolute: Vec<Matrix> = Vec::with_capacity(self.bones.len());
        for (index, bone) in self.bones.iter().enumerate() {
            let own = pose.bones.get(index).unwrap_or(&bone.rest).to_matrix();
            let parent = bone.parent.and_then(|parent| absolute.get(parent as usize));
            absolute.push(parent.map_or(own, |&parent| own * parent));
        }
        absolute
    }

    pub(super) fn check(&self) -> Result<()> {
        for (index, bone) in self.bones.iter().enumerate() {
            if bone.parent.is_some_and(|parent| parent as usize >= index) {
                return Err(Error::new(format!("bone {index} does not come after its parent")));
            }
            if !bone.rest.to_matrix().inner().is_finite() {
                return Err(Error::new(format!("the transform of bone {index} is not finite")));
            }
        }
        Ok(())
    }
}

impl Default for BoneTransform {
    fn default() -> Self {
        Self { translation: Vector3::ZERO, rotation: Quaternion::IDENTITY, scale: Vector3::ONE }
    }
}

impl BoneTransform {
    /// The same as a matrix.
    pub fn to_matrix(&self) -> Matrix {
        let Self { translation, rotation, scale } = *self;
        Matrix::from_inner(Mat4::from_scale_rotation_translation(scale.inner(), rotation.inner(), translation.inner()))
    }

    /// `self` at 0 and `other` at 1.
    #[must_use]
    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, amount),
            rotation: self.rotation.slerp(other.rotation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }
}

impl Pose {
    /// Moves each bone towards its place in `other`: not at all at 0, and all the way at 1.
    pub fn blend(&mut self, other: &Self, amount: f32) {
        for (own, other) in self.bones.iter_mut().zip(&other.bones) {
            *own = own.lerp(other, amount);
        }
    }
}
