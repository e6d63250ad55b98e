//! The parameters of `ModelProcessor`.

use contentkiln::Content;
use contentkiln::math::Color;
use glam::Mat3;

use crate::texture::TextureFormat;
use crate::{Diagnostic, Result};

/// The parameters of [`ModelProcessor`](super::ModelProcessor) and
/// [`AnimatedModelProcessor`](super::AnimatedModelProcessor).
#[derive(Clone, Debug, PartialEq, Content)]
#[non_exhaustive]
pub struct ModelSettings {
    /// The colour of texture pixels that become transparent black.
    pub color_key_color: Color,
    /// Whether the colour key is used.
    pub color_key_enabled: bool,
    /// The effect that materials are made for.
    pub default_effect: DefaultEffect,
    /// Whether textures get every smaller level.
    pub generate_mipmaps: bool,
    /// Whether vertices get tangents and binormals, and normals if they have none.
    pub generate_tangent_frames: bool,
    /// Whether the colours of textures are multiplied by their alpha.
    pub premultiply_texture_alpha: bool,
    /// Whether the colours of vertices are multiplied by their alpha. Needs `xna_compatible`.
    pub premultiply_vertex_colors: bool,
    /// Whether the sides of textures are stretched to powers of two.
    pub resize_textures_to_power_of_two: bool,
    /// Degrees around X, applied after those around Z.
    pub rotation_x: f32,
    /// Degrees around Y, applied last.
    pub rotation_y: f32,
    /// Degrees around Z, applied first.
    pub rotation_z: f32,
    /// Multiplies every length.
    pub scale: f32,
    /// Whether triangles face the other way. Needs `xna_compatible`.
    pub swap_winding_order: bool,
    /// How the pixels of textures are stored.
    pub texture_format: TextureFormat,
    /// Whether to put right what MGCB gets wrong or ignores, such as FBX pivots and the two settings
    /// that say so. Files that MGCB cannot build, glTF and old FBX, are always treated this way.
    pub xna_compatible: bool,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            color_key_color: Color::new(0, 0, 0, 0),
            color_key_enabled: true,
            default_effect: DefaultEffect::BasicEffect,
            generate_mipmaps: true,
            generate_tangent_frames: false,
            premultiply_texture_alpha: true,
            premultiply_vertex_colors: true,
            resize_textures_to_power_of_two: false,
            rotation_x: 0.0,
            rotation_y: 0.0,
            rotation_z: 0.0,
            scale: 1.0,
            swap_winding_order: false,
            texture_format: TextureFormat::Compressed,
            xna_compatible: false,
        }
    }
}

impl ModelSettings {
    /// The three rotations as one. Fails unless that and the scale can be undone.
    pub(super) fn rotation(&self) -> Result<Mat3> {
        let [x, y, z] = [self.rotation_x, self.rotation_y, self.rotation_z].map(f32::to_radians);
        let rotation = Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x) * Mat3::from_rotation_z(z);
        if !(rotation * self.scale).is_finite() || !(rotation / self.scale).is_finite() {
            return Err(Diagnostic::error("`Scale` and the rotations must be finite, and `Scale` must not be 0"));
        }
        Ok(rotation)
    }
}

/// The `DefaultEffect` parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
#[non_exhaustive]
pub enum DefaultEffect {
    /// Asks nothing of the vertices.
    BasicEffect,
    /// Needs texture coordinates and skin weights.
    SkinnedEffect,
    /// Needs texture coordinates.
    EnvironmentMapEffect,
    /// Needs two sets of texture coordinates.
    DualTextureEffect,
    /// Needs texture coordinates.
    AlphaTestEffect,
}
