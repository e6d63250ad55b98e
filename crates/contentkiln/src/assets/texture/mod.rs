//! Flat, cube and volume textures.

mod decode;
mod format;
#[cfg(feature = "mobile-textures")]
mod mobile;
mod stored;

use std::borrow::Cow;

pub use format::SurfaceFormat;

use crate::{Blob, Content, Error, Result};

/// An image and its mipmaps.
///
/// In memory every texture has the byte order of XNA 4.0 on Windows, whichever version and platform its file is
/// for. A file does not say whether colour is premultiplied by alpha: by default it is, except before XNA 4.0.
///
/// ```
/// use contentkiln::{assets::Texture2D, xnb};
///
/// let file = xnb::to_bytes(&Texture2D::from_rgba8(1, 1, vec![255, 128, 0, 255]))?;
/// let texture: Texture2D = xnb::from_bytes(&file)?;
/// assert_eq!(*texture.to_rgba8(0)?, [255, 128, 0, 255]);
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.Texture2D", assembly = "MonoGame.Framework", layout)]
pub struct Texture2D {
    /// How the pixels are stored.
    #[content(rename = "Format")]
    pub format: SurfaceFormat,
    /// Of level 0, in pixels.
    #[content(rename = "Width")]
    pub width: u32,
    /// Of level 0, in pixels.
    #[content(rename = "Height")]
    pub height: u32,
    /// The full image, then mipmaps that are each half as wide and high as the one before.
    #[content(rename = "Levels")]
    pub levels: Vec<Blob>,
}

impl Texture2D {
    /// A texture with no mipmaps, from red, green, blue and alpha bytes, row by row from the top.
    pub fn from_rgba8(width: u32, height: u32, pixels: Vec<u8>) -> Self {
        Self { format: SurfaceFormat::Color, width, height, levels: vec![pixels.into()] }
    }

    /// The width and height of a level.
    pub fn level_size(&self, level: usize) -> (u32, u32) {
        (level_side(self.width, level), level_side(self.height, level))
    }

    /// Decodes a level as [`SurfaceFormat::to_rgba8`] does.
    pub fn to_rgba8(&self, level: usize) -> Result<Cow<'_, [u8]>> {
        let (width, height) = self.level_size(level);
        self.format.to_rgba8(width, height, nth("level", &self.levels, level)?)
    }
}

/// Six square images that surround the viewer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.TextureCube", assembly = "MonoGame.Framework", layout)]
pub struct TextureCube {
    /// How the pixels are stored.
    #[content(rename = "Format")]
    pub format: SurfaceFormat,
    /// The side of level 0, in pixels.
    #[content(rename = "Size")]
    pub size: u32,
    /// The levels of each face, in the order +X, -X, +Y, -Y, +Z, -Z.
    #[content(rename = "Faces")]
    pub faces: Vec<Vec<Blob>>,
}

impl TextureCube {
    /// How many faces a cube has.
    pub const FACES: usize = 6;

    /// One face, which shares its pixels with the cube.
    pub fn face(&self, index: usize) -> Result<Texture2D> {
        let levels = nth("face", &self.faces, index)?.clone();
        Ok(Texture2D { format: self.format, width: self.size, height: self.size, levels })
    }
}

/// A stack of images.
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.Texture3D", assembly = "MonoGame.Framework", layout)]
pub struct Texture3D {
    /// How the pixels are stored.
    #[content(rename = "Format")]
    pub format: SurfaceFormat,
    /// Of level 0, in pixels.
    #[content(rename = "Width")]
    pub width: u32,
    /// Of level 0, in pixels.
    #[content(rename = "Height")]
    pub height: u32,
    /// The number of slices in level 0.
    #[content(rename = "Depth")]
    pub depth: u32,
    /// Each level's slices, one after another.
    #[content(rename = "Levels")]
    pub levels: Vec<Blob>,
}

impl Texture3D {
    /// The width, height and depth of a level.
    pub fn level_size(&self, level: usize) -> (u32, u32, u32) {
        (level_side(self.width, level), level_side(self.height, level), level_side(self.depth, level))
    }

    /// Decodes one slice of a level as [`SurfaceFormat::to_rgba8`] does.
    pub fn to_rgba8(&self, level: usize, slice: usize) -> Result<Cow<'_, [u8]>> {
        let (width, height, _) = self.level_size(level);
        let start = self.format.level_bytes(width, height).saturating_mul(slice);
        let data = nth("level", &self.levels, level)?.get(start..).filter(|data| !data.is_empty());
        let missing = || Error::new(format!("level {level} has no slice {slice}"));
        self.format.to_rgba8(width, height, data.ok_or_else(missing)?)
    }
}

/// The width, height or depth of a mipmap, given that of level 0.
pub fn level_side(side: u32, level: usize) -> u32 {
    (side >> level.min(31)).max(1)
}

fn nth<'a, T>(what: &str, items: &'a [T], index: usize) -> Result<&'a T> {
    items.get(index).ok_or_else(|| Error::new(format!("the texture has no {what} {index}: it has {}", items.len())))
}
