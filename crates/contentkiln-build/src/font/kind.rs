//! Fonts, which unpack as a PNG, and JSON with each glyph's place and measurements.

use contentkiln::assets::{Glyph, SpriteFont, Texture2D};
use serde::{Deserialize, Serialize};

use crate::kind::{AssetFile, Facts, Packer, Unpacker, counted};
use crate::texture::kind::TextureKind;
use crate::unpack::json;
use crate::{AssetKind, Diagnostic, Pipeline, Result};

pub(super) fn register(pipeline: &mut Pipeline) {
    pipeline.add_stock_kind(FontKind);
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Metrics {
    line_spacing: i32,
    spacing: f32,
    default_character: Option<char>,
    glyphs: Vec<GlyphMetrics>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GlyphMetrics {
    character: char,
    /// X, Y, width and height.
    bounds: [i32; 4],
    cropping: [i32; 4],
    /// The left bearing, the width and the right bearing.
    kerning: [f32; 3],
}

impl From<Glyph> for GlyphMetrics {
    fn from(Glyph { character, bounds, cropping, left_bearing, width, right_bearing }: Glyph) -> Self {
        Self {
            character,
            bounds: bounds.into(),
            cropping: cropping.into(),
            kerning: [left_bearing, width, right_bearing],
        }
    }
}

impl From<GlyphMetrics> for Glyph {
    fn from(
        GlyphMetrics { character, bounds, cropping, kerning: [left_bearing, width, right_bearing] }: GlyphMetrics,
    ) -> Self {
        Self { character, bounds: bounds.into(), cropping: cropping.into(), left_bearing, width, right_bearing }
    }
}

struct FontKind;

impl AssetKind for FontKind {
    const NAME: &str = "font";
    type Asset = SpriteFont;
    type Preview = SpriteFont;

    fn facts(&self, font: &SpriteFont) -> Facts {
        Facts::new(counted(font.glyphs.len(), "glyph", "glyphs"))
            .with("glyphs", font.glyphs.len())
            .with("line_spacing", font.line_spacing)
            .with("texture", TextureKind.facts(&font.texture))
    }

    fn check(&self, font: &SpriteFont) -> Result<()> {
        TextureKind.check(&font.texture)
    }

    fn preview(&self, font: SpriteFont, _: &AssetFile) -> Result<SpriteFont> {
        Ok(font)
    }

    fn unpack(&self, font: SpriteFont, unpacker: &mut Unpacker) -> Result<()> {
        let SpriteFont { texture, glyphs, line_spacing, spacing, default_character } = font;
        TextureKind.unpack(texture, unpacker)?;
        let glyphs = glyphs.into_iter().map(Into::into).collect();
        unpacker.add_file(".json", json::pretty(&Metrics { line_spacing, spacing, default_character, glyphs })?);
        Ok(())
    }

    fn pack(&self, packer: &mut Packer) -> Result<SpriteFont> {
        let texture = TextureKind.pack(packer)?;
        packer.parts.read_text(".json", |text| {
            let Metrics { line_spacing, spacing, default_character, glyphs } = json::parse(text)?;
            let glyphs = glyphs.into_iter().map(Into::into).collect();
            loadable(SpriteFont { texture, glyphs, line_spacing, spacing, default_character }, &mut packer.warnings)
        })
    }
}

/// Sorts the glyphs, and refuses what would make a game throw when it loads the font.
pub(crate) fn loadable(mut font: SpriteFont, warnings: &mut Vec<Diagnostic>) -> Result<SpriteFont> {
    font.glyphs.sort_by_key(|glyph| glyph.character);
    check_glyphs(&font.glyphs, &font.texture, warnings)?;
    if let Some(pair) = font.glyphs.windows(2).find(|pair| pair[0].character == pair[1].character) {
        return Err(Diagnostic::error(format!("the character {:?} has two glyphs", pair[0].character)));
    }
    match font.default_character.filter(|&character| font.glyph(character).is_none()) {
        Some(character) => Err(Diagnostic::error(format!("the default character {character:?} has no glyph"))),
        None => Ok(font),
    }
}

/// Refuses a character that .NET cannot hold, and warns of a glyph that is not on its texture.
pub(crate) fn check_glyphs(glyphs: &[Glyph], texture: &Texture2D, warnings: &mut Vec<Diagnostic>) -> Result<()> {
    if let Some(Glyph { character, .. }) = glyphs.iter().rfind(|glyph| glyph.character.len_utf16() > 1) {
        return Err(Diagnostic::error(format!("{character:?} is above U+FFFF, so a font cannot have it")));
    }
    let (width, height) = (texture.width, texture.height);
    let fits = |start: i32, length: i32, side: u32| start >= 0 && i64::from(start) + i64::from(length) <= side.into();
    let is_inside =
        |Glyph { bounds, .. }: &Glyph| fits(bounds.x, bounds.width, width) && fits(bounds.y, bounds.height, height);
    if let Some(Glyph { character, .. }) = glyphs.iter().find(|glyph| !is_inside(glyph)) {
        let message = format!("the glyph of {character:?} reaches outside the {width} by {height} picture");
        warnings.push(
            Diagnostic::warning(message)
                .with_code("pack-glyphs-outside")
                .with_hint("glyphs do not follow a resized picture; edit their bounds"),
        );
    }
    Ok(())
}
