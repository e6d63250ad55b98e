//! A fast LZX encoder. `matcher` finds repeats, `parse` chooses among them, and `block` codes the result.
//!
//! It keeps to what every decoder agrees on: blocks are whole frames, so only the last can have an odd size; a code is
//! complete or empty; and x86 calls are not translated.

mod bits;
mod block;
mod code;
mod matcher;
mod parse;
mod pretree;
mod token;

use super::format::FRAME_SIZE;
use block::{Block, Codes};
use parse::Parser;

/// Calls `emit` with each packed frame of a payload that is in pieces. It holds no more than a block of either.
pub(super) fn frames(payload: &[&[u8]], mut emit: impl FnMut(Vec<u8>)) {
    let mut parser = Parser::new();
    let mut parsed = cut_into_frames(payload).map(|bytes| parser.frame(bytes));
    let Some(first) = parsed.next() else { return };
    // Code lengths are sent as differences from those that the decoder has.
    let mut sent = Codes::default();
    let mut open = Block::new(first, &sent);
    for frame in parsed {
        let next = Block::new(frame, open.codes());
        if let Some(next) = open.absorb(next, &sent) {
            open.write(&mut sent).into_iter().for_each(&mut emit);
            open = next;
        }
    }
    open.write(&mut sent).into_iter().for_each(emit);
}

fn cut_into_frames(payload: &[&[u8]]) -> impl Iterator<Item = Vec<u8>> {
    let mut pieces = payload.iter().copied();
    let mut rest: &[u8] = &[];
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        while bytes.len() < FRAME_SIZE {
            if rest.is_empty() {
                let Some(piece) = pieces.next() else { break };
                rest = piece;
            }
            let (taken, after) = rest.split_at(rest.len().min(FRAME_SIZE - bytes.len()));
            bytes.extend_from_slice(taken);
            rest = after;
        }
        (!bytes.is_empty()).then_some(bytes)
    })
}
