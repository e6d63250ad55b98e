//! Where a shader's uniforms and samplers go.
//!
//! Games reach parameters by position and textures by slot, so both follow what Microsoft's compiler and
//! `mgfxc` arrive at.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::backend::mgfx::MAX_REGISTERS;
use crate::backend::registers::{Sampler, Taken, requested, samplers};
use crate::check::tree::{Global, Program};
use crate::diagnostic::Result;
use crate::ir::{Liveness, Shader, Stage};
use crate::types::{Scalar, Shape, Type};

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

    pub(crate) fn sampler_name(&self, sampler: &Sampler) -> String {
        format!("{}_s{}", self.stage.prefix(), sampler.slot)
    }

    pub(crate) fn uniform(&self, global: usize) -> &Uniform {
        self.uniforms.iter().find(|uniform| uniform.global == global).expect("every uniform in use is laid out")
    }
}
