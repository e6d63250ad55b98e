//! `--cache`.

use std::process::Stdio;

use test_support::{copy_folder, golden};

use crate::common::{Scratch, dot};

#[test]
fn a_second_checkout_builds_nothing_and_gets_the_same_bytes() {
    let scratch = Scratch::new();
    for kind in ["model", "sound", "xml"] {
        for checkout in ["first", "elsewhere/second"] {
            copy_folder(&golden(kind), &scratch.path(&format!("{checkout}/{kind}")));
        }
        let first = scratch.kiln(&format!("build first/{kind} --cache cache")).expect(0, &[]);
        let second =
            scratch.kiln(&format!("build elsewhere/second/{kind} --cache cache")).expect(0, &["from the cache"]);
        assert!(second.out.starts_with("0 built"), "{}", second.out);
        assert_eq!(first.err.matches("warning").count(), second.err.matches("warning").count());
        assert!(
            scratch.contents(&format!("first/{kind}/bin")) == scratch.contents(&format!("elsewhere/second/{kind}/bin"))
        );
    }
}

#[test]
fn a_change_in_any_file_that_was_read_misses_and_changing_back_hits() {
    let scratch = Scratch::new();
    copy_folder(&golden("model"), &scratch.path(""));
    scratch.project("/build:tent.obj").kiln("build --cache cache").expect(0, &[]);
    let material = scratch.text("tent.mtl");
    scratch.write("tent.mtl", format!("{material}\nNs 7")).kiln("build --cache cache").expect(0, &["1 built"]);
    scratch.write("tent.mtl", material).kiln("build --cache cache").expect(0, &["0 built, 1 from the cache"]);
}

#[test]
fn the_two_lzx_encoders_do_not_share_results() {
    let scratch = Scratch::new();
    copy_folder(&golden("model"), &scratch.path(""));
    scratch.project("/build:tent.obj").kiln("build --cache cache --compress lzx").expect(0, &[]);
    let fast = scratch.contents("bin");
    let built = scratch.kiln("build --cache cache --compress lzx-smallest").expect(0, &[]);
    assert!(!built.out.contains("from the cache") && scratch.contents("bin") != fast, "{}", built.out);
    scratch.kiln("build --cache cache --compress lzx").expect(0, &["0 built", "from the cache"]);
    assert!(scratch.contents("bin") == fast);
}

#[test]
fn a_damaged_entry_is_built_again() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(7)).project("/build:a.png").kiln("build --cache cache").expect(0, &[]);
    let (name, mut entry) = scratch.contents("cache").remove(0);
    let red = entry.len() - 20;
    assert_eq!(entry[red], 7);
    entry[red] = 8;
    scratch.write(&format!("cache/{name}"), entry).kiln("build --cache cache --out again").expect(0, &["1 built"]);
    assert_eq!(scratch.first_pixel("again/a.xnb"), [7, 0, 0, 255]);
    scratch.kiln("build --cache cache --out third").expect(0, &["1 from the cache"]);
}

#[test]
fn concurrent_builds_share_it_and_keep_it_within_its_limit() {
    let scratch = Scratch::new();
    for red in 0..60 {
        scratch.write(&format!("art/{red}.png"), dot(red));
    }
    scratch.project("/build:art/*.png").write("cache/v1/mine.txt", "");
    let start = |out| {
        let arguments = ["build", "--cache", "cache", "--cache-limit", "4K", "--out", out, "--obj", out];
        scratch.command(&arguments).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut build in ["a", "b", "c"].map(start) {
        assert!(build.wait().unwrap().success());
    }
    assert!(scratch.contents("a/art") == scratch.contents("c/art"));
    let size: usize = scratch.contents("cache").iter().map(|(_, bytes)| bytes.len()).sum();
    assert!((1..=4096).contains(&size), "{size}");
    assert!(scratch.path("cache/v1/mine.txt").exists());
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(7)).write("cache", "a file").project("/build:a.png");
    scratch.kiln("build --cache cache").expect(0, &["warning: cannot write", "1 built"]);
}
