//! Preshaders: what depends on parameters alone is computed by the runtime, once for each draw.
//!
//! `fxc` does the same, and many effects fit `ps_2_0` only because of it. Exponentials and logarithms stay in the
//! shader, since FNA's preshaders take them to another base than Direct3D's.

mod write;

use std::collections::HashMap;

pub(super) use self::write::choice;
use crate::backend::machine::components;
use crate::check::tree::Global;
use crate::ir::{Liveness, Op, Operand, Shader, User, Value};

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
        for (id, value) in (0..).zip(&mut shader.values).filter(|(_, value)| value.op == Op::Divide) {
            preshader.invert_divisor(value, live.mask(id), &moved[id as usize], &moved);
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
                preshader.replace(operands, &wanted);
            }
        });
        (!preshader.outputs.is_empty()).then_some(preshader)
    }

    pub(super) fn registers(&self) -> usize {
        self.outputs.len()
    }

    /// Turns a division by a parameter into a multiplication.
    fn invert_divisor(
        &mut self,
        division: &mut Value,
        mask: u8,
        own: &[Option<Scalar>; 4],
        moved: &[[Option<Scalar>; 4]],
    ) {
        let divisor = |at: usize| Some((at, scalar(division.operands[1][at], moved).filter(|_| own[at].is_none())?));
        let Some(divisors) = components(mask).map(divisor).collect::<Option<Vec<_>>>() else { return };
        if divisors.iter().any(|(_, divisor)| !matches!(divisor, Scalar::Literal(_))) {
            let reciprocals: Vec<_> =
                divisors.into_iter().map(|(at, divisor)| (at, self.emit(RCP, &[divisor]))).collect();
            self.replace(&mut division.operands[1], &reciprocals);
            division.op = Op::Multiply;
        }
    }

    /// Has the operands at these positions read these results.
    fn replace(&mut self, operands: &mut [Operand], wanted: &[(usize, Scalar)]) {
        for ((at, _), component) in wanted.iter().zip(self.output(wanted)) {
            operands[*at] = Operand::Uniform { global: self.globals.len() as u32, component: component as u32 };
        }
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
}

fn scalar(operand: Operand, moved: &[[Option<Scalar>; 4]]) -> Option<Scalar> {
    match operand {
        Operand::Value { id, component } => moved[id as usize][usize::from(component)],
        Operand::Uniform { global, component } => Some(Scalar::Input(global as usize, component as usize)),
        _ => operand.constant().map(|value| Scalar::Literal(f64::from(value).to_bits())),
    }
}
