//! A map as Tiled's XML, by the conventions that Stardew Valley's modders and SMAPI share.
//!
//! In tBIN an animation belongs to a cell, and in Tiled to a tile. The game's maps play one tile in several ways, so a
//! sheet gets as many tilesets as its most varied tile needs. All but the first are marked as copies.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display};

use contentkiln::MemoryBudget;
use contentkiln_support::text::clip;

use super::model::{Cell, Layer, Map, Properties, Sheet, Tile, Value, split_tile_key};
use super::{BLEND_MODE, COPY_OF, TILE_DATA, turns};
use crate::{Diagnostic, Result, tile_data};

/// The interval and the frames of an animation, or `None` for standing still.
type Motion = Option<(u32, Vec<u32>)>;

fn motion_of(tile: &Tile) -> Motion {
    tile.interval.map(|interval| (interval, tile.frames.iter().map(|frame| frame.index).collect()))
}

/// The tilesets that a sheet becomes.
#[derive(Default)]
struct Tilesets {
    /// For each tile and each way in which it moves, the tileset that has it so.
    chosen: HashMap<(u32, Motion), usize>,
    /// The animations in each tileset.
    animations: Vec<BTreeMap<u32, (u32, Vec<u32>)>>,
    first_gid: u64,
    /// How many numbers each tileset takes.
    span: u64,
}

pub(super) fn write(map: &Map, mut budget: MemoryBudget) -> Result<String> {
    check_shapes(map)?;
    let tilesets = plan_tilesets(map)?;
    for layer in &map.layers {
        let [width, height] = layer.size.map(|side| side.max(1) as usize);
        budget.charge(width.saturating_mul(height).saturating_mul(size_of::<u32>()), "the map's cells")?;
    }
    for (sheet, tilesets) in map.sheets.iter().zip(&tilesets) {
        budget.charge(
            (3 * sheet.id.len() + sheet.image.len()).saturating_mul(tilesets.animations.len()),
            "the tilesets",
        )?;
    }
    Ok(Document { map, tilesets }.to_string())
}

fn check_shapes(map: &Map) -> Result<()> {
    let refuse = |what: String| Err(Diagnostic::error(format!("Tiled cannot hold {what}")));
    for Sheet { id, margin, spacing, .. } in &map.sheets {
        if margin[0] != margin[1] || spacing[0] != spacing[1] {
            return refuse(format!("the tile sheet `{}`, whose margins or spacings differ across and down", clip(id)));
        }
    }
    if map.layers.iter().any(|layer| layer.tile_size != map.layers[0].tile_size) {
        return refuse("layers whose tiles differ in size".into());
    }
    for Tile { frames, .. } in map.tiles() {
        if frames.iter().any(|frame| frame.sheet != frames[0].sheet) {
            return refuse("an animation with frames of several tile sheets".into());
        }
        if frames.iter().any(|frame| !frame.properties.is_empty() || frame.blend_mode != frames[0].blend_mode) {
            return refuse("an animation whose frames have properties or blend modes of their own".into());
        }
    }
    Ok(())
}

fn plan_tilesets(map: &Map) -> Result<Vec<Tilesets>> {
    let for_sheet = |sheet: &Sheet| {
        let described = sheet.properties.keys().filter_map(|key| Some(u64::from(split_tile_key(key)?.0) + 1));
        let span = described.fold(u64::from(sheet.size[0]) * u64::from(sheet.size[1]), u64::max).max(1);
        Tilesets { span, animations: vec![BTreeMap::new()], ..Tilesets::default() }
    };
    let mut all: Vec<_> = map.sheets.iter().map(for_sheet).collect();
    let mut motions_so_far = HashMap::<_, usize>::new();
    // Standing still comes first, so that the sheet's own tileset has that.
    let (still, animated): (Vec<_>, Vec<_>) = map.tiles().partition(|tile| tile.interval.is_none());
    for tile in still.into_iter().chain(animated) {
        let (sheet, index) = (tile.frames[0].sheet, tile.frames[0].index);
        let Tilesets { chosen, animations, span, .. } = &mut all[sheet];
        *span = tile.frames.iter().map(|frame| u64::from(frame.index) + 1).fold(*span, u64::max);
        chosen.entry((index, motion_of(tile))).or_insert_with(|| {
            let count = motions_so_far.entry((sheet, index)).or_default();
            let tileset = std::mem::replace(count, *count + 1);
            animations.resize_with(animations.len().max(tileset + 1), BTreeMap::new);
            animations[tileset].extend(motion_of(tile).map(|animation| (index, animation)));
            tileset
        });
    }
    let mut next_gid = 1;
    for tilesets in &mut all {
        tilesets.first_gid = next_gid;
        next_gid = tilesets.span.saturating_mul(tilesets.animations.len() as u64).saturating_add(next_gid);
    }
    if next_gid > u64::from(tile_data::without_flags(u32::MAX)) {
        return Err(Diagnostic::error("the tile sheets have more tiles than Tiled can number"));
    }
    Ok(all)
}

struct Document<'a> {
    map: &'a Map,
    tilesets: Vec<Tilesets>,
}

impl Display for Document<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { map, tilesets } = self;
        let [width, height] = map.size();
        let [tile_width, tile_height] = map.layers.first().map_or([16; 2], |layer| layer.tile_size);
        let (next_layer, next_object) =
            (2 * map.layers.len() + 1, map.tiles().filter(|tile| has_data(tile)).count() + 1);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        write!(out, r#"<map version="1.4" orientation="orthogonal" renderorder="right-down" width="{width}" "#)?;
        write!(out, r#"height="{height}" tilewidth="{tile_width}" tileheight="{tile_height}" infinite="0" "#)?;
        writeln!(out, r#"nextlayerid="{next_layer}" nextobjectid="{next_object}">"#)?;
        write_properties(out, " ", listed(&map.properties))?;
        for (sheet, tilesets) in map.sheets.iter().zip(tilesets) {
            (0..tilesets.animations.len()).try_for_each(|copy| write_tileset(out, sheet, tilesets, copy))?;
        }
        let mut objects = 0;
        for (index, layer) in map.layers.iter().enumerate() {
            self.write_tiles(out, layer, 2 * index + 1)?;
            write_tile_data(out, layer, 2 * index + 2, &mut objects)?;
        }
        writeln!(out, "</map>")
    }
}

impl Document<'_> {
    fn write_tiles(&self, out: &mut fmt::Formatter, layer: &Layer, id: usize) -> fmt::Result {
        let (name, [width, height], hidden) = (Escaped(&layer.id), layer.size, hidden(layer));
        writeln!(out, r#" <layer id="{id}" name="{name}" width="{width}" height="{height}"{hidden}>"#)?;
        write_properties(out, "  ", listed(&layer.properties))?;
        write!(out, r#"  <data encoding="csv">"#)?;
        for cell in (0..height).flat_map(|y| (0..width).map(move |x| Cell { x, y })) {
            let before = match cell {
                Cell { x: 0, y: 0 } => "\n",
                Cell { x: 0, .. } => ",\n",
                _ => ",",
            };
            write!(out, "{before}{}", layer.tiles.get(&cell).map_or(0, |tile| self.gid(tile)))?;
        }
        writeln!(out, "\n</data>\n </layer>")
    }

    fn gid(&self, tile: &Tile) -> u64 {
        let (Tilesets { chosen, first_gid, span, .. }, index) =
            (&self.tilesets[tile.frames[0].sheet], tile.frames[0].index);
        let number = first_gid + span * chosen[&(index, motion_of(tile))] as u64 + u64::from(index);
        number | u64::from(turns::flags_of(&tile.properties))
    }
}

fn write_tileset(out: &mut fmt::Formatter, sheet: &Sheet, tilesets: &Tilesets, copy: usize) -> fmt::Result {
    let name = if copy == 0 { sheet.id.clone() } else { format!("{} ({})", sheet.id, copy + 1) };
    let first_gid = tilesets.first_gid + tilesets.span * copy as u64;
    let ([columns, rows], [tile_width, tile_height]) = (sheet.size.map(u64::from), sheet.tile_size.map(u64::from));
    let (margin, spacing) = (u64::from(sheet.margin[0]), u64::from(sheet.spacing[0]));
    write!(out, r#" <tileset firstgid="{first_gid}" name="{}" tilewidth="{tile_width}" "#, Escaped(&name))?;
    write!(out, r#"tileheight="{tile_height}" spacing="{spacing}" margin="{margin}" "#)?;
    writeln!(out, r#"tilecount="{}" columns="{columns}">"#, columns * rows)?;

    let (original, animations) = (Value::Text(sheet.id.clone()), &tilesets.animations[copy]);
    let mut own = Vec::new();
    let mut tiles: BTreeMap<_, _> = animations.keys().map(|&index| (index, Vec::new())).collect();
    if copy > 0 {
        own.push((COPY_OF, &original));
    } else {
        for (key, value) in listed(&sheet.properties) {
            match split_tile_key(key) {
                Some((index, name)) => tiles.entry(index).or_default().push((name, value)),
                None => own.push((key, value)),
            }
        }
    }
    write_properties(out, "  ", own)?;

    let pixels = |tiles: u64, side: u64| (margin + tiles * (side + spacing)).saturating_sub(spacing);
    let (source, width, height) =
        (sheet.image.replace('\\', "/"), pixels(columns, tile_width), pixels(rows, tile_height));
    writeln!(out, r#"  <image source="{}" width="{width}" height="{height}"/>"#, Escaped(&source))?;
    for (index, properties) in tiles {
        writeln!(out, r#"  <tile id="{index}">"#)?;
        write_properties(out, "   ", properties)?;
        if let Some((interval, frames)) = animations.get(&index) {
            writeln!(out, "   <animation>")?;
            frames.iter().try_for_each(|id| writeln!(out, r#"    <frame tileid="{id}" duration="{interval}"/>"#))?;
            writeln!(out, "   </animation>")?;
        }
        writeln!(out, "  </tile>")?;
    }
    writeln!(out, " </tileset>")
}

fn has_data(tile: &Tile) -> bool {
    !turns::others(&tile.properties).is_empty() || tile.frames[0].blend_mode != 0
}

/// The properties of cells are on rectangles, in an object layer with the name of their own.
fn write_tile_data(out: &mut fmt::Formatter, layer: &Layer, id: usize, objects: &mut usize) -> fmt::Result {
    writeln!(out, r#" <objectgroup id="{id}" name="{}"{}>"#, Escaped(&layer.id), hidden(layer))?;
    let [width, height] = layer.tile_size.map(u64::from);
    for (cell, tile) in layer.tiles.iter().filter(|(_, tile)| has_data(tile)) {
        *objects += 1;
        let (x, y) = (u64::from(cell.x) * width, u64::from(cell.y) * height);
        writeln!(
            out,
            r#"  <object id="{objects}" name="{TILE_DATA}" x="{x}" y="{y}" width="{width}" height="{height}">"#
        )?;
        let (mut properties, blend_mode) =
            (turns::others(&tile.properties), Value::Int(tile.frames[0].blend_mode.into()));
        if tile.frames[0].blend_mode != 0 {
            properties.push((BLEND_MODE, &blend_mode));
        }
        write_properties(out, "   ", properties)?;
        writeln!(out, "  </object>")?;
    }
    writeln!(out, " </objectgroup>")
}

fn hidden(layer: &Layer) -> &'static str {
    if layer.visibility == 0 { r#" visible="0""# } else { "" }
}

fn listed(properties: &Properties) -> Vec<(&str, &Value)> {
    properties.iter().map(|(key, value)| (key.as_str(), value)).collect()
}

fn write_properties(out: &mut fmt::Formatter, indent: &str, properties: Vec<(&str, &Value)>) -> fmt::Result {
    if properties.is_empty() {
        return Ok(());
    }
    writeln!(out, "{indent}<properties>")?;
    for (name, value) in properties {
        let (kind, value): (_, &dyn Display) = match value {
            Value::Bool(value) => (r#" type="bool""#, value),
            Value::Int(value) => (r#" type="int""#, value),
            Value::Float(value) => (r#" type="float""#, value),
            Value::Text(value) => ("", &Escaped(value)),
        };
        writeln!(out, r#"{indent} <property name="{}"{kind} value="{value}"/>"#, Escaped(name))?;
    }
    writeln!(out, "{indent}</properties>")
}

/// Text as the value of an attribute.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '"' => out.write_str("&quot;"),
            ..' ' => write!(out, "&#{};", u32::from(character)),
            _ => write!(out, "{character}"),
        })
    }
}
