//! The bytes of MGFX 8 to 11, in the order in which MonoGame reads them.

use super::states::{Blend, DepthStencil, Rasterizer, SamplerState};
use super::{Effect, Numbers, Pass, Shader, Technique};
use crate::Version;
use crate::check::tree::Program;
use crate::ir::Stage;
use crate::types::{Dimension, Scalar, Shape};

const MAGIC: &[u8] = b"MGFX";
const OPENGL_PROFILE: u8 = 0;
const REGISTER_BYTES: usize = 16;
const OBJECT_CLASS: u8 = 3;
const NO_ANNOTATIONS: usize = 0;

pub(super) fn effect(
    effect: &Effect,
    techniques: &[Technique],
    program: &Program,
    version: Version,
    file: &str,
) -> Vec<u8> {
    let mut out = Output { bytes: Vec::new(), version, has_integers: effect.profile != OPENGL_PROFILE };
    out.count(effect.buffers.len());
    for buffer in &effect.buffers {
        out.text(buffer.name).offset(buffer.registers * REGISTER_BYTES).count(buffer.members.len());
        for &(parameter, offset) in &buffer.members {
            out.count(parameter).offset(offset);
        }
    }

    out.count(effect.shaders.len());
    for shader in &effect.shaders {
        out.flag(shader.entry.stage == Stage::Vertex);
        if version == Version::Eleven {
            out.text(file).text(&program.functions[shader.entry.function].name.text);
        }
        out.shader(shader, effect.numbers.len());
    }

    out.parameter_count(effect.numbers.len() + effect.textures.len());
    for numbers in &effect.numbers {
        out.numbers(&numbers.name.text, numbers, numbers.length, &numbers.value);
    }
    for (name, dimension) in &effect.textures {
        let kind = match dimension {
            Dimension::D1 | Dimension::D2 | Dimension::D2Array => 7,
            Dimension::D3 => 8,
            Dimension::Cube => 9,
        };
        out.parameter(OBJECT_CLASS, kind, name, [0, 0]).parameter_count(0).parameter_count(0);
    }

    out.count(techniques.len());
    for technique in techniques {
        out.text(&technique.name.text).count(NO_ANNOTATIONS).count(technique.passes.len());
        technique.passes.iter().for_each(|pass| out.pass(pass));
    }
    let tail = if out.has_narrow_counts() { &[] } else { MAGIC };
    [MAGIC, &[version as u8, effect.profile], &key(&out.bytes).to_le_bytes(), &out.bytes, tail].concat()
}

/// The runtime keeps one copy of each effect, and tells them apart by this alone. It is FNV-1a.
fn key(body: &[u8]) -> u32 {
    body.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

struct Output {
    bytes: Vec<u8>,
    version: Version,
    /// If not, the runtime reads every parameter's value as floats.
    has_integers: bool,
}

impl Output {
    fn has_narrow_counts(&self) -> bool {
        matches!(self.version, Version::Eight | Version::Nine)
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    fn flag(&mut self, flag: bool) -> &mut Self {
        self.bytes(&[flag.into()])
    }

    fn int(&mut self, value: i32) -> &mut Self {
        self.bytes(&value.to_le_bytes())
    }

    fn float(&mut self, value: f32) -> &mut Self {
        self.bytes(&value.to_le_bytes())
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.index(Some(count))
    }

    /// Of the effect's parameters, or of one's elements or members.
    fn parameter_count(&mut self, count: usize) -> &mut Self {
        if self.version == Version::Nine { self.seven_bit(count) } else { self.count(count) }
    }

    fn index(&mut self, index: Option<usize>) -> &mut Self {
        let index = index.map_or(-1, |index| index as i32);
        if self.has_narrow_counts() { self.bytes(&[index as u8]) } else { self.int(index) }
    }

    fn offset(&mut self, bytes: usize) -> &mut Self {
        self.bytes(&(bytes as u16).to_le_bytes())
    }

    /// As .NET writes a length: seven bits at a time.
    fn seven_bit(&mut self, mut number: usize) -> &mut Self {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes(&[number as u8])
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.seven_bit(text.len()).bytes(text.as_bytes())
    }

    fn optional<T>(&mut self, value: Option<&T>, write: fn(&mut Self, &T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    fn shader(&mut self, Shader { code, samplers, buffers, attributes, .. }: &Shader, first_texture: usize) {
        self.int(code.len() as i32).bytes(code).bytes(&[samplers.len() as u8]);
        for sampler in samplers {
            let kind = match sampler.dimension {
                Dimension::D1 | Dimension::D2 | Dimension::D2Array => 0,
                Dimension::Cube => 1,
                Dimension::D3 => 2,
            };
            self.bytes(&[kind, sampler.texture_slot as u8, sampler.sampler_slot as u8]);
            self.optional(sampler.state.as_ref(), Self::sampler_state);
            self.text(&sampler.name).bytes(&[(first_texture + sampler.texture) as u8]);
        }
        self.bytes(&[buffers.len() as u8]);
        buffers.iter().for_each(|&buffer| _ = self.bytes(&[buffer as u8]));
        self.bytes(&[attributes.len() as u8]);
        for attribute in attributes {
            // The runtime asks OpenGL for the location, which follows as two bytes.
            self.text(&attribute.name).bytes(&[attribute.usage, attribute.index, 0, 0]);
        }
    }

    fn sampler_state(&mut self, state: &SamplerState) {
        let (max_level, bias) = state.mipmaps();
        self.bytes(&state.addresses).bytes(&state.border).bytes(&[state.filter()]);
        self.int(state.max_anisotropy).int(max_level).float(bias);
    }

    /// What comes before a parameter's elements and members. `mgfxc` keeps no semantics.
    fn parameter(&mut self, class: u8, kind: u8, name: &str, rows_and_columns: [u8; 2]) -> &mut Self {
        self.bytes(&[class, kind]).text(name).text("").count(NO_ANNOTATIONS).bytes(&rows_and_columns)
    }

    fn numbers(&mut self, name: &str, numbers: &Numbers, length: Option<usize>, value: &[f64]) {
        let class = match numbers.shape {
            Shape::Scalar => 0,
            Shape::Vector(_) => 1,
            Shape::Matrix(..) => 2,
        };
        let kind = match numbers.scalar {
            Scalar::Bool => 1,
            Scalar::Int | Scalar::Uint => 2,
            Scalar::Float => 3,
        };
        let (rows, declared_columns) = numbers.shape.rows_and_columns();
        self.parameter(class, kind, name, [rows as u8, numbers.columns as u8]).parameter_count(length.unwrap_or(0));
        if length.is_some() {
            value.chunks(numbers.shape.size()).for_each(|element| self.numbers("", numbers, None, element));
            self.parameter_count(0);
            return;
        }
        self.parameter_count(0);
        for column in 0..numbers.columns {
            for number in (0..rows).map(|row| value[row * declared_columns + column]) {
                if self.has_integers && numbers.scalar != Scalar::Float {
                    self.int(number as i64 as i32);
                } else {
                    self.float(number as f32);
                }
            }
        }
    }

    fn pass(&mut self, pass: &Pass) {
        self.text(&pass.name.text).count(NO_ANNOTATIONS).index(pass.shaders[0]).index(pass.shaders[1]);
        self.optional(pass.states.blend.as_ref(), Self::blend);
        self.optional(pass.states.depth_stencil.as_ref(), Self::depth_stencil);
        self.optional(pass.states.rasterizer.as_ref(), Self::rasterizer);
    }

    fn blend(&mut self, state: &Blend) {
        const WHITE: [u8; 4] = [255; 4];
        const ADD: u8 = 0;
        const OTHER_TARGETS: [u8; 3] = [15; 3];
        self.bytes(&[state.alpha_operation, Blend::for_alpha(state.destination), Blend::for_alpha(state.source)]);
        self.bytes(&WHITE).bytes(&[ADD, state.destination, state.source, state.channels]);
        self.bytes(&OTHER_TARGETS).int(i32::MAX);
    }

    fn depth_stencil(&mut self, state: &DepthStencil) {
        const BACK_FACES: [u8; 4] = [0; 4];
        const IS_TWO_SIDED: bool = false;
        self.bytes(&BACK_FACES).flag(state.tests_depth).bytes(&[state.depth_comparison]).flag(state.writes_depth);
        self.int(state.reference).bytes(&[state.on_depth_fail]).flag(state.tests_stencil);
        self.bytes(&[state.on_fail, state.stencil_comparison]).int(state.mask);
        self.bytes(&[state.on_pass]).int(state.write_mask).flag(IS_TWO_SIDED);
    }

    fn rasterizer(&mut self, state: &Rasterizer) {
        self.bytes(&[state.cull_mode]).float(state.depth_bias).bytes(&[state.fill_mode]);
        self.flag(state.multisamples).flag(state.scissors).float(state.slope_bias);
    }
}
