//! MonoGame's effect format, whatever the code inside: parameters, and the shaders and passes that refer to them.

mod capacity;
mod states;
mod write;

use self::states::PassStates;
pub(super) use self::states::SamplerState;
use super::Compilation;
use crate::check::tree::{self, Entry, Global, PassShader};
use crate::diagnostic::Result;
use crate::syntax::ast::Name;
use crate::types::{Dimension, Scalar, Shape};

/// A vertex element's position here is its number in MonoGame's `VertexElementUsage`.
#[rustfmt::skip]
pub(super) const VERTEX_USAGES: [&str; 13] = [
    "POSITION", "COLOR", "TEXCOORD", "NORMAL", "BINORMAL", "TANGENT", "BLENDINDICES", "BLENDWEIGHT", "DEPTH", "FOG",
    "PSIZE", "SAMPLE", "TESSFACTOR",
];
/// The size of a buffer is a signed 16-bit number of bytes.
pub(super) const MAX_REGISTERS: usize = i16::MAX as usize / 16;

#[derive(Default)]
pub(super) struct Effect<'a> {
    /// 0 for OpenGL and 1 for DirectX 11.
    pub profile: u8,
    pub buffers: Vec<Buffer>,
    pub shaders: Vec<Shader<'a>>,
    /// The parameters are these, and then the textures.
    pub numbers: Vec<Numbers<'a>>,
    pub textures: Vec<(String, Dimension)>,
}

#[derive(PartialEq)]
pub(super) struct Buffer {
    pub name: &'static str,
    pub registers: usize,
    /// Indices into [`Effect::numbers`], with their offsets in bytes.
    pub members: Vec<(usize, usize)>,
}

pub(super) struct Shader<'a> {
    pub entry: &'a Entry,
    pub code: Vec<u8>,
    pub samplers: Vec<Sampler>,
    pub buffers: Vec<usize>,
    pub attributes: Vec<Attribute>,
}

pub(super) struct Sampler {
    pub name: String,
    pub dimension: Dimension,
    pub texture_slot: usize,
    pub sampler_slot: usize,
    pub state: Option<SamplerState>,
    /// An index into [`Effect::textures`].
    pub texture: usize,
}

pub(super) struct Attribute {
    pub name: String,
    pub usage: u8,
    pub index: u8,
}

/// A scalar, a vector, a matrix, or an array of one of them.
pub(super) struct Numbers<'a> {
    pub name: &'a Name,
    pub scalar: Scalar,
    pub shape: Shape,
    /// The columns that it keeps.
    pub columns: usize,
    /// `None` unless it is an array.
    pub length: Option<usize>,
    /// Its first value, in the order of its components.
    pub value: Vec<f64>,
}

struct Technique<'a> {
    name: &'a Name,
    passes: Vec<Pass<'a>>,
}

struct Pass<'a> {
    name: &'a Name,
    /// Vertex and pixel, as indices into [`Effect::shaders`].
    shaders: [Option<usize>; 2],
    states: PassStates,
}

impl Effect<'_> {
    /// Shaders with equal buffers share one.
    pub(super) fn buffer(&mut self, buffer: Buffer) -> usize {
        self.buffers.iter().position(|known| *known == buffer).unwrap_or_else(|| {
            self.buffers.push(buffer);
            self.buffers.len() - 1
        })
    }

    pub(super) fn texture(&mut self, name: String, dimension: Dimension) -> usize {
        self.textures.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            self.textures.push((name, dimension));
            self.textures.len() - 1
        })
    }

    /// Adds the techniques and writes the effect. `shaders_of` turns a pass's two entries into indices of shaders.
    pub(super) fn finish(
        &self,
        compilation: &mut Compilation,
        shaders_of: impl Fn([Option<usize>; 2]) -> [Option<usize>; 2],
    ) -> Option<Vec<u8>> {
        let Compilation { program, options, report, parameters, .. } = compilation;
        parameters.extend(self.numbers.iter().map(|numbers| numbers.name.text.to_string()));
        parameters.extend(self.textures.iter().map(|(name, _)| name.clone()));
        let mut techniques = Vec::new();
        for tree::Technique { name, passes: written, .. } in &program.techniques {
            let mut passes = Vec::new();
            for tree::Pass { name, vertex_shader, pixel_shader, states, .. } in written {
                let states = PassStates::of(states, report);
                let entries = report.recover_all([vertex_shader, pixel_shader].map(fixed_entry))?;
                if entries == [None, None] {
                    let problem = name.span.problem("this pass compiles no shader, so it is left out, as MGCB does");
                    report.warn("effect-left-out", problem);
                } else {
                    passes.push(Pass { name, shaders: shaders_of([entries[0], entries[1]]), states });
                }
            }
            if !passes.is_empty() {
                techniques.push(Technique { name, passes });
            }
        }
        report.recover(capacity::check(self, &techniques, options.version));
        if report.has_errors() {
            return None;
        }
        Some(write::effect(self, &techniques, program, options.version, &report.file(0).file_name()))
    }
}

fn fixed_entry(shader: &Option<PassShader>) -> Result<Option<usize>> {
    match shader {
        None => Ok(None),
        Some(PassShader::Fixed(entry)) => Ok(Some(*entry)),
        Some(PassShader::Chosen { index, .. }) => {
            let problem = index.span.unsupported("MonoGame's passes cannot choose a shader by a parameter");
            Err(problem.hint("write one technique for each choice"))
        }
    }
}

/// What a parameter starts at where `mgfxc` drops its default value.
pub(super) fn dropped_default(compilation: &mut Compilation, global: &Global) -> Result<Vec<f64>> {
    if compilation.options.keep_default_values {
        return compilation.constant_default(global);
    }
    let (name, zeros) = (&global.name, vec![0.0; global.ty.size()]);
    if compilation.default_value(global)?.as_ref() != Some(&zeros) {
        let problem = name.span.problem(format!("as in MGCB, `{name}` starts at zero, not at its default value"));
        let hint = "set it in the game, make it `static const`, or set `KeepDefaultValues` to true";
        compilation.report.warn("effect-default-value", problem.hint(hint));
    }
    Ok(zeros)
}
