//! `kiln generate readers`.

use std::path::PathBuf;

use clap::Args;
use contentkiln::xnb::{Runtime, RuntimeDescription};
use contentkiln_codegen::{GeneratedFile, ReaderClass};
use contentkiln_dotnet::Assemblies;
use contentkiln_pipeline::{Diagnostic, Pipeline, Result, files};

use super::project::Inputs;
use super::{built, output};
use crate::Status;

#[derive(Args)]
#[command(after_help = "\
Examples:
  kiln generate readers Content --out Readers.cs
  kiln generate readers --built bin/Content --reference Data.dll --runtime fna --out Readers.cs")]
pub(crate) struct ReadersArguments {
    #[command(flatten)]
    inputs: Inputs,
    /// A folder of .xnb files to take, so that no project is opened or built; may be repeated
    #[arg(long, value_name = "DIR", conflicts_with_all = ["project", "platform", "profile", "schema"])]
    built: Vec<PathBuf>,
    /// A file that lists more assemblies, one on each line
    #[arg(long, value_name = "FILE")]
    reference_list: Option<PathBuf>,
    /// The namespace of the class
    #[arg(long, value_name = "NAME", default_value = "ContentKiln")]
    namespace: String,
    /// The class that holds the readers
    #[arg(long, value_name = "NAME", default_value = "ContentReaders")]
    class: String,
    /// Have the readers register themselves when their assembly is loaded, on .NET 5 and later
    #[arg(long)]
    register_on_load: bool,
}

pub(super) fn run(pipeline: &Pipeline, arguments: &ReadersArguments) -> Status {
    let mut warnings = Vec::new();
    let text = readers(pipeline, arguments, &mut warnings).map(|file| text_of(file, &mut warnings));
    output::finish(&arguments.inputs.console, &arguments.inputs.out, text, &warnings)
}

/// Takes a file's warnings, and leaves its text.
pub(super) fn text_of(file: GeneratedFile, warnings: &mut Vec<Diagnostic>) -> String {
    warnings.extend(file.warnings.into_iter().map(|warning| Diagnostic::from(warning).into_warning()));
    file.text
}

fn readers(pipeline: &Pipeline, arguments: &ReadersArguments, warnings: &mut Vec<Diagnostic>) -> Result<GeneratedFile> {
    // Those that the user has typed are all meant, unlike those of a project or a list.
    let check_typed_references = || Assemblies::load(arguments.inputs.options().references).map(drop);
    let (outputs, mut references, runtime);
    if arguments.built.is_empty() {
        let (project, options) = arguments.inputs.open()?;
        let report = arguments.inputs.console.with_progress(|it| pipeline.build_with_progress(&project, &options, it));
        if !report.is_success() {
            check_typed_references()?;
            arguments.inputs.console.show(report.diagnostics().filter(|it| it.is_error()));
            let error = Diagnostic::error("the project does not build, so the types that it holds are not known");
            return Err(error.with_hint("`--built DIR` takes content that was built in another way"));
        }
        outputs = report.items.iter().map(|item| report.output_dir.join(&item.name)).collect();
        (references, runtime) = (report.references, report.target.runtime_description());
    } else {
        let options = arguments.inputs.options();
        outputs = built::files_in(&arguments.built)?;
        runtime = RuntimeDescription::of(options.runtime.unwrap_or(Runtime::MonoGame), options.runtime_version);
        references = options.references;
    }
    if let Some(list) = &arguments.reference_list {
        let text = files::read_text(list)?;
        references.extend(
            text.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| files::absolute(".".as_ref(), line)),
        );
    }
    // A project may reference extensions that were never built, and a game native libraries.
    let (game, errors) = Assemblies::load_readable(references);
    if !errors.is_empty() {
        check_typed_references()?;
    }
    warnings.extend(errors.into_iter().map(|it| Diagnostic::from(it).into_warning().with_code("reference-unreadable")));

    let mut class = ReaderClass::new(&arguments.namespace, &arguments.class);
    class.registers_on_load = arguments.register_on_load;
    Ok(contentkiln_codegen::readers(&built::reader_tables(&outputs, pipeline, warnings), &game, runtime, &class)?)
}
