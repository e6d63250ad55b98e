//! FBX of every version, text or binary, parsed by ufbx.

use std::collections::HashMap;

use glam::{DMat4, DVec3, EulerRot, Mat4, Vec2, Vec3, Vec4};
use ufbx::{Props, RotationOrder};

use super::scene::{Image, Node, SceneMaterial, Source};
use super::surface::{Surface, Weights};
use crate::{Context, Diagnostic, Result};

/// MGCB refuses files before this version, so its quirks need not be kept for them.
const OLDEST_IN_MGCB: u32 = 7100;

pub(super) fn read(file: &[u8], context: &mut Context) -> Result<Source> {
    let scene = parse(file, false)?;
    let mut source = Source::default();
    source.materials = scene.materials.iter().map(|material| self::material(material)).collect();
    source.materials.push(SceneMaterial { diffuse: Some(Vec3::splat(0.8)), ..SceneMaterial::default() });
    if !scene.nurbs_surfaces.is_empty() {
        context.report(Diagnostic::warning("NURBS surfaces are left out").with_hint("export them as polygons"));
    }

    let mut order: Vec<&ufbx::Node> = Vec::new();
    let mut pending = vec![(&*scene.root_node, None, DMat4::IDENTITY)];
    while let Some((node, parent, undo_geometric)) = pending.pop() {
        let index = order.len();
        // XNA has one transform for a node, so the one meant for its mesh alone is undone in its children.
        let geometric = matrix(&node.geometry_to_node);
        source.nodes.push(match parent {
            Some(_) => {
                let transform = undo_geometric * local_transform(node, scene.metadata.version) * geometric;
                Node::new(&*node.element.name, parent, transform.as_mat4())
            }
            None => Node::new("RootNode", None, axes_and_units(&scene.settings.props)),
        });
        if has_pivots(node) {
            source.pivoted.push(index);
        }
        let undo = Some(geometric.inverse()).filter(DMat4::is_finite).unwrap_or(DMat4::IDENTITY);
        pending.extend(children(node).into_iter().rev().map(|child| (child, Some(index), undo)));
        order.push(node);
    }

    let indices = order.iter().enumerate().map(|(index, node)| (node.element.element_id, index)).collect();
    for (index, node) in order.iter().enumerate() {
        if let Some(mesh) = &node.mesh {
            let weights = weights(mesh, index, &indices, &mut source);
            let default_material = source.materials.len() - 1;
            for surface in surfaces(node, mesh, &weights, default_material) {
                source.add_surface(index, surface)?;
            }
        }
    }
    Ok(source)
}

/// The content of each texture, which is empty unless it is embedded.
pub(super) fn images(file: &[u8]) -> Result<Vec<Vec<u8>>> {
    Ok(parse(file, true)?.textures.iter().map(|texture| texture.content.to_vec()).collect())
}

fn parse(file: &[u8], ignore_geometry: bool) -> Result<ufbx::SceneRoot> {
    let allocator =
        || ufbx::AllocatorOpts { memory_limit: file.len().saturating_mul(256).max(1 << 28), ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        ignore_geometry,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..Default::default()
    };
    let text = (!file.starts_with(b"Kaydara")).then(|| contentkiln::text::decode(file)).transpose()?;
    let scene = ufbx::load_memory(text.as_ref().map_or(file, |text| text.as_bytes()), options).map_err(|error| {
        let cause = format!("{} {}", &*error.description, error.info());
        Diagnostic::error(format!("this is not a readable FBX file: {}", cause.trim()))
            .with_hint("it may have been cut short while it was copied")
    })?;
    if scene.nodes.len() <= 1 {
        return Err(Diagnostic::error("this is not a readable FBX file: it has no objects"));
    }
    Ok(scene)
}

/// In the order of the file's connections, which MGCB numbers bones by.
fn children(node: &ufbx::Node) -> Vec<&ufbx::Node> {
    let connections = node.element.connections_dst.iter().enumerate().rev();
    let positions: HashMap<_, _> = connections.map(|(position, link)| (link.src.element_id, position)).collect();
    let mut children: Vec<_> = node.children.iter().map(|child| &**child).collect();
    children.sort_by_key(|child| positions.get(&child.element.element_id));
    children
}

fn number(props: &Props, name: &str) -> Option<f64> {
    props.find_prop(name).map(|prop| prop.value_vec4.x)
}

fn vector(props: &Props, name: &str) -> Option<DVec3> {
    props.find_prop(name).map(|prop| DVec3::new(prop.value_vec4.x, prop.value_vec4.y, prop.value_vec4.z))
}

fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ])
}

/// Turns the file's axes into XNA's, and its units into centimetres.
fn axes_and_units(settings: &Props) -> Mat4 {
    let axis = |name: &str, default: f64| {
        let direction = Vec3::AXES[(number(settings, name).unwrap_or(default) as usize).min(2)];
        let length = |name: &str| number(settings, name).unwrap_or(1.0) as f32;
        (direction * length(&format!("{name}Sign")) * length("UnitScaleFactor")).extend(0.0)
    };
    Mat4::from_cols(axis("CoordAxis", 0.0), axis("UpAxis", 1.0), axis("FrontAxis", 2.0), Vec4::W).transpose()
}

fn local_transform(node: &ufbx::Node, version: u32) -> DMat4 {
    let props = &node.element.props;
    let value = |name| vector(props, name).unwrap_or_default();
    let shift = DMat4::from_translation;
    let turn = |name, order| {
        let [x, y, z] = value(name).to_array().map(f64::to_radians);
        match order {
            RotationOrder::Xyz | RotationOrder::Spheric => DMat4::from_euler(EulerRot::ZYX, z, y, x),
            RotationOrder::Xzy => DMat4::from_euler(EulerRot::YZX, y, z, x),
            RotationOrder::Yzx => DMat4::from_euler(EulerRot::XZY, x, z, y),
            RotationOrder::Yxz => DMat4::from_euler(EulerRot::ZXY, z, x, y),
            RotationOrder::Zxy => DMat4::from_euler(EulerRot::YXZ, y, x, z),
            RotationOrder::Zyx => DMat4::from_euler(EulerRot::XYZ, x, y, z),
        }
    };
    // MGCB applies the post-rotation, where the format asks for its inverse.
    if version < OLDEST_IN_MGCB {
        return matrix(&node.node_to_parent);
    }
    shift(value("Lcl Translation") + value("RotationOffset") + value("RotationPivot"))
        * turn("PreRotation", RotationOrder::Xyz)
        * turn("Lcl Rotation", node.rotation_order)
        * turn("PostRotation", RotationOrder::Xyz)
        * shift(value("ScalingOffset") + value("ScalingPivot") - value("RotationPivot"))
        * DMat4::from_scale(vector(props, "Lcl Scaling").unwrap_or(DVec3::ONE))
        * shift(-value("ScalingPivot"))
}

/// Whether the transform is more than a translation, a rotation and a scale.
fn has_pivots(node: &ufbx::Node) -> bool {
    let extras = ["PreRotation", "PostRotation", "RotationPivot", "RotationOffset", "ScalingPivot", "ScalingOffset"];
    let is_set =
        |name| vector(&node.element.props, name).is_some_and(|value| value.length_squared() > f32::EPSILON.into());
    node.has_geometry_transform || extras.into_iter().any(is_set)
}

/// The weights of each of the mesh's points, if it has a skin. Notes the bind pose in `source`.
fn weights(mesh: &ufbx::Mesh, node: usize, indices: &HashMap<u32, usize>, source: &mut Source) -> Vec<Weights> {
    let mut weights = Vec::new();
    // MGCB takes the transform of the mesh's parent for the mesh's space.
    let parent = source.nodes[node].parent.filter(|parent| *parent != 0 && !source.pivoted.contains(parent));
    let mesh_space = parent.map_or(Mat4::IDENTITY, |parent| source.nodes[parent].transform);
    for cluster in mesh.skin_deformers.iter().take(1).flat_map(|skin| &skin.clusters) {
        let bone = cluster.bone_node.as_ref().and_then(|bone| indices.get(&bone.element.element_id));
        let Some(&bone) = bone.filter(|_| !cluster.vertices.is_empty()) else { continue };
        weights.resize(mesh.num_vertices, Weights::default());
        for (&point, &weight) in cluster.vertices.iter().zip(&cluster.weights) {
            weights.get_mut(point as usize).into_iter().for_each(|weights| weights.add(bone, weight as f32));
        }
        source.inverse_binds.entry(bone).or_insert(matrix(&cluster.bind_to_world).inverse().as_mat4() * mesh_space);
    }
    weights
}

/// One for each material, in the order in which faces first use them.
fn surfaces(node: &ufbx::Node, mesh: &ufbx::Mesh, weights: &[Weights], default_material: usize) -> Vec<Surface> {
    let vec3 = |v: ufbx::Vec3| DVec3::new(v.x, v.y, v.z).as_vec3();
    let (mut surfaces, mut by_slot) = (Vec::new(), HashMap::new());
    for (number, face) in mesh.faces.iter().enumerate() {
        let slot = mesh.face_material.get(number).map_or(0, |&slot| slot as usize);
        let position = *by_slot.entry(slot).or_insert_with(|| {
            let material = node.materials.get(slot).map_or(default_material, |used| used.element.typed_id as usize);
            let mut surface = Surface { material, ..Surface::default() };
            surface.vertices.texture_coordinates.resize(mesh.uv_sets.len(), Vec::new());
            surface.vertices.colors.resize(mesh.color_sets.len(), Vec::new());
            surfaces.push(surface);
            surfaces.len() - 1
        });
        let vertices = &mut surfaces[position].vertices;
        for corner in (face.index_begin as usize..).take(face.num_indices as usize) {
            vertices.positions.push(vec3(mesh.vertex_position[corner]));
            vertices.weights.extend(weights.get(mesh.vertex_indices[corner] as usize));
            vertices.normals.extend(mesh.vertex_normal.exists.then(|| vec3(mesh.vertex_normal[corner])));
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

fn material(material: &ufbx::Material) -> SceneMaterial {
    let props = &material.element.props;
    let scaled = |color, factor| Some((vector(props, color)? * number(props, factor).unwrap_or(1.0)).as_vec3());
    // For these, MGCB does not look at the defaults that the file's template gives.
    let own = |name: &str| props.props.iter().find(|prop| &*prop.name == name).map(|prop| prop.value_vec4.x as f32);
    let transparency = scaled("TransparentColor", "TransparencyFactor").map(|color| color.element_sum() / 3.0);
    let power = number(props, "ShininessExponent").map(|power| power as f32);

    let texture = ["DiffuseColor", "Maya|DiffuseTexture"].into_iter().find_map(|name| material.find_prop_texture(name));
    let image = |texture: &ufbx::Texture| match [&texture.relative_filename, &texture.absolute_filename] {
        _ if !texture.content.is_empty() => Some(Image::Embedded(texture.element.typed_id as usize)),
        paths => paths.into_iter().find(|path| !path.is_empty()).map(|path| Image::File(path.to_string())),
    };
    SceneMaterial {
        texture: texture.and_then(|texture| texture.file_textures.iter().find_map(|layer| image(layer))),
        diffuse: scaled("DiffuseColor", "DiffuseFactor"),
        emissive: scaled("EmissiveColor", "EmissiveFactor"),
        specular: vector(props, "SpecularColor").map(DVec3::as_vec3),
        specular_power: number(props, "SpecularFactor").map(|_| own("ShininessExponent").or(power).unwrap_or(0.0)),
        alpha: own("Opacity").or(transparency.map(|transparency| 1.0 - transparency)),
        unread_specular_power: power,
        unread_alpha: None,
    }
}
