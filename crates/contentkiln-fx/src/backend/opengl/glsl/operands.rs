//! Operands as GLSL expressions. A variable holds only those components of its value that are in use.

use super::Writer;
use crate::ir::{Op, Operand, ValueId};

/// The variable that a scalar lies in.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Constant,
    Register(usize),
    Value(ValueId),
}

pub(super) fn float_type(width: usize) -> &'static str {
    ["float", "vec2", "vec3", "vec4"][width - 1]
}

/// GLSL has no way to write infinity or "not a number".
fn number(value: f32) -> String {
    let finite = if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) };
    if finite.is_sign_negative() { format!("({finite:?})") } else { format!("{finite:?}") }
}

impl Writer<'_> {
    pub(super) fn width(&self, id: ValueId) -> usize {
        self.live.mask(id).count_ones() as usize
    }

    fn home(&self, scalar: Operand) -> (Home, usize) {
        match scalar {
            Operand::Constant(_) | Operand::Object(_) => (Home::Constant, 0),
            Operand::Uniform { global, component } => {
                let (register, position) = self.layout.uniform(global as usize).locate(component as usize);
                (Home::Register(register), position)
            }
            Operand::Value { id, component } => {
                (Home::Value(id), (self.live.mask(id) & ((1 << component) - 1)).count_ones() as usize)
            }
        }
    }

    /// A `float` or a vector, which needs no parentheses around it.
    pub(super) fn vector(&self, scalars: &[Operand]) -> String {
        let is_scalar = |home| matches!(home, Home::Constant) || matches!(home, Home::Value(id) if self.width(id) == 1);
        let together = |a: &Operand, b: &Operand| self.home(*a).0 == self.home(*b).0 && !is_scalar(self.home(*a).0);
        let mut parts: Vec<String> = scalars.chunk_by(together).map(|run| self.swizzle(run)).collect();
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let is_broadcast = scalars.iter().all(|scalar| *scalar == scalars[0]);
        format!("{}({})", float_type(scalars.len()), if is_broadcast { parts.remove(0) } else { parts.join(", ") })
    }

    /// Operands that share a home.
    fn swizzle(&self, scalars: &[Operand]) -> String {
        let (name, width) = match self.home(scalars[0]).0 {
            Home::Constant => return number(scalars[0].constant().unwrap_or(0.0)),
            Home::Register(register) => (format!("{}[{register}]", self.layout.buffer_name()), 4),
            Home::Value(id) => match self.shader.values[id as usize].op {
                Op::Input(input) => (self.interface.inputs[&input].clone(), 4),
                op if op.is_test() => (format!("float(t{id})"), 1),
                _ => (format!("t{id}"), self.width(id)),
            },
        };
        let letters: String = scalars.iter().map(|scalar| ['x', 'y', 'z', 'w'][self.home(*scalar).1]).collect();
        if letters == "xyzw"[..width] { name } else { format!("{name}.{letters}") }
    }

    /// A `bool`, which needs no parentheses around it.
    pub(super) fn condition(&self, scalar: Operand) -> String {
        match scalar {
            Operand::Value { id, .. } if self.shader.values[id as usize].op.is_test() => format!("t{id}"),
            _ => format!("bool({})", self.vector(&[scalar])),
        }
    }

    /// The scalars of an operand that the value's components in use depend on.
    pub(super) fn operand(&self, id: ValueId, position: usize) -> Vec<Operand> {
        let (value, mask) = (&self.shader.values[id as usize], self.live.mask(id));
        let scalars = value.operands[position].iter().enumerate();
        scalars
            .filter(|(at, _)| !value.op.is_componentwise() || mask & 1 << at != 0)
            .map(|(_, scalar)| *scalar)
            .collect()
    }
}
