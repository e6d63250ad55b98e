//! `kiln diff`.

use std::collections::BTreeMap;

use contentkiln::assets::Texture2D;
use contentkiln::xnb::{self, Compression, Target};
use contentkiln::{Asset, Content, Document, Objects, Registry, Shared};
use contentkiln_pipeline::Pipeline;
use contentkiln_pipeline::diff::DiffOptions;
use serde_json::{Value, json};
use test_support::{case, copy_folder, corpus, files_under, golden, read};

use crate::common::Scratch;
use crate::models::golden_model;
use crate::mods::{fish, game};
use crate::paint;

/// Each asset that differs with its changes, from the JSON form.
pub(crate) fn differences(scratch: &Scratch, arguments: &str) -> BTreeMap<String, Value> {
    let run = scratch.kiln(&format!("diff {arguments} --json"));
    let lines = run.out.lines().map(|line| line.parse::<Value>().unwrap()).filter(|line| line["kind"] == "asset");
    let assets: BTreeMap<_, _> =
        lines.map(|line| (line["name"].as_str().unwrap().to_owned(), line["changes"].clone())).collect();
    run.expect(i32::from(!assets.is_empty()), &["summary"]);
    assets
}

fn files<A: Asset>(old: &A, new: &A) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("old.xnb", xnb::to_bytes(old).unwrap()).write("new.xnb", xnb::to_bytes(new).unwrap());
    scratch
}

fn changes<A: Asset>(old: &A, new: &A) -> Value {
    differences(&files(old, new), "old.xnb new.xnb").remove("new.xnb").unwrap_or_default()
}

fn value(path: &str, old: impl Into<Value>, new: impl Into<Value>) -> Value {
    json!({"change": "value", "path": path, "old": old.into(), "new": new.into()})
}

fn pixels([x, y, width, height]: [u32; 4], count: u32) -> Value {
    json!({"change": "pixels", "path": "", "x": x, "y": y, "width": width, "height": height, "count": count})
}

#[test]
fn three_edits_make_a_mod_of_three_files_and_are_named() {
    let scratch = game();
    scratch.edit("edit/Data/Fish.json", "3", "4");
    paint(&scratch, "edit/Art/Town/sign.png", |pixels| pixels[1] = [1, 2, 3, 255]);
    let mut raw = scratch.read("edit/Data/Custom.raw");
    *raw.last_mut().unwrap() ^= 1;
    scratch.write("edit/Data/Custom.raw", &raw).kiln("pack edit --out mod --changed-only").expect(0, &["3 packed"]);
    let bytes = json!({"change": "bytes", "path": "", "offset": raw.len() - 1, "old_length": 1, "new_length": 1});
    let expected = json!({"Art/Town/sign.xnb": [pixels([1, 0, 1, 1], 1)], "Data/Custom.xnb": [bytes], "Data/Fish.xnb": [value("[2]", 3, 4)]});
    assert_eq!(json!(differences(&scratch, "game mod --overlay")), expected);
    scratch.kiln("pack edit --out new --compress lz4").expect(0, &[]);
    assert_eq!(json!(differences(&scratch, "game new")), expected);
    let said =
        ["changed Data/Fish.xnb\n  [2]: 3 -> 4", "1 pixel in the rectangle at 1,0 of 1 by 1", "3 changed, 5 unchanged"];
    scratch.kiln("diff game new").expect(1, &said).expect(1, &["compared as bytes", "--reference"]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn three_edits_among_real_files_make_a_mod_of_three_files_and_are_named() {
    let scratch = Scratch::new();
    copy_folder(&corpus("xnb"), &scratch.path("game"));
    scratch.kiln("unpack game --out edit").expect(0, &["119 unpacked", "4 other files"]);
    let first = |kind: &str| {
        let is_of_kind =
            |name: &String| name.ends_with(".kiln.json") && scratch.text(&format!("edit/{name}")).contains(kind);
        scratch.list("edit").into_iter().find(is_of_kind).unwrap().replace(".kiln.json", "")
    };
    let (font, song, texture) = (first("\"font\""), first("SongReader"), "mono+CocosSharp/w5-lzx-f2-hd");
    scratch.edit(&format!("edit/{font}.json"), "\"line_spacing\": ", "\"line_spacing\": 1");
    scratch.edit(&format!("edit/{song}.json"), ".wma", ".ogg");
    paint(&scratch, &format!("edit/{texture}.png"), |pixels| pixels[3] = [1, 2, 3, 255]);
    scratch.kiln("pack edit --out mod --changed-only").expect(0, &["3 packed, 116 unchanged"]);
    let found = differences(&scratch, "game mod --overlay");
    assert!(
        found.keys().eq(&scratch.list("mod")) && found.values().all(|changes| changes.as_array().unwrap().len() == 1)
    );
    assert_eq!(found[&format!("{font}.xnb")][0]["path"], "line_spacing");
    assert_eq!(found[&format!("{song}.xnb")][0]["path"], "File");
    assert_eq!(found[&format!("{texture}.xnb")][0]["change"], "pixels");
    scratch.kiln("pack edit --out game").expect(0, &["3 packed, 116 unchanged"]);
}

#[test]
fn folders_list_what_was_added_and_removed_and_count_other_files() {
    let scratch = Scratch::new();
    scratch
        .write("old/Same.xnb", fish(3))
        .write("old/gone.xnb", fish(3))
        .write("old/notes.txt", "")
        .write("old/a.ini", "x\ny");
    scratch.write("new/same.xnb", fish(3)).write("new/x/more.xnb", fish(3)).write("new/a.ini", "w\r\nx\r\ny");
    let said =
        ["removed gone.xnb", "added x/more.xnb", "line 1: added \"w\"", "1 changed, 1 added, 1 removed, 1 unchanged"];
    scratch.kiln("diff old new").expect(1, &said).expect(1, &["1 other file in only one folder: 1 .txt"]);
    scratch.kiln("diff old old").expect(0, &["4 unchanged"]);
}

#[test]
fn a_bad_file_is_named_and_the_rest_go_on() {
    let scratch = Scratch::new();
    let mips = read(case("mips.xnb"));
    scratch
        .write("old/a.xnb", &mips[..mips.len() - 1])
        .write("new/a.xnb", &mips)
        .write("old/b.xnb", fish(1))
        .write("new/b.xnb", fish(2));
    scratch.kiln("diff old new").expect(1, &["old/a.xnb: byte 6", "1 changed, 1 failed"]);
    scratch.kiln("diff old new/a.xnb").expect(1, &["cannot be compared with a folder"]);
    scratch.kiln("diff old absent").expect(1, &["absent", "no such file"]);
}

#[test]
fn compression_and_readers_names_are_no_difference_but_the_header_and_the_type_are() {
    let (scratch, mut target) = (files(&vec![1], &vec![1]), Target::default());
    (target.compression, target.runtime_version) = (Compression::Lzx, "3.7.1".parse().ok());
    let write = |target: &Target| {
        scratch.write("new.xnb", xnb::encode(&vec![1], target, &Registry::default()).unwrap().to_vec())
    };
    write(&target).kiln("diff old.xnb new.xnb").expect(0, &["1 unchanged"]);
    target.profile = xnb::Profile::HiDef;
    write(&target).kiln("diff old.xnb new.xnb").expect(1, &["(profile): \"Reach\" -> \"HiDef\""]);
    scratch.copy(case("mips.xnb"), "new.xnb").kiln("diff old.xnb new.xnb").expect(1, &["(type): ", "Texture2D"]);
}

#[test]
fn an_item_that_is_inserted_or_removed_is_one_change() {
    let old: Vec<i32> = (0..1000).collect();
    let mut new = old.clone();
    new.remove(900);
    new.insert(1, -1);
    let expected =
        json!([{"change": "added", "path": "[1]", "new": -1}, {"change": "removed", "path": "[900]", "old": 900}]);
    assert_eq!(changes(&old, &new), expected);
}

#[test]
fn an_edit_beside_an_insertion_is_told_from_it() {
    let row =
        |name: &str, price: &str| BTreeMap::from([("Name".to_owned(), name.to_owned()), ("a b".into(), price.into())]);
    let found =
        changes(&vec![row("Axe", "1"), row("Bow", "2")], &vec![row("Axe", "1"), row("Ale", "7"), row("Bow", "3")]);
    assert_eq!(
        found,
        json!([{"change": "added", "path": "[1]", "new": row("Ale", "7")}, value("[2][\"a b\"]", "2", "3")])
    );
}

#[test]
fn tiles_that_are_replaced_stay_in_their_places() {
    let found = changes(&vec![0, 0, 0, 1, 1, 1, 0, 0, 1, 1], &vec![0, 0, 1, 1, 1, 0, 0, 0, 1, 2]);
    assert_eq!(found, json!([value("[2]", 0, 1), value("[5]", 1, 0), value("[9]", 1, 2)]));
}

#[test]
fn a_long_text_is_compared_by_its_lines() {
    let old = "A line of a script.\n".repeat(20);
    assert_eq!(changes(&old, &(old.clone() + "End.")), json!([{"change": "added", "path": "line 21", "new": "End."}]));
}

#[test]
fn a_games_own_type_has_its_members_named() {
    let scratch = Scratch::new();
    scratch
        .copy(golden("xml/GameLib.dll"), "Game.dll")
        .copy(test_support::repository("tests/stored/unpacked-1/original/dog.xnb"), "a.xnb");
    scratch.kiln("unpack a.xnb --out edit --reference Game.dll").expect(0, &[]);
    scratch.edit("edit/a.json", "Wafer", "Other").kiln("pack edit --out new --reference Game.dll").expect(0, &[]);
    let found = differences(&scratch, "a.xnb new/a.xnb --reference Game.dll");
    assert_eq!(found["a.xnb"], json!([value("[0].puppies[1].name", "Wafer", "Other")]));
}

#[test]
fn shared_objects_are_compared_once_whatever_their_ids() {
    #[derive(Content)]
    struct Room {
        name: String,
        exit: Shared<Room>,
    }
    #[derive(Content)]
    struct House {
        rooms: Vec<Shared<Room>>,
    }
    let house = |names: &[&str]| {
        let mut objects = Objects::default();
        let rooms =
            names.iter().map(|name| objects.insert_cyclic(|_, exit| Room { name: (*name).into(), exit })).collect();
        Document::new(House { rooms }, objects)
    };
    let (scratch, mut pipeline) = (files(&house(&["a", "b", "c"]), &house(&["z", "a", "b", "d"])), Pipeline::default());
    pipeline.add_type::<Document<House>>();
    let found = pipeline.diff(&scratch.path("old.xnb"), &scratch.path("new.xnb"), &DiffOptions::default());
    assert_eq!(
        Vec::from_iter(found.assets[0].changes.iter().map(|change| &change.path)),
        ["rooms[0]", "rooms[3].name"]
    );
}

#[test]
fn a_picture_has_its_rectangle_or_its_new_size() {
    let picture = |width: u32, painted: &[usize]| {
        let mut pixels = vec![[0; 4]; width as usize * 8];
        painted.iter().for_each(|&index| pixels[index] = [255; 4]);
        Texture2D::from_rgba8(width, 8, pixels.into_flattened())
    };
    assert_eq!(changes(&picture(10, &[]), &picture(10, &[25, 42])), json!([pixels([2, 2, 4, 3], 2)]));
    assert_eq!(changes(&picture(10, &[]), &picture(12, &[])), json!([value("width", 10, 12)]));
}

#[test]
fn a_font_is_compared_in_its_files() {
    let scratch = crate::unpacked(read(&files_under(&golden("font"), ".xnb")[0]));
    scratch.edit("edit/a.json", "\"line_spacing\": ", "\"line_spacing\": 1");
    paint(&scratch, "edit/a.png", |pixels| pixels[0] = [255; 4]);
    scratch.kiln("pack edit --out new").expect(0, &[]);
    scratch.kiln("diff a.xnb new/a.xnb").expect(1, &["  .json line_spacing: ", "  .png: ", "in the rectangle at 0,0"]);
}

#[test]
fn a_model_has_its_bones_and_its_triangles() {
    let (old, mut new) = (golden_model("expected/triangle"), golden_model("expected/triangle"));
    new.bones[0].transform.rows[3][0] = 5.0;
    let buffer = new.meshes[0].parts[0].vertex_buffer.unwrap();
    new.objects[buffer].data.make_mut()[..4].copy_from_slice(&9_f32.to_le_bytes());
    let triangles = json!({"change": "triangles", "path": "meshes[0].parts[0].Position", "count": 1});
    let found = changes(&old, &new);
    assert!(found[0]["path"].as_str().unwrap().starts_with("bones[0].transform") && found[0]["new"] == 5.0, "{found}");
    assert_eq!(found.as_array().unwrap()[1..], [triangles]);
}
