//! Tilesets, of which LDtk may use any rectangle as a tile.

use std::collections::{BTreeMap, HashMap};

use contentkiln::assets::{MapPicture, MapProperty, PropertyValue, Tile, TileRef, Tileset};
use contentkiln::math::{Point, Rectangle};
use serde_json::value::RawValue;

use super::model::TilesetDefinition;
use super::{File, Reader};
use crate::{Diagnostic, Result};

/// A tileset that has a picture.
pub(super) struct Tiles {
    number: u16,
    picture: MapPicture,
    pub(super) side: i32,
    /// The ids of the rectangles that are not one cell of its grid.
    others: HashMap<Rectangle, u32>,
}

impl Reader<'_, '_> {
    pub(super) fn tileset(&mut self, definition: TilesetDefinition, project: File) -> Result<()> {
        let Some(written) = definition.rel_path else {
            self.tilesets.insert(definition.uid, None);
            return Ok(());
        };
        let file = self.file_named(written, project)?;
        let picture = self.out.picture(file, None)?;
        let [side, margin, spacing] = [definition.tile_grid_size.get(), definition.padding, definition.spacing];
        // LDtk counts a column or a row that is cut off too.
        let lines =
            |length: u32| length.saturating_sub(2 * u32::from(margin)).div_ceil(u32::from(side) + u32::from(spacing));

        let mut tileset = Tileset::default();
        (tileset.texture, tileset.tile_size) = (Some(picture.texture), Point::new(side.into(), side.into()));
        (tileset.margin, tileset.spacing) = (margin.into(), spacing.into());
        tileset.columns = lines(definition.px_wid.into());
        tileset.count = tileset.columns * lines(picture.source.height.cast_unsigned());
        tileset.tiles = self.described_tiles(&definition).map_err(|error| project.placed(written, error))?;
        tileset.name = definition.identifier;
        let tiles =
            Tiles { number: self.out.add_tileset(tileset)?, picture, side: side.into(), others: HashMap::new() };
        self.tilesets.insert(definition.uid, Some(tiles));
        Ok(())
    }

    fn described_tiles(&mut self, definition: &TilesetDefinition) -> Result<Vec<Tile>> {
        let text = |name: &str, text: &str| MapProperty::new(name, PropertyValue::Text(text.to_owned()));
        let mut tags = BTreeMap::<_, Vec<_>>::new();
        for tag in &definition.enum_tags {
            self.out.budget.charge(tag.tile_ids.len().saturating_mul(tag.enum_value_id.len()), "the tags")?;
            for &id in &tag.tile_ids {
                tags.entry(id).or_default().push(text("", &tag.enum_value_id));
            }
        }
        let data = definition.custom_data.iter().map(|custom| (custom.tile_id, text("data", &custom.data)));
        let tags = tags.into_iter().map(|(id, tags)| (id, MapProperty::new("tags", PropertyValue::List(tags))));
        let mut tiles = BTreeMap::<_, Tile>::new();
        for (id, property) in data.chain(tags) {
            let tile = tiles.entry(id).or_default();
            tile.id = id;
            tile.properties.0.push(property);
        }
        Ok(tiles.into_values().collect())
    }

    /// Fails if the project has no such tileset, and warns if that has no picture.
    pub(super) fn tiles_of(&mut self, uid: i64, user: &RawValue, file: File) -> Result<Option<&Tiles>> {
        let missing = || file.placed(user, Diagnostic::error(format!("the project has no tileset {uid}")));
        let tiles = self.tilesets.get(&uid).ok_or_else(missing)?;
        if tiles.is_none() {
            let message = "the tiles of a tileset that has no file, such as LDtk's own icons, are left out".to_owned();
            self.out.context.warn_of_dropped(message, |warning| file.placed(user, warning));
        }
        Ok(tiles.as_ref())
    }

    /// The tile that shows `wanted`, and the part of that which is inside the picture.
    pub(super) fn tile_showing(
        &mut self,
        uid: i64,
        wanted: Rectangle,
        user: &RawValue,
        file: File,
    ) -> Result<Option<(TileRef, Rectangle)>> {
        self.tiles_of(uid, user, file)?;
        let Some(Some(tiles)) = self.tilesets.get_mut(&uid) else { return Ok(None) };
        let Some(source) = tiles.picture.source.intersection(&wanted) else {
            let message = "tiles that are outside their tileset's picture are left out".to_owned();
            self.out.context.warn_of_dropped(message, |warning| file.placed(user, warning));
            return Ok(None);
        };
        let id = tiles.id_of(source, &mut self.out.map.tilesets[usize::from(tiles.number)]);
        Ok(Some((TileRef { tileset: tiles.number, id, ..TileRef::default() }, source)))
    }
}

impl Tiles {
    /// A rectangle that is not on the grid is added after the last tile.
    fn id_of(&mut self, source: Rectangle, tileset: &mut Tileset) -> u32 {
        let line = |at: i32| ((at - tileset.margin) / (self.side + tileset.spacing)).max(0).cast_unsigned();
        let on_grid = line(source.y).saturating_mul(tileset.columns).saturating_add(line(source.x));
        if tileset.picture(on_grid).is_some_and(|picture| picture.source == source) {
            return on_grid;
        }
        *self.others.entry(source).or_insert_with(|| {
            let mut tile = Tile::default();
            tile.id = tileset.tiles.last().map_or(0, |last| last.id.saturating_add(1)).max(tileset.count);
            tile.picture = Some(MapPicture { source, ..self.picture });
            tileset.tiles.push_mut(tile).id
        })
    }
}
