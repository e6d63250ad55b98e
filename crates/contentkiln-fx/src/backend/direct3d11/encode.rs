//! The tokens of a shader of model 4.

use super::Layout;
use super::instructions::*;
use super::signature::{DEPTH_REGISTER, NONE, POSITION};
use crate::backend::machine::{Argument, File, Form, Instruction, MAX_TEMPORARIES, Register, Target};
use crate::check::tree::{Entry, Model};
use crate::diagnostic::Result;
use crate::ir::Stage;
use crate::types::Dimension;

const RET: u32 = 62;
const DCL_RESOURCE: u32 = 88;
const DCL_CONSTANT_BUFFER: u32 = 89;
const DCL_SAMPLER: u32 = 90;
const DCL_INPUT: u32 = 95;
const DCL_INPUT_SGV: u32 = 96;
const DCL_INPUT_PS: u32 = 98;
const DCL_INPUT_PS_SGV: u32 = 99;
const DCL_INPUT_PS_SIV: u32 = 100;
const DCL_OUTPUT: u32 = 101;
const DCL_OUTPUT_SIV: u32 = 103;
const DCL_TEMPS: u32 = 104;

// The lowest bits of an operand say how many components it has, and how they are chosen.
const ONE_COMPONENT: u32 = 1;
const MASKED: u32 = 2;
const SWIZZLED: u32 = 2 | 1 << 2;
const SELECTED: u32 = 2 | 2 << 2;
const IS_EXTENDED: u32 = 1 << 31;
const NULL: u32 = 13 << 12;

const MAX_DEPTH: usize = 64;

struct Tokens(Vec<u32>);

impl Tokens {
    fn add(&mut self, opcode: u32, parameters: &[&[u32]]) {
        let parameters = parameters.concat();
        self.0.push(opcode | (1 + parameters.len() as u32) << 24);
        self.0.extend(parameters);
    }
}

/// Model 5 adds nothing that is used here, so its profiles give 4.1, which more devices run.
pub(super) fn tokens(
    entry: &Entry,
    layout: &Layout,
    instructions: &[Instruction],
    temporaries: usize,
) -> Result<Vec<u32>> {
    let version = u32::from(entry.stage == Stage::Vertex) << 16 | 0x40 | u32::from(entry.model == Model::AboveFour);
    let mut tokens = Tokens(vec![version, 0]);
    declare_resources(&mut tokens, layout, instructions);
    declare_signatures(&mut tokens, layout, entry.stage);
    if temporaries > 0 {
        tokens.add(DCL_TEMPS, &[&[temporaries as u32]]);
    }
    let mut depth = 0;
    for instruction in instructions {
        depth += usize::from(matches!(instruction.opcode.form, Form::If | Form::Loop));
        depth -= usize::from(matches!(instruction.opcode.form, Form::EndIf | Form::EndLoop));
        if depth > MAX_DEPTH || temporaries > MAX_TEMPORARIES {
            let limits =
                format!("{MAX_TEMPORARIES} temporary registers, and {MAX_DEPTH} branches and loops within each other");
            return Err(entry.profile.span.unsupported(format!("this shader exceeds Direct3D's {limits}")));
        }
        add_instruction(&mut tokens, instruction);
    }
    tokens.add(RET, &[]);
    tokens.0[1] = tokens.0.len() as u32;
    Ok(tokens.0)
}

fn declare_resources(tokens: &mut Tokens, layout: &Layout, instructions: &[Instruction]) {
    const FOUR_FLOATS: u32 = 0x5555;
    for (slot, &buffer) in layout.slots.iter().enumerate() {
        let is_indexed = instructions
            .iter()
            .any(|one| one.opcode == MOV_INDEXED && one.arguments[0].register.index >> 16 == slot as u32);
        let end = Argument::unswizzled(constant(slot, layout.buffers.registers(buffer)), 15);
        tokens.add(DCL_CONSTANT_BUFFER | u32::from(is_indexed) << 11, &[&source(&end)]);
    }
    let mut samplers: Vec<_> = layout.resources.samplers.values().collect();
    samplers.sort_by_key(|sampler| sampler.slot);
    for sampler in samplers {
        tokens
            .add(DCL_SAMPLER | u32::from(sampler.compares) << 11, &[&operand(Register::new(SAMPLER, sampler.slot), 0)]);
    }
    let mut textures: Vec<_> = layout.resources.textures.values().collect();
    textures.sort_by_key(|texture| texture.slot);
    for texture in textures {
        let dimension = match texture.dimension {
            Dimension::D1 | Dimension::D2 => 3,
            Dimension::D3 => 5,
            Dimension::Cube => 6,
            Dimension::D2Array => 8,
        };
        tokens
            .add(DCL_RESOURCE | dimension << 11, &[&operand(Register::new(RESOURCE, texture.slot), 0), &[FOUR_FLOATS]]);
    }
}

fn declare_signatures(tokens: &mut Tokens, layout: &Layout, stage: Stage) {
    for slot in layout.signatures.inputs.iter().filter(|slot| slot.used != 0) {
        let (input, name) =
            (target(Target { register: Register::new(INPUT, slot.register), mask: slot.used }), [slot.system_value]);
        match (stage, slot.system_value) {
            (Stage::Vertex, NONE) => tokens.add(DCL_INPUT, &[&input]),
            (Stage::Vertex, _) => tokens.add(DCL_INPUT_SGV, &[&input, &name]),
            (Stage::Pixel, NONE) => tokens.add(DCL_INPUT_PS | slot.interpolation << 11, &[&input]),
            (Stage::Pixel, POSITION) => tokens.add(DCL_INPUT_PS_SIV | slot.interpolation << 11, &[&input, &name]),
            (Stage::Pixel, _) => tokens.add(DCL_INPUT_PS_SGV | slot.interpolation << 11, &[&input, &name]),
        }
    }
    for slot in &layout.signatures.outputs {
        let file = if slot.register == DEPTH_REGISTER { DEPTH_OUTPUT } else { OUTPUT };
        let output = target(Target { register: Register::new(file, slot.register), mask: slot.mask() });
        match slot.system_value {
            NONE => tokens.add(DCL_OUTPUT, &[&output]),
            name => tokens.add(DCL_OUTPUT_SIV, &[&output, &[name]]),
        }
    }
}

fn add_instruction(tokens: &mut Tokens, Instruction { opcode, saturates, target: written, arguments }: &Instruction) {
    const PLUS_REGISTER: u32 = 3 << 25;
    let (mut code, mut parameters) =
        (opcode.code | u32::from(*saturates) << 13, written.map(target).unwrap_or_default());
    match opcode.extension {
        0 => {}
        FIRST_RESULT => parameters.push(NULL),
        SECOND_RESULT => parameters.insert(0, NULL),
        offset => {
            code |= IS_EXTENDED;
            parameters.insert(0, offset);
        }
    }
    let first_source = parameters.len();
    parameters.extend(arguments.iter().flat_map(source));
    if *opcode == MOV_INDEXED {
        parameters[first_source] |= PLUS_REGISTER;
    }
    tokens.add(code, &[&parameters]);
}

fn operand(Register { file, index }: Register, components: u32) -> Vec<u32> {
    let (number, indices) = match file {
        File::Temporary => (0, vec![index]),
        File::Literal => (4, Vec::new()),
        File::Other(number) if file == CONSTANT_BUFFER => (number, vec![index >> 16, index & 0xFFFF]),
        File::Other(number) if file == DEPTH_OUTPUT => (number, Vec::new()),
        File::Other(number) => (number, vec![index]),
    };
    [vec![components | u32::from(number) << 12 | (indices.len() as u32) << 20], indices].concat()
}

fn target(Target { register, mask }: Target) -> Vec<u32> {
    operand(register, if register.file == DEPTH_OUTPUT { ONE_COMPONENT } else { MASKED | u32::from(mask) << 4 })
}

fn source(argument: &Argument) -> Vec<u32> {
    let (register, read) = (argument.register, Vec::from_iter((0..4).filter(|&at| argument.swizzle[at].is_some())));
    let swizzle = SET.complete(argument.swizzle).expect("model 4 has every swizzle");
    let mut tokens = match (register.file, &read[..]) {
        (File::Literal, &[at]) => [operand(register, ONE_COMPONENT), vec![argument.literal[at]]].concat(),
        (File::Literal, _) => [operand(register, MASKED), argument.literal.to_vec()].concat(),
        (SAMPLER, _) => operand(register, 0),
        (_, [_]) => operand(register, SELECTED | u32::from(swizzle[0]) << 4),
        _ => operand(
            register,
            SWIZZLED | swizzle.iter().rev().fold(0, |bits, &component| bits << 2 | u32::from(component)) << 4,
        ),
    };
    let modifier = u32::from(argument.is_negated) | u32::from(argument.is_absolute) << 1;
    if modifier != 0 {
        tokens[0] |= IS_EXTENDED;
        tokens.insert(1, 1 | modifier << 6);
    }
    tokens
}
