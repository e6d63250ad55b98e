//! DirectX 11: DXBC in MGFX, with `mgfxc`'s parameters and slots.
//!
//! Under the Reach profile, which is the default, the device has a feature level of 9.x and runs only a second
//! program in the shader, of model 2. So every shader whose profile is not `4_0` or later carries one.

mod buffers;
mod container;
mod encode;
mod instructions;
mod level_9;
mod resources;
mod select;
mod signature;

use std::collections::{BTreeMap, BTreeSet};

use self::buffers::Buffers;
use self::resources::Resources;
use self::signature::{Signatures, Slot};
use super::machine::allocate;
use super::mgfx::{self, Effect};
use super::{Backend, Compilation};
use crate::capabilities::Capabilities;
use crate::check::tree::{Entry, Model};
use crate::diagnostic::Result;
use crate::ir::{Liveness, Shader, Stage, flatten};

const PROFILE: u8 = 1;
/// A branch with no more values than this costs less if both arms are computed.
const SMALL_BRANCH: usize = 8;
/// Of the 64 levels that there are, loops take the rest.
const MAX_BRANCH_DEPTH: usize = 32;

pub(super) struct Direct3D11;

/// Where one shader finds everything.
struct Layout<'a> {
    buffers: &'a Buffers,
    /// The buffer in each slot.
    slots: Vec<usize>,
    resources: Resources,
    signatures: Signatures,
}

impl Layout<'_> {
    fn slot(&self, buffer: usize) -> usize {
        self.slots.iter().position(|&used| used == buffer).expect("each buffer that is read has a slot")
    }
}

impl Backend for Direct3D11 {
    fn macros(&self) -> &'static str {
        "MGFX;HLSL;SM4"
    }

    fn build(&self, compilation: &mut Compilation) -> Option<Vec<u8>> {
        let capabilities =
            |entry: &Entry| Capabilities { computes_as_model_4: entry.model > Model::Three, ..Capabilities::MODEL_4 };
        let (program, mut shaders) = (compilation.program, compilation.lower_all(capabilities)?);
        for shader in &mut shaders {
            flatten(shader, |arms| arms.depth >= MAX_BRANCH_DEPTH || arms.values <= SMALL_BRANCH && !arms.has_loop);
        }
        let buffers = compilation.report.recover(Buffers::of(&program.globals))?;
        let varyings = shaders.iter().map(|shader| {
            if shader.stage == Stage::Vertex { signature::vertex_outputs(shader) } else { Ok(Vec::new()) }
        });
        let varyings = compilation.report.recover_all(varyings)?;

        // The stages are linked by register, so a pixel shader is compiled for each layout that it is given.
        let mut partners: Vec<BTreeSet<Option<usize>>> = vec![BTreeSet::new(); shaders.len()];
        for pass in program.passes() {
            let vertex = pass.entries(Stage::Vertex).first().copied();
            pass.entries(Stage::Pixel).iter().for_each(|&pixel| _ = partners[pixel].insert(vertex));
            pass.entries(Stage::Vertex).iter().for_each(|&vertex| _ = partners[vertex].insert(Some(vertex)));
        }
        let (mut effect, mut indices) = (Effect { profile: PROFILE, ..Effect::default() }, BTreeMap::new());
        for (index, (entry, shader)) in program.entries.iter().zip(&shaders).enumerate() {
            let mut done: Vec<(Option<&[Slot]>, usize)> = Vec::new();
            for &partner in &partners[index] {
                let given = partner.map(|vertex| &varyings[vertex][..]);
                let position =
                    done.iter().find(|(known, _)| *known == given).map(|(_, position)| *position).unwrap_or_else(
                        || {
                            let added = add_shader(compilation, entry, shader, given, &buffers, &mut effect);
                            compilation.report.recover(added);
                            done.push((given, effect.shaders.len().saturating_sub(1)));
                            effect.shaders.len().saturating_sub(1)
                        },
                    );
                indices.insert((index, partner), position);
            }
        }
        effect.finish(compilation, |[vertex, pixel]| [vertex, pixel].map(|entry| Some(indices[&(entry?, vertex)])))
    }
}

/// `varyings` are the outputs of the pass's vertex shader, if it has one.
fn add_shader<'a>(
    compilation: &mut Compilation<'a>,
    entry: &'a Entry,
    shader: &Shader,
    varyings: Option<&[Slot]>,
    buffers: &Buffers,
    effect: &mut Effect<'a>,
) -> Result<()> {
    let (program, live) = (compilation.program, Liveness::of(shader));
    let layout = Layout {
        buffers,
        slots: buffers.in_use(&live, entry)?,
        resources: Resources::of(program, entry, shader, &live)?,
        signatures: Signatures::of(entry, shader, &live, varyings, compilation.report)?,
    };
    let mut instructions = select::select(shader, &live, &program.globals, &layout)?;
    let temporaries = allocate(&instructions::SET, &mut instructions);
    let tokens = encode::tokens(entry, &layout, &instructions, temporaries)?;
    let level_9 = if entry.model < Model::Four { level_9::compile(compilation, entry, shader, &layout)? } else { None };
    let code = container::write(level_9, &tokens, &layout.signatures);

    let buffers =
        layout.slots.iter().map(|&buffer| buffers.add_to(effect, buffer, compilation)).collect::<Result<_>>()?;
    let samplers = layout.resources.records(compilation, effect);
    effect.shaders.push(mgfx::Shader { entry, code, samplers, buffers, attributes: Vec::new() });
    Ok(())
}
