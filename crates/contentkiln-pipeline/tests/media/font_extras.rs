//! What a description can ask for beyond MGCB: further fonts, characters from files, and no smoothing.

use contentkiln::Location;
use contentkiln::assets::SpriteFont;

use crate::font::{pixels_of, with_dejavu};
use crate::{Scratch, assert_says, description, installed_font};

const BUILD: &str = "/processorParam:TextureFormat=Color /build:a.spritefont";

fn with_files(names: &[&str]) -> Option<Scratch> {
    let files: String = names.iter().map(|name| format!("<File>{name}</File>")).collect();
    with_dejavu(&[("</CharacterRegions>", &format!("</CharacterRegions><CharacterFiles>{files}</CharacterFiles>"))])
}

fn beyond_ascii(scratch: &Scratch) -> String {
    let font: SpriteFont = scratch.load("a");
    font.glyphs.iter().map(|glyph| glyph.character).filter(|it| !(' '..='~').contains(it)).collect()
}

#[test]
fn a_missing_glyph_comes_from_the_first_further_font_that_has_it() {
    let Some(_) = installed_font("LiberationSans").and(installed_font("DejaVuSansMono")) else { return };
    let scratch = Scratch::new();
    let build = |name: &str, further: &str| {
        let further = format!("</CharacterRegions><FallbackFonts>{further}</FallbackFonts>");
        let snowman = "~</End></CharacterRegion><CharacterRegion><Start>☃</Start><End>☃";
        scratch.write("a.spritefont", description(name, &[("~", snowman), ("</CharacterRegions>", &further)]));
        (scratch.warnings(BUILD), scratch.load::<SpriteFont>("a"))
    };
    let picture = |font: &SpriteFont, character| pixels_of(font, font.glyph(character).unwrap());
    let (warnings, alone) = build("Liberation Sans", "");
    assert_eq!(warnings, ["the font has no glyph for '☃' (U+2603)"]);
    let (_, mono) = build("DejaVu Sans Mono", "");
    let further = "<Font>Liberation Serif</Font><Font>DejaVu Sans Mono</Font><Font>DejaVu Sans</Font>";
    let (warnings, mixed) = build("Liberation Sans", further);
    assert_eq!(warnings, [""; 0]);
    assert_eq!((picture(&mixed, 'A'), mixed.line_spacing), (picture(&alone, 'A'), alone.line_spacing));
    assert_eq!(picture(&mixed, '☃'), picture(&mono, '☃'));

    // The foot of an A is on the baseline.
    let below_baseline = |font: &SpriteFont| {
        let [snowman, a] = ['☃', 'A'].map(|it| font.glyph(it).unwrap()).map(|it| it.cropping.y + it.bounds.height);
        snowman - a
    };
    assert_eq!(below_baseline(&mixed), below_baseline(&mono));
}

#[test]
fn a_further_font_that_is_not_found_is_an_error() {
    let further = "</CharacterRegions><FallbackFonts><Font>No Such</Font></FallbackFonts>";
    let Some(scratch) = with_dejavu(&[("</CharacterRegions>", further)]) else { return };
    assert_says(scratch.error(BUILD), "the font `No Such` is not found");
}

#[test]
fn characters_come_from_text_json_and_xml() {
    let Some(scratch) = with_files(&["Story.TXT", "de.json", "fr.xml"]) else { return };
    scratch.write("story.txt", "\u{FEFF}Ж\r\n\tя");
    scratch.write("de.json", "{ // \"ø\n \"a\": [\"\\u00e4\\\"\\n// ö\", /* å */ \"\\ud83d\\ude00\"], }");
    scratch.write("fr.xml", "<a b='é'><!-- ø -->&#231;</a>");
    assert_eq!(scratch.warnings(BUILD), ["a sprite font cannot hold '😀' (U+1F600): its characters end at U+FFFF"]);
    assert_eq!(beyond_ascii(&scratch), "äçéöЖя");
}

#[test]
fn a_wildcard_follows_files_that_come_and_change() {
    let Some(scratch) = with_files(&["Text\\*.json"]) else { return };
    assert_says(scratch.error(BUILD), "not found in the project's folder");
    scratch.write("text/de.json", "[\"ä\"]").write("text/old/no.json", "[\"ø\"]").write("text/notes.txt", "å");
    scratch.rebuild();
    assert_eq!(beyond_ascii(&scratch), "ä");
    scratch.write("text/fr.json", "[\"é\"]").rebuild();
    assert_eq!(beyond_ascii(&scratch), "äé");
    scratch.write("text/de.json", "[\"öü\"]").rebuild();
    assert_eq!(beyond_ascii(&scratch), "éöü");
}

#[test]
fn a_broken_json_string_is_an_error_at_its_place() {
    let Some(scratch) = with_files(&["de.json"]) else { return };
    scratch.write("de.json", "{\n  \"a\": \"b\\q\" }");
    let error = scratch.error(BUILD);
    assert!(error.file().unwrap().ends_with("de.json"));
    assert_eq!(error.location(), Some(Location::Text { line: 2, column: 8 }));
}

#[test]
fn without_smoothing_pixels_are_on_or_off_and_no_glyph_vanishes() {
    for size in ["5", "9", "24"] {
        let Some(scratch) = with_dejavu(&[("24", size)]) else { return };
        assert_eq!(scratch.warnings(&format!("/processorParam:Smoothing=Disable {BUILD}")), [""; 0]);
        let font: SpriteFont = scratch.load("a");
        for glyph in font.glyphs.iter().filter(|glyph| glyph.character != ' ') {
            let pixels = pixels_of(&font, glyph);
            assert!(pixels.contains(&255) && pixels.iter().all(|it| [0, 255].contains(it)), "{size} {glyph:?}");
        }
    }
}

#[test]
fn each_smoothing_draws_otherwise() {
    let Some(scratch) = with_dejavu(&[("24", "9")]) else { return };
    let outputs = ["Normal", "Light", "AutoHint", "Disable"].map(|smoothing| {
        scratch.warnings(&format!("/processorParam:Smoothing={smoothing} {BUILD}"));
        scratch.output("a.xnb")
    });
    assert_eq!(std::collections::BTreeSet::from(outputs).len(), 4);
}
