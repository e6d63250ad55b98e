//! Leaving a model's meshes to a GLB file, and making them again from it.

use contentkiln::Document;
use contentkiln::assets::{Geometry, Model, ModelMesh};
use contentkiln::math::BoundingSphere;
use contentkiln_support::text::clip;
use glam::{Mat3, Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::super::file::{File, item};
use super::bones::{Bones, JOINT_ROUNDING, skin_of};
use super::buffers::{self, PartData};
use super::materials::MaterialUse;
use super::nodes::Nodes;
use super::surface::{COLOR, NORMAL, Surface, TANGENT};
use super::vertices::{PartRecord, element_beyond};
use super::{Findings, are_near, refused};
use crate::model::frames;
use crate::{Diagnostic, Result};

#[derive(Serialize, Deserialize)]
pub(super) struct MeshRecord {
    /// The bone that its vertices count joints from, if it has a skin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_joint: Option<usize>,
    /// How far it reaches from the centre of its bounding sphere. That stays until this changes.
    reach: Option<f32>,
    /// One for each part that has triangles. A part with none is still in the model.
    parts: Vec<Option<PartRecord>>,
}

/// The meshes that have triangles, which are those in the file, each with its parts that do.
fn drawn(model: &Model) -> Vec<(usize, Vec<usize>)> {
    let parts = |mesh: &ModelMesh| (0..mesh.parts.len()).filter(|&part| mesh.parts[part].triangle_count > 0).collect();
    let mut meshes: Vec<(_, Vec<_>)> = model.meshes.iter().map(parts).enumerate().collect();
    meshes.retain(|(_, parts)| !parts.is_empty());
    meshes
}

fn geometry(model: &Document<Model>, mesh: usize, part: usize) -> Result<Geometry<'_>> {
    Ok(model.geometry(&model.meshes[mesh], &model.meshes[mesh].parts[part])?)
}

/// The position of each corner of a mesh's triangles.
fn points(model: &Document<Model>, mesh: usize, parts: &[usize]) -> Result<Vec<Vec3>> {
    let mut points = Vec::new();
    for &part in parts {
        let geometry = geometry(model, mesh, part)?;
        let positions = geometry.positions();
        let corners = geometry.indices().iter().filter_map(|&corner| positions.get(corner as usize));
        points.extend(corners.map(|&position| Vec3::from_array(position.into())));
    }
    Ok(points)
}

fn reach(mesh: &ModelMesh, points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.distance(Vec3::from_array(mesh.bounds.center.into()))).fold(0.0, f32::max)
}

/// The records of a model that has all its parts.
pub(super) fn record(model: &Document<Model>, first_joints: &[Option<usize>]) -> Result<Vec<MeshRecord>> {
    let record = |(mesh, parts): (usize, Vec<usize>)| {
        let reach = Some(reach(&model.meshes[mesh], &points(model, mesh, &parts)?)).filter(|reach| reach.is_finite());
        Ok(MeshRecord { first_joint: first_joints[mesh], reach, parts: parts.iter().map(|_| None).collect() })
    };
    drawn(model).into_iter().map(record).collect()
}

/// The first joint of each of the model's meshes. It fails if the records are not this model's.
pub(super) fn first_joints(model: &Model, records: &[MeshRecord]) -> Result<Vec<Option<usize>>> {
    let (meshes, mut first_joints) = (drawn(model), vec![None; model.meshes.len()]);
    let fits = |((_, parts), record): (&(_, Vec<_>), &MeshRecord)| {
        parts.len() == record.parts.len() && record.first_joint.is_none_or(|first| first < model.bones.len())
    };
    if meshes.len() != records.len() || !meshes.iter().zip(records).all(fits) {
        return Err(Diagnostic::error("the side file's meshes are not its model's").with_hint("unpack the asset again"));
    }
    meshes.iter().zip(records).for_each(|((mesh, _), record)| first_joints[*mesh] = record.first_joint);
    Ok(first_joints)
}

/// Blanks the parts that `file` can give back, and records them. One with data that glTF lacks stays in the model, so
/// that its vertices can be recognised.
pub(super) fn leave_to_file(model: &mut Document<Model>, file: &File, records: &mut [MeshRecord]) -> Result<()> {
    let (mut blank, mut kept) = (Vec::new(), Vec::new());
    for (((mesh, parts), record), written) in drawn(model).into_iter().zip(records).zip(&file.root.meshes) {
        for ((part, record), primitive) in parts.into_iter().zip(&mut record.parts).zip(&written.primitives) {
            let (geometry, surface) = (geometry(model, mesh, part)?, Surface::read(file, primitive)?);
            let (vertices, corners) = (geometry.vertex_data().to_vec(), geometry.indices().to_vec());
            let mut data = PartData { mesh, part, stride: geometry.declaration().stride as usize, vertices, corners };
            if element_beyond(&surface, geometry.declaration()).is_some() {
                kept.push(data);
            } else {
                *record = Some(PartRecord::of(&surface, &geometry));
                data.vertices.fill(0);
                data.corners.fill(0);
                blank.push(data);
            }
        }
    }
    // Those that are kept come last, in case they share vertices with the others.
    blank.append(&mut kept);
    buffers::overwrite(model, blank)
}

/// Gives every part the shape that it has in the edited file. Tells which material each has there.
pub(super) fn reshape(
    model: &mut Document<Model>,
    records: &[MeshRecord],
    nodes: &Nodes,
    bones: &Bones,
    findings: &mut Findings,
) -> Result<Vec<MaterialUse>> {
    let (old, new, meshes) = (nodes.old.file, nodes.new.file, drawn(model));
    let blender = new.root.asset.generator.as_str().and_then(|name| name.strip_prefix("Khronos glTF Blender I/O v"));
    let (mut data, mut materials) = (Vec::new(), Vec::new());
    for (index, ((mesh, parts), record)) in meshes.iter().zip(records).enumerate() {
        let (holder, given) = (nodes.holders[index][1], &old.root.meshes[index]);
        let found = &item(&new.root.meshes, new.root.nodes[holder].mesh.unwrap_or_default(), "mesh")?.primitives;
        let skin = skin_of(new, holder)?;
        if found.len() != parts.len() || skin.is_empty() != record.first_joint.is_none() {
            return Err(refused(format_args!("`{}` has a part or a skin more or fewer", clip(&given.name))));
        }
        let number = |&(joint, _): &(usize, _)| nodes.origins[joint]?.checked_sub(record.first_joint?);
        let joint_numbers: Vec<_> = skin.iter().map(number).collect();
        let correction = correction(model.meshes[*mesh].bone as usize, holder, &skin, nodes, bones)?;

        for (at, (&part, (before, after))) in parts.iter().zip(given.primitives.iter().zip(found)).enumerate() {
            let mut surface = Surface::read(new, after)?;
            // Programs add normals, and give a part whatever another of its mesh has.
            let is_filler = |name: &str| {
                [NORMAL, TANGENT].contains(&name) || given.primitives.iter().any(|it| it.attributes.contains_key(name))
            };
            surface.attributes.retain(|name, _| before.attributes.contains_key(name) || !is_filler(name));
            if !skin.is_empty() {
                surface.renumber_joints(&joint_numbers)?;
            }
            if let Some(correction) = correction {
                let for_normals = match blender {
                    Some(_) if !skin.is_empty() => blenders_normals(correction, nodes.new.world[holder]),
                    _ => Mat3::from_mat4(correction).inverse().transpose(),
                };
                surface.transform(correction, for_normals);
            }
            let geometry = geometry(model, *mesh, part)?;
            let vertices = match &record.parts[at] {
                Some(record) => rebuild(&mut surface, (record, None), &geometry, blender, findings)?,
                None => {
                    let unedited = Surface::read(old, before)?;
                    let record = PartRecord::of(&unedited, &geometry);
                    rebuild(&mut surface, (&record, Some(&unedited)), &geometry, blender, findings)?
                }
            };
            let stride = geometry.declaration().stride as usize;
            data.push(PartData { mesh: *mesh, part, stride, vertices, corners: surface.corners });
            if let Some((handle, before)) = model.meshes[*mesh].parts[part].material.zip(before.material) {
                let after = after.material.ok_or_else(|| refused("a part has lost its material"))?;
                materials.push(MaterialUse { handle, before, after });
            }
        }
    }
    buffers::store(model, data)?;
    for ((mesh, parts), record) in meshes.iter().zip(records) {
        let points = points(model, *mesh, parts)?;
        if record.reach.is_some_and(|old| !are_near(&[old], &[reach(&model.meshes[*mesh], &points)], 1e-5)) {
            let (center, radius) = frames::bounding_sphere(points.into_iter());
            model.meshes[*mesh].bounds = BoundingSphere { center: center.to_array().into(), radius };
        }
    }
    Ok(materials)
}

/// What takes the vertices of the node `holder` to the space of their bone, unless they are in it.
fn correction(
    bone: usize,
    holder: usize,
    skin: &[(usize, Mat4)],
    nodes: &Nodes,
    bones: &Bones,
) -> Result<Option<Mat4>> {
    let is_turned = bones.is_rebound && nodes.old.joints.contains(&bone);
    let to_world = match skin.first() {
        Some(&(joint, bind)) if bones.is_rebound => nodes.new.world[joint] * bind,
        None if holder != nodes.matches[bone] || is_turned => nodes.new.world[holder],
        _ => return Ok(None),
    };
    if to_world == bones.world[bone] || bones.world[bone].determinant() == 0.0 {
        return Ok(None);
    }
    match bones.world[bone].inverse() * to_world {
        correction if correction.abs_diff_eq(Mat4::IDENTITY, JOINT_ROUNDING) => Ok(None),
        correction if correction.is_finite() => Ok(Some(correction)),
        _ => Err(refused("a mesh cannot be moved so")),
    }
}

/// Blender moves a skin's normals into its armature as if they were edges, which differs under an uneven scale.
fn blenders_normals(correction: Mat4, armature: Mat4) -> Mat3 {
    let armature = Mat3::from_mat4(armature);
    Mat3::from_mat4(correction) * armature * armature.transpose()
}

/// The vertices of a part, with `surface` put in their order. `geometry` is blank unless there is an `unedited` surface.
/// `blender` is the version that wrote the file, if Blender did.
fn rebuild(
    surface: &mut Surface,
    (record, unedited): (&PartRecord, Option<&Surface>),
    geometry: &Geometry,
    blender: Option<&str>,
    findings: &mut Findings,
) -> Result<Vec<u8>> {
    let declaration = geometry.declaration();
    let lacks_tangents = record.attributes.contains_key(TANGENT) && !surface.attributes.contains_key(TANGENT);
    if !record.attributes.keys().filter(|name| !lacks_tangents || *name != TANGENT).eq(surface.attributes.keys()) {
        let listed = |names: Vec<&String>| clip(&names.into_iter().cloned().collect::<Vec<_>>().join(", ")).to_string();
        let (had, has) = (listed(record.attributes.keys().collect()), listed(surface.attributes.keys().collect()));
        return Err(refused(format_args!("a part had {had} and now has {has}")));
    }
    if blender.is_some_and(|version| version.starts_with("3.4.")) && surface.attributes.contains_key(COLOR) {
        const CAUSE: &str = "Blender 3.4 exports the colours of vertices in the wrong order";
        if !record.restore_colors(surface)? {
            return Err(
                refused(format_args!("{CAUSE}, and a part has other triangles")).with_hint("use another version")
            );
        }
        findings
            .warn(Diagnostic::warning(format!("{CAUSE}, so they stay as they were")).with_code("pack-edit-ignored"));
    }
    // Blender's tangents are its own, and never those that it was given.
    if let Some(tangents) =
        surface.attributes.get_mut(TANGENT).filter(|_| blender.is_some() && record.has_reversed_binormals)
    {
        tangents.iter_mut().for_each(|tangent| tangent[3] = -tangent[3]);
    }
    if let Some(unedited) = unedited.filter(|_| !record.has_triangles_of(surface)) {
        match (surface.in_order_of(unedited), element_beyond(unedited, declaration)) {
            (Some(ordered), _) => *surface = ordered,
            (None, None) => {}
            (None, Some(element)) => {
                let cause =
                    format!("a part has other triangles, and glTF has no place for its {:?} data", element.usage);
                return Err(refused(cause));
            }
        }
    }
    if surface.vertex_count() > geometry.vertex_data().len() / declaration.stride as usize {
        surface.weld();
    }
    if lacks_tangents {
        let mut tangents = surface.tangents();
        if record.has_reversed_binormals {
            tangents.iter_mut().for_each(|tangent| tangent[3] = -tangent[3]);
        }
        surface.attributes.insert(TANGENT.to_owned(), tangents);
        let warning = Diagnostic::warning("the file has lost its tangents, so they are worked out anew");
        findings.warn(warning.with_code("pack-tangents-made"));
    }
    let (vertices, is_edited) = record.vertices(surface, declaration)?;
    findings.is_changed |= is_edited;
    Ok(vertices)
}
