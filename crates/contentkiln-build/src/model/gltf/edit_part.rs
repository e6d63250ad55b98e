//! Carrying an edited primitive back into a model's vertex and index buffers.

use std::collections::BTreeMap;

use contentkiln::Document;
use contentkiln::assets::{IndexBuffer, Model, VertexDeclaration, VertexElement, VertexFormat, VertexUsage};
use glam::Vec4;

use super::accessor::Accessor;
use super::edit::refused;
use super::file::File;
use super::json;
use super::primitive::TRIANGLES;
use crate::Result;

/// Whether two runs of numbers differ by more than a modelling program's rounding.
pub(super) fn differs(old: &[f32], new: &[f32]) -> bool {
    let largest = old.iter().fold(0.0_f32, |largest, number| largest.max(number.abs()));
    let is_near = |(old, new): (&f32, &f32)| (old - new).abs() <= largest * 1e-6;
    old.len() != new.len() || !old.iter().zip(new).all(is_near)
}

/// A primitive's data: each attribute by its glTF name, and the corners in XNA's order.
pub(super) struct Surface {
    attributes: BTreeMap<String, Vec<[f32; 4]>>,
    corners: Vec<u32>,
    vertex_count: usize,
}

impl Surface {
    pub(super) fn read(file: &File, primitive: &json::Primitive) -> Result<Self> {
        fn widened<const N: usize>(numbers: [f64; N]) -> [f32; 4] {
            std::array::from_fn(|at| numbers.get(at).map_or(0.0, |&number| number as f32))
        }
        let read = |(name, &accessor): (&String, &usize)| {
            let values = match name.split('_').next() {
                Some("TEXCOORD") => Accessor::<2>::open(file, accessor)?.all(widened),
                Some("POSITION" | "NORMAL") => Accessor::<3>::open(file, accessor)?.all(widened),
                _ => Accessor::<4>::open(file, accessor)?.all(widened),
            };
            Ok((name.clone(), values))
        };
        let attributes: BTreeMap<_, _> = primitive.attributes.iter().map(read).collect::<Result<_>>()?;
        let vertex_count = attributes.get("POSITION").map_or(0, Vec::len);
        let listed = primitive.indices.map(|accessor| Accessor::open(file, accessor)).transpose()?;
        let listed = listed.map_or_else(|| (0..vertex_count as u32).collect(), |it| it.all(|[index]| index as u32));
        let is_sound = attributes.values().all(|values| {
            values.len() == vertex_count && values.as_flattened().iter().all(|number| number.is_finite())
        }) && listed.iter().all(|&index| (index as usize) < vertex_count);
        if !is_sound
            || listed.is_empty()
            || primitive.mode.unwrap_or(TRIANGLES) != TRIANGLES
            || !primitive.targets.is_empty()
        {
            return Err(refused("a part is not a plain list of triangles"));
        }
        // In glTF the front is the anticlockwise side.
        let corners = listed.as_chunks().0.iter().flat_map(|&[a, b, c]| [c, b, a]).collect();
        Ok(Self { attributes, corners, vertex_count })
    }

    pub(super) fn moves_in(&self, new: &Self) -> bool {
        self.attributes.get("POSITION") != new.attributes.get("POSITION")
    }

    /// What a vertex element holds for one vertex, if glTF has it.
    fn value(&self, element: &VertexElement, vertex: usize) -> Option<[f32; 4]> {
        let get = |name: &str| Some(self.attributes.get(name)?[vertex]);
        match (element.usage, element.usage_index) {
            (VertexUsage::Position, 0) => get("POSITION"),
            (VertexUsage::Normal, 0) => get("NORMAL"),
            (VertexUsage::Tangent, 0) => get("TANGENT"),
            (VertexUsage::Binormal, 0) => {
                let (normal, tangent) = (Vec4::from(get("NORMAL")?), Vec4::from(get("TANGENT")?));
                Some((normal.truncate().cross(tangent.truncate()) * -tangent.w).extend(0.0).into())
            }
            (VertexUsage::TextureCoordinate, set) => get(&format!("TEXCOORD_{set}")),
            (VertexUsage::Color, set) => get(&format!("COLOR_{set}")),
            (VertexUsage::BlendIndices, 0) => get("JOINTS_0"),
            (VertexUsage::BlendWeight, 0) => get("WEIGHTS_0"),
            _ => None,
        }
    }

    /// Writes what differs in `new` into a part, and says whether anything did. Data of another
    /// length goes at the end of its buffer, which leaves the other parts where they are.
    pub(super) fn edit(&self, new: &Self, model: &mut Document<Model>, mesh: usize, part: usize) -> Result<bool> {
        if !self.attributes.keys().eq(new.attributes.keys()) {
            let names = |surface: &Self| surface.attributes.keys().cloned().collect::<Vec<_>>().join(", ");
            return Err(refused(format_args!("a part had {} and now has {}", names(self), names(new))));
        }
        let geometry = model.geometry(&model.meshes[mesh], &model.meshes[mesh].parts[part])?;
        let stride = geometry.declaration().stride as usize;
        let vertices = self.edited_vertices(new, geometry.declaration(), geometry.vertex_data())?;
        if vertices == geometry.vertex_data() && self.corners == new.corners {
            return Ok(false);
        }
        let Document { root, objects, .. } = model;
        let mesh = &mut root.meshes[mesh];
        let (part, missing) = (&mut mesh.parts[part], || refused("a part has no buffers"));

        let (buffer, base) = match (&mut mesh.xna3, part.xna3) {
            (Some(buffers), Some(place)) => (&mut buffers.vertices, place.stream_offset as usize),
            _ => (part.vertex_buffer.and_then(|handle| objects.get_mut(handle)).ok_or_else(missing)?, 0),
        };
        let in_place = (new.vertex_count == self.vertex_count).then_some(part.vertex_offset);
        part.vertex_offset = put(buffer.data.make_mut(), base, stride, in_place, &vertices);
        part.vertex_count = new.vertex_count as u32;

        let buffer = match &mut mesh.xna3 {
            Some(buffers) => &mut buffers.indices,
            None => part.index_buffer.and_then(|handle| objects.get_mut(handle)).ok_or_else(missing)?,
        };
        let (size, bytes) = index_bytes(buffer, &new.corners)?;
        let in_place = (new.corners.len() == self.corners.len()).then_some(part.start_index);
        part.start_index = put(buffer.data.make_mut(), 0, size, in_place, &bytes);
        part.triangle_count = new.corners.len() as u32 / 3;
        Ok(true)
    }

    fn edited_vertices(&self, new: &Self, declaration: &VertexDeclaration, original: &[u8]) -> Result<Vec<u8>> {
        let (stride, has_same_count) = (declaration.stride as usize, new.vertex_count == self.vertex_count);
        let mut vertices = if has_same_count { original.to_vec() } else { vec![0; new.vertex_count * stride] };
        for (index, vertex) in vertices.chunks_exact_mut(stride).enumerate() {
            for element in &declaration.elements {
                let old = has_same_count.then(|| self.value(element, index)).flatten();
                match new.value(element, index) {
                    Some(value) if old.is_some_and(|old| !differs(&old, &value)) => {}
                    Some(value) => encode(element.format, value, &mut vertex[element.offset as usize..])?,
                    // What glTF lacks stays with its vertex, so the vertices must be the same ones.
                    None if has_same_count && self.corners == new.corners => {}
                    None => {
                        return Err(refused(format_args!("glTF has no place for a part's {:?} data", element.usage)));
                    }
                }
            }
        }
        Ok(vertices)
    }
}

/// Writes items of `size` bytes at the item `in_place`, or else at the end. Gives where they are.
fn put(buffer: &mut Vec<u8>, base: usize, size: usize, in_place: Option<u32>, items: &[u8]) -> u32 {
    let first = in_place.map_or((buffer.len() - base).div_ceil(size), |first| first as usize);
    let start = base + first * size;
    buffer.resize(buffer.len().max(start + items.len()), 0);
    buffer[start..start + items.len()].copy_from_slice(items);
    first as u32
}

fn index_bytes(buffer: &IndexBuffer, corners: &[u32]) -> Result<(usize, Vec<u8>)> {
    match IndexBuffer::new(corners) {
        _ if !buffer.is_16_bit => Ok((4, bytemuck::cast_slice(corners).to_vec())),
        short if short.is_16_bit => Ok((2, short.data.into_vec())),
        _ => Err(refused("a part has more vertices than its 16-bit indices reach")),
    }
}

fn encode(format: VertexFormat, value: [f32; 4], place: &mut [u8]) -> Result<()> {
    let [red, green, blue, alpha] = value.map(|channel| (channel * 255.0).round() as u8);
    let bytes: &[u8] = match format {
        VertexFormat::Single | VertexFormat::Vector2 | VertexFormat::Vector3 | VertexFormat::Vector4 => {
            bytemuck::bytes_of(&value)
        }
        VertexFormat::Color => &[red, green, blue, alpha],
        VertexFormat::Bgra => &[blue, green, red, alpha],
        VertexFormat::Byte4 => &value.map(|number| number as u8),
        _ => return Err(refused(format_args!("vertex data in the format {format:?} was changed"))),
    };
    place[..format.size()].copy_from_slice(&bytes[..format.size()]);
    Ok(())
}
