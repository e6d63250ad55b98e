//! The order in which jobs start.

use std::sync::Mutex;

use contentkiln_pipeline::{Options, Pipeline, Project};

use crate::common::Scratch;

#[test]
fn slow_kinds_start_before_larger_files_of_quick_kinds() {
    let scratch = Scratch::new();
    // Only sizes and processors count, so the items may fail.
    let sizes = [
        ("notes.txt", 900_000),
        ("beep.wav", 800_000),
        ("small.png", 1_000),
        ("large.png", 100_000),
        ("text.spritefont", 500),
        ("song.mp3", 50_000),
    ];
    for (name, size) in sizes {
        scratch.write(name, vec![b' '; size]);
    }
    scratch.project(
        "/copy:notes.txt\n/build:beep.wav\n/build:small.png\n/build:large.png\n/build:text.spritefont\n/build:song.mp3",
    );
    let mut options = Options::default();
    options.jobs = Some(1);
    let (project, order) = (Project::open(scratch.path("Content.mgcb")).unwrap(), Mutex::new(Vec::new()));
    Pipeline::default().build_with_progress(&project, &options, |it| order.lock().unwrap().push(it.name.to_owned()));
    assert_eq!(
        order.into_inner().unwrap(),
        ["song.xnb", "text.xnb", "large.xnb", "notes.txt", "beep.xnb", "small.xnb"]
    );
}
