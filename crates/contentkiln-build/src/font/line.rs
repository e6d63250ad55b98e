//! How tall a line of text is, as FreeType works it out.

use skrifa::Font;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::bitmap::BitmapSize;
use skrifa::raw::tables::os2::SelectionFlags;

/// In pixels, with y up from the baseline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) ascender: i32,
    pub(super) descender: i32,
    /// From one baseline to the next.
    pub(super) height: i32,
}

impl Line {
    /// Of an outline font. `heeds_typo_metrics` is whether it may ask for its typographic line.
    pub(super) fn scaled(font: &Font, pixels_per_em: f32, heeds_typo_metrics: bool) -> Option<Self> {
        let [ascender, descender, gap] = in_font_units(font, heeds_typo_metrics)?;
        let scale = f64::from(pixels_per_em) / f64::from(font.units_per_em());
        let pixels = |units: i32| (f64::from(units) * scale * 64.0).round() / 64.0;
        Some(Self {
            ascender: pixels(ascender).ceil() as i32,
            descender: pixels(descender).floor() as i32,
            height: pixels(ascender - descender + gap).round() as i32,
        })
    }

    /// Of a font that has only bitmaps. Font editors disagree on these numbers' signs, or leave them out.
    pub(super) fn of_strike(strike: &BitmapSize) -> Self {
        let (line, size) = (strike.hori(), i32::from(strike.ppem_y()));
        let (highest, lowest) = (i32::from(line.max_before_bl()), i32::from(line.min_after_bl()));
        let (ascender, descender) = match (i32::from(line.ascender()), i32::from(line.descender())) {
            (0, 0) if (highest, lowest) == (0, 0) => (size, 0),
            (0, 0) => (highest, lowest),
            (ascender, descender) if lowest < 0 => (ascender, -descender.abs()),
            stated => stated,
        };
        let height = if ascender == descender { size } else { ascender - descender };
        Self { ascender, descender: ascender - height, height }
    }
}

/// The ascender, descender and gap. Skrifa's own figures correct a descender above the baseline, and MGCB's do not.
fn in_font_units(font: &Font, heeds_typo_metrics: bool) -> Option<[i32; 3]> {
    let Ok(hhea) = font.tables().hhea() else {
        let line = font.metrics().h_line()?;
        return Some([line.ascender, line.descender, line.line_gap].map(|units| units.to_f64() as i32));
    };
    let horizontal = [hhea.ascender(), hhea.descender(), hhea.line_gap()].map(|units| i32::from(units.to_i16()));
    let Ok(os2) = font.tables().os2() else { return Some(horizontal) };
    let typographic = [os2.s_typo_ascender(), os2.s_typo_descender(), os2.s_typo_line_gap()].map(i32::from);
    if heeds_typo_metrics && os2.fs_selection().contains(SelectionFlags::USE_TYPO_METRICS) {
        return Some(typographic);
    }
    let clipping = [os2.us_win_ascent().into(), -i32::from(os2.us_win_descent()), 0];
    Some([horizontal, typographic].into_iter().find(|line| line[..2] != [0, 0]).unwrap_or(clipping))
}
