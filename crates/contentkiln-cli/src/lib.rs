//! The `kiln` command as a library, for a builder with importers and processors of your own.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     let pipeline = contentkiln_pipeline::Pipeline::default(); // Add your own to it here.
//!     contentkiln_cli::run(pipeline)
//! }
//! ```

mod build;
mod console;
mod mgcb;
mod render;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use contentkiln_pipeline::Pipeline;

/// Builds, unpacks and packs content for MonoGame, FNA, XNA and Rust games.
#[derive(Parser)]
#[command(name = "kiln", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  kiln build Content/Content.mgcb --platform DesktopGL
  kiln /@:Content.mgcb /platform:DesktopGL     MGCB's own command line; see `kiln /help`

Exit status: 0 all done, 1 some input failed, 2 wrong usage.";

#[derive(Subcommand)]
enum Command {
    /// Build a project's content into .xnb files
    Build(build::BuildArguments),
    /// Delete what builds of a project wrote, and nothing else
    Clean(build::CleanArguments),
}

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    InputFailed = 1,
    WrongUsage = 2,
}

impl Status {
    fn of(is_success: bool) -> Self {
        if is_success { Self::Done } else { Self::InputFailed }
    }
}

/// Runs the command that the process's arguments name.
pub fn run(pipeline: Pipeline) -> ExitCode {
    let status = mgcb::run_if_asked(&pipeline).unwrap_or_else(|| match Arguments::parse().command {
        Command::Build(arguments) => build::build(&pipeline, &arguments),
        Command::Clean(arguments) => build::clean(&pipeline, &arguments),
    });
    ExitCode::from(status as u8)
}
