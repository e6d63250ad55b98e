//! Writes source code for games. It returns text, and touches no file.

mod classes;
mod csharp;
mod json_schema;
#[cfg(test)]
mod kinds;
pub mod names;
mod readers;

pub use classes::classes;
pub use json_schema::json_schema;
pub use readers::{CSharpFile, ReaderClass, readers};

/// What the first lines of every generated file say, by which a later run knows that it may replace the file.
pub const MARK: &str = "Written by kiln generate";
