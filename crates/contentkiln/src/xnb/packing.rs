//! The ways in which a payload is compressed.

use super::container::{HEADER_SIZE, at};
use super::{Compression, lzx};
use crate::{Blob, Error, Location, MemoryBudget, Result};

/// The largest payload that a small compressed file may have with the default [`MemoryBudget`].
pub const MAX_UNPACKED: usize = 512 << 20;

const LZ4: u8 = 0x40;
const LZX: u8 = 0x80;
/// KNI sets both flags, and names the method after the size.
const KNI: u8 = LZ4 | LZX;
/// Where the packed data starts, after the unpacked size.
const DATA: usize = HEADER_SIZE + 4;
/// No LZ4 block unpacks to more than this many times its size.
const LZ4_BEST_RATIO: usize = 255;

pub(super) fn is_packed(flags: u8) -> bool {
    flags & KNI != 0
}

/// Unpacks what follows the header of a compressed file.
pub(super) fn unpack(flags: u8, body: &[u8], budget: MemoryBudget) -> Result<(Compression, Vec<u8>)> {
    let (size, data) = body.split_first_chunk().ok_or_else(|| at(HEADER_SIZE, "the file ends inside its header"))?;
    let size = u32::from_le_bytes(*size) as usize;
    budget.check(size, "the unpacked file").map_err(|error| error.at(Location::Byte { offset: HEADER_SIZE }))?;
    let (method, payload) = match (flags & KNI, data) {
        (LZX, _) => {
            let damaged = |(offset, cause)| at(DATA + offset, format!("the LZX data is damaged: {cause}"));
            (Compression::Lzx, lzx::unpack(data, size).map_err(damaged)?)
        }
        (LZ4, block) | (_, [0, 2, block @ ..]) => (Compression::Lz4, unpack_lz4(block, size)?),
        (_, [0, 3, stream @ ..]) => (Compression::Brotli, unpack_brotli(stream, size)?),
        _ => return Err(at(DATA, "the file names a compression method that is not known")),
    };
    if payload.len() != size {
        return Err(at(HEADER_SIZE, format!("the packed data does not hold the {size} bytes that are declared")));
    }
    Ok((method, payload))
}

fn unpack_lz4(block: &[u8], size: usize) -> Result<Vec<u8>> {
    let mut payload = vec![0; size.min(block.len().saturating_mul(LZ4_BEST_RATIO))];
    let unpacked = lz4_flex::block::decompress_into(block, &mut payload);
    payload.truncate(unpacked.map_err(|cause| at(DATA, format!("the LZ4 data is damaged: {cause}")))?);
    Ok(payload)
}

#[cfg(feature = "brotli")]
fn unpack_brotli(stream: &[u8], size: usize) -> Result<Vec<u8>> {
    use std::io::Read;
    let mut payload = Vec::new();
    let unpacked =
        brotli_decompressor::Decompressor::new(stream, 1 << 16).take(size as u64 + 1).read_to_end(&mut payload);
    unpacked.map(|_| payload).map_err(|_| at(DATA, "the Brotli data is damaged"))
}

#[cfg(not(feature = "brotli"))]
fn unpack_brotli(_: &[u8], _: usize) -> Result<Vec<u8>> {
    Err(at(DATA, "the file is packed with Brotli").with_hint("switch on the `brotli` feature of contentkiln"))
}

/// Gives the header's flag, and the pieces that follow the header.
pub(super) fn pack(method: Compression, payload: Vec<Blob>) -> Result<(u8, Vec<Blob>)> {
    let size: usize = payload.iter().map(|piece| piece.len()).sum();
    let (flag, mut pieces) = match method {
        Compression::Lz4 => (LZ4, vec![lz4_flex::block::compress(&joined(payload))]),
        Compression::Lzx => (LZX, lzx::pack(&slices(&payload))),
        Compression::LzxSmallest => (LZX, lzx::pack_smallest(&joined(payload))),
        _ => return Err(Error::new(format!("{method} can be read but not written")).with_hint("use lz4 or lzx")),
    };
    pieces.insert(0, (size as u32).to_le_bytes().to_vec());
    Ok((flag, pieces.into_iter().map(Blob::from).collect()))
}

fn slices(pieces: &[Blob]) -> Vec<&[u8]> {
    pieces.iter().map(|piece| &piece[..]).collect()
}

/// Takes the pieces, so that they are freed before the packing starts.
fn joined(pieces: Vec<Blob>) -> Vec<u8> {
    slices(&pieces).concat()
}
