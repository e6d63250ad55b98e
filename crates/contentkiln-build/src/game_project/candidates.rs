//! The C# projects that may be the game of some content.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::files;

const PROJECT_EXTENSIONS: &[&str] = &["csproj", "fsproj", "vbproj"];
/// How many folders up a game's project or solution is looked for.
const LEVELS: usize = 8;
/// A folder with more entries than this holds other things than one game's projects.
const MAX_NEIGHBOURS: usize = 64;

/// The content's folder and those above it, each of which is listed at most once.
pub(super) struct Surroundings<'a> {
    content_dir: &'a Path,
    levels: Vec<(&'a Path, OnceCell<Vec<PathBuf>>)>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(content_dir: &'a Path) -> Self {
        let levels = folders_up_from(content_dir).take(LEVELS).map(|folder| (folder, OnceCell::new()));
        Self { content_dir, levels: levels.collect() }
    }

    /// The projects in the nearest folder above the content that has any.
    pub(super) fn around(&self) -> Vec<PathBuf> {
        self.nearest_with(PROJECT_EXTENSIONS)
    }

    /// The projects in all the folders above the content.
    pub(super) fn above(&self) -> impl Iterator<Item = PathBuf> {
        self.listings().flat_map(|entries| with_extension(entries, PROJECT_EXTENSIONS))
    }

    /// The projects of the nearest solution.
    pub(super) fn in_solution(&self) -> Vec<PathBuf> {
        let mut projects = Vec::new();
        for solution in self.nearest_with(&["sln", "slnx"]) {
            let text = files::read_text(&solution).unwrap_or_default();
            let folder = solution.parent().unwrap_or(&solution);
            // Both forms of solution have each project's path in double quotes.
            let paths = text.split('"').filter(|part| part.ends_with("proj"));
            projects.extend(paths.map(|path| files::absolute(folder, path)));
        }
        with_extension(&projects, PROJECT_EXTENSIONS)
    }

    /// The projects in the folders next to the content's, and next to its parent.
    pub(super) fn neighbours(&self) -> Vec<PathBuf> {
        let parents = self.listings().skip(1).take(2);
        let folders = parents.filter(|entries| entries.len() <= MAX_NEIGHBOURS).flatten();
        folders.filter(|folder| !self.content_dir.starts_with(folder)).flat_map(|folder| in_folder(folder)).collect()
    }

    fn nearest_with(&self, extensions: &[&str]) -> Vec<PathBuf> {
        let mut found = self.listings().map(|entries| with_extension(entries, extensions));
        found.find(|files| !files.is_empty()).unwrap_or_default()
    }

    /// The entries of each folder, the nearest first.
    fn listings(&self) -> impl Iterator<Item = &Vec<PathBuf>> {
        self.levels.iter().map(|(folder, listing)| listing.get_or_init(|| entries(folder)))
    }
}

pub(super) fn in_folder(folder: &Path) -> Vec<PathBuf> {
    with_extension(&entries(folder), PROJECT_EXTENSIONS)
}

/// `start` and the folders above it, as far as the root of its repository.
pub(super) fn folders_up_from(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| folder.parent().filter(|_| !folder.join(".git").exists()))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn with_extension(paths: &[PathBuf], extensions: &[&str]) -> Vec<PathBuf> {
    let has_one =
        |path: &&PathBuf| path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)));
    let mut paths: Vec<_> = paths.iter().filter(has_one).filter(|path| path.is_file()).cloned().collect();
    paths.sort();
    paths
}
