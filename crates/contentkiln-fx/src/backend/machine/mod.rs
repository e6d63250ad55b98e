//! A machine with registers of four components, which is what both kinds of Direct3D bytecode describe.
//!
//! An instruction set's [`Selector`] turns the intermediate form into [`Code`], which works on single scalars. From
//! there the steps are the same for all: `combine` folds instructions into each other, `place` decides which scalars
//! share a register, `vectorize` makes one [`Instruction`] of those that then can be one, and `allocate` numbers
//! the registers.

mod allocate;
mod code;
mod combine;
mod place;
mod select;
mod vectorize;

pub(super) use self::allocate::{MAX_TEMPORARIES, allocate};
pub(super) use self::code::{Code, Source};
pub(super) use self::place::Need;
pub(super) use self::select::{Condition, Selector, select};

/// What the shared steps must know of an instruction set.
pub(super) struct InstructionSet {
    pub copy: Opcode,
    pub add: Opcode,
    pub multiply: Opcode,
    pub multiply_add: Opcode,
    pub max: Opcode,
    /// The swizzles that there are, or `None` for all.
    pub swizzles: Option<&'static [[u8; 4]]>,
    /// If not, only a `mov` can write an output.
    pub computes_into_outputs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Opcode {
    pub name: &'static str,
    pub code: u32,
    pub form: Form,
    /// A union of the constants below.
    pub traits: u8,
    /// Further bits for the instruction set's encoder.
    pub extension: u32,
}

impl Opcode {
    /// Its first two operands may be swapped.
    pub(super) const COMMUTES: u8 = 1;
    /// It can clamp its result to 0 to 1.
    pub(super) const SATURATES: u8 = 2;
    /// It cannot write an output.
    pub(super) const NEEDS_TEMPORARY: u8 = 4;
    /// It overwrites all four components of its register.
    pub(super) const FILLS_REGISTER: u8 = 8;
    /// It may write some components before it has read its operands.
    pub(super) const WRITES_EARLY: u8 = 16;

    pub(super) const fn new(name: &'static str, code: u32, form: Form, traits: u8) -> Self {
        Self { name, code, form, traits, extension: 0 }
    }

    pub(super) const fn extended(self, extension: u32) -> Self {
        Self { extension, ..self }
    }

    pub(super) fn has(self, wanted: u8) -> bool {
        self.traits & wanted != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// Each component is computed from the same component of each operand.
    Componentwise,
    /// One number is computed from whole operands, and goes to any components.
    Replicated,
    /// Each result has its own component, like the channels of a texel.
    Fetch,
    /// No result: `discard`, `break`.
    Statement,
    If,
    Else,
    EndIf,
    Loop,
    EndLoop,
}

impl Form {
    fn has_result(self) -> bool {
        matches!(self, Self::Componentwise | Self::Replicated | Self::Fetch)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum File {
    Temporary,
    Literal,
    /// By its number in the instruction set.
    Other(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Register {
    pub file: File,
    pub index: u32,
}

impl Register {
    pub(super) const fn new(file: File, index: usize) -> Self {
        Self { file, index: index as u32 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub opcode: Opcode,
    pub saturates: bool,
    pub target: Option<Target>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Target {
    pub register: Register,
    pub mask: u8,
}

/// For each position, the component that is read there, or `None` if any will do.
pub(super) type Swizzle = [Option<u8>; 4];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Argument {
    pub register: Register,
    pub swizzle: Swizzle,
    pub is_negated: bool,
    pub is_absolute: bool,
    /// For [`File::Literal`], the bits at each position.
    pub literal: [u32; 4],
}

impl Argument {
    pub(super) fn new(register: Register, swizzle: Swizzle) -> Self {
        Self { register, swizzle, is_negated: false, is_absolute: false, literal: [0; 4] }
    }

    /// Reads the components of `mask` where they are.
    pub(super) fn unswizzled(register: Register, mask: u8) -> Self {
        Self::new(register, [0, 1, 2, 3].map(|at| (mask & 1 << at != 0).then_some(at)))
    }

    /// A bit for each component that it reads.
    pub(super) fn mask(&self) -> u8 {
        self.swizzle.iter().flatten().fold(0, |mask, component| mask | 1 << component)
    }

    pub(super) fn is_plain(&self) -> bool {
        !self.is_negated && !self.is_absolute && matches(self.swizzle, IDENTITY)
    }
}

pub(super) const IDENTITY: [u8; 4] = [0, 1, 2, 3];

fn matches(swizzle: Swizzle, whole: [u8; 4]) -> bool {
    swizzle.iter().zip(whole).all(|(wanted, given)| wanted.is_none_or(|wanted| wanted == given))
}

/// The components in a mask.
pub(super) fn components(mask: u8) -> impl Iterator<Item = usize> + Clone {
    (0..4).filter(move |at| mask & 1 << at != 0)
}

/// The number after that of the last temporary register.
pub(super) fn unused_temporary(instructions: &[Instruction]) -> usize {
    let written = instructions.iter().filter_map(|instruction| instruction.target).map(|target| target.register);
    written.filter(|register| register.file == File::Temporary).map(|last| last.index as usize + 1).max().unwrap_or(0)
}

impl InstructionSet {
    /// A swizzle of this instruction set that reads what `swizzle` asks for. One component is read in all positions.
    pub(super) fn complete(&self, swizzle: Swizzle) -> Option<[u8; 4]> {
        let first = swizzle.into_iter().flatten().next().unwrap_or(0);
        let simple = [[first; 4], IDENTITY].into_iter().find(|whole| matches(swizzle, *whole));
        match self.swizzles {
            Some(all) => simple.or_else(|| all.iter().copied().find(|whole| matches(swizzle, *whole))),
            None => simple.or(Some(swizzle.map(|component| component.unwrap_or(first)))),
        }
    }
}
