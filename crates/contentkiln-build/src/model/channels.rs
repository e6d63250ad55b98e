//! The bytes of a part's vertices.

use contentkiln::assets::{VertexDeclaration, VertexFormat, VertexUsage};
use glam::{Vec3, Vec4};

use super::frames;
use super::surface::{Part, Vertices, Weights};

/// The values of a part's vertices as bytes, one channel after another.
#[derive(Default)]
pub(super) struct Channels {
    pub(super) declaration: VertexDeclaration,
    data: Vec<Vec<u8>>,
}

impl Channels {
    /// In MGCB's order, which games that read the buffers back rely on.
    pub(super) fn of(part: &Part, with_tangent_frames: bool) -> Result<Self, &'static str> {
        use {VertexFormat as Format, VertexUsage as Usage};

        let Vertices { positions, weights, normals, texture_coordinates, colors } = &part.vertices;
        let mut channels = Self::default();
        channels.add_vectors(Usage::Position, positions.iter().copied());
        channels.add_skin(weights);
        channels.add_vectors(Usage::Normal, normals.iter().copied());
        for set in texture_coordinates {
            channels.add(Usage::TextureCoordinate, Format::Vector2, set.iter().map(|uv| uv.to_array()));
        }
        for set in colors {
            let bytes = |color: &Vec4| (*color * 255.0).to_array().map(|channel| channel as u8);
            channels.add(Usage::Color, Format::Color, set.iter().map(bytes));
        }
        if with_tangent_frames {
            let uvs = texture_coordinates.first().ok_or("`GenerateTangentFrames` needs texture coordinates")?;
            let generated = if normals.is_empty() { frames::normals(positions, &part.triangles) } else { Vec::new() };
            let normals = if normals.is_empty() { &generated } else { normals };
            let frames = frames::tangents(positions, normals, uvs, &part.triangles);
            channels.add_vectors(Usage::Normal, generated.iter().copied());
            channels.add_vectors(Usage::Tangent, frames.iter().map(|&[tangent, _]| tangent));
            channels.add_vectors(Usage::Binormal, frames.iter().map(|&[_, binormal]| binormal));
        }
        Ok(channels)
    }

    fn add_skin(&mut self, weights: &[Weights]) {
        let bones = weights.iter().flat_map(|weights| weights.bones).filter(|&(_, weight)| weight > 0.0);
        let unweighted = [(bones.map(|(bone, _)| bone).min().unwrap_or(0), 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];
        let skin = weights.iter().map(|weights| match weights.total() {
            0.0 => unweighted,
            total => weights.bones.map(|(bone, weight)| (bone, weight / total)),
        });
        let indices = skin.clone().map(|skin| skin.map(|(bone, _)| u8::try_from(bone).unwrap_or(u8::MAX)));
        self.add(VertexUsage::BlendIndices, VertexFormat::Byte4, indices);
        self.add(VertexUsage::BlendWeight, VertexFormat::Vector4, skin.map(|skin| skin.map(|(_, weight)| weight)));
    }

    /// Adds a channel, unless it has no values.
    fn add<T: bytemuck::Pod>(&mut self, usage: VertexUsage, format: VertexFormat, values: impl Iterator<Item = T>) {
        let values: Vec<T> = values.collect();
        if !values.is_empty() {
            self.declaration.push(usage, format);
            self.data.push(bytemuck::cast_slice(&values).to_vec());
        }
    }

    fn add_vectors(&mut self, usage: VertexUsage, values: impl Iterator<Item = Vec3>) {
        self.add(usage, VertexFormat::Vector3, values.map(|value| value.to_array()));
    }

    pub(super) fn interleave_into(&self, buffer: &mut Vec<u8>, vertex_count: usize) {
        buffer.reserve(vertex_count * self.declaration.stride as usize);
        for vertex in 0..vertex_count {
            for (element, data) in self.declaration.elements.iter().zip(&self.data) {
                buffer.extend_from_slice(&data[vertex * element.format.size()..][..element.format.size()]);
            }
        }
    }
}
