//! The example does what `docs/extending.md` says, with the code that it shows.

use std::path::Path;
use std::process::Command;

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
    said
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
    assert!(text(path("unpacked/greeting.json")).contains("Mind the anvil."));
    write(path("unpacked/forge.json"), text(path("unpacked/forge.json")).replace("120", "95"));
    run(&folder, "pack unpacked --out packed", 0);
    assert_eq!(xnb::from_bytes::<Shop>(&read(path("packed/forge.xnb"))).unwrap().wares[0].price, 95);
    assert_eq!(read(path("packed/greeting.xnb")), read(path("bin/greeting.xnb")));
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
    assert_eq!(blocks.inspect(|block| assert!(code.join("\n").contains(block.trim_end()), "{block}")).count(), 5);
}
