//! OpenGL and OpenGL ES: GLSL in MGFX.

mod glsl;
mod layout;
mod parameters;

use self::layout::Layout;
use super::mgfx::Attribute;
use super::{Backend, Compilation};
use crate::capabilities::Capabilities;
use crate::check::tree::Technique;
use crate::ir::{Liveness, Stage};

pub(super) struct OpenGl;

struct Compiled {
    layout: Layout,
    code: String,
    attributes: Vec<Attribute>,
}

impl Backend for OpenGl {
    fn macros(&self) -> &'static str {
        "MGFX;GLSL;OPENGL"
    }

    fn build(&self, compilation: &mut Compilation) -> Option<Vec<u8>> {
        let shaders = compilation.lower_all(|_| Capabilities::GLSL)?;
        let Compilation { program, options, report, .. } = compilation;
        let live: Vec<_> = shaders.iter().map(Liveness::of).collect();
        let uniforms = layout::uniforms(program, live.iter(), options.keep_matrix_columns);
        let compiled = report.recover_all(shaders.iter().zip(&live).map(|(shader, live)| {
            let layout = Layout::new(program, shader, live, &uniforms)?;
            let (code, attributes) = glsl::write(shader, live, &layout)?;
            Ok(Compiled { layout, code, attributes })
        }))?;
        for Technique { name, passes, .. } in &program.techniques {
            let subject =
                if name.text.is_empty() { "this technique".into() } else { format!("the technique `{name}`") };
            for &index in
                passes.iter().flat_map(|pass| [Stage::Vertex, Stage::Pixel].map(|stage| pass.entries(stage))).flatten()
            {
                for (cause, hint) in glsl::shortcomings(&shaders[index], &compiled[index].layout, options.target) {
                    report.warn("effect-technique-limited", name.span.problem(format!("{subject} {cause}")).hint(hint));
                }
            }
        }
        let effect = parameters::gather(compilation, compiled);
        compilation.report.recover(effect)?.finish(compilation, |entries| entries)
    }
}
