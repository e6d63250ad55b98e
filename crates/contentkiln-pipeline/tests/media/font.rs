use contentkiln::assets::{Glyph, SpriteFont, SurfaceFormat};
use contentkiln::{Location, xnb};
use test_support::{corpus, files_under, read};

use crate::{Scratch, assert_says, description, installed_font};

const BUILD: &str = "/build:a.spritefont";

pub(crate) fn with_dejavu(changes: &[(&str, &str)]) -> Option<Scratch> {
    installed_font("DejaVuSans")?;
    let scratch = Scratch::new();
    scratch.write("a.spritefont", description("DejaVu Sans", changes));
    Some(scratch)
}

pub(crate) fn pixels_of(font: &SpriteFont, glyph: &Glyph) -> Vec<u8> {
    let (pixels, bounds) = (font.texture.to_rgba8(0).unwrap(), glyph.bounds);
    let row = |y: i32| &pixels[(y * font.texture.width as i32 + bounds.x) as usize * 4..][..bounds.width as usize * 4];
    (bounds.y..bounds.y + bounds.height).flat_map(row).copied().collect()
}

fn advance(glyph: &Glyph) -> f32 {
    glyph.left_bearing + glyph.width + glyph.right_bearing
}

#[test]
fn golden_fonts_match_mgcb() {
    let Some(_) = installed_font("DejaVuSerif-Bold") else { return };
    let scratch = Scratch::golden("font");
    for name in ["strip", "sheet", "strip_digits", "strip_straight_alpha", "strip_dxt"] {
        assert!(scratch.output(&format!("{name}.xnb")) == scratch.expected(name), "{name}");
    }
    for name in ["sans12", "sans12_color", "mono_spaced", "serif_bold"] {
        let (ours, theirs): (SpriteFont, SpriteFont) =
            (scratch.load(name), xnb::from_bytes(&scratch.expected(name)).unwrap());
        let summary =
            |font: &SpriteFont| (font.line_spacing, font.spacing, font.default_character, font.texture.format);
        assert_eq!(summary(&ours), summary(&theirs), "{name}");
        assert_eq!(ours.glyphs, theirs.glyphs, "{name}");
        for glyph in &ours.glyphs {
            let (ours, theirs) = (pixels_of(&ours, glyph), pixels_of(&theirs, glyph));
            let error: usize = ours.iter().zip(&theirs).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
            assert!(error <= 4 * ours.len(), "{name}: {:?} is off by {}", glyph.character, error / ours.len());
        }
    }
}

#[test]
fn kerning_values_add_up_to_the_advance_and_a_space_keeps_its_width() {
    // DejaVu Sans has 2048 units an em, and size 24 is 32 pixels.
    let advances = [('A', 1401), ('V', 1401), (' ', 651), ('i', 569), ('l', 569), ('j', 569)];
    for (kerning, parameter) in [("true", ""), ("false", "/processorParam:KeepAdvances=True ")] {
        let Some(scratch) = with_dejavu(&[("true", kerning)]) else { return };
        assert_eq!(scratch.warnings(&format!("{parameter}{BUILD}")), [""; 0]);
        let font: SpriteFont = scratch.load("a");
        for (character, units) in advances {
            assert_eq!(advance(font.glyph(character).unwrap()), (units as f32 / 64.0).round(), "{character:?}");
        }
    }
}

#[test]
fn what_mgcb_loses_silently_is_warned_of() {
    let changes = [
        ("true", "false"),
        ("24", "10.5"),
        ("~", "&#126;</End></CharacterRegion><CharacterRegion><Start>あ</Start><End>い"),
    ];
    let Some(scratch) = with_dejavu(&changes) else { return };
    let expected = [
        "size 10.5 is drawn as 10, as in MGCB",
        "with UseKerning off a space is one pixel wide, as in MGCB",
        "the font has no glyph for 'あ' (U+3042), 'ぃ' (U+3043), 'い' (U+3044)",
    ];
    assert_eq!(scratch.warnings(BUILD), expected);
}

#[test]
fn compression_suits_the_platform() {
    let Some(scratch) = with_dejavu(&[]) else { return };
    let texture = |target: &str| {
        scratch.warnings(&format!("{target} {BUILD}"));
        let texture = scratch.load::<SpriteFont>("a").texture;
        (texture.format, texture.height.is_power_of_two(), texture.width == texture.height)
    };
    assert_eq!(texture("/processorParam:TextureFormat=Color16Bit").0, SurfaceFormat::Bgr565);
    assert_eq!(texture("/profile:HiDef"), (SurfaceFormat::Dxt3, false, false));
    assert!(matches!(texture("/profile:Reach"), (SurfaceFormat::Dxt3, true, _)));
    assert!(matches!(texture("/platform:Android"), (SurfaceFormat::Bgra4444, true, _)));
    assert_eq!(texture("/platform:iOS"), (SurfaceFormat::Bgra4444, true, true));
}

#[test]
fn a_description_may_come_through_the_xml_importer() {
    let Some(scratch) = with_dejavu(&[]) else { return };
    scratch.warnings(
        "/build:a.spritefont /importer:XmlImporter /processor:FontDescriptionProcessor /build:a.spritefont;b",
    );
    assert!(scratch.output("a.xnb") == scratch.output("b.xnb"));
}

#[test]
fn a_default_character_outside_the_regions_is_added() {
    let Some(scratch) = with_dejavu(&[("</Style>", "</Style><DefaultCharacter>¿</DefaultCharacter>")]) else { return };
    scratch.warnings(BUILD);
    assert_eq!(scratch.load::<SpriteFont>("a").glyph_or_default('Ж').unwrap().character, '¿');
}

#[test]
fn resource_files_add_their_characters_and_are_tracked() {
    let files = r"</CharacterRegions><ResourceFiles><Resx>Text\Strings.resx</Resx></ResourceFiles>";
    let changes = [(":Font", ":LocalizedFont"), ("~", "!"), ("</CharacterRegions>", files)];
    let Some(scratch) = with_dejavu(&changes) else { return };
    let build = |text: &str| {
        let entry = format!("<data name='x'><value>{text}</value><comment>q</comment></data>");
        scratch.write("text/strings.resx", format!("<root><resheader><value>z</value></resheader>{entry}</root>"));
        let warnings = scratch.warnings("/processor:LocalizedFontProcessor /build:a.spritefont");
        (scratch.load::<SpriteFont>("a").glyphs.iter().map(|glyph| glyph.character).collect::<String>(), warnings)
    };
    assert_eq!(build("Жé&amp;"), (" !&éЖ".to_owned(), vec![]));
    let (characters, warnings) = build("ß😀");
    assert_eq!(characters, " !ß");
    assert_says(&warnings[0], "cannot hold '😀'");
    scratch.write("text/strings.resx", "<root>\n<data></root>");
    assert_says(scratch.error("/processor:LocalizedFontProcessor /build:a.spritefont"), "strings.resx(2,");
}

#[test]
fn a_faulty_description_is_refused_at_its_line() {
    let faults = [
        ("DejaVu Sans", " ", 3, "no font is named"),
        ("24", "0", 4, "must be above 0"),
        ("24", "1e9", 4, "at most 8192"),
        ("</Size>", "</Size><Spacing>1e30</Spacing>", 4, "must be from -16384 to 16384"),
        ("<XnaContent ", "<!DOCTYPE a [<!ENTITY b 'c'>]><XnaContent ", 1, "a DOCTYPE is not supported"),
        ("24", "10,5", 4, "10,5"),
        ("Regular", "Blod", 6, "Bold"),
        ("&#32;", "é", 8, "starts at 'é', after its end at '~'"),
    ];
    for (old, new, expected_line, cause) in faults {
        let error = Scratch::new().write("a.spritefont", description("DejaVu Sans", &[(old, new)])).error(BUILD);
        assert_says(&error, cause);
        assert!(matches!(error.location(), Some(Location::Text { line, .. }) if line == expected_line), "{error}");
    }
}

#[test]
fn glyphs_too_large_for_a_texture_are_refused() {
    let Some(scratch) = with_dejavu(&[("24", "8000")]) else { return };
    assert_says(scratch.error(BUILD), "do not fit a texture");
}

#[test]
fn a_picture_with_no_magenta_is_not_a_font() {
    let scratch = Scratch::new();
    image::save_buffer(scratch.path("a.png"), &[254, 0, 255, 9, 9, 9], 2, 1, image::ColorType::Rgb8).unwrap();
    assert_says(scratch.error("/processor:FontTextureProcessor /build:a.png"), "no glyphs with magenta between them");
}

#[test]
fn boxes_may_touch_the_edge_of_the_picture() {
    let (scratch, magenta, white) = (Scratch::new(), [255, 0, 255, 255], [255; 4]);
    let pixels = [white, white, magenta, white].repeat(3);
    image::save_buffer(scratch.path("a.png"), pixels.as_flattened(), 4, 3, image::ColorType::Rgba8).unwrap();
    scratch.warnings("/processor:FontTextureProcessor /processorParam:FirstCharacter=a /build:a.png");
    let font: SpriteFont = scratch.load("a");
    let glyphs: Vec<_> = font.glyphs.iter().map(|it| (it.character, it.bounds.width, it.bounds.height)).collect();
    assert_eq!(glyphs, [('a', 2, 3), ('b', 1, 3)]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn other_peoples_descriptions_build() {
    let folder = corpus("spritefont");
    let Some(fallback) = installed_font("DejaVuSans") else { return };
    let mut scratch = Scratch::new();
    scratch.options.fallback_font = Some(fallback);
    let files = files_under(&folder, ".spritefont");
    assert!(files.len() >= 10);
    for file in files {
        scratch.write("a.spritefont", read(&file)).warnings(BUILD);
        assert!(!scratch.load::<SpriteFont>("a").glyphs.is_empty(), "{file:?}");
    }
}
