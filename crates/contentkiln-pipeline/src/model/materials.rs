//! From a file's materials to stock effects, with their textures built as assets of their own.

use std::collections::HashMap;

use contentkiln::assets::{
    AlphaTestEffect, BasicEffect, DualTextureEffect, EnvironmentMapEffect, Material, SkinnedEffect, Texture2D,
};
use contentkiln::math::{Color, Vector3};
use contentkiln::{External, Objects, Shared};

use super::embedded::ModelImagesImporter;
use super::scene::{Image, SceneMaterial};
use super::settings::{DefaultEffect, ModelSettings, USE_XNA_COMPATIBLE};
use super::surface::Part;
use crate::{AssetRequest, Context, Diagnostic, Importer, Result};

/// Makes each effect once, for all parts that use it.
pub(super) struct Materials<'a> {
    sources: &'a [SceneMaterial],
    settings: &'a ModelSettings,
    /// By the source's index, and whether the vertices have colours and texture coordinates.
    made: HashMap<(usize, bool, bool), Shared<Material>>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(sources: &'a [SceneMaterial], settings: &'a ModelSettings) -> Self {
        Self { sources, settings, made: HashMap::new() }
    }

    pub(super) fn of(
        &mut self,
        part: &Part,
        mesh: &str,
        objects: &mut Objects,
        context: &mut Context,
    ) -> Result<Shared<Material>> {
        check_channels(part, mesh, self.settings.default_effect)?;
        let source = &self.sources[part.material];
        let image = source.texture.as_ref().filter(|_| !part.vertices.texture_coordinates.is_empty());
        if image.is_none() && source.texture.is_some() {
            let message = format!("mesh `{mesh}` has no texture coordinates, so its texture is left out");
            context.report(Diagnostic::warning(message));
        }
        let has_colors = !part.vertices.colors.is_empty();
        let key = (part.material, has_colors, image.is_some());
        if let Some(&made) = self.made.get(&key) {
            return Ok(made);
        }
        let mut source = source.clone();
        if self.settings.xna_compatible {
            source.alpha = source.alpha.or(source.unread_alpha);
            source.specular_power = source.specular_power.or(source.unread_specular_power);
        } else if source.unread_alpha.is_some_and(|alpha| alpha < 1.0) {
            let message = format!("the opacity of a material of mesh `{mesh}` is ignored, as in MGCB");
            context.report(Diagnostic::warning(message).with_hint(USE_XNA_COMPATIBLE));
        }
        let texture = image.map(|image| self.build_texture(image, context)).transpose()?.unwrap_or_default();
        let made = objects.insert(effect(self.settings.default_effect, &source, texture, has_colors));
        self.made.insert(key, made);
        Ok(made)
    }

    fn build_texture(&self, image: &Image, context: &mut Context) -> Result<External<Texture2D>> {
        let request = match image {
            Image::Embedded(index) => {
                AssetRequest::new(context.source()).importer(ModelImagesImporter::NAME).parameter("Image", index)
            }
            Image::File(path) => {
                let file = context.find_moved(path).ok_or_else(|| {
                    Diagnostic::error(format!("the texture {} was not found", contentkiln::text::clip(path)))
                        .with_hint("put it beside the model or anywhere in the project")
                })?;
                AssetRequest::new(file).importer("TextureImporter")
            }
        };
        let settings = self.settings;
        let Color { r, g, b, a } = settings.color_key_color;
        let request = request
            .parameter("ColorKeyColor", format_args!("{r},{g},{b},{a}"))
            .parameter("ColorKeyEnabled", settings.color_key_enabled)
            .parameter("GenerateMipmaps", settings.generate_mipmaps)
            .parameter("PremultiplyAlpha", settings.premultiply_texture_alpha)
            .parameter("ResizeToPowerOfTwo", settings.resize_textures_to_power_of_two)
            .parameter("TextureFormat", format_args!("{:?}", settings.texture_format));
        context.build_asset(request).map(External::new)
    }
}

fn check_channels(part: &Part, mesh: &str, effect: DefaultEffect) -> Result<()> {
    let sets = part.vertices.texture_coordinates.len();
    let lacking = match effect {
        DefaultEffect::BasicEffect => return Ok(()),
        _ if sets == 0 => "texture coordinates",
        DefaultEffect::DualTextureEffect if sets == 1 => "second set of texture coordinates",
        DefaultEffect::SkinnedEffect if part.vertices.weights.is_empty() => "skin weights",
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("mesh `{mesh}` has no {lacking}, which {effect:?} needs")))
}

fn effect(kind: DefaultEffect, source: &SceneMaterial, texture: External<Texture2D>, has_colors: bool) -> Material {
    let color = |color: Option<glam::Vec3>, default: f32| color.map_or([default; 3], |color| color.to_array()).into();
    let (diffuse_color, emissive_color): (Vector3, Vector3) = (color(source.diffuse, 1.0), color(source.emissive, 0.0));
    let (alpha, vertex_color_enabled) = (source.alpha.unwrap_or(1.0), has_colors);
    match kind {
        DefaultEffect::BasicEffect => Material::Basic(BasicEffect {
            texture,
            diffuse_color,
            emissive_color,
            specular_color: color(source.specular, 1.0),
            specular_power: source.specular_power.unwrap_or(16.0),
            alpha,
            vertex_color_enabled,
        }),
        DefaultEffect::SkinnedEffect => Material::Skinned(SkinnedEffect {
            texture,
            weights_per_vertex: 4,
            diffuse_color,
            emissive_color,
            specular_color: color(source.specular, 0.0),
            specular_power: source.specular_power.unwrap_or(0.0),
            alpha,
        }),
        DefaultEffect::EnvironmentMapEffect => Material::EnvironmentMap(EnvironmentMapEffect {
            texture,
            diffuse_color,
            emissive_color,
            alpha,
            ..Default::default()
        }),
        DefaultEffect::DualTextureEffect => Material::DualTexture(DualTextureEffect {
            texture,
            diffuse_color,
            alpha,
            vertex_color_enabled,
            ..Default::default()
        }),
        DefaultEffect::AlphaTestEffect => Material::AlphaTest(AlphaTestEffect {
            texture,
            diffuse_color,
            alpha,
            vertex_color_enabled,
            ..Default::default()
        }),
    }
}
