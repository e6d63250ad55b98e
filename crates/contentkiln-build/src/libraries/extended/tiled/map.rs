//! A map and its layers.

use std::path::PathBuf;

use contentkiln_support::text::clip;
use roxmltree::Node;

use super::{Property, TILESET_IMPORTER, Writer, tile_data, with_root, xml};
use crate::libraries::unloadable;
use crate::{AssetRequest, Result, markup};

/// In the order of their numbers in a built map.
const LAYERS: [&str; 4] = ["imagelayer", "layer", "objectgroup", "group"];
const RENDER_ORDERS: [&str; 4] = ["right-down", "right-up", "left-down", "left-up"];
/// The bits of a tile's number that do not say how it is flipped.
pub(super) const GID_BITS: u32 = 0x1FFF_FFFF;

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
    pub(super) fn map(&mut self, map: Node) -> Result<()> {
        let orientation = xml::choice(map, "orientation", &["orthogonal", "isometric"])?;
        let order = xml::choice(map, "renderorder", &RENDER_ORDERS)?;
        let (width, height): (u16, u16) = (xml::or_default(map, "width")?, xml::or_default(map, "height")?);
        let background = self.color(map, "backgroundcolor")?;
        self.class(map);
        self.out.put(i32::from(width)).put(i32::from(height));
        self.out.put(xml::or_default::<i32>(map, "tilewidth")?).put(xml::or_default::<i32>(map, "tileheight")?);
        self.out.put(&background[..]).put(order).put(orientation);
        self.properties(&Property::all_in(map));
        self.out.put_count(xml::children(map, "tileset").count());
        for tileset in xml::children(map, "tileset") {
            self.used_tileset(tileset)?;
        }
        self.layers(map, Grid { width, height, render_order: RENDER_ORDERS[usize::from(order)] })
    }

    fn used_tileset(&mut self, tileset: Node) -> Result<()> {
        let (first_gid, source) = (xml::or_default::<i32>(tileset, "firstgid")?, xml::filled(tileset, "source"));
        self.out.put(first_gid).put(source.is_some());
        let tile_count = |tileset: Node| xml::or_default::<i32>(tileset, "tilecount");
        let used = if let Some(source) = source {
            let request = AssetRequest::new(source).importer(TILESET_IMPORTER);
            self.reference(request, || xml::attribute_location(tileset, "source"))?;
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

    fn layers(&mut self, parent: Node, grid: Grid) -> Result<()> {
        let is_layer = |node: &Node| {
            node.is_element() && !matches!(node.tag_name().name(), "properties" | "tileset" | "editorsettings")
        };
        self.out.put_count(parent.children().filter(is_layer).count());
        parent.children().filter(is_layer).try_for_each(|layer| self.layer(layer, grid))
    }

    fn layer(&mut self, layer: Node, grid: Grid) -> Result<()> {
        let tag = layer.tag_name().name();
        let Some(kind) = LAYERS.iter().position(|known| *known == tag) else {
            return Err(
                xml::error(layer, format!("`<{}>` is not a known type of layer", clip(tag))).suggesting(tag, LAYERS)
            );
        };
        let name = layer.attribute("name").unwrap_or_default();
        if !self.layer_names.insert(name.to_owned()) {
            let message = format!("two layers are called `{}`, so the map would not load", clip(name));
            let hint = "rename one: MonoGame.Extended needs that even in different groups";
            return Err(unloadable(message).with_hint(hint).at(markup::location(layer)));
        }
        let number = |name, default: f32| xml::optional(layer, name).map(|number| number.unwrap_or(default));
        self.out.put(kind as u8).put(name);
        self.class(layer);
        self.out.put(xml::optional(layer, "visible")?.unwrap_or(true)).put(number("opacity", 1.0)?);
        self.out.put(number("offsetx", 0.0)?).put(number("offsety", 0.0)?);
        if self.is_4() {
            self.out.put(number("parallaxx", 1.0)?).put(number("parallaxy", 1.0)?);
        }
        self.properties(&Property::all_in(layer));
        match tag {
            "imagelayer" => {
                let missing = || xml::error(layer, "this layer has no image").with_hint("give it one, or remove it");
                self.texture(xml::child(layer, "image").ok_or_else(missing)?)?;
                self.out.put(number("x", 0.0)?).put(number("y", 0.0)?);
                Ok(())
            }
            "layer" => self.tile_layer(layer, grid),
            "objectgroup" => {
                let color = self.color(layer, "color")?;
                self.out.put(&color[..]).put(xml::choice(layer, "draworder", &["topdown", "index"])?);
                self.out.put_count(xml::children(layer, "object").count());
                xml::children(layer, "object").try_for_each(|object| self.map_object(object))
            }
            _ => self.layers(layer, grid),
        }
    }

    fn tile_layer(&mut self, layer: Node, Grid { width, height, render_order }: Grid) -> Result<()> {
        let data = xml::child(layer, "data").ok_or_else(|| xml::error(layer, "this layer has no `<data>`"))?;
        if let Some(chunk) = xml::child(data, "chunk") {
            return Err(xml::error(chunk, "MonoGame.Extended has no infinite maps")
                .with_hint("switch Infinite off in the map's properties"));
        }
        if (xml::or_default(layer, "width")?, xml::or_default(layer, "height")?) != (width, height) {
            return Err(xml::error(
                layer,
                format!("a layer must be as large as its map, which is {width} by {height}"),
            ));
        }
        let cells = usize::from(width) * usize::from(height);
        self.check_size(cells.saturating_mul(16), layer)?;
        let gids = tile_data::gids(data, cells)?;
        if let Some(stray) = gids.iter().find(|&&gid| gid != 0 && !self.has_tile(gid)) {
            let hint = format!("the first is number {}", stray & GID_BITS);
            let message = "tiles that are in none of the map's tilesets are not drawn".to_owned();
            self.warn_once(message, |it| it.with_hint(hint).at(markup::location(layer)));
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
