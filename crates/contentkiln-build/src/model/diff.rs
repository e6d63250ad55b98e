//! Two models. Parts are compared by their triangles' corners, however those are laid out in buffers.

use contentkiln::Document;
use contentkiln::assets::{Geometry, Model, VertexElement, VertexUsage};
use serde_json::Value as Json;

use crate::Result;
use crate::diff::{Change, Difference, Step, align, compare_json, digest};
use crate::kind::AssetFile;

/// The members of a part that say only where its data is.
const LAYOUT: &[&str] = &["vertex_offset", "vertex_count", "start_index", "vertex_buffer", "index_buffer", "xna3"];

pub(super) fn compare([old, new]: [&Document<Model>; 2], [old_file, new_file]: [&AssetFile; 2]) -> Result<Vec<Change>> {
    let mut changes = compare_json(&outline(old_file)?, &outline(new_file)?);
    let mut budget = new_file.memory_budget();
    let names = |model: &Model| Vec::from_iter(model.meshes.iter().map(|mesh| digest(&mesh.name)));
    for step in align(&names(old), &names(new), |_, _| 0) {
        let Step::Both(before, mesh) = step else { continue };
        let (before, after) = (&old.meshes[before], &new.meshes[mesh]);
        for (part, (old_part, new_part)) in before.parts.iter().zip(&after.parts).enumerate() {
            // Another number of triangles is a change in the outline.
            if old_part.triangle_count == new_part.triangle_count && new_part.triangle_count > 0 {
                let (before, after) = (old.geometry(before, old_part)?, new.geometry(after, new_part)?);
                // Parts may share their data, so a small file can describe a huge scene.
                budget.charge(
                    before.vertex_data().len() + after.vertex_data().len() + size_of_val(after.indices()),
                    "the model's triangles",
                )?;
                changes.extend(compare_parts(&format!("meshes[{mesh}].parts[{part}]"), &before, &after));
            }
        }
    }
    Ok(changes)
}

/// The model's members, without its buffers.
fn outline(file: &AssetFile) -> Result<Json> {
    fn objects<'a>(parent: &'a mut Json, list: &str) -> impl Iterator<Item = &'a mut Json> + use<'a> {
        parent.get_mut(list).and_then(Json::as_array_mut).into_iter().flatten()
    }
    let strip = |object: &mut Json| {
        if let Some(members) = object.as_object_mut() {
            members.retain(|name, _| !LAYOUT.contains(&name.as_str()));
        }
    };
    let mut model = file.json()?;
    for mesh in objects(&mut model, "meshes") {
        strip(mesh);
        objects(mesh, "parts").for_each(strip);
    }
    Ok(model)
}

fn compare_parts(path: &str, old: &Geometry, new: &Geometry) -> Vec<Change> {
    let key = |element: &VertexElement| (element.usage, element.usage_index);
    let mut channels: Vec<_> = old.declaration().elements.iter().map(key).collect();
    channels.extend(Vec::from_iter(new.declaration().elements.iter().map(key).filter(|it| !channels.contains(it))));
    let change = |(usage, set): (VertexUsage, u32)| {
        let name = if set == 0 { format!("{usage:?}") } else { format!("{usage:?}{set}") };
        let difference = match (values(old, usage, set), values(new, usage, set)) {
            (Some(before), Some(after)) => {
                let margin = margin(usage, &before);
                let differs = |(&old, &new): (&u32, &u32)| {
                    let is_off = |(old, new): (&f32, &f32)| {
                        old.to_bits() != new.to_bits() && (old - new).abs().total_cmp(&margin).is_gt()
                    };
                    before[old as usize].iter().zip(&after[new as usize]).any(is_off)
                };
                let triangles = old.indices().chunks(3).zip(new.indices().chunks(3));
                let count = triangles.filter(|(old, new)| old.iter().zip(*new).any(differs)).count();
                Some(Difference::Triangles { count }).filter(|_| count > 0)?
            }
            (Some(_), None) => Difference::Removed(name.as_str().into()),
            (None, _) => Difference::Added(name.as_str().into()),
        };
        Some(Change::at(format!("{path}.{name}"), difference))
    };
    channels.into_iter().filter_map(change).collect()
}

/// A direction may have any length. A vertex's joints may be in any order, and one with no weight may be any.
fn values(geometry: &Geometry, usage: VertexUsage, set: u32) -> Option<Vec<[f32; 4]>> {
    use VertexUsage::{Binormal, BlendIndices, BlendWeight, Normal, Tangent};
    let own = geometry.channel(usage, set)?;
    if matches!(usage, Normal | Tangent | Binormal) {
        return Some(own.map(|[x, y, z, w]| glam::vec3(x, y, z).normalize_or_zero().extend(w).to_array()).collect());
    }
    let (Some(joints), Some(weights), BlendIndices | BlendWeight) =
        (geometry.channel(BlendIndices, set), geometry.channel(BlendWeight, set), usage)
    else {
        return Some(own.collect());
    };
    let sorted = |(joints, weights): ([f32; 4], [f32; 4])| {
        let mut pulls = [0, 1, 2, 3].map(|at| if weights[at] > 1e-4 { [joints[at], weights[at]] } else { [-1.0, 0.0] });
        pulls.sort_by(|one, other| one[0].total_cmp(&other[0]));
        pulls.map(|pull| pull[usize::from(usage == BlendWeight)])
    };
    Some(joints.zip(weights).map(sorted).collect())
}

/// What is no more than a modelling program's rounding.
fn margin(usage: VertexUsage, values: &[[f32; 4]]) -> f32 {
    match usage {
        VertexUsage::Normal | VertexUsage::Tangent | VertexUsage::Binormal => 0.02,
        VertexUsage::Color => 1.5 / 255.0,
        VertexUsage::BlendWeight => 1e-3,
        _ => values.iter().flat_map(|value| &value[..3]).fold(0.0_f32, |largest, it| largest.max(it.abs())) * 1e-5,
    }
}
