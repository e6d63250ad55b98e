//! `kiln watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::common::{Scratch, dot, xml};

pub(crate) struct Watching {
    process: Child,
    lines: Receiver<String>,
}

impl Watching {
    pub(crate) fn start(scratch: &Scratch, arguments: &[&str]) -> Self {
        Self::of(scratch.command(&[&["watch"], arguments].concat()))
    }

    pub(crate) fn of(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let watching = Self { process, lines };
        watching.until("watching");
        watching
    }

    #[track_caller]
    pub(crate) fn until(&self, text: &str) {
        while !self.lines.recv_timeout(Duration::from_secs(60)).expect(text).contains(text) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// Saves as editors do: into another file, which then takes the first one's place.
pub(crate) fn save(scratch: &Scratch, name: &str, contents: impl AsRef<[u8]>) {
    fs::rename(scratch.write("saving.tmp", contents).path("saving.tmp"), scratch.path(name)).unwrap();
}

#[test]
fn a_save_replaces_only_its_own_output_and_does_so_at_once() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("b.png", dot(2)).project("/build:*.png");
    let watching = Watching::start(&scratch, &["."]);
    let changed = |name| scratch.path(name).metadata().unwrap().modified().unwrap();
    let (other, old_bytes, held_open) =
        (changed("bin/b.xnb"), scratch.read("bin/a.xnb"), fs::File::open(scratch.path("bin/a.xnb")));
    save(&scratch, "a.png", dot(9));
    watching.until("1 built, 1 up to date");
    assert_eq!((scratch.first_pixel("bin/a.xnb"), changed("bin/b.xnb")), ([9, 0, 0, 255], other));
    // A reader that had the file open still sees the whole of the old one.
    let seen: Vec<u8> = std::io::Read::bytes(BufReader::new(held_open.unwrap())).map(Result::unwrap).collect();
    assert_eq!(seen, old_bytes);
}

#[test]
fn follows_a_project_on_mgcbs_command_line() {
    let scratch = Scratch::new();
    scratch.write("game/a.png", dot(1)).write("game/b.png", dot(2)).write("game/C.mgcb", "/build:a.png");
    let arguments = ["/define:Extra", "/@:game/C.mgcb", "/outputDir:../out", "/workingDir:game", "--watch"];
    let watching = Watching::of(scratch.command(&arguments));
    save(&scratch, "game/C.mgcb", "/build:a.png\n$if Extra\n/build:b.png\n$endif");
    watching.until("1 built, 1 up to date");
    let without_watch = scratch.command(&["/@:game/C.mgcb", "--attached"]).output().unwrap();
    assert_eq!(without_watch.status.code(), Some(2));
}

#[test]
fn an_attached_watch_reports_every_build_and_ends_with_its_input() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).project("/build:a.png");
    let mut command = scratch.command(&["watch", "--attached"]);
    command.stdin(Stdio::piped());
    let mut watching = Watching::of(command);
    // The first build is repeated once its folders are watched, so one report proves nothing.
    for _ in 0..5 {
        save(&scratch, "notes.txt", "no item reads this");
        watching.until("0 built, 1 up to date");
    }
    drop(watching.process.stdin.take());
    assert!(watching.process.wait().unwrap().success());
}

#[test]
fn follows_new_files_project_edits_and_outside_files_and_outlives_errors() {
    let scratch = Scratch::new();
    scratch.write("game/a.png", dot(1)).write("art/far.png", dot(1));
    scratch.write("game/Content.mgcb", "/outputDir:bin\n/build:**/*.png");
    let watching = Watching::start(&scratch, &["game"]);

    scratch.write("game/new/b.png", dot(2));
    watching.until("1 built, 1 up to date");
    save(&scratch, "game/a.png", "broken");
    watching.until("1 failed");
    save(&scratch, "game/Content.mgcb", "/outputDir:bin\n/build:../art/far.png;far");
    watching.until("1 built, 2 removed");
    save(&scratch, "art/far.png", dot(5));
    watching.until("1 built in");
    assert_eq!(scratch.first_pixel("game/bin/far.xnb"), [5, 0, 0, 255]);
}

#[test]
fn follows_an_outside_folder_that_is_deleted_and_made_again() {
    let scratch = Scratch::new();
    scratch.write("art/far.png", dot(1)).write("game/Content.mgcb", "/outputDir:bin\n/build:../art/far.png;far");
    let watching = Watching::start(&scratch, &["game"]);
    fs::remove_dir_all(scratch.path("art")).unwrap();
    watching.until("1 failed");
    fs::create_dir(scratch.path("art")).unwrap();
    for red in [2, 3] {
        save(&scratch, "art/far.png", dot(red));
        watching.until("1 built in");
        assert_eq!(scratch.first_pixel("game/bin/far.xnb"), [red, 0, 0, 255]);
    }
}

#[test]
fn waits_for_a_project_that_is_broken_from_the_start() {
    let scratch = Scratch::new();
    scratch.write("a.png", dot(1)).write("C.contentproj", "<Project>");
    let watching = Watching::start(&scratch, &["."]);
    save(&scratch, "C.contentproj", "<Project><ItemGroup><Compile Include='a.png'/></ItemGroup></Project>");
    watching.until("1 built");
}

#[test]
fn makes_deleted_outputs_again() {
    for (project, bin) in [("/outputDir:bin", "game/bin"), ("/outputDir:../out", "out")] {
        let scratch = Scratch::new();
        scratch.write("game/x/a.png", dot(1)).write("game/C.mgcb", format!("{project}\n/build:x/a.png"));
        let watching = Watching::start(&scratch, &["game"]);
        fs::remove_file(scratch.path(&format!("{bin}/x/a.xnb"))).unwrap();
        watching.until("1 built");
        fs::rename(scratch.path(bin), scratch.path("away")).unwrap();
        watching.until("1 built");
        assert_eq!(scratch.list(bin), ["x/a.xnb"]);
    }
}

#[test]
fn follows_a_project_folder_that_is_replaced() {
    let scratch = Scratch::new();
    let project = "/outputDir:../out\n/intermediateDir:../obj\n/build:*.png";
    scratch.write("game/a.png", dot(1)).write("game/C.mgcb", project);
    let watching = Watching::start(&scratch, &["game"]);
    scratch.write("new/a.png", dot(2)).write("new/C.mgcb", project);
    fs::rename(scratch.path("game"), scratch.path("old")).unwrap();
    fs::rename(scratch.path("new"), scratch.path("game")).unwrap();
    watching.until("1 built");
    save(&scratch, "game/b.png", dot(3));
    watching.until("1 built, 1 up to date");
    assert_eq!(scratch.first_pixel("out/a.xnb"), [2, 0, 0, 255]);
}

#[test]
fn awaits_missing_inputs_outside_the_project() {
    let scratch = Scratch::new();
    let level = r#"<Level width="1" height="1"><Textures><TextureResource name="t" filename="../art/t.png"/></Textures></Level>"#;
    scratch.write("game/a.lvl", level).write("game/n.xml", xml("GameLib.Defaults", ""));
    let lines = "/reference:../lib/net/GameLib.dll\n/build:n.xml\n/build:a.lvl\n/copy:../maps/**/*.txt;maps";
    scratch.write("game/C.mgcb", format!("/outputDir:bin\n{lines}"));
    let watching = Watching::start(&scratch, &["game"]);
    scratch.copy(test_support::golden("xml/GameLib.dll"), "lib/net/GameLib.dll");
    watching.until("1 built, 1 up to date");
    scratch.write("art/t.png", dot(1));
    watching.until("2 built, 1 up to date");
    scratch.write("maps/deep/one.txt", "1");
    watching.until("1 built, 3 up to date");
}

#[test]
#[cfg(unix)]
fn follows_links_to_files_and_to_folders() {
    use std::os::unix::fs::symlink;

    let scratch = Scratch::new();
    scratch
        .write("far/a.png", dot(1))
        .write("pack/b.png", dot(1))
        .write("game/C.mgcb", "/outputDir:bin\n/build:**/*.png");
    fs::create_dir(scratch.path("near")).unwrap();
    symlink("../far/a.png", scratch.path("near/a.png")).unwrap();
    symlink("../near/a.png", scratch.path("game/a.png")).unwrap();
    let watching = Watching::start(&scratch, &["game"]);
    save(&scratch, "far/a.png", dot(2));
    watching.until("1 built in");
    symlink("../pack", scratch.path("game/pack")).unwrap();
    watching.until("1 built, 1 up to date");
    save(&scratch, "pack/c.png", dot(3));
    watching.until("1 built, 2 up to date");
    assert_eq!(scratch.first_pixel("game/bin/a.xnb"), [2, 0, 0, 255]);
}

#[test]
#[cfg(unix)]
fn follows_a_link_to_a_folder_that_is_missing_or_is_pointed_elsewhere() {
    use std::os::unix::fs::symlink;

    let scratch = Scratch::new();
    scratch.write("far/one/a.png", dot(1)).write("far/two/a.png", dot(2));
    scratch.write("game/C.mgcb", "/outputDir:bin\n/build:art/a.png");
    symlink("../far/current", scratch.path("game/art")).unwrap();
    let watching = Watching::start(&scratch, &["game"]);
    for (folder, red) in [("one", 1), ("two", 2)] {
        symlink(folder, scratch.path("far/next")).unwrap();
        fs::rename(scratch.path("far/next"), scratch.path("far/current")).unwrap();
        watching.until("1 built in");
        assert_eq!(scratch.first_pixel("game/bin/art/a.xnb"), [red, 0, 0, 255]);
    }
}
