//! `.lvl` levels.
#![no_main]

use contentkiln::assets::Level;
use contentkiln_fuzz::{scratch, seeds};
use test_support::{golden, read};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    if !scratch::leads_outside(file) {
        scratch::build::<Level>("lvl", file);
    }
});

fn plant() {
    scratch::write("box.png", read(golden("model/cloth.png")));
    let tests = seeds::literals("crates/contentkiln-pipeline/tests/model").filter(|text| text.starts_with("<Level"));
    seeds::plant("level", tests.map(|text| text.replace(r"C:\", "").into_bytes()).chain(seeds::files(".lvl")));
}
