//! What to draw for a layer, in terms that any renderer has.

use std::ops::Range;
use std::time::Duration;

use super::{MapLayer, MapObject, MapPicture, PlacedTile, TileMap, TileRef, to_vector};
use crate::math::{Color, Rectangle, Vector2};

/// A part of a texture, which is scaled and then turned around its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapQuad {
    /// The pixels.
    pub picture: MapPicture,
    /// Where their centre goes in the level.
    pub center: Vector2,
    /// Negative along an axis that is flipped.
    pub scale: Vector2,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// What the pixels are multiplied by. It is not premultiplied.
    pub color: Color,
}

impl MapQuad {
    /// Where the picture's top left, top right, bottom right and bottom left corners go.
    pub fn corners(&self) -> [Vector2; 4] {
        let half = size_of_picture(self.picture) * self.scale / 2.0;
        let sides = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        sides.map(|side| self.center + turned(half * Vector2::from(side), self.rotation))
    }

    fn may_touch(&self, view: Rectangle) -> bool {
        let reach = (size_of_picture(self.picture) * self.scale).length() / 2.0;
        let is_near = |center: f32, start: i32, length: i32| {
            center + reach >= start as f32 && center - reach <= start as f32 + length as f32
        };
        is_near(self.center.x, view.x, view.width) && is_near(self.center.y, view.y, view.height)
    }
}

impl TileMap {
    /// What a layer shows in and near `view` at `time`, from back to front: its picture, its tiles, and the tiles of
    /// its visible objects. Whether the layer itself is visible, and its parallax, are left to the caller.
    pub fn quads(&self, layer: &MapLayer, view: Rectangle, time: Duration) -> impl Iterator<Item = MapQuad> {
        let pictures = layer.picture.into_iter().flat_map(move |picture| repeated(picture, layer, view));
        let tiles = layer.tiles.iter().filter_map(move |placed| self.tile_quad(layer, placed, time));
        let objects = layer.objects.iter().filter(|object| object.is_visible);
        let objects = objects.filter_map(move |object| self.object_quad(layer, object, time));
        pictures.chain(tiles).chain(objects).filter(move |quad| quad.may_touch(view))
    }

    /// How one of a layer's tiles is drawn at `time`. `None` if its tileset has no such tile.
    pub fn tile_quad(&self, layer: &MapLayer, placed: &PlacedTile, time: Duration) -> Option<MapQuad> {
        let tileset = self.tilesets.get(usize::from(placed.tile.tileset))?;
        let cell_size = to_vector(layer.grid.cell_size);
        let size = if tileset.fills_cell { cell_size } else { size_of_picture(tileset.picture(placed.tile.id)?) };
        let shift = Vector2::new(placed.shift_x.into(), f32::from(placed.shift_y) + cell_size.y - size.y);
        let corner = layer.offset + layer.grid.cell_corner(placed.cell) + shift;
        self.quad_in_box(placed.tile, corner, size, faded(layer.color, placed.alpha), time)
    }

    /// How one of a layer's objects is drawn at `time`. `None` if it has no tile.
    pub fn object_quad(&self, layer: &MapLayer, object: &MapObject, time: Duration) -> Option<MapQuad> {
        let (size, color) = (object.tile_size, faded(layer.color, object.alpha));
        let quad = self.quad_in_box(object.tile?, -object.pivot * size, size, color, time)?;
        let center = layer.offset + layer.grid.project(object.position) + turned(quad.center, object.rotation);
        Some(MapQuad { center, rotation: quad.rotation + object.rotation, ..quad })
    }

    fn quad_in_box(
        &self,
        tile: TileRef,
        corner: Vector2,
        size: Vector2,
        color: Color,
        time: Duration,
    ) -> Option<MapQuad> {
        let tileset = self.tilesets.get(usize::from(tile.tileset))?;
        let picture = tileset.picture_at(tile.id, time)?;
        let own_size = size_of_picture(picture);
        let mut scale = Vector2::new(size.x / own_size.x, size.y / own_size.y);
        if tileset.keeps_aspect {
            scale = Vector2::ONE * scale.x.min(scale.y);
        }
        let mut center = corner + size / 2.0 + to_vector(tileset.offset) * scale;
        if tile.degrees == 90 {
            // On its side, it still stands in the box's bottom left corner.
            center += Vector2::ONE * (size.y - size.x) / 2.0;
        }
        let flips = [tile.is_flipped_x, tile.is_flipped_y].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
        let rotation = f32::from(tile.degrees).to_radians();
        Some(MapQuad { picture, center, scale: scale * Vector2::from(flips), rotation, color })
    }
}

/// An image layer's picture, as often as it takes to fill the view along the axes on which it repeats.
fn repeated(picture: MapPicture, layer: &MapLayer, view: Rectangle) -> impl Iterator<Item = MapQuad> {
    let (offset, scale, color) = (layer.offset, layer.picture_scale, layer.color);
    let size = size_of_picture(picture) * scale;
    let copies = |repeats: bool, from: f32, length: i32, side: f32| -> Range<i32> {
        if !repeats || side < 1.0 {
            return 0..1;
        }
        (from / side).floor() as i32..((from + length as f32) / side).ceil() as i32
    };
    let columns = copies(layer.repeats_x, view.x as f32 - offset.x, view.width, size.x);
    let rows = copies(layer.repeats_y, view.y as f32 - offset.y, view.height, size.y);
    let cells = rows.flat_map(move |row| columns.clone().map(move |column| Vector2::new(column as f32, row as f32)));
    cells.map(move |cell| MapQuad { picture, center: offset + cell * size + size / 2.0, scale, rotation: 0.0, color })
}

fn size_of_picture(MapPicture { source, .. }: MapPicture) -> Vector2 {
    Vector2::new(source.width as f32, source.height as f32)
}

fn turned(Vector2 { x, y }: Vector2, radians: f32) -> Vector2 {
    let (sin, cos) = radians.sin_cos();
    Vector2::new(x * cos - y * sin, x * sin + y * cos)
}

fn faded(color: Color, alpha: u8) -> Color {
    Color { a: (u16::from(color.a) * u16::from(alpha) / 255) as u8, ..color }
}
