//! Game data written as JSON or RON.

use test_support::{golden, read, repository};

use crate::common::Scratch;

/// The first block of code in `language` on a page of the manual.
fn example(page: &str, language: &str) -> String {
    let page = String::from_utf8(read(repository("docs").join(page))).unwrap().replace("\r\n", "\n");
    page.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}

fn with_library(items: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll").project(&format!("/reference:GameLib.dll\n{items}"));
    scratch
}

#[test]
fn the_manuals_examples_build_the_same_dog_as_xml() {
    let scratch = with_library("/build:a.json\n/build:b.ron\n/build:c.xml\n");
    let content = "<name>Rex</name><furColors>FF804020 FFFFFFFF</furColors><puppies><Item><name>Bit</name></Item></puppies>\
                   <flees><FleeItem><size>2</size></FleeItem><FleeItem><size>4</size></FleeItem></flees>";
    let utf16 = format!("\u{FEFF}{}", example("json-and-ron.md", "jsonc"));
    scratch.write("a.json", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch
        .write("b.ron", example("json-and-ron.md", "ron"))
        .write("c.xml", crate::common::xml("GameLib.Dog", content));
    scratch.kiln("build").expect(0, &[]);
    assert_eq!([scratch.read("bin/a.xnb"), scratch.read("bin/b.xnb")], [(); 2].map(|()| scratch.read("bin/c.xnb")));
}

#[test]
fn every_mistake_has_its_place() {
    let scratch = with_library("/build:a.json\n");
    scratch.write("a.json", "{\"$kiln\": \"GameLib.Flee[]\", \"$value\": [\n{\"szie\": 1},\n{\"size\": 0.5}]}");
    scratch.kiln("build").expect(1, &["a.json:2:2", "did you mean `size`?", "a.json:3:10", "expected an integer"]);
}

#[test]
fn json_that_is_not_ours_is_left_alone() {
    let scratch = Scratch::new();
    let ours = r#"{"$kiln": "int", "$value": 7}"#;
    scratch.write("theirs.json", r#"{"$type": "Game.Level, Game"}"#).write("ours.json", ours);
    scratch.project("/build:theirs.json\n").kiln("build").expect(1, &["no importer is known for `.json` files"]);
    scratch
        .project("/importer:JsonImporter\n/build:ours.json\n")
        .kiln("build")
        .expect(1, &["unknown importer `JsonImporter`"]);
    scratch.project("/copy:ours.json\n").kiln("build").expect(0, &[]);
    assert_eq!(scratch.text("bin/ours.json"), ours);

    let folder = Scratch::new();
    folder
        .write("in/theirs.json", "{}")
        .write("in/ours.json", ours)
        .kiln("build in --out out")
        .expect(0, &["theirs.json"]);
    assert_eq!(folder.load::<i32>("out/ours.xnb"), 7);
}
