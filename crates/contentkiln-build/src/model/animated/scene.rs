//! From a file's nodes to a skeleton, and to triangles that all follow it.

use std::collections::HashSet;
use std::fmt;

use contentkiln::assets::{AnimationClip, Bone, BoneTransform, Joint, Skeleton};
use contentkiln::math::Matrix;
use glam::Mat4;

use crate::Result;
use crate::model::hierarchy::triangulate;
use crate::model::job::fault;
use crate::model::motion::{Motion, decompose, is_sheared};
use crate::model::scene::{Node, Scene};
use crate::model::surface::{Part, Weights};
use crate::model::warning::{self, Warnings};

/// An imported model with its skeleton, joints and clips. A processor with this as its input follows any importer of
/// models, and can hand it on to [`AnimatedModelProcessor`](super::AnimatedModelProcessor).
pub struct AnimatedScene {
    /// Every node of the file. Bones may be changed, and added at the end.
    pub skeleton: Skeleton,
    /// What the vertices of all meshes follow. They know a joint by its position.
    pub joints: Vec<Joint>,
    /// In the order of the file, and each with a name of its own.
    pub clips: Vec<AnimationClip>,
    /// The nodes that have triangles.
    pub(super) meshes: Vec<Node<Part>>,
    /// Has the materials and the warnings left.
    pub(super) source: Scene,
}

impl AnimatedScene {
    pub(super) fn new(mut source: Scene) -> Result<Self> {
        let (mut motion, mut warnings) =
            (source.motion.take().unwrap_or_default(), std::mem::take(&mut source.warnings));
        tie_loose_vertices(&mut source, &mut motion, &mut warnings);
        let mut nodes = triangulate(&mut source, false, false, &mut warnings)?;
        let skeleton = skeleton(&nodes, &mut motion, &mut warnings)?;
        nodes.retain(|node| !node.geometry.is_empty());
        // A file of clips alone is for another model's bones.
        if nodes.is_empty() && motion.clips.is_empty() {
            warnings.add(warning::empty());
        }
        source.warnings = warnings;
        Ok(Self { skeleton, joints: motion.joints, clips: motion.clips, meshes: nodes, source })
    }

    /// Puts a new root above the bones.
    pub(super) fn add_root(&mut self, name: &str, rest: BoneTransform) {
        for bone in &mut self.skeleton.bones {
            bone.parent = Some(bone.parent.map_or(0, |parent| parent.saturating_add(1)));
        }
        self.skeleton.bones.insert(0, Bone { name: name.to_owned(), parent: None, rest });
        let of_tracks = self.clips.iter_mut().flat_map(|clip| &mut clip.tracks).map(|track| &mut track.bone);
        for bone in self.joints.iter_mut().map(|joint| &mut joint.bone).chain(of_tracks) {
            *bone = bone.saturating_add(1);
        }
    }
}

/// Makes each vertex that has no weights follow the node of its mesh.
fn tie_loose_vertices(scene: &mut Scene, motion: &mut Motion, warnings: &mut Warnings) {
    for (index, node) in scene.nodes.iter_mut().enumerate() {
        let mut own = None;
        for vertices in node.geometry.iter_mut().map(|surface| &mut surface.vertices) {
            vertices.weights.resize(vertices.positions.len(), Weights::default());
            for weights in vertices.weights.iter_mut().filter(|weights| !weights.total().is_normal()) {
                *weights = Weights::default();
                weights.add(*own.get_or_insert_with(|| motion.joint(index, Mat4::IDENTITY)), 1.0);
            }
            if vertices.weights.iter().any(|weights| weights.had_more) {
                warnings.add_in(&node.name, warning::fifth_bone());
            }
        }
    }
}

fn skeleton(nodes: &[Node<Part>], motion: &mut Motion, warnings: &mut Warnings) -> Result<Skeleton> {
    let animated: HashSet<_> = motion.clips.iter().flat_map(|clip| &clip.tracks).map(|track| track.bone).collect();
    let mut bones = Vec::with_capacity(nodes.len());
    // What each node's transform has beyond its bone's. Its joints and the children that stand still take that on.
    let mut shears: Vec<Option<Matrix>> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        if !node.transform.is_finite() {
            return Err(fault(&node.name, "the transform is not finite"));
        }
        let mut transform = Matrix::from(node.transform.to_cols_array());
        let mut given = motion.rests.get(&index).copied();
        let is_animated = animated.contains(&(index as u32));
        match node.parent.and_then(|parent| Some((parent, shears[parent]?))) {
            Some((parent, _)) if is_animated => warnings.add_in(&nodes[parent].name, warning::shear()),
            Some((_, shear)) => (transform, given) = (transform * shear, None),
            None => {}
        }
        let matrix = Mat4::from_cols_array_2d(&transform.rows);
        let rest = given.unwrap_or_else(|| decompose(matrix));
        let undo = rest.to_matrix().inverse().filter(|_| is_sheared(matrix) && !is_animated);
        shears.push(undo.map(|undo| transform * undo));
        bones.push(Bone { name: node.name.clone(), parent: node.parent.map(|parent| parent as u32), rest });
    }
    for joint in &mut motion.joints {
        if let Some(shear) = shears[joint.bone as usize] {
            joint.inverse_bind = joint.inverse_bind * shear;
        }
        if !joint.inverse_bind.rows.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(fault(&nodes[joint.bone as usize].name, "the bind pose is not finite"));
        }
    }
    Ok(Skeleton { bones })
}

impl fmt::Debug for AnimatedScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clips: Vec<_> = self.clips.iter().map(|clip| &clip.name).collect();
        f.debug_struct("AnimatedScene").field("clips", &clips).finish_non_exhaustive()
    }
}
