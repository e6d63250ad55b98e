//! Finds out what a path stands for, and lists its files again whenever they change.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use contentkiln_pipeline::kind::holds_save;
use contentkiln_pipeline::{Diagnostic, Pipeline, Project, Report, Result, files};

use super::catalog::{Indexer, Listed, Listing};
use super::folder::Folder;
use crate::build::BuildArguments;
use crate::watch::{self, Changes};

/// One file is polled, since watching its folder could mean watching a whole home folder.
const POLL: Duration = Duration::from_millis(250);

pub(super) enum Subject {
    /// Sources in this folder, which are built.
    Project(PathBuf),
    /// Files that are shown as they are. Nothing is written.
    Folder(PathBuf),
    File(PathBuf),
}

impl Subject {
    pub(super) fn at(arguments: &BuildArguments) -> Result<Self> {
        let path = files::absolute(&std::env::current_dir()?, &arguments.place.project);
        if path.is_file() && !matches!(files::extension(&path).as_str(), "mgcb" | "contentproj") {
            let is_link = path.is_symlink();
            return Ok(Self::File(if is_link { path.canonicalize()? } else { path }));
        }
        let project = Project::open(&path)?;
        // What an earlier build left in `bin` does not make a folder of sources a folder of outputs.
        let is_output =
            |file: &PathBuf| files::extension(file) == "xnb" || (file.parent() == Some(&path) && holds_save(file));
        let is_built = project.files().is_empty()
            && arguments.options().output_dir.is_none()
            && files::files_under(&path, &[path.join("bin")]).iter().any(is_output);
        Ok(if is_built { Self::Folder(path) } else { Self::Project(project.folder().to_owned()) })
    }

    pub(super) fn title(&self) -> String {
        let (Self::Project(path) | Self::Folder(path) | Self::File(path)) = self;
        let last: Vec<_> = path.iter().skip(1).map(|part| part.to_string_lossy()).collect();
        // Nearly every project's folder is called `Content`, so the one above it is named too.
        let count = if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("content")) { 2 } else { 1 };
        last[last.len().saturating_sub(count)..].join("/")
    }

    /// Returns only if it cannot go on.
    pub(super) fn follow(
        &self,
        pipeline: &Pipeline,
        arguments: &BuildArguments,
        indexer: &mut Indexer,
    ) -> Result<Infallible> {
        let references = arguments.options().references;
        match self {
            Self::Project(folder) => {
                let latest = indexer.latest();
                let open = || {
                    latest.set_building(true);
                    Project::open(&arguments.place.project)
                };
                let show = |report: &Report| {
                    indexer.update(&list_outputs(folder, report));
                    latest.set_building(false);
                };
                watch::keep_building(pipeline, arguments, open, false, show)
            }
            Self::Folder(folder) => {
                let mut changes = Changes::under(folder)?;
                loop {
                    let names = files::files_under(folder, &[]).into_iter().map(|path| files::relative(folder, &path));
                    indexer.update(&list_files(folder, names, &references));
                    changes.wait()?;
                }
            }
            Self::File(path) => {
                let folder = path.parent().unwrap_or(path);
                let name = files::relative(folder, path);
                loop {
                    let used = indexer.latest().get().files_used_by(&name);
                    let names: BTreeSet<_> = used.into_iter().chain([name.clone()]).collect();
                    indexer.update(&list_files(folder, names, &references));
                    thread::sleep(POLL);
                }
            }
        }
    }
}

fn list_outputs(project: &Path, report: &Report) -> Listing {
    let files = report.items.iter().map(|item| {
        let source = files::relative(project, &item.source);
        let others = item.inputs.iter().filter(|input| **input != source && !is_system_setting(input)).cloned();
        let sources = [source.clone()].into_iter().chain(others).collect();
        Listed { name: item.name.clone(), sources, problems: item.diagnostics.clone() }
    });
    Listing {
        folder: Folder::new(&report.output_dir),
        sources: Folder::new(project),
        files: files.collect(),
        references: report.references.clone(),
        problems: report.problems.clone(),
    }
}

/// Finding an installed font reads dozens of fontconfig's files, which would bury the sources and match any search.
fn is_system_setting(input: &str) -> bool {
    Path::new(input).is_absolute() && input.ends_with(".conf")
}

fn list_files(path: &Path, names: impl IntoIterator<Item = String>, references: &[PathBuf]) -> Listing {
    let folder = Folder::new(path);
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    if let Err(cause) = path.read_dir() {
        problems.push(Diagnostic::io("read", path, &cause));
    }
    for name in names {
        match folder.locate(&name) {
            Ok(_) => files.push(Listed { name, sources: Vec::new(), problems: Vec::new() }),
            Err(error) => problems.push(Diagnostic::into_warning(error)),
        }
    }
    Listing { sources: folder.clone(), folder, files, references: references.to_vec(), problems }
}
