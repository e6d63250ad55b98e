//! Finding the skeleton among a scene's nodes, and putting it where XNA games expect it.
//!
//! A skeleton is everything under the outermost node above a deforming one, short of the root and of
//! any mesh. It becomes the root's last child, in its bind pose. Weights number its bones depth first.

use std::collections::HashMap;

use glam::Mat4;

use super::scene::Node;
use super::surface::Part;

pub(super) fn separate(
    nodes: Vec<Node<Part>>,
    inverse_binds: &HashMap<usize, Mat4>,
    pivoted: &[usize],
) -> Vec<Node<Part>> {
    let is_bone = find_bones(&nodes, inverse_binds);
    let (bones, bone_numbers) = posed_bones(&nodes, &is_bone, inverse_binds, pivoted);

    // For each old node, the new one that its children hang from, and the way from it to that one.
    let mut anchors: Vec<(usize, Mat4)> = Vec::with_capacity(nodes.len());
    let mut kept: Vec<Node<Part>> = Vec::new();
    for (mut node, is_bone) in nodes.into_iter().zip(is_bone) {
        if let Some((parent, above)) = node.parent.map(|parent| anchors[parent]) {
            node.parent = Some(parent);
            node.transform = above * node.transform;
            if is_bone && node.geometry.is_empty() {
                anchors.push((parent, node.transform));
                continue;
            }
        }
        for weights in node.geometry.iter_mut().flat_map(|part| &mut part.vertices.weights) {
            weights.0.iter_mut().for_each(|(bone, weight)| *bone = if *weight > 0.0 { bone_numbers[*bone] } else { 0 });
        }
        anchors.push((kept.len(), Mat4::IDENTITY));
        kept.push(node);
    }
    let first = kept.len();
    kept.extend(bones.into_iter().map(|bone| Node { parent: Some(bone.parent.map_or(0, |at| first + at)), ..bone }));
    kept
}

fn find_bones(nodes: &[Node<Part>], inverse_binds: &HashMap<usize, Mat4>) -> Vec<bool> {
    let mut is_bone: Vec<bool> = (0..nodes.len()).map(|index| inverse_binds.contains_key(&index)).collect();
    let passes_up = |index: usize| index != 0 && nodes[index].geometry.is_empty();
    let links = || nodes.iter().enumerate().filter_map(|(child, node)| Some((child, node.parent?)));
    for (child, parent) in links().rev() {
        is_bone[parent] |= is_bone[child] && passes_up(child) && passes_up(parent);
    }
    for (child, parent) in links() {
        is_bone[child] |= is_bone[parent];
    }
    is_bone
}

/// The bones, whose parents count among them alone, and the number of each old node among them.
fn posed_bones(
    nodes: &[Node<Part>],
    is_bone: &[bool],
    inverse_binds: &HashMap<usize, Mat4>,
    pivoted: &[usize],
) -> (Vec<Node<Part>>, Vec<usize>) {
    let (mut bones, mut numbers) = (Vec::<Node<Part>>::new(), vec![0; nodes.len()]);
    for (index, node) in nodes.iter().enumerate().filter(|&(index, _)| is_bone[index]) {
        let parent = node.parent.filter(|&parent| is_bone[parent]);
        // A file's own transforms may be any frame of an animation. Only deforming bones know better.
        let bind = inverse_binds.get(&index).map(Mat4::inverse).filter(Mat4::is_finite);
        let from_model = match parent {
            Some(parent) => inverse_binds.get(&parent).copied().or_else(|| {
                let parent = &bones[numbers[parent]];
                parent.parent.is_none().then(|| parent.transform.inverse()).filter(Mat4::is_finite)
            }),
            None => (!pivoted.contains(&index)).then_some(Mat4::IDENTITY),
        };
        let transform = bind.zip(from_model).map_or(node.transform, |(bind, from_model)| from_model * bind);
        numbers[index] = bones.len();
        bones.push(Node::new(&node.name, parent.map(|parent| numbers[parent]), transform));
    }
    (bones, numbers)
}
