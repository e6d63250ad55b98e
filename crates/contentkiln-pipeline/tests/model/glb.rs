//! Models turned into GLB, judged by the `gltf` crate and by building them again.

use contentkiln::assets::Model;
use contentkiln::{Document, xnb};
use contentkiln_pipeline::model::to_glb;
use gltf::Semantic;
use test_support::{corpus, files_under, read};

use crate::{Scratch, corners};

#[test]
fn every_channel_and_the_skin_are_kept() {
    let scratch = Scratch::new();
    let worm: Document<Model> = xnb::from_bytes(&scratch.read("formats/expected/worm.xnb")).unwrap();
    let file = to_glb(&worm).unwrap();
    let glb = gltf::Gltf::from_slice(&file).unwrap();
    let primitive = glb.meshes().next().unwrap().primitives().next().unwrap();
    for channel in
        [Semantic::Normals, Semantic::Tangents, Semantic::TexCoords(0), Semantic::Colors(0), Semantic::Joints(0)]
    {
        assert!(primitive.get(&channel).is_some(), "{channel:?}");
    }
    let joints: Vec<_> = glb.skins().next().unwrap().joints().map(|joint| joint.name().unwrap()).collect();
    assert_eq!(joints, ["Head", "Tail"]);

    scratch.write("cloth_0.png", scratch.read("cloth.png")).write("again.glb", file);
    let again = scratch.model("again.glb", "DefaultEffect=SkinnedEffect");
    assert_eq!(corners(&again).len(), corners(&worm).len());
    assert!(corners(&again).iter().zip(corners(&worm)).all(|(a, b)| a.distance(b) < 1e-5));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_model_of_the_corpus_becomes_valid_glb() {
    let folder = corpus("xnb");
    let files = files_under(&folder, ".xnb").into_iter().filter(|path| path.to_string_lossy().contains("-none-"));
    let models: Vec<Document<Model>> = files.filter_map(|path| xnb::from_bytes(&read(path)).ok()).collect();
    assert!(models.len() >= 15);
    for model in models {
        let glb = gltf::Gltf::from_slice(&to_glb(&model).unwrap()).unwrap();
        let indices =
            glb.meshes().flat_map(|mesh| mesh.primitives()).map(|primitive| primitive.indices().unwrap().count());
        assert_eq!(indices.sum::<usize>(), corners(&model).len());
        let skeleton = glb.skins().next().map(|skin| skin.joints().count());
        assert_eq!(skeleton, model.find_bone("Pelvis").map(|_| 58));
    }
}
