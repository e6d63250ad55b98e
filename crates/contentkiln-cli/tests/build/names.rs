//! Outputs that share a name or leave their folder, odd file names, and tools that are not the ones meant.

use test_support::{case, golden};

use crate::common::{Scratch, dot, png, xml};

#[test]
fn of_two_items_with_one_name_the_last_wins_and_a_copy_wins_over_both() {
    let scratch = Scratch::new();
    scratch.write("ship.png", dot(1)).write("ship.xml", xml("int", "7"));
    let warning = "ship.png and ship.xml are both written to ship.xnb, so only ship.xml is used";
    scratch.project("/build:ship.png\n/build:ship.xml").kiln("build").expect(0, &[warning, "1 built in"]);
    scratch.kiln("build").expect(0, &[warning, "0 built"]);
    assert_eq!(scratch.load::<i32>("bin/ship.xnb"), 7);
    scratch.project("/build:ship.xml\n/build:ship.png").kiln("build").expect(0, &["so only ship.png is used"]);
    assert_eq!(scratch.first_pixel("bin/ship.xnb"), [1, 0, 0, 255]);

    scratch.copy(case("custom.xnb"), "ship.xnb").project("/copy:ship.xnb\n/build:ship.png\n/build:ship.xml");
    scratch.kiln("build").expect(0, &["ship.png and ship.xnb", "ship.xml and ship.xnb"]);
    assert_eq!(scratch.read("bin/ship.xnb"), scratch.read("ship.xnb"));
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_differ_in_letter_case_are_both_built_where_the_disk_allows() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("b.png", dot(2)).project("/build:a.png;ship\n/build:b.png;SHIP");
    scratch.kiln("build").expect(0, &["a.png and b.png", "one file on Windows and macOS"]);
    assert_eq!(scratch.list("bin"), ["SHIP.xnb", "ship.xnb"]);
}

#[test]
fn a_copy_takes_the_place_of_a_songs_music_for_as_long_as_it_is_listed() {
    let scratch = Scratch::new();
    let song = "/processor:SongProcessor\n/build:music.wav";
    scratch.copy(golden("sound/pcm16_mono.wav"), "music.wav").write("music.ogg", "mine");
    scratch.project(&format!("/copy:music.ogg\n{song}")).kiln("build").expect(0, &["so only music.ogg is used"]);
    scratch.kiln("build").expect(0, &["0 built, 2 up to date"]);
    assert_eq!(scratch.text("bin/music.ogg"), "mine");
    scratch.project(song).kiln("build").expect(0, &["1 built"]);
    assert!(scratch.read("bin/music.ogg").starts_with(b"OggS"));
}

#[test]
fn an_output_outside_its_folder_is_named() {
    let scratch = Scratch::new();
    scratch
        .write("art/c.png", dot(1))
        .write("game/C.mgcb", "/outputDir:bin\n/build:../art/c.png\n/build:../art/c.png;c");
    let run = scratch.kiln("build game").expect(0, &["game/art/c.xnb: this output is outside the output folder"]);
    assert_eq!(run.err.matches("is outside").count(), 1);
    assert_eq!((scratch.list("game/art"), scratch.list("game/bin")), (vec!["c.xnb".into()], vec!["c.xnb".into()]));
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_stay_apart_and_current() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    let path = |name: &[u8]| scratch.path("").join(std::ffi::OsStr::from_bytes(name));
    test_support::write(path(b"\xE4/caf\xE9.png"), dot(1));
    test_support::write(path(b"\xE4/caf\xE8.png"), dot(2));
    scratch.kiln("build").expect(0, &["2 built", "not UTF-8"]);
    scratch.kiln("build").expect(0, &["0 built, 2 up to date"]);
    test_support::write(path(b"\xE4/caf\xE9.png"), dot(3));
    scratch.kiln("build").expect(0, &["1 built, 1 up to date"]);
    assert!(path(b"bin/\xE4/caf\xE9.xnb").exists());
    scratch.kiln("clean").expect(0, &["2 removed"]);
}

#[test]
fn a_decomposed_name_is_found_and_built_under_the_projects_spelling() {
    let scratch = Scratch::new();
    scratch.write("e\u{301}te\u{301}/cafe\u{301}.png", dot(1)).project("/build:été/café.png\n/copy:été/*é.png;all");
    scratch.kiln("build").expect(0, &["encode the accents of été/café.png differently", "2 built"]);
    assert_eq!(scratch.first_pixel("bin/été/café.xnb"), [1, 0, 0, 255]);
    scratch.kiln("build").expect(0, &["0 built"]);
}

#[test]
fn a_tool_that_mgcb_lacks_is_ours_only_if_the_game_cannot_have_its_own() {
    let scratch = Scratch::new();
    scratch.write("hills.png", png(3, 3, &[[9, 9, 9, 255]; 9])).write("a.lvl", r#"<Level width="1" height="1"/>"#);
    scratch.project("/reference:Game.dll\n/build:a.lvl\n/processor:TerrainProcessor\n/build:hills.png");
    scratch.kiln("build").expect(1, &["may have its own, but cannot read the assembly", "1 built, 1 failed"]);
    scratch.copy(golden("xml/GameLib.dll"), "Game.dll").kiln("build").expect(0, &["1 built, 1 up to date"]);
    let run = scratch.copy(case("own-tools/Tools.dll"), "Game.dll").kiln("build");
    run.expect(1, &["its own, `Game.TerrainProcessor`", "its own importer for `.lvl`", "--fallback-mgcb", "2 failed"]);
}

#[test]
fn an_importer_or_processor_that_was_set_for_earlier_items_is_named_with_its_line() {
    let scratch = Scratch::new();
    scratch.write("n.xml", xml("int", "1")).write("art/a.png", dot(1));
    scratch.project("/importer:XmlImporter\n/build:n.xml\n/build:art/*.png");
    let printed = ["the importer is XmlImporter, which line 4 of Content.mgcb sets", "`/importer:TextureImporter`"];
    scratch.kiln("build").expect(1, &printed);
    scratch.project("\n/processor:SongProcessor\n/build:art/*.png");
    scratch.kiln("build").expect(1, &["the processor is SongProcessor, which line 5 of Content.mgcb sets"]);
}

#[test]
fn a_moved_texture_is_found_by_name_among_many() {
    let scratch = Scratch::new();
    (0..50).for_each(|number| _ = scratch.write(&format!("art/{number}/crate.png"), dot(number)));
    let texture = r#"<TextureResource name="box" filename="C:\old\37\CRATE.png"/>"#;
    scratch.write("a.lvl", format!(r#"<Level width="1" height="1"><Textures>{texture}</Textures></Level>"#));
    scratch.project("/build:a.lvl").kiln("build").expect(0, &[]);
    assert_eq!(scratch.first_pixel("bin/box.xnb"), [37, 0, 0, 255]);
}

/// No doctest has a build script, so the page quotes a game that is compiled.
#[test]
fn the_manuals_rust_is_the_sample_games() {
    let text = |path: &str| String::from_utf8(test_support::read(test_support::repository(path))).unwrap();
    let game = ["build.rs", "src/names.rs", "src/game.rs"].map(|file| text(&format!("examples/sample-game/{file}")));
    let page = text("docs/names.md");
    let block = page.split("```").find_map(|block| block.strip_prefix("rust,ignore")).unwrap();
    for line in block.lines().filter(|line| !line.starts_with("//")) {
        let code = line.split_once(" = ").map_or(line, |(_, value)| value).trim_end_matches(';');
        assert!(game.iter().any(|file| file.contains(code)), "{line}");
    }
}
