//! BMFont's three forms: text, XML and binary.

use std::path::Path;

use contentkiln::Location;
use contentkiln_support::text::{self, clip};

use crate::markup::Element;
use crate::{Diagnostic, Result, files, markup};

#[derive(Default)]
pub(super) struct Font {
    pub(super) face: String,
    pub(super) size: i32,
    pub(super) line_height: i32,
    pub(super) pages: Vec<String>,
    pub(super) glyphs: Vec<Glyph>,
    pub(super) kernings: Vec<Kerning>,
}

pub(super) struct Glyph {
    pub(super) id: i32,
    pub(super) page: i32,
    /// X, Y, width and height on its page.
    pub(super) area: [i32; 4],
    /// The offsets in X and Y, and the advance.
    pub(super) placing: [i32; 3],
}

pub(super) struct Kerning {
    pub(super) first: i32,
    pub(super) second: i32,
    pub(super) amount: i32,
}

pub(super) fn font(file: Vec<u8>, path: &Path) -> Result<Font> {
    let font = if file.starts_with(b"BMF") {
        from_binary(&file)?
    } else {
        let text = files::into_text(file, path)?;
        if text.trim_start().starts_with('<') { from_xml(&text)? } else { from_text(&text)? }
    };
    if font.pages.is_empty() || font.glyphs.is_empty() {
        return Err(Diagnostic::error("this is not a whole BMFont file: it has no pages or no characters"));
    }
    if let Some(Glyph { id, page, .. }) = font.glyphs.iter().find(|glyph| glyph.page as usize >= font.pages.len()) {
        return Err(Diagnostic::error(format!("character {id} is on page {page}, which the font does not have")));
    }
    Ok(font)
}

impl Font {
    /// Takes in a line of the text form, or an element of the XML form.
    fn add<'a>(&mut self, tag: &str, attribute: impl Fn(&str) -> Option<&'a str>) -> Result<()> {
        let number = |name: &str| match attribute(name).map(str::trim) {
            None | Some("") => Ok(0),
            Some(text) => text
                .parse::<i32>()
                .map_err(|_| Diagnostic::error(format!("`{name}` must be an integer, not `{}`", clip(text)))),
        };
        match tag {
            "info" => (self.face, self.size) = (attribute("face").unwrap_or_default().to_owned(), number("size")?),
            "common" => self.line_height = number("lineHeight")?,
            "page" => self
                .pages
                .push(attribute("file").ok_or_else(|| Diagnostic::error("this page has no `file`"))?.to_owned()),
            "char" => self.glyphs.push(Glyph {
                id: number("id")?,
                page: number("page")?,
                area: [number("x")?, number("y")?, number("width")?, number("height")?],
                placing: [number("xoffset")?, number("yoffset")?, number("xadvance")?],
            }),
            "kerning" => self.kernings.push(Kerning {
                first: number("first")?,
                second: number("second")?,
                amount: number("amount")?,
            }),
            _ => {}
        }
        Ok(())
    }
}

fn from_xml(text: &str) -> Result<Font> {
    let (document, mut font) = (markup::parse(text)?, Font::default());
    for node in Element::<()>::root_of_kind(&document, "font")?.descendants() {
        font.add(node.kind(), |name| node.given(name)).map_err(|error| error.at(node.location()))?;
    }
    Ok(font)
}

fn from_text(text: &str) -> Result<Font> {
    let mut font = Font::default();
    for (number, line) in (1..).zip(text::lines(text)) {
        let mut is_quoted = false;
        let ends_word = |mark: char| {
            is_quoted ^= mark == '"';
            mark.is_whitespace() && !is_quoted
        };
        let words: Vec<_> = line.trim().split(ends_word).collect();
        let attribute = |name: &str| {
            words
                .iter()
                .find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
                .map(|value| value.trim_matches('"'))
        };
        font.add(words[0], attribute).map_err(|error| error.at_line(number, 1))?;
    }
    Ok(font)
}

fn from_binary(file: &[u8]) -> Result<Font> {
    let damaged = |offset, message: &str| Diagnostic::error(message).at(Location::Byte { offset });
    let Some(mut rest) = file.strip_prefix(b"BMF\x03") else {
        return Err(damaged(3, "only version 3 of BMFont's binary form is known"));
    };
    let mut font = Font::default();
    while !rest.is_empty() {
        let offset = file.len() - rest.len();
        rest = add_block(rest, &mut font).ok_or_else(|| damaged(offset, "this block is damaged or cut short"))?;
    }
    Ok(font)
}

/// Gives what follows the block.
fn add_block<'a>(bytes: &'a [u8], font: &mut Font) -> Option<&'a [u8]> {
    let unsigned = |bytes: &[u8], at: usize| i32::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let signed = |bytes: &[u8], at: usize| i32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let wide = |bytes: &[u8], at: usize| unsigned(bytes, at) | unsigned(bytes, at + 2) << 16;
    let (header, rest) = bytes.split_at_checked(5)?;
    let (block, rest) = rest.split_at_checked(usize::try_from(wide(header, 1)).ok()?)?;
    match header[0] {
        1 => {
            font.face = String::from_utf8_lossy(block.get(14..)?).replace('\0', "");
            font.size = signed(block, 0);
        }
        2 => font.line_height = unsigned(block.get(..2)?, 0),
        3 => {
            font.pages.extend(String::from_utf8_lossy(block).split('\0').filter(|it| !it.is_empty()).map(str::to_owned))
        }
        4 if block.len() % 20 == 0 => font.glyphs.extend(block.chunks(20).map(|glyph| Glyph {
            id: wide(glyph, 0),
            page: glyph[18].into(),
            area: [4, 6, 8, 10].map(|at| unsigned(glyph, at)),
            placing: [12, 14, 16].map(|at| signed(glyph, at)),
        })),
        5 if block.len() % 10 == 0 => font.kernings.extend(block.chunks(10).map(|pair| Kerning {
            first: wide(pair, 0),
            second: wide(pair, 4),
            amount: signed(pair, 8),
        })),
        4 | 5 => return None,
        _ => {}
    }
    Some(rest)
}
