//! The numbers that LZX fixes for a 64 KiB window.

/// How much a frame unpacks to. Only the last may be shorter, and no match crosses the end of one.
pub(super) const FRAME_SIZE: usize = 32 * 1024;
pub(super) const WINDOW_SIZE: usize = 64 * 1024;
pub(super) const MIN_MATCH: usize = 2;
pub(super) const MAX_MATCH: usize = 257;

pub(super) const LITERALS: usize = 256;
/// How many classes of distance there are. The first three stand for the recent distances.
const SLOTS: usize = 32;
/// The literals, and then eight lengths for each slot.
pub(super) const MAIN_SYMBOLS: usize = LITERALS + 8 * SLOTS;
/// For the matches that are too long for their main symbol.
pub(super) const LENGTH_SYMBOLS: usize = 249;
/// For the low three bits of a distance.
pub(super) const ALIGNED_SYMBOLS: usize = 8;
/// For the code lengths of the main and length codes.
pub(super) const PRETREE_SYMBOLS: usize = 20;

pub(super) const VERBATIM_BLOCK: usize = 1;
pub(super) const ALIGNED_BLOCK: usize = 2;
pub(super) const STORED_BLOCK: usize = 3;
