//! PNG, decoded row by row into the texture's own memory.

#[cfg(target_arch = "x86_64")]
mod fast;
mod gamma;
#[cfg(target_arch = "x86_64")]
mod unfilter;

use std::io::Cursor;

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};
use png::{DecodeOptions, Decoder, DecodingError, Transformations};

use super::canvas::{Canvas, format_for, unpremultiply, zeroed};
use super::input::{Endian, Input};
use super::{Reading, SAVE_AGAIN, cut_short, damaged, unreadable};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";

/// MGCB looks at no checksum, so a file whose only fault is there still builds.
pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    if file.len() >= SIGNATURE.len() && !file.starts_with(SIGNATURE) {
        return Err(unreadable("PNG", "its line endings were converted, as if it were text"));
    }
    let header = chunks(file).find(|chunk| chunk.name() == b"IHDR").ok_or_else(|| cut_short("PNG"))?;
    let [width, height, bits] = Input::new(header.data(), Endian::Big, "PNG").fields([4, 4, 1])?;
    let mut canvas = Canvas::empty(format_for(bits), width, height)?;
    // Xcode leaves out zlib's wrapping, puts blue first and premultiplies.
    let is_apples = chunks(file).next().is_some_and(|first| first.name() == b"CgBI");
    #[cfg(target_arch = "x86_64")]
    if is_apples || fast::decode(file, &mut canvas).is_none() {
        canvas.bytes.clear();
        decode_rows(&essentials(file, is_apples), &mut canvas)?;
    }
    #[cfg(not(target_arch = "x86_64"))]
    decode_rows(&essentials(file, is_apples), &mut canvas)?;

    if is_apples && matches!(header.data(), [.., 8, 2 | 6, _, _, _]) {
        canvas.pixels().iter_mut().for_each(|pixel| pixel.swap(0, 2));
        unpremultiply(canvas.format, &mut canvas.bytes);
    }
    if reading.as_freeimage {
        gamma::correct(file, &mut canvas);
    }
    if chunks(file).any(|chunk| chunk.name() == b"fdAT") {
        reading.drops_frames();
    }
    if !chunks(file).all(|chunk| chunk.is_intact()) {
        reading.warn_of_damage("the PNG image has a wrong checksum, so its pixels may be damaged", SAVE_AGAIN);
    }
    Ok(canvas.finish())
}

/// The length, name, data and checksum of a chunk.
#[derive(Clone, Copy)]
struct Chunk<'a>(&'a [u8]);

impl<'a> Chunk<'a> {
    fn name(self) -> &'a [u8] {
        &self.0[4..8]
    }

    fn data(self) -> &'a [u8] {
        &self.0[8..self.0.len() - 4]
    }

    fn is_intact(self) -> bool {
        let (covered, checksum) = self.0[4..].split_at(self.0.len() - 8);
        crc32fast::hash(covered).to_be_bytes() == checksum
    }
}

/// Each whole chunk before the closing one.
fn chunks(file: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = file.get(SIGNATURE.len()..).unwrap_or_default();
    let next = move || {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        rest.split_off(..length.checked_add(12)?).map(Chunk)
    };
    std::iter::from_fn(next).take_while(|chunk| chunk.name() != b"IEND")
}

/// The file with only the chunks that make its pixels, so that, as in MGCB, no other can have it refused.
fn essentials(file: &[u8], lacks_zlib_wrapping: bool) -> Vec<u8> {
    const ZLIB_HEADER: &[u8] = b"\0\0\0\x02IDAT\x78\x01\0\0\0\0";
    const ZLIB_CHECKSUM: &[u8] = b"\0\0\0\x04IDAT\0\0\0\0\0\0\0\0";
    let named = |name: &'static [u8]| chunks(file).filter(move |chunk| chunk.name() == name).map(|chunk| chunk.0);
    let mut parts = vec![SIGNATURE];
    parts.extend([b"IHDR", b"PLTE", b"tRNS"].into_iter().filter_map(|name| named(name).next()));
    if lacks_zlib_wrapping {
        parts.push(ZLIB_HEADER);
    }
    parts.extend(named(b"IDAT"));
    if lacks_zlib_wrapping {
        parts.push(ZLIB_CHECKSUM);
    }
    parts.push(&file[SIGNATURE.len() + chunks(file).map(|chunk| chunk.0.len()).sum::<usize>()..]);
    parts.concat()
}

fn decode_rows(file: &[u8], canvas: &mut Canvas) -> Result<()> {
    let explain = |error| match error {
        DecodingError::IoError(_) => cut_short("PNG"),
        _ => damaged("PNG"),
    };
    let mut options = DecodeOptions::default();
    options.set_ignore_crc(true);
    let mut decoder = Decoder::new_with_options(Cursor::new(file), options);
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(explain)?;
    let channels = reader.output_color_type().0.samples();
    if reader.info().interlaced {
        let mut samples = zeroed(reader.output_buffer_size().unwrap_or_default())?;
        reader.next_frame(&mut samples).map_err(explain)?;
        canvas.append(&samples, channels);
    } else {
        for _ in 0..canvas.height {
            let row = reader.next_row().map_err(explain)?.ok_or_else(|| unreadable("PNG", "rows are missing"))?;
            canvas.append(row.data(), channels);
        }
    }
    if canvas.format == SurfaceFormat::Rgba64 {
        canvas.bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|big_endian| big_endian.reverse());
    }
    Ok(())
}
