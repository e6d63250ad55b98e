//! Which runtime a build is for, and fitting the target to it.

use std::path::{Path, PathBuf};

use contentkiln::xnb::{Compression, Platform, Runtime, RuntimeDescription, RuntimeVersion, Target};

use super::Options;
use crate::game_project::{Framework, Search};
use crate::{Diagnostic, Project};

/// The runtime that the options or the game's project name.
pub(super) struct Choice {
    pub(super) runtime: Runtime,
    pub(super) version: Option<RuntimeVersion>,
    /// What it is and where it was found, for people.
    pub(super) explanation: String,
    /// The files that it rests on.
    pub(super) files: Vec<PathBuf>,
    /// As the game's project names it.
    pub(super) framework: Option<Framework>,
}

impl Choice {
    pub(super) fn new(
        project: &Project,
        options: &Options,
        current_dir: &Path,
        warnings: &mut Vec<Diagnostic>,
    ) -> Self {
        let (runtime, version) = (options.runtime.unwrap_or(Runtime::MonoGame), options.runtime_version);
        let mut choice = Self { runtime, version, explanation: String::new(), files: Vec::new(), framework: None };
        if let Some(version) = version {
            choice.explanation = format!("{} {version}, as the options say", runtime.name());
            return choice;
        }
        let search = Search::new(project, options, current_dir);
        choice.files = search.files;
        // Only MonoGame's versions differ so much that an uncertain one is worth a warning.
        if runtime == Runtime::MonoGame {
            warnings.extend(search.warnings);
        }
        // Options that name a runtime with no version leave that to the game's project.
        match search.found.filter(|found| options.runtime.is_none_or(|asked| asked == found.runtime)) {
            Some(found) => {
                choice.explanation = found.to_string();
                (choice.runtime, choice.version, choice.framework) = (found.runtime, found.version, Some(found));
            }
            None if options.runtime.is_some() => choice.explanation = format!("{}, as the options say", runtime.name()),
            None => {
                let since = RuntimeDescription::of(runtime, None).since;
                choice.explanation =
                    format!("{} {since}, the default, since no game project names a runtime", runtime.name());
            }
        }
        choice
    }

    /// Makes `target` one that the runtime loads, where there is one obvious way.
    pub(super) fn apply(&self, target: &mut Target, options: &Options, problems: &mut Vec<Diagnostic>) {
        (target.runtime, target.runtime_version) = (self.runtime, self.version);
        let description = target.runtime_description();
        if let Some(version) = self.version.filter(|version| *version < description.since) {
            let (own, nearest) = (self.runtime.name(), description.name);
            let message = format!("{own} {version} is older than any that is known, so this builds for {nearest}");
            let hint = format!(
                "what {own} {version} stores differently, such as effects, will not load until the game is upgraded"
            );
            let place = self.framework.as_ref().map(|framework| framework.place.clone());
            problems.push(Diagnostic::warning(message).with_code("runtime-too-old").with_hint(hint).listed(place));
        }
        if target.compression == Compression::Lz4 && !description.reads_lz4 {
            target.compression = Compression::Lzx;
            if options.compression.is_some() {
                let warning = Diagnostic::warning(format!("{} cannot read LZ4, so LZX is used", description.name));
                problems.push(warning.with_code("compression-changed"));
            }
        }
        let platform = target.platform;
        if description.platform_letters.contains(&platform.letter()) {
            // Asset kinds know one name for each letter.
            target.platform = Platform::from_letter(platform.letter());
        } else if let Some(stand_in) = description.stand_in_platform {
            target.platform = stand_in;
        } else {
            let error =
                Diagnostic::error(format!("{} cannot load content for the platform {platform}", description.name));
            let hint =
                format!("the runtime is {}; name another with `--runtime`, or another platform", self.explanation);
            problems.push(error.with_code("runtime-cannot-load").with_hint(hint));
        }
    }
}
