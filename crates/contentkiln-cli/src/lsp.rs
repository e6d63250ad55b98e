//! `kiln lsp`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use contentkiln::xnb::{Platform, Profile, Runtime, RuntimeVersion};
use contentkiln_pipeline::{Diagnostic, Options, Pipeline};

use crate::Status;
use crate::console::Console;
use crate::options::parse_runtime;

/// What a build's command line may add to its project.
#[derive(Args)]
#[command(after_help = "An editor starts this command, and talks to it on standard input and output.")]
pub(crate) struct LspArguments {
    /// DesktopGL, Windows, Android, iOS, or another of MGCB's names [default: each project's own]
    #[arg(long, value_name = "NAME")]
    platform: Option<Platform>,
    /// The graphics features that the game may use [default: each project's own]
    #[arg(long, value_name = "reach|hidef")]
    profile: Option<Profile>,
    /// Whose loader must read the output [default: the one that the game's project names]
    #[arg(long, value_name = "monogame[@VERSION]|fna|xna|kni", value_parser = parse_runtime)]
    runtime: Option<(Runtime, Option<RuntimeVersion>)>,
    /// An assembly with the game's types; may be repeated
    #[arg(long, value_name = "DLL")]
    reference: Vec<PathBuf>,
    /// A schema file with the game's types [default: the nearest, for a project with no references]
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Used, with a warning, for a font that is not found
    #[arg(long, value_name = "FILE")]
    fallback_font: Option<PathBuf>,
    /// Some editors always pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn lsp(pipeline: &Pipeline, arguments: LspArguments) -> Status {
    let mut options = Options::default();
    (options.platform, options.profile) = (arguments.platform, arguments.profile);
    if let Some((runtime, version)) = arguments.runtime {
        (options.runtime, options.runtime_version) = (Some(runtime), version);
    }
    (options.references, options.schema) = (arguments.reference, arguments.schema);
    options.fallback_font = arguments.fallback_font;
    let served = contentkiln_lsp::serve(pipeline, &options, io::stdin(), io::stdout());
    if let Err(error) = &served {
        Console::default().show([&Diagnostic::error(error.to_string())]);
    }
    Status::of(served.is_ok())
}
