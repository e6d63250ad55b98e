//! 3D Studio's `.3ds` models.
#![no_main]

use contentkiln::Document;
use contentkiln::assets::Model;
use contentkiln_fuzz::{scratch, seeds};
use test_support::{golden, read};

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    // The importer might read anything else as another format.
    if file.starts_with(b"MM") && !scratch::leads_outside(file) {
        scratch::build::<Document<Model>>("3ds", file);
    }
});

fn plant() {
    scratch::write("cloth.png", read(golden("model/cloth.png")));
    seeds::plant("max3ds", seeds::files(".3ds"));
}
