//! A map as xTile holds it.

use std::collections::BTreeMap;

use indexmap::IndexMap;

/// In the order of the file, which two that are equal need not share.
pub(super) type Properties = IndexMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Bool(bool),
    Int(i32),
    Float(f32),
    Text(String),
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Map {
    pub(super) id: String,
    pub(super) description: String,
    pub(super) properties: Properties,
    pub(super) sheets: Vec<Sheet>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Sheet {
    pub(super) id: String,
    pub(super) description: String,
    /// From the map's folder. In a built map it names an asset, and so has no extension.
    pub(super) image: String,
    /// Columns and rows.
    pub(super) size: [u32; 2],
    pub(super) tile_size: [u32; 2],
    pub(super) margin: [u32; 2],
    pub(super) spacing: [u32; 2],
    /// Also those of its tiles, under a [`tile_key`].
    pub(super) properties: Properties,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Layer {
    pub(super) id: String,
    /// Anything but 0 is visible. Some versions of Tiled wrote whatever was in memory.
    pub(super) visibility: u8,
    pub(super) description: String,
    pub(super) size: [u32; 2],
    pub(super) tile_size: [u32; 2],
    pub(super) properties: Properties,
    pub(super) tiles: BTreeMap<Cell, Tile>,
}

/// Cells sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub(super) y: u32,
    pub(super) x: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tile {
    /// Never empty. A tile that stands still has one.
    pub(super) frames: Vec<Frame>,
    /// The milliseconds of each frame, if it is animated.
    pub(super) interval: Option<u32>,
    pub(super) properties: Properties,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame {
    /// The position of its sheet in the map.
    pub(super) sheet: usize,
    pub(super) index: u32,
    /// 0 blends by alpha, and 1 adds.
    pub(super) blend_mode: u8,
    /// Empty in a tile that stands still.
    pub(super) properties: Properties,
}

impl Map {
    /// The columns and rows that hold every layer.
    pub(super) fn size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.layers.iter().map(|layer| layer.size[axis]).max().unwrap_or(0))
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.layers.iter().flat_map(|layer| layer.tiles.values())
    }
}

const TILE_KEY: &str = "@TileIndex@";

/// The key under which a sheet has a property of one of its tiles.
pub(super) fn tile_key(index: u32, name: &str) -> String {
    format!("{TILE_KEY}{index}@{name}")
}

/// The reverse of [`tile_key`].
pub(super) fn split_tile_key(key: &str) -> Option<(u32, &str)> {
    let (index, name) = key.strip_prefix(TILE_KEY)?.split_once('@')?;
    let index = index.parse().ok()?;
    (tile_key(index, name) == key).then_some((index, name))
}
