//! Files that real MGCB builds, with the values that it gives them.

use contentkiln::Document;
use contentkiln::assets::{BasicEffect, Material, Model, VertexUsage};
use contentkiln::math::Vector3;
use serde_json::{Value, json};

use crate::{Scratch, assert_contains, codes, corners, edited, first_material, stride};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const RED: Vector3 = Vector3::new(1.0, 0.0, 0.0);

fn basic(model: &Document<Model>) -> &BasicEffect {
    match first_material(model) {
        Material::Basic(effect) => effect,
        other => panic!("{other:?}"),
    }
}

/// The values of a channel of the first part, vertex by vertex.
fn channel(model: &Document<Model>, usage: VertexUsage) -> Vec<[f32; 4]> {
    model.geometry(&model.meshes[0], &model.meshes[0].parts[0]).unwrap().channel(usage, 0).unwrap().collect()
}

/// Builds `sg_used.gltf` after a change, and gives the codes of its warnings too.
fn changed_gltf(change: impl FnOnce(&mut Value)) -> (Document<Model>, Vec<String>) {
    let scratch = Scratch::new();
    let mut file: Value = serde_json::from_slice(&scratch.read("sg_used.gltf")).unwrap();
    change(&mut file);
    let codes = codes(&scratch.write("a.gltf", file.to_string()).build("a.gltf", ""));
    (scratch.load("a"), codes)
}

#[test]
fn specular_glossiness_gives_the_colour_and_the_texture() {
    for list in ["extensionsUsed", "extensionsRequired"] {
        let (model, codes) = changed_gltf(|file| file[list] = json!(["KHR_materials_pbrSpecularGlossiness"]));
        assert_eq!((basic(&model).diffuse_color, basic(&model).texture.name()), (Vector3::new(0.2, 0.4, 0.6), "t_0"));
        assert_eq!(codes, [""; 0]);
    }
}

#[test]
fn a_required_gltf_extension_that_is_not_read_is_a_warning() {
    let (model, codes) = changed_gltf(|file| file["extensionsRequired"] = json!(["KHR_materials_transmission"]));
    assert_eq!((corners(&model).len(), codes), (3, vec!["model-extension-dropped".to_owned()]));
}

#[test]
fn a_texture_is_placed_by_its_set_and_its_transform() {
    let placed = |texture: Value| {
        let (model, codes) = changed_gltf(|file| {
            file["accessors"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "componentType": 5126, "count": 3, "type": "VEC2" }));
            file["meshes"][0]["primitives"][0]["attributes"] =
                json!({ "POSITION": 0, "TEXCOORD_0": 2, "TEXCOORD_1": 1 });
            file["materials"][0] = json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } });
            file["extensionsRequired"] = json!(["KHR_texture_transform"]);
        });
        assert_eq!(codes, [""; 0]);
        let hundredths = |uv: &[f32; 4]| [uv[0], uv[1]].map(|number| (number * 100.0).round() as i32);
        channel(&model, VertexUsage::TextureCoordinate).iter().map(hundredths).collect::<Vec<_>>()
    };
    assert_eq!(placed(json!({ "index": 0, "texCoord": 1 })), [[0, 0], [100, 0], [0, 100]]);
    // The extension's own example: the lower left quarter of the picture, turned a quarter.
    let transform =
        json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.5], "texCoord": 1 });
    let turned = placed(json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } }));
    assert_eq!(turned, [[0, 100], [0, 50], [50, 100]]);
}

#[test]
fn a_gltf_texture_may_have_its_image_in_an_extension() {
    let with =
        |name: &str| changed_gltf(|file| file["textures"][0] = json!({ "extensions": { name: { "source": 0 } } }));
    assert_eq!(basic(&with("EXT_texture_webp").0).texture.name(), "t_0");
    let (model, codes) = with("KHR_texture_basisu");
    assert_eq!((basic(&model).texture.name(), codes), ("", vec!["model-material-dropped".to_owned()]));
}

#[test]
fn a_gltf_node_with_two_parents_is_under_both() {
    let (model, _) = changed_gltf(|file| {
        file["nodes"] = json!([{ "children": [2] }, { "children": [2], "translation": [5, 0, 0] }, { "mesh": 0 }]);
        file["scenes"][0]["nodes"] = json!([0, 1]);
    });
    assert_eq!(corners(&model).iter().map(|corner| corner.x).collect::<Vec<_>>(), [0.0, 1.0, 0.0, 5.0, 6.0, 5.0]);
}

#[test]
fn what_is_whole_in_a_damaged_gltf_primitive_is_kept() {
    let (model, codes) = changed_gltf(|file| {
        // The bytes 0 1 2, 0 1 9 and 0.
        file["buffers"].as_array_mut().unwrap().push(json!({ "uri": "data:;base64,AAECAAEJAA==" }));
        file["bufferViews"].as_array_mut().unwrap().push(json!({ "buffer": 1, "byteLength": 7 }));
        let accessors = file["accessors"].as_array_mut().unwrap();
        accessors.push(json!({ "bufferView": 2, "componentType": 5121, "count": 7, "type": "SCALAR" }));
        accessors.push(json!({ "bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3" }));
        file["meshes"][0]["primitives"][0]["indices"] = 2.into();
        file["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = 3.into();
    });
    assert_eq!((corners(&model).len(), stride(&model)), (3, 20));
    assert_eq!(codes, ["model-channel-dropped", "model-malformed"]);
}

#[test]
fn an_obj_number_is_what_its_word_starts_with() {
    let scratch = Scratch::new();
    assert_eq!(codes(&scratch.build("ind.obj", "")), ["model-malformed"]);
    let model = scratch.load("ind");
    assert_eq!((corners(&model).len(), stride(&model), basic(&model).diffuse_color), (3, 32, RED));
    assert_eq!(channel(&model, VertexUsage::Normal)[0][..3], [-1.0, -1.0, 1.0]);
    let odd = scratch.write("a.obj", "v 0, 0, 0\nv 1.0f 0 0\nv 0 1+e2 0\nf 1 2 3").model("a.obj", "");
    assert_eq!(corners(&odd), corners(&model));
}

#[test]
fn an_obj_channel_that_is_named_but_absent_is_left_out() {
    let scratch = Scratch::new();
    for (rest, wanted, warnings) in [
        ("f 1//1 2//2 3//3", 12, 1),
        ("f 1/1 2/2 3/3", 12, 1),
        ("vn 0 0 1\nf 1//1 2//2 3//-9", 12, 1),
        ("vt 0 0\nvt 1 0\nf 1/1/1 2/2/1 3/1/1", 20, 1),
        ("vn 0 0 1\nvt 0 0\nf 1/1/1 2/2/1 3/0/1", 24, 1),
        ("vn 0 0 1\nf 1/1 2/1 3/1", 24, 0),
    ] {
        let codes = codes(&scratch.write("a.obj", [TRIANGLE, rest].concat()).build("a.obj", ""));
        let model = scratch.load("a");
        assert_eq!((corners(&model).len(), stride(&model)), (3, wanted), "{rest}");
        assert_eq!(codes, vec!["model-channel-dropped"; warnings], "{rest}");
    }
}

#[test]
fn obj_faces_that_name_no_material_get_the_last_that_was_defined() {
    let scratch = Scratch::new();
    assert_eq!(basic(&scratch.model("no-usemtl.obj", "")).diffuse_color, RED);
    scratch.write("a.mtl", "newmtl blue\nKd 0 0 1\nnewmtl red\nKd 1 0 0\nNs\n");
    assert_eq!(basic(&scratch.model("no-usemtl.obj", "")).diffuse_color, RED);
    scratch.write("late.obj", format!("{TRIANGLE}f 1 2 3\nmtllib a.mtl"));
    assert_eq!(basic(&scratch.model("late.obj", "")).diffuse_color, RED);
    scratch.write("named.obj", format!("usemtl blue\nmtllib a.mtl\n{TRIANGLE}f 1 2 3"));
    assert_eq!(basic(&scratch.model("named.obj", "")).diffuse_color, Vector3::new(0.0, 0.0, 1.0));
}

#[test]
fn obj_polygons_are_kept_beside_what_cannot_be() {
    let scratch = Scratch::new();
    for rest in ["cstype bezier\ndeg 2\ncurv 0 1 1 2 3\nparm u 0 1\nend", "v nan 0 0\nf 1 2 4", "l 1 2\np 3"] {
        let report = scratch.write("a.obj", format!("{TRIANGLE}f 1 2 3\n{rest}")).build("a.obj", "");
        assert_eq!(codes(&report), ["model-geometry-dropped"], "{rest}");
        assert_eq!(corners(&scratch.load("a")).len(), 3);
    }
    scratch.write("a.obj", format!("{TRIANGLE}v inf 0 0\nf 1 2 4"));
    assert_contains(&scratch.failure("a.obj", ""), "no triangle is left");
}

#[test]
fn a_polygon_of_thousands_of_corners_is_covered_exactly() {
    let teeth: String = (0..1200).map(|x| format!("v {} {} 0\n", 1199 - x, 1 + x % 2)).collect();
    let face: String = (1..=1202).map(|corner| format!(" {corner}")).collect();
    let scratch = Scratch::new();
    let saw = corners(
        &scratch.write("a.obj", format!("v 0 0 0\nv 1199 0 0\n{teeth}f{face}")).model("a.obj", "XnaCompatible=True"),
    );
    let area: f64 = saw.as_chunks().0.iter().map(|&[a, b, c]| f64::from((c - a).cross(b - a).z.abs()) / 2.0).sum();
    assert_eq!(area, 1199.0 * 1.5);
}

#[test]
fn an_x_mesh_is_kept_beside_what_cannot_be() {
    let scratch = Scratch::new();
    let red = "Material { 1;0;0;1;; 1; 0;0;0;; 0;0;0;; }";
    for (inside, wanted) in [
        ("Notes { made; by; hand; { deep { \"}\" } } }", None),
        (
            "MeshMaterialList { 1; 1; 0; Material { 1;0;0;1;; 1; 0;0;0;; 0;0;0;; EffectInstance { \"a.fx\"; } } }",
            Some("model-material-dropped"),
        ),
        ("MeshNormals { 1; 0;0;1;; 1; 3;0,0,7;; }", Some("model-channel-dropped")),
        ("MeshMaterialList { 1; 1; 0; { Gone } }", Some("model-material-missing")),
        (&format!("MeshMaterialList {{ 1; 1; 4; {red} }}"), Some("model-material-missing")),
    ] {
        scratch.write("a.x", format!("xof 0303txt 0032 {red} Mesh {{ 3; 0;0;0; 1;0;0; 0;1;0; 1; 3;0,1,2; {inside} }}"));
        assert_eq!(codes(&scratch.build("a.x", "")), wanted.as_slice(), "{inside}");
        let model = scratch.load("a");
        assert_eq!((corners(&model).len(), stride(&model), basic(&model).diffuse_color), (3, 12, RED));
    }
}

#[test]
fn a_skeleton_may_have_more_bones_than_a_byte_names() {
    let scratch = Scratch::new();
    let bones: String = (0..300).map(|bone| format!("Frame B{bone} {{ }}")).collect();
    let skin = r#"SkinWeights { "B299"; 3; 0,1,2; 1,1,1; 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1;; }"#;
    let body = format!("Frame Body {{ Mesh {{ 3; 0;0;0; 1;0;0; 0;1;0; 1; 3;0,1,2; {skin} }} }}");
    scratch.write("a.x", format!("xof 0303txt 0032 Frame Rig {{ {bones} }} {body}"));
    assert_eq!(codes(&scratch.build("a.x", "")), ["model-channel-dropped"]);
    assert_eq!(channel(&scratch.load("a"), VertexUsage::BlendIndices)[0][0], 255.0);
}

#[cfg(feature = "fbx")]
mod fbx {
    use contentkiln::math::Matrix;

    use super::*;

    #[test]
    fn settings_that_cannot_be_read_leave_the_root_as_it_is() {
        let scratch = Scratch::new();
        let text = scratch.text("properties60.fbx");
        let scaled = r#"Version: 232
            Properties60: { P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2 }"#;
        let flat = edited(&text, r#""",2"#, r#""",1"#).replace("Properties60", "Properties70");
        for text in [edited(&text, "Version: 232", scaled), flat, text.replace('\n', "\r"), text] {
            let model = scratch.write("a.fbx", text).model("a.fbx", "");
            assert_eq!(model.absolute_transforms(), [Matrix::IDENTITY; 3]);
        }
    }

    #[test]
    fn channels_are_those_that_mgcb_reads() {
        let scratch = Scratch::new();
        let colors = scratch.text("allsame.fbx");
        let normals = colors.replace("ElementColor", "ElementNormal").replace("Colors: *4", "Normals: *3");
        let normals = edited(&normals, "1,1,1,1", "0,0,1").replace("AllSame", "ByPolygon");
        let by_point =
            edited(&normals, "0,0,1\n", "0,0,1,0,0,1,0,0,1\n").replace("*3 {\n    a: 0,0", "*9 {\n    a: 0,0");
        let by_point = by_point.replace("ByPolygon", "ByVertice");
        let unlisted = edited(&by_point, "TypedIndex: 0", "TypedIndex: 1");
        for (text, wanted) in [(colors, [12, 16]), (normals, [12, 24]), (by_point, [24, 24]), (unlisted, [12, 24])] {
            let codes = codes(&scratch.write("a.fbx", &text).build("a.fbx", ""));
            assert_eq!(codes == ["model-mgcb-fault"], wanted[0] != wanted[1], "{text}");
            assert_eq!(["", "XnaCompatible=True"].map(|with| stride(&scratch.model("a.fbx", with))), wanted, "{text}");
        }
    }

    #[test]
    fn a_version_before_6_is_named() {
        let scratch = Scratch::new();
        for (number, name) in [(3000, "3.0"), (5800, "5.8")] {
            let model = r#"Model: "Model::Wedge" { Vertices: 0,0,0,1,0,0,0,1,0 PolygonVertexIndex: 0,1,-3 }"#;
            let text = format!("; FBX {name}.0 project file\nFBXHeaderExtension: {{ FBXVersion: {number} }}\n{model}");
            assert_contains(&scratch.write("a.fbx", text).failure("a.fbx", ""), &format!("FBX version {name} is not"));
        }
    }

    #[test]
    fn a_template_gives_defaults_only_to_materials_of_its_kind() {
        let scratch = Scratch::new();
        let template = r#"Definitions: { ObjectType: "Material" { PropertyTemplate: "FbxSurfacePhong" {
            Properties70: { P: "SpecularColor", "Color", "", "A",0.25,0.25,0.25 } } } }
            Objects: { Material: 5, "Material::m", "" { ShadingModel: "KIND" }"#;
        let text = edited(&scratch.text("allsame.fbx"), "Objects: {", template);
        let text = edited(&text, "C: \"OO\",1,2", "C: \"OO\",1,2\nC: \"OO\",5,2");
        let specular =
            |kind| basic(&scratch.write("a.fbx", text.replace("KIND", kind)).model("a.fbx", "")).specular_color.x;
        assert_eq!(["phong", "lambert"].map(specular), [0.25, 1.0]);
    }

    #[test]
    fn effectors_are_not_bones() {
        let scratch = Scratch::new();
        scratch.write("a.fbx", edited(&scratch.text("properties60.fbx"), "\"Null\"", "\"IKEffector\""));
        assert_eq!(codes(&scratch.build("a.fbx", "")), ["model-geometry-dropped"]);
        assert_eq!(scratch.model("a.fbx", "").bones.len(), 1);
    }
}
