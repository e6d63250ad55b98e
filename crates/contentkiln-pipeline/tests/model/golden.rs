//! Against what real MGCB built.

use contentkiln::assets::{Geometry, Material, Model};
use contentkiln::{Document, xnb};
use test_support::{copy_folder, corpus, read};

use crate::{Scratch, corners, first_material, messages, rebuilt};

fn are_near(ours: &[f32], theirs: &[f32]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs().max(1.0))
}

/// Every number of each corner of each triangle.
fn triangles(geometry: &Geometry) -> Vec<[Vec<f32>; 3]> {
    let elements = geometry.declaration().elements.iter();
    let channels: Vec<Vec<_>> =
        elements.map(|of| geometry.channel(of.usage, of.usage_index).unwrap().collect()).collect();
    let vertex = |index: u32| channels.iter().flat_map(|channel| channel[index as usize]).collect();
    geometry.indices().as_chunks().0.iter().map(|triangle| triangle.map(vertex)).collect()
}

fn assert_same(name: &str, ours: &Document<Model>, theirs: &Document<Model>) {
    assert_eq!((ours.bones.len(), ours.meshes.len()), (theirs.bones.len(), theirs.meshes.len()), "{name}");
    for (a, b) in ours.bones.iter().zip(&theirs.bones) {
        assert_eq!((&a.name, a.parent, &a.children), (&b.name, b.parent, &b.children), "{name}");
        assert!(are_near(a.transform.rows.as_flattened(), b.transform.rows.as_flattened()), "{name}: {a:?} {b:?}");
    }
    for (a, b) in ours.meshes.iter().zip(&theirs.meshes) {
        assert_eq!((&a.name, a.bone, a.parts.len()), (&b.name, b.bone, b.parts.len()), "{name}");
        let [a_bounds, b_bounds] = [a.bounds, b.bounds].map(|of| [of.center.x, of.center.y, of.center.z, of.radius]);
        assert!(are_near(&a_bounds, &b_bounds), "{name}: {a_bounds:?} {b_bounds:?}");
        for (our_part, their_part) in a.parts.iter().zip(&b.parts) {
            let materials: [&Material; 2] =
                [&ours.objects[our_part.material.unwrap()], &theirs.objects[their_part.material.unwrap()]];
            assert_eq!(materials[0], materials[1], "{name}");
            let (our, their) = (ours.geometry(a, our_part).unwrap(), theirs.geometry(b, their_part).unwrap());
            assert_eq!(
                (our.declaration(), our.indices().len()),
                (their.declaration(), their.indices().len()),
                "{name}"
            );
            for wanted in triangles(&their) {
                let is_it = |of: &[Vec<f32>; 3]| {
                    (0..3).any(|turn| (0..3).all(|at| are_near(&of[(at + turn) % 3], &wanted[at])))
                };
                assert!(triangles(&our).iter().any(is_it), "{name} lacks {wanted:?}");
            }
        }
    }
}

fn compare(scratch: &Scratch, folder: &str, names: &[&str]) {
    for name in names {
        let load = |from: &str| xnb::from_bytes(&scratch.read(&format!("{folder}{from}/{name}.xnb"))).unwrap();
        assert_same(name, &load("bin"), &load("expected"));
    }
}

#[test]
fn obj_and_x_models_are_mgcbs() {
    let scratch = Scratch::new();
    let report = scratch.run("Content.mgcb");
    assert!(report.is_success(), "{}", messages(&report));
    compare(&scratch, "", &["triangle", "triangle_scaled", "tent", "arm"]);
    assert_eq!(scratch.read("bin/cloth_0.xnb"), scratch.read("expected/cloth_0.xnb"));
}

#[test]
fn skins_colours_tangents_and_pivots_are_mgcbs() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("formats/Content.mgcb").is_success(), cfg!(feature = "fbx"));
    compare(&scratch, "formats/", &["worm", "worm_skinned", "sail"]);
    if cfg!(feature = "fbx") {
        compare(&scratch, "formats/", &["flag"]);
    }
}

#[test]
fn collada_and_3ds_models_are_mgcbs() {
    let scratch = Scratch::new();
    scratch.run("formats/Content.mgcb");
    compare(&scratch, "formats/", &["yard", "reed", "mill", "roofs"]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_grid_of_particle3d_is_the_one_that_its_authors_built() {
    let corpus = corpus("");
    let scratch = Scratch::new();
    copy_folder(&corpus.join("projects/Particle3D/Content"), scratch.0.path());
    let ours = scratch.model("grid.x", "");
    let theirs = xnb::from_bytes(&read(corpus.join("xnb/CartBlanche+MonoGame-Samples/w5-none-grid.xnb"))).unwrap();
    assert_eq!(corners(&ours), corners(&theirs));
    assert_eq!(ours.meshes[0].bounds, theirs.meshes[0].bounds);
    assert_eq!(first_material(&ours).texture().unwrap().name(), "checker_0");
}

#[test]
fn a_change_rebuilds_only_what_depends_on_it() {
    let scratch = Scratch::new();
    let build = || scratch.build("tent.obj arm.x", "TextureFormat=Color");
    assert_eq!(rebuilt(&build()), ["tent", "arm", "cloth_0"]);
    scratch.write("cloth.png", read(test_support::golden("texture/cutout32.png")));
    assert_eq!(rebuilt(&build()), ["cloth_0"]);
    scratch.write("tent.mtl", scratch.text("tent.mtl").replace("d 0.5", "d 0.25"));
    assert_eq!(rebuilt(&build()), ["tent"]);
}
