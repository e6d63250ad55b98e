//! The polygons and the skin of an FBX mesh.

use std::collections::HashMap;

use contentkiln::xnb::RuntimeDescription;
use glam::{DVec3, Mat4, Vec2, Vec4};
use ufbx::DomNode;

use super::matrix;
use crate::model::scene::{MAX_SETS, Scene, Size};
use crate::model::skeleton::are_alike;
use crate::model::surface::{ChannelCounts, Surface, Weights};

/// A skin's points and weights are gone through for each use too, whether or not a polygon has them.
pub(super) fn size(mesh: &ufbx::Mesh) -> Size {
    let skin = mesh.skin_deformers.first();
    let skin = skin.map_or(0, |skin| mesh.num_vertices.max(skin.weights.len() / 4).max(skin.clusters.len()));
    Size { corners: mesh.num_indices.max(skin), surfaces: mesh.material_parts.len().max(1) }
}

/// The weights of each of the mesh's points, if it has a skin. Notes the bind pose in `scene`.
pub(super) fn weights(
    mesh: &ufbx::Mesh,
    node: usize,
    indices: &HashMap<u32, usize>,
    runtime: &RuntimeDescription,
    scene: &mut Scene,
) -> Vec<Weights> {
    let mut weights = Vec::new();
    // The MGCB that reverses transforms also takes that of the mesh's parent for the mesh's space.
    let parent = scene.nodes[node].parent.filter(|parent| *parent != 0 && !scene.pivoted.contains_key(parent));
    let mesh_space =
        parent.filter(|_| !scene.is_beyond_mgcb).map_or(Mat4::IDENTITY, |parent| scene.nodes[parent].transform);
    let clusters = || mesh.skin_deformers.iter().take(1).flat_map(|skin| &skin.clusters);
    // In MGCB a bone that moves nothing has its bind pose too, which matters if the file is saved in another pose.
    let binds_idle_bones = !scene.is_beyond_mgcb && !clusters().all(is_in_bind_pose);
    for cluster in clusters() {
        let bone = cluster.bone_node.as_ref().and_then(|bone| indices.get(&bone.element.element_id));
        let Some(&bone) = bone.filter(|_| !cluster.vertices.is_empty() || binds_idle_bones) else { continue };
        weights.resize(mesh.num_vertices, Weights::default());
        for (&point, &weight) in cluster.vertices.iter().zip(&cluster.weights) {
            if let Some(weights) = weights.get_mut(point as usize) {
                weights.add(bone, weight as f32);
            }
        }
        let inverse_bind = if runtime.reverses_node_transforms || scene.is_beyond_mgcb {
            matrix(&cluster.bind_to_world).inverse().as_mat4() * mesh_space
        } else {
            matrix(&cluster.mesh_node_to_bone).as_mat4()
        };
        scene.inverse_binds.entry(bone).or_insert(inverse_bind);
    }
    weights
}

fn is_in_bind_pose(cluster: &ufbx::SkinCluster) -> bool {
    let bind = matrix(&cluster.bind_to_world).as_mat4();
    cluster.bone_node.as_ref().is_none_or(|bone| are_alike(bind, matrix(&bone.node_to_world).as_mat4()))
}

/// One for each material, in the order in which faces first use them.
pub(super) fn surfaces(
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    weights: &[Weights],
    default_material: usize,
) -> Vec<Surface> {
    let vec3 = |v: ufbx::Vec3| DVec3::new(v.x, v.y, v.z).as_vec3();
    let read_by_mgcb = channels_read_by_mgcb(mesh);
    let (mut surfaces, mut by_slot) = (Vec::new(), HashMap::new());
    for (number, face) in mesh.faces.iter().enumerate() {
        let slot = mesh.face_material.get(number).map_or(0, |&slot| slot as usize);
        let position = *by_slot.entry(slot).or_insert_with(|| {
            let material = node.materials.get(slot).map_or(default_material, |used| used.element.typed_id as usize);
            let mut surface = Surface { material, read_by_mgcb, ..Surface::default() };
            surface.vertices.texture_coordinates.resize(mesh.uv_sets.len().min(MAX_SETS), Vec::new());
            surface.vertices.colors.resize(mesh.color_sets.len().min(MAX_SETS), Vec::new());
            surfaces.push(surface);
            surfaces.len() - 1
        });
        let vertices = &mut surfaces[position].vertices;
        for corner in (face.index_begin as usize..).take(face.num_indices as usize) {
            vertices.positions.push(vec3(mesh.vertex_position[corner]));
            vertices.weights.extend(weights.get(mesh.vertex_indices[corner] as usize));
            if mesh.vertex_normal.exists {
                vertices.normals.push(vec3(mesh.vertex_normal[corner]));
            }
            for (set, from) in vertices.texture_coordinates.iter_mut().zip(&mesh.uv_sets) {
                let ufbx::Vec2 { x, y } = from.vertex_uv[corner];
                set.push(Vec2::new(x as f32, 1.0 - y as f32));
            }
            for (set, from) in vertices.colors.iter_mut().zip(&mesh.color_sets) {
                let ufbx::Vec4 { x, y, z, w } = from.vertex_color[corner];
                set.push(Vec4::from([x, y, z, w].map(|channel| channel as f32)));
            }
        }
        surfaces[position].end_polygon();
    }
    surfaces
}

/// MGCB reads a channel only if a layer lists it, and if it has a value for each point or for each corner.
fn channels_read_by_mgcb(mesh: &ufbx::Mesh) -> Option<ChannelCounts> {
    fn all<'a>(node: &'a DomNode, name: &'a str) -> impl Iterator<Item = &'a DomNode> {
        node.children.iter().map(|child| &**child).filter(move |child| &*child.name == name)
    }
    fn text<'a>(node: &'a DomNode, name: &str) -> Option<&'a str> {
        Some(&node.find(name)?.values.first()?.value_str)
    }
    let integer = |node: &DomNode| node.values.first().map(|value| value.value_int);

    let geometry = mesh.element.dom_node.as_deref()?;
    let listed = all(geometry, "Layer").flat_map(|layer| all(layer, "LayerElement"));
    let listed: Vec<_> =
        listed.map(|entry| (text(entry, "Type"), entry.find("TypedIndex").and_then(integer))).collect();
    let is_read = |kind: &str, set: usize, (values, width, indices): (&str, usize, &str)| {
        let set = Some(set as i64);
        let Some(channel) = all(geometry, kind).find(|channel| integer(channel) == set) else { return false };
        let needed = match text(channel, "MappingInformationType") {
            Some("ByVertice") => mesh.num_vertices,
            Some("ByPolygonVertex") => mesh.num_indices,
            _ => return false,
        };
        let is_whole = match (text(channel, "ReferenceInformationType"), channel.find(indices)) {
            (Some("IndexToDirect"), Some(indices)) => indices.array_size() >= needed,
            (Some("IndexToDirect" | "Direct"), _) => {
                channel.find(values).is_some_and(|it| it.array_size() == needed * width)
            }
            _ => false,
        };
        is_whole && listed.contains(&(Some(kind), set))
    };
    let count = |kind, arrays| (0..MAX_SETS).take_while(|&set| is_read(kind, set, arrays)).count();
    Some(ChannelCounts {
        normals: count("LayerElementNormal", ("Normals", 3, "NormalsIndex")),
        texture_coordinates: count("LayerElementUV", ("UV", 2, "UVIndex")),
        colors: count("LayerElementColor", ("Colors", 4, "ColorIndex")),
    })
}
