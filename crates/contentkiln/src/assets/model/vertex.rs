//! What the bytes of a vertex mean.

use std::ops::Range;

use super::xna3;
use crate::assets::half;
use crate::assets::list::{read_list, write_list};
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Error, Result};

/// The layout of one vertex.
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.VertexDeclaration", assembly = "MonoGame.Framework", layout)]
pub struct VertexDeclaration {
    /// The size of a vertex in bytes.
    pub stride: u32,
    /// What a vertex holds.
    pub elements: Vec<VertexElement>,
}

/// One value in a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub struct VertexElement {
    /// The byte at which it starts.
    pub offset: u32,
    /// How it is stored.
    pub format: VertexFormat,
    /// What it is for.
    pub usage: VertexUsage,
    /// Tells elements of one usage apart, from 0.
    pub usage_index: u32,
}

/// How a [`VertexElement`] is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
#[non_exhaustive]
pub enum VertexFormat {
    /// One float.
    Single,
    /// Two floats.
    Vector2,
    /// Three floats.
    Vector3,
    /// Four floats.
    Vector4,
    /// Red, green, blue and alpha bytes that stand for 0 to 1.
    Color,
    /// Four bytes.
    Byte4,
    /// Two signed 16-bit integers.
    Short2,
    /// Four signed 16-bit integers.
    Short4,
    /// Two signed 16-bit integers that stand for -1 to 1.
    NormalizedShort2,
    /// Four signed 16-bit integers that stand for -1 to 1.
    NormalizedShort4,
    /// Two 16-bit floats.
    HalfVector2,
    /// Four 16-bit floats.
    HalfVector4,
    /// What XNA 3 calls `Color`: blue comes first. Later versions do not have it.
    Bgra,
}

/// What a [`VertexElement`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum VertexUsage {
    /// Where the vertex is.
    Position,
    /// Its colour.
    Color,
    /// Where on a texture it is, from the top left.
    TextureCoordinate,
    /// The direction away from the surface.
    Normal,
    /// The direction in which the second texture coordinate grows.
    Binormal,
    /// The direction in which the first texture coordinate grows.
    Tangent,
    /// The bones that move it.
    BlendIndices,
    /// How much each of those bones moves it.
    BlendWeight,
    /// A depth.
    Depth,
    /// An amount of fog.
    Fog,
    /// The size of a point sprite.
    PointSize,
    /// A sample of a displacement map.
    Sample,
    /// How finely to tessellate.
    TessellateFactor,
}

impl VertexFormat {
    /// The size of a value in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Vector4 => 16,
            Self::Vector3 => 12,
            Self::Vector2 | Self::Short4 | Self::NormalizedShort4 | Self::HalfVector4 => 8,
            _ => 4,
        }
    }

    /// The size of the numbers that byte order applies to. Four bytes count as one number.
    fn word_size(self) -> usize {
        match self {
            Self::Short2 | Self::Short4 | Self::NormalizedShort2 | Self::NormalizedShort4 => 2,
            Self::HalfVector2 | Self::HalfVector4 => 2,
            _ => 4,
        }
    }

    /// The value as a shader sees it: components that it lacks are 0, 0, 0, 1.
    pub(super) fn decode(self, bytes: &[u8]) -> [f32; 4] {
        fn widen<const N: usize>(bytes: &[u8], convert: impl Fn([u8; N]) -> f32) -> [f32; 4] {
            let mut value = [0.0, 0.0, 0.0, 1.0];
            value.iter_mut().zip(bytes.as_chunks().0).for_each(|(number, &word)| *number = convert(word));
            value
        }
        match self {
            Self::Single | Self::Vector2 | Self::Vector3 | Self::Vector4 => widen(bytes, f32::from_le_bytes),
            Self::Color => widen(bytes, |[byte]| f32::from(byte) / 255.0),
            Self::Bgra => Self::Color.decode(&[bytes[2], bytes[1], bytes[0], bytes[3]]),
            Self::Byte4 => widen(bytes, |[byte]| byte.into()),
            Self::Short2 | Self::Short4 => widen(bytes, |word| i16::from_le_bytes(word).into()),
            Self::NormalizedShort2 | Self::NormalizedShort4 => {
                widen(bytes, |word| (f32::from(i16::from_le_bytes(word)) / 32767.0).max(-1.0))
            }
            Self::HalfVector2 | Self::HalfVector4 => widen(bytes, |word| half::to_f32(u16::from_le_bytes(word))),
        }
    }
}

impl VertexElement {
    pub(super) fn bytes(&self) -> Range<usize> {
        self.offset as usize..(self.offset as usize).saturating_add(self.format.size())
    }
}

impl VertexDeclaration {
    /// Adds an element after the others, with the next free index of its usage.
    pub fn push(&mut self, usage: VertexUsage, format: VertexFormat) {
        let usage_index = self.elements.iter().filter(|element| element.usage == usage).count() as u32;
        self.elements.push(VertexElement { offset: self.stride, format, usage, usage_index });
        self.stride += format.size() as u32;
    }

    pub(super) fn check(&self) -> Result<()> {
        let stride = self.stride as usize;
        let total: usize = self.elements.iter().map(|element| element.format.size()).sum();
        if stride == 0 || total > stride || self.elements.iter().any(|element| element.bytes().end > stride) {
            return Err(Error::new(format!("the vertex elements do not fit a stride of {stride} bytes")));
        }
        Ok(())
    }

    /// Converts vertices to or from the Xbox 360's byte order.
    pub(super) fn swap_byte_order(&self, vertices: &mut [u8]) {
        if self.check().is_err() {
            return;
        }
        for vertex in vertices.chunks_exact_mut(self.stride as usize) {
            for element in &self.elements {
                vertex[element.bytes()].chunks_exact_mut(element.format.word_size()).for_each(<[u8]>::reverse);
            }
        }
    }
}

impl Layout for VertexDeclaration {
    const READER: &str = "Microsoft.Xna.Framework.Content.VertexDeclarationReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        if xna3::is_for(out.target()) {
            return xna3::write_declaration(out, self);
        }
        self.check()?;
        out.write(&self.stride)?;
        write_list(out, &self.elements, |out, element| {
            if element.format == VertexFormat::Bgra {
                return Err(Error::new("only XNA 3 has the vertex format `Bgra`"));
            }
            out.write(&element.offset)?;
            out.write(&element.format)?;
            out.write(&element.usage)?;
            out.write(&element.usage_index)
        })
    }

    fn read(input: &mut Reader) -> Result<Self> {
        if xna3::is_for(input.target()) {
            return xna3::read_declaration(input);
        }
        let stride = input.read()?;
        let elements = read_list(input, "elements", |input| {
            let (offset, format) = (input.read()?, input.read()?);
            Ok(VertexElement { offset, format, usage: input.read()?, usage_index: input.read()? })
        })?;
        let declaration = Self { stride, elements };
        declaration.check().map(|()| declaration)
    }
}

#[cfg(test)]
mod tests {
    use super::VertexFormat::*;

    #[test]
    fn packed_formats_decode_as_a_shader_sees_them() {
        assert_eq!(HalfVector2.decode(&[0x00, 0xC1, 0x01, 0x00]), [-2.5, 2.0_f32.powi(-24), 0.0, 1.0]);
        assert_eq!(NormalizedShort2.decode(&[0x00, 0x80, 0xFF, 0x7F]), [-1.0, 1.0, 0.0, 1.0]);
        assert_eq!(Bgra.decode(&[255, 0, 51, 0]), [0.2, 0.0, 1.0, 0.0]);
    }
}
