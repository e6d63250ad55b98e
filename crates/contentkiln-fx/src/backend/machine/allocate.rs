//! Register allocation: a linear scan, with a live range for each component.

use super::{File, Form, Instruction, InstructionSet, Opcode, components, unused_temporary};

/// Shader model 4's, which has the most.
pub(crate) const MAX_TEMPORARIES: usize = 4096;

/// From the first write to the last use. Instruction `n` reads at `2 * n` and writes at `2 * n + 1`.
type Range = (usize, usize);

#[derive(Clone, Default)]
struct Virtual {
    ranges: [Option<Range>; 4],
    /// Whether its components must stay where they are.
    is_pinned: bool,
    /// Registers that it is copied from or to. Sharing a number with one saves the copy.
    related: Vec<usize>,
    /// One that it cannot share a number with.
    avoids: Option<usize>,
}

#[derive(Clone, Copy)]
struct Assignment {
    register: usize,
    /// For a register that holds one scalar, the component that this has moved to.
    component: Option<u8>,
}

/// Numbers the temporary registers, and gives how many there are. It stops once they exceed [`MAX_TEMPORARIES`].
pub(crate) fn allocate(set: &InstructionSet, instructions: &mut Vec<Instruction>) -> usize {
    let virtuals = live_ranges(set, instructions);
    let start = |index: usize| virtuals[index].ranges.iter().flatten().map(|range| range.0).min();
    let mut order: Vec<_> = (0..virtuals.len()).filter_map(|index| Some((start(index)?, index))).collect();
    order.sort_unstable();

    let mut assigned: Vec<Option<Assignment>> = vec![None; virtuals.len()];
    let mut taken: Vec<[Vec<Range>; 4]> = Vec::new();
    for (start, index) in order {
        let wanted = &virtuals[index];
        let number = |other: usize| assigned[other].map(|assignment| assignment.register);
        let mut candidates = wanted.related.iter().filter_map(|&other| number(other)).chain(0..);
        let assignment = candidates.find_map(|register| {
            if register == taken.len() {
                taken.push(Default::default());
            }
            taken[register].iter_mut().for_each(|ranges| ranges.retain(|range| range.1 >= start));
            let is_allowed = wanted.avoids.and_then(number) != Some(register);
            if is_allowed {
                take(&mut taken[register], wanted).map(|component| Assignment { register, component })
            } else {
                None
            }
        });
        assigned[index] = assignment;
        if taken.len() > MAX_TEMPORARIES {
            return taken.len();
        }
    }

    instructions.iter_mut().for_each(|instruction| rename(instruction, &assigned));
    instructions.retain(|Instruction { opcode, saturates, target, arguments }| {
        let is_in_place =
            || arguments[0].is_plain() && target.is_some_and(|target| target.register == arguments[0].register);
        !(*opcode == set.copy && !saturates && is_in_place())
    });
    taken.len()
}

/// Fits a virtual register into a real one. Gives the component that a single scalar has moved to.
fn take(taken: &mut [Vec<Range>; 4], wanted: &Virtual) -> Option<Option<u8>> {
    let ranges: Vec<_> = (0..4).filter_map(|at| Some((at, wanted.ranges[at]?))).collect();
    let is_free = |at: usize, range: Range| taken[at].iter().all(|other| other.1 < range.0 || range.1 < other.0);
    if let [(own, range)] = ranges[..]
        && !wanted.is_pinned
    {
        // Vectors start at x, so scalars start at w.
        let preferred = if wanted.related.is_empty() { 3 } else { own };
        let component = [preferred, 3, 2, 1, 0].into_iter().find(|&at| is_free(at, range))?;
        taken[component].push(range);
        return Some(Some(component as u8));
    }
    if !ranges.iter().all(|&(at, range)| is_free(at, range)) {
        return None;
    }
    ranges.into_iter().for_each(|(at, range)| taken[at].push(range));
    Some(None)
}

fn live_ranges(set: &InstructionSet, instructions: &[Instruction]) -> Vec<Virtual> {
    let mut virtuals = vec![Virtual::default(); unused_temporary(instructions)];
    let (loop_ends, mut open_loops) = (loop_ends(instructions), Vec::new());
    for (index, Instruction { opcode, target, arguments, .. }) in instructions.iter().enumerate() {
        match opcode.form {
            Form::Loop => open_loops.push(index),
            Form::EndLoop => _ = open_loops.pop(),
            _ => {}
        }
        let mut touch = |register: usize, mask: u8, time: usize| {
            for at in components(mask) {
                let range = virtuals[register].ranges[at].get_or_insert((time, time));
                // What comes from before a loop is needed again in its next iteration.
                let entered = open_loops.iter().find(|&&start| 2 * start > range.0);
                range.1 = range.1.max(entered.map_or(time, |&start| 2 * loop_ends[start]));
            }
        };
        let is_late = opcode.has(Opcode::WRITES_EARLY) && target.is_some_and(|target| target.mask.count_ones() > 1);
        let mut read = arguments.iter().filter(|argument| argument.register.file == File::Temporary);
        read.clone().for_each(|argument| {
            touch(argument.register.index as usize, argument.mask(), 2 * index + usize::from(is_late))
        });
        let Some(target) = target.filter(|target| target.register.file == File::Temporary) else { continue };
        let (written, first_read) =
            (target.register.index as usize, read.next().map(|argument| argument.register.index as usize));
        touch(written, if opcode.has(Opcode::FILLS_REGISTER) { 15 } else { target.mask }, 2 * index + 1);
        if opcode.form == Form::Fetch {
            virtuals[written].is_pinned = true;
            virtuals[written].avoids = first_read.filter(|_| opcode.has(Opcode::WRITES_EARLY));
        } else if let Some(source) = first_read.filter(|_| *opcode == set.copy) {
            virtuals[written].related.push(source);
            virtuals[source].related.push(written);
        }
    }
    virtuals
}

/// At the index of each loop's start, that of its end.
fn loop_ends(instructions: &[Instruction]) -> Vec<usize> {
    let (mut ends, mut open) = (vec![0; instructions.len()], Vec::new());
    for (index, instruction) in instructions.iter().enumerate() {
        match instruction.opcode.form {
            Form::Loop => open.push(index),
            Form::EndLoop => ends[open.pop().expect("loops are balanced")] = index,
            _ => {}
        }
    }
    ends
}

fn rename(instruction: &mut Instruction, assigned: &[Option<Assignment>]) {
    let assignment = |index: u32| assigned[index as usize].expect("what is read was written");
    for argument in instruction.arguments.iter_mut().filter(|argument| argument.register.file == File::Temporary) {
        let Assignment { register, component } = assignment(argument.register.index);
        argument.register.index = register as u32;
        argument.swizzle = argument.swizzle.map(|read| read.map(|read| component.unwrap_or(read)));
    }
    let Some(target) = instruction.target.as_mut().filter(|target| target.register.file == File::Temporary) else {
        return;
    };
    let Assignment { register, component } = assignment(target.register.index);
    target.register.index = register as u32;
    if let Some(component) = component {
        let (from, to) = (target.mask.trailing_zeros() as usize, usize::from(component));
        target.mask = 1 << to;
        if instruction.opcode.form == Form::Componentwise {
            for argument in &mut instruction.arguments {
                argument.swizzle.swap(from, to);
                argument.literal.swap(from, to);
            }
        }
    }
}
