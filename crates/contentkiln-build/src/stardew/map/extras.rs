//! What a side file keeps of a map: all that Tiled has no place for, or would change. None of it matters to the game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::model::{Map, Properties, Value};
use crate::stardew::without_picture_extension;
use crate::unpack::EmbeddedBytes;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Extras {
    id: String,
    /// As the map spells them.
    pub(super) images: Vec<String>,
    /// By their owners, such as `layer Back`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    descriptions: BTreeMap<String, String>,
    /// The bytes other than 1 that say that a layer is visible.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    visibilities: BTreeMap<String, u8>,
    /// For properties that are not sorted, as Tiled's are, the place that each has when they are.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    orders: BTreeMap<String, Vec<usize>>,
    /// The whole map, only if its records are not those that xTile and Tiled write.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) irregular: Option<EmbeddedBytes>,
}

/// What has properties.
struct Owner<'a> {
    name: String,
    description: Option<&'a mut String>,
    properties: &'a mut Properties,
}

fn owners(map: &mut Map) -> Vec<Owner<'_>> {
    let mut owners =
        vec![Owner { name: "map".into(), description: Some(&mut map.description), properties: &mut map.properties }];
    for sheet in &mut map.sheets {
        let (description, properties) = (Some(&mut sheet.description), &mut sheet.properties);
        owners.push(Owner { name: format!("sheet {}", sheet.id), description, properties });
    }
    for (index, layer) in map.layers.iter_mut().enumerate() {
        let (description, properties) = (Some(&mut layer.description), &mut layer.properties);
        owners.push(Owner { name: format!("layer {}", layer.id), description, properties });
        for (cell, tile) in layer.tiles.iter_mut().filter(|(_, tile)| tile.properties.len() > 1) {
            let name = format!("tile {} {} {index}", cell.x, cell.y);
            owners.push(Owner { name, description: None, properties: &mut tile.properties });
        }
    }
    owners
}

impl Extras {
    pub(super) fn of(map: &mut Map) -> Self {
        let odd_layers = map.layers.iter().filter(|layer| layer.visibility > 1);
        let mut extras = Self {
            id: map.id.clone(),
            images: map.sheets.iter().map(|sheet| sheet.image.clone()).collect(),
            visibilities: odd_layers.map(|layer| (layer.id.clone(), layer.visibility)).collect(),
            ..Self::default()
        };
        for Owner { name, description, properties } in owners(map) {
            if !properties.keys().is_sorted() {
                let mut sorted: Vec<_> = properties.keys().collect();
                sorted.sort();
                let places = properties.keys().map(|key| sorted.partition_point(|other| *other < key));
                extras.orders.insert(name.clone(), places.collect());
            }
            if let Some(description) = description.filter(|description| !description.is_empty()) {
                extras.descriptions.insert(name, description.clone());
            }
        }
        extras
    }

    /// Takes the descriptions out of a map from StardewXnbHack, which has them as properties.
    pub(super) fn taken_from_foreign(map: &mut Map) -> Self {
        let mut extras = Self::default();
        for Owner { name, properties, .. } in owners(map).into_iter().filter(|owner| owner.description.is_some()) {
            if let Some(Value::Text(description)) = properties.shift_remove("@Description") {
                extras.descriptions.insert(name, description);
            }
        }
        extras
    }

    /// Completes a map from Tiled. In one that `is_built`, a new image becomes an asset's name.
    pub(super) fn restore(&self, map: &mut Map, is_built: bool) {
        map.id.clone_from(&self.id);
        let spellings: BTreeMap<_, _> = self.images.iter().map(|image| (image.replace('/', "\\"), image)).collect();
        for sheet in &mut map.sheets {
            let image = sheet.image.replace('/', "\\");
            let bare = without_picture_extension(&image).filter(|_| is_built).unwrap_or(&image);
            sheet.image =
                spellings.get(&image).or(spellings.get(bare)).map_or(bare, |spelling| spelling.as_str()).to_owned();
        }
        for layer in map.layers.iter_mut().filter(|layer| layer.visibility != 0) {
            layer.visibility = self.visibilities.get(&layer.id).map_or(1, |&byte| byte.max(1));
        }
        for Owner { name, description, properties } in owners(map) {
            if let (Some(description), Some(kept)) = (description, self.descriptions.get(&name)) {
                description.clone_from(kept);
            }
            properties.sort_keys();
            // After an edit the places are those of other keys, which does no harm while none is lost.
            let places = self.orders.get(&name).into_iter().flatten();
            let ordered: Properties = places
                .filter_map(|&place| properties.get_index(place))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect();
            if ordered.len() == properties.len() {
                *properties = ordered;
            }
        }
    }
}
