//! From `.xnb` files to editable ones.

use std::io::Write;
use std::path::{Path, PathBuf};

use contentkiln::save::Stored;

use super::batch::{Batch, Done, Input, slashed, with_suffix};
use super::choice::{self, Unpacked};
use super::companion::Companion;
use super::side::{self, SideFile, fingerprint};
use super::{UnpackOptions, loose, save};
use crate::kind::holds_save;
use crate::{Diagnostic, Pipeline, Progress, Report, Result, files};

impl Pipeline {
    /// Unpacks `.xnb` files, saves, wave banks and `.tbin` maps, and all that are in folders, keeping their layout.
    /// `listener` is called from the worker threads as files end.
    pub fn unpack(&self, paths: &[PathBuf], options: &UnpackOptions, listener: impl Fn(Progress) + Sync) -> Report {
        let choose = |inputs: Vec<Input>, report: &mut Report| {
            let (inputs, others): (Vec<_>, Vec<_>) = inputs
                .into_iter()
                .partition(|input| input.is_named || is_unpacked(&input.path) || holds_save(&input.path));
            report.other_files.extend(others.into_iter().map(|other| other.path));
            if inputs.is_empty() {
                report.problems.push(Diagnostic::error("there is no .xnb file to unpack"));
            }
            inputs.into_iter().map(|input| (input, ())).collect()
        };
        let work = |batch: &Batch, input: &Input, (), warnings: &mut Vec<_>| match loose::format_of(&input.path) {
            Some(format) => loose::unpack(format, (batch, options), input, warnings),
            None => unpack_file(batch, input, options, warnings),
        };
        let inspector = self.inspector(&options.references).and_then(|it| it.with_schema(options.schema.as_deref()));
        Batch::run(inspector, (paths, &options.output_dir), choose, work, listener)
    }
}

/// A loose file beside an `.xnb` of its name is that asset's source, and would unpack to the same files.
fn is_unpacked(path: &Path) -> bool {
    files::extension(path) == "xnb" || loose::format_of(path).is_some() && !path.with_extension("xnb").exists()
}

fn unpack_file(batch: &Batch, input: &Input, options: &UnpackOptions, warnings: &mut Vec<Diagnostic>) -> Result<Done> {
    let file = files::read(&input.path)?;
    let Unpacked { mut side, parts } = match Stored::is_save(&file) {
        true => save::unpack(&file, &input.name, options.format, &batch.inspector.registry)?,
        false => choice::best_form(file, &batch.inspector, options.format, warnings)?,
    };
    let companion = match &side.companion {
        Some(name) => Companion::beside(input, name, warnings)?,
        None => None,
    };
    side.media = companion.as_ref().map(Companion::fingerprint);
    let stem = input.name.with_extension("");
    side.name = Some(slashed(&stem));
    let main_name = with_suffix(&stem, parts.held.first().map_or(side::SUFFIX, |(suffix, _)| suffix));
    let side_path = batch.claim(&with_suffix(&stem, side::SUFFIX), &input.path)?;
    let earlier_side = SideFile::read(&side_path).ok();
    let earlier = earlier_side.as_ref().map(|earlier| earlier.files.clone()).unwrap_or_default();
    let mut outputs = Vec::new();
    for (suffix, part) in parts.held {
        let (path, bytes) = (batch.claim(&with_suffix(&stem, &suffix), &input.path)?, part.into_bytes()?);
        let own = fingerprint(&[&bytes]);
        if !options.overwrite {
            protect_edit(&path, [Some(&own), earlier.get(&suffix)])?;
        }
        side.files.insert(suffix, own);
        outputs.push((path, bytes));
    }
    let is_side_edited = match &earlier_side {
        Some(earlier) => earlier.has_edit_missing_from(&side)?,
        None => side_path.exists(),
    };
    if is_side_edited && !options.overwrite {
        return Err(edit_would_be_lost(&side_path));
    }
    // What an earlier unpack made and this one does not would take edits that packing never sees.
    let mut stale = Vec::new();
    for (suffix, unedited) in &earlier {
        let path = batch.output_dir.join(with_suffix(&stem, suffix));
        if !side.files.contains_key(suffix) && !suffix.contains(['/', '\\', ':']) && path.is_file() {
            match protect_edit(&path, [Some(unedited), None]) {
                Ok(()) => stale.push(path),
                Err(error) if !options.overwrite => return Err(error),
                Err(_) => {}
            }
        }
    }
    if let Some(companion) = companion {
        companion.unpack(batch, options.overwrite, warnings)?;
    }
    // The side file goes last, so that an unpack that is killed leaves nothing that packs wrongly.
    outputs.push((side_path, side.finish()?));
    for (path, bytes) in &outputs {
        batch.replacer.replace(path, |file| file.write_all(bytes))?;
    }
    for path in stale {
        std::fs::remove_file(&path).map_err(|cause| Diagnostic::io("remove", &path, &cause))?;
    }
    Ok(Done::written(main_name))
}

/// Refuses to replace a file unless it is one that unpacking makes or made.
pub(super) fn protect_edit(path: &Path, unedited: [Option<&String>; 2]) -> Result<()> {
    if path.exists() && !unedited.contains(&Some(&side::fingerprint_of_file(path)?)) {
        return Err(edit_would_be_lost(path));
    }
    Ok(())
}

fn edit_would_be_lost(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} has changes that unpacking would lose", files::shown(path)))
        .with_code("unpack-would-lose-edit")
        .with_hint("unpack into another folder, or pass `--force`")
}
