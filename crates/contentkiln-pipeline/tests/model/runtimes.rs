//! What each runtime's own builder makes of a model, and what its loader takes.

use contentkiln::xnb::{Profile, Runtime};

use crate::{Scratch, assert_contains, codes, corners};

fn scratch_for(runtime: Runtime, version: Option<&str>) -> Scratch {
    let mut scratch = Scratch::new();
    (scratch.1.runtime, scratch.1.runtime_version) = (Some(runtime), version.map(|version| version.parse().unwrap()));
    scratch
}

#[test]
#[cfg(feature = "fbx")]
fn an_fbx_node_stands_where_the_runtimes_builder_puts_it() {
    use contentkiln::math::Vector3;

    use crate::edited;

    let z_up = r#"Version: 1000 Properties70: {
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1 }"#;
    let pivoted = r#"Version: 232 Properties70: {
        P: "PreRotation", "Vector3D", "Vector", "",0,0,90
        P: "Lcl Translation", "Lcl Translation", "", "A",1,2,3 }"#;
    for (runtime, version, expected) in [
        (Runtime::MonoGame, Some("3.7.1"), [1.0, 2.0, 3.0]),
        (Runtime::MonoGame, Some("3.8.2"), [1.0, 2.0, 3.0]),
        (Runtime::MonoGame, Some("3.8.3"), [-2.0, 3.0, -1.0]),
        (Runtime::MonoGame, None, [-2.0, 3.0, -1.0]),
        (Runtime::Xna, None, [1.0, 3.0, -2.0]),
    ] {
        let scratch = scratch_for(runtime, version);
        let text = edited(&edited(&scratch.text("allsame.fbx"), "Version: 1000", z_up), "Version: 232", pivoted);
        let origin = corners(&scratch.write("a.fbx", text).model("a.fbx", ""))[2];
        assert!(origin.distance(Vector3::from(expected)) < 1e-5, "{runtime:?} {version:?}: {origin:?}");
    }
}

#[test]
fn tiny_triangles_are_dropped_only_for_the_versions_that_drop_them() {
    let count = |version| {
        let scratch = scratch_for(Runtime::MonoGame, Some(version));
        corners(&scratch.write("a.obj", "v 0 0 0\nv 0.001 0 0\nv 0 0.001 0\nf 1 2 3").model("a.obj", "")).len()
    };
    assert_eq!(["3.8.1", "3.8.4"].map(count), [3, 0]);
}

#[test]
fn a_part_past_the_profile_is_refused_where_the_runtime_would_throw() {
    let triangles: String = (0..22_000).map(|x| format!("v {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n")).collect();
    for (runtime, profile, builds) in [
        (Runtime::Xna, Profile::Reach, false),
        (Runtime::Kni, Profile::Reach, true),
        (Runtime::Xna, Profile::HiDef, true),
        (Runtime::MonoGame, Profile::Reach, true),
    ] {
        let mut scratch = scratch_for(runtime, None);
        scratch.1.profile = Some(profile);
        scratch.write("big.obj", &triangles);
        if builds {
            let warns = codes(&scratch.build("big.obj", "")).iter().any(|code| code == "model-past-profile");
            assert_eq!((corners(&scratch.load("big")).len(), warns), (66_000, runtime == Runtime::Kni));
        } else {
            assert_contains(&scratch.failure("big.obj", ""), "a part has 66000 vertices");
        }
    }
}
