//! Terrain, which is shown as a mesh that is coloured by height.

use contentkiln::assets::Terrain;
use contentkiln::math::Vector3;

use crate::kind::{AssetFile, Facts, Mesh, MeshPart, Topology};
use crate::{AssetKind, Pipeline, Result};

/// A larger terrain is shown with only some of its rows and columns.
const MAX_SHOWN_CELLS: usize = 512;

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(TerrainKind);
}

struct TerrainKind;

impl AssetKind for TerrainKind {
    const NAME: &str = "terrain";
    type Asset = Terrain;
    type Preview = Mesh;

    fn facts(&self, terrain: &Terrain) -> Facts {
        Facts::new(format!("{} × {}", terrain.columns(), terrain.rows()))
            .with("columns", terrain.columns())
            .with("rows", terrain.rows())
            .with("spacing", terrain.spacing())
            .with("height_scale", terrain.height_scale())
    }

    fn preview(&self, terrain: Terrain, _: &AssetFile) -> Result<Mesh> {
        let (columns, rows) = (shown_lines(terrain.columns()), shown_lines(terrain.rows()));
        let mut positions = Vec::new();
        for &row in &rows {
            for &column in &columns {
                let sample = terrain.samples().get(row * terrain.columns() + column).copied().unwrap_or(0);
                let height = f32::from(sample) / f32::from(u16::MAX) * terrain.height_scale();
                positions.push(Vector3::new(column as f32 * terrain.spacing(), height, row as f32 * terrain.spacing()));
            }
        }
        let (width, mut indices) = (columns.len() as u32, Vec::new());
        for row in 0..rows.len() as u32 - 1 {
            for corner in row * width..(row + 1) * width - 1 {
                indices.extend([corner, corner + 1, corner + width, corner + 1, corner + width + 1, corner + width]);
            }
        }
        let ground = MeshPart { tint: None, ..MeshPart::new("ground", Topology::Triangles, positions, indices) };
        Ok(Mesh::from_iter([ground]))
    }
}

/// Evenly spaced rows or columns, with the first and the last.
fn shown_lines(count: usize) -> Vec<usize> {
    let last = count.saturating_sub(1);
    (0..last).step_by(last.div_ceil(MAX_SHOWN_CELLS).max(1)).chain([last]).collect()
}
