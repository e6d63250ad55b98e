//! The forms in which each format comes, and its faults.

use base64::prelude::{BASE64_STANDARD, Engine};
use contentkiln::assets::Texture2D;
use contentkiln::math::Vector3;

use crate::{Scratch, assert_contains, corners, first_material, messages};

#[test]
fn obj_is_read_however_it_was_saved() {
    let scratch = Scratch::new();
    let expected = corners(&scratch.model("triangle.obj", ""));
    let text = "v 0 0 0 # origin\r\nv\t2,0 0 0 2\r\nv 0 1 0\r\nf -3 \\\r\n -2 -1";
    let utf16: Vec<u8> = "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(corners(&scratch.write("odd.obj", utf16).model("odd.obj", "")), expected);
    assert_eq!(corners(&scratch.write("open.obj", format!("{text} \\")).model("open.obj", "")), expected);
}

#[test]
fn an_obj_face_may_come_before_its_vertices() {
    let scratch = Scratch::new();
    let (first, rest) = ("v 0 0 0\nvt 0 0\n", "v 1 0 0\nv 0 1 0\nvt 1 0\nvn 0 0 1\n");
    let (face, after) = ("f 1/1/1 2/2/1 3/1/1\n", "v 0 0 1\nf -4/-2/-1 -3/-1/-1 -1/-1/-1\nv 9 9 9\n");
    let usual = scratch.write("a.obj", [first, rest, face, after].concat()).model("a.obj", "");
    assert_eq!(corners(&usual).len(), 6);
    let expected = scratch.read("bin/a.xnb");
    scratch.write("a.obj", [first, face, rest, after].concat()).model("a.obj", "");
    assert_eq!(scratch.read("bin/a.xnb"), expected);
}

#[test]
fn a_halo_or_a_spectral_colour_is_a_warning() {
    let scratch = Scratch::new();
    scratch.write("tent.mtl", "newmtl cloth\nKd 1 0 0\nd -halo 0.25\nKs spectral silk.rfl 1\nKe xyz 1 1 1");
    let said = messages(&scratch.build("tent.obj", ""));
    for wanted in ["tent.mtl(3,1): warning: the halo is", "(4,1): warning: the `spectral` colour", "the `xyz` colour"] {
        assert_contains(&said, wanted);
    }
    assert_eq!(first_material(&scratch.model("tent.obj", "")).tint(), (Vector3::new(1.0, 0.0, 0.0), 0.25));
}

#[test]
fn a_gltf_with_no_scene_gives_all_its_nodes_or_else_its_meshes() {
    let scratch = Scratch::new();
    let expected = corners(&scratch.model("formats/sail.gltf", ""));
    let library = scratch.text("formats/sail.gltf").replace("\"scene", "\"unused");
    assert_eq!(corners(&scratch.write("formats/a.gltf", &library).model("formats/a.gltf", "")), expected);

    scratch.write("formats/a.gltf", library.replace("\"nodes\"", "\"extras\""));
    let mesh_alone: Vec<_> = expected[6..].iter().map(|&corner| corner - Vector3::new(4.0, 5.0, 6.0)).collect();
    assert_eq!(corners(&scratch.model("formats/a.gltf", "")), mesh_alone);
    scratch.write("formats/a.gltf", library.replace("[1] }", "[0] }"));
    assert_contains(&scratch.failure("formats/a.gltf", ""), "the parents of node 0 go round in a circle");
}

#[test]
fn gltf_may_write_a_whole_number_with_a_fraction() {
    let scratch = Scratch::new();
    let expected = corners(&scratch.model("formats/sail.gltf", ""));
    let text = scratch.text("formats/sail.gltf").replace("\"count\": 4", "\"count\": 4.00");
    let model = scratch.write("formats/a.gltf", text.replace("Mast", r#"\"1.0, \\"#)).model("formats/a.gltf", "");
    assert_eq!((corners(&model), model.find_bone(r#""1.0, \"#)), (expected, Some(1)));
}

#[test]
fn a_texture_on_someone_elses_disk_is_found_by_its_name() {
    let scratch = Scratch::new();
    scratch.write("art/Red Cloth.png", scratch.read("cloth.png")).write("a/red cloth.png", "another");
    scratch
        .write("tent.mtl", scratch.text("tent.mtl").replace("cloth.png", r"-s 1 1 1 -clamp on D:\Art\red cloth.PNG"));
    assert_eq!(first_material(&scratch.model("tent.obj", "")).texture().unwrap().name(), "art/Red Cloth_0");
    scratch.write("tent.mtl", "newmtl cloth\nmap_Kd gone.png");
    assert_contains(&scratch.failure("tent.obj", ""), "the texture gone.png was not found");
}

#[test]
fn parts_with_different_channels_get_buffers_of_their_own() {
    let scratch = Scratch::new();
    let mixed = scratch.write("tent.obj", scratch.text("tent.obj").replace("o Floor", "") + "usemtl other\nf 1 2 5");
    let tent = mixed.model("tent.obj", "");
    let geometries = tent.meshes[0].parts.iter().map(|part| tent.geometry(&tent.meshes[0], part).unwrap());
    assert_eq!(geometries.map(|geometry| geometry.declaration().stride).collect::<Vec<_>>(), [32, 32, 12]);
    assert_eq!(corners(&tent)[18..], [[0.0, 1.5, 0.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0]].map(Vector3::from));
}

#[test]
fn more_than_65536_vertices_get_32_bit_indices() {
    let scratch = Scratch::new();
    let triangles: String = (0..22_000).map(|x| format!("v {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n")).collect();
    let model = scratch.write("big.obj", triangles).model("big.obj", "");
    assert!(!model.objects[model.meshes[0].parts[0].index_buffer.unwrap()].is_16_bit);
    assert_eq!(corners(&model).iter().filter(|corner| corner.x == 21_999.0).count(), 3);
}

fn binary_x() -> Vec<u8> {
    let list = |token: u16, count: u32, items: &[u8]| [&token.to_le_bytes()[..], &count.to_le_bytes(), items].concat();
    let positions = [0.0_f64, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0];
    let (count, faces) = (list(6, 1, &[3, 0, 0, 0]), list(6, 5, bytemuck::cast_slice(&[1_u32, 3, 0, 1, 2])));
    [list(1, 4, b"Mesh"), vec![10, 0], count, list(7, 9, bytemuck::cast_slice(&positions)), faces, vec![11, 0]].concat()
}

/// In blocks of 40 bytes, where a real file has 32 KiB.
fn mszip(body: &[u8]) -> Vec<u8> {
    let blocks = body.chunks(40).flat_map(|block| {
        let packed = miniz_oxide::deflate::compress_to_vec(block, 6);
        [&[block.len() as u8, 0, packed.len() as u8 + 2, 0][..], b"CK", &packed].concat()
    });
    (body.len() as u32 + 16).to_le_bytes().into_iter().chain(blocks).collect()
}

#[test]
fn x_is_read_as_text_binary_and_compressed() {
    let scratch = Scratch::new();
    let text = b"\nMesh { 3; 0;0;1;, 1;0;1;, 0;1;1;; 1; 3;0,1,2;; }";
    for (format, body) in
        [("txt ", text.to_vec()), ("bin ", binary_x()), ("tzip", mszip(text)), ("bzip", mszip(&binary_x()))]
    {
        scratch.write("one.x", [format!("xof 0303{format}0064").into_bytes(), body].concat());
        let expected = [[0.0, 0.0, -1.0], [1.0, 0.0, -1.0], [0.0, 1.0, -1.0]].map(Vector3::from);
        assert_eq!(corners(&scratch.model("one.x", "")), expected, "{format}");
    }
}

#[test]
fn gltf_may_embed_its_data_and_its_images() {
    let scratch = Scratch::new();
    let expected = corners(&scratch.model("formats/sail.gltf", "TextureFormat=Color"));
    let texture: Texture2D = scratch.load("formats/cloth_0");
    let embed = |text: String, name: &str| {
        text.replace(
            name,
            &format!("data:;base64,{}", BASE64_STANDARD.encode(scratch.read(&format!("formats/{name}")))),
        )
    };
    scratch.write("whole.gltf", ["sail.bin", "cloth.png"].into_iter().fold(scratch.text("formats/sail.gltf"), embed));
    let whole = scratch.model("whole.gltf", "TextureFormat=Color");
    assert_eq!((corners(&whole), first_material(&whole).texture().unwrap().name()), (expected, "whole_0"));
    assert_eq!(scratch.load::<Texture2D>("whole_0"), texture);
}

#[test]
fn fbx_6_is_read_or_the_missing_feature_is_named() {
    let scratch = Scratch::new();
    let text = r#"; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
    Model: "Model::Rack", "Null" { }
    Model: "Model::Wedge", "Mesh" {
        Properties60: { Property: "Lcl Translation", "Lcl Translation", "A+",0,0,5 }
        Vertices: 0,0,0,1,0,0,0,1,0
        PolygonVertexIndex: 0,1,-3
        LayerElementUV: 0 { MappingInformationType: "ByVertice" ReferenceInformationType: "Direct" UV: 0,0,1,0,0,1 }
        LayerElementMaterial: 0 { MappingInformationType: "AllSame" Materials: 0 }
        LayerElementTexture: 0 { MappingInformationType: "AllSame" TextureId: 0 }
    }
    Material: "Material::Paint", "" { Properties60: { Property: "Diffuse", "Color", "",1,0.5,0 } }
    Texture: "Texture::Print", "TextureVideoClip" { RelativeFilename: "cloth.png" }
}
Connections: {
    Connect: "OO", "Model::Rack", "Model::Scene"
    Connect: "OO", "Model::Wedge", "Model::Rack"
    Connect: "OO", "Material::Paint", "Model::Wedge"
    Connect: "OO", "Texture::Print", "Model::Wedge"
}
"#;
    scratch.write("old.fbx", text);
    if !cfg!(feature = "fbx") {
        return assert_contains(&scratch.failure("old.fbx", ""), "enable the `fbx` feature");
    }
    scratch.write("cut.fbx", text.split_once("    Connect: \"OO\", \"Material").unwrap().0);
    assert_contains(&scratch.failure("cut.fbx", ""), "it ends before its last `}`");
    scratch.write("old.fbx", format!("{text}Creator: \"{{\"\n; the end {{"));
    let expected = [[0.0, 1.0, 5.0], [1.0, 0.0, 5.0], [0.0, 0.0, 5.0]].map(Vector3::from);
    let old = scratch.model("old.fbx", "");
    assert_eq!((corners(&old), old.find_bone("Rack"), old.bones.len()), (expected.to_vec(), Some(0), 2));
    assert_eq!(first_material(&old).texture().unwrap().name(), "cloth_0");
    assert_eq!(first_material(&old).tint(), (Vector3::new(1.0, 0.5, 0.0), 1.0));
}

#[test]
fn faults_are_named_with_their_place() {
    let scratch = Scratch::new();
    let sail = scratch.text("formats/sail.gltf");
    let deep = format!("xof 0303txt 0032 {}", "Frame {".repeat(100_000));
    for (file, text, wanted) in [
        ("a.obj", "v 0 0 0\nf 1 2 3", "a.obj(2,1): error: vertex 2 is asked for"),
        ("a.obj", "v 0 0 0\nf 1 -2 1\nv 1 1 1", "vertex -2 is asked for, but only 1 come before"),
        ("a.obj", "f 1 2 3\nv 0 x 0", "a.obj(2,1): error: `x` is not a number"),
        ("a.fbx", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("formats/a.gltf", "{\"éé\": 1 2}", "a.gltf(1,10): error: this is not valid glTF"),
        ("a.x", "xof 0303txt 0032 Mesh { 1;\u{A0}2; }", r"`\u{a0}2` is neither a number"),
        ("a.x", "xof 0303txt 0032 Mesh\u{A0} { }", r"`Mesh\u{a0}` is neither a number"),
        ("formats/a.gltf", "{ // note\n}", "JSON has no comments"),
        ("formats/a.gltf", "", "the JSON is empty or cut short"),
        ("a.obj", "v 0 x 0", "a.obj(1,1): error: `x` is not a number"),
        ("a.obj", "", "it has no vertices"),
        ("a.x", "xof 0303txt 0032\nMesh { 4000000000; 0;0;0; }", "a.x(2,1): error: in `Mesh`: numbers are missing"),
        ("a.x", "xof 0303txt 0032\nMesh { 1; 0;0;0; 1; 3;0,0,1; }", "vertex 1 is asked for"),
        ("a.x", "xof 0303txt 0032\ntemplate Cut { DWORD", "in `template Cut`: the file ends before"),
        ("a.x", &deep, "nest more than"),
        ("a.x", "xof 0303bzip0032....\x09\0\x03\0CK.", "byte 20: the compressed data is damaged"),
        ("formats/a.gltf", "{\n\"asset\": 1}", "a.gltf(2,10): error: this is not valid glTF"),
        ("formats/a.gltf", &sail.replace("[1] }", "[0] }"), "node 0 is in the scene twice"),
        ("formats/a.gltf", &sail.replace("\"count\": 4", "\"count\": 40"), "accessor 0 runs past the end"),
        ("formats/a.gltf", &sail.replace("\"scene\": 0", r#""extensionsRequired": ["KHR_draco"]"#), "KHR_draco is not"),
    ] {
        assert_contains(&scratch.write(file, text).failure(file, ""), wanted);
    }
    scratch.write("a.ply", "ply").write("Other.mgcb", "/importer:OpenAssetImporter\n/build:a.ply");
    assert_contains(&messages(&scratch.run("Other.mgcb")), "`.ply` models are not supported");
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let scratch = Scratch::new();
    scratch.write("formats/binary.x", [b"xof 0303bin 0064".to_vec(), binary_x()].concat());
    scratch.write("formats/tent.obj", scratch.read("tent.obj"));
    let mut files = Vec::new();
    for name in ["worm.x", "binary.x", "sail.gltf", "flag.fbx", "tent.obj", "yard.dae", "reed.dae", "mill.3ds"] {
        let whole = scratch.read(&format!("formats/{name}"));
        let is_binary = matches!(name, "binary.x" | "mill.3ds");
        let places = (0..whole.len()).filter(|&at| is_binary || whole[at].is_ascii_digit());
        for at in places.step_by(1 + whole.len() / 1000) {
            let mut damaged = whole.clone();
            damaged[at] = b"9-0"[at % 3];
            damaged.truncate(if at % 7 == 0 { at } else { whole.len() });
            let file = format!("formats/{}-{name}", files.len());
            scratch.write(&file, damaged);
            files.push(file);
        }
    }
    let report = scratch.build(&files.join(" "), "GenerateTangentFrames=True");
    assert!(report.diagnostics().filter(|diagnostic| diagnostic.is_error()).count() > 100);
    assert_eq!(messages(&report).lines().find(|line| line.contains("panic")), None);
}

#[test]
fn a_part_may_take_its_colour_from_one_pixel() {
    let scratch = Scratch::new();
    scratch.write("dot.obj", "mtllib tent.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.5\nf 1/1 2/1 3/1");
    assert_eq!(first_material(&scratch.model("dot.obj", "")).texture().unwrap().name(), "cloth_0");
}

#[test]
fn a_scale_that_overflows_is_refused() {
    let scratch = Scratch::new();
    scratch.write("far.obj", "v 0 0 0\nv 1e10 0 0\nv 0 1e10 0\nf 1 2 3");
    assert_contains(&scratch.failure("far.obj", "Scale=1e30"), "beyond the largest number");
}

#[test]
fn touching_pieces_keep_their_own_bones() {
    let scratch = Scratch::new();
    let weights = |bone, vertices| {
        format!(r#"SkinWeights {{ "{bone}"; 3; {vertices}; 1,1,1; 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1;; }}"#)
    };
    let mesh = "6; 0;0;0;, 1;0;0;, 0;1;0;, 1;0;0;, 1;1;0;, 0;1;0;; 2; 3;0,1,2;, 3;3,4,5;;";
    let (arm, hand) = (weights("Arm", "0,1,2"), weights("Hand", "3,4,5"));
    let frames = format!("Frame Arm {{ Frame Hand {{ }} }} Frame Body {{ Mesh {{ {mesh} {arm} {hand} }} }}");
    scratch.write("robot.x", format!("xof 0303txt 0032\n{frames}"));
    assert_contains(&messages(&scratch.build("robot.x", "")), "that follow different bones are joined, as in MGCB");
    let vertex_count = |parameters| scratch.model("robot.x", parameters).meshes[0].parts[0].vertex_count;
    assert_eq!(["", "XnaCompatible=True"].map(vertex_count), [4, 6]);
}

#[test]
fn a_mirrored_gltf_node_keeps_its_front() {
    let scratch = Scratch::new();
    let facing = |scale: &str| {
        let data = BASE64_STANDARD
            .encode(bytemuck::cast_slice([[0.0_f32; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].as_flattened()));
        let text = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
            "nodes": [{ "scale": [SCALE], "children": [1] }, { "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "data:;base64,DATA" }] }"#;
        scratch.write("wing.gltf", text.replace("SCALE", scale).replace("DATA", &data));
        let corners = corners(&scratch.model("wing.gltf", ""));
        (corners[2] - corners[0]).cross(corners[1] - corners[0]).z
    };
    assert_eq!(["1, 1, 1", "-1, 1, 1", "-1, -1, 1"].map(facing), [1.0; 3]);
}

#[test]
fn an_x_reference_that_is_not_followed_is_a_warning() {
    let scratch = Scratch::new();
    scratch.write("lost.x", "xof 0303txt 0032\nFrame Cart { { Wheel } }");
    assert_contains(&messages(&scratch.build("lost.x", "")), "(2,14): warning: in `Wheel`: this reference is left out");
}
