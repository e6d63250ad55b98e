//! What is built again, what is deleted, and builds that overlap or are cut short.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, UNIX_EPOCH};

use contentkiln_pipeline::{Options, Outcome, Pipeline, Project};
use test_support::golden;

use crate::common::{Scratch, dot, png, xml};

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
    scratch.next_tick().write("bin/x/b.xnb", altered);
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
    scratch.write("obj/kiln.tmp/7/.kiln-1-0.tmp", "half").kiln("build --jobs 1").expect(0, &["2 up to date"]);
    assert_eq!(scratch.list("obj/kiln.tmp"), [""; 0]);
}

#[test]
fn an_assembly_that_changes_after_it_was_read_is_noticed_whatever_its_time() {
    let scratch = Scratch::new();
    // The larger file goes first. It has the assembly read, and fails without depending on it.
    scratch.write("a.xml", xml("GameLib.Unknown", &" ".repeat(999))).copy(golden("xml/flee.xml"), "b.xml");
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll").project("/reference:GameLib.dll\n/build:*.xml");
    backdate(&scratch, "GameLib.dll");
    let (project, mut options) = (Project::open(scratch.path("Content.mgcb")).unwrap(), Options::default());
    options.jobs = Some(1);
    let pipeline = Pipeline::default();
    let first = pipeline.build_with_progress(&project, &options, |progress| {
        if progress.name == "a.xnb" {
            scratch.write("GameLib.dll", [scratch.read("GameLib.dll"), vec![0]].concat());
            backdate(&scratch, "GameLib.dll");
        }
    });
    assert_eq!(first.count(Outcome::Built), 1);
    assert_eq!(pipeline.build(&project, &options).items[1].reason.as_deref(), Some("GameLib.dll changed"));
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

#[test]
#[cfg(unix)]
fn a_killed_build_keeps_what_it_finished() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    scratch.write("tools/ffprobe", "#!/bin/sh\nkill -9 $PPID\n").write("film.mp4", "");
    fs::set_permissions(scratch.path("tools/ffprobe"), fs::Permissions::from_mode(0o755)).unwrap();
    scratch.write("a.png", dot(1)).write("n.txt", "note");
    // One thread takes the empty film last.
    let killed = || {
        scratch.project("/build:a.png\n/copy:n.txt\n/build:film.mp4");
        let mut build = scratch.command(&["build", "--jobs", "1"]);
        assert_eq!(build.env("PATH", scratch.path("tools")).output().unwrap().status.code(), None);
    };
    killed();
    scratch.kiln("clean").expect(0, &["2 removed"]);
    killed();
    scratch.write("n.txt", "another");
    killed();
    let run = scratch.project("/build:a.png\n/copy:n.txt").kiln("build").expect(0, &["0 built, 2 up to date"]);
    assert_eq!(run.err, "");
}

#[test]
#[cfg(unix)]
fn another_file_of_the_same_size_and_times_is_not_taken_for_the_old_one() {
    let scratch = Scratch::new();
    let times = |name| {
        use std::os::unix::fs::MetadataExt;
        scratch.path(name).metadata().map(|it| (it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec())).unwrap()
    };
    for _ in 0..200 {
        _ = ["en", "fr"].map(|folder| fs::remove_dir_all(scratch.path(folder)));
        scratch.write("en/a.txt", "1").write("fr/a.txt", "2");
        if times("en/a.txt") == times("fr/a.txt") {
            break;
        }
    }
    scratch.project("/copy:en/a.txt");
    // Times that are this new are not trusted.
    std::thread::sleep(Duration::from_millis(30));
    scratch.kiln("build").expect(0, &[]);
    fs::remove_dir_all(scratch.path("en")).and_then(|()| fs::rename(scratch.path("fr"), scratch.path("en"))).unwrap();
    scratch.kiln("build").expect(0, &["1 built"]);
    assert_eq!(scratch.text("bin/en/a.txt"), "2");
}

#[test]
fn a_build_does_not_take_a_rivals_outputs_for_its_own() {
    let scratch = Scratch::new();
    (0..100).for_each(|number| _ = scratch.write(&format!("{number}.xml"), xml("int", "1")));
    let line = |platform| format!("build --platform {platform} --obj obj/{platform}");
    for (platform, letter) in [("Android", b'a'), ("iOS", b'i')].into_iter().cycle().take(6) {
        let start = |platform| {
            let line = line(platform);
            scratch.command(&line.split(' ').collect::<Vec<_>>()).arg("--rebuild").stdout(Stdio::null()).spawn()
        };
        ["Android", "iOS"].map(start).into_iter().for_each(|build| assert!(build.unwrap().wait().unwrap().success()));
        scratch.kiln(&line(platform)).expect(0, &[]);
        assert!(scratch.contents("bin").iter().all(|(_, file)| file[3] == letter));
    }
}

#[test]
#[cfg(unix)]
fn what_another_program_made_is_made_again_when_that_program_changes() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    scratch.write("film.mp4", "").project("/build:film.mp4");
    let build = |width: u32| {
        let facts = format!("width={width} height=2 r_frame_rate=30/1 duration=1");
        scratch.write("tools/ffprobe", format!("#!/bin/sh\nfor fact in {facts}; do echo $fact; done\n"));
        fs::set_permissions(scratch.path("tools/ffprobe"), fs::Permissions::from_mode(0o755)).unwrap();
        crate::common::finish(
            scratch.command(&["build", "--explain", "--cache", ".cache"]).env("PATH", scratch.path("tools")),
        )
    };
    build(2).expect(0, &["1 built"]);
    build(2).expect(0, &["1 up to date"]);
    build(4).expect(0, &["ffprobe changed", "1 built"]);
    build(2).expect(0, &["1 from the cache"]);
    crate::common::finish(scratch.command(&["build"]).env("PATH", "")).expect(0, &["1 up to date"]);
}

#[test]
fn codes_name_the_stage_and_outlast_the_record_and_the_cache() {
    use contentkiln_pipeline::{Options, Outcome, Pipeline, Project};

    let scratch = Scratch::new();
    scratch.write("red.png", png(3, 3, &[[9, 0, 0, 255]; 9])).write("dot.png", png(1, 1, &[[9, 9, 9, 255]]));
    scratch.write("a.lvl", "<Cave/>").project("/build:a.lvl\n/processor:TerrainProcessor\n/build:*.png\n/build:b.png");
    let project = Project::open(scratch.path("Content.mgcb")).unwrap();
    let mut options = Options::default();
    options.cache = Some(scratch.path(".cache"));
    for (out, outcome) in [("bin/1", Outcome::Built), ("bin/1", Outcome::Current), ("bin/2", Outcome::Cached)] {
        options.output_dir = Some(scratch.path(out));
        let report = Pipeline::default().build(&project, &options);
        let codes: Vec<_> = report.diagnostics().map(|diagnostic| diagnostic.code()).collect();
        assert_eq!(codes, ["import-failed", "process-failed", "terrain-not-grey", "not-found"]);
        assert_eq!(report.count(outcome), 1);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_reader_that_locks_an_output_as_it_appears_is_let_in() {
    let scratch = many_sprites();
    let mut build = scratch.command(&["build"]).stdout(Stdio::null()).spawn().unwrap();
    while build.try_wait().unwrap().is_none() {
        for name in scratch.list("bin") {
            let output = File::open(scratch.path(&format!("bin/{name}"))).unwrap();
            output.try_lock().unwrap();
            // Closing is not enough: a process that another test is starting shares the lock for a moment.
            output.unlock().unwrap();
        }
    }
    assert_eq!(scratch.list("bin").len(), 200);
}
