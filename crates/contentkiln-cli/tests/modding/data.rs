//! Editing game data.

use std::collections::BTreeMap;

use contentkiln::math::{Color, Vector2};
use test_support::{case, golden, read};

use crate::common::Scratch;
use crate::{repacked, unpacked, unpacked_asset};

fn with_library(name: &str, format: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(golden(&format!("xml/expected/{name}.xnb")), "a.xnb").copy(golden("xml/GameLib.dll"), "GameLib.dll");
    scratch.kiln(&format!("unpack a.xnb --out edit --reference GameLib.dll --format {format}")).expect(0, &[]);
    scratch
}

const PACK: &str = "pack edit --out new --reference GameLib.dll";

#[test]
fn a_dictionary_is_a_plain_object_however_it_is_saved() {
    let scratch = unpacked_asset(&BTreeMap::from([("$type".to_owned(), "a \"b\"".to_owned())]));
    assert_eq!(scratch.text("edit/a.json"), "{\n  \"$type\": \"a \\\"b\\\"\"\n}\n");
    let edited = "\u{FEFF}{\r\n\"größe\": \"森\"}".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(repacked::<BTreeMap<String, String>>(scratch.write("edit/a.json", edited))["größe"], "森");
}

#[test]
fn a_dictionary_may_have_the_keys_that_a_source_reserves() {
    let map: BTreeMap<_, _> = ["$id", "$kiln", "$value"].map(|key| (key.to_owned(), "int".to_owned())).into();
    let scratch = unpacked_asset(&map);
    assert!(scratch.text("edit/a.json").contains("\"$kiln\": \"int\""));
    assert_eq!(repacked::<BTreeMap<String, String>>(&scratch), map);
}

#[test]
fn numbers_keep_every_bit_and_read_well() {
    let scratch = unpacked_asset(&vec![Vector2::new(0.1, f32::INFINITY), Vector2::new(-0.0, 1e-45)]);
    assert!(scratch.text("edit/a.json").contains("0.1,") && scratch.text("edit/a.json").contains("[-0.0, 1e-45]"));
    assert_eq!(unpacked_asset(&Color::new(1, 2, 3, 4)).text("edit/a.json"), "\"04010203\"\n");
}

#[test]
fn a_games_type_is_edited_in_any_format() {
    for (format, old, new) in [("json", "\"sun\"", "\"sum\""), ("xml", ">sun<", ">sum<"), ("ron", "\"sun\"", "\"sum\"")]
    {
        let scratch = with_library("polymorphic", format);
        scratch.edit(&format!("edit/a.{format}"), old, new).kiln(PACK).expect(0, &[]);
        let (old, new) = (scratch.read("a.xnb"), scratch.read("new/a.xnb"));
        assert_eq!(old.iter().zip(&new).filter(|(old, new)| old != new).collect::<Vec<_>>(), [(&b'n', &b'm')]);
        scratch.kiln("pack edit --out new").expect(1, &["unknown type `GameLib.Drawing`", "--reference"]);
    }
}

#[test]
fn an_edit_may_bring_in_a_type_that_the_file_lacked() {
    let scratch = with_library("interface_member", "json");
    let star = r#"{"Thing": {"$type": "GameLib.Shapes.Star", "Name": null, "Corners": [[1, 2]], "Spikes": 5}}"#;
    scratch.write("edit/a.json", star).kiln(PACK).expect(0, &[]);
    scratch.kiln("unpack new --out again --reference GameLib.dll").expect(0, &[]);
    assert!(scratch.text("again/a.json").contains("\"Spikes\": 5"));
}

#[test]
fn a_mistake_has_its_line_and_cause() {
    for (old, new, said) in [
        ("\"Name\": \"sun\"", "\"Nmae\": \"sun\"", "did you mean `Name`?"),
        ("\"Name\": \"sun\"", "\"Name\": 7", "in Main.Name: expected `System.String`, found `7`"),
        ("\"Name\": \"sun\"", "\"Name\" \"sun\"", "expected `:`"),
    ] {
        let scratch = with_library("polymorphic", "json");
        scratch
            .edit("edit/a.json", old, new)
            .kiln(&format!("{PACK} --message-format msbuild"))
            .expect(1, &["edit/a.json(4,", said]);
        assert_eq!(scratch.list("new"), [""; 0]);
    }
}

#[test]
fn packing_reports_every_mistake() {
    let scratch = unpacked_asset(&vec![1_u16]);
    scratch.write("edit/a.json", "[\n-1, // a comment\n2,\n\"x\"]");
    scratch.kiln("pack edit --out new").expect(1, &["edit/a.json:2:1", "out of range", "edit/a.json:4:1", "found `x`"]);
}

#[test]
fn shared_objects_in_a_list_of_their_own_still_pack() {
    let scratch = with_library("shared_cycle", "json");
    assert!(scratch.text("edit/a.json").contains("\"$ref\""));
    scratch
        .copy(test_support::repository("tests/stored/shared-objects-1.json"), "edit/a.json")
        .kiln(PACK)
        .expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb"), scratch.read("a.xnb"));
}

#[test]
fn an_unknown_type_is_kept_raw_and_named() {
    let scratch = Scratch::new();
    scratch.copy(case("custom.xnb"), "a.xnb").kiln("unpack a.xnb --out edit").expect(0, &["kept raw", "Demo.Item"]);
    scratch.kiln("pack edit --out new").expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb"), scratch.read("a.xnb"));
}

#[test]
fn a_described_type_unpacks_through_the_library() {
    #[derive(contentkiln::Content)]
    #[content(name = "Demo.Item")]
    struct Item {
        #[content(rename = "Name")]
        name: String,
        #[content(rename = "Price")]
        price: i32,
    }
    let (scratch, mut pipeline) = (Scratch::new(), contentkiln_pipeline::Pipeline::default());
    let options = contentkiln_pipeline::UnpackOptions::new(scratch.path("edit"));
    assert_eq!(pipeline.add_type::<Item>().unpack(&[case("custom.xnb")], &options, |_| {}).diagnostics().next(), None);
    assert_eq!(scratch.text("edit/custom.json"), "{\n  \"Name\": \"Sword\",\n  \"Price\": 12\n}\n");
}

#[test]
fn info_gives_the_header_and_the_asset() {
    let scratch = unpacked(read(case("xbox40-orange.xnb")));
    scratch.kiln("info a.xnb").expect(0, &["platform: Xbox360", "Texture2DReader", "width: 1"]);
    let facts: serde_json::Value = serde_json::from_str(&scratch.kiln("info a.xnb --json").expect(0, &[]).out).unwrap();
    assert_eq!((&facts["version"], &facts["asset"]["format"]), (&5.into(), &"Color".into()));
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    let scratch = unpacked_asset(&BTreeMap::from([(7, 1)]));
    for (json, said) in [
        ("{\"7\": 1,\n\"7\": 2}", "edit/a.json:2:"),
        (r#"{"7": 1, "07": 2}"#, "edit/a.json:1:10"),
        (r#"[{"Key": 7, "Value": 1}, {"Key": 7, "Value": 2}]"#, "edit/a.json:1:26"),
    ] {
        scratch
            .write("edit/a.json", json)
            .kiln("pack edit --out new")
            .expect(1, &["this key is already in the dictionary", said]);
    }
}
