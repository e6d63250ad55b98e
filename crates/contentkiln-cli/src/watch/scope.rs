//! Which files a build looked at, and so which folders to watch.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use contentkiln_pipeline::{Options, Project, Report, files};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Default)]
pub(super) struct Scope {
    /// The folders in which any change counts, at any depth.
    pub(super) trees: BTreeSet<PathBuf>,
    /// Those of other inputs, which may not exist. They are watched rather than their files, since saving by
    /// renaming replaces a file.
    pub(super) folders: BTreeSet<PathBuf>,
    /// The folded names that count in those.
    names: HashSet<String>,
    /// The folders that builds write to.
    pub(super) output_folders: BTreeSet<PathBuf>,
    output_dir: Option<PathBuf>,
    /// Whether it holds no source, so that only what goes from it counts.
    is_output_dir_apart: bool,
    intermediate_dir: Option<PathBuf>,
    /// Whether the build did not get far enough to say what it needs, or could not use a file. No event says
    /// that another program has let go of one.
    pub(super) needs_retry: bool,
}

impl Scope {
    pub(super) fn tree(folder: &Path) -> Self {
        Self { trees: [folder.to_owned()].into(), ..Self::default() }
    }

    pub(super) fn of(folder: &Path, project: Option<&Project>, options: &Options, report: &Report) -> Self {
        let folder = project.map_or(folder, Project::folder);
        let mut scope = Self::tree(folder);
        let has_io_error = report.diagnostics().any(|problem| problem.is_error() && problem.code() == "io");
        scope.needs_retry = has_io_error || report.items.is_empty() && !report.is_success();
        report.folders_listed.iter().for_each(|listed| scope.add_tree(listed));

        let read = report.items.iter().flat_map(|item| &item.inputs).map(|input| files::absolute(folder, input));
        let sources = report.items.iter().map(|item| &item.source);
        let named = sources.chain(project.map_or(&[][..], Project::files)).chain(&report.references);
        let font = options.fallback_font.iter().filter_map(|path| std::path::absolute(path).ok());
        let mut paths: HashSet<_> = read.chain(named.chain(&report.files_sought).cloned()).chain(font).collect();
        paths.extend(paths.iter().flat_map(|path| link_targets(path)).collect::<Vec<_>>());
        scope.add_files(&paths);

        if project.is_some() && report.output_dir.has_root() {
            let is_apart =
                |generated: &Path| !folder.starts_with(generated) && !paths.iter().any(|it| it.starts_with(generated));
            scope.is_output_dir_apart = is_apart(&report.output_dir);
            scope.output_dir = Some(report.output_dir.clone());
            scope.intermediate_dir = Some(report.intermediate_dir.clone()).filter(|own| is_apart(own));
            let outputs = report.items.iter().map(|item| files::absolute(&report.output_dir, &item.name));
            scope.output_folders.extend(outputs.filter_map(|output| Some(output.parent()?.to_owned())));
            scope.output_folders.insert(report.intermediate_dir.clone());
        }
        scope
    }

    fn add_tree(&mut self, folder: &Path) {
        if !self.is_in_tree(folder) {
            self.trees.retain(|tree| !tree.starts_with(folder));
            self.trees.insert(folder.to_owned());
        }
    }

    pub(super) fn is_in_tree(&self, path: &Path) -> bool {
        self.trees.iter().any(|tree| path.starts_with(tree))
    }

    fn add_files(&mut self, paths: &HashSet<PathBuf>) {
        let real_trees: Vec<_> = self.trees.iter().filter_map(|tree| tree.canonicalize().ok()).collect();
        let (inside, outside): (Vec<_>, _) = paths.iter().partition(|path| self.is_in_tree(path));
        for path in outside {
            self.names.insert(folded_name(path));
            self.folders.extend(path.parent().map(Path::to_owned));
        }
        // The system does not follow a link to a folder that is made while it watches.
        for folder in inside.iter().filter_map(|path| path.parent()).collect::<BTreeSet<_>>() {
            if let Ok(real) = folder.canonicalize()
                && !real_trees.iter().any(|tree| real.starts_with(tree))
            {
                self.add_tree(&real);
            }
            // What a link leads to may be gone, and come back.
            let links: Vec<_> = folder.ancestors().filter(|link| self.is_in_tree(link)).collect();
            for target in links.into_iter().flat_map(link_targets) {
                self.names.insert(folded_name(&target));
                self.folders.extend(target.parent().map(Path::to_owned));
            }
        }
    }

    /// Whether something that happened to `path` may change the next build. What builds write does not.
    pub(super) fn counts(&self, path: &Path) -> bool {
        let is_in = |folder: &Option<PathBuf>| folder.as_ref().is_some_and(|folder| path.starts_with(folder));
        let is_record = files::extension(path) == "kiln-state";
        if is_record || is_in(&self.intermediate_dir) && !self.is_output(path) {
            return (is_record || Some(path) == self.intermediate_dir.as_deref()) && !path.exists();
        }
        if path.iter().any(is_working_name) {
            return false;
        }
        if is_in(&self.output_dir) && !path.exists() {
            return true;
        }
        !self.is_output(path) && (self.is_in_tree(path) || self.names.contains(&folded_name(path)))
    }

    pub(super) fn is_output(&self, path: &Path) -> bool {
        let is_in = |folder: &&PathBuf| path.starts_with(folder);
        // Either folder may be inside the other.
        let innermost = [&self.intermediate_dir, &self.output_dir].into_iter().flatten().filter(is_in).max();
        self.is_output_dir_apart && innermost == self.output_dir.as_ref()
    }
}

/// Whether builds make and remove files of this name, or in a folder of this name, as they work.
fn is_working_name(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    matches!(&*name, "kiln.lock" | "kiln.tmp") || name.starts_with(".kiln-") || name.ends_with(".mgcb-work")
}

fn folded_name(path: &Path) -> String {
    files::folded(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Where `path` leads if it is a link, and where that leads, and so on.
fn link_targets(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let next = |link: &Path| {
        let target = link.read_link().ok()?;
        Some(files::absolute(&link.parent()?.canonicalize().ok()?, target))
    };
    std::iter::successors(next(path), move |link| next(link)).take(MAX_LINKS)
}
