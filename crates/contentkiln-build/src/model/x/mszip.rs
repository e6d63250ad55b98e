//! MSZIP: after the total size, blocks of deflate data that may refer to those before them.

use contentkiln::{Location, MemoryBudget};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use super::HEADER_SIZE;
use crate::model::scene::too_large;
use crate::{Diagnostic, Result};

struct Block<'a> {
    offset: usize,
    unpacked_size: usize,
    deflated: &'a [u8],
}

/// The file's header, and its body unpacked.
pub(super) fn unpack(file: &[u8], budget: &mut MemoryBudget) -> Result<Vec<u8>> {
    let blocks = blocks(file, budget)?;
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
fn blocks<'a>(file: &'a [u8], budget: &mut MemoryBudget) -> Result<Vec<Block<'a>>> {
    let mut rest = file.get(HEADER_SIZE + 4..).ok_or_else(|| damaged(file.len()))?;
    let mut blocks = Vec::new();
    while let Some((&[size_low, size_high, packed_low, packed_high], after)) = rest.split_first_chunk() {
        let (offset, unpacked_size) = (file.len() - rest.len(), u16::from_le_bytes([size_low, size_high]).into());
        let block = after.split_at_checked(u16::from_le_bytes([packed_low, packed_high]).into());
        let Some(([b'C', b'K', deflated @ ..], after)) = block else { return Err(damaged(offset)) };
        budget
            .charge(unpacked_size, "the unpacked file")
            .map_err(|error| too_large(error).at(Location::Byte { offset }))?;
        blocks.push(Block { offset, unpacked_size, deflated });
        rest = after;
    }
    Ok(blocks)
}

fn damaged(offset: usize) -> Diagnostic {
    Diagnostic::error("the compressed data is damaged").at(Location::Byte { offset })
}
