//! The options of the generators that read a project.

use std::path::PathBuf;

use clap::Args;
use contentkiln::xnb::{Platform, Profile, Runtime, RuntimeVersion};
use contentkiln_pipeline::{Options, Project, Result};

use crate::build::parse_runtime;
use crate::console::Console;

#[derive(Args)]
pub(crate) struct Inputs {
    /// A .mgcb file, a .contentproj file, or a folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The file to write. One that is up to date is left alone
    #[arg(long, value_name = "FILE")]
    pub(super) out: PathBuf,
    /// An assembly with the game's types; may be repeated
    #[arg(long, value_name = "DLL")]
    reference: Vec<PathBuf>,
    /// A schema file with the game's types
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Whose loader reads the content [default: the one that the game's project names]
    #[arg(long, value_name = "monogame[@VERSION]|fna|xna|kni", value_parser = parse_runtime)]
    runtime: Option<(Runtime, Option<RuntimeVersion>)>,
    /// DesktopGL, Windows, Android, iOS, or another of MGCB's names
    #[arg(long, value_name = "NAME")]
    platform: Option<Platform>,
    /// The graphics features that the game may use
    #[arg(long, value_name = "reach|hidef")]
    profile: Option<Profile>,
    #[command(flatten)]
    pub(super) console: Console,
}

impl Inputs {
    pub(super) fn open(&self) -> Result<(Project, Options)> {
        Ok((Project::open(&self.project)?, self.options()))
    }

    pub(super) fn options(&self) -> Options {
        let mut options = Options::default();
        options.references.clone_from(&self.reference);
        options.schema.clone_from(&self.schema);
        options.runtime = self.runtime.map(|(runtime, _)| runtime);
        options.runtime_version = self.runtime.and_then(|(_, version)| version);
        (options.platform, options.profile) = (self.platform, self.profile);
        options
    }
}
