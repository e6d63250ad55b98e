//! Sprite sheets and tile maps, from their sources to what a game draws.

mod aseprite;
mod canvas;
#[path = "../common/mod.rs"]
mod common;
mod ldtk;
mod projects;
mod sheets;
mod tiled;

use common::{Run, Scratch};
use contentkiln::assets::TileMap;

/// A folder with the golden maps in it.
fn maps() -> Scratch {
    let scratch = Scratch::new();
    test_support::copy_folder(&test_support::golden("maps"), &scratch.path(""));
    scratch
}

/// Builds a project of these lines, which are parted by spaces. A line with no slash before it is a file to build.
fn build(scratch: &Scratch, lines: &str) -> Run {
    let line = |line: &str| if line.starts_with('/') { format!("{line}\n") } else { format!("/build:{line}\n") };
    scratch.project(&lines.split(' ').map(line).collect::<String>());
    scratch.kiln("build Content.mgcb --message-format msbuild")
}

/// The map of a build that has nothing to say.
#[track_caller]
fn map(scratch: &Scratch, file: &str) -> TileMap {
    assert_eq!(build(scratch, file).expect(0, &[]).err, "");
    scratch.load(&format!("bin/{}.xnb", file.rsplit_once('.').unwrap().0))
}
