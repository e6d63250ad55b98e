//! Tilesets, in a file of their own or inside a map.

use roxmltree::Node;

use super::{Property, Writer, xml};
use crate::libraries::unloadable;
use crate::{Result, markup};

impl Writer<'_, '_> {
    pub(super) fn tileset(&mut self, tileset: Node) -> Result<()> {
        match xml::child(tileset, "image") {
            Some(image) => self.texture(image)?,
            None if self.is_4() => _ = self.out.put(""),
            None => {
                let message =
                    format!("MonoGame.Extended {} has no tilesets that are a collection of images", self.version);
                return Err(xml::error(tileset, message).with_hint("base it on one image, or use version 4"));
            }
        }
        self.class(tileset);
        for name in ["tilewidth", "tileheight", "tilecount", "spacing", "margin", "columns"] {
            self.out.put(xml::or_default::<i32>(tileset, name)?);
        }
        if !tileset.has_attribute("tilecount") || !tileset.has_attribute("columns") {
            let message = "MonoGame.Extended draws no tiles of a tileset without `tilecount` and `columns`".to_owned();
            self.warn_once(message, |it| it.with_hint("save it with a newer Tiled").at(markup::location(tileset)));
        }
        let has_grid = xml::child(tileset, "image").is_some() && xml::or_default::<i32>(tileset, "columns")? != 0;
        self.out.put_count(xml::children(tileset, "tile").count());
        for tile in xml::children(tileset, "tile") {
            if !has_grid && !xml::items(tile, "animation", "frame").is_empty() {
                let message =
                    "MonoGame.Extended loads an animated tile only from a tileset with one image and `columns`";
                return Err(unloadable(message).at(markup::location(tile)));
            }
            self.tile(tile)?;
        }
        self.properties(&Property::all_in(tileset));
        Ok(())
    }

    fn tile(&mut self, tile: Node) -> Result<()> {
        if self.is_4() {
            match xml::child(tile, "image") {
                Some(image) => self.texture(image)?,
                None => _ = self.out.put(""),
            }
        }
        let (frames, objects) = (xml::items(tile, "animation", "frame"), xml::items(tile, "objectgroup", "object"));
        self.out.put(xml::or_default::<i32>(tile, "id")?).put(tile.attribute("type").unwrap_or_default());
        self.out.put_count(frames.len()).put_count(objects.len());
        for object in objects {
            self.collision_object(object)?;
        }
        for frame in frames {
            self.out.put(xml::or_default::<i32>(frame, "tileid")?).put(xml::or_default::<i32>(frame, "duration")?);
        }
        self.properties(&Property::all_in(tile));
        Ok(())
    }
}
