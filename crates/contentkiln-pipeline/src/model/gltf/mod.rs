//! glTF 2.0, as JSON or as GLB.

mod edit;
mod edit_part;
mod file;
mod json;

use glam::{DMat4, DVec2, DVec3, DVec4, Mat4, Quat, Vec3};

pub(crate) use self::edit::apply_edits;
use self::file::{File, data_of, item, path_of};
use super::scene::{Image, Node, Scene, SceneMaterial};
use super::surface::{Surface, Vertices, Weights};
use crate::{Context, Diagnostic, Result};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Scene> {
    let file = File::open(bytes, context)?;
    let root = &file.root;
    let mut scene = Scene::default();
    scene.is_beyond_mgcb = true;
    let default_material = json::Material::default();
    let materials = root.materials.iter().chain([&default_material]);
    scene.materials = materials.map(|material| self::material(material, root, context)).collect::<Result<_>>()?;

    let places = add_nodes(root, &mut scene)?;
    let mut placed: Vec<_> =
        places.iter().zip(&root.nodes).filter_map(|(place, node)| Some(((*place)?, node))).collect();
    placed.sort_by_key(|&(place, _)| place);
    let is_mirrored = mirrored_nodes(&scene);
    for (place, node) in placed {
        let Some(mesh) = node.mesh else { continue };
        let joints = node.skin.map(|skin| joints(&file, skin, &places, &mut scene)).transpose()?;
        for primitive in &item(&root.meshes, mesh, "mesh")?.primitives {
            let mut surface = surface(&file, primitive, joints.as_deref())?;
            // A mirror keeps a triangle's front in glTF, but not in XNA. A skin ignores its node's transform.
            if is_mirrored[place] && joints.is_none() {
                surface.corners.reverse();
            }
            scene.add_surface(place, surface)?;
        }
    }
    Ok(scene)
}

/// The content of each image, which is empty if it is a file of its own.
pub(super) fn images(bytes: &[u8], context: &mut Context) -> Result<Vec<Vec<u8>>> {
    let file = File::open(bytes, context)?;
    let content = |image: &json::Image| match image.buffer_view {
        Some(view) => file.view(view).map(<[u8]>::to_vec),
        None => image.uri.as_deref().and_then(data_of).unwrap_or(Ok(Vec::new())),
    };
    file.root.images.iter().map(content).collect()
}

/// Adds the default scene's nodes, and gives the place of each of the file's nodes among them.
fn add_nodes(root: &json::Root, scene: &mut Scene) -> Result<Vec<Option<usize>>> {
    let tops = &item(&root.scenes, root.scene, "scene")?.nodes;
    let above = (tops.len() != 1).then_some(0);
    scene.nodes.extend(above.map(|_| Node::new("ROOT", None, Mat4::IDENTITY)));
    let mut places = vec![None; root.nodes.len()];
    let mut pending: Vec<_> = tops.iter().rev().map(|&index| (index, above)).collect();
    while let Some((index, parent)) = pending.pop() {
        let (node, place) = (item(&root.nodes, index, "node")?, scene.nodes.len());
        if places[index].replace(place).is_some() {
            return Err(Diagnostic::error(format!("node {index} is in the scene twice")));
        }
        let name = if node.name.is_empty() { format!("nodes[{index}]") } else { node.name.clone() };
        scene.nodes.push(Node::new(name, parent, node.transform()));
        pending.extend(node.children.iter().rev().map(|&child| (child, Some(place))));
    }
    Ok(places)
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
            let rotation = self.rotation.and_then(|rotation| glam::Vec4::from(rotation).try_normalize());
            let (scale, rotation) =
                (self.scale.map_or(Vec3::ONE, Vec3::from), rotation.map_or(Quat::IDENTITY, Quat::from_vec4));
            Mat4::from_scale_rotation_translation(scale, rotation, self.translation.into())
        })
    }
}

/// The place of each joint of a skin. Notes the bind pose in `scene`.
fn joints(file: &File, skin: usize, places: &[Option<usize>], scene: &mut Scene) -> Result<Vec<usize>> {
    let skin = item(&file.root.skins, skin, "skin")?;
    let read = |accessor| file.read(accessor, |numbers| DMat4::from_cols_array(&numbers).as_mat4());
    let inverse_binds = skin.inverse_bind_matrices.map(read).transpose()?.unwrap_or_default();
    let place = |(position, &joint): (usize, &usize)| {
        let outside = || Diagnostic::error(format!("node {joint} is a joint, but is not in the scene"));
        let place = item(places, joint, "node")?.ok_or_else(outside)?;
        scene.inverse_binds.entry(place).or_insert(inverse_binds.get(position).copied().unwrap_or_default());
        Ok(place)
    };
    skin.joints.iter().enumerate().map(place).collect()
}

fn surface(file: &File, primitive: &json::Primitive, joints: Option<&[usize]>) -> Result<Surface> {
    let all = vertices(file, primitive, joints)?;
    let listed = match primitive.indices {
        Some(accessor) if !all.positions.is_empty() => file.read(accessor, |[index]| index as usize)?,
        _ => (0..all.positions.len()).collect(),
    };
    // Primitives often share one list of vertices, of which each uses a few.
    let (mut used, mut numbers) = (Vec::new(), vec![None; all.positions.len()]);
    let renumber = |vertex: usize| {
        item(&numbers, vertex, "vertex")?;
        Ok(*numbers[vertex].get_or_insert_with(|| {
            used.push(vertex);
            used.len() as u32 - 1
        }))
    };
    let indices = listed.into_iter().map(renumber).collect::<Result<Vec<u32>>>()?;
    let vertices = all.picked(&used);
    let (corners, size): (Vec<u32>, u32) = match primitive.mode.unwrap_or(4) {
        0 => (indices.clone(), 1),
        1..=3 => (indices.clone(), 2),
        4 if !indices.len().is_multiple_of(3) => {
            return Err(Diagnostic::error(format!("a primitive's {} corners are not whole triangles", indices.len())));
        }
        4 => (indices.clone(), 3),
        5 => (indices.windows(3).enumerate().flat_map(|(at, of)| [of[at % 2], of[1 - at % 2], of[2]]).collect(), 3),
        6 => (indices.windows(3).flat_map(|of| [indices[0], of[1], of[2]]).collect(), 3),
        other => return Err(Diagnostic::error(format!("{other} is not a mode of a primitive"))),
    };
    let materials = &file.root.materials;
    let material = primitive.material.map_or(Ok(materials.len()), |at| item(materials, at, "material").map(|_| at))?;
    Ok(Surface { material, vertices, polygon_sizes: vec![size; corners.len() / size as usize], corners })
}

fn vertices(file: &File, primitive: &json::Primitive, joints: Option<&[usize]>) -> Result<Vertices> {
    const MAX_SETS: usize = 8;
    let attribute = |name: &str| primitive.attributes.get(name).copied();
    let sets = |name: &'static str| (0..MAX_SETS).map_while(move |set| attribute(&format!("{name}_{set}")));
    let Some(positions) = attribute("POSITION") else { return Ok(Vertices::default()) };
    let count = item(&file.root.accessors, positions, "accessor")?.count;
    let is_short = |accessor: &&usize| file.root.accessors.get(**accessor).is_some_and(|other| other.count != count);
    if let Some(other) = primitive.attributes.values().filter(is_short).min() {
        return Err(Diagnostic::error(format!("accessors {positions} and {other} of one primitive differ in length")));
    }

    let vectors = |accessor| file.read(accessor, |numbers| DVec3::from(numbers).as_vec3());
    let coordinates = |accessor| file.read(accessor, |numbers| DVec2::from(numbers).as_vec2());
    let colors = |accessor| file.read(accessor, |numbers| DVec4::from(numbers).as_vec4());
    let mut vertices = Vertices {
        positions: vectors(positions)?,
        weights: Vec::new(),
        normals: attribute("NORMAL").map(vectors).transpose()?.unwrap_or_default(),
        texture_coordinates: sets("TEXCOORD").map(coordinates).collect::<Result<_>>()?,
        colors: sets("COLOR").map(colors).collect::<Result<_>>()?,
    };
    let Some(joints) = joints else { return Ok(vertices) };
    for (bones, amounts) in sets("JOINTS").zip(sets("WEIGHTS")) {
        vertices.weights.resize(count, Weights::default());
        let influences =
            file.read::<4, _>(bones, |bones| bones)?.into_iter().zip(file.read::<4, _>(amounts, |amounts| amounts)?);
        for (weights, (bones, amounts)) in vertices.weights.iter_mut().zip(influences) {
            for (bone, amount) in bones.into_iter().zip(amounts).filter(|&(_, amount)| amount > 0.0) {
                weights.add(*item(joints, bone as usize, "joint")?, amount as f32);
            }
        }
    }
    Ok(vertices)
}

fn material(material: &json::Material, root: &json::Root, context: &mut Context) -> Result<SceneMaterial> {
    let json::Pbr { base_color_factor, base_color_texture } = &material.pbr_metallic_roughness;
    let [red, green, blue, alpha] = base_color_factor.unwrap_or([1.0; 4]);
    let mut texture = None;
    if let Some(used) = base_color_texture {
        if used.tex_coord != 0 || used.extensions.contains_key("KHR_texture_transform") {
            let message = "a texture is placed by the first texture coordinates as they are, not as its material says";
            context.report(Diagnostic::warning(message));
        }
        let no_image = || Diagnostic::error(format!("texture {} has no PNG or JPEG image", used.index));
        let image = item(&root.textures, used.index, "texture")?.source.ok_or_else(no_image)?;
        texture = Some(match &item(&root.images, image, "image")?.uri {
            Some(uri) if !uri.starts_with("data:") => Image::File(path_of(uri)?),
            _ => Image::Embedded(image),
        });
    }
    Ok(SceneMaterial {
        texture,
        diffuse: Some(Vec3::new(red, green, blue)),
        // Without the map that says where it glows, the whole surface would.
        emissive: material.emissive_texture.is_none().then_some(material.emissive_factor.into()),
        alpha: matches!(material.alpha_mode.as_str(), "BLEND" | "MASK").then_some(alpha),
        ..SceneMaterial::default()
    })
}
