//! Maps and sheets among a project's other items, and after they are built.

use contentkiln::assets::{SpriteSheet, Texture2D, TileMap};
use contentkiln::xnb::{self, Container};
use test_support::{case, golden, read, repository};

use crate::common::{Scratch, dot, png};
use crate::{build, maps};

/// What building again builds.
fn rebuilt(scratch: &Scratch) -> Vec<String> {
    let out = scratch.kiln("build Content.mgcb --message-format json").expect(0, &[]).out;
    let lines = out.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let built = lines.filter(|line| line["kind"] == "item" && line["outcome"] == "built");
    built.map(|line| line["name"].as_str().unwrap().trim_end_matches(".xnb").to_owned()).collect()
}

fn textures(scratch: &Scratch, map: &str) -> Vec<String> {
    scratch.load::<TileMap>(&format!("bin/{map}.xnb")).textures.iter().map(|it| it.name().to_owned()).collect()
}

#[test]
fn a_changed_tileset_builds_only_what_depends_on_it() {
    let scratch = maps();
    build(&scratch, "orthogonal.tmx tinted.tmx isometric.tmx world.ldtk").expect(0, &["9 built"]);
    assert_eq!(rebuilt(&scratch), [""; 0]);
    assert_eq!(rebuilt(scratch.edit("sets/ground.tsx", "\"200\"", "\"1000\"")), ["orthogonal", "tinted"]);
    assert_eq!(rebuilt(scratch.edit("sets/chest.tx", "key", "sword")), ["orthogonal"]);
    assert_eq!(rebuilt(scratch.edit("world/Cave.ldtkl", "Bat", "Moth")), ["world"]);
    let blocks = |height| png(64, height, &vec![[9; 4]; 64 * height as usize]);
    assert_eq!(rebuilt(scratch.write("art/blocks.png", blocks(14))), ["art/blocks_0"]);
    assert_eq!(rebuilt(scratch.write("art/blocks.png", blocks(28))), ["isometric", "art/blocks_0"]);
}

#[test]
fn a_picture_is_built_once() {
    let both = "isometric.tmx hexagonal-rows.tmx";
    for (lines, texture, files) in [
        (both.to_owned(), "art/blocks_0", 3),
        (format!("art/blocks.png {both}"), "art/blocks", 3),
        (format!("{both} /processorParam:GenerateMipmaps=True art/blocks.png;tiles"), "tiles", 3),
        // Neither of these can stand in for it.
        (format!("{both} /processorParam:ResizeToPowerOfTwo=True art/blocks.png"), "art/blocks_0", 4),
        (format!("{both} /copy:art/blocks.png"), "art/blocks_0", 4),
    ] {
        let scratch = maps();
        build(&scratch, &lines).expect(0, &[]);
        assert_eq!([textures(&scratch, "isometric"), textures(&scratch, "hexagonal-rows")], [[texture]; 2]);
        assert_eq!((scratch.list("bin").len(), rebuilt(&scratch).len()), (files, 0), "{lines}");
    }
    for (parameter, texture) in [("ColorKeyEnabled=True", "art/ground"), ("ColorKeyEnabled=False", "art/ground_0")] {
        let scratch = maps();
        build(&scratch, &format!("tinted.tmx /processorParam:{parameter} art/ground.png")).expect(0, &[]);
        assert_eq!(textures(&scratch, "tinted"), [texture]);
    }
}

#[test]
fn a_project_that_means_other_tools_does_not_get_ours() {
    let scratch = maps();
    scratch.copy(golden("libraries/hero.aseprite"), "hero.aseprite");
    for lines in [
        "/importer:TiledMapImporter isometric.tmx",
        "/processor:TiledMapProcessor isometric.tmx",
        "/importer:AsepriteImporter /processor:SpriteSheetProcessor hero.aseprite",
        "/reference:NotBuiltYet.dll world.ldtk",
    ] {
        build(&scratch, lines).expect(1, &["--fallback-mgcb"]);
        assert_eq!(scratch.list("bin"), [""; 0]);
    }
    build(&scratch, "/copy:isometric.tmx /copy:hero.aseprite").expect(0, &[]);
    assert_eq!(scratch.list("bin"), ["hero.aseprite", "isometric.tmx"]);

    scratch.copy(case("check/Game.dll"), "Game.dll");
    build(&scratch, "/reference:Game.dll isometric.tmx").expect(0, &["2 built"]);
    build(&scratch, "/reference:Gone.dll /importer:KilnTiledImporter isometric.tmx").expect(1, &["may have its own"]);
}

#[test]
fn in_a_bare_folder_a_picture_keeps_its_name() {
    let scratch = Scratch::new();
    scratch.write("art/hero.png", dot(7)).write("art/hero.tmx", "").write("art/hero.tsx", "");
    scratch.kiln("build art --out bin").expect(0, &["only hero.png is used"]);
    assert_eq!(scratch.load::<Texture2D>("bin/hero.xnb").width, 1);
}

#[test]
fn a_bare_folder_passes_over_other_formats_with_these_extensions() {
    let scratch = Scratch::new();
    let memory = "\u{FEFF}<?xml version=\"1.0\"?>\n<tmx version=\"1.4\"/>";
    scratch.write("art/colors.ase", b"ASEF\0\x01\0\0\0\0\0\0").write("art/ship.ase", "*3DSMAX_ASCIIEXPORT 200");
    scratch
        .write("art/a.tmx", memory)
        .write("art/b.tmx", Vec::from_iter(memory.encode_utf16().flat_map(u16::to_le_bytes)));
    scratch.write("art/hero.PNG", dot(7)).write("art/hero.dae", "");
    let unknown = "no importer is known for a.tmx, b.tmx, colors.ase, ship.ase";
    scratch.kiln("build art --out bin").expect(0, &[unknown, "only hero.PNG is used"]);
    scratch.write("art/cut.ase", "A").kiln("build art --out bin").expect(1, &["this is not an Aseprite file"]);
}

#[test]
fn a_picture_on_another_disk_gets_a_hint() {
    let scratch = maps();
    scratch.edit("world.ldtk", "art/ground.png", "C:/Users/kim/ground.png");
    scratch.project("/build:world.ldtk\n");
    scratch.kiln("build Content.mgcb").expect(1, &["ground.png not found", "choose it again in the editor"]);
}

fn built() -> Scratch {
    let scratch = maps();
    scratch.copy(golden("libraries/hero.aseprite"), "hero.aseprite");
    build(&scratch, "orthogonal.tmx world.ldtk hero.aseprite").expect(0, &[]);
    scratch
}

#[test]
fn they_are_described_checked_unpacked_and_packed() {
    let scratch = built();
    scratch
        .kiln("info --json bin/world.xnb")
        .expect(0, &[r#""levels":3,"layers":3,"tilesets":1,"tiles":2,"objects":1"#]);
    scratch.kiln("info --json bin/hero.xnb").expect(0, &[r#""frames":2,"clips":1"#]);
    scratch.kiln("check Content.mgcb").expect(0, &["0 errors"]);
    assert_eq!(scratch.kiln("unpack bin --out open").expect(0, &[]).err, "");
    scratch.kiln("pack open --out again").expect(0, &[]);
    assert!(scratch.contents("again") == scratch.contents("bin"));

    scratch.edit("open/hero.json", r#""is_looping": true"#, r#""is_looping": false"#).edit(
        "open/world.json",
        "Bat",
        "Owl",
    );
    scratch.kiln("pack open --out again").expect(0, &[]);
    assert!(!scratch.load::<SpriteSheet>("again/hero.xnb").clips[0].is_looping);
    assert_eq!(scratch.load::<TileMap>("again/world.xnb").levels[1].objects().next().unwrap().class, "Owl");

    scratch.edit("open/hero.json", r#""frame": 1"#, r#""frame": 2"#).edit(
        "open/world.json",
        r#""tileset": 0"#,
        r#""tileset": 1"#,
    );
    scratch.kiln("pack open --out again").expect(1, &["shows frame 2, which does not exist", "refers to tileset 1"]);
}

#[test]
fn files_of_the_first_format_still_load() {
    let (scratch, stored) = (built(), |name: &str| read(repository(&format!("tests/stored/flat-1/{name}.xnb"))));
    for name in ["orthogonal", "world"] {
        assert_eq!(xnb::from_bytes::<TileMap>(&stored(name)).unwrap(), scratch.load(&format!("bin/{name}.xnb")));
        // C# registers no others.
        assert_eq!(Container::open(&scratch.read(&format!("bin/{name}.xnb"))).unwrap().readers().unwrap().len(), 1);
    }
    let sheet: SpriteSheet = xnb::from_bytes(&stored("hero")).unwrap();
    assert_eq!(sheet.clips, scratch.load::<SpriteSheet>("bin/hero.xnb").clips);
}
