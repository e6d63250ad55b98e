//! BMFont files, as glyphs on textures that are assets of their own.

mod read;

use std::collections::HashSet;

use super::{is_4, reader_in_4, texture_name};
use crate::libraries::Version;
use crate::libraries::payload::Payload;
use crate::{Context, Diagnostic, Result, Xnb};
use read::{Font, Glyph, Kerning};

pub(super) fn build(version: Version, context: &mut Context) -> Result<Xnb> {
    let mut font = read::font(context.read_source()?, context.source())?;
    drop_repeats(&mut font, version, context);
    let mut out = if is_4(version) {
        Payload::new(&reader_in_4("Content.ContentReaders.BitmapFontContentReader", version))
    } else {
        Payload::new("MonoGame.Extended.BitmapFonts.BitmapFontReader, MonoGame.Extended")
    };
    out.put_count(font.pages.len());
    for page in &font.pages {
        out.put(texture_name(page, version, context)?);
    }
    if is_4(version) {
        write_narrow(&font, &mut out)?;
    } else {
        write_wide(&font, &mut out);
    }
    out.finish(context)
}

/// The readers put glyphs into a dictionary, and fail at a repeat. Version 4 does so with kerning pairs too.
fn drop_repeats(font: &mut Font, version: Version, context: &mut Context) {
    let (glyphs, kernings) = (font.glyphs.len(), font.kernings.len());
    let mut seen = HashSet::new();
    if is_4(version) {
        if let Some(glyph) = font.glyphs.iter().find(|glyph| glyph.id > 0xFFFF) {
            let warning =
                format!("MonoGame.Extended {version} keeps only the low 16 bits of characters like U+{:X}", glyph.id);
            context.report(Diagnostic::dropped(warning));
            // Where two then meet, the one that fits stays.
            let fitting: HashSet<_> = font.glyphs.iter().map(|glyph| glyph.id).collect();
            font.glyphs.retain(|glyph| glyph.id <= 0xFFFF || !fitting.contains(&(glyph.id & 0xFFFF)));
        }
        font.glyphs.retain(|glyph| seen.insert(glyph.id & 0xFFFF));
        let mut pairs = HashSet::new();
        font.kernings.retain(|pair| !seen.contains(&pair.first) || pairs.insert((pair.first, pair.second)));
    } else {
        font.glyphs.retain(|glyph| seen.insert(glyph.id));
    }
    for (what, count) in [("characters", glyphs - font.glyphs.len()), ("kerning pairs", kernings - font.kernings.len())]
    {
        if count > 0 {
            context.report(Diagnostic::dropped(format!(
                "repeated {what} are left out, {count} in all, since the font would not load"
            )));
        }
    }
}

fn write_wide(font: &Font, out: &mut Payload) {
    out.put(font.line_height).put_count(font.glyphs.len());
    for &Glyph { id, page, area, placing } in &font.glyphs {
        for number in [id, page].into_iter().chain(area).chain(placing) {
            out.put(number);
        }
    }
    out.put_count(font.kernings.len());
    for &Kerning { first, second, amount } in &font.kernings {
        out.put(first).put(second).put(amount);
    }
}

/// With the sizes of BMFont's binary form.
fn write_narrow(font: &Font, out: &mut Payload) -> Result<()> {
    out.put(font.face.as_str()).put(narrow::<i16>(font.size)?).put(narrow::<u16>(font.line_height)?);
    out.put_count(font.glyphs.len());
    for &Glyph { id, page, area, placing } in &font.glyphs {
        out.put(id).put(narrow::<u8>(page)?);
        for number in area {
            out.put(narrow::<u16>(number)?);
        }
        for number in placing {
            out.put(narrow::<i16>(number)?);
        }
    }
    out.put_count(font.kernings.len());
    for &Kerning { first, second, amount } in &font.kernings {
        out.put(first).put(second).put(narrow::<i16>(amount)?);
    }
    Ok(())
}

fn narrow<T: TryFrom<i32>>(number: i32) -> Result<T> {
    T::try_from(number)
        .map_err(|_| Diagnostic::error(format!("the font has a size or position of {number}, which is out of range")))
}
