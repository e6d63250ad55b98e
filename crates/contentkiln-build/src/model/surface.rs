//! From a file's polygons to clean, indexed triangles.
//!
//! The steps and their order are those that MGCB asks of Assimp. The order of vertices matters,
//! because XNA's bounding sphere depends on it.

use std::collections::{BTreeSet, HashMap};

use glam::{Vec2, Vec3, Vec4};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::scene::SceneMaterial;
use super::triangulate::triangulate;

/// MGCB drops triangles that are smaller.
const TINY_AREA: f32 = 1e-6;
const NOTICEABLE_SHARE: f64 = 1e-4;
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

/// The four bones that move a vertex most, strongest first. Unused places weigh 0. Their numbers are those that
/// [`Scene::bind`](super::Scene::bind) gave.
#[derive(Clone, Copy, Default)]
pub(super) struct Weights {
    pub(super) bones: [(usize, f32); 4],
    /// Whether weaker ones were left out.
    pub(super) had_more: bool,
}

impl Weights {
    pub(super) fn add(&mut self, bone: usize, weight: f32) {
        self.had_more |= weight > 0.0 && self.bones[3].1 > 0.0;
        if let Some(place) = self.bones.iter().position(|&(_, other)| weight > other) {
            self.bones[place..].rotate_right(1);
            self.bones[place] = (bone, weight);
        }
    }

    /// The bones that weigh anything.
    pub(super) fn used(&self) -> impl Iterator<Item = usize> {
        self.bones.iter().filter(|(_, weight)| *weight > 0.0).map(|&(bone, _)| bone)
    }

    pub(super) fn total(&self) -> f32 {
        self.bones.iter().map(|(_, weight)| weight).sum()
    }

    fn are_alike(&self, other: &Self) -> bool {
        let of = |all: &Self, bone| all.bones.iter().filter(|it| it.0 == bone).map(|it| it.1).sum::<f32>();
        self.bones
            .iter()
            .chain(&other.bones)
            .all(|&(bone, _)| (of(self, bone) - of(other, bone)).abs() <= WELD_DISTANCE)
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
    /// The channels that MGCB reads, if it may not read all.
    pub(super) read_by_mgcb: Option<ChannelCounts>,
    /// Whether several nodes have it, so that MGCB joins it with no other.
    pub(super) is_instanced: bool,
}

/// How many sets there are of each kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ChannelCounts {
    pub(super) normals: usize,
    pub(super) texture_coordinates: usize,
    pub(super) colors: usize,
}

impl Surface {
    /// Makes a polygon of the vertices that were added since the last one.
    pub(super) fn end_polygon(&mut self) {
        let added = self.corners.len() as u32..self.vertices.positions.len() as u32;
        self.polygon_sizes.push(added.len() as u32);
        self.corners.extend(added);
    }

    /// Makes each polygon face the other way.
    #[cfg(feature = "fbx")]
    pub(super) fn turn_over(&mut self) {
        self.corners.reverse();
        self.polygon_sizes.reverse();
    }

    /// Says whether there were any. MGCB fails without the texture coordinates that are `wanted`, so those stay.
    fn drop_channels_that_mgcb_skips(&mut self, wanted: usize) -> bool {
        let Some(read) = self.read_by_mgcb else { return false };
        let before = self.vertices.channel_counts();
        if read.normals == 0 {
            self.vertices.normals.clear();
        }
        self.vertices.texture_coordinates.truncate(read.texture_coordinates.max(wanted));
        self.vertices.colors.truncate(read.colors);
        self.vertices.channel_counts() != before
    }
}

/// Triangles of one material, clockwise seen from their front.
pub(super) struct Part {
    pub(super) material: usize,
    pub(super) vertices: Vertices,
    pub(super) triangles: Vec<[u32; 3]>,
    is_instanced: bool,
}

/// What a mesh loses on its way to triangles.
#[derive(Default)]
pub(super) struct Losses {
    pub(super) lines: bool,
    /// Polygons with a corner that is infinite or not a number.
    pub(super) non_finite: bool,
    pub(super) normals: bool,
    pub(super) texture_coordinates: bool,
    /// Channels that MGCB does not read.
    pub(super) skipped_channels: bool,
    /// Whether so many tiny triangles went that it may show.
    pub(super) detail: bool,
    /// Whether vertices that follow different bones became one.
    pub(super) weights: bool,
}

impl Part {
    /// The parts of one mesh.
    pub(super) fn all_of(
        surfaces: Vec<Surface>,
        materials: &[SceneMaterial],
        follows_mgcb: bool,
        drops_tiny_triangles: bool,
    ) -> Result<(Vec<Self>, Losses), String> {
        let (mut parts, mut losses) = (Vec::new(), Losses::default());
        for mut surface in surfaces {
            // A part may take its colour from one pixel of a palette.
            let wanted = if follows_mgcb { materials[surface.material].texture.is_some().into() } else { usize::MAX };
            losses.skipped_channels |= follows_mgcb && surface.drop_channels_that_mgcb_skips(wanted);
            let mut part = Self::triangulated(surface, &mut losses)?;
            losses.detail |= drops_tiny_triangles && part.drop_tiny_triangles() > NOTICEABLE_SHARE;
            losses.normals |= part.drop_broken_normals();
            losses.texture_coordinates |= part.drop_broken_texture_coordinates();
            part.drop_unused_texture_coordinates(wanted);
            parts.push(part);
        }
        parts.retain(|part| !part.triangles.is_empty());
        parts = merge_alike(parts);
        losses.weights = parts.par_iter_mut().map(|part| part.weld(follows_mgcb)).reduce(|| false, |a, b| a || b);
        Ok((parts, losses))
    }

    /// Some of its triangles, with only their vertices.
    pub(super) fn with_only(&self, triangles: &[[u32; 3]]) -> Self {
        let mut used = IndexSet::new();
        let mut renumber = |vertex: u32| used.insert_full(vertex as usize).0 as u32;
        let triangles = triangles.iter().map(|triangle| triangle.map(&mut renumber)).collect();
        Self { vertices: self.vertices.picked(&Vec::from_iter(used)), triangles, ..*self }
    }

    fn triangulated(surface: Surface, losses: &mut Losses) -> Result<Self, String> {
        let Surface { material, vertices, mut corners, polygon_sizes, is_instanced, .. } = surface;
        let positions = &vertices.positions;
        let mut triangles = Vec::with_capacity(corners.len() / 3);
        let mut rest = &mut corners[..];
        for size in polygon_sizes {
            let polygon;
            (polygon, rest) = rest.split_at_mut(size as usize);
            losses.lines |= size < 3;
            if !polygon.iter().all(|&vertex| positions[vertex as usize].is_finite()) {
                losses.non_finite = true;
                continue;
            }
            polygon.reverse();
            triangulate(polygon, positions, &mut triangles)?;
        }
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
            a != b && b != c && a != c
        });
        Ok(Self { material, vertices, triangles, is_instanced })
    }

    /// Gives the share of the area that is lost. Heron's formula is the one whose rounding MGCB has.
    fn drop_tiny_triangles(&mut self) -> f64 {
        let (mut lost, mut total) = (0.0, f64::MIN_POSITIVE);
        self.triangles.retain(|triangle| {
            let [p, q, r] = triangle.map(|vertex| self.vertices.positions[vertex as usize]);
            let [a, b, c] = [p.distance(q), q.distance(r), r.distance(p)];
            let half = (a + b + c) / 2.0;
            let is_tiny = (half * (half - a) * (half - b) * (half - c)).sqrt() < TINY_AREA;
            let area = f64::from((q - p).cross(r - p).length());
            total += area;
            lost += if is_tiny { area } else { 0.0 };
            !is_tiny
        });
        lost / total
    }

    fn drop_broken_normals(&mut self) -> bool {
        let normals = &mut self.vertices.normals;
        let mut used = self.triangles.as_flattened().iter().filter_map(|&vertex| normals.get(vertex as usize));
        let is_broken = used.any(|&normal| normal == Vec3::ZERO || !normal.is_finite());
        if is_broken {
            normals.clear();
        }
        is_broken
    }

    fn drop_broken_texture_coordinates(&mut self) -> bool {
        let sets = &mut self.vertices.texture_coordinates;
        let is_broken = |set: &Vec<Vec2>| self.triangles.as_flattened().iter().any(|&at| !set[at as usize].is_finite());
        let broken = sets.iter().position(is_broken);
        sets.truncate(broken.unwrap_or(sets.len()));
        broken.is_some()
    }

    /// Exporters fill sets that the artist never used with one value. The first `wanted` may be so.
    fn drop_unused_texture_coordinates(&mut self, wanted: usize) {
        let sets = &mut self.vertices.texture_coordinates;
        if let Some(unused) = (wanted..sets.len()).find(|&set| sets[set].iter().all(|&uv| uv == sets[set][0])) {
            sets.truncate(unused);
        }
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
    /// Says whether skin weights were lost, which only happens if it `ignores_weights`.
    fn weld(&mut self, ignores_weights: bool) -> bool {
        const UNUSED: u32 = u32::MAX;
        let vertices = &self.vertices;
        let mut numbers = vec![UNUSED; vertices.positions.len()];
        self.triangles.as_flattened().iter().for_each(|&vertex| numbers[vertex as usize] = 0);
        // For each new vertex, the old one and the previous new one at its position.
        let mut kept: Vec<(usize, Option<u32>)> = Vec::new();
        let mut latest_at = HashMap::new();
        let mut loses_weights = false;
        for (vertex, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number != UNUSED) {
            // Adding zero turns -0 into 0.
            let place = (vertices.positions[vertex] + Vec3::ZERO).to_array().map(f32::to_bits);
            let latest = latest_at.entry(place).or_insert(None);
            let mut candidates =
                std::iter::successors(*latest, |&at: &u32| kept[at as usize].1).take(MAX_WELD_CANDIDATES);
            let twin = candidates.find(|&at| {
                let other = kept[at as usize].0;
                vertices.are_alike(other, vertex) && (ignores_weights || vertices.move_alike(other, vertex))
            });
            loses_weights |= twin.is_some_and(|at| !vertices.move_alike(kept[at as usize].0, vertex));
            *number = twin.unwrap_or_else(|| {
                kept.push((vertex, *latest));
                *latest.insert(kept.len() as u32 - 1)
            });
        }
        self.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = numbers[*vertex as usize]);
        self.vertices = self.vertices.picked(&kept.iter().map(|&(vertex, _)| vertex).collect::<Vec<_>>());
        self.triangles = super::reorder::for_vertex_cache(std::mem::take(&mut self.triangles), kept.len());
        loses_weights
    }
}

/// Joins parts that have one material and the same channels, in Assimp's order: the first goes last.
fn merge_alike(mut parts: Vec<Part>) -> Vec<Part> {
    let kind = |Part { material, vertices, is_instanced, .. }: &Part| {
        (vertices.weights.is_empty() && !is_instanced).then_some((*material, vertices.channel_counts()))
    };
    // Searching for each kind instead would take quadratic time in a mesh of many materials.
    let mut places = HashMap::<_, BTreeSet<usize>>::new();
    parts.iter().enumerate().for_each(|(place, part)| _ = places.entry(kind(part)).or_default().insert(place));
    let mut first = 0;
    while first < parts.len() {
        let (wanted, mut merged) = (kind(&parts[first]), None::<Part>);
        while wanted.is_some()
            && let Some(&other) = places[&wanted].range(first + 1..).next()
        {
            let part = parts.swap_remove(other);
            places.entry(wanted).or_default().remove(&other);
            if let Some(moved) = parts.get(other) {
                let places = places.entry(kind(moved)).or_default();
                places.remove(&parts.len());
                places.insert(other);
            }
            match &mut merged {
                Some(merged) => merged.append(part),
                None => merged = Some(part),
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
    fn channel_counts(&self) -> ChannelCounts {
        ChannelCounts {
            normals: usize::from(!self.normals.is_empty()),
            texture_coordinates: self.texture_coordinates.len(),
            colors: self.colors.len(),
        }
    }

    fn are_alike(&self, a: usize, b: usize) -> bool {
        let is_near = |squared_distance: f32| squared_distance <= WELD_DISTANCE * WELD_DISTANCE;
        (self.normals.is_empty() || is_near(self.normals[a].distance_squared(self.normals[b])))
            && self.texture_coordinates.iter().all(|set| is_near(set[a].distance_squared(set[b])))
            && self.colors.iter().all(|set| is_near(set[a].distance_squared(set[b])))
    }

    fn move_alike(&self, a: usize, b: usize) -> bool {
        self.weights.is_empty() || self.weights[a].are_alike(&self.weights[b])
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
