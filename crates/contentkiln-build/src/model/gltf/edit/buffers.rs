//! Putting parts' vertices and indices in a model's buffers.

use std::collections::HashMap;

use contentkiln::assets::{IndexBuffer, Model, ModelPart, VertexBuffer};
use contentkiln::{Document, Shared};
use indexmap::IndexMap;

use super::refused;
use crate::Result;

/// A part's data. The part must have geometry, which shows that its buffers are there.
pub(super) struct PartData {
    pub(super) mesh: usize,
    pub(super) part: usize,
    pub(super) stride: usize,
    pub(super) vertices: Vec<u8>,
    pub(super) corners: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Buffer {
    Vertices(Shared<VertexBuffer>),
    Indices(Shared<IndexBuffer>),
    /// Before XNA 4.0, each mesh has its own two.
    VerticesOfMesh(usize),
    IndicesOfMesh(usize),
}

/// What one part has in one buffer.
struct Run {
    mesh: usize,
    part: usize,
    /// The bytes that it had.
    old: std::ops::Range<usize>,
    item_size: usize,
    bytes: Vec<u8>,
}

/// Writes each part over what it had, in this order. None may have changed its size.
pub(super) fn overwrite(model: &mut Document<Model>, parts: Vec<PartData>) -> Result<()> {
    for (buffer, runs) in runs_by_buffer(model, parts)? {
        write_in_place(buffer.bytes(model), &runs);
    }
    Ok(())
}

/// Stores all the parts that have triangles. A buffer is laid out anew only if they do not fit where they were.
pub(super) fn store(model: &mut Document<Model>, parts: Vec<PartData>) -> Result<()> {
    for (buffer, runs) in runs_by_buffer(model, parts)? {
        let bytes = buffer.bytes(model);
        if runs.iter().all(|run| run.bytes.len() == run.old.len()) {
            write_in_place(bytes, &runs);
            // Parts may overlap.
            if runs.iter().all(|run| bytes[run.old.clone()] == run.bytes) {
                continue;
            }
        }
        let starts = lay_out(bytes, &runs);
        for (mesh, parts) in model.meshes.iter_mut().map(|mesh| &mut mesh.parts).enumerate() {
            for part in parts.iter_mut().filter(|part| part.triangle_count == 0) {
                if Buffer::both_of(mesh, part).is_some_and(|buffers| buffers.contains(&buffer)) {
                    buffer.point(part, 0, 0, 1);
                }
            }
        }
        for (run, start) in runs.iter().zip(starts) {
            buffer.point(&mut model.meshes[run.mesh].parts[run.part], start, run.bytes.len(), run.item_size);
        }
    }
    Ok(())
}

fn write_in_place(bytes: &mut [u8], runs: &[Run]) {
    runs.iter().for_each(|run| bytes[run.old.clone()].copy_from_slice(&run.bytes));
}

/// Fills a buffer with runs, of which equal ones are stored once. Gives where each starts.
fn lay_out(bytes: &mut Vec<u8>, runs: &[Run]) -> Vec<usize> {
    let mut starts = HashMap::new();
    bytes.clear();
    let mut append = |run: &Run| {
        bytes.resize(bytes.len().next_multiple_of(run.item_size), 0);
        bytes.extend(&run.bytes);
        bytes.len() - run.bytes.len()
    };
    runs.iter().map(|run| *starts.entry((&run.bytes, run.item_size)).or_insert_with(|| append(run))).collect()
}

fn runs_by_buffer(model: &Document<Model>, parts: Vec<PartData>) -> Result<IndexMap<Buffer, Vec<Run>>> {
    let mut runs = IndexMap::<_, Vec<_>>::new();
    for PartData { mesh, part, stride, vertices, corners } in parts {
        let old = &model.meshes[mesh].parts[part];
        let [vertex_buffer, index_buffer] = Buffer::both_of(mesh, old).expect("the part has geometry");
        let mut add = |buffer, start: usize, count: usize, item_size: usize, bytes| {
            runs.entry(buffer).or_default().push(Run {
                mesh,
                part,
                old: start..start + count * item_size,
                item_size,
                bytes,
            });
        };
        let start = old.xna3.map_or(0, |place| place.stream_offset as usize) + old.vertex_offset as usize * stride;
        add(vertex_buffer, start, old.vertex_count as usize, stride, vertices);

        let is_16_bit = match index_buffer {
            Buffer::Indices(handle) => model.objects[handle].is_16_bit,
            _ => model.meshes[mesh].xna3.as_ref().is_some_and(|buffers| buffers.indices.is_16_bit),
        };
        let (size, indices) = match IndexBuffer::new(&corners) {
            _ if !is_16_bit => (4, bytemuck::cast_slice(&corners).to_vec()),
            short if short.is_16_bit => (2, short.data.into_vec()),
            _ => return Err(refused("a part has more vertices than its 16-bit indices reach")),
        };
        add(index_buffer, old.start_index as usize * size, old.triangle_count as usize * 3, size, indices);
    }
    Ok(runs)
}

impl Buffer {
    fn both_of(mesh: usize, part: &ModelPart) -> Option<[Self; 2]> {
        match part.xna3 {
            Some(_) => Some([Self::VerticesOfMesh(mesh), Self::IndicesOfMesh(mesh)]),
            None => Some([Self::Vertices(part.vertex_buffer?), Self::Indices(part.index_buffer?)]),
        }
    }

    fn bytes(self, Document { root, objects, .. }: &mut Document<Model>) -> &mut Vec<u8> {
        let data = match self {
            Self::Vertices(handle) => &mut objects[handle].data,
            Self::Indices(handle) => &mut objects[handle].data,
            Self::VerticesOfMesh(mesh) => &mut root.meshes[mesh].xna3.get_or_insert_default().vertices.data,
            Self::IndicesOfMesh(mesh) => &mut root.meshes[mesh].xna3.get_or_insert_default().indices.data,
        };
        data.make_mut()
    }

    /// Makes a part use `length` bytes of this buffer from `start`.
    fn point(self, part: &mut ModelPart, start: usize, length: usize, item_size: usize) {
        let (first, count) = ((start / item_size) as u32, (length / item_size) as u32);
        match (self, &mut part.xna3) {
            (Self::Indices(_) | Self::IndicesOfMesh(_), _) => {
                (part.start_index, part.triangle_count) = (first, count / 3)
            }
            (_, Some(place)) => (place.stream_offset, part.vertex_offset, part.vertex_count) = (start as u32, 0, count),
            (_, None) => (part.vertex_offset, part.vertex_count) = (first, count),
        }
    }
}
