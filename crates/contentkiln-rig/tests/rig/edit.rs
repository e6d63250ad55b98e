//! Edits change the tokens they touch, or nothing.

use contentkiln::math::Vector3;
use contentkiln_rig::sections::*;
use contentkiln_rig::{Section, Vehicle};

use crate::{rest, text, vehicle};

#[track_caller]
fn edited<T: Section>(source: &str, change: impl FnOnce(&mut T)) -> String {
    let mut vehicle = vehicle(source);
    vehicle.edit(0, change).unwrap();
    rest(&vehicle).into()
}

#[test]
fn only_changed_tokens_are_written() {
    assert_eq!(
        edited("GLOBALS\r\n 1e3 |\t5.0 ,m ;x\r\n", |row: &mut Globals| row.load_mass = 6.0),
        "GLOBALS\r\n 1e3 |\t6 ,m ;x\r\n"
    );
    assert_eq!(edited("ties\n0,1.0,1,1,1", |row: &mut Tie| row.group = 2), "ties\n0,1.0,1,1,1,n,100000,2");
    assert_eq!(edited("beams\n0,1,s,5", |row: &mut Beam| row.break_limit = None), "beams\n0,1,s");
    assert_eq!(
        edited("engine\n1,2,3,4,5,6,7.0,-1", |row: &mut Engine| row.gears.0.push(8.0)),
        "engine\n1,2,3,4,5,6,7.0,8,-1"
    );
    assert_eq!(
        edited("slidenodes\n0,1,2,3,S5.0", |row: &mut SlideNode| _ = row.rail.0.remove(1)),
        "slidenodes\n0,1,3,S5.0"
    );
    assert_eq!(
        edited("hooks\n0 hgroup 1 vis", |row: &mut Hook| row.settings[0].value = Some(2.0)),
        "hooks\n0 hgroup 2 vis"
    );
}

#[test]
fn an_edit_that_the_game_would_misread_is_refused() {
    let mut vehicle = vehicle("globals\n1,2\ncommands\n0,1,1,1,1,1,2\n");
    let before = vehicle.clone();
    for name in ["two words", "a\nbeams"] {
        assert!(vehicle.edit::<Globals>(0, |row| row.material = name.into()).is_err());
    }
    let error = vehicle.edit::<Command>(0, |row| row.control.needs_engine = false).unwrap_err();
    assert_eq!(error.message(), "`control.label` needs a value");
    assert!(vehicle.push(Cab::default()).unwrap_err().message().contains("needs a `submesh`"));
    for (path, value) in [
        ("globals.dry_mass", "heavy"),
        ("globals.dry_mass", "1,5"),
        ("globals.dry_mass", ""),
        ("nodes.x", "1"),
        ("nodes[4].x", "1"),
    ] {
        assert!(vehicle.set(path, value).is_err(), "{path}={value}");
    }
    assert_eq!(vehicle.set("globals.drymass", "1").unwrap_err().hint(), Some("did you mean `dry_mass`?"));
    assert_eq!(vehicle, before);
}

#[test]
fn paths_reach_nested_and_omitted_fields() {
    let mut vehicle = vehicle("globals\n1,2\nbeams\n0,1\n");
    for (path, value) in
        [("globals.material", "paint"), ("beams.options", "i"), ("nodes[3].y", "2.50"), ("title", "Big cart")]
    {
        vehicle.set(path, value).unwrap();
    }
    assert_eq!(
        text(&vehicle),
        "Big cart\nnodes\n0,0,0,0\n1,0,0,1\n2,1,0,0\n3,0,2.50,0\nglobals\n1,2,paint\nbeams\n0,1,i\n"
    );
}

#[test]
fn a_vehicle_is_made_from_nothing() {
    let mut vehicle = Vehicle::new("Bar").unwrap();
    vehicle
        .extend((0..2).map(|id| Node { id, position: Vector3::new(id as f32, 0.0, 0.0), ..Node::default() }))
        .unwrap();
    let beam =
        |options: &str| Beam { nodes: [0.into(), 1.into()], options: options.parse().unwrap(), break_limit: None };
    vehicle.push(beam("i")).unwrap();
    vehicle.push(beam("r")).unwrap();
    vehicle.insert(0, beam("s")).unwrap();
    vehicle.remove::<Beam>(1).unwrap();
    vehicle.edit_all::<Node>(|_, node| node.position.y += 0.5).unwrap();
    assert_eq!(text(&vehicle), "Bar\n\nnodes\n0, 0, 0.5, 0\n1, 1, 0.5, 0\n\nbeams\n0, 1, s\n0, 1, r\nend\n");
    assert_eq!(vehicle.check(), []);
    assert!(Vehicle::new("; no").is_err());
}

#[test]
fn renaming_follows_every_reference_or_is_refused() {
    let source = "nodes2\napex,2,2,2\nbeams\napex,0\n4,1 \naxles\nw1(apex 1)\nslidenodes\n0,1,apex\n";
    let mut renamed = vehicle(source);
    for name in ["beams", "forsetter", "7", "a b", "apex", "side"] {
        assert!(renamed.rename_node("apex", name).is_err(), "{name}");
    }
    renamed.rename_node("apex", "peak").unwrap();
    assert_eq!(rest(&renamed), source.replace("apex", "peak").replace("4,1", "peak,1"));
    // A named node moves to the end of the running game's order, which `lockgroups` counts in.
    assert!(vehicle("lockgroups\n1,2\n").rename_node("1", "frame").is_err());
}

#[test]
fn formatting_aligns_columns_and_spares_what_spacing_would_change() {
    let source = "T \n  nodes \n0 0 -1.5 0 l\n ; tip \n1,10,0,0.25, ;end\ncontacters\nbeams,\nrailgroups\n1,a, b\n";
    let expected =
        "T \nnodes\n0,  0, -1.5,    0, l\n; tip\n1, 10,    0, 0.25, ;end\ncontacters\nbeams,\nrailgroups\n1,a, b\n";
    assert_eq!(text(&Vehicle::parse(source).formatted()), expected);
}

#[test]
fn an_edit_never_writes_over_a_comment() {
    for (row, path, value) in [("0,1 ;top", "beams.options", "i"), ("0,1;top", "beams.nodes[1]", "2")] {
        let mut vehicle = vehicle(&format!("beams\n{row}\n"));
        assert!(vehicle.set(path, value).unwrap_err().message().contains("comment"));
        vehicle.set("beams.nodes[0]", "3").unwrap();
        assert_eq!(rest(&vehicle), format!("beams\n3{}\n", &row[1..]));
    }
}

#[test]
fn a_star_sets_every_row_or_none() {
    let wheels =
        |rays| format!("wheels\n1,1,{rays},0,1,9999,0,0,2,1,1,1,f,b\n;rear\n2, 1, {rays}, 2,3,9999,0,0,2,1,1,1,f,b\n");
    let mut vehicle = vehicle(&wheels(8));
    vehicle.set("wheels[*].rays", "12").unwrap();
    assert!(vehicle.set("wheels[*].rays", "many").is_err());
    assert!(vehicle.set("wheels2[*].rays", "12").is_err());
    assert_eq!(rest(&vehicle), wheels(12));
}
