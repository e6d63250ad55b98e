//! What follows from a game's types: schema files, JSON Schemas and typed names.

#[path = "../common/mod.rs"]
mod common;
mod json_schema;
mod names;
mod schema_file;

use common::Scratch;
use test_support::{copy_folder, golden};

/// The golden XML cases, with their project and their assembly.
fn golden_project() -> Scratch {
    let scratch = Scratch::new();
    copy_folder(&golden("xml"), &scratch.path(""));
    scratch
}
