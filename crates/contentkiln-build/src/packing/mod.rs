//! What fonts and sprite sheets share in gathering many pictures in one.

mod picture;
mod rectangles;

pub(crate) use picture::{Cell, Picture};
pub(crate) use rectangles::pack;

/// The longest side of a texture that graphics cards take.
pub(crate) const MAX_SIDE: u32 = 16384;
/// The side of a compressed block.
pub(crate) const BLOCK: u32 = 4;
