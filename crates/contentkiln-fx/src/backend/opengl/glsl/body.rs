//! Steps as GLSL statements.

use super::operands::float_type;
use super::{UNLESS_ES_1, Writer, suffix};
use crate::ir::{Lod, Op, Operand, Stage, Step, ValueId};
use crate::types::Dimension;

/// GLSL ES promises only loops that count to a constant. This is the most that its `int` is likely to hold.
const MAX_ITERATIONS: usize = 32767;

impl Writer<'_> {
    pub(super) fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Define(id) if self.width(*id) > 0 => self.define(*id),
                Step::Define(_) => {}
                Step::Branch { condition, arms, phis } => self.branch(*condition, arms, &self.in_use(phis)),
                Step::Loop { phis, body, exit } => self.repeat(&self.in_use(phis), body, *exit),
            }
        }
    }

    fn in_use(&self, ids: &[ValueId]) -> Vec<ValueId> {
        ids.iter().copied().filter(|id| self.width(*id) > 0).collect()
    }

    fn braced(&mut self, heading: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{heading} {{"));
        self.indent += 1;
        body(self);
        self.indent -= 1;
        self.line("}");
    }

    fn branch(&mut self, condition: Operand, arms: &[Vec<Step>; 2], phis: &[ValueId]) {
        if phis.is_empty() {
            return;
        }
        for &id in phis {
            self.line(&format!("{} t{id};", float_type(self.width(id))));
        }
        for (position, heading) in [format!("if ({})", self.condition(condition)), "else".into()].iter().enumerate() {
            self.braced(heading, |writer| {
                writer.steps(&arms[position]);
                for &id in phis {
                    writer.line(&format!("t{id} = {};", writer.argument(id, 1 + position)));
                }
            });
        }
    }

    fn repeat(&mut self, phis: &[ValueId], body: &[Step], exit: Operand) {
        if phis.is_empty() {
            return;
        }
        for &id in phis {
            self.line(&format!("{} t{id} = {};", float_type(self.width(id)), self.argument(id, 1)));
        }
        self.loops += 1;
        let n = self.loops;
        self.braced(&format!("for (int i{n} = 0; i{n} < {MAX_ITERATIONS}; i{n}++)"), |writer| {
            writer.steps(body);
            // All next values are read before any is written, since they may name each other.
            writer.line(&format!("bool done{n} = {};", writer.condition(exit)));
            for &id in phis {
                writer.line(&format!("{} next{id} = {};", float_type(writer.width(id)), writer.argument(id, 2)));
            }
            phis.iter().for_each(|id| writer.line(&format!("t{id} = next{id};")));
            writer.line(&format!("if (done{n}) break;"));
        });
    }

    fn argument(&self, id: ValueId, position: usize) -> String {
        self.vector(&self.operand(id, position))
    }

    fn define(&mut self, id: ValueId) {
        let op = self.shader.values[id as usize].op;
        let Some(expression) = self.expression(id, op) else { return };
        let ty = if op.is_test() { "bool" } else { float_type(self.width(id)) };
        let statement = format!("{ty} t{id} = {expression};");
        if matches!(op, Op::Sample(texture, ..) if self.shader.textures[texture].dimension == Dimension::D3) {
            for line in [UNLESS_ES_1, &statement, "#else", &format!("vec4 t{id} = vec4(0.0);"), "#endif"] {
                self.line(line);
            }
        } else {
            self.line(&statement);
        }
    }

    /// `None` for a value that needs no statement of its own.
    fn expression(&self, id: ValueId, op: Op) -> Option<String> {
        let argument = |position| self.argument(id, position);
        let test = |position| self.condition(self.operand(id, position)[0]);
        let arguments =
            || (0..self.shader.values[id as usize].operands.len()).map(argument).collect::<Vec<_>>().join(", ");
        let call = |name: &str| format!("{name}({})", arguments());
        let infix = |symbol: &str| {
            let right = self.operand(id, 1);
            let is_broadcast = right.iter().all(|scalar| *scalar == right[0]);
            format!("{} {symbol} {}", argument(0), self.vector(if is_broadcast { &right[..1] } else { &right }))
        };
        Some(match op {
            Op::Add => infix("+"),
            Op::Subtract => infix("-"),
            Op::Multiply => infix("*"),
            Op::Divide => infix("/"),
            Op::Less => infix("<"),
            Op::LessEqual => infix("<="),
            Op::Equal => infix("=="),
            Op::NotEqual => infix("!="),
            Op::Negate => format!("-{}", argument(0)),
            Op::Not => format!("!{}", test(0)),
            Op::And => format!("{} && {}", test(0), test(1)),
            Op::Or => format!("{} || {}", test(0), test(1)),
            Op::Select => format!("{} ? {} : {}", test(0), argument(1), argument(2)),
            Op::Min => call("min"),
            Op::Max => call("max"),
            Op::Clamp => call("clamp"),
            Op::Abs => call("abs"),
            Op::Sign => call("sign"),
            Op::Floor => call("floor"),
            Op::Ceil => call("ceil"),
            Op::Truncate => format!("sign({0}) * floor(abs({0}))", argument(0)),
            Op::WithSign => format!("sign({}) * {}", argument(1), argument(0)),
            Op::Fract => call("fract"),
            Op::Sqrt => call("sqrt"),
            Op::InverseSqrt => call("inversesqrt"),
            Op::Exp2 => call("exp2"),
            Op::Log2 => call("log2"),
            Op::Pow => call("pow"),
            Op::Sin => call("sin"),
            Op::Cos => call("cos"),
            Op::Asin => call("asin"),
            Op::Acos => call("acos"),
            Op::Atan | Op::Atan2 => call("atan"),
            Op::Ddx => call("dFdx"),
            Op::Ddy => call("dFdy"),
            Op::Dot => call("dot"),
            Op::Element { global, column } => {
                let (uniform, letters) = (self.layout.uniform(global as usize), &"xyzw"[..self.width(id)]);
                let (first, stride) = (uniform.register + column, uniform.stride());
                format!("{}[{first} + {stride} * int({})].{letters}", self.layout.buffer_name(), argument(0))
            }
            Op::Sample(texture, level, _) => {
                let sampler = self.layout.samplers.iter().find(|sampler| sampler.texture == texture)?;
                let kind = suffix(sampler.used.dimension);
                let function = match (level, self.shader.stage) {
                    (Lod::Automatic | Lod::Biased, _) => format!("texture{kind}"),
                    (_, Stage::Vertex) => format!("texture{kind}Lod"),
                    (Lod::Gradients, _) => format!("grad{kind}"),
                    _ => format!("lod{kind}"),
                };
                format!("{function}({}, {})", self.layout.sampler_name(sampler), arguments())
            }
            Op::Input(_) | Op::Phi | Op::LoopPhi => return None,
            other => unreachable!("{other:?} is not among GLSL's capabilities"),
        })
    }
}
