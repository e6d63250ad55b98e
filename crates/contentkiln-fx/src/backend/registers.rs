//! Which registers globals get: the one that `register` asks for, and otherwise the first that is free.

use std::collections::BTreeSet;

use crate::check::tree::{Global, Program};
use crate::diagnostic::Result;
use crate::ir::{Liveness, Shader, Stage, TextureUse};
use crate::types::{Shape, Type};

pub(crate) const MAX_SAMPLERS: usize = 16;

/// A slot that holds both a sampler and its texture, as before shader model 4.
pub(crate) struct Sampler {
    /// An index into [`Shader::textures`], and what lies there.
    pub texture: usize,
    pub used: TextureUse,
    pub slot: usize,
}

/// In the order of their slots.
pub(crate) fn samplers(program: &Program, shader: &Shader, live: &Liveness) -> Result<Vec<Sampler>> {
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
        samplers.push(Sampler { texture, used, slot });
    }
    samplers.sort_by_key(|sampler| sampler.slot);
    Ok(samplers)
}

/// The number in `register(s1)`, if the global has one of that kind for this stage.
pub(crate) fn requested(declared: &Global, stage: Stage, kind: char) -> Option<usize> {
    let mut for_stage =
        declared.bindings.registers.iter().filter(|register| {
            register.profile.as_ref().is_none_or(|profile| profile.text.starts_with(stage.prefix()))
        });
    for_stage.rfind(|register| register.kind == kind).map(|register| register.index)
}

/// Ranges of registers as starts and ends, in order.
pub(crate) struct Taken(BTreeSet<(usize, usize)>);

impl Taken {
    /// `register` reserves its place even in a shader that does not use the variable.
    pub(crate) fn reserved(program: &Program, stage: Stage, kind: char, size: impl Fn(&Global) -> usize) -> Self {
        let range = |declared| requested(declared, stage, kind).map(|start| (start, start + size(declared)));
        Self(program.globals.iter().filter_map(range).collect())
    }

    /// Whether this single register was free.
    pub(crate) fn take(&mut self, register: usize) -> bool {
        self.0.insert((register, register + 1))
    }

    pub(crate) fn first_fit(&mut self, size: usize) -> usize {
        let start = self.0.iter().fold(0, |free, &(start, end)| if start < free + size { free.max(end) } else { free });
        self.0.insert((start, start + size));
        start
    }
}

/// The register of a component, counted from the variable's first, and its position there. Each vector, and each
/// column of a matrix, starts a register.
pub(crate) fn locate(ty: &Type, component: usize) -> (usize, usize) {
    let size = ty.innermost().size();
    let (start, within) = (component / size * stride(ty), component % size);
    match ty.innermost() {
        Type::Numeric(_, Shape::Matrix(_, columns)) => (start + within % columns, within / columns),
        _ => (start, within),
    }
}

/// The registers of one element.
pub(crate) fn stride(ty: &Type) -> usize {
    if let Type::Numeric(_, Shape::Matrix(_, columns)) = ty.innermost() { *columns } else { 1 }
}

/// The registers of a variable, counted from its first, that hold these components. `None` stands for all.
pub(crate) fn in_use(ty: &Type, components: &Option<BTreeSet<usize>>) -> BTreeSet<usize> {
    match components {
        Some(components) => components.iter().map(|&component| locate(ty, component).0).collect(),
        None => (0..=locate(ty, ty.size() - 1).0).collect(),
    }
}
