//! Maps from Tiled and LDtk, in one form.

mod draw;
mod grid;
mod layer;
mod property;
mod tileset;

pub use draw::MapQuad;
pub use grid::{Orientation, TileGrid};
pub use layer::{LayerKind, MapLayer, MapObject, ObjectShape, PlacedTile};
pub use property::{MapProperties, MapProperty, PropertyValue};
pub use tileset::{MapPicture, Tile, TileRef, TileStep, Tileset};

use super::Texture2D;
use super::untagged::{Untagged, expect_version, untagged};
use crate::math::{Color, Point, Rectangle, Vector2};
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Error, External, Result};

const FORMAT_VERSION: u8 = 1;

/// A map from Tiled, or a project from LDtk. Lengths are in pixels, and Y runs downwards.
///
/// ```
/// use std::time::Duration;
///
/// use contentkiln::assets::{MapQuad, TileMap};
/// use contentkiln::math::Rectangle;
///
/// fn draw(map: &TileMap, view: Rectangle, time: Duration, mut draw_quad: impl FnMut(MapQuad)) {
///     for layer in map.levels[0].layers.iter().filter(|layer| layer.is_visible) {
///         map.quads(layer, view, time).for_each(&mut draw_quad);
///     }
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "ContentKiln.Maps.TileMap", assembly = "ContentKiln", layout)]
#[non_exhaustive]
pub struct TileMap {
    /// Every picture that it draws with. A content manager loads them along with it.
    pub textures: Vec<External<Texture2D>>,
    /// The tilesets of all levels.
    pub tilesets: Vec<Tileset>,
    /// Tiled's one map, or the levels of all of LDtk's worlds.
    pub levels: Vec<MapLevel>,
}

/// A stack of layers.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[non_exhaustive]
pub struct MapLevel {
    /// LDtk's identifier, or the name of Tiled's file.
    pub name: String,
    /// LDtk's IID.
    pub id: String,
    /// Tiled's class.
    pub class: String,
    /// The name of its world, if an LDtk project has several.
    pub world: String,
    /// Where it is in its world. Its layers do not include this.
    pub position: Point,
    /// Which of the world's storeys it is on.
    pub depth: i32,
    /// The ids of the levels that it touches.
    pub neighbors: Vec<String>,
    /// What its cells cover. For an infinite map, that is every chunk with a tile in it.
    pub bounds: Rectangle,
    /// The colour behind its layers.
    pub background: Color,
    /// When the view's centre is here, parallax shifts no layer.
    pub parallax_origin: Vector2,
    /// From back to front. A group comes just before its members.
    pub layers: Vec<MapLayer>,
    /// Tiled's properties, or LDtk's fields.
    pub properties: MapProperties,
}

impl TileMap {
    /// The level with this name or id.
    pub fn level(&self, name: &str) -> Option<&MapLevel> {
        self.levels.iter().find(|level| level.name == name || level.id == name)
    }

    /// A tile's class, properties, shapes and animation, if it has any.
    pub fn tile(&self, tile: TileRef) -> Option<&Tile> {
        self.tilesets.get(usize::from(tile.tileset))?.tile(tile.id)
    }

    /// Games index with these numbers, and divide by these sizes.
    fn check(&self) -> Result<()> {
        let below = |what: &str, number: u32, count: usize| match number as usize {
            number if number < count => Ok(()),
            _ => Err(Error::new(format!("the map refers to {what} {number}, which it does not have"))),
        };
        let texture = |number| below("texture", number, self.textures.len());
        for tileset in &self.tilesets {
            let own = tileset.tiles.iter().filter_map(|tile| tile.picture).map(|picture| picture.texture);
            own.chain(tileset.texture).try_for_each(texture)?;
            if !tileset.tiles.is_sorted_by(|one, next| one.id < next.id) {
                return Err(Error::new(format!("the tiles of `{}` are not in order of their ids", tileset.name)));
            }
        }
        for (position, layer) in self.levels.iter().flat_map(|level| level.layers.iter().enumerate()) {
            layer.picture.iter().try_for_each(|picture| texture(picture.texture))?;
            layer.parent.iter().try_for_each(|&parent| below("earlier layer", parent, position))?;
            let tiles = layer.tiles.iter().map(|placed| placed.tile);
            for tile in tiles.chain(layer.objects.iter().filter_map(|object| object.tile)) {
                below("tileset", tile.tileset.into(), self.tilesets.len())?;
            }
            if layer.grid.cell_size.x < 1 || layer.grid.cell_size.y < 1 {
                return Err(Error::new(format!("the cells of the layer `{}` have no size", layer.name)));
            }
        }
        Ok(())
    }
}

impl MapLevel {
    /// The first layer of this name.
    pub fn layer(&self, name: &str) -> Option<&MapLayer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The objects of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// How far parallax moves a layer while the middle of the screen shows `view_center`.
    pub fn parallax_shift(&self, layer: &MapLayer, view_center: Vector2) -> Vector2 {
        (view_center - self.parallax_origin) * (Vector2::ONE - layer.parallax)
    }
}

fn to_vector(point: Point) -> Vector2 {
    Vector2::new(point.x as f32, point.y as f32)
}

untagged!(TileMap { textures, tilesets, levels });
untagged!(MapLevel {
    name,
    id,
    class,
    world,
    position,
    depth,
    neighbors,
    bounds,
    background,
    parallax_origin,
    layers,
    properties,
});

impl Layout for TileMap {
    const READER: &str = "ContentKiln.Maps.TileMapReader, ContentKiln";

    fn write(&self, out: &mut Writer) -> Result<()> {
        self.check()?;
        out.write(&FORMAT_VERSION)?;
        self.store(out)
    }

    fn read(input: &mut Reader) -> Result<Self> {
        expect_version(input, "tile map", FORMAT_VERSION)?;
        let map = Self::load(input)?;
        map.check().map(|()| map)
    }
}
