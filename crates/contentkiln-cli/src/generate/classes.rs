//! `kiln generate classes`.

use std::path::PathBuf;

use clap::Args;
use contentkiln::schema::SchemaFile;
use contentkiln_codegen::{GeneratedFile, ReaderClass};
use contentkiln_pipeline::{Diagnostic, Pipeline, Result};

use super::{built, output, readers};
use crate::Status;
use crate::console::Console;

#[derive(Args)]
pub(crate) struct ClassesArguments {
    /// The schema file with the types
    #[arg(long, value_name = "FILE")]
    schema: PathBuf,
    /// The file to write. One that is up to date is left alone
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A folder of .xnb files, for assets that are other collections than arrays and lists; may be repeated
    #[arg(long, value_name = "DIR")]
    built: Vec<PathBuf>,
    /// The namespace of the readers' class. The types have their own
    #[arg(long, value_name = "NAME", default_value = "ContentKiln")]
    namespace: String,
    /// The class that holds the readers
    #[arg(long, value_name = "NAME", default_value = "SchemaReaders")]
    class: String,
    #[command(flatten)]
    console: Console,
}

pub(super) fn run(pipeline: &Pipeline, arguments: &ClassesArguments) -> Status {
    let mut warnings = Vec::new();
    let text = classes(pipeline, arguments, &mut warnings).map(|file| readers::text_of(file, &mut warnings));
    output::finish(&arguments.console, &arguments.out, text, &warnings)
}

fn classes(pipeline: &Pipeline, arguments: &ClassesArguments, warnings: &mut Vec<Diagnostic>) -> Result<GeneratedFile> {
    let file = SchemaFile::read(&arguments.schema)?;
    let tables = built::reader_tables(&built::files_in(&arguments.built)?, pipeline, warnings);
    let class = ReaderClass::new(&arguments.namespace, &arguments.class);
    contentkiln_codegen::classes(&file, &tables, &class).map_err(|it| Diagnostic::from(it).in_file(&arguments.schema))
}
