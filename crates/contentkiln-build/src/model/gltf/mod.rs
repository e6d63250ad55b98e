//! glTF 2.0, as JSON or as GLB.

mod accessor;
mod animation;
pub(super) mod edit;
mod file;
mod json;
mod material;
mod primitive;

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use contentkiln_support::text::clip;
use glam::{DMat4, Mat4, Quat, Vec3};

use self::accessor::Accessor;
pub(super) use self::edit::read_edited;
use self::file::{File, data_of, item};
use self::primitive::PrimitiveReader;
use super::motion::bone_transform;
use super::scene::{Node, Purpose, Scene, Size};
use super::warning::{self, Warnings};
use crate::{Context, Diagnostic, Result};

const LIGHTS: &str = "KHR_lights_punctual";
/// The extensions that need no warning by name. Whether a model is lit is the game's choice.
const KNOWN_EXTENSIONS: &[&str] = &[
    "EXT_texture_webp",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "MSFT_texture_dds",
    LIGHTS,
];

pub(super) fn read(bytes: &[u8], purpose: Purpose, context: &mut Context) -> Result<Scene> {
    read_file(&mut File::open(bytes, context)?, purpose)
}

fn read_file(file: &mut File, purpose: Purpose) -> Result<Scene> {
    if file.root.scenes.is_empty() {
        file.root.add_scene_of_everything()?;
    }
    let root = &file.root;
    let mut scene = Scene::for_purpose(purpose, file.budget);
    scene.is_beyond_mgcb = true;
    let default_material = json::Material::default();
    let materials = root.materials.iter().chain([&default_material]);
    scene.materials = materials.map(|material| material.read(root, &mut scene.warnings)).collect::<Result<_>>()?;
    if purpose == Purpose::Model && !root.animations.is_empty() {
        scene.warnings.add(warning::animations());
    }
    warn_of_what_is_not_read(root, &mut scene.warnings);
    let places = add_nodes(root, &mut scene)?;
    add_meshes(file, &places, &mut scene)?;
    if purpose == Purpose::AnimatedModel {
        animation::read(file, &places, &mut scene)?;
    }
    Ok(scene)
}

fn warn_of_what_is_not_read(root: &json::Root, warnings: &mut Warnings) {
    let extensions: BTreeSet<_> =
        root.extensions_used.iter().chain(&root.extensions_required).map(String::as_str).collect();
    if extensions.contains(LIGHTS) || root.nodes.iter().any(|node| node.camera.is_some()) {
        warnings.add(warning::cameras_and_lights());
    }
    let unknown: Vec<_> = extensions.into_iter().filter(|name| !KNOWN_EXTENSIONS.contains(name)).map(clip).collect();
    if !unknown.is_empty() {
        warnings.add(warning::extensions(&unknown.join(", ")));
    }
}

/// The content of an image, unless it is a file of its own.
pub(super) fn image(bytes: &[u8], index: usize, context: &mut Context) -> Result<Option<Vec<u8>>> {
    let file = File::open(bytes, context)?;
    let image = item(&file.root.images, index, "image")?;
    match image.buffer_view {
        Some(view) => Ok(Some(file.view(view)?.to_vec())),
        None => image.uri.as_deref().and_then(data_of).transpose(),
    }
}

impl json::Root {
    /// A file with no scene is a library: of nodes, or of meshes if it has no nodes either.
    fn add_scene_of_everything(&mut self) -> Result<()> {
        if self.nodes.is_empty() {
            let node = |(index, mesh): (usize, &json::Mesh)| json::Node {
                name: mesh.name.clone(),
                mesh: Some(index),
                ..json::Node::default()
            };
            self.nodes = self.meshes.iter().enumerate().map(node).collect();
        }
        let mut parents = vec![0; self.nodes.len()];
        for &child in self.nodes.iter().flat_map(|node| &node.children) {
            item(&parents, child, "node")?;
            parents[child] += 1;
        }
        let tops: Vec<_> = (0..parents.len()).filter(|&node| parents[node] == 0).collect();
        // Taking away the nodes whose parents are all gone leaves only those in or under a circle.
        let mut pending = tops.clone();
        while let Some(node) = pending.pop() {
            for &child in &self.nodes[node].children {
                parents[child] -= 1;
                if parents[child] == 0 {
                    pending.push(child);
                }
            }
        }
        if let Some(node) = parents.iter().position(|&count| count > 0) {
            return Err(Diagnostic::error(format!("the parents of node {node} go round in a circle")));
        }
        self.scenes.push(json::Scene { nodes: tops });
        Ok(())
    }
}

/// Adds the default scene's nodes, and gives the places of each of the file's nodes among them.
fn add_nodes(root: &json::Root, scene: &mut Scene) -> Result<Vec<Vec<usize>>> {
    let tops = &item(&root.scenes, root.scene, "scene")?.nodes;
    let above = (tops.len() != 1).then_some(0);
    scene.nodes.extend(above.map(|_| Node::new("ROOT", None, Mat4::IDENTITY)));
    let mut places = vec![Vec::new(); root.nodes.len()];
    let mut is_open = vec![false; root.nodes.len()];
    // The nodes that are above the next one, each with its place and the children that it has left.
    let mut open = vec![(None, above, tops.iter())];
    while let Some((own, parent, children)) = open.last_mut() {
        let Some(&index) = children.next() else {
            if let Some(own) = *own {
                is_open[own] = false;
            }
            open.pop();
            continue;
        };
        let (node, place) = (item(&root.nodes, index, "node")?, scene.nodes.len());
        if std::mem::replace(&mut is_open[index], true) {
            return Err(Diagnostic::error(format!("node {index} is in the scene twice, inside itself")));
        }
        // glTF gives a node one parent, but MGCB copies one that has more. Copies of copies must not be endless.
        if !places[index].is_empty() {
            scene.reserve(Size { corners: node.name.len(), surfaces: 1 })?;
        }
        places[index].push(place);
        let name = if node.name.is_empty() { format!("nodes[{index}]") } else { node.name.clone() };
        scene.nodes.push(Node::new(name, *parent, node.transform()));
        if let Some(motion) = scene.motion.as_mut().filter(|_| node.matrix.is_none()) {
            let (scale, rotation, translation) = node.scale_rotation_translation();
            motion.rests.insert(place, bone_transform(scale, rotation, translation));
        }
        open.push((Some(index), Some(place), node.children.iter()));
    }
    Ok(places)
}

fn add_meshes(file: &File, places: &[Vec<usize>], scene: &mut Scene) -> Result<()> {
    let root = &file.root;
    let mut uses = Vec::new();
    for (node, places) in root.nodes.iter().zip(places) {
        let Some(mesh) = node.mesh else { continue };
        if places.is_empty() {
            scene.warnings.add(warning::geometry("meshes that are not in the default scene are left out"));
        }
        uses.extend(places.iter().map(|&place| (place, mesh, node.skin)));
    }
    uses.sort_unstable();
    let size = |mesh: &json::Mesh| mesh.primitives.iter().map(|it| it.size(root)).fold(Size::default(), Size::and);
    let sizes: Vec<_> = root.meshes.iter().map(size).collect();
    uses.iter().try_for_each(|&(_, mesh, _)| scene.reserve(*item(&sizes, mesh, "mesh")?))?;

    let (is_mirrored, mut reader, mut skins) = (mirrored_nodes(scene), PrimitiveReader::new(file), HashMap::new());
    for (place, mesh, skin) in uses {
        let joints = match skin.map(|skin| (skin, skins.entry(skin))) {
            Some((skin, Entry::Vacant(entry))) => Some(&entry.insert(joints(file, skin, places, scene)?)[..]),
            Some((_, Entry::Occupied(entry))) => Some(&entry.into_mut()[..]),
            None => None,
        };
        for primitive in &root.meshes[mesh].primitives {
            let mut surface = reader.surface(primitive, joints, &mut scene.warnings)?;
            scene.has_tangents |= primitive.attributes.contains_key("TANGENT");
            // A mirror keeps a triangle's front in glTF, but not in XNA. A skin ignores its node's transform.
            if is_mirrored[place] && joints.is_none() {
                surface.corners.reverse();
            }
            scene.nodes[place].geometry.push(surface);
        }
    }
    Ok(())
}

/// For each node, whether it is a mirror image in the space of the whole model.
fn mirrored_nodes(scene: &Scene) -> Vec<bool> {
    let mut is_mirrored: Vec<bool> = Vec::with_capacity(scene.nodes.len());
    for node in &scene.nodes {
        is_mirrored.push(node.parent.is_some_and(|parent| is_mirrored[parent]) != (node.transform.determinant() < 0.0));
    }
    is_mirrored
}

impl json::Node {
    fn transform(&self) -> Mat4 {
        self.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
            let (scale, rotation, translation) = self.scale_rotation_translation();
            Mat4::from_scale_rotation_translation(scale, rotation, translation)
        })
    }

    fn scale_rotation_translation(&self) -> (Vec3, Quat, Vec3) {
        let rotation = self.rotation.and_then(|rotation| glam::Vec4::from(rotation).try_normalize());
        let rotation = rotation.map_or(Quat::IDENTITY, Quat::from_vec4);
        (self.scale.map_or(Vec3::ONE, Vec3::from), rotation, self.translation.into())
    }
}

/// What weights call each joint of a skin. Notes the bind pose in `scene`.
fn joints(file: &File, skin: usize, places: &[Vec<usize>], scene: &mut Scene) -> Result<Vec<usize>> {
    let skin = item(&file.root.skins, skin, "skin")?;
    let inverse_binds = skin.inverse_bind_matrices.map(|index| Accessor::<16>::open(file, index)).transpose()?;
    let place = |(position, &joint): (usize, &usize)| {
        let outside = || Diagnostic::error(format!("node {joint} is a joint, but is not in the scene"));
        let place = *item(places, joint, "node")?.first().ok_or_else(outside)?;
        let given = inverse_binds.as_ref().filter(|all| position < all.count).map(|all| all.get(position));
        let inverse_bind = given.map_or(Mat4::IDENTITY, |numbers| DMat4::from_cols_array(&numbers).as_mat4());
        Ok(scene.bind(place, inverse_bind))
    };
    skin.joints.iter().enumerate().map(place).collect()
}
