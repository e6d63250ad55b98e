//! The meshes of a 3DS file, whose vertices are stored where they are in the whole scene.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, DVec3, IVec3, Vec2, Vec3};

use super::chunk::Chunk;
use super::material::Materials;
use crate::Result;
use crate::model::surface::{Surface, Vertices};
use crate::model::warning::{self, Warnings};

const POSITIONS: u16 = 0x4110;
const FACES: u16 = 0x4120;
const FACE_MATERIAL: u16 = 0x4130;
const TEXTURE_COORDINATES: u16 = 0x4140;
const SMOOTHING_GROUPS: u16 = 0x4150;
const PLACEMENT: u16 = 0x4160;

/// Corners that are closer than this share of the mesh's size are smoothed together.
const SAME_PLACE: f64 = 1e-5;

pub(super) struct Mesh {
    /// One for each material.
    pub(super) surfaces: Vec<Surface>,
    /// The way from the mesh's own space to the scene's.
    pub(super) placement: Affine3A,
}

struct Face {
    vertices: [usize; 3],
    material: usize,
    /// A bit for each smoothing group.
    groups: u32,
}

impl Mesh {
    pub(super) fn read(chunk: Chunk, materials: &Materials, warnings: &mut Warnings) -> Result<Self> {
        let (mut positions, mut coordinates, mut face_list) = (Vec::new(), Vec::new(), None);
        let mut placement = Affine3A::IDENTITY;
        for mut child in chunk.children()? {
            match child.id {
                POSITIONS => positions = child.list(Chunk::vector)?,
                TEXTURE_COORDINATES => coordinates = child.list(|uv| Ok(Vec2::new(uv.f32()?, 1.0 - uv.f32()?)))?,
                FACES => face_list = Some(child),
                PLACEMENT => {
                    let mut column = || child.vector().map(Into::into);
                    placement = Affine3A::from_cols(column()?, column()?, column()?, column()?);
                }
                _ => {}
            }
        }
        let faces = face_list.map_or(Ok(Vec::new()), |list| faces(list, positions.len(), materials, warnings))?;
        let used = || faces.iter().flat_map(|face| face.vertices);
        let mut corners = Vertices { positions: used().map(|at| positions[at]).collect(), ..Vertices::default() };
        corners.normals = smooth_normals(&corners.positions, &faces);
        if !coordinates.is_empty() {
            // One that is missing has the channel left out with a warning.
            corners
                .texture_coordinates
                .push(used().map(|at| coordinates.get(at).copied().unwrap_or(Vec2::NAN)).collect());
        }

        let mut by_material = BTreeMap::<usize, Vec<usize>>::new();
        for (index, face) in faces.iter().enumerate() {
            by_material.entry(face.material).or_default().extend(index * 3..index * 3 + 3);
        }
        let surfaces = by_material.into_iter().map(|(material, own)| Surface {
            material,
            vertices: corners.picked(&own),
            corners: (0..own.len() as u32).collect(),
            polygon_sizes: vec![3; own.len() / 3],
            ..Surface::default()
        });
        Ok(Self { surfaces: surfaces.collect(), placement })
    }

    /// Takes the vertices to the space of a node that turns around `pivot`.
    pub(super) fn move_to_own_space(&mut self, pivot: Vec3) {
        // A node's keys leave out the mirroring of its mesh.
        let mirror = Vec3::new(if self.placement.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let (for_positions, for_normals) = (self.placement.inverse(), self.placement.matrix3.transpose());
        for Surface { vertices, .. } in &mut self.surfaces {
            vertices.positions.iter_mut().for_each(|at| *at = for_positions.transform_point3(*at) * mirror - pivot);
            vertices.normals.iter_mut().for_each(|normal| *normal = for_normals.mul_vec3(*normal) * mirror);
        }
    }
}

fn faces(mut chunk: Chunk, vertex_count: usize, materials: &Materials, warnings: &mut Warnings) -> Result<Vec<Face>> {
    let mut faces = chunk.list(|face| {
        let start = *face;
        let vertices = [face.u16()?, face.u16()?, face.u16()?].map(usize::from);
        let _visible_edges = face.u16()?;
        if let Some(vertex) = vertices.into_iter().find(|&vertex| vertex >= vertex_count) {
            return Err(start.error(format!("vertex {vertex} is asked for, and there are {vertex_count}")));
        }
        Ok(Face { vertices, material: materials.default, groups: 0 })
    })?;
    for mut child in chunk.children()? {
        if child.id == SMOOTHING_GROUPS {
            for face in faces.iter_mut().take(child.len() / size_of::<u32>()) {
                face.groups = child.u32()?;
            }
        } else if child.id == FACE_MATERIAL {
            let material = materials.named(child.raw_name()?);
            if material.is_none() {
                warnings.add(warning::missing_material("faces name a material that is not defined, so they are grey"));
            }
            for index in child.list(Chunk::u16)? {
                match faces.get_mut(usize::from(index)) {
                    Some(face) => face.material = material.unwrap_or(materials.default),
                    None => warnings.add(warning::malformed("a material is given to a face that is not there")),
                }
            }
        }
    }
    Ok(faces)
}

/// A normal for each corner: the mean, by area, of the faces that meet there and share a smoothing group.
/// As in MGCB, a face that is in no group counts as being in all.
fn smooth_normals(corners: &[Vec3], faces: &[Face]) -> Vec<Vec3> {
    let finite = || (0..corners.len()).filter(|&corner| corners[corner].is_finite());
    let at = |corner: usize| corners[corner].as_dvec3();
    let low = finite().map(at).fold(DVec3::MAX, DVec3::min);
    let reach =
        (finite().map(at).fold(DVec3::MIN, DVec3::max).distance(low) * SAME_PLACE).max(f32::MIN_POSITIVE.into());
    let cell = |place: DVec3| ((place - low) / (2.0 * reach)).floor().as_ivec3();
    let mut cells = HashMap::<IVec3, Vec<usize>>::new();
    finite().for_each(|corner| cells.entry(cell(at(corner))).or_default().push(corner));

    let groups = |corner: usize| if faces[corner / 3].groups == 0 { u32::MAX } else { faces[corner / 3].groups };
    let of_faces: Vec<Vec3> = corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a)).collect();
    let mut normals = vec![None; corners.len()];
    for corner in finite() {
        if normals[corner].is_some() {
            continue;
        }
        let first = cell(at(corner) - reach);
        let around = (0..8).filter_map(|bits| cells.get(&(first + IVec3::new(bits & 1, (bits >> 1) & 1, bits >> 2))));
        let meets = |&other: &usize| at(other).distance(at(corner)) < reach && groups(other) & groups(corner) != 0;
        let meeting: Vec<usize> = around.flatten().copied().filter(meets).collect();
        let normal = meeting.iter().map(|other| of_faces[other / 3]).filter(|normal| normal.is_finite()).sum::<Vec3>();
        meeting.into_iter().for_each(|other| normals[other] = Some(normal.normalize_or_zero()));
    }
    normals.into_iter().map(Option::unwrap_or_default).collect()
}
