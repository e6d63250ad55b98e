//! What a stock effect can show of an FBX material.

use glam::DVec3;

use super::OLDEST_IN_MGCB;
use crate::Context;
use crate::model::scene::{Image, SceneMaterial};

pub(super) fn read(material: &ufbx::Material, fbx: &ufbx::Scene, context: &mut Context) -> SceneMaterial {
    let scales_specular = context.target().runtime_description().scales_fbx_specular;
    let (props, is_old) = (&material.element.props, fbx.metadata.version < OLDEST_IN_MGCB);
    let own_prop = |name: &str| props.props.iter().find(|prop| &*prop.name == name);
    let has_defaults = is_old || has_template(material, fbx);
    let value =
        |name: &str| if has_defaults { props.find_prop(name) } else { own_prop(name) }.map(|prop| prop.value_vec4);
    let number = |name| value(name).map(|value| value.x);
    let vector = |name| value(name).map(|value| DVec3::new(value.x, value.y, value.z));
    let color = |name| vector(name).map(DVec3::as_vec3);
    let scaled = |name, factor| Some((vector(name)? * number(factor).unwrap_or(1.0)).as_vec3());
    // FBX 6.0 has only the short names.
    let old_color = |name| color(name).filter(|_| is_old);
    // For these, MGCB does not look at the defaults that the file's template gives.
    let own = |name| own_prop(name).map(|prop| prop.value_vec4.x as f32);
    let transparency = scaled("TransparentColor", "TransparencyFactor").map(|color| color.element_sum() / 3.0);
    let power = number("ShininessExponent").map(|power| power as f32);

    let texture = ["DiffuseColor", "Diffuse", "Maya|DiffuseTexture"]
        .into_iter()
        .find_map(|name| material.find_prop_texture(name));
    let mut image = |texture: &ufbx::Texture| {
        let path = [&texture.relative_filename, &texture.absolute_filename].into_iter().find(|path| !path.is_empty());
        // A file that is there wins over the embedded copy, which may be older.
        let path =
            path.map(ToString::to_string).filter(|path| texture.content.is_empty() || context.find(path).is_some());
        path.map(Image::File)
            .or((!texture.content.is_empty()).then_some(Image::Embedded(texture.element.typed_id as usize)))
    };
    let is_other = |map: &ufbx::MaterialTexture| {
        texture.is_none_or(|used| used.element.element_id != map.texture.element.element_id)
    };
    let specular = if scales_specular { scaled("SpecularColor", "SpecularFactor") } else { color("SpecularColor") };
    SceneMaterial {
        texture: texture.and_then(|texture| texture.file_textures.iter().find_map(|layer| image(layer))),
        diffuse: scaled("DiffuseColor", "DiffuseFactor").or(old_color("Diffuse")),
        emissive: scaled("EmissiveColor", "EmissiveFactor").or(old_color("Emissive")).or(color("Maya|emissive")),
        specular: specular.or(old_color("Specular")),
        specular_power: number("SpecularFactor").map(|_| own("ShininessExponent").or(power).unwrap_or(0.0)),
        alpha: own("Opacity").or(transparency.map(|transparency| 1.0 - transparency)),
        unread_specular_power: power.or(own("Shininess")),
        unread_alpha: None,
        has_other_maps: material.textures.iter().any(is_other) || texture.is_some_and(|used| used.layers.len() > 1),
        moves_texture: texture.is_some_and(|texture| texture.has_uv_transform),
    }
}

/// A file has one template for its materials, of Lambert's or of Phong's kind. MGCB uses it only for that kind.
fn has_template(material: &ufbx::Material, fbx: &ufbx::Scene) -> bool {
    let is_named = |node: &ufbx::DomNode, name: &str| {
        node.values.first().is_some_and(|value| value.value_str.eq_ignore_ascii_case(name))
    };
    let shading = Some(&*material.shading_model_name).filter(|name| !name.is_empty()).unwrap_or("phong");
    let Some(definitions) = fbx.dom_root.as_ref().and_then(|root| root.find("Definitions")) else { return false };
    let of_materials = definitions.children.iter().filter(|kind| is_named(kind, "Material"));
    of_materials.flat_map(|kind| &kind.children).any(|template| is_named(template, &format!("FbxSurface{shading}")))
}
