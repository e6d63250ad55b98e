//! `.mgcb` projects. They are never built, since a project says where to write.
#![no_main]

use contentkiln_fuzz::{scratch, seeds};
use contentkiln_pipeline::Project;

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    if !scratch::leads_outside(file) {
        _ = Project::open(scratch::write("Content.mgcb", file));
    }
});

fn plant() {
    scratch::write("more/Other.mgcb", "$if Extra\n/build:a.png\n$endif\n$set Other=1");
    let tests = seeds::literals("crates/contentkiln-cli/tests/build").filter(|text| text.starts_with(['/', '$', '#']));
    let samples = tests.chain(["/define:Extra\n/@:more/Other.mgcb".to_owned()]).map(String::into_bytes);
    seeds::plant("mgcb", samples.chain(seeds::files(".mgcb").into_iter().filter(|file| file.len() < 4 << 10)));
}
