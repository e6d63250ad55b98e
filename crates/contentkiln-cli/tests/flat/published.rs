//! The examples of Tiled and LDtk, and Aseprite's own exports.

use std::time::Duration;

use contentkiln::assets::SpriteSheet;
use test_support::{copy_folder, corpus, files_under};

use crate::build;
use crate::canvas::Canvas;
use crate::common::Scratch;

fn copy_of(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    copy_folder(&corpus(folder), &scratch.path(""));
    scratch
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn tileds_examples_are_drawn_as_it_draws_them() {
    let (scratch, drawn) = (copy_of("maps/tiled"), corpus("maps/tiled-drawn"));
    let run = build(&scratch, "**/*.tmx /importer:KilnTiledImporter sticker-knight/ui/title.json");
    assert_eq!(run.expect(0, &[]).err, "");
    for picture in files_under(&drawn, ".png") {
        let name = picture.strip_prefix(&drawn).unwrap().with_extension("").to_string_lossy().into_owned();
        let ours = Canvas::of_map(&scratch.path("bin"), &name, Duration::ZERO);
        // Tiled rounds translucent pixels otherwise, and the edges of tiles that are turned or scaled by odd amounts.
        let (count, is_askew) =
            (ours.differences(&Canvas::open(&picture), 3), name.ends_with("sandbox") || name.contains("60x60"));
        println!("{name}: {count} of {} pixels differ", ours.pixels.len());
        assert!(count <= if is_askew { 40 } else { 0 }, "{name}: {count}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn ldtks_examples_build() {
    let scratch = copy_of("maps/ldtk");
    build(&scratch, "*.ldtk").expect(0, &[]);
    assert_eq!(scratch.list("bin").iter().filter(|name| !name.contains('/')).count(), 14);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn frames_are_as_aseprite_exports_them() {
    let scratch = copy_of("aseprite");
    build(&scratch, "*.aseprite").expect(0, &[]);
    for file in files_under(&scratch.path(""), ".aseprite").iter().filter(|it| it.with_extension("png").exists()) {
        let name = file.file_stem().unwrap().to_string_lossy();
        let (tolerance, exceptions) = match &*name {
            // These pictures are not of one frame.
            "layers_and_tags" | "tileset" | "util_extrude" => continue,
            // Aseprite departs from the formula for a colour that has two equal channels.
            "blend_hue" | "blend_saturation" | "blend_saturation_bug" => (3, 200),
            other if other.starts_with("blend_") && other != "blend_normal" => (3, 0),
            _ => (0, 0),
        };
        let sheet: SpriteSheet = scratch.load(&format!("bin/{name}.xnb"));
        let (ours, theirs) = (Canvas::of_frame(&sheet, &sheet.frames[0]), Canvas::open(file.with_extension("png")));
        assert!(ours.differences(&theirs, tolerance) <= exceptions, "{name}");
    }
}
