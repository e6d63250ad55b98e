//! A font drawn in advance, and how XNA sets text in it.

use super::Texture2D;
use crate::math::{Rectangle, Vector2, Vector3};
use crate::xnb::{Layout, Reader, Writer};
use crate::{Content, Error, Result};

/// Pictures of characters in one texture, with the measurements that place them.
///
/// ```no_run
/// use contentkiln::{assets::SpriteFont, xnb};
///
/// let font: SpriteFont = xnb::from_bytes(&std::fs::read("Content/Hud.xnb")?)?;
/// let left = 400.0 - font.measure("Game over").x / 2.0;
/// for (glyph, position) in font.lay_out("Game over") {
///     println!("draw {:?} of the texture at {}, {}", glyph.bounds, left + position.x, position.y);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Graphics.SpriteFont", assembly = "MonoGame.Framework", layout)]
pub struct SpriteFont {
    /// Holds every glyph's picture.
    #[content(rename = "Texture")]
    pub texture: Texture2D,
    /// In rising order of character.
    #[content(rename = "Glyphs")]
    pub glyphs: Vec<Glyph>,
    /// Pixels from the top of one line to the top of the next.
    #[content(rename = "LineSpacing")]
    pub line_spacing: i32,
    /// Pixels added between characters.
    #[content(rename = "Spacing")]
    pub spacing: f32,
    /// Drawn in place of the characters that the font lacks.
    #[content(rename = "DefaultCharacter")]
    pub default_character: Option<char>,
}

/// One character of a [`SpriteFont`]. All measurements are in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Glyph {
    /// The character that it shows.
    #[content(rename = "Character")]
    pub character: char,
    /// Where its picture is in the texture.
    #[content(rename = "Bounds")]
    pub bounds: Rectangle,
    /// The picture's offset from the pen, and the size of the cell that it was cut from.
    #[content(rename = "Cropping")]
    pub cropping: Rectangle,
    /// How far the pen moves before the picture is drawn.
    #[content(rename = "LeftBearing")]
    pub left_bearing: f32,
    /// How far the pen moves across the picture.
    #[content(rename = "Width")]
    pub width: f32,
    /// How far the pen moves after that.
    #[content(rename = "RightBearing")]
    pub right_bearing: f32,
}

impl SpriteFont {
    /// The glyph of exactly this character.
    pub fn glyph(&self, character: char) -> Option<&Glyph> {
        let index = self.glyphs.binary_search_by_key(&character, |glyph| glyph.character).ok()?;
        Some(&self.glyphs[index])
    }

    /// The glyph that MonoGame draws for a character: its own, that of its other case, or the default.
    pub fn glyph_or_default(&self, character: char) -> Option<&Glyph> {
        self.glyph(character)
            .or_else(|| self.glyph(other_case(character)?))
            .or_else(|| self.glyph(self.default_character?))
    }

    /// Each glyph of `text`, with the top left corner of its picture relative to that of the text.
    /// A character with no glyph and no default is left out, where XNA would throw.
    pub fn lay_out(&self, text: &str) -> impl Iterator<Item = (&Glyph, Vector2)> {
        text.split('\n').enumerate().flat_map(move |(row, line)| {
            let top = row as f32 * self.line_spacing as f32;
            self.pens(line).map(move |(glyph, pen)| {
                (glyph, Vector2::new(pen + glyph.cropping.x as f32, top + glyph.cropping.y as f32))
            })
        })
    }

    /// The width and height of `text`, as XNA's `MeasureString` gives them.
    pub fn measure(&self, text: &str) -> Vector2 {
        if text.is_empty() {
            return Vector2::default();
        }
        let (mut size, line_spacing) = (Vector2::default(), self.line_spacing as f32);
        for (row, line) in text.split('\n').enumerate() {
            let mut line_height = line_spacing;
            for (glyph, pen) in self.pens(line) {
                size.x = size.x.max(pen + glyph.width + glyph.right_bearing.max(0.0));
                line_height = line_height.max(glyph.cropping.height as f32);
            }
            size.y = row as f32 * line_spacing + line_height;
        }
        size
    }

    /// Each glyph of one line, with where the pen is when it is drawn.
    fn pens(&self, line: &str) -> impl Iterator<Item = (&Glyph, f32)> {
        let characters = line.chars().filter(|&character| character != '\r');
        let mut previous_end = None;
        characters.filter_map(|character| self.glyph_or_default(character)).map(move |glyph| {
            let pen = match previous_end {
                Some(end) => end + (self.spacing + glyph.left_bearing),
                // Nothing may hang out to the left of the text.
                None => glyph.left_bearing.max(0.0),
            };
            previous_end = Some(pen + glyph.width + glyph.right_bearing);
            (glyph, pen)
        })
    }

    fn column<T>(&self, field: impl Fn(&Glyph) -> T) -> Vec<T> {
        self.glyphs.iter().map(field).collect()
    }
}

/// `None` where the other case takes several characters, as that of `ß` does.
fn other_case(character: char) -> Option<char> {
    let (mut lower, mut upper) = (character.to_lowercase(), character.to_uppercase());
    let other: &mut dyn Iterator<Item = char> = if character.is_uppercase() { &mut lower } else { &mut upper };
    other.next().filter(|_| other.next().is_none())
}

/// Games find glyphs by binary search, and MonoGame refuses a font that would defeat it.
fn check_order(characters: &[char]) -> Result<()> {
    match characters.windows(2).find(|pair| pair[0] >= pair[1]) {
        Some(pair) => Err(Error::new(format!("the glyph of {:?} follows that of {:?}", pair[1], pair[0]))
            .with_hint("a font's characters must be in rising order, each once")),
        None => Ok(()),
    }
}

/// XNA 3.0 added the default character.
const FIRST_VERSION_WITH_DEFAULT: u8 = 3;

impl Layout for SpriteFont {
    const READER: &str = "Microsoft.Xna.Framework.Content.SpriteFontReader";

    fn write(&self, out: &mut Writer) -> Result<()> {
        let characters = self.column(|glyph| glyph.character);
        check_order(&characters)?;
        out.write(&self.texture)?;
        out.write(&self.column(|glyph| glyph.bounds))?;
        out.write(&self.column(|glyph| glyph.cropping))?;
        out.write(&characters)?;
        out.write(&self.line_spacing)?;
        out.write(&self.spacing)?;
        out.write(&self.column(|glyph| Vector3::new(glyph.left_bearing, glyph.width, glyph.right_bearing)))?;
        if out.target().version >= FIRST_VERSION_WITH_DEFAULT {
            out.write(&self.default_character)?;
        }
        Ok(())
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let texture = input.read()?;
        let (bounds, cropping, characters): (Vec<Rectangle>, Vec<Rectangle>, Vec<char>) =
            (input.read()?, input.read()?, input.read()?);
        check_order(&characters)?;
        let (line_spacing, spacing, widths): (_, _, Vec<Vector3>) = (input.read()?, input.read()?, input.read()?);
        let count = characters.len();
        if let Some(other) = [bounds.len(), cropping.len(), widths.len()].into_iter().find(|&other| other != count) {
            return Err(Error::new(format!("the font has {count} characters, but measurements for {other}")));
        }
        let default_character = if input.target().version >= FIRST_VERSION_WITH_DEFAULT { input.read()? } else { None };
        let glyph = |index: usize| Glyph {
            character: characters[index],
            bounds: bounds[index],
            cropping: cropping[index],
            left_bearing: widths[index].x,
            width: widths[index].y,
            right_bearing: widths[index].z,
        };
        Ok(Self { texture, glyphs: (0..count).map(glyph).collect(), line_spacing, spacing, default_character })
    }
}
