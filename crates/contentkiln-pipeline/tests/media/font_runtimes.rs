//! Each runtime's own builder puts text in another place. MonoGame's figures, up to 3.8.5, are from real MGCB.

use contentkiln::assets::SpriteFont;
use contentkiln::math::Rectangle;
use contentkiln::xnb::{Runtime, RuntimeDescription};

use crate::font::with_dejavu;
use crate::font_files::with_wine_font;

const BUILD: &str = "/build:a.spritefont";

fn widths(font: &SpriteFont, character: char) -> [i32; 3] {
    let glyph = font.glyph(character).unwrap();
    [glyph.left_bearing, glyph.width, glyph.right_bearing].map(|pixels| pixels as i32)
}

#[test]
fn bearings_are_those_of_the_versions_builder() {
    let Some(mut scratch) = with_dejavu(&[]) else { return };
    let cases = [
        ("3.7.1", [3, 3, 3], [-1, 7, 3]),
        ("3.8.0.1641", [3, 3, 3], [-1, 7, 3]),
        ("3.8.1.303", [0, 6, 3], [0, 6, 3]),
        ("3.8.4", [0, 6, 3], [0, 6, 3]),
        ("3.8.5", [3, 3, 3], [0, 6, 3]),
    ];
    for (version, i, j) in cases {
        scratch.for_monogame(version).warnings(BUILD);
        let font = scratch.load("a");
        assert_eq!([widths(&font, 'i'), widths(&font, 'j')], [i, j], "{version}");
    }
}

#[test]
fn typographic_line_spacing_is_heeded_from_3_8_3() {
    let Some(mut scratch) = with_wine_font("tahoma.ttf", "24") else { return };
    for (version, line_spacing, top) in [("3.8.0", 39, 10), ("3.8.2", 39, 10), ("3.8.3", 32, 2)] {
        scratch.for_monogame(version).warnings(BUILD);
        let font: SpriteFont = scratch.load("a");
        assert_eq!((font.line_spacing, font.glyph('A').unwrap().cropping.y), (line_spacing, top), "{version}");
    }
}

#[test]
fn without_kerning_a_space_keeps_its_advance_from_3_8_5_1() {
    let Some(mut scratch) = with_dejavu(&[("true", "false")]) else { return };
    for (version, space, warnings) in [("3.8.5", 1, 1), ("3.8.5.1", 10, 0), ("3.8.6", 10, 0)] {
        assert_eq!(scratch.for_monogame(version).warnings(BUILD).len(), warnings);
        let font = scratch.load("a");
        assert_eq!([widths(&font, ' '), widths(&font, 'i')], [[0, space, 0], [0, 3, 0]], "{version}");
    }
}

#[test]
fn kni_has_the_bearing_in_the_cropping_and_a_taller_line() {
    let Some(mut scratch) = with_dejavu(&[("</Size>", "</Size><Spacing>5</Spacing>")]) else { return };
    scratch.for_runtime(Runtime::Kni).warnings(BUILD);
    let font: SpriteFont = scratch.load("a");
    // The line is 37 pixels, 8 of them below the baseline, and the letter is 24 tall.
    assert_eq!((font.line_spacing, widths(&font, 'i')), (38, [0, 6, 3]));
    assert_eq!(font.glyph('i').unwrap().cropping, Rectangle::new(3, 5, 9, 41));
}

#[test]
fn the_texture_is_in_a_format_that_every_runtime_has() {
    let Some(mut scratch) = with_dejavu(&[("~", "A")]) else { return };
    scratch.for_runtime(Runtime::Fna);
    for format in ["Compressed", "Color16Bit", "EtcCompressed", "PvrCompressed", "AtcCompressed", "AstcCompressed"] {
        scratch.warnings(&format!("/platform:Android /processorParam:TextureFormat={format} {BUILD}"));
        let stored = scratch.load::<SpriteFont>("a").texture.format;
        assert!(RuntimeDescription::of(Runtime::Xna, None).has_surface_format(stored), "{format}");
    }
}
