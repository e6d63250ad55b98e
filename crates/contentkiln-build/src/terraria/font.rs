//! ReLogic's `DynamicSpriteFont`: a sprite font whose glyphs lie on several textures.

use contentkiln::assets::{Glyph, Texture2D};
use contentkiln::math::{Rectangle, Vector3};
use contentkiln::xnb::{Layout, Reader, Writer};
use contentkiln::{Content, Error, Result};

#[derive(Content)]
#[content(name = "ReLogic.Graphics.DynamicSpriteFont", assembly = "ReLogic", layout)]
pub(super) struct Font {
    pub(super) spacing: f32,
    pub(super) line_spacing: i32,
    pub(super) default_character: char,
    pub(super) pages: Vec<Page>,
}

#[derive(Content)]
#[content(name = "ReLogic.Graphics.FontPage", assembly = "ReLogic")]
pub(super) struct Page {
    pub(super) texture: Texture2D,
    /// In any order.
    pub(super) glyphs: Vec<Glyph>,
}

impl Layout for Font {
    const READER: &str =
        "ReLogic.Graphics.DynamicSpriteFontReader, ReLogic, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write(&self.spacing)?;
        out.write(&self.line_spacing)?;
        out.write(&self.default_character)?;
        out.write_count(self.pages.len())?;
        self.pages.iter().try_for_each(|page| page.write(out))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let (spacing, line_spacing, default_character) = (input.read()?, input.read()?, input.read()?);
        let count = input.read_count()?;
        Ok(Self { spacing, line_spacing, default_character, pages: input.read_each(count, Page::read)? })
    }
}

impl Page {
    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write(&self.texture)?;
        out.write(&self.column(|glyph| glyph.bounds))?;
        out.write(&self.column(|glyph| glyph.cropping))?;
        out.write(&self.column(|glyph| glyph.character))?;
        out.write(&self.column(|glyph| Vector3::new(glyph.left_bearing, glyph.width, glyph.right_bearing)))
    }

    fn column<T>(&self, field: impl Fn(&Glyph) -> T) -> Vec<T> {
        self.glyphs.iter().map(field).collect()
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let texture = input.read()?;
        let (bounds, cropping): (Vec<Rectangle>, Vec<Rectangle>) = (input.read()?, input.read()?);
        let (characters, widths): (Vec<char>, Vec<Vector3>) = (input.read()?, input.read()?);
        let count = characters.len();
        if [bounds.len(), cropping.len(), widths.len()] != [count; 3] {
            return Err(Error::new(format!("a page has {count} characters, but measurements for another number")));
        }
        let glyph = |index: usize| {
            let Vector3 { x: left_bearing, y: width, z: right_bearing } = widths[index];
            let (character, bounds, cropping) = (characters[index], bounds[index], cropping[index]);
            Glyph { character, bounds, cropping, left_bearing, width, right_bearing }
        };
        Ok(Self { texture, glyphs: (0..count).map(glyph).collect() })
    }
}
