//! The edited GLB file of an animated model, which is read as a new scene.

use std::collections::HashMap;

use contentkiln::assets::Material;
use contentkiln::{MemoryBudget, Objects, Shared};

use super::super::json;
use super::materials::{Look, edit_material};
use super::open;
use crate::Result;
use crate::model::scene::{Purpose, Scene};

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
    Ok((super::super::read_file(&mut new, Purpose::AnimatedModel)?, materials))
}
