//! Small files that ask for a great deal.

use base64::prelude::{BASE64_STANDARD, Engine};
use contentkiln::math::Vector3;
use contentkiln_pipeline::model::to_glb;
use serde_json::{Value, json};

use crate::{Scratch, assert_contains, corners, messages};

const TOO_LARGE: &str = "the model, with each use of a mesh, would take more than 512 MiB";

/// `uses` nodes with one mesh of `primitives` triangles, over `vertices` vertices of which three are not 0.
fn gltf(uses: usize, primitives: usize, vertices: usize) -> Value {
    let data = [
        bytemuck::bytes_of(&[0_u32, 5, 7]),
        bytemuck::bytes_of(&[[0.0_f32, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]),
    ];
    let indices = json!({ "bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": 3 });
    let sparse = json!({ "count": 3, "indices": indices, "values": { "bufferView": 0, "byteOffset": 12 } });
    json!({
        "asset": { "version": "2.0" },
        "nodes": vec![json!({ "mesh": 0 }); uses],
        "meshes": [{ "primitives": vec![json!({ "attributes": { "POSITION": 0 }, "indices": 1 }); primitives] }],
        "accessors": [{ "componentType": 5126, "type": "VEC3", "count": vertices, "sparse": sparse }, indices],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "buffers": [{ "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(data.concat())) }],
    })
}

#[test]
fn primitives_read_only_their_own_part_of_a_huge_accessor() {
    let scratch = Scratch::new();
    let model = scratch.write("a.gltf", gltf(1, 3000, 4_000_000).to_string()).model("a.gltf", "");
    let triangle = [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]].map(Vector3::from);
    assert_eq!(corners(&model), triangle.repeat(3000));
}

#[test]
fn a_gltf_past_a_limit_is_refused() {
    let scratch = Scratch::new();
    let mut unindexed = gltf(100, 1, 300_000);
    unindexed["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 } });
    let mut painted = gltf(1, 1025, 8);
    let each = |make: fn(usize) -> Value| (0..1025).map(make).collect::<Value>();
    painted["accessors"].as_array_mut().unwrap().push(json!({ "componentType": 5126, "type": "VEC2", "count": 8 }));
    painted["meshes"][0]["primitives"] =
        each(|at| json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 }, "indices": 1, "material": at }));
    painted["materials"] = each(|at| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": at } } }));
    (painted["textures"], painted["images"]) =
        (each(|at| json!({ "source": at })), each(|_| json!({ "bufferView": 0 })));
    for (file, wanted) in [
        (unindexed, TOO_LARGE),
        (gltf(1100, 1000, 8), TOO_LARGE),
        (gltf(1, 1, 1 << 40), "accessor 0 would take more than 512 MiB"),
        (painted, "the images inside the model would take more"),
    ] {
        assert_contains(&scratch.write("a.gltf", file.to_string()).failure("a.gltf", ""), wanted);
    }
}

#[test]
fn a_ninth_set_of_texture_coordinates_is_a_warning() {
    let (scratch, mut file) = (Scratch::new(), gltf(1, 1, 8));
    file["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_8"] = 0.into();
    assert_contains(&messages(&scratch.write("a.gltf", file.to_string()).build("a.gltf", "")), "only the first 8 sets");
}

#[test]
fn an_x_file_past_a_limit_is_refused() {
    let scratch = Scratch::new();
    let mesh = format!("Mesh M {{ 3; 0;0;0; 1;0;0; 0;1;0; 1000; {} }}", "3;0,1,2; ".repeat(1000));
    for (file, wanted) in [
        (
            [b"xof 0303tzip0032\0\0\0\0", &b"\0\x80\x02\0CK".repeat(17_000)[..]].concat(),
            "the unpacked file would take more than 512 MiB",
        ),
        (format!("xof 0303txt 0032 {mesh} Frame {{ {} }}", "{M}".repeat(6000)).into(), TOO_LARGE),
        (format!("xof 0303txt 0032 {}", r#""""#.repeat(4_000_000)).into(), "the file's objects would take more"),
    ] {
        assert_contains(&scratch.write("a.x", file).failure("a.x", ""), wanted);
    }
}

#[test]
fn an_x_mesh_is_in_each_frame_that_names_it() {
    let scratch = Scratch::new();
    let frames = "Frame A { {M} } Frame B { FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1;; } {M} }";
    scratch.write("a.x", format!("xof 0303txt 0032 Mesh M {{ 3; 0;0;0; 1;0;0; 0;1;0; 1; 3;0,1,2; }} {frames}"));
    let across: Vec<_> = corners(&scratch.model("a.x", "")).iter().map(|corner| corner.x).collect();
    assert_eq!(across, [0.0, 1.0, 0.0, 5.0, 6.0, 5.0]);
}

#[test]
#[cfg(feature = "fbx")]
fn an_fbx_array_that_unpacks_past_the_limit_is_refused() {
    /// A record at the offset `start`. `children` is told where they start.
    fn record(start: usize, name: &str, count: u32, properties: &[u8], children: impl Fn(usize) -> Vec<u8>) -> Vec<u8> {
        let inner = start + 13 + name.len() + properties.len();
        let children = [children(inner), vec![0; 13]].concat();
        let header = [(inner + children.len()) as u32, count, properties.len() as u32];
        [bytemuck::bytes_of(&header), &[name.len() as u8], name.as_bytes(), properties, &children].concat()
    }
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&[0; 1000], 6);
    let array = [&b"d"[..], bytemuck::bytes_of(&[300_000_000, 1, packed.len() as u32]), &packed].concat();
    let names = b"L\x01\0\0\0\0\0\0\0S\x0B\0\0\0a\0\x01GeometryS\x04\0\0\0Mesh";
    let geometry = |at| record(at, "Geometry", 3, names, |at| record(at, "Vertices", 1, &array, |_| Vec::new()));
    let file =
        [b"Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0".to_vec(), record(27, "Objects", 0, &[], geometry), vec![0; 13]];
    assert_contains(&Scratch::new().write("a.fbx", file.concat()).failure("a.fbx", ""), "would take more than 512 MiB");
}

#[test]
fn an_obj_file_may_name_any_number_of_libraries() {
    let scratch = Scratch::new();
    let tent = scratch.text("tent.obj");
    scratch.write("a.obj", "mtllib tent.mtl\n".repeat(2000) + &tent);
    assert_eq!(corners(&scratch.model("a.obj", "")), corners(&scratch.model("tent.obj", "")));
    scratch.write("a.obj", (0..2000).map(|number| format!("mtllib {number}.mtl\n")).collect::<String>() + &tent);
    assert_eq!(corners(&scratch.model("a.obj", "")).len(), corners(&scratch.model("tent.obj", "")).len());
}

#[test]
fn copies_of_copies_of_a_gltf_node_are_counted() {
    let mut file = gltf(1, 1, 8);
    let name = "n".repeat(1000);
    let pairs = (1..64).map(|next| json!({ "name": name, "children": [next, next] }));
    (file["nodes"], file["scenes"]) = (pairs.chain([json!({})]).collect(), json!([{ "nodes": [0] }]));
    assert_contains(&Scratch::new().write("a.gltf", file.to_string()).failure("a.gltf", ""), TOO_LARGE);
}

#[test]
fn parts_that_share_their_data_are_counted_before_glb_copies_it() {
    let mut model = Scratch::new().model("triangle.obj", "");
    model.meshes[0].parts[0].triangle_count = 1000;
    model.meshes[0].parts = vec![model.meshes[0].parts[0].clone(); 12_000];
    assert_contains(&to_glb(&model).unwrap_err().to_string(), "more than 1 GiB of vertices");
}

#[test]
fn a_level_past_a_limit_is_refused() {
    let scratch = Scratch::new();
    let level = |content: String| format!("<Level width='1' height='1'>{content}</Level>");
    for (text, wanted) in [
        (
            format!("\n<!DOCTYPE a [<!ENTITY b 'c'>]>{}", level("&b;".into())),
            "(2,1): error: a DOCTYPE is not supported",
        ),
        (level((0..33).map(|at| format!("\n<a xmlns:n{at}='b'/>")).collect()), "(34,4): error: a file may declare 32"),
        (level(format!("<a {}/>", "b='' ".repeat(1001))), "an element may have 1000 attributes"),
    ] {
        assert_contains(&scratch.write("a.lvl", text).failure("a.lvl", ""), wanted);
    }
}
