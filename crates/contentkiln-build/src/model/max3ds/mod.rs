//! 3D Studio's `.3ds` files. Nodes are named as in MGCB, since games look bones up by name.

mod chunk;
mod keyframer;
mod material;
mod mesh;

use std::collections::HashMap;

use contentkiln::{Location, MemoryBudget};
use glam::Mat4;

use self::chunk::Chunk;
use self::keyframer::KeyNode;
use self::material::Materials;
use self::mesh::Mesh;
use super::scene::{Node, Scene, Size, Z_UP_TO_Y_UP};
use super::warning;
use crate::{Diagnostic, Result};

const MAIN: u16 = 0x4D4D;
const EDITOR: u16 = 0x3D3D;
const KEYFRAMER: u16 = 0xB000;
const MASTER_SCALE: u16 = 0x0100;
const MATERIAL: u16 = 0xAFFF;
const OBJECT: u16 = 0x4000;
const MESH: u16 = 0x4100;
const LIGHT: u16 = 0x4600;
const CAMERA: u16 = 0x4700;

pub(super) fn read(file: &[u8], budget: MemoryBudget) -> Result<Scene> {
    if !file.starts_with(&MAIN.to_le_bytes()) {
        let error = Diagnostic::error("this is not a 3DS file, which starts with `MM`");
        return Err(error.at(Location::Byte { offset: 0 }));
    }
    let mut scene = Scene::new(budget);
    let (mut entries, mut nodes) = (Vec::new(), Vec::new());
    for section in Chunk::first_of(file)?.children()? {
        match section.id {
            EDITOR => entries.extend(section.children()?),
            KEYFRAMER => nodes = keyframer::read(section, &mut scene.warnings)?,
            _ => {}
        }
    }
    let all = |id| entries.iter().copied().filter(move |entry| entry.id == id);
    let materials = Materials::read(all(MATERIAL))?;
    let mut objects = Objects::default();
    for mut object in all(OBJECT) {
        let name = object.name()?;
        for body in object.children()? {
            match body.id {
                MESH => objects.meshes.push((name, Mesh::read(body, &materials, &mut scene.warnings)?)),
                CAMERA => objects.cameras.push(name),
                LIGHT => objects.lights.push(name),
                _ => {}
            }
        }
    }
    if !objects.cameras.is_empty() || !objects.lights.is_empty() {
        scene.warnings.add(warning::cameras_and_lights());
    }
    scene.materials = materials.all;

    let scale = all(MASTER_SCALE).next_back().map(|mut scale| scale.f32()).transpose()?;
    let space = Mat4::from_mat3(Z_UP_TO_Y_UP / scale.filter(|&scale| scale != 0.0).unwrap_or(1.0));
    if nodes.is_empty() {
        scene.nodes.push(Node::new("<3DSDummyRoot>", None, space));
        add_flat(&mut scene, objects);
    } else {
        scene.nodes.push(Node::new("<3DSRoot>", None, space));
        add_tree(&mut scene, objects.meshes, &nodes)?;
    }
    Ok(scene)
}

#[derive(Default)]
struct Objects<'a> {
    meshes: Vec<(&'a str, Mesh)>,
    cameras: Vec<&'a str>,
    lights: Vec<&'a str>,
}

/// With no keyframer, each material of each mesh gets a node.
fn add_flat(scene: &mut Scene, objects: Objects) {
    let node = |name: &str| Node::new(name, Some(0), Mat4::IDENTITY);
    for (index, surface) in objects.meshes.into_iter().flat_map(|(_, mesh)| mesh.surfaces).enumerate() {
        scene.nodes.push(Node { geometry: vec![surface], ..node(&format!("3DSMesh_{index}")) });
    }
    scene.nodes.extend(objects.cameras.into_iter().chain(objects.lights).map(node));
}

fn add_tree(scene: &mut Scene, meshes: Vec<(&str, Mesh)>, nodes: &[KeyNode]) -> Result<()> {
    let mut users = HashMap::<&str, Vec<usize>>::new();
    for (index, node) in nodes.iter().enumerate() {
        users.entry(node.name).or_default().push(index);
        let name = if node.instance > 1 { format!("{}_inst_{}", node.name, node.instance) } else { node.name.into() };
        scene.nodes.push(Node::new(name, Some(node.parent.map_or(0, |parent| parent + 1)), node.transform));
    }
    let meshes: Vec<_> = meshes.into_iter().filter(|(_, mesh)| !mesh.surfaces.is_empty()).collect();
    for (name, mesh) in &meshes {
        let size = mesh.surfaces.iter().map(Size::of).fold(Size::default(), Size::and);
        users.get(name).into_iter().flatten().try_for_each(|_| scene.reserve(size))?;
    }
    let mut placements = HashMap::new();
    for (name, mut mesh) in meshes {
        let Some(users) = users.get(name) else {
            scene.warnings.add_in(name, warning::geometry("the mesh is left out, since no node has it"));
            continue;
        };
        let pivot = nodes[users[0]].pivot;
        if users.iter().any(|&user| nodes[user].pivot != pivot) {
            let problem = "the pivots of further instances are left out, and all have the first one's";
            scene.warnings.add_in(name, warning::geometry(problem));
        }
        // Exporters cut names to ten letters, and nothing else ties a mesh to its node.
        if let Some(&first) = placements.get(name) {
            let warning = warning::malformed("several meshes have this name, so each of its nodes has all of them");
            scene.warnings.add_in(name, warning.with_hint("give them names that differ in their first ten letters"));
            mesh.placement = first;
        }
        placements.insert(name, mesh.placement);
        mesh.move_to_own_space(pivot);
        mesh.surfaces.iter_mut().for_each(|surface| surface.is_instanced = users.len() > 1);
        users.iter().for_each(|user| scene.nodes[user + 1].geometry.extend_from_slice(&mesh.surfaces));
    }
    Ok(())
}
