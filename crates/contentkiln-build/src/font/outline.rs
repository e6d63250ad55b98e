//! The processors that draw a description's font.

use std::collections::{BTreeMap, BTreeSet};

use contentkiln::Content;
use contentkiln::assets::SpriteFont;
use contentkiln::xnb::GlyphLayout;
use rayon::prelude::*;

use super::atlas::{self, MAX_SIDE, Picture};
use super::characters;
use super::description::FontDescription;
use super::faces::Faces;
use super::layout::Layout;
use super::raster::{Outline, Smoothing};
use super::surface::Surface;
use crate::texture::TextureFormat;
use crate::{Context, Diagnostic, Processor, Result};

#[derive(Content)]
pub(super) struct Settings {
    premultiply_alpha: bool,
    texture_format: TextureFormat,
    /// Without kerning, MGCB moves the pen by a glyph's ink alone, which makes a space one pixel wide.
    keep_advances: bool,
    smoothing: Smoothing,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            premultiply_alpha: true,
            texture_format: TextureFormat::Compressed,
            keep_advances: false,
            smoothing: Smoothing::Normal,
        }
    }
}

pub(super) struct FontDescriptionProcessor;

impl Processor for FontDescriptionProcessor {
    const NAME: &str = "FontDescriptionProcessor";
    type Input = FontDescription;
    type Settings = Settings;
    type Output = SpriteFont;

    fn process(&self, description: FontDescription, settings: &Settings, context: &mut Context) -> Result<SpriteFont> {
        if !description.resource_files.is_empty() {
            let warning = Diagnostic::warning("the resource files are ignored by this processor, as in MGCB");
            context.report(
                warning.with_code("font-resources-ignored").with_hint("use `/processor:LocalizedFontProcessor`"),
            );
        }
        build(&description, description.characters(), settings, context)
    }
}

pub(super) struct LocalizedFontProcessor;

impl Processor for LocalizedFontProcessor {
    const NAME: &str = "LocalizedFontProcessor";
    type Input = FontDescription;
    type Settings = Settings;
    type Output = SpriteFont;

    fn process(&self, description: FontDescription, settings: &Settings, context: &mut Context) -> Result<SpriteFont> {
        let mut characters = description.characters();
        characters.extend(characters::of_resources(&description.resource_files, context)?);
        build(&description, characters, settings, context)
    }
}

fn build(
    description: &FontDescription,
    mut characters: BTreeSet<char>,
    settings: &Settings,
    context: &mut Context,
) -> Result<SpriteFont> {
    characters.extend(characters::of_files(&description.character_files, context)?);
    let beyond_16_bits = characters.split_off(&'\u{10000}');
    if !beyond_16_bits.is_empty() {
        let message = format!("a sprite font cannot hold {}: its characters end at U+FFFF", listed(beyond_16_bits));
        context.report(Diagnostic::warning(message).with_code("font-glyph-missing"));
    }
    if characters.is_empty() {
        return Err(Diagnostic::error("the font has no characters").with_hint("add a `CharacterRegion`"));
    }
    let surface = Surface::choose(settings.texture_format, context)?;
    let font = Faces::open(description, settings.smoothing, context)?;
    let layout = Layout::new(description, settings.keep_advances, font.line(), context.target().runtime_description());
    warn_of_losses(description, &characters, &font, &layout, context);
    let numbers: BTreeMap<_, _> = characters.into_iter().map(|it| (it, font.glyph_of(it))).collect();

    // Characters that share a glyph share its picture.
    let distinct = Vec::from_iter(BTreeSet::from_iter(numbers.values().copied()));
    let outlines: Vec<_> = distinct.par_iter().map(|&number| font.outline(number)).collect();
    let outlines = outlines.into_iter().collect::<Result<Vec<_>>>()?;
    let area: u64 = outlines.iter().map(Outline::area).sum();
    if area > u64::from(MAX_SIDE).pow(2) {
        return Err(atlas::too_large().into());
    }
    // Each glyph is held twice while it is cropped.
    atlas::check_memory(2 * area as usize)?;
    let cells: Vec<_> = outlines.par_iter().map(|outline| font.draw(outline)).collect();
    let (coverage, bounds) = atlas::arrange(&cells, surface.shape)?;

    let glyph = |(&character, number): (&char, &_)| {
        let index = distinct.partition_point(|other| other < number);
        layout.glyph(character, &outlines[index], &cells[index], bounds[index])
    };
    Ok(SpriteFont {
        texture: surface.encode(white(coverage, settings.premultiply_alpha))?,
        glyphs: numbers.iter().map(glyph).collect(),
        line_spacing: layout.line_spacing,
        spacing: description.spacing,
        default_character: description.default_character,
    })
}

fn white(coverage: Picture<u8>, is_premultiplied: bool) -> Picture<[u8; 4]> {
    let pixel = |alpha| if is_premultiplied { [alpha; 4] } else { [255, 255, 255, alpha] };
    Picture { width: coverage.width, height: coverage.height, pixels: coverage.pixels.into_iter().map(pixel).collect() }
}

fn warn_of_losses(
    description: &FontDescription,
    characters: &BTreeSet<char>,
    font: &Faces,
    layout: &Layout,
    context: &mut Context,
) {
    if description.size.fract() != 0.0 && context.target().runtime_description().glyph_layout != GlyphLayout::Kni {
        let (size, whole) = (description.size, description.size.trunc().max(1.0));
        let warning = Diagnostic::warning(format!("size {size} is drawn as {whole}, as in MGCB"));
        context.report(warning.with_code("font-size-rounded"));
    }
    if layout.shrinks_spaces() && characters.contains(&' ') {
        let warning = Diagnostic::warning("with UseKerning off a space is one pixel wide, as in MGCB");
        let hint = "turn it on, or add `/processorParam:KeepAdvances=True`";
        context.report(warning.with_code("font-narrow-space").with_hint(hint));
    }
    let missing: BTreeSet<_> = characters.iter().copied().filter(|&it| !it.is_control() && font.lack(it)).collect();
    if !missing.is_empty() {
        let warning = Diagnostic::warning(format!("the font has no glyph for {}", listed(missing)));
        context
            .report(warning.with_code("font-glyph-missing").with_hint("name a font that has them in `FallbackFonts`"));
    }
}

/// Such as "'é' (U+00E9) and 12 more".
fn listed(characters: BTreeSet<char>) -> String {
    const SHOWN: usize = 3;
    let first: Vec<_> = characters.iter().take(SHOWN).map(|&it| format!("{it:?} (U+{:04X})", u32::from(it))).collect();
    match characters.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
