//! The textures of Stardew Valley for iOS, which have unused pixels on the right and below. The low half of the width
//! and of the height is the stored side, and the high half is the part of it that the game uses.

use contentkiln::assets::Texture2D;

use crate::{Diagnostic, Result};

/// How many columns and rows are unused.
pub(super) type Padding = [u32; 2];

/// The texture with its stored size, and its padding if it has that layout.
pub(super) fn split(texture: Texture2D) -> (Texture2D, Option<Padding>) {
    // No graphics card takes 65,536 pixels each way, so a plain texture is never mistaken for one.
    let halves = |side: u32| Some((side & 0xFFFF, side >> 16)).filter(|&(stored, used)| (1..=stored).contains(&used));
    match halves(texture.width).zip(halves(texture.height)) {
        Some(((width, used_width), (height, used_height))) => {
            (Texture2D { width, height, ..texture }, Some([width - used_width, height - used_height]))
        }
        None => (texture, None),
    }
}

/// The inverse of [`split`].
pub(super) fn join(texture: Texture2D, [columns, rows]: Padding) -> Result<Texture2D> {
    let Texture2D { width, height, .. } = texture;
    if columns >= width || rows >= height || width.max(height) > 0xFFFF {
        let message = format!("{columns} columns and {rows} rows of padding do not fit {width} by {height} pixels");
        return Err(Diagnostic::error(message).with_hint("set `padding` in the side file to what is unused"));
    }
    Ok(Texture2D { width: (width - columns) << 16 | width, height: (height - rows) << 16 | height, ..texture })
}
