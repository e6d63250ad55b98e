//! Vertices and indices, ready for a graphics card. In memory they are always little-endian.

use super::{VertexDeclaration, xna3};
use crate::xnb::{Layout, Platform, Reader, Target, Writer};
use crate::{Blob, Content, Error, Result};

/// Interleaved vertices.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.VertexBuffer", assembly = "MonoGame.Framework", layout)]
pub struct VertexBuffer {
    /// What the bytes of a vertex mean.
    pub declaration: VertexDeclaration,
    /// The vertices.
    pub data: Blob,
}

impl VertexBuffer {
    /// Between memory's byte order and the target's, in either direction.
    fn reordered_data(&self, target: &Target) -> Blob {
        let mut data = self.data.clone();
        if target.platform == Platform::Xbox360 {
            self.declaration.swap_byte_order(data.make_mut());
        }
        data
    }
}

impl Layout for VertexBuffer {
    const READER: &str = "Microsoft.Xna.Framework.Content.VertexBufferReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        if xna3::is_for(out.target()) {
            return out.write_raw(&self.data);
        }
        out.mention::<VertexDeclaration>()?;
        out.write_raw(&self.declaration)?;
        out.write_count(whole_items(&self.data, self.declaration.stride as usize, "vertices")?)?;
        out.write_blob(&self.reordered_data(out.target()));
        Ok(())
    }

    fn read(input: &mut Reader) -> Result<Self> {
        if xna3::is_for(input.target()) {
            return Ok(Self { data: input.read_raw()?, ..Self::default() });
        }
        let declaration: VertexDeclaration = input.read_raw()?;
        let size = input.read_count()?.saturating_mul(declaration.stride as usize);
        let stored = Self { declaration, data: input.read_bytes(size)?.to_vec().into() };
        Ok(Self { data: stored.reordered_data(input.target()), ..stored })
    }
}

/// The corners of triangles, three for each.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.IndexBuffer", assembly = "MonoGame.Framework", layout)]
pub struct IndexBuffer {
    /// Whether an index has 16 bits rather than 32.
    pub is_16_bit: bool,
    /// The indices.
    pub data: Blob,
}

impl IndexBuffer {
    /// Stores `indices` in 16 bits if they all fit.
    pub fn new(indices: &[u32]) -> Self {
        let is_16_bit = indices.iter().all(|&index| index <= u16::MAX.into());
        let data = match is_16_bit {
            true => indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect(),
            false => bytemuck::cast_slice(indices).to_vec(),
        };
        Self { is_16_bit, data: data.into() }
    }

    pub(super) fn index_size(&self) -> usize {
        if self.is_16_bit { 2 } else { 4 }
    }

    fn reordered_data(&self, target: &Target) -> Blob {
        let mut data = self.data.clone();
        if target.platform == Platform::Xbox360 {
            data.make_mut().chunks_exact_mut(self.index_size()).for_each(<[u8]>::reverse);
        }
        data
    }
}

impl Layout for IndexBuffer {
    const READER: &str = "Microsoft.Xna.Framework.Content.IndexBufferReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        whole_items(&self.data, self.index_size(), "indices")?;
        out.write(&self.is_16_bit)?;
        out.write_raw(&self.reordered_data(out.target()))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let stored = Self { is_16_bit: input.read()?, data: input.read_raw()? };
        Ok(Self { data: stored.reordered_data(input.target()), ..stored })
    }
}

fn whole_items(data: &[u8], size: usize, what: &str) -> Result<usize> {
    match data.len() % size {
        0 => Ok(data.len() / size),
        _ => Err(Error::new(format!("{} bytes are not a whole number of {what} of {size} bytes", data.len()))),
    }
}
