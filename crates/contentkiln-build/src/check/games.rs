//! The compiled code that loads the content.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln_dotnet::Assemblies;
use contentkiln_dotnet::loads::Scan;
use indexmap::IndexSet;

use super::{Findings, some_of};
use crate::build::thread_pool;
use crate::game_project::{Program, Search};
use crate::project::current_dir;
use crate::{Options, Project, Result, files};

/// All that uses the content. A game may have a program for each platform, and an editor.
pub(super) struct Games {
    pub(super) programs: Vec<Program>,
    pub(super) built: Vec<Game>,
    /// The types of the first of those, and of the project's references.
    pub(super) types: Arc<Assemblies>,
    /// Whether all the code that may load an asset has been read.
    pub(super) are_whole: bool,
}

pub(super) struct Game {
    /// Where its assembly is, and so where it runs.
    pub(super) folder: PathBuf,
    pub(super) assemblies: Assemblies,
    pub(super) scan: Scan,
}

impl Games {
    /// `references` are the project's, and then those of `options`.
    pub(super) fn find(
        project: &Project,
        options: &Options,
        references: &[PathBuf],
        findings: &mut Findings,
    ) -> Result<Self> {
        let programs = Search::new(project, options, &current_dir()?).into_programs();
        let given = &references[project.references.len()..];
        let mut gaps = Vec::new();
        let sets = if Assemblies::load(given)?.has_game() {
            // Each may be a program of its own, with its own copies of the libraries.
            let (games, libraries): (Vec<_>, Vec<_>) =
                given.iter().cloned().partition(|file| Assemblies::load([file]).is_ok_and(|it| it.has_game()));
            games.into_iter().map(|game| [vec![game], libraries.clone()].concat()).collect()
        } else {
            // Projects for several platforms may be compiled to one place.
            let found: IndexSet<_> =
                programs.iter().filter_map(|program| compiled(program, &mut gaps, findings)).collect();
            let mut sets: Vec<_> = found.into_iter().map(|file| [&[file], given].concat()).collect();
            if sets.is_empty() && !given.is_empty() {
                sets.push(given.to_vec());
            }
            sets
        };

        let (pool, mut built) = (thread_pool(Some(1))?, Vec::new());
        for files in &sets {
            let assemblies = Assemblies::load(files)?;
            // Tracing recurses, so it needs a worker's stack.
            let scan = pool.install(|| assemblies.scan_loads(files));
            gaps.extend(gaps_in(&files[0], &assemblies, &scan));
            findings.assemblies.push(files[0].clone());
            built.push(Game { folder: files[0].parent().unwrap_or(&files[0]).to_owned(), assemblies, scan });
        }
        if built.is_empty() {
            let cause =
                if gaps.is_empty() { "no C# project of a game was found".to_owned() } else { gaps.join(", and ") };
            findings.notes.push(format!(
                "`Load` calls and unused assets are not checked, since {cause}; \
                 compile the game, or name its assembly with --reference"
            ));
        } else {
            findings.notes.extend(gaps.iter().map(|gap| format!("unused assets are not looked for, since {gap}")));
        }
        let (types, _) = Assemblies::load_readable(sets.first().into_iter().flatten().chain(references));
        Ok(Self { programs, are_whole: gaps.is_empty() && !built.is_empty(), built, types: Arc::new(types) })
    }
}

fn compiled(program: &Program, gaps: &mut Vec<String>, findings: &mut Findings) -> Option<PathBuf> {
    let Some(assembly) = program.assembly() else {
        gaps.push(format!("{} has not been compiled", files::shown(program.path())));
        return None;
    };
    if let Some(source) = program.source_newer_than(&assembly) {
        let (source, assembly) = (files::shown(source), files::shown(&assembly));
        findings.notes.push(format!("{source} is newer than {assembly}, so findings may be out of date"));
    }
    Some(assembly)
}

/// Why a scan may not have seen all that is loaded.
fn gaps_in(file: &Path, assemblies: &Assemblies, scan: &Scan) -> Vec<String> {
    let (file, mut gaps) = (files::shown(file), Vec::new());
    if !assemblies.has_game() {
        gaps.push(format!("{file} is only a library"));
    }
    if !scan.missing.is_empty() {
        gaps.push(format!("{file} calls code that is not beside it, in {}", some_of(&scan.missing)));
    }
    gaps.extend(scan.errors.first().map(|error| format!("some code cannot be read: {error}")));
    gaps
}
