//! What fits in MGFX 8 and 9, which hold most counts in one byte. `mgfxc` lets these wrap around.

use super::parameters::Parameters;
use crate::Version;
use crate::check::tree::Program;
use crate::diagnostic::{Result, Span};

const MAX_COUNT: usize = u8::MAX as usize;

pub(super) fn check(program: &Program, parameters: &Parameters, version: Version) -> Result<()> {
    if !matches!(version, Version::Eight | Version::Nine) {
        return Ok(());
    }
    let require = |count: usize, what: &str, span: Span| {
        if count <= MAX_COUNT {
            return Ok(());
        }
        let message = format!("MGFX {} holds at most {MAX_COUNT} {what}, not {count}", version as u8);
        Err(span.problem(message).code("effect-version").hint("use fewer, or MonoGame 3.8.1 or later"))
    };
    let whole_effect = Span::default();
    require(program.entries.len(), "shaders", whole_effect)?;
    require(program.techniques.len(), "techniques", whole_effect)?;
    for technique in &program.techniques {
        require(technique.passes.len(), "passes in a technique", technique.name.span)?;
    }
    require(parameters.numbers.len(), "parameters", whole_effect)?;
    if version == Version::Eight {
        require(parameters.numbers.len() + parameters.textures.len(), "parameters", whole_effect)?;
        for (uniform, _) in &parameters.numbers {
            require(uniform.length, "elements in an array", program.globals[uniform.global].name.span)?;
        }
    }
    Ok(())
}
