//! Drawing a font's outlines, with the hinting and rounding of FreeType, which MGCB uses.

use contentkiln::{Error, Result};
use skrifa::{DrawMemory, Font, GlyphId, HintOptions, PathSink, ScalerFont};
use zeno::{Command, Mask, Origin, PathBuilder};

use super::atlas::{self, Cell, MAX_SIDE, Picture};

/// The number of the box that stands for the characters that a font lacks.
pub(super) const MISSING_GLYPH: u32 = 0;

/// A font at one size.
pub(super) struct Rasteriser {
    scaler: ScalerFont,
    /// Pixels from the top of a line to its baseline.
    pub(super) ascent: i32,
    /// Pixels from one baseline to the next.
    pub(super) line_height: i32,
}

/// A glyph's outline in pixels, with y up from the baseline.
pub(super) struct Outline {
    path: Vec<Command>,
    pub(super) left: i32,
    pub(super) top: i32,
    /// Zero for a glyph that draws nothing.
    pub(super) width: u32,
    height: u32,
    pub(super) advance: i32,
}

impl Rasteriser {
    /// `points` are at 96 dots an inch.
    pub(super) fn new(file: Vec<u8>, index: u32, points: u32, is_bold: bool) -> Result<Self> {
        let mut font = Font::new(file, index).ok_or_else(|| Error::new("this is not a TrueType or OpenType font"))?;
        if is_bold {
            // Has no effect unless the font is variable.
            font = font.instance_builder().variations([("wght", 700.0)]).build();
        }
        let pixels_per_em = (points as f32 * 96.0 / 72.0 * 64.0).round() / 64.0;
        let line = font.metrics().h_line().ok_or_else(|| Error::new("the font does not say how tall a line is"))?;
        let scale = f64::from(pixels_per_em) / f64::from(font.units_per_em());
        let pixels = |units: f64| (units * scale * 64.0).round() / 64.0;
        let (above, below, gap) = (line.ascender.to_f64(), -line.descender.to_f64(), line.line_gap.to_f64());
        let scaler = ScalerFont::hinted(font, pixels_per_em, HintOptions::auto_fallback());
        if scaler.outline_source().is_none() {
            return Err(
                Error::new("the font has no outlines").with_hint("bitmap and colour emoji fonts are not supported")
            );
        }
        // Faulty hinting programs are common in free fonts, and the outlines are good without them.
        let scaler = match scaler.hinting_error() {
            Some(_) => ScalerFont::force_unhinted(scaler.font().clone(), Some(pixels_per_em)),
            None => scaler,
        };
        Ok(Self {
            scaler,
            ascent: pixels(above).ceil() as i32,
            line_height: pixels(above + below + gap).round() as i32,
        })
    }

    /// The number of a character's glyph.
    pub(super) fn glyph_of(&self, character: char) -> u32 {
        self.scaler.font().charmap().map_unicode(character).map_or(MISSING_GLYPH, GlyphId::to_u32)
    }

    pub(super) fn outline(&self, glyph: u32) -> Result<Outline> {
        let damaged = |cause: &dyn std::fmt::Display| Error::new(format!("glyph {glyph} cannot be drawn: {cause}"));
        let (id, mut pen) = (GlyphId::new(glyph), Pen::default());
        let outline = self.scaler.outline(id).ok_or_else(|| damaged(&"its outline is missing"))?;
        let drawn = outline.draw(DrawMemory::Scratch, &mut pen).map_err(|error| damaged(&error))?;
        let advance = drawn.h_advance.unwrap_or_else(|| self.scaler.linear_glyph_metrics().h_advance(id)).round();
        let [left, bottom, right, top] = pen.bounds.unwrap_or_default();
        let (left, top) = (left.floor(), top.ceil());
        let (width, height) = (right.ceil() - left, top - bottom.floor());
        if [left, top, width, height, advance].iter().any(|length| length.abs() > MAX_SIDE as f32) {
            return Err(atlas::too_large());
        }
        let (left, top, advance) = (left as i32, top as i32, advance as i32);
        Ok(Outline { path: pen.path, left, top, width: width as u32, height: height as u32, advance })
    }

    /// How much of each pixel the glyph covers.
    pub(super) fn draw(&self, outline: &Outline) -> Cell<u8> {
        if outline.area() == 0 {
            // MGCB gives a blank glyph a cell of its advance by the line's height, and the layout shows it.
            let width = if outline.advance > 0 { outline.advance } else { self.line_height };
            let size = [width, self.line_height].map(|side| side.max(1) as u32);
            return Cell { ink: Picture::blank(1, 1), offset: size.map(|side| side - 1), size };
        }
        let mut picture = Picture::blank(outline.width, outline.height);
        Mask::new(&outline.path)
            .origin(Origin::BottomLeft)
            .size(outline.width, outline.height)
            .offset((-outline.left as f32, outline.height as f32 - outline.top as f32))
            .render_into(&mut picture.pixels, None);
        Cell::crop(&picture, |&coverage| coverage != 0)
    }
}

impl Outline {
    pub(super) fn area(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

#[derive(Default)]
struct Pen {
    path: Vec<Command>,
    /// Left, bottom, right and top of all points, control points among them.
    bounds: Option<[f32; 4]>,
}

impl Pen {
    fn visit(&mut self, x: f32, y: f32) -> (f32, f32) {
        let [left, bottom, right, top] = self.bounds.unwrap_or([x, y, x, y]);
        self.bounds = Some([left.min(x), bottom.min(y), right.max(x), top.max(y)]);
        (x, y)
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.visit(x, y);
        self.path.move_to(to);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.visit(x, y);
        self.path.line_to(to);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let (control, to) = (self.visit(cx, cy), self.visit(x, y));
        self.path.quad_to(control, to);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        let (first, second, to) = (self.visit(cx0, cy0), self.visit(cx1, cy1), self.visit(x, y));
        self.path.curve_to(first, second, to);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
