//! The formats that the `image` crate reads.

use std::io::Cursor;

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};
use image::{ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{Canvas, unreadable};

pub(super) fn decode(file: &[u8], format: ImageFormat, name: &str) -> Result<Texture2D> {
    let unreadable = |cause| match cause {
        ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            unreadable(name, "the file is cut short")
        }
        cause => unreadable(name, cause),
    };
    let mut limits = Limits::default();
    // Room for the largest image that a canvas takes.
    limits.max_alloc = Some(1 << 31);
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(unreadable)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let surface_format = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => SurfaceFormat::Color,
        2 => SurfaceFormat::Rgba64,
        _ => SurfaceFormat::Vector4,
    };
    let mut canvas = Canvas::new(surface_format, width, height)?;
    let mut samples = super::zeroed(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut samples).map_err(unreadable)?;
    match colour.channel_count() {
        4 => canvas.bytes = samples,
        channels => canvas.append(&samples, channels.into()),
    }
    Ok(canvas.finish())
}

pub(super) fn decode_bmp(file: &[u8]) -> Result<Texture2D> {
    let mut texture = decode(file, ImageFormat::Bmp, "BMP")?;
    take_spare_bytes_as_alpha(file, &mut texture);
    Ok(texture)
}

/// The fourth byte of a plain 32-bit BMP is unused on paper. MGCB takes it as alpha unless it is 0 throughout.
fn take_spare_bytes_as_alpha(file: &[u8], texture: &mut Texture2D) -> Option<()> {
    let field = |offset: usize| file.get(offset..)?.first_chunk().copied().map(i32::from_le_bytes);
    let (start, header_size, height, depth, compression) = (field(10)?, field(14)?, field(22)?, field(26)?, field(30)?);
    if header_size < 40 || depth >> 16 != 32 || compression != 0 {
        return None;
    }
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
