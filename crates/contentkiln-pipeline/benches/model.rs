//! Building and loading a model of 130,000 triangles.

use std::fmt::Write;

use contentkiln::assets::Model;
use contentkiln::{Document, xnb};
use contentkiln_pipeline::{Options, Pipeline, Project};
use divan::Bencher;
use tempfile::TempDir;

const SIDE: usize = 256;

fn main() {
    divan::main();
}

/// A project with one OBJ file: a rippled sheet of quads.
fn project() -> TempDir {
    let mut obj = String::new();
    for (x, z) in (0..SIDE * SIDE).map(|index| ((index % SIDE) as f32, (index / SIDE) as f32)) {
        _ = writeln!(obj, "v {x} {} {z}\nvt {} {}\nvn 0 1 0", (x * z).sin(), x / SIDE as f32, z / SIDE as f32);
    }
    for first in (1..=SIDE * (SIDE - 1)).filter(|vertex| vertex % SIDE != 0) {
        let corners = [first, first + SIDE, first + SIDE + 1, first + 1].map(|at| format!("{at}/{at}/{at}"));
        _ = writeln!(obj, "f {}", corners.join(" "));
    }
    let folder = tempfile::tempdir().unwrap();
    test_support::write(folder.path().join("sheet.obj"), obj);
    test_support::write(folder.path().join("Content.mgcb"), "/outputDir:bin\n/build:sheet.obj");
    folder
}

fn build(folder: &TempDir) {
    let mut options = Options::default();
    options.rebuild = true;
    assert!(Pipeline::default().build(&Project::open(folder.path()).unwrap(), &options).is_success());
}

#[divan::bench(sample_count = 10)]
fn build_obj(bencher: Bencher) {
    let folder = project();
    bencher.bench(|| build(&folder));
}

#[divan::bench]
fn load(bencher: Bencher) {
    let folder = project();
    build(&folder);
    let file = test_support::read(folder.path().join("bin/sheet.xnb"));
    bencher.bench(|| xnb::from_bytes::<Document<Model>>(&file).unwrap());
}
