//! Choosing a library's built-in tool for an item, where MGCB would run that library's own.

use std::path::{Path, PathBuf};

use super::Options;
use super::rivals::{GameCode, has_own_tool};
use super::session::Session;
use crate::game_project::Search;
use crate::libraries::{LIBRARIES, Library, LibraryTool, Tool, Version};
use crate::project::{Item, current_dir};
use crate::{Diagnostic, Result, files};

/// What is worked out once about the references, when an item first needs a library.
pub(super) struct References {
    /// Each referenced library's version by its name, or why that is not certain.
    versions: Vec<(&'static str, Result<Version, String>)>,
    /// The references that belong to no library.
    others: GameCode,
}

impl Session<'_> {
    /// Gives `None` for an item that is not meant for a referenced library.
    pub(super) fn library_tool(&self, item: &Item, source: &Path) -> Result<Option<LibraryTool>> {
        let referenced = LIBRARIES.iter().filter(|library| self.extension_of(library).is_some());
        let mut tools = referenced.flat_map(|library| library.tools.iter().map(move |tool| (library, tool)));
        let Some((library, tool)) = tools.find(|(_, tool)| self.is_meant_for(tool, item, source)) else {
            return Ok(None);
        };
        let References { versions, others } = self.references.get_or_init(|| self.read_references());
        let own_importer = || item.importer.is_none().then(|| others.may_import(&files::extension(source))).flatten();
        if let Some(reason) =
            others.may_have(tool.importer).or_else(|| others.may_have(tool.processor)).or_else(own_importer)
        {
            return Err(has_own_tool(tool.importer, &reason));
        }
        let (_, version) = versions.iter().find(|(name, _)| *name == library.name).expect("the library is referenced");
        let reason = match version {
            Ok(version) if tool.versions.iter().any(|(first, last)| (first..=last).contains(&version)) => {
                return Ok(Some(LibraryTool { tool, version: *version }));
            }
            Ok(version) => format!("the project uses {version}"),
            Err(reason) => reason.clone(),
        };
        Err(unknown_version(library, tool, &reason))
    }

    fn extension_of(&self, library: &Library) -> Option<&PathBuf> {
        self.resolved.references.iter().find(|path| assembly_name(path).eq_ignore_ascii_case(library.extension))
    }

    /// A tool that a Rust builder adds wins, as it does over the stock ones.
    fn is_meant_for(&self, tool: &Tool, item: &Item, source: &Path) -> bool {
        let ([importer, processor], pipeline) = (item.tool_names(), self.pipeline);
        let has_importer = if importer.is_empty() {
            let extension = files::extension(source);
            // JSON may be anything, so there the importer must be named.
            extension != "json"
                && tool.extensions.contains(&extension.as_str())
                && pipeline.importer_for(source).ok().is_none_or(|other| pipeline.is_stock(other.name()))
        } else {
            importer.eq_ignore_ascii_case(tool.importer)
        };
        has_importer
            && (processor.is_empty() || processor.eq_ignore_ascii_case(tool.processor))
            && pipeline.is_stock(tool.importer)
            && pipeline.is_stock(tool.processor)
    }

    fn read_references(&self) -> References {
        let options = Options { platform: Some(self.resolved.platform), ..Options::default() };
        let search = Search::new(self.project, &options, &current_dir().unwrap_or_default());
        let version = |library: &&Library| {
            let extension = self.extension_of(library)?;
            Some((library.name, library.version(extension, &search.usage_of(|name| library.owns(name)))))
        };
        let is_known = |path: &PathBuf| {
            let name = assembly_name(path);
            let is_companion = |companion: &&str| companion.eq_ignore_ascii_case(name);
            LIBRARIES.iter().any(|library| library.owns(name) || library.companions.iter().any(is_companion))
        };
        let others: Vec<_> = self.resolved.references.iter().filter(|path| !is_known(path)).cloned().collect();
        // A game's own extension may use a library's, which is then loaded along with it.
        let is_foreign = |class: &str| !LIBRARIES.iter().any(|library| class.starts_with(library.extension));
        References {
            versions: LIBRARIES.iter().filter_map(version).collect(),
            others: GameCode::load(&others, is_foreign),
        }
    }
}

fn assembly_name(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn unknown_version(library: &Library, tool: &Tool, reason: &str) -> Diagnostic {
    let run = |(first, last): &(Version, Version)| {
        if first == last { first.to_string() } else { format!("{first} to {last}") }
    };
    let known: Vec<_> = tool.versions.iter().map(run).collect();
    let message = format!("{} is built in for {} {}, but {reason}", tool.importer, library.name, known.join(", "));
    Diagnostic::error(message).with_code("library-version").needing_mgcb()
}
