//! PNG, decoded row by row into the texture's own memory.

#[cfg(target_arch = "x86_64")]
mod fast;
#[cfg(target_arch = "x86_64")]
mod unfilter;

use std::io::Cursor;

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};
use png::{BitDepth, DecodeOptions, Decoder, Transformations};

use super::{Canvas, cut_short, unreadable};

const SIGNATURE_SIZE: usize = 8;

/// MGCB looks at no checksum, so a file whose only fault is there still builds.
pub(super) fn decode(file: &[u8], warn: &mut dyn FnMut(String)) -> Result<Texture2D> {
    let texture = decode_rows(file)?;
    if chunks(file).any(|(name_and_data, checksum)| crc32fast::hash(name_and_data).to_be_bytes() != checksum) {
        warn("the PNG image has a wrong checksum, so its pixels may be damaged".into());
    }
    Ok(texture)
}

/// The name and data, and the checksum, of each whole chunk before the closing one.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = file.get(SIGNATURE_SIZE..).unwrap_or_default();
    let next = move || {
        let length = u32::from_be_bytes(*rest.split_off(..4)?.first_chunk()?) as usize;
        Some((rest.split_off(..length.checked_add(4)?)?, rest.split_off(..4)?))
    };
    std::iter::from_fn(next).take_while(|(chunk, _)| !chunk.starts_with(b"IEND"))
}

fn decode_rows(file: &[u8]) -> Result<Texture2D> {
    let unreadable = |cause| match cause {
        png::DecodingError::IoError(_) => cut_short("PNG"),
        cause => unreadable("PNG", cause),
    };
    let mut options = DecodeOptions::default();
    options.set_ignore_crc(true);
    options.set_ignore_text_chunk(true);
    options.set_ignore_iccp_chunk(true);
    let mut decoder = Decoder::new_with_options(Cursor::new(file), options);
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(unreadable)?;
    let is_deep = header.bit_depth == BitDepth::Sixteen;
    let format = if is_deep { SurfaceFormat::Rgba64 } else { SurfaceFormat::Color };
    let mut canvas = Canvas::new(format, header.width, header.height)?;
    #[cfg(target_arch = "x86_64")]
    match fast::decode(file, &mut canvas) {
        Some(()) => return Ok(canvas.finish()),
        None => canvas.bytes.clear(),
    }

    let mut reader = decoder.read_info().map_err(unreadable)?;
    let channels = reader.output_color_type().0.samples();
    if reader.info().interlaced {
        let mut samples = super::zeroed(reader.output_buffer_size().unwrap_or_default())?;
        reader.next_frame(&mut samples).map_err(unreadable)?;
        canvas.append(&samples, channels);
    } else {
        for _ in 0..canvas.height {
            let row = reader.next_row().map_err(unreadable)?;
            canvas.append(row.ok_or_else(|| super::unreadable("PNG", "rows are missing"))?.data(), channels);
        }
    }
    if is_deep {
        canvas.bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|big_endian| big_endian.reverse());
    }
    Ok(canvas.finish())
}
