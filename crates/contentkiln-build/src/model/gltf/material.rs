//! What a stock effect can show of a glTF material.

use glam::{Affine2, Vec2, Vec3};

use super::file::{item, path_of};
use super::json::{Material, Root, TextureUse};
use crate::Result;
use crate::model::scene::{Image, SceneMaterial};
use crate::model::warning::{self, Warnings};

impl Material {
    pub(super) fn read(&self, root: &Root, warnings: &mut Warnings) -> Result<SceneMaterial> {
        let (color, texture) = self.diffuse();
        let [red, green, blue, alpha] = color.unwrap_or([1.0; 4]);
        let glossy = self.extensions.specular_glossiness.as_ref();
        let other_maps = [
            self.emissive_texture,
            self.normal_texture,
            self.occlusion_texture,
            self.pbr_metallic_roughness.metallic_roughness_texture,
            glossy.and_then(|glossy| glossy.specular_glossiness_texture),
        ];
        Ok(SceneMaterial {
            texture: texture.map_or(Ok(None), |texture| texture.image(root, warnings))?,
            diffuse: Some(Vec3::new(red, green, blue)),
            // Without the map that says where it glows, the whole surface would.
            emissive: self.emissive_texture.is_none().then_some(self.emissive_factor.into()),
            specular: glossy.and_then(|glossy| glossy.specular_factor).map(Vec3::from),
            alpha: matches!(self.alpha_mode.as_str(), "BLEND" | "MASK").then_some(alpha),
            has_other_maps: other_maps.iter().any(Option::is_some),
            ..SceneMaterial::default()
        })
    }

    /// A stock effect uses the first set as it is, so the one that the texture names is put there, transformed.
    pub(super) fn place_texture(&self, sets: &mut [Vec<Vec2>]) {
        let Some(texture) = self.diffuse().1 else { return };
        let given = &texture.extensions.transform;
        let set = given.tex_coord.unwrap_or(texture.tex_coord);
        if set < sets.len() {
            sets.swap(0, set);
        }
        // V grows downwards, so an anticlockwise turn is a negative angle.
        let scale = given.scale.map_or(Vec2::ONE, Vec2::from);
        let transform = Affine2::from_scale_angle_translation(scale, -given.rotation, given.offset.into());
        if let Some(first) = sets.first_mut().filter(|_| transform != Affine2::IDENTITY) {
            first.iter_mut().for_each(|uv| *uv = transform.transform_point2(*uv));
        }
    }

    /// Where a material has both forms, the metallic one is only a fallback.
    fn diffuse(&self) -> (Option<[f32; 4]>, Option<&TextureUse>) {
        let metallic = &self.pbr_metallic_roughness;
        match &self.extensions.specular_glossiness {
            Some(glossy) => (glossy.diffuse_factor, glossy.diffuse_texture.as_ref()),
            None => (metallic.base_color_factor, metallic.base_color_texture.as_ref()),
        }
    }
}

impl TextureUse {
    fn image(&self, root: &Root, warnings: &mut Warnings) -> Result<Option<Image>> {
        let texture = item(&root.textures, self.index, "texture")?;
        let Some(image) = texture.source.or(texture.extensions.webp.source).or(texture.extensions.dds.source) else {
            let warning = warning::material("a texture is left out, since it has no PNG, JPEG, WebP or DDS image");
            warnings.add(warning.with_hint("export the model with PNG or JPEG images"));
            return Ok(None);
        };
        Ok(Some(match &item(&root.images, image, "image")?.uri {
            Some(uri) if !uri.starts_with("data:") => Image::File(path_of(uri)?),
            _ => Image::Embedded(image),
        }))
    }
}
