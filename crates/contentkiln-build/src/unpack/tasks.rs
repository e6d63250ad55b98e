//! Finding the assets among the files that are to be packed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::batch::{Input, with_suffix};
use super::foreign;
use super::place::{self, Placer};
use super::side::{self, SideFile};
use crate::{Diagnostic, Report, Result, files};

/// Companions of songs and videos, which older side files do not name.
const MEDIA: &[&str] = &["m4a", "mp3", "mp4", "ogg", "ogv", "wma", "wmv"];

/// What says how an asset is packed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guide {
    SideFile,
    /// The JSON that xnbcli writes.
    Xnbcli,
    /// A picture or a sound with nothing beside it.
    Defaults,
}

impl Guide {
    /// The path of the guiding file without its suffix.
    pub(super) fn stem_of(self, path: &Path) -> PathBuf {
        match self {
            Self::SideFile => path.with_extension("").with_extension(""),
            _ => path.with_extension(""),
        }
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
    let outputs: Vec<_> = tasks.iter().map(|(input, task)| (input, task.output.as_path())).collect();
    place::warn_of_namesakes(&outputs, &report.output_dir, &mut report.problems);
    tasks
}

fn assets_among(inputs: Vec<Input>, Report { problems, other_files, .. }: &mut Report) -> Vec<(Input, Task)> {
    let (mut tasks, mut places, mut strays) = (Vec::new(), HashMap::new(), Vec::new());
    for input in inputs {
        match guide_of(&input.path) {
            Ok((path, guide)) => {
                let place = *places.entry(path.clone()).or_insert(tasks.len());
                if place == tasks.len() {
                    let name = input.name.with_file_name(path.file_name().unwrap_or_default());
                    let task = Task { guide, members: Vec::new(), output: with_suffix(&guide.stem_of(&name), ".xnb") };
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
    if tasks.is_empty() && !problems.iter().any(Diagnostic::is_error) {
        problems.push(Diagnostic::error("there is nothing to pack"));
    }
    tasks
}

/// The folded path of a file that is part of an asset, whatever its name: a companion, or xnbcli's picture.
fn file_named_by(path: &Path, guide: Guide) -> Option<String> {
    let file = match guide {
        Guide::SideFile => files::absolute(path.parent()?, SideFile::read(path).ok()?.companion?),
        Guide::Xnbcli => foreign::export_of(path)?,
        Guide::Defaults => return None,
    };
    Some(files::folded(&file.to_string_lossy()))
}

fn guide_of(path: &Path) -> Result<(PathBuf, Guide)> {
    if !path.is_file() {
        return Err(Diagnostic::error("there is no such file"));
    }
    if path.to_string_lossy().ends_with(side::SUFFIX) {
        return Ok((path.to_owned(), Guide::SideFile));
    }
    let stem = path.with_extension("");
    if let Some(side) = side_file_of(path) {
        return Ok((side, Guide::SideFile));
    }
    let json = with_suffix(&stem, ".json");
    match files::extension(path).as_str() {
        _ if foreign::is_xnbcli(&json) => Ok((json, Guide::Xnbcli)),
        "png" | "wav" => Ok((path.to_owned(), Guide::Defaults)),
        _ => {
            let side = files::shown(&with_suffix(&stem, side::SUFFIX));
            Err(Diagnostic::error(format!("this is not packed, since {side} is missing"))
                .with_hint("unpack the original .xnb to get it; only PNG and WAV files pack without one"))
        }
    }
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
        // A texture that grew has levels that its side file does not list.
        if side.is_file()
            && (is_mipmap(&suffix) || SideFile::read(&side).is_ok_and(|side| side.files.contains_key(&suffix)))
        {
            return Some(side);
        }
    }
    None
}

pub(super) fn is_mipmap(suffix: &str) -> bool {
    let level = suffix.strip_prefix(".mip").and_then(|rest| rest.rsplit_once('.'));
    level.is_some_and(|(level, _)| level.parse::<u8>().is_ok())
}
