//! The formats that the `image` crate reads.

use std::io::Cursor;

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::{Error, Result};
use image::{ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{Canvas, cut_short, unreadable};

/// What a decoder may take for frames, tiles and tags, beyond what the file's length and the image's size call for.
const SPARE_MEMORY: u64 = 64 << 20;

pub(super) fn decode(file: &[u8], format: ImageFormat, name: &str) -> Result<Texture2D> {
    let unreadable = |cause| match cause {
        ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => cut_short(name),
        ImageError::Limits(_) => {
            Error::new(format!("the {name} image has a frame, tile or tag far larger than itself"))
                .with_hint("if it opens in an image editor, save it again from there")
        }
        cause => unreadable(name, cause),
    };
    let memory_for = |image_bytes: u64| {
        let mut limits = Limits::default();
        limits.max_alloc = Some(SPARE_MEMORY + file.len() as u64 + image_bytes);
        limits
    };
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(memory_for(0));
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let surface_format = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => SurfaceFormat::Color,
        2 => SurfaceFormat::Rgba64,
        _ => SurfaceFormat::Vector4,
    };
    let mut canvas = Canvas::new(surface_format, width, height)?;
    // The sparest JPEG has a bit for each block of 8 by 8 pixels. The decoder would make up the rest.
    if format == ImageFormat::Jpeg && file.len() * 8 < width as usize * height as usize / 64 {
        return Err(cut_short(name));
    }
    decoder.set_limits(memory_for(decoder.total_bytes() * 3)).map_err(unreadable)?;
    let mut samples = super::zeroed(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut samples).map_err(unreadable)?;
    match colour.channel_count() {
        4 => canvas.bytes = samples,
        channels => canvas.append(&samples, channels.into()),
    }
    Ok(canvas.finish())
}

/// The decoder would fill what is missing from a file with grey.
pub(super) fn decode_jpeg(file: &[u8]) -> Result<Texture2D> {
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // The segments before the first scan (0xDA) are skipped, since a thumbnail in one has an end of its own.
    let mut rest = &file[2..];
    while let [0xFF, 0xC0..=0xD9 | 0xDB..=0xFE, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    if !rest.windows(2).rev().any(|marker| marker == END_OF_IMAGE) {
        return Err(cut_short("JPEG"));
    }
    decode(file, ImageFormat::Jpeg, "JPEG")
}

pub(super) fn decode_bmp(file: &[u8]) -> Result<Texture2D> {
    let mut texture = decode(file, ImageFormat::Bmp, "BMP")?;
    let field = |offset| number(file, offset).unwrap_or(0);
    match (field(bmp::HEADER_SIZE) >= 40, field(bmp::PLANES_AND_DEPTH) >> 16, field(bmp::COMPRESSION)) {
        (true, 32, bmp::PLAIN) => _ = take_spare_bytes_as_alpha(file, &mut texture),
        (true, 16, bmp::PLAIN) => widen_again(&mut texture, [5; 3], repeat_bits),
        (true, 16, bmp::MASKED) => widen_again(&mut texture, bmp::MASKS.map(|at| field(at).count_ones()), repeat_bits),
        _ => {}
    }
    Ok(texture)
}

pub(super) fn decode_tga(file: &[u8]) -> Result<Texture2D> {
    let mut texture = decode(file, ImageFormat::Tga, "TGA")?;
    let has_five_bits = matches!((file.get(2), file.get(16)), (Some(2 | 10), Some(15 | 16)));
    if has_five_bits {
        widen_again(&mut texture, [5; 3], |value, _| value * 255 / 31);
    }
    Ok(texture)
}

/// Where a BMP file's fields are, and two values of its compression.
mod bmp {
    pub(super) const PIXELS: usize = 10;
    pub(super) const HEADER_SIZE: usize = 14;
    pub(super) const HEIGHT: usize = 22;
    pub(super) const PLANES_AND_DEPTH: usize = 26;
    pub(super) const COMPRESSION: usize = 30;
    pub(super) const MASKS: [usize; 3] = [54, 58, 62];
    pub(super) const PLAIN: i32 = 0;
    pub(super) const MASKED: i32 = 3;
}

fn number(file: &[u8], offset: usize) -> Option<i32> {
    file.get(offset..)?.first_chunk().copied().map(i32::from_le_bytes)
}

/// Colours that were stored in so many `bits` were rounded to the nearest byte. This widens them MGCB's way instead.
fn widen_again(texture: &mut Texture2D, bits: [u32; 3], widen: impl Fn(u32, u32) -> u32) {
    for pixel in texture.levels[0].make_mut().chunks_exact_mut(4) {
        for (byte, bits) in pixel.iter_mut().zip(bits).filter(|(_, bits)| (4..8).contains(bits)) {
            *byte = widen((u32::from(*byte) * ((1 << bits) - 1) + 127) / 255, bits) as u8;
        }
    }
}

fn repeat_bits(value: u32, bits: u32) -> u32 {
    (value << bits | value) >> (bits * 2 - 8)
}

/// The fourth byte of a plain 32-bit BMP is unused on paper. MGCB takes it as alpha unless it is 0 throughout.
fn take_spare_bytes_as_alpha(file: &[u8], texture: &mut Texture2D) -> Option<()> {
    let (start, height) = (number(file, bmp::PIXELS)?, number(file, bmp::HEIGHT)?);
    let pixels = texture.levels[0].make_mut().as_chunks_mut::<4>().0;
    let stored = file.get(start as usize..)?.as_chunks::<4>().0.get(..pixels.len())?;
    stored.iter().find(|pixel| pixel[3] != 0)?;
    let mut stored_rows = stored.chunks_exact(texture.width as usize);
    for row in pixels.chunks_exact_mut(texture.width as usize) {
        let stored_row = if height < 0 { stored_rows.next() } else { stored_rows.next_back() };
        row.iter_mut().zip(stored_row?).for_each(|(pixel, stored)| pixel[3] = stored[3]);
    }
    Some(())
}
