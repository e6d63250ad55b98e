//! Tilesets, and the numbers by which maps and templates refer to their tiles.

use std::collections::BTreeMap;

use contentkiln::assets::{MapPicture, Orientation, Tile, TileRef, TileStep, Tileset};
use contentkiln::math::{Point, Rectangle, Vector2};
use contentkiln_support::text::clip;

use super::Reader;
use super::node::{Node, with_root};
use crate::tile_data::{self, DIAGONAL, HORIZONTAL, THIRD_TURN, VERTICAL};
use crate::{Diagnostic, Result};

const TILESET: &str = "backgroundcolor class columns editorsettings fillmode firstgid grid image imageheight \
    imagewidth margin name objectalignment properties spacing terrains terraintypes tile tilecount tiledversion \
    tileheight tileoffset tilerendersize tiles tilewidth transformations transparentcolor type version wangsets";
const TILE: &str =
    "animation class height id image imageheight imagewidth objectgroup probability properties terrain type width x y";

const PIVOTS: &[(&str, Option<[f32; 2]>)] = &[
    ("unspecified", None),
    ("topleft", Some([0.0, 0.0])),
    ("top", Some([0.5, 0.0])),
    ("topright", Some([1.0, 0.0])),
    ("left", Some([0.0, 0.5])),
    ("center", Some([0.5, 0.5])),
    ("right", Some([1.0, 0.5])),
    ("bottomleft", Some([0.0, 1.0])),
    ("bottom", Some([0.5, 1.0])),
    ("bottomright", Some([1.0, 1.0])),
];

/// Tilesets by the number that one file gives their first tile.
pub(super) type Numbering = BTreeMap<u32, u16>;

impl Reader<'_, '_> {
    /// The tile with this number and these flags. 0 is none.
    pub(super) fn tile_numbered(&mut self, gid: u32, numbering: &Numbering, user: &Node) -> Option<TileRef> {
        let number = Some(tile_data::without_flags(gid)).filter(|&number| number != 0)?;
        let found = numbering.range(..=number).next_back().map(|(first, &tileset)| (tileset, number - first));
        let exists = |&(tileset, id): &(u16, u32)| self.out.map.tilesets[usize::from(tileset)].picture(id).is_some();
        let Some((tileset, id)) = found.filter(exists) else {
            let message = "tiles that are in none of the tilesets are left out".to_owned();
            self.out.context.warn_of_dropped(message, |it| {
                user.placed("gid", it.with_hint(format!("the first is number {number}")))
            });
            return None;
        };
        let [horizontal, vertical, diagonal, third] =
            [HORIZONTAL, VERTICAL, DIAGONAL, THIRD_TURN].map(|flag| gid & flag != 0);
        let (is_flipped_x, is_flipped_y, degrees) = match self.grid.orientation {
            Orientation::Hexagonal => (horizontal, vertical, 60 * u8::from(diagonal) + 120 * u8::from(third)),
            _ if diagonal => (vertical, !horizontal, 90),
            _ => (horizontal, vertical, 0),
        };
        Some(TileRef { tileset, id, is_flipped_x, is_flipped_y, degrees })
    }

    /// Adds a tileset that is inside `node`, or that it names. A file is read once.
    pub(super) fn listed_tileset(&mut self, node: &Node) -> Result<u16> {
        let file = self.file_named(node, "source")?;
        if let Some(&known) = file.as_ref().and_then(|file| self.tileset_files.get(file)) {
            return Ok(known);
        }
        // It is known before it is read, since its shapes may have a template that names it.
        let number = self.out.add_tileset(Tileset::default())?;
        self.out.map.tilesets[usize::from(number)] = match file {
            Some(file) => {
                self.tileset_files.insert(file.clone(), number);
                let text = self.out.context.read_text(&file)?;
                with_root(&text, &file, "tileset", |root| self.tileset(root, number))?
            }
            None => self.tileset(node, number)?,
        };
        Ok(number)
    }

    fn tileset(&mut self, node: &Node, number: u16) -> Result<Tileset> {
        self.expect(node, TILESET);
        let mut tileset = Tileset::default();
        (tileset.name, tileset.class) = (node.string("name")?, node.string("class")?);
        tileset.offset = node.child("tileoffset")?.map_or(Ok(Point::default()), |offset| offset.point())?;
        tileset.fills_cell = node.choice("tilerendersize", &[("tile", false), ("grid", true)])?;
        tileset.keeps_aspect = node.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?;
        tileset.properties = self.properties(node)?;
        self.pivots.extend(node.choice("objectalignment", PIVOTS)?.map(|pivot| (number, Vector2::from(pivot))));
        if let Some(picture) = self.picture_of(node)? {
            self.cut(&mut tileset, picture, node)?;
        }

        let nodes = node.list("tile", "tiles").map_err(|error| error.with_hint("save it with Tiled 1.2 or later"))?;
        let mut tiles = BTreeMap::new();
        for node in &nodes {
            let tile = self.tile(node)?;
            // Terrain and probabilities serve the editor's brushes, so most such tiles say nothing else.
            let mut plain = Tile::default();
            plain.id = tile.id;
            if tile != plain {
                tiles.insert(tile.id, tile);
            }
        }
        tileset.tiles = tiles.into_values().collect();
        let mut steps = tileset.tiles.iter().flat_map(|tile| &tile.animation);
        if let Some(step) = steps.find(|step| tileset.picture(step.id).is_none()) {
            let message = format!("an animation shows tile {}, which `{}` lacks", step.id, clip(&tileset.name));
            self.out.context.warn_of_dropped(message, |warning| node.here(warning));
        }
        Ok(tileset)
    }

    /// Counts the whole tiles in `picture`.
    fn cut(&mut self, tileset: &mut Tileset, picture: MapPicture, node: &Node) -> Result<()> {
        let size = Point::new(node.at_least("tilewidth", 1)?, node.at_least("tileheight", 1)?);
        let (margin, spacing) = (node.at_least("margin", 0)?, node.at_least("spacing", 0)?);
        let fitting = |length: i32, side: i32| {
            let [length, side, margin, spacing] = [length, side, margin, spacing].map(i32::cast_unsigned);
            tile_data::tiles_along(length, side, margin, spacing)
        };
        let (columns, rows) = (fitting(picture.source.width, size.x), fitting(picture.source.height, size.y));
        if let Some(saved) = node.optional::<u32>("columns")?.filter(|&saved| saved != columns && saved != 0) {
            let message = format!("the picture has {columns} columns of tiles, but had {saved} when this was saved");
            let warning = Diagnostic::warning(message).with_hint("open the map in Tiled, and let it adjust the tiles");
            self.out.context.report(node.placed("columns", warning.with_code("map-picture-resized")));
        }
        (tileset.texture, tileset.tile_size) = (Some(picture.texture), size);
        (tileset.columns, tileset.count, tileset.margin, tileset.spacing) = (columns, columns * rows, margin, spacing);
        Ok(())
    }

    fn tile(&mut self, node: &Node) -> Result<Tile> {
        self.expect(node, TILE);
        let mut tile = Tile::default();
        (tile.id, tile.class) = (node.or("id", 0)?, class_of(node)?.unwrap_or_default());
        tile.properties = self.properties(node)?;
        if let Some(MapPicture { texture, source: whole }) = self.picture_of(node)? {
            let (corner, width, height) =
                (node.point()?, node.or("width", whole.width)?, node.or("height", whole.height)?);
            let source = whole.intersection(&Rectangle::new(corner.x, corner.y, width, height));
            let source = source.ok_or_else(|| node.error("this tile is outside its picture"))?;
            tile.picture = Some(MapPicture { texture, source });
        }
        for frame in node.wrapped_list("frame", "animation")? {
            tile.animation.push(TileStep { id: frame.required("tileid")?, milliseconds: frame.required("duration")? });
        }
        if let Some(group) = node.child("objectgroup")? {
            self.expect(&group, "draworder id name object objects opacity type visible x y");
            tile.shapes = self.objects(&group, &Numbering::new())?;
        }
        Ok(tile)
    }
}

/// Of a tile or an object. Tiled 1.9 alone saved it as `class`.
pub(super) fn class_of(node: &Node) -> Result<Option<String>> {
    Ok(node.filled("type")?.or(node.filled("class")?).map(String::from))
}
