//! The example does what `docs/extending.md` says, with the code that it shows.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use contentkiln::xnb;
use custom_pipeline::{Dialog, Shop, Ware};
use tempfile::TempDir;
use test_support::{copy_folder, files_under, read, repository, write};

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&repository("examples/custom-pipeline/content"), folder.path());
    folder
}

/// Runs the builder, expects an exit status, and gives what it says.
fn run(folder: &TempDir, arguments: &str, status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_custom-pipeline"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said + &String::from_utf8_lossy(&output.stdout)
}

/// The builder's `view` command, which ends with the test.
struct Viewer {
    process: Child,
    address: String,
}

impl Viewer {
    fn start(folder: &TempDir) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_custom-pipeline"));
        let process = command.arg("view").current_dir(folder).stdout(Stdio::piped()).spawn().unwrap();
        let mut viewer = Self { process, address: String::new() };
        let url = BufReader::new(viewer.process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        viewer.address = url.trim_start_matches("http://").trim_end_matches('/').to_owned();
        viewer
    }

    fn get(&self, target: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn text(path: impl AsRef<Path>) -> String {
    String::from_utf8(read(path)).unwrap()
}

#[test]
fn its_types_are_built_unpacked_edited_and_packed() {
    let folder = project();
    let path = |name: &str| folder.path().join(name);
    run(&folder, "build", 0);
    let shop: Shop = xnb::from_bytes(&read(path("bin/forge.xnb"))).unwrap();
    assert_eq!(shop.wares, [Ware { name: "Sword".into(), price: 120 }, Ware { name: "Nail".into(), price: 10 }]);
    let dialog: Dialog = xnb::from_bytes(&read(path("bin/greeting.xnb"))).unwrap();
    let lines: Vec<_> = dialog.lines.iter().map(|line| (line.portrait.name(), line.seconds)).collect();
    assert_eq!(lines, [("smith_0", 2.0), ("smith_0", 1.5)]);
    assert_eq!(files_under(&path("bin"), ".xnb").len(), 3);

    run(&folder, "unpack bin --out unpacked", 0);
    write(path("unpacked/forge.json"), text(path("unpacked/forge.json")).replace("120", "95"));
    run(&folder, "pack unpacked --out packed", 0);
    assert_eq!(xnb::from_bytes::<Shop>(&read(path("packed/forge.xnb"))).unwrap().wares[0].price, 95);
    assert_eq!(read(path("packed/greeting.xnb")), read(path("bin/greeting.xnb")));
}

#[test]
fn its_kind_has_facts_and_a_form_to_edit() {
    let folder = project();
    let path = |name: &str| folder.path().join(name);
    run(&folder, "build", 0);
    let said = run(&folder, "info bin/greeting.xnb --json", 0);
    assert!(said.contains(r#""lines":2,"seconds":3.5},"references":["smith_0"]"#), "{said}");

    run(&folder, "unpack bin --out unpacked", 0);
    assert_eq!(text(path("unpacked/greeting.tsv")), "smith_0\t2\tBack again so soon?\nsmith_0\t1.5\tMind the anvil.\n");
    write(path("unpacked/greeting.tsv"), "\u{FEFF}smith_0\t4\tSchon zurück?\r\n");
    run(&folder, "pack unpacked --out packed", 0);
    let Dialog { lines } = xnb::from_bytes(&read(path("packed/greeting.xnb"))).unwrap();
    assert_eq!((lines.len(), lines[0].text.as_str(), lines[0].seconds), (1, "Schon zurück?", 4.0));

    write(path("unpacked/greeting.tsv"), "smith_0\t4\tHello.\nGoodbye.\n");
    let said = run(&folder, "pack unpacked --out packed --message-format msbuild", 1);
    assert!(said.contains("greeting.tsv(2,1): error: expected a portrait"), "{said}");
}

#[test]
fn its_kind_has_a_view() {
    let folder = project();
    let (viewer, start) = (Viewer::start(&folder), Instant::now());
    while !viewer.get("/api/catalog").contains(r#""kind":"dialog","shape":"scene","caption":"3.5 s""#) {
        assert!(start.elapsed() < Duration::from_secs(120), "{}", viewer.get("/api/catalog"));
        std::thread::sleep(Duration::from_millis(50));
    }
    let scene = viewer.get("/api/preview?name=greeting.xnb");
    assert!(scene.contains(r#""texture":"smith_0","area":[8.0,64.0,48.0,48.0]"#), "{scene}");
    assert!(scene.contains(r#""text":"Mind the anvil.""#), "{scene}");
}

#[test]
fn mistakes_are_reported_at_their_line_and_fail_only_their_item() {
    let folder = project();
    let path = |name: &str| folder.path().join(name);
    write(path("greeting.dialog"), "smith: Hello.\nGoodbye.\n");
    let said = run(&folder, "build --message-format msbuild", 1);
    assert!(said.contains("greeting.dialog(2,1): error: expected `speaker: words`"), "{said}");
    assert!(path("bin/forge.xnb").exists());

    write(path("greeting.dialog"), "smith: Hello.\n");
    write(path("Content.mgcb"), text(path("Content.mgcb")).replace("=120", "=fast"));
    let said = run(&folder, "build --message-format msbuild", 1);
    assert!(said.contains("Content.mgcb(7)") && said.contains("fast"), "{said}");
}

#[test]
fn the_tutorial_shows_this_code() {
    let example = repository("examples/custom-pipeline");
    let files = ["src", "content"].into_iter().flat_map(|folder| files_under(&example.join(folder), ""));
    let sources: String = files.map(|file| String::from_utf8_lossy(&read(file)).into_owned()).collect();
    let code: Vec<_> = sources.lines().filter(|line| !line.trim_start().starts_with("///")).collect();
    let tutorial = text(repository("docs/extending.md"));
    let blocks = tutorial.split("```").filter_map(|block| block.strip_prefix("rust\n").or(block.strip_prefix("xml\n")));
    assert_eq!(blocks.inspect(|block| assert!(code.join("\n").contains(block.trim_end()), "{block}")).count(), 6);
}
