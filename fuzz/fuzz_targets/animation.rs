//! Animated models, from `.x`, Collada and glTF. FBX is parsed by ufbx, which has a fuzzer of its own.
#![no_main]

use contentkiln_fuzz::{animation, scratch, seeds};
use test_support::{golden, read};

const FORMATS: [(&[u8], &str); 3] = [(b"xof ", "x"), (b"<", "dae"), (b"{", "gltf")];

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    let Some((_, extension)) = FORMATS.iter().find(|(start, _)| file.starts_with(start)) else { return };
    if !scratch::leads_outside(file)
        && let Some(built) = scratch::build_with("/processor:AnimatedModelProcessor", extension, file)
    {
        animation::play(&built);
    }
});

fn plant() {
    scratch::write("cloth.png", read(golden("model/cloth.png")));
    let files = FORMATS.iter().flat_map(|(_, extension)| seeds::files(&format!(".{extension}")));
    // The address of Collada's namespace would pass for a path.
    let without_address = |file: Vec<u8>| String::from_utf8_lossy(&file).replace("http://", "");
    seeds::plant("animation", files.map(without_address));
}
