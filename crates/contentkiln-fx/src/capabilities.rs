//! What a target's shaders can do. Lowering reads a few of these to choose its steps, and the rest is checked after it.

use crate::diagnostic::Problem;
use crate::ir::{Liveness, Lod, Op, Shader, Value};
use crate::types::Dimension;

#[derive(Clone, Copy)]
pub(crate) struct Capabilities {
    /// Integers, shader model 4's ways to read textures, and computed addresses in a pixel shader.
    pub has_model_4: bool,
    /// Whether `round` goes to the even side and `pow` takes its base as it is.
    pub computes_as_model_4: bool,
    pub has_inverse_trigonometry: bool,
    /// Whether the back end, and no driver, puts scalars into vector registers.
    pub has_registers: bool,
    pub angles: Angles,
    pub unrolling: Unrolling,
}

/// What `sin` and `cos` are given.
#[derive(Clone, Copy)]
pub(crate) enum Angles {
    Any,
    /// From -π to π.
    Reduced,
    /// The same, by the constants that `mgfxc` prints.
    ReducedWithSixDecimals,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unrolling {
    Usual,
    /// Only the shortest loops, for a shader that does not fit otherwise.
    Sparing,
}

impl Capabilities {
    pub(crate) const GLSL: Self = Self {
        has_model_4: false,
        computes_as_model_4: false,
        has_inverse_trigonometry: true,
        has_registers: false,
        angles: Angles::ReducedWithSixDecimals,
        unrolling: Unrolling::Usual,
    };
    pub(crate) const MODEL_3: Self =
        Self { has_inverse_trigonometry: false, has_registers: true, angles: Angles::Reduced, ..Self::GLSL };
    pub(crate) const MODEL_4: Self =
        Self { has_model_4: true, computes_as_model_4: true, angles: Angles::Any, ..Self::MODEL_3 };

    /// What the outputs depend on and the target cannot compute.
    pub(crate) fn check(self, shader: &Shader, live: &Liveness) -> Vec<Problem> {
        let mut problems = Vec::new();
        for value in live.values(shader) {
            if let Op::Unsupported(reason) = value.op {
                problems.push(Problem::clone(&shader.unsupported[reason]));
            } else if let Some((what, hint)) = model_4_feature(value, shader).filter(|_| !self.has_model_4) {
                problems.push(value.span.unsupported(format!("{what} needs shader model 4")).hint(hint));
            }
        }
        problems.dedup();
        problems
    }
}

/// With what to do without it.
fn model_4_feature(value: &Value, shader: &Shader) -> Option<(&'static str, &'static str)> {
    const DIRECTX: &str = "only DirectX 11 has that, with a profile from `4_0` on";
    Some(match value.op {
        Op::Integer(..) => ("an operation on the bits of a variable", "use `*`, `/` and `%` with powers of two"),
        Op::Reinterpret { .. } => ("reading a number's bits as another type", DIRECTX),
        Op::Load(..) => ("reading a texel by its index", "use `tex2Dlod` with a point filter"),
        Op::Size(_) => ("`GetDimensions`", "pass the size in a parameter"),
        Op::Sample(_, Lod::Compare | Lod::CompareAtLevelZero, _) => ("a comparison sampler", DIRECTX),
        Op::Sample(_, _, offset) if offset != [0; 3] => ("an offset in texels", "add it to the coordinates"),
        Op::Sample(texture, ..) if shader.textures[texture].dimension == Dimension::D2Array => {
            ("a texture array", DIRECTX)
        }
        _ => return None,
    })
}
