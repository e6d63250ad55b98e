//! Which failed items may go to the real MGCB, and which of its results the game can load.

use contentkiln::assets::{self, Effect, SoundEffect, Texture2D, WaveFormat};
use contentkiln::xnb::{self, Container, EffectFormat};

use crate::build::execute::Status;
use crate::build::plan::Job;
use crate::build::session::Session;
use crate::extend::mgcb_has;
use crate::{Diagnostic, Result};

/// The codes of errors about a file that is missing, or about what the game's runtime cannot load.
const BEYOND_MGCB: &[&str] = &["io", "not-found", "runtime-cannot-load", "effect-version"];

impl Session<'_> {
    /// Whether a job failed in a way that MGCB may not: for want of C# or of a target, or because an importer
    /// and a processor that MGCB has too refused it.
    pub(super) fn may_hand_over(&self, job: &Job, status: &Status) -> bool {
        let has_error = |problems: &[Diagnostic]| problems.iter().any(Diagnostic::is_error);
        if !(status.is_refused || has_error(&job.tool_problems)) || job.item.is_copy || has_error(&job.problems) {
            return false;
        }
        let mut errors = job.tool_problems.iter().chain(&status.diagnostics).filter(|problem| problem.is_error());
        let is_shared = |name| mgcb_has(name) && self.pipeline.is_stock(name);
        let loads =
            |name| self.resolved.target.runtime_description().mgcb_processors.is_none_or(|it| it.contains(&name));
        let tools = job.tools.as_ref().map(|tools| (tools.importer.name(), tools.processor.name()));
        let has_twin =
            tools.is_some_and(|(importer, processor)| is_shared(importer) && is_shared(processor) && loads(processor));
        let has_twin = has_twin || job.tools.as_ref().is_some_and(|tools| tools.library.is_some());
        let may_try = has_twin && !self.resolved.withheld_from_mgcb.contains(&job.name);
        errors.all(|error| error.needs_mgcb() || may_try && !BEYOND_MGCB.contains(&error.code()))
    }

    /// Refuses a file of MGCB's that is broken, or that it made for another runtime than the game's.
    pub(super) fn check_loadable(&self, file: &[u8]) -> Result<()> {
        let runtime = self.resolved.target.runtime_description();
        let container = Container::open(file)?;
        let readers = container.readers().unwrap_or_default();
        let is_read_by = |reader: &str| {
            let class = readers.first().and_then(|first| first.name.split(',').next());
            class.and_then(|class| class.strip_prefix("Microsoft.Xna.Framework.Content.")) == Some(reader)
        };
        let lacked = if !runtime.platform_letters.contains(&container.target.platform.letter()) {
            Some(format!("content for {}", container.target.platform))
        } else if readers.iter().any(|reader| reader.name.contains("Content.Pipeline.Graphics.MaterialContent")) {
            Some("a model whose material is of a type that only MGCB has".to_owned())
        } else if is_read_by("Texture2DReader") {
            let format = xnb::from_bytes::<Texture2D>(file).ok().map(|texture| texture.format);
            format
                .filter(|&format| !runtime.has_surface_format(format))
                .map(|format| format!("a texture in {format:?}"))
        } else if is_read_by("SoundEffectReader") && !runtime.plays_ima_adpcm {
            let is_ima = xnb::from_bytes::<SoundEffect>(file).is_ok_and(|it| it.format.tag == WaveFormat::IMA_ADPCM);
            is_ima.then(|| "a sound in IMA ADPCM".to_owned())
        } else if is_read_by("EffectReader") {
            let format = xnb::from_bytes::<Effect>(file).ok().map(|effect| effect.format());
            format
                .filter(|&format| !loads_effect(runtime.effects, format))
                .map(|format| format!("an effect for {format}"))
        } else {
            None
        };
        match lacked {
            Some(what) => Err(Diagnostic::error(format!("it made {what}, which {} cannot load", runtime.name))),
            None => Ok(()),
        }
    }
}

fn loads_effect(runtime: EffectFormat, effect: assets::EffectFormat) -> bool {
    match (runtime, effect) {
        (EffectFormat::Mgfx { loads, .. }, assets::EffectFormat::Mgfx { version, .. }) => loads.contains(&version),
        (EffectFormat::Direct3D9 | EffectFormat::Xna4, assets::EffectFormat::Mgfx { .. }) => false,
        _ => true,
    }
}
