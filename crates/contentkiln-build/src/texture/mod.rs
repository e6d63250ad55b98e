//! Images: `TextureImporter`, `TextureProcessor`, and the pixel work that other asset kinds share.
//!
//! ```
//! use contentkiln::assets::SurfaceFormat;
//! use contentkiln_build::texture::Bitmap;
//!
//! let mut bitmap = Bitmap::new(1, 1, vec![[200, 100, 50, 128]])?;
//! bitmap.premultiply();
//! assert_eq!(*bitmap.into_texture(SurfaceFormat::Color)?.levels[0], [100, 50, 25, 128]);
//! # Ok::<(), contentkiln::Error>(())
//! ```

mod bitmap;
mod channel;
#[cfg(feature = "texture")]
mod decode;
mod encode;
mod finish;
mod format;
pub(crate) mod kind;
mod limits;
mod process;
mod scale;
mod simd;

use std::path::Path;

pub use bitmap::Bitmap;
pub(crate) use bitmap::pixel_count;
use contentkiln::assets::{Texture2D, TextureCube};
use contentkiln::{Error, Result};
pub use format::TextureFormat;
pub use process::TextureSettings;
pub(crate) use scale::{level_count, level_size};

use self::decode::Reading;
use self::limits::Shape;
use crate::{Context, Importer, Output, Pipeline, Processor, Xnb};

/// The rest of this module is there without the feature too, since any kind may make or show pictures.
#[cfg(not(feature = "texture"))]
mod decode {
    pub(super) struct Reading<'a> {
        pub(super) as_freeimage: bool,
        pub(super) warn: &'a mut dyn FnMut(crate::Diagnostic),
    }

    pub(super) fn decode(_: &[u8], _: &mut Reading) -> contentkiln::Result<super::TextureContent> {
        Err(crate::diagnostic::needs_feature("texture"))
    }
}

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_importer(TextureImporter).add_processor(TextureProcessor);
    pipeline.add_conversion(|content: TextureContent, context: &mut Context| {
        let target = context.target();
        limits::fit(content, target, &mut |warning| context.report(warning))?.into_xnb(context)
    });
}

/// What an image file holds, and what processing makes of it.
///
/// Images of up to 8 bits a channel are imported as `Color`, those of 16 as `Rgba64` and those of floats as
/// `Vector4`. A DDS file keeps its mipmaps, and its format too if XNA has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureContent {
    /// An ordinary image.
    Flat(Texture2D),
    /// A cube map.
    Cube(TextureCube),
}

impl TextureContent {
    /// Decodes an image file of any supported format, which its content tells.
    pub fn decode(file: &[u8]) -> Result<Self> {
        decode::decode(file, &mut Reading { as_freeimage: false, warn: &mut |_| {} })
    }

    /// The image as it is. Fails for a cube map.
    pub fn into_flat(self) -> Result<Texture2D> {
        match self {
            Self::Flat(texture) => Ok(texture),
            Self::Cube(_) => Err(Error::new("a flat image is needed here, not a cube map")),
        }
    }

    /// The image with 8 bits a channel. Fails for a cube map.
    pub fn into_bitmap(self) -> Result<Bitmap> {
        Bitmap::from_texture(self.into_flat()?)
    }

    /// The image with the full precision of its file. Fails for a cube map.
    pub fn into_float_bitmap(self) -> Result<Bitmap<f32>> {
        Bitmap::floats_from_texture(&self.into_flat()?)
    }

    /// Changes all faces together. `change` gets at least one, each with a level, and must return as many.
    fn map_faces(self, change: impl FnOnce(Vec<Texture2D>, Shape) -> Result<Vec<Texture2D>>) -> Result<Self> {
        let (is_cube, faces) = match self {
            Self::Flat(texture) => (false, vec![texture]),
            Self::Cube(cube) => (true, (0..TextureCube::FACES).map(|index| cube.face(index)).collect::<Result<_>>()?),
        };
        if faces.iter().any(|face| face.levels.is_empty()) {
            return Err(Error::new("the texture has no levels"));
        }
        let shape = Shape { size: (faces[0].width, faces[0].height), is_cube };
        let mut faces = change(faces, shape)?;
        if !is_cube {
            return Ok(Self::Flat(faces.swap_remove(0)));
        }
        let (format, size) = (faces[0].format, faces[0].width);
        Ok(Self::Cube(TextureCube { format, size, faces: faces.into_iter().map(|face| face.levels).collect() }))
    }
}

impl Output for TextureContent {
    fn into_xnb(self, context: &Context) -> crate::Result<Xnb> {
        match self {
            Self::Flat(texture) => texture.into_xnb(context),
            Self::Cube(cube) => cube.into_xnb(context),
        }
    }
}

/// Reads image files.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextureImporter;

impl Importer for TextureImporter {
    const NAME: &str = "TextureImporter";
    const EXTENSIONS: &[&str] = &[
        "bmp", "bw", "dds", "dib", "gif", "hdr", "ico", "int", "inta", "j2k", "jfi", "jfif", "jif", "jp2", "jpe",
        "jpeg", "jpf", "jpg", "jpx", "pbm", "pcx", "pfm", "pgm", "pic", "png", "pnm", "ppm", "psd", "ras", "rgba",
        "sgi", "sun", "tga", "tif", "tiff", "webp", "xbm", "xpm",
    ];
    const DEFAULT_PROCESSOR: &str = TextureProcessor::NAME;
    type Output = TextureContent;

    fn import(&self, context: &mut Context) -> crate::Result<TextureContent> {
        read(context.source(), context)
    }
}

/// Imports an image file, which need not be the item's source.
pub(crate) fn read(path: &Path, context: &mut Context) -> crate::Result<TextureContent> {
    let file = context.read(path)?;
    let as_freeimage = context.target().runtime_description().imports_with_freeimage;
    let mut reading = Reading { as_freeimage, warn: &mut |warning| context.report(warning.in_file(path)) };
    Ok(decode::decode(&file, &mut reading).map_err(|error| error.in_file(path))?)
}

/// Makes an image ready to draw. Call it from a processor of your own to finish what that has changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextureProcessor;

impl Processor for TextureProcessor {
    const NAME: &str = "TextureProcessor";
    type Input = TextureContent;
    type Settings = TextureSettings;
    type Output = TextureContent;

    fn process(
        &self,
        input: TextureContent,
        settings: &TextureSettings,
        context: &mut Context,
    ) -> crate::Result<TextureContent> {
        let target = context.target();
        Ok(settings.apply(input, target, &mut |warning| context.report(warning))?)
    }
}

/// Each level as a texture of its own.
fn split_levels(mut texture: Texture2D) -> impl Iterator<Item = Texture2D> {
    std::mem::take(&mut texture.levels).into_iter().enumerate().map(move |(index, level)| {
        let (width, height) = texture.level_size(index);
        Texture2D { format: texture.format, width, height, levels: vec![level] }
    })
}
