//! FBX 6 and later, text or binary, parsed by ufbx.

mod animation;
mod material;
mod mesh;
mod parse;
mod rig;

use std::collections::{BTreeMap, HashMap};

use contentkiln::MemoryBudget;
use contentkiln::xnb::RuntimeDescription;
use glam::{DMat4, DVec3, EulerRot, Mat4, Vec3, Vec4};
use ufbx::{Props, RotationOrder, WarningType};

use self::parse::{Wanted, parse};
use super::import::undecodable_name;
use super::scene::{Image, MAX_SETS, Node, Purpose, Scene, SceneMaterial};
use super::warning::{self, Warnings};
use crate::{Context, Diagnostic, Result};

/// MGCB refuses files before this version, so its quirks need not be kept for them.
const OLDEST_IN_MGCB: u32 = 7100;
/// What ufbx mends by making data up or leaving it out.
const DAMAGE: &[WarningType] = &[
    WarningType::TruncatedArray,
    WarningType::MissingGeometryData,
    WarningType::MissingPolygonMapping,
    WarningType::IndexClamped,
    WarningType::DuplicateObjectId,
];

pub(super) fn read(file: &[u8], purpose: Purpose, budget: MemoryBudget, context: &mut Context) -> Result<Scene> {
    let fbx = parse(file, if purpose == Purpose::Model { Wanted::Geometry } else { Wanted::Animation }, budget)?;
    if fbx.nodes.len() <= 1 && fbx.dom_root.as_ref().and_then(|root| root.find("Objects")).is_none() {
        return Err(Diagnostic::error("this is not a readable FBX file: it has no objects"));
    }
    let mut scene = Scene::for_purpose(purpose, budget);
    scene.materials = fbx.materials.iter().map(|used| material::read(used, &fbx, context)).collect();
    scene.materials.push(SceneMaterial { diffuse: Some(Vec3::splat(0.8)), ..SceneMaterial::default() });
    scene.is_from_xnas_time = fbx.metadata.version < OLDEST_IN_MGCB;
    scene.has_tangents = fbx.meshes.iter().any(|mesh| mesh.vertex_tangent.exists);
    match purpose {
        Purpose::Model => add_model(&fbx, context.target().runtime_description(), &mut scene)?,
        Purpose::AnimatedModel => {
            let indices = rig::add(&fbx, &mut scene)?;
            animation::read(&fbx, &indices, budget, &mut scene)?;
        }
    }
    if fbx.metadata.has_warning[WarningType::BadUnicode as usize] {
        check_names(&scene)?;
    }
    Ok(scene)
}

/// Adds the nodes and their meshes as the runtime's own builder places them.
fn add_model(fbx: &ufbx::Scene, runtime: &RuntimeDescription, scene: &mut Scene) -> Result<()> {
    let order = add_nodes(fbx, runtime, scene);
    order.iter().flat_map(|node| meshes(node)).try_for_each(|used| scene.reserve(mesh::size(used)))?;
    // Version 6 keeps its keys in takes.
    let takes = fbx.dom_root.as_ref().and_then(|root| root.find("Takes"));
    let has_takes = takes.is_some_and(|takes| takes.children.iter().any(|take| take.find("Model").is_some()));
    if has_takes || !fbx.anim_curves.is_empty() || !fbx.cache_deformers.is_empty() {
        scene.warnings.add(warning::animations());
    }
    warn_of_what_is_not_read(fbx, &order, &mut scene.warnings);
    if !scene.is_from_xnas_time && order.iter().any(|node| node.children.iter().any(|child| is_effector(child))) {
        scene.warnings.add(warning::geometry("the effectors of a control rig are left out"));
    }
    // MGCB also fails on a node that has both children and a transform for its mesh alone.
    let is_too_intricate = |node: &&ufbx::Node| node.has_geometry_transform && !node.children.is_empty();
    scene.is_beyond_mgcb = scene.is_from_xnas_time || order.iter().any(is_too_intricate);
    // MGCB does not turn a file that has only bones.
    if scene.is_from_xnas_time || runtime.turns_fbx_to_y_up && !fbx.meshes.is_empty() {
        scene.nodes[0].transform = to_xna_axes(&fbx.settings.props);
    }

    let indices = order.iter().enumerate().map(|(index, node)| (node.element.element_id, index)).collect();
    let default_material = scene.materials.len() - 1;
    for (index, node) in order.iter().enumerate() {
        for used in meshes(node) {
            let weights = mesh::weights(used, index, &indices, runtime, scene);
            scene.nodes[index].geometry.extend(mesh::surfaces(node, used, &weights, default_material));
        }
    }
    Ok(())
}

/// The content of a texture, which is empty unless it is embedded.
pub(super) fn image(file: &[u8], index: usize, budget: MemoryBudget) -> Result<Option<Vec<u8>>> {
    Ok(parse(file, Wanted::Images, budget)?.textures.get(index).map(|texture| texture.content.to_vec()))
}

/// From version 7 on, a node may have several. Before it, more than one only comes of a name that is used twice.
fn meshes(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Mesh> {
    let is_old = node.element.scene.metadata.version < OLDEST_IN_MGCB;
    node.all_attribs.iter().filter_map(|attribute| ufbx::as_mesh(attribute)).take(if is_old { 1 } else { usize::MAX })
}

fn warn_of_what_is_not_read(fbx: &ufbx::Scene, nodes: &[&ufbx::Node], warnings: &mut Warnings) {
    if !fbx.blend_channels.is_empty() {
        warnings.add(warning::morph_targets());
    }
    if nodes.iter().any(|node| node.camera.is_some() || node.light.is_some()) {
        warnings.add(warning::cameras_and_lights());
    }
    if !fbx.nurbs_surfaces.is_empty() || !fbx.nurbs_curves.is_empty() || !fbx.line_curves.is_empty() {
        warnings.add(warning::geometry("curves and NURBS surfaces are left out").with_hint("export them as polygons"));
    }
    if fbx.meshes.iter().any(|mesh| mesh.uv_sets.len().max(mesh.color_sets.len()) > MAX_SETS) {
        warnings.add(warning::too_many_sets());
    }
    if let Some(damage) = fbx.metadata.warnings.iter().find(|warning| DAMAGE.contains(&warning.type_)) {
        warnings.add(warning::malformed(format!(
            "the file is damaged, and is read as far as it can be: {}",
            &*damage.description
        )));
    }
    if fbx.meshes.iter().any(|mesh| mesh.skin_deformers.len() > 1) {
        warnings.add(warning::channel("only the first skin of a mesh is read"));
    }
}

/// ufbx puts U+FFFD for bytes that do not decode. That does no harm in text that is not used, such as a texture's folder.
fn check_names(scene: &Scene) -> Result<()> {
    let used = scene.nodes.iter().flat_map(|node| &node.geometry).map(|surface| &scene.materials[surface.material]);
    let textures = used.filter_map(|material| match &material.texture {
        Some(Image::File(path)) => path.rsplit(['/', '\\']).next(),
        _ => None,
    });
    let mut names = scene.nodes.iter().map(|node| node.name.as_str()).chain(textures);
    match names.find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        Some(name) => Err(undecodable_name(name)),
        None => Ok(()),
    }
}

/// Adds the nodes, and gives them in the same order.
fn add_nodes<'a>(fbx: &'a ufbx::Scene, runtime: &RuntimeDescription, scene: &mut Scene) -> Vec<&'a ufbx::Node> {
    let mut order = Vec::new();
    let mut pending = vec![(&*fbx.root_node, None, DMat4::IDENTITY)];
    while let Some((node, parent, undo_geometric)) = pending.pop() {
        let index = order.len();
        // XNA has one transform for a node, so the one meant for its mesh alone is undone in its children.
        let geometric = matrix(&node.geometry_to_node);
        let transform = (undo_geometric * matrix(&node.node_to_parent) * geometric).as_mat4();
        scene.nodes.push(match parent {
            Some(_) => Node::new(&*node.element.name, parent, transform),
            None => Node::new("RootNode", None, Mat4::IDENTITY),
        });
        if let Some(in_mgcb) = transform_in_mgcb(node) {
            scene.pivoted.insert(index, if runtime.reverses_node_transforms { in_mgcb } else { transform });
        }
        let undo = Some(geometric.inverse()).filter(DMat4::is_finite).unwrap_or(DMat4::IDENTITY);
        let kept = children(node).filter(|child| scene.is_from_xnas_time || !is_effector(child));
        pending.extend(kept.rev().map(|child| (child, Some(index), undo)));
        order.push(node);
    }
    order
}

/// The handles of a control rig, which MGCB does not number among the bones.
fn is_effector(node: &ufbx::Node) -> bool {
    let class = node.element.dom_node.as_ref().and_then(|node| node.values.get(2));
    class.is_some_and(|class| matches!(&*class.value_blob, b"IKEffector" | b"FKEffector"))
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
    let axes = Mat4::from_cols(axis("CoordAxis", 0.0), axis("UpAxis", 1.0), axis("FrontAxis", 2.0), Vec4::W);
    // Settings that do not name three axes would flatten the model.
    if axes.determinant().abs() == 1.0 { axes.transpose() } else { Mat4::IDENTITY }
}

/// What MGCB makes of a transform, where that is not what the file says.
fn transform_in_mgcb(node: &ufbx::Node) -> Option<Mat4> {
    let props = &node.element.props;
    let value = |name| vector(props, name).unwrap_or_default();
    let extras = ["PreRotation", "PostRotation", "RotationPivot", "RotationOffset", "ScalingPivot", "ScalingOffset"];
    let is_pivoted = node.has_geometry_transform
        || extras.into_iter().any(|name| value(name).length_squared() > f32::EPSILON.into());
    // MGCB uses a rotation order even where the file has switched it off.
    if !is_pivoted && (node.use_rotation_space || node.rotation_order == RotationOrder::Xyz) {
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
        turn("GeometricRotation", node.rotation_order),
        scale("GeometricScaling"),
    ];
    let product: DMat4 = if is_pivoted { steps.iter().rev().product() } else { steps.iter().product() };
    Some(product.as_mat4())
}
