//! Making one instruction of scalar ones that write the same register and read the same registers.

use std::collections::HashMap;

use super::code::{Code, Node};
use super::{Argument, File, Form, Instruction, InstructionSet, Opcode, Register, Target, components};

impl Code {
    pub(super) fn vectorize(&self) -> Vec<Instruction> {
        let mut instructions: Vec<Instruction> = Vec::new();
        // For each temporary, the first instruction that can read it.
        let mut ready_at = vec![0; self.temporaries.len()];
        // For each register, the instructions that write it since the last branch or loop.
        let mut writers: HashMap<usize, Vec<usize>> = HashMap::new();
        for node in self.nodes.iter().filter(|node| node.is_needed()) {
            if node.results.is_empty() {
                writers.clear();
                let first = node.output.map_or(0, |output| output.mask.trailing_zeros() as usize);
                instructions.push(self.instruction(node, node.output, first));
                continue;
            }
            let operands = node.arguments.iter().flatten().filter_map(|source| source.temporary());
            let earliest = operands.map(|id| ready_at[id]).max().unwrap_or(0);
            for &id in &node.results {
                let (register, component) = self.registers.home(id);
                let target = Target { register: Register::new(File::Temporary, register), mask: 1 << component };
                let first = if node.opcode.form == Form::Componentwise { component } else { 0 };
                let (new, writers) =
                    (self.instruction(node, Some(target), first), writers.entry(register).or_default());
                let joined = writers
                    .iter()
                    .copied()
                    .filter(|&at| at >= earliest)
                    .find(|&at| join(self.set, &mut instructions[at], &new));
                ready_at[id] = 1 + joined.unwrap_or_else(|| {
                    writers.push(instructions.len());
                    instructions.push(new);
                    instructions.len() - 1
                });
            }
        }
        if self.set.computes_into_outputs {
            write_outputs_directly(&mut instructions);
        }
        instructions
    }

    fn instruction(&self, node: &Node, target: Option<Target>, first: usize) -> Instruction {
        let argument = |sources: &Vec<_>| self.argument(sources, first).expect("vectors are gathered");
        Instruction {
            opcode: node.opcode,
            saturates: node.saturates,
            target,
            arguments: node.arguments.iter().map(argument).collect(),
        }
    }
}

/// Has `into` do the work of `new` too, if it can.
fn join(set: &InstructionSet, into: &mut Instruction, new: &Instruction) -> bool {
    if (into.opcode, into.saturates) != (new.opcode, new.saturates) {
        return false;
    }
    let joined_with = |others: &[Argument]| -> Option<Vec<Argument>> {
        into.arguments.iter().zip(others).map(|(a, b)| join_arguments(set, a, b)).collect()
    };
    let arguments = match new.opcode.form {
        Form::Componentwise if new.opcode.has(Opcode::COMMUTES) => {
            let mut swapped = new.arguments.clone();
            swapped.swap(0, 1);
            joined_with(&new.arguments).or_else(|| joined_with(&swapped))
        }
        Form::Componentwise => joined_with(&new.arguments),
        _ => (into.arguments == new.arguments).then(|| new.arguments.clone()),
    };
    let (Some(arguments), Some(target), Some(added)) = (arguments, &mut into.target, new.target) else { return false };
    into.arguments = arguments;
    target.mask |= added.mask;
    true
}

fn join_arguments(set: &InstructionSet, a: &Argument, b: &Argument) -> Option<Argument> {
    if (a.register, a.is_negated, a.is_absolute) != (b.register, b.is_negated, b.is_absolute) {
        return None;
    }
    let swizzle = [0, 1, 2, 3].map(|at| a.swizzle[at].or(b.swizzle[at]));
    let literal = [0, 1, 2, 3].map(|at| a.literal[at] | b.literal[at]);
    set.complete(swizzle).map(|_| Argument { swizzle, literal, ..*a })
}

/// Where only the `mov` to an output reads an instruction's result, that instruction writes the output instead.
fn write_outputs_directly(instructions: &mut Vec<Instruction>) {
    let mut reads: HashMap<Register, [usize; 4]> = HashMap::new();
    let mut writers: HashMap<Register, Vec<usize>> = HashMap::new();
    let mut depth = 0;
    for (index, instruction) in instructions.iter().enumerate() {
        for argument in &instruction.arguments {
            let counts = reads.entry(argument.register).or_default();
            argument.swizzle.iter().flatten().for_each(|&component| counts[usize::from(component)] += 1);
        }
        match (instruction.opcode.form, instruction.target) {
            (Form::If | Form::Loop, _) => depth += 1,
            (Form::EndIf | Form::EndLoop, _) => depth -= 1,
            // What is written inside a branch or a loop counts as read, which rules out a phi.
            (_, Some(target)) if depth > 0 => {
                components(target.mask).for_each(|at| reads.entry(target.register).or_default()[at] += 1)
            }
            (_, Some(target)) => writers.entry(target.register).or_default().push(index),
            _ => {}
        }
    }
    for index in 0..instructions.len() {
        let Some(mut output) = instructions[index].target.filter(|target| target.register.file != File::Temporary)
        else {
            continue;
        };
        let mut source = instructions[index].arguments[0];
        if source.register.file != File::Temporary || source.is_negated || source.is_absolute {
            continue;
        }
        for &writer in writers.get(&source.register).into_iter().flatten() {
            let Instruction { opcode, target: Some(target), .. } = &mut instructions[writer] else { continue };
            let is_only_read_here =
                |at: usize| source.swizzle[at] == Some(at as u8) && reads[&source.register][at] == 1;
            if !opcode.has(Opcode::NEEDS_TEMPORARY) && components(target.mask).all(is_only_read_here) {
                target.register = output.register;
                output.mask &= !target.mask;
                components(target.mask).for_each(|at| source.swizzle[at] = None);
            }
        }
        (instructions[index].target, instructions[index].arguments[0]) = (Some(output), source);
    }
    instructions.retain(|instruction| instruction.target.is_none_or(|target| target.mask != 0));
}
