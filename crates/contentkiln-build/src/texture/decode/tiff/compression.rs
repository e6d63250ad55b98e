//! From the stored bytes of one strip or tile to its rows.

use std::borrow::Cow;

use contentkiln::Result;
use hayro_ccitt::{DecodeSettings, EncodingMode};
use miniz_oxide::inflate::{self, TINFLStatus};
use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

use super::directory::{Directory, Tag};
use crate::texture::decode::canvas::zeroed;
use crate::texture::decode::input::{Endian, Input};
use crate::texture::decode::{cut_short, damaged, jpeg, unsupported};

pub(super) const NONE: usize = 1;
const FAX_RUNS: usize = 2;
const FAX_GROUP_3: usize = 3;
const FAX_GROUP_4: usize = 4;
const LZW: usize = 5;
pub(super) const OLD_JPEG: usize = 6;
pub(super) const JPEG: usize = 7;
const DEFLATE: usize = 8;
const PACKBITS: usize = 32_773;
const OLD_DEFLATE: usize = 32_946;

/// The rows that are wanted of a strip or tile.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub(super) width: usize,
    pub(super) count: usize,
    /// The bytes in each.
    pub(super) stride: usize,
}

impl Rows {
    pub(super) fn length(self) -> usize {
        self.count.saturating_mul(self.stride)
    }
}

pub(super) fn decompress(directory: &Directory, stored: &[u8], rows: Rows) -> Result<Vec<u8>> {
    let scheme = directory.number(Tag::Compression).unwrap_or(NONE);
    let stored: Cow<[u8]> = match directory.number(Tag::FillOrder) {
        Some(2) if scheme != JPEG => stored.iter().map(|byte| byte.reverse_bits()).collect(),
        _ => stored.into(),
    };
    let mut input = Input::new(&stored, Endian::Big, "TIFF");
    let is_two_dimensional = directory.number(Tag::T4Options).is_some_and(|options| options & 1 == 1);
    let bytes = match scheme {
        NONE => input.take(rows.length())?.to_vec(),
        PACKBITS => input.packbits(rows.length())?,
        LZW => lzw(&stored, rows.length())?,
        DEFLATE | OLD_DEFLATE => match inflate::decompress_to_vec_zlib_with_limit(&stored, rows.length()) {
            Ok(bytes) => bytes,
            Err(more) if more.status == TINFLStatus::HasMoreOutput => more.output,
            Err(_) => return Err(damaged("TIFF")),
        },
        FAX_GROUP_3 if is_two_dimensional => fax(&stored, scheme, EncodingMode::Group3_2D, rows)?,
        FAX_RUNS | FAX_GROUP_3 => fax(&stored, scheme, EncodingMode::Group3_1D, rows)?,
        FAX_GROUP_4 => fax(&stored, scheme, EncodingMode::Group4, rows)?,
        JPEG => jpeg_rows(directory.bytes(Tag::JpegTables), &stored, rows)?,
        other => {
            let name = match other {
                OLD_JPEG => "old-style JPEG".into(),
                34_925 => "LZMA".into(),
                50_000 => "Zstandard".into(),
                50_001 => "WebP".into(),
                _ => format!("type {other}"),
            };
            return Err(unsupported(format!("{name} compression in a TIFF image is not supported")));
        }
    };
    if bytes.len() < rows.length() { Err(cut_short("TIFF")) } else { Ok(bytes) }
}

fn lzw(mut stored: &[u8], length: usize) -> Result<Vec<u8>> {
    // Before TIFF 6, codes were packed from the lowest bit.
    let configuration = match stored {
        [0, second, ..] if second & 1 == 1 => Configuration::new(BitOrder::Lsb, 8),
        _ => Configuration::with_tiff_size_switch(BitOrder::Msb, 8),
    };
    let mut decoder = configuration.with_yield_on_full_buffer(true).build();
    let (mut bytes, mut filled) = (zeroed(length)?, 0);
    while filled < length {
        let step = decoder.decode_bytes(stored, &mut bytes[filled..]);
        (stored, filled) = (&stored[step.consumed_in..], filled + step.consumed_out);
        match step.status {
            Ok(LzwStatus::Ok) => {}
            Ok(LzwStatus::NoProgress) if step.consumed_in + step.consumed_out > 0 => {}
            _ => break,
        }
    }
    bytes.truncate(filled);
    Ok(bytes)
}

fn fax(stored: &[u8], scheme: usize, encoding: EncodingMode, rows: Rows) -> Result<Vec<u8>> {
    struct Packer(Vec<u8>, Rows);

    impl hayro_ccitt::Decoder for Packer {
        fn push_row(&mut self, changes: &[u32]) {
            let Self(bytes, rows) = self;
            let start = bytes.len();
            bytes.resize(start + rows.stride, 0);
            for black in changes.chunks(2) {
                let end = black.get(1).map_or(rows.width, |&end| rows.width.min(end as usize));
                (black[0] as usize..end).for_each(|x| bytes[start + x / 8] |= 0x80 >> (x % 8));
            }
        }
    }

    let settings = DecodeSettings {
        columns: rows.width as u32,
        rows: rows.count as u32,
        end_of_block: scheme != FAX_RUNS,
        end_of_line: scheme == FAX_GROUP_3,
        rows_are_byte_aligned: scheme == FAX_RUNS,
        encoding,
        strict: false,
        cancel: None,
    };
    let mut packer = Packer(Vec::new(), rows);
    hayro_ccitt::decode(stored, &mut packer, &settings).map_err(|_| damaged("TIFF"))?;
    Ok(packer.0)
}

/// The stream says nothing reliable about its colours, so they are left for the directory to explain.
fn jpeg_rows(tables: &[u8], stored: &[u8], rows: Rows) -> Result<Vec<u8>> {
    let stream = match (tables, stored) {
        ([tables @ .., 0xFF, 0xD9], [0xFF, 0xD8, frame @ ..]) => [tables, frame].concat(),
        _ => stored.to_vec(),
    };
    let samples = jpeg::samples(&stream, |as_stored| as_stored)?;
    if samples.width < rows.width || samples.channels * rows.width != rows.stride {
        return Err(damaged("TIFF"));
    }
    Ok(samples
        .bytes
        .chunks_exact(samples.width * samples.channels)
        .flat_map(|row| &row[..rows.stride])
        .copied()
        .collect())
}
