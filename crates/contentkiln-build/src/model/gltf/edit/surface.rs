//! A primitive's data, and undoing what modelling programs do to it.

use std::collections::{BTreeMap, HashMap};

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::super::accessor::Accessor;
use super::super::file::File;
use super::super::json;
use super::super::primitive::TRIANGLES;
use super::{are_near, refused};
use crate::Result;
use crate::model::frames;

pub(super) const POSITION: &str = "POSITION";
pub(super) const NORMAL: &str = "NORMAL";
pub(super) const TANGENT: &str = "TANGENT";
pub(super) const COLOR: &str = "COLOR_0";
pub(super) const JOINTS: &str = "JOINTS_0";
pub(super) const WEIGHTS: &str = "WEIGHTS_0";

/// How many vertices at one position a further one is compared with.
const MAX_WELD_CANDIDATES: usize = 64;

/// Each attribute by its glTF name, and the corners in XNA's order.
#[derive(Clone)]
pub(super) struct Surface {
    /// Components that an attribute lacks are 0, 0, 0, 1.
    pub(super) attributes: BTreeMap<String, Vec<[f32; 4]>>,
    pub(super) corners: Vec<u32>,
}

/// Whether two values of an attribute differ only by rounding. Blender keeps directions and colours coarsely.
fn is_same(attribute: &str, old: &[f32; 4], new: &[f32; 4]) -> bool {
    match attribute.split('_').next() {
        Some(POSITION) => are_near(&old[..3], &new[..3], 1e-5),
        Some(NORMAL | TANGENT) => are_near(old, new, 1e-2),
        Some("COLOR") => are_near(old, new, 4e-3),
        _ => are_near(old, new, 1e-6),
    }
}

impl Surface {
    pub(super) fn read(file: &File, primitive: &json::Primitive) -> Result<Self> {
        fn widened<const N: usize>(numbers: [f64; N]) -> [f32; 4] {
            std::array::from_fn(|at| numbers.get(at).map_or(Vec4::W[at], |&number| number as f32))
        }
        let read = |(name, &accessor): (&String, &usize)| {
            let values = match name.split('_').next() {
                Some("TEXCOORD") => Accessor::<2>::open(file, accessor)?.all(widened),
                Some(POSITION | NORMAL) => Accessor::<3>::open(file, accessor)?.all(widened),
                _ => Accessor::<4>::open(file, accessor)?.all(widened),
            };
            Ok((name.clone(), values))
        };
        let attributes: BTreeMap<_, _> = primitive.attributes.iter().map(read).collect::<Result<_>>()?;
        let count = attributes.get(POSITION).map_or(0, Vec::len);
        let listed = primitive.indices.map(|accessor| Accessor::open(file, accessor)).transpose()?;
        let listed = listed.map_or_else(|| (0..count as u32).collect(), |it| it.all(|[index]| index as u32));
        let is_whole = |values: &Vec<[f32; 4]>| {
            values.len() == count && values.as_flattened().iter().all(|number| number.is_finite())
        };
        let is_sound = attributes.values().all(is_whole) && listed.iter().all(|&index| (index as usize) < count);
        let is_plain = primitive.mode.unwrap_or(TRIANGLES) == TRIANGLES && primitive.targets.is_empty();
        if !is_sound || !is_plain || listed.len() < 3 {
            return Err(refused("a part is not a plain list of triangles"));
        }
        // In glTF the front is the anticlockwise side.
        let corners = listed.as_chunks().0.iter().flat_map(|&[a, b, c]| [c, b, a]).collect();
        Ok(Self { attributes, corners })
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.attributes[POSITION].len()
    }

    fn vectors(&self, attribute: &str) -> Vec<Vec3> {
        let values = self.attributes.get(attribute).map(|values| values.iter().map(|value| Vec3::from_slice(value)));
        values.map_or_else(|| vec![Vec3::ZERO; self.vertex_count()], Vec::from_iter)
    }

    pub(super) fn transform(&mut self, matrix: Mat4, for_normals: Mat3) {
        for (name, values) in &mut self.attributes {
            for value in values {
                let vector = Vec3::from_slice(value);
                let moved = match name.as_str() {
                    POSITION => matrix.transform_point3(vector),
                    NORMAL => (for_normals * vector).normalize_or(Vec3::Y),
                    TANGENT => matrix.transform_vector3(vector).normalize_or(Vec3::X),
                    _ => break,
                };
                moved.write_to_slice(value);
            }
        }
    }

    /// Gives each joint that has a weight the number that `numbers` has for it.
    pub(super) fn renumber_joints(&mut self, numbers: &[Option<usize>]) -> Result<()> {
        let weights = self.attributes.get(WEIGHTS).cloned().unwrap_or_default();
        let Some(joints) = self.attributes.get_mut(JOINTS) else { return Ok(()) };
        for (joint, &weight) in joints.as_flattened_mut().iter_mut().zip(weights.as_flattened()) {
            let number = if weight > 0.0 { numbers.get(*joint as usize).copied().flatten() } else { Some(0) };
            let number = number.and_then(|number| u8::try_from(number).ok());
            *joint = number.ok_or_else(|| refused("a vertex follows a node that is not one of its joints"))?.into();
        }
        Ok(())
    }

    /// Joins vertices that differ only by rounding. Blender writes one for each normal that it works out.
    pub(super) fn weld(&mut self) {
        let (mut kept, mut by_position) = (Vec::<usize>::new(), HashMap::<_, Vec<usize>>::new());
        let mut renumbered = Vec::with_capacity(self.vertex_count());
        for (vertex, position) in self.attributes[POSITION].iter().enumerate() {
            let is_alike =
                |other: usize| self.attributes.iter().all(|(name, all)| is_same(name, &all[other], &all[vertex]));
            let here = by_position.entry(position.map(f32::to_bits)).or_default();
            let found = here.iter().rev().take(MAX_WELD_CANDIDATES).copied().find(|&number| is_alike(kept[number]));
            renumbered.push(found.unwrap_or(kept.len()) as u32);
            if found.is_none() {
                here.push(kept.len());
                kept.push(vertex);
            }
        }
        for values in self.attributes.values_mut() {
            *values = kept.iter().map(|&vertex| values[vertex]).collect();
        }
        self.corners.iter_mut().for_each(|corner| *corner = renumbered[*corner as usize]);
    }

    /// This surface with the vertices in the order of `old`, if it has the same triangles and most are where they were.
    pub(super) fn in_order_of(&self, old: &Self) -> Option<Self> {
        let pairs = || old.corners.iter().zip(&self.corners).map(|(&old, &new)| (old as usize, new as usize));
        let (before, after) = (&old.attributes[POSITION], &self.attributes[POSITION]);
        let unmoved = pairs().filter(|&(old, new)| is_same(POSITION, &before[old], &after[new])).count();
        if self.corners.len() != old.corners.len() || unmoved * 2 < old.corners.len() {
            return None;
        }
        let mut ordered = Self { attributes: BTreeMap::new(), corners: old.corners.clone() };
        for (name, edited) in &self.attributes {
            let mut values = old.attributes.get(name)?.clone();
            for (old, new) in pairs() {
                if !is_same(name, &values[old], &edited[new]) {
                    values[old] = edited[new];
                }
            }
            // Otherwise a vertex was split.
            if !pairs().all(|(old, new)| is_same(name, &values[old], &edited[new])) {
                return None;
            }
            ordered.attributes.insert(name.clone(), values);
        }
        Some(ordered)
    }

    /// Whether most binormals point the other way than the texture coordinates say, as some games have them.
    pub(super) fn has_reversed_binormals(&self) -> bool {
        let Some(own) = self.attributes.get(TANGENT) else { return false };
        own.iter().zip(self.tangents()).filter(|(own, usual)| own[3] != usual[3]).count() * 2 > own.len()
    }

    pub(super) fn tangents(&self) -> Vec<[f32; 4]> {
        let uvs: Vec<Vec2> = self.vectors("TEXCOORD_0").into_iter().map(Vec3::truncate).collect();
        let normals = self.vectors(NORMAL);
        let frames = frames::tangents(&self.vectors(POSITION), &normals, &uvs, self.corners.as_chunks().0);
        // glTF's bitangent points up the texture, and XNA's binormal down.
        let signed = |(normal, [tangent, binormal]): (&Vec3, [Vec3; 2])| {
            tangent.extend(if normal.cross(tangent).dot(binormal) > 0.0 { -1.0 } else { 1.0 }).to_array()
        };
        normals.iter().zip(frames).map(signed).collect()
    }
}
