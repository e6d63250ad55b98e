//! Drawing a font's glyphs, with the hinting and rounding of FreeType, which MGCB uses.

use std::borrow::Cow;

use contentkiln::{Content, Error, Result};
use skrifa::{DrawMemory, Font, GlyphId, HintOptions, PathSink, RasterTarget, ScalerFont};
use zeno::{Command, Mask, Origin, PathBuilder};

use super::atlas::{self, Cell, MAX_SIDE, Picture};
use super::line::Line;
use super::mono;
use super::strikes::{self, Bitmap};

/// The number of the box that stands for the characters that a font lacks.
const MISSING_GLYPH: u32 = 0;

/// The `Smoothing` parameter, which has KNI's names.
#[derive(Clone, Copy, PartialEq, Eq, Content)]
pub(super) enum Smoothing {
    Normal,
    /// The font's own hints are ignored, and glyphs are fitted to rows of pixels alone.
    Light,
    /// The font's own hints are ignored.
    AutoHint,
    /// Each pixel is on or off.
    Disable,
}

/// How a font is to be drawn.
pub(super) struct Style {
    pub(super) pixels_per_em: f32,
    pub(super) is_bold: bool,
    pub(super) heeds_typo_metrics: bool,
    pub(super) smoothing: Smoothing,
    /// KNI's builder hints for shades of grey even when it draws none.
    pub(super) hints_for_mono: bool,
}

impl Style {
    fn hints(&self) -> HintOptions {
        match self.smoothing {
            Smoothing::Disable if self.hints_for_mono => HintOptions::auto_fallback().with_target(RasterTarget::Mono),
            Smoothing::Normal | Smoothing::Disable => HintOptions::auto_fallback(),
            Smoothing::Light => HintOptions::auto().with_target(RasterTarget::Light),
            Smoothing::AutoHint => HintOptions::auto(),
        }
    }
}

/// A font at one size.
pub(super) struct Rasteriser {
    scaler: ScalerFont,
    /// The size of the embedded bitmaps that are used before outlines.
    strike: Option<u8>,
    has_outlines: bool,
    is_mono: bool,
    pub(super) line: Line,
}

enum Ink {
    Path(Vec<Command>),
    Bitmap(Picture<u8>),
}

/// A glyph's shape in pixels, with y up from the baseline.
pub(super) struct Outline {
    ink: Ink,
    pub(super) left: i32,
    pub(super) top: i32,
    /// Zero for a glyph that draws nothing.
    pub(super) width: u32,
    height: u32,
    pub(super) advance: i32,
}

impl Rasteriser {
    pub(super) fn new(mut font: Font, style: Style) -> Result<Self> {
        if style.is_bold {
            // Has no effect unless the font is variable.
            font = font.instance_builder().variations([("wght", 700.0)]).build();
        }
        let strike = strikes::of_size(&font, style.pixels_per_em);
        let pixels_per_em = strike.map_or(style.pixels_per_em, |strike| strike.ppem_y().into());
        let scaler = ScalerFont::hinted(font.clone(), pixels_per_em, style.hints());
        let has_outlines = scaler.outline_source().is_some() && !strikes::are_all_of(&font);
        let line = if has_outlines {
            Line::scaled(&font, pixels_per_em, style.heeds_typo_metrics)
                .ok_or_else(|| Error::new("the font does not say how tall a line is"))?
        } else {
            Line::of_strike(strike.ok_or_else(|| strikes::none_fits(&font))?)
        };
        // Faulty hinting programs are common in free fonts, and the outlines are good without them.
        let scaler = match scaler.hinting_error() {
            Some(_) => ScalerFont::force_unhinted(scaler.font().clone(), Some(pixels_per_em)),
            None => scaler,
        };
        let is_mono = style.smoothing == Smoothing::Disable;
        Ok(Self { scaler, strike: strike.map(|strike| strike.ppem_y()), has_outlines, is_mono, line })
    }

    /// The number of a character's glyph.
    pub(super) fn glyph_of(&self, character: char) -> u32 {
        self.scaler.font().charmap().map_unicode(character).map_or(MISSING_GLYPH, GlyphId::to_u32)
    }

    /// Whether the font has nothing of its own to draw for a character.
    pub(super) fn lacks(&self, character: char) -> bool {
        let glyph = self.glyph_of(character);
        glyph == MISSING_GLYPH || !self.has_outlines && !character.is_whitespace() && self.bitmap(glyph).is_none()
    }

    fn bitmap(&self, glyph: u32) -> Option<Bitmap> {
        strikes::bitmap(self.scaler.font(), self.strike?, GlyphId::new(glyph))
    }

    pub(super) fn outline(&self, glyph: u32) -> Result<Outline> {
        // MGCB drops the fraction that is left once FreeType has rounded to 64ths.
        let unhinted_advance =
            || (self.scaler.linear_glyph_metrics().h_advance(GlyphId::new(glyph)) * 64.0).round() as i32 / 64;
        let Bitmap { coverage, left, top, advance } = match self.bitmap(glyph) {
            Some(bitmap) if bitmap.advance == 0 && self.has_outlines => {
                Bitmap { advance: unhinted_advance(), ..bitmap }
            }
            Some(bitmap) => bitmap,
            None if self.has_outlines => return self.path(glyph),
            None => Bitmap { coverage: Picture::blank(0, 0), left: 0, top: 0, advance: unhinted_advance() },
        };
        Ok(Outline { left, top, width: coverage.width, height: coverage.height, advance, ink: Ink::Bitmap(coverage) })
    }

    fn path(&self, glyph: u32) -> Result<Outline> {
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
        Ok(Outline { ink: Ink::Path(pen.path), left, top, width: width as u32, height: height as u32, advance })
    }

    /// How much of each pixel the glyph covers.
    pub(super) fn draw(&self, outline: &Outline) -> Cell<u8> {
        if outline.area() == 0 {
            // MGCB gives a blank glyph a cell of its advance by the line's height, and the layout shows it.
            let width = if outline.advance > 0 { outline.advance } else { self.line.height };
            let size = [width, self.line.height].map(|side| side.max(1) as u32);
            return Cell { ink: Picture::blank(1, 1), offset: size.map(|side| side - 1), size };
        }
        let coverage = outline.coverage();
        let has_ink = |&coverage: &u8| coverage != 0;
        if self.is_mono { Cell::crop(&mono::threshold(&coverage), has_ink) } else { Cell::crop(&coverage, has_ink) }
    }
}

impl Outline {
    fn coverage(&self) -> Cow<'_, Picture<u8>> {
        let path = match &self.ink {
            Ink::Path(path) => path,
            Ink::Bitmap(picture) => return Cow::Borrowed(picture),
        };
        let mut picture = Picture::blank(self.width, self.height);
        Mask::new(path)
            .origin(Origin::BottomLeft)
            .size(self.width, self.height)
            .offset((-self.left as f32, self.height as f32 - self.top as f32))
            .render_into(&mut picture.pixels, None);
        Cow::Owned(picture)
    }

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
