//! Saves, with none of the game's types at hand.

use std::collections::BTreeMap;

use contentkiln::Content;
use contentkiln::save::{Encoding, Format};

use crate::common::Scratch;

#[derive(Content, Debug, PartialEq)]
struct Hero {
    gold: u32,
    title: Option<String>,
    age: Option<u8>,
    orders: Vec<Order>,
    bag: BTreeMap<String, u8>,
}

#[derive(Content, Debug, PartialEq)]
enum Order {
    Wait,
    Heal(u8),
}

fn hero() -> Hero {
    Hero { gold: 70, title: None, age: Some(9), orders: vec![Order::Wait, Order::Heal(5)], bag: BTreeMap::new() }
}

fn unpacked(encoding: Encoding, options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("saves/slot.dat", Format::new(3).to_bytes(&hero(), encoding).unwrap()).write("saves/notes.txt", "");
    scratch.kiln(&format!("unpack saves --out edit{options}")).expect(0, &["1 unpacked"]);
    scratch
}

fn repacked(scratch: &Scratch) -> Hero {
    scratch.kiln("pack edit --out saves").expect(0, &["1 packed"]);
    Format::new(3).strict().from_bytes(&scratch.read("saves/slot.dat")).unwrap()
}

#[test]
fn a_binary_save_is_edited_as_text() {
    let scratch = unpacked(Encoding::Binary, "");
    scratch.kiln("info saves/slot.dat").expect(0, &["type: Hero", "encoding: binary", "save version: 3"]);
    scratch.edit("edit/slot.json", "\"gold\": 70", "\"gold\": 999").edit(
        "edit/slot.json",
        "\"age\": 9",
        "\"age\": null",
    );
    scratch.edit("edit/slot.json", "\"title\": null", r#""title": {"$type": "string", "$value": "Sir"}"#);
    scratch.edit("edit/slot.json", "\"bag\": {}", "\"bag\": {\"ore\": 2}");
    let expected = Hero { gold: 999, title: Some("Sir".into()), age: None, bag: [("ore".into(), 2)].into(), ..hero() };
    assert_eq!(repacked(&scratch), expected);

    let scratch = unpacked(Encoding::Binary, " --format ron");
    scratch.edit("edit/slot.ron", "Heal(5)", "Heal(6), Wait");
    assert_eq!(repacked(&scratch).orders, [Order::Wait, Order::Heal(6), Order::Wait]);
}

#[test]
fn an_xml_save_is_its_own_editable_form() {
    let scratch = unpacked(Encoding::Xml, "");
    scratch.kiln("info saves/slot.dat").expect(0, &["type: Hero", "encoding: xml", "save version: 3"]);
    scratch.edit("edit/slot.xml", "<gold>70", "<gold>71");
    assert_eq!(repacked(&scratch).gold, 71);
}

#[test]
fn a_bad_edit_or_a_damaged_save_is_refused() {
    let scratch = unpacked(Encoding::Binary, "");
    let before = scratch.read("saves/slot.dat");
    scratch
        .edit("edit/slot.json", "70", "-1")
        .kiln("pack edit --out saves")
        .expect(1, &["slot.json:2", "out of range"]);
    assert_eq!(scratch.read("saves/slot.dat"), before);
    scratch.write("cut.save", &before[..40]).kiln("info cut.save").expect(1, &["checksum"]);

    let scratch = unpacked(Encoding::Xml, "");
    scratch.edit("edit/slot.xml", "</gold>", "").kiln("pack edit --out saves").expect(1, &["slot.xml:"]);
}

#[test]
fn the_saves_of_the_first_release_pack_to_their_own_bytes() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/saves");
    for (extension, format) in [("save", "json"), ("save", "ron"), ("save", "xml"), ("xml", "json")] {
        let (scratch, name) = (Scratch::new(), format!("profile-layout-1.{extension}"));
        scratch.copy(folder.join(&name), &name).kiln(&format!("info {name}")).expect(0, &["type: Profile"]);
        scratch.kiln(&format!("unpack {name} --out edit --format {format}")).expect(0, &[]);
        scratch.kiln("pack edit --out new").expect(0, &[]);
        assert_eq!(scratch.read(&format!("new/{name}")), scratch.read(&name));
    }
}
