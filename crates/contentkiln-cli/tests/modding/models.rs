//! Models as glTF.

use test_support::{golden, read};

use crate::unpacked;

#[test]
fn an_edited_model_is_refused_rather_than_ignored() {
    let scratch = unpacked(read(golden("model/expected/arm.xnb")));
    let mut glb = scratch.read("edit/a.glb");
    assert!(glb.starts_with(b"glTF"));
    *glb.last_mut().unwrap() ^= 1;
    scratch.write("edit/a.glb", glb).kiln("pack edit --out new").expect(1, &["edit/a.glb", "cannot be packed"]);
    assert_eq!(scratch.list("new"), [""; 0]);
}
