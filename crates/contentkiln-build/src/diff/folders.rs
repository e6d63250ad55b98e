//! Pairing the files of two folders, and comparing each pair.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{AssetDiff, Change, Comparison, DiffOptions, Status, asset, data, file};
use crate::kind::{Inspector, catch_panic};
use crate::project::current_dir;
use crate::{Diagnostic, Pipeline, Result, files};

/// What the files that games load end in: built assets, maps, XACT's banks, and the files of songs and videos.
const ASSETS: &[&str] = &["xnb", "tbin", "xgs", "xsb", "xwb", "m4a", "mp3", "mp4", "ogg", "ogv", "wma", "wmv"];

#[derive(Default)]
struct Pair {
    name: String,
    paths: [Option<PathBuf>; 2],
}

impl Pipeline {
    /// Compares two files, or two folders with all that is in them. Names are matched in any letter case.
    pub fn diff(&self, old: &Path, new: &Path, options: &DiffOptions) -> Comparison {
        self.try_diff(old, new, options)
            .unwrap_or_else(|error| Comparison { problems: vec![error], ..Comparison::default() })
    }

    fn try_diff(&self, old: &Path, new: &Path, options: &DiffOptions) -> Result<Comparison> {
        let inspector = self.inspector(&options.references)?.with_schema(options.schema.as_deref())?;
        let current = current_dir()?;
        let pairs = pairs([old, new].map(|path| files::absolute(&current, path)))?;
        let compare = |pair: &Pair| {
            let [Some(old), Some(new)] = &pair.paths else { return Ok(Default::default()) };
            catch_panic(|| changes([old, new], &inspector)).map_err(|error| error.in_file(new))
        };
        let results: Vec<_> = crate::build::thread_pool(None)?.install(|| pairs.par_iter().map(compare).collect());

        let mut comparison = Comparison::default();
        for (Pair { name, paths }, result) in pairs.into_iter().zip(results) {
            let (changes, warnings) = match result {
                Ok(found) => found,
                Err(error) => {
                    comparison.problems.push(error);
                    continue;
                }
            };
            comparison.problems.extend(warnings);
            let mut differs =
                |status, changes| comparison.assets.push(AssetDiff { name: name.clone(), status, changes });
            match paths {
                [Some(_), None] if options.overlay => {}
                [Some(only), None] | [None, Some(only)] if !ASSETS.contains(&files::extension(&only).as_str()) => {
                    comparison.other_files.push(only);
                }
                [_, None] => differs(Status::Removed, changes),
                [None, _] => differs(Status::Added, changes),
                _ if changes.is_empty() => comparison.unchanged += 1,
                _ => differs(Status::Changed, changes),
            }
        }
        Ok(comparison)
    }
}

fn pairs(paths: [PathBuf; 2]) -> Result<Vec<Pair>> {
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        return Err(Diagnostic::error("there is no such file or folder").with_code("not-found").in_file(missing));
    }
    match paths.each_ref().map(|path| path.is_dir()) {
        [true, true] => Ok(pairs_in(&paths)),
        [false, false] => {
            let name = paths[1].file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok(vec![Pair { name, paths: paths.map(Some) }])
        }
        _ => Err(Diagnostic::error("a file cannot be compared with a folder").with_hint("name two of either")),
    }
}

fn pairs_in(folders: &[PathBuf; 2]) -> Vec<Pair> {
    let mut by_folded_name = BTreeMap::<String, Vec<Pair>>::new();
    for (side, folder) in folders.iter().enumerate() {
        // One folder may be inside the other.
        let other = Vec::from_iter(folders.iter().filter(|other| *other != folder).cloned());
        for path in files::files_under(folder, &other) {
            let name = files::relative(folder, &path);
            let alike = by_folded_name.entry(files::folded(&name)).or_default();
            let free = (0..alike.len()).filter(|&pair| alike[pair].paths[side].is_none());
            let place = free.min_by_key(|&pair| alike[pair].name != name).unwrap_or(alike.len());
            if place == alike.len() {
                alike.push(Pair::default());
            }
            (alike[place].name, alike[place].paths[side]) = (name, Some(path));
        }
    }
    by_folded_name.into_values().flatten().collect()
}

fn changes(paths: [&Path; 2], inspector: &Inspector) -> Result<(Vec<Change>, Vec<Diagnostic>)> {
    let (old, new, mut warnings) = (files::read(paths[0])?, files::read(paths[1])?, Vec::new());
    let extension = files::extension(paths[1]);
    // A mod has no sound bank, so the old place names the waves of both.
    let outline = |file: &[u8]| inspector.loose_outline(paths[0], file);
    let changes = if old == new {
        Vec::new()
    } else if extension == "xnb" || old.starts_with(b"XNB") && new.starts_with(b"XNB") {
        asset::compare([old, new], paths, inspector, &mut warnings)?
    } else if let Some((old, new)) = outline(&old).zip(outline(&new)) {
        data::compare(&old, &new)
    } else {
        file::compare(&extension, &old, &new)
    };
    Ok((changes, warnings))
}
