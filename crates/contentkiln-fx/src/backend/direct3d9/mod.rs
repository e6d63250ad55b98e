//! FNA and XNA: Direct3D 9 bytecode in the container of `fxc /T fx_2_0`.

mod constant_table;
mod container;
mod parameters;
mod preshader;
mod shader;
mod states;

use self::shader::Compiled;
use super::model3::{Profile, Version};
use super::{Backend, Compilation, link};
use crate::Target;
use crate::capabilities::{Capabilities, Unrolling};
use crate::check::tree::{Entry, Model, Pass};
use crate::diagnostic::{Problem, Result};
use crate::ir::Shader;

pub(super) struct Direct3D9;

impl Backend for Direct3D9 {
    fn macros(&self) -> &'static str {
        ""
    }

    fn build(&self, compilation: &mut Compilation) -> Option<Vec<u8>> {
        let shaders = compilation.lower_all(|_| Capabilities::MODEL_3)?;
        let entries = &compilation.program.entries;
        let mut compiled = Vec::new();
        for (index, (entry, shader)) in entries.iter().zip(&shaders).enumerate() {
            let result = in_least_model(compilation, index, entry, shader);
            compiled.push(compilation.report.recover(result));
        }
        let mut compiled: Vec<_> = compiled.into_iter().collect::<Option<_>>()?;
        if compilation.options.target == Target::Xna {
            let result = match_models(compilation, &shaders, &mut compiled);
            compilation.report.recover(result)?;
        }
        let effect = container::write(compilation, &compiled);
        compilation.report.recover(effect).filter(|_| !compilation.report.has_errors())
    }
}

/// In model 2 if the profile asks for that and the shader fits, and otherwise in model 3.
fn in_least_model(compilation: &mut Compilation, index: usize, entry: &Entry, shader: &Shader) -> Result<Compiled> {
    let is_reach = compilation.options.target == Target::Xna && compilation.options.is_reach;
    let is_alone = |pass: &Pass| {
        pass.entries(entry.stage).contains(&index) && (pass.vertex_shader.is_none() || pass.pixel_shader.is_none())
    };
    let is_alone_in_xna = compilation.options.target == Target::Xna && compilation.program.passes().any(is_alone);
    if entry.model == Model::Three || entry.model >= Model::Four {
        if is_reach {
            let problem =
                entry.profile.span.unsupported(format!("XNA's Reach profile does not have `{}`", entry.profile));
            return Err(problem.hint("build for HiDef, or use a profile of model 2"));
        }
        // No error, since the game may have set the other shader with an earlier pass.
        if is_alone_in_xna {
            let problem = entry.profile.span.problem("XNA draws with model 3 only if both shaders have it");
            let hint = "give the pass both shaders, or for `SpriteBatch` use a profile of model 2";
            compilation.report.warn("effect-technique-limited", problem.hint(hint));
        }
        return in_model_3(compilation, entry, shader);
    }
    let excess =
        match shader::compile(compilation, entry, shader, Profile { stage: entry.stage, version: Version::Two }) {
            Err(problem) if problem.is_unsupported() => problem,
            result => return result,
        };
    if is_reach {
        return Err(excess.hint("simplify the shader, or build for HiDef, which has shader model 3"));
    }
    if is_alone_in_xna {
        return Err(excess
            .hint("XNA draws with model 3 only if both shaders have it, so give the pass both, or simplify this one"));
    }
    let compiled = in_model_3(compilation, entry, shader)?;
    warn_of_model_3(compilation, excess);
    Ok(compiled)
}

fn warn_of_model_3(compilation: &mut Compilation, cause: Problem) {
    let problem = cause.followed_by(", so it is compiled as shader model 3");
    compilation.report.warn("effect-profile-raised", problem.hint("name that profile to say that this is meant"));
}

fn in_model_3(compilation: &mut Compilation, entry: &Entry, shader: &Shader) -> Result<Compiled> {
    let profile = Profile { stage: entry.stage, version: Version::Three };
    shader::compile(compilation, entry, shader, profile).or_else(|problem| {
        // Loops need fewer instructions and constants than their unrolled bodies.
        let capabilities = Capabilities { unrolling: Unrolling::Sparing, ..Capabilities::MODEL_3 };
        let Ok(rolled) = compilation.lower_again(entry, shader, capabilities) else { return Err(problem) };
        shader::compile(compilation, entry, &rolled, profile).map_err(|_| problem)
    })
}

/// XNA refuses to draw with one shader of model 3 and one of model 2.
fn match_models(compilation: &mut Compilation, shaders: &[Shader], compiled: &mut [Compiled]) -> Result<()> {
    let (entries, pairs) = (&compilation.program.entries, link::pairs(compilation.program));
    while let Some(&(vertex, pixel)) =
        pairs.iter().find(|&&(vertex, pixel)| compiled[vertex].version != compiled[pixel].version)
    {
        let older = if compiled[vertex].version == Version::Two { vertex } else { pixel };
        compiled[older] = in_model_3(compilation, &entries[older], &shaders[older])?;
        warn_of_model_3(
            compilation,
            entries[older].profile.span.problem("this shader shares a pass with one of model 3"),
        );
    }
    Ok(())
}
