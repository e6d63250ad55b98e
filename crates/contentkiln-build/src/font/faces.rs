//! A description's font, and those that fill its gaps.

use std::path::PathBuf;

use contentkiln::xnb::GlyphLayout;

use super::atlas::Cell;
use super::description::FontDescription;
use super::line::Line;
use super::raster::{Outline, Rasteriser, Smoothing, Style};
use super::{file, layout, lookup};
use crate::{Context, Diagnostic, Result};

/// The main font comes first.
pub(super) struct Faces(Vec<Face>);

struct Face {
    path: PathBuf,
    font: Rasteriser,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GlyphId {
    face: usize,
    number: u32,
}

impl Faces {
    pub(super) fn open(description: &FontDescription, smoothing: Smoothing, context: &mut Context) -> Result<Self> {
        let runtime = context.target().runtime_description();
        let mut faces = Vec::new();
        for name in std::iter::once(&description.font_name).chain(&description.fallback_fonts) {
            let found = lookup::find(name.trim(), description.style, context)?;
            let style = Style {
                pixels_per_em: layout::pixels_per_em(description.size, runtime),
                is_bold: found.is_bold,
                heeds_typo_metrics: runtime.heeds_typo_metrics,
                smoothing,
                hints_for_mono: runtime.glyph_layout != GlyphLayout::Kni,
            };
            let font = file::open(context.read(&found.path)?, found.index).and_then(|it| Rasteriser::new(it, style));
            let font = font.map_err(|error| Diagnostic::from(error).in_file(&found.path))?;
            faces.push(Face { path: found.path, font });
        }
        Ok(Self(faces))
    }

    /// The main font's, so that a further one moves no text.
    pub(super) fn line(&self) -> Line {
        self.0[0].font.line
    }

    pub(super) fn lack(&self, character: char) -> bool {
        self.0.iter().all(|face| face.font.lacks(character))
    }

    /// From the first font that has it, or else the main font's empty box.
    pub(super) fn glyph_of(&self, character: char) -> GlyphId {
        let face = self.0.iter().position(|face| !face.font.lacks(character)).unwrap_or(0);
        GlyphId { face, number: self.0[face].font.glyph_of(character) }
    }

    pub(super) fn outline(&self, glyph: GlyphId) -> Result<Outline> {
        let Face { path, font } = &self.0[glyph.face];
        font.outline(glyph.number).map_err(|error| Diagnostic::from(error).in_file(path))
    }

    pub(super) fn draw(&self, outline: &Outline) -> Cell<u8> {
        self.0[0].font.draw(outline)
    }
}
