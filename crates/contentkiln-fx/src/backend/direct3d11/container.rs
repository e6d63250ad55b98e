//! DXBC: tagged chunks behind a checksum.

use std::sync::LazyLock;

use super::signature::{Signatures, Slot};
use crate::backend::{bytes, words};
use crate::types::Scalar;

/// In words: the tag, the checksum, a version, the size and the number of chunks.
const HEADER_SIZE: usize = 8;

/// The chunks have the order that Microsoft's compiler gives them.
pub(super) fn write(level_9: Option<Vec<u32>>, code: &[u32], signatures: &Signatures) -> Vec<u8> {
    let inputs = (b"ISGN", signature(&signatures.inputs, |slot| slot.used));
    let (outputs, code) =
        ((b"OSGN", signature(&signatures.outputs, |slot| 15 & !slot.mask())), (b"SHDR", code.to_vec()));
    let chunks = match level_9 {
        Some(level_9) => vec![(b"Aon9", level_9), code, inputs, outputs],
        None => vec![inputs, outputs, code],
    };
    let mut all = vec![0; HEADER_SIZE + chunks.len()];
    for (index, (tag, contents)) in chunks.iter().enumerate() {
        all[HEADER_SIZE + index] = 4 * all.len() as u32;
        all.extend([u32::from_le_bytes(**tag), 4 * contents.len() as u32].iter().chain(contents));
    }
    (all[0], all[5], all[6], all[7]) = (u32::from_le_bytes(*b"DXBC"), 1, 4 * all.len() as u32, chunks.len() as u32);
    let checksum = checksum(&all[5..]);
    all[1..5].copy_from_slice(&checksum);
    bytes(&all)
}

/// `second_mask` gives what is read of an input, or never written of an output.
fn signature(slots: &[Slot], second_mask: impl Fn(&Slot) -> u8) -> Vec<u32> {
    let (mut elements, mut names) = (vec![slots.len() as u32, 8], Vec::new());
    for slot in slots {
        let scalar = match slot.scalar {
            Scalar::Uint => 1,
            Scalar::Int => 2,
            Scalar::Float | Scalar::Bool => 3,
        };
        let (name, masks) =
            (8 + 24 * slots.len() + names.len(), u32::from(slot.mask()) | u32::from(second_mask(slot)) << 8);
        elements.extend([name as u32, slot.index, slot.system_value, scalar, slot.register as u32, masks]);
        names.extend(slot.name.bytes().chain([0]));
    }
    elements.extend(words(&names));
    elements
}

/// MD5's rounds, with a padding of Microsoft's own that no library offers.
fn checksum(data: &[u32]) -> [u32; 4] {
    let (blocks, rest) = data.as_chunks::<16>();
    let (bits, mut last) = (32 * data.len() as u32, [0; 16]);
    let mut state = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
    blocks.iter().for_each(|block| compress(&mut state, block));
    let start = usize::from(rest.len() < 14);
    last[start..][..rest.len()].copy_from_slice(rest);
    last[start + rest.len()] = 0x80;
    if start == 0 {
        compress(&mut state, &std::mem::take(&mut last));
    }
    (last[0], last[15]) = (bits, bits >> 2 | 1);
    compress(&mut state, &last);
    state
}

fn compress(state: &mut [u32; 4], block: &[u32; 16]) {
    const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
    static SINES: LazyLock<[u32; 64]> =
        LazyLock::new(|| std::array::from_fn(|step| ((step as f64 + 1.0).sin().abs() * 2f64.powi(32)) as u32));
    let [mut a, mut b, mut c, mut d] = *state;
    for (step, sine) in SINES.iter().enumerate() {
        let (mixed, word) = match step / 16 {
            0 => (b & c | !b & d, step),
            1 => (d & b | !d & c, 5 * step + 1),
            2 => (b ^ c ^ d, 3 * step + 5),
            _ => (c ^ (b | !d), 7 * step),
        };
        let sum = a.wrapping_add(mixed).wrapping_add(*sine).wrapping_add(block[word % 16]);
        (a, d, c, b) = (d, c, b, b.wrapping_add(sum.rotate_left(SHIFTS[step / 16][step % 4])));
    }
    state.iter_mut().zip([a, b, c, d]).for_each(|(old, new)| *old = old.wrapping_add(new));
}
