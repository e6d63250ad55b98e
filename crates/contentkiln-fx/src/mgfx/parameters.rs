//! The parameters that a game sees, under `mgfxc`'s names and in its order: numbers first, then textures.

use super::CompiledShader;
use crate::Options;
use crate::check::tree::{Global, Program};
use crate::diagnostic::{Report, Result};
use crate::ir::TextureUse;
use crate::layout::{Layout, Uniform};
use crate::lower::default_value;
use crate::states::SamplerState;
use crate::types::Dimension;

/// Shaders refer to buffers and to texture parameters by one byte.
const MAX_INDEX: usize = 255;

#[derive(Default)]
pub(super) struct Parameters<'a> {
    /// Each with its first value, in the order of its components.
    pub numbers: Vec<(Uniform, Vec<f32>)>,
    pub textures: Vec<(String, Dimension)>,
    /// One for all shaders that have the same uniforms.
    pub buffers: Vec<&'a Layout>,
    pub shaders: Vec<Bindings<'a>>,
}

pub(super) struct Bindings<'a> {
    pub buffer: Option<usize>,
    /// For each sampler, its parameter and its state.
    pub samplers: Vec<(usize, Option<&'a SamplerState>)>,
}

impl<'a> Parameters<'a> {
    pub(super) fn gather(
        program: &'a Program,
        shaders: &'a [CompiledShader],
        options: &Options,
        work_left: &mut usize,
        report: &mut Report,
    ) -> Result<Self> {
        let mut parameters = Self::default();
        for uniform in shaders.iter().flat_map(|shader| &shader.layout.uniforms) {
            if parameters.position(uniform).is_none() {
                let value = first_value(program, &program.globals[uniform.global], options, work_left, report)?;
                parameters.numbers.push((*uniform, value));
            }
        }
        for (entry, CompiledShader { layout, .. }) in program.entries.iter().zip(shaders) {
            let buffer = (layout.registers > 0).then(|| parameters.buffer(layout));
            let samplers = layout.samplers.iter().map(|sampler| {
                let (name, state) = texture_parameter(program, &sampler.used, options, report);
                (parameters.texture(name, sampler.used.dimension), state)
            });
            let samplers: Vec<_> = samplers.collect();
            if samplers.iter().map(|(parameter, _)| *parameter).chain(buffer).any(|index| index > MAX_INDEX) {
                let message = format!("an effect can refer to at most {} parameters and sets of them", MAX_INDEX + 1);
                return Err(entry.profile.span.problem(message).hint("split the effect in two"));
            }
            parameters.shaders.push(Bindings { buffer, samplers });
        }
        Ok(parameters)
    }

    pub(super) fn position(&self, uniform: &Uniform) -> Option<usize> {
        self.numbers.iter().position(|(known, _)| known.global == uniform.global)
    }

    fn buffer(&mut self, layout: &'a Layout) -> usize {
        let is_same =
            |other: &&Layout| other.buffer_name() == layout.buffer_name() && other.uniforms == layout.uniforms;
        self.buffers.iter().position(is_same).unwrap_or_else(|| {
            self.buffers.push(layout);
            self.buffers.len() - 1
        })
    }

    fn texture(&mut self, name: String, dimension: Dimension) -> usize {
        let position = self.textures.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            self.textures.push((name, dimension));
            self.textures.len() - 1
        });
        self.numbers.len() + position
    }
}

fn first_value(
    program: &Program,
    global: &Global,
    options: &Options,
    work_left: &mut usize,
    report: &mut Report,
) -> Result<Vec<f32>> {
    let (name, zeros) = (&global.name, vec![0.0; global.ty.size()]);
    let Some(initializer) = &global.initializer else { return Ok(zeros) };
    let value = default_value(program, initializer, work_left)?;
    if options.keep_default_values {
        return value.ok_or_else(|| name.span.problem(format!("the default value of `{name}` is not a constant")));
    }
    if value.as_ref() != Some(&zeros) {
        let problem = name.span.problem(format!("as in MGCB, `{name}` starts at zero, not at its default value"));
        report.warn(
            "effect-default-value",
            problem.hint("set it in the game, make it `static const`, or set `KeepDefaultValues` to true"),
        );
    }
    Ok(zeros)
}

fn texture_parameter<'a>(
    program: &'a Program,
    used: &TextureUse,
    options: &Options,
    report: &mut Report,
) -> (String, Option<&'a SamplerState>) {
    let sampler = &program.globals[used.sampler];
    match used.texture.map(|texture| &program.globals[texture].name) {
        None => (sampler.texture.as_ref().unwrap_or(&sampler.name).text.to_string(), sampler.state.as_ref()),
        Some(texture) if options.plain_texture_names => (texture.text.to_string(), sampler.state.as_ref()),
        Some(texture) => {
            if sampler.state.is_some() {
                let message =
                    format!("as in MGCB, the states of `{}` are lost where it is used with `Sample`", sampler.name);
                let hint = "use `tex2D`, or set `PlainTextureNames` to true";
                report.warn("effect-sampler-states", sampler.name.span.problem(message).hint(hint));
            }
            (format!("{}+{}", sampler.name.text, texture.text), None)
        }
    }
}
