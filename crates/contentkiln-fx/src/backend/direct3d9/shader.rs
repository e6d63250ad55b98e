//! One shader: its registers, its preshader and its tokens.

use std::collections::BTreeMap;

use super::constant_table::{self, Constant};
use super::preshader::Preshader;
use crate::Target;
use crate::backend::Compilation;
use crate::backend::model3::{self, Bindings, Profile, Version};
use crate::backend::registers::{self, Sampler};
use crate::check::tree::Entry;
use crate::diagnostic::{Result, Span};
use crate::ir::{Liveness, Lod, Op, Operand, Shader, Stage, Step, Value};

const MAX_VERTEX_SAMPLERS: usize = 4;

pub(super) struct Compiled {
    pub version: Version,
    pub tokens: Vec<u32>,
    pub samplers: Vec<Sampler>,
}

pub(super) fn compile(
    compilation: &mut Compilation,
    entry: &Entry,
    shader: &Shader,
    profile: Profile,
) -> Result<Compiled> {
    let (mut shader, mut changed_reads) = (shader.clone(), Vec::new());
    model3::prepare(&mut shader, profile);
    if compilation.options.target == Target::Xna {
        let Shader { body, values, .. } = &mut shader;
        read_top_level_in_loops(body, values, false, &mut changed_reads)?;
    }
    let mut lighter = shader.clone();
    let compiled = match Preshader::extract(&mut lighter, &compilation.program.globals) {
        // Its results take constant registers, of which there may be too few.
        Some(preshader) => assemble(compilation, entry, &lighter, Some(preshader), profile)
            .or_else(|problem| assemble(compilation, entry, &shader, None, profile).map_err(|_| problem)),
        None => assemble(compilation, entry, &shader, None, profile),
    }?;
    for span in changed_reads {
        let problem =
            span.problem("Direct3D 9 cannot choose a mipmap in a loop of unknown length, so this reads the largest");
        compilation
            .report
            .warn("effect-technique-limited", problem.hint("use `tex2Dlod`, or give the loop a constant length"));
    }
    Ok(compiled)
}

fn read_top_level_in_loops(
    steps: &[Step],
    values: &mut [Value],
    is_in_loop: bool,
    changed: &mut Vec<Span>,
) -> Result<()> {
    for step in steps {
        match step {
            Step::Define(id) if is_in_loop && values[*id as usize].op.needs_derivatives() => {
                let value = &mut values[*id as usize];
                let Op::Sample(texture, _, offset) = value.op else {
                    return Err(value
                        .span
                        .unsupported("Direct3D 9 cannot take derivatives in a loop of unknown length"));
                };
                value.op = Op::Sample(texture, Lod::Explicit, offset);
                value.operands.resize(2, vec![Operand::ZERO]);
                changed.push(value.span);
            }
            Step::Define(_) => {}
            Step::Branch { arms, .. } => {
                arms.iter().try_for_each(|arm| read_top_level_in_loops(arm, values, is_in_loop, changed))?
            }
            Step::Loop { body, .. } => read_top_level_in_loops(body, values, true, changed)?,
        }
    }
    Ok(())
}

fn assemble(
    compilation: &Compilation,
    entry: &Entry,
    shader: &Shader,
    preshader: Option<Preshader>,
    profile: Profile,
) -> Result<Compiled> {
    let (globals, live) = (&compilation.program.globals[..], Liveness::of(shader));
    let samplers = registers::samplers(compilation.program, shader, &live)?;
    if let Some(last) = samplers.last().filter(|last| shader.stage == Stage::Vertex && last.slot >= MAX_VERTEX_SAMPLERS)
    {
        return Err(last
            .used
            .span
            .problem(format!("a vertex shader has only the samplers s0 to s{}", MAX_VERTEX_SAMPLERS - 1)));
    }

    // The runtime finds each parameter through the table, so `register(c…)` need not be followed.
    let (mut constants, mut starts, mut next) = (Vec::new(), BTreeMap::new(), 0);
    for (&global, used) in live.uniforms.range(..globals.len()) {
        let count = registers::in_use(&globals[global].ty, used).last().map_or(0, |last| last + 1);
        constants.push(Constant::numbers(&globals[global], next, count));
        starts.insert(global, next);
        next += count;
    }
    constants.extend(samplers.iter().map(|sampler| Constant::sampler(globals, sampler)));
    let uniform = |global: usize, component: usize| match starts.get(&global) {
        Some(start) => {
            let (register, position) = registers::locate(&globals[global].ty, component);
            (start + register, position)
        }
        None => (next + component / 4, component % 4),
    };
    let sampler =
        |texture: usize| samplers.iter().find(|sampler| sampler.texture == texture).map_or(0, |sampler| sampler.slot);
    let registers = next + preshader.as_ref().map_or(0, Preshader::registers);
    let bindings = Bindings { globals, uniform: &uniform, registers, sampler: &sampler };
    let mut tokens = model3::compile(shader, profile, &bindings, entry.profile.span)?;

    let name = profile.to_string();
    let mut comments = vec![constant_table::comment(constants, profile.token(), name.trim_matches('`'))];
    comments.extend(preshader.map(|preshader| preshader.comment(next)));
    let comments: Option<Vec<_>> = comments.into_iter().collect();
    let too_large = || entry.profile.span.unsupported("the tables of this shader are too large for Direct3D 9");
    tokens.splice(1..1, comments.ok_or_else(too_large)?.into_iter().rev().flatten());
    Ok(Compiled { version: profile.version, tokens, samplers })
}
