//! Pixels to look at.

use std::borrow::Cow;

use bytemuck::pod_read_unaligned;
use contentkiln::assets::{SurfaceFormat, Texture2D, Texture3D, TextureCube, level_side};

use crate::texture::TextureContent;
use crate::{Diagnostic, Result};

/// A texture of any shape, which is decoded one level of one layer at a time. Make it with `into`.
#[derive(Clone, Debug)]
pub struct Image(Source);

#[derive(Clone, Debug)]
enum Source {
    Flat(Texture2D),
    Cube(TextureCube),
    Volume(Texture3D),
}

impl Image {
    /// The number of mipmap levels.
    pub fn levels(&self) -> usize {
        match &self.0 {
            Source::Flat(texture) => texture.levels.len(),
            Source::Cube(cube) => cube.faces.first().map_or(0, Vec::len),
            Source::Volume(volume) => volume.levels.len(),
        }
    }

    /// Six for a cube map, and otherwise one.
    pub fn faces(&self) -> usize {
        if matches!(self.0, Source::Cube(_)) { TextureCube::FACES } else { 1 }
    }

    /// A volume's depth, and otherwise one.
    pub fn slices(&self) -> usize {
        if let Source::Volume(volume) = &self.0 { volume.depth as usize } else { 1 }
    }

    /// The width and height of a level.
    pub fn size(&self, level: usize) -> (u32, u32) {
        match &self.0 {
            Source::Flat(texture) => texture.level_size(level),
            Source::Cube(cube) => (level_side(cube.size, level), level_side(cube.size, level)),
            Source::Volume(volume) => (level_side(volume.width, level), level_side(volume.height, level)),
        }
    }

    /// A level of a face or slice, as four bytes a pixel.
    pub fn to_rgba8(&self, level: usize, layer: usize) -> Result<Cow<'_, [u8]>> {
        Ok(match &self.0 {
            Source::Flat(texture) => texture.to_rgba8(level)?,
            Source::Cube(cube) => cube.face(layer)?.to_rgba8(level)?.into_owned().into(),
            Source::Volume(volume) => volume.to_rgba8(level, layer)?,
        })
    }

    /// Whether [`Image::to_rgba8`] loses something: its channels have a sign, or more than eight bits.
    pub fn is_deep(&self) -> bool {
        deep_channels(self.format()).is_some()
    }

    /// The channels of one pixel of a [deep](Image::is_deep) image, as they are stored.
    pub fn deep_pixel(&self, level: usize, layer: usize, [x, y]: [u32; 2]) -> Option<Vec<String>> {
        let ((width, height), format) = (self.size(level), self.format());
        if x >= width || y >= height {
            return None;
        }
        let mut pixels = self.stored(level, layer)?.chunks_exact(format.block_bytes());
        Some(deep_channels(format)?(pixels.nth(y as usize * width as usize + x as usize)?))
    }

    /// Fails if a level has fewer bytes than its pixels take.
    pub(crate) fn check(&self) -> Result<()> {
        let format = self.format();
        for level in 0..self.levels() {
            let (width, height) = self.size(level);
            let (slices, faces) = match &self.0 {
                Source::Volume(volume) => (volume.level_size(level).2, 1),
                _ => (1, self.faces()),
            };
            let needed = format.level_bytes(width, height).saturating_mul(slices as usize);
            let least = (0..faces).map(|face| self.stored(level, face).map_or(0, <[u8]>::len)).min().unwrap_or(0);
            if least < needed {
                let pixels = format!("{width} by {height} pixels of {format:?} take {needed} bytes");
                return Err(Diagnostic::error(format!("level {level} is damaged: {pixels}, but it has {least}")));
            }
        }
        Ok(())
    }

    fn format(&self) -> SurfaceFormat {
        match &self.0 {
            Source::Flat(texture) => texture.format,
            Source::Cube(cube) => cube.format,
            Source::Volume(volume) => volume.format,
        }
    }

    /// A level's bytes, from a face or slice on.
    fn stored(&self, level: usize, layer: usize) -> Option<&[u8]> {
        match &self.0 {
            Source::Flat(texture) => texture.levels.get(level).map(|bytes| &bytes[..]),
            Source::Cube(cube) => cube.faces.get(layer)?.get(level).map(|bytes| &bytes[..]),
            Source::Volume(volume) => {
                let (width, height) = self.size(level);
                volume.levels.get(level)?.get(volume.format.level_bytes(width, height).checked_mul(layer)?..)
            }
        }
    }
}

/// Gives the channels of a pixel from its bytes.
type Channels = fn(&[u8]) -> Vec<String>;

fn deep_channels(format: SurfaceFormat) -> Option<Channels> {
    fn each<Stored: bytemuck::Pod, Shown: ToString>(pixel: &[u8], show: fn(Stored) -> Shown) -> Vec<String> {
        pixel.chunks_exact(size_of::<Stored>()).map(|bytes| show(pod_read_unaligned(bytes)).to_string()).collect()
    }
    use SurfaceFormat::*;
    let channels: Channels = match format {
        NormalizedByte2 | NormalizedByte4 => |pixel| each(pixel, u8::cast_signed),
        UShortEXT | Rg32 | Rgba64 => |pixel| each(pixel, u16::from_le_bytes),
        Single | Vector2 | Vector4 => |pixel| each(pixel, f32::from_le_bytes),
        HalfSingle | HalfVector2 | HalfVector4 | HdrBlendable => |pixel| each(pixel, half::f16::from_le_bytes),
        Rgba1010102 => |pixel| {
            let word: u32 = pod_read_unaligned(pixel);
            [0, 10, 20, 30].map(|shift| (word >> shift & 0x3FF).to_string()).into()
        },
        _ => return None,
    };
    Some(channels)
}

impl From<TextureContent> for Image {
    fn from(content: TextureContent) -> Self {
        match content {
            TextureContent::Flat(texture) => texture.into(),
            TextureContent::Cube(cube) => cube.into(),
        }
    }
}

impl From<Texture2D> for Image {
    fn from(texture: Texture2D) -> Self {
        Self(Source::Flat(texture))
    }
}

impl From<TextureCube> for Image {
    fn from(cube: TextureCube) -> Self {
        Self(Source::Cube(cube))
    }
}

impl From<Texture3D> for Image {
    fn from(volume: Texture3D) -> Self {
        Self(Source::Volume(volume))
    }
}
