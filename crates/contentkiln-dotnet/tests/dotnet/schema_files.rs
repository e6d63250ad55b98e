//! A schema file of an assembly builds what the assembly builds, or refuses.

use std::sync::Arc;

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::{Schema, SchemaFile, TypeName};
use contentkiln::xnb::{Runtime, Target};
use contentkiln::{Registry, Result};
use contentkiln_support::text;
use test_support::{golden, read};

use crate::{Game, asset, cases, quest};

fn build(file: &SchemaFile, source: &str, target: &Target) -> Result<Vec<u8>> {
    let schema = Schema::for_target(Registry::default().add_source(Arc::new(file.clone())), target);
    let mut code = file.code(&schema);
    Ok(Conversion::new(Source::Xml(source), &schema).with_code(&mut code).to_xnb(target, None)?.to_vec())
}

/// How many of the cases in `folder` are built alike, and the others with their errors' codes.
fn compare(game: &Game, folder: &std::path::Path, generic: &[&str]) -> (usize, Vec<String>) {
    let target = Target::default();
    let generic: Vec<_> = generic.iter().map(|name| TypeName::parse(name).unwrap()).collect();
    let file = SchemaFile::parse(&game.0.whole_schema_file(&generic, &target).unwrap().to_string()).unwrap();
    let (mut alike, mut refused) = (0, Vec::new());
    for case in cases(folder, ".xml") {
        let bytes = read(folder.join(format!("{case}.xml")));
        let source = text::decode(&bytes).unwrap();
        match (build(&file, &source, &target), game.convert(Source::Xml(&source))) {
            (Ok(ours), theirs) => {
                assert!(Ok(ours) == theirs, "{case}");
                alike += 1;
            }
            (Err(error), Ok(_)) => refused.push(format!("{case}: {}", error.code())),
            (Err(_), Err(_)) => {}
        }
    }
    (alike, refused)
}

#[test]
fn the_golden_cases() {
    let game = Game::load(golden("xml/GameLib.dll"));
    let (alike, refused) = compare(&game, &golden("xml"), &["GameLib.Pair[Point,GameLib.Outer+Inner]"]);
    let with_code = [
        "collection_item_name_attribute",
        "collection_subclass",
        "getter_only",
        "list_subclass",
        "lopsided_members",
        "override_property",
        "setter_logic",
        "shared_equal_values",
    ];
    assert_eq!((alike, refused), (62, with_code.map(|case| format!("{case}: needs-code")).to_vec()));
}

#[test]
fn the_cases_that_are_about_code() {
    let game = Game::load(quest("release/Quest.dll"));
    let (alike, refused) = compare(&game, &quest("content"), &["Quest.Core.Range[Quest.Core.Rarity]"]);
    assert!(alike >= 2 && refused.iter().all(|case| case.ends_with("needs-code")), "{alike} {refused:?}");
}

#[test]
fn named_types_bring_their_parts_and_subclasses() {
    let named = [TypeName::parse("GameLib.Drawing").unwrap()];
    let file = Game::load(golden("xml/GameLib.dll")).0.schema_file(&named, &Target::default()).unwrap().to_string();
    assert!(file.contains("\nclass GameLib.Shapes.Star ") && !file.contains("GameLib.Dog"), "{file}");
}

#[test]
fn a_runtime_that_reads_other_members_is_refused() {
    let file = Game::load(golden("xml/GameLib.dll")).0.whole_schema_file(&[], &Target::default()).unwrap();
    let mut fna = Target::default();
    fna.runtime = Runtime::Fna;
    let error = build(&file, &asset("GameLib.Flee", ""), &fna).unwrap_err();
    assert_eq!(error.message(), "the schema file is for MonoGame, and FNA reads other members of a C# class");
}
