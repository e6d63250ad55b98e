//! tBIN maps, and the `.tmx` and `.fnt` files that pack as Stardew Valley's assets.
#![no_main]

use contentkiln_fuzz::{scratch, seeds};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| run(file));

fn plant() {
    let font =
        br#"<font><common scaleW="8"/><pages><page file="a"/></pages><chars><char id="65" x="1"/></chars></font>"#;
    seeds::plant("tbin", [seeds::files(".tbin"), seeds::files("tiled.tmx"), vec![font.to_vec()]].concat());
}

fn run(file: &[u8]) {
    if file.starts_with(b"tBIN") {
        scratch::round_trip("tbin", file);
    }
    for extension in ["tbin", "tmx", "fnt"] {
        scratch::pack_alone(extension, file);
    }
}
