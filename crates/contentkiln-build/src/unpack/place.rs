//! Where in the output folder an asset belongs, when only a part of an unpacked folder is packed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::batch::{Input, is_inside};
use super::side::{self, SideFile};
use crate::{Diagnostic, files};

/// How many of a folder's side files are asked where it is. Any one may have been copied from another folder.
const NEIGHBOURS: usize = 4;

pub(super) struct Placer<'a> {
    output_dir: &'a Path,
    /// For each folder that was looked at, the unpacked folder that its side files say it is in.
    roots: HashMap<PathBuf, Option<PathBuf>>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(output_dir: &'a Path) -> Self {
        Self { output_dir, roots: HashMap::new() }
    }

    /// The folder that goes before `output`, which is the name of `input`'s output from the folder that was named.
    pub(super) fn folder_above(&mut self, input: &Input, output: &Path) -> PathBuf {
        let named = input.path.ancestors().nth(input.name.components().count()).unwrap_or(&input.path);
        let Some(folder) = self.by_side_files(input, named).map(|folder| self.without_repeat(&folder)) else {
            return self.by_existing_file(named, output).unwrap_or_default();
        };
        if self.output_dir.join(&folder).join(output).is_file() {
            return folder;
        }
        self.by_existing_file(named, output).filter(|longer| longer.ends_with(&folder)).unwrap_or(folder)
    }

    fn by_side_files(&mut self, input: &Input, named: &Path) -> Option<PathBuf> {
        let (here, stored) = (input.path.parent()?, stored_folder(&input.path));
        let own_root = stored.as_ref().and_then(|stored| root_of(here, stored));
        match own_root.or_else(|| here.ancestors().find_map(|folder| self.root_by_neighbours(folder))) {
            Some(root) => Some(named.strip_prefix(root).unwrap_or(Path::new("")).to_owned()),
            // It was taken out of its folder, or it had none. In a folder that is named, the user's layout counts.
            None if input.is_named => stored,
            None => stored.map(|_| PathBuf::new()),
        }
    }

    fn root_by_neighbours(&mut self, folder: &Path) -> Option<PathBuf> {
        let find = || {
            let entries = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
            let mut sides: Vec<_> = entries.filter(|path| is_side_file(path)).collect();
            sides.sort();
            sides.iter().take(NEIGHBOURS).find_map(|side| root_of(folder, &stored_folder(side)?))
        };
        self.roots.entry(folder.to_owned()).or_insert_with(find).clone()
    }

    /// `pack edit/Data --out Content/Data` does not mean `Content/Data/Data`, unless there is such a folder.
    fn without_repeat(&self, folder: &Path) -> PathBuf {
        let start = folder.ancestors().find(|start| without_ending(self.output_dir, start).is_some());
        match start.and_then(|start| folder.strip_prefix(start).ok()) {
            Some(rest) if !self.output_dir.join(folder).is_dir() => rest.to_owned(),
            _ => folder.to_owned(),
        }
    }

    /// The longest ending of `named` under which the output folder has the asset already.
    fn by_existing_file(&self, named: &Path, output: &Path) -> Option<PathBuf> {
        let endings = named.ancestors().filter_map(|start| named.strip_prefix(start).ok());
        let has_asset = |ending: &&Path| {
            let folder = self.output_dir.join(ending);
            folder.join(output).is_file() && folder != named
        };
        endings.filter(has_asset).last().map(Path::to_owned)
    }
}

fn is_side_file(path: &Path) -> bool {
    path.to_string_lossy().ends_with(side::SUFFIX)
}

/// The folder that a side file says its asset was in.
fn stored_folder(path: &Path) -> Option<PathBuf> {
    let name = PathBuf::from(is_side_file(path).then(|| SideFile::read_name(path))??);
    name.parent().filter(|folder| is_inside(folder)).map(Path::to_owned)
}

/// An asset that was in no folder fits everywhere, and so shows nothing.
fn root_of(here: &Path, stored: &Path) -> Option<PathBuf> {
    without_ending(here, stored).filter(|root| *root != here).map(Path::to_owned)
}

/// What comes before `ending` in `path`, in any letter case.
pub(super) fn without_ending<'a>(path: &'a Path, ending: &Path) -> Option<&'a Path> {
    ending.iter().rev().try_fold(path, |path, last| {
        if folded(path.file_name()?.as_ref()) == folded(last.as_ref()) { path.parent() } else { None }
    })
}

fn folded(path: &Path) -> String {
    files::folded(&files::text_of(path.as_os_str()))
}

/// Warns of assets that go to the top of the output folder as new files, though a folder in it has their name. They
/// were probably unpacked from there alone, and the game would never load them. Each comes with its output's name.
pub(super) fn warn_of_namesakes(assets: &[(&Input, &Path)], output_dir: &Path, warnings: &mut Vec<Diagnostic>) {
    let is_doubtful = |(input, name): &&(&Input, &Path)| {
        name.components().count() == 1 && is_side_file(&input.path) && !output_dir.join(name).exists()
    };
    let mut doubtful: HashMap<_, _> =
        assets.iter().filter(is_doubtful).map(|(input, name)| (folded(name), input)).collect();
    if doubtful.is_empty() {
        return;
    }
    let taken: HashSet<_> = assets.iter().map(|(_, name)| output_dir.join(name)).collect();
    for file in files::files_under(output_dir, &[]).iter().filter(|file| !taken.contains(*file)) {
        if let Some(input) = doubtful.remove(&folded(file.file_name().unwrap_or_default().as_ref())) {
            let message = format!("this is packed as a new asset, and not over {}", files::shown(file));
            let hint = format!("to replace that, pass `--out {}`", files::shown(file.parent().unwrap_or(file)));
            warnings
                .push(Diagnostic::warning(message).with_code("pack-other-folder").with_hint(hint).in_file(&input.path));
        }
    }
}
