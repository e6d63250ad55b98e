//! Effects to list, and to draw with.

use super::Text;

/// What a compiled effect holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shading {
    /// What a game can set, in the order in which it sees them.
    pub parameters: Vec<EffectParameter>,
    /// The first is the one that a game starts with.
    pub techniques: Vec<Technique>,
    /// Those that passes name. Only an effect for OpenGL has any here.
    pub shaders: Vec<Shader>,
    /// Those that shaders name.
    pub uniform_arrays: Vec<UniformArray>,
    /// The bytes of an effect whose contents cannot be listed, with the reason.
    pub unread: Option<Text>,
}

/// A value or a texture that a game gives to an effect.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EffectParameter {
    /// Its key in `Effect.Parameters`.
    pub name: String,
    /// As HLSL spells it, such as `float4x3[72]`.
    pub type_name: String,
    /// Of one element.
    pub rows: usize,
    /// Of one element.
    pub columns: usize,
    /// Whether each column takes a register, and not each row.
    pub is_matrix: bool,
    /// What it starts as, row by row. Textures and structs have none.
    pub values: Vec<f64>,
}

/// One way to draw with an effect.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Technique {
    /// Its key in `Effect.Techniques`.
    pub name: String,
    /// In order.
    pub passes: Vec<Pass>,
}

/// One step of a technique.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pass {
    /// It may be empty.
    pub name: String,
    /// A position in [`Shading::shaders`].
    pub vertex_shader: Option<usize>,
    /// A position in [`Shading::shaders`].
    pub pixel_shader: Option<usize>,
}

/// A shader for OpenGL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shader {
    /// Its source.
    pub glsl: String,
    /// Positions in [`Shading::uniform_arrays`].
    pub uniform_arrays: Vec<usize>,
    /// Its attributes' names, each with its semantic, such as `TEXCOORD0`.
    pub inputs: Vec<(String, String)>,
    /// The textures that it reads.
    pub samplers: Vec<Sampler>,
}

/// Registers of four numbers that parameters are copied into.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UniformArray {
    /// Its name in GLSL.
    pub name: String,
    /// How many it has.
    pub registers: usize,
    /// Positions in [`Shading::parameters`], each with its first register.
    pub members: Vec<(usize, usize)>,
}

/// How a shader reads a texture.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sampler {
    /// Its name in GLSL.
    pub name: String,
    /// `SpriteBatch` puts its texture in slot 0.
    pub slot: u8,
    /// A position in [`Shading::parameters`].
    pub parameter: usize,
    /// The numbers of XNA's `TextureAddressMode` across and down, if the effect sets them.
    pub address_modes: Option<[u8; 2]>,
    /// Whether the effect asks that enlarged pixels stay square.
    pub is_point_filtered: bool,
}
