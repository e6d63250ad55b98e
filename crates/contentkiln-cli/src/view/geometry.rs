//! A mesh as the page gets it: the length of a JSON list of parts as a little-endian `u32`, that list, and then the
//! 32-bit numbers that the parts point into.

use std::collections::HashMap;

use contentkiln_pipeline::Result;
use contentkiln_pipeline::kind::{Mesh, Topology};
use serde_json::json;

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
        }));
    }
    let mut parts = serde_json::to_vec(&parts)?;
    parts.resize(parts.len().next_multiple_of(4), b' ');
    let Numbers(mut bytes) = numbers;
    bytes.splice(..0, (parts.len() as u32).to_le_bytes().into_iter().chain(parts));
    Ok(bytes)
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
