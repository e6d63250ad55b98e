//! JPEG, as a file of its own or inside another.

use contentkiln::Result;
use contentkiln::assets::{SurfaceFormat, Texture2D};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::canvas::Canvas;
use super::{Reading, SAVE_AGAIN, cut_short, damaged, unsupported};
use crate::texture::bitmap::pixel_count;

const START_OF_IMAGE: [u8; 2] = [0xFF, 0xD8];
const START_OF_SCAN: u8 = 0xDA;
const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];

/// Interleaved bytes, row by row.
#[derive(PartialEq)]
pub(super) struct Samples {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) channels: usize,
    pub(super) bytes: Vec<u8>,
}

pub(super) fn decode(file: &[u8], reading: &mut Reading) -> Result<Texture2D> {
    let as_displayed = |stored| if stored == ColorSpace::Luma { stored } else { ColorSpace::RGB };
    let headers = Headers::read(file)?;
    let samples = if headers.scans.windows(2).rev().any(|marker| marker == END_OF_IMAGE) {
        samples(file, as_displayed)?
    } else {
        // The decoder makes up what is missing. If only the marker is, nothing that follows the file matters.
        let ended = |filler: u8| samples(&[file, &[filler; 256], &END_OF_IMAGE].concat(), as_displayed).ok();
        let whole = ended(0x00).filter(|one| ended(0xA5).as_ref() == Some(one)).ok_or_else(|| cut_short("JPEG"))?;
        reading.warn_of_damage("the JPEG image has no end marker, so detail may be missing", SAVE_AGAIN);
        whole
    };
    let mut canvas = Canvas::empty(SurfaceFormat::Color, samples.width, samples.height)?;
    canvas.append(&samples.bytes, samples.channels);
    Ok(canvas.finish())
}

/// Decodes to the colour space that `output` picks, given the stored one.
pub(super) fn samples(file: &[u8], output: impl Fn(ColorSpace) -> ColorSpace) -> Result<Samples> {
    let headers = Headers::read(file)?;
    let options = DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new([&headers.essentials, headers.scans].concat()), options);
    decoder.decode_headers().map_err(|_| damaged("JPEG"))?;
    let ((width, height), stored) =
        decoder.dimensions().zip(decoder.input_colorspace()).ok_or_else(|| damaged("JPEG"))?;
    // The sparest Huffman code has a bit for each block of 8 by 8 pixels. The decoder would make up the rest.
    if pixel_count(width as u32, height as u32)? / 64 > file.len() * 8 && !headers.is_arithmetic {
        return Err(cut_short("JPEG"));
    }
    decoder.set_options(options.jpeg_set_out_colorspace(output(stored)));
    let bytes = decoder.decode().map_err(|_| damaged("JPEG"))?;
    Ok(Samples { width, height, channels: bytes.len() / (width * height), bytes })
}

struct Headers<'a> {
    /// The start of the file, with only what decoding needs, so that faulty metadata cannot have it refused.
    essentials: Vec<u8>,
    is_arithmetic: bool,
    /// The rest of the file. A thumbnail, which has an end of its own, comes before it.
    scans: &'a [u8],
}

impl<'a> Headers<'a> {
    fn read(file: &'a [u8]) -> Result<Self> {
        let (mut essentials, mut is_arithmetic) = (START_OF_IMAGE.to_vec(), false);
        let mut rest = file;
        loop {
            let segment = match *rest {
                [] => return Err(cut_short("JPEG")),
                [0xFF, START_OF_SCAN, ..] => return Ok(Self { essentials, is_arithmetic, scans: rest }),
                [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] => rest
                    .split_off(..2 + usize::from(u16::from_be_bytes([high, low])))
                    .ok_or_else(|| cut_short("JPEG"))?,
                // Stray bytes between segments are passed over, as every decoder does.
                _ => {
                    rest = &rest[1..];
                    continue;
                }
            };
            match segment[1..] {
                [0xC3 | 0xCB, ..] => return Err(unsupported("lossless JPEG images are not supported")),
                [0xC5..=0xC7 | 0xCD..=0xCF, ..] => {
                    return Err(unsupported("hierarchical JPEG images are not supported"));
                }
                [0xC1 | 0xC2 | 0xC9 | 0xCA, _, _, 12, ..] => {
                    return Err(unsupported("JPEG images with 12 bits a channel are not supported"));
                }
                [0xC9 | 0xCA, ..] => is_arithmetic = true,
                // Of the applications' segments, only JFIF's and a whole one of Adobe's bear on the pixels.
                [0xEE, _, _, b'A', b'd', b'o', b'b', b'e', ..] if segment.len() >= 16 => {}
                [0xE1..=0xFE, ..] => continue,
                _ => {}
            }
            essentials.extend(segment);
        }
    }
}
