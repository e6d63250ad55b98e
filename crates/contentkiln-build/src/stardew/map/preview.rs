//! A map as the viewer shows it: its layers, and an outline on each tile that has properties.

use std::collections::HashMap;

use contentkiln::math::{Color, Rectangle, Vector2};

use super::model::{Frame, Map, Sheet, Value};
use super::turns;
use crate::kind::{self, Layer, Outline, Scene2D, Sprite};
use crate::stardew::without_picture_extension;

pub(super) fn texture_of(sheet: &Sheet) -> String {
    without_picture_extension(&sheet.image).unwrap_or(&sheet.image).replace('\\', "/")
}

pub(super) fn scene(map: &Map) -> Scene2D {
    let textures: Vec<_> = map.sheets.iter().map(texture_of).collect();
    let area_of = |frame: &Frame| area(&map.sheets[frame.sheet], frame.index);
    let mut scene = Scene2D::new(Vector2::ONE, Vec::new());
    let mut animations = HashMap::new();
    let mut marks = Layer::new("Tile properties", Color::new(255, 209, 102, 255));
    for layer in &map.layers {
        let [width, height] = layer.tile_size.map(|side| side as f32);
        let corner = |x: u32, y: u32| Vector2::new(x as f32 * width, y as f32 * height);
        scene.size = scene.size.max(corner(layer.size[0], layer.size[1]));
        let mut shown = Layer::new(&layer.id, Color::WHITE);
        shown.is_hidden = layer.visibility == 0;
        for (cell, tile) in &layer.tiles {
            let (x, y, first) = (cell.x, cell.y, &tile.frames[0]);
            let mut sprite = Sprite::new(&textures[first.sheet], corner(x, y), corner(1, 1));
            let (is_mirrored, degrees) = turns::drawn(&tile.properties);
            (sprite.is_mirrored, sprite.rotation) = (is_mirrored, (degrees as f32).to_radians());
            sprite.source = Some(area_of(first));
            if let Some(interval) = tile.interval {
                let key: Vec<_> = tile.frames.iter().map(|frame| (frame.sheet, frame.index)).collect();
                sprite.animation = Some(*animations.entry((interval, key)).or_insert_with(|| {
                    let step =
                        |frame: &Frame| kind::Frame::new(&textures[frame.sheet], area_of(frame), interval.max(1));
                    scene.animations.push(tile.frames.iter().map(step).collect());
                    scene.animations.len() - 1
                }));
            }
            shown.sprites.push(sprite);
            let properties = turns::others(&tile.properties);
            if !properties.is_empty() {
                let corners = vec![corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)];
                marks.outlines.push(Outline::new(corners, describe(&properties)));
            }
        }
        scene.layers.push(shown);
    }
    scene.layers.push(marks);
    scene
}

/// Where a tile is in its sheet's picture.
fn area(sheet: &Sheet, index: u32) -> Rectangle {
    let place = [index % sheet.size[0].max(1), index / sheet.size[0].max(1)];
    let start = |axis: usize| {
        place[axis].saturating_mul(sheet.tile_size[axis] + sheet.spacing[axis]).saturating_add(sheet.margin[axis])
    };
    [start(0), start(1), sheet.tile_size[0], sheet.tile_size[1]].map(u32::cast_signed).into()
}

fn describe(properties: &[(&str, &Value)]) -> String {
    let lines = properties.iter().map(|(name, value)| match value {
        Value::Bool(value) => format!("{name}: {value}"),
        Value::Int(value) => format!("{name}: {value}"),
        Value::Float(value) => format!("{name}: {value}"),
        Value::Text(value) => format!("{name}: {value}"),
    });
    lines.collect::<Vec<_>>().join("; ")
}
