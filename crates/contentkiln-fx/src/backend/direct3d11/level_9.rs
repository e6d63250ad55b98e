//! The `Aon9` chunk: the same shader in Direct3D 9's bytecode, and tables that tell the runtime how to feed it.
//!
//! Every input and output is a texture coordinate there, numbered by its register in the signature.

use std::collections::{BTreeMap, BTreeSet};

use super::Layout;
use super::resources::texture_of;
use super::signature::{NONE, Slot};
use crate::backend::Compilation;
use crate::backend::model3::{self, Bindings, Profile, Version};
use crate::backend::registers::{MAX_SAMPLERS, in_use};
use crate::capabilities::Capabilities;
use crate::check::tree::{Entry, Global, Model};
use crate::diagnostic::Result;
use crate::ir::{Builder, Liveness, Op, Operand, Shader, Stage, Varying};
use crate::types::Scalar;

/// In words: two sizes, a version, an offset, and where five tables are.
const HEADER_SIZE: usize = 9;

/// `None` for a shader of model 3 or less that no level 9.x can run. One that names such a level must fit.
pub(super) fn compile(
    compilation: &mut Compilation,
    entry: &Entry,
    linked: &Shader,
    layout: &Layout,
) -> Result<Option<Vec<u32>>> {
    let (cause, chunk) = match lower(compilation, entry, linked, layout) {
        Ok(shader) => {
            let in_version = |version| {
                chunk(&shader, Profile { stage: entry.stage, version }, entry, &compilation.program.globals, layout)
            };
            let first = if entry.model == Model::Level93 { Version::TwoExtended } else { Version::Two };
            match in_version(first) {
                Ok(chunk) => return Ok(Some(chunk)),
                Err(cause) => (cause, in_version(Version::TwoExtended)),
            }
        }
        Err(cause) => (cause.clone(), Err(cause)),
    };
    match chunk {
        Ok(chunk) => {
            if !matches!(entry.model, Model::TwoExtended | Model::Three) {
                let hint = "MonoGame asks for that even under Reach, and KNI under HiDef";
                compilation
                    .report
                    .warn("effect-profile-raised", cause.followed_by(", so it needs feature level 9.3").hint(hint));
            }
            Ok(Some(chunk))
        }
        Err(cause) if entry.model <= Model::Three => {
            let problem = cause.followed_by(", so the effect needs feature level 10.0, and does not load under Reach");
            compilation.report.warn(
                "effect-profile-raised",
                problem.hint("set the game's `GraphicsProfile` to `HiDef`, or in KNI to `FL10_0`"),
            );
            Ok(None)
        }
        Err(cause) => {
            Err(cause
                .hint(format!("use `{}_4_0`, and set the game's `GraphicsProfile` to `HiDef`", entry.stage.prefix())))
        }
    }
}

fn lower(compilation: &mut Compilation, entry: &Entry, linked: &Shader, layout: &Layout) -> Result<Shader> {
    let mut shader = compilation.lower_again(entry, linked, Capabilities::MODEL_3)?;
    model3::prepare(&mut shader, Profile { stage: entry.stage, version: Version::Two });
    rename_inputs(&mut shader, layout)?;
    if shader.stage == Stage::Vertex {
        offset_position(&mut shader, compilation.program.globals.len());
        rename_outputs(&mut shader, layout);
    }
    Ok(shader)
}

/// Where a component of a varying lies. A pair in the upper half is reversed, since `ps_2_0` has `.wzyx` but no `.zw`.
fn position_in(slot: &Slot, component: usize) -> usize {
    if (slot.first, slot.width) == (2, 2) { 3 - component } else { slot.first + component }
}

fn as_coordinates(varying: &Varying, index: usize) -> Varying {
    Varying { usage: "TEXCOORD".into(), index: index as u32, ..varying.clone() }
}

fn rename_inputs(shader: &mut Shader, layout: &Layout) -> Result<()> {
    let (signatures, live, mut slots) = (&layout.signatures, Liveness::of(shader), BTreeMap::new());
    for (id, value) in (0..).zip(&shader.values).filter(|(id, _)| live.mask(*id) != 0) {
        let Op::Input(input) = value.op else { continue };
        let (varying, slot) =
            (&mut shader.inputs[input], signatures.of_input.get(&input).map(|&at| &signatures.inputs[at]));
        let Some(slot) = slot.filter(|slot| slot.system_value == NONE) else {
            return Err(varying.span.unsupported("feature levels 9.x do not have this input"));
        };
        // The position takes a register in the signature, but no coordinates.
        *varying = as_coordinates(varying, slot.register - usize::from(shader.stage == Stage::Pixel));
        slots.insert(id, slot);
    }
    shader.change_operands(|_, operands| {
        for operand in operands {
            if let Operand::Value { id, component } = *operand
                && let Some(slot) = slots.get(&id)
            {
                *operand = match usize::from(component) {
                    at if at < slot.width => Operand::Value { id, component: position_in(slot, at) as u8 },
                    at => Operand::Constant(f64::from(at == 3)),
                };
            }
        }
    });
    Ok(())
}

/// Direct3D 9 has its pixel centres elsewhere. The runtime gives the difference, here as the global `offset`.
fn offset_position(shader: &mut Shader, offset: usize) {
    let mut builder = Builder {
        values: std::mem::take(&mut shader.values),
        steps: std::mem::take(&mut shader.body),
        ..Builder::default()
    };
    for (_, position) in shader.outputs.iter_mut().filter(|(varying, _)| varying.is("POSITION", 0)) {
        let offset = [0, 1].map(|component| Operand::Uniform { global: offset as u32, component });
        let scaled = builder.map(Op::Multiply, [&position[3..], &offset]);
        let moved = builder.map(Op::Add, [&scaled, &position[..2]]);
        position[..2].copy_from_slice(&moved);
    }
    (shader.values, shader.body) = (builder.values, builder.steps);
}

fn rename_outputs(shader: &mut Shader, layout: &Layout) {
    let mut registers = BTreeMap::new();
    for ((varying, scalars), &at) in shader.outputs.iter().zip(&layout.signatures.of_output) {
        let slot = &layout.signatures.outputs[at];
        let renamed = slot.register.checked_sub(1).map_or(varying.clone(), |index| as_coordinates(varying, index));
        let (whole, packed) =
            registers.entry(slot.register).or_insert((Varying { width: 0, ..renamed }, [Operand::ZERO; 4]));
        whole.width = whole.width.max(slot.first + slot.width);
        (0..slot.width).for_each(|component| packed[position_in(slot, component)] = scalars[component]);
    }
    shader.outputs = registers.into_values().collect();
}

fn chunk(shader: &Shader, profile: Profile, entry: &Entry, globals: &[Global], layout: &Layout) -> Result<Vec<u32>> {
    let live = Liveness::of(shader);
    // Model 4 may compute the same with less, but the runtime binds only what that reads.
    let unbound = || entry.profile.span.unsupported("feature levels 9.x would read more than later ones");
    // Buffers and their registers, in the order of the `c` registers that they are copied to.
    let mut used = BTreeSet::new();
    for (&global, components) in live.uniforms.range(..globals.len()) {
        let (buffer, first, _) = layout.buffers.locate(globals, global, 0);
        layout.slots.iter().find(|&&slot| slot == buffer).ok_or_else(unbound)?;
        used.extend(in_use(&globals[global].ty, components).into_iter().map(|register| (buffer, first + register)));
    }
    let used = Vec::from_iter(used);
    let uniform = |global: usize, component: usize| {
        if global == globals.len() {
            return (used.len(), component);
        }
        let (buffer, register, position) = layout.buffers.locate(globals, global, component);
        (used.partition_point(|&other| other < (buffer, register)), position)
    };
    let samplers = samplers(shader, &live, layout).ok_or_else(unbound)?;
    if samplers.len() > MAX_SAMPLERS {
        return Err(entry
            .profile
            .span
            .unsupported(format!("feature levels 9.x have only {MAX_SAMPLERS} pairs of a texture and a sampler")));
    }
    let is_vertex = shader.stage == Stage::Vertex;
    let bindings = Bindings {
        globals,
        uniform: &uniform,
        registers: used.len() + usize::from(is_vertex),
        sampler: &|texture| usize::from(samplers[&texture][2]),
    };
    let code = model3::compile(shader, profile, &bindings, entry.profile.span)?;

    let mut chunk = vec![0; HEADER_SIZE];
    let mut add_table = |words: Vec<u32>, entry_size: usize| {
        let place = (words.len() / entry_size) as u32 | (4 * chunk.len() as u32) << 16;
        chunk.extend(words);
        place
    };
    let samplers = add_table(samplers.values().map(|slots| u32::from_le_bytes(*slots)).collect(), 1);
    let (constants, empty) = (add_table(constants(&used, globals, layout), 3), add_table(Vec::new(), 1));
    let position_offset = add_table(if is_vertex { vec![(used.len() as u32) << 16] } else { Vec::new() }, 1);
    let (start, size, version) =
        (4 * chunk.len() as u32, 4 * code.len() as u32, Profile { version: Version::Two, ..profile }.token());
    chunk[..HEADER_SIZE].copy_from_slice(&[
        start + size,
        version,
        size,
        start,
        constants,
        empty,
        empty,
        samplers,
        position_offset,
    ]);
    chunk.extend(code);
    Ok(chunk)
}

/// For each texture read, the slots of its texture and its sampler, and the `s` register that stands for both.
fn samplers(shader: &Shader, live: &Liveness, layout: &Layout) -> Option<BTreeMap<usize, [u8; 4]>> {
    let mut all = BTreeMap::new();
    for &index in &live.textures {
        let used = &shader.textures[index];
        let (texture, sampler) =
            (layout.resources.textures.get(&texture_of(used))?, layout.resources.samplers.get(&used.sampler)?);
        all.insert(index, [texture.slot as u8, sampler.slot as u8, 0, 0]);
    }
    let (wanted, mut taken): (BTreeSet<_>, _) = (all.values().map(|slots| slots[1]).collect(), BTreeSet::new());
    for slots in all.values_mut() {
        let others = (0..u8::MAX).filter(|register| !wanted.contains(register));
        slots[2] = [slots[1]].into_iter().chain(others).find(|&register| taken.insert(register))?;
    }
    Some(all)
}

/// Runs of registers: the slot, the first, how many, the first `c` register, and what to make floats of.
fn constants(used: &[(usize, usize)], globals: &[Global], layout: &Layout) -> Vec<u32> {
    let conversions = |&(buffer, register): &(usize, usize)| {
        u32::from_le_bytes(layout.buffers.scalars(globals, buffer, register).map(|scalar| match scalar {
            Scalar::Float => 0,
            Scalar::Bool => 1,
            Scalar::Int => 2,
            Scalar::Uint => 3,
        }))
    };
    let (mut table, mut target) = (Vec::new(), 0);
    for run in used.chunk_by(|a, b| (a.0, a.1 + 1) == *b && conversions(a) == conversions(b)) {
        let (buffer, first) = run[0];
        table.extend([
            (layout.slot(buffer) | first << 16) as u32,
            (run.len() | target << 16) as u32,
            conversions(&run[0]),
        ]);
        target += run.len();
    }
    table
}
