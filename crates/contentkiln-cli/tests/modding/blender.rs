//! Models that have been through real Blender.

use std::process::Command;

use contentkiln::assets::{Model, VertexFormat, VertexUsage};
use contentkiln::math::Vector3;
use contentkiln::{Document, xnb};
use test_support::{copy_folder, corpus, golden, has_program, read, repository};

use crate::common::{Scratch, finish};
use crate::models::{corners, golden_model};
use crate::payload;

/// Unpacks `game` into `edit`, and runs `blender.py` on that.
fn through_blender(scratch: &Scratch) {
    scratch.kiln("unpack game --out edit").expect(0, &[]);
    let mut blender = Command::new("blender");
    blender.args(["--background", "--factory-startup", "--python-exit-code", "1", "--python"]);
    blender.arg(repository("crates/contentkiln-cli/tests/modding/blender.py")).arg("--").arg(scratch.path("edit"));
    // A distribution's Blender takes the first Python on the path, which must not be a virtual environment's.
    if cfg!(unix) {
        blender.env("PATH", format!("/usr/bin:{}", std::env::var("PATH").unwrap()));
    }
    finish(&mut blender).expect(0, &[]);
}

#[track_caller]
fn assert_is_same_model(scratch: &Scratch, name: &str) {
    let [old, new] = ["game", "new"].map(|folder| scratch.read(&format!("{folder}/{name}")));
    assert!(payload(&new).len() * 10 <= payload(&old).len() * 11, "{name} has grown");
    let [old, new] = [old, new].map(|file| xnb::from_bytes::<Document<Model>>(&file).unwrap());
    assert_eq!(old.bones, new.bones, "{name}");
    assert!(old.meshes.iter().map(|mesh| mesh.bounds).eq(new.meshes.iter().map(|mesh| mesh.bounds)), "{name}");
    use VertexUsage::{Color, Fog, Normal, Position};
    for (usage, margin) in [(Position, 1e-3), (Normal, 2e-2), (Color, 4e-3), (Fog, 0.0)] {
        let [mut old, mut new] = [&old, &new].map(|model| corners(model, usage));
        for [x, y, z, _] in old.iter_mut().chain(&mut new).filter(|_| usage == Normal) {
            let length = Vector3::new(*x, *y, *z).length();
            (*x, *y, *z) = (*x / length, *y / length, *z / length);
        }
        let is_near = |(old, new): (&f32, &f32)| (old - new).abs() <= margin;
        let (old, new) = (old.as_flattened(), new.as_flattened());
        assert!(old.len() == new.len() && old.iter().zip(new).all(is_near), "{name}: {usage:?}");
    }
}

/// Models with what Blender has no place for.
fn awkward_models() -> Vec<(&'static str, Document<Model>)> {
    type Change = fn(&mut Document<Model>);
    let changes: [(_, _, Change); 8] = [
        ("unnamed", "expected/arm", |model| {
            model.bones.iter_mut().for_each(|bone| bone.name = None);
            model.meshes.iter_mut().for_each(|mesh| mesh.name = None);
        }),
        ("namesakes", "formats/expected/worm", |model| {
            model.bones.iter_mut().for_each(|bone| bone.name = Some("é".repeat(40)))
        }),
        ("sheared", "expected/arm", |model| model.bones[1].transform.rows[1] = [0.2, 2.0, 0.0, 0.0]),
        ("one_bone", "expected/arm", |model| model.meshes.iter_mut().for_each(|mesh| mesh.bone = 1)),
        ("one_material", "expected/tent", |model| {
            let part = model.meshes[0].parts[0].clone();
            model.meshes[0].parts.push(part);
        }),
        ("scaled_joint", "formats/expected/worm", |model| {
            let joint = model.bones.iter().rposition(|bone| bone.parent == Some(0)).unwrap();
            model.bones[joint].transform.rows[..3].iter_mut().flatten().for_each(|number| *number *= 3.0);
        }),
        ("moved_skin", "formats/expected/worm", |model| {
            let bone = model.meshes[0].bone as usize;
            model.bones[bone].transform.rows[3] = [1.0, 2.0, 3.0, 1.0];
        }),
        ("fog", "expected/tent", |model| {
            let buffer = model.meshes[0].parts[0].vertex_buffer.unwrap();
            let last = model.objects[buffer].declaration.elements.last_mut().unwrap();
            (last.usage, last.format) = (VertexUsage::Fog, VertexFormat::Single);
        }),
    ];
    let changed = |(name, base, change): (_, _, Change)| {
        let mut model = golden_model(base);
        change(&mut model);
        (name, model)
    };
    changes.into_iter().map(changed).collect()
}

#[test]
fn models_survive_blender_and_take_its_edits() {
    if !has_program("blender") {
        return;
    }
    let scratch = Scratch::new();
    copy_folder(&golden("model/expected"), &scratch.path("game"));
    copy_folder(&golden("model/formats/expected"), &scratch.path("game/formats"));
    for (name, model) in awkward_models() {
        scratch.write(&format!("game/{name}.xnb"), xnb::to_bytes(&model).unwrap());
    }
    for (name, base) in
        [("painted", "expected/tent"), ("lifted", "expected/tent"), ("stretched", "formats/expected/worm")]
    {
        scratch.write(&format!("game/edited/{name}.xnb"), read(golden(&format!("model/{base}.xnb"))));
    }
    scratch.copy(golden("model/expected/cloth_0.xnb"), "game/edited/cloth_0.xnb");
    through_blender(&scratch);

    let packed =
        scratch.kiln("pack edit --out new").expect(1, &["1 failed", "painted.glb", "save the picture as cloth_0.png"]);
    assert!(!packed.err.contains("left out"), "{}", packed.err);
    let models = scratch.list("edit").into_iter().filter(|name| name.ends_with(".glb") && !name.starts_with("edited"));
    let models: Vec<_> = models.map(|name| name.replace(".glb", ".xnb")).collect();
    assert!(models.len() >= 18, "{models:?}");
    models.iter().for_each(|name| assert_is_same_model(&scratch, name));

    scratch.kiln("diff game/formats new/formats").expect(0, &[]);

    let load = |name: &str| {
        ["game", "new"].map(|folder| scratch.load::<Document<Model>>(&format!("{folder}/edited/{name}.xnb")))
    };
    let [old, new] = load("lifted").map(|model| corners(&model, VertexUsage::Position));
    assert!(old.iter().zip(new).all(|(old, new)| (old[1] + 10.0 - new[1]).abs() < 1e-4));
    let [old, new] = load("stretched");
    let moved: Vec<_> = old.bones.iter().zip(&new.bones).filter(|(old, new)| old != new).collect();
    let [(before, after)] = moved[..] else { panic!("{moved:?}") };
    let [from, to] = [before, after].map(|bone| bone.transform.transform_point(Vector3::default()));
    assert!(before.transform.rows[..3] == after.transform.rows[..3] && ((to - from).length() - 10.0).abs() < 1e-3);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_models_survive_blender() {
    if !has_program("blender") {
        return;
    }
    let scratch = Scratch::new();
    copy_folder(&corpus("xnb"), &scratch.path("game"));
    through_blender(&scratch);
    scratch.kiln("pack edit --out new --compress none").expect(0, &[]);
    let models: Vec<_> = scratch.list("edit").into_iter().filter(|name| name.ends_with(".glb")).collect();
    assert_eq!(models.len(), 15);
    // On the caps of three cylinders, tangents that are worked out anew are slightly off the old ones.
    let said = scratch.kiln("diff game new").expect(1, &["3 changed, 116 unchanged"]).out;
    let mut changes = said.lines().filter(|line| line.starts_with(' '));
    assert!(changes.all(|line| line.contains(".Tangent: ") || line.contains(".Binormal: ")), "{said}");
    models.iter().for_each(|name| assert_is_same_model(&scratch, &name.replace(".glb", ".xnb")));
}
