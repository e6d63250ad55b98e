//! The kind of scalar in each component of each value.

use super::{Op, Operand, Shader, Value};
use crate::check::tree::Global;
use crate::types::Scalar;

pub(crate) struct Types<'a> {
    globals: &'a [Global],
    values: Vec<[Scalar; 4]>,
}

impl<'a> Types<'a> {
    pub(crate) fn of(shader: &Shader, globals: &'a [Global]) -> Self {
        let values = shader.values.iter().map(|value| [result(value, shader, globals); 4]).collect();
        let mut types = Self { globals, values };
        // A loop's phi depends on later values, so this takes another pass for each loop that a kind flows around.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (id, value) in shader.values.iter().enumerate().filter(|(_, value)| passes_on(value.op)) {
                for component in 0..value.width {
                    let passed = value.operands[1..].iter().map(|operand| types.scalar(operand[component]));
                    let kind = passed.fold(types.values[id][component], common);
                    has_changed |= std::mem::replace(&mut types.values[id][component], kind) != kind;
                }
            }
        }
        types
    }

    /// For a constant, the narrowest kind that holds it exactly.
    pub(crate) fn scalar(&self, operand: Operand) -> Scalar {
        match operand {
            Operand::Constant(0.0 | 1.0) | Operand::Object(_) => Scalar::Bool,
            Operand::Constant(value) if value.is_nan() || f64::from(value as f32) == value => Scalar::Float,
            Operand::Constant(value) if value > f64::from(i32::MAX) => Scalar::Uint,
            Operand::Constant(_) => Scalar::Int,
            Operand::Uniform { global, .. } => self.globals[global as usize].ty.innermost().scalar(),
            Operand::Value { id, component } => self.values[id as usize][usize::from(component)],
        }
    }
}

fn passes_on(op: Op) -> bool {
    matches!(op, Op::Select | Op::Phi | Op::LoopPhi)
}

/// The checker gave both the same type. So if one is an integer, the other holds an integer too.
fn common(a: Scalar, b: Scalar) -> Scalar {
    match (a.is_integer(), b.is_integer()) {
        (true, false) => a,
        (false, true) => b,
        _ => a.max(b),
    }
}

fn result(value: &Value, shader: &Shader, globals: &[Global]) -> Scalar {
    match value.op {
        op if op.is_test() || passes_on(op) => Scalar::Bool,
        Op::Integer(_, scalar) | Op::IntegerMin(scalar) | Op::IntegerMax(scalar) => scalar,
        Op::Convert { to, .. } | Op::Reinterpret { to, .. } => to,
        Op::Element { global, .. } => globals[global as usize].ty.innermost().scalar(),
        Op::Input(input) if shader.inputs[input].scalar.is_integer() => shader.inputs[input].scalar,
        _ => Scalar::Float,
    }
}
