//! Sending a code's lengths: as runs, and as differences from the last block's, in a small code of their own.

use super::bits::BitWriter;
use super::code::Code;
use crate::xnb::lzx::format::PRETREE_SYMBOLS;

const FEW_ZEROS: usize = 17;
const MANY_ZEROS: usize = 18;
/// Four or five equal lengths. The difference for the first of them follows.
const RUN: usize = 19;

/// A symbol, and the plain bits behind it.
struct Step {
    symbol: usize,
    extra: usize,
    extra_bits: u32,
}

/// Writes what turns the lengths `old` into `new`.
pub(super) fn write_lengths(old: &[u8], new: &[u8], out: &mut BitWriter) {
    let steps = steps(old, new);
    let mut counts = [0; PRETREE_SYMBOLS];
    for step in &steps {
        counts[step.symbol] += 1;
    }
    let pretree = Code::new(&counts, 15);
    pretree.write_lengths(4, out);
    for step in steps {
        pretree.write(step.symbol, out);
        out.write(step.extra, step.extra_bits);
    }
}

fn steps(old: &[u8], new: &[u8]) -> Vec<Step> {
    let mut steps = Vec::with_capacity(new.len());
    let mut position = 0;
    while let Some(&length) = new.get(position) {
        let difference = Step { symbol: usize::from((old[position] + 17 - length) % 17), extra: 0, extra_bits: 0 };
        let longest = if length == 0 { 51 } else { 5 };
        let run = new[position..].iter().take(longest).take_while(|&&next| next == length).count();
        match (length, run) {
            (0, 20..) => steps.push(Step { symbol: MANY_ZEROS, extra: run - 20, extra_bits: 5 }),
            (0, 4..) => steps.push(Step { symbol: FEW_ZEROS, extra: run - 4, extra_bits: 4 }),
            (_, 4..) => steps.extend([Step { symbol: RUN, extra: run - 4, extra_bits: 1 }, difference]),
            _ => steps.push(difference),
        }
        position += if run >= 4 { run } else { 1 };
    }
    steps
}
