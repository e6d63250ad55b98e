//! MonoGame's effect format: its parameters, and the shaders and passes that refer to them.

mod parameters;
mod write;

use self::parameters::Parameters;
use crate::Options;
use crate::check::tree::Program;
use crate::diagnostic::{Report, Result};
use crate::glsl::{self, Attribute};
use crate::ir::Liveness;
use crate::layout::{self, Layout};
use crate::lower::{MAX_WORK, lower};

struct CompiledShader {
    layout: Layout,
    code: String,
    attributes: Vec<Attribute>,
}

/// Compiles each entry of the program, and writes the effect unless there are errors.
pub(crate) fn build(program: &Program, options: &Options, report: &mut Report) -> Option<Vec<u8>> {
    let mut work_left = MAX_WORK;
    let lowered = program.entries.iter().map(|entry| lower(program, entry, &mut work_left));
    let shaders = recover_all(lowered, report)?;
    let live: Vec<_> = shaders.iter().map(Liveness::of).collect();
    for pass in program.techniques.iter().flat_map(|technique| &technique.passes) {
        if let (Some(vertex), Some(pixel)) = (pass.vertex_shader, pass.pixel_shader) {
            glsl::check_link(&shaders[vertex], &shaders[pixel], &live[pixel], report);
        }
    }
    let uniforms = report.recover(layout::uniforms(program, live.iter()))?;
    let compiled = shaders.iter().zip(&live).map(|(shader, live)| {
        let layout = Layout::new(program, shader, live, &uniforms)?;
        let (code, attributes) = glsl::write(shader, live, &layout, options.target)?;
        Ok(CompiledShader { layout, code, attributes })
    });
    let compiled = recover_all(compiled, report)?;
    let parameters = Parameters::gather(program, &compiled, options, &mut work_left, report);
    let parameters = report.recover(parameters).filter(|_| !report.has_errors())?;
    Some(write::effect(program, &compiled, &parameters, options.version, report))
}

fn recover_all<T>(results: impl Iterator<Item = Result<T>>, report: &mut Report) -> Option<Vec<T>> {
    let mut recovered = Vec::new();
    for result in results {
        recovered.push(report.recover(result));
        if report.is_full() {
            return None;
        }
    }
    recovered.into_iter().collect()
}
