//! 3DS files that are odd, damaged or too large. `golden` compares sound ones with MGCB's models.

use crate::{Scratch, assert_contains, codes, corners, messages};

const NO_PARENT: u16 = u16::MAX;

fn chunk(id: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), &body].concat()
}

/// `count` times one triangle that starts at `x`, as does its own space. `more` follows the faces.
fn object(name: &str, x: f32, count: u16, more: &[u8]) -> Vec<u8> {
    let positions = chunk(0x4110, &[&[3, 0], bytemuck::bytes_of(&[x, 0.0, 0.0, x + 1.0, 0.0, 0.0, x, 1.0, 0.0])]);
    let placement = chunk(0x4160, &[bytemuck::bytes_of(&[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, x, 0.0, 0.0])]);
    let faces = chunk(0x4120, &[&count.to_le_bytes(), &[0, 0, 1, 0, 2, 0, 0, 0].repeat(count.into()), more]);
    chunk(0x4000, &[name.as_bytes(), &[0], &chunk(0x4100, &[&positions, &placement, &faces])])
}

/// A node with a key for each place along X.
fn node(name: &str, parent: u16, places: &[f32]) -> Vec<u8> {
    let key = |(frame, &x): (u32, &f32)| [&frame.to_le_bytes(), &[0, 0][..], &x.to_le_bytes(), &[0; 8]].concat();
    let keys: Vec<u8> = (0..).zip(places).flat_map(key).collect();
    let track = chunk(0xB020, &[&[0; 10], &(places.len() as u32).to_le_bytes(), &keys]);
    chunk(0xB002, &[&chunk(0xB010, &[name.as_bytes(), &[0; 5], &parent.to_le_bytes()]), &track])
}

fn file(objects: &[Vec<u8>], nodes: &[Vec<u8>]) -> Vec<u8> {
    chunk(0x4D4D, &[&chunk(0x3D3D, &[&objects.concat()]), &chunk(0xB000, &[&nodes.concat()])])
}

fn triangle(name: &str) -> Vec<u8> {
    object(name, 0.0, 1, &[])
}

#[test]
fn a_node_may_come_before_its_parent() {
    let scratch = Scratch::new();
    scratch.write("a.3ds", file(&[triangle("a")], &[node("a", 1, &[2.0]), node("b", NO_PARENT, &[5.0])]));
    let model = scratch.model("a.3ds", "");
    let bones: Vec<_> = model.bones.iter().map(|bone| (bone.name.as_deref().unwrap(), bone.parent)).collect();
    assert_eq!(bones, [("<3DSRoot>", None), ("b", Some(0)), ("a", Some(1))]);
    assert_eq!(corners(&model).iter().map(|corner| corner.x).collect::<Vec<_>>(), [7.0, 8.0, 7.0]);
}

#[test]
fn meshes_of_one_name_stay_where_the_file_has_them() {
    let scratch = Scratch::new();
    scratch
        .write("a.3ds", file(&[object("a", 2.0, 1, &[]), object("a", 5.0, 1, &[])], &[node("a", NO_PARENT, &[2.0])]));
    assert_eq!(codes(&scratch.build("a.3ds", "")), ["model-malformed"]);
    let mut across: Vec<_> = corners(&scratch.model("a.3ds", "")).iter().map(|corner| corner.x).collect();
    across.sort_by(f32::total_cmp);
    assert_eq!(across, [2.0, 2.0, 3.0, 5.0, 5.0, 6.0]);
}

#[test]
fn what_is_left_out_is_a_warning() {
    let scratch = Scratch::new();
    assert_eq!(messages(&scratch.build("formats/mill.3ds formats/roofs.3ds", "")), "");
    let light = chunk(0x4000, &[b"sun\0", &chunk(0x4600, &[&[0; 12]])]);
    let unknown_material = chunk(0x4130, &[b"silk\0\x01\0\0\0"]);
    for (file, code) in [
        (file(&[triangle("a")], &[node("a", NO_PARENT, &[0.0, 1.0])]), "model-animation-dropped"),
        (file(&[triangle("a"), light], &[]), "model-camera-light-dropped"),
        (file(&[triangle("a"), triangle("b")], &[node("a", NO_PARENT, &[])]), "model-geometry-dropped"),
        (file(&[object("a", 0.0, 1, &unknown_material)], &[]), "model-material-missing"),
        (file(&[triangle("a")], &[node("a", 7, &[])]), "model-malformed"),
        (file(&[], &[]), "model-empty"),
    ] {
        assert_eq!(codes(&scratch.write("a.3ds", file).build("a.3ds", "")), [code]);
    }
}

#[test]
fn damage_is_an_error_at_its_byte() {
    let scratch = Scratch::new();
    let mill = scratch.read("formats/mill.3ds");
    let with = |at: usize, byte| [&mill[..at], &[byte], &mill[at + 1..]].concat();
    for (file, wanted) in [
        (Vec::new(), "byte 0: this is not a 3DS file"),
        (mill[..500].to_vec(), "byte 0: in chunk 4D4D: its length is 1241 bytes, and 500 are left"),
        (with(229, 0), "byte 227: in chunk 4110: its length is 0 bytes"),
        (with(234, 255), "byte 295: in chunk 4110: values are missing"),
        (with(405, 9), "byte 405: in chunk 4120: vertex 9 is asked for, and there are 5"),
        (with(217, 0xE9), "byte 216: the name `R\u{FFFD}of` is not valid UTF-8"),
        (file(&[], &[node("a", 1, &[]), node("b", 0, &[])]), "a node is its own ancestor"),
        (file(&[object("a", 0.0, 10_000, &[])], &vec![node("a", NO_PARENT, &[]); 1000]), "more than 512 MiB"),
    ] {
        assert_contains(&scratch.write("a.3ds", file).failure("a.3ds", ""), wanted);
    }
}
