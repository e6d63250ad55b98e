//! A build replaces and deletes only what builds wrote, and never reads that as a source.

use std::fs;

use test_support::{case, copy_folder, golden};

use crate::common::{Scratch, dot, xml};

fn song_project(lines: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(golden("sound/pcm16_mono.wav"), "music.wav");
    scratch.project(&format!("/processor:SongProcessor\n/build:music.wav\n{lines}"));
    scratch
}

fn set_aside(scratch: &Scratch) -> Vec<Vec<u8>> {
    scratch.contents("obj/kiln.replaced").into_iter().map(|(_, bytes)| bytes).collect()
}

#[test]
fn a_song_leaves_someone_elses_music_alone() {
    for (out, music) in [(".", "music.ogg"), ("game", "game/music.ogg")] {
        let scratch = song_project("");
        scratch.write(music, "the composer's mix");
        scratch.kiln(&format!("build --out {out}")).expect(1, &[&format!("would overwrite {music}")]);
        scratch.kiln(&format!("clean --out {out}")).expect(0, &["0 removed"]);
        assert_eq!(scratch.text(music), "the composer's mix");
    }
}

#[test]
fn music_that_was_a_songs_source_is_not_taken_for_its_output() {
    let scratch = song_project("");
    scratch.kiln("build --out first").expect(0, &[]);
    scratch.copy(scratch.path("first/music.ogg"), "music.ogg").project("/build:music.ogg");
    scratch.kiln("build --out .").expect(0, &[]);
    scratch.project("/processor:SongProcessor\n/processorParam:Quality=Low\n/build:music.wav");
    scratch.kiln("build --out .").expect(1, &["would overwrite music.ogg"]);
    assert_eq!(scratch.read("music.ogg"), scratch.read("first/music.ogg"));
}

#[test]
fn a_copy_leaves_a_file_among_the_sources_alone() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "new").write("b.txt", "mine").project("/copy:a.txt;b.txt");
    scratch.kiln("build --out .").expect(1, &["would overwrite b.txt"]);
    assert_eq!(scratch.text("b.txt"), "mine");
}

#[test]
fn the_outputs_of_another_builder_are_replaced_and_what_may_be_someones_work_is_kept() {
    let scratch = song_project("/copy:n.txt\n/processor:\n/build:a.png");
    scratch.write("a.png", dot(1)).write("n.txt", "new");
    scratch.copy(case("custom.xnb"), "bin/a.xnb").copy(case("custom.xnb"), "bin/music.xnb");
    scratch.write("bin/music.ogg", "MGCB's").write("bin/n.txt", "old");
    let run = scratch.kiln("build").expect(0, &["3 built", "bin/n.txt", "it is kept as obj/kiln.replaced/"]);
    assert_eq!(run.err.matches("it is kept as").count(), 1);
    assert_eq!((scratch.first_pixel("bin/a.xnb"), scratch.text("bin/n.txt")), ([1, 0, 0, 255], "new".to_owned()));
    assert!(scratch.read("bin/music.ogg").starts_with(b"OggS"));

    scratch.write("bin/n.txt", "edited").kiln("build").expect(0, &["it is kept as"]);
    scratch.kiln("clean").expect(0, &["4 removed"]);
    let mut kept = set_aside(&scratch);
    kept.sort();
    assert_eq!(kept, [&b"edited"[..], b"old"]);
}

#[test]
fn after_the_record_is_deleted_a_build_owns_its_outputs_again() {
    let scratch = song_project("/copy:n.txt");
    scratch.write("n.txt", "1").kiln("build").expect(0, &[]);
    let modified = || scratch.path("bin/n.txt").metadata().unwrap().modified().unwrap();
    let before = modified();
    fs::remove_dir_all(scratch.path("obj")).unwrap();
    assert_eq!((scratch.kiln("build").expect(0, &["2 built"]).err.as_str(), modified()), ("", before));
    fs::remove_file(scratch.path("n.txt")).unwrap();
    scratch.project("").kiln("build").expect(0, &["3 removed"]);
}

#[test]
fn a_record_of_the_first_format_still_says_which_outputs_are_ours() {
    let scratch = Scratch::new();
    copy_folder(&case("record-1"), &scratch.path(""));
    scratch.write("note.txt", "second").project("/build:one.xml\n/copy:note.txt");
    let run = scratch.kiln("build --explain");
    let run = run.expect(0, &["one.xnb: another version of kiln built it", "2 built, 3 removed"]);
    assert_eq!((run.err.as_str(), scratch.list("bin")), ("", vec!["note.txt".to_owned(), "one.xnb".to_owned()]));
    assert_eq!(scratch.text("bin/note.txt"), "second");
}

#[test]
fn a_source_that_is_moved_over_its_copy_is_not_deleted() {
    let by_renaming = |from, to| fs::rename(from, to).unwrap();
    let by_copying = |from, to| fs::copy(&from, to).and_then(|_| fs::remove_file(from)).unwrap();
    for relocate in [by_renaming, by_copying] {
        let scratch = Scratch::new();
        scratch.write("n.txt", "only copy").project("/copy:n.txt").kiln("build").expect(0, &[]);
        scratch.next_tick();
        relocate(scratch.path("n.txt"), scratch.path("bin/n.txt"));
        scratch.kiln("build").expect(1, &["n.txt not found"]);
        scratch.project("").kiln("build").expect(0, &["not deleted"]);
        assert_eq!(scratch.text("bin/n.txt"), "only copy");
    }
}

#[test]
fn the_outputs_of_a_copied_project_are_still_its_own() {
    let (scratch, copied) = (Scratch::new(), Scratch::new());
    scratch.write("a.png", dot(1)).write("n.txt", "1").project("/build:a.png\n/copy:n.txt");
    scratch.kiln("build").expect(0, &[]);
    copy_folder(&scratch.path(""), &copied.path(""));
    copied.kiln("clean").expect(0, &["2 removed"]);
}

#[test]
fn an_item_may_move_to_another_project_with_the_same_output_folder() {
    for objs in [["obj", "obj"], ["obj/a", "obj/b"]] {
        let scratch = Scratch::new();
        scratch.write("moved.xml", xml("int", "3"));
        let build = |project: usize, lines: &str| {
            let file = format!("{project}.mgcb");
            scratch.write(&file, format!("/outputDir:bin\n/intermediateDir:{}\n{lines}", objs[project]));
            scratch.run(&["build", &file]).expect(0, &[]);
        };
        build(1, "/build:moved.xml");
        build(0, "/build:moved.xml");
        build(1, "");
        assert_eq!(scratch.list("bin"), ["moved.xnb"]);
        build(0, "");
        assert_eq!(scratch.list("bin"), [""; 0]);
    }
}

#[test]
fn an_output_may_turn_from_a_file_into_a_folder_and_back() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "1");
    for name in ["x", "x/y/z", "x"] {
        scratch.project(&format!("/copy:a.txt;{name}")).kiln("build").expect(0, &[]);
        assert_eq!(scratch.list("bin"), [name]);
    }
}

#[test]
fn no_wildcard_matches_the_outputs_of_any_build() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "1").write("C.mgcb", "/outputDir:out/$(Platform)\n/copy:**/*");
    let builds = ["--platform DesktopGL", "--platform Android", "--out one", "--out two --obj work", "--out ."];
    for options in builds.iter().cycle().take(10) {
        let run = scratch.kiln(&format!("build C.mgcb {options} --message-format json")).expect(0, &[]);
        assert_eq!(run.out.matches(r#""kind":"item""#).count(), 2, "{options}: {}", run.out);
    }
    fs::remove_dir_all(scratch.path("obj")).and_then(|()| fs::remove_dir_all(scratch.path("one"))).unwrap();
    scratch.kiln("build C.mgcb --platform iOS").expect(0, &["2 built in"]);
}

#[test]
fn outputs_among_the_sources_do_not_multiply() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "1").write("C.mgcb", "/copy:**/*.txt;copies");
    (0..3).for_each(|_| _ = scratch.kiln("build").expect(0, &[]));
    assert_eq!(scratch.list("copies"), ["a.txt"]);
}

#[cfg(unix)]
mod unix {
    use std::io::Read;
    use std::os::unix::fs::FileTypeExt;
    use std::process::Command;

    use super::*;

    fn pipe(scratch: &Scratch, name: &str) {
        assert!(Command::new("mkfifo").arg(scratch.path(name)).status().unwrap().success());
    }

    fn is_pipe(scratch: &Scratch, name: &str) -> bool {
        scratch.path(name).metadata().unwrap().file_type().is_fifo()
    }

    #[test]
    fn neither_a_build_nor_a_pack_replaces_a_pipe() {
        let scratch = Scratch::new();
        scratch.write("a.png", dot(1)).write("bin/keep", "").project("/build:a.png");
        pipe(&scratch, "bin/a.xnb");
        scratch.kiln("build").expect(1, &["a pipe or a device"]);
        scratch.kiln("pack a.png --out bin").expect(1, &["a pipe or a device"]);
        assert!(is_pipe(&scratch, "bin/a.xnb"));
    }

    #[test]
    fn a_vehicle_is_written_into_a_pipe() {
        let scratch = Scratch::new();
        scratch.write("a.truck", "Cart\nnodes\n0,0,0,0\nend\n");
        pipe(&scratch, "pipe");
        let mut end = fs::File::options().read(true).write(true).open(scratch.path("pipe")).unwrap();
        scratch.kiln("rig fmt a.truck --out pipe").expect(0, &[]);
        assert!(is_pipe(&scratch, "pipe"));
        let mut start = [0; 5];
        end.read_exact(&mut start).unwrap();
        assert_eq!(&start, b"Cart\n");
    }

    /// Permissions do not hold root back, but nobody can follow a link that leads to itself.
    #[test]
    fn what_cannot_be_deleted_is_remembered() {
        for first in ["clean", "build"] {
            let scratch = Scratch::new();
            scratch.write("x/a.png", dot(1)).project("/build:x/a.png").kiln("build").expect(0, &[]);
            fs::rename(scratch.path("bin/x"), scratch.path("away")).unwrap();
            std::os::unix::fs::symlink("x", scratch.path("bin/x")).unwrap();
            scratch.project("").kiln(first).expect(1, &["cannot delete bin/x/a.xnb"]);
            fs::remove_file(scratch.path("bin/x")).unwrap();
            fs::rename(scratch.path("away"), scratch.path("bin/x")).unwrap();
            scratch.kiln(first).expect(0, &["1 removed"]);
        }
    }
}

#[test]
fn music_that_was_put_in_place_of_a_songs_is_kept() {
    let scratch = song_project("");
    scratch.kiln("build").expect(0, &[]);
    scratch.write("bin/music.ogg", "the composer's mix").kiln("build").expect(0, &["[output-replaced-file]"]);
    assert_eq!(set_aside(&scratch), [b"the composer's mix"]);
}

#[test]
fn a_source_that_stands_in_for_converted_music_is_warned_of() {
    let scratch = Scratch::new();
    scratch.copy(golden("sound/pcm16_mono.wav"), "music.ogg");
    for (copy, out) in [("", "."), ("/copy:music.ogg", "bin")] {
        scratch.project(&format!("/processor:SongProcessor\n/build:music.ogg\n{copy}"));
        scratch.kiln(&format!("build --out {out}")).expect(0, &["gets music.ogg as it is"]);
    }
}
