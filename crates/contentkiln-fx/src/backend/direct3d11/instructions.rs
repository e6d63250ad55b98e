//! The opcodes and register files that are used, with their numbers in shader model 4.

use crate::backend::machine::Form::{Componentwise, Else, EndIf, EndLoop, Fetch, If, Loop, Replicated, Statement};
use crate::backend::machine::{File, InstructionSet, Opcode, Register};

const PLAIN: u8 = Opcode::SATURATES;
const COMMUTATIVE: u8 = PLAIN | Opcode::COMMUTES;
const IF_NOT_ZERO: u32 = 1 << 18;

// An opcode's extension is the token with an offset in texels, or says which of two results is taken.
pub(super) const FIRST_RESULT: u32 = 2;
pub(super) const SECOND_RESULT: u32 = 4;

pub(super) const ADD: Opcode = Opcode::new("add", 0, Componentwise, COMMUTATIVE);
pub(super) const AND: Opcode = Opcode::new("and", 1, Componentwise, Opcode::COMMUTES);
pub(super) const BREAK_NZ: Opcode = Opcode::new("breakc_nz", 3 | IF_NOT_ZERO, Statement, 0);
pub(super) const DERIV_RTX: Opcode = Opcode::new("deriv_rtx", 11, Componentwise, PLAIN);
pub(super) const DERIV_RTY: Opcode = Opcode::new("deriv_rty", 12, Componentwise, PLAIN);
pub(super) const DISCARD_NZ: Opcode = Opcode::new("discard_nz", 13 | IF_NOT_ZERO, Statement, 0);
pub(super) const DIV: Opcode = Opcode::new("div", 14, Componentwise, PLAIN);
pub(super) const DP2: Opcode = Opcode::new("dp2", 15, Replicated, COMMUTATIVE);
pub(super) const DP3: Opcode = Opcode::new("dp3", 16, Replicated, COMMUTATIVE);
pub(super) const DP4: Opcode = Opcode::new("dp4", 17, Replicated, COMMUTATIVE);
pub(super) const ELSE: Opcode = Opcode::new("else", 18, Else, 0);
pub(super) const ENDIF: Opcode = Opcode::new("endif", 21, EndIf, 0);
pub(super) const ENDLOOP: Opcode = Opcode::new("endloop", 22, EndLoop, 0);
pub(super) const EQ: Opcode = Opcode::new("eq", 24, Componentwise, Opcode::COMMUTES);
pub(super) const EXP: Opcode = Opcode::new("exp", 25, Componentwise, PLAIN);
pub(super) const FRC: Opcode = Opcode::new("frc", 26, Componentwise, PLAIN);
pub(super) const FTOI: Opcode = Opcode::new("ftoi", 27, Componentwise, 0);
pub(super) const FTOU: Opcode = Opcode::new("ftou", 28, Componentwise, 0);
pub(super) const GE: Opcode = Opcode::new("ge", 29, Componentwise, 0);
pub(super) const IADD: Opcode = Opcode::new("iadd", 30, Componentwise, Opcode::COMMUTES);
pub(super) const IF_NZ: Opcode = Opcode::new("if_nz", 31 | IF_NOT_ZERO, If, 0);
pub(super) const IEQ: Opcode = Opcode::new("ieq", 32, Componentwise, Opcode::COMMUTES);
pub(super) const IGE: Opcode = Opcode::new("ige", 33, Componentwise, 0);
pub(super) const ILT: Opcode = Opcode::new("ilt", 34, Componentwise, 0);
pub(super) const IMAX: Opcode = Opcode::new("imax", 36, Componentwise, Opcode::COMMUTES);
pub(super) const IMIN: Opcode = Opcode::new("imin", 37, Componentwise, Opcode::COMMUTES);
pub(super) const IMUL: Opcode = Opcode::new("imul", 38, Componentwise, Opcode::COMMUTES).extended(SECOND_RESULT);
pub(super) const INE: Opcode = Opcode::new("ine", 39, Componentwise, Opcode::COMMUTES);
pub(super) const INEG: Opcode = Opcode::new("ineg", 40, Componentwise, 0);
pub(super) const ISHL: Opcode = Opcode::new("ishl", 41, Componentwise, 0);
pub(super) const ISHR: Opcode = Opcode::new("ishr", 42, Componentwise, 0);
pub(super) const ITOF: Opcode = Opcode::new("itof", 43, Componentwise, 0);
pub(super) const LD: Opcode = Opcode::new("ld", 45, Fetch, 0);
pub(super) const LOG: Opcode = Opcode::new("log", 47, Componentwise, PLAIN);
pub(super) const LOOP: Opcode = Opcode::new("loop", 48, Loop, 0);
pub(super) const LT: Opcode = Opcode::new("lt", 49, Componentwise, 0);
pub(super) const MAD: Opcode = Opcode::new("mad", 50, Componentwise, COMMUTATIVE);
pub(super) const MIN: Opcode = Opcode::new("min", 51, Componentwise, COMMUTATIVE);
pub(super) const MAX: Opcode = Opcode::new("max", 52, Componentwise, COMMUTATIVE);
pub(super) const MOV: Opcode = Opcode::new("mov", 54, Componentwise, PLAIN);
pub(super) const MOVC: Opcode = Opcode::new("movc", 55, Componentwise, PLAIN);
pub(super) const MUL: Opcode = Opcode::new("mul", 56, Componentwise, COMMUTATIVE);
pub(super) const NE: Opcode = Opcode::new("ne", 57, Componentwise, Opcode::COMMUTES);
pub(super) const NOT: Opcode = Opcode::new("not", 59, Componentwise, 0);
pub(super) const OR: Opcode = Opcode::new("or", 60, Componentwise, Opcode::COMMUTES);
pub(super) const RESINFO: Opcode = Opcode::new("resinfo", 61, Fetch, 0);
pub(super) const ROUND_NE: Opcode = Opcode::new("round_ne", 64, Componentwise, PLAIN);
pub(super) const ROUND_NI: Opcode = Opcode::new("round_ni", 65, Componentwise, PLAIN);
pub(super) const ROUND_PI: Opcode = Opcode::new("round_pi", 66, Componentwise, PLAIN);
pub(super) const ROUND_Z: Opcode = Opcode::new("round_z", 67, Componentwise, PLAIN);
pub(super) const RSQ: Opcode = Opcode::new("rsq", 68, Componentwise, PLAIN);
pub(super) const SAMPLE: Opcode = Opcode::new("sample", 69, Fetch, 0);
pub(super) const SAMPLE_C: Opcode = Opcode::new("sample_c", 70, Fetch, 0);
pub(super) const SAMPLE_C_LZ: Opcode = Opcode::new("sample_c_lz", 71, Fetch, 0);
pub(super) const SAMPLE_L: Opcode = Opcode::new("sample_l", 72, Fetch, 0);
pub(super) const SAMPLE_D: Opcode = Opcode::new("sample_d", 73, Fetch, 0);
pub(super) const SAMPLE_B: Opcode = Opcode::new("sample_b", 74, Fetch, 0);
pub(super) const SQRT: Opcode = Opcode::new("sqrt", 75, Componentwise, PLAIN);
pub(super) const SIN: Opcode = Opcode::new("sin", 77, Componentwise, 0).extended(FIRST_RESULT);
pub(super) const COS: Opcode = Opcode::new("cos", 77, Componentwise, 0).extended(SECOND_RESULT);
pub(super) const UDIV: Opcode = Opcode::new("udiv", 78, Componentwise, 0).extended(FIRST_RESULT);
pub(super) const UREM: Opcode = Opcode::new("urem", 78, Componentwise, 0).extended(SECOND_RESULT);
pub(super) const ULT: Opcode = Opcode::new("ult", 79, Componentwise, 0);
pub(super) const UGE: Opcode = Opcode::new("uge", 80, Componentwise, 0);
pub(super) const UMAX: Opcode = Opcode::new("umax", 83, Componentwise, Opcode::COMMUTES);
pub(super) const UMIN: Opcode = Opcode::new("umin", 84, Componentwise, Opcode::COMMUTES);
pub(super) const USHR: Opcode = Opcode::new("ushr", 85, Componentwise, 0);
pub(super) const UTOF: Opcode = Opcode::new("utof", 86, Componentwise, 0);
pub(super) const XOR: Opcode = Opcode::new("xor", 87, Componentwise, Opcode::COMMUTES);
/// A `mov` from a constant buffer's register plus its second operand.
pub(super) const MOV_INDEXED: Opcode = Opcode::new("mov", 54, Fetch, 0);

pub(super) const SET: InstructionSet = InstructionSet {
    copy: MOV,
    add: ADD,
    multiply: MUL,
    multiply_add: MAD,
    max: MAX,
    swizzles: None,
    computes_into_outputs: true,
};

pub(super) const INPUT: File = File::Other(1);
pub(super) const OUTPUT: File = File::Other(2);
pub(super) const SAMPLER: File = File::Other(6);
pub(super) const RESOURCE: File = File::Other(7);
pub(super) const CONSTANT_BUFFER: File = File::Other(8);
pub(super) const DEPTH_OUTPUT: File = File::Other(12);

/// Its index holds the slot in its upper half.
pub(super) fn constant(slot: usize, register: usize) -> Register {
    Register::new(CONSTANT_BUFFER, slot << 16 | register & 0xFFFF)
}
