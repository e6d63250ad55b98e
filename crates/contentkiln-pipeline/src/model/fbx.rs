//! FBX of every version, text or binary, parsed by ufbx.

use std::collections::{BTreeMap, HashMap};

use glam::{DMat4, DVec3, EulerRot, Mat4, Vec2, Vec3, Vec4};
use ufbx::{Props, RotationOrder};

use super::scene::{Image, MAX_SETS, Node, Scene, SceneMaterial, Size, too_many_sets};
use super::surface::{Surface, Weights};
use crate::{Context, Diagnostic, Result};

/// MGCB refuses files before this version, so its quirks need not be kept for them.
const OLDEST_IN_MGCB: u32 = 7100;
/// The memory that parsing may take: this many times the file's length, but at least the least.
const MEMORY_PER_BYTE: usize = 128;
const LEAST_MEMORY: usize = 128 << 20;
const CUT_SHORT: &str = "it may have been cut short while it was copied";

pub(super) fn read(file: &[u8], context: &mut Context) -> Result<Scene> {
    let fbx = parse(file, false)?;
    let mut scene = Scene::default();
    scene.materials = fbx.materials.iter().map(|material| self::material(material, context)).collect();
    scene.materials.push(SceneMaterial { diffuse: Some(Vec3::splat(0.8)), ..SceneMaterial::default() });
    if !fbx.nurbs_surfaces.is_empty() {
        context.report(Diagnostic::warning("NURBS surfaces are left out").with_hint("export them as polygons"));
    }
    if fbx.meshes.iter().any(|mesh| mesh.uv_sets.len().max(mesh.color_sets.len()) > MAX_SETS) {
        context.report(too_many_sets());
    }

    let order = add_nodes(&fbx, &mut scene);
    order.iter().filter_map(|node| node.mesh.as_deref()).try_for_each(|mesh| scene.reserve(size(mesh)))?;
    // MGCB also fails on a node that has both children and a transform for its mesh alone.
    let is_too_intricate = |node: &&ufbx::Node| node.has_geometry_transform && !node.children.is_empty();
    scene.is_from_xnas_time = fbx.metadata.version < OLDEST_IN_MGCB;
    scene.is_beyond_mgcb = scene.is_from_xnas_time || order.iter().any(is_too_intricate);

    let indices = order.iter().enumerate().map(|(index, node)| (node.element.element_id, index)).collect();
    for (index, node) in order.iter().enumerate() {
        if let Some(mesh) = &node.mesh {
            let weights = weights(mesh, index, &indices, &mut scene);
            let default_material = scene.materials.len() - 1;
            scene.nodes[index].geometry = surfaces(node, mesh, &weights, default_material);
        }
    }
    Ok(scene)
}

/// The content of a texture, which is empty unless it is embedded.
pub(super) fn image(file: &[u8], index: usize) -> Result<Option<Vec<u8>>> {
    Ok(parse(file, true)?.textures.get(index).map(|texture| texture.content.to_vec()))
}

/// A skin's points and weights are gone through for each use too, whether or not a polygon has them.
fn size(mesh: &ufbx::Mesh) -> Size {
    let skin = mesh.skin_deformers.first();
    let skin = skin.map_or(0, |skin| mesh.num_vertices.max(skin.weights.len() / 4).max(skin.clusters.len()));
    Size { corners: mesh.num_indices.max(skin), surfaces: mesh.material_parts.len().max(1) }
}

fn parse(file: &[u8], ignore_geometry: bool) -> Result<ufbx::SceneRoot> {
    let memory_limit = file.len().saturating_mul(MEMORY_PER_BYTE).max(LEAST_MEMORY);
    let allocator = || ufbx::AllocatorOpts { memory_limit, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        ignore_geometry,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..Default::default()
    };
    let text = (!file.starts_with(b"Kaydara")).then(|| contentkiln::text::decode(file)).transpose()?;
    if text.as_deref().is_some_and(is_cut_short) {
        return Err(
            Diagnostic::error("this is not a readable FBX file: it ends before its last `}`").with_hint(CUT_SHORT)
        );
    }
    let fbx = ufbx::load_memory(text.as_ref().map_or(file, |text| text.as_bytes()), options).map_err(|error| {
        if error.type_ == ufbx::ErrorType::MemoryLimit {
            let message = format!("the file unpacks to more than {} MiB, the limit for its length", memory_limit >> 20);
            return Diagnostic::error(message).with_hint("if it is not damaged, export it as text, or as glTF");
        }
        let cause = format!("{} {}", &*error.description, error.info());
        Diagnostic::error(format!("this is not a readable FBX file: {}", cause.trim())).with_hint(CUT_SHORT)
    })?;
    if fbx.nodes.len() <= 1 {
        return Err(Diagnostic::error("this is not a readable FBX file: it has no objects"));
    }
    Ok(fbx)
}

/// ufbx takes the end of a text for the end of every open block, and would give part of the model.
fn is_cut_short(text: &str) -> bool {
    let opened = |line: &str| {
        let unquoted = line.split('"').step_by(2).flat_map(str::bytes).take_while(|&byte| byte != b';');
        unquoted.map(|byte| isize::from(byte == b'{') - isize::from(byte == b'}')).sum::<isize>()
    };
    !text.trim_end().ends_with('}') && contentkiln::text::lines(text).map(opened).sum::<isize>() > 0
}

/// Adds the nodes, and gives them in the same order.
fn add_nodes<'a>(fbx: &'a ufbx::Scene, scene: &mut Scene) -> Vec<&'a ufbx::Node> {
    let mut order = Vec::new();
    let mut pending = vec![(&*fbx.root_node, None, DMat4::IDENTITY)];
    while let Some((node, parent, undo_geometric)) = pending.pop() {
        let index = order.len();
        // XNA has one transform for a node, so the one meant for its mesh alone is undone in its children.
        let geometric = matrix(&node.geometry_to_node);
        let transform = (undo_geometric * matrix(&node.node_to_parent) * geometric).as_mat4();
        scene.nodes.push(match parent {
            Some(_) => Node::new(&*node.element.name, parent, transform),
            None => Node::new("RootNode", None, to_xna_axes(&fbx.settings.props)),
        });
        scene.pivoted.extend(pivoted(node).map(|transform| (index, transform)));
        let undo = Some(geometric.inverse()).filter(DMat4::is_finite).unwrap_or(DMat4::IDENTITY);
        pending.extend(children(node).rev().map(|child| (child, Some(index), undo)));
        order.push(node);
    }
    order
}

/// In the order of the file's connections, which MGCB numbers bones by. ufbx also gives the root
/// the objects that nothing is connected to, such as a modelling program's own cameras.
fn children(node: &ufbx::Node) -> impl DoubleEndedIterator<Item = &ufbx::Node> {
    let connections = node.element.connections_dst.iter().enumerate().rev();
    let positions: HashMap<_, _> = connections.map(|(position, link)| (link.src.element_id, position)).collect();
    let placed = node.children.iter().filter_map(|child| Some((*positions.get(&child.element.element_id)?, &**child)));
    placed.collect::<BTreeMap<_, _>>().into_values()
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

/// The file's unit is ignored, as in MGCB: a length of 1 stays 1.
fn to_xna_axes(settings: &Props) -> Mat4 {
    let axis = |name: &str, default: f64| {
        let direction = Vec4::AXES[(number(settings, name).unwrap_or(default) as usize).min(2)];
        direction * number(settings, &format!("{name}Sign")).unwrap_or(1.0) as f32
    };
    Mat4::from_cols(axis("CoordAxis", 0.0), axis("UpAxis", 1.0), axis("FrontAxis", 2.0), Vec4::W).transpose()
}

/// What MGCB makes of a transform that is more than a translation, a rotation and a scale: its steps in reverse.
fn pivoted(node: &ufbx::Node) -> Option<Mat4> {
    let props = &node.element.props;
    let value = |name| vector(props, name).unwrap_or_default();
    let extras = ["PreRotation", "PostRotation", "RotationPivot", "RotationOffset", "ScalingPivot", "ScalingOffset"];
    if !node.has_geometry_transform
        && extras.into_iter().all(|name| value(name).length_squared() <= f32::EPSILON.into())
    {
        return None;
    }
    let shift = DMat4::from_translation;
    let scale = |name| DMat4::from_scale(vector(props, name).unwrap_or(DVec3::ONE));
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
    let steps = [
        shift(value("Lcl Translation") + value("RotationOffset") + value("RotationPivot")),
        turn("PreRotation", RotationOrder::Xyz),
        turn("Lcl Rotation", node.rotation_order),
        turn("PostRotation", RotationOrder::Xyz).transpose(),
        shift(value("ScalingOffset") + value("ScalingPivot") - value("RotationPivot")),
        scale("Lcl Scaling"),
        shift(value("GeometricTranslation") - value("ScalingPivot")),
        turn("GeometricRotation", RotationOrder::Xyz),
        scale("GeometricScaling"),
    ];
    Some(steps.iter().rev().product::<DMat4>().as_mat4())
}

/// The weights of each of the mesh's points, if it has a skin. Notes the bind pose in `scene`.
fn weights(mesh: &ufbx::Mesh, node: usize, indices: &HashMap<u32, usize>, scene: &mut Scene) -> Vec<Weights> {
    let mut weights = Vec::new();
    // MGCB takes the transform of the mesh's parent for the mesh's space.
    let parent = scene.nodes[node].parent.filter(|parent| *parent != 0 && !scene.pivoted.contains_key(parent));
    let mesh_space =
        parent.filter(|_| !scene.is_beyond_mgcb).map_or(Mat4::IDENTITY, |parent| scene.nodes[parent].transform);
    for cluster in mesh.skin_deformers.iter().take(1).flat_map(|skin| &skin.clusters) {
        let bone = cluster.bone_node.as_ref().and_then(|bone| indices.get(&bone.element.element_id));
        let Some(&bone) = bone.filter(|_| !cluster.vertices.is_empty()) else { continue };
        weights.resize(mesh.num_vertices, Weights::default());
        for (&point, &weight) in cluster.vertices.iter().zip(&cluster.weights) {
            weights.get_mut(point as usize).into_iter().for_each(|weights| weights.add(bone, weight as f32));
        }
        scene.inverse_binds.entry(bone).or_insert(matrix(&cluster.bind_to_world).inverse().as_mat4() * mesh_space);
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
            surface.vertices.texture_coordinates.resize(mesh.uv_sets.len().min(MAX_SETS), Vec::new());
            surface.vertices.colors.resize(mesh.color_sets.len().min(MAX_SETS), Vec::new());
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

fn material(material: &ufbx::Material, context: &mut Context) -> SceneMaterial {
    let props = &material.element.props;
    let color = |name| vector(props, name).map(DVec3::as_vec3);
    let scaled = |name, factor| Some((vector(props, name)? * number(props, factor).unwrap_or(1.0)).as_vec3());
    // For these, MGCB does not look at the defaults that the file's template gives.
    let own = |name: &str| props.props.iter().find(|prop| &*prop.name == name).map(|prop| prop.value_vec4.x as f32);
    let transparency = scaled("TransparentColor", "TransparencyFactor").map(|color| color.element_sum() / 3.0);
    let power = number(props, "ShininessExponent").map(|power| power as f32);

    let texture = ["DiffuseColor", "Diffuse", "Maya|DiffuseTexture"]
        .into_iter()
        .find_map(|name| material.find_prop_texture(name));
    let mut image = |texture: &ufbx::Texture| {
        let path = [&texture.relative_filename, &texture.absolute_filename].into_iter().find(|path| !path.is_empty());
        // A file that is there wins over the embedded copy, which may be older.
        let path =
            path.map(ToString::to_string).filter(|path| texture.content.is_empty() || context.find(path).is_some());
        path.map(Image::File)
            .or((!texture.content.is_empty()).then_some(Image::Embedded(texture.element.typed_id as usize)))
    };
    SceneMaterial {
        texture: texture.and_then(|texture| texture.file_textures.iter().find_map(|layer| image(layer))),
        // FBX 6.0 has only the short names.
        diffuse: scaled("DiffuseColor", "DiffuseFactor").or(color("Diffuse")),
        emissive: scaled("EmissiveColor", "EmissiveFactor").or(color("Emissive")),
        specular: color("SpecularColor").or(color("Specular")),
        specular_power: number(props, "SpecularFactor").map(|_| own("ShininessExponent").or(power).unwrap_or(0.0)),
        alpha: own("Opacity").or(transparency.map(|transparency| 1.0 - transparency)),
        unread_specular_power: power.or(own("Shininess")),
        unread_alpha: None,
    }
}
