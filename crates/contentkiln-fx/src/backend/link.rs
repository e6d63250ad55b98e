//! The link between the two shaders of a pass.

use std::collections::BTreeSet;

use crate::check::tree::Program;
use crate::diagnostic::{Problem, Report, Result};
use crate::ir::{Liveness, Operand, Shader, Stage, Varying};
use crate::syntax::ast::Interpolation;

/// Each vertex shader with each pixel shader that a pass may draw with it, as indices of entries.
pub(super) fn pairs(program: &Program) -> BTreeSet<(usize, usize)> {
    let mut pairs = BTreeSet::new();
    for pass in program.passes() {
        for &vertex in pass.entries(Stage::Vertex) {
            pairs.extend(pass.entries(Stage::Pixel).iter().map(|&pixel| (vertex, pixel)));
        }
    }
    pairs
}

/// Has each vertex shader write every component that the pixel shaders of its passes read. Which two go together
/// in a pass that chooses its shaders is up to the game, so that is left alone.
pub(super) fn link(program: &Program, shaders: &mut [Shader], report: &mut Report) {
    let fixed = program.passes().filter_map(|pass| match (pass.entries(Stage::Vertex), pass.entries(Stage::Pixel)) {
        (&[vertex], &[pixel]) => Some((vertex, pixel)),
        _ => None,
    });
    for (vertex, pixel) in fixed.collect::<BTreeSet<_>>() {
        for (index, mask) in Liveness::of(&shaders[pixel]).inputs {
            let input = Varying { width: mask.ilog2() as usize + 1, ..shaders[pixel].inputs[index].clone() };
            let outputs = &mut shaders[vertex].outputs;
            if let Some((written, _)) = outputs.iter_mut().find(|(written, _)| written.is_same(&input)) {
                written.width = written.width.max(input.width);
                written.is_centroid |= input.is_centroid;
                if input.interpolation != Interpolation::Perspective {
                    written.interpolation = input.interpolation;
                }
            } else if !input.is_generated() && !input.usage.is_empty() {
                let problem = input
                    .span
                    .problem(format!("the pixel shader reads `{input}`, which the vertex shader does not write"));
                report.warn(
                    "effect-input-unwritten",
                    problem.hint("it is (0, 0, 0, 1) until the vertex shader writes it"),
                );
                outputs.push((input, [Operand::ZERO, Operand::ZERO, Operand::ZERO, Operand::ONE]));
            }
        }
    }
}

/// Gives another lowering of the same entry what [`link`] gave the first.
pub(super) fn copy_outputs(linked: &Shader, shader: &mut Shader) {
    shader.outputs.extend_from_slice(&linked.outputs[shader.outputs.len()..]);
    shader.outputs.iter_mut().zip(&linked.outputs).for_each(|((output, _), (linked, _))| output.width = linked.width);
}

/// For an input that is read.
pub(super) fn require_semantic(input: &Varying) -> Result<()> {
    if input.usage.is_empty() {
        return Err(input.span.problem("this input needs a semantic").hint("add one such as `: TEXCOORD0`"));
    }
    Ok(())
}

pub(super) fn position_is_read(input: &Varying) -> Problem {
    let problem = input.span.problem("a pixel shader cannot read `POSITION`");
    problem.hint("use `VPOS`, or pass a copy of the position in a `TEXCOORD`")
}

pub(super) fn not_a_pixel_output(output: &Varying) -> Problem {
    output
        .span
        .problem(format!("a pixel shader cannot write `{output}`"))
        .hint("it has `COLOR0` to `COLOR3` and `DEPTH`")
}
