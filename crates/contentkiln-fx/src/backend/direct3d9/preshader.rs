//! Preshaders: what depends on parameters alone is computed by the runtime, once for each draw.
//!
//! `fxc` does the same, and many effects fit `ps_2_0` only because of it. Exponentials and logarithms stay in the
//! shader, since FNA's preshaders take them to another base than Direct3D's.

use std::collections::{BTreeMap, HashMap};

use super::constant_table::{self, Constant, tagged};
use crate::backend::machine::components;
use crate::backend::registers::{in_use, locate};
use crate::check::tree::{Expr, ExprKind, Global};
use crate::ir::{Liveness, Op, Operand, Shader, User, Value};
use crate::types::Type;

const VERSION: u32 = 0x4658_0201;
const END: u32 = 0xFFFF;
/// What `fxc` puts after the last instruction.
const END_OF_CODE: [u32; 2] = [0xF0F0_F0F0, 0x0F0F_0F0F];

const MOV: u32 = 0x1000;
const NEG: u32 = 0x1010;
const RCP: u32 = 0x1030;
const FRC: u32 = 0x1040;
const RSQ: u32 = 0x1070;
const SIN: u32 = 0x1080;
const COS: u32 = 0x1090;
const CMP: u32 = 0x3000;
const MIN: u32 = 0xA000;
const MAX: u32 = 0xA010;
const LT: u32 = 0xA020;
const GE: u32 = 0xA030;
const ADD: u32 = 0xA040;
const MUL: u32 = 0xA050;

// The tables that an operand can lie in.
const LITERALS: u32 = 1;
const INPUTS: u32 = 2;
const OUTPUTS: u32 = 4;
const TEMPORARIES: u32 = 7;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scalar {
    Literal(u64),
    /// A global and its component.
    Input(usize, usize),
    /// The result of this instruction.
    Computed(usize),
}

const ZERO: Scalar = Scalar::Literal(0);
const ONE: Scalar = Scalar::Literal(1f64.to_bits());

pub(super) struct Preshader<'a> {
    globals: &'a [Global],
    instructions: Vec<(u32, Vec<Scalar>)>,
    known: HashMap<(u32, Vec<Scalar>), usize>,
    /// What it leaves in each component of its constant registers.
    outputs: Vec<[Option<Scalar>; 4]>,
}

impl<'a> Preshader<'a> {
    /// Has the shader read the results as the components of a global that follows the last real one.
    pub(super) fn extract(shader: &mut Shader, globals: &'a [Global]) -> Option<Self> {
        let live = Liveness::of(shader);
        let mut preshader = Self { globals, instructions: Vec::new(), known: HashMap::new(), outputs: Vec::new() };
        let mut moved: Vec<[Option<Scalar>; 4]> = vec![[None; 4]; shader.values.len()];
        for (id, value) in (0..).zip(&shader.values) {
            for component in components(live.mask(id)) {
                moved[id as usize][component] = preshader.compute(value, component, &moved);
            }
        }
        shader.change_operands(|user, operands| {
            let stays = |&at: &usize| match user {
                User::Value(id, op) => {
                    let component = if op.is_componentwise() { at } else { 0 };
                    live.mask(id) & 1 << component != 0 && moved[id as usize][component].is_none()
                }
                User::Other => true,
            };
            let wanted: Vec<_> =
                (0..operands.len()).filter(stays).filter_map(|at| Some((at, scalar(operands[at], &moved)?))).collect();
            if wanted.iter().any(|&(_, scalar)| preshader.is_worth_a_register(scalar)) {
                for ((at, _), component) in wanted.iter().zip(preshader.output(&wanted)) {
                    operands[*at] = Operand::Uniform { global: globals.len() as u32, component: component as u32 };
                }
            }
        });
        (!preshader.outputs.is_empty()).then_some(preshader)
    }

    pub(super) fn registers(&self) -> usize {
        self.outputs.len()
    }

    /// A shader negates for free.
    fn is_worth_a_register(&self, scalar: Scalar) -> bool {
        let Scalar::Computed(index) = scalar else { return false };
        !matches!(&self.instructions[index], (NEG, operands) if matches!(operands[..], [Scalar::Input(..)]))
    }

    /// Puts a vector's scalars at their positions in one register, or a single one anywhere. Gives where they are.
    fn output(&mut self, wanted: &[(usize, Scalar)]) -> Vec<usize> {
        let is_single = wanted.iter().all(|(_, scalar)| *scalar == wanted[0].1);
        let layouts: Vec<Vec<usize>> = match is_single {
            true => (0..4).rev().map(|at| vec![at; wanted.len()]).collect(),
            false => vec![wanted.iter().map(|(at, _)| *at).collect()],
        };
        self.outputs.push([None; 4]);
        // Those of a shader that has more fit no profile.
        let first = self.outputs.len().saturating_sub(256);
        let places =
            (first..self.outputs.len()).flat_map(|register| layouts.iter().map(move |layout| (register, layout)));
        let holds = |&(register, layout): &(usize, &Vec<usize>), when_empty: bool| {
            layout
                .iter()
                .zip(wanted)
                .all(|(&at, (_, scalar))| self.outputs[register][at].map_or(when_empty, |there| there == *scalar))
        };
        let found = places
            .clone()
            .find(|place| holds(place, false))
            .or_else(|| places.clone().find(|place| holds(place, true)));
        let (register, layout) = found.expect("the last register is empty");
        layout.iter().zip(wanted).for_each(|(&at, (_, scalar))| self.outputs[register][at] = Some(*scalar));
        self.outputs.pop_if(|last| *last == [None; 4]);
        layout.iter().map(|at| 4 * register + at).collect()
    }

    fn emit(&mut self, opcode: u32, operands: &[Scalar]) -> Scalar {
        Scalar::Computed(*self.known.entry((opcode, operands.to_vec())).or_insert_with_key(|instruction| {
            self.instructions.push(instruction.clone());
            self.instructions.len() - 1
        }))
    }

    /// `opcode` on `a` and the result of `inner` on `b`.
    fn nested(&mut self, opcode: u32, a: Scalar, inner: u32, b: Scalar) -> Scalar {
        let b = self.emit(inner, &[b]);
        self.emit(opcode, &[a, b])
    }

    fn floor(&mut self, a: Scalar) -> Scalar {
        let fraction = self.emit(FRC, &[a]);
        self.nested(ADD, a, NEG, fraction)
    }

    fn with_sign(&mut self, a: Scalar, sign: Scalar) -> Scalar {
        let negated = self.emit(NEG, &[a]);
        self.emit(CMP, &[sign, a, negated])
    }

    /// `None` if the shader has to compute it.
    fn compute(&mut self, value: &Value, component: usize, moved: &[[Option<Scalar>; 4]]) -> Option<Scalar> {
        if value.op == Op::Dot {
            let pairs = value.operands[0].iter().zip(&value.operands[1]);
            let pairs: Vec<_> =
                pairs.map(|(a, b)| Some([scalar(*a, moved)?, scalar(*b, moved)?])).collect::<Option<_>>()?;
            let products: Vec<_> = pairs.iter().map(|pair| self.emit(MUL, pair)).collect();
            return products.into_iter().reduce(|sum, product| self.emit(ADD, &[sum, product]));
        }
        if !value.op.is_componentwise() {
            return None;
        }
        let mut operands = [ZERO; 3];
        for (known, operand) in operands.iter_mut().zip(&value.operands) {
            *known = scalar(operand[component], moved)?;
        }
        let [a, b, c] = operands;
        Some(match value.op {
            Op::Add => self.emit(ADD, &[a, b]),
            Op::Subtract => self.nested(ADD, a, NEG, b),
            Op::Multiply | Op::And => self.emit(MUL, &[a, b]),
            Op::Divide => self.nested(MUL, a, RCP, b),
            Op::Negate => self.emit(NEG, &[a]),
            Op::Min => self.emit(MIN, &[a, b]),
            Op::Max | Op::Or => self.emit(MAX, &[a, b]),
            Op::Clamp => {
                let raised = self.emit(MAX, &[a, b]);
                self.emit(MIN, &[raised, c])
            }
            Op::Abs => self.nested(MAX, a, NEG, a),
            Op::WithSign => self.with_sign(a, b),
            Op::Sign => {
                let (is_positive, is_negative) = (self.emit(LT, &[ZERO, a]), self.emit(LT, &[a, ZERO]));
                self.nested(ADD, is_positive, NEG, is_negative)
            }
            Op::Floor => self.floor(a),
            Op::Ceil => {
                let negated = self.emit(NEG, &[a]);
                self.nested(ADD, a, FRC, negated)
            }
            Op::Truncate => {
                let magnitude = self.nested(MAX, a, NEG, a);
                let integer = self.floor(magnitude);
                self.with_sign(integer, a)
            }
            Op::Fract => self.emit(FRC, &[a]),
            Op::InverseSqrt | Op::Sqrt => {
                let magnitude = self.nested(MAX, a, NEG, a);
                let inverse = self.emit(RSQ, &[magnitude]);
                if value.op == Op::Sqrt { self.emit(RCP, &[inverse]) } else { inverse }
            }
            Op::Sin => self.emit(SIN, &[a]),
            Op::Cos => self.emit(COS, &[a]),
            Op::Less => self.emit(LT, &[a, b]),
            Op::LessEqual => self.emit(GE, &[b, a]),
            Op::Equal | Op::NotEqual => {
                let (one_way, other_way) = (self.emit(GE, &[a, b]), self.emit(GE, &[b, a]));
                let is_equal = self.emit(MUL, &[one_way, other_way]);
                if value.op == Op::Equal { is_equal } else { self.nested(ADD, ONE, NEG, is_equal) }
            }
            Op::Not => self.nested(ADD, ONE, NEG, a),
            Op::Select => {
                let negated = self.emit(NEG, &[a]);
                self.emit(CMP, &[negated, c, b])
            }
            _ => return None,
        })
    }

    /// The comment that holds it, with its results from the constant register `first` on.
    pub(super) fn comment(&self, first: usize) -> Option<Vec<u32>> {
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

fn scalar(operand: Operand, moved: &[[Option<Scalar>; 4]]) -> Option<Scalar> {
    match operand {
        Operand::Value { id, component } => moved[id as usize][usize::from(component)],
        Operand::Uniform { global, component } => Some(Scalar::Input(global as usize, component as usize)),
        _ => operand.constant().map(|value| Scalar::Literal(f64::from(value).to_bits())),
    }
}

/// The program that picks a shader from an array. FNA runs only these two forms: `Index` and `Table[Index]`.
pub(super) fn choice(index: &Expr, globals: &[Global]) -> Option<Vec<u32>> {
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
