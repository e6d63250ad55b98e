//! What modders have reported of the game and its tools.

use contentkiln::math::Vector3;
use contentkiln_rig::sections::*;
use contentkiln_rig::{Fixes, Vehicle};

use crate::{START, findings, only, rest, text, vehicle};

const FLEXBODY: &str = "flexbodies\n0,1,2,0,0,0,0,0,0,a.mesh\n";

fn set(vehicle: &Vehicle) -> Vec<u32> {
    only::<ForSet>(vehicle).ranges.iter().flat_map(|range| range.first..=range.last).collect()
}

#[test]
fn stray_commas_are_harmless_and_kept() {
    let source = "contacters\n2,\nset_beam_defaults 5000, 60,\nbeams\n0,1\n";
    let vehicle = vehicle(source);
    assert_eq!(only::<Contacter>(&vehicle).node, 2.into());
    let beams: Vec<_> = vehicle.rig().beams.iter().map(|beam| (beam.spring, beam.damping)).collect();
    assert_eq!(beams, [(5000.0, 60.0)]);
    assert_eq!((findings(&vehicle).len(), rest(&vehicle)), (0, source));
}

#[test]
fn commas_and_spaces_mix() {
    let vehicle = vehicle("flexbodies\n0,1,2 0, 0.5, 0, 0, 0, 0, a.mesh\nforset 0,1,2\n");
    assert_eq!(only::<Flexbody>(&vehicle).placement.offset, Vector3::new(0.0, 0.5, 0.0));
    assert_eq!(set(&vehicle), [0, 1, 2]);
}

#[test]
fn a_trailing_comment_is_read_as_options_and_moved_only_on_request() {
    let mut vehicle = vehicle("beams\n0,1 ;strut\n");
    assert_eq!(only::<Beam>(&vehicle).options.to_string(), "rs");
    assert_eq!(findings(&vehicle), ["trailing-comment ;strut"]);
    assert_eq!(vehicle.fix(Fixes::Safe), 0);
    assert_eq!(vehicle.fix(Fixes::All), 1);
    assert_eq!(rest(&vehicle), "beams\n;strut\n0,1\n");
}

#[test]
fn forsets_starts_at_zero() {
    let mut vehicle = vehicle(&format!("{FLEXBODY}forsets 2-3\n"));
    assert_eq!(set(&vehicle), [0, 1, 2, 3]);
    assert_eq!(findings(&vehicle), ["bad-range s 2-3"]);
    assert_eq!((vehicle.fix(Fixes::Safe), vehicle.fix(Fixes::All)), (0, 1));
    assert_eq!(set(&vehicle), [2, 3]);
}

#[test]
fn an_accented_byte_survives_an_edit_of_its_line() {
    let mut vehicle = Vehicle::parse(b"T\nauthor Lamp\xE8 -1 me\n");
    assert_eq!(only::<Author>(&vehicle).role, "Lampè");
    vehicle.edit::<Author>(0, |author| author.forum_id = 7).unwrap();
    assert_eq!(vehicle.as_bytes(), b"T\nauthor Lamp\xE8 7 me\n");
}

#[test]
fn slide_node_values_without_letters_get_them_suggested() {
    let vehicle = vehicle("beams\n0,1\nslidenodes\n2, 0, 1, 9000, 70000\n");
    assert_eq!(findings(&vehicle), ["unknown-node 9000", "unknown-node 70000"]);
    assert!(vehicle.check().last().unwrap().hint.as_ref().unwrap().contains("`s9000, b70000`"));
}

#[test]
fn beams_reach_the_nodes_of_wheels() {
    let vehicle = vehicle("wheels\n0.5,0.2,4,0,1,9999,0,0,2,10,1000,10,f b\nbeams\n3,11\n3,12\n");
    let rig = vehicle.rig();
    assert_eq!((rig.nodes.len(), rig.beams[32].nodes, rig.beams[33].nodes), (12, [3, 11], [3, 0]));
    assert_eq!(findings(&vehicle), ["unknown-node 12"]);
}

#[test]
fn a_section_keeps_all_its_names_and_the_game_takes_the_first() {
    let vehicle = vehicle("sectionconfig 0 A\nsectionconfig 0 B\nsection 0 A B\nbeams\n0,1\nend_section\n");
    assert_eq!(vehicle.modules(), ["A"]);
    assert_eq!(only::<Module>(&vehicle).other_names, ["B"]);
    assert_eq!((vehicle.rig().beams.len(), vehicle.rig_with("A").unwrap().beams.len()), (0, 1));
    assert!(findings(&vehicle).contains(&"extra-module B".into()));
}

#[test]
fn detacher_groups_leave_the_section_open() {
    let vehicle = vehicle("beams\n0,1\ndetacher_group 1\n1,2\ndetacher_group end\n2,3\n");
    let groups: Vec<_> = vehicle.rows::<Beam>().map(|beam| beam.entry().defaults().detacher_group).collect();
    assert_eq!(groups, [0, 1, 0]);
}

#[test]
fn wrong_kinds_of_number_are_read_and_reported() {
    let vehicle = vehicle("wheels\n0.5,0.2,4.0,0,1,-3,-1,0,2,10,1000,10,f b\n");
    let hub = &only::<Wheel>(&vehicle).hub;
    assert_eq!((hub.rays, hub.braking), (4, Braking::None));
    assert_eq!(vehicle.rig().resolve(hub.rigidity.0.as_ref().unwrap(), 8), Some(3));
    assert_eq!(findings(&vehicle), ["bad-number 4.0", "bad-word -1"]);
}

#[test]
fn an_empty_field_shifts_and_a_cab_needs_a_submesh() {
    let vehicle = vehicle("fileinfo , 117, 2\ncab\n0,1,2\n");
    assert_eq!(only::<FileInfo>(&vehicle), &FileInfo { unique_id: "117".into(), category: 2, version: 0 });
    assert_eq!(vehicle.rows::<Cab>().len(), 0);
    assert_eq!(findings(&vehicle), ["empty-field 117", "dropped-row 0,1,2"]);
}

#[test]
fn saving_after_an_edit_loses_nothing() {
    let mut vehicle = vehicle("beams\n; brace\n0,  1\nfixes\n0\nminimass\n5\n");
    vehicle.edit::<Beam>(0, |_| {}).unwrap();
    assert_eq!(rest(&vehicle), "beams\n; brace\n0,  1\nfixes\n0\nminimass\n5\n");
    assert_eq!(only::<Minimass>(&vehicle).mass, 5.0);
}

#[test]
fn a_numbered_node_gets_a_name_unless_a_forset_lists_it() {
    let mut plain = vehicle("beams\n0,1\n");
    plain.rename_node("1", "frm1").unwrap();
    assert_eq!(text(&plain), START.replace("1,0,0,1\n", "nodes2\nfrm1,0,0,1\nnodes\n") + "beams\n0,frm1\n");
    assert_eq!(plain.rig().beams[0].nodes, [0, 1]);

    let error = vehicle(&format!("{FLEXBODY}forset 1-3\n")).rename_node("1", "frm1").unwrap_err();
    assert_eq!(error.message(), "`forset` lists node 1 and takes no names");
}
