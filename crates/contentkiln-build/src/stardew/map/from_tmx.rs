//! A map from Tiled's XML. What tBIN cannot hold is refused, and what only helps in the editor is dropped.

use std::collections::{BTreeMap, HashMap};

use contentkiln::MemoryBudget;
use contentkiln_support::text::clip;

use super::model::{Cell, Frame, Layer, Map, Properties, Sheet, Tile, Value, tile_key};
use super::{BLEND_MODE, COPY_OF, TILE_DATA, turns};
use crate::markup::{self, Element, Value as _};
use crate::{Diagnostic, Result, tile_data};

/// What a frame or a property takes in memory, near enough.
const ITEM_SIZE: usize = 200;

/// Images are named as in the file, and nothing has an id or a description.
pub(super) fn read(text: &str, budget: MemoryBudget, warnings: &mut Vec<Diagnostic>) -> Result<Map> {
    let text = markup::without_doctype(text);
    let document = markup::parse(&text)?;
    let root = Element::root_of_kind(&document, "map")?;
    if root.given("orientation").is_some_and(|orientation| orientation != "orthogonal") {
        return Err(cannot_hold(root, format!("a map that is {}", clip(root.attribute("orientation")))));
    }
    if root.or_default("infinite")? {
        return Err(cannot_hold(root, "an infinite map").with_hint("turn Infinite off in the map's properties"));
    }
    let map = Map { properties: properties(root)?, ..Map::default() };
    let mut reader = Reader { map, tilesets: BTreeMap::new(), budget: budget.for_input(text.len()), warnings };
    reader.tilesets(root)?;

    // An object layer belongs to the tile layer of its name: the nearest before it, or else the first.
    let (mut groups, mut first, mut nearest) = (Vec::new(), HashMap::new(), HashMap::new());
    for child in root.children() {
        let name = child.attribute("name");
        match child.kind() {
            "layer" => {
                first.entry(name).or_insert(reader.map.layers.len());
                nearest.insert(name, reader.map.layers.len());
                reader.layer(child, tile_size(root)?)?;
            }
            "objectgroup" => groups.push((child, nearest.get(name).copied())),
            "imagelayer" => {
                return Err(cannot_hold(child, format!("the image layer `{}`", clip(name)))
                    .with_hint("make its picture a tileset, and paint that into a tile layer"));
            }
            "group" => {
                return Err(cannot_hold(child, format!("the group layer `{}`", clip(name))).with_hint("ungroup it"));
            }
            _ => {}
        }
    }
    for (group, nearest) in groups {
        let layer = nearest.or_else(|| first.get(group.attribute("name")).copied());
        group.all("object").try_for_each(|object| reader.object(object, layer))?;
    }
    Ok(reader.map)
}

fn cannot_hold(element: Element, what: impl AsRef<str>) -> Diagnostic {
    element.error(format!("a tBIN map cannot hold {}", what.as_ref())).with_code("unsupported")
}

/// A number that tBIN's 31 bits hold.
fn number(element: Element, name: &str) -> Result<u32> {
    let number = element.or_default::<i32>(name)?;
    number.try_into().map_err(|_| element.attribute_error(name, format!("`{name}` cannot be negative")))
}

fn tile_size(element: Element) -> Result<[u32; 2]> {
    match [number(element, "tilewidth")?, number(element, "tileheight")?] {
        [0, _] | [_, 0] => Err(element.error("`tilewidth` and `tileheight` must be at least 1")),
        size => Ok(size),
    }
}

fn properties(owner: Element) -> Result<Properties> {
    let read = |property: Element| {
        let name = property.attribute("name");
        // Tiled writes several lines as the element's text.
        let text = property.given("value").map_or_else(|| property.texts().collect(), str::to_owned);
        let value = match property.attribute("type") {
            "" | "string" | "color" | "file" => Ok(Value::Text(text)),
            "bool" => bool::read(name, &text.to_ascii_lowercase()).map(Value::Bool),
            "int" | "object" => i32::read(name, &text).map(Value::Int),
            "float" => f32::read(name, &text).map(Value::Float),
            other => {
                Err(cannot_hold(property, format!("the property `{}`, of the type `{}`", clip(name), clip(other))))
            }
        };
        Ok((name.to_owned(), value.map_err(|error| error.at(property.location()))?))
    };
    owner.items("properties", "property").into_iter().map(read).collect()
}

struct Tileset<'a> {
    element: Element<'a>,
    /// `None` if an earlier sheet has its name and another image, since tiles find their sheet by that.
    sheet: Option<usize>,
    animations: HashMap<u32, Vec<Element<'a>>>,
}

struct Reader<'a, 'w> {
    map: Map,
    /// By the number of their first tiles.
    tilesets: BTreeMap<u32, Tileset<'a>>,
    budget: MemoryBudget,
    warnings: &'w mut Vec<Diagnostic>,
}

impl<'a> Reader<'a, '_> {
    fn drop(&mut self, element: Element, message: String, hint: &str) {
        self.warnings.push(element.error(message).into_warning().with_code("pack-map-dropped").with_hint(hint));
    }

    fn tilesets(&mut self, root: Element<'a>) -> Result<()> {
        let (mut positions, mut copies) = (HashMap::new(), Vec::new());
        for element in root.all("tileset") {
            let own = properties(element)?;
            if let Some(Value::Text(original)) = own.get(COPY_OF) {
                copies.push((element, original.clone()));
                continue;
            }
            let position = self.map.sheets.len();
            self.map.sheets.push(sheet(element, own)?);
            let first = *positions.entry(element.attribute("name")).or_insert(position);
            let is_alike = self.map.sheets[first].image == self.map.sheets[position].image;
            self.tileset(element, is_alike.then_some(first))?;
        }
        for (element, original) in copies {
            let missing =
                || element.error(format!("there is no tileset `{}`, of which this is a copy", clip(&original)));
            self.tileset(element, Some(*positions.get(original.as_str()).ok_or_else(missing)?))?;
            if let Some(tile) = element.all("tile").find(|tile| tile.find(&["properties", "property"]).is_some()) {
                self.drop(
                    tile,
                    "the properties of a copied tileset's tiles are dropped".into(),
                    "set them in the original",
                );
            }
        }
        Ok(())
    }

    fn tileset(&mut self, element: Element<'a>, sheet: Option<usize>) -> Result<()> {
        let animations = element.all("tile").map(|tile| Ok((number(tile, "id")?, tile.items("animation", "frame"))));
        let animations = animations.collect::<Result<_>>()?;
        self.tilesets.insert(number(element, "firstgid")?, Tileset { element, sheet, animations });
        Ok(())
    }

    fn layer(&mut self, element: Element, tile_size: [u32; 2]) -> Result<()> {
        let (id, size) = (element.attribute("name"), [number(element, "width")?, number(element, "height")?]);
        let differs =
            |name, usual: f32| element.optional(name).map(|value: Option<f32>| value.unwrap_or(usual) != usual);
        if differs("offsetx", 0.0)? || differs("offsety", 0.0)? {
            return Err(cannot_hold(element, format!("the offset of the layer `{}`", clip(id)))
                .with_hint("set it to 0 in the layer's properties"));
        }
        if differs("opacity", 1.0)?
            || differs("parallaxx", 1.0)?
            || differs("parallaxy", 1.0)?
            || element.given("tintcolor").is_some()
        {
            let message = format!("the opacity, tint and parallax of the layer `{}` are dropped", clip(id));
            self.drop(element, message, "a tBIN map has none; reset them to see it as the game does");
        }

        let [width, height] = size.map(|side| side as usize);
        self.budget.charge(width.saturating_mul(height).saturating_mul(size_of::<u32>()), "the map's cells")?;
        let (data, mut tiles) = (element.require(&["data"])?, BTreeMap::new());
        for (position, gid) in tile_data::from_xml(data, data, width * height)?.into_iter().enumerate() {
            let cell = Cell { x: (position % width) as u32, y: (position / width) as u32 };
            let place = || format!("at {}, {} in the layer `{}`", cell.x, cell.y, clip(id));
            if tile_data::without_flags(gid) == 0 {
                continue;
            }
            let missing = || element.error(format!("no tileset has the tile {}", place()));
            let mut tile = self.tile(tile_data::without_flags(gid))?.ok_or_else(missing)?;
            tile.properties = turns::properties_of(gid);
            let items = tile.frames.len() + tile.properties.len();
            self.budget
                .charge(items * ITEM_SIZE + self.map.sheets[tile.frames[0].sheet].id.len(), "the map's tiles")?;
            tiles.insert(cell, tile);
        }
        let (visibility, properties) = (element.optional("visible")?.unwrap_or(true).into(), properties(element)?);
        self.map.layers.push(Layer {
            id: id.into(),
            visibility,
            size,
            tile_size,
            properties,
            tiles,
            ..Layer::default()
        });
        Ok(())
    }

    fn tile(&self, gid: u32) -> Result<Option<Tile>> {
        let Some((first_gid, tileset)) = self.tilesets.range(..=gid).next_back() else { return Ok(None) };
        let Some(sheet) = tileset.sheet else {
            let what = format!("two tilesets with the name `{}`", clip(tileset.element.attribute("name")));
            return Err(cannot_hold(tileset.element, what).with_hint("rename one"));
        };
        let frame = |index| Frame { sheet, index, blend_mode: 0, properties: Properties::new() };
        let mut tile = Tile { frames: Vec::new(), interval: None, properties: Properties::new() };
        for &step in tileset.animations.get(&(gid - first_gid)).into_iter().flatten() {
            let duration = number(step, "duration")?;
            if *tile.interval.get_or_insert(duration) != duration {
                return Err(cannot_hold(step, "an animation whose frames differ in duration")
                    .with_hint("repeat a frame to show it for longer"));
            }
            tile.frames.push(frame(number(step, "tileid")?));
        }
        if tile.frames.is_empty() {
            tile.frames.push(frame(gid - first_gid));
        }
        Ok(Some(tile))
    }

    /// Gives an object's properties to the tiles under it. Its place and size are rounded down to cells, as SMAPI does.
    fn object(&mut self, object: Element, layer: Option<usize>) -> Result<()> {
        let Some(layer) = layer.filter(|_| object.attribute("name") == TILE_DATA) else {
            let hint = "only objects named TileData count, in an object layer with the name of a tile layer";
            self.drop(object, "this object is dropped".into(), hint);
            return Ok(());
        };
        let mut own = properties(object)?;
        let is_empty = own.is_empty();
        let blend_mode = match own.shift_remove(BLEND_MODE) {
            None => None,
            Some(Value::Int(mode @ 0..=255)) => Some(mode as u8),
            Some(_) => return Err(object.error(format!("`{BLEND_MODE}` must be an integer: 0 blends, and 1 adds"))),
        };
        let text_length = |value: &Value| if let Value::Text(text) = value { text.len() } else { 0 };
        let own_size: usize = own.iter().map(|(key, value)| ITEM_SIZE + key.len() + text_length(value)).sum();

        let layer = &mut self.map.layers[layer];
        let covered = |axis: usize, start, length| -> Result<_> {
            let cells = |name| {
                Ok::<_, Diagnostic>((object.or_default::<f64>(name)? / f64::from(layer.tile_size[axis])).floor())
            };
            let within = |cell: f64| (cell as u32).min(layer.size[axis]);
            Ok(within(cells(start)?)..within(cells(start)? + cells(length)?))
        };
        let (columns, rows) = (covered(0, "x", "width")?, covered(1, "y", "height")?);
        self.budget.charge((columns.len() * rows.len()).saturating_mul(own_size + 1), "the properties of tiles")?;
        let mut is_used = false;
        for cell in rows.filter(|_| !columns.is_empty()).flat_map(|y| columns.clone().map(move |x| Cell { x, y })) {
            if let Some(tile) = layer.tiles.get_mut(&cell) {
                tile.properties.extend(own.clone());
                tile.frames.iter_mut().for_each(|frame| frame.blend_mode = blend_mode.unwrap_or(frame.blend_mode));
                is_used = true;
            }
        }
        if !is_used && !is_empty {
            let hint = "put a tile under it in the layer of the same name, and snap the object to the grid";
            self.drop(object, "this object covers no whole tile, so its properties are dropped".into(), hint);
        }
        Ok(())
    }
}

fn sheet(element: Element, mut own: Properties) -> Result<Sheet> {
    let id = element.attribute("name");
    if let Some(source) = element.given("source") {
        return Err(cannot_hold(element, format!("the external tileset `{}`", clip(source)))
            .with_hint("press Embed Tileset in Tiled's panel of tilesets"));
    }
    let Some(image) = element.find(&["image"]) else {
        return Err(cannot_hold(element, format!("the tileset `{}`, which is a collection of images", clip(id))));
    };
    if let Some(offset) = element.find(&["tileoffset"]) {
        return Err(cannot_hold(offset, format!("the drawing offset of the tileset `{}`", clip(id))));
    }
    for tile in element.all("tile") {
        let index = number(tile, "id")?;
        own.extend(properties(tile)?.into_iter().map(|(name, value)| (tile_key(index, &name), value)));
    }
    let (tile_size, margin, spacing) = (tile_size(element)?, number(element, "margin")?, number(element, "spacing")?);
    let fitting = |pixels, side| tile_data::tiles_along(pixels, side, margin, spacing);
    let columns = number(element, "columns")?;
    let size = match [number(image, "width")?, number(image, "height")?] {
        [0, _] | [_, 0] => [columns, number(element, "tilecount")?.checked_div(columns).unwrap_or(0)],
        [width, height] => [fitting(width, tile_size[0]), fitting(height, tile_size[1])],
    };
    Ok(Sheet {
        id: id.into(),
        description: String::new(),
        image: image.attribute("source").into(),
        size,
        tile_size,
        margin: [margin; 2],
        spacing: [spacing; 2],
        properties: own,
    })
}
