//! The ways in which pixels are stored.

use crate::{Content, Error, Result};

macro_rules! surface_formats {
    ($($(#[$doc:meta])* $name:ident = $number:literal: $bytes:literal per $width:literal x $height:literal,)+) => {
        /// How a texture's pixels are stored. The names and numbers are MonoGame's, or FNA's if they end in `EXT`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Content)]
        #[content(name = "Microsoft.Xna.Framework.Graphics.SurfaceFormat", assembly = "MonoGame.Framework")]
        #[non_exhaustive]
        pub enum SurfaceFormat {
            $($(#[$doc])* $name = $number,)+
        }

        impl SurfaceFormat {
            pub(super) const ALL: &[Self] = &[$(Self::$name),+];

            /// The width and height of the smallest unit that is stored: 1 by 1 unless the format is compressed.
            pub const fn block_size(self) -> (u32, u32) {
                match self {
                    $(Self::$name => ($width, $height),)+
                }
            }

            /// The bytes in one block, or in one pixel if the format is not compressed.
            pub const fn block_bytes(self) -> usize {
                match self {
                    $(Self::$name => $bytes,)+
                }
            }
        }
    };
}

surface_formats! {
    /// Red, green, blue and alpha, a byte each.
    #[default]
    Color = 0: 4 per 1 x 1,
    /// Five bits of blue, six of green and five of red, from the lowest bit up.
    Bgr565 = 1: 2 per 1 x 1,
    /// Five bits a colour and one of alpha.
    Bgra5551 = 2: 2 per 1 x 1,
    /// Four bits a channel.
    Bgra4444 = 3: 2 per 1 x 1,
    /// BC1: opaque, or with pixels that are wholly transparent.
    Dxt1 = 4: 8 per 4 x 4,
    /// BC2: four bits of alpha a pixel.
    Dxt3 = 5: 16 per 4 x 4,
    /// BC3: interpolated alpha.
    Dxt5 = 6: 16 per 4 x 4,
    /// Two signed bytes.
    NormalizedByte2 = 7: 2 per 1 x 1,
    /// Four signed bytes.
    NormalizedByte4 = 8: 4 per 1 x 1,
    /// Ten bits a colour and two of alpha.
    Rgba1010102 = 9: 4 per 1 x 1,
    /// Red and green, 16 bits each.
    Rg32 = 10: 4 per 1 x 1,
    /// Four channels of 16 bits.
    Rgba64 = 11: 8 per 1 x 1,
    /// Alpha alone.
    Alpha8 = 12: 1 per 1 x 1,
    /// One 32-bit float.
    Single = 13: 4 per 1 x 1,
    /// Two 32-bit floats.
    Vector2 = 14: 8 per 1 x 1,
    /// Four 32-bit floats.
    Vector4 = 15: 16 per 1 x 1,
    /// One 16-bit float.
    HalfSingle = 16: 2 per 1 x 1,
    /// Two 16-bit floats.
    HalfVector2 = 17: 4 per 1 x 1,
    /// Four 16-bit floats.
    HalfVector4 = 18: 8 per 1 x 1,
    /// Four 16-bit floats, for render targets.
    HdrBlendable = 19: 8 per 1 x 1,
    /// Blue, green, red and an unused byte.
    Bgr32 = 20: 4 per 1 x 1,
    /// Blue, green, red and alpha, a byte each.
    Bgra32 = 21: 4 per 1 x 1,
    /// FNA's [`Self::Dxt5`] in sRGB.
    Dxt5SrgbEXT = 22: 16 per 4 x 4,
    /// FNA's BC7.
    Bc7EXT = 23: 16 per 4 x 4,
    /// [`Self::Bc7EXT`] in sRGB.
    Bc7SrgbEXT = 24: 16 per 4 x 4,
    /// FNA's one byte of red.
    ByteEXT = 25: 1 per 1 x 1,
    /// FNA's 16 bits of red.
    UShortEXT = 26: 2 per 1 x 1,
    /// [`Self::Color`] in sRGB.
    ColorSRgb = 30: 4 per 1 x 1,
    /// [`Self::Bgr32`] in sRGB.
    Bgr32SRgb = 31: 4 per 1 x 1,
    /// [`Self::Bgra32`] in sRGB.
    Bgra32SRgb = 32: 4 per 1 x 1,
    /// [`Self::Dxt1`] in sRGB.
    Dxt1SRgb = 33: 8 per 4 x 4,
    /// [`Self::Dxt3`] in sRGB.
    Dxt3SRgb = 34: 16 per 4 x 4,
    /// [`Self::Dxt5`] in sRGB.
    Dxt5SRgb = 35: 16 per 4 x 4,
    /// Opaque PVRTC with two bits a pixel.
    RgbPvrtc2Bpp = 50: 8 per 8 x 4,
    /// Opaque PVRTC with four bits a pixel.
    RgbPvrtc4Bpp = 51: 8 per 4 x 4,
    /// PVRTC with alpha and two bits a pixel.
    RgbaPvrtc2Bpp = 52: 8 per 8 x 4,
    /// PVRTC with alpha and four bits a pixel.
    RgbaPvrtc4Bpp = 53: 8 per 4 x 4,
    /// ETC1, which is opaque.
    RgbEtc1 = 60: 8 per 4 x 4,
    /// [`Self::Dxt1`] whose transparent pixels OpenGL is told to honour.
    Dxt1a = 70: 8 per 4 x 4,
    /// ATC with four bits of alpha a pixel.
    RgbaAtcExplicitAlpha = 80: 16 per 4 x 4,
    /// ATC with interpolated alpha.
    RgbaAtcInterpolatedAlpha = 81: 16 per 4 x 4,
    /// Opaque ETC2.
    Rgb8Etc2 = 90: 8 per 4 x 4,
    /// [`Self::Rgb8Etc2`] in sRGB.
    Srgb8Etc2 = 91: 8 per 4 x 4,
    /// ETC2 with pixels that are wholly transparent.
    Rgb8A1Etc2 = 92: 8 per 4 x 4,
    /// [`Self::Rgb8A1Etc2`] in sRGB.
    Srgb8A1Etc2 = 93: 8 per 4 x 4,
    /// ETC2 with interpolated alpha.
    Rgba8Etc2 = 94: 16 per 4 x 4,
    /// [`Self::Rgba8Etc2`] in sRGB.
    SRgb8A8Etc2 = 95: 16 per 4 x 4,
    /// ASTC with blocks of 4 by 4 pixels.
    Astc4X4Rgba = 96: 16 per 4 x 4,
}

/// The formats of XNA 3.1 and before that have a counterpart, with the numbers they had then.
const BEFORE_XNA_4: &[(i32, SurfaceFormat)] = &[
    (1, SurfaceFormat::Color),
    (2, SurfaceFormat::Bgr32),
    (6, SurfaceFormat::Rgba1010102),
    (7, SurfaceFormat::Rg32),
    (8, SurfaceFormat::Rgba64),
    (9, SurfaceFormat::Bgr565),
    (10, SurfaceFormat::Bgra5551),
    (12, SurfaceFormat::Bgra4444),
    (15, SurfaceFormat::Alpha8),
    (18, SurfaceFormat::NormalizedByte2),
    (19, SurfaceFormat::NormalizedByte4),
    (22, SurfaceFormat::Single),
    (23, SurfaceFormat::Vector2),
    (24, SurfaceFormat::Vector4),
    (25, SurfaceFormat::HalfSingle),
    (26, SurfaceFormat::HalfVector2),
    (27, SurfaceFormat::HalfVector4),
    (28, SurfaceFormat::Dxt1),
    (30, SurfaceFormat::Dxt3),
    (32, SurfaceFormat::Dxt5),
];

impl SurfaceFormat {
    /// Whether pixels are stored in blocks.
    pub const fn is_compressed(self) -> bool {
        self.block_size().0 > 1
    }

    /// The bytes in an image of this size, or `usize::MAX` if they are more than that.
    pub fn level_bytes(self, width: u32, height: u32) -> usize {
        // PVRTC blends each block with its neighbours, so an image has at least two each way.
        let fewest = match self {
            Self::RgbPvrtc2Bpp | Self::RgbPvrtc4Bpp | Self::RgbaPvrtc2Bpp | Self::RgbaPvrtc4Bpp => 2,
            _ => 0,
        };
        let (block_width, block_height) = self.block_size();
        let blocks = |pixels: u32, in_block| pixels.div_ceil(in_block).max(fewest) as usize;
        blocks(width, block_width).saturating_mul(blocks(height, block_height)).saturating_mul(self.block_bytes())
    }

    pub(super) fn from_number(number: i32, xnb_version: u8) -> Result<Self> {
        let found = Self::ALL.iter().copied().find(|format| format.number(xnb_version) == Some(number));
        found.ok_or_else(|| {
            Error::unsupported(format!("surface format {number} of XNB version {xnb_version} is unsupported"))
        })
    }

    pub(super) fn number(self, xnb_version: u8) -> Option<i32> {
        match xnb_version {
            5.. => Some(self as i32),
            _ => BEFORE_XNA_4.iter().find(|&&(_, format)| format == self).map(|&(number, _)| number),
        }
    }
}
