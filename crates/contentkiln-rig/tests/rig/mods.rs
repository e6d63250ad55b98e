//! A vehicle in its mod: the sections and resources that spawning needs.

use contentkiln_rig::{Grammar, Inventory, ResourceKind, Severity, Vehicle};

use crate::vehicle;

const GLOBALS: &str = "globals\n1,2\n";
const ENGINE: &str = "engine\n1,2,3,4,5,6,7,-1\n";
const VIEWS: &str = "cameras\n0,1,2\ncinecam\n0,0,5,0,1,2,3,0,1,2,3\n";

fn missing(vehicle: &Vehicle, inventory: Option<&Inventory>) -> Vec<String> {
    let found = vehicle.check_spawning(inventory).into_iter().filter(|found| found.code.starts_with("missing"));
    found.map(|found| found.message).collect()
}

#[test]
fn only_a_vehicle_with_an_engine_needs_a_cinecam_and_cameras() {
    assert_eq!(missing(&vehicle(GLOBALS), None), [""; 0]);
    assert_eq!(missing(&vehicle(&format!("{GLOBALS}{ENGINE}{VIEWS}")), None), [""; 0]);
    let found = vehicle(ENGINE).check_spawning(None);
    let found: Vec<_> = found.iter().filter(|found| found.code == "missing-section").collect();
    let places: Vec<_> = found.iter().map(|found| (found.line, found.severity)).collect();
    assert_eq!(places, [(3, Severity::Warning), (8, Severity::Warning), (8, Severity::Error)]);
    assert_eq!(found[2].message, "the vehicle has `engine` but no `cinecam`, so no player can get in");
}

#[test]
fn a_section_may_be_in_each_module() {
    let module = |name, rows| format!("section 1 {name}\n{rows}end_section\n");
    assert_eq!(missing(&vehicle(&(module("a", GLOBALS) + &module("b", GLOBALS))), None), [""; 0]);
    let found = missing(&vehicle(&(module("a", GLOBALS) + &module("b", "beams\n0,1\n"))), None);
    assert!(found.len() == 1 && found[0].starts_with("with the module `b`"), "{found:?}");
}

#[test]
fn scripts_define_names_in_each_way_that_real_ones_are_written() {
    let mut inventory = Inventory::new();
    let materials =
        "\u{FEFF}material a/b: base\r\n{\r\n}}\r\nmaterial \"c d\"{ }\n// material e\n/*\nmaterial f\n*/\tmaterial g\n";
    inventory.add("x.MATERIAL", materials.as_bytes());
    inventory.add("x.soundscript", b"// horn\nhorn/low\n{\n trigger_source horn\n}\nhorn/high\n{\n}");
    inventory.add("x.particle", b"particle_system soot\n{\n material h\n emitter Point\n {\n }\n}\nsteam {\n}");
    let among =
        |kind, names: &str| names.split(',').filter(|name| inventory.has(kind, name)).collect::<Vec<_>>().join(",");
    assert_eq!(among(ResourceKind::Material, "a/b,A/b,base,c d,e,f,g,h,tracks/beam"), "a/b,c d,g,tracks/beam");
    assert_eq!(
        among(ResourceKind::Sound, "horn,horn/low,horn/high,tracks/default_horn"),
        "horn/low,horn/high,tracks/default_horn"
    );
    assert_eq!(among(ResourceKind::Particles, "soot,steam,emitter Point,tracks/Smoke"), "soot,steam,tracks/Smoke");
}

#[test]
fn a_missing_resource_is_reported_once_at_its_name() {
    let props =
        ["Body.MESH", "seat.mesh", "bodyy.mesh", "bodyy.mesh"].map(|mesh| format!("0,1,2,0,0,0,0,0,0,{mesh}\n"));
    let rest = "globals\n1,2,paint\nmanagedmaterials\npaint mesh_standard paint.dds -\nsoundsources\n0,honk\n";
    let vehicle = vehicle(&format!("props\n{}{rest}", props.concat()));
    let mut inventory = Inventory::new();
    inventory.add("body.mesh", &[]);
    let mut found = vehicle.check_spawning(Some(&inventory));
    found.retain(|found| found.code == "missing-resource");
    let names: Vec<_> = found.iter().map(|found| &crate::text(&vehicle)[found.span.clone()]).collect();
    assert_eq!(names, ["bodyy.mesh", "paint.dds", "honk"]);
    assert_eq!(found[0].hint.as_deref(), Some("did you mean `body.mesh`?"));
    assert_eq!(missing(&vehicle, None), [""; 0]);
}

#[test]
fn what_another_mod_may_give_is_not_reported() {
    let vehicle = vehicle("globals\n1,2,paint\nassetpacks\nshared.assetpack\n");
    let mut inventory = Inventory::new();
    assert!(matches!(&missing(&vehicle, Some(&inventory))[..], [only] if only.contains("asset pack")));
    inventory.add("shared.assetpack", &[]);
    assert!(matches!(&missing(&vehicle, Some(&inventory))[..], [only] if only.contains("`paint`")));

    let part = Grammar::addon_part().parse("addonpart_tweak_wheel 0, rim.mesh, paint\n");
    assert_eq!(missing(&part, Some(&inventory)), ["neither the mod nor the game has the mesh `rim.mesh`"]);
}
