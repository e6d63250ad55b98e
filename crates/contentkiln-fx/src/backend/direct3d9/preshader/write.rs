//! The tokens of a preshader.

use std::collections::{BTreeMap, HashMap};

use super::{MOV, Preshader, Scalar};
use crate::backend::direct3d9::constant_table::{self, Constant, tagged};
use crate::backend::registers::{in_use, locate};
use crate::check::tree::{Expr, ExprKind, Global};
use crate::types::Type;

const VERSION: u32 = 0x4658_0201;
const END: u32 = 0xFFFF;
/// What `fxc` puts after the last instruction.
const END_OF_CODE: [u32; 2] = [0xF0F0_F0F0, 0x0F0F_0F0F];

// The tables that an operand can lie in.
const LITERALS: u32 = 1;
const INPUTS: u32 = 2;
const OUTPUTS: u32 = 4;
const TEMPORARIES: u32 = 7;

impl Preshader<'_> {
    /// The comment that holds it, with its results from the constant register `first` on.
    pub(crate) fn comment(&self, first: usize) -> Option<Vec<u32>> {
        let outputs =
            self.outputs.iter().flatten().enumerate().filter_map(|(at, scalar)| Some((4 * first + at, (*scalar)?)));
        let mut is_used = vec![false; self.instructions.len()];
        let mut pending: Vec<_> = outputs.clone().map(|(_, scalar)| scalar).collect();
        let mut writer = Writer::new(self.globals);
        while let Some(scalar) = pending.pop() {
            if let Scalar::Computed(index) = scalar
                && !std::mem::replace(&mut is_used[index], true)
            {
                pending.extend(&self.instructions[index].1);
            }
        }
        for (index, (opcode, operands)) in self.instructions.iter().enumerate().filter(|(index, _)| is_used[*index]) {
            let result = writer.temporaries.len() as u32;
            writer.temporaries.insert(index, result);
            writer.instruction(*opcode, operands, [TEMPORARIES, result]);
        }
        outputs.for_each(|(at, scalar)| writer.instruction(MOV, &[scalar], [OUTPUTS, at as u32]));
        let (first, count) = (first as u32, self.outputs.len() as u32);
        tagged(b"PRES", &writer.finish(tagged(b"PRSI", &[first, 0, 0, count, 0, 0, 1, first, count, 0, 0])?)?)
    }
}

/// The program that picks a shader from an array. FNA runs only these two forms: `Index` and `Table[Index]`.
pub(crate) fn choice(index: &Expr, globals: &[Global]) -> Option<Vec<u32>> {
    let parameter = |expr: &Expr| match expr.kind {
        ExprKind::Global { index, .. } if globals[index].is_uniform && *expr.ty.innermost() == Type::INT => Some(index),
        _ => None,
    };
    let mut writer = Writer::new(globals);
    let source = match &index.kind {
        ExprKind::Index(parts) => {
            let (table, index) = (writer.input(parameter(&parts[0])?, 0), writer.input(parameter(&parts[1])?, 0));
            vec![1, INPUTS, index, INPUTS, table]
        }
        _ => vec![0, INPUTS, writer.input(parameter(index)?, 0)],
    };
    writer.code = [&[1, MOV << 16 | 1, 1], &source[..], &[0, OUTPUTS, 0]].concat();
    writer.finish(Vec::new())
}

struct Writer<'a> {
    globals: &'a [Global],
    constants: Vec<Constant>,
    /// The first input register of each global.
    starts: BTreeMap<usize, usize>,
    next_register: usize,
    literals: Vec<u64>,
    temporaries: HashMap<usize, u32>,
    /// The number of instructions, and then those.
    code: Vec<u32>,
}

impl<'a> Writer<'a> {
    fn new(globals: &'a [Global]) -> Self {
        let (constants, starts, next_register, literals, temporaries) = Default::default();
        Self { globals, constants, starts, next_register, literals, temporaries, code: vec![0] }
    }

    fn input(&mut self, index: usize, component: usize) -> u32 {
        let global = &self.globals[index];
        let start = *self.starts.entry(index).or_insert_with(|| {
            let count = in_use(&global.ty, &None).len();
            self.constants.push(Constant::numbers(global, self.next_register, count));
            self.next_register += count;
            self.next_register - count
        });
        let (register, position) = locate(&global.ty, component);
        (4 * (start + register) + position) as u32
    }

    fn instruction(&mut self, opcode: u32, operands: &[Scalar], [table, result]: [u32; 2]) {
        self.code[0] += 1;
        self.code.extend([opcode << 16 | 1, operands.len() as u32]);
        for &operand in operands {
            let (table, index) = match operand {
                Scalar::Literal(bits) => {
                    self.literals.push(bits);
                    (LITERALS, self.literals.len() as u32 - 1)
                }
                Scalar::Input(global, component) => (INPUTS, self.input(global, component)),
                Scalar::Computed(index) => (TEMPORARIES, self.temporaries[&index]),
            };
            self.code.extend([0, table, index]);
        }
        self.code.extend([0, table, result]);
    }

    fn finish(mut self, outputs: Vec<u32>) -> Option<Vec<u32>> {
        u16::try_from(self.next_register).ok()?;
        self.literals.resize(self.literals.len().next_multiple_of(4), 0);
        let halves = self.literals.iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]);
        let literals = tagged(b"CLIT", &Vec::from_iter([self.literals.len() as u32].into_iter().chain(halves)))?;
        self.code.extend(END_OF_CODE);
        let table = constant_table::comment(self.constants, VERSION, "tx")?;
        Some([vec![VERSION], table, outputs, literals, tagged(b"FXLC", &self.code)?, vec![END]].concat())
    }
}
