//! What the `contentkiln` crates share: the diagnostic type, the limits, decoding text, and replacing files.
//!
//! Games and builders need not depend on it, since the other crates re-export what their signatures use.

pub mod draft;
mod error;
mod limits;
mod location;
pub mod text;

pub use error::{Error, ErrorKind, Result, Severity, Step};
pub use limits::{MAX_NESTING, MemoryBudget};
pub use location::Location;
