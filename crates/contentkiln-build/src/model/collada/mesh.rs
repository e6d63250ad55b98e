//! The polygons of a `geometry`.

use contentkiln_support::text::clip;
use glam::{Vec2, Vec3};

use super::Reader;
use super::element::Element;
use super::source::Source;
use crate::Result;
use crate::model::scene::{MAX_SETS, Size};
use crate::model::surface::{Surface, Vertices};
use crate::model::warning;

/// Polygons that share a material, which each instance binds for itself.
pub(super) struct Primitive<'a> {
    pub(super) symbol: &'a str,
    pub(super) surface: Surface,
    /// For each vertex, its number in the mesh's `vertices`, by which a skin knows it.
    pub(super) points: Vec<usize>,
    /// The `set` of each channel of texture coordinates.
    pub(super) sets: Vec<usize>,
    pub(super) size: Size,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Semantic {
    Position,
    Normal,
    TextureCoordinates,
    Color,
}

#[derive(Clone)]
struct Channel {
    semantic: Semantic,
    set: usize,
    /// Which of a corner's indices is its own.
    offset: usize,
    source: Source,
}

impl<'a> Reader<'a> {
    pub(super) fn primitives(&mut self, geometry: Element<'a>) -> Result<Vec<Primitive<'a>>> {
        let Some(mesh) = geometry.find(&["mesh"]) else {
            self.scene.warnings.add(warning::geometry("splines and other geometry that is not a mesh are left out"));
            return Ok(Vec::new());
        };
        let shared = mesh.find(&["vertices"]).map_or(Ok(Vec::new()), |vertices| self.channels(vertices, &[]))?;
        let mut primitives = Vec::new();
        for element in mesh.children() {
            let is_empty = || element.attribute("count") == "0";
            match element.kind() {
                "triangles" | "polylist" | "polygons" | "tristrips" | "trifans" if !is_empty() => {
                    primitives.extend(self.primitive(element, &shared)?);
                }
                "lines" | "linestrips" if !is_empty() => self.scene.warnings.add(warning::lines()),
                _ => {}
            }
        }
        // MGCB makes up normals for the polygons before the last that have some, and a lit game needs them.
        let last_lit = primitives.iter().rposition(|primitive| !primitive.surface.vertices.normals.is_empty());
        for primitive in &mut primitives[..last_lit.unwrap_or(0)] {
            primitive.surface.vertices.normals.resize(primitive.points.len(), Vec3::Y);
        }
        Ok(primitives)
    }

    fn primitive(&mut self, element: Element<'a>, shared: &[Channel]) -> Result<Option<Primitive<'a>>> {
        if let Some(holed) = element.find(&["ph"]) {
            return Err(holed.unsupported("a polygon with holes").with_hint("export the mesh as triangles"));
        }
        let mut stride = 1;
        for input in element.all("input") {
            stride = stride.max(input.number("offset")?.unwrap_or(0).saturating_add(1));
        }
        let polygons = Polygons::of(element, stride)?;
        if polygons.corners.is_empty() {
            return Ok(None);
        }
        let channels = self.channels(element, shared)?;
        let Some(positions) = channels.first().filter(|first| first.semantic == Semantic::Position) else {
            return Err(element.error("there is no `POSITION` input"));
        };
        // A corner's least size is that of three channels.
        let size = Size { corners: polygons.corners.len().saturating_mul(channels.len().div_ceil(3)), surfaces: 1 };
        self.scene.reserve(size)?;

        let mut vertices = Vertices::default();
        for channel in &channels {
            let values = polygons.indices_at(channel.offset).map(|index| channel.source.vector(index, element));
            let values = values.collect::<Result<Vec<_>>>()?;
            let vectors = values.iter().map(|value| value.truncate());
            match channel.semantic {
                Semantic::Position => vertices.positions = vectors.collect(),
                Semantic::Normal => vertices.normals = vectors.collect(),
                Semantic::TextureCoordinates => {
                    vertices.texture_coordinates.push(vectors.map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect());
                }
                Semantic::Color => vertices.colors.push(values),
            }
        }
        let points: Vec<_> = polygons.indices_at(positions.offset).collect();
        let corners = (0..points.len() as u32).collect();
        let sets = channels.iter().filter(|channel| channel.semantic == Semantic::TextureCoordinates);
        Ok(Some(Primitive {
            symbol: element.attribute("material"),
            surface: Surface { vertices, corners, polygon_sizes: polygons.sizes, ..Surface::default() },
            points,
            sets: sets.map(|channel| channel.set).collect(),
            size,
        }))
    }

    /// The inputs that a vertex has a place for, in the order of their semantics and sets.
    /// A `VERTEX` input stands for all that are `shared`.
    fn channels(&mut self, element: Element<'a>, mut shared: &[Channel]) -> Result<Vec<Channel>> {
        let mut channels = Vec::new();
        for input in element.all("input") {
            let offset = input.number("offset")?.unwrap_or(0);
            let semantic = match input.attribute("semantic") {
                "POSITION" => Semantic::Position,
                "NORMAL" => Semantic::Normal,
                "TEXCOORD" => Semantic::TextureCoordinates,
                "COLOR" => Semantic::Color,
                "VERTEX" => {
                    let own = std::mem::take(&mut shared).iter().cloned();
                    channels.extend(own.map(|channel| Channel { offset, ..channel }));
                    continue;
                }
                "TANGENT" | "BINORMAL" | "TEXTANGENT" | "TEXBINORMAL" => {
                    self.scene.has_tangents = true;
                    continue;
                }
                other => {
                    self.scene.warnings.add(warning::channel(format!("the `{}` input is left out", clip(other))));
                    continue;
                }
            };
            let set = input.attribute("set").trim().parse().unwrap_or(0);
            channels.push(Channel { semantic, set, offset, source: self.sources.of(input, &self.ids)? });
        }
        channels.sort_by_key(|channel| (channel.semantic, channel.set));
        let mut kept = Vec::new();
        for alike in channels.chunk_by(|a, b| a.semantic == b.semantic) {
            let has_sets = matches!(alike[0].semantic, Semantic::TextureCoordinates | Semantic::Color);
            let limit = if has_sets { MAX_SETS } else { 1 };
            if alike.len() > limit && has_sets {
                self.scene.warnings.add(warning::too_many_sets());
            } else if alike.len() > limit {
                self.scene.warnings.add(warning::channel("only the first set of positions, and of normals, is read"));
            }
            kept.extend(alike.iter().take(limit).cloned());
        }
        Ok(kept)
    }
}

/// What the `p` elements of a primitive say.
struct Polygons {
    /// `stride` for each of the file's corners.
    indices: Vec<i32>,
    stride: usize,
    /// The file's corners for each polygon in turn. Strips and fans use one several times.
    corners: Vec<u32>,
    sizes: Vec<u32>,
}

impl Polygons {
    fn of(element: Element, stride: usize) -> Result<Self> {
        let (mut indices, mut corners, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        for list in element.all("p") {
            let first = (indices.len() / stride) as u32;
            indices.extend(list.integers()?);
            if !indices.len().is_multiple_of(stride) {
                return Err(list.error(format!("each corner needs {stride} indices, and some are left over")));
            }
            let end = (indices.len() / stride) as u32;
            let thirds = first + 2..end;
            match element.kind() {
                "trifans" => corners.extend(thirds.flat_map(|at| [first, at - 1, at])),
                "tristrips" => corners.extend(thirds.flat_map(|at| {
                    if (at - first).is_multiple_of(2) { [at - 2, at - 1, at] } else { [at - 1, at - 2, at] }
                })),
                _ => corners.extend(first..end),
            }
            if element.kind() == "polygons" {
                sizes.push(end - first);
            }
        }
        match element.kind() {
            "polygons" => {}
            "polylist" => sizes = element.require(&["vcount"])?.parsed(|word| word.parse().ok(), "a count")?,
            _ => sizes = vec![3; corners.len() / 3],
        }
        let needed = match (element.kind(), element.number("count")?) {
            ("triangles", Some(count)) => count as u64 * 3,
            _ => sizes.iter().map(|&size| u64::from(size)).sum(),
        };
        if needed != corners.len() as u64 {
            return Err(element.error(format!("{needed} corners are needed, and there are {}", corners.len())));
        }
        Ok(Self { indices, stride, corners, sizes })
    }

    /// Some exporters write -1 for a corner that has no value. As in MGCB, it gets the first.
    fn indices_at(&self, offset: usize) -> impl Iterator<Item = usize> {
        self.corners.iter().map(move |&corner| self.indices[corner as usize * self.stride + offset].max(0) as usize)
    }
}
