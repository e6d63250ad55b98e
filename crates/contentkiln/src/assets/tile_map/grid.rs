//! Where the cells of each orientation are.

use super::to_vector;
use crate::Content;
use crate::assets::untagged::{Untagged, untagged};
use crate::math::{Point, Vector2};

/// The shape of a grid's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[repr(u8)]
#[non_exhaustive]
pub enum Orientation {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds, whose columns run down to the left and whose rows run down to the right.
    Isometric,
    /// Diamonds, with every other row or column shifted.
    Staggered,
    /// Hexagons, with every other row or column shifted.
    Hexagonal,
}

/// The cells of a layer. Positions here do not include the layer's offset.
///
/// ```
/// use contentkiln::assets::{Orientation, TileGrid};
/// use contentkiln::math::{Point, Vector2};
///
/// let mut grid = TileGrid::new(Point::new(64, 32));
/// grid.orientation = Orientation::Staggered;
/// assert_eq!(grid.cell_corner(Point::new(0, 1)), Vector2::new(32.0, 16.0));
/// assert_eq!(grid.cell_at(Vector2::new(62.0, 30.0)), Point::new(0, 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Content)]
#[content(value_type)]
#[non_exhaustive]
pub struct TileGrid {
    /// The shape of the cells.
    pub orientation: Orientation,
    /// Of the box around a cell.
    pub cell_size: Point,
    /// Of the sides that a hexagon shares with the others in its shifted row or column.
    pub side_length: i32,
    /// Whether columns are shifted downwards, and not rows to the right.
    pub staggers_columns: bool,
    /// Whether the even ones are shifted, and not the odd ones.
    pub staggers_even: bool,
    /// In an isometric grid, the X of the top corner of cell (0, 0).
    pub origin_x: f32,
}

impl Default for TileGrid {
    fn default() -> Self {
        Self::new(Point::new(1, 1))
    }
}

impl TileGrid {
    /// An orthogonal grid.
    pub fn new(cell_size: Point) -> Self {
        let (orientation, side_length, staggers_columns, staggers_even, origin_x) = Default::default();
        Self { orientation, cell_size, side_length, staggers_columns, staggers_even, origin_x }
    }

    /// The top left corner of the box around a cell.
    pub fn cell_corner(&self, cell: Point) -> Vector2 {
        let (size, Vector2 { x, y }) = (to_vector(self.cell_size), to_vector(cell));
        match self.orientation {
            Orientation::Orthogonal => Vector2::new(x, y) * size,
            Orientation::Isometric => Vector2::new(x - y - 1.0, x + y) * size / 2.0 + Vector2::new(self.origin_x, 0.0),
            Orientation::Staggered | Orientation::Hexagonal => {
                let (rows, cell) = (self.as_rows(), self.swapped(cell));
                self.swapped(Vector2::new(cell.x as f32 * rows.size.x + rows.shift(cell.y), cell.y as f32 * rows.step))
            }
        }
    }

    /// The cell that a position is in.
    pub fn cell_at(&self, position: Vector2) -> Point {
        let size = to_vector(self.cell_size);
        let floor = |x: f32, y: f32| Point::new(x.floor() as i32, y.floor() as i32);
        match self.orientation {
            Orientation::Orthogonal => floor(position.x / size.x, position.y / size.y),
            Orientation::Isometric => {
                let (across, down) = ((position.x - self.origin_x) / size.x, position.y / size.y);
                floor(down + across, down - across)
            }
            Orientation::Staggered | Orientation::Hexagonal => {
                self.swapped(self.as_rows().cell_at(self.swapped(position)))
            }
        }
    }

    /// Where an object's position is drawn. Only an isometric grid changes it, since there it is measured along the
    /// grid's axes, with a cell's height for each cell.
    pub fn project(&self, position: Vector2) -> Vector2 {
        if self.orientation != Orientation::Isometric {
            return position;
        }
        let (size, Vector2 { x, y }) = (to_vector(self.cell_size), position);
        Vector2::new((x - y) * size.x / size.y / 2.0 + self.origin_x, (x + y) / 2.0)
    }

    /// Shifted columns are shifted rows with X and Y swapped.
    fn swapped<T: Into<[N; 2]> + From<[N; 2]>, N>(&self, pair: T) -> T {
        let [x, y] = pair.into();
        T::from(if self.staggers_columns { [y, x] } else { [x, y] })
    }

    fn as_rows(&self) -> Rows {
        let size = self.swapped(to_vector(self.cell_size));
        Rows { size, step: (size.y + self.side_length as f32) / 2.0, staggers_even: self.staggers_even }
    }
}

/// Hexagons or diamonds that point upwards, with every other row shifted to the right.
struct Rows {
    size: Vector2,
    /// From the top of one row to the top of the next.
    step: f32,
    staggers_even: bool,
}

impl Rows {
    fn shift(&self, row: i32) -> f32 {
        if (row % 2 == 0) == self.staggers_even { self.size.x / 2.0 } else { 0.0 }
    }

    fn cell_at(&self, position: Vector2) -> Point {
        let columns_in = |row| (position.x - self.shift(row)) / self.size.x;
        let mut row = (position.y / self.step).floor() as i32;
        // Beside a cell's tip, the row above reaches down.
        let from_middle = (columns_in(row).rem_euclid(1.0) * 2.0 - 1.0).abs();
        if position.y - row as f32 * self.step < from_middle * (self.size.y - self.step) {
            row = row.saturating_sub(1);
        }
        Point::new(columns_in(row).floor() as i32, row)
    }
}

untagged!(Orientation);
untagged!(TileGrid { orientation, cell_size, side_length, staggers_columns, staggers_even, origin_x });
