//! From a file's materials to stock effects, with their textures built as assets of their own.

use std::collections::{HashMap, HashSet};

use contentkiln::assets::{
    AlphaTestEffect, BasicEffect, DualTextureEffect, EnvironmentMapEffect, Material, SkinnedEffect, Texture2D,
};
use contentkiln::math::{Color, Vector3};
use contentkiln::{External, Objects, Shared};
use contentkiln_support::text::clip;

use super::embedded::ModelImagesImporter;
use super::job::{Job, fault};
use super::scene::{Image, SceneMaterial, too_large};
use super::settings::DefaultEffect;
use super::surface::Part;
use super::warning;
use crate::{AssetRequest, Diagnostic, Importer, Result};

/// What each image inside a model counts for, since it is an asset of its own that reads the whole file again.
const EMBEDDED_IMAGE_SIZE: usize = 512 << 10;

/// Makes each effect once, for all parts that use it.
pub(super) struct Materials<'a> {
    sources: &'a [SceneMaterial],
    /// By the source's index, and whether the vertices have colours and texture coordinates.
    made: HashMap<(usize, bool, bool), Shared<Material>>,
    embedded: HashSet<usize>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(sources: &'a [SceneMaterial]) -> Self {
        Self { sources, made: HashMap::new(), embedded: HashSet::new() }
    }

    pub(super) fn of(
        &mut self,
        part: &Part,
        mesh: &str,
        objects: &mut Objects,
        job: &mut Job,
    ) -> Result<Shared<Material>> {
        let source = &self.sources[part.material];
        let image = source.texture.as_ref().filter(|_| !part.vertices.texture_coordinates.is_empty());
        if image.is_none() && source.texture.is_some() {
            let problem = "the texture is left out, since there are no texture coordinates";
            job.warnings.add_in(mesh, warning::material(problem));
        }
        if source.has_other_maps {
            let problem = "normal, specular and other maps are left out, since a stock effect has only a diffuse one";
            job.warnings.add_in(mesh, warning::material(problem));
        }
        if image.is_some() && source.moves_texture {
            let warning = warning::material("the texture is not moved, turned or scaled as its material says");
            job.warnings.add_in(mesh, warning.with_hint("change the texture coordinates instead"));
        }
        let has_colors = !part.vertices.colors.is_empty();
        let key = (part.material, has_colors, image.is_some());
        if let Some(&made) = self.made.get(&key) {
            return Ok(made);
        }
        if let Some(&Image::Embedded(index)) = image
            && self.embedded.insert(index)
        {
            let bytes = self.embedded.len().saturating_mul(EMBEDDED_IMAGE_SIZE);
            job.context.registry().memory_budget().check(bytes, "the images inside the model").map_err(too_large)?;
        }
        let mut source = source.clone();
        if !job.follows_mgcb {
            source.alpha = source.alpha.or(source.unread_alpha);
            source.specular_power = source.specular_power.or(source.unread_specular_power);
        } else if source.unread_alpha.is_some_and(|alpha| alpha < 1.0) {
            job.warnings.add_in(mesh, warning::as_in_mgcb("the opacity of a material is ignored"));
        }
        let texture = image.map(|image| build_texture(image, job)).transpose()?.unwrap_or_default();
        let made = objects.insert(effect(job.settings.default_effect, &source, texture, has_colors));
        self.made.insert(key, made);
        Ok(made)
    }
}

fn build_texture(image: &Image, Job { settings, context, .. }: &mut Job) -> Result<External<Texture2D>> {
    let request = match image {
        Image::Embedded(index) => {
            AssetRequest::new(context.source()).importer(ModelImagesImporter::NAME).parameter("Image", index)
        }
        Image::File(path) => {
            let file = context.find_moved(path).ok_or_else(|| {
                Diagnostic::error(format!("the texture {} was not found", clip(path)))
                    .with_hint("put it beside the model or anywhere in the project")
                    .with_code("model-texture-missing")
            })?;
            AssetRequest::new(file).importer("TextureImporter")
        }
    };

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

pub(super) fn check_channels(part: &Part, mesh: &str, effect: DefaultEffect) -> Result<()> {
    let sets = part.vertices.texture_coordinates.len();
    let lacking = match effect {
        DefaultEffect::BasicEffect => return Ok(()),
        _ if sets == 0 => "texture coordinates",
        DefaultEffect::DualTextureEffect if sets == 1 => "a second set of texture coordinates",
        DefaultEffect::SkinnedEffect if part.vertices.weights.is_empty() => "skin weights",
        _ => return Ok(()),
    };
    Err(fault(mesh, format_args!("{effect:?} needs {lacking}, which the mesh lacks")))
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
