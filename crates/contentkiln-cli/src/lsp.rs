//! `kiln lsp`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use contentkiln_pipeline::{Diagnostic, Options, Pipeline};

use crate::Status;
use crate::console::Console;
use crate::options::{GameArguments, PlatformArguments};

/// What a build's command line may add to its project.
#[derive(Args)]
#[command(after_help = "An editor starts this command, and talks to it on standard input and output.")]
pub(crate) struct LspArguments {
    #[command(flatten)]
    platform: PlatformArguments,
    #[command(flatten)]
    game: GameArguments,
    /// Used, with a warning, for a font that is not found
    #[arg(long, value_name = "FILE")]
    fallback_font: Option<PathBuf>,
    /// Some editors always pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn lsp(pipeline: &Pipeline, arguments: LspArguments) -> Status {
    let mut options = Options::default();
    arguments.platform.apply(&mut options);
    arguments.game.apply(&mut options);
    options.fallback_font = arguments.fallback_font;
    let served = contentkiln_lsp::serve(pipeline, &options, io::stdin(), io::stdout());
    if let Err(error) = &served {
        Console::default().show([&Diagnostic::error(error.to_string())]);
    }
    Status::of(served.is_ok())
}
