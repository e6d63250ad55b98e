//! `kiln generate`.

mod names;
mod output;
mod project;
mod schema;

use clap::Subcommand;
use contentkiln_pipeline::Pipeline;

use crate::Status;

#[derive(Subcommand)]
pub(crate) enum Generate {
    /// Write a C# constant for each asset and effect parameter, so that mistakes are compile errors
    Names(names::NamesArguments),
    /// Write the game's types to a file, which --schema takes in place of its code
    Schema(schema::SchemaArguments),
    /// Write a JSON Schema, with which editors complete and check JSON sources
    JsonSchema(schema::SchemaArguments),
}

pub(crate) fn run(pipeline: &mut Pipeline, command: &Generate) -> Status {
    match command {
        Generate::Names(arguments) => names::run(pipeline, arguments),
        Generate::Schema(arguments) => schema::schema(pipeline, arguments),
        Generate::JsonSchema(arguments) => schema::json_schema(pipeline, arguments),
    }
}
