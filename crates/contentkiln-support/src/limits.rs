//! The two limits that honest data can meet: nesting and memory.

use crate::{Error, Result};

/// How deeply values may nest in any format. Shared objects do not count: each starts again at 0.
pub const MAX_NESTING: usize = 256;

/// The memory that one file may expand to. It stops a small file from filling the memory.
///
/// Rust ends the process when an allocation fails, so the budget is charged before the memory is taken.
///
/// ```
/// use contentkiln_support::MemoryBudget;
///
/// let mut budget = MemoryBudget::from_mebibytes(1);
/// assert!(budget.charge(700_000, "the pixels").is_ok());
/// assert_eq!(budget.charge(700_000, "the mipmaps").unwrap_err().code(), "memory-limit");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryBudget {
    limit: usize,
    used: usize,
}

impl MemoryBudget {
    /// A budget of this many MiB. The default is 512.
    pub const fn from_mebibytes(limit: usize) -> Self {
        Self { limit: limit.saturating_mul(1 << 20), used: 0 }
    }

    /// The budget for a file of `size` bytes. A large file has earned more, so it is never refused for its size alone.
    #[must_use]
    pub fn for_input(self, size: usize) -> Self {
        const USUAL_EXPANSION: usize = 64;
        Self { limit: self.limit.max(size.saturating_mul(USUAL_EXPANSION)), ..self }
    }

    /// The bytes that are left.
    pub fn remaining(&self) -> usize {
        self.limit - self.used
    }

    /// Fails if `bytes` are more than is left. `what` is the subject of the message, such as "the vertices".
    #[inline]
    pub fn check(&self, bytes: usize, what: &str) -> Result<()> {
        if bytes > self.remaining() { Err(self.exceeded(what)) } else { Ok(()) }
    }

    /// Like [`MemoryBudget::check`], and takes the bytes from what is left.
    #[inline]
    pub fn charge(&mut self, bytes: usize, what: &str) -> Result<()> {
        self.check(bytes, what)?;
        self.used += bytes;
        Ok(())
    }

    #[cold]
    fn exceeded(&self, what: &str) -> Error {
        Error::unsupported(format!("{what} would take more than {} MiB of memory", self.limit >> 20))
            .with_code("memory-limit")
            .with_hint("if the file is not damaged, raise the limit with `--memory-limit MIB`")
    }
}

impl Default for MemoryBudget {
    fn default() -> Self {
        Self::from_mebibytes(512)
    }
}
