//! What is built again, what is deleted, and builds that overlap or are cut short.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, UNIX_EPOCH};

use crate::common::{Scratch, dot, png};

fn built_pair() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("x/b.png", dot(2)).project("/build:a.png\n/build:x/b.png");
    scratch.kiln("build --explain").expect(0, &["a.xnb: it has not been built before"]);
    scratch
}

fn many_sprites() -> Scratch {
    let scratch = Scratch::new();
    for number in 0..200_u8 {
        scratch.write(&format!("art/{number}.png"), png(16, 16, &[[number, 3, 7, 200]; 256]));
    }
    scratch.project("/processorParam:GenerateMipmaps=True\n/build:art/*.png");
    scratch
}

fn backdate(scratch: &Scratch, name: &str) {
    File::options()
        .write(true)
        .open(scratch.path(name))
        .unwrap()
        .set_modified(UNIX_EPOCH + Duration::from_secs(1000))
        .unwrap();
}

#[test]
fn contents_decide_and_times_do_not() {
    let scratch = built_pair();
    backdate(&scratch, "a.png");
    backdate(&scratch, "bin/a.xnb");
    scratch.kiln("build").expect(0, &["0 built, 2 up to date"]);
    backdate(scratch.write("a.png", dot(9)), "a.png");
    scratch.kiln("build --explain").expect(0, &["a.xnb: a.png changed", "1 built, 1 up to date"]);
    assert_eq!(scratch.first_pixel("bin/a.xnb"), [9, 0, 0, 255]);
}

#[test]
fn each_reason_is_explained() {
    let scratch = built_pair();
    let original = scratch.contents("bin");
    fs::remove_file(scratch.path("bin/a.xnb")).unwrap();
    let mut altered = scratch.read("bin/x/b.xnb");
    *altered.last_mut().unwrap() ^= 1;
    scratch.write("bin/x/b.xnb", altered);
    scratch.kiln("build --explain").expect(0, &["the output a.xnb is missing", "the output x/b.xnb was altered"]);
    assert_eq!(scratch.contents("bin"), original);

    scratch.project(
        "/processorParam:PremultiplyAlpha=True\n/build:a.png\n/processorParam:MakeSquare=True\n/build:x/b.png",
    );
    scratch.kiln("build --explain").expect(0, &["x/b.xnb: the parameters changed", "1 built"]);
    scratch.kiln("build --explain --compress lz4").expect(0, &["the target changed", "2 built"]);
    scratch.kiln("build --explain --compress lz4 --rebuild").expect(0, &["a rebuild was asked for", "2 built"]);
}

#[test]
fn only_the_outputs_of_removed_items_are_deleted() {
    let scratch = built_pair();
    scratch
        .write("bin/mine.xnb", "keep")
        .write("Other.mgcb", "/outputDir:bin\n/intermediateDir:obj\n/build:a.png;other");
    scratch.kiln("build Other.mgcb").expect(0, &[]);
    scratch.project("/build:a.png").kiln("build Content.mgcb").expect(0, &["1 removed"]);
    assert_eq!(scratch.list("bin"), ["a.xnb", "mine.xnb", "other.xnb"]);
    assert!(!scratch.path("bin/x").exists());
    scratch.kiln("clean Content.mgcb").expect(0, &["1 removed"]);
    assert_eq!(scratch.list("bin"), ["mine.xnb", "other.xnb"]);
}

#[test]
fn an_output_that_someone_replaced_is_not_deleted() {
    let scratch = built_pair();
    scratch.write("bin/a.xnb", "mine now").kiln("clean").expect(0, &["not deleted"]);
    assert_eq!(scratch.list("bin"), ["a.xnb"]);
}

#[test]
fn a_failed_item_keeps_its_old_output_and_is_tried_again() {
    let scratch = built_pair();
    scratch.write("a.png", "broken");
    for _ in 0..2 {
        scratch.kiln("build").expect(1, &["1 failed"]);
    }
    assert_eq!(scratch.first_pixel("bin/a.xnb"), [1, 0, 0, 255]);
    scratch.project("/build:x/b.png").kiln("build").expect(0, &["1 removed"]);
}

#[test]
fn a_moved_project_stays_current_and_a_damaged_record_only_costs_a_rebuild() {
    let (scratch, moved) = (built_pair(), Scratch::new());
    test_support::copy_folder(&scratch.path(""), &moved.path("deeper"));
    moved.kiln("build deeper").expect(0, &["0 built"]);
    for name in scratch.list("obj") {
        let record = scratch.read(&format!("obj/{name}"));
        scratch.write(&format!("obj/{name}"), &record[..record.len() / 2]);
    }
    scratch.kiln("build").expect(0, &["2 built"]);
}

#[test]
fn thread_count_does_not_change_the_bytes() {
    let scratch = many_sprites();
    scratch.kiln("build --jobs 1 --out one").expect(0, &["200 built"]);
    scratch.kiln("build --jobs 4 --out four").expect(0, &["200 built"]);
    assert!(scratch.contents("one") == scratch.contents("four"));
}

#[test]
fn builds_that_start_together_all_succeed() {
    let scratch = many_sprites();
    scratch.kiln("build --out alone").expect(0, &[]);
    let start = |obj| scratch.command(&["build", "--obj", obj]).stdout(Stdio::null()).spawn().unwrap();
    for mut build in ["obj", "obj", "obj/arm", "obj/x64"].map(start) {
        assert!(build.wait().unwrap().success());
    }
    assert!(scratch.contents("bin") == scratch.contents("alone"));
}

#[test]
fn a_killed_build_leaves_only_whole_files_and_the_next_one_finishes_it() {
    let scratch = many_sprites();
    scratch.kiln("build --out whole").expect(0, &[]);
    let whole = scratch.contents("whole");
    for outputs_seen in [1, 40, 120] {
        let mut build = scratch.command(&["build"]).stdout(Stdio::null()).spawn().unwrap();
        while scratch.list("bin").len() < outputs_seen && build.try_wait().unwrap().is_none() {}
        build.kill().unwrap();
        build.wait().unwrap();
        assert!(scratch.contents("bin").iter().all(|file| whole.contains(file)));
    }
    scratch.kiln("build").expect(0, &[]);
    assert!(scratch.contents("bin") == whole);
}

#[test]
fn what_a_killed_build_half_wrote_goes_with_the_next_build() {
    let scratch = built_pair();
    scratch
        .write("obj/kiln.tmp/0/.kiln-1-0.tmp", "half")
        .write("a.png", dot(9))
        .kiln("build --jobs 1")
        .expect(0, &["1 built"]);
    assert_eq!(scratch.list("obj/kiln.tmp"), [""; 0]);
}

#[test]
#[cfg(unix)]
fn a_full_disk_loses_nothing_and_the_next_build_catches_up() {
    let scratch = built_pair();
    let old = scratch.contents("bin");
    scratch.write("a.png", png(64, 64, &[[5, 0, 0, 255]; 4096]));
    scratch.kiln_with_little_room("build").expect(1, &["cannot write bin/a.xnb"]);
    assert_eq!((scratch.contents("bin"), scratch.list("obj/kiln.tmp").len()), (old, 0));
    scratch.kiln("build").expect(0, &["1 built, 1 up to date"]);
    assert_eq!(scratch.first_pixel("bin/a.xnb"), [5, 0, 0, 255]);
}
