//! From a file's polygons to clean, indexed triangles.
//!
//! The steps and their order are those that MGCB asks of Assimp. The order of vertices matters,
//! because XNA's bounding sphere depends on it.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::triangulate::triangulate;

/// Vertices at one position whose other values are this close become one.
const WELD_DISTANCE: f32 = 1e-5;
/// Vertices at one position are compared in pairs, so only the latest few are tried.
const MAX_WELD_CANDIDATES: usize = 256;

/// Each channel is empty or has a value for every position.
#[derive(Clone, Default)]
pub(super) struct Vertices {
    pub(super) positions: Vec<Vec3>,
    pub(super) weights: Vec<Weights>,
    pub(super) normals: Vec<Vec3>,
    /// From the top left.
    pub(super) texture_coordinates: Vec<Vec<Vec2>>,
    pub(super) colors: Vec<Vec<Vec4>>,
}

/// The four bones that move a vertex most, strongest first. Unused places weigh 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights(pub(super) [(usize, f32); 4]);

impl Weights {
    pub(super) fn add(&mut self, bone: usize, weight: f32) {
        if let Some(place) = self.0.iter().position(|&(_, other)| weight > other) {
            self.0[place..].rotate_right(1);
            self.0[place] = (bone, weight);
        }
    }

    pub(super) fn total(&self) -> f32 {
        self.0.iter().map(|(_, weight)| weight).sum()
    }
}

/// Polygons of one material, anticlockwise seen from their front.
#[derive(Clone, Default)]
pub(super) struct Surface {
    pub(super) material: usize,
    pub(super) vertices: Vertices,
    /// The vertices of each polygon in turn.
    pub(super) corners: Vec<u32>,
    pub(super) polygon_sizes: Vec<u32>,
}

impl Surface {
    /// Makes a polygon of the vertices that were added since the last one.
    pub(super) fn end_polygon(&mut self) {
        let added = self.corners.len() as u32..self.vertices.positions.len() as u32;
        self.polygon_sizes.push(added.len() as u32);
        self.corners.extend(added);
    }
}

/// Triangles of one material, clockwise seen from their front.
pub(super) struct Part {
    pub(super) material: usize,
    pub(super) vertices: Vertices,
    pub(super) triangles: Vec<[u32; 3]>,
}

impl Part {
    /// The parts of one mesh.
    pub(super) fn all_of(surfaces: Vec<Surface>, warn: &mut dyn FnMut(String)) -> Result<Vec<Self>, String> {
        let lines = surfaces.iter().flat_map(|surface| &surface.polygon_sizes).filter(|&&size| size < 3).count();
        if lines > 0 {
            warn(format!("{lines} points or lines are left out, since a model holds only triangles"));
        }
        let mut parts = surfaces.into_par_iter().map(Self::triangulated).collect::<Result<Vec<_>, _>>()?;
        parts.retain(|part| !part.triangles.is_empty());
        for part in &mut parts {
            part.drop_useless_channels(warn);
        }
        Ok(merge_alike(parts).into_par_iter().map(Self::welded).collect())
    }

    fn triangulated(surface: Surface) -> Result<Self, String> {
        let Surface { material, vertices, mut corners, polygon_sizes } = surface;
        let positions = &vertices.positions;
        if let Some(position) = positions.iter().find(|position| !position.is_finite()) {
            return Err(format!("a vertex is at {position}"));
        }
        let mut triangles = Vec::with_capacity(corners.len() / 3);
        let mut rest = &mut corners[..];
        for size in polygon_sizes {
            let polygon;
            (polygon, rest) = rest.split_at_mut(size as usize);
            polygon.reverse();
            triangulate(polygon, positions, &mut triangles)?;
        }
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
            a != b && b != c && a != c
        });
        Ok(Self { material, vertices, triangles })
    }

    /// Exporters fill channels that the artist never used with zeros.
    fn drop_useless_channels(&mut self, warn: &mut dyn FnMut(String)) {
        let Vertices { normals, texture_coordinates, .. } = &mut self.vertices;
        let used = || self.triangles.as_flattened().iter().map(|&vertex| vertex as usize);
        if !normals.is_empty() && used().any(|vertex| normals[vertex] == Vec3::ZERO || !normals[vertex].is_finite()) {
            warn("its normals are left out, since some are missing or have no direction".to_owned());
            normals.clear();
        }
        let is_useful = |set: &&Vec<Vec2>| used().all(|at| set[at].is_finite()) && set.iter().any(|&uv| uv != set[0]);
        texture_coordinates.truncate(texture_coordinates.iter().take_while(is_useful).count());
    }

    fn append(&mut self, other: Self) {
        let (ours, theirs) = (&mut self.vertices, other.vertices);
        let first = ours.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
        ours.positions.extend(theirs.positions);
        ours.normals.extend(theirs.normals);
        ours.texture_coordinates.iter_mut().zip(theirs.texture_coordinates).for_each(|(set, more)| set.extend(more));
        ours.colors.iter_mut().zip(theirs.colors).for_each(|(set, more)| set.extend(more));
    }

    /// Joins equal vertices and drops unused ones. The rest keep their order.
    fn welded(mut self) -> Self {
        const UNUSED: u32 = u32::MAX;
        let vertices = &self.vertices;
        let mut numbers = vec![UNUSED; vertices.positions.len()];
        self.triangles.as_flattened().iter().for_each(|&vertex| numbers[vertex as usize] = 0);
        // For each new vertex, the old one and the previous new one at its position.
        let mut kept: Vec<(usize, Option<u32>)> = Vec::new();
        let mut latest_at = HashMap::new();
        for (vertex, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number != UNUSED) {
            // Adding zero turns -0 into 0.
            let place = (vertices.positions[vertex] + Vec3::ZERO).to_array().map(f32::to_bits);
            let latest = latest_at.entry(place).or_insert(None);
            let mut candidates =
                std::iter::successors(*latest, |&at: &u32| kept[at as usize].1).take(MAX_WELD_CANDIDATES);
            *number = candidates.find(|&at| vertices.are_alike(kept[at as usize].0, vertex)).unwrap_or_else(|| {
                kept.push((vertex, *latest));
                *latest.insert(kept.len() as u32 - 1)
            });
        }
        self.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = numbers[*vertex as usize]);
        self.vertices = self.vertices.picked(&kept.iter().map(|&(vertex, _)| vertex).collect::<Vec<_>>());
        self.triangles = super::reorder::for_vertex_cache(self.triangles, kept.len());
        self
    }
}

/// Joins parts that have one material and the same channels, in Assimp's order: the first goes last.
fn merge_alike(mut parts: Vec<Part>) -> Vec<Part> {
    let kind = |Part { material, vertices, .. }: &Part| {
        let channels = (vertices.normals.is_empty(), vertices.texture_coordinates.len(), vertices.colors.len());
        vertices.weights.is_empty().then_some((*material, channels))
    };
    let mut first = 0;
    while first < parts.len() {
        let (wanted, mut merged, mut other) = (kind(&parts[first]), None::<Part>, first + 1);
        while wanted.is_some() && other < parts.len() {
            match &mut merged {
                _ if kind(&parts[other]) != wanted => other += 1,
                Some(merged) => merged.append(parts.swap_remove(other)),
                None => merged = Some(parts.swap_remove(other)),
            }
        }
        if let Some(merged) = merged {
            let last = std::mem::replace(&mut parts[first], merged);
            parts[first].append(last);
        }
        first += 1;
    }
    parts
}

impl Vertices {
    fn are_alike(&self, a: usize, b: usize) -> bool {
        let is_near = |squared_distance: f32| squared_distance <= WELD_DISTANCE * WELD_DISTANCE;
        (self.normals.is_empty() || is_near(self.normals[a].distance_squared(self.normals[b])))
            && self.texture_coordinates.iter().all(|set| is_near(set[a].distance_squared(set[b])))
            && self.colors.iter().all(|set| is_near(set[a].distance_squared(set[b])))
    }

    pub(super) fn picked(&self, vertices: &[usize]) -> Self {
        fn pick<T: Copy>(channel: &[T], vertices: &[usize]) -> Vec<T> {
            vertices.iter().filter_map(|&vertex| channel.get(vertex).copied()).collect()
        }
        Self {
            positions: pick(&self.positions, vertices),
            weights: pick(&self.weights, vertices),
            normals: pick(&self.normals, vertices),
            texture_coordinates: self.texture_coordinates.iter().map(|set| pick(set, vertices)).collect(),
            colors: self.colors.iter().map(|set| pick(set, vertices)).collect(),
        }
    }
}
