//! Models, terrain and vehicles as one kind of scene: the length of a JSON list of parts as a
//! little-endian `u32`, that list, and then the 32-bit numbers that the parts point into.

use std::collections::BTreeMap;

use contentkiln::Document;
use contentkiln::assets::{Material, Model, Terrain, VertexUsage};
use contentkiln::math::{Matrix, Vector3};
use contentkiln_pipeline::{Diagnostic, Result};
use contentkiln_rig::Vehicle;
use serde::Serialize;

use super::content::Content;

/// A larger terrain is shown with only some of its rows and columns.
const MOST_TERRAIN_CELLS: usize = 512;
/// Parts may share their vertices, so a small file can describe a huge scene.
const MOST_BYTES: usize = 256 << 20;

/// The first number and the count of some of a scene's numbers.
type Span = [usize; 2];

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    #[default]
    Triangles,
    Lines,
    Points,
}

#[derive(Default, Serialize)]
struct Part<'a> {
    /// Parts with the same name are shown and hidden together.
    group: &'a str,
    shape: Shape,
    /// `None` leaves it to the page.
    tint: Option<[f32; 3]>,
    texture: Option<&'a str>,
    positions: Span,
    indices: Span,
    normals: Option<Span>,
    coordinates: Option<Span>,
    colours: Option<Span>,
}

#[derive(Default)]
struct Scene<'a> {
    parts: Vec<Part<'a>>,
    numbers: Vec<u8>,
}

pub(super) fn of(content: &Content) -> Result<Vec<u8>> {
    let mut scene = Scene::default();
    match content {
        Content::Model(model) => scene.add_model(model)?,
        Content::Terrain(terrain) => scene.add_terrain(terrain),
        Content::Vehicle(vehicle) => scene.add_vehicle(vehicle),
        _ => return Err(Diagnostic::error("this asset has no shape")),
    }
    let mut parts = serde_json::to_vec(&scene.parts)?;
    parts.resize(parts.len().next_multiple_of(4), b' ');
    scene.numbers.splice(..0, (parts.len() as u32).to_le_bytes().into_iter().chain(parts));
    Ok(scene.numbers)
}

impl<'a> Scene<'a> {
    fn append(&mut self, numbers: impl Iterator<Item = [u8; 4]>) -> Span {
        let first = self.numbers.len() / 4;
        self.numbers.extend(numbers.flatten());
        [first, self.numbers.len() / 4 - first]
    }

    fn vectors<const N: usize>(&mut self, vectors: impl IntoIterator<Item = [f32; N]>) -> Span {
        self.append(vectors.into_iter().flatten().map(f32::to_le_bytes))
    }

    fn indices(&mut self, indices: impl IntoIterator<Item = usize>) -> Span {
        self.append(indices.into_iter().map(|index| (index as u32).to_le_bytes()))
    }

    fn add_model(&mut self, model: &'a Document<Model>) -> Result<()> {
        let bones = model.absolute_transforms();
        for (mesh, part) in model.meshes.iter().flat_map(|mesh| mesh.parts.iter().map(move |part| (mesh, part))) {
            if self.numbers.len() > MOST_BYTES {
                let limit = MOST_BYTES >> 20;
                return Err(Diagnostic::error(format!(
                    "the model is too large to show: its triangles take over {limit} MiB"
                )));
            }
            let geometry = model.geometry(mesh, part)?;
            let bone = bones.get(mesh.bone as usize).unwrap_or(&Matrix::IDENTITY);
            let turn = bone.inverse().unwrap_or(Matrix::IDENTITY).transpose();
            let material = part.material.and_then(|material| model.objects.get(material));
            let part = Part {
                group: mesh.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("mesh"),
                shape: Shape::Triangles,
                tint: Some(material.map_or(Vector3::ONE, |material| material.tint().0).into()),
                texture: material.and_then(Material::texture).map(|texture| texture.name()),
                positions: self.vectors::<3>(geometry.positions().iter().map(|&at| bone.transform_point(at).into())),
                indices: self.indices(geometry.indices().iter().map(|&index| index as usize)),
                normals: geometry
                    .normals()
                    .map(|normals| self.vectors::<3>(normals.iter().map(|&it| turn.transform_direction(it).into()))),
                coordinates: geometry
                    .channel(VertexUsage::TextureCoordinate, 0)
                    .map(|all| self.vectors(all.map(|[u, v, ..]| [u, v]))),
                colours: geometry
                    .channel(VertexUsage::Color, 0)
                    .map(|all| self.vectors(all.map(|[red, green, blue, _]| [red, green, blue]))),
            };
            self.parts.push(part);
        }
        Ok(())
    }

    fn add_terrain(&mut self, terrain: &Terrain) {
        let kept = |count: usize| -> Vec<usize> {
            let last = count.saturating_sub(1);
            (0..last).step_by(last.div_ceil(MOST_TERRAIN_CELLS).max(1)).chain([last]).collect()
        };
        let (columns, rows) = (kept(terrain.columns()), kept(terrain.rows()));
        let points = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (column, row)));
        let positions = points.map(|(column, row)| {
            let sample = terrain.samples().get(row * terrain.columns() + column).copied().unwrap_or(0);
            let height = f32::from(sample) / f32::from(u16::MAX) * terrain.height_scale();
            [column as f32 * terrain.spacing(), height, row as f32 * terrain.spacing()]
        });
        let width = columns.len();
        let cells = (0..rows.len() - 1).flat_map(|row| (0..width - 1).map(move |column| row * width + column));
        let corners = cells.flat_map(|at| [at, at + 1, at + width, at + 1, at + width + 1, at + width]);
        let (positions, indices) = (self.vectors(positions), self.indices(corners));
        self.parts.push(Part { group: "ground", positions, indices, ..Part::default() });
    }

    fn add_vehicle(&mut self, vehicle: &Vehicle) {
        let rig = vehicle.rig();
        let positions = self.vectors::<3>(rig.nodes.iter().map(|node| node.position.into()));
        let mut beams: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        rig.beams.iter().for_each(|beam| beams.entry(beam.keyword).or_default().extend(beam.nodes));
        let lines = beams.into_iter().map(|(keyword, ends)| (keyword, Shape::Lines, ends));
        let others = [
            ("nodes", Shape::Points, (0..rig.nodes.len()).collect()),
            ("cab", Shape::Triangles, rig.triangles.concat()),
        ];
        for (group, shape, indices) in lines.chain(others).filter(|(.., indices)| !indices.is_empty()) {
            let indices = self.indices(indices);
            self.parts.push(Part { group, shape, positions, indices, ..Part::default() });
        }
    }
}
