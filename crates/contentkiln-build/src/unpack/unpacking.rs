//! From `.xnb` files to editable ones.

use std::path::{Path, PathBuf};

use contentkiln::save::Stored;

use super::batch::{Batch, Done, Input, slashed, with_suffix};
use super::choice::{self, Unpacked};
use super::companion::Companion;
use super::outputs::{Outputs, edit_would_be_lost};
use super::side::{self, SideFile};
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
    let outputs = Outputs::plan(input, parts, &earlier, (batch, options))?;
    side.files.clone_from(&outputs.fingerprints);
    let is_side_edited = match &earlier_side {
        Some(earlier) => earlier.has_edit_missing_from(&side)?,
        None => side_path.exists(),
    };
    if is_side_edited && !options.overwrite {
        return Err(edit_would_be_lost(&side_path));
    }
    if let Some(companion) = companion {
        companion.unpack(batch, options.overwrite, warnings)?;
    }
    outputs.write((side_path, side.finish()?), batch)?;
    Ok(Done::written(main_name))
}
