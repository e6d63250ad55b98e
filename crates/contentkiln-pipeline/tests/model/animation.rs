//! Animated models. Each `arm` file has the same two triangles and the same clip, `bend`, in its own format's terms.

use std::f32::consts::FRAC_PI_2;

use contentkiln::assets::{AnimatedModel, AnimationClip, Interpolation, Pose, Skin, Texture2D};
use contentkiln::manager::ContentManager;
use contentkiln::math::{Quaternion, Vector3};
use contentkiln::{Document, xnb};
use contentkiln_pipeline::model::{AnimatedModelProcessor, AnimatedScene, ModelSettings};
use contentkiln_pipeline::{Context, Pipeline, Processor, Project, Report, Result};

use crate::{Scratch, assert_contains, codes, edited, messages};

type Built = Document<AnimatedModel>;

const TURN: &str = "0; 2; 0;4;1,0,0,0;;, 30;4;0.7071068,0.7071068,0,0;;;";

fn arm(extension: &str) -> String {
    String::from_utf8(test_support::read(test_support::case(&format!("animation/arm.{extension}")))).unwrap()
}

fn stored() -> Built {
    xnb::from_bytes(&test_support::read(test_support::case("animation/arm-1.xnb"))).unwrap()
}

impl Scratch {
    fn animate(&self, extension: &str, source: impl AsRef<[u8]>, parameters: &str) -> Report {
        let parameters: String = parameters.split_whitespace().map(|one| format!("/processorParam:{one}\n")).collect();
        let items = format!("/processor:AnimatedModelProcessor\n{parameters}/build:a.{extension}");
        self.write(&format!("a.{extension}"), source);
        self.write("Content.mgcb", format!("/outputDir:bin\n/platform:DesktopGL\n{items}")).run("Content.mgcb")
    }
}

/// Of a file that must build with no message.
#[track_caller]
fn build(extension: &str, source: impl AsRef<[u8]>, parameters: &str) -> Built {
    let scratch = Scratch::new();
    assert_eq!(messages(&scratch.animate(extension, source, parameters)), "");
    scratch.load("a")
}

fn pose(built: &Built, clip: &AnimationClip, time: f32) -> Pose {
    let mut pose = built.skeleton.rest_pose();
    clip.sample(time, &mut pose);
    pose
}

fn triangles(built: &Built, pose: &Pose) -> Vec<[Vector3; 3]> {
    let (bones, mut triangles) = (built.skeleton.absolute_transforms(pose), Vec::new());
    for (mesh, skin) in built.model.meshes.iter().zip(&built.skins) {
        for geometry in mesh.parts.iter().map(|part| built.geometry(mesh, part).unwrap()) {
            let positions = geometry.skinned_positions(&skin.transforms(&bones));
            triangles.extend(geometry.indices().as_chunks().0.iter().map(|all| all.map(|at| positions[at as usize])));
        }
    }
    triangles
}

/// The hand and the arm, clockwise, while the shoulder slides 2 along Z and the elbow turns 90° around X.
fn bent(time: f32) -> [[Vector3; 3]; 2] {
    let (sin, cos) = (time * FRAC_PI_2).sin_cos();
    let forearm = |x, y: f32, z: f32| Vector3::new(x, 1.0 + y * cos - z * sin, 2.0 * time + y * sin + z * cos);
    let shoulder = Vector3::new(0.0, 0.0, 2.0 * time);
    [
        [forearm(0.0, 2.0, 1.0), forearm(1.0, 1.0, 1.0), forearm(0.0, 1.0, 1.0)],
        [forearm(0.0, 1.0, 0.0), forearm(1.0, 0.0, 0.0), shoulder],
    ]
}

/// A triangle may start at any of its corners.
#[track_caller]
fn assert_triangles(found: &[[Vector3; 3]], wanted: &[[Vector3; 3]]) {
    let is_same = |(found, wanted): (&[Vector3; 3], &[Vector3; 3])| {
        (0..3).any(|first| (0..3).all(|corner| found[(first + corner) % 3].distance(wanted[corner]) < 1e-3))
    };
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(is_same), "{found:?}\nis not\n{wanted:?}");
}

#[track_caller]
fn assert_bends(built: &Built) {
    let clip = built.clip("bend").unwrap();
    assert_eq!(clip.duration, 1.0);
    assert_triangles(&triangles(built, &built.skeleton.rest_pose()), &bent(0.0));
    for time in [-1.0_f32, 0.0, 0.13, 0.5, 0.777, 1.0, 9.0] {
        assert_triangles(&triangles(built, &pose(built, clip, time)), &bent(time.clamp(0.0, 1.0)));
    }
}

#[test]
fn each_format_gives_the_known_poses() {
    for extension in ["gltf", "fbx", "x", "dae"] {
        assert_bends(&build(extension, arm(extension), ""));
    }
}

#[test]
fn the_first_stored_format_still_opens() {
    assert_bends(&stored());
}

#[test]
fn x_keys_may_be_matrices_in_any_order() {
    let keys = "4; 2; 30;16;1,0,0,0, 0,0,-1,0, 0,1,0,0, 0,1,0,1;;, 0;16;1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,0,1;;;";
    assert_bends(&build("x", edited(&arm("x"), TURN, keys), ""));
}

#[test]
fn a_binary_x_file_is_read_as_its_text_is() {
    let text = arm("x").lines().skip(2).collect::<Vec<_>>().join(" ").replace([';', ','], " ");
    let mut file = b"xof 0303bin 0032".to_vec();
    for word in text.split_whitespace() {
        let name = word.trim_matches('"');
        file.extend(match (word, word.parse::<f32>()) {
            ("{", _) => vec![10, 0],
            ("}", _) => vec![11, 0],
            (_, Ok(number)) => [&[7, 0, 1, 0, 0, 0][..], &number.to_le_bytes()].concat(),
            _ => [&[if name == word { 1 } else { 2 }, 0, name.len() as u8, 0, 0, 0], name.as_bytes()].concat(),
        });
    }
    assert_bends(&build("x", file, ""));
}

#[test]
fn step_and_cubic_keys_follow_their_curves_also_when_cut() {
    let built = build("gltf", arm("gltf"), "");
    let [shoulder, hand] = ["shoulder", "hand"].map(|name| built.skeleton.find_bone(name).unwrap());
    let size = |time| pose(&built, built.clip("hide").unwrap(), time).bones[hand].scale.x;
    assert_eq!([0.0, 0.999, 1.0].map(size), [0.0, 0.0, 1.0]);

    let throw = built.clip("throw").unwrap();
    let middle = throw.cut("middle", 0.5, 1.75);
    assert_eq!((middle.duration, middle.tracks[0].interpolation), (1.25, Interpolation::Cubic));
    for time in [0.5_f32, 0.8, 1.0, 1.75] {
        // X eases from 0 to 4, and Y is a parabola.
        let wanted = Vector3::new(time * time * (3.0 - time), time * (2.0 - time), 0.0);
        for pose in [pose(&built, throw, time), pose(&built, &middle, time - 0.5)] {
            assert!(pose.bones[shoulder].translation.distance(wanted) < 1e-5, "{pose:?} at {time}");
        }
    }
    assert_eq!([-0.5, 4.5].map(|time| throw.looped(time)), [1.5, 0.5]);
}

#[test]
fn poses_blend_along_the_arc() {
    let built = stored();
    let mut blended = built.skeleton.rest_pose();
    blended.blend(&pose(&built, &built.clips[0], 1.0), 0.25);
    assert_triangles(&triangles(&built, &blended), &bent(0.25));

    let (mesh, bones) = (&built.model.meshes[0], built.skeleton.absolute_transforms(&blended));
    let normals = built.geometry(mesh, &mesh.parts[0]).unwrap().skinned_normals(&built.skins[0].transforms(&bones));
    let wanted = Quaternion::from_axis_angle(Vector3::RIGHT, FRAC_PI_2 / 4.0).rotate(-Vector3::FORWARD);
    assert!(normals.unwrap().iter().all(|normal| normal.distance(wanted) < 1e-4));
}

#[test]
fn scale_and_rotation_apply_to_every_pose_and_to_another_files_clip() {
    let plain = stored();
    let built = build("x", arm("x"), "Scale=2 RotationY=90");
    let turned = bent(0.4).map(|corners| corners.map(|at| Vector3::new(at.z, at.y, -at.x) * 2.0));
    for clip in [&built.clips[0], &plain.clips[0].retarget(&plain.skeleton, &built.skeleton)] {
        assert_triangles(&triangles(&built, &pose(&built, clip, 0.4)), &turned);
    }
}

#[test]
fn a_mirrored_mesh_keeps_its_front() {
    let mirror = "P: \"GeometricScaling\", \"Vector3D\", \"Vector\", \"\",-1,1,1\nP: \"GeometricTranslation\"";
    let built = build("fbx", edited(&arm("fbx"), "P: \"GeometricTranslation\"", mirror), "");
    let [[a, b, c], _] = bent(0.0);
    assert_triangles(&triangles(&built, &built.skeleton.rest_pose())[..1], &[[c, Vector3 { x: -1.0, ..b }, a]]);
}

#[test]
fn a_node_that_stands_still_keeps_its_shear() {
    let built = build("x", edited(&arm("x"), "0,1,0,0, 0,0,1,0, 0,1,-1,1", "3,1,0,0, 0,0,1,0, 0,1,-1,1"), "");
    let mut wanted = bent(0.5);
    wanted[0][0].x = 3.0;
    assert_triangles(&triangles(&built, &pose(&built, &built.clips[0], 0.5)), &wanted);
}

#[test]
fn meshes_that_were_bound_in_different_poses_each_keep_theirs() {
    let second = r#"Mesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;2,1,0;;
        SkinWeights { "elbow"; 3; 0,1,2; 1,1,1; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,-1,1;; } }"#;
    let built = build("x", edited(&arm("x"), "Frame arm {", &format!("Frame arm {{ {second}")), "");
    let [hand, arm] = bent(0.6);
    assert_triangles(&triangles(&built, &pose(&built, &built.clips[0], 0.6)), &[hand, hand, arm]);
}

#[test]
fn a_mesh_with_too_many_bones_for_one_draw_is_split() {
    const COUNT: usize = 300;
    let each = |count, text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    let frames =
        each(COUNT, &|at| format!("Frame b{at} {{ FrameTransformMatrix {{ 1,0,0,0,0,1,0,0,0,0,1,0,{at},0,0,1 }} }}"));
    let points = each(COUNT, &|at| format!("0;{};{at};", at % 2));
    let faces = each(COUNT - 2, &|at| format!("3;{},{},{at};", at + 2, at + 1));
    let skins = each(COUNT, &|at| format!("SkinWeights {{ \"b{at}\";1;{at};1;1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }}"));
    let built =
        build("x", format!("xof 0303txt 0032 {frames} Mesh {{ {COUNT};{points} {};{faces} {skins} }}", COUNT - 2), "");

    assert!(built.skins.len() <= 6 && built.skins.iter().all(|skin| skin.joints.len() <= Skin::MAX_JOINTS));
    let mut found = triangles(&built, &built.skeleton.rest_pose());
    found.sort_by_key(|corners| corners.iter().map(|corner| corner.x as usize).min());
    let point = |at: usize| Vector3::new(at as f32, (at % 2) as f32, -(at as f32));
    assert_triangles(&found, &(0..COUNT - 2).map(|at| [at + 2, at + 1, at].map(point)).collect::<Vec<_>>());
}

#[test]
fn a_collada_skin_follows_the_skeleton_that_its_instance_names() {
    let other = r#"<node id="other" name="shoulder" sid="shoulder"><node name="elbow" sid="elbow"/></node>"#;
    let source =
        edited(&arm("dae"), r#"<node id="shoulder""#, &format!(r#"{other}<node id="shoulder" sid="shoulder""#));
    let source = edited(&source, r#"<node id="elbow""#, r#"<node id="elbow" sid="elbow""#);
    let instance =
        |root| format!(r##"<instance_controller url="#skin"><skeleton>#{root}</skeleton></instance_controller>"##);
    let instances = instance("shoulder") + &instance("other");
    let built = build("dae", edited(&source, r##"<instance_controller url="#skin"/>"##, &instances), "");
    let [hand, arm] = bent(0.6);
    let still = [[0.0, 1.0, 0.0], [1.0, 0.5, 0.0], [0.0; 3]].map(Vector3::from);
    assert_triangles(&triangles(&built, &pose(&built, &built.clips[0], 0.6)), &[hand, arm, still]);
}

#[test]
fn a_collada_clip_with_no_end_keeps_its_start() {
    assert_bends(&build("dae", edited(&arm("dae"), r#" end="3""#, ""), ""));
}

#[test]
fn fbx_layers_get_a_warning_only_where_they_may_differ() {
    let layer = "AnimationLayer: 32, \"AnimLayer::more\", \"\" {\n}\nAnimationCurveNode: 41";
    let source = edited(&arm("fbx"), "AnimationCurveNode: 41", layer);
    let source = edited(&source, "\"OO\",42,31", "\"OO\",32,30\nC: \"OO\",42,32");
    build("fbx", &source, "");

    let order = "P: \"RotationOrder\", \"enum\", \"\", \"\",5\nP: \"RotationActive\"";
    let report = Scratch::new().animate("fbx", edited(&source, "P: \"RotationActive\"", order), "");
    assert_contains(&messages(&report), "in `elbow`: layers may be mixed otherwise");
}

#[test]
fn clips_get_names_of_their_own() {
    let source = ["hide", "throw"].iter().fold(arm("gltf"), |source, name| edited(&source, name, ""));
    let names: Vec<_> = build("gltf", source, "").root.clips.into_iter().map(|clip| clip.name).collect();
    assert_eq!(names, ["bend", "clip", "clip 2"]);
}

#[test]
fn what_is_left_out_gets_a_warning() {
    let weak = r#"SkinWeights { "hand"; 1; 1; 0.01; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }"#.repeat(3) + "SkinWeights";
    let colors = "MeshVertexColors { 1; 0;1;0;0;1;; } SkinWeights";
    for (extension, old, new, wanted) in [
        ("gltf", r#""path": "scale""#, r#""path": "weights""#, "only the movement of nodes"),
        ("gltf", r#""material": 0"#, r#""targets": [{}]"#, "morph targets"),
        ("x", "SkinWeights", &weak, "four strongest"),
        ("x", "SkinWeights", colors, "does not show the vertices' colours"),
        ("x", "AnimTicksPerSecond { 30; }", "", "a clip is over at once"),
        ("x", "{ elbow }", "{ knee }", "in `knee`: an animation is left out"),
        ("x", TURN, "4; 1; 0;16;1,0,0,0, 1,1,0,0, 0,0,1,0, 0,1,0,1;;;", "in `elbow`: the node's shear"),
        ("fbx", "\"Skin\" {", "\"Skin\" {\nSkinningType: \"DualQuaternion\"", "dual quaternions"),
        ("fbx", "1,\"Lcl Translation\"", "1,\"Visibility\"", "only the movement of nodes"),
        ("fbx", "41,1,", "41,4,", "in `arm`: a skinned mesh follows only its bones, so the movement"),
        ("fbx", "13,3", "14,3", "so the places of its instances are left out"),
        ("dae", "<channel ", r##"<channel source="#slide" target="elbow/x.ANGLE"/><channel "##, "in `elbow`: several"),
        ("dae", "BEZIER BEZIER", "HERMITE HERMITE", "go straight"),
        ("dae", "elbow/x.ANGLE", "elbow/visibility", "only the movement of nodes"),
    ] {
        let source = edited(&arm(extension).replace("d|Z", "d|X"), old, new);
        let report = Scratch::new().animate(extension, source, "");
        assert_eq!(codes(&report).len(), 1, "{new}: {}", messages(&report));
        assert_contains(&messages(&report), wanted);
    }
}

#[test]
fn a_mesh_that_was_moved_after_it_was_bound_gets_a_warning_if_it_is_from_maya() {
    let from = |program: &str, x: u8| {
        let about = format!(
            "SceneInfo: \"SceneInfo::GlobalInfo\", \"UserData\" {{\nProperties70: {{\n\
             P: \"Original|ApplicationName\", \"KString\", \"\", \"\", \"{program}\"\n}}\n}}\nFBXVersion"
        );
        let moved = format!(
            "arm\", \"Mesh\" {{\nProperties70: {{\nP: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",{x},0,0\n}}"
        );
        let source = edited(&edited(&arm("fbx"), "FBXVersion", &about), "arm\", \"Mesh\" {", &moved);
        messages(&Scratch::new().animate("fbx", source, ""))
    };
    assert_contains(
        &from("Maya", 3),
        "in `arm`: a skinned mesh follows only its bones, so its move since it was bound",
    );
    assert_eq!([from("Maya", 0), from("3ds Max", 3)], ["", ""]);
}

#[test]
fn damaged_keys_are_an_error_only_where_they_are_needed() {
    for (extension, old, new, wanted) in [
        ("gltf", r#""sampler": 1"#, r#""sampler": 7"#, "sampler 7 is asked for"),
        ("gltf", r#""sampler": 1"#, r#""sampler": "one""#, "this is not valid glTF"),
        ("gltf", "CUBICSPLINE", "LINEAR", "has 6 values, and the keys in accessor 6 need 2"),
        ("gltf", "STEP", "HOP", "`HOP` is not an interpolation"),
        ("x", "{ 30; }", "{ 0; }", "a.x(3,1)"),
        ("x", "{ 2; 2;", "{ 7; 2;", "7 is not a type of key"),
        ("x", "{ 2; 2;", "{ 2; 4000000000;", "numbers are missing"),
        ("x", "30;3;", "30;2;", "a key has 2 numbers, and its type needs 3"),
        ("x", "0,0,-2", "0,0,1e99", "in the clip `bend`, `shoulder` has a key that is infinite"),
        ("dae", ">2 3<", ">3 2<", "ascending order"),
        ("dae", ">2 3<", ">2 1e30<", "the keys of the animations would take more than"),
        ("dae", "#moves", "#gone", "there is no `animation`"),
    ] {
        let scratch = Scratch::new();
        let report = scratch.animate(extension, edited(&arm(extension), old, new), "");
        assert!(!report.is_success(), "{new}");
        assert_contains(&messages(&report), wanted);

        let report = scratch.build(&format!("a.{extension}"), "XnaCompatible=True");
        assert_eq!(codes(&report), ["model-animation-dropped"]);
        assert_contains(report.diagnostics().next().unwrap().hint().unwrap(), "/processor:AnimatedModelProcessor");
    }
    let report = Scratch::new().animate("x", arm("x"), "DefaultEffect=AlphaTestEffect");
    assert!(!report.is_success() && messages(&report).contains("not AlphaTestEffect"));
}

#[test]
fn a_damaged_built_file_is_refused_or_plays() {
    let whole = test_support::read(test_support::case("animation/arm-1.xnb"));
    let mut refused = 0;
    for at in 10..whole.len() {
        let mut file = whole.clone();
        file[at] ^= 0x7F;
        match xnb::from_bytes::<Built>(&file) {
            Ok(built) => built.clips.iter().for_each(|clip| _ = pose(&built, &clip.cut("", 0.2, 0.7), 0.3)),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);

    let mut built = stored();
    built.clips[0].tracks[1].bone = 5;
    assert_contains(&xnb::to_bytes(&built).unwrap_err().to_string(), "bone 5 is asked for, but the skeleton has 5");
}

#[test]
fn the_manager_loads_it_and_its_texture() {
    let scratch = Scratch::new();
    let textured = r#"MeshTextureCoords { 3; 0;0;, 1;0;, 0;1;; }
        MeshMaterialList { 1; 1; 0; Material { 1;1;1;1;; 0; 1;1;1;; 0;0;0;; TextureFilename { "cloth.png"; } } } SkinWeights"#;
    let source = edited(&arm("x"), "SkinWeights", textured);
    assert!(scratch.animate("x", source, "TextureFormat=Color").is_success());
    let mut content = ContentManager::new(scratch.0.path().join("bin"));
    let handle = content.load::<Built>("a").unwrap();
    assert_bends(&content[handle]);
    let material = content[handle].model.meshes[1].parts[0].material.unwrap();
    let texture = content[handle].objects[material].texture().unwrap().name().to_owned();
    content.load::<Texture2D>(&texture).unwrap();
}

#[test]
fn a_processor_reaches_the_scene_first() {
    struct Halving;

    impl Processor for Halving {
        const NAME: &str = "Halving";
        type Input = AnimatedScene;
        type Settings = ModelSettings;
        type Output = Built;

        fn process(&self, mut scene: AnimatedScene, settings: &ModelSettings, context: &mut Context) -> Result<Built> {
            let bone = scene.joints.last().unwrap().bone as usize;
            scene.clips = vec![scene.clips[0].cut(&scene.skeleton.bones[bone].name, 0.5, 1.0)];
            AnimatedModelProcessor.process(scene, settings, context)
        }
    }

    let scratch = Scratch::new();
    scratch
        .write("a.x", arm("x"))
        .write("Content.mgcb", "/outputDir:bin\n/platform:DesktopGL\n/processor:Halving\n/build:a.x");
    let project = Project::open(scratch.0.path().join("Content.mgcb")).unwrap();
    assert_eq!(messages(&Pipeline::default().add_processor(Halving).build(&project, &scratch.1)), "");
    let built: Built = scratch.load("a");
    assert_triangles(&triangles(&built, &pose(&built, built.clip("hand").unwrap(), 0.2)), &bent(0.7));
}
