//! Collada 1.4 and 1.5 (`.dae`). Only what the scene uses is read.

mod animation;
mod curve;
mod element;
mod material;
mod mesh;
mod skin;
mod source;
mod transform;
mod tree;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use contentkiln::MemoryBudget;
use contentkiln_support::text::{self, clip};
use glam::{Mat3, Mat4, Vec3};
use roxmltree::NodeId;

use self::element::{Element, Ids, float};
use self::material::Materials;
use self::mesh::Primitive;
use self::source::Sources;
use self::tree::Joints;
use super::scene::{Purpose, Scene, Z_UP_TO_Y_UP};
use super::surface::Weights;
use super::warning;
use crate::{Diagnostic, Result, markup};

pub(super) fn read(file: &[u8], purpose: Purpose, budget: MemoryBudget) -> Result<Scene> {
    // MGCB's parser takes much that is not XML, such as a bare `&` or a name in another encoding.
    let text = text::decode(file).map_err(|error| Diagnostic::from(error).needing_mgcb())?;
    let document = markup::parse(&text).map_err(Diagnostic::needing_mgcb)?;
    let root = Element::root(&document);
    if root.kind() != "COLLADA" {
        return Err(root.error("this is not a Collada file, whose root is `COLLADA`"));
    }
    let version = root.attribute("version");
    if !(version.is_empty() || version.starts_with("1.4") || version.starts_with("1.5")) {
        return Err(root.unsupported(format_args!("Collada {}", clip(version))).with_hint("export it as Collada 1.4"));
    }

    let mut reader = Reader::new(root, Scene::for_purpose(purpose, budget));
    reader.list_materials(root);
    let tree = reader.tree(reader.visual_scene(root)?)?;
    reader.place_meshes(&tree.meshes)?;
    if purpose == Purpose::AnimatedModel {
        reader.read_clips(root, &tree)?;
    }
    let space = reader.space(root);
    let mut scene = reader.scene;
    scene.nodes[0].transform *= space;
    let has = |library, kind| root.all(library).flat_map(Element::descendants).any(|it| it.kind() == kind);
    if purpose == Purpose::Model && has("library_animations", "channel") {
        scene.warnings.add(warning::animations());
    }
    if has("library_controllers", "morph") {
        scene.warnings.add(warning::morph_targets());
    }
    Ok(scene)
}

struct Reader<'a> {
    scene: Scene,
    ids: Ids<'a>,
    sources: Sources,
    materials: Materials<'a>,
    joints: Joints<'a>,
    // What has been read, by its element, since a file may use one any number of times.
    geometries: HashMap<NodeId, Rc<[Primitive<'a>]>>,
    /// With the first root of the skeleton that it follows.
    skins: HashMap<(NodeId, Option<NodeId>), Rc<[Weights]>>,
    deformers: HashMap<NodeId, Option<Element<'a>>>,
    joint_names: HashMap<NodeId, Vec<&'a str>>,
}

/// A geometry with the materials and the skin that one instance gives it.
struct Instance<'a> {
    /// The `geometry` or `controller`.
    target: NodeId,
    primitives: Rc<[Primitive<'a>]>,
    materials: Vec<usize>,
    skin: Option<(Element<'a>, Rc<[Weights]>)>,
}

impl<'a> Reader<'a> {
    fn new(root: Element<'a>, scene: Scene) -> Self {
        let (sources, materials, joints, geometries, skins, deformers, joint_names) = Default::default();
        Self { scene, ids: Ids::of(root), sources, materials, joints, geometries, skins, deformers, joint_names }
    }

    /// The one that the file shows or, if it does not say, the first.
    fn visual_scene(&self, root: Element<'a>) -> Result<Element<'a>> {
        let Some(instance) = root.find(&["scene", "instance_visual_scene"]) else {
            return root.require(&["library_visual_scenes", "visual_scene"]);
        };
        let url = instance.attribute("url");
        let unknown = || instance.error(format!("there is no `visual_scene` with the id `{}`", clip(url)));
        self.ids.get("visual_scene", url).ok_or_else(unknown)
    }

    /// The way from the file's unit and axes to metres with Y up.
    fn space(&mut self, root: Element) -> Mat4 {
        let unit = root.find(&["asset", "unit"]).map_or("", |unit| unit.attribute("meter").trim());
        let metres = float(unit);
        if metres.is_none() && !unit.is_empty() {
            self.scene.warnings.add(warning::malformed("the unit is not a number, so it is taken as a metre"));
        }
        let turn = match root.find(&["asset", "up_axis"]).map(Element::text) {
            Some("X_UP") => Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z),
            Some("Z_UP") => Z_UP_TO_Y_UP,
            _ => Mat3::IDENTITY,
        };
        Mat4::from_mat3(turn * metres.unwrap_or(1.0))
    }

    fn place_meshes(&mut self, uses: &[(usize, Element<'a>)]) -> Result<()> {
        let mut instances = HashMap::new();
        let mut counts = HashMap::<_, usize>::new();
        for &(_, element) in uses {
            let instance = match instances.entry(element.key()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.instance(element)?),
            };
            let Some(instance) = instance else { continue };
            for (place, (primitive, &material)) in instance.primitives.iter().zip(&instance.materials).enumerate() {
                self.scene.reserve(primitive.size)?;
                *counts.entry((instance.target, place, material)).or_default() += 1;
            }
        }
        for &(node, element) in uses {
            let Some(instance) = &instances[&element.key()] else { continue };
            for (place, (primitive, &material)) in instance.primitives.iter().zip(&instance.materials).enumerate() {
                let mut surface = primitive.surface.clone();
                surface.material = material;
                surface.is_instanced = counts[&(instance.target, place, material)] > 1;
                if let Some((skin, weights)) = &instance.skin {
                    surface.vertices.weights = weights_of(primitive, *skin, weights)?;
                }
                self.scene.nodes[node].geometry.push(surface);
            }
        }
        Ok(())
    }

    fn instance(&mut self, element: Element<'a>) -> Result<Option<Instance<'a>>> {
        let url = element.attribute("url");
        let Some(target) = self.ids.get("geometry", url).or(self.ids.get("controller", url)) else {
            self.pass_over(element)?;
            return Ok(None);
        };
        let (geometry, skin) = self.deformed(target)?;
        if !self.geometries.contains_key(&geometry.key()) {
            let primitives = self.primitives(geometry)?;
            self.geometries.insert(geometry.key(), primitives.into());
        }
        let roots = self.skeleton_roots(element);
        let key = |skin: Element| (skin.key(), roots.first().map(|root| root.key()));
        if let Some(skin) = skin.filter(|&skin| !self.skins.contains_key(&key(skin))) {
            let weights = self.weights(skin, &roots)?;
            self.skins.insert(key(skin), weights.into());
        }
        let (primitives, bindings) = (Rc::clone(&self.geometries[&geometry.key()]), material::bindings(element));
        let materials =
            primitives.iter().map(|primitive| self.material(primitive, &bindings)).collect::<Result<_>>()?;
        let skin = skin.map(|skin| (skin, Rc::clone(&self.skins[&key(skin)])));
        Ok(Some(Instance { target: target.key(), primitives, materials, skin }))
    }
}

/// Empty if the skin moves none of the primitive's vertices.
fn weights_of(primitive: &Primitive, skin: Element, all: &[Weights]) -> Result<Vec<Weights>> {
    let of_point = |&point: &usize| {
        let past_end = || skin.error(format!("the mesh has a vertex {point}, and there are weights for {}", all.len()));
        all.get(point).copied().ok_or_else(past_end)
    };
    let weights = primitive.points.iter().map(of_point).collect::<Result<Vec<_>>>()?;
    Ok(if weights.iter().any(|weights| weights.total() > 0.0) { weights } else { Vec::new() })
}
