//! A map as the tree of values that `kiln diff` compares. In a `.tmx` file, one edit can renumber every object and tile.

use contentkiln::MemoryBudget;
use serde_json::{Map as Members, Value as Json, json};

use super::model::{Layer, Map, Properties, Sheet, Tile, Value};
use crate::Result;

/// What a cell's entry takes in memory, near enough, without the name of its sheet.
const ENTRY_SIZE: usize = 200;

pub(super) fn of(map: &Map, budget: MemoryBudget) -> Result<Json> {
    let sizes = map.tiles().flat_map(|tile| &tile.frames).map(|frame| ENTRY_SIZE + map.sheets[frame.sheet].id.len());
    budget.check(sizes.sum(), "the map's tiles")?;
    Ok(json!({
        "id": map.id,
        "description": map.description,
        "properties": properties(&map.properties),
        "sheet_order": Vec::from_iter(map.sheets.iter().map(|sheet| &sheet.id)),
        "sheets": by_id(map.sheets.iter().map(|it| (&it.id, sheet(it)))),
        "layer_order": Vec::from_iter(map.layers.iter().map(|layer| &layer.id)),
        "layers": by_id(map.layers.iter().map(|it| (&it.id, layer(it, &map.sheets)))),
    }))
}

/// Ids may repeat.
fn by_id<'a>(items: impl Iterator<Item = (&'a String, Json)>) -> Json {
    let mut members = Members::new();
    for (position, (id, item)) in items.enumerate() {
        members.insert(if members.contains_key(id) { format!("{id} #{position}") } else { id.clone() }, item);
    }
    members.into()
}

fn properties(properties: &Properties) -> Json {
    let plain = |value: &Value| match value {
        Value::Bool(value) => json!(value),
        Value::Int(value) => json!(value),
        Value::Float(value) => json!(value),
        Value::Text(value) => json!(value),
    };
    properties.iter().map(|(key, value)| (key, plain(value))).collect()
}

fn sheet(Sheet { description, image, size, tile_size, margin, spacing, properties: own, .. }: &Sheet) -> Json {
    json!({
        "description": description, "image": image, "size": size, "tile_size": tile_size, "margin": margin,
        "spacing": spacing, "properties": properties(own),
    })
}

fn layer(layer: &Layer, sheets: &[Sheet]) -> Json {
    let (mut tiles, mut tile_data) = (Members::new(), Members::new());
    for (cell, tile) in &layer.tiles {
        let place = format!("{},{}", cell.x, cell.y);
        if !tile.properties.is_empty() {
            tile_data.insert(place.clone(), properties(&tile.properties));
        }
        tiles.insert(place, describe(tile, sheets).into());
    }
    let mut outline = json!({
        "description": layer.description, "visible": layer.visibility != 0, "size": layer.size,
        "tile_size": layer.tile_size, "properties": properties(&layer.properties),
    });
    (outline["tiles"], outline["tile_data"]) = (tiles.into(), tile_data.into());
    outline
}

/// Such as `outdoors 4, outdoors 5, each for 250 ms`.
fn describe(tile: &Tile, sheets: &[Sheet]) -> String {
    let mut parts = Vec::new();
    for frame in &tile.frames {
        let mut part = format!("{} {}", sheets[frame.sheet].id, frame.index);
        if frame.blend_mode != 0 {
            part += &format!(" in blend mode {}", frame.blend_mode);
        }
        if !frame.properties.is_empty() {
            part += &format!(" with {}", properties(&frame.properties));
        }
        parts.push(part);
    }
    parts.extend(tile.interval.map(|interval| format!("each for {interval} ms")));
    parts.join(", ")
}
