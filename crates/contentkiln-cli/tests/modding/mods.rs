//! Packing knows what was edited.

use contentkiln::assets::{Song, SurfaceFormat, Texture2D};
use contentkiln::xnb::{self, Container};
use test_support::{case, copy_folder, golden, read, repository};

use crate::common::{Scratch, dot};
use crate::paint;

/// A folder `game` with an asset of most kinds, unpacked into `edit`.
pub(crate) fn game() -> Scratch {
    let scratch = Scratch::new();
    let song = Song { file: "theme.ogg".into(), duration_ms: 5 };
    scratch
        .write("game/Data/Fish.xnb", fish(3))
        .write("game/Music/theme.xnb", xnb::to_bytes(&song).unwrap())
        .write("game/Music/theme.ogg", "tune")
        .copy(case("mips.xnb"), "game/Art/Town/sign.xnb")
        .copy(case("kni-brotli.xnb"), "game/logo.xnb")
        .copy(case("sound.xnb"), "game/beep.xnb")
        .copy(case("custom.xnb"), "game/Data/Custom.xnb")
        .copy(golden("model/expected/arm.xnb"), "game/arm.xnb");
    scratch.kiln("unpack game --out edit").expect(0, &["7 unpacked"]);
    scratch
}

pub(crate) fn fish(last: i32) -> Vec<u8> {
    xnb::to_bytes(&vec![1, 2, last]).unwrap()
}

#[test]
fn packing_over_the_game_touches_only_what_was_edited() {
    let scratch = game();
    let state = || {
        let time = |name: &str| scratch.path("game").join(name).metadata().unwrap().modified().unwrap();
        Vec::from_iter(scratch.contents("game").into_iter().map(|(name, bytes)| (time(&name), name, bytes)))
    };
    let before = state();
    scratch.next_tick();
    assert_eq!(scratch.kiln("pack edit --out game").expect(0, &["0 packed, 7 unchanged"]).err, "");
    assert!(state() == before);

    scratch.edit("edit/Data/Fish.json", "3", "4");
    assert_eq!(scratch.kiln("pack edit --out game").expect(0, &["1 packed, 6 unchanged"]).err, "");
    let touched: Vec<_> = state().into_iter().filter(|file| !before.contains(file)).map(|file| file.1).collect();
    assert_eq!(touched, ["Data/Fish.xnb"]);
    scratch.kiln("pack edit --out game").expect(0, &["0 packed"]);
    assert_eq!(scratch.edit("edit/Data/Fish.json", "4", "5").kiln("pack edit --out game").err, "");
    assert_eq!(scratch.read("game/Data/Fish.xnb"), fish(5));
}

#[test]
fn a_compression_that_is_asked_for_is_applied_to_unedited_files_too() {
    let scratch = game();
    scratch.kiln("pack edit --out game --compress lz4 --changed-only").expect(0, &["0 packed"]);
    scratch.kiln("pack edit --out game --compress lz4").expect(0, &["7 packed"]);
    assert_eq!(Container::open(&scratch.read("game/arm.xnb")).unwrap().target.compression, xnb::Compression::Lz4);
}

#[test]
fn the_mod_is_the_edited_and_the_new_assets() {
    let scratch = game();
    scratch.edit("edit/Data/Fish.json", "3", "4").write("edit/Art/new.png", dot(1));
    scratch.edit("edit/logo.kiln.json", "\"Color\"", "\"Bgra4444\"");
    for suffix in ["wav", "kiln.json"] {
        scratch.copy(scratch.path(&format!("edit/beep.{suffix}")), &format!("edit/boop.{suffix}"));
    }
    scratch.kiln("pack edit --out mod --changed-only").expect(0, &["4 packed, 5 unchanged"]);
    assert_eq!(scratch.list("mod"), ["Art/new.xnb", "Data/Fish.xnb", "boop.xnb", "logo.xnb"]);
    assert_eq!(scratch.load::<Texture2D>("mod/logo.xnb").format, SurfaceFormat::Bgra4444);
}

#[test]
fn saving_a_file_again_is_no_edit() {
    let scratch = game();
    let before = scratch.read("edit/Art/Town/sign.png");
    paint(&scratch, "edit/Art/Town/sign.png", |_| {});
    assert_ne!(scratch.read("edit/Art/Town/sign.png"), before);
    scratch.write("edit/Data/Fish.json", "\u{FEFF}// Mine.\r\n[1,2,3]");
    scratch.kiln("pack edit --out mod --changed-only").expect(0, &["0 packed, 7 unchanged"]);
    assert_eq!(scratch.list("mod"), [""; 0]);
}

#[test]
fn a_replaced_song_is_in_the_mod_with_its_music() {
    let scratch = game();
    scratch.copy(case("media/cover.ogg"), "edit/Music/theme.ogg");
    scratch.kiln("pack edit --out mod --changed-only").expect(0, &["1 packed"]);
    assert_eq!(scratch.list("mod"), ["Music/theme.ogg", "Music/theme.xnb"]);
}

#[test]
fn an_edit_that_is_undone_is_undone_in_the_output() {
    for (option, out, said) in [("", "game", "put back"), (" --changed-only", "mod", "no longer part of the mod")] {
        let (scratch, pack) = (game(), format!("pack edit --out {out}{option}"));
        scratch.edit("edit/Data/Fish.json", "3", "4").kiln(&pack).expect(0, &["1 packed"]);
        scratch.next_tick();
        scratch.edit("edit/Data/Fish.json", "4", "3").kiln(&pack).expect(0, &["1 packed", said, "pack-restored"]);
        assert_eq!(scratch.read(&format!("{out}/Data/Fish.xnb")), fish(3));
    }
}

#[test]
fn an_update_of_the_game_is_not_undone() {
    let scratch = game();
    scratch.next_tick();
    scratch.write("game/Data/Fish.xnb", fish(9)).write("game/Music/theme.ogg", "new tune");
    for option in ["", " --changed-only"] {
        scratch.kiln(&format!("pack edit --out game{option}")).expect(0, &["0 packed", "Fish.xnb", "pack-newer-kept"]);
        assert_eq!(
            (scratch.read("game/Data/Fish.xnb"), scratch.text("game/Music/theme.ogg")),
            (fish(9), "new tune".into())
        );
    }
    scratch.kiln("pack edit --out game --force").expect(0, &["2 packed"]);
    assert_eq!((scratch.read("game/Data/Fish.xnb"), scratch.text("game/Music/theme.ogg")), (fish(3), "tune".into()));
}

#[test]
fn an_edit_that_replaces_an_update_says_so() {
    let scratch = game();
    scratch.edit("edit/Data/Fish.json", "3", "4");
    scratch.next_tick();
    scratch.write("game/Data/Fish.xnb", fish(9)).kiln("pack edit --out game").expect(0, &["pack-newer-replaced"]);
    assert_eq!(scratch.read("game/Data/Fish.xnb"), fish(4));
}

#[test]
fn edits_are_found_in_a_folder_of_format_1() {
    let (scratch, stored) = (Scratch::new(), repository("tests/stored/unpacked-1"));
    copy_folder(&stored.join("unpacked"), &scratch.path("edit"));
    copy_folder(&stored.join("original"), &scratch.path("game"));
    scratch.copy(golden("xml/GameLib.dll"), "Game.dll");
    paint(&scratch, "edit/alpha.png", |_| {});
    scratch.write("edit/math.json", scratch.text("edit/math.json").replace('\n', "\r\n"));
    paint(&scratch, "edit/mips.png", |pixels| pixels[0] = [1, 2, 3, 255]);

    scratch.kiln("pack edit --out mod --changed-only --reference Game.dll").expect(0, &[]);
    assert_eq!(scratch.list("mod"), ["mips.xnb"]);
    scratch.kiln("pack edit --out game --reference Game.dll").expect(0, &["1 packed, 24 unchanged"]);
    assert_eq!(scratch.read("game/kni-brotli.xnb"), read(case("kni-brotli.xnb")));
}

#[test]
fn other_files_are_counted() {
    let scratch = game();
    scratch.write("game/a.txt", "").write("game/Data/b.TXT", "").write("game/Music/spare.ogg", "");
    scratch.kiln("unpack game --out edit").expect(0, &["3 other files not unpacked: 1 .ogg, 2 .txt"]);
    scratch.kiln("unpack game --out edit --message-format json").expect(0, &["\"other_files\":3"]);
    scratch.write("edit/spare.mp3", "").kiln("pack edit --out new").expect(0, &["1 other file not packed: 1 .mp3"]);
}
