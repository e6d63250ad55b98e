//! Tiled's maps, in XML or JSON, with their tilesets and templates.

mod classes;
mod layer;
mod node;
mod object;
mod property;
mod tileset;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use contentkiln::assets::{MapLayer, MapLevel, MapObject, MapPicture, Orientation, TileGrid, TileMap};
use contentkiln::math::{Point, Rectangle, Vector2};
use contentkiln_support::text::clip;

use self::node::{Form, Node, with_root};
use self::tileset::Numbering;
use super::TileMapProcessor;
use super::builder::Builder;
use crate::{Context, Importer, Processor, Result, files};

const MAP: &str = "backgroundcolor class compressionlevel editorsettings height hexsidelength infinite layers \
    nextlayerid nextobjectid orientation parallaxoriginx parallaxoriginy properties renderorder staggeraxis \
    staggerindex tiledversion tileheight tilesets tilewidth type version width";

const ORIENTATIONS: &[(&str, Orientation)] = &[
    ("orthogonal", Orientation::Orthogonal),
    ("isometric", Orientation::Isometric),
    ("staggered", Orientation::Staggered),
    ("hexagonal", Orientation::Hexagonal),
];
const RENDER_ORDERS: &[(&str, [f32; 2])] =
    &[("right-down", [1.0, 1.0]), ("right-up", [1.0, -1.0]), ("left-down", [-1.0, 1.0]), ("left-up", [-1.0, -1.0])];

pub(super) struct TiledImporter;

impl Importer for TiledImporter {
    const NAME: &str = "KilnTiledImporter";
    const EXTENSIONS: &[&str] = &["tmj", "tmx"];
    const DEFAULT_PROCESSOR: &str = TileMapProcessor::NAME;
    type Output = TileMap;

    /// Translators' tools keep their memories in `.tmx` files too, often as UTF-16.
    fn recognises(&self, source: &Path) -> bool {
        let mut start = files::read_start(source, 512).unwrap_or_default();
        start.retain(|&byte| byte != 0);
        memchr::memmem::find(&start, b"<tmx").is_none()
    }

    fn import(&self, context: &mut Context) -> Result<TileMap> {
        let text = context.read_source_text()?;
        with_root(&text, context.source(), "map", |map| Reader::new(map, Builder::new(context, text.len()))?.map(map))
    }
}

struct Reader<'a, 'b> {
    out: Builder<'a, 'b>,
    grid: TileGrid,
    /// The way in which the tiles of a layer are drawn: 1 or -1 along each axis.
    draw_direction: Vector2,
    layers: Vec<MapLayer>,
    /// The cells at the corners of every chunk that has a tile.
    chunk_corners: Vec<Point>,
    tileset_files: HashMap<PathBuf, u16>,
    /// The pivot of the objects that show a tileset's tiles, if it sets one.
    pivots: HashMap<u16, Vector2>,
    templates: HashMap<PathBuf, MapObject>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(map: &Node, out: Builder<'a, 'b>) -> Result<Self> {
        let (grid, order) = (grid(map)?, map.choice("renderorder", RENDER_ORDERS)?);
        let draw_direction = if grid.orientation == Orientation::Orthogonal { order.into() } else { Vector2::ONE };
        let (layers, chunk_corners, tileset_files, pivots, templates) = Default::default();
        Ok(Self { out, grid, draw_direction, layers, chunk_corners, tileset_files, pivots, templates })
    }

    fn map(mut self, map: &Node) -> Result<TileMap> {
        self.expect_attributes(map, MAP);
        let numbering = self.numbering(map.list("tileset", "tilesets")?)?;
        let mut all = MapLayer::default();
        (all.grid, all.size) = (self.grid, Point::new(map.at_least("width", 0)?, map.at_least("height", 0)?));
        self.layers_in(map, &layer::Group { whole: &all, position: None, depth: 0, numbering: &numbering })?;

        let mut level = MapLevel::default();
        level.name = files::composed(&files::text_of(map.file.file_stem().unwrap_or_default())).into_owned();
        level.class = map.string("class")?;
        level.background = map.color("backgroundcolor")?.unwrap_or_default();
        level.parallax_origin = map.vector(["parallaxoriginx", "parallaxoriginy"], Vector2::ZERO)?;
        level.properties = self.properties(map)?;
        if !map.or("infinite", false)? {
            self.chunk_corners = vec![Point::default(), Point::new(all.size.x.max(1) - 1, all.size.y.max(1) - 1)];
        }
        level.bounds = bounds(&self.grid, &self.chunk_corners).unwrap_or_default();
        level.layers = std::mem::take(&mut self.layers);
        self.out.map.levels.push(level);
        self.add_class_defaults()?;
        Ok(self.out.map)
    }

    /// Warns of the attributes or members that are not among `known`, which are those that are kept or that matter
    /// only to the editor.
    fn expect_attributes(&mut self, node: &Node, known: &str) {
        for name in node.names().into_iter().filter(|&name| !known.split(' ').any(|own| own == name)) {
            self.out
                .context
                .warn_of_dropped(format!("`{}` is left out", clip(name)), |warning| node.placed(name, warning));
        }
    }

    /// The same for its child elements too.
    fn expect(&mut self, node: &Node, known: &str) {
        self.expect_attributes(node, known);
        let Form::Xml(element) = node.form else { return };
        for child in element.children().filter(|child| !known.split(' ').any(|own| child.is(own))) {
            self.out
                .context
                .warn_of_dropped(format!("`<{}>` is left out", clip(child.kind())), |it| node.element(child).here(it));
        }
    }

    /// The file that an attribute names, if it has that attribute.
    fn file_named(&mut self, node: &Node, name: &str) -> Result<Option<PathBuf>> {
        let Some(written) = node.filled(name)? else { return Ok(None) };
        self.out.find(node.file, &written).map(Some).map_err(|error| node.placed(name, error))
    }

    /// The picture of a tileset, a tile or a layer.
    fn picture_of(&mut self, owner: &Node) -> Result<Option<MapPicture>> {
        let element = if owner.is_json() { None } else { owner.child("image")? };
        let (node, source, key) = match &element {
            Some(image) if image.child("data")?.is_some() => {
                let error = image.error("a picture that is embedded in the file is not supported");
                return Err(error.with_code("unsupported").with_hint("save it as a file of its own"));
            }
            Some(image) => (image, "source", "trans"),
            None => (owner, "image", "transparentcolor"),
        };
        let key = node.color(key)?;
        self.file_named(node, source)?.map(|file| self.out.picture(file, key)).transpose()
    }

    /// The tilesets that a map or a template lists.
    fn numbering(&mut self, tilesets: Vec<Node>) -> Result<Numbering> {
        let mut numbering = Numbering::default();
        for node in tilesets {
            numbering.insert(node.required("firstgid")?, self.listed_tileset(&node)?);
        }
        Ok(numbering)
    }
}

fn grid(map: &Node) -> Result<TileGrid> {
    let mut grid = TileGrid::new(Point::new(map.at_least("tilewidth", 1)?, map.at_least("tileheight", 1)?));
    grid.orientation = map.choice("orientation", ORIENTATIONS)?;
    if grid.orientation == Orientation::Isometric {
        grid.origin_x = (i64::from(map.at_least("height", 0)?) * i64::from(grid.cell_size.x) / 2) as f32;
    } else if grid.orientation != Orientation::Orthogonal {
        grid.staggers_columns = map.choice("staggeraxis", &[("y", false), ("x", true)])?;
        grid.staggers_even = map.choice("staggerindex", &[("odd", false), ("even", true)])?;
        if grid.orientation == Orientation::Hexagonal {
            grid.side_length = map.at_least("hexsidelength", 0)?;
        }
        // Tiled drops a pixel where a cell's two halves would differ.
        let Point { x: width, y: height } = &mut grid.cell_size;
        let (across, along) = if grid.staggers_columns { (height, width) } else { (width, height) };
        *across = (*across - *across % 2).max(1);
        *along = (*along - (*along - grid.side_length) % 2).max(1);
    }
    Ok(grid)
}

/// The pixels of all columns and rows from the first of `cells` to the last.
fn bounds(grid: &TileGrid, cells: &[Point]) -> Option<Rectangle> {
    // The second row or column may be shifted further than the first and the last.
    let lines = |of: fn(&Point) -> i32| {
        let (first, last) = (cells.iter().map(of).min()?, cells.iter().map(of).max()?);
        Some([first, first.saturating_add(1).min(last), last])
    };
    let (columns, rows) = (lines(|cell| cell.x)?, lines(|cell| cell.y)?);
    let corners = rows.map(|y| columns.map(|x| grid.cell_corner(Point::new(x, y))));
    let [near, far] = [Vector2::min, Vector2::max].map(|pick| corners.into_iter().flatten().reduce(pick));
    let size = far? - near? + Vector2::new(grid.cell_size.x as f32, grid.cell_size.y as f32);
    Some([near?.x, near?.y, size.x, size.y].map(|pixels| pixels as i32).into())
}
