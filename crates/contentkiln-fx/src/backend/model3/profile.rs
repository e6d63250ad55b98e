//! What each profile allows. Direct3D checks this when a game loads a shader, though other runtimes may not.

use std::fmt;

use super::instructions::*;
use crate::backend::machine::{File, Form, Instruction, InstructionSet, Opcode, components};
use crate::ir::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    Two,
    /// With what feature level 9.3 promises.
    TwoExtended,
    Three,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    pub stage: Stage,
    pub version: Version,
}

const USUAL: InstructionSet = InstructionSet {
    copy: MOV,
    add: ADD,
    multiply: MUL,
    multiply_add: MAD,
    max: MAX,
    swizzles: None,
    computes_into_outputs: true,
};
const PS_2_X: InstructionSet = InstructionSet { computes_into_outputs: false, ..USUAL };
/// Beside these, it has the swizzles that change nothing or repeat one component.
const PS_2_0: InstructionSet = InstructionSet { swizzles: Some(&[[1, 2, 0, 3], [2, 0, 1, 3], [3, 2, 1, 0]]), ..PS_2_X };

const MAX_DEPENDENT_READS: usize = 3;
pub(super) const MAX_LOOP_DEPTH: usize = 4;

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}_{}`", self.stage.prefix(), ["2_0", "2_x", "3_0"][self.version as usize])
    }
}

impl Profile {
    pub(crate) fn token(self) -> u32 {
        let stage = if self.stage == Stage::Vertex { 0xFFFE_0000 } else { 0xFFFF_0000 };
        stage | [0x200, 0x201, 0x300][self.version as usize]
    }

    pub(super) fn is_model_3(self) -> bool {
        self.version == Version::Three
    }

    pub(super) fn is_ps_2_0(self) -> bool {
        (self.stage, self.version) == (Stage::Pixel, Version::Two)
    }

    pub(super) fn instruction_set(self) -> &'static InstructionSet {
        match (self.stage, self.version) {
            (Stage::Pixel, Version::Two) => &PS_2_0,
            (Stage::Pixel, Version::TwoExtended) => &PS_2_X,
            _ => &USUAL,
        }
    }

    fn require(self, count: usize, most: usize, what: &str) -> Result<(), String> {
        if count <= most { Ok(()) } else { Err(format!("this shader takes {count} {what}, and {self} has {most}")) }
    }

    pub(super) fn check_constants(self, count: usize) -> Result<(), String> {
        let most = match (self.stage, self.version) {
            (Stage::Vertex, _) => 256,
            (Stage::Pixel, Version::Three) => 224,
            (Stage::Pixel, _) => 32,
        };
        self.require(count, most, "constant registers")
    }

    pub(super) fn check_length(self, instructions: &[Instruction]) -> Result<(), String> {
        let most_slots = match (self.stage, self.version) {
            (_, Version::Three) => 32_768,
            (Stage::Vertex, _) => 256,
            (Stage::Pixel, Version::TwoExtended) => 512,
            (Stage::Pixel, Version::Two) => 64,
        };
        let opcodes = instructions.iter().map(|instruction| instruction.opcode);
        let mut slots: usize = opcodes.clone().map(slots).sum();
        if self.is_ps_2_0() {
            let textures = opcodes.filter(|&opcode| reads_texture(opcode) || opcode == TEXKILL);
            self.require(textures.clone().count(), 32, "texture instructions")?;
            slots -= textures.map(self::slots).sum::<usize>();
        }
        self.require(
            slots,
            most_slots,
            if self.is_ps_2_0() { "arithmetic instruction slots" } else { "instruction slots" },
        )?;

        let mut depth = 0;
        for instruction in instructions {
            depth = depth + usize::from(instruction.opcode.form == Form::Loop)
                - usize::from(instruction.opcode.form == Form::EndLoop);
            self.require(depth, MAX_LOOP_DEPTH, "loops within each other")?;
        }
        Ok(())
    }

    pub(super) fn check_registers(self, instructions: &[Instruction], temporaries: usize) -> Result<(), String> {
        self.require(temporaries, if self.version == Version::Two { 12 } else { 32 }, "temporary registers")?;
        if self.is_ps_2_0() {
            self.require(
                dependent_reads(instructions, temporaries),
                MAX_DEPENDENT_READS,
                "texture reads that depend on each other",
            )?;
        }
        Ok(())
    }
}

fn slots(opcode: Opcode) -> usize {
    match opcode {
        SINCOS => 8,
        TEXLDB => 6,
        POW | REP | IF_GE | IF_LT | BREAK_GE | BREAK_LT | TEXLDD => 3,
        DP2ADD | DSX | DSY | ENDREP | TEXKILL | TEXLDL => 2,
        _ => 1,
    }
}

/// A read is dependent if its coordinates are computed, or its result replaces something. It is of the next order
/// if that came from a dependent read. Gives the highest order.
fn dependent_reads(instructions: &[Instruction], temporaries: usize) -> usize {
    // For each component that has been written, the highest order among the reads that it came from.
    let mut orders: Vec<[Option<usize>; 4]> = vec![[None; 4]; temporaries];
    let mut highest = 0;
    for Instruction { opcode, target, arguments, .. } in instructions {
        let read = arguments.iter().filter(|argument| argument.register.file == File::Temporary);
        let mut order = read
            .flat_map(|argument| components(argument.mask()).map(|at| orders[argument.register.index as usize][at]))
            .max()
            .flatten();
        let Some(target) = target.filter(|target| target.register.file == File::Temporary) else { continue };
        let written = &mut orders[target.register.index as usize];
        if reads_texture(*opcode) {
            order = Some(written.iter().copied().fold(order, Option::max).map_or(0, |order| order + 1));
            highest = highest.max(order.unwrap_or(0));
        }
        components(if reads_texture(*opcode) { 15 } else { target.mask })
            .for_each(|at| written[at] = order.or(Some(0)));
    }
    highest
}
