//! Portable float maps.

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};

use super::canvas::Canvas;
use super::input::{Endian, Input};
use super::unreadable;

pub(super) fn decode(file: &[u8]) -> Result<Texture2D> {
    let mut rest = &file[2..];
    let mut header = || Some((word::<usize>(&mut rest)?, word::<usize>(&mut rest)?, word::<f32>(&mut rest)?));
    let (width, height, scale) = header().ok_or_else(|| unreadable("PFM", "its header has no size and scale"))?;
    let mut canvas = Canvas::empty(SurfaceFormat::Vector4, width, height)?;
    let channels = if file[1] == b'F' { 3 } else { 1 };
    let endian = if scale < 0.0 { Endian::Little } else { Endian::Big };
    let stored = Input::new(rest, endian, "PFM").take(width * height * channels * 4)?;
    for row in stored.chunks_exact(width * channels * 4).rev() {
        let floats: Vec<_> = row.chunks_exact(4).map(|float| endian.number(float) as u32).collect();
        canvas.append(bytemuck::cast_slice(&floats), channels);
    }
    Ok(canvas.finish())
}

/// Takes a word of the header and the one byte of white space that ends it.
fn word<T: std::str::FromStr>(rest: &mut &[u8]) -> Option<T> {
    *rest = rest.trim_ascii_start();
    let word = rest.split_off(..rest.iter().position(u8::is_ascii_whitespace)? + 1)?;
    str::from_utf8(word.trim_ascii_end()).ok()?.parse().ok()
}
