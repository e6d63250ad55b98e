//! A part's vertices and indices, whichever layout and formats they are stored in.

use super::{Model, ModelMesh, ModelPart, VertexDeclaration, VertexUsage};
use crate::math::{Vector2, Vector3};
use crate::{Document, Error, Objects, Result};

/// The vertices and triangles of one [`ModelPart`], in the space of its mesh's bone.
#[derive(Clone, Debug)]
pub struct Geometry<'a> {
    declaration: &'a VertexDeclaration,
    vertices: &'a [u8],
    indices: Vec<u32>,
}

impl Document<Model> {
    /// The vertices and triangles of `part`, which is one of `mesh`'s. Fails if they are not all in its buffers.
    pub fn geometry<'a>(&'a self, mesh: &'a ModelMesh, part: &ModelPart) -> Result<Geometry<'a>> {
        Geometry::of(self, &self.objects, mesh, part)
    }
}

fn items(bytes: &[u8], size: usize, first: u32, count: usize) -> Option<&[u8]> {
    bytes.get((first as usize).checked_mul(size)?..)?.get(..count.checked_mul(size)?)
}

impl<'a> Geometry<'a> {
    pub(crate) fn of(model: &'a Model, objects: &'a Objects, mesh: &'a ModelMesh, part: &ModelPart) -> Result<Self> {
        let buffers = || match (&mesh.xna3, part.xna3) {
            (Some(buffers), Some(place)) => Some((
                model.xna3_declarations.get(place.declaration as usize)?,
                buffers.vertices.data.get(place.stream_offset as usize..)?,
                &buffers.indices,
            )),
            _ => {
                let vertices = objects.get(part.vertex_buffer?)?;
                Some((&vertices.declaration, &vertices.data[..], objects.get(part.index_buffer?)?))
            }
        };
        let (declaration, vertices, indices) = buffers().ok_or_else(|| Error::new("the part has no buffers"))?;
        declaration.check()?;
        let vertices = items(vertices, declaration.stride as usize, part.vertex_offset, part.vertex_count as usize)
            .ok_or_else(|| Error::new("the part's vertices run past the end of their buffer"))?;
        let corners = (part.triangle_count as usize).saturating_mul(3);
        let bytes = items(&indices.data, indices.index_size(), part.start_index, corners)
            .ok_or_else(|| Error::new("the part's indices run past the end of their buffer"))?;
        let indices: Vec<u32> = match indices.is_16_bit {
            true => bytes.as_chunks().0.iter().map(|&index| u16::from_le_bytes(index).into()).collect(),
            false => bytemuck::pod_collect_to_vec(bytes),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= part.vertex_count) {
            return Err(Error::new(format!("vertex {index} is asked for, but the part has {}", part.vertex_count)));
        }
        Ok(Self { declaration, vertices, indices })
    }

    /// Three vertices for each triangle, clockwise seen from its front.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Where the vertices are.
    pub fn positions(&self) -> Vec<Vector3> {
        self.vectors(VertexUsage::Position).unwrap_or_default()
    }

    /// The vertices' normals, if they have any.
    pub fn normals(&self) -> Option<Vec<Vector3>> {
        self.vectors(VertexUsage::Normal)
    }

    /// The first texture coordinates, if there are any.
    pub fn texture_coordinates(&self) -> Option<Vec<Vector2>> {
        Some(self.channel(VertexUsage::TextureCoordinate, 0)?.map(|[u, v, ..]| Vector2::new(u, v)).collect())
    }

    /// Any element of each vertex, as a shader sees it: components that it lacks are 0, 0, 0, 1.
    pub fn channel(
        &self,
        usage: VertexUsage,
        usage_index: u32,
    ) -> Option<impl ExactSizeIterator<Item = [f32; 4]> + use<'a>> {
        let mut elements = self.declaration.elements.iter();
        let element = *elements.find(|element| (element.usage, element.usage_index) == (usage, usage_index))?;
        let vertices = self.vertices.chunks_exact(self.declaration.stride as usize);
        Some(vertices.map(move |vertex| element.format.decode(&vertex[element.bytes()])))
    }

    /// What the bytes of a vertex mean.
    pub fn declaration(&self) -> &'a VertexDeclaration {
        self.declaration
    }

    /// The interleaved vertices, for a graphics card.
    pub fn vertex_data(&self) -> &'a [u8] {
        self.vertices
    }

    fn vectors(&self, usage: VertexUsage) -> Option<Vec<Vector3>> {
        Some(self.channel(usage, 0)?.map(|[x, y, z, _]| Vector3::new(x, y, z)).collect())
    }
}
