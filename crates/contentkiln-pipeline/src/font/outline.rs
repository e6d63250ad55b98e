//! The processors that draw a description's font. Their measurements are those of MGCB, quirks included.

use std::collections::{BTreeMap, BTreeSet};

use contentkiln::Content;
use contentkiln::assets::{Glyph, SpriteFont};
use contentkiln::math::Rectangle;
use rayon::prelude::*;

use super::atlas::{self, Cell, MAX_SIDE, Picture};
use super::description::FontDescription;
use super::raster::{MISSING_GLYPH, Outline, Rasteriser};
use super::surface::Surface;
use super::{lookup, resx};
use crate::texture::TextureFormat;
use crate::{Context, Diagnostic, Processor, Result};

#[derive(Content)]
pub(super) struct Settings {
    premultiply_alpha: bool,
    texture_format: TextureFormat,
    /// Without kerning, MGCB moves the pen by a glyph's ink alone, which makes a space one pixel wide.
    keep_advances: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { premultiply_alpha: true, texture_format: TextureFormat::Compressed, keep_advances: false }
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
            context.report(warning.with_hint("use `/processor:LocalizedFontProcessor`"));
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
        resx::add_characters(&description.resource_files, &mut characters, context)?;
        let beyond_16_bits = characters.split_off(&'\u{10000}');
        if !beyond_16_bits.is_empty() {
            let message = format!("a sprite font cannot hold {}: its characters end at U+FFFF", listed(beyond_16_bits));
            context.report(Diagnostic::warning(message));
        }
        build(&description, characters, settings, context)
    }
}

fn build(
    description: &FontDescription,
    characters: BTreeSet<char>,
    settings: &Settings,
    context: &mut Context,
) -> Result<SpriteFont> {
    if characters.is_empty() {
        return Err(Diagnostic::error("the font has no characters").with_hint("add a `CharacterRegion`"));
    }
    let surface = Surface::choose(settings.texture_format, context)?;
    let found = lookup::find(description.font_name.trim(), description.style, context)?;
    let in_font_file = |error| Diagnostic::from(error).in_file(&found.path);
    let points = (description.size as u32).max(1);
    let font = Rasteriser::new(context.read(&found.path)?, found.index, points, found.is_bold).map_err(in_font_file)?;
    let numbers: BTreeMap<_, _> = characters.into_iter().map(|it| (it, font.glyph_of(it))).collect();
    warn_of_losses(description, &numbers, settings, context);

    // Characters that share a glyph share its picture.
    let distinct = Vec::from_iter(BTreeSet::from_iter(numbers.values().copied()));
    let outlines: Vec<_> = distinct.par_iter().map(|&number| font.outline(number)).collect();
    let outlines = outlines.into_iter().collect::<Result<Vec<_>, _>>().map_err(in_font_file)?;
    if outlines.iter().map(Outline::area).sum::<u64>() > u64::from(MAX_SIDE).pow(2) {
        return Err(atlas::too_large().into());
    }
    let cells: Vec<_> = outlines.par_iter().map(|outline| font.draw(outline)).collect();
    let (coverage, bounds) = atlas::arrange(&cells, surface.shape)?;

    let line_spacing = (font.line_height as f32 + description.spacing) as i32;
    let keeps_advances = description.use_kerning || settings.keep_advances;
    let glyph = |(&character, number): (&char, &u32)| {
        let index = distinct.partition_point(|other| other < number);
        let (outline, cell) = (&outlines[index], &cells[index]);
        let widths = if keeps_advances { bearings(outline) } else { [0, cell.ink.width as i32, 0] };
        let [left_bearing, width, right_bearing] = widths.map(|pixels| pixels as f32);
        let cropping = cropping(outline, cell, font.ascent, line_spacing);
        Glyph { character, bounds: bounds[index], cropping, left_bearing, width, right_bearing }
    };
    Ok(SpriteFont {
        texture: surface.encode(white(coverage, settings.premultiply_alpha))?,
        glyphs: numbers.iter().map(glyph).collect(),
        line_spacing,
        spacing: description.spacing,
        default_character: description.default_character,
    })
}

/// The three parts of the advance. A glyph that hangs out to the left is moved in.
fn bearings(outline: &Outline) -> [i32; 3] {
    let (left, right) = (outline.left.max(0), outline.left + outline.width as i32);
    [left, right - left, outline.advance - right]
}

fn cropping(outline: &Outline, cell: &Cell<u8>, ascent: i32, line_spacing: i32) -> Rectangle {
    let blank_on_the_right = cell.size[0] - cell.offset[0] - cell.ink.width;
    let top = ascent - outline.top + cell.offset[1] as i32;
    Rectangle::new(0, top, outline.advance + blank_on_the_right as i32, line_spacing)
}

fn white(coverage: Picture<u8>, is_premultiplied: bool) -> Picture<[u8; 4]> {
    let pixel = |alpha| if is_premultiplied { [alpha; 4] } else { [255, 255, 255, alpha] };
    Picture { width: coverage.width, height: coverage.height, pixels: coverage.pixels.into_iter().map(pixel).collect() }
}

fn warn_of_losses(
    description: &FontDescription,
    numbers: &BTreeMap<char, u32>,
    settings: &Settings,
    context: &mut Context,
) {
    if description.size.fract() != 0.0 {
        let (size, whole) = (description.size, description.size.trunc().max(1.0));
        context.report(Diagnostic::warning(format!("size {size} is drawn as {whole}, as in MGCB")));
    }
    if !description.use_kerning && !settings.keep_advances && numbers.contains_key(&' ') {
        let warning = Diagnostic::warning("with UseKerning off a space is one pixel wide, as in MGCB");
        context.report(warning.with_hint("turn it on, or add `/processorParam:KeepAdvances=True`"));
    }
    let is_missing = |(character, number): &(&char, &u32)| **number == MISSING_GLYPH && !character.is_control();
    let missing: BTreeSet<_> = numbers.iter().filter(is_missing).map(|(&character, _)| character).collect();
    if !missing.is_empty() {
        context.report(Diagnostic::warning(format!("the font has no glyph for {}", listed(missing))));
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
