//! The intermediate form as text, for snapshots. Values that no output depends on are left out.

use std::fmt::Write;

use super::{Liveness, Operand, Shader, Step, ValueId};

pub(crate) fn listing(shader: &Shader) -> String {
    let mut listing = Listing { shader, live: Liveness::of(shader), text: String::new() };
    listing.steps(&shader.body, 0);
    for (varying, scalars) in &shader.outputs {
        listing.line(0, &format!("{varying} = {}", list(scalars)));
    }
    if shader.discards != Operand::ZERO {
        listing.line(0, &format!("discard if {}", list(&[shader.discards])));
    }
    listing.text
}

struct Listing<'a> {
    shader: &'a Shader,
    live: Liveness,
    text: String,
}

impl Listing<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        writeln!(self.text, "{}{line}", "    ".repeat(depth)).unwrap();
    }

    fn values(&mut self, ids: &[ValueId], depth: usize) {
        for &id in ids {
            let value = &self.shader.values[id as usize];
            if self.live.mask(id) != 0 {
                let operands: String = value.operands.iter().map(|operand| format!(" {}", list(operand))).collect();
                self.line(depth, &format!("%{id} = {:?}{operands}", value.op));
            }
        }
    }

    fn steps(&mut self, steps: &[Step], depth: usize) {
        for step in steps {
            match step {
                Step::Define(id) => self.values(&[*id], depth),
                Step::Branch { condition, arms, phis } => {
                    self.line(depth, &format!("if {}", list(&[*condition])));
                    self.steps(&arms[0], depth + 1);
                    self.line(depth, "else");
                    self.steps(&arms[1], depth + 1);
                    self.values(phis, depth);
                }
                Step::Loop { phis, body, exit } => {
                    self.line(depth, "loop");
                    self.values(phis, depth + 1);
                    self.steps(body, depth + 1);
                    self.line(depth, &format!("until {}", list(&[*exit])));
                }
            }
        }
    }
}

fn list(scalars: &[Operand]) -> String {
    let text = |scalar: &Operand| match *scalar {
        Operand::Constant(value) if value.fract() == 0.0 => value.to_string(),
        Operand::Constant(value) => (value as f32).to_string(),
        Operand::Uniform { global, component } => format!("u{global}[{component}]"),
        Operand::Value { id, component } => format!("%{id}.{}", ['x', 'y', 'z', 'w'][usize::from(component)]),
        Operand::Object(global) => format!("u{global}"),
    };
    format!("({})", scalars.iter().map(text).collect::<Vec<_>>().join(", "))
}
