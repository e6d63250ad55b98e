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
/// How many textures to read in a row, in the order in which that is tried.
const BATCHES: [usize; 4] = [8, 10, 5, 1];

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
    let finish = |instructions| -> std::result::Result<_, String> {
        let (mut instructions, literals) = constants::legalize(instructions, profile, bindings.registers);
        profile.check_constants(bindings.registers + literals.len())?;
        let temporaries = allocate(profile.instruction_set(), &mut instructions);
        profile.check_length(&instructions)?;
        profile.check_registers(&instructions, temporaries)?;
        let samplers =
            live.textures.iter().map(|&texture| ((bindings.sampler)(texture), shader.textures[texture].dimension));
        Ok(encode::tokens(profile, &interface, &samplers.collect::<Vec<_>>(), &literals, &instructions))
    };
    // No order saves an instruction.
    profile.check_length(&selected).map_err(|excess| entry.unsupported(excess))?;
    finish(selected.clone()).or_else(|excess| {
        let variants = [schedule::with_channels_copied(&selected), selected];
        let mut orders = variants
            .iter()
            .rev()
            .flat_map(|variant| BATCHES.iter().filter_map(|&size| schedule::in_batches(variant, size)));
        orders.find_map(|order| finish(order).ok()).ok_or_else(|| entry.unsupported(excess))
    })
}
