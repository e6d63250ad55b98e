//! What a tBIN file can hold, but the game may not load or draw.

use std::collections::HashSet;
use std::path::Path;

use contentkiln_support::text::clip;

use super::model::{Map, Sheet, Tile};
use super::turns;
use crate::{Diagnostic, Result};

/// `old_images` are those that the map was unpacked with. Only SMAPI loads a map that is not built.
pub(super) fn for_game(
    map: &Map,
    old_images: &[String],
    is_built: bool,
    file: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let found = doubts(map, old_images, is_built).map_err(|error| error.in_file(file))?;
    warnings.extend(found.into_iter().map(|warning| warning.in_file(file)));
    Ok(())
}

fn doubts(map: &Map, old_images: &[String], is_built: bool) -> Result<Vec<Diagnostic>> {
    let old_images: HashSet<_> = old_images.iter().collect();
    let mut warnings = Vec::new();
    for sheet in map.sheets.iter().filter(|sheet| !old_images.contains(&sheet.image)) {
        warnings.extend(check_image(sheet)?);
    }
    let is_outside = |tile: &Tile| {
        tile.frames.iter().any(|frame| {
            let [columns, rows] = map.sheets[frame.sheet].size.map(u64::from);
            u64::from(frame.index) >= columns * rows
        })
    };
    if let Some(place) = first_place(map, is_outside) {
        let warning = doubt(format!("the tile {place} lies outside its tile sheet"));
        warnings.push(warning.with_hint("paint over it, or give the tileset a picture that has it"));
    }
    if let Some(place) = first_place(map, |tile| tile.interval == Some(0)) {
        let warning = doubt(format!("the frames of the tile {place} last no time"));
        warnings.push(warning.with_hint("give them a duration in Tiled's animation editor"));
    }
    if is_built && let Some(place) = first_place(map, |tile| turns::drawn(&tile.properties) != (false, 0)) {
        let message = format!("only SMAPI flips and rotates tiles, such as the one {place}");
        let hint = "for a game without it, draw them that way in their tile sheets";
        warnings.push(Diagnostic::warning(message).with_code("pack-needs-smapi").with_hint(hint));
    }
    Ok(warnings)
}

fn doubt(message: String) -> Diagnostic {
    Diagnostic::warning(message).with_code("pack-map-doubtful")
}

/// Tiled takes a picture from anywhere on the disk, and the game only from its own folder.
fn check_image(Sheet { id, image, .. }: &Sheet) -> Result<Option<Diagnostic>> {
    let hint = "put the picture beside the map, choose it there in the tileset's properties, and pack both";
    let message = |place| format!("the picture of the tileset `{}`, {}, is {place}", clip(id), clip(image));
    if image.starts_with(['/', '\\']) || image.contains(':') {
        return Err(Diagnostic::error(message("outside the game's folder")).with_hint(hint));
    }
    let warning = || doubt(message("outside the map's folder, where the game may not have it")).with_hint(hint);
    Ok(image.split(['/', '\\']).any(|part| part == "..").then(warning))
}

fn first_place(map: &Map, is_wanted: impl Fn(&Tile) -> bool) -> Option<String> {
    map.layers.iter().find_map(|layer| {
        let (cell, _) = layer.tiles.iter().find(|(_, tile)| is_wanted(tile))?;
        Some(format!("at {}, {} in the layer `{}`", cell.x, cell.y, clip(&layer.id)))
    })
}
