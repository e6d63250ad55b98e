//! Terraria's fonts, which unpack as a PNG for each page, and JSON with each glyph's place and measurements.

mod font;
mod preview;

use std::collections::HashSet;

use contentkiln::assets::{SpriteFont, SurfaceFormat};
use serde::{Deserialize, Serialize};

use self::font::{Font, Page};
use crate::font::kind::{GlyphMetrics, check_glyphs};
use crate::kind::{AssetFile, Facts, Packer, Unpacker, counted};
use crate::texture::kind::TextureForm;
use crate::unpack::json;
use crate::{AssetKind, Diagnostic, Pipeline, Result};

pub(crate) fn register(pipeline: &mut Pipeline) {
    pipeline.add_kind(FontKind);
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Metrics {
    line_spacing: i32,
    spacing: f32,
    default_character: char,
    pages: Vec<PageMetrics>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PageMetrics {
    /// The number in its picture's name.
    page: usize,
    glyphs: Vec<GlyphMetrics>,
}

/// What the side file keeps.
#[derive(Serialize, Deserialize)]
struct Pictures {
    pages: Vec<TextureForm>,
}

fn infix(page: usize) -> String {
    format!(".page{page}")
}

struct FontKind;

impl AssetKind for FontKind {
    const NAME: &str = "terraria-font";
    const CATEGORY: &str = "font";
    type Asset = Font;
    type Preview = SpriteFont;

    fn facts(&self, font: &Font) -> Facts {
        let glyphs = font.pages.iter().map(|page| page.glyphs.len()).sum();
        Facts::new(counted(glyphs, "glyph", "glyphs"))
            .with("glyphs", glyphs)
            .with("line_spacing", font.line_spacing)
            .with("pages", font.pages.len())
    }

    fn preview(&self, font: Font, _: &AssetFile) -> Result<SpriteFont> {
        preview::on_one_page(font)
    }

    fn unpack(&self, font: Font, unpacker: &mut Unpacker) -> Result<()> {
        let Font { spacing, line_spacing, default_character, pages } = font;
        let metrics = |(page, Page { glyphs, .. }): (usize, &Page)| PageMetrics {
            page,
            glyphs: glyphs.iter().copied().map(Into::into).collect(),
        };
        let metrics = Metrics {
            line_spacing,
            spacing,
            default_character,
            pages: pages.iter().enumerate().map(metrics).collect(),
        };
        unpacker.add_file(".json", json::pretty(&metrics)?);
        let forms = pages
            .into_iter()
            .enumerate()
            .map(|(page, Page { texture, .. })| TextureForm::unpack_flat(texture, &infix(page), unpacker));
        let pages = forms.collect::<Result<_>>()?;
        unpacker.keep_fields(&Pictures { pages })
    }

    fn pack(&self, packer: &mut Packer) -> Result<Font> {
        let Metrics { line_spacing, spacing, default_character, pages } = packer.read_text(".json", json::parse)?;
        let Pictures { pages: forms } = packer.fields()?;
        let mut font = Font { spacing, line_spacing, default_character, pages: Vec::new() };
        let (mut numbers, mut characters) = (HashSet::new(), HashSet::new());
        let json = packer.parts.path(".json");
        let mistake = |message: String| Diagnostic::error(message).in_file(&json);
        for PageMetrics { page, glyphs } in pages {
            if !numbers.insert(page) {
                return Err(mistake(format!("page {page} is listed twice")));
            }
            let texture = match forms.get(page) {
                Some(form) => form.pack_flat(packer)?,
                None => {
                    let mut picture = packer.read_picture(&format!("{}.png", infix(page)))?.into_owned();
                    picture.premultiply();
                    picture.into_texture(SurfaceFormat::Color)?
                }
            };
            let glyphs: Vec<_> = glyphs.into_iter().map(Into::into).collect();
            check_glyphs(&glyphs, &texture, &mut packer.warnings).map_err(|error| error.in_file(&json))?;
            if let Some(glyph) = glyphs.iter().find(|glyph| !characters.insert(glyph.character)) {
                return Err(mistake(format!("the character {:?} has two glyphs", glyph.character)));
            }
            font.pages.push(Page { texture, glyphs });
        }
        if !characters.contains(&default_character) {
            return Err(mistake(format!("the default character {default_character:?} has no glyph")));
        }
        Ok(font)
    }
}
