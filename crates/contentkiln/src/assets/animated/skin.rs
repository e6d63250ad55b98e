//! How vertices follow bones.

use super::{check_bone, check_each};
use crate::assets::{Geometry, VertexUsage};
use crate::math::{Matrix, Vector3};
use crate::{Content, Error, Result};

/// The bones that one mesh follows.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.Skin", assembly = "ContentKiln", value_type)]
pub struct Skin {
    /// What the blend indices of the mesh's vertices count.
    #[content(raw)]
    pub joints: Vec<Joint>,
}

/// The tie between a mesh and a bone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Skeletal.Joint", assembly = "ContentKiln", value_type)]
pub struct Joint {
    /// The bone's index in the skeleton.
    pub bone: u32,
    /// The way from the mesh's space to the bone's, in the pose in which they were tied.
    pub inverse_bind: Matrix,
}

impl Skin {
    /// The most joints that a skin has, which is what `SkinnedEffect` can draw at once.
    pub const MAX_JOINTS: usize = 72;

    /// What a shader needs for each joint. `bones` is what
    /// [`Skeleton::absolute_transforms`](super::Skeleton::absolute_transforms) gave.
    pub fn transforms(&self, bones: &[Matrix]) -> Vec<Matrix> {
        let place = |joint: &Joint| bones.get(joint.bone as usize).copied().unwrap_or_default();
        self.joints.iter().map(|joint| joint.inverse_bind * place(joint)).collect()
    }

    pub(super) fn check(&self, bone_count: usize) -> Result<()> {
        let (count, max) = (self.joints.len(), Self::MAX_JOINTS);
        if !(1..=max).contains(&count) {
            return Err(Error::new(format!("a skin has 1 to {max} joints, not {count}")));
        }
        check_each(&self.joints, "joints", |joint| check_bone(joint.bone, bone_count))
    }
}

impl Geometry<'_> {
    /// Where the vertices are in a pose. `joints` is what [`Skin::transforms`] gave for it.
    pub fn skinned_positions(&self, joints: &[Matrix]) -> Vec<Vector3> {
        self.skinned(self.positions(), joints, Matrix::transform_point)
    }

    /// The vertices' normals in a pose, if they have any.
    pub fn skinned_normals(&self, joints: &[Matrix]) -> Option<Vec<Vector3>> {
        let normals = self.skinned(self.normals()?, joints, Matrix::transform_direction);
        Some(normals.into_iter().map(|normal| normal.normalized().unwrap_or(Vector3::UP)).collect())
    }

    fn skinned(
        &self,
        mut vectors: Vec<Vector3>,
        joints: &[Matrix],
        transform: impl Fn(&Matrix, Vector3) -> Vector3,
    ) -> Vec<Vector3> {
        let channel = |usage| self.channel(usage, 0).into_iter().flatten();
        let influences = channel(VertexUsage::BlendIndices).zip(channel(VertexUsage::BlendWeight));
        for (vector, (indices, weights)) in vectors.iter_mut().zip(influences) {
            let bound = std::mem::take(vector);
            for (index, weight) in indices.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                *vector += transform(joints.get(index as usize).unwrap_or(&Matrix::IDENTITY), bound) * weight;
            }
        }
        vectors
    }
}
