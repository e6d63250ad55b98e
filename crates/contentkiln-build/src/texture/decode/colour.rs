//! From the ways in which files describe colour to red, green and blue. Profiles are not applied.

use glam::{Mat3, Vec3};

/// What the samples of a pixel mean. Each goes from 0 to 1.
pub(super) enum Model {
    Grey,
    /// Grey in which 0 is white.
    Ink,
    Rgb,
    Cmyk,
    /// CIELAB under D50, with 128 of 255 as the zero of both axes.
    Lab,
    YCbCr,
    /// A colour for every value that a sample can have.
    Indexed(Vec<[u8; 3]>),
}

impl Model {
    pub(super) fn channels(&self) -> usize {
        match self {
            Self::Grey | Self::Ink | Self::Indexed(_) => 1,
            Self::Rgb | Self::Lab | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }

    /// A sample that follows those of the colour is alpha.
    pub(super) fn to_rgba(&self, samples: &[f32]) -> [f32; 4] {
        let centred = |channel: usize| samples[channel] - 128.0 / 255.0;
        let [r, g, b] = match self {
            Self::Grey => [samples[0]; 3],
            Self::Ink => [1.0 - samples[0]; 3],
            Self::Rgb => [samples[0], samples[1], samples[2]],
            Self::Cmyk => [0, 1, 2].map(|ink| (1.0 - samples[ink]) * (1.0 - samples[3])),
            Self::Lab => lab_to_srgb(samples[0] * 100.0, centred(1) * 255.0, centred(2) * 255.0),
            Self::YCbCr => {
                let (luma, blue, red) = (samples[0], centred(1), centred(2));
                [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue]
            }
            Self::Indexed(palette) => {
                palette[(samples[0] * (palette.len() - 1) as f32 + 0.5) as usize].map(|byte| f32::from(byte) / 255.0)
            }
        };
        [r, g, b, samples.get(self.channels()).copied().unwrap_or(1.0)]
    }
}

fn lab_to_srgb(lightness: f32, a: f32, b: f32) -> [f32; 3] {
    const D50: Vec3 = Vec3::new(0.964_22, 1.0, 0.825_21);
    const XYZ_TO_RGB: Mat3 = Mat3::from_cols_array(&[
        3.133_856, -0.978_768, 0.071_945, -1.616_867, 1.916_142, -0.228_991, -0.490_615, 0.033_454, 1.405_243,
    ]);
    const KNEE: f32 = 6.0 / 29.0;
    let expand = |root: f32| if root > KNEE { root * root * root } else { 3.0 * KNEE * KNEE * (root - 4.0 / 29.0) };
    let y = (lightness + 16.0) / 116.0;
    let linear = XYZ_TO_RGB * (D50 * Vec3::new(y + a / 500.0, y, y - b / 200.0).map(expand));
    linear.to_array().map(|light| match light {
        ..0.003_130_8 => light * 12.92,
        _ => 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055,
    })
}

/// The bits of red, green, blue and alpha in a pixel's word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Masks(pub(super) [u32; 4]);

impl Masks {
    /// A colour with no bits is 0, and alpha with none is opaque.
    #[inline]
    pub(super) fn to_rgba(self, word: u32) -> [u8; 4] {
        let [r, g, b, a] = self.0;
        [field(word, r), field(word, g), field(word, b), if a == 0 { 255 } else { field(word, a) }]
    }
}

/// A narrow field's bits repeat to fill the byte, as in MGCB.
#[inline]
fn field(word: u32, mask: u32) -> u8 {
    if mask == 0 {
        return 0;
    }
    let (mut value, mut bits) = ((word & mask) << mask.leading_zeros(), mask.count_ones());
    while bits < 8 {
        value |= value >> bits;
        bits *= 2;
    }
    (value >> 24) as u8
}
