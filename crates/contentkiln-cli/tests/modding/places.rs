//! An asset that is packed alone goes where the game looks for it.

use crate::common::{Scratch, dot};
use crate::mods::{fish, game};

#[track_caller]
fn assert_packs_to(scratch: &Scratch, arguments: &str, expected: &[&str]) {
    scratch.kiln(&format!("pack {arguments}")).expect(0, &[]);
    assert_eq!(scratch.list("new"), expected);
    std::fs::remove_dir_all(scratch.path("new")).unwrap();
}

#[test]
fn a_file_or_a_subfolder_keeps_its_folder() {
    let scratch = game();
    scratch.kiln("pack edit/Data/Fish.json --out new").expect(0, &["1 packed: new/Data/Fish.xnb"]);
    assert_packs_to(&scratch, "edit/Data --out new", &["Data/Custom.xnb", "Data/Fish.xnb"]);
    assert_packs_to(
        &scratch,
        "edit/Art/Town/sign.mip1.png edit/beep.wav --out new",
        &["Art/Town/sign.xnb", "beep.xnb"],
    );
    assert_packs_to(&scratch, "edit/Music/theme.json --out new", &["Music/theme.ogg", "Music/theme.xnb"]);
}

#[test]
fn a_folder_that_the_output_names_is_not_repeated() {
    let scratch = game();
    assert_packs_to(&scratch, "edit/Data/Fish.json --out new/Data", &["Data/Fish.xnb"]);
    assert_packs_to(&scratch, "edit/Art/Town --out new/art", &["art/Town/sign.xnb"]);
}

#[test]
fn new_and_moved_files_go_where_their_neighbours_do() {
    let scratch = game();
    scratch.write("edit/Data/More/a.png", dot(1));
    assert_packs_to(&scratch, "edit/Data/More/a.png --out new", &["Data/More/a.xnb"]);
    for folder in ["edit/Art/Town", "elsewhere"] {
        for name in ["Fish.json", "Fish.kiln.json"] {
            scratch.copy(scratch.path("edit/Data").join(name), &format!("{folder}/{name}"));
        }
    }
    assert_packs_to(&scratch, "edit/Art/Town/Fish.json --out new --changed-only", &["Art/Town/Fish.xnb"]);
    assert_packs_to(&scratch, "elsewhere/Fish.json --out new", &["Data/Fish.xnb"]);
    assert_packs_to(&scratch, "elsewhere --out new", &["Fish.xnb"]);
}

#[test]
fn with_no_stored_name_the_games_own_file_shows_the_folder() {
    let scratch = game();
    scratch.write("mine/Art/Town/sign.png", dot(7)).write("game/sign.xnb", fish(3));
    scratch.kiln("pack mine/Art/Town/sign.png --out game").expect(0, &[]);
    assert_eq!(
        (scratch.first_pixel("game/Art/Town/sign.xnb"), scratch.read("game/sign.xnb")),
        ([7, 0, 0, 255], fish(3))
    );

    scratch.kiln("unpack game/Data/Fish.xnb --out one/Data").expect(0, &[]);
    scratch.edit("one/Data/Fish.json", "3", "4").kiln("pack one/Data/Fish.json --out game").expect(0, &[]);
    assert_eq!(scratch.read("game/Data/Fish.xnb"), fish(4));
}

#[test]
fn a_file_that_was_unpacked_without_its_folder_gets_a_warning() {
    let scratch = game();
    scratch.kiln("unpack game/Data/Fish.xnb --out one").expect(0, &[]);
    scratch.kiln("pack one --out game").expect(0, &["not over game/Data/Fish.xnb", "--out game/Data"]);
}

#[test]
fn a_stored_name_cannot_lead_out_of_the_output_folder() {
    for name in ["../Fish", "/tmp/Fish", "a/../../Fish"] {
        let scratch = crate::unpacked(fish(3));
        scratch.edit("edit/a.kiln.json", "\"name\": \"a\"", &format!("\"name\": \"{name}\""));
        assert_packs_to(&scratch, "edit/a.json --out new/deep", &["deep/a.xnb"]);
    }
}
