//! A font of many pages as the viewer's font, which has one.

use contentkiln::assets::{SpriteFont, Texture2D};

use super::font::{Font, Page};
use crate::Result;

/// Browsers draw from a picture of this side. Pages that do not fit on it are not shown.
const SIDE: usize = 4096;
const PIXEL_SIZE: usize = 4;

/// Sets the pages in rows.
pub(super) fn on_one_page(font: Font) -> Result<SpriteFont> {
    let total_width: usize = font.pages.iter().map(|page| page.texture.width as usize).sum();
    let width = total_width.clamp(1, SIDE);
    let (mut pixels, mut all_glyphs) = (vec![0; width * PIXEL_SIZE], Vec::new());
    let (mut left, mut top, mut bottom) = (0, 0, 1);
    for Page { texture, mut glyphs } in font.pages {
        let (page_width, page_height) = (texture.width as usize, texture.height as usize);
        if left + page_width > width {
            (left, top) = (0, bottom);
        }
        if !(1..=width).contains(&page_width) || top + page_height > SIDE {
            continue;
        }
        bottom = bottom.max(top + page_height);
        pixels.resize(bottom * width * PIXEL_SIZE, 0);
        for (row, y) in texture.to_rgba8(0)?.chunks(page_width * PIXEL_SIZE).zip(top..bottom) {
            pixels[(y * width + left) * PIXEL_SIZE..][..row.len()].copy_from_slice(row);
        }
        for bounds in glyphs.iter_mut().map(|glyph| &mut glyph.bounds) {
            (bounds.x, bounds.y) = (bounds.x.saturating_add(left as i32), bounds.y.saturating_add(top as i32));
        }
        all_glyphs.append(&mut glyphs);
        left += page_width;
    }
    all_glyphs.sort_by_key(|glyph| glyph.character);
    all_glyphs.dedup_by_key(|glyph| glyph.character);
    Ok(SpriteFont {
        texture: Texture2D::from_rgba8(width as u32, bottom as u32, pixels),
        glyphs: all_glyphs,
        line_spacing: font.line_spacing,
        spacing: font.spacing,
        default_character: Some(font.default_character),
    })
}
