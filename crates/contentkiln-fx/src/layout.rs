//! Where a shader's uniforms and samplers go.
//!
//! Games reach parameters by position and textures by slot, so both follow what Microsoft's compiler and
//! `mgfxc` arrive at.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::check::tree::{Global, Program};
use crate::diagnostic::Result;
use crate::ir::{Liveness, Shader, Stage, TextureUse};
use crate::types::{Scalar, Shape, Type};

const MAX_SAMPLERS: usize = 16;
/// MGFX holds the size of a buffer as a signed 16-bit number of bytes.
const MAX_REGISTERS: usize = i16::MAX as usize / 16;

pub(crate) struct Layout {
    stage: Stage,
    /// In the order of their registers.
    pub uniforms: Vec<Uniform>,
    pub registers: usize,
    /// In the order of their slots.
    pub samplers: Vec<Sampler>,
}

/// A number, a vector, a matrix, or an array of one of them. Each vector or column takes a register.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Uniform {
    pub global: usize,
    pub scalar: Scalar,
    pub shape: Shape,
    pub length: usize,
    /// The columns that the parameter keeps.
    pub columns: usize,
    pub register: usize,
}

pub(crate) struct Sampler {
    /// An index into [`Shader::textures`], and what lies there.
    pub texture: usize,
    pub used: TextureUse,
    pub slot: usize,
    pub name: String,
}

impl Uniform {
    fn new(global: usize, declared: &Global) -> Option<Self> {
        let &Type::Numeric(scalar, shape) = declared.ty.innermost() else { return None };
        let (length, (_, columns)) = (declared.ty.size() / shape.size(), shape.rows_and_columns());
        Some(Self { global, scalar, shape, length, columns, register: 0 })
    }

    /// Registers for each element.
    pub(crate) fn stride(&self) -> usize {
        if let Shape::Matrix(..) = self.shape { self.columns } else { 1 }
    }

    /// The register of a component, and its position there.
    pub(crate) fn locate(&self, component: usize) -> (usize, usize) {
        let (element, within) = (component / self.shape.size(), component % self.shape.size());
        let start = self.register + element * self.stride();
        if let Shape::Matrix(_, columns) = self.shape {
            (start + within % columns, within / columns)
        } else {
            (start, within)
        }
    }

    /// Registers up to the last that a shader reads.
    fn extent(&self, used: &Option<BTreeSet<usize>>) -> usize {
        let last = used.iter().flatten().map(|&component| self.locate(component).0 - self.register).max();
        last.map_or(self.length * self.stride(), |last| last + 1)
    }
}

/// The uniforms that any shader reads, by global. A matrix may lose the last columns if none reads them.
pub(crate) fn uniforms<'a>(
    program: &Program,
    shaders: impl Iterator<Item = &'a Liveness>,
    keeps_columns: bool,
) -> BTreeMap<usize, Uniform> {
    let mut uniforms: BTreeMap<usize, Uniform> = BTreeMap::new();
    for (&global, used) in shaders.flat_map(|live| &live.uniforms) {
        let mut uniform = Uniform::new(global, &program.globals[global]).expect("the checker splits other parameters");
        if let (Shape::Matrix(rows, columns), 1, false) = (uniform.shape, uniform.length, keeps_columns) {
            // `EffectParameter.SetValue` silently skips a matrix of one column, and up to 3.8.1 a `float4x2`.
            let fewest = if rows == 4 { 3 } else { 2 };
            uniform.columns = uniform.extent(used).max(fewest).min(columns);
        }
        let kept = uniforms.entry(global).or_insert(uniform);
        kept.columns = kept.columns.max(uniform.columns);
    }
    uniforms
}

impl Layout {
    pub(crate) fn new(
        program: &Program,
        shader: &Shader,
        live: &Liveness,
        all: &BTreeMap<usize, Uniform>,
    ) -> Result<Self> {
        let stage = shader.stage;
        let mut layout = Self { stage, uniforms: Vec::new(), registers: 0, samplers: samplers(program, shader, live)? };

        // Microsoft's compiler honours `register`, then fits the rest in, largest first.
        let mut taken = Taken::reserved(program, stage, 'c', |declared| {
            Uniform::new(0, declared).map_or(1, |uniform| uniform.extent(&None))
        });
        let mut by_size: Vec<_> =
            live.uniforms.iter().map(|(global, used)| (all[global], all[global].extent(used))).collect();
        by_size.sort_by_key(|(_, extent)| Reverse(*extent));
        for (uniform, extent) in by_size {
            let register =
                requested(&program.globals[uniform.global], stage, 'c').unwrap_or_else(|| taken.first_fit(extent));
            layout.uniforms.push(Uniform { register, ..uniform });
        }

        // `mgfxc` puts arrays first and closes the gaps.
        layout.uniforms.sort_by_key(|uniform| (uniform.length == 1, uniform.register));
        for uniform in &mut layout.uniforms {
            uniform.register = layout.registers;
            layout.registers += uniform.length * uniform.stride();
            if layout.registers > MAX_REGISTERS {
                let name = &program.globals[uniform.global].name;
                return Err(name.span.problem(format!(
                    "with `{name}`, one shader's parameters exceed the {MAX_REGISTERS} vectors that MonoGame can load"
                )));
            }
        }
        Ok(layout)
    }

    pub(crate) fn buffer_name(&self) -> &'static str {
        if self.stage == Stage::Vertex { "vs_uniforms_vec4" } else { "ps_uniforms_vec4" }
    }

    pub(crate) fn uniform(&self, global: usize) -> &Uniform {
        self.uniforms.iter().find(|uniform| uniform.global == global).expect("every uniform in use is laid out")
    }
}

fn samplers(program: &Program, shader: &Shader, live: &Liveness) -> Result<Vec<Sampler>> {
    let mut taken = Taken::reserved(program, shader.stage, 's', |_| 1);
    let mut order: Vec<_> = live.textures.iter().map(|&texture| (texture, shader.textures[texture])).collect();
    order.sort_by_key(|(_, used)| (used.sampler, used.texture));
    let mut samplers: Vec<Sampler> = Vec::new();
    for (texture, used) in order {
        let declared = &program.globals[used.sampler];
        let earlier = samplers.last().filter(|earlier| earlier.used.sampler == used.sampler);
        if earlier.is_some_and(|earlier| earlier.used.texture == used.texture) {
            return Err(used.span.problem(format!("`{}` is read as two kinds of texture", declared.name)));
        }
        let slot =
            requested(declared, shader.stage, 's').filter(|_| earlier.is_none()).unwrap_or_else(|| taken.first_fit(1));
        if slot >= MAX_SAMPLERS {
            return Err(declared
                .name
                .span
                .problem(format!("a shader has only the samplers s0 to s{}", MAX_SAMPLERS - 1)));
        }
        if samplers.iter().any(|other| other.slot == slot) {
            return Err(declared.name.span.problem(format!("one shader uses two samplers in register s{slot}")));
        }
        samplers.push(Sampler { texture, used, slot, name: format!("{}_s{slot}", shader.stage.prefix()) });
    }
    samplers.sort_by_key(|sampler| sampler.slot);
    Ok(samplers)
}

/// The number in `register(s1)`, if the global has one of that kind for this stage.
fn requested(declared: &Global, stage: Stage, kind: char) -> Option<usize> {
    let mut for_stage = declared
        .registers
        .iter()
        .filter(|register| register.profile.as_ref().is_none_or(|profile| profile.text.starts_with(stage.prefix())));
    for_stage.rfind(|register| register.kind == kind).map(|register| register.index)
}

/// Ranges of registers as starts and ends, in order.
struct Taken(BTreeSet<(usize, usize)>);

impl Taken {
    /// `register` reserves its place even in a shader that does not use the variable.
    fn reserved(program: &Program, stage: Stage, kind: char, size: impl Fn(&Global) -> usize) -> Self {
        let range = |declared| requested(declared, stage, kind).map(|start| (start, start + size(declared)));
        Self(program.globals.iter().filter_map(range).collect())
    }

    fn first_fit(&mut self, size: usize) -> usize {
        let start = self.0.iter().fold(0, |free, &(start, end)| if start < free + size { free.max(end) } else { free });
        self.0.insert((start, start + size));
        start
    }
}
