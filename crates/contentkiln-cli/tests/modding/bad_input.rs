//! Damaged files, and edits that must not be lost.

use test_support::{case, read};

use crate::common::{Scratch, dot};
use crate::{repacked, unpacked, unpacked_asset};

#[test]
fn each_bad_file_is_named_with_its_offset_and_the_rest_go_on() {
    let scratch = Scratch::new();
    let good = read(case("mips.xnb"));
    let mut huge = good.clone();
    let last_level = huge.len() - 8;
    huge[last_level..last_level + 4].copy_from_slice(&i32::MAX.to_le_bytes());
    scratch
        .write("in/good.xnb", &good)
        .write("in/cut.xnb", &good[..40])
        .write("in/huge.xnb", huge)
        .write("in/empty.xnb", "");
    scratch.copy(case("gzip-wrapped.xnb"), "in/wrapped.xnb").kiln("unpack in --out edit").expect(
        1,
        &[
            "in/cut.xnb: byte 6: the header says",
            &format!("in/huge.xnb: byte {}: ", last_level + 4),
            "in/empty.xnb: byte 0: the file is empty",
            "in/wrapped.xnb: byte 0: this is gzip",
            "1 unpacked, 4 failed",
        ],
    );
    assert_eq!(scratch.list("edit"), ["good.kiln.json", "good.mip1.png", "good.png"]);
    scratch.kiln("info in/cut.xnb in/good.xnb in/absent.xnb").expect(1, &["levels: 2", "absent.xnb"]);
}

#[test]
fn unpacking_again_keeps_an_edit_unless_forced() {
    let scratch = unpacked(read(case("mips.xnb")));
    scratch.copy(case("alpha.xnb"), "a.xnb").kiln("unpack a.xnb --out edit").expect(0, &[]);
    scratch.write("edit/a.png", dot(1)).kiln("unpack a.xnb --out edit").expect(1, &["has changes", "--force"]);
    assert_eq!(scratch.read("edit/a.png"), dot(1));
    scratch.kiln("unpack a.xnb --out edit --force").expect(0, &[]);
    assert_ne!(scratch.read("edit/a.png"), dot(1));
}

#[test]
fn two_files_with_one_output_name_are_refused() {
    let scratch = Scratch::new();
    scratch.copy(case("mips.xnb"), "x/a.xnb").copy(case("alpha.xnb"), "y/a.xnb");
    scratch.kiln("unpack x/a.xnb y/a.xnb --out edit").expect(1, &["is also made from", "1 unpacked, 1 failed"]);
}

#[test]
fn a_missing_picture_or_a_later_format_is_named() {
    let scratch = unpacked(read(case("mips.xnb")));
    std::fs::remove_file(scratch.path("edit/a.png")).unwrap();
    scratch.kiln("pack edit --out new").expect(1, &["edit/a.png is missing"]);
    scratch.edit("edit/a.kiln.json", "\"format_version\": 2", "\"format_version\": 99");
    scratch.kiln("pack edit --out new").expect(1, &["format 99", "a newer kiln"]);
}

#[test]
fn unpacking_to_another_form_leaves_no_file_whose_edits_would_be_lost() {
    let scratch = unpacked_asset(&vec![1, 2]);
    scratch.kiln("unpack a.xnb --out edit --format xml").expect(0, &[]);
    assert_eq!(scratch.list("edit"), ["a.kiln.json", "a.xml"]);
    scratch.edit("edit/a.xml", "1 2", "1 3").kiln("unpack a.xnb --out edit").expect(1, &["a.xml has changes"]);
    assert_eq!(repacked::<Vec<i32>>(&scratch), [1, 3]);
}

#[test]
fn an_edit_that_was_saved_in_another_format_is_not_passed_over() {
    let scratch = unpacked(read(case("mips.xnb")));
    assert_eq!(scratch.write("edit/a.png", dot(1)).kiln("pack edit --out new").expect(0, &[]).err, "");
    scratch.write("edit/a.bmp", "BM");
    for input in ["edit", "edit/a.bmp"] {
        scratch.kiln(&format!("pack {input} --out new")).expect(0, &["edit/a.bmp: this is not packed", ".png file"]);
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_or_a_killed_run_leaves_nothing_half_written() {
    let scratch = Scratch::new();
    let noise: Vec<_> =
        (0..128 * 128_u32).map(|number| number.wrapping_mul(number).wrapping_mul(0x9E37_79B1).to_le_bytes()).collect();
    scratch.write("in/a.png", crate::common::dot(1)).kiln("pack in --out game").expect(0, &[]);
    scratch.kiln("unpack game --out edit").expect(0, &[]);
    let (game, edit) = (scratch.contents("game"), scratch.contents("edit"));

    scratch.write("in/a.png", crate::common::png(128, 128, &noise));
    scratch.kiln_with_little_room("pack in --out game").expect(1, &["cannot write game/a.xnb"]);
    assert_eq!(scratch.contents("game"), game);
    scratch.kiln("pack in --out game").expect(0, &[]);
    scratch.kiln_with_little_room("unpack game --out edit").expect(1, &["cannot write edit/a.png"]);
    assert_eq!(scratch.contents("edit"), edit);

    scratch.write("edit/.kiln-1-0.tmp", "half").kiln("unpack game --out edit").expect(0, &[]);
    assert_eq!(scratch.list("edit").len(), edit.len());
}
