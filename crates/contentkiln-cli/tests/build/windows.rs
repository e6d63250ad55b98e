//! What differs on Windows: letter case, files that another program holds, and the shell.

use std::fs::{self, File};

use crate::common::{Scratch, dot};

#[test]
fn a_change_that_keeps_the_size_and_the_time_is_seen() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "one").project("/copy:a.txt");
    // A file that was written a moment ago is never trusted by its times.
    std::thread::sleep(std::time::Duration::from_millis(50));
    scratch.kiln("build").expect(0, &["1 built"]);
    let time = scratch.path("a.txt").metadata().unwrap().modified().unwrap();
    File::options().write(true).open(scratch.write("a.txt", "two").path("a.txt")).unwrap().set_modified(time).unwrap();
    scratch.kiln("build").expect(0, &["1 built"]);
    assert_eq!(scratch.text("bin/a.txt"), "two");
}

#[test]
fn a_source_whose_name_only_changes_case_keeps_an_output() {
    let scratch = Scratch::new();
    scratch.write("écran.png", dot(1)).project("/build:*.png").kiln("build").expect(0, &[]);
    fs::rename(scratch.path("écran.png"), scratch.path("moved")).unwrap();
    fs::rename(scratch.path("moved"), scratch.path("Écran.png")).unwrap();
    scratch.kiln("build").expect(0, &["1 built"]);
    assert_eq!((scratch.list("bin").len(), scratch.first_pixel("bin/Écran.xnb")), (1, [1, 0, 0, 255]));
}

#[test]
fn wildcards_pass_over_the_files_of_explorer() {
    let scratch = Scratch::new();
    scratch.write("art/a.png", dot(1)).write("art/Thumbs.db", "x").write("art/Desktop.ini", "x");
    scratch.project("/build:art/*").kiln("build").expect(0, &["1 built in"]);
}

#[test]
fn commands_expand_wildcards_themselves() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("b.png", dot(2)).write("deep/c.png", dot(3)).kiln("build").expect(0, &[]);
    let run = scratch.kiln(r"info bin\*.XNB").expect(0, &["bin/a.xnb", "bin/b.xnb"]);
    assert!(!run.out.contains("c.xnb"), "{}", run.out);
    scratch.kiln("unpack bin/**/?.xnb --out edit").expect(0, &["3 unpacked"]);
    scratch.kiln("pack *.png --out packed").expect(0, &["2 packed"]);
    scratch.kiln("info bin/*.none").expect(1, &["bin/*.none"]);
}

#[test]
fn a_question_mark_asks_for_help() {
    Scratch::new().kiln("/?").expect(0, &["Usage: kiln"]);
}

#[cfg(windows)]
mod only {
    use std::os::windows::fs::OpenOptionsExt;
    use std::os::windows::process::CommandExt;
    use std::time::Duration;

    use super::*;
    use crate::common::finish;
    use crate::watch::Watching;

    /// Opens a file as a virus scanner may, so that nobody else can.
    fn hold(scratch: &Scratch, name: &str) -> File {
        File::options().read(true).write(true).share_mode(0).open(scratch.path(name)).unwrap()
    }

    #[test]
    fn an_output_folder_in_another_case_is_not_searched_for_sources() {
        let scratch = Scratch::new();
        scratch.write("a.png", dot(1)).write("Out/old.png", dot(1)).write("Bin/old.png", dot(1));
        scratch.write("C.mgcb", "/outputDir:out\n/copy:**/*.png");
        scratch.kiln("build").expect(0, &["1 built in"]);
        scratch.kiln("build").expect(0, &["0 built, 1 up to date"]);
    }

    #[test]
    fn paths_in_another_case_have_the_same_record() {
        let scratch = Scratch::new();
        scratch.write("a.png", dot(1)).project("/build:a.png");
        let [project, out] = ["Content.mgcb", "Out"].map(|name| scratch.path(name).display().to_string());
        scratch.run(&["build", &project, "--out", &out]).expect(0, &["1 built"]);
        let [project, out] = [project.to_lowercase(), out.to_uppercase()];
        scratch.run(&[&format!("/@:{project}"), &format!("/outputDir:{out}")]).expect(0, &["1 up to date"]);
        scratch.run(&["clean", &project, "--out", &out]).expect(0, &["1 removed"]);
    }

    #[test]
    fn a_source_or_an_output_that_is_held_for_a_moment_is_waited_for() {
        for (name, items) in [("a.png", "/build:a.png"), ("bin/a.xnb", "/build:a.png"), ("bin/a.xnb", "/build:b.png")] {
            let scratch = Scratch::new();
            scratch.write("a.png", dot(1)).write("b.png", dot(1)).project("/build:a.png").kiln("build").expect(0, &[]);
            let held = hold(scratch.write("a.png", dot(2)).project(items), name);
            let mut build = scratch.command(&["build", "--quiet"]).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(700));
            drop(held);
            assert!(build.wait().unwrap().success(), "{name}");
            assert_eq!(scratch.list("bin").len(), 1);
        }
    }

    #[test]
    fn watching_tries_again_until_a_held_file_is_let_go() {
        let scratch = Scratch::new();
        scratch.write("a.png", dot(1)).project("/build:a.png");
        let watching = Watching::start(&scratch, &["."]);
        let held = File::options().read(true).share_mode(1).open(scratch.path("bin/a.xnb")).unwrap();
        scratch.write("a.png", dot(2));
        watching.until("1 failed");
        drop(held);
        watching.until("1 built");
        assert_eq!(scratch.first_pixel("bin/a.xnb"), [2, 0, 0, 255]);
    }

    #[test]
    fn a_quoted_folder_that_ends_in_a_backslash_works_or_is_explained() {
        let scratch = Scratch::new();
        scratch.write("my art/a.png", dot(1));
        finish(scratch.command(&["build"]).raw_arg(r#""my art\""#)).expect(0, &["1 built"]);
        finish(scratch.command(&["build"]).raw_arg(r#""my art\" --out x"#)).expect(2, &["leave out the backslash"]);
    }

    #[test]
    fn a_batch_file_may_stand_for_mgcb() {
        let scratch = Scratch::new();
        scratch.write("own.cmd", "@echo ran> ran.txt\r\n").write("a.oel", "").project("/build:a.oel");
        scratch.kiln("build --fallback-mgcb own").expect(1, &["MGCB did not build it"]);
        assert_eq!(scratch.text("ran.txt").trim(), "ran");
    }
}
