//! Tiled's maps, in XML and JSON.
#![no_main]

use contentkiln::assets::TileMap;
use contentkiln_fuzz::{scratch, seeds};
use test_support::{golden, read};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    if !scratch::leads_outside(file) {
        scratch::build::<TileMap>("tmx", file);
    }
});

fn plant() {
    for name in [
        "art/ground.png",
        "art/sky.png",
        "sets/ground.tsx",
        "sets/blocks.tsx",
        "sets/chest.tx",
        "art/pole.png",
        "art/blocks.png",
    ] {
        scratch::write(name, read(golden("maps").join(name)));
    }
    seeds::plant("tiled", seeds::files(".tmx").into_iter().chain(seeds::files(".tmj")));
}
