//! Editing animated models as glTF.

use contentkiln::Document;
use contentkiln::assets::AnimatedModel;
use contentkiln::math::Vector3;
use serde_json::json;
use test_support::{case, read};

use crate::models::edit;
use crate::{repacked, unpacked};

fn arm() -> Vec<u8> {
    read(case("animation/arm-1.xnb"))
}

#[test]
fn it_is_described_and_packs_back_to_the_same_bytes() {
    let scratch = unpacked(arm());
    scratch.kiln("info a.xnb").expect(0, &["bones: 5", "meshes: 2", "bend (1.00 s)", "throw (2.00 s)"]);
    scratch.kiln("pack edit --out new").expect(0, &[]);
    assert_eq!(scratch.read("new/a.xnb"), arm());
}

#[test]
fn an_edit_changes_only_what_it_touches() {
    let scratch = unpacked(arm());
    edit(&scratch, |root, _| {
        root["animations"].as_array_mut().unwrap().remove(1);
        root["animations"][0]["name"] = json!("flex");
        root["nodes"][3]["translation"] = json!([0, 5, 0]);
        root["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 1, 1]);
    });
    let (mut old, new): (Document<AnimatedModel>, Document<AnimatedModel>) =
        (scratch.load("a.xnb"), repacked(&scratch));
    old.clips.remove(1);
    old.clips[0].name = "flex".to_owned();
    old.skeleton.bones[3].rest.translation = Vector3::new(0.0, 5.0, 0.0);
    assert_eq!((&new.skeleton, &new.skins, &new.clips), (&old.skeleton, &old.skins, &old.clips));

    for (index, tint) in [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0]].into_iter().enumerate() {
        let [before, after] = [&old, &new].map(|built| {
            let geometry = built.geometry(&built.model.meshes[index], &built.model.meshes[index].parts[0]).unwrap();
            (geometry.vertex_data(), geometry.indices().to_vec())
        });
        assert_eq!(before, after);
        assert_eq!(new.objects[new.model.meshes[index].parts[0].material.unwrap()].tint().0, tint.into());
    }
}

#[test]
fn a_new_material_is_refused() {
    let scratch = unpacked(arm());
    edit(&scratch, |root, _| root["materials"][1]["name"] = json!("gold"));
    scratch.kiln("pack edit --out new").expect(1, &["a.glb", "in `arm`", "none of the model's materials"]);
}
