//! From a scene's nodes to those that become a model's bones.

use contentkiln::text::clip;
use glam::{Mat3, Mat4};
use rayon::prelude::*;

use super::job::{Job, fault};
use super::scene::{Node, Scene};
use super::settings::ModelSettings;
use super::skeleton::Skeleton;
use super::surface::Part;
use crate::{Diagnostic, Result};

/// Takes the scene's nodes, and gives them in their final order and place, with triangles for polygons.
pub(super) fn arrange(scene: &mut Scene, job: &mut Job) -> Result<Vec<Node<Part>>> {
    let nodes = triangulate(scene, job)?;
    let skeleton = Skeleton::find(&nodes, scene);
    let mut arranged = skeleton.separate(nodes, job);
    promote_only_child(&mut arranged, scene.is_from_xnas_time, job);
    turn_and_scale(&mut arranged, job.settings)?;
    if let Some(node) = arranged.iter().find(|node| !node.transform.is_finite()) {
        return Err(fault(&node.name, "the transform is not finite"));
    }
    Ok(arranged)
}

fn triangulate(scene: &mut Scene, job: &mut Job) -> Result<Vec<Node<Part>>> {
    let (materials, follows_mgcb) = (&scene.materials, job.follows_mgcb);
    let surfaces = scene.nodes.par_iter_mut().map(|node| std::mem::take(&mut node.geometry));
    let meshes: Vec<_> = surfaces.map(|surfaces| Part::all_of(surfaces, materials, follows_mgcb)).collect();
    let mut nodes = Vec::with_capacity(meshes.len());
    for (Node { name, parent, transform, .. }, mesh) in scene.nodes.drain(..).zip(meshes) {
        let (geometry, losses) = mesh.map_err(|problem| fault(&name, problem))?;
        if losses.lines > 0 {
            job.warn(
                &name,
                format_args!("{} points or lines are left out, since a model has only triangles", losses.lines),
            );
        }
        if losses.normals {
            job.warn(&name, "the normals are left out, since some are missing or have no direction");
        }
        if losses.detail {
            job.warn_as_in_mgcb(format_args!("the smallest triangles of `{}` are left out", clip(&name)));
        }
        if losses.weights {
            job.warn_as_in_mgcb(format_args!("vertices of `{}` that follow different bones are joined", clip(&name)));
        }
        nodes.push(Node { name, parent, transform, geometry });
    }
    if nodes.iter().all(|node| node.geometry.is_empty()) {
        job.context.report(Diagnostic::warning("the model has no triangles"));
    }
    Ok(nodes)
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
        job.warn_as_in_mgcb(format_args!("the mesh on the root `{}` is lost", clip(&nodes[0].name)));
    }
    let root = nodes.remove(0);
    nodes[0].transform = root.transform * nodes[0].transform;
    nodes.iter_mut().for_each(|node| node.parent = node.parent.and_then(|parent| parent.checked_sub(1)));
}

/// Changes the vertices themselves, so that the root's transform stays the game's to set.
fn turn_and_scale(nodes: &mut [Node<Part>], settings: &ModelSettings) -> Result<()> {
    let [x, y, z] = [settings.rotation_x, settings.rotation_y, settings.rotation_z].map(f32::to_radians);
    let rotation = Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x) * Mat3::from_rotation_z(z);
    let change = rotation * settings.scale;
    if change == Mat3::IDENTITY {
        return Ok(());
    }
    let undo = rotation.transpose() / settings.scale;
    if !change.is_finite() || !undo.is_finite() {
        return Err(Diagnostic::error("`Scale` and the rotations must be finite, and `Scale` must not be 0"));
    }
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
