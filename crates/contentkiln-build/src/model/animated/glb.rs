//! An animated model as GLB, and back from an edited one.

use std::collections::{HashMap, HashSet};

use contentkiln::assets::{
    AnimatedModel, AnimationClip, Bone, BoneProperty, Interpolation, Material, Skin, Track, VertexUsage,
};
use contentkiln::{Document, MemoryBudget, Shared};
use serde_json::json;

use super::process::assemble;
use super::scene::AnimatedScene;
use crate::Result;
use crate::model::glb::{Glb, affine};
use crate::model::gltf::read_edited;
use crate::model::job::fault;
use crate::model::warning::Warnings;

/// The file, and the material that each of its own stands for. Node `n` is bone `n`.
pub(super) fn write(built: &Document<AnimatedModel>) -> Result<(Vec<u8>, Vec<Shared<Material>>)> {
    let mut glb = Glb::new(&built.model, &built.objects)?;
    let mut roots = Vec::new();
    for (index, Bone { name, parent, rest }) in built.skeleton.bones.iter().enumerate() {
        let (translation, scale) = (<[f32; 3]>::from(rest.translation), <[f32; 3]>::from(rest.scale));
        let rotation = <[f32; 4]>::from(rest.rotation);
        glb.file
            .add("nodes", json!({ "name": name, "translation": translation, "rotation": rotation, "scale": scale }));
        match parent {
            Some(parent) => glb.adopt(*parent as usize, index),
            None => roots.push(index),
        }
    }
    add_meshes(&mut glb, built)?;
    for clip in built.clips.iter().filter(|clip| !clip.tracks.is_empty()) {
        add_clip(&mut glb, clip)?;
    }
    // Modelling programs keep the names of materials, and not their order.
    for index in 0..glb.materials.len() {
        glb.file.lists["materials"][index]["name"] = format!("material {index}").into();
    }
    glb.file.add("scenes", if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) });
    Ok((glb.file.finish(), glb.materials.into_iter().collect()))
}

fn add_meshes(glb: &mut Glb, built: &Document<AnimatedModel>) -> Result<()> {
    let bones = built.skeleton.bones.iter().enumerate().rev();
    let mut free: HashMap<_, _> = bones.map(|(index, bone)| (bone.name.as_str(), index)).collect();
    for (mesh, skin) in built.model.meshes.iter().zip(&built.skins) {
        let mut primitives = Vec::new();
        for part in mesh.parts.iter().filter(|part| part.triangle_count > 0) {
            primitives.push(glb.primitive(&built.geometry(mesh, part)?, part.material, true)?);
        }
        if primitives.is_empty() {
            continue;
        }
        // Any node would do for a skinned mesh. With the one that it came from, packing adds no bone.
        let name = mesh.name.as_deref().unwrap_or_default();
        let node = free.remove(name).unwrap_or_else(|| add_child(glb, 0, name));
        let mesh = glb.file.add("meshes", json!({ "name": name, "primitives": primitives }));
        let skin = add_skin(glb, skin)?;
        glb.file.lists["nodes"][node]["mesh"] = mesh.into();
        glb.file.lists["nodes"][node]["skin"] = skin.into();
    }
    Ok(())
}

fn add_child(glb: &mut Glb, parent: usize, name: &str) -> usize {
    let node = glb.file.add("nodes", json!({ "name": name }));
    glb.adopt(parent, node);
    node
}

fn add_skin(glb: &mut Glb, skin: &Skin) -> Result<usize> {
    let (mut joints, mut listed) = (Vec::new(), HashSet::new());
    for bone in skin.joints.iter().map(|joint| joint.bone as usize) {
        // In glTF a skin lists a node only once.
        joints.push(if listed.insert(bone) { bone } else { add_child(glb, bone, "joint") });
    }
    let matrices = glb.file.floats(skin.joints.iter().map(|joint| affine(joint.inverse_bind.into())), None)?;
    Ok(glb.file.add("skins", json!({ "joints": joints, "inverseBindMatrices": matrices })))
}

fn add_clip(glb: &mut Glb, clip: &AnimationClip) -> Result<()> {
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for Track { bone, property, interpolation, mut times, mut values } in clip.tracks.iter().cloned() {
        // In glTF a clip ends with its last key.
        if interpolation != Interpolation::Cubic && times.last() < Some(&clip.duration) {
            times.push(clip.duration);
            values.extend(values.last().copied());
        }
        let input = glb.file.floats(times.iter().map(|&time| [time]), None)?;
        glb.file.lists["accessors"][input]["min"] = json!([times.first()]);
        glb.file.lists["accessors"][input]["max"] = json!([times.last()]);
        let vectors = values.iter().map(|value| [value.x, value.y, value.z]);
        let (path, output) = match property {
            BoneProperty::Translation => ("translation", glb.file.floats(vectors, None)?),
            BoneProperty::Rotation => {
                ("rotation", glb.file.floats(values.iter().copied().map(<[f32; 4]>::from), None)?)
            }
            BoneProperty::Scale => ("scale", glb.file.floats(vectors, None)?),
        };
        let interpolation = match interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::Cubic => "CUBICSPLINE",
        };
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": bone, "path": path } }));
        samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }
    glb.file.add("animations", json!({ "name": clip.name, "channels": channels, "samplers": samplers }));
    Ok(())
}

/// Builds a model of the edited file, with the materials and the tag of the original. Games find its bones and clips by
/// name, so any of them may be added or removed.
pub(super) fn pack(
    original: Document<AnimatedModel>,
    edited: &[u8],
    budget: MemoryBudget,
) -> Result<(Document<AnimatedModel>, Warnings)> {
    let (unedited, handles) = write(&original)?;
    let mut parts = original.model.meshes.iter().flat_map(|mesh| mesh.parts.iter().map(move |part| (mesh, part)));
    let has_tangents = parts.any(|(mesh, part)| {
        original.geometry(mesh, part).is_ok_and(|geometry| geometry.channel(VertexUsage::Tangent, 0).is_some())
    });
    let Document { root, mut objects, .. } = original;
    let (scene, materials) = read_edited([&unedited, edited], &handles, &mut objects, budget)?;
    let mut scene = AnimatedScene::new(scene)?;
    let warnings = std::mem::take(&mut scene.source.warnings);
    let mut packed = assemble(scene, objects, has_tangents, |part, mesh, _| {
        materials.get(part.material).copied().flatten().ok_or_else(|| {
            fault(mesh, "this edit cannot be packed: a part has none of the model's materials")
                .with_hint("keep their names, or make a new model with `kiln build`")
        })
    })?;
    packed.model.tag = root.model.tag;
    Ok((packed, warnings))
}
