//! LDtk's projects.
#![no_main]

use contentkiln::assets::TileMap;
use contentkiln_fuzz::{scratch, seeds};
use test_support::{golden, read};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    if !scratch::leads_outside(file) {
        scratch::build::<TileMap>("ldtk", file);
    }
});

fn plant() {
    for name in ["art/ground.png", "art/sky.png", "world/Cave.ldtkl"] {
        scratch::write(name, read(golden("maps").join(name)));
    }
    seeds::plant("ldtk", seeds::files(".ldtk"));
}
