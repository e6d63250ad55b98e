//! `kiln generate schema` and `kiln generate json-schema`.

use clap::Args;
use contentkiln::schema::TypeName;
use contentkiln_pipeline::{Pipeline, Result};

use super::output;
use super::project::Inputs;
use crate::Status;

#[derive(Args)]
pub(crate) struct SchemaArguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Only this type of the assemblies, its members' types and its subclasses; may be repeated
    #[arg(long = "type", value_name = "NAME", value_parser = TypeName::parse, conflicts_with = "schema")]
    types: Vec<TypeName>,
}

pub(super) fn schema(pipeline: &Pipeline, SchemaArguments { inputs, types }: &SchemaArguments) -> Status {
    let write = || -> Result<bool> {
        let (project, options) = inputs.open()?;
        Ok(pipeline.project_schema_file(&project, &options, types)?.write(&inputs.out)?)
    };
    output::report(&inputs.console, &inputs.out, write())
}

pub(super) fn json_schema(pipeline: &Pipeline, SchemaArguments { inputs, types }: &SchemaArguments) -> Status {
    let text = inputs.open().and_then(|(project, options)| {
        let file = pipeline.project_schema_file(&project, &options, types)?;
        let assets = pipeline.assets(&project, &options).assets;
        let roots: Vec<_> = assets.into_iter().filter_map(|asset| asset.type_name).collect();
        Ok(contentkiln_codegen::json_schema(&file, &roots)?)
    });
    output::finish(&inputs.console, &inputs.out, text, &[])
}
