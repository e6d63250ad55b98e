//! Rigs of Rods vehicles and add-on parts. Formatting and safe fixes must keep what a file means.
#![no_main]

use contentkiln_fuzz::seeds;
use contentkiln_rig::{Fixes, Grammar, Inventory};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| run(file));

fn plant() {
    const START: &str = "T\nnodes\n0,0,0,0\n1,0,0,1\n2,1,0,0\n3,0,1,0\n";
    let tests = seeds::literals("crates/contentkiln-rig/tests").filter(|text| text.contains(['\n', ',']));
    seeds::plant("vehicle", tests.map(|rows| format!("{START}{rows}\n")));
}

fn run(file: &[u8]) {
    let mut inventory = Inventory::new();
    ["a.material", "a.soundscript", "a.particle"].into_iter().for_each(|name| inventory.add(name, file));
    for grammar in [Grammar::vehicle(), Grammar::addon_part()] {
        let mut vehicle = grammar.parse(file);
        assert!(vehicle.as_bytes() == file);
        assert!(
            vehicle.check_spawning(Some(&inventory)).iter().all(|finding| file.get(finding.span.clone()).is_some())
        );
        assert!(vehicle.resources().iter().all(|resource| !resource.name.is_empty()));
        _ = contentkiln_pipeline::vehicle::skeleton_glb(&vehicle.rig());
        let formatted = vehicle.formatted();
        assert!(formatted.means_the_same_as(&vehicle), "formatting keeps the meaning");
        vehicle.fix(Fixes::Safe);
        assert!(formatted.means_the_same_as(&vehicle), "safe fixes keep the meaning");
        vehicle.fix(Fixes::All);
        if vehicle.renumber_nodes().is_ok() {
            assert_eq!(vehicle.renumber_nodes().ok(), Some(0), "renumbering leaves nothing to renumber");
        }
    }
}
