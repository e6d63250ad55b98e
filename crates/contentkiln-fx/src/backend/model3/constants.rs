//! The rules on what one instruction can read. There are no literals, only constant registers that the shader
//! defines, and an instruction reads just one constant register and one input of each kind.

use std::collections::HashMap;

use super::Profile;
use super::instructions::*;
use crate::backend::machine::{Argument, File, Form, Instruction, Register, Swizzle, Target, unused_temporary};

/// The registers that a shader defines, each with its number.
pub(super) type Literals = Vec<(usize, [u32; 4])>;

/// With more literals than this the shader fits no profile, so a better place is not looked for.
const MAX_SEARCHED: usize = 256;

/// For how many instructions the copy of a constant is kept for further use. It holds a register meanwhile.
const COPY_LIFETIME: usize = 24;

/// `first` is the first constant register that no parameter takes.
pub(super) fn legalize(instructions: Vec<Instruction>, profile: Profile, first: usize) -> (Vec<Instruction>, Literals) {
    let next_temporary = unused_temporary(&instructions);
    let mut pass = Pass {
        profile,
        first,
        literals: Vec::new(),
        next_temporary,
        address: None,
        copies: HashMap::new(),
        output: Vec::new(),
    };
    for mut instruction in instructions {
        pass.define_literals(&mut instruction);
        pass.load_address(&mut instruction);
        pass.limit_reads(&mut instruction);
        pass.output.push(instruction);
    }
    let defined = pass.literals.into_iter().map(|contents| contents.map(|bits| bits.unwrap_or(0)));
    (pass.output, (first..).zip(defined).collect())
}

type Contents = [Option<u32>; 4];

struct Pass {
    profile: Profile,
    first: usize,
    literals: Vec<Contents>,
    next_temporary: usize,
    /// What the address register holds.
    address: Option<Argument>,
    /// For each register, where in the output it was last copied, unless a branch or a loop has come since.
    copies: HashMap<Register, usize>,
    output: Vec<Instruction>,
}

impl Pass {
    fn define_literals(&mut self, instruction: &mut Instruction) {
        let mut literals: Vec<_> =
            instruction.arguments.iter_mut().filter(|argument| argument.register.file == File::Literal).collect();
        if instruction.opcode == SINCOS || !self.define(&mut literals) {
            literals.chunks_mut(1).for_each(|single| _ = self.define(single));
        }
    }

    /// Puts the arguments into one register: the one that needs the fewest new numbers for it.
    fn define(&mut self, arguments: &mut [&mut Argument]) -> bool {
        if arguments.is_empty() {
            return true;
        }
        let count = |contents: &Contents| contents.iter().flatten().count();
        let known = self.literals.iter().copied().enumerate().take(MAX_SEARCHED);
        let fitting = known.chain([(self.literals.len(), [None; 4])]).filter_map(|(index, before)| {
            let mut after = before;
            let swizzles: Option<Vec<_>> = arguments.iter().map(|argument| self.fit(argument, &mut after)).collect();
            Some((count(&after) - count(&before), index, after, swizzles?))
        });
        let Some((_, index, contents, swizzles)) = fitting.min_by_key(|(added, index, ..)| (*added, *index)) else {
            return false;
        };
        self.literals.resize(self.literals.len().max(index + 1), [None; 4]);
        self.literals[index] = contents;
        for (argument, swizzle) in arguments.iter_mut().zip(swizzles) {
            **argument = Argument::new(Register::new(CONSTANT, self.first + index), swizzle);
        }
        true
    }

    fn fit(&self, argument: &Argument, contents: &mut Contents) -> Option<Swizzle> {
        let wanted: Contents = [0, 1, 2, 3].map(|at| argument.swizzle[at].map(|_| argument.literal[at]));
        // Tries to put each number at the component that `choose` gives for its position.
        let attempt = |choose: &dyn Fn(usize, &Contents) -> Option<usize>| {
            let (mut changed, mut swizzle) = (*contents, [None; 4]);
            for (position, bits) in (0..4).filter_map(|position| Some((position, wanted[position]?))) {
                let component = choose(position, &changed)?;
                if *changed[component].get_or_insert(bits) != bits {
                    return None;
                }
                swizzle[position] = Some(component as u8);
            }
            self.profile.instruction_set().complete(swizzle).map(|_| (changed, swizzle))
        };
        let anywhere = |position: usize, contents: &Contents| {
            contents
                .iter()
                .position(|bits| *bits == wanted[position])
                .or_else(|| contents.iter().rposition(Option::is_none))
        };
        let in_place = |position: usize, _: &Contents| Some(position);
        let is_full = wanted.iter().all(Option::is_some) && wanted[0] != wanted[1];
        let (changed, swizzle) = if is_full {
            attempt(&in_place).or_else(|| attempt(&anywhere))
        } else {
            attempt(&anywhere).or_else(|| attempt(&in_place))
        }?;
        *contents = changed;
        Some(swizzle)
    }

    fn load_address(&mut self, instruction: &mut Instruction) {
        if instruction.opcode == MOV_INDEXED {
            let index = instruction.arguments.pop();
            if std::mem::replace(&mut self.address, index) != index {
                let target = Some(Target { register: Register::new(ADDRESS, 0), mask: 1 });
                self.output.push(Instruction {
                    opcode: MOVA,
                    saturates: false,
                    target,
                    arguments: Vec::from_iter(index),
                });
            }
        } else if !matches!(instruction.opcode.form, Form::Componentwise | Form::Replicated | Form::Fetch) {
            self.address = None;
            self.copies.clear();
        }
    }

    fn limit_reads(&mut self, instruction: &mut Instruction) {
        if instruction.opcode == SINCOS {
            return;
        }
        let arguments = &mut instruction.arguments;
        for file in [CONSTANT, INPUT, COORDINATES] {
            let reads = |register: Register| arguments.iter().filter(|argument| argument.register == register).count();
            let of_file = arguments.iter().map(|argument| argument.register).filter(|register| register.file == file);
            let kept = of_file.max_by_key(|&register| (reads(register), self.recent_copy(register).is_none()));
            // Model 2 cannot even read one constant register three times.
            let mut reads_left = if file == CONSTANT && !self.profile.is_model_3() { 2 } else { 4 };
            for argument in arguments.iter_mut().rev().filter(|argument| argument.register.file == file) {
                if Some(argument.register) == kept && reads_left > 0 {
                    reads_left -= 1;
                } else {
                    argument.register = self.copy(argument);
                }
            }
        }
    }

    fn recent_copy(&self, register: Register) -> Option<usize> {
        self.copies.get(&register).copied().filter(|at| at + COPY_LIFETIME > self.output.len())
    }

    /// Copies what an argument reads to the same components of a temporary.
    fn copy(&mut self, argument: &Argument) -> Register {
        if let Some(at) = self.recent_copy(argument.register)
            && let Instruction { target: Some(target), arguments, .. } = &mut self.output[at]
        {
            target.mask |= argument.mask();
            arguments[0] = Argument::unswizzled(argument.register, target.mask);
            return target.register;
        }
        self.copies.insert(argument.register, self.output.len());
        let (register, mask) = (Register::new(File::Temporary, self.next_temporary), argument.mask());
        self.next_temporary += 1;
        let arguments = vec![Argument::unswizzled(argument.register, mask)];
        self.output.push(Instruction {
            opcode: MOV,
            saturates: false,
            target: Some(Target { register, mask }),
            arguments,
        });
        register
    }
}
