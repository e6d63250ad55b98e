//! Ground that is made from a heightmap.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use super::untagged::expect_version;
use crate::math::{BoundingBox, Vector2, Vector3};
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Error, Result};

const FORMAT_VERSION: u8 = 1;
/// One more vertex than this along each side is all that 16-bit indices reach.
const MAX_CHUNK_SIZE: u32 = 255;
/// The squares of steeper slopes overflow while a normal is worked out.
const MAX_SLOPE: f32 = 1e18;

/// A grid of heights, with the mesh that draws it and queries that agree with that mesh.
///
/// Columns run along +X and rows along +Z, from the origin. Only the samples are stored. Normals,
/// chunks and meshes are worked out from them on request, so they cannot disagree.
///
/// ```
/// use contentkiln::assets::Terrain;
///
/// let ramp = Terrain::new(2, vec![0, u16::MAX, 0, u16::MAX], 10.0, 4.0, 64)?;
/// assert_eq!(ramp.height_at(5.0, 2.0), Some(2.0));
/// for chunk in ramp.chunks() {
///     assert_eq!(chunk.bounds.max.y, 4.0);
///     assert_eq!(ramp.mesh(&chunk).indices.len(), 6);
/// }
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Content)]
#[content(name = "ContentKiln.Terrain", assembly = "ContentKiln", layout)]
pub struct Terrain {
    columns: u32,
    spacing: f32,
    height_scale: f32,
    chunk_size: u32,
    samples: Vec<u16>,
}

/// A square of a [`Terrain`] that is culled and drawn as one. Neighbours share their edge.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainChunk {
    /// The columns of its vertices.
    pub columns: RangeInclusive<usize>,
    /// The rows of its vertices.
    pub rows: RangeInclusive<usize>,
    /// The smallest box around it.
    pub bounds: BoundingBox,
}

/// The triangles of a [`TerrainChunk`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainMesh {
    /// Row by row.
    pub vertices: Vec<TerrainVertex>,
    /// Three for each triangle, clockwise seen from above, which is the front in XNA.
    pub indices: Vec<u16>,
}

/// A vertex laid out as XNA's `VertexPositionNormalTexture`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TerrainVertex {
    /// Where it is.
    pub position: Vector3,
    /// Points away from the ground, with length 1.
    pub normal: Vector3,
    /// Runs from 0 to 1 across the whole terrain.
    pub texture_coordinate: Vector2,
}

impl Terrain {
    /// Makes a terrain of `samples`, row by row, that are `spacing` apart. The largest possible
    /// sample is `height_scale` high, and a chunk has `chunk_size` cells along each side.
    pub fn new(columns: u32, samples: Vec<u16>, spacing: f32, height_scale: f32, chunk_size: u32) -> Result<Self> {
        let terrain = Self { columns, spacing, height_scale, chunk_size, samples };
        terrain.check().map(|()| terrain)
    }

    fn check(&self) -> Result<()> {
        let Self { columns, spacing, height_scale, chunk_size, .. } = *self;
        Err(Error::new(if columns < 2 || self.rows() < 2 {
            format!("a terrain needs at least 2 by 2 samples, not {columns} by {}", self.rows())
        } else if self.rows() * self.columns() != self.samples.len() {
            format!("{} samples do not fill rows of {columns}", self.samples.len())
        } else if !(spacing > 0.0 && spacing.is_finite()) {
            format!("the spacing must be above 0, not {spacing}")
        } else if !height_scale.is_finite() {
            format!("the height scale must be a finite number, not {height_scale}")
        } else if (height_scale / spacing).abs() > MAX_SLOPE
            || !(self.columns().max(self.rows()) as f32 * spacing).is_finite()
        {
            format!("a spacing of {spacing:e} with a height scale of {height_scale:e} overflows the mesh's numbers")
        } else if !(1..=MAX_CHUNK_SIZE).contains(&chunk_size) {
            format!("the chunk size must be 1 to {MAX_CHUNK_SIZE}, not {chunk_size}")
        } else {
            return Ok(());
        }))
    }

    /// How many samples there are along X.
    pub fn columns(&self) -> usize {
        self.columns as usize
    }

    /// How many samples there are along Z.
    pub fn rows(&self) -> usize {
        self.samples.len().checked_div(self.columns()).unwrap_or(0)
    }

    /// The distance between neighbouring samples.
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// The height of the largest possible sample.
    pub fn height_scale(&self) -> f32 {
        self.height_scale
    }

    /// The heightmap, row by row.
    pub fn samples(&self) -> &[u16] {
        &self.samples
    }

    /// The height of the mesh at a place, or `None` beyond its edge.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let corners = self.triangle_at(x, z)?;
        Some(corners.iter().map(|&(column, row, weight)| self.height(column, row) * weight).sum())
    }

    /// The normal that the mesh is shaded with at a place, or `None` beyond its edge.
    pub fn normal_at(&self, x: f32, z: f32) -> Option<Vector3> {
        let sum = self.triangle_at(x, z)?.iter().fold([0.0; 3], |[x, y, z], &(column, row, weight)| {
            let normal = self.normal(column, row);
            [x + normal.x * weight, y + normal.y * weight, z + normal.z * weight]
        });
        Some(unit(sum))
    }

    /// The chunks, row by row. Finding their bounds reads every sample, so keep them.
    pub fn chunks(&self) -> impl Iterator<Item = TerrainChunk> {
        let size = self.chunk_size.clamp(1, MAX_CHUNK_SIZE) as usize;
        let spans = move |count: usize| {
            let last = count.saturating_sub(1);
            (0..last).step_by(size).map(move |first| first..=last.min(first + size))
        };
        spans(self.rows())
            .flat_map(move |rows| spans(self.columns()).map(move |columns| self.chunk(columns, rows.clone())))
    }

    /// The vertices and triangles of a chunk.
    ///
    /// # Panics
    /// If the chunk is of another, larger terrain.
    pub fn mesh(&self, chunk: &TerrainChunk) -> TerrainMesh {
        let row_of_vertices = |row| chunk.columns.clone().map(move |column| self.vertex(column, row));
        let (width, depth) = (chunk.columns.clone().count(), chunk.rows.clone().count());
        let cells = (0..depth - 1).flat_map(|row| (0..width - 1).map(move |column| row * width + column));
        let triangles = |near: usize| [near, near + 1, near + width, near + 1, near + width + 1, near + width];
        TerrainMesh {
            vertices: chunk.rows.clone().flat_map(row_of_vertices).collect(),
            indices: cells.flat_map(triangles).map(|index| index as u16).collect(),
        }
    }

    fn chunk(&self, columns: RangeInclusive<usize>, rows: RangeInclusive<usize>) -> TerrainChunk {
        let samples = rows.clone().flat_map(|row| &self.samples[row * self.columns()..][columns.clone()]);
        let (low, high) = samples.fold((u16::MAX, 0), |(low, high), &sample| (low.min(sample), high.max(sample)));
        let (low, high) = (self.scaled(low), self.scaled(high));
        let bounds = BoundingBox {
            min: self.point(*columns.start(), low.min(high), *rows.start()),
            max: self.point(*columns.end(), low.max(high), *rows.end()),
        };
        TerrainChunk { columns, rows, bounds }
    }

    /// The column, row and weight of each corner of the triangle over a place.
    fn triangle_at(&self, x: f32, z: f32) -> Option<[(usize, usize, f32); 3]> {
        let cell = |distance: f32, count: usize| {
            let last_cell = count.checked_sub(2)?;
            let steps = f64::from(distance) / f64::from(self.spacing);
            let index = last_cell.min(steps as usize);
            let is_inside = (0.0..=(count - 1) as f32 * self.spacing).contains(&distance);
            is_inside.then_some((index, (steps - index as f64).min(1.0) as f32))
        };
        let ((column, across), (row, down)) = (cell(x, self.columns())?, cell(z, self.rows())?);
        Some(if across + down <= 1.0 {
            [(column, row, 1.0 - across - down), (column + 1, row, across), (column, row + 1, down)]
        } else {
            [(column + 1, row + 1, across + down - 1.0), (column + 1, row, 1.0 - down), (column, row + 1, 1.0 - across)]
        })
    }

    fn vertex(&self, column: usize, row: usize) -> TerrainVertex {
        let share = |index: usize, count: usize| index as f32 / (count - 1) as f32;
        TerrainVertex {
            position: self.point(column, self.height(column, row), row),
            normal: self.normal(column, row),
            texture_coordinate: Vector2::new(share(column, self.columns()), share(row, self.rows())),
        }
    }

    /// From the neighbours on both sides, in whichever chunk, so that no seam shows.
    fn normal(&self, column: usize, row: usize) -> Vector3 {
        let around = |index: usize, count: usize| (index.saturating_sub(1), (index + 1).min(count - 1));
        let ((left, right), (near, far)) = (around(column, self.columns()), around(row, self.rows()));
        let fall_x = (self.height(left, row) - self.height(right, row)) / ((right - left) as f32 * self.spacing);
        let fall_z = (self.height(column, near) - self.height(column, far)) / ((far - near) as f32 * self.spacing);
        unit([fall_x, 1.0, fall_z])
    }

    fn point(&self, column: usize, height: f32, row: usize) -> Vector3 {
        Vector3::new(column as f32 * self.spacing, height, row as f32 * self.spacing)
    }

    fn height(&self, column: usize, row: usize) -> f32 {
        self.scaled(self.samples[row * self.columns() + column])
    }

    fn scaled(&self, sample: u16) -> f32 {
        f32::from(sample) / f32::from(u16::MAX) * self.height_scale
    }
}

fn unit([x, y, z]: [f32; 3]) -> Vector3 {
    let length = (x * x + y * y + z * z).sqrt();
    Vector3::new(x / length, y / length, z / length)
}

impl Layout for Terrain {
    const READER: &str = "ContentKiln.TerrainReader, ContentKiln";

    fn write(&self, out: &mut Writer) -> Result<()> {
        self.check()?;
        out.write(&FORMAT_VERSION)?;
        out.write(&self.columns)?;
        out.write(&self.spacing)?;
        out.write(&self.height_scale)?;
        out.write(&self.chunk_size)?;
        out.write_raw(&self.samples)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        expect_version(input, "terrain", FORMAT_VERSION)?;
        let (columns, spacing, height_scale, chunk_size) = (input.read()?, input.read()?, input.read()?, input.read()?);
        Self::new(columns, input.read_raw()?, spacing, height_scale, chunk_size)
    }
}
