//! Materials: which one a primitive gets, and what a stock effect can show of it.

use std::collections::{BTreeMap, HashMap};

use contentkiln_support::text::clip;
use glam::{Vec3, Vec4};
use roxmltree::NodeId;

use super::Reader;
use super::element::{Element, float};
use super::mesh::Primitive;
use crate::Result;
use crate::model::scene::{Image, SceneMaterial};
use crate::model::warning;

/// The share of red, green and blue in a colour's brightness, as the specification gives it.
const LUMINANCE: Vec3 = Vec3::new(0.212_671, 0.715_16, 0.072_169);

#[derive(Default)]
pub(super) struct Materials<'a> {
    /// The effect of each material that has one, by the material's id.
    effects: BTreeMap<&'a str, Element<'a>>,
    /// The place among the scene's materials of each that is used.
    used: HashMap<&'a str, usize>,
    /// Each effect that was read, with the name of its texture's coordinates.
    read: HashMap<NodeId, (SceneMaterial, &'a str)>,
}

/// What an instance says of one symbol.
pub(super) struct Binding<'a> {
    material: &'a str,
    /// The mesh's set for each name that the effect has for texture coordinates.
    sets: HashMap<&'a str, usize>,
}

pub(super) type Bindings<'a> = BTreeMap<&'a str, Binding<'a>>;

pub(super) fn bindings(instance: Element<'_>) -> Bindings<'_> {
    let list = instance.find(&["bind_material", "technique_common"]);
    let mut bindings = Bindings::new();
    for entry in list.into_iter().flat_map(|list| list.all("instance_material")) {
        let inputs = entry.all("bind_vertex_input");
        let sets = inputs.filter_map(|it| Some((it.attribute("semantic"), it.attribute("input_set").parse().ok()?)));
        let material = entry.attribute("target").trim_start_matches('#');
        bindings.insert(entry.attribute("symbol"), Binding { material, sets: sets.collect() });
    }
    bindings
}

impl<'a> Reader<'a> {
    pub(super) fn list_materials(&mut self, root: Element<'a>) {
        for material in root.all("library_materials").flat_map(|library| library.all("material")) {
            let url = material.find(&["instance_effect"]).map_or("", |instance| instance.attribute("url"));
            if let Some(effect) = self.ids.get("effect", url) {
                self.materials.effects.insert(material.attribute("id"), effect);
            }
        }
    }

    /// As in MGCB, a symbol that is a material's id means that one, and what is not found is the first by name.
    pub(super) fn material(&mut self, primitive: &Primitive<'a>, bindings: &Bindings<'a>) -> Result<usize> {
        let effects = &self.materials.effects;
        let binding = bindings.get(primitive.symbol).or(bindings.values().next());
        let wanted = binding.map_or(primitive.symbol, |binding| binding.material);
        let found = effects.get_key_value(primitive.symbol).or(effects.get_key_value(wanted));
        if found.is_none() && !wanted.is_empty() {
            let problem = "a mesh names a material that is not defined, so it gets the file's first or a grey one";
            self.scene.warnings.add(warning::missing_material(problem));
        }
        let Some((&id, &effect)) = found.or(effects.first_key_value()) else {
            let grey = SceneMaterial { diffuse: Some(Vec3::splat(0.6)), ..SceneMaterial::default() };
            self.scene.materials = vec![grey];
            return Ok(0);
        };
        if !self.materials.read.contains_key(&effect.key()) {
            let read = self.effect(effect)?;
            self.materials.read.insert(effect.key(), read);
        }
        let (material, coordinates) = &self.materials.read[&effect.key()];
        let set = binding.and_then(|binding| binding.sets.get(coordinates));
        if primitive.sets.iter().position(|own| Some(own) == set).is_some_and(|place| place > 0) {
            let problem = "a texture is drawn with the first set of coordinates, though its material names another";
            self.scene.warnings.add(warning::material(problem));
        }
        Ok(*self.materials.used.entry(id).or_insert_with(|| {
            self.scene.materials.push(material.clone());
            self.scene.materials.len() - 1
        }))
    }

    /// The defaults are MGCB's.
    fn effect(&mut self, effect: Element<'a>) -> Result<(SceneMaterial, &'a str)> {
        let technique = effect.find(&["profile_COMMON", "technique"]);
        let is_shading = |child: &Element| matches!(child.kind(), "constant" | "lambert" | "phong" | "blinn");
        let shading = technique.and_then(|technique| technique.children().find(is_shading));
        if shading.is_none() {
            self.scene.warnings.add(warning::material("a material's own effect is left out, and a stock one is used"));
        }
        if shading.is_some_and(|shading| shading.children().any(|value| value.find(&["param"]).is_some())) {
            self.scene.warnings.add(warning::material("a material's values that are given as a `param` are left out"));
        }
        let find = |path: &[&'static str]| shading?.find(path);
        let color = |name, default: f32| match (find(&[name, "texture"]), find(&[name, "color"])) {
            (Some(_), _) => Ok(Vec4::ONE),
            (None, Some(color)) => rgba(color),
            (None, None) => Ok(Vec3::splat(default).extend(1.0)),
        };
        let number = |name| find(&[name, "float"]).map(|value| value.array().map(|[number]| number)).transpose();

        let map = find(&["diffuse", "texture"]).filter(|map| !map.attribute("texture").is_empty());
        let maps = effect.descendants().filter(|it| it.kind() == "texture" && !it.attribute("texture").is_empty());
        let mode = find(&["transparent"]).map_or("", |transparent| transparent.attribute("opaque"));
        let material = SceneMaterial {
            texture: map.map(|map| self.image(effect, map.attribute("texture"))).transpose()?,
            diffuse: Some(color("diffuse", 0.6)?.truncate()),
            emissive: Some(color("emission", 0.0)?.truncate()),
            specular: Some(color("specular", 0.4)?.truncate()),
            alpha: opacity(mode, color("transparent", 0.0)?, number("transparency")?.unwrap_or(1.0)),
            unread_specular_power: number("shininess")?.filter(|&power| power > 0.0),
            has_other_maps: maps.count() > usize::from(map.is_some()),
            moves_texture: map.is_some_and(is_moved),
            ..SceneMaterial::default()
        };
        if material.alpha == Some(0.0) {
            let warning = warning::malformed("the effect is wholly transparent, so its meshes are not seen");
            let hint = "some exporters write `transparency` the wrong way round, so try 1 for 0, or 0 for 1";
            self.scene.warnings.add_in(effect.attribute("id"), warning.with_hint(hint));
        }
        Ok((material, map.map_or("", |map| map.attribute("texcoord"))))
    }

    /// A texture names a sampler, which names a surface, which names an image. Exporters leave out either step.
    fn image(&self, effect: Element<'a>, mut name: &'a str) -> Result<Image> {
        for path in [["sampler2D", "source"], ["sampler2D", "instance_image"], ["surface", "init_from"]] {
            let mut parameters =
                effect.descendants().filter(|it| it.kind() == "newparam" && it.attribute("sid") == name);
            if let Some(step) = parameters.find_map(|parameter| parameter.find(&path)) {
                name = if step.kind() == "instance_image" { step.attribute("url") } else { step.text() };
            }
        }
        // MGCB's guess, which some exporters count on.
        let Some(image) = self.ids.get("image", name) else { return Ok(file(&format!("{name}.jpg"))) };
        match image.find(&["init_from", "ref"]).or(image.find(&["init_from"])).map_or("", Element::text) {
            "" => Err(image
                .unsupported(format_args!("the image `{}`, which names no file,", clip(name)))
                .with_hint("export the model with its textures as files")),
            url => Ok(file(url)),
        }
    }
}

fn file(url: &str) -> Image {
    let path = url.strip_prefix("file://").unwrap_or(url);
    let path = path.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(path);
    Image::File(percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned())
}

fn rgba(color: Element) -> Result<Vec4> {
    let alpha = color.floats()?.get(3).copied().unwrap_or(1.0);
    Ok(Vec3::from(color.array::<3>()?).extend(alpha))
}

fn opacity(mode: &str, color: Vec4, factor: f32) -> Option<f32> {
    let share = factor * if mode.starts_with("RGB_") { color.truncate().dot(LUMINANCE) } else { color.w };
    (0.0..=1.0).contains(&factor).then_some(if mode.ends_with("_ZERO") { 1.0 - share } else { share })
}

/// Whether Maya's additions to a texture place it.
fn is_moved(map: Element) -> bool {
    map.descendants().any(|setting| match setting.kind() {
        "repeatU" | "repeatV" => float(setting.text()) != Some(1.0),
        "offsetU" | "offsetV" | "rotateUV" => float(setting.text()) != Some(0.0),
        _ => false,
    })
}
