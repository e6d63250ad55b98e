//! Writes source code for games. It returns text, and touches no file.

mod classes;
mod csharp;
mod json_schema;
#[cfg(test)]
mod kinds;
mod names;
mod readers;

pub use classes::classes;
pub use json_schema::json_schema;
pub use names::{NamedAsset, csharp_names, rust_names};
pub use readers::{ReaderClass, readers};

/// What the first lines of every generated file say, by which a later run knows that it may replace the file.
pub const MARK: &str = "Written by kiln generate";

/// A file of source code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GeneratedFile {
    /// All of it.
    pub text: String,
    /// One for each type that it leaves out, or each name that it has to number.
    pub warnings: Vec<contentkiln::Error>,
}
