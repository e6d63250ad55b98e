//! Bytes that do not decode are passed over in comments, and are an error anywhere else.

use crate::{Scratch, assert_contains, corners, edited};

/// `text` as an editor saves it in Latin-1.
fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap()).collect()
}

#[test]
fn a_comment_may_be_in_any_encoding() {
    let scratch = Scratch::new();
    scratch.write("tent.mtl", latin1(&format!("# © Café\n{}\nNs 3 # é", scratch.text("tent.mtl"))));
    let mut cases = vec![("tent.obj", "\n# © Café\nv 0 0 0 # é"), ("arm.x", "\n// © Café\n# é")];
    if cfg!(feature = "fbx") {
        cases.push(("allsame.fbx", "\n; © Café"));
    }
    for (file, comments) in cases {
        let expected = corners(&scratch.model(file, ""));
        assert_eq!(corners(&scratch.write(file, latin1(&(scratch.text(file) + comments))).model(file, "")), expected);
    }
}

#[test]
fn a_name_that_is_not_utf8_is_an_error_at_its_place() {
    let scratch = Scratch::new();
    let fbx = edited(&scratch.text("allsame.fbx"), "Model::tri", "Model::;é");
    scratch.write("b.mtl", latin1("newmtl m\nmap_Kd café.png"));
    for (file, text, place) in [
        ("a.obj", "v 0 0 0\no Café", "a.obj(2,6)"),
        ("a.obj", "# é\nusemtl Material #2é", "a.obj(2,1)"),
        ("a.obj", "mtllib b.mtl", "b.mtl(2,11)"),
        ("a.x", "xof 0303txt 0032\nFrame Café { }", "a.x(2,10)"),
        ("a.x", "xof 0303bin 0032\x01\0\x02\0\0\0Cé", "byte 23"),
        ("a.gltf", "{\n\"nodes\": [{ \"name\": \"Café\" }] }", "a.gltf(2,25)"),
        ("a.glb", "glTF\x02\0\0\0\0\0\0\0\x04\0\0\0JSON{\"é\"", "byte 22"),
        ("a.fbx", &fbx, "a.fbx(33,21)"),
    ] {
        if file != "a.fbx" || cfg!(feature = "fbx") {
            let said = scratch.write(file, latin1(text)).failure(file, "");
            assert_contains(&said, place);
            assert_contains(&said, "not valid UTF-8");
        }
    }
    scratch.write("a.gltf", edited(&scratch.text("sg_used.gltf"), "t.png", "caf%E9.png"));
    assert_contains(&scratch.failure("a.gltf", ""), "the name `caf%E9.png` is not valid UTF-8");
}

#[test]
#[cfg(feature = "fbx")]
fn a_name_in_binary_fbx_is_utf8() {
    /// A record that starts at the offset `start`, with at most one child.
    fn record(start: usize, name: &str, properties: &[&[u8]], child: impl Fn(usize) -> Vec<u8>) -> Vec<u8> {
        let (count, properties) = (properties.len(), properties.concat());
        let inner = start + 13 + name.len() + properties.len();
        let children = [child(inner), vec![0; 13]].concat();
        let header = [inner + children.len(), count, properties.len()].map(|number| number as u32);
        [bytemuck::bytes_of(&header), &[name.len() as u8], name.as_bytes(), &properties, &children].concat()
    }
    let string = |text: &[u8]| [b"S", &(text.len() as u32).to_le_bytes()[..], text].concat();
    let (id, root) = (b"L\x01\0\0\0\0\0\0\0", b"L\0\0\0\0\0\0\0\0");
    let file = |name: &[u8]| {
        let name = string(&[name, b"\0\x01Model"].concat());
        let mut file = b"Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0".to_vec();
        let model = |at| record(at, "Model", &[id, &name, &string(b"Null")], |_| Vec::new());
        file.extend(record(file.len(), "Objects", &[], model));
        let link = |at| record(at, "C", &[&string(b"OO"), id, root], |_| Vec::new());
        file.extend(record(file.len(), "Connections", &[], link));
        [file, vec![0; 13]].concat()
    };
    let scratch = Scratch::new();
    assert_eq!(scratch.write("a.fbx", file("Café".as_bytes())).model("a.fbx", "").find_bone("Café"), Some(1));
    assert_contains(&scratch.write("a.fbx", file(b"Caf\xE9")).failure("a.fbx", ""), "`Caf\u{FFFD}` is not valid UTF-8");
}
