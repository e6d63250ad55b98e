//! Editing models as glTF.

use contentkiln::Document;
use contentkiln::assets::Model;
use contentkiln::math::Vector3;
use serde_json::{Value, json};
use test_support::{corpus, golden, read};

use crate::common::Scratch;
use crate::{repacked, unpacked};

/// Rewrites the JSON and the binary chunk of `edit/a.glb`.
pub(crate) fn edit(scratch: &Scratch, change: impl FnOnce(&mut Value, &mut Vec<u8>)) {
    let glb = scratch.read("edit/a.glb");
    let (text, rest) = glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
    let (mut root, mut data) = (serde_json::from_slice(text).unwrap(), rest[8..].to_vec());
    change(&mut root, &mut data);
    let text = root.to_string().into_bytes();
    let size = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    scratch.write("edit/a.glb", [&glb[..12], &size(&text), b"JSON", &text, &size(&data), b"BIN\0", &data].concat());
}

fn positions(model: &Document<Model>) -> Vec<Vector3> {
    let geometry = model.geometry(&model.meshes[0], &model.meshes[0].parts[0]).unwrap();
    let positions = geometry.positions();
    geometry.indices().iter().map(|&index| positions[index as usize]).collect()
}

fn changed_bytes(scratch: &Scratch) -> usize {
    let (old, new) = (crate::payload(&scratch.read("a.xnb")), crate::payload(&scratch.read("new/a.xnb")));
    assert_eq!(old.len(), new.len());
    old.iter().zip(new).filter(|(old, new)| *old != new).count()
}

fn assert_a_moved_vertex_changes_only_itself_and_the_bounds(file: Vec<u8>) {
    let scratch = unpacked(file);
    edit(&scratch, |_, data| data[..4].copy_from_slice(&500_f32.to_le_bytes()));
    let new: Document<Model> = repacked(&scratch);
    assert!(positions(&new).iter().any(|position| position.x == 500.0) && new.meshes[0].bounds.radius > 200.0);
    assert!((1..=20).contains(&changed_bytes(&scratch)));
}

#[test]
fn a_vertex_can_be_moved() {
    assert_a_moved_vertex_changes_only_itself_and_the_bounds(read(golden("model/expected/tent.xnb")));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_vertex_can_be_moved_in_real_models() {
    for name in ["vchelaru+FlatRedBall/x4-none-test_cone.xnb", "CartBlanche+MonoGame-Samples/w5-none-dude.xnb"] {
        assert_a_moved_vertex_changes_only_itself_and_the_bounds(read(corpus("xnb").join(name)));
    }
}

#[test]
fn a_part_may_get_fewer_vertices_and_triangles() {
    let scratch = unpacked(read(golden("model/expected/tent.xnb")));
    let old: Document<Model> = scratch.load("a.xnb");
    edit(&scratch, |root, _| {
        let primitive = &mut root["meshes"][0]["primitives"][0];
        primitive.as_object_mut().unwrap().remove("indices");
        for accessor in primitive["attributes"].clone().as_object().unwrap().values() {
            root["accessors"][accessor.as_u64().unwrap() as usize]["count"] = 3.into();
        }
    });
    let mut expected = old.geometry(&old.meshes[0], &old.meshes[0].parts[0]).unwrap().positions();
    assert!(expected.len() > 3);
    expected.truncate(3);
    expected.reverse();
    assert_eq!(positions(&repacked(&scratch)), expected);
}

#[test]
fn bones_move_and_materials_take_a_tint() {
    let scratch = unpacked(read(golden("model/expected/arm.xnb")));
    edit(&scratch, |root, _| {
        root["nodes"][1].as_object_mut().unwrap().remove("matrix");
        root["nodes"][1]["translation"] = json!([7, 8, 9]);
        root["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.25, 0.5, 0.75, 0.5]);
    });
    let new: Document<Model> = repacked(&scratch);
    assert_eq!(new.bones[1].transform.rows[3], [7.0, 8.0, 9.0, 1.0]);
    assert_eq!(new.objects[new.meshes[0].parts[0].material.unwrap()].tint(), (Vector3::new(0.25, 0.5, 0.75), 0.5));
}

#[test]
fn other_edits_are_refused_rather_than_ignored() {
    type Change = fn(&mut Value);
    let changes: [(Change, &str); 5] = [
        (|root| root["nodes"][0]["name"] = "Other".into(), "no node is called"),
        (|root| root["nodes"].as_array_mut().unwrap().push(json!({})), "and now has"),
        (|root| root["animations"] = json!([{}]), "animations"),
        (|root| root["images"][0]["uri"] = "other.png".into(), "another texture"),
        (|root| root["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 1.into(), "none of it has a place"),
    ];
    for (change, said) in changes {
        let scratch = unpacked(read(golden("model/expected/tent.xnb")));
        edit(&scratch, |root, _| change(root));
        scratch.kiln("pack edit --out new").expect(1, &["edit/a.glb", "cannot be packed", said]);
        assert_eq!(scratch.list("new"), [""; 0]);
    }
}
