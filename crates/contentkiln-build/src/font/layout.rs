//! Where glyphs stand, as the builder of the game's runtime puts them, quirks included.

use contentkiln::assets::Glyph;
use contentkiln::math::Rectangle;
use contentkiln::xnb::{GlyphLayout, RuntimeDescription};

use super::atlas::Cell;
use super::description::FontDescription;
use super::line::Line;
use super::raster::Outline;

/// The size that glyphs are drawn at, in pixels an em.
pub(super) fn pixels_per_em(points: f32, runtime: &RuntimeDescription) -> f32 {
    let sixty_fourths = |points: f32| points * (96.0 / 72.0) * 64.0;
    match runtime.glyph_layout {
        GlyphLayout::Kni => sixty_fourths(points).trunc().max(64.0) / 64.0,
        _ => sixty_fourths(points.trunc().max(1.0)).round() / 64.0,
    }
}

pub(super) struct Layout {
    style: GlyphLayout,
    line: Line,
    pub(super) line_spacing: i32,
    keeps_advances: bool,
    keeps_space_advance: bool,
}

impl Layout {
    pub(super) fn new(
        description: &FontDescription,
        keep_advances: bool,
        line: Line,
        runtime: &RuntimeDescription,
    ) -> Self {
        let line_spacing = match runtime.glyph_layout {
            GlyphLayout::Kni => line.height + 1,
            _ => (line.height as f32 + description.spacing) as i32,
        };
        let keeps_advances = description.use_kerning || keep_advances;
        let keeps_space_advance = runtime.keeps_space_advance;
        Self { style: runtime.glyph_layout, line, line_spacing, keeps_advances, keeps_space_advance }
    }

    pub(super) fn shrinks_spaces(&self) -> bool {
        !self.keeps_advances && !self.keeps_space_advance
    }

    pub(super) fn glyph(&self, character: char, outline: &Outline, cell: &Cell<u8>, bounds: Rectangle) -> Glyph {
        let [left_bearing, width, right_bearing] = self.widths(character, outline, cell).map(|pixels| pixels as f32);
        Glyph { character, bounds, cropping: self.cropping(outline, cell), left_bearing, width, right_bearing }
    }

    /// The three parts of the advance.
    fn widths(&self, character: char, outline: &Outline, cell: &Cell<u8>) -> [i32; 3] {
        if !self.keeps_advances {
            let width = match self.style {
                GlyphLayout::Kni => cell.size[0] as i32 + 1,
                _ if self.keeps_space_advance && character.is_whitespace() => outline.advance,
                _ => cell.ink.width as i32,
            };
            return [0, width, 0];
        }
        let left = match self.style {
            GlyphLayout::AllBearings => outline.left,
            GlyphLayout::PositiveBearings => outline.left.max(0),
            _ => 0,
        };
        let right = outline.left + outline.width as i32;
        [left, right - left, outline.advance - right]
    }

    fn cropping(&self, outline: &Outline, cell: &Cell<u8>) -> Rectangle {
        let Line { ascender, descender, height } = self.line;
        let [blank_left, blank_above] = cell.offset.map(|pixels| pixels as i32);
        let blank_right = (cell.size[0] - cell.ink.width) as i32 - blank_left;
        let (left, baseline, height) = match self.style {
            GlyphLayout::Kni => (outline.left + blank_left, height + descender, height - descender.div_euclid(2)),
            _ => (0, ascender, self.line_spacing),
        };
        Rectangle::new(left, baseline - outline.top + blank_above, outline.advance + blank_right, height)
    }
}
