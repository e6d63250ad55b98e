//! Unusual font files. The expected figures are those that real MGCB builds.

use std::path::Path;

use contentkiln::assets::SpriteFont;
use contentkiln::math::Rectangle;
use test_support::{available, case, read};

use crate::font::pixels_of;
use crate::{Scratch, assert_says, description};

const BUILD: &str = "/processorParam:TextureFormat=Color /build:a.spritefont";

/// A project that draws a font of Debian's `fonts-wine`, which have embedded bitmaps.
pub(crate) fn with_wine_font(file: &str, size: &str) -> Option<Scratch> {
    let (path, scratch) = (Path::new("/usr/share/wine/fonts").join(file), Scratch::new());
    if !available("fonts-wine", path.is_file()) {
        return None;
    }
    scratch.write(file, read(path)).write("a.spritefont", description(file, &[("24", size)]));
    Some(scratch)
}

#[test]
fn embedded_bitmaps_are_drawn_at_their_sizes() {
    let cases = [
        ("ms_sans_serif.ttf", "10", Rectangle::new(0, 2, 7, 13), [0.0, 7.0, 0.0], 19),
        ("tahoma.ttf", "8", Rectangle::new(0, 1, 7, 11), [0.0, 6.0, 1.0], 20),
    ];
    for (file, size, cropping, widths, inked) in cases {
        let Some(scratch) = with_wine_font(file, size) else { return };
        assert_eq!(scratch.warnings(BUILD), [""; 0]);
        let font: SpriteFont = scratch.load("a");
        let a = font.glyph('A').unwrap();
        assert_eq!((font.line_spacing, a.cropping), (cropping.height, cropping), "{file}");
        assert_eq!([a.left_bearing, a.width, a.right_bearing], widths, "{file}");
        assert_eq!(
            pixels_of(&font, a).into_iter().filter(|&level| level != 0).collect::<Vec<_>>(),
            vec![255; 4 * inked]
        );
    }
}

#[test]
fn a_font_of_bitmaps_alone_names_its_sizes() {
    let Some(scratch) = with_wine_font("ms_sans_serif.ttf", "24") else { return };
    assert_says(scratch.error(BUILD), "none of this size; set `Size` to 10 or 12 or 15");
}

#[test]
fn a_descender_above_the_baseline_shortens_the_line() {
    let scratch = Scratch::new();
    scratch
        .write("tri.ttf", read(case("media/tri.ttf")))
        .write("a.spritefont", description("tri", &[]))
        .warnings(BUILD);
    assert_eq!(scratch.load::<SpriteFont>("a").line_spacing, 19);
}

#[test]
fn a_woff_font_is_built_under_any_name() {
    for (path, name) in [("tri.woff", "tri"), ("tri.woff", "tri.woff"), ("web/Tri.woff", "tri"), ("tri.ttf", "tri")] {
        let scratch = Scratch::new();
        scratch.write(path, read(case("media/tri.woff"))).write("a.spritefont", description(name, &[])).warnings(BUILD);
        let font: SpriteFont = scratch.load("a");
        let bounds = font.glyph('A').unwrap().bounds;
        assert_eq!((font.line_spacing, bounds.width, bounds.height), (32, 17, 23), "{path}");
    }
}

#[test]
fn a_file_that_is_no_font_gets_its_true_cause() {
    let (pointer, woff) = (b"version https://git-lfs.github.com/spec/v1\n", read(case("media/tri.woff")));
    let cases: [(&str, &[u8], &str); 7] = [
        ("story.ttf", pointer, "Git LFS pointer, not the file"),
        ("art/Story.otf", pointer, "Git LFS pointer, not the file"),
        ("art/sty_rg.ttf", pointer, "sty_rg.ttf is a Git LFS pointer"),
        ("story.ttf", b"", "is empty"),
        ("story.woff2", b"wOF2", "WOFF2 fonts are not supported"),
        ("story.woff", &woff[..50], "damaged or cut short"),
        ("story.woff", &woff[..woff.len() - 30], "damaged or cut short"),
    ];
    for (path, contents, cause) in cases {
        let scratch = Scratch::new();
        assert_says(scratch.write(path, contents).write("a.spritefont", description("Story", &[])).error(BUILD), cause);
    }
}
