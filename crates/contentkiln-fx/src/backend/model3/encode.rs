//! The tokens of a shader.

use super::Profile;
use super::constants::Literals;
use super::instructions::*;
use super::interface::Interface;
use crate::backend::machine::{Argument, File, Instruction, Register, Target};
use crate::types::Dimension;

const DCL: u32 = 31;
const DEFI: u32 = 48;
const DEF: u32 = 81;
const END: u32 = 0xFFFF;
/// The most that `rep` counts to.
const MAX_REPETITIONS: u32 = 255;
const IS_PARAMETER: u32 = 1 << 31;

pub(super) fn tokens(
    profile: Profile,
    interface: &Interface,
    samplers: &[(usize, Dimension)],
    literals: &Literals,
    instructions: &[Instruction],
) -> Vec<u32> {
    let mut tokens = vec![profile.token()];
    let mut add = |opcode: u32, parameters: &[u32]| {
        tokens.push(opcode | (parameters.len() as u32) << 24);
        tokens.extend(parameters);
    };
    let whole = |file, index| target(Target { register: Register::new(file, index), mask: 15 });
    for &(index, [x, y, z, w]) in literals {
        add(DEF, &[whole(CONSTANT, index), x, y, z, w]);
    }
    if instructions.iter().any(|instruction| instruction.opcode == REP) {
        add(DEFI, &[whole(INTEGER_CONSTANT, 0), MAX_REPETITIONS, 0, 0, 0]);
    }
    for &(declared, semantic) in &interface.declarations {
        add(DCL, &[IS_PARAMETER | semantic, target(declared)]);
    }
    for &(slot, dimension) in samplers {
        let kind = match dimension {
            Dimension::Cube => 3,
            Dimension::D3 => 4,
            _ => 2,
        };
        add(DCL, &[IS_PARAMETER | kind << 27, whole(SAMPLER, slot)]);
    }
    for instruction in instructions {
        add(instruction.opcode.code, &parameters(instruction, profile));
    }
    tokens.push(END);
    tokens
}

fn parameters(
    Instruction { opcode, saturates, target: written, arguments }: &Instruction,
    profile: Profile,
) -> Vec<u32> {
    const IS_RELATIVE: u32 = 1 << 13;
    if *opcode == TEXKILL {
        return vec![target(Target { register: arguments[0].register, mask: 15 })];
    }
    let mut parameters = Vec::new();
    if let Some(written) = *written {
        let mask = if reads_texture(*opcode) { 15 } else { written.mask };
        parameters.push(target(Target { mask, ..written }) | u32::from(*saturates) << 20);
    }
    parameters.extend(arguments.iter().map(|argument| source(argument, profile)));
    if *opcode == MOV_INDEXED {
        parameters[1] |= IS_RELATIVE;
        parameters.push(register(Register::new(ADDRESS, 0)));
    }
    parameters
}

fn register(Register { file, index }: Register) -> u32 {
    let file = if let File::Other(number) = file { u32::from(number) } else { 0 };
    IS_PARAMETER | (file & 7) << 28 | (file & 24) << 8 | index
}

fn target(target: Target) -> u32 {
    register(target.register) | u32::from(target.mask) << 16
}

fn source(argument: &Argument, profile: Profile) -> u32 {
    let swizzle = profile.instruction_set().complete(argument.swizzle).expect("only such swizzles are made");
    let swizzle = swizzle.iter().rev().fold(0, |bits, &component| bits << 2 | u32::from(component));
    let modifier = u32::from(argument.is_negated) + if argument.is_absolute { 11 } else { 0 };
    register(argument.register) | swizzle << 16 | modifier << 24
}
