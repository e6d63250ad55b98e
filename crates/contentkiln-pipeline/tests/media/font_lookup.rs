use contentkiln::assets::SpriteFont;
use contentkiln_pipeline::Outcome;
use test_support::read;

use crate::{Scratch, assert_says, assert_succeeded, description, installed_font};

const BUILD: &str = "/build:fonts/a.spritefont";

/// The name of the font file that a description is drawn from, and the warnings.
fn chosen(scratch: &Scratch, name: &str, style: &str) -> (SpriteFont, Vec<String>) {
    let warnings =
        scratch.write("fonts/a.spritefont", description(name, &[("Regular", style), ("~", "A")])).warnings(BUILD);
    (scratch.load("fonts/a"), warnings)
}

/// The font that is drawn from one file that is named outright.
fn drawn_from(postscript_name: &str) -> Option<SpriteFont> {
    let scratch = Scratch::new();
    scratch.write("fonts/only.ttf", read(installed_font(postscript_name)?));
    Some(chosen(&scratch, "only.ttf", "Regular").0)
}

#[test]
fn installed_faces_are_found_by_family_style_and_file() {
    let cases = [
        ("liberation\u{A0}sans", "Regular", "LiberationSans"),
        ("Liberation Sans", "Bold, Italic", "LiberationSans-BoldItalic"),
        ("Liberation Sans Bold", "Regular", "LiberationSans-Bold"),
        ("Liberation Sans Bold", "Italic", "LiberationSans-BoldItalic"),
        ("Liberation Sans Oblique", "Regular", "LiberationSans-Italic"),
        ("LiberationSans-Regular.ttf", "Regular", "LiberationSans"),
        ("DejaVu Sans", "Bold", "DejaVuSans-Bold"),
    ];
    for (name, style, expected) in cases {
        let Some(expected) = drawn_from(expected) else { return };
        assert!(chosen(&Scratch::new(), name, style) == (expected, vec![]), "{name}, {style}");
    }
}

#[test]
fn a_font_is_found_anywhere_in_the_project() {
    let (Some(file), Some(expected)) = (installed_font("DejaVuSerif"), drawn_from("DejaVuSerif")) else { return };
    let cases = [
        ("fonts/arial.ttf", "Arial"),
        ("fonts/Story.TTF", "story.ttf"),
        ("shared/story.otf", r"..\Shared\story"),
        ("art/deep/My-Story.ttf", "My Story"),
    ];
    for (path, name) in cases {
        assert!(
            chosen(Scratch::new().write(path, read(&file)), name, "Regular") == (expected.clone(), vec![]),
            "{name}"
        );
    }
    let scratch = Scratch::new();
    chosen(scratch.write("art/x1.ttf", read(&file)), "DejaVu Serif", "Regular");
    assert_eq!(scratch.rebuild().items[0].inputs, ["fonts/a.spritefont", "art/x1.ttf"]);
}

#[test]
fn a_style_picks_the_sibling_of_a_file_or_is_warned_of() {
    let (Some(regular), Some(bold)) = (installed_font("DejaVuSerif"), installed_font("DejaVuSerif-Bold")) else {
        return;
    };
    let scratch = Scratch::new();
    let (font, warnings) = chosen(scratch.write("fonts/story.ttf", read(regular)), "story", "Bold");
    assert!(Some(font) == drawn_from("DejaVuSerif"));
    assert_eq!(warnings, ["no bold face of DejaVu Serif is found, so its regular one is used"]);
    let (font, warnings) = chosen(scratch.write("fonts/storybd.ttf", read(bold)), "story", "Bold");
    assert!(Some(font) == drawn_from("DejaVuSerif-Bold") && warnings.is_empty());
}

#[test]
fn every_file_that_led_to_a_sibling_is_tracked() {
    let files = ["DejaVuSansMono", "DejaVuSansMono-Bold", "DejaVuSerif", "DejaVuSerif-Bold"].map(installed_font);
    let [Some(mono), Some(mono_bold), Some(serif), Some(serif_bold)] = files.map(|file| file.map(read)) else { return };
    let mut scratch = Scratch::new();
    scratch.options.cache = Some(scratch.path(".cache"));
    scratch.write("fonts/main.ttf", mono).write("fonts/b.ttf", &mono_bold).write("fonts/c.ttf", &mono_bold);
    assert!(Some(chosen(&scratch, "main", "Bold").0) == drawn_from("DejaVuSansMono-Bold"));
    assert!(Some(chosen(scratch.write("fonts/main.ttf", serif), "main", "Bold").0) == drawn_from("DejaVuSerif"));
    assert!(Some(chosen(scratch.write("fonts/c.ttf", serif_bold), "main", "Bold").0) == drawn_from("DejaVuSerif-Bold"));
}

#[test]
fn a_missing_font_names_the_places_and_can_be_replaced() {
    let mut scratch = Scratch::new();
    let error = scratch.write("fonts/a.spritefont", description("No Such Gothic", &[])).error(BUILD);
    for part in
        ["`No Such Gothic` is not found", "beside this file", "project's folder", "installed in", "--fallback-font"]
    {
        assert_says(&error, part);
    }
    let Some(file) = installed_font("DejaVuSans") else { return };
    scratch.options.fallback_font = Some(file.clone());
    assert_says(&scratch.warnings(BUILD)[0], "the fallback font DejaVuSans.ttf is used");
    assert_eq!(scratch.rebuild().count(Outcome::Current), 1);

    let report = scratch.write("art/NoSuchGothic.ttf", read(file)).rebuild();
    assert_succeeded(&report);
    assert_eq!((report.count(Outcome::Built), report.diagnostics().count()), (1, 0));
}

#[test]
fn a_damaged_font_file_is_named() {
    let Some(file) = installed_font("DejaVuSans") else { return };
    for contents in [&b"<html>"[..], &read(file)[..2000]] {
        let scratch = Scratch::new();
        let error =
            scratch.write("fonts/a.spritefont", description("x", &[])).write("fonts/x.ttf", contents).error(BUILD);
        assert!(error.file().unwrap().ends_with("x.ttf"), "{error}");
    }
}
