//! Tilesets, in a file of their own or inside a map.

use super::{Property, Writer};
use crate::Result;
use crate::libraries::unloadable;
use crate::markup::Element;

impl Writer<'_, '_> {
    pub(super) fn tileset(&mut self, tileset: Element) -> Result<()> {
        match tileset.find(&["image"]) {
            Some(image) => self.texture(image)?,
            None if self.is_4() => _ = self.out.put(""),
            None => {
                let message =
                    format!("MonoGame.Extended {} has no tilesets that are a collection of images", self.version);
                return Err(tileset.error(message).with_hint("base it on one image, or use version 4"));
            }
        }
        self.class(tileset);
        for name in ["tilewidth", "tileheight", "tilecount", "spacing", "margin", "columns"] {
            self.out.put(tileset.or_default::<i32>(name)?);
        }
        if tileset.given("tilecount").is_none() || tileset.given("columns").is_none() {
            let message = "MonoGame.Extended draws no tiles of a tileset without `tilecount` and `columns`".to_owned();
            self.context
                .warn_of_dropped(message, |it| it.with_hint("save it with a newer Tiled").at(tileset.location()));
        }
        let has_grid = tileset.find(&["image"]).is_some() && tileset.or_default::<i32>("columns")? != 0;
        self.out.put_count(tileset.all("tile").count());
        for tile in tileset.all("tile") {
            if !has_grid && !tile.items("animation", "frame").is_empty() {
                let message =
                    "MonoGame.Extended loads an animated tile only from a tileset with one image and `columns`";
                return Err(unloadable(message).at(tile.location()));
            }
            self.tile(tile)?;
        }
        self.properties(&Property::all_in(tileset));
        Ok(())
    }

    fn tile(&mut self, tile: Element) -> Result<()> {
        if self.is_4() {
            match tile.find(&["image"]) {
                Some(image) => self.texture(image)?,
                None => _ = self.out.put(""),
            }
        }
        let (frames, objects) = (tile.items("animation", "frame"), tile.items("objectgroup", "object"));
        self.out.put(tile.or_default::<i32>("id")?).put(tile.attribute("type"));
        self.out.put_count(frames.len()).put_count(objects.len());
        for object in objects {
            self.collision_object(object)?;
        }
        for frame in frames {
            self.out.put(frame.or_default::<i32>("tileid")?).put(frame.or_default::<i32>("duration")?);
        }
        self.properties(&Property::all_in(tile));
        Ok(())
    }
}
