//! The nodes and meshes of an FBX file, for an animated model. No game depends on MGCB's habits here, so they are as
//! the file says.

use std::collections::HashMap;

use glam::{DQuat, DVec3, Mat4};
use ufbx::SkinningMethod;

use super::{children, matrix, mesh, meshes, to_xna_axes, warn_of_what_is_not_read};
use crate::model::motion::bone_transform;
use crate::model::scene::{Node, Scene};
use crate::model::skeleton::are_alike;
use crate::model::surface::Weights;
use crate::model::warning;
use crate::{Diagnostic, Result};

/// The index among the scene's nodes of each of the file's, by its element's id.
pub(super) type Indices = HashMap<u32, usize>;

pub(super) fn add(fbx: &ufbx::Scene, scene: &mut Scene) -> Result<Indices> {
    let order = add_nodes(fbx, scene);
    order.iter().flat_map(|node| meshes(node)).try_for_each(|used| scene.reserve(mesh::size(used)))?;
    warn_of_what_is_not_read(fbx, &order, &mut scene.warnings);

    let indices = order.iter().enumerate().map(|(index, node)| (node.element.element_id, index)).collect();
    let default_material = scene.materials.len() - 1;
    let is_from_maya = fbx.metadata.original_application.name.contains("Maya");
    for (index, node) in order.iter().enumerate() {
        for used in meshes(node) {
            if is_from_maya && was_moved_after_binding(node, used) {
                scene.warnings.add_in(&node.element.name, follows_bones_alone("its move since it was bound is"));
            }
            let weights = weights(node, used, &indices, scene);
            let mut surfaces = mesh::surfaces(node, used, &weights, default_material);
            // A mirror keeps a polygon's front in modelling programs, but not in XNA.
            if (scene.nodes[0].transform * to_world(node, used)).determinant() < 0.0 {
                surfaces.iter_mut().for_each(|surface| surface.turn_over());
            }
            scene.nodes[index].geometry.extend(surfaces);
        }
    }
    Ok(indices)
}

/// Adds the nodes, and gives them in the same order.
fn add_nodes<'a>(fbx: &'a ufbx::Scene, scene: &mut Scene) -> Vec<&'a ufbx::Node> {
    scene.nodes.push(Node::new("RootNode", None, to_xna_axes(&fbx.settings.props)));
    let mut order = vec![&*fbx.root_node];
    let mut pending: Vec<_> = children(&fbx.root_node).rev().map(|child| (child, 0)).collect();
    while let Some((node, parent)) = pending.pop() {
        let index = order.len();
        let name = match node.is_scale_helper {
            true => format!("{} scale", scene.nodes[parent].name),
            false => node.element.name.to_string(),
        };
        scene.nodes.push(Node::new(name, Some(parent), matrix(&node.node_to_parent).as_mat4()));
        if let Some(motion) = &mut scene.motion {
            // ufbx has worked the pivots and the rotations before and after into these.
            let ufbx::Transform { translation, rotation: ufbx::Quat { x, y, z, w }, scale } = node.local_transform;
            let vector = |v: ufbx::Vec3| DVec3::new(v.x, v.y, v.z).as_vec3();
            let rotation = DQuat::from_xyzw(x, y, z, w).as_quat();
            motion.rests.insert(index, bone_transform(vector(scale), rotation, vector(translation)));
        }
        pending.extend(children(node).rev().map(|child| (child, index)));
        order.push(node);
    }
    order
}

/// The weights of each of the mesh's points. Those that no bone moves follow the mesh's own node.
fn weights(node: &ufbx::Node, mesh: &ufbx::Mesh, indices: &Indices, scene: &mut Scene) -> Vec<Weights> {
    let mut weights = vec![Weights::default(); mesh.num_vertices];
    if let Some(skin) = mesh.skin_deformers.first() {
        if skin.skinning_method == SkinningMethod::DualQuaternion || skin.dq_weights.iter().any(|&share| share > 0.0) {
            let problem = "the skin's dual quaternions are left out, so joints that twist far get thinner";
            scene.warnings.add_in(&node.element.name, warning::animation(problem));
        }
        if mesh.element.instances.len() > 1 {
            scene.warnings.add_in(&node.element.name, follows_bones_alone("the places of its instances are"));
        }
        for cluster in skin.clusters.iter().filter(|cluster| !cluster.vertices.is_empty()) {
            let Some(&bone) = cluster.bone_node.as_ref().and_then(|bone| indices.get(&bone.element.element_id)) else {
                let problem = "weights are left out, since their bone is not in the scene";
                scene.warnings.add_in(&node.element.name, warning::channel(problem));
                continue;
            };
            let joint = scene.bind(bone, matrix(&cluster.geometry_to_bone).as_mat4());
            for (&point, &weight) in cluster.vertices.iter().zip(&cluster.weights) {
                if let Some(weights) = weights.get_mut(point as usize) {
                    weights.add(joint, weight as f32);
                }
            }
        }
    }
    let own = scene.bind(indices[&node.element.element_id], matrix(&node.geometry_to_node).as_mat4());
    weights.iter_mut().filter(|weights| weights.total() == 0.0).for_each(|weights| weights.add(own, 1.0));
    weights
}

/// Whether a skinned mesh is not where any of its bones found it. Bones under the mesh would have moved with it.
fn was_moved_after_binding(node: &ufbx::Node, mesh: &ufbx::Mesh) -> bool {
    let Some(skin) = mesh.skin_deformers.first() else { return false };
    let is_in_place = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
        let when_bound = matrix(&cluster.bind_to_world) * matrix(&cluster.mesh_node_to_bone);
        are_alike(when_bound.as_mat4(), matrix(&node.node_to_world).as_mat4())
    };
    let is_alone = node.children.is_empty() && mesh.element.instances.len() == 1;
    is_alone && !skin.clusters.is_empty() && !skin.clusters.iter().any(is_in_place)
}

/// Maya moves a skinned mesh by its node too, and 3ds Max does not.
pub(super) fn follows_bones_alone(lost: &str) -> Diagnostic {
    warning::animation(format!("a skinned mesh follows only its bones, so {lost} left out"))
        .with_hint("give each such mesh bones of its own, and move those")
}

/// The way from a mesh's space to the file's, as it is at rest.
fn to_world(node: &ufbx::Node, mesh: &ufbx::Mesh) -> Mat4 {
    let cluster = mesh.skin_deformers.first().and_then(|skin| skin.clusters.iter().find(|it| !it.vertices.is_empty()));
    matrix(cluster.map_or(&node.geometry_to_world, |cluster| &cluster.geometry_to_world)).as_mat4()
}
