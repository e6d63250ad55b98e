//! What a shader needs that its target lacks. MGCB builds these too, and a game may never draw with them.

use crate::Target;
use crate::backend::opengl::layout::Layout;
use crate::ir::{Shader, Stage};
use crate::types::Dimension;

/// Each as the end of a sentence about a technique, with advice.
pub(crate) fn shortcomings(shader: &Shader, layout: &Layout, target: Target) -> Vec<(String, &'static str)> {
    const OTHER_TECHNIQUE: &str = "draw with another technique on this platform";
    let (is_es, is_pixel) = (target == Target::OpenGlEs, shader.stage == Stage::Pixel);
    let mut found = Vec::new();
    if is_es && is_pixel && shader.outputs.iter().any(|(varying, _)| varying.usage == "COLOR" && varying.index > 0) {
        found.push(("writes several render targets, but OpenGL ES 2 draws only the first".into(), OTHER_TECHNIQUE));
    }
    if is_es && is_pixel && shader.outputs.iter().any(|(varying, _)| varying.usage == "DEPTH") {
        found.push(("writes depth, which OpenGL ES 2 does only with `GL_EXT_frag_depth`".into(), OTHER_TECHNIQUE));
    }
    if is_es && layout.samplers.iter().any(|sampler| sampler.used.dimension == Dimension::D3) {
        found.push(("reads a volume texture, which gives zeros on OpenGL ES 2".into(), OTHER_TECHNIQUE));
    }
    if !is_pixel && !layout.samplers.is_empty() {
        let cause = "reads a texture in a vertex shader, so applying it throws on OpenGL";
        found.push((cause.into(), "of the OpenGL platforms, only MonoGame's DesktopGL4 has vertex textures"));
    }
    let usual = match (is_es, is_pixel) {
        (true, true) => 224,
        (true, false) => 256,
        (false, _) => 1024,
    };
    if layout.registers > usual {
        let cause =
            format!("has {} vectors of parameters in one shader, but many devices have {usual}", layout.registers);
        found.push((cause, "use shorter arrays, or `float4x3` for bones"));
    }
    found
}
