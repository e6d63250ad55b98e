//! The C# projects that may be the game of some content.

use std::path::{Path, PathBuf};

use crate::files;

const PROJECT_EXTENSIONS: &[&str] = &["csproj", "fsproj", "vbproj"];
/// How many folders up a game's project or solution is looked for.
const LEVELS: usize = 8;
/// A folder with more entries than this holds other things than one game's projects.
const MAX_NEIGHBOURS: usize = 64;

/// The projects in the nearest folder above the content that has any.
pub(super) fn around(content_dir: &Path) -> Vec<PathBuf> {
    nearest_with(content_dir, PROJECT_EXTENSIONS)
}

/// The projects in all the folders above the content.
pub(super) fn above(content_dir: &Path) -> impl Iterator<Item = PathBuf> {
    folders_up_from(content_dir).take(LEVELS).flat_map(in_folder)
}

/// The projects of the nearest solution.
pub(super) fn in_solution(content_dir: &Path) -> Vec<PathBuf> {
    let mut projects = Vec::new();
    for solution in nearest_with(content_dir, &["sln", "slnx"]) {
        let (text, folder) = (files::read_text(&solution).unwrap_or_default(), solution.parent().unwrap_or(&solution));
        // Both forms of solution have each project's path in double quotes.
        projects
            .extend(text.split('"').filter(|part| part.ends_with("proj")).map(|path| files::absolute(folder, path)));
    }
    with_extension(projects, PROJECT_EXTENSIONS)
}

/// The projects in the folders next to the content's, and next to its parent.
pub(super) fn neighbours(content_dir: &Path) -> Vec<PathBuf> {
    let parents = folders_up_from(content_dir).skip(1).take(2).map(entries);
    let folders = parents.filter(|entries| entries.len() <= MAX_NEIGHBOURS).flatten();
    folders.filter(|folder| !content_dir.starts_with(folder)).flat_map(|folder| in_folder(&folder)).collect()
}

pub(super) fn in_folder(folder: &Path) -> Vec<PathBuf> {
    with_extension(entries(folder), PROJECT_EXTENSIONS)
}

/// `start` and the folders above it, as far as the root of its repository.
pub(super) fn folders_up_from(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| folder.parent().filter(|_| !folder.join(".git").exists()))
}

fn nearest_with(start: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut found = folders_up_from(start).take(LEVELS).map(|folder| with_extension(entries(folder), extensions));
    found.find(|files| !files.is_empty()).unwrap_or_default()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn with_extension(paths: impl IntoIterator<Item = PathBuf>, extensions: &[&str]) -> Vec<PathBuf> {
    let has_one =
        |path: &PathBuf| path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)));
    let mut paths: Vec<_> = paths.into_iter().filter(has_one).filter(|path| path.is_file()).collect();
    paths.sort();
    paths
}
