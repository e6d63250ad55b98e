//! Carrying moved nodes back into a model's bones.
//!
//! Blender turns each joint to point at its children, and binds the skin anew to match. A game's animations need the
//! joints' old axes, so from such a file only their positions are taken.

use contentkiln::assets::Model;
use contentkiln::math::Matrix;
use contentkiln_support::text::clip;
use glam::{DMat4, Mat3, Mat4, Vec3};

use super::super::accessor::Accessor;
use super::super::file::{File, item};
use super::nodes::Nodes;
use super::{Findings, are_near, refused};
use crate::Result;

/// How far a modelling program's rounding moves a node, as a share of the model's size or of an axis.
const ROUNDING: f32 = 1e-5;
/// The same for joints, which Blender keeps as a head, a tail and a roll.
pub(super) const JOINT_ROUNDING: f32 = 5e-4;

pub(super) struct Bones {
    /// Where each bone now is.
    pub(super) world: Vec<Mat4>,
    /// Whether the skins' joints have other axes than they were given.
    pub(super) is_rebound: bool,
}

pub(super) fn matrix(matrix: Matrix) -> Mat4 {
    Mat4::from_cols_array_2d(&matrix.rows)
}

pub(super) fn is_rigid(transform: Mat4) -> bool {
    let axes = Mat3::from_mat4(transform);
    (axes.transpose() * axes).abs_diff_eq(Mat3::IDENTITY, JOINT_ROUNDING) && axes.determinant() > 0.0
}

pub(super) fn move_bones(model: &mut Model, nodes: &Nodes, findings: &mut Findings) -> Result<Bones> {
    let is_rebound = is_rebound(nodes)?;
    let size = nodes.old.world.iter().map(|world| world.w_axis.truncate().length()).fold(0.0, f32::max);
    let has_scaled_joints =
        nodes.old.joints.iter().any(|&joint| !is_rigid(nodes.old.file.root.nodes[joint].transform()));
    let mut world: Vec<Mat4> = Vec::with_capacity(model.bones.len());
    for (index, bone) in model.bones.iter_mut().enumerate() {
        let (given, found) = (&nodes.old.file.root.nodes[index], nodes.matches[index]);
        let (parent, own) = (nodes.old.parents[index].map_or(Mat4::IDENTITY, |at| world[at]), matrix(bone.transform));
        let (is_joint, (anchor, local)) = (nodes.old.joints.contains(&index), nodes.anchors[found]);
        let rounding = if is_joint { JOINT_ROUNDING } else { ROUNDING };
        let is_moved = |to: Vec3| parent.transform_vector3(to - own.w_axis.truncate()).length() > size * rounding;
        // glTF ignores the place of a skinned mesh, so programs clear it.
        let is_cleared = nodes.new.file.root.nodes[found].skin.is_some()
            && (anchor != nodes.old.parents[index] || local.abs_diff_eq(Mat4::IDENTITY, ROUNDING));

        let mut moved = own;
        if is_cleared || parent.determinant() == 0.0 {
            // The file does not say where it is.
        } else if is_joint && (is_rebound || given.transform() != own) {
            let position = parent.inverse().transform_point3(nodes.new.world[found].w_axis.truncate());
            if is_moved(position) {
                if has_scaled_joints && is_rebound {
                    return Err(refused("its joints had a scale, which the modelling program has dropped"));
                }
                moved.w_axis = position.extend(own.w_axis.w);
            }
            let axes = nodes.new.world[found];
            if axes != nodes.old.world[index] && !has_same_axes_in_any_order(parent * own, axes) {
                findings.ignore("a joint keeps its axes");
            }
        } else {
            if !has_same_axes(given.transform(), local, rounding) {
                moved = Mat4 { w_axis: own.w_axis, ..local };
            }
            if is_moved(local.w_axis.truncate()) {
                moved.w_axis = local.w_axis;
            }
        }
        if !moved.is_finite() || !local.is_finite() {
            return Err(refused(format_args!("`{}` cannot be moved so", clip(&given.name))));
        }
        if moved != own {
            (bone.transform, findings.is_changed) = (moved.to_cols_array().into(), true);
        }
        world.push(parent * moved);
    }
    Ok(Bones { world, is_rebound })
}

/// A modelling program cannot keep axes that are not at right angles, so those may be off by as much as they lean.
fn has_same_axes(old: Mat4, new: Mat4, rounding: f32) -> bool {
    let [x, y, z] = directions(old);
    let lean = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs();
    are_near(Mat3::from_mat4(old).as_ref(), Mat3::from_mat4(new).as_ref(), rounding + 2.0 * lean)
}

fn has_same_axes_in_any_order(old: Mat4, new: Mat4) -> bool {
    directions(new).iter().all(|axis| directions(old).iter().any(|known| known.dot(*axis).abs() > 0.9999))
}

fn directions(transform: Mat4) -> [Vec3; 3] {
    [0, 1, 2].map(|axis| transform.col(axis).truncate().normalize_or_zero())
}

fn is_rebound(nodes: &Nodes) -> Result<bool> {
    for &[old, new] in &nodes.holders {
        let (given, found) = (skin_of(nodes.old.file, old)?, skin_of(nodes.new.file, new)?);
        // The old joints are in a row.
        let given_to = |joint: usize| given.get(nodes.origins[joint]?.checked_sub(given.first()?.0)?);
        let is_as_given = |(joint, bind): &(usize, Mat4)| {
            given_to(*joint).is_some_and(|(_, given)| {
                has_same_axes(*given, *bind, ROUNDING) && are_near(given.as_ref(), bind.as_ref(), ROUNDING)
            })
        };
        if !found.iter().all(is_as_given) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The joints of a node's skin, each with its inverse bind matrix. Empty if it has no skin.
pub(super) fn skin_of(file: &File, node: usize) -> Result<Vec<(usize, Mat4)>> {
    let Some(skin) = file.root.nodes[node].skin else { return Ok(Vec::new()) };
    let skin = item(&file.root.skins, skin, "skin")?;
    let binds = skin.inverse_bind_matrices.map(|index| Accessor::<16>::open(file, index)).transpose()?;
    let bound = |(position, &joint): (usize, &usize)| {
        item(&file.root.nodes, joint, "node")?;
        let bind = binds.as_ref().filter(|binds| position < binds.count).map(|binds| binds.get(position));
        Ok((joint, bind.map_or(Mat4::IDENTITY, |numbers| DMat4::from_cols_array(&numbers).as_mat4())))
    };
    skin.joints.iter().enumerate().map(bound).collect()
}
