//! BmFont's fonts, which are the XML of a `.fnt` file. Their pages are textures of their own.

use std::collections::HashSet;

use contentkiln::Content;
use contentkiln::math::{Color, Vector2};
use contentkiln::xnb::{Layout, Reader, Writer};
use contentkiln_support::text::clip;

use super::without_picture_extension;
use crate::kind::{AssetFile, Facts, Layer, Outline, Packer, Scene2D, Sprite, Unpacker, counted};
use crate::markup::{self, Element};
use crate::{AssetKind, Diagnostic, Result};

#[derive(Content)]
#[content(name = "BmFont.XmlSource", assembly = "BmFont", layout)]
pub(crate) struct BmFont {
    #[content(rename = "Source")]
    source: String,
}

impl Layout for BmFont {
    const READER: &str = "BmFont.XmlSourceReader, BmFont, Version=2012.1.7.0, Culture=neutral, PublicKeyToken=null";

    fn write(&self, out: &mut Writer) -> contentkiln::Result<()> {
        out.write_str(&self.source)
    }

    fn read(input: &mut Reader) -> contentkiln::Result<Self> {
        Ok(Self { source: input.read_str()?.to_owned() })
    }
}

impl BmFont {
    /// Refuses what would make the game throw.
    pub(crate) fn from_file(file: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        if file.starts_with(b"BMF") || file.starts_with(b"info ") {
            return Err(Diagnostic::error("the game reads only the XML form of a BMFont file")
                .with_hint("choose XML as the font descriptor in BMFont's export options"));
        }
        // The game gets a string, so the encoding that the XML declares means nothing to it.
        let source = match str::from_utf8(file) {
            Ok(text) => text.trim_start_matches('\u{FEFF}').to_owned(),
            Err(_) => contentkiln_support::text::decode(file)?.into_owned(),
        };
        let Description { pages, repeat, .. } = Description::parse(&source)?;
        if let Some(error) = repeat {
            return Err(error);
        }
        if let Some((page, stem)) = pages.iter().find_map(|page| Some((page, without_picture_extension(page)?))) {
            let warning = Diagnostic::warning(format!("the page `{}` is named as a file, not as an asset", clip(page)));
            warnings.push(warning.with_code("pack-page-name").with_hint(format!("write `{}`", clip(stem))));
        }
        Ok(Self { source })
    }
}

/// What is shown of a font.
#[derive(Default)]
struct Description {
    face: String,
    line_height: i32,
    page_size: Vector2,
    pages: Vec<String>,
    glyphs: Vec<Glyph>,
    /// The error for the first character that has a second glyph.
    repeat: Option<Diagnostic>,
}

struct Glyph {
    code: u32,
    page: usize,
    /// X, Y, width and height.
    area: [f32; 4],
}

impl Description {
    fn parse(source: &str) -> Result<Self> {
        let document = markup::parse(source)?;
        let root: Element = Element::root_of_kind(&document, "font")?;
        let pages = root.items("pages", "page").iter().map(|page| page.attribute("file").to_owned()).collect();
        let mut font = Self { pages, ..Self::default() };
        if let Some(info) = root.find(&["info"]) {
            font.face = info.attribute("face").to_owned();
        }
        if let Some(common) = root.find(&["common"]) {
            font.line_height = common.or_default("lineHeight")?;
            font.page_size = Vector2::new(common.or_default("scaleW")?, common.or_default("scaleH")?);
        }
        let mut characters = HashSet::new();
        for glyph in root.items("chars", "char") {
            let page = glyph.or_default::<u32>("page")? as usize;
            if page >= font.pages.len() {
                return Err(glyph.attribute_error("page", format!("the font has no page {page}")));
            }
            let number = |name| glyph.or_default::<i32>(name);
            let area = [number("x")?, number("y")?, number("width")?, number("height")?].map(|pixels| pixels as f32);
            let code = number("id")?.cast_unsigned();
            if !characters.insert(code as u16) && font.repeat.is_none() {
                let error = glyph.attribute_error("id", format!("the character U+{:04X} has two glyphs", code as u16));
                font.repeat = Some(error.with_hint("remove one; the game reads only the low 16 bits of an `id`"));
            }
            font.glyphs.push(Glyph { code, page, area });
        }
        Ok(font)
    }
}

pub(super) struct BmFontKind;

impl AssetKind for BmFontKind {
    const NAME: &str = "bmfont";
    const CATEGORY: &str = "font";
    type Asset = BmFont;
    type Preview = Scene2D;

    fn facts(&self, font: &BmFont) -> Facts {
        match Description::parse(&font.source) {
            Ok(font) => Facts::new(counted(font.glyphs.len(), "glyph", "glyphs"))
                .with("face", font.face)
                .with("line_spacing", font.line_height)
                .with("glyphs", font.glyphs.len())
                .with("pages", font.pages.len()),
            Err(error) => Facts::new("damaged").with("problem", error.message()),
        }
    }

    fn references(&self, font: &BmFont) -> Vec<String> {
        Description::parse(&font.source).unwrap_or_default().pages
    }

    /// The pages in a square, under the outlines of their glyphs.
    fn preview(&self, font: BmFont, _: &AssetFile) -> Result<Scene2D> {
        let Description { page_size, pages, glyphs, .. } = Description::parse(&font.source)?;
        let columns = (pages.len() as f32).sqrt().ceil().max(1.0) as usize;
        let extent =
            |columns: usize, rows: usize| Vector2::new(columns as f32 * page_size.x, rows as f32 * page_size.y);
        let corner_of = |page: usize| extent(page % columns, page / columns);

        let mut pictures = Layer::new("Pages", Color::WHITE);
        pictures
            .sprites
            .extend(pages.iter().enumerate().map(|(page, name)| Sprite::new(name, corner_of(page), page_size)));
        let mut outlines = Layer::new("Glyphs", Color::new(108, 178, 255, 255));
        // Thousands of outlines would cover the pages until one zooms in.
        outlines.is_hidden = true;
        for Glyph { code, page, area: [x, y, width, height] } in glyphs {
            let corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
            let corners = corners.map(|corner| corner_of(page) + Vector2::from(corner)).to_vec();
            let character = char::from_u32(code).filter(|character| !character.is_control()).unwrap_or(' ');
            outlines.outlines.push(Outline::new(corners, format!("{character} U+{code:04X}")));
        }
        let size = extent(columns, pages.len().div_ceil(columns)).max(Vector2::ONE);
        Ok(Scene2D::new(size, vec![pictures, outlines]))
    }

    fn unpack(&self, font: BmFont, unpacker: &mut Unpacker) -> Result<()> {
        unpacker.add_file(".fnt", font.source);
        Ok(())
    }

    fn pack(&self, packer: &mut Packer) -> Result<BmFont> {
        packer.parts.read(".fnt", |file| BmFont::from_file(file, &mut packer.warnings))
    }
}
