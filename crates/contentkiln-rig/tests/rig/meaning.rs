//! Defaults, modules, generated parts, resources and keywords of one's own.

use contentkiln_rig::extend::Keyword;
use contentkiln_rig::sections::*;
use contentkiln_rig::{Grammar, ResourceKind, section};

use crate::{START, findings, only, vehicle};

#[test]
fn defaults_carry_across_modules_and_follow_their_own_rules() {
    let vehicle = vehicle(
        "section 0 A\nset_beam_defaults 10, 20, 30\nend_section\nset_beam_defaults_scale 2,1,1,1\nbeams\n0,1\n\
         enable_advanced_deformation\nset_beam_defaults -1\n0,2\nset_beam_defaults 1,2,3,4,5,m,0\n0,3\n",
    );
    let beams = vehicle.rows::<Beam>().map(|row| &row.entry().defaults().beam);
    let values: Vec<_> = beams.map(|beam| [beam.spring(), beam.damping(), beam.deforming_force()]).collect();
    assert_eq!(values, [[20.0, 20.0, 400_000.0], [18e6, 20.0, 100_000.0], [2.0, 2.0, 3.0]]);
}

#[test]
fn node_and_inertia_defaults_keep_only_what_the_game_keeps() {
    let vehicle = vehicle(
        "set_node_defaults 1,2,3,4,hl\nset_node_defaults 7\nset_inertia_defaults 1,2,a,b\nset_inertia_defaults 3\n4,1,1,1\n",
    );
    let defaults = vehicle.rows::<Node>().next_back().unwrap().entry().defaults();
    assert_eq!(
        (defaults.node.friction, defaults.inertia.stop_delay, &*defaults.inertia.stop_function),
        (1.0, 0.0, "b")
    );
    let rig = vehicle.rig();
    assert_eq!((rig.nodes[4].mass, rig.beams[0].nodes), (Some(7.0), [4, 0]));
}

#[test]
fn each_wheel_makes_its_share_of_nodes_and_beams() {
    for (keyword, radii, rest, nodes, beams) in [
        ("wheels", "1", "1,1,f,b", 2, 8),
        ("meshwheels", "1,0.5", "1,1,l,f,b", 2, 8),
        ("meshwheels2", "1,0.5", "1,1,l,f,b", 2, 8),
        ("wheels2", "0.5,1", "1,1,1,1,f,b", 4, 24),
        ("flexbodywheels", "1,0.5", "1,1,1,1,l", 4, 20),
    ] {
        for (rigidity, extra) in [(9999, 0), (2, 1)] {
            let rig = vehicle(&format!("{keyword}\n{radii},0,6,1,0,{rigidity},0,0,2,60,{rest}\n")).rig();
            assert_eq!((rig.nodes.len() - 4, rig.beams.len()), (6 * nodes, 6 * (beams + extra)), "{keyword}");
            assert!((rig.nodes.iter().filter_map(|node| node.mass).sum::<f32>() - 60.0).abs() < 1e-3, "{keyword}");
            let last = rig.nodes.last().unwrap().position;
            assert!((last.x.hypot(last.y) - 1.0).abs() < 1e-5 && last.z == 1.0, "{keyword}");
        }
    }
}

#[test]
fn wheel_nodes_turn_from_the_top_and_the_game_numbers_cinecams_first() {
    let rig = vehicle("wheels\n2,0,2,0,1,9999,0,0,2,1,1,1,f,b\ncinecam\n5,5,5,0,1,2,3,0,1,2,3\n").rig();
    let places: Vec<_> =
        rig.nodes[4..].iter().map(|node| <[f32; 3]>::from(node.position).map(|part| part.round() as i32)).collect();
    assert_eq!(places, [[0, 2, 0], [2, 0, 1], [0, -2, 0], [-2, 0, 1], [5, 5, 5]]);
    assert_eq!((rig.nodes[4].runtime_index, rig.nodes[8].runtime_index), (Some(5), Some(4)));
    assert_eq!((rig.beams.len(), rig.beams[16].nodes, rig.beams[16].spring), (24, [8, 0], 8000.0));
}

#[test]
fn a_row_finds_its_owner_in_its_own_module() {
    let prop = |mesh| format!("props\n0,1,2,0,0,0,0,0,0,{mesh}\n");
    let vehicle = vehicle(&format!(
        "{}section 0 A\nprop_camera_mode 0\n{}end_section\nprop_camera_mode 1\n",
        prop("a"),
        prop("b")
    ));
    assert_eq!(only::<PropCameraMode>(&vehicle).mode, 1);
    assert_eq!(vehicle.rows::<PropCameraMode>().next().unwrap().entry().owner::<Prop>().unwrap().mesh, "a");
}

#[test]
fn resources_are_listed_once_without_placeholders() {
    let vehicle = vehicle(
        "globals\n1,1,paint\nhelp\npaint\nmanagedmaterials\nm mesh_standard a.png -\nexhausts\n0,1,0,default\ntorquecurve\ndiesel\n",
    );
    let resources = vehicle.resources();
    let listed: Vec<_> =
        resources.iter().map(|resource| (resource.kind, resource.name.as_str(), resource.line)).collect();
    assert_eq!(
        listed,
        [
            (ResourceKind::Material, "paint", 8),
            (ResourceKind::Texture, "a.png", 12),
            (ResourceKind::TorqueCurve, "diesel", 16)
        ]
    );
}

#[test]
fn the_reader_alone_knows_no_keyword() {
    let vehicle = Grammar::empty().parse(START);
    assert_eq!((vehicle.rows::<Unclaimed>().len(), findings(&vehicle)), (5, vec!["unknown-keyword nodes".into()]));
}

#[test]
#[allow(unreachable_pub, reason = "the macro declares public types")]
fn a_keyword_can_be_replaced() {
    section! {
        pub struct ThreeBrakes: Keyword::section("brakes") { front: f32, rear: f32, hand: f32 = 1.0 }
    }
    let mut vehicle = Grammar::vehicle().with::<ThreeBrakes>().parse("T\nbrakes\n1 2\n");
    vehicle.set("brakes.hand", "3").unwrap();
    assert_eq!(only::<ThreeBrakes>(&vehicle), &ThreeBrakes { front: 1.0, rear: 2.0, hand: 3.0 });
    assert_eq!(vehicle.rows::<Brakes>().len(), 0);
}
