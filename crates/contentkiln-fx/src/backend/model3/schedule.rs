//! Other orders for a shader's instructions.
//!
//! `ps_2_0` counts a texture read as dependent even if it only reuses a register. So a blur fits only if many of its
//! reads come in a row, into different registers. Small batches, on the other hand, need the fewest registers.

use std::collections::HashMap;

use super::instructions::{MOV, reads_texture};
use crate::backend::machine::{Argument, File, Form, Instruction, Register, Target, components, unused_temporary};

/// Reads up to `size` textures in a row, and computes everything else only when it is needed or frees their
/// registers. `None` for a shader with branches or loops.
pub(super) fn in_batches(instructions: &[Instruction], size: usize) -> Option<Vec<Instruction>> {
    if instructions.iter().any(|instruction| matches!(instruction.opcode.form, Form::If | Form::Loop)) {
        return None;
    }
    let mut schedule =
        Schedule { needs: needs(instructions), is_done: vec![false; instructions.len()], order: Vec::new() };
    let is_read = |index: usize| reads_texture(instructions[index].opcode);
    // For each instruction, the latest texture read that it depends on.
    let mut latest_read: Vec<Option<usize>> = Vec::new();
    for needs in &schedule.needs {
        latest_read.push(
            needs
                .iter()
                .map(|&needed| if is_read(needed) { Some(needed) } else { latest_read[needed] })
                .max()
                .flatten(),
        );
    }
    let reads: Vec<_> = (0..instructions.len()).filter(|&index| is_read(index)).collect();
    let (mut rest, mut waiting) = (
        &reads[..],
        Vec::from_iter((0..instructions.len()).filter(|&index| !is_read(index) && latest_read[index].is_some())),
    );
    waiting.sort_by_key(|&index| std::cmp::Reverse((latest_read[index], index)));
    while let Some(&first) = rest.first() {
        let length = rest.iter().take(size).take_while(|&&read| latest_read[read] < Some(first)).count();
        let (batch, later) = rest.split_at(length);
        rest = later;
        for &read in batch {
            schedule.needs[read].clone().into_iter().for_each(|needed| schedule.add(needed));
        }
        batch.iter().for_each(|&read| schedule.add(read));
        while let Some(user) = waiting.pop_if(|user| latest_read[*user] <= batch.last().copied()) {
            schedule.add(user);
        }
    }
    let has_effect =
        |&index: &usize| instructions[index].target.is_none_or(|target| target.register.file != File::Temporary);
    (0..instructions.len()).filter(has_effect).for_each(|index| schedule.add(index));
    Some(schedule.order.into_iter().map(|index| instructions[index].clone()).collect())
}

/// Copies each single channel that is read from a texture, so that it no longer holds a whole register.
pub(super) fn with_channels_copied(instructions: &[Instruction]) -> Vec<Instruction> {
    let (mut next, mut changed) = (unused_temporary(instructions), Vec::new());
    for instruction in instructions {
        match instruction.target.filter(|target| reads_texture(instruction.opcode) && target.mask.count_ones() == 1) {
            Some(target) => {
                let register = Register::new(File::Temporary, next);
                next += 1;
                changed.push(Instruction { target: Some(Target { register, ..target }), ..instruction.clone() });
                let arguments = vec![Argument::unswizzled(register, target.mask)];
                changed.push(Instruction { opcode: MOV, saturates: false, target: Some(target), arguments });
            }
            None => changed.push(instruction.clone()),
        }
    }
    changed
}

struct Schedule {
    /// For each instruction, those whose results it reads.
    needs: Vec<Vec<usize>>,
    is_done: Vec<bool>,
    order: Vec<usize>,
}

impl Schedule {
    /// Adds an instruction, after whatever it still needs.
    fn add(&mut self, index: usize) {
        let mut pending = vec![index];
        while let Some(&next) = pending.last() {
            if let Some(&needed) = self.needs[next].iter().find(|&&needed| !self.is_done[needed]) {
                pending.push(needed);
                continue;
            }
            pending.pop();
            if !std::mem::replace(&mut self.is_done[next], true) {
                self.order.push(next);
            }
        }
    }
}

fn needs(instructions: &[Instruction]) -> Vec<Vec<usize>> {
    let mut writers: HashMap<(Register, usize), usize> = HashMap::new();
    let mut all = Vec::new();
    for (index, Instruction { target, arguments, .. }) in instructions.iter().enumerate() {
        let read = arguments.iter().flat_map(|argument| components(argument.mask()).map(|at| (argument.register, at)));
        let mut needs: Vec<_> = read.filter_map(|component| writers.get(&component).copied()).collect();
        needs.sort_unstable();
        needs.dedup();
        all.push(needs);
        if let Some(target) = target {
            writers.extend(components(target.mask).map(|at| ((target.register, at), index)));
        }
    }
    all
}
