//! The back end for OpenGL: text that is both GLSL 1.10 and GLSL ES 1.00, as MonoGame's runtime expects it.

mod body;
mod interface;
mod operands;

use self::interface::Interface;
pub(crate) use self::interface::{Attribute, check_link};
use crate::Target;
use crate::diagnostic::Result;
use crate::ir::{Lane, Level, Liveness, Op, Shader, Stage};
use crate::layout::Layout;
use crate::types::Dimension;

/// Vertex shaders have had levels from the start, but some validators ask for the extension all the same.
const VERTEX_LEVELS: &str = "#ifndef GL_ES\n#extension GL_ARB_shader_texture_lod : enable\n#endif\n";

const LEVELS_AND_GRADIENTS: &str = "\
#ifdef GL_ES
#ifdef GL_EXT_shader_texture_lod
#extension GL_EXT_shader_texture_lod : enable
#define lod2D texture2DLodEXT
#define lodCube textureCubeLodEXT
#define grad2D texture2DGradEXT
#define gradCube textureCubeGradEXT
#else
#define lod2D(s, p, level) texture2D(s, p)
#define lodCube(s, p, level) textureCube(s, p)
#define grad2D(s, p, x, y) texture2D(s, p)
#define gradCube(s, p, x, y) textureCube(s, p)
#endif
#else
#extension GL_ARB_shader_texture_lod : enable
#define lod2D texture2DLod
#define lod3D texture3DLod
#define lodCube textureCubeLod
#define grad2D texture2DGradARB
#define grad3D texture3DGradARB
#define gradCube textureCubeGradARB
#endif
";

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
pub(crate) fn write(
    shader: &Shader,
    live: &Liveness,
    layout: &Layout,
    target: Target,
) -> Result<(String, Vec<Attribute>)> {
    let interface = Interface::of(shader, live, target)?;
    let volume = layout.samplers.iter().find(|sampler| sampler.used.dimension == Dimension::Volume);
    if let Some(sampler) = volume.filter(|_| target == Target::OpenGlEs) {
        return Err(sampler.used.span.problem("MonoGame has no volume textures on OpenGL ES"));
    }
    let mut writer = Writer { shader, live, layout, interface: &interface, text: String::new(), indent: 0, loops: 0 };
    writer.preamble();
    writer.declarations();
    writer.main();
    Ok((writer.text, interface.attributes))
}

fn suffix(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::Line | Dimension::Flat => "2D",
        Dimension::Volume => "3D",
        Dimension::Cube => "Cube",
    }
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n('\t', self.indent.min(16)));
        self.text.push_str(line);
        self.text.push('\n');
    }

    fn preamble(&mut self) {
        let ops = (0..).zip(&self.shader.values).filter(|(id, _)| self.live.mask(*id) != 0).map(|(_, value)| value.op);
        let is_pixel = self.shader.stage == Stage::Pixel;
        if ops.clone().any(|op| matches!(op, Op::Ddx | Op::Ddy)) {
            self.text += "#ifdef GL_ES\n#extension GL_OES_standard_derivatives : enable\n#endif\n";
        }
        if ops.clone().any(|op| matches!(op, Op::Sample(_, Level::Explicit | Level::Gradients))) {
            self.text += if is_pixel { LEVELS_AND_GRADIENTS } else { VERTEX_LEVELS };
        }
        let precision = if is_pixel { "mediump" } else { "highp" };
        self.line(&format!("#ifdef GL_ES\nprecision {precision} float;\nprecision mediump int;\n#endif\n"));
    }

    fn declarations(&mut self) {
        let (layout, interface, stage) = (self.layout, self.interface, self.shader.stage);
        if layout.registers > 0 {
            self.line(&format!("uniform vec4 {}[{}];", layout.buffer_name(), layout.registers));
        }
        if stage == Stage::Vertex {
            self.line("uniform vec4 posFixup;");
        }
        for sampler in &layout.samplers {
            self.line(&format!("uniform sampler{} {};", suffix(sampler.used.dimension), sampler.name));
        }
        for attribute in &interface.attributes {
            self.line(&format!("attribute vec4 {};", attribute.name));
        }
        for varying in &interface.varyings {
            self.line(&format!("varying vec4 {varying};"));
        }
    }

    fn main(&mut self) {
        let (shader, interface) = (self.shader, self.interface);
        self.line("\nvoid main()\n{");
        self.indent = 1;
        self.steps(&shader.body);
        if shader.discards != Lane::ZERO {
            self.line(&format!("if ({}) discard;", self.condition(shader.discards)));
        }
        for ((_, lanes), (name, width)) in shader.outputs.iter().zip(&interface.outputs) {
            self.line(&format!("{name} = {};", self.vector(&lanes[..*width])));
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
