//! From a scene's nodes to those that become a model's bones.

use glam::{Mat3, Mat4};
use rayon::prelude::*;

use super::job::{Job, fault};
use super::scene::{Node, Scene};
use super::settings::ModelSettings;
use super::skeleton::Skeleton;
use super::surface::{Losses, Part};
use super::warning::{self, Warnings};
use crate::Result;

/// Takes the scene's nodes, and gives them in their final order and place, with triangles for polygons.
pub(super) fn arrange(scene: &mut Scene, job: &mut Job) -> Result<Vec<Node<Part>>> {
    let drops_tiny = job.follows_mgcb && job.context.target().runtime_description().drops_tiny_triangles;
    let nodes = triangulate(scene, job.follows_mgcb, drops_tiny, &mut job.warnings)?;
    if nodes.iter().all(|node| node.geometry.is_empty()) {
        job.warnings.add(warning::empty());
    }
    let skeleton = Skeleton::find(&nodes, scene);
    let mut arranged = skeleton.separate(nodes, job);
    promote_only_child(&mut arranged, scene.is_from_xnas_time, job);
    turn_and_scale(&mut arranged, job.settings)?;
    if let Some(node) = arranged.iter().find(|node| !node.transform.is_finite()) {
        return Err(fault(&node.name, "the transform is not finite"));
    }
    Ok(arranged)
}

pub(super) fn triangulate(
    scene: &mut Scene,
    follows_mgcb: bool,
    drops_tiny: bool,
    warnings: &mut Warnings,
) -> Result<Vec<Node<Part>>> {
    let materials = &scene.materials;
    let surfaces = scene.nodes.par_iter_mut().map(|node| std::mem::take(&mut node.geometry));
    let meshes: Vec<_> = surfaces.map(|surfaces| Part::all_of(surfaces, materials, follows_mgcb, drops_tiny)).collect();
    let (mut nodes, mut non_finite) = (Vec::with_capacity(meshes.len()), None);
    for (Node { name, parent, transform, .. }, mesh) in scene.nodes.drain(..).zip(meshes) {
        let (geometry, losses) = mesh.map_err(|problem| fault(&name, problem))?;
        warn_of(&losses, &name, warnings);
        if losses.non_finite {
            non_finite = Some(fault(&name, "no triangle is left, since vertices are infinite or not a number"));
        }
        nodes.push(Node { name, parent, transform, geometry });
    }
    match non_finite {
        Some(error) if nodes.iter().all(|node| node.geometry.is_empty()) => Err(error),
        _ => Ok(nodes),
    }
}

fn warn_of(losses: &Losses, mesh: &str, warnings: &mut Warnings) {
    let mut warn = |warning| warnings.add_in(mesh, warning);
    if losses.lines {
        warn(warning::lines());
    }
    if losses.non_finite {
        warn(warning::geometry("polygons are left out, since their vertices are infinite or not a number"));
    }
    if losses.normals {
        warn(warning::channel("the normals are left out, since some are missing or have no direction"));
    }
    if losses.texture_coordinates {
        warn(warning::channel("texture coordinates are left out, since some are missing or not a number"));
    }
    if losses.skipped_channels {
        warn(warning::as_in_mgcb("channels that are not given for each vertex or corner are left out"));
    }
    if losses.detail {
        warn(warning::as_in_mgcb("the smallest triangles are left out"));
    }
    if losses.weights {
        warn(warning::as_in_mgcb("vertices that follow different bones are joined"));
    }
}

/// A root gives way to its only child: in XNA always, and in MGCB if that is a mesh.
/// Games count on the bone numbers that result.
fn promote_only_child(nodes: &mut Vec<Node<Part>>, as_in_xna: bool, job: &mut Job) {
    if nodes.iter().filter(|node| node.parent == Some(0)).count() != 1 || nodes[1].geometry.is_empty() && !as_in_xna {
        return;
    }
    if !nodes[0].geometry.is_empty() {
        if !job.follows_mgcb {
            return;
        }
        job.warnings.add_in(&nodes[0].name, warning::as_in_mgcb("the mesh on the root is lost"));
    }
    let root = nodes.remove(0);
    nodes[0].transform = root.transform * nodes[0].transform;
    nodes.iter_mut().for_each(|node| node.parent = node.parent.and_then(|parent| parent.checked_sub(1)));
}

/// Changes the vertices themselves, so that the root's transform stays the game's to set.
fn turn_and_scale(nodes: &mut [Node<Part>], settings: &ModelSettings) -> Result<()> {
    let rotation = settings.rotation()?;
    let change = rotation * settings.scale;
    if change == Mat3::IDENTITY {
        return Ok(());
    }
    let undo = rotation.transpose() / settings.scale;
    for node in nodes {
        node.transform = Mat4::from_mat3(change) * node.transform * Mat4::from_mat3(undo);
        for Part { vertices, triangles, .. } in &mut node.geometry {
            vertices.positions.iter_mut().for_each(|position| *position = change * *position);
            if !vertices.positions.iter().all(|position| position.is_finite()) {
                return Err(fault(&node.name, "`Scale` takes a vertex beyond the largest number"));
            }
            vertices.normals.iter_mut().for_each(|normal| *normal = (undo.transpose() * *normal).normalize_or_zero());
            if settings.scale < 0.0 {
                triangles.iter_mut().for_each(|triangle| triangle.reverse());
            }
        }
    }
    Ok(())
}
