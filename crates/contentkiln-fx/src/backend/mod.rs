//! The targets. Each is a folder with a [`Backend`], and the other modules here hold what several of them share.

mod direct3d11;
mod direct3d9;
mod link;
mod machine;
mod mgfx;
mod model3;
mod opengl;
mod registers;
mod settings;

use contentkiln_support::MemoryBudget;

use crate::capabilities::Capabilities;
use crate::check::tree::{Entry, Global, Model, Program};
use crate::diagnostic::{Report, Result};
use crate::ir::{self, Liveness, Shader, Stage};
use crate::syntax::ast::Interpolation;
use crate::{Options, Target, lower};

pub(crate) trait Backend {
    /// What the target's usual compiler defines, between semicolons.
    fn macros(&self) -> &'static str;

    /// Lowers each entry with the target's [`Capabilities`], lays out the parameters, and writes the effect.
    /// `None` if there are errors, which are then in the report.
    fn build(&self, compilation: &mut Compilation) -> Option<Vec<u8>>;
}

pub(crate) fn of(target: Target) -> &'static dyn Backend {
    match target {
        Target::OpenGl | Target::OpenGlEs => &opengl::OpenGl,
        Target::DirectX11 => &direct3d11::Direct3D11,
        Target::Fna | Target::Xna => &direct3d9::Direct3D9,
    }
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Bytes as words, with zeros to fill the last.
fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks(4).map(|chunk| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
}

/// What a back end works with.
pub(crate) struct Compilation<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub report: &'a mut Report,
    pub budget: MemoryBudget,
    /// The back end lists here the names that a game can set.
    pub parameters: Vec<String>,
}

impl Compilation<'_> {
    /// The shader of an entry, which may still hold what the target cannot compute.
    pub(crate) fn lower(&mut self, entry: &Entry, capabilities: Capabilities) -> Result<Shader> {
        let mut shader = lower::lower(self.program, entry, capabilities, &mut self.budget)?;
        if !capabilities.has_model_4 {
            ir::integers_as_floats(&mut shader);
        }
        Ok(shader)
    }

    /// The shader of each entry, checked against the capabilities and linked to the others of its passes.
    fn lower_all(&mut self, capabilities: impl Fn(&Entry) -> Capabilities) -> Option<Vec<Shader>> {
        let (program, mut shaders) = (self.program, Vec::new());
        for entry in &program.entries {
            let lowered = self.lower(entry, capabilities(entry));
            let Some(shader) = self.report.recover(lowered) else { continue };
            let live = Liveness::of(&shader);
            capabilities(entry).check(&shader, &live).into_iter().for_each(|problem| self.report.error(problem));
            if self.report.is_full() {
                return None;
            }
            if !capabilities(entry).has_model_4 {
                self.warn_of_model_4(entry, &shader, &live);
            }
            shaders.push(shader);
        }
        if self.report.has_errors() {
            return None;
        }
        link::link(program, &mut shaders, self.report);
        Some(shaders)
    }

    /// The same entry with other capabilities, and with the outputs that linking gave `linked`.
    fn lower_again(&mut self, entry: &Entry, linked: &Shader, capabilities: Capabilities) -> Result<Shader> {
        let mut shader = self.lower(entry, capabilities)?;
        link::copy_outputs(linked, &mut shader);
        capabilities.check(&shader, &Liveness::of(&shader)).into_iter().next().map_or(Ok(shader), Err)
    }

    fn warn_of_model_4(&mut self, entry: &Entry, shader: &Shader, live: &Liveness) {
        if entry.model >= Model::Four {
            let message = format!("`{}` is compiled as shader model 3, in which integers are floats", entry.profile);
            self.report.warn("effect-shader-model", entry.profile.span.problem(message));
        }
        for input in live.inputs.keys().map(|&index| &shader.inputs[index]).filter(|_| shader.stage == Stage::Pixel) {
            let word = match input.interpolation {
                Interpolation::Perspective => continue,
                Interpolation::NoPerspective => "noperspective",
                Interpolation::Constant => "nointerpolation",
            };
            let problem = input.span.problem(format!("`{word}` has no effect before shader model 4"));
            self.report.warn("effect-shader-model", problem);
        }
    }

    /// The numbers that the source starts a parameter at, or `None` if they depend on other parameters.
    fn default_value(&mut self, global: &Global) -> Result<Option<Vec<f64>>> {
        match &global.initializer {
            Some(initializer) => lower::default_value(self.program, initializer, &mut self.budget),
            None => Ok(Some(vec![0.0; global.ty.size()])),
        }
    }

    /// Like [`Self::default_value`], for a parameter that must have one.
    fn constant_default(&mut self, global: &Global) -> Result<Vec<f64>> {
        let name = &global.name;
        self.default_value(global)?
            .ok_or_else(|| name.span.problem(format!("the default value of `{name}` is not a constant")))
    }
}
