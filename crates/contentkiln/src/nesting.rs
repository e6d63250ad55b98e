//! The limit on how deeply values nest, which keeps recursive code within its stack.

use crate::{Error, MAX_NESTING, Result};

/// Runs `work` one level further in, as counted by the field of `owner` that `depth` gives.
#[inline(always)]
pub(crate) fn deeper<O, T>(
    owner: &mut O,
    depth: impl Fn(&mut O) -> &mut usize,
    work: impl FnOnce(&mut O) -> Result<T>,
) -> Result<T> {
    *depth(owner) += 1;
    let result = if *depth(owner) > MAX_NESTING { Err(Error::too_deep()) } else { work(owner) };
    *depth(owner) -= 1;
    result
}
