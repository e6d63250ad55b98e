//! Textures in XNB files, whose format numbers and byte order depend on version and platform.

use super::{SurfaceFormat, Texture2D, Texture3D, TextureCube};
use crate::xnb::{Layout, Platform, Reader, Target, Writer};
use crate::{Blob, Error, Result};

/// A side of 32 bits can be halved no more often.
const MAX_LEVELS: usize = 32;

impl Layout for Texture2D {
    const READER: &str = "Microsoft.Xna.Framework.Content.Texture2DReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        write_header(out, self.format, &[self.width, self.height], self.levels.len())?;
        write_levels(out, self.format, &self.levels)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let (format, [width, height], count) = read_header(input)?;
        Ok(Self { format, width, height, levels: read_levels(input, format, count)? })
    }
}

impl Layout for TextureCube {
    const READER: &str = "Microsoft.Xna.Framework.Content.TextureCubeReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        let count = self.faces.first().map_or(0, Vec::len);
        if self.faces.len() != Self::FACES || self.faces.iter().any(|levels| levels.len() != count) {
            return Err(Error::new("a cube map needs six faces, each with the same number of levels"));
        }
        write_header(out, self.format, &[self.size], count)?;
        self.faces.iter().try_for_each(|levels| write_levels(out, self.format, levels))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let (format, [size], count) = read_header(input)?;
        Ok(Self { format, size, faces: input.read_each(Self::FACES, |input| read_levels(input, format, count))? })
    }
}

impl Layout for Texture3D {
    const READER: &str = "Microsoft.Xna.Framework.Content.Texture3DReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        write_header(out, self.format, &[self.width, self.height, self.depth], self.levels.len())?;
        write_levels(out, self.format, &self.levels)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let (format, [width, height, depth], count) = read_header(input)?;
        Ok(Self { format, width, height, depth, levels: read_levels(input, format, count)? })
    }
}

fn write_header(out: &mut Writer, format: SurfaceFormat, sides: &[u32], levels: usize) -> Result<()> {
    let (version, runtime) = (out.target().version, out.target().runtime_description());
    if version >= 5 && !runtime.has_surface_format(format) {
        let error = Error::unsupported(format!("{} has no {format:?} textures", runtime.name));
        return Err(error.with_code("texture-format-unavailable").with_hint("store the pixels as Color"));
    }
    let missing = || Error::new(format!("XNB version {version} has no {format:?} textures"));
    out.write(&format.number(version).ok_or_else(missing)?)?;
    sides.iter().try_for_each(|side| out.write(side))?;
    out.write_count(checked_level_count(levels)?)
}

fn read_header<const SIDES: usize>(input: &mut Reader) -> Result<(SurfaceFormat, [u32; SIDES], usize)> {
    let format = SurfaceFormat::from_number(input.read()?, input.target().version)?;
    let mut sides = [0; SIDES];
    for side in &mut sides {
        *side = input.read()?;
    }
    Ok((format, sides, checked_level_count(input.read_count()?)?))
}

fn checked_level_count(count: usize) -> Result<usize> {
    match count {
        1..=MAX_LEVELS => Ok(count),
        _ => Err(Error::new(format!("a texture has 1 to {MAX_LEVELS} levels, not {count}"))),
    }
}

fn write_levels(out: &mut Writer, format: SurfaceFormat, levels: &[Blob]) -> Result<()> {
    let order = ByteOrder::of(format, out.target());
    levels.iter().try_for_each(|level| {
        let mut level = level.clone();
        if order.is_foreign() {
            order.swap_red_and_blue(level.make_mut());
            order.reverse_words(level.make_mut());
        }
        out.write_raw(&level)
    })
}

fn read_levels(input: &mut Reader, format: SurfaceFormat, count: usize) -> Result<Vec<Blob>> {
    let order = ByteOrder::of(format, input.target());
    input.read_each(count, |input| {
        let mut level: Blob = input.read_raw()?;
        order.reverse_words(level.make_mut());
        order.swap_red_and_blue(level.make_mut());
        Ok(level)
    })
}

/// How a file's bytes differ from those in memory. Each step is its own inverse.
struct ByteOrder {
    /// Before XNA 4.0, `Color` had blue first.
    blue_first: bool,
    /// The Xbox 360 is big-endian in words of this many bytes. 1 everywhere else.
    word: usize,
}

impl ByteOrder {
    fn of(format: SurfaceFormat, target: &Target) -> Self {
        use SurfaceFormat::{HalfVector4, HdrBlendable, Rgba64};
        let word = match format {
            _ if target.platform != Platform::Xbox360 => 1,
            _ if format.is_compressed() => 2,
            Rgba64 | HalfVector4 | HdrBlendable => 2,
            _ => format.block_bytes().min(4),
        };
        Self { blue_first: format == SurfaceFormat::Color && target.version < 5, word }
    }

    fn is_foreign(&self) -> bool {
        self.blue_first || self.word > 1
    }

    fn swap_red_and_blue(&self, bytes: &mut [u8]) {
        if self.blue_first {
            bytes.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
    }

    fn reverse_words(&self, bytes: &mut [u8]) {
        if self.word > 1 {
            bytes.chunks_exact_mut(self.word).for_each(<[u8]>::reverse);
        }
    }
}
