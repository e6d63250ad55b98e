//! What fits in MGFX, whose versions 8 and 9 hold most counts in one byte. `mgfxc` lets these wrap around.

use super::{Effect, Technique};
use crate::Version;
use crate::diagnostic::{Result, Span};

const MAX_COUNT: usize = u8::MAX as usize;

pub(super) fn check(effect: &Effect, techniques: &[Technique], version: Version) -> Result<()> {
    for shader in &effect.shaders {
        // In every version, a shader refers to these by one byte.
        let textures = shader.samplers.iter().map(|sampler| effect.numbers.len() + sampler.texture);
        if textures.chain(shader.buffers.iter().copied()).any(|index| index > MAX_COUNT) {
            let message = format!("an effect can refer to at most {} parameters and sets of them", MAX_COUNT + 1);
            return Err(shader.entry.profile.span.problem(message).hint("split the effect in two"));
        }
    }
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
    require(effect.shaders.len(), "shaders", whole_effect)?;
    require(techniques.len(), "techniques", whole_effect)?;
    for technique in techniques {
        require(technique.passes.len(), "passes in a technique", technique.name.span)?;
    }
    require(effect.numbers.len(), "parameters", whole_effect)?;
    if version == Version::Eight {
        require(effect.numbers.len() + effect.textures.len(), "parameters", whole_effect)?;
        for numbers in &effect.numbers {
            require(numbers.length.unwrap_or(0), "elements in an array", numbers.name.span)?;
        }
    }
    Ok(())
}
