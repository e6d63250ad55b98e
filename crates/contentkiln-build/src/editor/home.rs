//! Finding the project of a file, and the game's types, with no command line to name them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::schema::SchemaFile;

use super::Unsaved;
use crate::build::Lookup;
use crate::data::{DataImporter, declares_type};
use crate::game_project::Search;
use crate::project::{Item, Origin, Written};
use crate::{Diagnostic, Importer, Options, Pipeline, Project, Result, files};

pub(super) fn is_project(file: &Path) -> bool {
    files::extension(file) == "mgcb"
}

/// Reads a project file, with an editor's texts in place of the disk's.
fn open(path: &Path, unsaved: &Unsaved) -> Result<Project> {
    if !is_project(path) {
        return Project::open(path);
    }
    let texts = unsaved.iter().filter(|(file, _)| is_project(file)).map(|(file, text)| (file.to_owned(), text.into()));
    Project::with_outline(path, texts.collect()).map(|(project, _)| project)
}

/// The project to read `file` in. It has `file` as an item, unless that is the project itself.
pub(super) fn project_of(pipeline: &Pipeline, options: &Options, unsaved: &Unsaved, file: &Path) -> Option<Project> {
    if is_project(file) {
        return Some(open(file, unsaved).unwrap_or_else(|error| unreadable_project(file, error)));
    }
    let text = unsaved.get(file)?;
    let is_notation = DataImporter::EXTENSIONS.contains(&files::extension(file).as_str());
    // The build asks the disk whether such a file is ours, and the disk is behind.
    let importer = is_notation && declares_type(file, text.as_bytes());
    let importer = importer.then(|| Arc::new((DataImporter::NAME.to_owned(), Origin::default())));

    let mut nearest = None;
    for mut project in project_files(file).filter_map(|path| open(&path, unsaved).ok()) {
        let Some(mut item) = listing(pipeline, &project, file) else {
            nearest.get_or_insert(project);
            continue;
        };
        item.importer = item.importer.or(importer);
        let [importer, processor] = item.tool_names();
        let is_ours = !item.is_copy
            && (pipeline.importer(importer).is_ok() || importer.is_empty() && !is_notation)
            && (pipeline.processor(processor).is_ok() || processor.is_empty());
        project.items.push(Item { source: written(file), ..item });
        return is_ours.then_some(project);
    }
    if importer.is_none() && !looks_like_source(file, text) {
        return None;
    }
    let mut project = nearest.unwrap_or_else(|| loose_project(file, options));
    project.items.push(Item { importer, ..Item::new(written(file)) });
    Some(project)
}

fn unreadable_project(file: &Path, error: Diagnostic) -> Project {
    let mut project = Project::empty(file.parent().unwrap_or(file));
    project.problems.push(error);
    project
}

fn written(file: &Path) -> Written {
    let text = files::text_of(file.file_name().unwrap_or_default()).into_owned();
    Written { base: file.parent().unwrap_or(file).into(), text, origin: Origin::default() }
}

/// The folders above `path`, up to the top of its repository.
fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    let mut is_past_top = false;
    path.ancestors().take_while(move |folder| !std::mem::replace(&mut is_past_top, folder.join(".git").exists()))
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths.filter(|path| files::extension(path) == extension).collect();
    paths.sort();
    paths
}

/// The nearest first. A project may list files from beside its own folder, which is nearly always `Content`.
fn project_files(file: &Path) -> impl Iterator<Item = PathBuf> {
    let beside = |folder: &Path| Some(folder.join("Content")).filter(|content| !file.starts_with(content));
    let folders = folders_above(file).skip(1).flat_map(move |folder| [Some(folder.to_owned()), beside(folder)]);
    folders.flatten().flat_map(|folder| [files_in(&folder, "mgcb"), files_in(&folder, "contentproj")].concat())
}

/// The item that `file` is. One that builds it counts before one that copies it.
fn listing(pipeline: &Pipeline, project: &Project, file: &Path) -> Option<Item> {
    let sources = Lookup::new(pipeline, project).ok()?.sources().ok()?;
    let own = sources.into_iter().filter(|source| source.path == file).min_by_key(|source| source.item.is_copy)?;
    // What a wildcard's link names is a folder.
    let link = own.item.link.clone().map(|link| if own.is_from_wildcard { own.output } else { link });
    Some(Item { link, ..own.item.into_owned() })
}

/// Other programs use these extensions too, and an `.fx` file with no technique is there to be included.
fn looks_like_source(file: &Path, text: &str) -> bool {
    match files::extension(file).as_str() {
        "spritefont" => true,
        // XNA's own record of a build, `ContentPipeline.xml`, is in that format too.
        "xml" => text.contains("<XnaContent") && !text.contains("BuildItemCollection"),
        "lvl" => text.to_ascii_lowercase().contains("<level"),
        "fx" => text.lines().any(|line| line.trim_start().to_ascii_lowercase().starts_with("technique")),
        _ => false,
    }
}

/// For a file that is built by its extension alone, as by a Content Builder, which knows the game's types.
fn loose_project(file: &Path, options: &Options) -> Project {
    let folder = file.parent().unwrap_or(file);
    let is_root = |folder: &&Path| {
        folder.file_name().is_some_and(|name| ROOTS.iter().any(|root| name.eq_ignore_ascii_case(root)))
    };
    let folder = folders_above(folder).find(is_root).unwrap_or(folder);
    let mut project = Project::bare(folder);
    // Any other folder may be as large as a home folder, so it is not searched.
    project.is_bare_folder = is_root(&folder);
    let programs = Search::new(&project, options, folder).into_programs();
    project.references.extend(programs.iter().find_map(|program| program.assembly()).as_deref().map(written));
    project
}

/// The usual names of a folder of sources.
const ROOTS: &[&str] = &["Assets", "Content"];

/// `options`, with the nearest schema file if nothing else gives the game's types.
pub(super) fn with_types(project: &Project, options: &Options) -> Options {
    let mut options = options.clone();
    if options.schema.is_none() && options.references.is_empty() && project.references.is_empty() {
        let mut candidates = folders_above(&project.folder).flat_map(|folder| files_in(folder, "schema"));
        options.schema = candidates.find(|file| SchemaFile::read(file).is_ok());
    }
    options
}
