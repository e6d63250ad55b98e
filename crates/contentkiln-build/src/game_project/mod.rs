//! Finding the runtime that a game uses, from its C# project.
//!
//! MSBuild is not run, so conditions are not evaluated. Where that leaves several answers, there is a warning.

mod candidates;
mod framework;
mod msbuild;
mod program;
mod restore;
mod usage;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use contentkiln::xnb::{Platform, Runtime};
use indexmap::IndexSet;

use crate::{Diagnostic, Options, Project, files};
use candidates::Surroundings;
pub(crate) use framework::Framework;
use msbuild::CsProject;
pub(crate) use program::Program;
pub(crate) use usage::Usage;

/// What a search for the game's runtime came to.
#[derive(Default)]
pub(crate) struct Search {
    pub(crate) found: Option<Framework>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The files that were read.
    pub(crate) files: Vec<PathBuf>,
    /// The C# projects that use the content.
    users: Vec<Candidate>,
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

/// What the content is built for, as far as that is known before the search.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    options: &'a Options,
    platform: Platform,
    is_xna_content: bool,
}

/// A C# project, and how it is tied to the content.
struct Candidate {
    project: CsProject,
    is_being_built: bool,
    lists_content: bool,
}

impl Search {
    /// If the options name a runtime, only that one's version is looked for.
    pub(crate) fn new(content: &Project, options: &Options, current_dir: &Path) -> Self {
        let mut search = Self::default();
        let content_file = content.files.first();
        let folder = content_file.and_then(|file| file.parent()).unwrap_or(&content.folder);
        let is_xna_content = content_file.is_some_and(|file| files::extension(file) == "contentproj");
        let wanted = Wanted { options, platform: options.platform.unwrap_or(content.target.platform), is_xna_content };
        let nearby = Surroundings::new(folder);
        let (around, solution) = (nearby.around(), nearby.in_solution());
        let mut paths: IndexSet<_> = around.iter().chain(&solution).cloned().collect();
        paths.extend(candidates::in_folder(current_dir));
        if content_file.is_some() && solution.is_empty() {
            paths.extend(nearby.neighbours());
        }
        let candidate = |project: CsProject| Candidate {
            is_being_built: project.folder() == current_dir,
            lists_content: content_file.is_some_and(|file| project.lists(file)),
            project,
        };

        let (mut users, mut others) = (Vec::new(), Vec::new());
        for path in &paths {
            match search.read(path).map(candidate) {
                Ok(game) if around.contains(path) || game.lists_content => users.push(game),
                Ok(game) => others.push(game),
                Err(error) if around.contains(path) => search.warnings.push(unreadable(&error)),
                Err(_) => {}
            }
        }
        add_users_of_libraries(&mut users, &mut others);
        // Content that a script builds is listed by no project, and then the whole solution is asked.
        others.retain(|game| game.is_being_built || solution.contains(&game.project.path));
        search.choose_among(&users, wanted);
        search.choose_among(&others, wanted);
        if search.found.is_none() {
            // The nearest project may be a tool's, or a pipeline extension's.
            let farther = nearby.above().filter(|path| !around.contains(path));
            let farther: Vec<_> = farther.filter_map(|path| search.read(&path).ok()).map(candidate).collect();
            search.choose_among(&farther, wanted);
        }
        if options.runtime.is_none() {
            search.warn_of_port(users.iter().chain(&others));
        }
        if search.found.is_none() {
            search.found = restore::builder_in_tool_manifest(folder, &mut search.files);
        }
        search.users = if users.is_empty() { others } else { users };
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
            let mut restored = restore::frameworks_in_assets_file(game.folder(), &mut self.files);
            // The project may have been changed since.
            restored.retain(|old| {
                !named.iter().any(|own| own.is_floating && own.runtime == old.runtime && !own.admits(old))
            });
            if !restored.is_empty() {
                return restored;
            }
        }
        if named.is_empty() {
            named = self.frameworks_of_libraries(game);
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

    /// Those of the nearest library that references any.
    fn frameworks_of_libraries(&mut self, game: &CsProject) -> Vec<Framework> {
        let mut libraries: IndexSet<_> = game.project_references().collect();
        let mut next = 0;
        while let Some(path) = libraries.get_index(next) {
            next += 1;
            let Ok(library) = self.read(path) else { continue };
            let named = Framework::all_in(&library);
            if !named.is_empty() {
                return named;
            }
            libraries.extend(library.project_references());
        }
        Vec::new()
    }

    /// Takes the best framework of `games`, unless one has been found already.
    fn choose_among(&mut self, games: &[Candidate], wanted: Wanted) {
        if self.found.is_some() {
            return;
        }
        let mut ranked = Vec::new();
        for game in games {
            let frameworks = self.frameworks_of(&game.project).into_iter();
            for framework in frameworks.filter(|framework| framework.is_allowed_by(wanted.options)) {
                let suits_platform = framework.suits(wanted.platform, wanted.is_xna_content);
                let is_being_built = suits_platform && game.is_being_built;
                let (lists_content, is_program) = (game.lists_content, game.project.is_program());
                ranked.push((Rank { is_being_built, suits_platform, lists_content, is_program }, framework));
            }
        }
        ranked.sort_by_key(|(rank, framework)| (Reverse(*rank), framework.runtime as u8));
        let mut ranked = ranked.into_iter();
        let Some((best_rank, best)) = ranked.next() else { return };
        self.warnings.clear();
        if let Some((_, rival)) = ranked.find(|(rank, other)| *rank == best_rank && !other.builds_like(&best)) {
            self.warnings.push(ambiguous(&best, &rival));
        } else if best.has_unknown_property && best.runtime == Runtime::MonoGame {
            let message = format!("the version of {best}, is a property whose value is not certain");
            let hint = "run `dotnet restore` first, or name the version, as in `--runtime monogame@3.8.0`";
            self.warnings.push(Diagnostic::warning(message).with_code("runtime-unknown").with_hint(hint));
        }
        self.found = Some(best);
    }

    /// A game that was ported often keeps its XNA project, and shares the content with it.
    fn warn_of_port<'a>(&mut self, games: impl Iterator<Item = &'a Candidate>) {
        let Some(xna) = self.found.clone().filter(|found| found.runtime == Runtime::Xna) else { return };
        let mut frameworks = games.flat_map(|game| Framework::all_in(&game.project));
        if let Some(port) = frameworks.find(|framework| framework.runtime != Runtime::Xna) {
            self.warnings = vec![ambiguous(&xna, &port)];
        }
    }
}

/// The version of `dotnet-mgcb` that the game's tool manifest pins, or else that of its MonoGame package.
pub(crate) fn mgcb_version(content_dir: &Path, current_dir: &Path, game: Option<&Framework>) -> crate::Result<String> {
    let being_built = Some(current_dir).filter(|folder| !candidates::in_folder(folder).is_empty());
    let mut folders = being_built.into_iter().chain(game.and_then(|it| it.place.file.parent())).chain([content_dir]);
    let pinned = folders.find_map(|folder| restore::builder_in_tool_manifest(folder, &mut Vec::new()));
    let own_command = "name an MGCB with `--fallback-mgcb COMMAND`, or pin one with `dotnet tool install dotnet-mgcb`";
    let refusal = |cause: String, hint: &str| Err(Diagnostic::error(cause).with_hint(hint));
    // MGCB has been a .NET tool since 3.8.
    let is_tool = |it: &Framework| it.runtime == Runtime::MonoGame && it.version >= "3.8".parse().ok();
    match pinned.as_ref().or(game) {
        Some(found) if found.is_floating => {
            refusal(format!("the version of {found} is not certain"), "run `dotnet restore`")
        }
        Some(found) if is_tool(found) => Ok(found.written_version.clone()),
        Some(found) => refusal(format!("{found} has no MGCB that .NET can restore"), own_command),
        None => refusal("no game project or tool manifest names a version of MGCB".to_owned(), own_command),
    }
}

/// A library's content is loaded by the framework of the program that references it.
fn add_users_of_libraries(users: &mut Vec<Candidate>, others: &mut Vec<Candidate>) {
    let mut next = 0;
    while let Some(Candidate { project, is_being_built, lists_content }) = users.get(next) {
        next += 1;
        if project.is_program() {
            continue;
        }
        let (library, is_being_built, lists_content) = (project.path.clone(), *is_being_built, *lists_content);
        let uses_it = |game: &Candidate| game.project.project_references().any(|path| path == library);
        users.extend(others.extract_if(.., |game| uses_it(game)));
        for game in users.iter_mut().filter(|game| uses_it(game)) {
            game.is_being_built |= is_being_built;
            game.lists_content |= lists_content;
        }
    }
}

fn ambiguous(chosen: &Framework, rival: &Framework) -> Diagnostic {
    Diagnostic::warning(format!("the content is built for {chosen}, but is also used with {rival}"))
        .with_code("runtime-ambiguous")
        .with_hint("say which is meant with `--runtime`")
}

fn unreadable(error: &Diagnostic) -> Diagnostic {
    let hint = "so the game's runtime is not known; mend the file, or name the runtime with `--runtime`";
    error.clone().into_warning().with_code("runtime-unknown").with_hint(hint)
}
