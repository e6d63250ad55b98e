//! The JSON that StardewXnbHack writes: game data that does not name its type, and the measurements of fonts.

use std::collections::BTreeMap;
use std::path::Path;

use contentkiln::assets::{Glyph, SpriteFont, SurfaceFormat};
use contentkiln::math::Rectangle;
use contentkiln::schema::TypeName;
use contentkiln::xnb::{Container, ReaderEntry, Target};
use serde::Deserialize;
use serde_json::Value as Json;

use super::super::{Packer, json};
use crate::{Result, files, font};

const STOCK: &str = "Microsoft.Xna.Framework.Content";
const STRING: &str = "[System.String, mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089]";

/// The header and the readers of the game data at `output`, which an edit is to replace.
pub(super) fn replaced_data(output: &Path) -> Option<(Target, Vec<ReaderEntry>)> {
    let file = files::read(output).ok()?;
    let container = Container::open(&file).ok()?;
    let readers = container.readers().ok()?;
    let root = TypeName::parse(&readers.first()?.name).ok()?;
    // The readers of lists, dictionaries and classes are generic, and those of textures and the like are not.
    (root.path.starts_with(STOCK) && !root.arguments.is_empty()).then_some((container.target, readers))
}

/// The readers of data that can only be strings, and what it is. Keys that are all numbers may be of either type.
pub(super) fn evident_data(json: &Path) -> Option<(Vec<ReaderEntry>, &'static str)> {
    let (root, what) = match serde_json::from_str(&files::read_text(json).ok()?).ok()? {
        Json::Array(items) if !items.is_empty() && items.iter().all(Json::is_string) => {
            (format!("ListReader`1[{STRING}]"), "a list of strings")
        }
        Json::Object(members)
            if members.values().all(Json::is_string) && members.keys().any(|key| key.parse::<i32>().is_err()) =>
        {
            (format!("DictionaryReader`2[{STRING},{STRING}]"), "a dictionary of strings")
        }
        _ => return None,
    };
    Some(([&root, "StringReader"].map(|reader| ReaderEntry::new(format!("{STOCK}.{reader}"), 0)).into(), what))
}

/// Judged by its text alone, so that a typing mistake in the file is reported as one.
pub(super) fn is_font(json: &Path) -> bool {
    files::read_text(json)
        .is_ok_and(|text| ["\"LineSpacing\"", "\"BoundsInTexture\""].iter().all(|key| text.contains(key)))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Font {
    line_spacing: i32,
    spacing: f32,
    default_character: Option<char>,
    glyphs: BTreeMap<char, Metrics>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metrics {
    bounds_in_texture: Area,
    cropping: Area,
    left_side_bearing: f32,
    width: f32,
    right_side_bearing: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Area {
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

pub(super) fn font(packer: &mut Packer) -> Result<SpriteFont> {
    let Font { line_spacing, spacing, default_character, glyphs } = packer.read_text(".json", json::parse)?;
    let area = |Area { x, y, width, height }| Rectangle::new(x, y, width, height);
    let glyph = |(character, metrics): (char, Metrics)| Glyph {
        character,
        bounds: area(metrics.bounds_in_texture),
        cropping: area(metrics.cropping),
        left_bearing: metrics.left_side_bearing,
        width: metrics.width,
        right_bearing: metrics.right_side_bearing,
    };
    // Unlike a texture's, a font's picture is saved as it is stored, which is premultiplied.
    let texture = packer.read_picture(".png")?.into_owned().into_texture(SurfaceFormat::Color)?;
    let glyphs = glyphs.into_iter().map(glyph).collect();
    font::kind::loadable(SpriteFont { texture, glyphs, line_spacing, spacing, default_character }, &mut packer.warnings)
}
