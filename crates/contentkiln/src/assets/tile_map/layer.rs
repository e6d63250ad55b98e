//! Layers, and the tiles and objects on them.

use std::collections::HashMap;

use super::{MapPicture, MapProperties, TileGrid, TileRef};
use crate::Content;
use crate::assets::untagged::{Untagged, untagged};
use crate::math::{Color, Point, Vector2};

/// What a layer holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[repr(u8)]
#[non_exhaustive]
pub enum LayerKind {
    /// Tiles, and for LDtk's IntGrid also values.
    #[default]
    Tiles,
    /// Tiled's objects, or LDtk's entities.
    Objects,
    /// One picture.
    Image,
    /// Nothing but other layers, which name it as their parent.
    Group,
}

/// One layer of a level. Its visibility, colour, offset and parallax include those of its groups.
#[derive(Clone, Debug, PartialEq, Content)]
#[non_exhaustive]
pub struct MapLayer {
    /// Its name.
    pub name: String,
    /// Tiled's class.
    pub class: String,
    /// What it holds.
    pub kind: LayerKind,
    /// The position of its group among the level's layers.
    pub parent: Option<u32>,
    /// Whether the editor showed it.
    pub is_visible: bool,
    /// Its tint, with its opacity in alpha. It is not premultiplied.
    pub color: Color,
    /// Added to where everything in it is drawn.
    pub offset: Vector2,
    /// How fast it scrolls: 1 is with the level, and 0 is not at all.
    pub parallax: Vector2,
    /// Its cells.
    pub grid: TileGrid,
    /// Its columns and rows. An infinite map's tiles are not bound by them.
    pub size: Point,
    /// From back to front.
    pub tiles: Vec<PlacedTile>,
    /// An IntGrid's numbers, row by row.
    pub values: Vec<i32>,
    /// From back to front.
    pub objects: Vec<MapObject>,
    /// An image layer's picture, whose top left corner is at the offset.
    pub picture: Option<MapPicture>,
    /// What that picture's size is multiplied by.
    pub picture_scale: Vector2,
    /// Whether it repeats to the left and right without end.
    pub repeats_x: bool,
    /// Whether it repeats upwards and downwards without end.
    pub repeats_y: bool,
    /// Tiled's properties, or the names of an IntGrid's numbers.
    pub properties: MapProperties,
}

/// A tile in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
#[content(value_type)]
pub struct PlacedTile {
    /// Its column and row.
    pub cell: Point,
    /// Which tile it is.
    pub tile: TileRef,
    /// The pixels that one of LDtk's rules has moved it to the right.
    pub shift_x: i16,
    /// The same downwards.
    pub shift_y: i16,
    /// 255 is opaque.
    pub alpha: u8,
}

/// The outline of a [`MapObject`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[repr(u8)]
#[non_exhaustive]
pub enum ObjectShape {
    /// A box of its size.
    #[default]
    Rectangle,
    /// An ellipse in that box.
    Ellipse,
    /// That box with round ends.
    Capsule,
    /// Its position alone.
    Point,
    /// A closed line through its points.
    Polygon,
    /// An open line through its points.
    Polyline,
    /// A box with text in it.
    Text,
}

/// One of Tiled's objects, with all that it inherits from its template and its tile, or one of LDtk's entities.
#[derive(Clone, Debug, PartialEq, Content)]
#[non_exhaustive]
pub struct MapObject {
    /// Tiled's number or LDtk's IID, as properties that refer to it have it.
    pub id: String,
    /// Tiled's name.
    pub name: String,
    /// Tiled's class, or the identifier of LDtk's entity.
    pub class: String,
    /// Its outline.
    pub shape: ObjectShape,
    /// Where its pivot is. [`TileGrid::project`] gives where that is drawn.
    pub position: Vector2,
    /// Its width and height.
    pub size: Vector2,
    /// The point of its box that is at its position: (0, 0) is the top left, and (1, 1) the bottom right.
    pub pivot: Vector2,
    /// Clockwise around its position, in radians.
    pub rotation: f32,
    /// Whether the editor showed it.
    pub is_visible: bool,
    /// 255 is opaque.
    pub alpha: u8,
    /// The corners of a polygon or polyline, from its position.
    pub points: Vec<Vector2>,
    /// The tile that it is drawn as.
    pub tile: Option<TileRef>,
    /// The size that this tile is drawn at, with the same pivot.
    pub tile_size: Vector2,
    /// What a text says.
    pub text: String,
    /// How a text differs from Tiled's default, under Tiled's names, such as `pixelsize`.
    pub text_style: MapProperties,
    /// Tiled's properties, or LDtk's fields.
    pub properties: MapProperties,
}

impl Default for MapLayer {
    fn default() -> Self {
        Self {
            name: String::new(),
            class: String::new(),
            kind: LayerKind::Tiles,
            parent: None,
            is_visible: true,
            color: Color::WHITE,
            offset: Vector2::ZERO,
            parallax: Vector2::ONE,
            grid: TileGrid::default(),
            size: Point::default(),
            tiles: Vec::new(),
            values: Vec::new(),
            objects: Vec::new(),
            picture: None,
            picture_scale: Vector2::ONE,
            repeats_x: false,
            repeats_y: false,
            properties: MapProperties::default(),
        }
    }
}

impl MapLayer {
    /// The topmost tile of each cell. Keep the result, since making it visits every tile.
    pub fn tiles_by_cell(&self) -> HashMap<Point, TileRef> {
        self.tiles.iter().map(|placed| (placed.cell, placed.tile)).collect()
    }

    /// An IntGrid's number in a cell. An empty cell has 0, and so has one outside the layer.
    pub fn value_at(&self, Point { x, y }: Point) -> i32 {
        if !(0..self.size.x).contains(&x) || y < 0 {
            return 0;
        }
        let index = usize::try_from(i64::from(y) * i64::from(self.size.x) + i64::from(x));
        index.ok().and_then(|index| self.values.get(index)).copied().unwrap_or(0)
    }
}

impl PlacedTile {
    /// An opaque tile that is not shifted.
    pub fn new(cell: Point, tile: TileRef) -> Self {
        Self { cell, tile, shift_x: 0, shift_y: 0, alpha: u8::MAX }
    }
}

impl Default for MapObject {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            class: String::new(),
            shape: ObjectShape::Rectangle,
            position: Vector2::ZERO,
            size: Vector2::ZERO,
            pivot: Vector2::ZERO,
            rotation: 0.0,
            is_visible: true,
            alpha: u8::MAX,
            points: Vec::new(),
            tile: None,
            tile_size: Vector2::ZERO,
            text: String::new(),
            text_style: MapProperties::default(),
            properties: MapProperties::default(),
        }
    }
}

untagged!(LayerKind, ObjectShape);
untagged!(PlacedTile { cell, tile, shift_x, shift_y, alpha });
untagged!(MapLayer {
    name,
    class,
    kind,
    parent,
    is_visible,
    color,
    offset,
    parallax,
    grid,
    size,
    tiles,
    values,
    objects,
    picture,
    picture_scale,
    repeats_x,
    repeats_y,
    properties,
});
untagged!(MapObject {
    id,
    name,
    class,
    shape,
    position,
    size,
    pivot,
    rotation,
    is_visible,
    alpha,
    points,
    tile,
    tile_size,
    text,
    text_style,
    properties,
});
