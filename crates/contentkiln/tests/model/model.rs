use std::collections::BTreeMap;

use contentkiln::assets::{EffectMaterial, EffectParameter, Material, Model, Texture2D};
use contentkiln::math::{Matrix, TimeSpan, Vector2, Vector3};
use contentkiln::schema::Schema;
use contentkiln::xnb::{self, AnyValue, Container, Platform, Target};
use contentkiln::{Content, Document, External, Registry};
use test_support::{corpus, golden, read};

use crate::repack;

fn load(name: &str) -> Document<Model> {
    xnb::from_bytes(&read(golden(&format!("model/expected/{name}.xnb")))).unwrap()
}

fn first_positions(model: &Document<Model>) -> Vec<Vector3> {
    model.geometry(&model.meshes[0], &model.meshes[0].parts[0]).unwrap().positions()
}

#[test]
fn monogames_models_are_written_as_it_writes_them() {
    for name in ["arm", "tent", "triangle", "triangle_scaled"] {
        assert_eq!(xnb::to_bytes(&load(name)).unwrap(), read(golden(&format!("model/expected/{name}.xnb"))));
    }
}

#[test]
fn a_game_gets_vertices_materials_and_transforms() {
    let tent = load("tent");
    let (mesh, part) = (&tent.meshes[0], &tent.meshes[0].parts[0]);
    let geometry = tent.geometry(mesh, part).unwrap();
    let top = geometry.positions().iter().position(|position| position.y == 1.5).unwrap();
    assert_eq!(geometry.texture_coordinates().unwrap()[top], Vector2::new(0.5, 0.5));
    assert_eq!((geometry.normals().unwrap()[top].y, geometry.indices().len()), (0.6, 12));
    assert_eq!(tent.objects[part.material.unwrap()].texture().unwrap().name(), "cloth_0");

    let arm = load("arm");
    assert_eq!(arm.absolute_transforms()[arm.find_bone("Lower").unwrap()].rows[3], [0.0, 3.0, 0.0, 1.0]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_model_of_the_corpus_is_written_back_unchanged() {
    let folder = corpus("xnb");
    let index = String::from_utf8(read(folder.join("index.tsv"))).unwrap();
    let models: Vec<_> = index.lines().filter(|line| line.contains("\tModelReader\t")).collect();
    assert!(models.len() >= 15);
    for path in models.iter().map(|line| line.split('\t').next().unwrap()) {
        let file = read(folder.join(path));
        let (before, after) = repack(&file, &Schema::default());
        assert!(before == after, "{path}");
        let model: Document<Model> = xnb::from_bytes(&file).unwrap();
        for mesh in &model.meshes {
            for position in mesh.parts.iter().flat_map(|part| model.geometry(mesh, part).unwrap().positions()) {
                assert!((position - mesh.bounds.center).length() <= mesh.bounds.radius * 1.001, "{path}");
            }
        }
    }
}

#[test]
fn xbox_models_have_the_same_vertices_as_their_windows_twins() {
    let mut target = Target::default();
    target.platform = Platform::Xbox360;
    let file = xnb::encode(&load("tent"), &target, &Registry::default()).unwrap().to_vec();
    assert!(file.windows(4).any(|word| word == 1.5_f32.to_be_bytes()));
    assert_eq!(first_positions(&xnb::from_bytes(&file).unwrap()), first_positions(&load("tent")));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_real_xbox_model_equals_its_twin_for_windows() {
    let folder = corpus("xnb/vchelaru+FlatRedBall");
    let [windows, xbox] = ["w4", "x4"].map(|kind| {
        xnb::from_bytes::<Document<Model>>(&read(folder.join(format!("{kind}-none-test_cone.xnb")))).unwrap()
    });
    assert_eq!(windows.meshes, xbox.meshes);
    assert!(xnb::to_bytes(&windows).unwrap_err().message().contains("XNA 3"));
}

#[derive(Content)]
#[content(name = "SkinnedModel.SkinningData")]
struct SkinningData {
    clips: BTreeMap<String, Clip>,
    bind_pose: Vec<Matrix>,
    inverse_bind_pose: Vec<Matrix>,
    parents: Vec<i32>,
}

#[derive(Content)]
#[content(name = "SkinnedModel.AnimationClip")]
struct Clip {
    duration: TimeSpan,
    keyframes: Vec<Keyframe>,
}

#[derive(Content)]
#[content(name = "SkinnedModel.Keyframe")]
struct Keyframe {
    bone: i32,
    time: TimeSpan,
    transform: Matrix,
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_tag_of_an_unknown_type_is_kept_for_whoever_knows_it() {
    let path = corpus("xnb/CartBlanche+MonoGame-Samples/w5-none-dude.xnb");
    let dude: Document<Model> = xnb::from_bytes(&read(&path)).unwrap();
    let skinning: SkinningData = dude.tag.as_ref().unwrap().get().unwrap();
    assert_eq!((skinning.parents.len(), skinning.clips.len()), (58, 1));
    assert!(xnb::to_bytes(&dude).unwrap_err().message().contains("SkinningData"));

    let mut registry = Registry::default();
    registry.add::<SkinningData>().add::<Clip>().add::<Keyframe>();
    let (before, after) = repack(&read(&path), &Schema::new(&registry));
    assert!(before == after);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn wrong_guesses_at_an_unknown_tags_end_do_not_count_against_the_limit_on_values() {
    let path = corpus("xnb/CartBlanche+MonoGame-Samples/w5-none-dude.xnb");
    let file = read(&path);
    let Container { mut target, mut payload, .. } = Container::open(&file).unwrap();
    // Slowed down so, the times of its keyframes look like the counts of large buffers.
    let is_keyframe = |bytes: &[u8]| bytes[0] == 8 && bytes[2..5] == [0; 3] && bytes[73..] == [0, 0, 0x80, 0x3F, 8];
    let keyframes: Vec<_> = (0..payload.len() - 78).filter(|&at| is_keyframe(&payload[at..at + 78])).collect();
    assert!(keyframes.len() > 1000);
    for at in keyframes {
        let ticks = payload.to_mut()[at + 5..].first_chunk_mut().unwrap();
        *ticks = (i64::from_le_bytes(*ticks) * 29 / 4).to_le_bytes();
    }
    target.compression = xnb::Compression::Lz4;
    let slowed = xnb::Encoded::from_payload(&target, payload.into_owned()).unwrap().to_vec();
    let schema = Schema::default();
    let document = xnb::decode_dynamic(&Container::open(&slowed).unwrap(), &schema).unwrap();
    assert_eq!(document.into_asset::<Document<Model>>(&schema).unwrap().bones.len(), 60);
}

#[test]
fn tags_and_effect_parameters_survive() {
    let mut model = load("triangle");
    model.tag = Some(AnyValue::new(&BTreeMap::from([("speed".to_owned(), AnyValue::new(&2.5_f32).unwrap())])).unwrap());
    model.meshes[0].tag = Some(AnyValue::new(&"hull".to_owned()).unwrap());
    let parameter = |name: &str, value| EffectParameter { name: name.to_owned(), value: Some(value) };
    let parameters = vec![
        parameter("Tint", AnyValue::new(&Vector3::new(1.0, 2.0, 3.0)).unwrap()),
        parameter("Bumps", AnyValue::new(&External::<Texture2D>::new("bumps_0")).unwrap()),
    ];
    let material =
        model.objects.insert(Material::Custom(EffectMaterial { effect: External::new("shine"), parameters }));
    model.meshes[0].parts[0].material = Some(material);

    let file = xnb::to_bytes(&model).unwrap();
    let (before, after) = repack(&file, &Schema::default());
    assert_eq!(before, after);
    let model: Document<Model> = xnb::from_bytes(&file).unwrap();
    let settings: BTreeMap<String, AnyValue> = model.tag.as_ref().unwrap().get().unwrap();
    assert_eq!(settings["speed"].get::<f32>().unwrap(), 2.5);
    assert_eq!(model.meshes[0].tag.as_ref().unwrap().get::<String>().unwrap(), "hull");
    let Material::Custom(custom) = &model.objects[model.meshes[0].parts[0].material.unwrap()] else { panic!() };
    assert_eq!(custom.parameters[1].value.as_ref().unwrap().get::<External<Texture2D>>().unwrap().name(), "bumps_0");
}

#[test]
fn damage_anywhere_gives_an_error_or_a_model_that_is_safe_to_use() {
    let file = read(golden("model/expected/tent.xnb"));
    let table = Container::open(&file).unwrap().readers().unwrap().iter().map(|entry| entry.name.len()).sum::<usize>();
    let mut refused = 0;
    for (at, byte) in (table..file.len()).flat_map(|at| [(at, 0), (at, 0xFF)]) {
        let mut damaged = file.clone();
        damaged[at] = byte;
        let Ok(model) = xnb::from_bytes::<Document<Model>>(&damaged) else {
            refused += 1;
            continue;
        };
        for mesh in &model.meshes {
            assert!((mesh.bone as usize) < model.absolute_transforms().len());
            for geometry in mesh.parts.iter().filter_map(|part| model.geometry(mesh, part).ok()) {
                _ = (geometry.positions(), geometry.normals(), geometry.texture_coordinates());
            }
        }
    }
    assert!(refused > 100);
}
