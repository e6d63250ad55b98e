//! Sun raster files.

use std::borrow::Cow;

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};

use super::canvas::Canvas;
use super::input::{Endian, Input};
use super::unsupported;

/// Values of the type field.
const RUN_LENGTH: usize = 2;
const RED_FIRST: usize = 3;

pub(super) fn decode(file: &[u8]) -> Result<Texture2D> {
    let mut input = Input::new(file, Endian::Big, "Sun raster");
    let [_magic, width, height, bits, _length, kind, _palette_kind, palette_length] = input.fields([4; 8])?;
    if kind > RED_FIRST || !matches!(bits, 1 | 4 | 8 | 24 | 32) {
        return Err(unsupported("this form of Sun raster image is not supported"));
    }
    let mut canvas = Canvas::clear(SurfaceFormat::Color, width, height)?;
    let palette = input.take(palette_length)?;
    let stride = (width * bits).div_ceil(16) * 2;
    let stored = match kind {
        RUN_LENGTH => Cow::Owned(unpack_runs(input, stride * height)?),
        _ => Cow::Borrowed(input.take(stride * height)?),
    };
    for (y, row) in (0..height).zip(stored.chunks_exact(stride)) {
        for (x, out) in canvas.row(y).iter_mut().enumerate() {
            let value = Endian::Big.sample(row, x, bits) as usize;
            let [_, high, middle, low] = (value as u32).to_be_bytes();
            let [r, g, b] = match bits {
                24.. if kind == RED_FIRST => [high, middle, low],
                24.. => [low, middle, high],
                _ if value < palette.len() / 3 => [0, 1, 2].map(|plane| palette[plane * (palette.len() / 3) + value]),
                1 => [255 - low * 255; 3],
                _ => [low * (255 / ((1 << bits) - 1)) as u8; 3],
            };
            *out = [r, g, b, 255];
        }
    }
    Ok(canvas.finish())
}

fn unpack_runs(mut input: Input, length: usize) -> Result<Vec<u8>> {
    const ESCAPE: u8 = 0x80;
    let mut bytes = Vec::new();
    while bytes.len() < length {
        match input.byte()? {
            ESCAPE => match input.number(1)? {
                0 => bytes.push(ESCAPE),
                count => bytes.resize(bytes.len() + count + 1, input.byte()?),
            },
            byte => bytes.push(byte),
        }
    }
    Ok(bytes)
}
