//! A level's layers, and its background picture.

use contentkiln::assets::{LayerKind, MapLayer, MapPicture, MapProperty, PlacedTile, PropertyValue, TileGrid, TileRef};
use contentkiln::math::{Point, Rectangle, Vector2};
use contentkiln_support::text::clip;
use serde_json::value::RawValue;

use super::model::{Layer, LayerType, Level, NamedValue, Tile};
use super::{File, Reader};
use crate::tile_map::builder::alpha;
use crate::{Diagnostic, Result, tile_data};

impl Reader<'_, '_> {
    pub(super) fn background(&mut self, level: &Level, file: File) -> Result<Option<MapLayer>> {
        let Some(written) = level.bg_rel_path else { return Ok(None) };
        let path = self.file_named(written, file)?;
        let (whole, mut layer) = (self.out.picture(path, None)?, MapLayer::default());
        (layer.name, layer.kind, layer.picture) = ("Background".to_owned(), LayerKind::Image, Some(whole));
        if level.bg_pos.as_deref() == Some("Repeat") {
            (layer.repeats_x, layer.repeats_y) = (true, true);
        } else if let Some(place) = &level.background_place {
            let crop = Rectangle::from(place.crop_rect.map(|pixels| pixels.round() as i32));
            layer.picture = whole.source.intersection(&crop).map(|source| MapPicture { source, ..whole });
            // The crop is rounded to whole pixels, which must cover the same area.
            let stretch = |exact: f32| exact / exact.round().max(1.0);
            layer.picture_scale =
                Vector2::from(place.scale) * Vector2::new(stretch(place.crop_rect[2]), stretch(place.crop_rect[3]));
            layer.offset = place.top_left_px.into();
        }
        Ok(Some(layer))
    }

    pub(super) fn layer(&mut self, raw: &RawValue, file: File) -> Result<MapLayer> {
        let source: Layer = file.json.parse(raw.get())?;
        let (side, mut layer) = (i32::from(source.grid_size.get()), MapLayer::default());
        (layer.name, layer.is_visible, layer.color.a) = (source.identifier, source.visible, alpha(source.opacity));
        layer.kind = if source.kind == LayerType::Entities { LayerKind::Objects } else { LayerKind::Tiles };
        layer.offset = Vector2::new(source.offset_x, source.offset_y);
        layer.grid = TileGrid::new(Point::new(side, side));
        layer.size = Point::new(source.columns.into(), source.rows.into());
        let pivot = self.apply_definition(source.layer_def_uid, &mut layer, raw, file)?;
        if source.kind == LayerType::IntGrid {
            let cells = usize::from(source.columns) * usize::from(source.rows);
            layer.values = tile_data::counted(source.int_grid_csv, cells).map_err(|error| file.placed(raw, error))?;
        }
        for tile in source.auto_layer_tiles.iter().chain(&source.grid_tiles) {
            let missing = || file.placed(raw, Diagnostic::error("this layer has tiles, but no tileset"));
            layer.tiles.extend(self.placed_tile(tile, source.tileset.ok_or_else(missing)?, side, pivot, raw, file)?);
        }
        for entity in source.entity_instances {
            layer.objects.push(self.entity(entity, raw, file)?);
        }
        Ok(layer)
    }

    /// Gives the point at which a tile and its cell meet.
    fn apply_definition(&mut self, uid: i64, layer: &mut MapLayer, raw: &RawValue, file: File) -> Result<[f32; 2]> {
        let missing = || file.placed(raw, Diagnostic::error("the project has no definition of this layer"));
        let definition = self.layers.get(&uid).ok_or_else(missing)?;
        layer.parallax = Vector2::ONE - Vector2::new(definition.parallax_factor_x, definition.parallax_factor_y);
        if definition.parallax_scaling && layer.parallax != Vector2::ONE {
            let message = format!("the parallax scaling of `{}` is left out", clip(&layer.name));
            self.out.context.warn_of_dropped(message, |warning| file.placed(raw, warning));
        }
        for NamedValue { value, identifier } in &definition.int_grid_values {
            if let Some(name) = identifier {
                self.out.budget.charge(size_of::<MapProperty>() + name.len(), "the layers")?;
                layer.properties.0.push(MapProperty::new(name, PropertyValue::Int(*value)));
            }
        }
        Ok([definition.tile_pivot_x, definition.tile_pivot_y].map(|share| share.clamp(0.0, 1.0)))
    }

    fn placed_tile(
        &mut self,
        tile: &Tile,
        tileset: i64,
        cell_side: i32,
        pivot: [f32; 2],
        layer: &RawValue,
        file: File,
    ) -> Result<Option<PlacedTile>> {
        let Some(side) = self.tiles_of(tileset, layer, file)?.map(|tiles| tiles.side) else { return Ok(None) };
        let wanted = Rectangle::new(tile.src[0], tile.src[1], side, side);
        let Some((found, source)) = self.tile_showing(tileset, wanted, layer, file)? else { return Ok(None) };
        let (is_flipped_x, is_flipped_y) = (tile.flips & 1 != 0, tile.flips & 2 != 0);
        // A rule may have moved it, so the nearest cell is its own.
        let [(column, right), (row, down)] = tile.px.map(|pixels| {
            let cell = pixels.saturating_add(cell_side / 2).div_euclid(cell_side);
            (cell, pixels.saturating_sub(cell.saturating_mul(cell_side)))
        });
        let mut placed = PlacedTile::new(Point::new(column, row), TileRef { is_flipped_x, is_flipped_y, ..found });
        let [left, top] = pivot.map(|share| (share * (cell_side - side) as f32).round() as i32);
        // In LDtk a tile hangs from its cell's top, and in a `TileMap` it stands on the bottom.
        (placed.shift_x, placed.shift_y) = ((left + right) as i16, (top + down + source.height - cell_side) as i16);
        placed.alpha = tile.opacity.map_or(u8::MAX, alpha);
        Ok(Some(placed))
    }
}
