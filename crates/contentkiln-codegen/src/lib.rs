//! Writes source code for games. It returns text, and touches no file.

#[allow(dead_code, unused_imports)] // Until the generators are here.
mod csharp;
mod json_schema;
pub mod names;

pub use json_schema::json_schema;

/// What the first lines of every generated file say, by which a later run knows that it may replace the file.
pub const MARK: &str = "Written by kiln generate";
