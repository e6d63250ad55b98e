//! Tile maps, from Tiled or LDtk.

mod builder;
mod kind;
mod ldtk;
mod preview;
mod tiled;

use contentkiln::assets::TileMap;

use crate::{Context, NoSettings, Pipeline, Processor, Result};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/tile-maps.md")]
struct Manual;

/// How deeply groups, classes and lists may nest, which leaves an unpacked map within the limit for data.
const MAX_DEPTH: usize = 64;

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_importer(tiled::TiledImporter).add_importer(ldtk::LdtkImporter).add_processor(TileMapProcessor);
}

/// The importers make the finished map, so that a processor of the game's own can take a `TileMap` too.
struct TileMapProcessor;

impl Processor for TileMapProcessor {
    const NAME: &str = "KilnTileMapProcessor";
    type Input = TileMap;
    type Settings = NoSettings;
    type Output = TileMap;

    fn process(&self, map: TileMap, _: &NoSettings, _: &mut Context) -> Result<TileMap> {
        Ok(map)
    }
}
