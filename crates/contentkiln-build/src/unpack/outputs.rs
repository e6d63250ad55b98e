//! Writing what was unpacked over an earlier unpack, without losing an edit.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::UnpackOptions;
use super::batch::{Batch, Input, is_inside, with_suffix};
use super::parts::Parts;
use super::side::{self, fingerprint};
use crate::{Diagnostic, Result, files};

/// The editable files of one input, before any is written.
pub(super) struct Outputs {
    /// By their suffixes, for the side file.
    pub(super) fingerprints: BTreeMap<String, String>,
    new: Vec<(PathBuf, Vec<u8>)>,
    /// What an earlier unpack made and this one does not. They would take edits that packing never sees.
    stale: Vec<PathBuf>,
}

impl Outputs {
    /// `earlier` are the fingerprints in the side file that is there already.
    pub(super) fn plan(
        input: &Input,
        parts: Parts,
        earlier: &BTreeMap<String, String>,
        (batch, options): (&Batch, &UnpackOptions),
    ) -> Result<Self> {
        let stem = input.name.with_extension("");
        let mut outputs = Self { fingerprints: BTreeMap::new(), new: Vec::new(), stale: Vec::new() };
        for (suffix, part) in parts.held {
            let (path, bytes) = (batch.claim(&with_suffix(&stem, &suffix), &input.path)?, part.into_bytes()?);
            let own = fingerprint(&[&bytes]);
            if !options.overwrite {
                protect_edit(&path, [Some(&own), earlier.get(&suffix)])?;
            }
            outputs.fingerprints.insert(suffix, own);
            outputs.new.push((path, bytes));
        }
        // A name that changed only in letter case may be the same file.
        let made: HashSet<_> = outputs.fingerprints.keys().map(|suffix| files::folded(suffix)).collect();
        for (suffix, unedited) in earlier.iter().filter(|(suffix, _)| !made.contains(&files::folded(suffix))) {
            let name = with_suffix(&stem, suffix);
            let path = batch.output_dir.join(&name);
            if is_inside(&name) && !suffix.contains(['\\', ':']) && path.is_file() {
                match protect_edit(&path, [Some(unedited), None]) {
                    Ok(()) => outputs.stale.push(path),
                    Err(error) if !options.overwrite => return Err(error),
                    Err(_) => {}
                }
            }
        }
        Ok(outputs)
    }

    pub(super) fn write(self, (side_path, side): (PathBuf, Vec<u8>), batch: &Batch) -> Result<()> {
        for (path, bytes) in &self.new {
            batch.replacer.replace(path, |file| file.write_all(bytes))?;
        }
        for path in self.stale {
            std::fs::remove_file(&path).map_err(|cause| Diagnostic::io("remove", &path, &cause))?;
        }
        // The side file goes last: after a kill, the old one still tells the next unpack which files are stale.
        batch.replacer.replace(&side_path, |file| file.write_all(&side))
    }
}

/// Refuses to replace a file unless it is one that unpacking makes or made.
fn protect_edit(path: &Path, unedited: [Option<&String>; 2]) -> Result<()> {
    if path.exists() && !unedited.contains(&Some(&side::fingerprint_of_file(path)?)) {
        return Err(edit_would_be_lost(path));
    }
    Ok(())
}

pub(super) fn edit_would_be_lost(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} has changes that unpacking would lose", files::shown(path)))
        .with_code("unpack-would-lose-edit")
        .with_hint("unpack into another folder, or pass `--force`")
}
