//! Wildcards, bare folders, and paths that differ from the disk's.

use contentkiln::assets::{SoundEffect, Texture2D};
use contentkiln::math::Rectangle;
use test_support::case;

use crate::common::{Scratch, dot, finish, png, xml};

#[test]
fn a_wildcard_finds_files_at_any_depth_and_yields_to_a_named_item() {
    let scratch = Scratch::new();
    scratch
        .write("art/a.png", png(2, 2, &[[9; 4]; 4]))
        .write("art/x/b.PNG", dot(1))
        .write("art/[c].png", dot(1))
        .write("art/n.txt", "");
    scratch.project("/processorParam:GenerateMipmaps=True\n/build:art/a.png\n/processor:\n/build:art/**/*.png\n/copy:art/*.txt;notes\n/build:*.wav");
    scratch.kiln("build").expect(0, &["no file matches *.wav"]);
    assert_eq!(scratch.list("bin"), ["art/[c].xnb", "art/a.xnb", "art/x/b.xnb", "notes/n.txt"]);
    assert_eq!(scratch.load::<Texture2D>("bin/art/a.xnb").levels.len(), 2);
}

#[test]
fn a_bare_folder_is_built_by_extension() {
    let scratch = Scratch::new();
    scratch.write("art/a.png", dot(1)).write("n.xml", xml("int", "3")).write("notes.odt", "").write(".git/x.png", "");
    scratch.kiln("build").expect(0, &["2 built", "no importer is known for notes.odt"]);
    scratch.kiln("build").expect(0, &["0 built, 2 up to date"]);
    assert_eq!(scratch.list("bin"), ["art/a.xnb", "n.xnb"]);
}

#[test]
fn a_folder_with_two_projects_names_them() {
    Scratch::new().write("a.mgcb", "").write("b.mgcb", "").kiln("build").expect(1, &["a.mgcb, b.mgcb"]);
}

#[test]
fn another_spelling_is_built_under_the_projects_name_with_a_warning() {
    let scratch = Scratch::new();
    scratch.write("art/hero.png", dot(1)).project("/build:Art\\Hero.PNG");
    scratch.kiln("build").expect(0, &["Art\\Hero.PNG", "art/hero.png", "warning"]);
    assert_eq!(scratch.list("bin"), ["Art/Hero.xnb"]);
}

#[test]
fn unusual_files_build_with_nothing_installed() {
    let scratch = Scratch::new();
    for name in ["rgba16.png", "mono.bmp", "extensible.wav"] {
        scratch.copy(case(name), name);
    }
    let dictionary = "System.Collections.Generic.Dictionary[System.String, Microsoft.Xna.Framework.Rectangle]";
    scratch.write("atlas.xml", xml(dictionary, "<Item><Key>a</Key><Value>1 2 3 4</Value></Item>"));
    finish(scratch.command(&["build"]).env_clear()).expect(0, &["4 built"]);
    assert_eq!(scratch.first_pixel("bin/rgba16.xnb"), [255, 128, 0, 255]);
    assert_eq!(*scratch.load::<Texture2D>("bin/mono.xnb").levels[0], [0, 0, 0, 255, 255, 255, 255, 255]);
    let sound: SoundEffect = scratch.load("bin/extensible.xnb");
    assert_eq!(*sound.samples, [0_i16, 1000, -1000, 0].map(i16::to_le_bytes).concat());
    assert_eq!(
        scratch.load::<std::collections::BTreeMap<String, Rectangle>>("bin/atlas.xnb")["a"],
        Rectangle::new(1, 2, 3, 4)
    );
}

#[test]
fn with_no_output_folder_sources_are_never_overwritten_or_cleaned() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("map.txt", "#").write("Content.mgcb", "/build:a.png\n/copy:map.txt");
    scratch.kiln("build").expect(0, &[]);
    scratch.kiln("clean").expect(0, &["1 removed"]);
    assert_eq!(scratch.text("map.txt"), "#");
    scratch
        .write("Content.mgcb", "/build:a.png\n/copy:map.txt;a.png")
        .kiln("build")
        .expect(1, &["would overwrite a.png"]);
    assert_eq!(scratch.read("a.png"), dot(1));
}

#[cfg(unix)]
#[test]
fn a_source_that_the_output_folder_links_to_is_never_deleted() {
    let scratch = Scratch::new();
    scratch.write("maps/one.txt", "1").write("maps/two.txt", "2").write("bin/keep", "");
    std::os::unix::fs::symlink("../maps", scratch.path("bin/maps")).unwrap();
    scratch.project("/copy:maps/one.txt\n/copy:maps/two.txt").kiln("build").expect(0, &[]);
    scratch.project("/copy:maps/one.txt").kiln("build").expect(0, &[]);
    scratch.kiln("clean").expect(0, &["0 removed"]);
    assert_eq!(scratch.list("maps"), ["one.txt", "two.txt"]);
}

#[test]
fn an_output_name_that_is_a_folder_is_refused() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).project("/copy:a.png;.\n/build:a.png;art/\n/build:a.png;b");
    scratch.kiln("build").expect(1, &["art/, is a folder", "1 built, 2 failed"]);
    assert_eq!(scratch.list("bin"), ["b.xnb"]);
}

#[test]
fn a_bare_folder_points_out_a_project_further_down() {
    let scratch = Scratch::new();
    scratch.write("Content/a.png", dot(1)).write("Content/Content.mgcb", "/build:a.png");
    scratch.kiln("build").expect(0, &["Content/Content.mgcb is not used", "name it or its folder"]);
}

#[test]
#[cfg(target_os = "linux")]
fn folders_that_are_one_on_windows_are_searched_as_one() {
    let scratch = Scratch::new();
    scratch.write("Src/Content/art/far.png", dot(1)).write("src/Content/art/near.png", dot(2));
    scratch.write("src/Content/Art/twin.png", dot(3)).write("Src/Content/art/near.png", dot(4));
    scratch.write("src/Content/game.mgcb", "/build:art/far.png\n/build:art/near.png\n/build:art/twin.png");
    scratch.kiln("build src/Content --out bin").expect(0, &["3 built", "but the disk has"]);
    for (name, shade) in [("far", 1), ("near", 2), ("twin", 3)] {
        assert_eq!(scratch.load::<Texture2D>(&format!("bin/art/{name}.xnb")).levels[0][0], shade, "{name}");
    }
    scratch.kiln("build src/Content --out bin").expect(0, &["0 built, 3 up to date"]);
}
