//! What comes before `main`: extensions, precision, and the names that the runtime looks for.

use super::{UNLESS_ES_1, Writer, suffix};
use crate::ir::{Lod, Op, Stage};
use crate::types::Dimension;

const DERIVATIVES: &str = "#ifdef GL_ES\n#extension GL_OES_standard_derivatives : enable\n#endif\n";

/// Vertex shaders have had levels from the start, but some validators ask for the extension all the same.
const VERTEX_LEVELS: &str = "\
#if __VERSION__ >= 300
#define texture2DLod textureLod
#define texture3DLod textureLod
#define textureCubeLod textureLod
#elif !defined(GL_ES)
#extension GL_ARB_shader_texture_lod : enable
#endif
";

const LEVELS_AND_GRADIENTS: &str = "\
#if __VERSION__ >= 300
#define lod2D textureLod
#define lod3D textureLod
#define lodCube textureLod
#define grad2D textureGrad
#define grad3D textureGrad
#define gradCube textureGrad
#elif !defined(GL_ES)
#extension GL_ARB_shader_texture_lod : enable
#define lod2D texture2DLod
#define lod3D texture3DLod
#define lodCube textureCubeLod
#define grad2D texture2DGradARB
#define grad3D texture3DGradARB
#define gradCube textureCubeGradARB
#elif defined(GL_EXT_shader_texture_lod)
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
";

/// Follows [`UNLESS_ES_1`]. A variable needs a precision of its own here, since extensions must come first.
const DEPTH: &str = "\
#define ps_oDepth gl_FragDepth
#elif defined(GL_EXT_frag_depth)
#extension GL_EXT_frag_depth : enable
#define ps_oDepth gl_FragDepthEXT
#else
mediump float ps_oDepth;
#endif
";

impl Writer<'_> {
    pub(super) fn preamble(&mut self) {
        self.extensions();
        let precision = if self.shader.stage == Stage::Pixel { "mediump" } else { "highp" };
        self.line(&format!("#ifdef GL_ES\nprecision {precision} float;\nprecision mediump int;\n#endif\n"));
        self.uniforms();
        let interface = self.interface;
        for attribute in &interface.attributes {
            self.line(&format!("attribute vec4 {};", attribute.name));
        }
        for varying in &interface.varyings {
            self.line(&format!("varying vec4 {varying};"));
        }
        if self.shader.stage == Stage::Pixel {
            self.render_targets();
        }
    }

    fn extensions(&mut self) {
        let (shader, live) = (self.shader, self.live);
        let ops = live.values(shader).map(|value| value.op);
        let is_pixel = shader.stage == Stage::Pixel;
        if ops.clone().any(|op| matches!(op, Op::Ddx | Op::Ddy)) {
            self.text += DERIVATIVES;
        }
        if ops.clone().any(|op| matches!(op, Op::Sample(_, Lod::Explicit | Lod::Gradients, _))) {
            self.text += if is_pixel { LEVELS_AND_GRADIENTS } else { VERTEX_LEVELS };
        }
        if is_pixel && shader.outputs.iter().any(|(varying, _)| varying.usage == "DEPTH") {
            self.line(UNLESS_ES_1);
            self.text += DEPTH;
        }
    }

    fn uniforms(&mut self) {
        let layout = self.layout;
        if layout.registers > 0 {
            self.line(&format!("uniform vec4 {}[{}];", layout.buffer_name(), layout.registers));
        }
        if self.shader.stage == Stage::Vertex {
            self.line("uniform vec4 posFixup;");
        }
        for sampler in &layout.samplers {
            let declaration =
                format!("uniform sampler{} {};", suffix(sampler.used.dimension), layout.sampler_name(sampler));
            if sampler.used.dimension == Dimension::D3 {
                self.line(&format!(
                    "{UNLESS_ES_1}\n#ifdef GL_ES\nprecision highp sampler3D;\n#endif\n{declaration}\n#endif"
                ));
            } else {
                self.line(&declaration);
            }
        }
    }

    fn render_targets(&mut self) {
        let colors = self.shader.outputs.iter().filter(|(varying, _)| varying.usage == "COLOR");
        let indices: Vec<_> = colors.map(|(varying, _)| varying.index).collect();
        for &index in &indices {
            let definition = format!("#define ps_oC{index} gl_FragData[{index}]");
            match index {
                0 if indices.len() == 1 => self.line("#define ps_oC0 gl_FragColor"),
                0 => self.line(&definition),
                _ => self.line(&format!("{UNLESS_ES_1}\n{definition}\n#else\nvec4 ps_oC{index};\n#endif")),
            }
        }
    }
}
