//! Whatever is left out gets a warning with a code, once for a file.

use serde_json::{Value, json};

use crate::{Scratch, assert_contains, codes, messages};

#[test]
fn gltf_says_what_it_leaves_out() {
    let scratch = Scratch::new();
    let plain: Value = serde_json::from_slice(&scratch.read("sg_used.gltf")).unwrap();
    for (parent, key, value, wanted) in [
        ("", "animations", json!([{}, {}]), "model-animation-dropped"),
        ("", "extensionsUsed", json!(["EXT_mesh_gpu_instancing", "KHR_materials_ior"]), "model-extension-dropped"),
        ("", "extensionsUsed", json!(["KHR_lights_punctual"]), "model-camera-light-dropped"),
        ("", "nodes", json!([{ "mesh": 0 }, { "mesh": 0 }, { "mesh": 0 }]), "model-geometry-dropped"),
        ("/nodes/0", "camera", json!(0), "model-camera-light-dropped"),
        ("/materials/0", "normalTexture", json!({ "index": 0 }), "model-material-dropped"),
        ("/meshes/0/primitives/0", "targets", json!([{ "POSITION": 0 }]), "model-morph-dropped"),
        ("/meshes/0/primitives/0/attributes", "_HEAT", json!(0), "model-channel-dropped"),
        ("/meshes/0/primitives/0/attributes", "TANGENT", json!(0), "model-channel-dropped"),
    ] {
        let mut file = plain.clone();
        file.pointer_mut(parent).unwrap()[key] = value;
        assert_eq!(codes(&scratch.write("a.gltf", file.to_string()).build("a.gltf", "")), [wanted], "{key}");
    }
}

#[test]
#[cfg(feature = "fbx")]
fn fbx_says_what_it_leaves_out() {
    let scratch = Scratch::new();
    for (object, wanted) in [
        (
            r#"AnimationCurve: 9, "AnimCurve::", "" { KeyTime: *1 { a: 0 } KeyValueFloat: *1 { a: 1 } }"#,
            "model-animation-dropped",
        ),
        (r#"Deformer: 9, "SubDeformer::Smile", "BlendShapeChannel" { }"#, "model-morph-dropped"),
        (r#"NodeAttribute: 9, "NodeAttribute::", "Light" { }"#, "model-camera-light-dropped"),
    ] {
        let text = crate::edited(&scratch.text("properties60.fbx"), "Objects:  {", &format!("Objects: {{ {object}"));
        scratch.write("a.fbx", crate::edited(&text, "C: \"OO\",1,2", "C: \"OO\",1,2\nC: \"OO\",9,3"));
        assert_eq!(codes(&scratch.build("a.fbx", "")), [wanted]);
    }
}

#[test]
fn x_animations_are_a_warning() {
    let scratch = Scratch::new();
    let walk = "AnimationSet Walk { Animation { { Upper } AnimationKey { 2; 1; 0; 3; 0,0,0;;; } } }";
    scratch.write("a.x", scratch.text("arm.x") + "AnimationSet None { }");
    assert_eq!(codes(&scratch.build("a.x", "")), [""; 0]);
    scratch.write("a.x", scratch.text("arm.x") + walk + walk);
    assert_eq!(codes(&scratch.build("a.x", "")), ["model-animation-dropped"]);
}

#[test]
fn mtl_says_what_it_leaves_out_of_the_materials_in_use() {
    let scratch = Scratch::new();
    let library = scratch.text("tent.mtl");
    for (map, count) in [("-s 2 2 cloth.png", 1), ("-s 1 1 -o 0 0 cloth.png", 0), ("cloth.png\nmap_Bump b.png", 1)] {
        scratch.write("tent.mtl", library.replace("cloth.png", map) + "\nnewmtl spare\nmap_Ks s.png");
        assert_eq!(codes(&scratch.build("tent.obj", "")), vec!["model-material-dropped"; count], "{map}");
    }
}

#[test]
fn one_cause_in_many_meshes_is_one_warning() {
    let scratch = Scratch::new();
    let objects: String = (0..200).map(|at| format!("o Wire{at}\nusemtl m{at}\nf 1 2 3\nl 1 2\n")).collect();
    let report = scratch.write("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{objects}")).build("a.obj", "");
    assert_eq!(codes(&report), ["model-material-missing", "model-geometry-dropped"]);
    assert_contains(&messages(&report), "material `m0` and 199 more are not defined");
    assert_contains(&messages(&report), "in `Wire0` and 199 more: points and lines are left out");
}
