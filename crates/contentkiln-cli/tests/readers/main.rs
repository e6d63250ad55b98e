//! `kiln generate readers` and `classes`. `dotnet/tests/Generating` compiles and runs what they write.

#[path = "../common/mod.rs"]
mod common;

use common::{Scratch, xml};
use test_support::{golden, repository};

fn golden_readers(scratch: &Scratch, more: &[&str]) -> common::Run {
    let built = golden("xml/expected");
    scratch.run(&[&["generate", "readers", "--out", "Readers.cs", "--built", built.to_str().unwrap()], more].concat())
}

#[test]
fn every_generic_reader_of_the_golden_files_is_replaced() {
    let scratch = Scratch::new();
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll").write("list.txt", "\u{FEFF}\r\n.\\GameLib.dll\r\n");
    golden_readers(&scratch, &["--reference", "GameLib.dll", "--deny-warnings"]).expect(0, &["written"]);
    golden_readers(&scratch, &["--reference-list", "list.txt"]).expect(0, &["up to date"]);

    let (code, mut count) = (scratch.text("Readers.cs"), 0);
    for path in test_support::files_under(&golden("xml/expected"), ".xnb") {
        let file = test_support::read(&path);
        for reader in contentkiln::xnb::Container::open(&file).unwrap().readers().unwrap() {
            if reader.name.contains('`') {
                assert!(code.contains(&format!("\"{}\"", reader.name)), "{}", reader.name);
                count += 1;
            }
        }
    }
    assert!(count > 100);
}

#[test]
fn a_type_that_is_out_of_reach_is_named_and_not_registered() {
    let scratch = Scratch::new();
    let printed = ["`GameLib.Dog` is left to reflection: no referenced assembly has", "[reflective-reader]"];
    golden_readers(&scratch, &[]).expect(0, &printed);
    assert!(!scratch.text("Readers.cs").contains("[[GameLib."));
    golden_readers(&scratch, &["--deny-warnings"]).expect(1, &[]);
}

#[test]
fn a_project_is_built_first_and_its_runtime_decides_the_members() {
    let scratch = Scratch::new();
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll").copy(golden("xml/lopsided_members.xml"), "a.xml");
    scratch.project("/reference:GameLib.dll\n/build:a.xml");
    scratch.kiln("generate readers --out R.cs --namespace My.Game --class event").expect(0, &[]);
    let code = scratch.text("R.cs");
    assert!(code.contains("set_PrivateSetter") && code.contains("namespace My.Game") && code.contains("class @event"));

    scratch.kiln("generate readers --out R.cs --runtime fna").expect(0, &[]);
    let code = scratch.text("R.cs");
    assert!(!code.contains("PrivateSetter") && code.contains("value.Plain = input.ReadInt32();"));

    scratch.kiln("generate readers --out R.cs --runtime xna").expect(1, &["not for XNA"]);
    scratch.write("a.xml", xml("GameLib.Flee", "<size>big</size>"));
    scratch.kiln("generate readers --out R.cs").expect(1, &["a.xml", "does not build"]);
    assert_eq!(scratch.text("R.cs"), code);
}

#[test]
fn bad_input_is_named() {
    let scratch = Scratch::new();
    scratch.write("bin/cut.xnb", "XNBd\x05").write("Mine.cs", "class Mine {}").write("bad.schema", "{}");
    scratch.kiln("generate readers --built bin --out R.cs").expect(0, &["cut.xnb", "[xnb-unreadable]"]);
    scratch.kiln("generate readers --built bin --out R.cs --reference Gmae.dll").expect(1, &["Gmae.dll"]);
    scratch.kiln("generate readers --built bin --out R.cs --class Reader").expect(1, &["cannot be called `Reader`"]);
    scratch.kiln("generate readers --built bni --out R.cs").expect(1, &["bni"]);
    scratch.kiln("generate readers --built bin --out Mine.cs").expect(1, &["kiln did not generate it"]);
    scratch.kiln("generate readers Content --built bin --out R.cs").expect(2, &[]);
    scratch.kiln("generate classes --schema bad.schema --out R.cs").expect(1, &["bad.schema"]);
}

#[test]
fn built_files_add_their_collections_to_the_classes() {
    let scratch = Scratch::new();
    scratch.copy(repository("dotnet/tests/Generating/Game/zoo.schema"), "zoo.schema");
    scratch.write("a.xml", xml("System.Collections.Generic.Dictionary[string,Pool]", "")).project("/build:a.xml");
    scratch.kiln("build --schema zoo.schema").expect(0, &[]);
    for (option, has_reader) in [("", false), (" --built bin", true)] {
        scratch.kiln(&format!("generate classes --schema zoo.schema --out Zoo.cs{option}")).expect(0, &[]);
        assert_eq!(scratch.text("Zoo.cs").contains("Dictionary<string, global::Pool>"), has_reader);
    }
}

#[test]
fn a_builders_class_and_the_games_become_one() {
    let scratch = Scratch::new();
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll");
    scratch.kiln("generate schema --reference GameLib.dll --out game.schema").expect(0, &[]);
    scratch.kiln("generate classes --schema game.schema --out Game.cs").expect(0, &[]);
    let code = scratch.text("Game.cs");
    assert!(code.contains("public List<global::GameLib.Spell> Rest;") && !code.contains("SpellContent"));
}
