//! The caller's options, and resolving them against the project.

use std::collections::BTreeSet;
use std::path::PathBuf;

use contentkiln::xnb::{Compression, Platform, Profile, Runtime, RuntimeVersion, Target};

use super::cache::{Cache, DEFAULT_LIMIT};
use super::runtime::Choice;
use crate::project::{Written, current_dir};
use crate::{Diagnostic, Project, Result, files};

/// How to build. What is set here overrides the project; paths start from the current folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Where the outputs go.
    pub output_dir: Option<PathBuf>,
    /// Where the record of what was built goes.
    pub intermediate_dir: Option<PathBuf>,
    /// The system that the game runs on.
    pub platform: Option<Platform>,
    /// The graphics features that the game may use.
    pub profile: Option<Profile>,
    /// How outputs are packed.
    pub compression: Option<Compression>,
    /// Whose loader must read the outputs. By default the one that the game's C# project names, or else MonoGame's.
    pub runtime: Option<Runtime>,
    /// The version of that runtime. By default the one that the game's C# project names.
    pub runtime_version: Option<RuntimeVersion>,
    /// Assemblies with the game's types, besides the project's own.
    pub references: Vec<PathBuf>,
    /// A [schema file](contentkiln::schema::SchemaFile) with the game's types. It is asked before the assemblies.
    pub schema: Option<PathBuf>,
    /// Used, with a warning, for a font that is not found.
    pub fallback_font: Option<PathBuf>,
    /// Runs the real MGCB for the items that only it can build: a command, or `auto` for the game's own.
    pub fallback_mgcb: Option<String>,
    /// Items, by their output's name, that go to MGCB only if they need it, and not just because they are refused.
    pub withheld_from_mgcb: BTreeSet<String>,
    /// A folder of results that checkouts and machines may share.
    pub cache: Option<PathBuf>,
    /// How many bytes the cache may hold. By default 4 GiB.
    pub cache_limit: Option<u64>,
    /// How many threads to use. By default one for each core.
    pub jobs: Option<usize>,
    /// Whether to build even what is current.
    pub rebuild: bool,
}

/// The project and the options made into one, with absolute paths.
pub(super) struct Resolved {
    pub(super) target: Target,
    /// As the project names it, for `$(Platform)` and for MGCB.
    pub(super) platform: Platform,
    pub(super) runtime: Choice,
    pub(super) config: String,
    pub(super) folder: PathBuf,
    pub(super) output_dir: PathBuf,
    pub(super) project_output_dir: PathBuf,
    pub(super) intermediate_dir: PathBuf,
    pub(super) references: Vec<PathBuf>,
    pub(super) schema: Option<PathBuf>,
    pub(super) fallback_font: Option<PathBuf>,
    pub(super) fallback_mgcb: Option<String>,
    pub(super) withheld_from_mgcb: BTreeSet<String>,
    pub(super) cache: Option<Cache>,
    pub(super) rebuild: bool,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Resolved {
    pub(super) fn new(project: &Project, options: &Options) -> Result<Self> {
        let mut target = project.target;
        target.platform = options.platform.unwrap_or(target.platform);
        target.profile = options.profile.unwrap_or(target.profile);
        target.compression = options.compression.unwrap_or(target.compression);
        let (current, platform, mut warnings) = (current_dir()?, target.platform, Vec::new());
        let runtime = Choice::new(project, options, &current, &mut warnings);
        runtime.apply(&mut target, options, &mut warnings);
        let given = |path: &PathBuf| files::on_disk(files::absolute(&current, path));
        let written = |path: &Written| {
            files::on_disk(files::absolute(&path.base, expand(&path.text, platform, target.profile, &project.config)))
        };
        let references = project.references.iter().map(written).chain(options.references.iter().map(given));
        let finder = files::Finder::default();
        let found = |path: PathBuf| finder.find(&project.folder, &path).unwrap_or(path);
        Ok(Self {
            target,
            platform,
            runtime,
            config: project.config.clone(),
            folder: project.folder.clone(),
            output_dir: options.output_dir.as_ref().map_or_else(|| written(&project.output_dir), given),
            project_output_dir: written(&project.output_dir),
            intermediate_dir: options
                .intermediate_dir
                .as_ref()
                .map_or_else(|| written(&project.intermediate_dir), given),
            references: references.map(found).collect(),
            schema: options.schema.as_ref().map(given).map(found),
            fallback_font: options.fallback_font.as_ref().map(given),
            fallback_mgcb: options.fallback_mgcb.clone(),
            withheld_from_mgcb: options.withheld_from_mgcb.clone(),
            cache: options
                .cache
                .as_ref()
                .map(|folder| Cache::new(&given(folder), options.cache_limit.unwrap_or(DEFAULT_LIMIT))),
            rebuild: options.rebuild || project.switches.rebuild,
            warnings,
        })
    }

    pub(super) fn expand(&self, text: &str) -> String {
        expand(text, self.platform, self.target.profile, &self.config)
    }
}

fn expand(text: &str, platform: Platform, profile: Profile, config: &str) -> String {
    if !text.contains("$(") {
        return text.to_owned();
    }
    text.replace("$(Platform)", &platform.to_string())
        .replace("$(Profile)", &profile.to_string())
        .replace("$(Configuration)", config)
        .replace("$(Config)", config)
}
