//! Tile maps, which unpack as game data.

use contentkiln::assets::{MapLayer, TileMap};

use crate::kind::{AssetFile, Facts, Scene2D, counted};
use crate::{AssetKind, Pipeline, Result};

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(TileMapKind);
}

struct TileMapKind;

impl AssetKind for TileMapKind {
    const NAME: &str = "tile-map";
    const CATEGORY: &str = "map";
    type Asset = TileMap;
    type Preview = Scene2D;

    fn facts(&self, map: &TileMap) -> Facts {
        let layers = || map.levels.iter().flat_map(|level| &level.layers);
        let total = |count: fn(&MapLayer) -> usize| layers().map(count).sum::<usize>();
        let caption = match &map.levels[..] {
            [level] => format!("{} × {}", level.bounds.width, level.bounds.height),
            levels => counted(levels.len(), "level", "levels"),
        };
        let orientation = layers().next().map(|layer| layer.grid.orientation).unwrap_or_default();
        Facts::new(caption)
            .with("orientation", format!("{orientation:?}"))
            .with("levels", map.levels.len())
            .with("layers", layers().count())
            .with("tilesets", map.tilesets.len())
            .with("tiles", total(|layer| layer.tiles.len()))
            .with("objects", total(|layer| layer.objects.len()))
    }

    fn references(&self, map: &TileMap) -> Vec<String> {
        map.textures.iter().map(|texture| texture.name().to_owned()).collect()
    }

    fn preview(&self, map: TileMap, _: &AssetFile) -> Result<Scene2D> {
        Ok(super::preview::scene(&map))
    }
}
