//! What a `.spritefont` file says.

use std::collections::BTreeSet;

use contentkiln::{Content, Error, Result};

use super::atlas::MAX_SIDE;

/// Larger glyphs would not fit the largest texture.
const MAX_POINTS: f32 = 8192.0;

/// Which font to draw, how large, and which of its characters.
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(name = "Microsoft.Xna.Framework.Content.Pipeline.Graphics.FontDescription")]
#[content(assembly = "MonoGame.Framework.Content.Pipeline", rename_all = "PascalCase")]
#[content(alias = "Microsoft.Xna.Framework.Content.Pipeline.Graphics.LocalizedFontDescription")]
#[content(alias = "LocalizationPipeline.LocalizedFontDescription")]
pub(super) struct FontDescription {
    /// A family, a family with its style, or a file.
    pub(super) font_name: String,
    /// In points, at 96 dots an inch.
    pub(super) size: f32,
    /// Pixels added between characters and between lines.
    #[content(default)]
    pub(super) spacing: f32,
    /// Whether glyphs keep the room that the font gives them on either side.
    #[content(default)]
    pub(super) use_kerning: bool,
    /// Regular, bold, italic or both.
    #[content(default)]
    pub(super) style: FontStyle,
    /// Drawn in place of characters that are not in the regions.
    #[content(default)]
    pub(super) default_character: Option<char>,
    /// The characters to draw.
    #[content(item = "CharacterRegion")]
    pub(super) character_regions: Vec<CharacterRegion>,
    /// `.resx` files, whose characters `LocalizedFontProcessor` adds.
    #[content(default, item = "Resx")]
    pub(super) resource_files: Vec<String>,
    /// Text, JSON or XML files, whose characters are added.
    #[content(default, item = "File")]
    pub(super) character_files: Vec<String>,
    /// Fonts for the characters that the main one lacks.
    #[content(default, item = "Font")]
    pub(super) fallback_fonts: Vec<String>,
}

/// A run of characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Content.Pipeline.Graphics.CharacterRegion")]
#[content(assembly = "MonoGame.Framework.Content.Pipeline", rename_all = "PascalCase", value_type)]
pub(super) struct CharacterRegion {
    /// The first.
    pub(super) start: char,
    /// The last.
    pub(super) end: char,
}

/// Regular, bold, italic or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
#[content(name = "Microsoft.Xna.Framework.Content.Pipeline.Graphics.FontDescriptionStyle")]
#[content(assembly = "MonoGame.Framework.Content.Pipeline", flags(Regular = 0, Bold = 1, Italic = 2))]
pub(super) struct FontStyle(i32);

impl FontStyle {
    /// Neither bold nor italic.
    pub(super) const REGULAR: Self = Self::new(false, false);
    /// Bold alone.
    pub(super) const BOLD: Self = Self::new(true, false);
    /// Italic alone.
    pub(super) const ITALIC: Self = Self::new(false, true);

    /// Any of the four.
    pub(super) const fn new(is_bold: bool, is_italic: bool) -> Self {
        Self(is_bold as i32 | (is_italic as i32) << 1)
    }

    /// Whether it is bold, italic or not.
    pub(super) fn is_bold(self) -> bool {
        self.0 & Self::BOLD.0 != 0
    }

    /// Whether it is italic, bold or not.
    pub(super) fn is_italic(self) -> bool {
        self.0 & Self::ITALIC.0 != 0
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn name(self) -> &'static str {
        match (self.is_bold(), self.is_italic()) {
            (false, false) => "regular",
            (true, false) => "bold",
            (false, true) => "italic",
            (true, true) => "bold italic",
        }
    }
}

impl FontDescription {
    /// Refuses what the file format allows but no font can be made from.
    pub(super) fn check(&self) -> Result<()> {
        if self.font_name.trim().is_empty() {
            return Err(Error::new("no font is named").in_member("FontName"));
        }
        if let Some(index) = self.fallback_fonts.iter().position(|name| name.trim().is_empty()) {
            return Err(Error::new("no font is named").in_item(index).in_member("FallbackFonts"));
        }
        if !(self.size > 0.0 && self.size <= MAX_POINTS) {
            let message = format!("the size is {}, but must be above 0 and at most {MAX_POINTS}", self.size);
            return Err(Error::new(message).in_member("Size"));
        }
        if !(0.0..=MAX_SIDE as f32).contains(&self.spacing.abs()) {
            let message = format!("the spacing is {}, but must be from -{MAX_SIDE} to {MAX_SIDE}", self.spacing);
            return Err(Error::new(message).in_member("Spacing"));
        }
        match self.character_regions.iter().enumerate().find(|(_, region)| region.start > region.end) {
            Some((index, CharacterRegion { start, end })) => {
                let error = Error::new(format!("the region starts at {start:?}, after its end at {end:?}"));
                Err(error.in_item(index).in_member("CharacterRegions"))
            }
            None => Ok(()),
        }
    }

    /// The characters of the regions, and the default one.
    pub(super) fn characters(&self) -> BTreeSet<char> {
        let mut regions = self.character_regions.clone();
        regions.sort_by_key(|region| region.start);
        let mut characters = BTreeSet::new();
        for CharacterRegion { start, end } in regions {
            characters.extend(characters.last().map_or(start, |&done| start.max(done))..=end);
        }
        characters.extend(self.default_character);
        characters
    }
}
