//! How a font's texture is stored. Ordinary block compression would smear small glyphs.

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::xnb::{Platform, Profile, Target};

use super::atlas::{Picture, Shape};
use crate::texture::{Bitmap, TextureContent, TextureFormat, TextureSettings};
use crate::{Context, Diagnostic, Result};

pub(super) struct Surface {
    encoding: Encoding,
    pub(super) shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Color,
    /// DXT3 with the same two end colours in every block.
    FourGreys,
    /// What phones get in place of their own compressed formats.
    SixteenBits,
    SixteenBitsOpaque,
}

impl Surface {
    pub(super) fn choose(format: TextureFormat, context: &mut Context) -> Result<Self> {
        use TextureFormat::*;
        let target = context.target();
        let (encoding, shape) = match (format, target.platform) {
            (Color | NoChange, _) => (Encoding::Color, Shape::Any),
            (Color16Bit, _) => {
                let warning = Diagnostic::warning("Color16Bit drops a font's transparency, as in MGCB");
                context.report(warning.with_code("font-format-lossy").with_hint("use `Color` or `Compressed`"));
                (Encoding::SixteenBitsOpaque, Shape::Any)
            }
            (DxtCompressed, Platform::Ios) => {
                return Err(Diagnostic::error("iOS cannot load DXT textures").with_hint("use `Compressed`"));
            }
            (PvrCompressed, _) | (Compressed, Platform::Ios) => (Encoding::SixteenBits, Shape::SquarePowerOfTwo),
            (EtcCompressed | Etc1Compressed, _) | (Compressed, Platform::Android) => {
                (Encoding::SixteenBits, Shape::PowerOfTwo)
            }
            (Compressed | DxtCompressed, _) if target.profile == Profile::Reach => {
                (Encoding::FourGreys, Shape::PowerOfTwo)
            }
            (Compressed | DxtCompressed, _) => (Encoding::FourGreys, Shape::Any),
            _ => (Encoding::SixteenBits, Shape::Any),
        };
        Ok(Self { encoding, shape })
    }

    pub(super) fn is_grey(&self) -> bool {
        self.encoding == Encoding::FourGreys
    }

    pub(super) fn encode(&self, picture: Picture<[u8; 4]>) -> contentkiln::Result<Texture2D> {
        let (width, height) = (picture.width, picture.height);
        let format = match self.encoding {
            Encoding::FourGreys => {
                return Ok(Texture2D {
                    format: SurfaceFormat::Dxt3,
                    width,
                    height,
                    levels: vec![four_greys(&picture).into()],
                });
            }
            Encoding::Color => SurfaceFormat::Color,
            Encoding::SixteenBitsOpaque => return without_alpha(picture),
            Encoding::SixteenBits if picture.pixels.iter().all(|pixel| matches!(pixel[3], 0 | 255)) => {
                SurfaceFormat::Bgra5551
            }
            Encoding::SixteenBits => SurfaceFormat::Bgra4444,
        };
        Bitmap::new(width, height, picture.pixels)?.into_texture(format)
    }
}

/// MGCB makes this as it makes a `Color16Bit` texture with every other step switched off.
fn without_alpha(picture: Picture<[u8; 4]>) -> contentkiln::Result<Texture2D> {
    let texture_format = TextureFormat::Color16Bit;
    let settings =
        TextureSettings { texture_format, color_key_enabled: false, premultiply_alpha: false, ..Default::default() };
    let texture = Texture2D::from_rgba8(picture.width, picture.height, picture.pixels.into_flattened());
    settings.apply(TextureContent::Flat(texture), &Target::default(), &mut |_| {})?.into_flat()
}

/// DXT3 blocks that run from black to white. Alpha gets the same four levels, so premultiplied white stays white.
fn four_greys(picture: &Picture<[u8; 4]>) -> Vec<u8> {
    const BLACK_AND_WHITE: [u8; 4] = [0, 0, 0xFF, 0xFF];
    /// DXT numbers the ends first, then the two colours between them.
    const COLOUR_OF_LEVEL: [u32; 4] = [0, 2, 3, 1];
    // MGCB rounds down to sixteen levels, 17 apart, and keeps the top two bits of that.
    let level = |channel: usize| channel / 17 / 4;
    let alpha_bits: [u64; 256] = std::array::from_fn(|alpha| level(alpha) as u64 * 5);
    let colour_bits: [u32; 256] = std::array::from_fn(|red| COLOUR_OF_LEVEL[level(red)]);
    let mut blocks = Vec::with_capacity(picture.pixels.len());
    for top in (0..picture.height).step_by(4) {
        let rows = [0, 1, 2, 3].map(|y| picture.row(top + y).as_chunks::<4>().0);
        for column in 0..picture.width as usize / 4 {
            let (mut alphas, mut colours) = (0_u64, 0_u32);
            for (index, &[red, .., alpha]) in rows.map(|row| row[column]).as_flattened().iter().enumerate() {
                alphas |= alpha_bits[usize::from(alpha)] << (4 * index);
                colours |= colour_bits[usize::from(red)] << (2 * index);
            }
            blocks.extend_from_slice(&alphas.to_le_bytes());
            blocks.extend_from_slice(&BLACK_AND_WHITE);
            blocks.extend_from_slice(&colours.to_le_bytes());
        }
    }
    blocks
}
