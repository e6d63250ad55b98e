//! Game data, fonts and levels.

use serde_json::json;
use test_support::golden;

use crate::common::{Scratch, dot, xml};
use crate::editor::{Editor, expect};
use crate::game;

#[test]
fn mistakes_in_unsaved_text_come_and_go() {
    let scratch = game("/build:a.xml\n/build:a2.json\n/build:a3.ron\n");
    scratch.write("a.xml", xml("int", "1")).write("a2.json", "");
    let mut editor = Editor::new(&scratch);
    expect(editor.set("a.xml", &xml("GameLib.Flee", "<szie>1</szie>")), &["1:29-1:34 error…did you mean `size`?"]);
    expect(editor.set("a.xml", &xml("GameLib.Flee", "<size>1</size>")), &[]);
    let json = "{\"$kiln\": \"GameLib.Flee[]\", \"$value\": [\n{\"szie\": 1},\n{\"size\": 0.5}]}";
    expect(editor.set("a2.json", json), &["1:1-1:7 error", "2:9-2:12 error…expected an integer"]);
    expect(editor.set("a3.ron", "#![type = \"GameLib.Flee\"]\n(size: x)"), &["1:7-1:8 error"]);
    assert_eq!(scratch.list("."), ["Content.mgcb", "GameLib.dll", "a.xml", "a2.json"]);
}

#[test]
fn the_editor_and_the_build_agree_on_every_golden_file() {
    let scratch = Scratch::new();
    test_support::copy_folder(&golden("xml"), &scratch.path(""));
    let mut editor = Editor::new(&scratch);
    for folder in ["", "bad/"] {
        let built = scratch.run(&["build", &format!("{folder}Content.mgcb"), "--message-format", "json"]).out;
        let messages: Vec<serde_json::Value> =
            built.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let project = scratch.text(&format!("{folder}Content.mgcb"));
        let names =
            project.lines().filter_map(|line| line.strip_prefix("/build:")).filter(|name| name.ends_with(".xml"));
        let mut errors = 0;
        for name in names {
            let Ok(text) = String::from_utf8(scratch.read(&format!("{folder}{name}"))) else { continue };
            let is_own = |file: &str| file.rsplit(['/', '\\']).next() == name.rsplit('/').next();
            let own = messages.iter().filter(|it| it["file"].as_str().is_some_and(is_own));
            let wanted: Vec<_> = own.map(|it| it["message"].as_str().unwrap()).collect();
            errors += wanted.len();
            expect(editor.set(&format!("{folder}{name}"), &text), &wanted);
        }
        assert!(folder.is_empty() || errors > 10, "{built}");
    }
}

#[test]
fn xml_completes_members_types_and_values() {
    let scratch = game("");
    let mut editor = Editor::new(&scratch);
    let mut labels = |ty, content| editor.labels("a.xml", &xml(ty, content));
    assert_eq!(labels("GameLib.Dog", "<name>Rex</name><‸<flees/>"), ["furColors", "puppies"]);
    assert_eq!(labels("GameLib.Dog", "<flees>‸</flees>"), ["FleeItem"]);
    assert_eq!(labels("GameLib.Dog[]", "<Item><flees><FleeItem><s‸"), ["size"]);
    assert_eq!(labels("GameLib.Flattened", "<‸"), ["Title", "Id", "Tag", "Line", "Pup", "Numbers"]);
    assert_eq!(labels("GameLib.Renamed", "<Prices><Entry><‸"), ["Key", "Value"]);
    assert_eq!(labels("GameLib.Nullables", "<When>‸</When>"), ["Spring", "Summer", "Autumn", "Winter"]);
    assert_eq!(labels("GameLib.Shape[]", "<Item xmlns:s='GameLib.Shapes' Type='s:Circle'><‸"), ["Name", "Radius"]);
    assert_eq!(
        labels("GameLib.Shapes.Polygon[]", "<Item Type=\"‸>"),
        ["GameLib.Shapes.Polygon", "GameLib.Shapes.Star"]
    );
    assert!(labels("‸", "").contains(&"GameLib.Dog".to_owned()));
    assert!(labels("GameLib.Dog", "<!-- <‸ -->").is_empty());

    let mut complete = |content, label| editor.complete("a.xml", &xml("GameLib.Enums", content), label);
    assert_eq!(complete("<Where>Land, A‸</Where>", "Air"), xml("GameLib.Enums", "<Where>Land, Air</Where>"));
    assert_eq!(complete("<When>Spring</‸", "When"), xml("GameLib.Enums", "<When>Spring</When>"));
}

#[test]
fn json_and_ron_complete_members_types_and_values() {
    let scratch = game("");
    let mut editor = Editor::new(&scratch);
    let json = |ty: &str, rest: &str| format!("{{\"$kiln\": \"GameLib.{ty}\", {rest}}}");
    let ron = |ty: &str, rest: &str| format!("#![type = \"GameLib.{ty}\"]\n{rest}");
    assert_eq!(editor.labels("a.json", &json("Dog", "\"name\": \"}\", ‸\n\"flees\": []")), ["furColors", "puppies"]);
    assert_eq!(editor.labels("a.json", "{\"flees\": [{}, {\"s‸\"}], \"$kiln\": \"GameLib.Dog\"}"), ["size"]);
    let circle = json("Shape[]", "\"$value\": [{\"‸\", \"$type\": \"GameLib.Shapes.Circle\"}]");
    assert_eq!(editor.labels("a.json", &circle), ["Name", "Radius"]);
    assert_eq!(editor.labels("a.ron", &ron("Nullables", "(Runt: Some((‸")), ["name"]);
    assert_eq!(editor.labels("a.ron", &ron("Shapes.Polygon[]", "[Star(Name: r#\")\"#, ‸)]")), ["Corners", "Spikes"]);
    assert!(editor.labels("a.ron", &ron("‸", "")).contains(&"GameLib.Dog".to_owned()));
    assert!(editor.labels("a.ron", &ron("Dog", "( // ‸a\n)")).is_empty());
    for (name, before, label, after) in [
        ("a.json", json("Enums", "Wh‸"), "When", json("Enums", "\"When\": ")),
        ("a.json", json("Enums", "\"When\": ‸"), "Winter", json("Enums", "\"When\": \"Winter\"")),
        ("a.json", json("Enums", "\"Where\": \"Land, ‸\""), "Air", json("Enums", "\"Where\": \"Land, Air\"")),
        ("a.json", json("Nullables", "\"Flag\": t‸"), "true", json("Nullables", "\"Flag\": true")),
        ("a.ron", ron("Enums", "(Order: [Spring, ‸])"), "Winter", ron("Enums", "(Order: [Spring, Winter])")),
        ("a.ron", ron("Shapes.Polygon[]", "[S‸]"), "Star", ron("Shapes.Polygon[]", "[Star]")),
    ] {
        assert_eq!(editor.complete(name, &before, label), after);
    }
}

#[test]
fn a_hover_has_the_type_and_the_games_own_comment() {
    let scratch = game("");
    let summary = "<summary>\n  How big a <see cref=\"T:GameLib.Flee\"/> is, in *mm*.\n</summary>";
    scratch.write(
        "GameLib.xml",
        format!("<doc><members><member name=\"F:GameLib.Flee.size\">{summary}</member></members></doc>"),
    );
    let mut editor = Editor::new(&scratch);
    let wanted = "`size`: `int`\n\nHow big a Flee is, in \\*mm\\*.\n\nAn optional member of `GameLib.Flee`.";
    assert_eq!(editor.hover("a.xml", &xml("GameLib.Flee", "<si‸ze>1</size>")), wanted);
    assert_eq!(editor.hover("a.json", "{\"$kiln\": \"GameLib.Flee\", \"si‸ze\": 1}"), wanted);
    assert_eq!(editor.hover("a.ron", "#![type = \"GameLib.Flee\"] (1‸2)"), wanted);
    assert!(editor.hover("a.xml", &xml("GameLib.Dog", "<fl‸ees/>")).starts_with("`flees`: `List<Flee>`"));
}

#[test]
fn other_assets_and_shared_objects_are_completed_and_followed() {
    let scratch = game("/build:art/sign.png\n/build:data/a.xml\n/build:data/b.json\n");
    scratch.write("art/sign.png", dot(1));
    let mut editor = Editor::new(&scratch);
    let file =
        |path: &str| format!("<XnaContent><ExternalReferences><ExternalReference ID='#p'>{path}</ExternalReference>");
    assert_eq!(editor.labels("data/a.xml", &file("‸")), ["../bin/art/sign.xnb", "../bin/data/b.xnb"]);
    assert_eq!(editor.definition("data/a.xml", &file("..\\bin/Art/s‸ign.xnb")), "sign.png 0:0-0:0");
    let sign = |name: &str| format!("{{\"$kiln\": \"GameLib.SignContent\", \"Picture\": \"{name}\"}}");
    assert_eq!(editor.labels("data/b.json", &sign("‸")), ["../art/sign", "a"]);
    assert_eq!(editor.definition("data/b.json", &sign("../art/s‸ign")), "sign.png 0:0-0:0");
    let node = "<XnaContent><Asset Type='GameLib.Node'><Next>#‸n</Next></Asset><Resources>\n<Resource ID='#n'/>";
    assert_eq!(editor.definition("data/a.xml", node), "a.xml 1:14-1:16");
    let node = "{\"$kiln\": \"GameLib.Node\", \"Other\": {\"$ref\": \"‸n\"}, \"Next\": {\n\"$id\": \"n\"}}";
    assert_eq!(editor.definition("data/b.json", node), "b.json 1:8-1:9");
}

#[test]
fn types_come_from_the_nearest_schema_file_or_from_the_options() {
    let scratch = game("");
    scratch.kiln("generate schema --reference GameLib.dll --type GameLib.Dog --out game.schema").expect(0, &[]);
    scratch.write("Content/Content.mgcb", "/build:a.xml\n");
    let mut editor = Editor::new(&scratch);
    expect(editor.set("Content/a.xml", &xml("GameLib.Flee", "")), &[]);
    expect(editor.set("Content/a.xml", &xml("GameLib.Room", "")), &["error unknown type"]);
    let mut editor = Editor::with(&scratch, &["lsp", "--reference", "GameLib.dll"], json!({}));
    assert_eq!(editor.labels("Content/a.xml", &xml("GameLib.Room", "<‸")), ["Name", "Exit"]);
}

#[test]
fn a_file_is_checked_again_when_the_game_is_compiled() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(scratch.project("/reference:GameLib.dll\n/build:a.xml\n"));
    expect(editor.set("a.xml", &xml("GameLib.Flee", "")), &["unknown type"]);
    scratch.copy(golden("xml/GameLib.dll"), "GameLib.dll");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.problems("a.xml", 0);
}

#[test]
fn other_programs_files_get_no_noise() {
    let scratch = game("/copy:copied.xml\n/build:theirs.json\n/importer:MapImporter\n/build:map.xml\n");
    let mut editor = Editor::new(&scratch);
    for (name, text) in [
        ("copied.xml", "<XnaContent><‸"),
        ("map.xml", "<XnaContent><‸"),
        ("theirs.json", "{‸"),
        ("obj/ContentPipeline.xml", "<XnaContent><Asset Type='Pipeline:BuildItemCollection'><‸"),
        ("pom.xml", "<project><‸"),
        ("package.json", "{\"a\": ‸"),
        ("settings.ron", "(‸"),
        ("grid.lvl", "0 1 ‸"),
        ("Macros.fx", "float4 Tint() { return Missing; }‸"),
        ("rewrite.load", "LoadModule a b\n‸"),
    ] {
        expect(editor.set(name, text), &[]);
        assert!(editor.labels(name, text).is_empty(), "{name}");
    }
}

#[test]
fn a_font_description_is_checked_and_explained() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(scratch.write("Mono.ttf", ""));
    let font = |content: &str| xml("FontDescription", content);
    expect(
        editor.set("a.spritefont", &font("<FontName>A</FontName><Size>big</Size><CharacterRegions/>")),
        &["1:…error…big"],
    );
    let regions =
        "<CharacterRegions><CharacterRegion><Start>a</Start><End>b</End></CharacterRegion></CharacterRegions>";
    let named = |name: &str| font(&format!("\n<FontName>{name}</FontName>\n<Size>9</Size>{regions}"));
    expect(editor.set("a.spritefont", &named("Nowhere")), &["2:0-2:28 error…Nowhere"]);
    expect(editor.set("a.spritefont", &named("Mono.ttf")), &["2:0-2:29 error Mono.ttf: "]);
    assert_eq!(editor.labels("a.spritefont", &font("<Style>‸</Style>")), ["Regular", "Bold", "Italic"]);
    assert_eq!(editor.labels("a.spritefont", &font("<FontName>‸</FontName>")), ["Mono.ttf"]);
    let members = editor.labels("a.spritefont", &font("<‸"));
    assert_eq!(members.len(), 10);
    for member in members {
        let hover = editor.hover("a.spritefont", &font(&format!("<‸{member}/>")));
        assert!(hover.split("\n\n").nth(1).is_some_and(|meaning| !meaning.contains("member of")), "{hover}");
    }
}

#[test]
fn a_level_is_checked_completed_and_followed() {
    let scratch = Scratch::new();
    let mut editor = Editor::new(scratch.write("art/crate.png", dot(1)));
    let level = |name: &str, file: &str| {
        format!(
            "<Level width='8' height='6'><Textures>\n<TextureResource name='crate' filename='{file}'/></Textures>\n\
             <textureinstances><TextureInstance name='{name}' x='0' y='0' width='1' height='1'/></textureinstances></Level>"
        )
    };
    expect(editor.set("a.lvl", &level("crate", "art/crate.png")), &[]);
    expect(editor.set("a.lvl", &level("box", "art/crate.png")), &["2:…error…box"]);
    assert_eq!(editor.labels("a.lvl", &level("‸", "")), ["crate"]);
    assert_eq!(editor.definition("a.lvl", &level("cr‸ate", "")), "a.lvl 1:23-1:28");
    assert_eq!(editor.complete("a.lvl", &level("", "art/c‸"), "crate.png"), level("", "art/crate.png"));
    assert_eq!(editor.labels("a.lvl", "<Level><CollisionEntities><PolygonCollisionEntity mass='1' ‸"), ["static"]);
    assert!(editor.hover("a.lvl", "<Level wid‸th='1'>").contains("in pixels"));
}
