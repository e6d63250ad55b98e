//! A mesh as the page gets it: the length of its JSON as a little-endian `u32`, that JSON, and then the 32-bit numbers
//! that its parts, skins and tracks point into.

use std::collections::HashMap;

use contentkiln::assets::{AnimationClip, Bone, BoneProperty, Interpolation, Skin, Track};
use contentkiln_pipeline::Result;
use contentkiln_pipeline::kind::{Mesh, Topology};
use serde_json::{Value as Json, json};

/// The first number and the count of some of a mesh's numbers.
type Span = [usize; 2];

pub(super) fn to_bytes(mesh: &Mesh) -> Result<Vec<u8>> {
    let (mut parts, mut numbers, mut shared_positions) = (Vec::new(), Numbers::default(), HashMap::new());
    for part in &mesh.parts {
        let shape = match part.topology {
            Topology::Lines => "lines",
            Topology::Points => "points",
            _ => "triangles",
        };
        let positions = shared_positions.entry(part.positions.as_ptr());
        let positions = *positions.or_insert_with(|| numbers.vectors::<3>(&part.positions).unwrap_or_default());
        parts.push(json!({
            "group": part.name,
            "shape": shape,
            "tint": part.tint.map(<[f32; 3]>::from),
            "texture": part.texture,
            "positions": positions,
            "indices": numbers.append(part.indices.iter().map(|index| index.to_le_bytes())),
            "normals": numbers.vectors::<3>(&part.normals),
            "coordinates": numbers.vectors::<2>(&part.texture_coordinates),
            "colours": numbers.vectors::<3>(&part.colors),
            "skin": part.skin.as_ref().map(|it| it.skin),
            "joints": part.skin.as_ref().and_then(|skin| numbers.vectors::<4>(&skin.joints)),
            "weights": part.skin.as_ref().and_then(|skin| numbers.vectors::<4>(&skin.weights)),
        }));
    }
    let bones: Json = mesh.skeleton.bones.iter().map(bone).collect();
    let skins: Json = mesh.skins.iter().map(|one| skin(one, &mut numbers)).collect();
    let clips: Json = mesh.clips.iter().map(|one| clip(one, &mut numbers)).collect();
    let mut text = serde_json::to_vec(&json!({"parts": parts, "bones": bones, "skins": skins, "clips": clips}))?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let Numbers(mut bytes) = numbers;
    bytes.splice(..0, (text.len() as u32).to_le_bytes().into_iter().chain(text));
    Ok(bytes)
}

fn bone(Bone { parent, rest, .. }: &Bone) -> Json {
    json!({
        "parent": parent,
        "translation": <[f32; 3]>::from(rest.translation),
        "rotation": <[f32; 4]>::from(rest.rotation),
        "scale": <[f32; 3]>::from(rest.scale),
    })
}

fn skin(skin: &Skin, numbers: &mut Numbers) -> Json {
    let joints = skin.joints.iter().take(Skin::MAX_JOINTS);
    joints
        .map(|joint| json!({"bone": joint.bone, "inverseBind": numbers.vectors::<16>(&[joint.inverse_bind])}))
        .collect()
}

fn clip(clip: &AnimationClip, numbers: &mut Numbers) -> Json {
    let track = |Track { bone, property, interpolation, times, values }: &Track| {
        let property = match property {
            BoneProperty::Translation => "translation",
            BoneProperty::Rotation => "rotation",
            BoneProperty::Scale => "scale",
        };
        let interpolation = match interpolation {
            Interpolation::Step => "step",
            Interpolation::Linear => "linear",
            Interpolation::Cubic => "cubic",
        };
        json!({
            "bone": bone,
            "property": property,
            "interpolation": interpolation,
            "times": numbers.append(times.iter().map(|time| time.to_le_bytes())),
            "values": numbers.vectors::<4>(values).unwrap_or_default(),
        })
    };
    json!({"name": clip.name, "duration": clip.duration, "tracks": clip.tracks.iter().map(track).collect::<Json>()})
}

#[derive(Default)]
struct Numbers(Vec<u8>);

impl Numbers {
    fn append(&mut self, numbers: impl Iterator<Item = [u8; 4]>) -> Span {
        let first = self.0.len() / 4;
        self.0.extend(numbers.flatten());
        [first, self.0.len() / 4 - first]
    }

    /// `None` if there are none.
    fn vectors<const N: usize>(&mut self, vectors: &[impl Copy + Into<[f32; N]>]) -> Option<Span> {
        if vectors.is_empty() {
            return None;
        }
        Some(self.append(vectors.iter().flat_map(|&vector| vector.into()).map(f32::to_le_bytes)))
    }
}
