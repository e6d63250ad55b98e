//! The second library: two assemblies in modern C#, built for debug and for release.

use contentkiln::schema::TypeName;
use contentkiln::xnb::{Container, Runtime, Target};
use contentkiln::{xml, xnb};
use contentkiln_support::text;
use test_support::read;

use crate::{Game, asset, cases, quest};

#[test]
fn debug_and_release_build_monogames_bytes() {
    let (cases, mut failures) = (cases(&quest("content"), ".xml"), Vec::new());
    assert_eq!(cases.len(), 10);
    for configuration in ["debug", "release"] {
        // Quest.Core is found beside it.
        let game = Game::load(quest(&format!("{configuration}/Quest.dll")));
        // `unmodelled` shows why the dice need .NET.
        for case in cases.iter().filter(|case| *case != "dice") {
            match game.build_file(quest(&format!("content/{case}.xml"))) {
                Ok(built) if built.xnb == read(quest(&format!("expected/{case}.xnb"))) => {}
                Ok(_) => failures.push(format!("{configuration} {case}: other bytes")),
                Err(error) => failures.push(format!("{configuration} {case}: {error}")),
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn each_collection_that_is_not_stored_gets_a_warning_at_its_place() {
    let built = Game::load(quest("release/Quest.dll")).build_file(quest("content/lossy.xml")).unwrap();
    let places: Vec<_> =
        built.warnings.iter().map(|warning| warning.to_string().replace(warning.message(), "")).collect();
    assert_eq!(
        places,
        [
            "line 8, column 5: in Flags.Items: ",
            "line 9, column 5: in Evens.Items: ",
            "line 10, column 5: in Bag.Items: "
        ]
    );
}

#[test]
fn a_type_depends_on_its_assembly_and_on_those_that_it_uses() {
    let game = Game::load(quest("release/Quest.dll"));
    let files = |name| {
        let schema = game.schema();
        let ty = schema.resolve(&TypeName::parse(name).unwrap()).unwrap();
        game.0.files_behind(schema.name(ty)).into_iter().map(|file| file.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(files("Quest.Item"), [quest("release/Quest.dll"), quest("release/Quest.Core.dll")]);
    assert_eq!(files("Tag"), [quest("release/Quest.Core.dll")]);
    assert!(files("Microsoft.Xna.Framework.Input.Keys").is_empty());
}

#[test]
fn fna_and_xna_get_the_assembly_names_of_xna() {
    let game = Game::load(quest("release/Quest.dll"));
    let (source, schema) = (read(quest("content/controls.xml")), game.schema());
    let mut document =
        xml::decode_dynamic(&text::decode(&source).unwrap(), &schema, &Default::default()).unwrap().document;
    game.0.complete(&mut document, &schema).unwrap();
    for runtime in [Runtime::Fna, Runtime::Xna] {
        let mut target = Target::default();
        target.runtime = runtime;
        let file = xnb::encode_dynamic(&document, &schema, &target, None).unwrap().to_vec();
        let names: String =
            Container::open(&file).unwrap().readers().unwrap().into_iter().map(|entry| entry.name).collect();
        for expected in [
            "Input.Keys, Microsoft.Xna.Framework, Version=4.0.0.0",
            "Graphics.Blend, Microsoft.Xna.Framework.Graphics, Version=4.0.0.0",
            "System.DayOfWeek, mscorlib, Version=4.0.0.0",
            "System.ConsoleColor, mscorlib, Version=4.0.0.0",
            "Quest.Controls, Quest, Version=0.0.0.0",
        ] {
            assert!(names.contains(expected), "{expected} is not in {names}");
        }
        assert!(!names.contains("MonoGame") && !names.contains("CoreLib"), "{names}");
    }
}

#[test]
fn a_dotnet_framework_assembly_for_xna_builds_monogames_bytes() {
    let game = Game::load(quest("../legacy/Legacy.dll"));
    let source = String::from_utf8(read(quest("../legacy/map.xml"))).unwrap();
    assert_eq!(game.build(&source).unwrap().xnb, read(quest("../legacy/map.xnb")));

    // XNA takes the name of the items from the collection's attribute, which MonoGame ignores.
    let for_xna = source.replace("<Item>ruby</Item>", "<Gem>ruby</Gem>");
    assert_ne!(for_xna, source);
    assert_eq!(game.build(&for_xna).unwrap().xnb, read(quest("../legacy/map.xnb")));
}

#[test]
fn a_setter_may_go_through_a_long_text() {
    let rows = format!("<Rows>{}</Rows>", "#...".repeat(10_000));
    let built = Game::load(quest("release/Quest.dll")).build(&asset("Quest.Maze", &rows)).unwrap();
    assert!(built.xnb.ends_with(&10_000_i32.to_le_bytes()));
}
