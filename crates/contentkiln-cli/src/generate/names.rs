//! `kiln generate names`.

use clap::Args;
use contentkiln_pipeline::{Diagnostic, Pipeline, Result};

use super::output;
use super::project::Inputs;
use crate::Status;

#[derive(Args)]
pub(crate) struct NamesArguments {
    #[command(flatten)]
    inputs: Inputs,
    /// The namespace of the class [default: none]
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
    /// The class that holds the names
    #[arg(long, value_name = "NAME", default_value = "Assets")]
    class: String,
}

pub(super) fn run(pipeline: &Pipeline, arguments: &NamesArguments) -> Status {
    let mut warnings = Vec::new();
    let text = names(pipeline, arguments, &mut warnings);
    output::finish(&arguments.inputs.console, &arguments.inputs.out, text, &warnings)
}

fn names(pipeline: &Pipeline, arguments: &NamesArguments, warnings: &mut Vec<Diagnostic>) -> Result<String> {
    let (project, options) = arguments.inputs.open()?;
    let namespace = arguments.namespace.as_deref().filter(|name| !name.is_empty());
    pipeline.assets(&project, &options).to_csharp(namespace, &arguments.class, warnings)
}
