//! Carrying the edits in a GLB file back into the model that it was made from.
//!
//! The file is compared with the one that the model gives, so only what differs is touched. Games
//! find bones and parts by position, so an edit that adds or removes one is refused.

use std::collections::{HashMap, HashSet};

use contentkiln::assets::{Material, Model};
use contentkiln::math::{BoundingSphere, Vector3};
use contentkiln::{Document, MemoryBudget, Objects, Shared};
use glam::{Mat4, Vec3};

use super::edit_part::{Surface, differs};
use super::file::{File, item, path_of};
use super::json::{self, Root};
use crate::model::scene::{Purpose, Scene};
use crate::model::{frames, to_glb};
use crate::{Diagnostic, Result};

/// These change nothing that is packed.
const HARMLESS_EXTENSIONS: &[&str] = &["KHR_mesh_quantization", "KHR_materials_unlit", "KHR_lights_punctual"];

pub(super) fn refused(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("this edit cannot be packed: {what}")).with_hint(
        "bones can be moved, parts reshaped and materials tinted; for more, make a new model with `kiln build`",
    )
}

/// Changes `model` as `glb` was changed, and says whether anything was.
pub(crate) fn apply_edits(model: &mut Document<Model>, glb: &[u8], budget: MemoryBudget) -> Result<bool> {
    let original = to_glb(model)?;
    let (old, new) = (open(&original, budget)?, open(glb, budget)?);
    if !new.root.animations.is_empty() {
        return Err(refused("it has animations"));
    }
    // An accessor with no data, or one that many parts use, costs a file nothing.
    if element_count(&new.root).saturating_mul(size_of::<f64>()) > new.budget.remaining() {
        return Err(refused("its parts have far more indices and vertices than the file has data for"));
    }
    let new_positions = new_positions(&old.root, &new.root)?;
    // GLB has only the meshes that have triangles.
    let exported: Vec<_> = (0..model.meshes.len()).filter(|&mesh| !drawn(model, mesh).is_empty()).collect();
    let mut is_changed = false;
    for (index, (before, &new_position)) in old.root.nodes.iter().zip(&new_positions).enumerate() {
        let after = &new.root.nodes[new_position];
        let joints = |root: &Root, node: &json::Node| {
            node.skin.and_then(|skin| root.skins.get(skin)).map(|skin| skin.joints.clone())
        };
        let moved = |nodes: &[usize]| nodes.iter().map(|&node| new_positions[node]).collect::<Vec<_>>();
        let has_same_children = before.children.len() == after.children.len()
            && HashSet::<usize>::from_iter(moved(&before.children)) == after.children.iter().copied().collect();
        let has_same_skin = joints(&old.root, before).map(|joints| moved(&joints)) == joints(&new.root, after);
        if !has_same_children || !has_same_skin || before.mesh.is_some() != after.mesh.is_some() {
            return Err(refused(format_args!(
                "`{}` has other children, another skin, or a mesh more or fewer",
                before.name
            )));
        }
        is_changed |= move_bone(model, index, before, after.transform())?;
        if let Some((mesh, edited)) = before.mesh.zip(after.mesh) {
            let primitives = [&old.root.meshes[mesh].primitives, &item(&new.root.meshes, edited, "mesh")?.primitives];
            is_changed |= edit_mesh(model, exported[mesh], [&old, &new], primitives)?;
        }
    }
    Ok(is_changed)
}

/// Reads the edited GLB file of an animated model, whose materials were `handles` when it was `original`. Changes those
/// as the file's were changed, and gives the one that each of the scene's materials now is, if any.
pub(in crate::model) fn read_edited(
    [original, glb]: [&[u8]; 2],
    handles: &[Shared<Material>],
    objects: &mut Objects,
    budget: MemoryBudget,
) -> Result<(Scene, Vec<Option<Shared<Material>>>)> {
    let (old, mut new) = (open(original, budget)?, open(glb, budget)?);
    let name = |material: &json::Material| material.name.as_ref().map(|name| name.get().to_owned());
    let by_name: HashMap<_, _> = old.root.materials.iter().map(name).zip(0..).collect();
    let mut materials = Vec::new();
    for (after, material) in new.root.materials.iter().enumerate() {
        let before = by_name.get(&name(material)).copied();
        if let Some(before) = before {
            edit_material(objects, handles[before], [Look::of(&old.root, before)?, Look::of(&new.root, after)?])?;
        }
        materials.push(before.map(|before| handles[before]));
    }
    Ok((super::read_file(&mut new, Purpose::AnimatedModel)?, materials))
}

fn open(glb: &[u8], budget: MemoryBudget) -> Result<File<'_>> {
    let file = File::open_with(glb, budget, |_| Err(refused("its data is in another file")))?;
    if let Some(name) = file.root.extensions_required.iter().find(|name| !HARMLESS_EXTENSIONS.contains(&name.as_str()))
    {
        return Err(refused(format_args!("it requires the glTF extension {}", contentkiln_support::text::clip(name))));
    }
    Ok(file)
}

fn element_count(root: &Root) -> usize {
    let of_mesh = |mesh: &json::Mesh| {
        let used = mesh.primitives.iter().flat_map(|primitive| primitive.attributes.values().chain(&primitive.indices));
        used.filter_map(|&index| root.accessors.get(index)).map(|it| it.count).fold(0, usize::saturating_add)
    };
    let counts: Vec<_> = root.meshes.iter().map(of_mesh).collect();
    root.nodes.iter().filter_map(|node| counts.get(node.mesh?).copied()).fold(0, usize::saturating_add)
}

/// The parts of a mesh that have triangles.
fn drawn(model: &Model, mesh: usize) -> Vec<usize> {
    let parts = &model.meshes[mesh].parts;
    (0..parts.len()).filter(|&part| parts[part].triangle_count > 0).collect()
}

/// Where each of the old nodes is among the new ones, since modelling programs write them in their own order.
fn new_positions(old: &Root, new: &Root) -> Result<Vec<usize>> {
    if old.nodes.len() != new.nodes.len() {
        return Err(refused(format_args!("it had {} nodes and now has {}", old.nodes.len(), new.nodes.len())));
    }
    let mut by_name = HashMap::<_, Vec<_>>::new();
    new.nodes.iter().enumerate().rev().for_each(|(index, node)| by_name.entry(&node.name).or_default().push(index));
    let new_position = |node: &json::Node| {
        by_name
            .get_mut(&node.name)
            .and_then(Vec::pop)
            .ok_or_else(|| refused(format_args!("no node is called `{}` any more", node.name)))
    };
    old.nodes.iter().map(new_position).collect()
}

fn move_bone(model: &mut Model, index: usize, before: &json::Node, after: Mat4) -> Result<bool> {
    if !differs(before.transform().as_ref(), after.as_ref()) {
        return Ok(false);
    }
    let bone = model.bones.get_mut(index).filter(|_| after.is_finite());
    bone.ok_or_else(|| refused(format_args!("`{}` cannot be moved so", before.name)))?.transform =
        after.to_cols_array().into();
    Ok(true)
}

fn edit_mesh(
    model: &mut Document<Model>,
    mesh: usize,
    files: [&File; 2],
    [before, after]: [&Vec<json::Primitive>; 2],
) -> Result<bool> {
    if before.len() != after.len() {
        return Err(refused("a mesh has a part more or fewer"));
    }
    let (mut is_changed, mut is_reshaped) = (false, false);
    for (part, (before, after)) in drawn(model, mesh).into_iter().zip(before.iter().zip(after)) {
        let (old, new) = (Surface::read(files[0], before)?, Surface::read(files[1], after)?);
        is_reshaped |= old.moves_in(&new);
        is_changed |= old.edit(&new, model, mesh, part)?;
        if let Some((handle, material)) = model.meshes[mesh].parts[part].material.zip(before.material) {
            let edited = after.material.ok_or_else(|| refused("a part has lost its material"))?;
            let looks = [Look::of(&files[0].root, material)?, Look::of(&files[1].root, edited)?];
            is_changed |= edit_material(&mut model.objects, handle, looks)?;
        }
    }
    if is_reshaped {
        let mesh_now = &model.meshes[mesh];
        let positions =
            drawn(model, mesh).into_iter().map(|part| Ok(model.geometry(mesh_now, &mesh_now.parts[part])?.positions()));
        let positions = positions.collect::<Result<Vec<_>>>()?.concat();
        let (center, radius) = frames::bounding_sphere(positions.iter().map(|&at| Vec3::from_array(at.into())));
        model.meshes[mesh].bounds = BoundingSphere { center: center.to_array().into(), radius };
    }
    Ok(is_changed)
}

/// What a material and a stock effect both have.
struct Look {
    tint: [f32; 4],
    emissive: [f32; 3],
    has_texture: bool,
    /// A modelling program may embed the picture, which then has no path.
    texture_path: Option<String>,
}

impl Look {
    fn of(root: &Root, index: usize) -> Result<Self> {
        let material = item(&root.materials, index, "material")?;
        let path = |used: &json::TextureUse| {
            let source = item(&root.textures, used.index, "texture")?.source.unwrap_or_default();
            item(&root.images, source, "image")?
                .uri
                .as_deref()
                .filter(|uri| !uri.starts_with("data:"))
                .map(path_of)
                .transpose()
        };
        let surface = &material.pbr_metallic_roughness;
        let texture = surface.base_color_texture.as_ref();
        Ok(Self {
            tint: surface.base_color_factor.unwrap_or([1.0; 4]),
            emissive: material.emissive_factor,
            has_texture: texture.is_some(),
            texture_path: texture.map_or(Ok(None), path)?,
        })
    }
}

fn edit_material(objects: &mut Objects, handle: Shared<Material>, [old, new]: [Look; 2]) -> Result<bool> {
    if old.has_texture != new.has_texture || new.texture_path.is_some() && new.texture_path != old.texture_path {
        return Err(refused("a material has another texture").with_hint("edit the texture's own picture instead"));
    }
    let (is_tinted, glows_otherwise) = (differs(&old.tint, &new.tint), differs(&old.emissive, &new.emissive));
    let (diffuse, alpha, emissive) = match objects.get_mut(handle) {
        _ if !is_tinted && !glows_otherwise => return Ok(false),
        Some(Material::Basic(effect)) => (&mut effect.diffuse_color, &mut effect.alpha, &mut effect.emissive_color),
        Some(Material::Skinned(effect)) => (&mut effect.diffuse_color, &mut effect.alpha, &mut effect.emissive_color),
        _ => return Err(refused("only BasicEffect and SkinnedEffect materials can be tinted")),
    };
    if is_tinted {
        (*diffuse, *alpha) = (Vector3::new(new.tint[0], new.tint[1], new.tint[2]), new.tint[3]);
    }
    if glows_otherwise {
        *emissive = new.emissive.into();
    }
    Ok(true)
}
