//! Direct3D 9's bytecode, of shader models 2 and 3. It goes into `fx_2_0`, and into DXBC for feature levels 9.x.

mod constants;
mod encode;
mod instructions;
mod interface;
mod profile;
mod schedule;
mod select;

use self::interface::Interface;
pub(super) use self::profile::{Profile, Version};
use super::machine::allocate;
use crate::check::tree::Global;
use crate::diagnostic::{Result, Span};
use crate::ir::{Liveness, Shader, Stage, flatten};

/// A branch with no more values than this costs less if both arms are computed.
const SMALL_BRANCH: usize = 12;
/// Of the 24 levels that there are, loops take the rest.
const MAX_BRANCH_DEPTH: usize = 12;
/// How many textures to read in a row, in the order in which that is tried. `None` keeps the source's order.
const BATCHES: [Option<usize>; 5] = [None, Some(8), Some(10), Some(5), Some(1)];

/// Where a shader finds what the game gives it.
pub(super) struct Bindings<'a> {
    pub globals: &'a [Global],
    /// The `c` register and the position of a global's component.
    pub uniform: &'a dyn Fn(usize, usize) -> (usize, usize),
    /// The number of `c` registers that those take.
    pub registers: usize,
    /// The `s` register for an index into [`Shader::textures`].
    pub sampler: &'a dyn Fn(usize) -> usize,
}

/// Leaves only the branches that the profile has and that are worth it.
pub(super) fn prepare(shader: &mut Shader, profile: Profile) {
    flatten(shader, |arms| match (profile.version, profile.stage) {
        _ if arms.depth >= MAX_BRANCH_DEPTH => true,
        // A vertex shader selects by multiplying, which would let an infinity through from the arm that is not taken.
        (Version::Three, Stage::Vertex) => false,
        (Version::Three, Stage::Pixel) => arms.needs_derivatives || arms.values <= SMALL_BRANCH && !arms.has_loop,
        _ => true,
    });
}

/// The tokens of a prepared shader. If it does not fit the profile, the error is at `entry` or at what is lacking.
pub(super) fn compile(shader: &Shader, profile: Profile, bindings: &Bindings, entry: Span) -> Result<Vec<u32>> {
    let live = Liveness::of(shader);
    let interface = Interface::of(shader, &live, profile)?;
    let selected = select::select(shader, &live, profile, bindings, &interface)?;
    let mut first_failure = None;
    for batch in BATCHES {
        let scheduled = match batch {
            Some(size) => schedule::in_batches(&selected, size),
            None => Some(selected.clone()),
        };
        let Some(scheduled) = scheduled else { break };
        let (mut instructions, literals) = constants::legalize(scheduled, profile, bindings.registers);
        let temporaries = allocate(profile.instruction_set(), &mut instructions);
        if let Err(excess) = profile.check_size(&instructions, bindings.registers + literals.len()) {
            return Err(entry.unsupported(excess));
        }
        match profile.check_registers(&instructions, temporaries) {
            Ok(()) => {
                let samplers = live
                    .textures
                    .iter()
                    .map(|&texture| ((bindings.sampler)(texture), shader.textures[texture].dimension));
                return Ok(encode::tokens(
                    profile,
                    &interface,
                    &samplers.collect::<Vec<_>>(),
                    &literals,
                    &instructions,
                ));
            }
            Err(excess) => _ = first_failure.get_or_insert(excess),
        }
    }
    Err(entry.unsupported(first_failure.expect("the source's order was tried")))
}
