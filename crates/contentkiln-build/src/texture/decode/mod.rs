//! Image files. A file's content says which format it is in, whatever its name says.

mod bmp;
mod canvas;
mod colour;
mod contain;
mod dds;
mod gif;
mod ico;
mod input;
mod jpeg;
mod jpeg2000;
mod library;
mod pfm;
mod png;
mod psd;
mod softimage;
mod sun;
mod tga;
mod tiff;

use std::fmt::Display;

use contentkiln::{Error, ErrorKind, Result};

use super::TextureContent;
use crate::Diagnostic;

const SAVE_AS_PNG: &str = "save it as PNG";
const SAVE_AGAIN: &str = "if it opens in an image editor, save it again from there";

/// What a frame or a tile may take beyond what the size of its image calls for.
const SPARE_MEMORY: usize = 64 << 20;

/// How a file is to be read, and where its warnings go.
pub(super) struct Reading<'a> {
    /// Whether to keep the habits of FreeImage that a player can see.
    pub(super) as_freeimage: bool,
    pub(super) warn: &'a mut dyn FnMut(Diagnostic),
}

impl Reading<'_> {
    fn drops_images(&mut self, message: &str) {
        let hint = "give each image a file of its own, or lay them out in one sheet";
        (self.warn)(Diagnostic::warning(message).with_code("texture-images-dropped").with_hint(hint));
    }

    fn drops_frames(&mut self) {
        self.drops_images("only the first image of an animation is used");
    }

    fn drops_channels(&mut self) {
        let warning = Diagnostic::warning("channels besides colour and alpha are left out");
        (self.warn)(warning.with_code("texture-channels-dropped"));
    }

    fn warn_of_damage(&mut self, message: &str, hint: &str) {
        (self.warn)(Diagnostic::warning(message).with_code("texture-damaged").with_hint(hint));
    }
}

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<TextureContent> {
    contain::panics(|| by_signature(file, reading))
        .unwrap_or_else(|| Err(unsupported("the image is damaged, or in a form that is not supported")))
}

fn by_signature(file: &[u8], reading: &mut Reading) -> Result<TextureContent> {
    let flat = match file {
        [0x89, b'P', b'N', b'G', ..] => png::decode(file, reading),
        [b'D', b'D', b'S', b' ', ..] => return dds::decode(file, reading),
        [b'8', b'B', b'P', b'S', ..] => psd::decode(file, reading),
        [0xFF, 0xD8, ..] => jpeg::decode(file, reading),
        [b'B', b'M', ..] => bmp::decode(file, reading),
        [b'G', b'I', b'F', b'8', ..] => gif::decode(file, reading),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::decode(file, reading),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => library::webp(file, reading),
        [b'#', b'?', ..] => library::hdr(file),
        [b'P', b'1'..=b'7', b'\t'..=b' ' | b'#', ..] => library::pnm(file),
        [b'P', b'F' | b'f', b'\t'..=b' ', ..] => pfm::decode(file),
        [0, 0, 1, 0, 1..=255, ..] => ico::decode(file, reading),
        [0, 0, 0, 12, b'j', b'P', ..] | [0xFF, 0x4F, 0xFF, 0x51, ..] => jpeg2000::decode(file),
        [0x0A, 0 | 2..=5, 1, 1 | 2 | 4 | 8, ..] => library::pcx(file),
        [0x01, 0xDA, 0 | 1, 1 | 2, ..] => library::sgi(file),
        [0x59, 0xA6, 0x6A, 0x95, ..] => sun::decode(file),
        [0x53, 0x80, 0xF6, 0x34, ..] => softimage::decode(file),
        _ if file.starts_with(b"/* XPM */") => library::xpm(file),
        _ if file.starts_with(b"#define") => library::xbm(file),
        _ if bmp::is_headless(file) => bmp::decode_headless(file, reading),
        _ if tga::has_header(file) => tga::decode(file),
        _ => Err(unknown(file)),
    };
    flat.map(TextureContent::Flat)
}

fn unknown(file: &[u8]) -> Error {
    /// An offset, what is found there, and the format that it marks.
    const SIGNATURES: &[(usize, &[u8], &str)] = &[
        (4, b"ftypavi", "AVIF"),
        (4, b"ftyphei", "HEIC"),
        (4, b"JXL ", "JPEG XL"),
        (0, b"II\xBC", "JPEG XR"),
        (0, b"\x76\x2F\x31\x01", "OpenEXR"),
        (0, b"\xABKTX", "KTX"),
        (0, b"PVR\x03", "PVR"),
        (0, b"qoif", "QOI"),
        (0, b"gimp xcf", "GIMP"),
        (0, b"<svg", "SVG"),
        (0, b"XNB", "XNB"),
        (0, b"\x8AMNG", "MNG"),
        (0, b"\x8BJNG", "JNG"),
        (8, b"ILBM", "IFF"),
        (8, b"PBM ", "IFF"),
        (522, b"\0\x11\x02\xFF", "PICT"),
        (2048, b"PCD_", "Photo CD"),
    ];
    let found = SIGNATURES.iter().find(|(offset, mark, _)| file.get(*offset..).is_some_and(|at| at.starts_with(mark)));
    match found {
        Some((.., format)) => unsupported(format!("{format} images are not supported")),
        None if file.is_empty() => Error::new("the file is empty"),
        None => Error::new("the file is not an image in any known format").with_hint(SAVE_AS_PNG),
    }
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(message).with_kind(ErrorKind::Unsupported).with_hint(SAVE_AS_PNG)
}

fn unreadable(format: &str, cause: impl Display) -> Error {
    Error::new(format!("the {format} image cannot be read: {}", cause.to_string().trim_end())).with_hint(SAVE_AGAIN)
}

fn cut_short(format: &str) -> Error {
    unreadable(format, "the file is cut short")
}

fn damaged(format: &str) -> Error {
    unreadable(format, "its data is damaged")
}

fn oversized_part(format: &str) -> Error {
    Error::new(format!("the {format} image has a frame, tile or tag far larger than itself")).with_hint(SAVE_AGAIN)
}
