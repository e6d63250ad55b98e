//! Small projects that would grow past all bounds.

use contentkiln::assets::{SurfaceFormat, Texture2D};
use contentkiln::xnb::{self, Compression, Target};

use crate::common::{Scratch, dot};

fn contentproj(items: &str) -> String {
    format!("<Project>\n<ItemGroup>\n{items}</ItemGroup></Project>")
}

const TOO_LARGE: &str = "the project would take more than 512 MiB of memory";

#[test]
fn includes_and_lists_that_multiply_are_refused() {
    let scratch = Scratch::new();
    let name = "n".repeat(1 << 20);
    scratch.write("long.mgcb", format!("/processorParam:P={name}\n{}", "/b:a.png\n".repeat(10)));
    scratch.project(&"/@:long.mgcb\n".repeat(1000)).kiln("build Content.mgcb").expect(1, &[TOO_LARGE]);
    scratch.write("x.contentproj", contentproj(&format!("<Compile Include='{}' Name='{name}' />", "a;".repeat(600))));
    scratch.kiln("build x.contentproj").expect(1, &["x.contentproj:3:1", TOO_LARGE]);
}

#[test]
fn the_memory_limit_decides_how_many_items_wildcards_may_give() {
    let scratch = Scratch::new();
    (0..100).for_each(|number| _ = scratch.write(&format!("a/{number}"), ""));
    scratch.project(&"/copy:a/*\n".repeat(6));
    let refusal = ["the project's items would take more than 1 MiB", "--memory-limit"];
    scratch.kiln("build Content.mgcb --memory-limit 1").expect(1, &refusal);
    scratch.kiln("build Content.mgcb --memory-limit 2").expect(0, &[]);
}

#[test]
fn a_project_may_have_thousands_of_includes_conditions_and_parameters() {
    let scratch = Scratch::new();
    let parameters: String = (0..2000).map(|number| format!("/processorParam:P{number}=1\n")).collect();
    let nested = "$set a\n".to_owned() + &"$if a\n".repeat(2000) + "/copy:a.txt\n" + &"$endif\n".repeat(2000);
    scratch.write("empty.mgcb", "").write("a.txt", "a");
    scratch.project(&("/@:empty.mgcb\n".repeat(2000) + &parameters + &nested)).kiln("/@:Content.mgcb").expect(0, &[]);
    assert_eq!(scratch.read("bin/a.txt"), b"a");
}

#[test]
fn includes_nest_to_the_limit() {
    let scratch = Scratch::new();
    (0..300).for_each(|number| _ = scratch.write(&format!("{number}.mgcb"), format!("/@:{}.mgcb", number + 1)));
    scratch.kiln("/@:0.mgcb").expect(1, &["255.mgcb(1): error: includes nest more than 256 deep"]);
}

#[test]
fn an_empty_project_file_is_warned_of_but_a_new_project_is_not() {
    let scratch = Scratch::new();
    for text in ["", "\u{FEFF}\r\n# nothing\n"] {
        scratch.write("Content.mgcb", text).kiln("/@:Content.mgcb").expect(0, &["this project file is empty"]);
        scratch.kiln("build Content.mgcb --deny-warnings").expect(1, &["this project file is empty"]);
    }
    scratch.project("").kiln("build Content.mgcb --deny-warnings").expect(0, &[]);
}

#[test]
fn a_git_lfs_pointer_is_named_whatever_it_stands_for() {
    let names = ["png", "wav", "mp4", "fbx", "spritefont", "xml", "fx", "lvl", "truck"].map(|kind| format!("a.{kind}"));
    for (option, name) in names.iter().map(|name| ("build", &name[..])).chain([("copy", "a.bin")]) {
        let scratch = Scratch::new();
        scratch.write(name, "version https://git-lfs.github.com/spec/v1\n").project(&format!("/{option}:{name}"));
        scratch.kiln("/@:Content.mgcb").expect(1, &[name, "this is a Git LFS pointer", "git lfs pull"]);
    }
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
    let levels = vec![vec![0; 12_000 * 12_000 * 4].into()];
    let texture = Texture2D { format: SurfaceFormat::Color, width: 12_000, height: 12_000, levels };
    let mut target = Target::default();
    target.compression = Compression::Lz4;
    let scratch = Scratch::new();
    scratch.write("a.xnb", xnb::encode(&texture, &target, &Default::default()).unwrap().to_vec());
    scratch.kiln("info a.xnb").expect(1, &["more than 512 MiB", "--memory-limit"]);
    scratch.kiln("info a.xnb --memory-limit 600").expect(0, &["width: 12000"]);
}
