//! Pixels to look at.

use std::borrow::Cow;

use contentkiln::assets::{Texture2D, Texture3D, TextureCube, level_side};

use crate::Result;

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
