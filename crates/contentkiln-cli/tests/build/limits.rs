//! Small projects that would grow past all bounds.

use contentkiln::assets::Texture2D;
use contentkiln::xnb::{self, Container};
use contentkiln::{MemoryBudget, Registry};

use crate::common::{Scratch, dot, png};

fn contentproj(items: &str) -> String {
    format!("<Project>\n<ItemGroup>\n{items}</ItemGroup></Project>")
}

#[test]
fn includes_that_multiply_are_refused() {
    let scratch = Scratch::new();
    scratch.write("long.mgcb", format!("#{}", "x".repeat(1 << 20))).project(&"/@:long.mgcb\n".repeat(100));
    scratch.kiln("build Content.mgcb").expect(1, &["a project's files may come to 32 MiB"]);
    scratch.write("empty.mgcb", "").project(&"/@:empty.mgcb\n".repeat(1001));
    scratch.kiln("/@:Content.mgcb").expect(1, &["Content.mgcb(1003): error: a project may include 1000 files"]);
    scratch.write("many.mgcb", "/b:a.png\n".repeat(1000)).project(&"/@:many.mgcb\n".repeat(201));
    scratch.kiln("/@:Content.mgcb").expect(1, &["many.mgcb(1): error: a project may have 200000 items"]);
}

#[test]
fn wildcards_and_lists_that_multiply_are_refused() {
    let scratch = Scratch::new();
    (0..500).for_each(|number| _ = scratch.write(&format!("a/{number}"), ""));
    scratch.project(&"/copy:a/*\n".repeat(401));
    scratch.kiln("/@:Content.mgcb").expect(1, &["Content.mgcb(404): error: a project may have 200000 items"]);
    scratch.write("x.contentproj", contentproj(&format!("<Compile Include='{}' />", "a;".repeat(200_001))));
    scratch.kiln("build x.contentproj").expect(1, &["x.contentproj:3:1", "a project may have 200000 items"]);
    scratch.write(
        "x.contentproj",
        contentproj(&format!("<Compile Include='{}' Name='{}' />", "a;".repeat(300), "n".repeat(1 << 20))),
    );
    scratch.kiln("build x.contentproj").expect(1, &["a project may have 256 MiB of paths and parameters"]);
}

#[test]
fn endless_parameters_are_refused() {
    let scratch = Scratch::new();
    scratch.project(&(0..257).map(|number| format!("/processorParam:P{number}=1\n")).collect::<String>());
    scratch.kiln("/@:Content.mgcb").expect(1, &["Content.mgcb(260): error: an item may have 256 parameters"]);
    let parameters = "<ProcessorParameters_P>1</ProcessorParameters_P>".repeat(257);
    scratch.write("x.contentproj", contentproj(&format!("<Compile Include='a'>{parameters}</Compile>")));
    scratch.kiln("build x.contentproj").expect(1, &["an item may have 256 parameters"]);
}

#[test]
fn endless_conditions_and_references_are_refused() {
    let scratch = Scratch::new();
    scratch
        .project(&"$if a\n".repeat(257))
        .kiln("/@:Content.mgcb")
        .expect(1, &["(260): error: `$if` may be nested 256 deep"]);
    scratch.project(&"/reference:a.dll\n".repeat(1001));
    scratch.kiln("/@:Content.mgcb").expect(1, &["(1004): error: a project may have 1000 references"]);
}

#[test]
fn only_the_first_missing_files_get_a_suggestion() {
    let scratch = Scratch::new();
    scratch.write("sprite.png", dot(1));
    scratch.project(&(0..30).map(|number| format!("/build:sprite{number}.png\n")).collect::<String>());
    let run = scratch.kiln("/@:Content.mgcb").expect(1, &["30 failed"]);
    assert_eq!((run.err.matches("not found").count(), run.err.matches("did you mean").count()), (30, 20));
}

#[test]
fn an_items_messages_are_counted_past_the_first_hundred() {
    let scratch = Scratch::new();
    let libraries: String = (0..130).map(|number| format!("mtllib gone{number}.mtl\n")).collect();
    scratch.write("a.obj", libraries + "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").project("/build:a.obj");
    let run = scratch.kiln("/@:Content.mgcb").expect(0, &["30 more errors and warnings are not listed"]);
    assert_eq!(run.err.lines().count(), 101);
}

#[test]
fn an_asset_larger_than_the_memory_limit_is_compressed_and_read_with_a_higher_one() {
    let scratch = Scratch::new();
    scratch.write("flat.png", png(1024, 512, &vec![[9, 9, 9, 255]; 1024 * 512])).project("/compress\n/build:flat.png");
    scratch.kiln("/@:Content.mgcb --memory-limit 64").expect(0, &[]);
    let file = scratch.read("bin/flat.xnb");
    let open = |limit| Container::open_within(&file, MemoryBudget::from_mebibytes(limit));
    assert_eq!(open(1).unwrap_err().code(), "memory-limit");

    // The limit is on what a file expands to. What is in memory already can always be written.
    let (large, mut registry) = (open(3).unwrap(), Registry::default());
    registry.set_memory_budget(MemoryBudget::from_mebibytes(1));
    let texture: Texture2D = xnb::from_bytes(&file).unwrap();
    assert!(xnb::encode(&texture, &large.target, &registry).unwrap().to_vec() == file);
}
