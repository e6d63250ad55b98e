//! Packing what this tool did not unpack.

use std::collections::BTreeMap;

use contentkiln::assets::{SoundEffect, SpriteFont, SurfaceFormat, Texture2D};
use contentkiln::math::Rectangle;
use serde_json::{Value, json};
use test_support::case;

use crate::common::{Scratch, png};

fn xnbcli(readers: &[&str], content: Value) -> String {
    let reader = |name| json!({"type": format!("Microsoft.Xna.Framework.Content.{name}"), "version": 0});
    let header = json!({"target": "w", "formatVersion": 5, "hidef": true, "compressed": true});
    json!({"header": header, "readers": readers.iter().map(reader).collect::<Vec<_>>(), "content": content}).to_string()
}

#[test]
fn lone_pictures_and_sounds_get_stated_defaults() {
    let scratch = Scratch::new();
    scratch.write("mod/a.png", png(1, 1, &[[200, 100, 50, 128]])).copy(case("extensible.wav"), "mod/x/b.wav");
    scratch.kiln("pack mod --out new").expect(0, &["premultiplied Color texture", "Windows and Reach", "2 packed"]);
    assert_eq!(scratch.first_pixel("new/a.xnb"), [100, 50, 25, 128]);
    assert_eq!(scratch.load::<SoundEffect>("new/x/b.xnb").loop_length, 4);
}

#[test]
fn other_lone_files_name_the_side_file_that_they_lack() {
    Scratch::new().write("a.json", "{}").kiln("pack a.json --out new").expect(1, &["a.kiln.json is missing"]);
}

#[test]
fn xnbclis_textures_fonts_and_dictionaries_pack() {
    let scratch = Scratch::new();
    let dot = png(1, 1, &[[200, 100, 50, 128]]);
    scratch
        .write("mod/t.png", &dot)
        .write("mod/t.json", xnbcli(&["Texture2DReader"], json!({"format": 0, "export": "t.png"})));
    let area = json!({"x": 0, "y": 0, "width": 1, "height": 2});
    let font = json!({
        "texture": {"format": 0, "export": "f.png"}, "glyphs": [area], "cropping": [area], "characterMap": ["é"],
        "verticalLineSpacing": 9, "horizontalSpacing": 1.5, "kerning": [{"x": 0, "y": 1, "z": 2}], "defaultCharacter": null,
    });
    scratch
        .write("mod/f.png", png(1, 2, &[[255; 4]; 2]))
        .write("mod/f.json", xnbcli(&["SpriteFontReader", "Texture2DReader"], font));
    let readers =
        ["DictionaryReader`2[[System.Int32, mscorlib],[System.String, mscorlib]]", "Int32Reader", "StringReader"];
    scratch.write("mod/d.json", xnbcli(&readers, json!({"7": "Parsnip"})));

    assert_eq!(scratch.kiln("pack mod --out new").expect(0, &["3 packed"]).err, "");
    assert_eq!(scratch.read("new/t.xnb")[..6], *b"XNBw\x05\x81");
    assert_eq!(*scratch.load::<Texture2D>("new/t.xnb").levels[0], [100, 50, 25, 128]);
    let font: SpriteFont = scratch.load("new/f.xnb");
    assert_eq!(
        (font.glyph('é').unwrap().bounds, font.glyphs[0].right_bearing, font.spacing),
        (Rectangle::new(0, 0, 1, 2), 2.0, 1.5)
    );
    assert_eq!(scratch.load::<BTreeMap<i32, String>>("new/d.xnb")[&7], "Parsnip");
}

#[test]
fn xnbclis_json_names_its_picture_and_its_format() {
    let scratch = Scratch::new();
    scratch.write("mod/mine.png", png(1, 1, &[[255, 0, 0, 255]]));
    for (number, format) in [(0, SurfaceFormat::Color), (2, SurfaceFormat::Bgra5551), (6, SurfaceFormat::Color)] {
        scratch.write("mod/t.json", xnbcli(&["Texture2DReader"], json!({"format": number, "export": "mine.png"})));
        scratch.kiln("pack mod --out new").expect(0, &["1 packed"]);
        assert_eq!(scratch.load::<Texture2D>("new/t.xnb").format, format);
        assert_eq!(scratch.first_pixel("new/t.xnb"), [255, 0, 0, 255]);
    }
    scratch.edit("mod/t.json", "mine", "../mod/mine").kiln("pack mod --out new").expect(1, &["in the same folder"]);
}

#[test]
fn what_was_compressed_for_a_phone_is_lz4_again() {
    let json = xnbcli(&["ListReader`1[[System.Int32, mscorlib, Version=4.0.0.0]]", "Int32Reader"], json!([1]));
    let scratch = Scratch::new();
    scratch.write("a.json", json).edit("a.json", "\"w\"", "\"i\"").kiln("pack a.json --out new").expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb")[..6], *b"XNBi\x05\x41");
}
