//! Sheets from folders of pictures, and how any sheet is packed.

use std::time::Duration;

use contentkiln::assets::{SpriteSheet, SurfaceFormat};
use contentkiln::math::{Point, Rectangle};

use crate::build;
use crate::canvas::{Canvas, points, texel};
use crate::common::{Scratch, dot, png};

/// The names of the frames that a clip shows.
pub(crate) fn shown(sheet: &SpriteSheet, clip: &str) -> String {
    let steps = &sheet.clip(clip).unwrap_or_else(|| panic!("{clip} is not among {:?}", sheet.clips)).steps;
    steps.iter().map(|step| &*sheet.frames[step.frame as usize].name).collect::<Vec<_>>().join(" ")
}

fn folder(names: &[&str], description: &str) -> Scratch {
    let scratch = Scratch::new();
    for (red, name) in (1..).zip(names) {
        scratch.write(&format!("hero/{name}.png"), dot(red));
    }
    scratch.write("hero.sprites", description);
    scratch
}

#[track_caller]
fn sheet(scratch: &Scratch, parameters: &str) -> SpriteSheet {
    let parameters: String = parameters.split_whitespace().map(|one| format!("/processorParam:{one} ")).collect();
    assert_eq!(build(scratch, &format!("{parameters}hero.sprites")).expect(0, &[]).err, "");
    scratch.load("bin/hero.xnb")
}

/// Pictures of many sizes, each with a transparent column at its left and two such rows at its top.
fn assorted(count: u32) -> Scratch {
    let scratch = folder(&[], "");
    for number in 0..count {
        let (width, height) = (6 + number * 7 % 29, 7 + number * 13 % 23);
        let pixel = |Point { x, y }| if x < 1 || y < 2 { [0; 4] } else { [number as u8, x as u8, y as u8, 255] };
        let pixels: Vec<_> = points(Rectangle::new(0, 0, width as i32, height as i32)).map(pixel).collect();
        scratch.write(&format!("hero/{number}.png"), png(width, height, &pixels));
    }
    scratch
}

#[test]
fn every_picture_comes_back_from_a_tight_sheet() {
    let scratch = assorted(200);
    for (parameters, offset) in [("Trim=False", [0, 0]), ("Extrude=2 Padding=3", [1, 2]), ("Padding=0", [1, 2])] {
        let sheet = sheet(&scratch, parameters);
        assert_eq!(sheet.frames.len(), 200);
        for frame in &sheet.frames {
            let original = Canvas::open(scratch.path(&format!("hero/{}.png", frame.name)));
            assert_eq!((Canvas::of_frame(&sheet, frame).differences(&original, 0), frame.offset), (0, offset.into()));
        }
    }
    let packed: SpriteSheet = scratch.load("bin/hero.xnb");
    let used: i32 = packed.frames.iter().map(|frame| frame.source.width * frame.source.height).sum();
    assert!(f64::from(used) / f64::from(packed.texture.width * packed.texture.height) > 0.9);

    let first = scratch.read("bin/hero.xnb");
    scratch.kiln("build --rebuild --jobs 1").expect(0, &["1 built"]);
    assert!(first == scratch.read("bin/hero.xnb"));
}

#[test]
fn under_reach_a_compressed_sheet_gets_the_sides_that_it_needs() {
    let scratch = assorted(30);
    for (parameter, is_padded) in
        [("TextureFormat=Compressed", true), ("GenerateMipmaps=True", true), ("Padding=1", false)]
    {
        let lines = format!("/profile:Reach /processorParam:{parameter} hero.sprites");
        assert_eq!(build(&scratch, &lines).expect(0, &[]).err, "");
        let texture = scratch.load::<SpriteSheet>("bin/hero.xnb").texture;
        assert_eq!(texture.width.is_power_of_two() && texture.height.is_power_of_two(), is_padded, "{parameter}");
    }
}

#[test]
fn an_aseprite_file_that_was_not_exported_gets_a_warning() {
    let scratch = folder(&["coin", "walk_1"], "");
    scratch.write("hero/coin.aseprite", "").write("hero/walk.ase", "");
    assert_eq!(sheet(&scratch, "").frames.len(), 2);
    build(scratch.write("hero/key.aseprite", ""), "hero.sprites").expect(0, &["key.aseprite are left out"]);
}

#[test]
fn edges_are_extruded_and_then_padded() {
    let sheet = sheet(&assorted(30), "Extrude=2 Padding=3");
    for source in sheet.frames.iter().map(|frame| frame.source) {
        let grown = |by| Rectangle::new(source.x - by, source.y - by, source.width + 2 * by, source.height + 2 * by);
        for point @ Point { x, y } in points(grown(5)) {
            let (near_x, near_y) =
                (x.clamp(source.x, source.x + source.width - 1), y.clamp(source.y, source.y + source.height - 1));
            let expected = if grown(2).contains(point) { texel(&sheet.texture, near_x, near_y) } else { [0; 4] };
            assert_eq!(texel(&sheet.texture, x, y), expected);
        }
    }
}

#[test]
fn the_texture_follows_its_parameters() {
    let scratch = folder(&[], "");
    scratch
        .write("hero/glass.png", png(9, 1, &[[200, 0, 200, 128]; 9]))
        .write("hero/void.png", png(2, 2, &[[0; 4]; 4]));
    scratch.copy(scratch.path("hero/glass.png"), "hero/twin.png");
    let plain = sheet(&scratch, "");
    let (glass, twin) = (plain.frame("glass").unwrap().source, plain.frame("twin").unwrap().source);
    assert_eq!((texel(&plain.texture, glass.x, glass.y), twin), ([100, 0, 100, 128], glass));
    assert_eq!(texel(&sheet(&scratch, "PremultiplyAlpha=False").texture, glass.x, glass.y), [200, 0, 200, 128]);

    let texture = sheet(&scratch, "PowerOfTwo=True GenerateMipmaps=True TextureFormat=DxtCompressed").texture;
    assert_eq!((texture.width, texture.height, texture.levels.len(), texture.format), (16, 4, 5, SurfaceFormat::Dxt5));
}

#[test]
fn numbered_pictures_are_clips() {
    let description = r#"{"milliseconds": 50, "clips": {
        "walk": {"ping_pong": true},
        "wave": {"frames": ["face", "jump/1"], "milliseconds": 30, "reverse": true, "repeats": 2}}}"#;
    let names = ["walk_10", "walk_9", "walk_1", "jump/1", "jump/2", "fall (1)", "face", "7"];
    let sheet = sheet(&folder(&names, description), "");
    let clips = ["walk", "jump", "fall", "default", "wave"].map(|clip| shown(&sheet, clip));
    assert_eq!(clips, ["walk_1 walk_9 walk_10 walk_9", "jump/1 jump/2", "fall (1)", "7", "jump/1 face jump/1 face"]);
    assert_eq!(sheet.clips.len(), 5);

    let at = |clip, milliseconds| &*sheet.frame_at(clip, Duration::from_millis(milliseconds)).unwrap().name;
    assert_eq!([0, 49, 50, 199, 200].map(|time| at("walk", time)), ["walk_1", "walk_1", "walk_9", "walk_9", "walk_1"]);
    assert_eq!([60, 119, 120, u64::MAX].map(|time| at("wave", time)), ["jump/1", "face", "face", "face"]);
}

#[test]
fn adding_changing_or_removing_a_picture_builds_again() {
    let scratch = folder(&["1", "2"], r#"{"folder": ".\\Hero"}"#);
    let run = |built| {
        build(&scratch, "hero.sprites").expect(0, &[built]);
        shown(&scratch.load("bin/hero.xnb"), "default")
    };
    assert_eq!(run("1 built"), "1 2");
    scratch.write("hero/notes.txt", "").write("other.png", dot(9));
    assert_eq!(run("0 built"), "1 2");
    scratch.write("hero/3.png", dot(9));
    assert_eq!(run("1 built"), "1 2 3");
    scratch.write("hero/3.png", png(2, 1, &[[9; 4]; 2]));
    assert_eq!(run("1 built"), "1 2 3");
    std::fs::remove_file(scratch.path("hero/1.png")).unwrap();
    assert_eq!(run("1 built"), "2 3");
}

#[test]
fn a_mistake_is_an_error_at_its_place() {
    for (description, expected) in [
        (r#"{"foldre": "hero"}"#, "hero.sprites(1,9): error: unknown field `foldre`"),
        (r#"{"folder": "gone"}"#, "there are no pictures in gone"),
        (r#"{"clips": {"wlak": {}}}"#, "(1,20): error: no pictures are numbered like `wlak_1`"),
        (r#"{"clips": {"a": {"frames": ["walk_3"]}}}"#, "(1,29): error: the folder has no picture `walk_3`"),
    ] {
        build(&folder(&["walk_1"], description), "hero.sprites").expect(1, &[expected]);
    }
    build(folder(&["a"], "").write("hero/a.bmp", dot(1)), "hero.sprites").expect(1, &["would both be the frame `a`"]);
    build(folder(&["a"], "").write("hero/b.png", &dot(1)[..40]), "hero.sprites").expect(1, &["hero/b.png"]);
    let wide = png(16_384, 1, &[[9; 4]; 16_384]);
    build(folder(&[], "").write("hero/a.png", wide), "hero.sprites").expect(1, &["do not fit a texture of 16384"]);
}
