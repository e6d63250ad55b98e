use bytemuck::{Pod, Zeroable};

use super::Vector4;

/// A colour with eight bits a channel. XML spells it `AARRGGBB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha: 255 is opaque.
    pub a: u8,
}

impl Color {
    /// One of XNA's named colours, such as `CornflowerBlue`, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::named().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, color)| color)
    }

    /// XNA's named colours.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        let entries = include_str!("colors.txt").split_whitespace().filter_map(|entry| entry.split_once('='));
        entries.filter_map(|(name, argb)| Some((name, Self::from_argb(u32::from_str_radix(argb, 16).ok()?))))
    }

    /// Opaque white, which leaves a texture's colours as they are.
    pub const WHITE: Self = Self::new(255, 255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::new(0, 0, 0, 255);
    /// All channels 0.
    pub const TRANSPARENT: Self = Self::new(0, 0, 0, 0);

    /// Makes a colour from its channels.
    pub const fn new(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// Makes a colour from `0xAARRGGBB`.
    pub const fn from_argb(argb: u32) -> Self {
        let [a, r, g, b] = argb.to_be_bytes();
        Self { r, g, b, a }
    }

    /// The colour as `0xAARRGGBB`.
    pub const fn to_argb(self) -> u32 {
        u32::from_be_bytes([self.a, self.r, self.g, self.b])
    }

    /// Red, green, blue and alpha, each from 0 to 1.
    pub fn to_floats(self) -> [f32; 4] {
        <[u8; 4]>::from(self).map(|channel| f32::from(channel) / 255.0)
    }

    /// The nearest colour to red, green, blue and alpha, each from 0 to 1.
    pub fn from_floats(channels: [f32; 4]) -> Self {
        channels.map(|channel| (channel * 255.0).round() as u8).into()
    }

    /// `self` at 0 and `other` at 1.
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self::from_floats(Vector4::from(self.to_floats()).lerp(other.to_floats().into(), amount).into())
    }
}

impl From<[u8; 4]> for Color {
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [u8; 4] {
    fn from(color: Color) -> Self {
        [color.r, color.g, color.b, color.a]
    }
}
