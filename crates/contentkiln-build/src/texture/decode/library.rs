//! The formats that the `image` crates read.

use std::error::Error as _;
use std::io::{Cursor, ErrorKind};

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};
use image::codecs::{hdr::HdrDecoder, pnm::PnmDecoder, webp::WebPDecoder};
use image::{ImageDecoder, ImageError, ImageResult};
use image_extras::{pcx::PCXDecoder, sgi::SgiDecoder, xbm::XbmDecoder, xpm::XpmDecoder};

use super::canvas::{Canvas, zeroed};
use super::{Reading, cut_short, damaged, unreadable, unsupported};

pub(super) fn webp(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    let decoder = WebPDecoder::new(Cursor::new(file));
    if decoder.as_ref().is_ok_and(WebPDecoder::has_animation) {
        reading.drops_frames();
    }
    decode(decoder, "WebP")
}

/// Only the strict decoder insists on `#?RADIANCE` as the name of the program that wrote the file.
pub(super) fn hdr(file: &[u8]) -> Result<Texture2D> {
    decode(HdrDecoder::new_nonstrict(file), "HDR")
}

pub(super) fn pnm(file: &[u8]) -> Result<Texture2D> {
    decode(PnmDecoder::new(file), "PNM")
}

pub(super) fn pcx(file: &[u8]) -> Result<Texture2D> {
    decode(PCXDecoder::new(Cursor::new(file)), "PCX")
}

pub(super) fn sgi(file: &[u8]) -> Result<Texture2D> {
    decode(SgiDecoder::new(Cursor::new(file)), "SGI")
}

pub(super) fn xbm(file: &[u8]) -> Result<Texture2D> {
    decode(XbmDecoder::new(&with_unix_line_ends(file)[..]), "XBM")
}

/// The decoder widens colours to 16 bits, which `NoChange` would then keep.
pub(super) fn xpm(file: &[u8]) -> Result<Texture2D> {
    let deep = decode(XpmDecoder::new(&with_unix_line_ends(file)[..]), "XPM")?;
    Ok(Texture2D::from_rgba8(deep.width, deep.height, deep.to_rgba8(0)?.into_owned()))
}

/// These files are C source, whose line ends Git converts on Windows. The decoders take only Unix's.
fn with_unix_line_ends(file: &[u8]) -> Vec<u8> {
    file.iter().copied().filter(|&byte| byte != b'\r').collect()
}

fn decode(decoder: ImageResult<impl ImageDecoder>, name: &str) -> Result<Texture2D> {
    let explain = |error| match error {
        ImageError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => cut_short(name),
        ImageError::Unsupported(_) => unsupported(format!("this form of {name} image is not supported")),
        // The WebP decoder words its errors as dumps of bytes.
        ImageError::Decoding(error) if name != "WebP" => {
            error.source().map_or_else(|| damaged(name), |cause| unreadable(name, cause))
        }
        _ => damaged(name),
    };
    let decoder = decoder.map_err(explain)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let format = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => SurfaceFormat::Color,
        2 => SurfaceFormat::Rgba64,
        _ => SurfaceFormat::Vector4,
    };
    let mut canvas = Canvas::empty(format, width as usize, height as usize)?;
    let mut samples = zeroed(decoder.total_bytes() as usize)?;
    decoder.read_image(&mut samples).map_err(explain)?;
    match colour.channel_count() {
        4 => canvas.bytes = samples,
        channels => canvas.append(&samples, channels.into()),
    }
    Ok(canvas.finish())
}
