//! Editing models as glTF.

use contentkiln::assets::{Model, VertexUsage};
use contentkiln::math::Vector3;
use contentkiln::{Document, xnb};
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

pub(crate) fn golden_model(name: &str) -> Document<Model> {
    xnb::from_bytes(&read(golden(&format!("model/{name}.xnb")))).unwrap()
}

/// One channel's value at each corner of each triangle.
pub(crate) fn corners(model: &Document<Model>, usage: VertexUsage) -> Vec<[f32; 4]> {
    let mut corners = Vec::new();
    for (mesh, part) in model.meshes.iter().flat_map(|mesh| mesh.parts.iter().map(move |part| (mesh, part))) {
        let geometry = model.geometry(mesh, part).unwrap();
        if let Some(values) = geometry.channel(usage, 0).map(Vec::from_iter) {
            corners.extend(geometry.indices().iter().map(|&index| values[index as usize]));
        }
    }
    corners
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

/// A strip of so many triangles, whose positions do not compress.
fn strip(triangles: u32) -> Document<Model> {
    let mut model = golden_model("expected/triangle");
    let part = &mut model.root.meshes[0].parts[0];
    (part.vertex_count, part.triangle_count) = (triangles + 2, triangles);
    let buffer = &mut model.objects[part.vertex_buffer.unwrap()];
    let first = buffer.data[..buffer.declaration.stride as usize].to_vec();
    let vertex = |index: u32| {
        let position = [1.0_f32, 2.0, 3.0].map(|step| (index as f32 * step).sin().to_le_bytes());
        [position.as_flattened(), &first[12..]].concat()
    };
    buffer.data = Vec::from_iter((0..triangles + 2).flat_map(vertex)).into();
    let indices: Vec<_> = (0..triangles).flat_map(|first| first..first + 3).collect();
    model.objects[part.index_buffer.unwrap()] = contentkiln::assets::IndexBuffer::new(&indices);
    model
}

#[test]
fn the_side_file_leaves_the_geometry_to_the_glb() {
    let scratch = crate::unpacked_asset(&strip(5000));
    assert!(scratch.read("edit/a.kiln.json").len() * 25 < scratch.read("a.xnb").len());
    scratch.kiln("pack edit --out new").expect(0, &[]);
    assert!(scratch.read("new/a.xnb") == scratch.read("a.xnb"));
    edit(&scratch, |root, _| root["asset"]["generator"] = "another".into());
    scratch.kiln("pack edit --out mod --changed-only").expect(0, &["0 packed"]);
}

#[test]
fn a_part_that_changes_size_leaves_nothing_behind_and_spares_one_that_shared_its_data() {
    let mut model = strip(100);
    let part = model.meshes[0].parts[0].clone();
    model.meshes[0].parts.push(part);
    let scratch = crate::unpacked_asset(&model);
    edit(&scratch, |root, _| {
        let indices = root["meshes"][0]["primitives"][0]["indices"].as_u64().unwrap() as usize;
        root["accessors"][indices]["count"] = 3.into();
    });
    let (old, new): (_, Document<Model>) = (corners(&model, VertexUsage::Position), repacked(&scratch));
    assert_eq!(corners(&new, VertexUsage::Position), [&old[..3], &old[300..]].concat());
    assert_eq!(scratch.read("new/a.xnb").len(), scratch.read("a.xnb").len() + 6);
}

#[test]
fn tangents_that_a_program_drops_are_worked_out_again() {
    let mut model = golden_model("expected/tent");
    let buffer = model.meshes[0].parts[0].vertex_buffer.unwrap();
    let buffer = &mut model.objects[buffer];
    let vertices = buffer.data.chunks(buffer.declaration.stride as usize);
    buffer.data = Vec::from_iter(vertices.flat_map(|vertex| [vertex, &[0; 24]].concat())).into();
    for usage in [VertexUsage::Tangent, VertexUsage::Binormal] {
        buffer.declaration.push(usage, contentkiln::assets::VertexFormat::Vector3);
    }
    let scratch = crate::unpacked_asset(&model);
    edit(&scratch, |root, _| {
        _ = root["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap().remove("TANGENT")
    });
    scratch.kiln("pack edit --out new").expect(0, &["pack-tangents-made"]);
    let new: Document<Model> = scratch.load("new/a.xnb");
    let [normal, tangent, binormal] = [VertexUsage::Normal, VertexUsage::Tangent, VertexUsage::Binormal].map(|usage| {
        let [x, y, z, _] = corners(&new, usage)[0];
        Vector3::new(x, y, z)
    });
    assert!((normal.cross(tangent).dot(binormal).abs() - 1.0).abs() < 1e-4);
}

#[test]
fn a_model_of_format_1_takes_edits() {
    let (scratch, stored) = (Scratch::new(), test_support::repository("tests/stored/unpacked-1"));
    for (from, to) in [
        ("unpacked/arm.glb", "edit/a.glb"),
        ("unpacked/arm.kiln.json", "edit/a.kiln.json"),
        ("original/arm.xnb", "a.xnb"),
    ] {
        scratch.copy(stored.join(from), to);
    }
    edit(&scratch, |_, data| data[..4].copy_from_slice(&500_f32.to_le_bytes()));
    assert!(positions(&repacked(&scratch)).iter().any(|position| position.x == 500.0));
    assert!((1..=20).contains(&changed_bytes(&scratch)));
}
