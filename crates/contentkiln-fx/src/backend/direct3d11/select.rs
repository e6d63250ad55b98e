//! The choice of instructions. A truth value has all bits set or none, and is converted where it serves as a number.

use super::Layout;
use super::instructions::*;
use super::resources::texture_of;
use super::signature::{DEPTH_REGISTER, IS_FRONT_FACE, Slot};
use crate::backend::machine::{self, Code, Condition, File, Instruction, Need, Opcode, Register, Source, components};
use crate::backend::registers::stride;
use crate::check::tree::Global;
use crate::diagnostic::Result;
use crate::ir::{Liveness, Lod, Offset, Op, Operand, Shader, Step, Types, Value, ValueId};
use crate::syntax::ast::BinaryOp;
use crate::types::Scalar::{self, Bool, Float, Int, Uint};

pub(super) fn select(
    shader: &Shader,
    live: &Liveness,
    globals: &[Global],
    layout: &Layout,
) -> Result<Vec<Instruction>> {
    let (types, values) = (Types::of(shader, globals), vec![[Source::ZERO; 4]; shader.values.len()]);
    let mut selector = Selector { shader, live, globals, layout, types, code: Code::new(&SET), values };
    machine::select(&mut selector, shader, live)?;
    selector.code.start(ValueId::MAX, 0);
    if shader.discards != Operand::ZERO {
        let condition = selector.test(shader.discards);
        selector.code.statement(DISCARD_NZ, vec![vec![condition]]);
    }
    selector.outputs();
    Ok(selector.code.finish())
}

struct Selector<'a> {
    shader: &'a Shader,
    live: &'a Liveness,
    globals: &'a [Global],
    layout: &'a Layout<'a>,
    types: Types<'a>,
    code: Code,
    values: Vec<[Source; 4]>,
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
            Op::Input(input) => self.input(id, &self.layout.signatures.inputs[self.layout.signatures.of_input[&input]]),
            Op::Dot => {
                let arguments = vec![self.vector(&value.operands[0], Float), self.vector(&value.operands[1], Float)];
                self.code.emit_vectors([DP2, DP3, DP4][value.operands[0].len() - 2], arguments)
            }
            Op::Element { global, column } => self.element(id, global as usize, column, value.operands[0][0]),
            Op::Sample(texture, lod, offset) => self.sample(texture, lod, offset, &value.operands),
            Op::Load(texture, offset) => {
                let mut at = value.operands[0].clone();
                at.resize(4, at[at.len() - 1]);
                let arguments = vec![self.vector(&at, Int), self.resource(texture)];
                self.code.emit_vectors(with_offset(LD, offset), arguments)
            }
            Op::Size(texture) => {
                let arguments = vec![vec![self.read(value.operands[0][0], Int)], self.resource(texture)];
                self.code.emit_vectors(RESINFO, arguments)
            }
            _ => {
                let mut results = vec![Source::ZERO; 4];
                for component in components(self.live.mask(id)) {
                    self.code.start(id, component);
                    results[component] = self.componentwise(value, component, self.kind(id, component));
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

    fn for_phi(&mut self, operand: Operand, id: ValueId, component: usize) -> Source {
        self.read(operand, self.kind(id, component))
    }

    fn condition(&mut self, operand: Operand) -> Condition {
        (true, vec![self.test(operand)])
    }

    fn begin_if(&mut self, (_, condition): Condition) {
        self.code.statement(IF_NZ, vec![condition]);
    }

    fn begin_loop(&mut self, _: &[Step], _: ValueId) -> Result<()> {
        self.code.statement(LOOP, Vec::new());
        Ok(())
    }

    fn end_loop(&mut self, (_, condition): Condition) {
        self.code.statement(BREAK_NZ, vec![condition]);
        self.code.statement(ENDLOOP, Vec::new());
    }
}

fn with_offset(opcode: Opcode, offset: Offset) -> Opcode {
    let bits = offset.iter().rev().fold(0, |bits, &texels| bits << 4 | texels as u32 & 15);
    if bits == 0 { opcode } else { opcode.extended(1 | bits << 9) }
}

fn literal(value: f64, scalar: Scalar) -> Source {
    match scalar {
        Bool => Source::bits(if value == 0.0 { 0 } else { u32::MAX }),
        Int | Uint => Source::bits(value as i64 as u32),
        Float => Source::float(value as f32),
    }
}

impl Selector<'_> {
    fn kind(&self, id: ValueId, component: usize) -> Scalar {
        self.types.scalar(Operand::Value { id, component: component as u8 })
    }

    fn uniform(&self, global: usize, component: usize) -> (Register, usize) {
        let (buffer, register, position) = self.layout.buffers.locate(self.globals, global, component);
        (constant(self.layout.slot(buffer), register), position)
    }

    fn read(&mut self, operand: Operand, wanted: Scalar) -> Source {
        let (source, own) = match operand {
            Operand::Constant(value) => return literal(value, wanted),
            Operand::Object(_) => return Source::ZERO,
            Operand::Value { id, component } => {
                (self.values[id as usize][usize::from(component)], self.types.scalar(operand))
            }
            Operand::Uniform { global, component } => {
                let ((register, position), own) =
                    (self.uniform(global as usize, component as usize), self.types.scalar(operand));
                // The game stores a `bool` as 0 or 1.
                (Source::fixed(register, position), if own == Bool { Uint } else { own })
            }
        };
        self.convert(source, own, wanted)
    }

    /// A number that is 0 unless the operand holds.
    fn test(&mut self, operand: Operand) -> Source {
        self.read(operand, if matches!(operand, Operand::Uniform { .. }) { Uint } else { Bool })
    }

    fn convert(&mut self, source: Source, from: Scalar, to: Scalar) -> Source {
        match (from, to) {
            (Bool, Bool) | (Float, Float) | (Int | Uint, Int | Uint) => source,
            (Bool, _) => self.code.emit(AND, &[source, literal(1.0, to)]),
            (Float, Bool) => self.code.emit(NE, &[source, Source::ZERO]),
            (_, Bool) => self.code.emit(INE, &[source, Source::ZERO]),
            (Float, Int) => self.code.emit(FTOI, &[source]),
            (Float, Uint) => self.code.emit(FTOU, &[source]),
            (Int, Float) => self.code.emit(ITOF, &[source]),
            (Uint, Float) => self.code.emit(UTOF, &[source]),
        }
    }

    fn read_all(&mut self, operands: &[Operand], scalar: Scalar) -> Vec<Source> {
        operands.iter().map(|operand| self.read(*operand, scalar)).collect()
    }

    fn vector(&mut self, operands: &[Operand], scalar: Scalar) -> Vec<Source> {
        let sources = self.read_all(operands, scalar);
        self.code.gather(&sources, 0, Need::Any)
    }

    fn componentwise(&mut self, value: &Value, component: usize, result: Scalar) -> Source {
        let operands: Vec<_> = value.operands.iter().map(|operand| operand[component]).collect();
        match value.op {
            Op::Select => {
                let sources = [self.test(operands[0]), self.read(operands[1], result), self.read(operands[2], result)];
                self.code.emit(MOVC, &sources)
            }
            Op::Convert { from, to: Float } if !self.types.scalar(operands[0]).is_integer() && from != Float => {
                self.read(operands[0], Float)
            }
            Op::Convert { from, to } => {
                let source = self.read(operands[0], from);
                self.convert(source, from, to)
            }
            Op::Reinterpret { from, .. } => {
                // A modifier would mean something else to an integer instruction.
                let source = self.read(operands[0], from);
                if source.has_modifier() { self.code.emit(MOV, &[source]) } else { source }
            }
            Op::Integer(op, scalar) => {
                let sources = self.read_all(&operands, scalar);
                self.integer(op, scalar == Int, sources[0], sources[1])
            }
            Op::IntegerMin(scalar) => self.apply(if scalar == Int { IMIN } else { UMIN }, &operands, scalar),
            Op::IntegerMax(scalar) => self.apply(if scalar == Int { IMAX } else { UMAX }, &operands, scalar),
            Op::And => self.apply(AND, &operands, Bool),
            Op::Or => self.apply(OR, &operands, Bool),
            Op::Not => self.apply(NOT, &operands, Bool),
            op => {
                let sources = self.read_all(&operands, Float);
                self.float(op, sources[0], sources[sources.len() - 1])
            }
        }
    }

    fn apply(&mut self, opcode: Opcode, operands: &[Operand], scalar: Scalar) -> Source {
        let sources = self.read_all(operands, scalar);
        self.code.emit(opcode, &sources)
    }

    fn float(&mut self, op: Op, a: Source, b: Source) -> Source {
        let code = &mut self.code;
        match op {
            Op::Add => code.add(a, b),
            Op::Subtract => code.add(a, b.negated()),
            Op::Multiply => code.multiply(a, b),
            Op::Divide => match b.as_float().map(f32::recip).filter(|reciprocal| reciprocal.is_normal()) {
                Some(reciprocal) => code.multiply(a, Source::float(reciprocal)),
                None => code.emit(DIV, &[a, b]),
            },
            Op::Negate => a.negated(),
            Op::Abs => a.absolute(),
            Op::Min => match code.clamped(a, b) {
                Some(inner) => code.saturate(inner),
                None => code.emit(MIN, &[a, b]),
            },
            Op::Max => code.emit(MAX, &[a, b]),
            Op::Clamp => code.saturate(a),
            Op::Sign => {
                let (is_positive, is_negative) = (code.emit(LT, &[Source::ZERO, a]), code.emit(LT, &[a, Source::ZERO]));
                let sign = code.emit(AND, &[is_negative, Source::float(-1.0)]);
                code.emit(MOVC, &[is_positive, Source::ONE, sign])
            }
            Op::WithSign => {
                let is_negative = code.emit(LT, &[b, Source::ZERO]);
                code.emit(MOVC, &[is_negative, a.negated(), a])
            }
            Op::Pow => {
                let logarithm = code.emit(LOG, &[a]);
                let product = code.multiply(logarithm, b);
                code.emit(EXP, &[product])
            }
            Op::Less => code.emit(LT, &[a, b]),
            Op::LessEqual => code.emit(GE, &[b, a]),
            Op::Equal => code.emit(EQ, &[a, b]),
            Op::NotEqual => code.emit(NE, &[a, b]),
            Op::Floor => code.emit(ROUND_NI, &[a]),
            Op::Ceil => code.emit(ROUND_PI, &[a]),
            Op::Truncate => code.emit(ROUND_Z, &[a]),
            Op::Round => code.emit(ROUND_NE, &[a]),
            Op::Fract => code.emit(FRC, &[a]),
            Op::Sqrt => code.emit(SQRT, &[a]),
            Op::InverseSqrt => code.emit(RSQ, &[a]),
            Op::Exp2 => code.emit(EXP, &[a]),
            Op::Log2 => code.emit(LOG, &[a]),
            Op::Sin => code.emit(SIN, &[a]),
            Op::Cos => code.emit(COS, &[a]),
            Op::Ddx => code.emit(DERIV_RTX, &[a]),
            Op::Ddy => code.emit(DERIV_RTY, &[a]),
            other => unreachable!("{other:?} is not among model 4's capabilities"),
        }
    }

    fn integer(&mut self, op: BinaryOp, is_signed: bool, a: Source, b: Source) -> Source {
        let opcode = match (op, is_signed) {
            (BinaryOp::Add, _) => IADD,
            (BinaryOp::Subtract, _) => {
                let negated = self.negative(b);
                return if a == Source::ZERO { negated } else { self.code.emit(IADD, &[a, negated]) };
            }
            (BinaryOp::Multiply, _) => IMUL,
            (BinaryOp::Divide, true) => {
                let signs = self.code.emit(XOR, &[a, b]);
                return self.signed_division(UDIV, a, b, signs);
            }
            (BinaryOp::Remainder, true) => return self.signed_division(UREM, a, b, a),
            (BinaryOp::Divide, false) => UDIV,
            (BinaryOp::Remainder, false) => UREM,
            (BinaryOp::Less, true) => ILT,
            (BinaryOp::Less, false) => ULT,
            (BinaryOp::LessEqual, _) => return self.code.emit(if is_signed { IGE } else { UGE }, &[b, a]),
            (BinaryOp::Equal, _) => IEQ,
            (BinaryOp::NotEqual, _) => INE,
            (BinaryOp::BitAnd, _) => AND,
            (BinaryOp::BitOr, _) => OR,
            (BinaryOp::BitXor, _) => XOR,
            (BinaryOp::ShiftLeft, _) => ISHL,
            (BinaryOp::ShiftRight, true) => ISHR,
            (BinaryOp::ShiftRight, false) => USHR,
            (other, _) => unreachable!("{other:?} is not lowered to an operation on integers"),
        };
        self.code.emit(opcode, &[a, b])
    }

    fn negative(&mut self, a: Source) -> Source {
        a.as_float().map_or_else(|| self.code.emit(INEG, &[a]), |bits| Source::bits(bits.to_bits().wrapping_neg()))
    }

    /// There is only unsigned division. The result is negative where `sign` is.
    fn signed_division(&mut self, opcode: Opcode, a: Source, b: Source, sign: Source) -> Source {
        let magnitudes = [a, b].map(|operand| match operand.as_float() {
            Some(bits) => Source::bits((bits.to_bits() as i32).unsigned_abs()),
            None => {
                let negated = self.negative(operand);
                self.code.emit(IMAX, &[operand, negated])
            }
        });
        let (result, is_negative) = (self.code.emit(opcode, &magnitudes), self.code.emit(ILT, &[sign, Source::ZERO]));
        let negated = self.negative(result);
        self.code.emit(MOVC, &[is_negative, negated, result])
    }

    fn input(&mut self, id: ValueId, slot: &Slot) -> Vec<Source> {
        let (register, wanted) = (Register::new(INPUT, slot.register), self.kind(id, 0));
        let component = |at: usize| {
            self.code.start(id, at);
            match at {
                _ if slot.system_value == IS_FRONT_FACE => {
                    self.code.emit(MOVC, &[Source::fixed(register, 0), literal(1.0, wanted), literal(-1.0, wanted)])
                }
                _ if at < slot.width => self.convert(Source::fixed(register, slot.first + at), slot.scalar, wanted),
                _ => literal(f64::from(at == 3), wanted),
            }
        };
        (0..4).map(component).collect()
    }

    fn element(&mut self, id: ValueId, global: usize, column: usize, index: Operand) -> Vec<Source> {
        let (mut offset, stride) = (self.read(index, Int), stride(&self.globals[global].ty));
        if stride > 1 {
            offset = self.code.emit(IMUL, &[offset, Source::bits(stride as u32)]);
        }
        let arguments = vec![
            Source::whole(self.uniform(global, column).0),
            self.code.gather(&[offset], 0, Need::Unmodified(File::Temporary)),
        ];
        let (read, kind) = (self.code.emit_vectors(MOV_INDEXED, arguments), self.kind(id, 0));
        read.into_iter().map(|source| if kind == Bool { self.convert(source, Uint, Bool) } else { source }).collect()
    }

    fn resource(&self, texture: usize) -> Vec<Source> {
        Source::whole(Register::new(RESOURCE, self.layout.resources.textures[&texture].slot))
    }

    fn sample(&mut self, texture: usize, lod: Lod, offset: Offset, operands: &[Vec<Operand>]) -> Vec<Source> {
        let opcode = match lod {
            Lod::Automatic => SAMPLE,
            Lod::Biased => SAMPLE_B,
            Lod::Explicit => SAMPLE_L,
            Lod::Gradients => SAMPLE_D,
            Lod::Compare => SAMPLE_C,
            Lod::CompareAtLevelZero => SAMPLE_C_LZ,
        };
        let used = &self.shader.textures[texture];
        let mut resource = self.resource(texture_of(used));
        if opcode == SAMPLE_C || opcode == SAMPLE_C_LZ {
            resource = vec![resource[0]; 4];
        }
        let sampler = Source::whole(Register::new(SAMPLER, self.layout.resources.samplers[&used.sampler].slot));
        let mut arguments = vec![self.vector(&operands[0], Float), resource, sampler];
        arguments.extend(operands[1..].iter().map(|operand| self.vector(operand, Float)));
        self.code.emit_vectors(with_offset(opcode, offset), arguments)
    }

    fn outputs(&mut self) {
        let signatures = &self.layout.signatures;
        for ((_, scalars), &at) in self.shader.outputs.iter().zip(&signatures.of_output) {
            let Slot { register, first, width, scalar, .. } = signatures.outputs[at];
            let register = if register == DEPTH_REGISTER {
                Register::new(DEPTH_OUTPUT, 0)
            } else {
                Register::new(OUTPUT, register)
            };
            let sources = self.read_all(&scalars[..width], scalar);
            let gathered = self.code.gather(&sources, first, Need::Any);
            self.code.output(register, first, gathered);
        }
    }
}
