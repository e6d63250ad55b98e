//! The file that is given out for editing, which avoids what Blender would change.

use std::collections::HashSet;

use contentkiln::Document;
use contentkiln::assets::Model;
use glam::{Mat4, Vec3};

use super::bones::{is_rigid, matrix};
use crate::Result;
use crate::model::glb;

/// Blender cuts names at 63 bytes. This leaves room for a number.
const MAX_NAME: usize = 50;

/// `model` is as it was afterwards, but for objects that nothing points at.
pub(super) fn for_editing(model: &mut Document<Model>, first_joints: &[Option<usize>]) -> Result<Vec<u8>> {
    let original = model.root.clone();
    name_uniquely(model);
    separate_materials(model);
    if let Some(&first) = first_joints.iter().flatten().min() {
        remove_scale_of_joints(model, first);
    }
    let file = glb::write(model, first_joints);
    model.root = original;
    Ok(file?)
}

/// Names are all that identifies a node once a modelling program has saved the file.
fn name_uniquely(model: &mut Model) {
    let mut taken = HashSet::new();
    let mut rename = |name: &mut Option<String>, sort: &str, index: usize| {
        let own = name.as_deref().unwrap_or_default().replace(char::is_control, " ");
        let mut unique = own[..own.floor_char_boundary(MAX_NAME)].to_owned();
        while unique.is_empty() || !taken.insert(unique.clone()) {
            unique = format!("{unique} {sort} {index}").trim_start().to_owned();
        }
        *name = Some(unique);
    };
    model.bones.iter_mut().enumerate().for_each(|(index, bone)| rename(&mut bone.name, "bone", index));
    model.meshes.iter_mut().enumerate().for_each(|(index, mesh)| rename(&mut mesh.name, "mesh", index));
}

/// Blender joins the parts of a mesh that have one material.
fn separate_materials(Document { root, objects, .. }: &mut Document<Model>) {
    for mesh in &mut root.meshes {
        let mut used = HashSet::new();
        for handle in mesh.parts.iter_mut().filter_map(|part| part.material.as_mut()) {
            if !used.insert(*handle)
                && let Some(material) = objects.get(*handle).cloned()
            {
                *handle = objects.insert(material);
            }
        }
    }
}

/// Blender's bones have no scale, and it would shrink or grow the skin by any that it drops. Every joint stays where it
/// is. A mesh that hangs on one needs its scale, so then they are left alone.
fn remove_scale_of_joints(model: &mut Model, first: usize) {
    let joints = model.bones.get(first..).unwrap_or_default();
    if joints.iter().all(|joint| is_rigid(matrix(joint.transform)))
        || model.meshes.iter().any(|mesh| mesh.bone as usize >= first)
    {
        return;
    }
    // Each joint from the parent of its skeleton: as the model has it, and without scale.
    let mut placed: Vec<(Mat4, Mat4)> = Vec::new();
    for joint in &mut model.bones[first..] {
        let parent = joint.parent.and_then(|parent| placed.get((parent as usize).checked_sub(first)?));
        let (scaled_parent, rigid_parent) = parent.copied().unwrap_or_default();
        let scaled = scaled_parent * matrix(joint.transform);
        let (_, rotation, position) = scaled.to_scale_rotation_translation();
        let rotation = Some(rotation.normalize()).filter(|rotation| rotation.is_finite()).unwrap_or_default();
        let rigid = Mat4::from_scale_rotation_translation(Vec3::ONE, rotation, position);
        joint.transform = (rigid_parent.inverse() * rigid).to_cols_array().into();
        placed.push((scaled, rigid));
    }
}
