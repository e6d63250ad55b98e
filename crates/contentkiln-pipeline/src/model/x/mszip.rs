//! MSZIP: after the total size, blocks of deflate data that may refer to those before them.

use contentkiln::Location;
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use super::HEADER_SIZE;
use crate::{Diagnostic, Result};

const MAX_UNPACKED: usize = 64 << 20;

struct Block<'a> {
    offset: usize,
    unpacked_size: usize,
    deflated: &'a [u8],
}

/// The file's header, and its body unpacked.
pub(super) fn unpack(file: &[u8]) -> Result<Vec<u8>> {
    let blocks = blocks(file)?;
    let mut unpacked = file[..HEADER_SIZE].to_vec();
    for Block { offset, unpacked_size, deflated } in blocks {
        let start = unpacked.len();
        unpacked.resize(start + unpacked_size, 0);
        let flags = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) = decompress(&mut DecompressorOxide::new(), deflated, &mut unpacked, start, flags);
        if status == TINFLStatus::Failed || written != unpacked_size {
            return Err(damaged(offset));
        }
    }
    Ok(unpacked)
}

/// The blocks' own sizes are added up, since the total before them may be false.
fn blocks(file: &[u8]) -> Result<Vec<Block<'_>>> {
    let mut rest = file.get(HEADER_SIZE + 4..).ok_or_else(|| damaged(file.len()))?;
    let (mut blocks, mut total) = (Vec::new(), 0);
    while let Some((&[size_low, size_high, packed_low, packed_high], after)) = rest.split_first_chunk() {
        let (offset, unpacked_size) = (file.len() - rest.len(), u16::from_le_bytes([size_low, size_high]).into());
        let block = after.split_at_checked(u16::from_le_bytes([packed_low, packed_high]).into());
        let Some(([b'C', b'K', deflated @ ..], after)) = block else { return Err(damaged(offset)) };
        total += unpacked_size;
        if total > MAX_UNPACKED {
            return Err(Diagnostic::error(format!("the file unpacks to more than {} MiB", MAX_UNPACKED >> 20))
                .with_hint("save it without compression")
                .at(Location::Byte { offset }));
        }
        blocks.push(Block { offset, unpacked_size, deflated });
        rest = after;
    }
    Ok(blocks)
}

fn damaged(offset: usize) -> Diagnostic {
    Diagnostic::error("the compressed data is damaged").at(Location::Byte { offset })
}
