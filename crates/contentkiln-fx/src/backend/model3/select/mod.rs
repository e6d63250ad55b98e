//! The choice of instructions.

mod arithmetic;
mod truth;

use std::collections::HashMap;

use self::truth::Test;
use super::instructions::*;
use super::interface::{Interface, Output};
use super::profile::MAX_LOOP_DEPTH;
use super::{Bindings, Profile, Version};
use crate::backend::machine::{self, Code, Condition, File, Need, Opcode, Register, Source, components};
use crate::backend::registers::stride;
use crate::diagnostic::{Result, Span};
use crate::ir::{Liveness, Lod, Op, Operand, Shader, Stage, Step, Value, ValueId};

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
