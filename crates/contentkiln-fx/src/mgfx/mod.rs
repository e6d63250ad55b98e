//! MonoGame's effect format: its parameters, and the shaders and passes that refer to them.

mod capacity;
mod parameters;
mod write;

use std::collections::BTreeSet;

use self::parameters::Parameters;
use crate::Options;
use crate::check::tree::{Program, Technique};
use crate::diagnostic::{Problem, Report, Result};
use crate::glsl::{self, Attribute};
use crate::ir::{Liveness, Operand, Shader};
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
    let mut shaders = recover_all(lowered, report)?;
    let live: Vec<_> = shaders.iter().map(Liveness::of).collect();
    for (shader, live) in shaders.iter().zip(&live) {
        live.unsupported.iter().for_each(|&reason| report.error(Problem::clone(&shader.unsupported[reason])));
    }
    link(program, &mut shaders, &live, report);
    let uniforms = layout::uniforms(program, live.iter(), options.keep_matrix_columns);
    let compiled = shaders.iter().zip(&live).map(|(shader, live)| {
        let layout = Layout::new(program, shader, live, &uniforms)?;
        let (code, attributes) = glsl::write(shader, live, &layout)?;
        Ok(CompiledShader { layout, code, attributes })
    });
    let compiled = recover_all(compiled, report).filter(|_| !report.has_errors())?;
    for Technique { name, passes } in &program.techniques {
        for index in passes.iter().flat_map(|pass| [pass.vertex_shader, pass.pixel_shader]).flatten() {
            for (cause, hint) in glsl::shortcomings(&shaders[index], &compiled[index].layout, options.target) {
                let subject =
                    if name.text.is_empty() { "this technique".into() } else { format!("the technique `{name}`") };
                report.warn("effect-technique-limited", name.span.problem(format!("{subject} {cause}")).hint(hint));
            }
        }
    }
    let parameters = Parameters::gather(program, &compiled, options, &mut work_left, report);
    let parameters = report.recover(parameters)?;
    report.recover(capacity::check(program, &parameters, options.version))?;
    Some(write::effect(program, &compiled, &parameters, options.version, report))
}

/// Has each vertex shader write whatever the pixel shaders of its passes read.
fn link(program: &Program, shaders: &mut [Shader], live: &[Liveness], report: &mut Report) {
    let passes = program.techniques.iter().flat_map(|technique| &technique.passes);
    let pairs: BTreeSet<_> = passes.filter_map(|pass| pass.vertex_shader.zip(pass.pixel_shader)).collect();
    let unwritten = |(vertex, pixel): (usize, usize)| {
        (vertex, glsl::unwritten_inputs(&shaders[vertex], &shaders[pixel], &live[pixel]))
    };
    for (vertex, varyings) in pairs.into_iter().map(unwritten).collect::<Vec<_>>() {
        for varying in varyings {
            let problem = varying
                .span
                .problem(format!("the pixel shader reads `{varying}`, which the vertex shader does not write"));
            report.warn("effect-input-unwritten", problem.hint("it is (0, 0, 0, 1) until the vertex shader writes it"));
            let outputs = &mut shaders[vertex].outputs;
            if !outputs.iter().any(|(written, _)| written.is_same(&varying)) {
                outputs.push((varying, [Operand::ZERO, Operand::ZERO, Operand::ZERO, Operand::ONE]));
            }
        }
    }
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
