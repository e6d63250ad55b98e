//! Finding the runtime that a game uses, from its C# project.
//!
//! MSBuild is not run, so conditions are not evaluated. Where that leaves several answers, there is a warning.

mod candidates;
mod framework;
mod msbuild;
mod restore;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use contentkiln::xnb::Platform;
use indexmap::IndexSet;

use crate::{Diagnostic, Project, files};
pub(crate) use framework::Framework;
use msbuild::CsProject;

/// What a search for the game's runtime came to.
#[derive(Default)]
pub(crate) struct Search {
    pub(crate) found: Option<Framework>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The files that were read.
    pub(crate) files: Vec<PathBuf>,
}

/// How well a C# project's framework suits the content. Earlier fields weigh more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// `dotnet build` runs the builder in the folder of the project that it builds.
    is_being_built: bool,
    suits_platform: bool,
    lists_content: bool,
    is_program: bool,
}

impl Search {
    pub(crate) fn new(content: &Project, platform: Platform, current_dir: &Path) -> Self {
        let mut search = Self::default();
        let content_file = content.files.first();
        let folder = content_file.and_then(|file| file.parent()).unwrap_or(&content.folder);
        let is_xna_content = content_file.is_some_and(|file| files::extension(file) == "contentproj");
        let (around, solution) = (candidates::around(folder), candidates::in_solution(folder));
        let mut paths: IndexSet<_> = around.iter().chain(&solution).cloned().collect();
        if content_file.is_some() {
            paths.extend(candidates::in_folder(current_dir));
            if solution.is_empty() {
                paths.extend(candidates::neighbours(folder));
            }
        }

        let (mut users, mut others) = (Vec::new(), Vec::new());
        for path in &paths {
            match search.read(path) {
                Ok(game) if around.contains(path) || content_file.is_some_and(|file| game.lists(file)) => {
                    users.push(game)
                }
                Ok(game) if solution.contains(path) => others.push(game),
                Err(error) if around.contains(path) => search.warnings.push(unreadable(&error)),
                _ => {}
            }
        }
        // Content that a script builds is listed by no project, and then the whole solution is asked.
        for games in [users, others] {
            let mut ranked = Vec::new();
            for game in &games {
                let (lists_content, is_program) =
                    (content_file.is_some_and(|file| game.lists(file)), game.is_program());
                for framework in search.frameworks_of(game) {
                    let suits_platform = framework.suits(platform, is_xna_content);
                    let is_being_built = suits_platform && game.folder() == current_dir;
                    ranked.push((Rank { is_being_built, suits_platform, lists_content, is_program }, framework));
                }
            }
            search.choose(ranked);
            if search.found.is_some() {
                return search;
            }
        }
        search.found = restore::builder_in_tool_manifest(folder, &mut search.files);
        search
    }

    fn read(&mut self, path: &Path) -> crate::Result<CsProject> {
        self.files.push(path.to_owned());
        let project = CsProject::read(path)?;
        self.files.extend(project.imports.iter().cloned());
        Ok(project)
    }

    /// What a project references itself, or else what was restored for it, or else what its libraries reference.
    fn frameworks_of(&mut self, game: &CsProject) -> Vec<Framework> {
        let mut named = Framework::all_in(game);
        if named.is_empty() || named.iter().any(|framework| framework.is_floating || !framework.builds_like(&named[0]))
        {
            let restored = restore::frameworks_in_assets_file(game.folder(), &mut self.files);
            if !restored.is_empty() {
                return restored;
            }
        }
        let mut libraries: Vec<_> = game.project_references().collect();
        let mut next = 0;
        while named.is_empty()
            && let Some(path) = libraries.get(next)
        {
            if let Ok(library) = self.read(path) {
                named = Framework::all_in(&library);
                let further: Vec<_> = library.project_references().filter(|path| !libraries.contains(path)).collect();
                libraries.extend(further);
            }
            next += 1;
        }
        if named.is_empty() {
            named.extend(Framework::of_builder_in(game));
        }
        for framework in named.iter_mut().filter(|framework| framework.is_floating) {
            // The manifest's builder is the one that has built the content so far.
            if let Some(builder) = restore::builder_in_tool_manifest(game.folder(), &mut self.files)
                && framework.admits(&builder)
            {
                *framework = Framework { platform: framework.platform, ..builder };
            }
        }
        named
    }

    fn choose(&mut self, mut ranked: Vec<(Rank, Framework)>) {
        ranked.sort_by_key(|(rank, framework)| (Reverse(*rank), framework.runtime as u8));
        let mut ranked = ranked.into_iter();
        let Some((best_rank, best)) = ranked.next() else { return };
        self.warnings.clear();
        if let Some((_, rival)) = ranked.find(|(rank, other)| *rank == best_rank && !other.builds_like(&best)) {
            let message = format!("the content is built for {best}, but is also used with {rival}");
            let warning = Diagnostic::warning(message).with_code("runtime-ambiguous");
            self.warnings.push(warning.with_hint("say which is meant with `--runtime`"));
        }
        self.found = Some(best);
    }
}

fn unreadable(error: &Diagnostic) -> Diagnostic {
    let hint = "so the game's runtime is not known; mend the file, or name the runtime with `--runtime`";
    error.clone().into_warning().with_code("runtime-unknown").with_hint(hint)
}
