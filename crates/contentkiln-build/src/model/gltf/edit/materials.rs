//! Carrying edited materials back into a model's effects.

use std::collections::HashSet;

use contentkiln::assets::Material;
use contentkiln::math::Vector3;
use contentkiln::{Objects, Shared};
use contentkiln_support::text::clip;

use super::super::file::{File, data_of, item, path_of};
use super::super::json::{self, Root};
use super::{Findings, are_near, refused};
use crate::kind::Packer;
use crate::{Diagnostic, Result};

/// A part's material, with its place in the unedited file and in the edited one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MaterialUse {
    pub(super) handle: Shared<Material>,
    pub(super) before: usize,
    pub(super) after: usize,
}

/// What a material and a stock effect both have.
pub(super) struct Look {
    tint: [f32; 4],
    emissive: [f32; 3],
    /// The place of its texture among the file's images.
    image: Option<usize>,
    /// A modelling program may embed the picture, which then has no path.
    texture_path: Option<String>,
}

impl Look {
    pub(super) fn of(root: &Root, index: usize) -> Result<Self> {
        let material = item(&root.materials, index, "material")?;
        let surface = &material.pbr_metallic_roughness;
        let texture = surface.base_color_texture.as_ref().map(|used| item(&root.textures, used.index, "texture"));
        let image = texture.transpose()?.map(|texture| texture.source.unwrap_or_default());
        let uri = image.map(|image| item(&root.images, image, "image")).transpose()?.and_then(|it| it.uri.as_deref());
        Ok(Self {
            tint: surface.base_color_factor.unwrap_or([1.0; 4]),
            emissive: material.emissive_factor,
            image,
            texture_path: uri.filter(|uri| !uri.starts_with("data:")).map(path_of).transpose()?,
        })
    }
}

pub(super) fn edit_all(
    objects: &mut Objects,
    uses: &[MaterialUse],
    [old, new]: [&File; 2],
    packer: &Packer,
    findings: &mut Findings,
) -> Result<()> {
    let (mut seen, mut checked_pictures) = (HashSet::new(), HashSet::new());
    for &MaterialUse { handle, before, after } in uses.iter().filter(|used| seen.insert(**used)) {
        let looks = [Look::of(&old.root, before)?, Look::of(&new.root, after)?];
        if let [Look { texture_path: Some(path), .. }, Look { texture_path: None, image, .. }] = &looks
            && checked_pictures.insert((path.clone(), *image))
        {
            check_picture(path, image.map(|image| embedded(new, image)).transpose()?, packer, findings)?;
        }
        if has_physical_settings(&new.root.materials[after]) {
            findings.ignore("a material has no metal, roughness or further textures");
        }
        findings.is_changed |= edit_material(objects, handle, looks)?;
    }
    Ok(())
}

fn has_physical_settings(material: &json::Material) -> bool {
    let surface = &material.pbr_metallic_roughness;
    let textures = [material.normal_texture, material.occlusion_texture, material.emissive_texture];
    surface.metallic_factor.is_some_and(|metal| metal != 0.0)
        || surface.roughness_factor.is_some_and(|roughness| roughness != 1.0)
        || surface.metallic_roughness_texture.is_some()
        || textures.iter().any(Option::is_some)
}

fn embedded(file: &File, image: usize) -> Result<Vec<u8>> {
    match &file.root.images[image] {
        json::Image { buffer_view: Some(view), .. } => Ok(file.view(*view)?.to_vec()),
        json::Image { uri, .. } => uri.as_deref().and_then(data_of).unwrap_or(Ok(Vec::new())),
    }
}

/// A texture is an asset of its own, so paint that is only in the model's file would be lost. Blender embeds the
/// picture at `path` if it finds it, and otherwise drops the texture.
fn check_picture(path: &str, embedded: Option<Vec<u8>>, packer: &Packer, findings: &mut Findings) -> Result<()> {
    let shown = clip(path);
    match (packer.picture_of_other(path.strip_suffix(".png").unwrap_or(path)), embedded) {
        (None, None) => {}
        (Some(_), None) => findings.ignore("a material keeps its texture"),
        (None, Some(_)) => {
            let message =
                format!("the picture in this file is not packed, and {shown} is not there to compare it with");
            findings.warn(Diagnostic::warning(message).with_code("pack-edit-ignored"));
        }
        (Some(picture), Some(file)) if picture.is_or_was(&file) => {}
        (Some(_), Some(_)) => {
            let hint = format!("a texture is an asset of its own: save the picture as {shown}, and pack both");
            return Err(refused(format_args!("a material's picture is not that of {shown}")).with_hint(hint));
        }
    }
    Ok(())
}

/// Says whether anything was changed.
pub(super) fn edit_material(objects: &mut Objects, handle: Shared<Material>, [old, new]: [Look; 2]) -> Result<bool> {
    if old.image.is_none() && new.image.is_some() || new.texture_path.is_some() && new.texture_path != old.texture_path
    {
        return Err(refused("a material has another texture").with_hint("edit the texture's own picture instead"));
    }
    let (is_tinted, glows_otherwise) =
        (!are_near(&old.tint, &new.tint, 1e-5), !are_near(&old.emissive, &new.emissive, 1e-5));
    let (diffuse, alpha, emissive) = match objects.get_mut(handle) {
        _ if !is_tinted && !glows_otherwise => return Ok(false),
        Some(Material::Basic(effect)) => (&mut effect.diffuse_color, &mut effect.alpha, &mut effect.emissive_color),
        Some(Material::Skinned(effect)) => (&mut effect.diffuse_color, &mut effect.alpha, &mut effect.emissive_color),
        _ => return Err(refused("only BasicEffect and SkinnedEffect materials can be tinted")),
    };
    if is_tinted {
        (*diffuse, *alpha) = (Vector3::new(new.tint[0], new.tint[1], new.tint[2]), new.tint[3]);
    }
    if glows_otherwise {
        *emissive = new.emissive.into();
    }
    Ok(true)
}
