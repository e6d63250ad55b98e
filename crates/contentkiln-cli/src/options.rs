//! The options that several commands share.

use std::path::PathBuf;

use clap::Args;
use contentkiln::xnb::{Platform, Profile, Runtime, RuntimeVersion};
use contentkiln_pipeline::Options;

#[derive(Args, Default)]
pub(crate) struct TypeArguments {
    /// An assembly with the game's types; may be repeated
    #[arg(long, value_name = "DLL")]
    pub(crate) reference: Vec<PathBuf>,
    /// A schema file with the game's types
    #[arg(long, value_name = "FILE")]
    pub(crate) schema: Option<PathBuf>,
}

#[derive(Args, Default)]
pub(crate) struct GameArguments {
    /// Whose loader must read the output [default: the one that the game's project names]
    #[arg(long, value_name = "monogame[@VERSION]|fna|xna|kni", value_parser = parse_runtime)]
    runtime: Option<(Runtime, Option<RuntimeVersion>)>,
    #[command(flatten)]
    types: TypeArguments,
}

#[derive(Args, Default)]
pub(crate) struct PlatformArguments {
    /// DesktopGL, Windows, Android, iOS, or another of MGCB's names
    #[arg(long, value_name = "NAME")]
    platform: Option<Platform>,
    /// The graphics features that the game may use
    #[arg(long, value_name = "reach|hidef")]
    profile: Option<Profile>,
}

impl GameArguments {
    pub(crate) fn apply(&self, options: &mut Options) {
        options.runtime = self.runtime.map(|(runtime, _)| runtime);
        options.runtime_version = self.runtime.and_then(|(_, version)| version);
        options.references.clone_from(&self.types.reference);
        options.schema.clone_from(&self.types.schema);
    }
}

impl PlatformArguments {
    pub(crate) fn apply(&self, options: &mut Options) {
        (options.platform, options.profile) = (self.platform, self.profile);
    }
}

fn parse_runtime(text: &str) -> contentkiln::Result<(Runtime, Option<RuntimeVersion>)> {
    match text.split_once('@') {
        Some((name, version)) => Ok((name.parse()?, Some(version.parse()?))),
        None => Ok((text.parse()?, None)),
    }
}
