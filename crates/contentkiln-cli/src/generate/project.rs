//! The options of the generators that read a project.

use std::path::PathBuf;

use clap::Args;
use contentkiln_pipeline::{Options, Project, Result};

use crate::console::Console;
use crate::options::{GameArguments, PlatformArguments};

#[derive(Args)]
pub(crate) struct Inputs {
    /// A .mgcb file, a .contentproj file, or a folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The file to write. One that is up to date is left alone
    #[arg(long, value_name = "FILE")]
    pub(super) out: PathBuf,
    #[command(flatten)]
    game: GameArguments,
    #[command(flatten)]
    platform: PlatformArguments,
    #[command(flatten)]
    pub(super) console: Console,
}

impl Inputs {
    pub(super) fn open(&self) -> Result<(Project, Options)> {
        Ok((Project::open(&self.project)?, self.options()))
    }

    pub(super) fn options(&self) -> Options {
        let mut options = Options::default();
        self.game.apply(&mut options);
        self.platform.apply(&mut options);
        options
    }
}
