//! The built-in tools of MonoGame.Extended, MonoGame.Aseprite and LDtkMonogame, against what those libraries built.

use test_support::{copy_folder, golden, read};

use crate::common::{Run, Scratch};

const EXTENDED_3: &str = "extended-3.8";
const EXTENDED_4: &str = "extended-4.0";
const ASEPRITE: &str = "aseprite-6.3";
const LDTK: &str = "ldtk-1.8";
const EXTENSION: &str = "MonoGame.Extended.Content.Pipeline";

fn sources() -> Scratch {
    let scratch = Scratch::new();
    copy_folder(&golden("libraries"), &scratch.path(""));
    scratch.write(".git/HEAD", "");
    scratch
}

fn build(scratch: &Scratch, project: &str) -> Run {
    scratch.kiln(&format!("build {project}.mgcb --runtime monogame@3.8.4 --message-format msbuild"))
}

#[track_caller]
fn assert_as_library(scratch: &Scratch, project: &str) {
    let expected = format!("expected/{project}");
    assert_eq!(scratch.list("bin"), scratch.list(&expected));
    for (name, bytes) in scratch.contents(&expected) {
        assert!(scratch.read(&format!("bin/{name}")) == bytes, "{project}: {name} differs");
    }
}

/// A font whose project references the extension by a path without a version, in a game with these items.
fn game_with(items: &str) -> Scratch {
    let scratch = sources();
    scratch.project(&format!("/profile:Reach\n/reference:references/{EXTENSION}.dll\n/build:xml.fnt"));
    let content = "<MonoGameContentReference Include=\"Content.mgcb\" />";
    scratch.write(
        "Game.csproj",
        format!("<Project Sdk=\"Microsoft.NET.Sdk\"><ItemGroup>\n{items}\n{content}</ItemGroup></Project>"),
    );
    scratch
}

fn package(name: &str, version: &str) -> String {
    format!("<PackageReference Include=\"{name}\" Version=\"{version}\" />")
}

#[test]
fn every_output_is_the_librarys_own() {
    for project in ["extended-1.1", EXTENDED_3, EXTENDED_4, ASEPRITE, LDTK] {
        let scratch = sources();
        assert_eq!(build(&scratch, project).expect(0, &[]).err, "");
        assert_as_library(&scratch, project);
    }
}

#[test]
fn files_saved_on_windows_give_the_same() {
    for project in [EXTENDED_4, LDTK] {
        let scratch = sources();
        scratch.edit("maps/ground.tsx", "../art/tiles.png", "..\\Art\\Tiles.PNG");
        scratch.edit("maps/level.tmx", "<map ", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map ");
        let names = "xml.fnt text.fnt atlas.json maps/level.tmx maps/ground.tsx maps/chest.tx world.ldtk cave.ldtkl";
        for name in names.split(' ') {
            scratch.write(name, format!("\u{FEFF}{}", scratch.text(name).replace('\n', "\r\n")));
        }
        build(&scratch, project).expect(0, &[]);
        assert_as_library(&scratch, project);
    }
}

#[test]
fn forms_that_the_library_refuses_mean_the_same() {
    for font in ["text.fnt", "binary.fnt"] {
        let scratch = sources();
        scratch.copy(scratch.path(font), "xml.fnt");
        scratch.edit("maps/level.tmx", "One line", "One <!-- a note -->line");
        let frame = |x| format!(r#"{{"frame": {{"x": {x}, "y": 0, "w": 3, "h": 4}}}}"#);
        let frames = format!(r#"{{"left.png": {}, "more/right.png": {}}}"#, frame(0), frame(4));
        scratch.write("atlas.json", format!(r#"{{"frames": {frames}, "meta": {{"image": "page.png"}}}}"#));
        build(&scratch, EXTENDED_3).expect(0, &[]);
        assert_as_library(&scratch, EXTENDED_3);
    }
}

#[test]
fn right_up_stores_tiles_as_left_up_does() {
    let scratch = sources();
    build(scratch.edit("maps/isometric.tmx", "left-up", "right-up"), EXTENDED_3).expect(0, &[]);
    let [right, left] = ["bin", "expected/extended-3.8"].map(|it| scratch.read(&format!("{it}/maps/isometric.xnb")));
    let differences: Vec<_> = right.into_iter().zip(left).filter(|(right, left)| right != left).collect();
    assert_eq!(differences, [(1, 3)]);
}

#[test]
fn a_page_with_a_dot_in_its_name_keeps_its_extension() {
    let scratch = sources();
    scratch.copy(scratch.path("page.png"), "ui.2x.png");
    build(scratch.edit("xml.fnt", "page.png", "ui.2x.png"), EXTENDED_3).expect(0, &[]);
    assert!(String::from_utf8_lossy(&scratch.read("bin/xml.xnb")).contains("\x09ui.2x.png"));
}

#[test]
fn the_version_comes_from_the_game_and_a_change_builds_again() {
    let scratch = game_with(&package("MonoGame.Extended", "3.8.0"));
    build(&scratch, "Content").expect(0, &["2 built"]);
    assert_eq!(scratch.read("bin/xml.xnb"), read(golden("libraries/expected/extended-3.8/xml.xnb")));
    build(&scratch, "Content").expect(0, &["0 built"]);
    build(scratch.edit("Game.csproj", "3.8.0", "4.0.4"), "Content").expect(0, &["1 built"]);
    assert_eq!(scratch.read("bin/xml.xnb"), read(golden("libraries/expected/extended-4.0/xml.xnb")));
}

#[test]
fn a_version_that_is_not_certain_is_left_to_mgcb() {
    let library = |version| package("MonoGame.Extended", version);
    for (items, reason) in [
        (library("4.1.0"), "the project uses 4.1.0"),
        (library("3.9.0-alpha0084"), "which is not a release"),
        (library("4.*"), "neither its path nor the game's project has a version"),
        (library("4.0.3") + &package(EXTENSION, "3.8.0"), "has version 4.0.3, but"),
        ("<ProjectReference Include=\"..\\MonoGame.Extended.csproj\" />".to_owned(), "may differ from any release"),
    ] {
        let scratch = game_with(&items);
        build(&scratch, "Content")
            .expect(1, &["built in for MonoGame.Extended 1.1.0, 3.8.0", reason, "--fallback-mgcb"]);
        assert_eq!(scratch.list("bin"), [""; 0]);
    }
}

#[test]
fn another_librarys_tool_of_the_same_name_is_not_replaced() {
    let scratch = sources();
    scratch.project("/reference:Own.dll\n/importer:TiledMapImporter\n/build:maps/level.tmx");
    build(&scratch, "Content").expect(1, &["TiledMapImporter", "--fallback-mgcb"]);
    scratch.edit("extended-4.0.mgcb", "/reference:", "/reference:Own.dll\n/reference:");
    build(&scratch, EXTENDED_4).expect(1, &["the game's C# may have its own", "--fallback-mgcb"]);
    assert_eq!(scratch.list("bin"), ["page.xnb"]);
}

#[test]
fn a_change_builds_only_what_depends_on_it() {
    let scratch = sources();
    build(&scratch, EXTENDED_3).expect(0, &["9 built"]);
    build(scratch.copy(scratch.path("page.png"), "art/tiles.png"), EXTENDED_3).expect(0, &["1 built"]);
    build(scratch.edit("maps/chest.tx", "gold", "gems"), EXTENDED_3).expect(0, &["1 built"]);
    build(scratch.edit("maps/ground.tsx", "meadow", "desert"), EXTENDED_3).expect(0, &["3 built"]);
}

#[test]
fn a_mistake_is_an_error_at_its_place() {
    let map = "maps/level.tmx";
    for (project, file, old, new, expected) in [
        (EXTENDED_4, map, "ground.tsx", "gone.tsx", "level.tmx(8,24): error: gone.tsx not found"),
        (EXTENDED_4, map, "chest.tx", "gone.tx", "level.tmx(39,18): error: gone.tx not found"),
        (EXTENDED_4, map, " <group", " <fog/><group", "level.tmx(21,2): error: `<fog>` is not a known type of layer"),
        (EXTENDED_4, map, "orthogonal", "hexagonal", "level.tmx(2,21): error: MonoGame.Extended has no orientation"),
        (EXTENDED_4, map, "1,2,0,", "1,2,", "level.tmx(16,3): error: the layer's data has fewer tiles than its 6"),
        (EXTENDED_4, map, "1,2,0,", "<chunk/>", "level.tmx(17,1): error: MonoGame.Extended has no infinite maps"),
        (EXTENDED_4, map, "n=\"zlib", "n=\"gzip", "level.tmx(23,4): error: the layer's data is damaged"),
        (EXTENDED_4, map, "n=\"zlib", "n=\"zstd", "level.tmx(23,28): error: MonoGame.Extended has no compression"),
        (EXTENDED_4, map, "name=\"door\"", "gid=\"9\"", "level.tmx(32,3): error: tile 9 is in none of the map's"),
        (EXTENDED_4, map, "name=\"gzip", "name=\"csv", "level.tmx(27,3): error: two layers are called `csv`"),
        (EXTENDED_4, "maps/ground.tsx", "columns=\"2\"", "", "ground.tsx(7,2): error: MonoGame.Extended loads an anim"),
        (EXTENDED_4, "maps/chest.tx", "gid=\"4", "gid=\"x", "chest.tx(4,35): error: `gid` must be an integer"),
        (EXTENDED_4, "maps/ground.tsx", "tiles.png", "gone.png", "ground.tsx(6,9): error: ../art/gone.png not found"),
        (EXTENDED_4, "text.fnt", "x=4", "x=four", "text.fnt(6,1): error: `x` must be an integer, not `four`"),
        (EXTENDED_4, "xml.fnt", "page=\"0", "page=\"1", "character 76 is on page 1, which the font does not have"),
        (EXTENDED_4, "atlas.json", "right.png", "left.png", "atlas.json(5,5): error: two regions are called `left`"),
        (LDTK, "world.ldtk", "\"MultiWorlds\"", "", "world.ldtk(4,12): error: LDtkMonogame needs a project with"),
        (LDTK, "world.ldtk", "1.5.3", "1.4.1", "world.ldtk(3,65): error: LDtkMonogame needs a file of LDtk 1.5.3"),
        (LDTK, "cave.ldtkl", "\"Tiles\"", "\"Fog\"", "cave.ldtkl(10,41): error: expected one of Entities, IntGrid"),
    ] {
        build(sources().edit(file, old, new), project).expect(1, &[expected]);
    }
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    for (project, file, expected) in [
        (ASEPRITE, "hero.aseprite", "frame 2 is damaged or cut short"),
        (EXTENDED_4, "binary.fnt", "this block is damaged or cut short"),
        (EXTENDED_4, "maps/level.tmx", "this is not valid XML"),
        (EXTENDED_4, "atlas.json", "atlas.json(8,"),
        (LDTK, "cave.ldtkl", "cave.ldtkl(19,"),
    ] {
        let scratch = sources();
        let bytes = scratch.read(file);
        build(scratch.write(file, &bytes[..bytes.len() - 5]), project).expect(1, &[expected]);
    }
}

#[test]
fn what_the_library_leaves_out_gets_a_warning() {
    let map = "maps/level.tmx";
    for (file, old, new, expected) in [
        (map, "name=\"csv\"", "name=\"csv\" tintcolor=\"#ff0000\"", "leaves out `tintcolor` of `<layer>`"),
        (map, "name=\"csv\"", "name=\"csv\" parallaxx=\"2\"", "3.8.0 leaves out `parallaxx` of `<layer>`"),
        ("maps/ground.tsx", " <image", " <tileoffset x=\"1\"/><image", "leaves out `<tileoffset>` in `<tileset>`"),
        ("atlas.json", "\"rotated\": false", "\"rotated\": true", "leaves out the rotation"),
        ("xml.fnt", "</chars>", "<char id=\"76\"/></chars>", "repeated characters are left out"),
    ] {
        let scratch = sources();
        build(scratch.edit(file, old, new), EXTENDED_3).expect(0, &[expected]);
        assert_as_library(&scratch, EXTENDED_3);
    }
}

#[test]
fn a_fonts_page_is_built_unless_the_project_provides_it() {
    let scratch = Scratch::new();
    let project =
        |items| scratch.project(&format!("/reference:{EXTENSION}/3.8.0/{EXTENSION}.dll\n/build:xml.fnt\n{items}"));
    project("").copy(golden("libraries/xml.fnt"), "xml.fnt");
    for command in ["build", "check"] {
        scratch.kiln(command).expect(1, &["page.png not found", "xml loads it as `page`, which no item makes"]);
    }
    scratch.copy(golden("libraries/page.png"), "page.png").write("other.png", crate::common::dot(1));
    for (items, page) in [("", "page.xnb"), ("/build:other.png;page", "page.xnb"), ("/copy:page.png", "page.png")] {
        project(items).kiln("build").expect(0, &[]);
        assert_eq!(scratch.list("bin"), [page, "xml.xnb"]);
        scratch.kiln("check").expect(0, &["0 errors"]);
    }
}
