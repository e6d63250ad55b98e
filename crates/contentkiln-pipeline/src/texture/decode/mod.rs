//! Image files. A file's content says which format it is in, whatever its name says.

mod common;
mod dds;
mod png;
mod psd;

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::{Error, Result};
use image::ImageFormat;

use super::TextureContent;
use super::bitmap::pixel_count;

const SUPPORTED: &str = "save it as PNG, JPEG, BMP, TGA, GIF, TIFF, DDS, PSD, HDR, PGM or PPM";

pub(super) fn decode(file: &[u8], warn: &mut dyn FnMut(String)) -> Result<TextureContent> {
    let flat = match file {
        [0x89, b'P', b'N', b'G', ..] => png::decode(file, warn),
        [b'D', b'D', b'S', b' ', ..] => return dds::decode(file, warn),
        [b'8', b'B', b'P', b'S', ..] => psd::decode(file),
        [0xFF, 0xD8, ..] => common::decode_jpeg(file),
        [b'B', b'M', ..] => common::decode_bmp(file),
        [b'G', b'I', b'F', b'8', ..] => common::decode(file, ImageFormat::Gif, "GIF"),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => common::decode(file, ImageFormat::Tiff, "TIFF"),
        [b'#', b'?', b'R', ..] => common::decode(file, ImageFormat::Hdr, "HDR"),
        [b'P', b'1'..=b'7', b'\t'..=b' ', ..] => common::decode(file, ImageFormat::Pnm, "PNM"),
        _ if looks_like_tga(file) => common::decode_tga(file),
        _ => Err(not_supported(file)),
    };
    flat.map(TextureContent::Flat)
}

/// TGA has no signature, so its image type and pixel depth have to make sense instead.
fn looks_like_tga(file: &[u8]) -> bool {
    matches!(file, [_, 1, 1 | 9, ..] | [_, 0 | 1, 2 | 3 | 10 | 11, ..])
        && matches!(file.get(16), Some(8 | 15 | 16 | 24 | 32))
}

fn not_supported(file: &[u8]) -> Error {
    /// An offset, what is found there, and the format that it marks.
    const SIGNATURES: &[(usize, &[u8], &str)] = &[
        (8, b"WEBP", "WebP"),
        (4, b"ftypavi", "AVIF"),
        (4, b"ftyphei", "HEIC"),
        (4, b"jP  ", "JPEG 2000"),
        (4, b"JXL ", "JPEG XL"),
        (0, b"II\xBC", "JPEG XR"),
        (0, b"\0\0\x01\0", "ICO"),
        (0, b"\x76\x2F\x31\x01", "OpenEXR"),
        (0, b"\x53\x80\xF6\x34", "Softimage PIC"),
        (0, b"\xABKTX", "KTX"),
        (0, b"PVR\x03", "PVR"),
        (0, b"\x0A\x05\x01", "PCX"),
        (0, b"qoif", "QOI"),
        (0, b"gimp xcf", "GIMP"),
        (0, b"<svg", "SVG"),
        (0, b"XNB", "XNB"),
    ];
    if file.starts_with(b"version https://git-lfs") {
        return Error::new("the file is a Git LFS pointer, not the image itself").with_hint("run `git lfs pull`");
    }
    let found = SIGNATURES.iter().find(|(offset, mark, _)| file.get(*offset..).is_some_and(|at| at.starts_with(mark)));
    match found {
        Some((.., format)) => Error::new(format!("{format} images are not supported")).with_hint(SUPPORTED),
        None if file.is_empty() => Error::new("the file is empty"),
        None => Error::new("the file is not an image in any known format").with_hint(SUPPORTED),
    }
}

fn unreadable(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the {format} image cannot be read: {}", cause.to_string().trim_end()))
        .with_hint("if it opens in an image editor, save it again from there")
}

fn cut_short(format: &str) -> Error {
    unreadable(format, "the file is cut short")
}

/// A texture being decoded, whose size is within the limits and fits in memory.
struct Canvas {
    format: SurfaceFormat,
    width: u32,
    height: u32,
    /// Reserved but untouched, so that a header that lies costs nothing.
    bytes: Vec<u8>,
}

impl Canvas {
    fn new(format: SurfaceFormat, width: u32, height: u32) -> Result<Self> {
        pixel_count(width, height)?;
        let mut bytes = Vec::new();
        (bytes.try_reserve_exact(format.level_bytes(width, height)))
            .map_err(|_| Error::new(format!("there is not enough memory for {width} by {height} pixels")))?;
        Ok(Self { format, width, height, bytes })
    }

    /// Appends pixels of grey, grey and alpha, RGB or RGBA, whose samples are as deep as the format's.
    fn append(&mut self, samples: &[u8], channels: usize) {
        match self.format {
            SurfaceFormat::Vector4 => append_as_rgba(&mut self.bytes, samples, channels, 1_f32.to_le_bytes()),
            SurfaceFormat::Rgba64 => append_as_rgba(&mut self.bytes, samples, channels, [0xFF; 2]),
            _ => append_as_rgba(&mut self.bytes, samples, channels, [0xFF]),
        }
    }

    fn finish(self) -> Texture2D {
        Texture2D { format: self.format, width: self.width, height: self.height, levels: vec![self.bytes.into()] }
    }
}

fn append_as_rgba<const DEPTH: usize>(out: &mut Vec<u8>, samples: &[u8], channels: usize, opaque: [u8; DEPTH]) {
    if channels == 4 {
        return out.extend_from_slice(samples);
    }
    let (start, samples) = (out.len(), samples.as_chunks::<DEPTH>().0);
    out.resize(start + samples.len() / channels * 4 * DEPTH, 0);
    let pixels = out[start..].as_chunks_mut::<DEPTH>().0.as_chunks_mut::<4>().0.iter_mut();
    super::simd::vectorised(
        #[inline(always)]
        || match channels {
            1 => pixels.zip(samples).for_each(|(out, &grey)| *out = [grey, grey, grey, opaque]),
            2 => pixels.zip(samples.as_chunks().0).for_each(|(out, &[grey, a])| *out = [grey, grey, grey, a]),
            _ => pixels.zip(samples.as_chunks().0).for_each(|(out, &[r, g, b])| *out = [r, g, b, opaque]),
        },
    );
}

/// Memory that the system hands over only as it is written to, or an error if there cannot be that much.
fn zeroed(length: usize) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(length).map_err(|()| Error::new("there is not enough memory for the image"))
}
