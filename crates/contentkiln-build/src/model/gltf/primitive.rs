//! From a mesh's primitives to surfaces.

use glam::{DVec2, DVec3, DVec4};

use super::accessor::Accessor;
use super::file::{File, item};
use super::json::{Primitive, Root};
use crate::model::scene::{MAX_SETS, Size};
use crate::model::surface::{Surface, Vertices, Weights};
use crate::model::warning::{self, Warnings};
use crate::{Diagnostic, Result};

const POINTS: u32 = 0;
pub(super) const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;
/// Stands for the number of a vertex that a primitive does not have.
const ABSENT: u32 = u32::MAX;

impl Primitive {
    /// What it will come to, told without reading its data. Sparse elements are gone through for each use too.
    pub(super) fn size(&self, root: &Root) -> Size {
        let accessor = |index: &usize| root.accessors.get(*index);
        let listed = self.indices.as_ref().or(self.attributes.get("POSITION")).and_then(accessor);
        let corners = listed.map_or(0, |listed| listed.count);
        let corners = if matches!(self.mode, Some(STRIP | FAN)) { corners.saturating_mul(3) } else { corners };
        let used = self.attributes.values().chain(&self.indices).filter_map(accessor);
        let sparse = used.filter_map(|used| used.sparse.as_ref()).map(|sparse| sparse.count).max().unwrap_or(0);
        Size { corners: corners.max(sparse).max(self.attributes.len()), surfaces: 1 }
    }

    fn warn_of_what_is_not_read(&self, warnings: &mut Warnings) {
        if ["TEXCOORD", "COLOR"].iter().any(|name| self.attributes.contains_key(&format!("{name}_{MAX_SETS}"))) {
            warnings.add(warning::too_many_sets());
        }
        if self.attributes.keys().any(|name| name.starts_with('_')) {
            warnings.add(warning::channel("custom attributes, whose names start with `_`, are left out"));
        }
        if !self.targets.is_empty() {
            warnings.add(warning::morph_targets());
        }
    }
}

pub(super) struct PrimitiveReader<'a> {
    file: &'a File<'a>,
    /// The new number, plus 1, of each vertex that the current primitive has used. All 0 between primitives.
    numbers: Vec<u32>,
}

impl<'a> PrimitiveReader<'a> {
    pub(super) fn new(file: &'a File<'a>) -> Self {
        Self { file, numbers: Vec::new() }
    }

    /// `joints` are what weights call the joints of its skin.
    pub(super) fn surface(
        &mut self,
        primitive: &Primitive,
        joints: Option<&[usize]>,
        warnings: &mut Warnings,
    ) -> Result<Surface> {
        primitive.warn_of_what_is_not_read(warnings);
        let (indices, mut vertices) = match primitive.attributes.get("POSITION") {
            Some(&positions) => {
                let count = Accessor::<3>::open(self.file, positions)?.count;
                if primitive.attributes.values().any(|&accessor| self.is_shorter(accessor, count)) {
                    warnings.add(warning::channel("attributes with fewer values than there are vertices are left out"));
                }
                let (indices, used) = self.indices(primitive, count)?;
                (indices, self.vertices(primitive, count, &used, joints)?)
            }
            None => Default::default(),
        };
        let (mut corners, size): (Vec<u32>, usize) = match primitive.mode.unwrap_or(TRIANGLES) {
            POINTS => (indices, 1),
            1..TRIANGLES => (indices, 2),
            TRIANGLES => (indices, 3),
            STRIP => {
                (indices.windows(3).enumerate().flat_map(|(at, of)| [of[at % 2], of[1 - at % 2], of[2]]).collect(), 3)
            }
            FAN => (indices.windows(3).flat_map(|of| [indices[0], of[1], of[2]]).collect(), 3),
            other => return Err(Diagnostic::error(format!("{other} is not a mode of a primitive"))),
        };
        if size == 3 && !corners.len().is_multiple_of(3) || corners.contains(&ABSENT) {
            corners =
                corners.chunks_exact(size).filter(|polygon| !polygon.contains(&ABSENT)).flatten().copied().collect();
            if corners.is_empty() {
                return Err(Diagnostic::error("no triangle of a primitive has three of its vertices"));
            }
            warnings.add(warning::malformed("triangles that lack a vertex are left out"));
        }
        let materials = &self.file.root.materials;
        if let Some(material) = primitive.material {
            item(materials, material, "material")?.place_texture(&mut vertices.texture_coordinates);
        }
        let material = primitive.material.unwrap_or(materials.len());
        let polygon_sizes = vec![size as u32; corners.len() / size];
        Ok(Surface { material, vertices, corners, polygon_sizes, ..Surface::default() })
    }

    fn is_shorter(&self, accessor: usize, count: usize) -> bool {
        self.file.root.accessors.get(accessor).is_some_and(|accessor| accessor.count < count)
    }

    /// The indices, renumbered in the order of first use, and the old number of each vertex that is used.
    fn indices(&mut self, primitive: &Primitive, count: usize) -> Result<(Vec<u32>, Vec<usize>)> {
        let Some(accessor) = primitive.indices.filter(|_| count > 0) else {
            return Ok(((0..count as u32).collect(), (0..count).collect()));
        };
        let listed = Accessor::<1>::open(self.file, accessor)?;
        self.numbers.resize(self.numbers.len().max(count), 0);
        let (mut indices, mut used) = (Vec::with_capacity(listed.count), Vec::new());
        for [vertex] in (0..listed.count).map(|corner| listed.get(corner).map(|vertex| vertex as usize)) {
            if vertex >= count {
                indices.push(ABSENT);
                continue;
            }
            if self.numbers[vertex] == 0 {
                used.push(vertex);
                self.numbers[vertex] = used.len() as u32;
            }
            indices.push(self.numbers[vertex] - 1);
        }
        used.iter().for_each(|&vertex| self.numbers[vertex] = 0);
        Ok((indices, used))
    }

    fn vertices(
        &self,
        primitive: &Primitive,
        count: usize,
        used: &[usize],
        joints: Option<&[usize]>,
    ) -> Result<Vertices> {
        let attribute =
            |name: &str| primitive.attributes.get(name).copied().filter(|&accessor| !self.is_shorter(accessor, count));
        let sets = |name: &'static str| (0..MAX_SETS).map_while(move |set| attribute(&format!("{name}_{set}")));
        let vectors = |name| {
            let read = |accessor| self.pick(accessor, used, |numbers| DVec3::from(numbers).as_vec3());
            attribute(name).map_or(Ok(Vec::new()), read)
        };
        let coordinates = |accessor| self.pick(accessor, used, |numbers| DVec2::from(numbers).as_vec2());
        let colors = |accessor| self.pick(accessor, used, |numbers| DVec4::from(numbers).as_vec4());
        let mut vertices = Vertices {
            positions: vectors("POSITION")?,
            weights: Vec::new(),
            normals: vectors("NORMAL")?,
            texture_coordinates: sets("TEXCOORD").map(coordinates).collect::<Result<_>>()?,
            colors: sets("COLOR").map(colors).collect::<Result<_>>()?,
        };
        let Some(joints) = joints else { return Ok(vertices) };
        for (bones, amounts) in sets("JOINTS").zip(sets("WEIGHTS")) {
            let (bones, amounts) = (Accessor::<4>::open(self.file, bones)?, Accessor::<4>::open(self.file, amounts)?);
            vertices.weights.resize(used.len(), Weights::default());
            for (weights, &vertex) in vertices.weights.iter_mut().zip(used) {
                let influences = bones.get(vertex).into_iter().zip(amounts.get(vertex));
                for (bone, amount) in influences.filter(|&(_, amount)| amount > 0.0) {
                    weights.add(*item(joints, bone as usize, "joint")?, amount as f32);
                }
            }
        }
        Ok(vertices)
    }

    fn pick<const N: usize, T>(&self, index: usize, used: &[usize], convert: impl Fn([f64; N]) -> T) -> Result<Vec<T>> {
        let accessor = Accessor::open(self.file, index)?;
        Ok(used.iter().map(|&vertex| convert(accessor.get(vertex))).collect())
    }
}
