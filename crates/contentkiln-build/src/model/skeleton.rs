//! Finding the skeleton among a scene's nodes, and putting it where XNA games expect it.
//!
//! A skeleton is everything under the outermost node above a deforming one, short of the root and of
//! any mesh. It becomes the root's last child, in its bind pose. Weights number its bones depth first.

use glam::Mat4;

use super::job::Job;
use super::scene::{Node, Scene};
use super::surface::Part;
use super::warning;

pub(super) struct Skeleton<'a> {
    scene: &'a Scene,
    /// For each node that is a bone, its number among the bones.
    numbers: Vec<Option<usize>>,
}

impl<'a> Skeleton<'a> {
    pub(super) fn find(nodes: &[Node<Part>], scene: &'a Scene) -> Self {
        let mut is_bone: Vec<bool> = (0..nodes.len()).map(|index| scene.inverse_binds.contains_key(&index)).collect();
        let passes_up = |index: usize| index != 0 && nodes[index].geometry.is_empty();
        let links = || nodes.iter().enumerate().filter_map(|(child, node)| Some((child, node.parent?)));
        for (child, parent) in links().rev() {
            is_bone[parent] |= is_bone[child] && passes_up(child) && passes_up(parent);
        }
        for (child, parent) in links() {
            is_bone[child] |= is_bone[parent];
        }
        let mut next = 0..;
        Self { scene, numbers: is_bone.into_iter().map(|is_bone| is_bone.then(|| next.next())?).collect() }
    }

    /// The nodes that are not bones, and then the bones. A mesh on a bone is among both.
    pub(super) fn separate(&self, nodes: Vec<Node<Part>>, job: &mut Job) -> Vec<Node<Part>> {
        let bones = self.posed_bones(&nodes, job.follows_mgcb);
        // For each old node, the new one that its children hang from, and the way from it to that one.
        let mut anchors: Vec<(usize, Way)> = Vec::with_capacity(nodes.len());
        let mut kept = Vec::<Node<Part>>::new();
        let is_reversed = job.follows_mgcb && job.context.target().runtime_description().reverses_node_transforms;
        for (index, mut node) in nodes.into_iter().enumerate() {
            if let Some((parent, above)) = node.parent.map(|parent| anchors[parent]) {
                let way =
                    Way { right: above.right * node.transform, in_mgcb: self.in_mgcb(index, &node) * above.in_mgcb };
                if self.numbers[index].is_some() && node.geometry.is_empty() {
                    anchors.push((parent, way));
                    continue;
                }
                node.parent = Some(parent);
                node.transform = if is_reversed { way.in_mgcb } else { way.right };
                if !are_alike(node.transform, way.right) {
                    job.warnings.add_in(&node.name, warning::as_in_mgcb("the node is not placed where the file says"));
                }
            }
            for (bone, weight) in
                node.geometry.iter_mut().flat_map(|part| &mut part.vertices.weights).flat_map(|all| &mut all.bones)
            {
                *bone = self.numbers[*bone].filter(|_| *weight > 0.0).unwrap_or(0);
            }
            anchors.push((kept.len(), Way::default()));
            kept.push(node);
        }
        let first = kept.len();
        kept.extend(
            bones.into_iter().map(|bone| Node { parent: Some(bone.parent.map_or(0, |at| first + at)), ..bone }),
        );
        kept
    }

    fn in_mgcb(&self, index: usize, node: &Node<Part>) -> Mat4 {
        self.scene.pivoted.get(&index).copied().unwrap_or(node.transform)
    }

    /// The bones, with parents that count among them alone.
    fn posed_bones(&self, nodes: &[Node<Part>], follows_mgcb: bool) -> Vec<Node<Part>> {
        let inverse = |matrix: &Mat4| Some(matrix.inverse()).filter(Mat4::is_finite);
        let mut bones: Vec<Node<Part>> = Vec::new();
        // The way from the mesh's space to each bone's.
        let mut to_bones: Vec<Option<Mat4>> = Vec::new();
        for (index, node) in nodes.iter().enumerate().filter(|&(index, _)| self.numbers[index].is_some()) {
            let parent = node.parent.and_then(|parent| self.numbers[parent]);
            // A file's own transforms may be any frame of an animation. Only deforming bones know better.
            let inverse_bind = self.scene.inverse_binds.get(&index);
            let bind = inverse_bind.and_then(inverse);
            let own = if follows_mgcb { self.in_mgcb(index, node) } else { node.transform };
            let transform = match parent {
                Some(parent) => bind.zip(to_bones[parent]).map_or(own, |(bind, to_parent)| to_parent * bind),
                None if follows_mgcb && self.scene.pivoted.contains_key(&index) => {
                    bind.map_or(Mat4::IDENTITY, |_| node.transform)
                }
                None => bind.unwrap_or(own),
            };
            // MGCB follows a chain of bones that deform nothing only as far as its first.
            let derived = match parent {
                Some(parent) => to_bones[parent].filter(|_| !follows_mgcb),
                None => Some(Mat4::IDENTITY),
            };
            to_bones.push(inverse_bind.copied().or_else(|| Some(inverse(&transform)? * derived?)));
            bones.push(Node::new(&node.name, parent, transform));
        }
        bones
    }
}

/// A transform that is made of several. MGCB multiplies them in the wrong order.
#[derive(Clone, Copy, Default)]
struct Way {
    right: Mat4,
    in_mgcb: Mat4,
}

pub(super) fn are_alike(a: Mat4, b: Mat4) -> bool {
    let size = a.to_cols_array().into_iter().fold(1.0, |size, number| number.abs().max(size));
    a.abs_diff_eq(b, size * 1e-4)
}
