//! A map and its layers.

use std::path::PathBuf;

use contentkiln_support::text::clip;

use super::{Property, TILESET_IMPORTER, Writer, choice, with_root};
use crate::libraries::unloadable;
use crate::markup::Element;
use crate::{AssetRequest, Result, tile_data};

/// In the order of their numbers in a built map.
const LAYERS: [&str; 4] = ["imagelayer", "layer", "objectgroup", "group"];
const RENDER_ORDERS: [&str; 4] = ["right-down", "right-up", "left-down", "left-up"];
/// The bits of a tile's number that do not say how it is flipped. The library knows only three of the flags.
pub(super) const GID_BITS: u32 = !(tile_data::HORIZONTAL | tile_data::VERTICAL | tile_data::DIAGONAL);

pub(super) struct UsedTileset {
    pub(super) first_gid: i32,
    /// Unless it is inside the map.
    pub(super) file: Option<PathBuf>,
    /// Not known for a damaged file, whose own job reports that.
    tile_count: Option<i32>,
}

#[derive(Clone, Copy)]
struct Grid {
    width: u16,
    height: u16,
    render_order: &'static str,
}

impl Writer<'_, '_> {
    pub(super) fn map(&mut self, map: Element) -> Result<()> {
        let orientation = choice(map, "orientation", &["orthogonal", "isometric"])?;
        let order = choice(map, "renderorder", &RENDER_ORDERS)?;
        let (width, height): (u16, u16) = (map.or_default("width")?, map.or_default("height")?);
        let background = self.color(map, "backgroundcolor")?;
        self.class(map);
        self.out.put(i32::from(width)).put(i32::from(height));
        self.out.put(map.or_default::<i32>("tilewidth")?).put(map.or_default::<i32>("tileheight")?);
        self.out.put(&background[..]).put(order).put(orientation);
        self.properties(&Property::all_in(map));
        self.out.put_count(map.all("tileset").count());
        for tileset in map.all("tileset") {
            self.used_tileset(tileset)?;
        }
        self.layers(map, Grid { width, height, render_order: RENDER_ORDERS[usize::from(order)] })
    }

    fn used_tileset(&mut self, tileset: Element) -> Result<()> {
        let (first_gid, source) = (tileset.or_default::<i32>("firstgid")?, tileset.filled("source"));
        self.out.put(first_gid).put(source.is_some());
        let tile_count = |tileset: Element| tileset.or_default::<i32>("tilecount");
        let used = if let Some(source) = source {
            let request = AssetRequest::new(source).importer(TILESET_IMPORTER);
            self.reference(request, || tileset.attribute_location("source"))?;
            let tile_count =
                self.context.read_text(source).and_then(|text| with_root(&text, "tileset", tile_count)).ok();
            UsedTileset { first_gid, file: self.context.find(source), tile_count }
        } else {
            self.tileset(tileset)?;
            UsedTileset { first_gid, file: None, tile_count: Some(tile_count(tileset)?) }
        };
        self.tilesets.push(used);
        Ok(())
    }

    /// The library finds a tile's tileset by `tilecount`, even in a collection of images whose numbers have gaps.
    pub(super) fn has_tile(&self, gid: u32) -> bool {
        self.tilesets.iter().any(|tileset| {
            let local = i64::from(gid & GID_BITS) - i64::from(tileset.first_gid);
            local >= 0 && tileset.tile_count.is_none_or(|count| local < count.into())
        })
    }

    fn layers(&mut self, parent: Element, grid: Grid) -> Result<()> {
        let is_layer = |node: &Element| !matches!(node.kind(), "properties" | "tileset" | "editorsettings");
        self.out.put_count(parent.children().filter(is_layer).count());
        parent.children().filter(is_layer).try_for_each(|layer| self.layer(layer, grid))
    }

    fn layer(&mut self, layer: Element, grid: Grid) -> Result<()> {
        let tag = layer.kind();
        let Some(kind) = LAYERS.iter().position(|known| *known == tag) else {
            return Err(layer.error(format!("`<{}>` is not a known type of layer", clip(tag))).suggesting(tag, LAYERS));
        };
        let name = layer.attribute("name");
        if !self.layer_names.insert(name.to_owned()) {
            let message = format!("two layers are called `{}`, so the map would not load", clip(name));
            let hint = "rename one: MonoGame.Extended needs that even in different groups";
            return Err(unloadable(message).with_hint(hint).at(layer.location()));
        }
        let number = |name, default: f32| layer.optional(name).map(|number| number.unwrap_or(default));
        self.out.put(kind as u8).put(name);
        self.class(layer);
        self.out.put(layer.optional("visible")?.unwrap_or(true)).put(number("opacity", 1.0)?);
        self.out.put(number("offsetx", 0.0)?).put(number("offsety", 0.0)?);
        if self.is_4() {
            self.out.put(number("parallaxx", 1.0)?).put(number("parallaxy", 1.0)?);
        }
        self.properties(&Property::all_in(layer));
        match tag {
            "imagelayer" => {
                let missing = || layer.error("this layer has no image").with_hint("give it one, or remove it");
                self.texture(layer.find(&["image"]).ok_or_else(missing)?)?;
                self.out.put(number("x", 0.0)?).put(number("y", 0.0)?);
                Ok(())
            }
            "layer" => self.tile_layer(layer, grid),
            "objectgroup" => {
                let color = self.color(layer, "color")?;
                self.out.put(&color[..]).put(choice(layer, "draworder", &["topdown", "index"])?);
                self.out.put_count(layer.all("object").count());
                layer.all("object").try_for_each(|object| self.map_object(object))
            }
            _ => self.layers(layer, grid),
        }
    }

    fn tile_layer(&mut self, layer: Element, Grid { width, height, render_order }: Grid) -> Result<()> {
        let data = layer.find(&["data"]).ok_or_else(|| layer.error("this layer has no `<data>`"))?;
        if let Some(chunk) = data.find(&["chunk"]) {
            return Err(chunk
                .error("MonoGame.Extended has no infinite maps")
                .with_hint("switch Infinite off in the map's properties"));
        }
        if (layer.or_default("width")?, layer.or_default("height")?) != (width, height) {
            return Err(layer.error(format!("a layer must be as large as its map, which is {width} by {height}")));
        }
        let cells = usize::from(width) * usize::from(height);
        self.check_size(cells.saturating_mul(16), layer)?;
        if let Some(other) = data.filled("compression").filter(|method| !["gzip", "zlib"].contains(method)) {
            let message = format!("MonoGame.Extended has no compression `{}`", clip(other));
            let hint = "choose CSV, zlib or gzip as the tile layer format in the map's properties";
            return Err(data.attribute_error("compression", message).with_hint(hint));
        }
        let gids = tile_data::from_xml(data, data, cells)?;
        if let Some(stray) = gids.iter().find(|&&gid| gid != 0 && !self.has_tile(gid)) {
            let hint = format!("the first is number {}", stray & GID_BITS);
            let message = "tiles that are in none of the map's tilesets are not drawn".to_owned();
            self.context.warn_of_dropped(message, |it| it.with_hint(hint).at(layer.location()));
        }

        self.out.put(i32::from(width)).put(i32::from(height)).put_count(gids.iter().filter(|&&gid| gid != 0).count());
        for row in 0..height {
            let y = if render_order.ends_with("up") { height - 1 - row } else { row };
            for column in 0..width {
                // The library goes leftwards for `right-up` too.
                let x = if render_order == "right-down" { column } else { width - 1 - column };
                let gid = gids[usize::from(y) * usize::from(width) + usize::from(x)];
                if gid != 0 {
                    self.out.put(gid).put(x).put(y);
                }
            }
        }
        Ok(())
    }
}
