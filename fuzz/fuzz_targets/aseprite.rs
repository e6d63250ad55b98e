//! Aseprite's files.
#![no_main]

use contentkiln::assets::SpriteSheet;
use contentkiln_fuzz::{scratch, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::plant("aseprite", seeds::files(".aseprite")), |file: &[u8]| {
    scratch::build::<SpriteSheet>("aseprite", file);
});
