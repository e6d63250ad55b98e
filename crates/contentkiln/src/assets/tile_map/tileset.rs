//! Tiles, and where their pixels are.

use std::time::Duration;

use super::{MapObject, MapProperties};
use crate::Content;
use crate::assets::sprite_sheet::looped_step;
use crate::assets::untagged::{Untagged, untagged};
use crate::math::{Point, Rectangle};

/// Tiles that are cut from one texture, or that each have a picture of their own.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[non_exhaustive]
pub struct Tileset {
    /// Its name.
    pub name: String,
    /// Tiled's class.
    pub class: String,
    /// The position in [`TileMap::textures`](super::TileMap::textures) of the one that is cut, row by row.
    pub texture: Option<u32>,
    /// The width and height of the tiles that are cut.
    pub tile_size: Point,
    /// How many are in a row.
    pub columns: u32,
    /// How many there are.
    pub count: u32,
    /// The pixels before the first row and column.
    pub margin: i32,
    /// The pixels between them.
    pub spacing: i32,
    /// Added to where a tile is drawn.
    pub offset: Point,
    /// Whether a tile is scaled to its cell. If not, it stands in the cell's bottom left corner.
    pub fills_cell: bool,
    /// Whether a tile that is scaled keeps its proportions.
    pub keeps_aspect: bool,
    /// The tiles that are more than a piece of the texture, in order of their ids.
    pub tiles: Vec<Tile>,
    /// Its own properties.
    pub properties: MapProperties,
}

/// What a tileset says about one of its tiles.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[non_exhaustive]
pub struct Tile {
    /// Its number in the tileset.
    pub id: u32,
    /// Tiled's class.
    pub class: String,
    /// Its pixels, unless they are cut from the tileset's texture.
    pub picture: Option<MapPicture>,
    /// The tiles that are shown in its place, again and again.
    pub animation: Vec<TileStep>,
    /// Its collision shapes, from its top left corner.
    pub shapes: Vec<MapObject>,
    /// Tiled's properties, or LDtk's `data` and `tags`.
    pub properties: MapProperties,
}

/// A tile that is shown for some time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(value_type)]
pub struct TileStep {
    /// Its number in the same tileset.
    pub id: u32,
    /// For how long.
    pub milliseconds: u32,
}

/// A part of one of a map's textures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(value_type)]
pub struct MapPicture {
    /// A position in [`TileMap::textures`](super::TileMap::textures).
    pub texture: u32,
    /// In its pixels.
    pub source: Rectangle,
}

/// A tile, and which way round it is. It is flipped first, and then turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Content)]
#[content(value_type)]
pub struct TileRef {
    /// A position in [`TileMap::tilesets`](super::TileMap::tilesets).
    pub tileset: u16,
    /// Its number in that tileset.
    pub id: u32,
    /// Whether left and right are swapped.
    pub is_flipped_x: bool,
    /// Whether top and bottom are swapped.
    pub is_flipped_y: bool,
    /// Clockwise: 0 or 90, or in a hexagonal map 0, 60, 120 or 180.
    pub degrees: u8,
}

impl Tileset {
    /// What it says about the tile `id`, if anything.
    pub fn tile(&self, id: u32) -> Option<&Tile> {
        self.tiles.binary_search_by_key(&id, |tile| tile.id).ok().map(|position| &self.tiles[position])
    }

    /// A tile's own pixels, or `None` if there is no such tile.
    pub fn picture(&self, id: u32) -> Option<MapPicture> {
        if let Some(own) = self.tile(id).and_then(|tile| tile.picture) {
            return Some(own);
        }
        let texture = self.texture.filter(|_| id < self.count)?;
        let edge = |index: u32, side: i32| {
            i32::try_from(index).ok()?.checked_mul(side.checked_add(self.spacing)?)?.checked_add(self.margin)
        };
        let Point { x: width, y: height } = self.tile_size;
        let (left, top) = (edge(id.checked_rem(self.columns)?, width)?, edge(id / self.columns, height)?);
        Some(MapPicture { texture, source: Rectangle::new(left, top, width, height) })
    }

    /// The pixels that a tile shows at `time`, which are another's if it is animated.
    pub fn picture_at(&self, id: u32, time: Duration) -> Option<MapPicture> {
        let step = self.tile(id).and_then(|tile| looped_step(&tile.animation, |step| step.milliseconds, time));
        self.picture(step.map_or(id, |step| step.id))
    }
}

untagged!(Tileset {
    name,
    class,
    texture,
    tile_size,
    columns,
    count,
    margin,
    spacing,
    offset,
    fills_cell,
    keeps_aspect,
    tiles,
    properties,
});
untagged!(Tile { id, class, picture, animation, shapes, properties });
untagged!(TileStep { id, milliseconds });
untagged!(MapPicture { texture, source });
untagged!(TileRef { tileset, id, is_flipped_x, is_flipped_y, degrees });
