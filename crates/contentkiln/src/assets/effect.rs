//! A compiled shader effect.

use std::fmt;

use crate::xnb::{Layout, Reader, Writer};
use crate::{Blob, Content, Result};

/// A compiled shader effect. Each runtime has its own format, and refuses the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.Effect", assembly = "MonoGame.Framework", layout)]
pub struct Effect {
    /// What the compiler wrote.
    #[content(rename = "Code")]
    pub code: Blob,
}

/// What an [`Effect`] was compiled for. Its text names that for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectFormat {
    /// MonoGame's.
    Mgfx {
        /// A MonoGame release reads only one or two of these.
        version: u8,
        /// 0 for OpenGL, 1 for DirectX 11, 2 for DirectX 12, 80 for Vulkan.
        profile: u8,
    },
    /// KNI's.
    Knifx {
        /// Counted on from MGFX 10.
        version: u8,
    },
    /// Direct3D 9's, which XNA before 4.0 and FNA use.
    Direct3D9,
    /// Direct3D 9's behind the header of XNA 4.0, which FNA reads too.
    Xna4,
    /// None of those.
    Unknown,
}

impl Effect {
    /// What it was compiled for.
    pub fn format(&self) -> EffectFormat {
        match *self.code {
            [b'M', b'G', b'F', b'X', version, profile, ..] => EffectFormat::Mgfx { version, profile },
            [b'K', b'N', b'I', b'F', version, ..] => EffectFormat::Knifx { version },
            // The Xbox 360 has each of these reversed.
            [0x01, 0x09, 0xFF, 0xFE, ..] | [0xFE, 0xFF, 0x09, 0x01, ..] => EffectFormat::Direct3D9,
            [0xCF, 0x0B, 0xF0, 0xBC, ..] | [0xBC, 0xF0, 0x0B, 0xCF, ..] => EffectFormat::Xna4,
            _ => EffectFormat::Unknown,
        }
    }
}

impl fmt::Display for EffectFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mgfx { version, profile: 0 } => write!(f, "MGFX {version} for OpenGL"),
            Self::Mgfx { version, profile: 1 } => write!(f, "MGFX {version} for DirectX"),
            Self::Mgfx { version, profile: 2 } => write!(f, "MGFX {version} for DirectX 12"),
            Self::Mgfx { version, profile: 80 } => write!(f, "MGFX {version} for Vulkan"),
            Self::Mgfx { version, profile } => write!(f, "MGFX {version} for profile {profile}"),
            Self::Knifx { version } => write!(f, "KNIFX {version}"),
            Self::Direct3D9 => f.write_str("Direct3D 9 (XNA 3, FNA)"),
            Self::Xna4 => f.write_str("Direct3D 9 (XNA 4.0)"),
            Self::Unknown => f.write_str("unknown"),
        }
    }
}

impl Layout for Effect {
    const READER: &str = "Microsoft.Xna.Framework.Content.EffectReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write_raw(&self.code)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        Ok(Self { code: input.read_raw()? })
    }
}
