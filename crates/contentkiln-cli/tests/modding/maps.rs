//! Stardew Valley's maps and fonts, and the folders of its other tools.

use std::collections::BTreeMap;

use contentkiln::assets::SpriteFont;
use contentkiln::xnb;
use contentkiln_pipeline::Pipeline;
use contentkiln_pipeline::kind::Preview;
use serde_json::json;
use test_support::{case, read};

use crate::common::{Scratch, png};
use crate::diff::differences;
use crate::{payload, unpacked};

const MAP_READER: &str = "xTile.Pipeline.TideReader, xTile";

fn farm() -> Vec<u8> {
    read(case("games/farm.tbin"))
}

fn built(tbin: &[u8]) -> Vec<u8> {
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let table = [&[1, MAP_READER.len() as u8], MAP_READER.as_bytes(), &[0, 0, 0, 0, 0, 1]].concat();
    [&b"XNBw\x05\x00"[..], &length(14 + table.len() + tbin.len()), &table, &length(tbin.len()), tbin].concat()
}

#[track_caller]
fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..start], new, &bytes[start + old.len()..]].concat()
}

#[test]
fn a_map_is_all_in_its_tmx_file_and_an_edit_changes_nothing_else() {
    let scratch = unpacked(built(&farm()));
    assert_eq!(scratch.list("edit"), ["a.kiln.json", "a.tmx"]);
    assert!(!scratch.text("edit/a.kiln.json").contains("irregular"));
    scratch.kiln("pack edit --out new").expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb"), built(&farm()));

    scratch.edit("edit/a.tmx", "\n2,6,", "\n16,6,").edit("edit/a.tmx", "Dirt", "Wood");
    scratch.kiln("pack edit --out new").expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb"), built(&replaced(&replaced(&farm(), b"S\x01", b"S\x0F"), b"Dirt", b"Wood")));
}

#[test]
fn a_map_that_tiled_saved_is_no_edit() {
    let scratch = unpacked(built(&farm()));
    scratch.copy(case("games/farm-saved-by-tiled.tmx"), "edit/a.tmx");
    assert_eq!(scratch.kiln("pack edit --out mod --changed-only").expect(0, &["0 packed"]).err, "");
}

#[test]
fn a_loose_map_stays_loose_even_with_odd_records() {
    let odd = replaced(&farm(), b"N\x01\0\0\0", b"N\0\0\0\0N\x01\0\0\0");
    let scratch = Scratch::new();
    scratch.write("mod/maps/farm.tbin", farm()).write("mod/odd.TBIN", &odd).write("mod/bad.tbin", &farm()[..90]);
    scratch.kiln("unpack mod --out edit").expect(0, &["2 unpacked", "ends too early"]);
    scratch.kiln("unpack mod/bad.tbin --out edit").expect(1, &["ends too early"]);
    scratch.kiln("pack edit/maps/farm.tmx edit/odd.tmx --out new").expect(0, &[]);
    assert_eq!(scratch.contents("new"), [("maps/farm.tbin".into(), farm()), ("odd.tbin".into(), odd)]);
    scratch.edit("edit/odd.tmx", "Dirt", "Wood").kiln("unpack mod --out edit").expect(1, &["would lose"]);
}

#[test]
fn what_tbin_cannot_hold_is_refused_by_name() {
    for (old, new, named) in [
        ("source=\"paths", "source=\"C:/Users/me/paths", "outside the game's folder"),
        ("orthogonal", "isometric", "isometric"),
        ("infinite=\"0\"", "infinite=\"1\"", "an infinite map"),
        ("</map>", "<imagelayer name=\"Sky\"/></map>", "image layer `Sky`"),
        ("</map>", "<group name=\"All\"/></map>", "group layer `All`"),
        ("</map>", "<tileset firstgid=\"99\" source=\"a.tsx\"/></map>", "external tileset `a.tsx`"),
        ("tileid=\"6\" duration=\"250\"", "tileid=\"6\" duration=\"9\"", "differ in duration"),
        ("<layer id=\"1\"", "<layer offsetx=\"3\" id=\"1\"", "offset of the layer `Back`"),
        ("name=\"paths\"", "name=\"outdoors\"", "two tilesets with the name `outdoors`"),
        ("type=\"float\"", "type=\"class\"", "`Light`, of the type `class`"),
        ("name=\"Back\" width=\"4\"", "name=\"Back\" width=\"2000000000\"", "memory"),
    ] {
        unpacked(built(&farm())).edit("edit/a.tmx", old, new).kiln("pack edit --out new").expect(1, &[named]);
    }
}

#[test]
fn an_object_that_reaches_no_tile_gets_a_warning() {
    let object = |name| {
        format!(
            "<object name='{name}' x='0' y='16' width='16' height='16'><properties><property name='a'/></properties></object>"
        )
    };
    let group = format!("<objectgroup name='Back'>{}{}</objectgroup></map>", object("TileData"), object("Note"));
    let scratch = unpacked(built(&farm()));
    scratch.edit("edit/a.tmx", "</map>", &group);
    scratch.kiln("pack edit --out new").expect(0, &["covers no whole tile", "this object is dropped", "a.tmx:"]);
    assert_eq!(scratch.read("new/a.xnb"), built(&farm()));
}

#[test]
fn maps_and_fonts_have_facts_and_views() {
    let inspector = Pipeline::default().inspector(&[]).unwrap();
    let summary = inspector.summary(&built(&farm())).unwrap();
    assert_eq!((summary.facts.caption(), summary.references), ("4 × 2", vec!["Seasons/spring".into(), "paths".into()]));
    let Preview::Scene(scene) = inspector.preview(&built(&farm())).unwrap() else { panic!("a map is a scene") };
    assert_eq!((scene.layers[0].sprites.len(), scene.animations.len(), scene.layers[2].outlines.len()), (7, 2, 2));
    assert_eq!(scene.layers[0].sprites[6].source, Some([19, 1, 16, 16].into()));
    assert_eq!(inspector.summary(&read(case("games/bmfont.xnb"))).unwrap().references, ["Japanese_0"]);
    let Preview::Scene(font) = inspector.preview(&read(case("games/bmfont.xnb"))).unwrap() else { panic!("a scene") };
    assert_eq!([font.layers[0].is_hidden, font.layers[1].is_hidden], [false, true]);
}

#[test]
fn a_bmfont_is_its_xml_and_is_checked() {
    let file = read(case("games/bmfont.xnb"));
    let scratch = unpacked(&file);
    scratch.edit("edit/a.fnt", "Japanese_0", "Korean.png").kiln("pack edit --out new").expect(0, &["write `Korean`"]);
    assert_eq!(scratch.read("new/a.xnb"), replaced(&file, b"Japanese_0", b"Korean.png"));
    scratch.edit("edit/a.fnt", "<chars count=\"0\"/>", "<chars><char id='65' page='1'/></chars>");
    scratch.kiln("pack edit --out new").expect(1, &["no page 1"]);
    scratch.edit("edit/a.fnt", "page='1'/>", "/><char id='65601'/>");
    scratch.kiln("pack edit --out new").expect(1, &["a.fnt:2:", "U+0041 has two glyphs"]);
    scratch.write("edit/a.fnt", "info face=\"x\"").kiln("pack edit --out new").expect(1, &["only the XML form"]);
}

#[test]
fn xnbclis_maps_and_bmfonts_pack() {
    let json = |reader: &str, export: &str| {
        let header = json!({"target": "w", "formatVersion": 5, "hidef": true, "compressed": false});
        json!({"header": header, "readers": [{"type": reader, "version": 0}], "content": {"export": export}})
            .to_string()
    };
    let scratch = Scratch::new();
    scratch.write("mod/Farm.json", json(MAP_READER, "Farm.tbin")).write("mod/Farm.tbin", farm());
    scratch.write("mod/Font.json", json("BmFont.XmlSourceReader, BmFont", "Font.xml")).write("mod/Font.xml", "<font/>");
    assert_eq!(scratch.kiln("pack mod --out new").expect(0, &["2 packed"]).err, "");
    assert_eq!(payload(&scratch.read("new/Farm.xnb")), payload(&built(&farm())));
    assert!(scratch.read("new/Font.xnb").ends_with(b"\x01\x07<font/>"));
}

#[test]
fn a_map_from_stardew_xnb_hack_packs() {
    let tmx = r#"<?xml version="1.0"?>
<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
  <properties><property name="@Description" type="string" value="Shed" /></properties>
  <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="6" columns="3">
    <image source="Mines/mine.png" width="48" height="32" />
  </tileset>
  <layer name="Back" width="2" height="1"><properties /><data encoding="csv">4,5</data></layer>
  <objectgroup name="Back" visible="false"><object name="TileData" x="0" y="0" width="32" height="16">
    <properties><property name="On" type="bool" value="True" /></properties>
  </object></objectgroup>
</map>"#;
    let scratch = Scratch::new();
    scratch.write("hack/Shed.tmx", tmx).kiln("pack hack --out new").expect(0, &["a map of Stardew Valley"]);
    let packed = scratch.read("new/Shed.xnb");
    let count = |part: &[u8]| packed.windows(part.len()).filter(|window| *window == part).count();
    assert_eq!(
        [count(b"tBIN10\0\0\0\0\x04\0\0\0Shed\0\0\0\0"), count(b"Mines\\mine\x03\0\0\0\x02"), count(b"On\0\x01")],
        [1, 1, 2]
    );
}

#[test]
fn data_from_stardew_xnb_hack_takes_its_type_from_what_it_replaces() {
    let scratch = Scratch::new();
    scratch.write("hack/Numbered.json", r#"{"7": "Parsnip"}"#).write("hack/Named.json", r#"{"Leah": "Hi"}"#);
    scratch.kiln("pack hack --out new").expect(0, &["1 packed", "Numbered.kiln.json is missing"]);
    assert_eq!(scratch.load::<BTreeMap<String, String>>("new/Named.xnb")["Leah"], "Hi");
    scratch.write("new/Numbered.xnb", xnb::to_bytes(&BTreeMap::from([(1, String::new())])).unwrap());
    scratch.kiln("pack hack --out new").expect(0, &[]);
    assert_eq!(scratch.load::<BTreeMap<i32, String>>("new/Numbered.xnb"), [(7, "Parsnip".into())].into());
}

#[test]
fn a_font_from_stardew_xnb_hack_is_not_premultiplied_twice() {
    let area = json!({"X": 0, "Y": 0, "Width": 1, "Height": 1});
    let glyph = json!({"Character": "é", "BoundsInTexture": area, "Cropping": area, "LeftSideBearing": 1.0, "RightSideBearing": 3.0, "Width": 2.0});
    let font = json!({"LineSpacing": 9, "Spacing": 0.0, "DefaultCharacter": null, "Characters": ["é"], "Glyphs": {"é": glyph}});
    let scratch = Scratch::new();
    scratch.write("hack/f.json", font.to_string()).write("hack/f.png", png(1, 1, &[[128; 4]]));
    scratch.kiln("pack hack --out new").expect(0, &["1 packed"]);
    let font: SpriteFont = scratch.load("new/f.xnb");
    assert_eq!((&*font.texture.levels[0], font.glyphs[0].right_bearing), (&[128; 4][..], 3.0));
}

/// The numbers are those that SMAPI gives the tiles of a `.tmx` file.
#[test]
fn flipped_tiles_become_smapis_properties_and_come_back() {
    let inspector = Pipeline::default().inspector(&[]).unwrap();
    for (flags, properties, drawn) in [
        (0b100, json!({"@Flip": 1}), (true, 0.0)),
        (0b010, json!({"@Flip": 2}), (true, 180.0)),
        (0b110, json!({"@Rotation": 180}), (false, 180.0)),
        (0b001, json!({"@Flip": 2, "@Rotation": 90}), (true, 270.0)),
        (0b101, json!({"@Rotation": 90}), (false, 90.0)),
        (0b011, json!({"@Rotation": -90}), (false, 270.0)),
        (0b111, json!({"@Flip": 2, "@Rotation": -90}), (true, 90.0)),
    ] {
        let scratch = unpacked(built(&farm()));
        scratch.write("old.xnb", built(&farm())).edit("edit/a.tmx", "\n2,6,", &format!("\n2,{},", flags << 29 | 6_u32));
        scratch.kiln("pack edit --out new").expect(0, &["only SMAPI", "at 1, 0 in the layer `Back`"]);
        let added = json!([{"change": "added", "path": "layers.Back.tile_data[\"1,0\"]", "new": properties}]);
        assert_eq!(differences(&scratch, "old.xnb new/a.xnb")["a.xnb"], added);
        scratch.kiln("unpack new --out again").expect(0, &[]);
        assert_eq!(scratch.text("again/a.tmx"), scratch.text("edit/a.tmx"));
        let Preview::Scene(scene) = inspector.preview(&scratch.read("new/a.xnb")).unwrap() else { panic!("a scene") };
        let sprite = &scene.layers[0].sprites[1];
        assert_eq!((sprite.is_mirrored, sprite.rotation.to_degrees().round()), drawn);
    }
}

#[test]
fn what_the_game_may_not_load_gets_a_warning() {
    for (old, new, named) in [
        ("\n2,6,", "\n2,9999,", "at 1, 0 in the layer `Back` lies outside its tile sheet"),
        ("source=\"paths", "source=\"../../Downloads/paths", "outside the map's folder"),
        ("duration=\"250\"", "duration=\"0\"", "last no time"),
    ] {
        let scratch = unpacked(built(&farm()));
        scratch.write("edit/a.tmx", scratch.text("edit/a.tmx").replace(old, new));
        scratch.kiln("pack edit --out new").expect(0, &["a.tmx", named]);
    }
}

#[test]
fn maps_differ_in_their_cells_and_a_new_one_is_an_asset() {
    let (scratch, edited) = (Scratch::new(), replaced(&farm(), b"S\x01", b"S\x0F"));
    scratch.write("old/a.xnb", built(&farm())).write("old/b.tbin", farm());
    scratch.write("new/a.xnb", built(&edited)).write("new/b.tbin", &edited).write("new/c.tbin", farm());
    let found = differences(&scratch, "old new");
    let cell =
        json!([{"change": "value", "path": "layers.Back.tiles[\"0,0\"]", "old": "outdoors 1", "new": "outdoors 15"}]);
    assert_eq!(json!(found), json!({"a.xnb": cell, "b.tbin": cell, "c.tbin": []}));
}

#[test]
fn a_map_beside_a_picture_of_its_name_is_told_of_it_and_packs_alone() {
    let scratch = Scratch::new();
    scratch.copy(case("games/farm-saved-by-tiled.tmx"), "mod/Town.tmx").write("mod/Town.png", png(1, 1, &[[9; 4]]));
    scratch.kiln("pack mod --out new").expect(0, &["Town.png makes the .xnb of its name"]);
    scratch.kiln("pack mod/Town.tmx --out new").expect(0, &["a map of Stardew Valley"]);
}

#[test]
fn a_loose_map_beside_its_own_tmx_file_is_named_only_if_it_holds_an_edit() {
    let scratch = Scratch::new();
    scratch.write("mod/farm.tbin", farm()).kiln("unpack mod --out mod").expect(0, &[]);
    assert_eq!(scratch.kiln("pack mod --out new").expect(0, &[]).err, "");
    scratch.write("mod/farm.tbin", replaced(&farm(), b"Dirt", b"Wood"));
    scratch.kiln("pack mod --out new").expect(0, &["farm.tbin: this is not packed", "pack-file-unused"]);
}
