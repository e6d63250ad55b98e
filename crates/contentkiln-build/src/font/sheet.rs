//! `FontTextureProcessor`: glyphs that an artist drew in boxes on magenta.

use contentkiln::Content;
use contentkiln::assets::{Glyph, SpriteFont};
use contentkiln::math::Rectangle;

use super::atlas::{self, Cell, Picture};
use super::surface::Surface;
use crate::texture::{Bitmap, TextureContent, TextureFormat};
use crate::{Context, Diagnostic, Processor, Result};

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

pub(super) struct FontTextureProcessor;

#[derive(Content)]
pub(super) struct Settings {
    first_character: char,
    premultiply_alpha: bool,
    texture_format: TextureFormat,
}

impl Default for Settings {
    fn default() -> Self {
        Self { first_character: ' ', premultiply_alpha: true, texture_format: TextureFormat::Color }
    }
}

impl Processor for FontTextureProcessor {
    const NAME: &str = "FontTextureProcessor";
    type Input = TextureContent;
    type Settings = Settings;
    type Output = SpriteFont;

    fn process(&self, texture: TextureContent, settings: &Settings, context: &mut Context) -> Result<SpriteFont> {
        let surface = Surface::choose(settings.texture_format, context)?;
        let mut bitmap = texture.into_bitmap()?;
        let boxes = find_boxes(&bitmap, settings.first_character)?;
        if settings.premultiply_alpha {
            bitmap.premultiply();
        }
        // A copy of the sheet, and its boxes before and after cropping.
        atlas::check_memory(3 * size_of_val(bitmap.pixels()))?;
        let sheet = Picture { width: bitmap.width(), height: bitmap.height(), pixels: bitmap.pixels().to_vec() };
        let crop = |&(corner, size): &Frame| Cell::crop(&sheet.part(corner, size), |&[.., alpha]| alpha != 0);
        let cells: Vec<_> = boxes.iter().map(crop).collect();
        let (picture, bounds) = atlas::arrange(&cells, surface.shape)?;
        if surface.is_grey() && picture.pixels.iter().any(|&[r, g, b, a]| a != 0 && (r != g || r != b)) {
            let warning =
                Diagnostic::warning("a DXT font has four shades of grey, so its colours are lost, as in MGCB");
            context
                .report(warning.with_code("font-format-lossy").with_hint("use `/processorParam:TextureFormat=Color`"));
        }

        let glyph = |((character, cell), bounds): ((char, &Cell<_>), Rectangle)| {
            let [left, top, width, height] =
                [cell.offset[0], cell.offset[1], cell.size[0], cell.size[1]].map(|it| it as i32);
            let cropping = Rectangle::new(left, top, width, height);
            Glyph { character, bounds, cropping, width: width as f32, ..Glyph::default() }
        };
        let glyphs: Vec<_> = (settings.first_character..).zip(&cells).zip(bounds).map(glyph).collect();
        let line_spacing = glyphs.iter().map(|glyph| glyph.bounds.height).max().unwrap_or_default();
        Ok(SpriteFont {
            texture: surface.encode(picture)?,
            glyphs,
            line_spacing,
            spacing: 0.0,
            default_character: None,
        })
    }
}

/// The top left corner and the size of a glyph's box.
type Frame = ([u32; 2], [u32; 2]);

/// The boxes in reading order. Each reaches from its corner to the first magenta on its top and left edges.
fn find_boxes(sheet: &Bitmap, first_character: char) -> Result<Vec<Frame>> {
    let (pixels, width) = (sheet.pixels(), sheet.width() as usize);
    if !pixels.contains(&MAGENTA) || pixels.iter().all(|&pixel| pixel == MAGENTA) {
        return Err(Diagnostic::error("the picture has no glyphs with magenta between them").with_hint(
            "draw each in a box of its own on opaque magenta (255, 0, 255), and save with no loss, as PNG",
        ));
    }
    let most = (first_character..='\u{FFFF}').count();
    // For each column, the row below the lowest box so far.
    let (mut taken_until, mut boxes, mut area) = (vec![0; width], Vec::new(), 0);
    for (y, row) in pixels.chunks_exact(width).enumerate() {
        for x in 0..width {
            if row[x] == MAGENTA || y < taken_until[x] {
                continue;
            }
            let across = row[x..].iter().take_while(|&&pixel| pixel != MAGENTA).count();
            let down = pixels[y * width + x..].iter().step_by(width).take_while(|&&pixel| pixel != MAGENTA).count();
            taken_until[x..x + across].iter_mut().for_each(|until| *until = (*until).max(y + down));
            boxes.push(([x as u32, y as u32], [across as u32, down as u32]));
            area += across * down;
            if boxes.len() > most || area > 2 * pixels.len() {
                return Err(Diagnostic::error("the picture has too many boxes, or ones that overlap, to be a font")
                    .with_hint("the space between glyphs must be pure magenta, with no blurred edges"));
            }
        }
    }
    Ok(boxes)
}
