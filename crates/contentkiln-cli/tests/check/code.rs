//! Names in `Load` calls, and assets that none leads to.

use test_support::case;

use crate::common::{Scratch, dot, xml};
use crate::{Said, UNUSED, compiled_game, game};

/// The line, severity and code of each comment in the game's source that stands for a finding.
fn expected(scratch: &Scratch) -> Vec<(u64, String)> {
    let finding = |line: &str| Some(line.split_once("; // ")?.1.to_owned());
    (1..).zip(scratch.text("Game.cs").lines()).filter_map(|(number, line)| Some((number, finding(line)?))).collect()
}

fn found_in(said: &Said, file: &str) -> Vec<(u64, String)> {
    let in_file = said.0.iter().filter(|line| line["file"].as_str().is_some_and(|own| own.ends_with(file)));
    let words = |line: &serde_json::Value| ["severity", "code"].map(|key| line[key].as_str().unwrap()).join(" ");
    in_file.map(|line| (line["line"].as_u64().unwrap_or(0), words(line))).collect()
}

fn unused() -> [String; 5] {
    UNUSED.map(|name| format!("{name}.png"))
}

#[test]
fn each_mistake_is_found_on_its_line_and_nothing_else_is() {
    let scratch = compiled_game();
    let said = Said::of(&scratch, "");
    assert!(expected(&scratch).len() > 15);
    assert_eq!(found_in(&said, "Game.cs"), expected(&scratch));
    assert_eq!(said.files("asset-unused"), unused());
    assert_eq!(said.files("file-unlisted"), ["art/forgotten.png"]);
    said.expect_note("`frames/run#` at ./Game.cs:");
    said.expect_note("traced to `art/scripted`");
}

#[test]
fn unoptimised_code_without_symbols_has_the_same_findings() {
    let scratch = game();
    scratch.copy(case("check/Unoptimised.dll"), "Unoptimised.dll");
    let said = Said::of(&scratch, "--reference Unoptimised.dll");
    let [found, expected] = [found_in(&said, "Unoptimised.dll"), expected(&scratch)].map(|findings| {
        let mut words: Vec<_> = findings.into_iter().map(|(_, words)| words).collect();
        words.sort();
        words
    });
    assert_eq!(found, expected);
    assert_eq!(said.files("asset-unused"), unused());
    scratch.kiln("check Content --reference Unoptimised.dll").expect(1, &["is given in `Checked.Sample.Later`"]);
}

#[test]
fn people_are_told_what_was_meant() {
    compiled_game().kiln("check Content").expect(
        1,
        &[
            "the project has no asset `art/hreo`",
            r#"Content.Load<Texture2D>("art/hreo");"#,
            "did you mean `art/hero`?",
            "a name has no extension",
            "Content/art/forgotten.png is there, but the project does not list it",
            "`Art/Hero` is spelt `art/hero` in the project",
            "`numbers` is a `List<Int32>`, but is loaded as a `List<String>`",
            "nothing seems to run this code",
            "nothing seems to use `art/spare`",
        ],
    );
}

#[test]
fn letter_case_is_an_error_where_it_always_matters() {
    let said = Said::of(&compiled_game(), "--platform Android");
    assert_eq!(said.with_code("asset-case")[0]["severity"], "error");
}

#[test]
fn a_computed_name_excuses_only_assets_of_its_type() {
    let scratch = compiled_game();
    scratch.write("Content/rate.xml", xml("float", "2")).write("Content/count.xml", xml("int", "2"));
    scratch.edit("Content/Content.mgcb", "/copy", "/build:rate.xml\n/build:count.xml\n/copy");
    assert_eq!(Said::of(&scratch, "").files("asset-unused")[UNUSED.len()..], ["count.xml"]);
}

#[test]
fn a_name_in_a_data_file_or_under_if_is_not_called_unused() {
    let scratch = compiled_game();
    scratch.write("Content/map.txt", "tile=spare;sandy");
    scratch.write("Phone.cs", "\u{FEFF}#if PHONE\r\nLoad($\"seasons/Mon{x}\");\r\n#endif\r\n// Load(\"art/walker\");");
    assert_eq!(Said::of(&scratch, "").files("asset-unused"), ["art/sand.png", "art/walker.png", "frames/running.png"]);
}

#[test]
fn an_assets_own_text_is_no_use_of_it() {
    let scratch = compiled_game();
    scratch.write("Content/credits.xml", xml("string", "Credits"));
    scratch.edit("Content/Content.mgcb", "/copy", "/build:credits.xml\n/copy");
    assert_eq!(Said::of(&scratch, "").files("asset-unused")[UNUSED.len()..], ["credits.xml"]);
}

#[test]
fn an_item_of_another_configuration_is_neither_missing_nor_unlisted() {
    let scratch = compiled_game();
    scratch.edit("Content/Content.mgcb", "/copy", "$if Demo=1\n/build:art/forgotten.png\n/build:\n$endif\n/copy");
    let said = Said::of(&scratch, "");
    assert_eq!(found_in(&said, "Game.cs").len(), expected(&scratch).len() - 1);
    assert!(said.files("file-unlisted").is_empty());
    said.expect_note("`art/forgotten`");
}

#[test]
fn a_file_beside_the_game_is_not_called_missing() {
    let scratch = compiled_game();
    scratch.write("bin/Debug/net8.0/Content/deleted.png", dot(1));
    // Its source is not listed, so this one is stale.
    scratch.copy(case("alpha.xnb"), "bin/Debug/net8.0/Content/art/forgotten.xnb");
    let said = Said::of(&scratch, "");
    assert_eq!(found_in(&said, "Game.cs").len(), expected(&scratch).len() - 1);
    said.expect_note("`deleted`");
}

#[test]
fn a_generated_constant_is_a_use_only_where_it_is_loaded() {
    let scratch = Scratch::new();
    for name in ["cached", "grass", "hero", "sand", "spare"] {
        scratch.write(&format!("Content/art/{name}.png"), dot(1));
    }
    let said = Said::of(scratch.copy(case("check/Named.dll"), "Named.dll"), "--reference Named.dll");
    assert_eq!(said.files("asset-unused"), ["art/spare.png"]);
    assert_eq!(found_in(&said, "Named.cs"), [(15, "error asset-missing".to_owned())]);
}

#[test]
fn a_project_may_be_for_a_folder_inside_the_root() {
    let scratch = Scratch::new();
    for name in ["cached", "grass", "hero", "sand"] {
        scratch.write(&format!("Content/{name}.png"), dot(1));
    }
    let said = Said::of(scratch.copy(case("check/Named.dll"), "Named.dll"), "--reference Named.dll");
    assert_eq!(found_in(&said, "Named.cs"), [(15, "error asset-missing".to_owned())]);
}
