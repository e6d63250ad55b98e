//! Models from before XNA 4.0, in which each mesh owns its buffers and the model lists their declarations.

use std::collections::BTreeMap;

use super::layout::{read_ranges, write_ranges};
use super::{IndexBuffer, ModelMesh, ModelPart, VertexBuffer, VertexDeclaration, VertexElement};
use super::{VertexFormat as Format, VertexUsage as Usage};
use crate::assets::list::{read_list, write_list};
use crate::xnb::{Platform, Reader, Target, Writer};
use crate::{Content, Error, Result};

/// The buffers of a mesh from before XNA 4.0.
#[derive(Clone, Debug, Default, PartialEq, Content)]
pub struct Xna3Buffers {
    /// Has no declaration of its own: each part picks one.
    pub vertices: VertexBuffer,
    /// The indices of all parts.
    pub indices: IndexBuffer,
}

/// Where the vertices of a part from before XNA 4.0 are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Xna3Part {
    /// The byte of the mesh's vertex buffer from which vertices are counted.
    pub stream_offset: u32,
    /// An index into [`Model::xna3_declarations`](super::Model::xna3_declarations).
    pub declaration: u32,
}

/// Direct3D 9's numbers.
const FORMATS: &[(u8, Format)] = &[
    (0, Format::Single),
    (1, Format::Vector2),
    (2, Format::Vector3),
    (3, Format::Vector4),
    (4, Format::Bgra),
    (5, Format::Byte4),
    (6, Format::Short2),
    (7, Format::Short4),
    (8, Format::Color),
    (9, Format::NormalizedShort2),
    (10, Format::NormalizedShort4),
    (15, Format::HalfVector2),
    (16, Format::HalfVector4),
];
const USAGES: &[(u8, Usage)] = &[
    (0, Usage::Position),
    (1, Usage::BlendWeight),
    (2, Usage::BlendIndices),
    (3, Usage::Normal),
    (4, Usage::PointSize),
    (5, Usage::TextureCoordinate),
    (6, Usage::Tangent),
    (7, Usage::Binormal),
    (8, Usage::TessellateFactor),
    (10, Usage::Color),
    (11, Usage::Fog),
    (12, Usage::Depth),
    (13, Usage::Sample),
];

pub(super) fn is_for(target: &Target) -> bool {
    target.version < 5
}

pub(super) fn other_version() -> Error {
    Error::new("a model cannot be converted between the layouts of XNA 3 and XNA 4")
        .with_hint("write it with the XNB version that it was read with")
}

pub(super) fn write_mesh(out: &mut Writer, mesh: &ModelMesh, declarations: &[VertexDeclaration]) -> Result<()> {
    let (mut vertices, indices) = mesh.xna3.clone().map(|buffers| (buffers.vertices, buffers.indices)).unzip();
    if let Some(vertices) = &mut vertices {
        swap_for_xbox(out.target(), vertices, &mesh.parts, declarations);
    }
    out.write(&vertices)?;
    out.write(&indices)?;
    out.write(&mesh.tag)?;
    write_list(out, &mesh.parts, |out, part| {
        let place = part.xna3.ok_or_else(other_version)?;
        out.write(&place.stream_offset)?;
        write_ranges(out, part)?;
        out.write(&place.declaration)?;
        out.write(&part.tag)?;
        out.write(&part.material)
    })
}

pub(super) fn read_mesh(input: &mut Reader, mesh: ModelMesh, declarations: &[VertexDeclaration]) -> Result<ModelMesh> {
    // A mesh with no triangles has no buffers.
    let (vertices, indices, tag): (Option<_>, Option<_>, _) = (input.read()?, input.read()?, input.read()?);
    let parts = read_list(input, "parts", |input| {
        let (stream_offset, ranges, declaration) = (input.read()?, read_ranges(input)?, input.read()?);
        let xna3 = Some(Xna3Part { stream_offset, declaration });
        Ok(ModelPart { xna3, tag: input.read()?, material: input.read()?, ..ranges })
    })?;
    let xna3 = vertices.zip(indices).map(|(mut vertices, indices)| {
        swap_for_xbox(input.target(), &mut vertices, &parts, declarations);
        Xna3Buffers { vertices, indices }
    });
    Ok(ModelMesh { xna3, tag, parts, ..mesh })
}

/// A declaration holds from its part's offset to the next part's.
fn swap_for_xbox(target: &Target, buffer: &mut VertexBuffer, parts: &[ModelPart], declarations: &[VertexDeclaration]) {
    if target.platform != Platform::Xbox360 {
        return;
    }
    let stream = |place: Xna3Part| Some((place.stream_offset as usize, declarations.get(place.declaration as usize)?));
    let streams: BTreeMap<_, _> = parts.iter().filter_map(|part| stream(part.xna3?)).collect();
    let mut before = &mut buffer.data.make_mut()[..];
    for (offset, declaration) in streams.into_iter().rev() {
        let (head, stream) = before.split_at_mut(offset.min(before.len()));
        declaration.swap_byte_order(stream);
        before = head;
    }
}

pub(super) fn write_declaration(out: &mut Writer, declaration: &VertexDeclaration) -> Result<()> {
    fn number<T: PartialEq>(table: &[(u8, T)], value: T) -> u8 {
        table.iter().find(|(_, known)| *known == value).expect("the table has every variant").0
    }
    write_list(out, &declaration.elements, |out, element| {
        let (Ok(offset), Ok(usage_index)) = (u16::try_from(element.offset), u8::try_from(element.usage_index)) else {
            return Err(Error::new("the element's offset or usage index is too large for XNA 3"));
        };
        out.write(&0_u16)?;
        out.write(&offset)?;
        out.write_bytes(&[number(FORMATS, element.format), 0, number(USAGES, element.usage), usage_index]);
        Ok(())
    })
}

pub(super) fn read_declaration(input: &mut Reader) -> Result<VertexDeclaration> {
    fn meaning<T: Copy>(table: &[(u8, T)], what: &str, number: u8) -> Result<T> {
        let found = table.iter().find(|(known, _)| *known == number);
        found.map(|entry| entry.1).ok_or_else(|| Error::new(format!("XNA 3's vertex {what} {number} is not supported")))
    }
    let elements = read_list(input, "elements", |input| {
        let (stream, offset): (u16, u16) = (input.read()?, input.read()?);
        let [format, method, usage, usage_index]: [u8; 4] = input.read::<u32>()?.to_le_bytes();
        if stream != 0 || method != 0 {
            return Err(Error::new("vertices in several streams and tessellation methods are not supported"));
        }
        Ok(VertexElement {
            offset: offset.into(),
            format: meaning(FORMATS, "format", format)?,
            usage: meaning(USAGES, "usage", usage)?,
            usage_index: usage_index.into(),
        })
    })?;
    let stride = elements.iter().map(|element| element.bytes().end as u32).max().unwrap_or(0);
    Ok(VertexDeclaration { stride, elements })
}
