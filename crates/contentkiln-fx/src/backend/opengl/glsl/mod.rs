//! Text that is both GLSL 1.10 and GLSL ES 1.00, as MonoGame's runtime expects it.
//!
//! Two runtimes search that text, so its names and lines are `mgfxc`'s. DesktopGL4 finds inputs as `vs_v0`, `vs_v1`…,
//! samplers as `ps_s0` and buffers as `ps_uniforms_vec4`, whatever the tables say. KNI turns it into GLSL ES 3.00 by
//! rewriting the lines that start with `attribute`, `varying` or `#define NAME gl_Frag…`.

mod body;
mod interface;
mod operands;
mod preamble;
mod support;

use self::interface::Interface;
pub(crate) use self::support::shortcomings;
use super::layout::Layout;
use crate::backend::mgfx::Attribute;
use crate::diagnostic::Result;
use crate::ir::{Liveness, Operand, Shader, Stage};
use crate::types::Dimension;

/// Guards what GLSL ES 1.00 lacks, so that every shader compiles everywhere.
const UNLESS_ES_1: &str = "#if !defined(GL_ES) || __VERSION__ >= 300";

struct Writer<'a> {
    shader: &'a Shader,
    live: &'a Liveness,
    layout: &'a Layout,
    interface: &'a Interface,
    text: String,
    indent: usize,
    loops: usize,
}

/// The text of a shader, and the attributes that it reads.
pub(super) fn write(shader: &Shader, live: &Liveness, layout: &Layout) -> Result<(String, Vec<Attribute>)> {
    let interface = Interface::of(shader, live)?;
    let mut writer = Writer { shader, live, layout, interface: &interface, text: String::new(), indent: 0, loops: 0 };
    writer.preamble();
    writer.main();
    Ok((writer.text, interface.attributes))
}

fn suffix(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::D1 | Dimension::D2 | Dimension::D2Array => "2D",
        Dimension::D3 => "3D",
        Dimension::Cube => "Cube",
    }
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n('\t', self.indent.min(16)));
        self.text.push_str(line);
        self.text.push('\n');
    }

    fn main(&mut self) {
        let (shader, interface) = (self.shader, self.interface);
        self.line("\nvoid main()\n{");
        self.indent = 1;
        self.steps(&shader.body);
        if shader.discards != Operand::ZERO {
            self.line(&format!("if ({}) discard;", self.condition(shader.discards)));
        }
        for ((_, scalars), (name, width)) in shader.outputs.iter().zip(&interface.outputs) {
            self.line(&format!("{name} = {};", self.vector(&scalars[..*width])));
        }
        if shader.stage == Stage::Vertex {
            // The runtime flips render targets and shifts by half a pixel, and OpenGL's depth starts at -1.
            self.line("gl_Position.y *= posFixup.y;");
            self.line("gl_Position.xy += posFixup.zw * gl_Position.ww;");
            self.line("gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;");
        }
        self.text += "}\n";
    }
}
