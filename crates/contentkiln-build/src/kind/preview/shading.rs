//! Effects to list, and to draw with.

use serde::Serialize;

/// What a compiled effect holds. It serializes as what the viewer's page reads, which is not promised.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shading {
    /// What a game can set, in the order in which it sees them.
    pub(crate) parameters: Vec<EffectParameter>,
    /// The first is the one that a game starts with.
    pub(crate) techniques: Vec<Technique>,
    /// Those that passes name. Only an effect for OpenGL has any here.
    pub(crate) shaders: Vec<Shader>,
    /// Those that shaders name.
    pub(crate) uniform_arrays: Vec<UniformArray>,
    pub(crate) unread: Option<Unread>,
}

/// What is shown of an effect whose contents cannot be listed.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Unread {
    pub(crate) text: String,
    pub(crate) reason: String,
}

/// A value or a texture that a game gives to an effect.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EffectParameter {
    /// Its key in `Effect.Parameters`.
    pub(crate) name: String,
    /// As HLSL spells it, such as `float4x3[72]`.
    pub(crate) type_name: String,
    /// Of one element.
    pub(crate) rows: usize,
    /// Of one element.
    pub(crate) columns: usize,
    /// Whether each column takes a register, and not each row.
    pub(crate) is_matrix: bool,
    /// What it starts as, row by row. Textures and structs have none.
    pub(crate) values: Vec<f64>,
}

/// One way to draw with an effect.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Technique {
    /// Its key in `Effect.Techniques`.
    pub(crate) name: String,
    /// In order.
    pub(crate) passes: Vec<Pass>,
}

/// One step of a technique.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pass {
    /// It may be empty.
    pub(crate) name: String,
    /// A position in [`Shading::shaders`].
    pub(crate) vertex_shader: Option<usize>,
    /// A position in [`Shading::shaders`].
    pub(crate) pixel_shader: Option<usize>,
}

/// A shader for OpenGL.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Shader {
    /// Its source.
    pub(crate) glsl: String,
    /// Positions in [`Shading::uniform_arrays`].
    pub(crate) uniform_arrays: Vec<usize>,
    /// Its attributes' names, each with its semantic, such as `TEXCOORD0`.
    pub(crate) inputs: Vec<(String, String)>,
    /// The textures that it reads.
    pub(crate) samplers: Vec<Sampler>,
}

/// Registers of four numbers that parameters are copied into.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UniformArray {
    /// Its name in GLSL.
    pub(crate) name: String,
    /// How many it has.
    pub(crate) registers: usize,
    /// Positions in [`Shading::parameters`], each with its first register.
    pub(crate) members: Vec<(usize, usize)>,
}

/// How a shader reads a texture.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sampler {
    /// Its name in GLSL.
    pub(crate) name: String,
    /// `SpriteBatch` puts its texture in slot 0.
    pub(crate) slot: u8,
    /// A position in [`Shading::parameters`].
    pub(crate) parameter: usize,
    /// The numbers of XNA's `TextureAddressMode` across and down, if the effect sets them.
    pub(crate) address_modes: Option<[u8; 2]>,
    /// Whether the effect asks that enlarged pixels stay square.
    pub(crate) is_point_filtered: bool,
}
