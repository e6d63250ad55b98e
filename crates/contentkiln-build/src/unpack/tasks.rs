//! Finding the assets among the files that are to be packed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::batch::{Input, with_suffix};
use super::place::{self, Placer};
use super::side::{self, SideFile};
use super::{foreign, loose};
use crate::{Diagnostic, Report, Result, files};

/// Companions of songs and videos, which older side files do not name.
const MEDIA: &[&str] = &["m4a", "mp3", "mp4", "ogg", "ogv", "wma", "wmv"];

/// What says how an asset is packed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guide {
    SideFile,
    /// The side file of what is no `.xnb`.
    Loose,
    /// The JSON that xnbcli writes.
    Xnbcli,
    /// A file with nothing beside it, such as a picture.
    Defaults,
}

impl Guide {
    /// The path of the guiding file without its suffix.
    pub(super) fn stem_of(self, path: &Path) -> PathBuf {
        match self {
            Self::SideFile => path.with_extension("").with_extension(""),
            Self::Loose => loose::file_described_by(path).with_extension(""),
            _ => path.with_extension(""),
        }
    }

    fn output_of(self, path: &Path) -> PathBuf {
        if self == Self::Loose { loose::file_described_by(path) } else { with_suffix(&self.stem_of(path), ".xnb") }
    }
}

pub(super) struct Task {
    pub(super) guide: Guide,
    /// The inputs that belong to the asset by their names.
    pub(super) members: Vec<PathBuf>,
    /// From the output folder.
    pub(super) output: PathBuf,
}

/// One task for each asset, whose input is the file that guides it.
pub(super) fn plan(inputs: Vec<Input>, report: &mut Report) -> Vec<(Input, Task)> {
    let mut tasks = assets_among(inputs, report);
    let mut placer = Placer::new(&report.output_dir);
    for (input, task) in &mut tasks {
        let folder = placer.folder_above(input, &task.output);
        (input.name, task.output) = (folder.join(&input.name), folder.join(&task.output));
    }
    // Whether lone data can be packed depends on what it would replace.
    tasks.retain(|(input, task)| {
        let is_lone_data = task.guide == Guide::Defaults && files::extension(&input.path) == "json";
        let refusal =
            is_lone_data.then(|| foreign::Lone::new(&input.path, &report.output_dir.join(&task.output)).err());
        let Some(error) = refusal.flatten() else { return true };
        report.problems.push(
            if input.is_named { error } else { error.into_warning().with_code("pack-left-out") }.in_file(&input.path),
        );
        false
    });
    if tasks.is_empty() && !report.problems.iter().any(Diagnostic::is_error) {
        report.problems.push(Diagnostic::error("there is nothing to pack"));
    }
    let outputs: Vec<_> = tasks.iter().map(|(input, task)| (input, task.output.as_path())).collect();
    place::warn_of_namesakes(&outputs, &report.output_dir, &mut report.problems);
    tasks
}

fn assets_among(inputs: Vec<Input>, Report { problems, other_files, .. }: &mut Report) -> Vec<(Input, Task)> {
    let (mut tasks, mut places, mut strays) = (Vec::new(), HashMap::new(), Vec::new());
    for input in inputs {
        match guide_of(&input) {
            Ok((path, guide)) => {
                let place = *places.entry(path.clone()).or_insert(tasks.len());
                if place == tasks.len() {
                    // A wave bank's side file is beside the folder of its waves.
                    let is_below = input.path.parent() != path.parent();
                    let beside = input.name.parent().filter(|_| is_below).unwrap_or(&input.name);
                    let name = beside.with_file_name(path.file_name().unwrap_or_default());
                    let task = Task { guide, members: Vec::new(), output: guide.output_of(&name) };
                    tasks.push((Input { path, name, is_named: input.is_named }, task));
                }
                tasks[place].1.members.push(input.path);
            }
            Err(_) if !input.is_named && MEDIA.contains(&files::extension(&input.path).as_str()) => {
                other_files.push(input.path)
            }
            Err(error) if input.is_named => problems.push(error.in_file(input.path)),
            Err(error) => strays.push((input.path, error)),
        }
    }
    if !strays.is_empty() || tasks.iter().any(|(_, task)| task.guide == Guide::Defaults) {
        let owned: HashSet<_> =
            tasks.iter().filter_map(|(input, task)| file_named_by(&input.path, task.guide)).collect();
        let is_owned = |path: &Path| owned.contains(&files::folded(&path.to_string_lossy()));
        tasks.retain(|(input, task)| task.guide != Guide::Defaults || !is_owned(&input.path));
        strays.retain(|(path, _)| !is_owned(path));
    }
    for (path, error) in strays {
        problems.push(error.into_warning().with_code("pack-left-out").in_file(path));
    }
    tasks
}

/// The folded path of a file that is part of an asset, whatever its name: a companion, or xnbcli's picture.
fn file_named_by(path: &Path, guide: Guide) -> Option<String> {
    let file = match guide {
        Guide::SideFile => files::absolute(path.parent()?, SideFile::read(path).ok()?.companion?),
        Guide::Xnbcli => foreign::export_of(path)?,
        Guide::Loose | Guide::Defaults => return None,
    };
    Some(files::folded(&file.to_string_lossy()))
}

fn guide_of(Input { path, is_named, .. }: &Input) -> Result<(PathBuf, Guide)> {
    if !path.is_file() {
        return Err(Diagnostic::error("there is no such file"));
    }
    if path.to_string_lossy().ends_with(side::SUFFIX) {
        return Ok((path.to_owned(), if loose::is_side_file(path) { Guide::Loose } else { Guide::SideFile }));
    }
    let stem = path.with_extension("");
    if let Some(side) = side_file_of(path) {
        return Ok((side, Guide::SideFile));
    }
    if let Some(side) = loose::side_file_of(path) {
        return Ok((side, Guide::Loose));
    }
    let json = with_suffix(&stem, ".json");
    if foreign::is_xnbcli(&json) {
        return Ok((json, Guide::Xnbcli));
    }
    Ok((foreign::Lone::guide_of(path, *is_named)?, Guide::Defaults))
}

/// The side file of the asset that a file belongs to. `a.b.png` is part of `a.b`, or else of `a` if that lists it.
fn side_file_of(path: &Path) -> Option<PathBuf> {
    let mut stem = path.with_extension("");
    let mut suffix = format!(".{}", files::extension(path));
    let nearest = with_suffix(&stem, side::SUFFIX);
    if nearest.is_file() {
        return Some(nearest);
    }
    while stem.extension().is_some() {
        suffix = format!(".{}{suffix}", files::extension(&stem));
        stem.set_extension("");
        let side = with_suffix(&stem, side::SUFFIX);
        // A texture that grew has levels, and a font pages, that its side file does not list.
        if side.is_file()
            && (is_mipmap(&suffix)
                || is_page(&suffix)
                || SideFile::read(&side).is_ok_and(|side| side.files.contains_key(&suffix)))
        {
            return Some(side);
        }
    }
    None
}

pub(super) fn is_mipmap(suffix: &str) -> bool {
    is_numbered(suffix, ".mip")
}

pub(super) fn is_page(suffix: &str) -> bool {
    is_numbered(suffix, ".page")
}

fn is_numbered(suffix: &str, start: &str) -> bool {
    let number = suffix.strip_prefix(start).and_then(|rest| rest.rsplit_once('.'));
    number.is_some_and(|(number, _)| number.parse::<u16>().is_ok())
}
