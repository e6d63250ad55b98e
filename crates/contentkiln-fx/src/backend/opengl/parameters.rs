//! The parameters that a game sees, under `mgfxc`'s names and in its order.

use std::collections::HashMap;

use super::Compiled;
use super::layout::Uniform;
use crate::backend::Compilation;
use crate::backend::mgfx::{self, Buffer, Effect, Numbers, Sampler, SamplerState};
use crate::diagnostic::Result;
use crate::ir::TextureUse;

pub(super) fn gather<'a>(compilation: &mut Compilation<'a>, shaders: Vec<Compiled>) -> Result<Effect<'a>> {
    let (program, mut effect, mut positions) = (compilation.program, Effect::default(), HashMap::new());
    for &Uniform { global, scalar, shape, length, columns, .. } in
        shaders.iter().flat_map(|shader| &shader.layout.uniforms)
    {
        if *positions.entry(global).or_insert(effect.numbers.len()) == effect.numbers.len() {
            let (name, length) = (&program.globals[global].name, Some(length).filter(|length| *length > 1));
            let value = mgfx::dropped_default(compilation, &program.globals[global])?;
            effect.numbers.push(Numbers { name, scalar, shape, columns, length, value });
        }
    }
    for (entry, Compiled { layout, code, attributes }) in program.entries.iter().zip(shaders) {
        let (mut buffers, mut samplers) = (Vec::new(), Vec::new());
        if layout.registers > 0 {
            let members =
                layout.uniforms.iter().map(|uniform| (positions[&uniform.global], 16 * uniform.register)).collect();
            buffers.push(effect.buffer(Buffer { name: layout.buffer_name(), registers: layout.registers, members }));
        }
        for sampler in &layout.samplers {
            let ((parameter, state), dimension) =
                (texture_parameter(compilation, &sampler.used), sampler.used.dimension);
            let (name, texture) = (layout.sampler_name(sampler), effect.texture(parameter, dimension));
            samplers.push(Sampler {
                name,
                dimension,
                texture_slot: sampler.slot,
                sampler_slot: sampler.slot,
                state,
                texture,
            });
        }
        effect.shaders.push(mgfx::Shader { entry, code: code.into_bytes(), samplers, buffers, attributes });
    }
    Ok(effect)
}

fn texture_parameter(compilation: &mut Compilation, used: &TextureUse) -> (String, Option<SamplerState>) {
    let Compilation { program, options, report, .. } = compilation;
    let sampler = &program.globals[used.sampler];
    let state = SamplerState::of(&sampler.states, report);
    match used.texture.map(|texture| &program.globals[texture].name) {
        None => (sampler.texture.as_ref().unwrap_or(&sampler.name).text.to_string(), state),
        Some(texture) if options.plain_texture_names => (texture.text.to_string(), state),
        Some(texture) => {
            if state.is_some() {
                let message =
                    format!("as in MGCB, the states of `{}` are lost where it is used with `Sample`", sampler.name);
                let hint = "use `tex2D`, or set `PlainTextureNames` to true";
                report.warn("effect-sampler-states", sampler.name.span.problem(message).hint(hint));
            }
            (format!("{}+{}", sampler.name.text, texture.text), None)
        }
    }
}
