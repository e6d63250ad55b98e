//! The assets of Stardew Valley that have readers of their own: xTile's maps, and BmFont's fonts.

pub(crate) mod font;
pub(crate) mod map;

use crate::Pipeline;

pub(crate) fn register(pipeline: &mut Pipeline) {
    pipeline.add_kind(font::BmFontKind).add_kind(map::MapKind);
}

/// A picture's name as an asset's, if it has the extension of a picture.
fn without_picture_extension(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["png", "bmp", "dds", "jpg", "tga"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}
