//! The opcodes and register files that are used, with their numbers in Direct3D 9.

use crate::backend::machine::Form::{Componentwise, Else, EndIf, EndLoop, Fetch, If, Loop, Replicated, Statement};
use crate::backend::machine::{File, Opcode};

const PLAIN: u8 = Opcode::SATURATES;
const COMMUTATIVE: u8 = PLAIN | Opcode::COMMUTES;
const WHOLE_TEMPORARY: u8 = Opcode::NEEDS_TEMPORARY | Opcode::FILLS_REGISTER;

pub(super) const MOV: Opcode = Opcode::new("mov", 1, Componentwise, PLAIN);
pub(super) const ADD: Opcode = Opcode::new("add", 2, Componentwise, COMMUTATIVE);
pub(super) const MAD: Opcode = Opcode::new("mad", 4, Componentwise, COMMUTATIVE);
pub(super) const MUL: Opcode = Opcode::new("mul", 5, Componentwise, COMMUTATIVE);
pub(super) const RCP: Opcode = Opcode::new("rcp", 6, Replicated, PLAIN);
pub(super) const RSQ: Opcode = Opcode::new("rsq", 7, Replicated, PLAIN);
pub(super) const DP3: Opcode = Opcode::new("dp3", 8, Replicated, COMMUTATIVE);
pub(super) const DP4: Opcode = Opcode::new("dp4", 9, Replicated, COMMUTATIVE);
pub(super) const MIN: Opcode = Opcode::new("min", 10, Componentwise, COMMUTATIVE);
pub(super) const MAX: Opcode = Opcode::new("max", 11, Componentwise, COMMUTATIVE);
pub(super) const SLT: Opcode = Opcode::new("slt", 12, Componentwise, 0);
pub(super) const SGE: Opcode = Opcode::new("sge", 13, Componentwise, 0);
pub(super) const EXP: Opcode = Opcode::new("exp", 14, Replicated, PLAIN);
pub(super) const LOG: Opcode = Opcode::new("log", 15, Replicated, PLAIN);
pub(super) const FRC: Opcode = Opcode::new("frc", 19, Componentwise, 0);
pub(super) const POW: Opcode = Opcode::new("pow", 32, Replicated, PLAIN | Opcode::NEEDS_TEMPORARY);
pub(super) const ABS: Opcode = Opcode::new("abs", 35, Componentwise, PLAIN);
/// The cosine goes to x and the sine to y.
pub(super) const SINCOS: Opcode = Opcode::new("sincos", 37, Fetch, WHOLE_TEMPORARY | Opcode::WRITES_EARLY);
pub(super) const REP: Opcode = Opcode::new("rep", 38, Loop, 0);
pub(super) const ENDREP: Opcode = Opcode::new("endrep", 39, EndLoop, 0);
pub(super) const IF_GE: Opcode = Opcode::new("if_ge", 41 | 3 << 16, If, 0);
pub(super) const IF_LT: Opcode = Opcode::new("if_lt", 41 | 4 << 16, If, 0);
pub(super) const ELSE: Opcode = Opcode::new("else", 42, Else, 0);
pub(super) const ENDIF: Opcode = Opcode::new("endif", 43, EndIf, 0);
pub(super) const BREAK_GE: Opcode = Opcode::new("break_ge", 45 | 3 << 16, Statement, 0);
pub(super) const BREAK_LT: Opcode = Opcode::new("break_lt", 45 | 4 << 16, Statement, 0);
pub(super) const MOVA: Opcode = Opcode::new("mova", 46, Componentwise, 0);
pub(super) const TEXKILL: Opcode = Opcode::new("texkill", 65, Statement, 0);
pub(super) const TEXLD: Opcode = Opcode::new("texld", 66, Fetch, WHOLE_TEMPORARY);
pub(super) const TEXLDB: Opcode = Opcode::new("texldb", 66 | 2 << 16, Fetch, WHOLE_TEMPORARY);
/// FNA turns it into one statement for each component, each of which sees what the others wrote.
pub(super) const CMP: Opcode = Opcode::new("cmp", 88, Componentwise, PLAIN | Opcode::WRITES_EARLY);
pub(super) const DP2ADD: Opcode = Opcode::new("dp2add", 90, Replicated, COMMUTATIVE);
pub(super) const DSX: Opcode = Opcode::new("dsx", 91, Componentwise, 0);
pub(super) const DSY: Opcode = Opcode::new("dsy", 92, Componentwise, 0);
pub(super) const TEXLDD: Opcode = Opcode::new("texldd", 93, Fetch, WHOLE_TEMPORARY);
pub(super) const TEXLDL: Opcode = Opcode::new("texldl", 95, Fetch, WHOLE_TEMPORARY);
/// A `mov` from a constant register plus an index. That is its second operand, until a `mova` has taken it over.
pub(super) const MOV_INDEXED: Opcode = Opcode::new("mov", 1, Fetch, 0);

pub(super) const INPUT: File = File::Other(0x01);
pub(super) const CONSTANT: File = File::Other(0x02);
/// In a pixel shader of model 2.
pub(super) const COORDINATES: File = File::Other(0x03);
/// In a vertex shader.
pub(super) const ADDRESS: File = File::Other(0x03);
/// The position, the fog and the point size.
pub(super) const RASTERIZER_OUTPUT: File = File::Other(0x04);
pub(super) const VERTEX_COLOR_OUTPUT: File = File::Other(0x05);
/// Texture coordinates in model 2, and every output of a vertex shader in model 3.
pub(super) const OUTPUT: File = File::Other(0x06);
pub(super) const INTEGER_CONSTANT: File = File::Other(0x07);
pub(super) const COLOR_OUTPUT: File = File::Other(0x08);
pub(super) const DEPTH_OUTPUT: File = File::Other(0x09);
pub(super) const SAMPLER: File = File::Other(0x0A);
/// The pixel's position and the triangle's face.
pub(super) const RASTERIZER_INPUT: File = File::Other(0x11);

pub(super) fn reads_texture(opcode: Opcode) -> bool {
    [TEXLD, TEXLDB, TEXLDD, TEXLDL].contains(&opcode)
}
