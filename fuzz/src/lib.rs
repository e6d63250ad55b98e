//! What the fuzz targets share.

pub mod animation;
pub mod game;
pub mod scratch;
pub mod seeds;

// The mirrors name the kennel by its path from the crate's root.
#[allow(dead_code, reason = "the tests' types, of which only some are fuzzed")]
#[path = "../../crates/contentkiln/examples/dogs/kennel.rs"]
mod kennel;
#[allow(dead_code, reason = "the tests' types, of which only some are fuzzed")]
#[path = "../../crates/contentkiln/tests/derive/mirrors.rs"]
mod mirrors;
