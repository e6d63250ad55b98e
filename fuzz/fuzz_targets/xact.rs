//! XACT's wave banks, and the sound banks that name their waves.
#![no_main]

use contentkiln_fuzz::{scratch, seeds};
use test_support::{case, read};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| run(file));

fn plant() {
    seeds::plant("xact", [seeds::files(".xwb"), seeds::files(".xsb")].concat());
}

fn run(file: &[u8]) {
    let (mut waves, mut cues) = (read(case("games/bank.xwb")), read(case("games/bank.xsb")));
    *(if file.starts_with(b"SDBK") { &mut cues } else { &mut waves }) = file.to_vec();
    scratch::write("input.xsb", cues);
    scratch::round_trip("xwb", &waves);
}
