//! The steps of `TextureProcessor`, in MGCB's order: mipmaps, then for each level colour key, resize and premultiply.

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::math::Color;
use contentkiln::xnb::Target;
use contentkiln::{Blob, Content, Result};

use super::bitmap::pixel_count;
use super::channel::Channel;
use super::finish::Finish;
use super::format::{TextureFormat, Transparency};
use super::limits::{self, Shape};
use super::{Bitmap, TextureContent, encode, scale, split_levels};
use crate::Diagnostic;

/// The parameters of `TextureProcessor`.
#[derive(Clone, Debug, PartialEq, Content)]
#[non_exhaustive]
pub struct TextureSettings {
    /// The colour that becomes transparent black. All four channels must match.
    #[content(rename = "ColorKeyColor")]
    pub color_key_color: Color,
    /// Whether the colour key is used.
    #[content(rename = "ColorKeyEnabled")]
    pub color_key_enabled: bool,
    /// Whether to make every smaller level, in place of any that the source has.
    #[content(rename = "GenerateMipmaps")]
    pub generate_mipmaps: bool,
    /// Whether to multiply colour by alpha, as `SpriteBatch` expects.
    #[content(rename = "PremultiplyAlpha")]
    pub premultiply_alpha: bool,
    /// Whether to stretch each side to the next power of two.
    #[content(rename = "ResizeToPowerOfTwo")]
    pub resize_to_power_of_two: bool,
    /// Whether resizing also stretches the shorter side to the longer.
    #[content(rename = "MakeSquare")]
    pub make_square: bool,
    /// How the pixels are stored.
    #[content(rename = "TextureFormat")]
    pub texture_format: TextureFormat,
}

impl Default for TextureSettings {
    fn default() -> Self {
        Self {
            color_key_color: Color::new(255, 0, 255, 255),
            color_key_enabled: true,
            generate_mipmaps: false,
            premultiply_alpha: true,
            resize_to_power_of_two: false,
            make_square: false,
            texture_format: TextureFormat::Color,
        }
    }
}

impl TextureSettings {
    pub(crate) fn apply(
        &self,
        content: TextureContent,
        target: &Target,
        warn: &mut dyn FnMut(Diagnostic),
    ) -> Result<TextureContent> {
        let ignored = |message| Diagnostic::warning(message).with_code("texture-parameter-ignored");
        let processed = content.map_faces(|faces, shape| {
            let (format, size) = (faces[0].format, shape.size);
            let new_size = self.resized(size)?;
            if format.is_compressed() {
                if new_size != size || self.generate_mipmaps && faces[0].levels.len() == 1 && size != (1, 1) {
                    warn(ignored("the image is compressed already, so it is neither resized nor given mipmaps"));
                }
                return Ok(faces);
            }
            if self.make_square && new_size.0 != new_size.1 {
                warn(ignored("MakeSquare does nothing without ResizeToPowerOfTwo"));
            }
            if self.texture_format == TextureFormat::NoChange && !self.asks_for_any_step() {
                return Ok(faces);
            }
            let shape = Shape { size: new_size, ..shape };
            // Two filters in a row would round bytes twice.
            if format == SurfaceFormat::Color && !(self.generate_mipmaps && new_size != size) {
                self.process(faces, shape, Bitmap::from_texture, target, warn)
            } else {
                self.process(faces, shape, |level| Bitmap::floats_from_texture(&level), target, warn)
            }
        })?;
        limits::fit(processed, target, warn)
    }

    fn asks_for_any_step(&self) -> bool {
        self.color_key_enabled
            || self.generate_mipmaps
            || self.premultiply_alpha
            || self.resize_to_power_of_two
            || self.make_square
    }

    fn resized(&self, (width, height): (u32, u32)) -> Result<(u32, u32)> {
        pixel_count(width, height)?;
        let (width, height) = match (self.resize_to_power_of_two, self.make_square) {
            (false, _) => (width, height),
            (true, false) => (width.next_power_of_two(), height.next_power_of_two()),
            (true, true) => (width.max(height).next_power_of_two(), width.max(height).next_power_of_two()),
        };
        pixel_count(width, height).map(|_| (width, height))
    }

    fn process<C: Channel>(
        &self,
        faces: Vec<Texture2D>,
        shape: Shape,
        load: impl Fn(Texture2D) -> Result<Bitmap<C>>,
        target: &Target,
        warn: &mut dyn FnMut(Diagnostic),
    ) -> Result<Vec<Texture2D>> {
        let source = faces[0].format;
        let size @ (width, height) = shape.size;
        let chain = |face| Ok(self.chain(split_levels(face).map(&load).collect::<Result<_>>()?, size));
        let chains = faces.into_iter().map(chain).collect::<Result<Vec<_>>>()?;

        let transparency =
            || chains.iter().map(|levels| Transparency::of(&levels[0])).fold(Transparency::Opaque, Ord::max);
        let mut format = self.texture_format.surface_format(target, source, shape, transparency, warn)?;
        let mgcb_sees_alpha = self.asks_for_any_step() || source == SurfaceFormat::Vector4;
        if self.texture_format == TextureFormat::Color16Bit && !mgcb_sees_alpha && format != SurfaceFormat::Bgr565 {
            let warning = Diagnostic::warning("Color16Bit with no other step drops alpha, as in MGCB");
            warn(warning.with_code("texture-alpha-dropped").with_hint("set ColorKeyEnabled=True to keep it"));
            format = SurfaceFormat::Bgr565;
        }
        let format = limits::loadable(format, shape, target, warn);
        let encode = |level: Bitmap<C>| match format {
            SurfaceFormat::Bgr565 => Ok(Blob::from(encode::bgr565_rounded_down(&level))),
            _ => encode::encode(level, format).map(Blob::from),
        };
        let face = |levels: Vec<_>| {
            Ok(Texture2D { format, width, height, levels: levels.into_iter().map(encode).collect::<Result<_>>()? })
        };
        chains.into_iter().map(face).collect()
    }

    /// One face's finished levels, the first of which has `size`.
    fn chain<C: Channel>(&self, mut levels: Vec<Bitmap<C>>, size: (u32, u32)) -> Vec<Bitmap<C>> {
        let key = self.color_key_enabled.then(|| self.color_key_color.into());
        let finish = Finish { key, premultiply: self.premultiply_alpha };
        let is_resized = levels[0].size() != size;
        let before_resizing = if is_resized { finish.key_only() } else { finish };
        let mut mipmaps = Vec::new();
        if self.generate_mipmaps {
            levels.truncate(1);
            mipmaps = scale::mipmaps(&levels[0], before_resizing);
        }
        levels.iter_mut().for_each(|level| before_resizing.in_place(level.pixels_mut()));
        levels.extend(mipmaps);
        if !is_resized {
            return levels;
        }
        // MGCB rounds each level up on its own, which gives sizes that no loader accepts.
        let count = if levels.len() > 1 { scale::level_count(size) } else { 1 };
        let resize = |level: usize| {
            let source = &levels[level.min(levels.len() - 1)];
            scale::scaled(source, scale::level_size(size, level), finish.without_key())
        };
        (0..count).map(resize).collect()
    }
}
