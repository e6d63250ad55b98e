//! Building for the runtime that the game uses: finding it, and what its loader reads.

#[path = "../common/mod.rs"]
mod common;
mod data;
mod finding;
mod targets;
