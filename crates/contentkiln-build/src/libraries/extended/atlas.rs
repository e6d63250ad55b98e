//! TexturePacker's JSON, as named rectangles of one texture.

use std::collections::HashSet;

use contentkiln_support::text::clip;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{file_name, is_4, reader_in_4, texture_name, without_extension};
use crate::json::Fragments;
use crate::libraries::payload::Payload;
use crate::libraries::{Version, unloadable};
use crate::{Context, Diagnostic, Result, Xnb};

#[derive(Deserialize)]
struct Atlas<'a> {
    /// A list in the format "JSON (Array)", and an object by file name in "JSON (Hash)".
    #[serde(borrow)]
    frames: &'a RawValue,
    meta: Meta,
}

#[derive(Deserialize)]
struct Meta {
    image: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    filename: Option<String>,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
}

#[derive(Deserialize)]
struct Area {
    x: i32,
    y: i32,
    w: i32,
    h: i32,
}

pub(super) fn build(version: Version, context: &mut Context) -> Result<Xnb> {
    let text = context.read_source_text()?;
    let json = Fragments(&text);
    let atlas: Atlas = json.parse(&text)?;
    let frames: Vec<(Option<String>, &RawValue)> = if atlas.frames.get().starts_with('{') {
        let frames: IndexMap<String, &RawValue> = json.parse(atlas.frames.get())?;
        frames.into_iter().map(|(name, frame)| (Some(name), frame)).collect()
    } else {
        json.parse::<Vec<&RawValue>>(atlas.frames.get())?.into_iter().map(|frame| (None, frame)).collect()
    };

    let mut out = if is_4(version) {
        Payload::new(&reader_in_4("Content.ContentReaders.Texture2DAtlasReader", version))
    } else {
        Payload::new("MonoGame.Extended.TextureAtlases.TextureAtlasReader, MonoGame.Extended")
    };
    out.put(texture_name(&atlas.meta.image, version, context)?).put_count(frames.len());
    let (mut names, mut rotated, mut trimmed) = (HashSet::new(), None, None);
    for (key, raw) in frames {
        let place = || json.location(raw.get());
        let frame: Frame = json.parse(raw.get())?;
        let file =
            key.or(frame.filename).ok_or_else(|| Diagnostic::error("this frame has no `filename`").at(place()))?;
        let name = without_extension(if is_4(version) { file_name(&file) } else { &file });
        if !names.insert(name.to_owned()) {
            let message = format!("two regions are called `{}`, so the atlas would not load", clip(name));
            let hint = "rename a picture: a region's name has no extension, and since version 4 no folder";
            return Err(unloadable(message).with_hint(hint).at(place()));
        }
        if frame.rotated {
            rotated.get_or_insert_with(place);
        }
        if frame.sprite_source_size.is_some_and(|kept| (kept.x, kept.y) != (0, 0)) {
            trimmed.get_or_insert_with(place);
        }
        let Area { x, y, w, h } = frame.frame;
        if is_4(version) {
            out.put(x).put(y).put(w).put(h).put(name);
        } else {
            out.put(name).put(x).put(y).put(w).put(h);
        }
    }
    for (first, what, option) in [(rotated, "the rotation", "rotation"), (trimmed, "the offset", "trimming")] {
        if let Some(place) = first {
            let warning =
                Diagnostic::dropped(format!("MonoGame.Extended {version} leaves out {what} of frames like this one"));
            context.report(warning.with_hint(format!("switch {option} off in TexturePacker")).at(place));
        }
    }
    out.finish(context)
}
