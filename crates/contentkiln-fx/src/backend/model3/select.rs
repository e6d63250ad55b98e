//! The choice of instructions.
//!
//! A truth value has two forms: the number 0 or 1, and a number whose sign tells. Both are computed for each test,
//! and the one that nothing uses is dropped later.

use std::collections::HashMap;

use super::instructions::*;
use super::interface::{Interface, Output};
use super::profile::MAX_LOOP_DEPTH;
use super::{Bindings, Profile, Version};
use crate::backend::machine::{self, Code, Condition, File, Need, Opcode, Register, Source, components};
use crate::backend::registers::stride;
use crate::diagnostic::{Result, Span};
use crate::ir::{Liveness, Lod, Op, Operand, Shader, Stage, Step, Value, ValueId};

/// What `sincos` must be given in model 2: the terms of its series.
const SERIES: [[f32; 4]; 2] =
    [[-1.550_099_2e-6, -2.170_139e-5, 0.002_604_166_7, 0.000_260_416_68], [-0.020_833_334, -0.125, 1.0, 0.5]];

pub(super) fn select(
    shader: &Shader,
    live: &Liveness,
    profile: Profile,
    bindings: &Bindings,
    interface: &Interface,
) -> Result<Vec<machine::Instruction>> {
    let (code, values) = (Code::new(profile.instruction_set()), vec![[Source::ZERO; 4]; shader.values.len()]);
    let mut selector =
        Selector { shader, live, profile, bindings, interface, code, values, tests: HashMap::new(), loops: Vec::new() };
    machine::select(&mut selector, shader, live)?;
    selector.code.start(ValueId::MAX, 0);
    selector.discard();
    selector.outputs();
    Ok(selector.code.finish())
}

#[derive(Clone, Copy)]
struct Test {
    sign: Source,
    /// Whether it holds where `sign` is negative, or where it is not.
    holds_if_negative: bool,
}

impl Test {
    fn opposite(self) -> Self {
        Self { holds_if_negative: !self.holds_if_negative, ..self }
    }
}

struct Selector<'a> {
    shader: &'a Shader,
    live: &'a Liveness,
    profile: Profile,
    bindings: &'a Bindings<'a>,
    interface: &'a Interface,
    code: Code,
    values: Vec<[Source; 4]>,
    tests: HashMap<ValueId, Test>,
    /// For each open loop, the number of `rep` instructions that it is made of.
    loops: Vec<usize>,
}

impl machine::Selector for Selector<'_> {
    const ELSE: Opcode = ELSE;
    const END_IF: Opcode = ENDIF;

    fn code(&mut self) -> &mut Code {
        &mut self.code
    }

    fn define(&mut self, id: ValueId) -> Result<()> {
        let value = &self.shader.values[id as usize];
        self.code.start(id, 0);
        let results = match value.op {
            Op::Input(input) => self.input(input),
            Op::Dot => vec![self.dot(&self.numbers(&value.operands[0]), &self.numbers(&value.operands[1]))],
            Op::Element { global, column } => self.element(global as usize, column, value.operands[0][0]),
            Op::Sample(texture, lod, _) => self.sample(texture, lod, value)?,
            op if op.is_test() => vec![self.define_test(id, value)],
            _ => {
                let mut results = vec![Source::ZERO; 4];
                for component in components(self.live.mask(id)) {
                    self.code.start(id, component);
                    results[component] = self.arithmetic(value, component)?;
                }
                results
            }
        };
        self.values[id as usize][..results.len()].copy_from_slice(&results);
        Ok(())
    }

    fn bind(&mut self, id: ValueId, component: usize, source: Source) {
        self.values[id as usize][component] = source;
    }

    fn for_phi(&mut self, operand: Operand, _: ValueId, _: usize) -> Source {
        self.number(operand)
    }

    fn condition(&mut self, operand: Operand) -> Condition {
        let Test { sign, holds_if_negative } = self.test(operand);
        (holds_if_negative, vec![sign, Source::ZERO])
    }

    fn begin_if(&mut self, (if_negative, operands): Condition) {
        self.code
            .statement(if if_negative { IF_LT } else { IF_GE }, operands.into_iter().map(|one| vec![one]).collect());
    }

    /// One `rep` counts only to 255, so where there is room a loop is two within each other.
    fn begin_loop(&mut self, body: &[Step], first_phi: ValueId) -> Result<()> {
        self.require(Version::Three, "a loop that is not unrolled", self.shader.values[first_phi as usize].span)?;
        let has_room = self.loops.iter().sum::<usize>() + 2 + loop_depth(body) <= MAX_LOOP_DEPTH;
        self.loops.push(1 + usize::from(has_room));
        for _ in 0..=usize::from(has_room) {
            self.code.statement(REP, vec![Source::whole(Register::new(INTEGER_CONSTANT, 0))]);
        }
        Ok(())
    }

    fn end_loop(&mut self, (if_negative, operands): Condition) {
        for _ in 0..self.loops.pop().unwrap_or(0) {
            self.code.statement(
                if if_negative { BREAK_LT } else { BREAK_GE },
                operands.iter().map(|one| vec![*one]).collect(),
            );
            self.code.statement(ENDREP, Vec::new());
        }
    }
}

fn loop_depth(steps: &[Step]) -> usize {
    let depth = |step: &Step| match step {
        Step::Define(_) => 0,
        Step::Branch { arms, .. } => loop_depth(&arms[0]).max(loop_depth(&arms[1])),
        Step::Loop { body, .. } => 1 + loop_depth(body),
    };
    steps.iter().map(depth).max().unwrap_or(0)
}

impl Selector<'_> {
    fn require(&self, version: Version, what: &str, span: Span) -> Result<()> {
        if self.profile.version >= version {
            Ok(())
        } else {
            Err(span.unsupported(format!("{} cannot have {what}", self.profile)))
        }
    }

    fn is_pixel(&self) -> bool {
        self.profile.stage == Stage::Pixel
    }

    fn number(&self, operand: Operand) -> Source {
        match operand {
            Operand::Value { id, component } => self.values[id as usize][usize::from(component)],
            Operand::Uniform { global, component } => {
                let (register, position) = (self.bindings.uniform)(global as usize, component as usize);
                Source::fixed(Register::new(CONSTANT, register), position)
            }
            // FNA prints literals into GLSL, which has no infinity.
            _ => Source::float(
                operand.constant().filter(|value| !value.is_nan()).map_or(0.0, |value| value.clamp(f32::MIN, f32::MAX)),
            ),
        }
    }

    fn numbers(&self, operands: &[Operand]) -> Vec<Source> {
        operands.iter().map(|operand| self.number(*operand)).collect()
    }

    fn test(&self, operand: Operand) -> Test {
        match operand {
            Operand::Value { id, .. } if self.tests.contains_key(&id) => self.tests[&id],
            _ => Test { sign: self.number(operand).negated(), holds_if_negative: true },
        }
    }

    /// Keeps the test, and gives its number.
    fn define_test(&mut self, id: ValueId, Value { op, operands, .. }: &Value) -> Source {
        let (left, right) = (operands[0][0], operands[operands.len() - 1][0]);
        let (a, b) = (self.number(left), self.number(right));
        let mut number = None;
        let test = match op {
            Op::Less | Op::LessEqual => {
                let (a, b, opcode) = if *op == Op::Less { (a, b, SLT) } else { (b, a, SGE) };
                number = (!self.is_pixel()).then(|| self.code.emit(opcode, &[a, b]));
                Test { sign: self.code.add(a, b.negated()), holds_if_negative: *op == Op::Less }
            }
            Op::Equal | Op::NotEqual => {
                let difference = self.code.add(a, b.negated());
                Test { sign: self.abs(difference).negated(), holds_if_negative: *op == Op::NotEqual }
            }
            Op::Not => self.test(left).opposite(),
            Op::And if self.is_pixel() => self.both(self.test(left), self.test(right)),
            _ if self.is_pixel() => self.both(self.test(left).opposite(), self.test(right).opposite()).opposite(),
            _ => {
                let joined = self.code.emit(if *op == Op::And { MUL } else { MAX }, &[a, b]);
                number = Some(joined);
                Test { sign: joined.negated(), holds_if_negative: true }
            }
        };
        self.tests.insert(id, test);
        number.unwrap_or_else(|| self.number_of(test))
    }

    fn both(&mut self, a: Test, b: Test) -> Test {
        let fails = if b.holds_if_negative { Source::ZERO } else { Source::float(-1.0) };
        Test { sign: self.compare(a, b.sign, fails), ..b }
    }

    fn number_of(&mut self, test: Test) -> Source {
        match (self.is_pixel(), test.holds_if_negative) {
            (true, _) => self.compare(test, Source::ONE, Source::ZERO),
            (false, true) => self.code.emit(SLT, &[test.sign, Source::ZERO]),
            (false, false) => self.code.emit(SGE, &[test.sign, Source::ZERO]),
        }
    }

    /// `test ? a : b` in a pixel shader.
    fn compare(&mut self, test: Test, a: Source, b: Source) -> Source {
        let (otherwise, if_negative) = if test.holds_if_negative { (b, a) } else { (a, b) };
        self.code.emit(CMP, &[test.sign, otherwise, if_negative])
    }

    /// The same in a vertex shader, by a weight of 0 or 1. Each side comes out exactly.
    fn blend(&mut self, weight: Source, a: Source, b: Source) -> Source {
        let removed = self.code.multiply(weight.negated(), b);
        let (rest, chosen) = (self.code.add(removed, b), self.code.multiply(weight, a));
        self.code.add(chosen, rest)
    }

    fn arithmetic(&mut self, value: &Value, component: usize) -> Result<Source> {
        let operand =
            |position: usize| value.operands.get(position).map_or(Operand::ZERO, |operand| operand[component]);
        let [a, b, c] = [0, 1, 2].map(|position| self.number(operand(position)));
        let has_saturation = self.is_pixel() || self.profile.is_model_3();
        Ok(match value.op {
            Op::Add => self.code.add(a, b),
            Op::Subtract => self.code.add(a, b.negated()),
            Op::Multiply => self.code.multiply(a, b),
            Op::Divide => {
                let reciprocal = self.reciprocal(b);
                self.code.multiply(a, reciprocal)
            }
            Op::Negate => a.negated(),
            Op::Min => match self.code.clamped(a, b).filter(|_| has_saturation) {
                Some(inner) => self.code.saturate(inner),
                None => self.code.emit(MIN, &[a, b]),
            },
            Op::Max => self.code.emit(MAX, &[a, b]),
            Op::Clamp if has_saturation => self.code.saturate(a),
            Op::Clamp => {
                let raised = self.code.emit(MAX, &[a, b]);
                self.code.emit(MIN, &[raised, c])
            }
            Op::Abs => self.abs(a),
            Op::Sign => self.sign(a),
            Op::WithSign => self.with_sign(a, b),
            Op::Floor => self.floor(a),
            Op::Ceil => self.floor(a.negated()).negated(),
            Op::Truncate => {
                let magnitude = self.abs(a);
                let integer = self.floor(magnitude);
                self.with_sign(integer, a)
            }
            Op::Fract => self.code.emit(FRC, &[a]),
            Op::Sqrt => {
                let inverse = self.code.emit(RSQ, &[a]);
                self.code.emit(RCP, &[inverse])
            }
            Op::InverseSqrt => self.code.emit(RSQ, &[a]),
            Op::Exp2 => self.code.emit(EXP, &[a]),
            Op::Log2 => self.code.emit(LOG, &[a]),
            Op::Pow => self.power(a, b),
            Op::Cos => self.cosine_and_sine(a)[0],
            Op::Sin => self.cosine_and_sine(a)[1],
            Op::Ddx | Op::Ddy => {
                self.require(Version::TwoExtended, "derivatives", value.span)?;
                self.code.emit(if value.op == Op::Ddx { DSX } else { DSY }, &[a])
            }
            Op::Select if self.is_pixel() => self.compare(self.test(operand(0)), b, c),
            Op::Select => self.blend(a, b, c),
            other => unreachable!("{other:?} is not among model 3's capabilities"),
        })
    }

    fn reciprocal(&mut self, a: Source) -> Source {
        match (a.as_float(), self.code.operands_of(a, RCP)) {
            (Some(value), _) => Source::float(value.recip().clamp(f32::MIN, f32::MAX)),
            (_, Some(inverse)) => inverse[0],
            _ => self.code.emit(RCP, &[a]),
        }
    }

    fn abs(&mut self, a: Source) -> Source {
        let is_never_negative = [FRC, EXP, RSQ].into_iter().any(|opcode| self.code.operands_of(a, opcode).is_some());
        match self.profile.is_model_3() || a.as_float().is_some() {
            _ if is_never_negative || self.code.is_magnitude(a) => a,
            true => a.absolute(),
            false => self.code.emit(ABS, &[Source::new(a.place)]),
        }
    }

    fn sign(&mut self, a: Source) -> Source {
        if self.is_pixel() {
            let is_positive = self.code.emit(CMP, &[a.negated(), Source::ZERO, Source::ONE]);
            return self.code.emit(CMP, &[a, is_positive, Source::float(-1.0)]);
        }
        let (is_positive, is_negative) =
            (self.code.emit(SLT, &[a.negated(), a]), self.code.emit(SLT, &[a, a.negated()]));
        self.code.add(is_positive, is_negative.negated())
    }

    fn with_sign(&mut self, a: Source, sign: Source) -> Source {
        if self.code.is_magnitude(sign) {
            return a;
        }
        if self.is_pixel() {
            return self.code.emit(CMP, &[sign, a, a.negated()]);
        }
        let is_negative = self.code.emit(SLT, &[sign, sign.negated()]);
        let scaled = self.code.multiply(is_negative, Source::float(-2.0));
        let factor = self.code.add(scaled, Source::ONE);
        self.code.multiply(a, factor)
    }

    fn floor(&mut self, a: Source) -> Source {
        let fraction = self.code.emit(FRC, &[a]);
        self.code.add(a, fraction.negated())
    }

    fn power(&mut self, base: Source, exponent: Source) -> Source {
        // `pow` cannot write the register that holds its exponent, which this rules out.
        if base.is_computed() && !exponent.is_computed() {
            // It takes the magnitude by itself.
            let base = self.code.operands_of(base, ABS).map_or(Source::new(base.place), |inner| inner[0]);
            let base = if base.is_computed() { base } else { self.code.emit(MOV, &[base]) };
            return self.code.emit(POW, &[base, exponent]);
        }
        let logarithm = self.code.emit(LOG, &[base]);
        let product = self.code.multiply(logarithm, exponent);
        self.code.emit(EXP, &[product])
    }

    fn cosine_and_sine(&mut self, angle: Source) -> Vec<Source> {
        let mut arguments = vec![vec![angle]];
        if !self.profile.is_model_3() {
            arguments[0][0] = if angle.is_computed() { angle } else { self.code.emit(MOV, &[angle]) };
            arguments.extend(SERIES.map(|terms| terms.map(Source::float).to_vec()));
        }
        self.code.emit_vectors(SINCOS, arguments)
    }

    fn dot(&mut self, a: &[Source], b: &[Source]) -> Source {
        if a.len() == 2 && !(self.is_pixel() && self.code.is_vector(a) && self.code.is_vector(b)) {
            let (first, second) = (self.code.multiply(a[0], b[0]), self.code.multiply(a[1], b[1]));
            return self.code.add(first, second);
        }
        let mut arguments = vec![self.code.gather(a, 0, Need::Any), self.code.gather(b, 0, Need::Any)];
        if a.len() == 2 {
            arguments.push(vec![Source::ZERO]);
        }
        self.code.emit_vectors([DP2ADD, DP3, DP4][a.len() - 2], arguments)[0]
    }

    fn input(&mut self, input: usize) -> Vec<Source> {
        let mut sources = Source::whole(self.interface.inputs[&input]);
        match &*self.shader.inputs[input].usage {
            "VPOS" => sources[2..].copy_from_slice(&[Source::ZERO, Source::ONE]),
            // Only its sign is defined.
            "VFACE" => sources = vec![self.code.emit(CMP, &[sources[0], Source::ONE, Source::float(-1.0)]); 4],
            _ => {}
        }
        sources
    }

    fn element(&mut self, global: usize, column: usize, index: Operand) -> Vec<Source> {
        let first = Register::new(CONSTANT, (self.bindings.uniform)(global, column).0);
        let stride = Source::float(stride(&self.bindings.globals[global].ty) as f32);
        let offset = self.code.multiply(self.number(index), stride);
        self.code.emit_vectors(MOV_INDEXED, vec![Source::whole(first), vec![offset]])
    }

    fn sample(&mut self, texture: usize, lod: Lod, Value { operands, span, .. }: &Value) -> Result<Vec<Source>> {
        let (opcode, version, what) = match lod {
            _ if !self.is_pixel() => (TEXLDL, Version::Three, "textures"),
            Lod::Explicit => (TEXLDL, Version::Three, "a texture read at a given level"),
            Lod::Gradients => (TEXLDD, Version::TwoExtended, "a texture read with gradients"),
            Lod::Biased => (TEXLDB, Version::Two, ""),
            _ => (TEXLD, Version::Two, ""),
        };
        self.require(version, what, *span)?;
        let mut coordinates = self.numbers(&operands[0]);
        if opcode == TEXLDL || opcode == TEXLDB {
            coordinates.resize(3, Source::ZERO);
            coordinates.push(self.number(operands[1][0]));
        }
        let need = if self.profile.is_model_3() { Need::Unmodified(INPUT) } else { Need::Plain(COORDINATES) };
        let sampler = Register::new(SAMPLER, (self.bindings.sampler)(texture));
        let mut arguments = vec![self.code.gather(&coordinates, 0, need), Source::whole(sampler)];
        if opcode == TEXLDD {
            for gradient in &operands[1..] {
                arguments.push(self.code.gather(&self.numbers(gradient), 0, Need::Unmodified(File::Temporary)));
            }
        }
        Ok(self.code.emit_vectors(opcode, arguments))
    }

    fn discard(&mut self) {
        if self.shader.discards == Operand::ZERO {
            return;
        }
        let test = self.test(self.shader.discards);
        let sign =
            if test.holds_if_negative { test.sign } else { self.compare(test, Source::float(-1.0), Source::ZERO) };
        let all = self.code.gather(&[sign; 4], 0, Need::Plain(File::Temporary));
        self.code.statement(TEXKILL, vec![all]);
    }

    fn outputs(&mut self) {
        let is_strict = !self.profile.instruction_set().computes_into_outputs;
        for ((_, scalars), output) in self.shader.outputs.iter().zip(&self.interface.outputs) {
            let (register, values) = match *output {
                Output::Vector(register, width) => {
                    let need = if is_strict { Need::Plain(File::Temporary) } else { Need::Any };
                    (register, self.code.gather(&self.numbers(&scalars[..width]), 0, need))
                }
                Output::Scalar(register) => (
                    register,
                    self.code.gather(&[self.number(scalars[0])], 0, Need::Unmodified(File::Temporary)).repeat(4),
                ),
            };
            self.code.output(register, 0, values);
        }
    }
}
