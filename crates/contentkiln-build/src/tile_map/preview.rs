//! A map as the viewer shows it. Worlds, and their storeys, are side by side.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};
use std::time::Duration;

use contentkiln::assets::{LayerKind, MapLayer, MapLevel, MapObject, MapQuad, ObjectShape, TileMap, TileRef, TileStep};
use contentkiln::math::{Color, Point, Rectangle, Vector2};
use indexmap::IndexMap;

use crate::kind::{Frame, Layer, Outline, Scene2D, Sprite};

const GAP: f32 = 64.0;
const MAX_REPEATS: usize = 10_000;
const COLORS: [u32; 4] = [0xFF6C_B2FF, 0xFFFF_D166, 0xFFFF_8A47, 0xFF6F_D08C];

pub(super) fn scene(map: &TileMap) -> Scene2D {
    let mut storeys = IndexMap::<_, Vec<_>>::new();
    for level in &map.levels {
        storeys.entry((&level.world, level.depth)).or_default().push(level);
    }
    let mut painter = Painter { map, scene: Scene2D::new(Vector2::ONE, Vec::new()), animations: HashMap::new() };
    let mut left = 0.0;
    for levels in storeys.values() {
        let corners = || levels.iter().flat_map(|level| corners_in_world(level));
        let [near, far] = [Vector2::min, Vector2::max].map(|pick| corners().reduce(pick).unwrap_or_default());
        let origin = Vector2::new(left, 0.0) - near;
        for level in levels {
            painter.level(level, origin + vector(level.position));
        }
        painter.scene.size = painter.scene.size.max(origin + far);
        left = painter.scene.size.x + GAP;
    }
    painter.scene.background = map.levels.first().map(|level| level.background).filter(|color| color.a > 0);
    painter.scene
}

fn corners_in_world(level: &MapLevel) -> [Vector2; 2] {
    let Rectangle { x, y, width, height } = level.bounds;
    let near = vector(level.position) + vector(Point::new(x, y));
    [near, near + vector(Point::new(width, height))]
}

struct Painter<'a> {
    map: &'a TileMap,
    scene: Scene2D,
    /// The position among the scene's of each tile's, by its tileset and id.
    animations: HashMap<(u16, u32), usize>,
}

impl Painter<'_> {
    fn level(&mut self, level: &MapLevel, origin: Vector2) {
        for layer in level.layers.iter().filter(|layer| layer.kind != LayerKind::Group) {
            let color = Color::from_argb(COLORS[self.scene.layers.len() % COLORS.len()]);
            let mut shown = Layer { is_hidden: !layer.is_visible, ..Layer::new(&layer.name, color) };
            let map = self.map;
            let mut add = |quad, tile| shown.sprites.push(self.sprite(quad, tile, origin));
            if layer.kind == LayerKind::Image {
                map.quads(layer, level.bounds, Duration::ZERO).take(MAX_REPEATS).for_each(|quad| add(quad, None));
            }
            for placed in &layer.tiles {
                if let Some(quad) = map.tile_quad(layer, placed, Duration::ZERO) {
                    add(quad, Some(placed.tile));
                }
            }
            for object in layer.objects.iter().filter(|object| object.is_visible) {
                match map.object_quad(layer, object, Duration::ZERO) {
                    Some(quad) => add(quad, object.tile),
                    None => shown.outlines.push(outline(object, layer, origin)),
                }
            }
            if layer.tiles.is_empty() {
                shown.outlines.extend(value_outlines(layer, origin));
            }
            self.scene.layers.push(shown);
        }
    }

    fn sprite(&mut self, quad: MapQuad, tile: Option<TileRef>, origin: Vector2) -> Sprite {
        let (source, scale) = (quad.picture.source, quad.scale);
        let size = Vector2::new(source.width as f32 * scale.x.abs(), source.height as f32 * scale.y.abs());
        let texture = self.map.textures[quad.picture.texture as usize].name();
        Sprite {
            source: Some(source),
            // Upside down is mirrored and turned by half.
            is_mirrored: (scale.x < 0.0) != (scale.y < 0.0),
            rotation: quad.rotation + if scale.y < 0.0 { PI } else { 0.0 },
            color: quad.color,
            animation: tile.and_then(|tile| self.animation(tile)),
            ..Sprite::new(texture, origin + quad.center - size / 2.0, size)
        }
    }

    fn animation(&mut self, tile: TileRef) -> Option<usize> {
        let steps = Some(&self.map.tile(tile)?.animation).filter(|steps| !steps.is_empty())?;
        let frame = |&TileStep { id, milliseconds }: &TileStep| {
            let picture = self.map.tilesets[usize::from(tile.tileset)].picture(id)?;
            Some(Frame::new(self.map.textures[picture.texture as usize].name(), picture.source, milliseconds))
        };
        Some(*self.animations.entry((tile.tileset, tile.id)).or_insert_with(|| {
            self.scene.animations.push(steps.iter().filter_map(frame).collect());
            self.scene.animations.len() - 1
        }))
    }
}

fn outline(object: &MapObject, layer: &MapLayer, origin: Vector2) -> Outline {
    let in_box = |share: Vector2| (share - object.pivot) * object.size;
    let circle = (0..24).map(|step| Vector2::from(<[f32; 2]>::from((step as f32 * TAU / 24.0).sin_cos())));
    let points: Vec<_> = match object.shape {
        ObjectShape::Polygon | ObjectShape::Polyline => object.points.clone(),
        _ if object.size == Vector2::ZERO => circle.map(|point| point * 3.0).collect(),
        ObjectShape::Ellipse => circle.map(|point| in_box((point + Vector2::ONE) / 2.0)).collect(),
        _ => BOX.map(in_box).to_vec(),
    };
    let (position, (sin, cos)) = (layer.grid.project(object.position), object.rotation.sin_cos());
    let placed = |point| {
        let Vector2 { x, y } = layer.grid.project(object.position + point) - position;
        origin + layer.offset + position + Vector2::new(x * cos - y * sin, x * sin + y * cos)
    };
    let words: Vec<_> = [&*object.name, &object.class, &object.text].into_iter().filter(|it| !it.is_empty()).collect();
    let outline = Outline::new(points.into_iter().map(placed).collect(), words.join(", "));
    Outline { is_open: object.shape == ObjectShape::Polyline, ..outline }
}

const BOX: [Vector2; 4] = [Vector2::ZERO, Vector2::new(1.0, 0.0), Vector2::ONE, Vector2::new(0.0, 1.0)];

/// A box for each run of equal numbers in a row of an IntGrid.
fn value_outlines(layer: &MapLayer, origin: Vector2) -> Vec<Outline> {
    let mut outlines = Vec::new();
    for (y, row) in (0..).zip(layer.values.chunks(layer.size.x.max(1) as usize)) {
        let mut x = 0;
        for run in row.chunk_by(i32::eq) {
            if run[0] != 0 {
                let corner = origin + layer.offset + layer.grid.cell_corner(Point::new(x, y));
                let size = vector(layer.grid.cell_size) * Vector2::new(run.len() as f32, 1.0);
                outlines.push(Outline::new(BOX.map(|share| corner + share * size).to_vec(), run[0].to_string()));
            }
            x += run.len() as i32;
        }
    }
    outlines
}

fn vector(Point { x, y }: Point) -> Vector2 {
    Vector2::new(x as f32, y as f32)
}
