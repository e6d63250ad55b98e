//! The container: a pool of types, values and names; records that point into it; and the data of objects.
//!
//! XNA 4 puts a header before it, which tells for each pass what the pass changes of the device.

use super::parameters::{OBJECT_CLASS, shader_type};
use super::preshader;
use super::shader::Compiled;
use super::states::{self, PIXEL_SHADER, VERTEX_SHADER};
use crate::Target;
use crate::backend::registers::MAX_SAMPLERS;
use crate::backend::{Compilation, bytes, words};
use crate::check::tree::{Pass, PassShader};
use crate::diagnostic::Result;
use crate::ir::Stage;

const MAGIC: u32 = 0xFEFF_0901;
const XNA_MAGIC: u32 = 0xBCF0_0BCF;
const NONE: u32 = u32::MAX;

pub(super) struct Writer<'a, 'b> {
    pub compilation: &'a mut Compilation<'b>,
    pool: Vec<u32>,
    pub records: Vec<u32>,
    pub parameters: usize,
    pub shaders_and_samplers: usize,
    /// From object 1 on. Those without data get theirs from a resource.
    objects: Vec<Option<Vec<u8>>>,
    pub resources: Vec<Resource>,
    /// Two words for each pass.
    xna_header: Vec<u32>,
}

/// The data of a state.
pub(super) struct Resource {
    /// The technique, the pass or parameter, the element and the state.
    owner: [u32; 4],
    /// 0 for a shader, 1 for a parameter's name, 2 for a choice from an array.
    usage: u32,
    data: Vec<u8>,
}

impl Resource {
    /// For the first state of a sampler.
    pub(super) fn texture_name(parameter: usize, texture: &str) -> Self {
        Self { owner: [NONE, parameter as u32, 0, 0], usage: 1, data: format!("{texture}\0").into_bytes() }
    }
}

pub(super) fn write(compilation: &mut Compilation, shaders: &[Compiled]) -> Result<Vec<u8>> {
    let techniques = &compilation.program.techniques;
    let (records, parameters, shaders_and_samplers, objects, resources, xna_header) = Default::default();
    let mut writer = Writer {
        compilation,
        pool: vec![0],
        records,
        parameters,
        shaders_and_samplers,
        objects,
        resources,
        xna_header,
    };
    writer.parameters(shaders)?;
    for (index, technique) in (0..).zip(techniques) {
        let (name, annotations) = (writer.name(&technique.name.text), writer.annotations(&technique.annotations));
        writer.records.extend([name, annotations.len() as u32, technique.passes.len() as u32]);
        writer.records.extend(annotations.as_flattened());
        for (position, pass) in (0..).zip(&technique.passes) {
            writer.pass(pass, [index, position], shaders)?;
        }
    }

    let Writer { compilation, pool, records, parameters, shaders_and_samplers, objects, resources, xna_header } =
        writer;
    let mut effect = Vec::new();
    if compilation.options.target == Target::Xna {
        effect.extend([XNA_MAGIC, 8 + 4 * xna_header.len() as u32]);
        effect.extend(&xna_header);
    }
    effect.extend([MAGIC, 4 * pool.len() as u32]);
    effect.extend(pool);
    let passes = xna_header.len() / 2;
    effect.extend(
        [parameters, techniques.len(), passes + shaders_and_samplers, objects.len() + 1].map(|count| count as u32),
    );
    effect.extend(records);
    effect.extend([objects.iter().flatten().count() as u32, resources.len() as u32]);
    for (id, data) in (1..).zip(&objects).filter_map(|(id, data)| Some((id, data.as_ref()?))) {
        effect.extend([id, data.len() as u32].into_iter().chain(words(data)));
    }
    for Resource { owner, usage, data } in resources.iter().rev() {
        effect.extend(owner.iter().copied().chain([*usage, data.len() as u32]).chain(words(data)));
    }
    Ok(bytes(&effect))
}

/// The length in bytes, with a final zero, and then the text.
fn counted(text: &str) -> Vec<u32> {
    [text.len() as u32 + 1].into_iter().chain(words(format!("{text}\0").as_bytes())).collect()
}

impl Writer<'_, '_> {
    pub(super) fn runtime(&self) -> &'static str {
        if self.compilation.options.target == Target::Xna { "XNA" } else { "FNA" }
    }

    /// Gives its offset.
    pub(super) fn pooled(&mut self, data: &[u32]) -> u32 {
        self.pool.extend(data);
        4 * (self.pool.len() - data.len()) as u32
    }

    /// The pool starts with the empty text.
    pub(super) fn text(&mut self, text: &str) -> u32 {
        if text.is_empty() { 0 } else { self.pooled(&counted(text)) }
    }

    /// Of a technique or a pass. FNA reads the pool's empty text as null, and then crashes in `Effect.Clone`.
    fn name(&mut self, name: &str) -> u32 {
        self.pooled(&counted(name))
    }

    /// Gives its number.
    pub(super) fn object(&mut self, data: Option<Vec<u8>>) -> u32 {
        self.objects.push(data);
        self.objects.len() as u32
    }

    fn pass(&mut self, pass: &Pass, [technique, position]: [u32; 2], shaders: &[Compiled]) -> Result<()> {
        let globals = &self.compilation.program.globals;
        let (mut records, mut changed_states, mut changed_textures) = (Vec::new(), 0, 0);
        for setting in &pass.states {
            let state = states::of_pass(setting, self.runtime());
            if let Some((state, group)) = self.compilation.report.recover(state).flatten() {
                let [ty, value] = self.state_value(&state);
                records.push([state.operation, 0, ty, value]);
                changed_states |= group;
            }
        }
        for (stage, operation, shader) in
            [(Stage::Vertex, VERTEX_SHADER, &pass.vertex_shader), (Stage::Pixel, PIXEL_SHADER, &pass.pixel_shader)]
        {
            let Some(shader) = shader else { continue };
            let (usage, data) = match shader {
                PassShader::Fixed(entry) => (0, bytes(&shaders[*entry].tokens)),
                PassShader::Chosen { array, index, .. } => {
                    let problem = || {
                        index
                            .span
                            .unsupported("a shader can be chosen only by an `int` parameter, or by an element of one")
                    };
                    let mut name = counted(&array.text);
                    name[0] = name[0].next_multiple_of(4);
                    (2, bytes(&[name, preshader::choice(index, globals).ok_or_else(problem)?].concat()))
                }
            };
            self.resources.push(Resource { owner: [technique, position, NONE, records.len() as u32], usage, data });
            let object = self.object(None);
            let [ty, value] = self.typed([shader_type(stage), OBJECT_CLASS], "", "", &[0], &[object]);
            records.push([operation, 0, ty, value]);
            self.shaders_and_samplers += 1;

            for sampler in shader.entries().iter().flat_map(|&entry| &shaders[entry].samplers) {
                let (global, bit) = (
                    &globals[sampler.used.sampler],
                    sampler.slot + if stage == Stage::Vertex { MAX_SAMPLERS } else { 0 },
                );
                changed_states |= u32::from(!global.states.is_empty()) << (3 + bit);
                changed_textures |= u32::from(global.texture.is_some() || sampler.used.texture.is_some()) << bit;
            }
        }
        let (name, annotations) = (self.name(&pass.name.text), self.annotations(&pass.annotations));
        self.records.extend([name, annotations.len() as u32, records.len() as u32]);
        self.records.extend(annotations.as_flattened().iter().chain(records.as_flattened()));
        self.xna_header.extend([changed_states, changed_textures]);
        Ok(())
    }
}
