//! `kiln generate`.

mod built;
mod classes;
mod names;
mod output;
mod project;
mod readers;
mod schema;

use clap::Subcommand;
use contentkiln_pipeline::Pipeline;

use crate::Status;

#[derive(Subcommand)]
pub(crate) enum Generate {
    /// Write C# readers for the game's types, which load them with no reflection
    Readers(readers::ReadersArguments),
    /// Write C# classes and their readers for the types of a schema file
    Classes(classes::ClassesArguments),
    /// Write a C# constant for each asset and effect parameter, so that mistakes are compile errors
    Names(names::NamesArguments),
    /// Write the game's types to a file, which --schema takes in place of its code
    Schema(schema::SchemaArguments),
    /// Write a JSON Schema, with which editors complete and check JSON sources
    JsonSchema(schema::SchemaArguments),
}

pub(crate) fn run(pipeline: &mut Pipeline, command: &Generate) -> Status {
    match command {
        Generate::Readers(arguments) => readers::run(pipeline, arguments),
        Generate::Classes(arguments) => classes::run(pipeline, arguments),
        Generate::Names(arguments) => names::run(pipeline, arguments),
        Generate::Schema(arguments) => schema::schema(pipeline, arguments),
        Generate::JsonSchema(arguments) => schema::json_schema(pipeline, arguments),
    }
}
