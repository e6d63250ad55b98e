//! The bitmaps that a font embeds for certain sizes. The set for one size is called a strike.

use contentkiln::{Error, ErrorKind};
use skrifa::font::glyph::bitmap::Pixels;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::bitmap::BitmapSize;
use skrifa::{Font, GlyphId};

use super::atlas::Picture;

/// One glyph of a strike, with y up from the baseline.
pub(super) struct Bitmap {
    pub(super) coverage: Picture<u8>,
    pub(super) left: i32,
    pub(super) top: i32,
    pub(super) advance: i32,
}

/// The strikes that are not in colour.
fn all(font: &Font) -> impl Iterator<Item = &BitmapSize> {
    let strikes = font.tables().eblc().map(|table| table.bitmap_sizes()).unwrap_or_default();
    strikes.iter().filter(|strike| strike.ppem_x() == strike.ppem_y())
}

pub(super) fn of_size(font: &Font, pixels_per_em: f32) -> Option<&BitmapSize> {
    all(font).find(|strike| f32::from(strike.ppem_y()) == pixels_per_em.round())
}

pub(super) fn bitmap(font: &Font, pixels_per_em: u8, glyph: GlyphId) -> Option<Bitmap> {
    let size = u16::from(pixels_per_em);
    let bitmap = font.bitmap_strikes().iter().find(|it| (it.ppem_x(), it.ppem_y()) == (size, size))?.get(glyph)?;
    let Pixels::Mask(mask) = bitmap.pixels() else { return None };
    Some(Bitmap {
        coverage: Picture { width: mask.width(), height: mask.height(), pixels: mask.pixels().collect() },
        left: bitmap.inner_x_bearing(),
        top: bitmap.inner_y_bearing(),
        advance: bitmap.h_advance().unwrap_or(0) as i32,
    })
}

/// Whether its outlines are only there because Windows wants some: editors then write one, of the missing glyph.
pub(super) fn are_all_of(font: &Font) -> bool {
    let Ok(offsets) = font.tables().loca(None) else { return false };
    all(font).next().is_some() && offsets.get_raw(1) == offsets.get_raw(font.num_glyphs() as usize)
}

/// The error for a font with no outlines and no strike of the size that is asked for.
pub(super) fn none_fits(font: &Font) -> Error {
    let whole_sizes = 1..=u8::MAX;
    let fitting = whole_sizes.filter(|&points| of_size(font, f32::from(points) * 96.0 / 72.0).is_some());
    let sizes: Vec<_> = fitting.map(|points| points.to_string()).collect();
    if sizes.is_empty() {
        return Error::new("the font has no outlines, and no one-colour bitmaps that a whole size in points gives")
            .with_kind(ErrorKind::Unsupported)
            .with_hint("use another font, or draw the glyphs in a picture for `FontTextureProcessor`");
    }
    Error::new("the font has only bitmaps, and none of this size")
        .with_hint(format!("set `Size` to {}", sizes.join(" or ")))
}
