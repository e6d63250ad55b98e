//! What members are for: a game's own documentation comments, and our sentences for `.spritefont` files.

use std::collections::HashMap;
use std::path::PathBuf;

use contentkiln_pipeline::files;

const FONT_NAMESPACE: &str = "Microsoft.Xna.Framework.Content.Pipeline.Graphics";
const FONT_MEMBERS: &[(&str, &str)] = &[
    ("FontDescription.FontName", "A family, a family with its style, or a font file."),
    ("FontDescription.Size", "In points, at 96 dots an inch."),
    ("FontDescription.Spacing", "Pixels that are added between characters and between lines."),
    ("FontDescription.UseKerning", "Whether glyphs keep the room that the font gives them on either side."),
    ("FontDescription.Style", "`Regular`, `Bold`, `Italic` or `Bold, Italic`."),
    ("FontDescription.DefaultCharacter", "Drawn in place of characters that the built font lacks."),
    ("FontDescription.CharacterRegions", "The characters to draw."),
    ("FontDescription.ResourceFiles", "`.resx` files, whose characters `LocalizedFontProcessor` adds."),
    ("FontDescription.CharacterFiles", "Text, JSON or XML files, whose characters are added."),
    ("FontDescription.FallbackFonts", "Fonts for the characters that the main one lacks."),
    ("CharacterRegion.Start", "The first character, such as `&#32;`."),
    ("CharacterRegion.End", "The last character, such as `&#126;`."),
];

/// Sentences by the full name of a type or a member. C#'s compiler writes them to an XML file beside the assembly.
pub(super) fn read(assemblies: &[PathBuf]) -> HashMap<String, String> {
    let ours = FONT_MEMBERS.iter().map(|(name, meaning)| (format!("{FONT_NAMESPACE}.{name}"), (*meaning).to_owned()));
    let texts = assemblies.iter().filter_map(|assembly| files::read_text(&assembly.with_extension("xml")).ok());
    ours.chain(texts.flat_map(|text| summaries(&text))).collect()
}

fn summaries(text: &str) -> Vec<(String, String)> {
    let Ok(document) = roxmltree::Document::parse(text) else { return Vec::new() };
    let summary = |summary: roxmltree::Node| {
        let (_, name) = summary.parent()?.attribute("name")?.split_once(':')?;
        let words = summary.descendants().filter_map(|node| match node.attribute("cref") {
            Some(target) => target.rsplit(['.', ':']).next(),
            None => node.text().filter(|_| node.is_text()),
        });
        let sentence = words.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
        Some((name.to_owned(), without_markdown(&sentence)))
    };
    document.descendants().filter(|node| node.has_tag_name("summary")).filter_map(summary).collect()
}

fn without_markdown(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        if r"\`*_[<#&".contains(character) {
            plain.push('\\');
        }
        plain.push(character);
    }
    plain
}
